"""A lock: named sets of packages, and which sets each image is made of.

Images that need the same packages name the same set, so they cannot drift apart and their layers stay shared.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date

from builder.catalog.facts import Cuda
from builder.catalog.stack import Choices
from builder.model.dependencies import Change
from builder.model.request import LibraryRequest, VersionRequest
from builder.model.wheel import Wheel
from builder.util.files import fingerprint
from builder.util.redaction import USERINFO

TOOLS = "tools"  # the name of the set whose tools install all the other sets


@dataclass(frozen=True, slots=True)
class Package:
    name: str
    version: str
    sha256: tuple[str, ...]  # one hash for each file that suits the platform
    file: str | None = None  # its path within a conda channel, or on NVIDIA's host
    sdist: bool = False
    download: str | None = None  # the name of its file, if the host fetches it for the build
    url: str | None = None  # without any login; for a package that is on no index
    commit: str | None = None  # for a git URL, in place of a hash
    build: str | None = None  # the name of the set that builds it from source


Packages = tuple[Package, ...]


@dataclass(frozen=True)
class Resolution:
    """What only the index could tell about an image's packages."""

    as_of: date | None = None
    changes: tuple[Change, ...] = ()
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class LockedImage:
    request: str
    pip: tuple[str, ...]  # what the user asked to add, as written
    chosen: Choices
    layers: Mapping[str, str]  # each layer's set name, in the order of the Dockerfile
    resolution: Resolution = Resolution()


@dataclass(frozen=True)
class Lock:
    images: tuple[LockedImage, ...] = ()
    bases: Mapping[str, str | None] = field(default_factory=dict)  # digests; None if no registry had one
    sets: Mapping[str, Packages] = field(default_factory=dict)
    sources: Mapping[str, str] = field(default_factory=dict)  # the commit of each repository ref
    wheels: Mapping[str, Wheel] = field(default_factory=dict)  # by `wheel_key`

    def packages(self, image: LockedImage, *layers: str) -> Packages:
        """Return the packages of those of these layers that the image has."""
        return tuple(p for layer in layers if layer in image.layers for p in self.sets[image.layers[layer]])

    def by_request(self) -> dict[tuple[str, tuple[str, ...]], LockedImage]:
        return {(image.request, image.pip): image for image in self.images}


def cuda_set(cuda: Cuda) -> str:
    return f"cuda-{cuda.version}-{cuda.source}"


def wheel_key(version_request: VersionRequest) -> str:
    wheel = version_request.wheel
    return (
        fingerprint(USERINFO.sub("", wheel.typed))[:12]
        if wheel
        else f"tensorflow-{version_request.tensorflow}"
    )


def request_key(version_request: VersionRequest) -> str:
    """Return the key of an image in the lock: the user's request, without any of the catalog's choices."""

    def library(value: LibraryRequest) -> str:
        return "/".join(filter(None, [value.version, value.origin]))

    parts = {
        "tensorflow": version_request.tensorflow,
        "wheel": version_request.wheel and wheel_key(version_request),
        "python": version_request.python,
        "cuda": library(version_request.cuda),
        "cudnn": library(version_request.cudnn),
        "base": version_request.base,
        "gpus": ",".join(sorted({gpu.capability for gpu in version_request.gpus})),
        "build": "source" if version_request.build == "source" else "",
        "bazel": library(version_request.bazel),
        "variant": "" if version_request.variant == "runtime" else version_request.variant,
        "unsupported": "allow" if version_request.allow_unsupported else "",
        "asof": version_request.as_of,
        "project": version_request.inferred_from and fingerprint(version_request.inferred_from)[:8],
    }
    return " ".join(f"{key}={value}" for key, value in parts.items() if value)
