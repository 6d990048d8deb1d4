"""Measures a cold build on Docker's containerd image store against the same build on its classic store."""

import shutil
import statistics
from pathlib import Path

from benchmarks import rig
from benchmarks.builds import ONE, UNCHECKED, Project
from benchmarks.table import Row

_ROUNDS = 3


def rows(folder: Path, base: Path) -> list[Row]:
    def cold(store: str) -> float:
        with rig.empty(base, store) as host:
            seconds = Project(folder / "cold", host).run(f"{ONE}, {UNCHECKED}")
        shutil.rmtree(folder / "cold")
        return seconds

    rounds = [(cold("containerd"), cold("classic")) for _ in range(_ROUNDS)]
    containerd, classic = map(statistics.median, zip(*rounds, strict=True))
    return [Row("Cold build, containerd against classic", containerd, classic, "s", 1.3, True)]
