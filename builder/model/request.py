"""The parsed contents of a matrix file: one `Request` for each image."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from builder.model import installer_names
from builder.model.gpu import Gpu
from builder.model.wheel import Wheel
from builder.util.errors import Diagnostic
from builder.util.files import fingerprint

# `localhost/` keeps `docker run` from ever asking a public registry for this name.
DEFAULT_REPOSITORY = "localhost/tensorflow"
INFERRED = "inferred"  # the `tensorflow` of an entry that leaves the choice to its project or its wheel
UPSTREAM = "https://github.com/tensorflow/tensorflow"


@dataclass(frozen=True, slots=True)
class Installer:
    """One file or URL in `from:`, or that of `wheel:`."""

    typed: str
    path: Path | None  # None for a URL
    line: int = field(compare=False)

    @property
    def location(self) -> str:
        """The path as typed, or the URL without its host and login, which differ between mirrors."""
        return self.typed if self.path else unquote(urlsplit(self.typed).path)

    @property
    def name(self) -> str:
        return installer_names.safe_name(PurePosixPath(self.location).name)


@dataclass(frozen=True, slots=True)
class LibraryRequest:
    """The value of `cuda:` or `cudnn:`. The resolver chooses any field that is None."""

    version: str | None = None
    source: str | None = None
    files: tuple[Installer, ...] = ()

    @property
    def contains_sample(self) -> bool:
        return any(installer_names.contains_sample(installer.name) for installer in self.files)

    @property
    def origin(self) -> str | None:
        """The source's name, or for installer files a digest of their locations."""
        if not self.files:
            return self.source
        return f"files-{fingerprint(sorted(installer.location for installer in self.files))[:12]}"


@dataclass(frozen=True, slots=True)
class Patch:
    path: Path
    line: int = field(compare=False)


@dataclass(frozen=True, slots=True, repr=False)  # no repr: the URLs may hold passwords
class Source:
    """The value of `source:`. A field that is None gets its default from the TensorFlow release."""

    repo: str | None = None  # as typed
    folder: Path | None = None  # set if `repo` is a local path rather than a URL
    ref: str | None = None
    patches: tuple[Patch, ...] = ()
    bazel: LibraryRequest = field(default_factory=LibraryRequest)
    bazel_flags: tuple[str, ...] = ()
    configure: Mapping[str, str] = field(default_factory=dict)
    cpu: str | None = None
    remote_cache: str | None = None
    export: Path | None = None
    key_lines: Mapping[str, int] = field(default_factory=dict, compare=False)

    @property
    def display_repo(self) -> str:
        """The repository without its login, safe to print."""
        return str(self.folder) if self.folder else re.sub("://[^/]*@", "://", self.repo or UPSTREAM)


@dataclass(frozen=True, slots=True)
class VersionRequest:
    """The part of a request that decides its versions."""

    tensorflow: str
    python: str | None = None
    cuda: LibraryRequest = field(default_factory=LibraryRequest)
    cudnn: LibraryRequest = field(default_factory=LibraryRequest)
    base: str | None = None
    gpus: tuple[Gpu, ...] = ()
    allow_unsupported: bool = False
    build: str | None = None
    variant: str = "runtime"
    bazel: LibraryRequest = field(default_factory=LibraryRequest)
    as_of: date | None = None
    inferred_from: tuple[str, ...] = ()  # the paths, relative to the matrix, that decide what is left open
    wheel: Installer | None = None
    measured: Wheel | None = None  # set by the planner for `wheel`, and for a release after the catalog's


@dataclass(frozen=True, slots=True)
class Copy:
    """One pair of `copy:`."""

    source: Path
    target: str  # absolute; it ends in `/` if it was written so
    line: int = field(compare=False)


@dataclass(frozen=True, slots=True)
class Additions:
    """What an entry adds to the image. Each field is filled from the matrix key of the same name."""

    apt: tuple[str, ...] = ()
    pip: tuple[str, ...] = field(default=(), repr=False)  # a URL may hold a login
    env: Mapping[str, str] = field(default_factory=dict)
    labels: Mapping[str, str] = field(default_factory=dict)
    templates: Path | None = None
    project: Path | None = None
    requirements: tuple[Path, ...] = ()
    conda: tuple[str, ...] = ()
    copy: tuple[Copy, ...] = ()
    entrypoint: tuple[str, ...] | None = None
    cmd: tuple[str, ...] | None = None
    nccl: bool = True


@dataclass(frozen=True, slots=True)
class CustomCheck:
    name: str
    run: str
    gpu: bool
    timeout: int
    files: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Checks:
    mnist_cudnn: Path | None = None
    mnist_compiler: str | None = None
    disabled: tuple[str, ...] = ()
    custom: tuple[CustomCheck, ...] = ()
    folder: Path = Path()  # a custom check's files are relative to this folder


@dataclass(frozen=True, slots=True)
class Request:
    """The request for one image: one combination of the values in a matrix entry."""

    version_request: VersionRequest
    additions: Additions
    checks: Checks
    name: str | None
    tags: tuple[str, ...]
    file: str
    line: int
    key_lines: Mapping[str, int]
    accepts_eula: bool = False
    source: Source = field(default_factory=Source)
    entry: int = 0  # the entry's position in `images:`, since several entries may share a line

    def diagnostic(self, key: str, message: str, hint: str = "") -> Diagnostic:
        return Diagnostic(self.file, self.key_lines.get(key, self.line), message, hint)

    def source_diagnostic(self, key: str, message: str, hint: str) -> Diagnostic:
        """Returns a diagnostic at the line of a key in `source:`, or else at the line of `build:`."""
        return Diagnostic(
            self.file, self.source.key_lines.get(key) or self.diagnostic("build", "").line, message, hint
        )


@dataclass(frozen=True)
class Mirrors:
    pypi: str | None = None
    conda: str | None = None
    apt: str | None = None
    files: str | None = None
    ca: Path | None = None
    ca_line: int = 1


@dataclass(frozen=True)
class Matrix:
    path: Path
    repository: str
    mirrors: Mirrors
    requests: tuple[Request, ...]
    warnings: tuple[Diagnostic, ...]
    # Errors in the file. `requests` still holds the valid entries, so that one run can report every error.
    diagnostics: tuple[Diagnostic, ...]
