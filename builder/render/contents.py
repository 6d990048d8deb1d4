"""Divides an image's locked packages among its layers, and leaves out what the image does not need.

The lock holds whole sets, so that none of this changes a lock.
"""

import re
from collections.abc import Callable
from itertools import chain

from packaging.specifiers import SpecifierSet

from builder.catalog.load import table
from builder.catalog.packages import matches
from builder.lock.hashes import restrict_to_hashes
from builder.lock.model import Lock, LockedImage, Package, Packages
from builder.plan.image import Image

# About half of CUDA. With a layer of their own, a node downloads and unpacks both halves at once.
_MATH = ("nvidia-cufft", "nvidia-cusolver", "nvidia-cusparse")
_NATIVE = re.compile(r"\.(so(\.[0-9]+)*|cu|cu\.cc)$")


def installed(image: Image, locked: LockedImage, lock: Lock) -> dict[str, Packages]:
    """Return the lock's sets by layer, without the packages that the image leaves out."""
    sets = {layer: lock.sets[name] for layer, name in locked.layers.items()}
    if not image.request.additions.nccl:
        sets.pop("collectives", None)
    if not _is_complete(image, sets):
        _, sets["tensorflow"] = _partition(sets["tensorflow"], _is_optional)
    return sets


def by_step(image: Image, locked: LockedImage, lock: Lock) -> dict[str, Packages]:
    """Return the packages that each step installs.

    What is optional has steps of its own, so that images with and without it share their large layers.
    """
    steps = {
        layer: restrict_to_hashes(layer, packages, image.packages.hashes)
        for layer, packages in installed(image, locked, lock).items()
    }
    is_complete = _is_complete(image, steps)
    if image.stack.cuda.source == "wheels" and "cuda" in steps:
        partial = tuple(package for package in steps["cuda"] if _family(package) in _libraries())
        steps["cuda-math"], steps["cuda"] = _partition(steps["cuda"], lambda p: _family(p) in _MATH)
        steps["cuda-optional"] = partial if is_complete else ()
    if _loads_nothing_optional(image):
        whole = restrict_to_hashes("tensorflow", lock.packages(locked, "tensorflow"), image.packages.hashes)
        optional, steps["tensorflow"] = _partition(whole, _is_optional)
        # Only the installed packages' metadata tells whether one of them requires these.
        steps["optional" if is_complete else "if-required"] = optional
    return steps


def left_out(image: Image, steps: dict[str, Packages]) -> dict[str, list[str]]:
    """Return the optional libraries that each of CUDA's two steps goes without."""
    libraries = _libraries() if image.stack.cuda.source == "wheels" else {}
    return {
        step: [libraries[family] for family in map(_family, steps.get(step, ())) if family in libraries]
        for step in ("cuda", "cuda-math")
    }


def _libraries() -> dict[str, str]:
    return dict(table("optional")["libraries"])


def _loads_nothing_optional(image: Image) -> bool:
    """Whether this very TensorFlow is known not to. Anyone's own build may have been configured otherwise."""
    stack = image.stack
    is_published = stack.build == "binary" and not stack.tensorflow.wheel_file
    return is_published and stack.tensorflow.version in SpecifierSet(table("optional")["tensorflow"])


def _is_complete(image: Image, sets: dict[str, Packages]) -> bool:
    """Whether the image keeps what is optional: it has a known user of that, or code of its own."""
    wanted, added = image.packages, sets.get("pip", ())
    names = [
        *(package.name for package in added),
        *(dependency.name for dependency in wanted.requirements),
        *wanted.project.code.imports,
    ]
    return bool(
        not _loads_nothing_optional(image)
        or image.stack.variant == "devel"
        or image.request.additions.templates
        or wanted.conda
        or "extensions" in sets
        or _has_native_files(image)
        or any(package.download for package in added)
        or any(matches(name, table("optional")["users"]) for name in names)
    )


def _has_native_files(image: Image) -> bool:
    """Whether `project` or `copy` brings a shared library or CUDA source, such as a custom op."""
    copied = (
        path.name for copy in image.request.additions.copy for path in (copy.source, *copy.source.rglob("*"))
    )
    return any(map(_NATIVE.search, chain(image.packages.project.listing.names, copied)))


def _family(package: Package) -> str:
    return re.sub(r"-cu[0-9]+$", "", package.name)


def _is_optional(package: Package) -> bool:
    return package.name in table("optional")["wheels"]


def _partition(packages: Packages, chosen: Callable[[Package], bool]) -> tuple[Packages, Packages]:
    return tuple(filter(chosen, packages)), tuple(package for package in packages if not chosen(package))
