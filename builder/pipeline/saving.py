"""Saving layers while the later ones are built, and each of them once.

An engine hashes an image's layers only when its last step is done. It keeps each result, so asking it
early for a finished stage takes that work off the end of the build. But asked for one layer twice at once,
Docker 20.10 hashes it twice and can never again free it. So each request waits for those below it.
"""

import contextlib
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path

from builder.engine import transfer
from builder.pipeline.schedule import highest_own
from builder.pipeline.task import Task
from builder.pipeline.workshop import Workshop
from builder.render import templates

_AT_ONCE = 8


class Saver:
    """For one image. A failure is left for its build to meet."""

    def __init__(self, workshop: Workshop, task: Task) -> None:
        self.workshop, self.task, self.context = workshop, task, task.context
        self.requests: dict[str, Future[None]] = workshop.once("saves", dict)  # of all images, by stage key
        # Images that differ only in their labels have the same layers in their last stage too.
        self.last_turn = workshop.once("the last save", threading.Lock)

    def save(self, stop: str) -> None:
        """Starts on the image's layers up to there. The call that built them must have ended."""
        if self.workshop.builder().saves_early and (stage := highest_own(self.task, stop)):
            self._begin(stage)

    def finish(self) -> None:
        wait(self._begun())

    def _begun(self) -> list["Future[None]"]:
        return [self.requests[key] for key in self.context.stages.values() if key in self.requests]

    def _begin(self, stage: str) -> None:
        workshop, key = self.workshop, self.context.stages[stage]

        def submit() -> None:
            pool = workshop.once("savers", lambda: workshop.loans.enter_context(_savers(workshop)))
            self.requests[key] = pool.submit(self._save, stage, self._begun())

        workshop.once(("saving", key), submit)

    def _save(self, stage: str, earlier: list["Future[None]"]) -> None:
        wait(earlier)
        workshop = self.workshop
        workshop.cancellation.check()
        with (
            tempfile.TemporaryDirectory(dir=workshop.scratch) as folder,
            transfer.temporary_name(workshop.engine) as name,
        ):
            templates.write(self.context.files, Path(folder))
            flags = ["--target", stage, "--load", "--tag", name]
            workshop.builder().buildx.build(Path(folder), flags, lambda _: None)


@contextlib.contextmanager
def _savers(workshop: Workshop) -> Iterator[ThreadPoolExecutor]:
    try:
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            yield pool
    except BaseException:  # Ctrl-C, while the run waits for the last of them
        workshop.cancellation.cancel()
        raise
