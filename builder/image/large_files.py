"""Gets the large files of a build context: source trees, projects, packages and NVIDIA's installers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from builder.image.job import ImageJob
from builder.lock.model import Lock
from builder.network.settings import Network
from builder.plan.image import Image
from builder.render.additions import context_name, wheel_context_name
from builder.run.context import RunContext
from builder.sources.installers import installer_provider
from builder.sources.packages.fetch import Fetcher
from builder.sources.project_archive import Packer
from builder.sources.tensorflow import source_provider, wheel_provider
from builder.util.errors import DiagnosticsError

LargeFiles = Mapping[str, Path]  # keyed by path in the build context


def projects(images: Sequence[Image], run: RunContext, outputs: Sequence[Path] = ()) -> dict[str, LargeFiles]:
    """Returns the archives of `project` and `copy` by image name. `outputs` are this run's reports."""
    packer = Packer(run.scratch, outputs, run.say)
    return {
        image.name: run.once(("project", image.request.entry), partial(packer.pack, image))
        for image in images
    }


def trees(
    images: Sequence[Image], lock: Lock, network: Network, say: Callable[[str], None]
) -> dict[str, LargeFiles]:
    """Returns the source files by image name. They are needed early, for each image's `inputs` hash."""
    source_provider.require(images)
    provider = source_provider.SourceProvider(lock, network, say)
    by_image: dict[str, LargeFiles] = {
        image.name: provider.obtain(image) if image.recipe else {} for image in images
    }
    if provider.diagnostics:
        raise DiagnosticsError(provider.diagnostics)
    return by_image


def downloads(
    images: Sequence[Image],
    lock: Lock,
    network: Network,
    say: Callable[[str], None],
    redownload: bool = False,
) -> dict[str, LargeFiles]:
    """Returns NVIDIA's files and the fetched packages by image name. `redownload` applies to NVIDIA's."""
    installer_provider.require(images)
    locked, diagnostics = lock.by_request(), []
    by_set: dict[str, LargeFiles] = {}
    by_image: dict[str, LargeFiles] = {image.name: {} for image in images}
    for image in images:
        added = lock.packages(locked[image.lock_key], "pip")
        if fetched := [package for package in added if package.download]:
            fetcher = Fetcher(image.packages, network, say)
            by_image[image.name] = {context_name(package): fetcher.obtain(package) for package in fetched}
        if wheel := image.stack.tensorflow.wheel_file:
            path = wheel_provider.obtain(image.request, wheel, network, say)
            by_image[image.name] = {**by_image[image.name], wheel_context_name(wheel): path}
        for library in image.stack.from_files:
            name = locked[image.lock_key].layers[library]
            try:
                if name not in by_set:
                    provider = installer_provider.InstallerProvider(image, library, network, say, redownload)
                    files = provider.obtain(lock.sets[name])
                    by_set[name] = {f"nvidia/{library}/{file}": path for file, path in files.items()}
                by_image[image.name] = {**by_image[image.name], **by_set[name]}
            except DiagnosticsError as error:
                diagnostics += error.diagnostics
    if diagnostics:
        raise DiagnosticsError(diagnostics)
    return by_image


def with_downloads(
    run: RunContext, lock: Lock, jobs: Sequence[ImageJob], redownload: bool = False
) -> list[ImageJob]:
    """Adds the downloads to each job's context. A job whose image exists already does not need them."""
    by_image = downloads([job.image for job in jobs], lock, run.network, run.say, redownload)
    return [
        replace(job, context=replace(job.context, files={**job.context.files, **by_image[job.name]}))
        for job in jobs
    ]
