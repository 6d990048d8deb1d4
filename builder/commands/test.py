"""The `test` command: runs the checks on existing images, which are on an engine or in Apptainer's files."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NoReturn

from builder.bases.provider import BaseProvider
from builder.checks import checker, image_under_test
from builder.checks.checker import Checker, sample_builder
from builder.checks.mnist.compile import SampleBuilder
from builder.checks.runners import ApptainerRunner
from builder.commands import choose_image
from builder.engine import apptainer, client, leftovers, sif_file, store
from builder.engine.builders import Builders
from builder.lock.model import Lock
from builder.model.gpu import Gpu
from builder.model.request import Checks
from builder.network.settings import discover
from builder.run.context import RunContext, start_run
from builder.run.events import ImageResult, Progress
from builder.run.logs import Log
from builder.run.options import Options
from builder.util.errors import BadInputError, HostError
from builder.util.files import cache_folder

Work = dict[str, Callable[[], ImageResult]]  # for each image, the function that checks it


def check_images(
    names: Sequence[str], gpus: tuple[Gpu, ...], settings: Checks, options: Options, progress: Progress
) -> list[ImageResult]:
    files = [name for name in names if sif_file.is_named_by(name)]
    references = [name for name in names if name not in files]
    with start_run(discover(), progress) as run:
        work = _under_apptainer(run, files, gpus, settings, options) if files else {}
        work |= _on_engine(run, references, gpus, settings, options) if references else {}

        def check(name: str) -> ImageResult:
            progress.finished(result := work[name]())
            return result

        return run.in_parallel(check, dict.fromkeys(names), options.jobs)


def _on_engine(
    run: RunContext, references: Sequence[str], gpus: tuple[Gpu, ...], settings: Checks, options: Options
) -> Work:
    engine = client.connect()
    gpu_engine = client.connect(options.gpu_host) if options.gpu_host else None
    leftovers.clear(engine, gpu_engine)
    images = {name: choose_image.named(engine, name, run.progress).attributes for name in references}
    for reference, attributes in images.items():
        if attributes["Architecture"] != "amd64":
            raise BadInputError(
                f"{reference} is for {attributes['Architecture']}.", "Only linux/amd64 images can be checked."
            )
    bases = BaseProvider(Builders(engine, run.network, run.scratch, run.say), run.step)
    engine_checker = Checker(run, engine, sample_builder(bases, Lock()), options, gpu_engine)

    def check(reference: str) -> ImageResult:
        attributes, log = images[reference], _new_log(run, reference)
        names = [*(attributes.get("RepoTags") or ()), *(attributes.get("RepoDigests") or ())]
        image = image_under_test.describe(attributes, names[0] if names else None, gpus)
        result = engine_checker.check(reference, image, settings, log)
        image_id, size = store.image_id(engine, attributes), store.size(engine, attributes)
        return replace(result, reference=reference, id=image_id, size=size)

    return {reference: partial(check, reference) for reference in images}


def _under_apptainer(
    run: RunContext, files: Sequence[str], gpus: tuple[Gpu, ...], settings: Checks, options: Options
) -> Work:
    for flag, value in (("--gpu-host", options.gpu_host), ("--mnist-compiler", settings.mnist_compiler)):
        if value:
            raise BadInputError(f"{flag} needs an engine, and {files[0]} is a file.", f"Leave {flag} out.")
    for name in files:
        sif_file.require_image(Path(name))
    if not (program := apptainer.find()):
        raise HostError(
            f"Checking {files[0]} takes `apptainer` or `singularity`, and neither is on PATH.",
            "Install one. On a cluster, try `module load apptainer`.",
        )

    def no_engine() -> NoReturn:
        raise HostError("A file is checked without an engine.")

    def check(name: str) -> ImageResult:
        path, log = Path(name).absolute(), _new_log(run, name)
        run.step(name, "reading it")
        image_id, size = run.cancellation.wait_for(partial(sif_file.identity_and_size, path))
        with apptainer.started(program, path, run.cancellation, partial(run.step, name)) as (started, config):
            image = image_under_test.describe({"Id": image_id, "Config": config}, None, gpus)
            runner, compiler = ApptainerRunner(started), SampleBuilder(run.network, no_engine, no_engine)
            result = checker.check(run, runner, name, image, settings, log, compiler, options)
        return replace(result, reference=str(path), id=image_id, size=size)

    return {name: partial(check, name) for name in files}


def _new_log(run: RunContext, name: str) -> Log:
    file_name = re.sub(r"[^A-Za-z0-9_.-]", "_", name)[-200:]
    (log := Log(cache_folder("logs") / f"{file_name}.log", run.network.redact)).restart()
    return log
