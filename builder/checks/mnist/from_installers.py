"""Takes mnistCUDNN's source and compiler from NVIDIA's installer files, since the image leaves both out."""

from dataclasses import replace
from pathlib import Path

from builder.checks.mnist import check as mnist
from builder.image import large_files
from builder.image.build import BuildError, ImageBuilder
from builder.image.job import ImageJob
from builder.lock.model import Lock
from builder.model import labels, tag_names
from builder.model.installer_names import contains_sample
from builder.model.request import Checks
from builder.render import templates
from builder.run.logs import Log
from builder.util import versions
from builder.util.errors import UserError


def settings(builder: ImageBuilder, lock: Lock, job: ImageJob, log: Log) -> Checks:
    """Return the image's check settings, with the sample and the compiler from its installer files.

    A setting stays unset if the files cannot provide it. The check then tells the user how to supply it.
    """
    checks, stack = job.image.request.checks, job.image.stack
    sample_in_installers = not checks.mnist_cudnn and job.image.request.version_request.cudnn.contains_sample
    has_sample = sample_in_installers or checks.mnist_cudnn or versions.key(stack.cudnn.version) >= (8,)
    needs_nvcc = (
        "cuda-files" in job.context.stages
        and versions.key(stack.cuda.version) < (12,)
        and not checks.mnist_compiler
    )
    if mnist.NAME in checks.disabled or not (sample_in_installers or (has_sample and needs_nvcc)):
        return checks
    try:
        (job,) = large_files.with_downloads(builder.run, lock, [job])
    except UserError as error:
        log.write(str(error))
        return checks
    for name, path in job.context.files.items():
        if sample_in_installers and isinstance(path, Path) and contains_sample(Path(name).name):
            checks = replace(checks, mnist_cudnn=path)
    return replace(checks, mnist_compiler=_nvcc(builder, job, log)) if needs_nvcc else checks


def _nvcc(builder: ImageBuilder, job: ImageJob, log: Log) -> str | None:
    """Return the name of an image that holds nvcc, or None if the installer files have no nvcc."""
    reference = tag_names.unchecked("nvcc", job.context.stages["cuda-files"])

    def build() -> str | None:
        dockerfile = f"{job.context.files['Dockerfile']!s}\n{templates.text('installers/nvcc.Dockerfile')}"
        files = {**job.context.files, "Dockerfile": dockerfile}
        # `prune` recognises the image by this label.
        flags = ["--load", "--tag", reference, "--label", f"{labels.NAME}=nvcc"]
        job.get_base()
        try:
            builder.run_locally(job.name, files, flags, log)
        except BuildError:
            return None
        return reference

    return reference if builder.builders.engine.image(reference) else builder.run.once(reference, build)
