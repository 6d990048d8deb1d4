"""Steps that several commands share: loading the plan, preparing report files and reporting results."""

import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from builder.cli import options, verbosity
from builder.util.errors import BadInputError, HostError

if TYPE_CHECKING:
    from builder.model.request import Request
    from builder.model.wheel import Wheel
    from builder.plan.image import Image
    from builder.plan.planner import Plan
    from builder.run.events import ImageResult


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def load_plan(
    matrix: Path, obey_lock: bool = True, repository: str | None = None, folder: Path | None = None
) -> "Plan":
    """If `folder` is given, the matrix is the one in it, or else one that names it as a project."""
    from builder.matrix import read, values
    from builder.plan import planner

    path = options.matrix_path(folder, matrix)
    is_project = folder and not os.path.lexists(path)
    parsed = read.for_project(path) if is_project else read.read_file(path)

    def measure(request: "Request", locked: "Wheel | None") -> "Wheel | None":
        from builder.sources.tensorflow import wheel_provider

        return wheel_provider.measure(parsed, request, locked, verbosity.notice)

    loaded = planner.with_stored_lock(parsed, obey_lock, measure)
    for warning in loaded.matrix.warnings:
        say(f"Warning: {warning}")
    if repository is not None:
        return replace(loaded, matrix=replace(loaded.matrix, repository=values.repository(repository)))
    return loaded


def select_images(plan: "Plan", only: Sequence[str] | None, shard: str | None) -> "Sequence[Image]":
    from builder.plan import shards

    images = plan.only(only or ())
    if shard is not None and not (images := shards.select(images, shard)):
        verbosity.notice(f"Shard {shard} is empty: there are fewer images than shards.")
    return images


def remove_earlier_reports(arguments: Sequence[str]) -> None:
    """Deletes the reports of an earlier run, so that a run that stops early cannot appear to have passed.

    This takes the raw arguments because it must also run when the command line cannot be parsed.
    """
    from builder.model.report_files import is_report

    # The arguments of `run` are those of the user's own command.
    if next((word for word in arguments if not word.startswith("-")), None) == "run":
        return
    words = [part for word in arguments for part in (word.split("=", 1) if word.startswith("--") else [word])]
    for flag, name in pairwise(() if {"-h", "--help"} & set(words) else words):
        # /dev/stdout may resolve to a file that the shell redirected to, which must not be deleted.
        if (
            flag in ("--report", "--junit")
            and not name.startswith(("/dev/", "/proc/"))
            and is_report(Path(name))
        ):
            Path(name).resolve().unlink()


def prepare_reports(
    report: Path | None, junit: Path | None, summary: Path | None, inputs: Sequence[Path] = ()
) -> None:
    """Rejects a bad report path before a long build, and deletes the JSON and XML files of the last run."""
    paths = [path for path in (report, junit, summary) if path]
    files = [path.resolve() for path in paths if path.is_file() or not path.exists()]
    if len(set(files)) < len(files):
        raise BadInputError("Two reports would be written to one file.", "Give each its own file.")
    for path in paths:
        nearest_existing = next(filter(Path.exists, (path.absolute(), *path.absolute().parents)))
        if path.resolve() in [source.resolve() for source in inputs]:
            raise BadInputError(f"{path} is an input, and a report would overwrite it.", "Name another file.")
        # The path must be an existing file, or a new path below an existing folder.
        if nearest_existing.is_dir() == path.exists() or not os.access(nearest_existing, os.W_OK):
            raise BadInputError(
                f"Cannot write a report to {path}: it is a folder, is below a file, or is not writable.",
                "Name a file in a folder that you can write to.",
            )
    for path in filter(None, [report, junit]):
        if path.suffix in (".json", ".xml") and path.is_file():
            path.resolve().unlink()


def report_results(
    results: "Sequence[ImageResult]",
    json_path: Path | None,
    junit_path: Path | None,
    markdown_path: Path | None,
    gpu_required: bool,
) -> int:
    """Writes and prints the results, and returns the exit status."""
    from builder.report import json_report, junit, markdown, summary
    from builder.util.files import write_atomically

    if json_path:
        write_atomically(json_path, json_report.text(results))
    if junit_path:
        write_atomically(junit_path, junit.text(results))
    if markdown_path:
        markdown_path.parent.mkdir(parents=True, exist_ok=True)
        with markdown_path.open("a", encoding="utf-8") as file:
            file.write(markdown.text(results))
    if results:
        summary.show(results)
    if any(result.host_error for result in results):
        return HostError.exit_status
    if not all(result.ok for result in results):
        return 1
    if gpu_required and not all(result.gpu_options or result.from_record for result in results):
        raise HostError("`--gpu require` was given, but an image got no usable GPU.", "The reason is above.")
    return 1 if any(result.push_error for result in results) else 0
