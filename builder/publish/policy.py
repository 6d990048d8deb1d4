"""Which images may be published, and when a published image must be checked again."""

from builder.checks import suite
from builder.checks.checker import Checker
from builder.image.job import ImageJob
from builder.registry.record import Record
from builder.run.events import ImageResult
from builder.run.options import Options
from builder.util.text import listed


def warn_if_unpublishable(checker: Checker) -> None:
    """Warns before the first build about anything that is sure to keep an image from being `verified`."""
    jobs = [job for job in checker.jobs if not (job.existing and job.existing.published)]
    if checker.options.allow_audited or not jobs:
        return
    why = checker.why_no_gpu() if checker.options.use_gpu else "you passed `--gpu skip`"
    disabled = {name: None for job in jobs for name in job.image.request.checks.disabled}
    if why:
        checker.run.say(
            f"mnistCUDNN and the other GPU checks will not run, so nothing new will be published: {why}.\n"
            "  Add --allow-audited, or name an engine that has a GPU with --gpu-host."
        )
    elif disabled:
        checker.run.say(f"An image that has {listed(disabled, 'or')} switched off will not be published.")


def refusal(result: ImageResult, options: Options) -> str | None:
    """Returns why an image that failed no check cannot be published, or None if it can."""
    not_run = [check for check in result.checks if check.status in ("not-run", "disabled")]
    if result.status == "built":
        basic = listed(check.name for check in not_run if not check.needs_gpu)
        hint = "Every check that needs no GPU must pass first."
        return f"Its status is `built`, because {basic} did not run.\n  {hint}"
    if result.status == "audited" and not options.allow_audited:
        return (
            f"It is `audited`, not `verified`: {listed(check.name for check in not_run)} did not run.\n"
            "  Run them on a GPU (see --gpu-host), or add --allow-audited."
        )
    if options.gpu == "require" and not (result.gpu_options or result.from_record):
        return "It found no GPU to run on, and `--gpu require` asks for one."
    return None


def is_current(record: Record, job: ImageJob, checker: Checker) -> bool:
    """Whether the record is up to date, so that checking the published image again would add nothing."""
    settings = suite.identity(job.image.request.checks, job.gpus)
    if record.status == "failed" or record.check_settings != settings:
        return False
    incomplete = any(check.status == "not-run" for check in record.checks)
    return not (incomplete and checker.options.use_gpu and not checker.why_no_gpu())
