"""Programs that only the tests need, unpacked into the tests' cache."""

import shutil
import subprocess
from pathlib import Path

from builder.network.settings import discover
from builder.solve.conda import CondaForge
from builder.util.files import cache_folder

CONDA = {
    "actionlint": ("1.7.12", "1fff5ee0d83045ef90104ca83f52b4c44feb4ab2036fc7903fe9733f50721209"),
    "shellcheck": ("0.11.0", "09335c4ce927c3c47ffbe4f13c18b21cc0bf7b661dba8f7caba699f9e9f26bf3"),
    "oras": ("1.2.3", "29a6081af527826232fa3c2cb7379279060c1ffd4088caba855cbc4961325ce1"),
    "cosign": ("3.0.4", "047e710de2ebe65c847d811f9f9d8cc39fec1ecca160ef2d38522bd5e825793b"),
    "grype": ("0.110.0", "6901a174c51b9d07c17612e4c6ceea8e58dc56edbe429b895bc8be25d89f3af8"),
    "trivy": ("0.70.0", "acf961f1989a99cb4e07d57210b49812160836ba43fb3f89be629f6723ffdb1e"),
}


def conda(name):
    version, sha256 = CONDA[name]
    spec, folder = f"{name}=={version}[sha256={sha256}]", cache_folder(f"{name}-{sha256[:16]}")
    return shutil.which(name) or str(CondaForge(discover()).install([spec], folder) / "bin" / name)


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
