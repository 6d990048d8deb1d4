"""The disk on which an engine keeps its layers."""

import os
import re
import socket
from collections.abc import Mapping
from typing import Any

from builder.util.errors import HostError

HINT = (
    "Free some space with `build-images prune` or `docker builder prune` (`podman image prune`), "
    "and run this again."
)
_MIN_FREE_BYTES = 8 << 20
# When micromamba runs out of space while unpacking, it reports only a failed write, and blames the download.
_RAN_OUT = re.compile(r"no space left|disk quota exceeded|enough free space in|libmamba Write failed", re.I)


def ran_out(output: str) -> bool:
    """Whether a program's output says that the disk is full."""
    return bool(_RAN_OUT.search(output))


def used_up(info: Mapping[str, Any]) -> bool:
    """Whether the disk is full now. A program that fails on a full disk may be unable to log the reason."""
    free = free_bytes(info)
    return free is not None and free < _MIN_FREE_BYTES


def full() -> HostError:
    return HostError("The Docker engine's disk is full.", HINT)


def free_bytes(info: Mapping[str, Any]) -> int | None:
    """Returns the free space of the engine with this `docker info`, or None if its disk is not visible."""
    if info.get("Name") != socket.gethostname():
        return None
    folders = [info.get("DockerRootDir") or ""]
    if "io.containerd.snapshotter" in str(info.get("DriverStatus")):  # the layers may be in either folder
        folders += filter(os.path.isdir, ["/var/lib/containerd"])
    # f_bfree includes the blocks that are reserved for root, which only a rootless engine cannot use.
    blocks = "f_bavail" if "rootless" in str(info.get("SecurityOptions")) else "f_bfree"
    try:
        return int(max(getattr(stats, blocks) * stats.f_frsize for stats in map(os.statvfs, folders)))
    except OSError:
        return None
