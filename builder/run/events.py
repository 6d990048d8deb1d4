"""The progress events that a run reports, and the result that it returns for each image."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from builder.model.checks import CheckResult, ImageStatus
from builder.model.diagnosis import Finding


@dataclass(frozen=True)
class Update:
    package: str
    before: str | None  # None if the update newly installed the package
    after: str


@dataclass(frozen=True)
class Publication:
    digest: str
    tags: tuple[str, ...]  # the image's current tags, with the immutable tag first
    pushed: bool  # this run wrote to the registry
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class ImageResult:
    name: str
    status: ImageStatus
    checks: tuple[CheckResult, ...]
    reference: str | None = None  # None where there is no image
    id: str | None = None
    size: int | None = None
    rebuilt: bool = False
    unchanged: bool = False  # an earlier run built the image from the same inputs
    build_seconds: float = 0.0
    check_seconds: float = 0.0
    warnings: tuple[str, ...] = ()
    error: str | None = None  # why there is no image
    host_error: bool = False  # the host caused the error: its disk, engine or registry connection
    log: Path | None = None
    gpu_options: str | None = None  # the `docker run` options that gave the container a GPU
    variant: str = "runtime"
    findings: tuple[Finding, ...] = ()  # the known causes of a failed build or check, likeliest first
    from_record: bool = False  # the results come from the registry's record; no check ran here
    updates: tuple[Update, ...] = ()  # the packages that `--refresh` updated in this run
    publication: Publication | None = None
    push_error: str | None = None  # why `--push` did not publish the image

    @property
    def ok(self) -> bool:
        return self.status not in ("failed", "blocked")


@dataclass(frozen=True)
class Progress:
    """The functions through which a run reports its events. Any thread may call them."""

    say: Callable[[str], None]
    # Takes an image's name and its current step. The step's progress may follow in brackets, as in
    # `pushing (1.20 of 2.60 GB)`, and such a text may come several times a second.
    # An empty text ends the steps of something that has no result, such as a base.
    step: Callable[[str, str], None]
    finished: Callable[[ImageResult], None]


def is_quiet() -> bool:
    """Whether `-q` was given."""
    return logging.getLogger("builder").level >= logging.WARNING


def is_verbose() -> bool:
    """Whether `-v` was given."""
    return logging.getLogger("builder").level == logging.DEBUG


def is_warning(text: str) -> bool:
    return text.startswith("Warning:")
