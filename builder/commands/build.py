"""The main job: lock, render, build, check and publish every image of a plan."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from builder.bases.provider import BaseProvider, NoBaseError
from builder.checks import preflight, suite
from builder.checks.checker import Checker, sample_builder
from builder.commands import lock as locking
from builder.commands.process_image import ImageProcessor
from builder.engine import client, leftovers
from builder.engine.builders import Builders
from builder.image import large_files, last_passed, reuse, space
from builder.image.build import ImageBuilder
from builder.image.job import ImageJob
from builder.image.reuse import ImageStore
from builder.image.schedule import scheduled
from builder.lock.model import Lock
from builder.model import labels
from builder.model.dependencies import change_lines
from builder.network.settings import discover, public_conda_channel
from builder.plan import shards, short_tags
from builder.plan.image import Image
from builder.plan.planner import Plan
from builder.publish import policy
from builder.publish.publisher import Publisher
from builder.registry import access, repository
from builder.registry.client import Registry
from builder.registry.upload import Uploader
from builder.render.context import render
from builder.run import logs
from builder.run.context import RunContext, start_run
from builder.run.events import ImageResult, Progress
from builder.run.options import Options
from builder.util.errors import HostError, UserError
from builder.util.file_locks import file_lock


def build(plan: Plan, images: Sequence[Image], options: Options, progress: Progress) -> list[ImageResult]:
    """Returns a result for each of `images`, the part of the plan that `--only` and `--shard` selected."""
    # 1. Find mistakes in the input before touching the engine.
    network = discover(plan.matrix)
    preflight.require_files(images)
    if options.push:
        repository.parse(plan.matrix.repository)
    lock = locking.require_fresh(plan, progress.say) if options.locked else None
    if not images:
        return []

    with start_run(network, progress) as run:
        # 2. Connect to everything now, so that a wrong name or missing login fails before any build.
        engine = client.connect()
        registry = _open_registry(run, plan.matrix.repository, options)
        gpu_engine = client.connect(options.gpu_host) if options.gpu_host else None
        builders = Builders(engine, network, run.scratch, run.say, options.builder)
        engines = [engine, gpu_engine, builders.selected().engine if options.builder else None]
        leftovers.clear(*engines)

        # 3. Lock. This settles which Python and TensorFlow a project's packages can be installed on.
        lock = lock or locking.bring_up_to_date(plan, network, engine, run.say)
        plan = plan.with_lock(lock)
        images = plan.counterparts(images)
        _announce_choices(images, run)
        if options.push and not options.locked:
            locking.warn_of_unpinned_bases(plan, lock, run.say)

        # 4. Render each image, and look for an existing image that was built from the same inputs.
        bases = BaseProvider(builders, run.step, registry, exact=options.locked or options.push)
        store = ImageStore(run, engine, registry)
        jobs, results = _render_jobs(plan, images, lock, options, bases, store)

        # 5. Report predictable problems before building. A worker does it, and so cleans up after Ctrl-C.
        checker = Checker(run, engine, sample_builder(bases, lock), options, gpu_engine, jobs)
        run.in_parallel(_foresee_problems, [checker], 1)

        # 6. Build, check, tag and publish the images, several at once.
        publisher = None
        if registry and options.push:
            publisher = Publisher(run, Uploader(registry, builders, options.compression.value), lock)
        processor = ImageProcessor(options, lock, store, ImageBuilder(run, builders), checker, publisher)
        work = partial(_process_exclusively, run, processor, logs.folder_beside(plan.matrix.path))
        with run.exit_stack:
            results += run.in_parallel(
                work, scheduled(jobs, _exports_early(builders, jobs, options)), options.jobs
            )

        # 7. Clean up again: meanwhile, the engine may have finished and tagged an interrupted run's layers.
        if any(result.rebuilt for result in results):
            with contextlib.suppress(UserError), client.engine_errors():  # clean-up must not lose the results
                leftovers.clear(*engines)
    for result in results:
        if result.ok and result.reference:
            last_passed.write(plan.matrix.path, result.name, result.reference)
    by_name = {result.name: result for result in results}
    return [by_name[image.name] for image in images]


def _announce_choices(images: Sequence[Image], run: RunContext) -> None:
    """Says what was inferred from a project, and what differs from the user's requirements."""
    for image in (image for image in images if image.packages.project.folder or image.changes):
        stack = image.stack
        lines = [
            f"{image.name}:",
            f"TensorFlow {stack.tensorflow.version} ({stack.reasons['tensorflow']})",
            f"Python {stack.python} ({stack.reasons['python']})",
            *([f"Packages as of {image.as_of}"] if image.as_of else []),
            *change_lines(image.changes),
        ]
        run.say("\n  ".join(lines))


def _open_registry(run: RunContext, name: str, options: Options) -> Registry | None:
    """Opens the registry. `--push` requires write access; `--refresh` uses the registry only if reachable."""
    if options.push:
        registry = access.open_registry(name, run.network)
        registry.require_write_access()
        return registry
    if not options.refresh or repository.is_local(name):
        return None
    try:
        registry = access.open_registry(name, run.network)
        registry.digest("latest")
    except UserError as error:
        run.say(f"{error.message} Only the images on this engine are refreshed.")
        return None
    return registry


def _render_jobs(
    plan: Plan, images: Sequence[Image], lock: Lock, options: Options, bases: BaseProvider, store: ImageStore
) -> tuple[list[ImageJob], list[ImageResult]]:
    """Returns a job for each image whose base is available, and a `blocked` result for the rest."""
    run, jobs, blocked = store.run, [], []
    projects = large_files.projects(images, run, options.reports)
    trees = large_files.trees(images, lock, run.network, run.say)
    if options.use_gpu or options.push:
        preflight.warn_if_mnist_cannot_run(run, images, options.push and not options.allow_audited)
    entries, channel, local_images = lock.by_request(), public_conda_channel(), reuse.listing(store.engine)
    local_names = {local["Labels"].get(labels.NAME) for same in local_images.values() for local in same}
    short_tags_of = short_tags.assign(plan.images)
    groups = [tuple(image.name for image in group) for group in shards.groups(plan.images)]
    siblings_of = {name: group for group in groups for name in group}
    for image in images:
        wanted = image.stack.base, lock.bases[image.stack.base.reference]
        large = {**trees[image.name], **projects[image.name]}
        try:
            base, get_base = bases.identify(*wanted), partial(bases.get, *wanted)
            context = render(image, entries[image.lock_key], lock, base, channel, large, options.reports)
            existing = None if options.rebuild else store.find(image.name, context.inputs, local_images)
            if options.refresh or not existing:
                get_base()
        except NoBaseError as error:
            checks = suite.not_run(image.request.checks, "there is no image")
            blocked.append(
                ImageResult(image.name, "blocked", checks, warnings=image.warnings, error=str(error))
            )
            run.progress.finished(blocked[-1])
            continue
        for warning in context.warnings:
            run.once(warning, partial(run.say, f"Warning: {warning}"))
        tags, siblings = short_tags_of[image.name], siblings_of[image.name]
        job = ImageJob(image, context, base, plan.matrix.repository, tags, existing, siblings=siblings)
        jobs.append(replace(job, has_predecessor=image.name in local_names, get_base=get_base))
    unbuilt = large_files.with_downloads(
        run, lock, [job for job in jobs if not job.existing], options.rebuild
    )
    return [*unbuilt, *(job for job in jobs if job.existing)], blocked


def _foresee_problems(checker: Checker) -> None:
    """Raises or warns about a missing GPU, too little disk space, or an image that cannot be published."""
    options = checker.options
    if options.gpu == "require" and checker.jobs and (why := checker.why_no_gpu()):
        hint = "`build-images doctor` says how to fix the host. `--gpu auto` continues without a GPU."
        raise HostError(f"--gpu require, but {why}.", hint)
    space.require(checker.engine, checker.jobs, options.rebuild)
    if options.push:
        policy.warn_if_unpublishable(checker)


def _exports_early(builders: Builders, jobs: Sequence[ImageJob], options: Options) -> bool:
    """Whether to export finished layers while later stages are still building.

    `--rebuild` rules this out, because only a single buildx call can bypass the cache for unnamed stages.
    """
    try:
        return (
            not (options.rebuild or all(job.existing for job in jobs)) and builders.selected().exports_early
        )
    except UserError:  # the error is raised again for each image that has to be built
        return False


def _process_exclusively(
    run: RunContext, processor: ImageProcessor, log_folder: Path, job: ImageJob
) -> ImageResult:
    """Processes one image. A file lock keeps other runs in this folder away from the image and its log."""
    waiting = partial(run.step, job.name, "waiting for another run")
    with file_lock(log_folder.parent / "turns" / job.name, waiting, run.cancellation) as waited:
        if not processor.options.rebuild and (waited or not job.existing):
            # Another run may have built the image meanwhile. An error can be ignored here, because it
            # recurs in `process`, where it fails only this image.
            with contextlib.suppress(UserError), client.engine_errors():
                job = replace(
                    job, existing=processor.store.find(job.name, job.context.inputs) or job.existing
                )
        result = processor.process(job, logs.Log(log_folder / f"{job.name}.log", run.network.redact))
    run.progress.finished(result)
    return result
