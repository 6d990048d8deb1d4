"""Compares the `--hash` options of a user's requirements with the hashes of the locked files."""

from collections.abc import Sequence
from dataclasses import replace

from builder.lock.model import Package, Packages
from builder.model.dependencies import Dependency

PYTHON_LAYERS = ("tensorflow", "pip")


def restrict_to_hashes(layer: str, packages: Packages, hashes: Sequence[Dependency]) -> Packages:
    """Drop the locked hashes that the user's `--hash` options omit, so those files cannot be installed."""
    if layer not in PYTHON_LAYERS or not hashes:
        return packages
    return tuple(
        replace(package, sha256=allowed_hashes(package, lines))
        if (lines := lines_for(package, hashes))
        else package
        for package in packages
    )


def lines_for(package: Package, hashes: Sequence[Dependency]) -> list[Dependency]:
    """Return the hashed requirements that match `package`. A file may pin it once for each Python version."""
    named = (line for line in hashes if line.name == package.name)
    return [line for line in named if line.versions.contains(package.version, prereleases=True)]


def allowed_hashes(package: Package, lines: Sequence[Dependency]) -> tuple[str, ...]:
    return tuple(sha256 for sha256 in package.sha256 if any(sha256 in line.sha256 for line in lines))
