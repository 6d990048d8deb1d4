"""Saving layers while the later ones are built, and each of them once.

An engine hashes an image's layers only when its last step is done. It keeps each result, so asking it
early for a finished stage takes that work off the end of the build. But asked for one layer twice at once,
Docker 20.10 hashes it twice and can never again free it. So each request waits for those below it.
"""

import contextlib
import re
import tempfile
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path

from builder.engine import transfer
from builder.pipeline.task import Task
from builder.pipeline.workshop import Workshop
from builder.render import templates

_LARGE = ("cuda", "cudnn", "collectives", "libraries", "tensorflow")
_AT_ONCE = 8


class Saver:
    """For one image. A failure is left for its build to meet."""

    def __init__(self, workshop: Workshop, task: Task) -> None:
        self.workshop, self.context = workshop, task.context
        builder = workshop.builder()
        self.possible = builder.own and not builder.registry_cache
        # NVIDIA's installers or a source tree would be sent to the engine again for each stage.
        self.early = self.possible and not any(isinstance(file, Path) for file in task.context.files.values())
        self.requests: dict[str, Future[None]] = workshop.once("saves", dict)  # of all images, by stage key

    def made(self, stage: str) -> None:
        if self.early and stage in _LARGE:
            self._begin(stage)

    def shared(self, stage: str) -> None:
        """Other images have all up to this stage too, so it cannot be left to the end of each."""
        stages = list(self.context.stages)
        own = lineage(str(self.context.files["Dockerfile"]))
        below = [name for name in stages[: stages.index(stage) + 1] if name in own]
        if self.possible and below:
            self._begin(below[-1])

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


def lineage(dockerfile: str) -> list[str]:
    """The stages whose layers are in the image."""
    parents = {stage: parent for parent, stage in re.findall(r"(?m)^FROM (\S+) AS (\S+)", dockerfile)}
    stage, found = re.findall(r"(?m)^FROM (\S+)", dockerfile)[-1], []
    while stage in parents:
        found.append(stage)
        stage = parents.pop(stage)
    return found


@contextlib.contextmanager
def _savers(workshop: Workshop) -> Iterator[ThreadPoolExecutor]:
    try:
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            yield pool
    except BaseException:  # Ctrl-C, while the run waits for the last of them
        workshop.cancellation.cancel()
        raise
