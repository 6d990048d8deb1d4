"""Runs the checks on an image. The GPU checks may run on another engine."""

import contextlib
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from builder.bases.provider import BaseProvider, NoBaseError
from builder.checks import nvidia_smi, suite
from builder.checks.image_under_test import ImageUnderTest
from builder.checks.mnist.compile import SampleBuilder
from builder.checks.runners import EngineRunner, GpuHost, Runner
from builder.checks.session import CheckSession
from builder.diagnose.api import diagnose_checks
from builder.engine import transfer
from builder.engine.client import Engine
from builder.image.job import ImageJob
from builder.lock.model import TOOLS, Lock
from builder.model.checks import image_status, warnings_of
from builder.model.request import Checks
from builder.run.context import RunContext
from builder.run.events import ImageResult
from builder.run.logs import Log
from builder.run.options import Options

_EMPTY_TAR = bytes(1024)


def sample_builder(bases: BaseProvider, lock: Lock) -> SampleBuilder:
    builders = bases.builders
    return SampleBuilder(builders.network, builders.local, lambda: bases.default(lock), lock.sets.get(TOOLS))


def check(
    run: RunContext,
    runner: Runner,
    name: str,
    image: ImageUnderTest,
    settings: Checks,
    log: Log,
    sample_builder: SampleBuilder,
    options: Options,
) -> ImageResult:
    start, redact = time.monotonic(), run.network.redact
    session = CheckSession(
        runner,
        image,
        run.cancellation,
        log.write,
        lambda check: run.step(name, f"checking: {check}"),
        options.gpu_device,
    )
    suite_result = suite.run(session, settings, sample_builder, options.use_gpu)
    # Redact the details: they quote container output, and end up in reports and in the registry.
    results = tuple(
        replace(r, verdict=replace(r.verdict, detail=redact(r.verdict.detail))) for r in suite_result.results
    )
    for result in results:
        log.write(f"=== {result.name}: {result.status}: {result.verdict.detail}")
    findings = diagnose_checks(results, {check: redact(text) for check, text in session.printed.items()})
    return ImageResult(
        name,
        image_status(results),
        results,
        check_seconds=time.monotonic() - start,
        warnings=warnings_of(results),
        log=log.path,
        gpu_options=suite_result.gpu_options,
        findings=findings,
    )


@dataclass(frozen=True)
class Checker:
    """Checks the images of one engine."""

    run: RunContext
    engine: Engine
    sample_builder: SampleBuilder
    options: Options
    gpu_engine: Engine | None = None  # `--gpu-host`
    jobs: Sequence[ImageJob] = ()  # the images of a build

    def check(self, name: str, image: ImageUnderTest, settings: Checks, log: Log) -> ImageResult:
        with self._runner(image.id, partial(self.run.step, name)) as runner:
            return check(self.run, runner, name, image, settings, log, self.sample_builder, self.options)

    def why_no_gpu(self) -> str | None:
        """Return the reason why no image can get a GPU in this run, or None if none is known."""
        return self.run.once("no GPU", self._probe)

    def _probe(self) -> str | None:
        """Ask for a GPU in a base, because a base exists before anything is built.

        An empty image is enough to learn that an engine cannot give GPUs at all, which saves pulling a base.
        """
        for base in dict.fromkeys(job.base.reference for job in self.jobs):
            if self.engine.image(base):
                return self._why_no_gpu_in(base)
        with transfer.temporary_name(self.engine) as empty:
            self.engine.api.import_image_from_data(_EMPTY_TAR, empty)
            if (reason := self._why_no_gpu_in(empty)) and nvidia_smi.is_unsupported(reason):
                return reason
        for job in self.jobs:
            with contextlib.suppress(NoBaseError):  # an image that exists can do without its base
                job.get_base()
                return self._why_no_gpu_in(job.base.reference)
        return None

    def _why_no_gpu_in(self, image: str) -> str | None:
        with self._runner(image, lambda _: None) as runner:
            access = runner.request_gpu(runner.run, self.options.gpu_device)
        return access.reason if isinstance(access, nvidia_smi.NoGpuAccess) and access.for_all else None

    @contextlib.contextmanager
    def _runner(self, image: str, show: transfer.Show) -> Iterator[EngineRunner]:
        """The first job that needs the GPU host copies the image there. The copy is removed at the end."""
        remote, cancellation = self.gpu_engine, self.run.cancellation
        with contextlib.ExitStack() as exit_stack:

            @cache
            def copy() -> str:
                assert remote
                show("copying the image to the GPU host")
                copied = transfer.temporary_copy(self.engine, remote, image, cancellation, show)
                return exit_stack.enter_context(copied)

            yield EngineRunner(self.engine, image, cancellation, GpuHost(remote, copy) if remote else None)
