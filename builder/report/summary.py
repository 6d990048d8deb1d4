"""The summary at the end of a run: a table of results, then problems, updates and commands to try."""

import re
import shlex
from collections.abc import Iterator, Sequence

from rich.console import Console
from rich.text import Text

from builder.checks import nvidia_smi
from builder.diagnose.report import finding_lines
from builder.engine import client
from builder.run.events import ImageResult
from builder.util.text import listed

_COLOURS = {"verified": "green", "audited": "cyan", "built": "yellow", "failed": "red", "blocked": "red"}
# The summary quotes other programs, whose escape sequences and control characters must not reach a terminal.
_CONTROL = re.compile(r"\x1b\[[0-?]*[@-~]|[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_EXAMPLE_COMMAND = 'python -c "import tensorflow as tf; print(tf.test.gpu_device_name() or None)"'


def show(results: Sequence[ImageResult]) -> None:
    # Nothing is wrapped or cut, so that names can be copied.
    console, width = Console(soft_wrap=True), max(len("Image"), *(len(result.name) for result in results))
    header = f"{'Image':<{width}}  {'Status':<8}  {'Size':>8}  {'Build':>9}  {'Checks':>7}"
    console.print(Text.assemble((header, "bold")))
    for result in results:
        size = f"{result.size / 1e9:.2f} GB" if result.size else "-"
        build = "unchanged" if result.unchanged else _seconds(result.build_seconds)
        status = f"{result.status:<8}", _COLOURS[result.status]
        figures = f"  {size:>8}  {build:>9}  {_seconds(result.check_seconds):>7}"
        console.print(Text.assemble(f"{result.name:<{width}}  ", status, figures))
    for paragraph in _paragraphs(results):
        print("", *(_CONTROL.sub("", line) for line in paragraph), sep="\n")


def _seconds(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds else "-"


def _paragraphs(results: Sequence[ImageResult]) -> Iterator[list[str]]:
    for result in results:
        if lines := [*problem_lines(result), *_change_lines(result)]:
            yield [f"{result.name}:", *(f"  {line}" for line in lines)]
    if lines := list(not_run_lines(results)):
        yield lines
    if passing := [result for result in results if result.ok]:
        runs = (
            f"  {run_line(str(result.reference), result.variant, result.gpu_options)}" for result in passing
        )
        without_gpu = f"Try it on a machine with a GPU, or (1.14 and later) here without `{_usual_gpu()}`:"
        is_plain = passing[0].gpu_options or _is_file(str(passing[0].reference))
        yield ["Try it:" if is_plain else without_gpu, *runs]


def _run() -> str:
    return shlex.join([*client.default_command(), "run", "--rm"])


def _is_file(reference: str) -> bool:
    """Whether this is the path of an Apptainer image. No image's name starts with a slash."""
    return reference.startswith("/")


def _usual_gpu() -> str:
    return nvidia_smi.podman_options() if client.default_command()[0] == "podman" else "--gpus all"


def run_line(reference: str, variant: str, gpu_options: str | None = None) -> str:
    if _is_file(reference):
        return f"apptainer exec --nv {shlex.quote(reference)} {_EXAMPLE_COMMAND}"
    start = f"{_run()} {gpu_options or _usual_gpu()}"
    if variant == "jupyter":
        return f"{start} -p 127.0.0.1:8888:8888 {reference}"
    return f"{start} {reference} {_EXAMPLE_COMMAND}"


def updates_line(result: ImageResult) -> str:
    return f"Updated {listed(f'{update.package} to {update.after}' for update in result.updates)}."


def _change_lines(result: ImageResult) -> Iterator[str]:
    if result.updates:
        yield updates_line(result)
    if published := result.publication:
        yield f"{'Published' if published.pushed else 'Already published'} as {published.digest}"
        yield f"Tags: {', '.join(published.tags)}"


def problem_lines(result: ImageResult) -> Iterator[str]:
    yield from (f"Warning: {warning}" for warning in result.warnings)
    yield from (result.error or "").splitlines()
    yield from (
        f"{check.name} failed: {check.verdict.detail}" for check in result.checks if check.status == "failed"
    )
    if result.push_error:
        yield from f"Not published. {result.push_error}".splitlines()
    for line in finding_lines(result.findings):
        # A finding's line number refers to an excerpt, not to the log file, so leave it out.
        yield from re.sub(r"^  line [0-9]+:", "  Seen:", line).splitlines()
    if not result.ok and result.reference and _is_file(result.reference):
        yield f"Look inside: apptainer shell {shlex.quote(result.reference)}"
    elif not result.ok and result.reference:
        yield f"Look inside: {_run()} -it --entrypoint sh {result.reference}"
    if not result.ok and result.log and result.log.exists():
        yield f"Log: {result.log}"


def not_run_lines(results: Sequence[ImageResult]) -> Iterator[str]:
    """Lists the checks that did not run, grouped by the reason."""
    checked = [result for result in results if not result.error]
    groups: dict[tuple[str, str], tuple[dict[str, None], dict[str, None]]] = {}
    for result in checked:
        for check in result.checks:
            if check.status in ("not-run", "disabled"):
                names, images = groups.setdefault((check.status, check.verdict.detail), ({}, {}))
                names[check.name] = images[result.name] = None
    for (status, reason), (names, images) in groups.items():
        where = "" if len(images) == len(results) else f" on {listed(images)}"
        yield f"{'Disabled' if status == 'disabled' else 'Not run'}{where}: {listed(names)} ({reason})."
