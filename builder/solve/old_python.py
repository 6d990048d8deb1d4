"""Resolves packages for Python 2.7 and 3.5, which uv does not support, with the last pip that does."""

import contextlib
import os
import platform
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from packaging.utils import canonicalize_name
from uv import find_uv_bin

from builder.lock.model import Package, Packages
from builder.network.settings import Network
from builder.solve.conda import CondaForge
from builder.solve.python import INDEX_HINT, Release, UnsolvableError
from builder.util import process, scratch
from builder.util.errors import HostError
from builder.util.files import cache_folder, file_sha256

BEFORE = (3, 6)
_PIP = "pip==20.3.4"
# Without lru_cache, which 2.7 lacks, pip reads every index page again in each round of resolving.
# A source package's dependencies are read from its files, so that its setup.py is never run on the host.
_START_PIP = """import functools, glob, os, runpy, shutil
from backports.functools_lru_cache import lru_cache
functools.lru_cache = lru_cache
from pip._internal.req.req_install import InstallRequirement

def recorded_metadata(self):
    top = self.unpacked_source_directory
    for depth in range(3):
        for found in sorted(glob.glob(top + "/*" * depth + "/*.egg-info/PKG-INFO")):
            return os.path.dirname(found)
    made = os.path.join(top, self.name.replace("-", "_") + ".egg-info")
    os.mkdir(made)
    shutil.copy(os.path.join(top, "PKG-INFO"), made)
    return made

InstallRequirement._generate_metadata = recorded_metadata
InstallRequirement.load_pyproject_toml = lambda self: setattr(self, "use_pep517", False)
runpy.run_module("pip", run_name="__main__", alter_sys=True)"""


def resolve(
    conda: CondaForge,
    requirements: Sequence[str],
    python: str,
    caps: Sequence[str],
    preferred: Packages,
) -> list[Release]:
    """Resolve the requirements, keeping the `preferred` versions if possible.

    pip has no way to prefer a version, so the first attempt pins all of them and the second pins none.
    """
    interpreter = _interpreter(conda, python)
    if preferred:
        with contextlib.suppress(UnsolvableError):
            pins = [f"{package.name}=={package.version}" for package in preferred]
            return _download(conda.network, interpreter, requirements, [*caps, *pins])
    return _download(conda.network, interpreter, requirements, caps)


def _interpreter(conda: CondaForge, python: str) -> Path:
    """Install this Python and its pip into the cache if they are missing, and return their folder."""
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        raise HostError(
            f"Locking for Python {python} takes a linux/amd64 machine.", "Run `lock` on such a machine."
        )
    prefix = cache_folder("pythons", python)

    def add_pip() -> None:
        command = [find_uv_bin(), "pip", "install", "--no-config", "--no-deps"]
        command += ["--python", sys.executable, "--target", str(prefix / "tools")]
        command += [_PIP, "backports.functools-lru-cache==1.6.6"]
        variables = os.environ | conda.network.host_variables()
        status, _ = process.output(command, variables, conda.network.cancellation, prefix)
        if status:
            raise HostError(f"Cannot install {_PIP} from the Python package index.", INDEX_HINT)

    conda.install([f"python={python}"], prefix, add_pip)
    return prefix


def _download(
    network: Network, prefix: Path, requirements: Sequence[str], constraints: Sequence[str]
) -> list[Release]:
    variables = {name: value for name, value in os.environ.items() if not name.startswith(("PIP_", "PYTHON"))}
    variables |= network.host_variables() | {"PYTHONPATH": str(prefix / "tools"), "PYTHONNOUSERSITE": "1"}
    variables |= {"PIP_CONFIG_FILE": os.devnull, "PIP_CERT": str(network.ca_file), "LC_ALL": "C.UTF-8"}
    with scratch.folder() as folder:
        variables["TMPDIR"] = str(folder)
        (folder / "requirements.txt").write_text("\n".join(requirements))
        (folder / "constraints.txt").write_text("\n".join(constraints))
        command = [str(prefix / "env/bin/python"), "-c", _START_PIP, "download", "--quiet", "--no-input"]
        command += ["--no-cache-dir", "--disable-pip-version-check", "--no-python-version-warning"]
        command += ["--use-feature", "2020-resolver"]
        command += ["--prefer-binary", "--no-build-isolation", "--dest", "files"]
        command += ["-r", "requirements.txt", "-c", "constraints.txt"]
        status, output = process.output(command, variables, network.cancellation, folder)
        if status:
            error_lines = re.findall(r"(?m)^(?:ERROR|WARNING: Retrying|pip\._vendor\.urllib3).*", output)
            message = network.redact(" ".join(error_lines))[-600:]
            if re.search(r"Retrying|HTTP error|(?<![\w.])40[13]\b|Max retries|timed out", message):
                raise HostError(f"Cannot read the Python package index: {message}", INDEX_HINT)
            raise UnsolvableError(message)
        return sorted(map(_release, (folder / "files").iterdir()), key=lambda release: release.package.name)


def _release(file: Path) -> Release:
    if wheel := file.suffix == ".whl":
        name, version = file.name.split("-")[:2]
    else:
        name, _, version = re.sub(r"\.(tar\.\w+|zip|tgz)$", "", file.name).rpartition("-")
        if not name or re.search(r"-[0-9][0-9.]*$", name):  # the version has a hyphen: functools32-3.2.3-2
            name, _, start = name.rpartition("-")
            version = f"{start}-{version}"
    hashes = (file_sha256(file),)
    return Release(Package(canonicalize_name(name), version, hashes, sdist=not wheel), (file.name,), hashes)
