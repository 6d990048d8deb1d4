"""Converts an OCI layout to a SIF, Apptainer's image file."""

import json
import os
from collections.abc import Callable
from pathlib import Path

from builder.engine import apptainer, disk
from builder.network.settings import Network
from builder.plan.image import JIT_CACHE
from builder.solve.conda import CondaForge
from builder.solve.python import UnsolvableError
from builder.util import process
from builder.util.errors import HostError

# Every cluster's kernel reads gzip. The default level, 9, takes several times as long for a little less.
_COMPRESSION = "-comp gzip -Xcompression-level 3"


def program(network: Network, say: Callable[[str], None]) -> str:
    """Returns the host's Apptainer, or else conda-forge's, which is installed into the cache."""
    if found := apptainer.find():
        return found
    say("Apptainer is not installed: taking it from conda-forge into the cache")
    try:
        return str(CondaForge(network).install(["apptainer>=1.3"], apptainer.cached()) / "bin/apptainer")
    except (HostError, UnsolvableError) as error:
        raise HostError(
            f"A SIF takes `apptainer` or `singularity`, and conda-forge's cannot be had: {error}",
            "Install one, or export with `--format oci` and, where there is one,"
            " run `apptainer build IMAGE.sif oci-archive:FILE`.",
        ) from None


def with_host_kept_out(config: bytes) -> bytes:
    """Returns the image's config with the variables that suit a read-only image in the host's home.

    Apptainer passes on each of the host's variables that the image does not set, and unsets an empty one.
    """
    parsed = json.loads(config)
    settings = parsed["config"] = parsed.get("config") or {}
    # The image's own cache folder is read-only there. The driver's default is in the home folder.
    entries = [entry for entry in settings.get("Env") or () if entry != f"CUDA_CACHE_PATH={JIT_CACHE}"]
    names = {entry.partition("=")[0] for entry in entries}
    defaults = {"PYTHONPATH": "", "PYTHONHOME": ""}
    if "PYTHONUSERBASE" not in names:  # else Python would prefer the packages in the host's ~/.local
        defaults["PYTHONNOUSERSITE"] = "1"
    settings["Env"] = [
        *entries,
        *(f"{name}={value}" for name, value in defaults.items() if name not in names),
    ]
    return json.dumps(parsed).encode()


def build(program: str, layout: Path, path: Path, temporary: Path, network: Network) -> None:
    # Relative, because Apptainer takes a colon in the source's path for the start of a tag.
    command = [program, "build", path.name, f"oci:{os.path.relpath(layout, path.parent)}"]
    # Apptainer copies each layer into its cache, unless the layer is there already.
    (cached := temporary / "cache/blob/blobs").mkdir(parents=True)
    for folder in (temporary / "cache", cached.parent):
        folder.chmod(0o700)
    (cached / "sha256").symlink_to(layout / "blobs/sha256")
    variables = {
        "APPTAINER_MKSQUASHFS_ARGS": _COMPRESSION,
        **apptainer.environment(program, temporary),
        **dict.fromkeys(("APPTAINER_CACHEDIR", "SINGULARITY_CACHEDIR"), str(temporary)),
    }
    status, output = process.output(command, variables, network.cancellation, path.parent)
    if status:
        raise HostError(
            f"Apptainer cannot build the SIF: {apptainer.last_words(output)}",
            "Free some space, or set APPTAINER_TMPDIR to a folder on a larger disk."
            if disk.ran_out(output)
            else "If this disk is a network file system, set APPTAINER_TMPDIR to a folder on a local one.",
        )
