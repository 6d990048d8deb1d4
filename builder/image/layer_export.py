"""Exports finished layers while the later layers are built, and exports each layer only once.

An engine hashes an image's layers only after the last step. It caches each hash, so exporting a finished
stage early shortens the end of the build. But if Docker 20.10 exports one layer twice at the same time, it
hashes the layer twice and can never free it. So each export waits for the exports of the stages below it.

The containerd store exports in two parts: it stores each layer as a tar file, and then unpacks the layers in
order. Only the second part must wait, so a stage that would have to wait does the first part meanwhile.
"""

import contextlib
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from pathlib import Path

from builder.engine import transfer
from builder.engine.builders import Builders
from builder.engine.client import Engine
from builder.image.job import ImageJob
from builder.image.schedule import last_own_stage
from builder.render import templates
from builder.run.context import RunContext
from builder.util.cancellation import Cancellation

_MAX_PARALLEL_EXPORTS = 8
_UNCOMPRESSED = "type=docker,compression=uncompressed"


def load_flags(engine: Engine) -> list[str]:
    """Returns the buildx flags that leave the image on the engine.

    For the containerd store, BuildKit would gzip each layer on one core and then unpack it again, which takes
    several times as long as the build. A push compresses the layers instead; see registry/upload.py.
    """
    return ["--output", _UNCOMPRESSED] if engine.uses_containerd() else ["--load"]


class LayerExporter:
    """Exports one image's finished stages. It ignores failures, which the image's own build then reports."""

    def __init__(self, run: RunContext, builders: Builders, job: ImageJob) -> None:
        self.run, self.builders, self.job = run, builders, job
        self.exports: dict[str, Future[None]] = run.once("exports", dict)  # of all images, by stage key
        # Images that differ only in their labels share the layers of their last stage too.
        self.last_stage_lock = run.once("last stage lock", threading.Lock)

    def start(self, stop: str) -> None:
        """Starts to export the image's layers up to this stop. The call that built them must have ended."""
        if not (self.builders.selected().exports_early and (stage := last_own_stage(self.job, stop))):
            return
        run, key = self.run, self.job.context.stages[stage]

        def submit() -> None:
            pool, names = run.once(
                "export pool", lambda: run.exit_stack.enter_context(_pool(run.cancellation))
            )
            name = names.enter_context(transfer.temporary_name(self.builders.engine))
            self.exports[key] = pool.submit(self._export, stage, name, self._started())

        run.once(("export", key), submit)

    def finish(self) -> None:
        """Waits for the exports. BuildKit tells no sizes, so the progress is in stages."""
        exports = self._started()
        while pending := [export for export in exports if not export.done()]:
            self.run.step(
                self.job.name,
                f"saving the layers ({len(exports) - len(pending)} of {len(exports) + 1} stages)",
            )
            wait(pending, return_when=FIRST_COMPLETED)

    def _started(self) -> list[Future[None]]:
        return [self.exports[key] for key in self.job.context.stages.values() if key in self.exports]

    def _export(self, stage: str, name: str, lower: list[Future[None]]) -> None:
        flags = ["--target", stage, "--tag", name]
        if self.builders.engine.uses_containerd() and not all(export.done() for export in lower):
            self._build([*flags, "--output", f"{_UNCOMPRESSED},unpack=false"])
        wait(lower)
        self._build([*flags, *load_flags(self.builders.engine)])

    def _build(self, flags: list[str]) -> None:
        self.run.cancellation.check()
        with tempfile.TemporaryDirectory(dir=self.run.scratch) as folder:
            templates.write(self.job.context.files, Path(folder))
            self.builders.selected().buildx.build(Path(folder), flags, lambda _: None)


@contextlib.contextmanager
def _pool(cancellation: Cancellation) -> Iterator[tuple[ThreadPoolExecutor, contextlib.ExitStack]]:
    """Also yields a stack for the exports' temporary tags, which must stay until the run ends.

    The containerd store deletes the unpacked layers of a stage with its tag, and would unpack them again.
    """
    try:
        with contextlib.ExitStack() as names, ThreadPoolExecutor(_MAX_PARALLEL_EXPORTS) as pool:
            yield pool, names
    except BaseException:  # Ctrl-C while the run waits for the last exports
        cancellation.cancel()
        raise
