"""Shows progress events on standard error: a live display on a terminal, plain lines anywhere else."""

import contextlib
import sys
import threading
import time
from collections.abc import Iterator
from functools import partial

from rich.console import Console
from rich.progress import Progress as Spinners
from rich.progress import SpinnerColumn, TaskID, TextColumn, TimeElapsedColumn

from builder.run.events import ImageResult, Progress, is_quiet, is_verbose, is_warning

REPEAT_SECONDS = 30.0


def _finished_line(result: ImageResult) -> str:
    text = f"{result.name}: {result.status}" + (" (unchanged)" if result.unchanged else "")
    if result.publication and result.publication.pushed:
        return f"{text}, published"
    return f"{text}, not published" if result.push_error else text


class _Lines:
    """Prints a line for each new step, and now and then one for each step that is still running."""

    def __init__(self) -> None:
        self._start, self._lock = time.monotonic(), threading.RLock()
        self._steps: dict[str, tuple[str, float]] = {}  # each image's step, and when it was last printed

    def progress(self) -> Progress:
        return Progress(self.say, self.step, self.finished)

    def say(self, text: str) -> None:
        if is_warning(text) or not is_quiet():
            with self._lock:
                print(text, file=sys.stderr, flush=True)

    def step(self, image: str, text: str) -> None:
        with self._lock:
            if not text:
                self._steps.pop(image, None)
                return
            before, printed = self._steps.get(image, ("", 0.0))
            is_new = before.partition(" (")[0] != text.partition(" (")[0]
            if is_new or time.monotonic() - printed >= REPEAT_SECONDS:
                printed = time.monotonic()
                self._say_with_time(f"{image}: {text}")
            self._steps[image] = text, printed

    def finished(self, result: ImageResult) -> None:
        with self._lock:
            self._steps.pop(result.name, None)
            self._say_with_time(_finished_line(result))

    def repeat_until(self, stop: threading.Event) -> None:
        while not stop.wait(REPEAT_SECONDS / 10):
            with self._lock:
                for image, (text, _) in list(self._steps.items()):
                    self.step(image, text)

    def _say_with_time(self, text: str) -> None:
        self.say(f"[{time.monotonic() - self._start:4.0f} s] {text}")


def plain() -> Progress:
    """Prints lines, for a command that has no long steps."""
    return _Lines().progress()


@contextlib.contextmanager
def display() -> Iterator[Progress]:
    """Yields the live display, or plain lines where that is not suitable."""
    console = Console(stderr=True, highlight=False, markup=False, emoji=False)
    if is_quiet() or is_verbose() or not sys.stderr.isatty() or console.is_dumb_terminal:
        lines, stop = _Lines(), threading.Event()
        threading.Thread(target=lines.repeat_until, args=[stop], daemon=True).start()
        try:
            yield lines.progress()
        finally:
            stop.set()
        return
    columns = [
        SpinnerColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False),
        TextColumn("{task.fields[step]}", "cyan", markup=False),
    ]
    spinners = Spinners(*columns, console=console, transient=True)
    rows: dict[str, TaskID] = {}
    closed = threading.Event()  # after Ctrl-C, the thread of an abandoned transfer may still report a step

    def step(image: str, text: str) -> None:
        if text and image in rows:
            spinners.update(rows[image], step=text)
        elif text and not closed.is_set():
            spinners.start()  # only now, so that a command with no steps leaves the terminal alone
            rows[image] = spinners.add_task(image, step=text, total=None)
        elif image in rows:
            spinners.remove_task(rows.pop(image))

    def finished(result: ImageResult) -> None:
        step(result.name, "")
        console.print(_finished_line(result), style="green" if result.ok else "red")

    try:
        yield Progress(partial(console.print, soft_wrap=True), step, finished)
    finally:
        closed.set()
        spinners.stop()
