"""Programs that only the tests need, unpacked into the tests' cache."""

import shutil
import subprocess
from pathlib import Path

from builder.network.settings import discover
from builder.solve.conda import CondaForge
from builder.util.files import cache_folder

ACTIONLINT, SHELLCHECK = "actionlint=1.7.12", "shellcheck=0.11.0"


def conda(spec):
    name = spec.partition("=")[0]
    return shutil.which(name) or str(
        CondaForge(discover()).install([spec], cache_folder(spec)) / "bin" / name
    )


def debian(package, name):
    if found := shutil.which(name):
        return found
    folder = cache_folder("debian", package)
    if not (folder / "usr").exists():
        (folder / "lists/partial").mkdir(parents=True, exist_ok=True)
        apt = ["apt-get", "-qq", "-o", f"Dir::State::Lists={folder}/lists", "-o", f"Dir::Cache={folder}"]
        subprocess.run([*apt, "-o", "Debug::NoLocking=1", "update"], capture_output=True)
        subprocess.run([*apt, "download", package], cwd=folder, check=True, capture_output=True)
        subprocess.run(["dpkg-deb", "--extract", next(folder.glob("*.deb")), folder], check=True)
    return str(Path(folder, "usr/bin", name))
