"""Building with BuildKit, through buildx."""

import platform
import re
import shutil
import subprocess
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from rattler.package_streaming import extract

from builder.network.settings import Network
from builder.util import process, scratch, versions
from builder.util.cancellation import Cancellation
from builder.util.errors import HostError
from builder.util.files import cache_folder

PLUGIN = ("docker", "buildx")
_OLDEST = (0, 10)
_PACKAGE = "docker-buildx-0.34.1-hfc2019e_0.conda"
_PACKAGE_SHA256 = "513866761c507bf6f74fa658f8b6ac20e4a91d83ac4bd0eb8bec54d217e60dc4"


def has_plugin() -> bool:
    if not shutil.which("docker"):
        return False
    run = subprocess.run([*PLUGIN, "version"], capture_output=True, text=True, errors="replace", check=False)
    match = re.search(r"buildx v?([0-9]+\.[0-9]+)", run.stdout)
    return bool(match and versions.key(match[1]) >= _OLDEST)


def command(network: Network, say: Callable[[str], None]) -> tuple[str, ...]:
    return PLUGIN if has_plugin() else (str(download(network, say)),)


def download(network: Network, say: Callable[[str], None]) -> Path:
    """Returns conda-forge's buildx, after downloading it into the cache if it is not there."""
    path = cache_folder("programs", _PACKAGE_SHA256[:16]) / "docker-buildx"
    if path.exists():
        return path
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        raise HostError("docker-buildx is not installed.", "Install it with your package manager.")
    say(f"docker-buildx is not installed: taking {_PACKAGE} from conda-forge into the cache")
    with scratch.folder(path.parent) as staging:
        with (archive := staging / _PACKAGE).open("wb") as file:
            digest = network.download(f"{network.conda_channel}/linux-64/{_PACKAGE}", file)
        if digest != _PACKAGE_SHA256:
            raise HostError(
                f"The download of {_PACKAGE} has the wrong hash, and was not used.",
                "Check the conda mirror, or install docker-buildx yourself.",
            )
        extract(archive, staging / "unpacked")
        return (staging / "unpacked/bin" / path.name).replace(path)


@dataclass(frozen=True)
class Buildx:
    command: tuple[str, ...]
    variables: Mapping[str, str]
    options: Sequence[str]  # the network and secret flags, which every build gets
    cancellation: Cancellation

    def build(self, folder: Path, options: Sequence[str], on_line: Callable[[str], None]) -> bool:
        arguments = ["build", "--progress", "plain", "--platform", "linux/amd64", *self.options, *options]
        # On engines that store attestations, an attestation would give every build a new image ID.
        variables = {**self.variables, "BUILDX_NO_DEFAULT_ATTESTATIONS": "1", "BUILDX_GIT_INFO": "0"}
        return (
            process.run([*self.command, *arguments, str(folder)], variables, self.cancellation, on_line) == 0
        )
