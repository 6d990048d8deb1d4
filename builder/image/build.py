"""The build step for one image."""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from builder.engine import buildlog, layout, transfer
from builder.engine.builders import Builders
from builder.engine.buildx import Buildx
from builder.image import provenance
from builder.image.build_progress import BuildProgress
from builder.image.job import ImageJob
from builder.image.layer_export import LayerExporter, load_flags
from builder.image.schedule import has_small_context
from builder.model import labels, tag_names
from builder.network.settings import may_contact
from builder.registry import record
from builder.render import templates
from builder.render.stages import named_stages, required_stages
from builder.run.context import RunContext
from builder.run.logs import Log
from builder.run.options import Options

Files = Mapping[str, templates.Content]


class BuildError(Exception):
    def __init__(self, image: str, lines: Sequence[str], output: Sequence[str] = ()) -> None:
        super().__init__("\n".join(lines))
        self.image = image  # the image whose build failed; for a shared layer, that may be another job's
        self.output = "\n".join(output or lines)  # all that the failed step printed


@dataclass(frozen=True)
class ImageBuilder:
    run: RunContext
    builders: Builders

    def build(self, job: ImageJob, options: Options, reference: str, log: Log) -> list[str]:
        """Leaves the image on the run's engine as `reference`, and returns the build's warnings."""
        builder, exporter = self.builders.selected(), LayerExporter(self.run, self.builders, job)
        cache_from, cache_to = _registry_cache(job, options) if builder.registry_cache else ([], [])
        log.restart()
        warnings, stages = self._build_stops(job, exporter, options, cache_from, log)

        flags = [
            *load_flags(builder.engine or self.builders.engine),
            *cache_to,
            *provenance.build_flags(job, self.builders.engine),
        ]
        flags += ["--label", f"{labels.INPUTS}={job.context.inputs}"]
        if options.rebuild:
            caching = _without_cache(stages) if job.stops else ["--no-cache"]
            flags += ["--label", f"{labels.REBUILT_AT}={self.run.once('rebuilt at', record.now)}"]
        else:
            caching = [*cache_from, *_without_cache(_stale(job, stages, options))]
        if builder.exports_early and has_small_context(job):
            warnings += self.run_dockerfile(job, ["--output", "type=cacheonly", *caching], log)
            exporter.finish()
            with exporter.last_stage_lock:
                return warnings + self.run_dockerfile(job, [*flags, "--tag", reference], log)
        flags += caching
        exporter.finish()
        if builder.engine is None:
            return warnings + self.run_dockerfile(job, [*flags, "--tag", reference], log)
        with transfer.temporary_name(builder.engine) as remote_name:
            warnings += self.run_dockerfile(job, [*flags, "--tag", remote_name], log)
            self.run.step(job.name, "fetching it from the builder")
            engine, show = self.builders.engine, partial(self.run.step, job.name)
            fetched = transfer.copy(builder.engine, engine, remote_name, self.run.cancellation, show)
            engine.tag(fetched, reference)
        return warnings

    def _build_stops(
        self, job: ImageJob, exporter: LayerExporter, options: Options, cache_from: list[str], log: Log
    ) -> tuple[list[str], list[str]]:
        """Builds each stop once per run, even with `--rebuild`. Returns warnings and the unbuilt stages."""
        dockerfile = str(job.context.files["Dockerfile"])
        remaining, warnings = list(named_stages(dockerfile)), []
        for stop in job.stops:
            needed = required_stages(dockerfile, stop)
            built_now = [name for name in remaining if name in needed]
            flags = ["--target", stop, "--output", "type=cacheonly", *(() if options.rebuild else cache_from)]
            flags += _without_cache(built_now if options.rebuild else _stale(job, built_now, options))
            remaining = [name for name in remaining if name not in needed]
            warnings += self.run.once(
                job.context.stages[stop],
                partial(self.run_dockerfile, job, flags, log),
                partial(self.run.step, job.name, f"waiting for a shared layer: {stop}"),
            )
            exporter.start(stop)
        return warnings, remaining

    def run_dockerfile(self, job: ImageJob, flags: Sequence[str], log: Log) -> list[str]:
        """Runs buildx once on the image's own Dockerfile, on the selected builder. Returns the warnings."""
        base, base_flags = self.run.once(("base on builder", job.base), partial(self._send_base, job))
        text = str(job.context.files["Dockerfile"]).replace(f"FROM {job.base.reference} ", f"FROM {base} ")
        files = {**job.context.files, "Dockerfile": text}
        return self._call(self.builders.selected().buildx, job.name, files, [*base_flags, *flags], log)

    def run_locally(self, name: str, files: Files, flags: Sequence[str], log: Log) -> list[str]:
        """Runs buildx once on the engine's own builder, and reports progress under the image `name`."""
        return self._call(self.builders.local(), name, files, flags, log)

    def _call(self, buildx: Buildx, name: str, files: Files, flags: Sequence[str], log: Log) -> list[str]:
        lines: list[str] = []
        progress = BuildProgress(partial(self.run.step, name))

        def on_line(line: str) -> None:
            lines.append(line := log.write(line))
            progress.read(line)

        with tempfile.TemporaryDirectory(dir=self.run.scratch) as folder:
            templates.write(files, Path(folder))
            if not buildx.build(Path(folder), flags, on_line):
                raise BuildError(name, buildlog.error_excerpt(lines), buildlog.failed_output(lines))
        return list(filter(None, map(buildlog.warning, lines)))

    def _send_base(self, job: ImageJob) -> tuple[str, list[str]]:
        """Makes the base available to the selected builder. Returns its name there, and any flags for it."""
        builder, engine, base = self.builders.selected(), self.builders.engine, job.base
        job.get_base()
        if builder.own or base.origin == "registry":
            return base.reference, []
        if builder.engine:
            cancellation, show = self.run.cancellation, partial(self.run.step, job.name)
            copy = transfer.temporary_copy(engine, builder.engine, base.reference, cancellation, show)
            return self.run.exit_stack.enter_context(copy), []
        folder = Path(tempfile.mkdtemp(dir=self.run.scratch))
        url = f"oci-layout://{folder}@{layout.write(engine, base.reference, None, folder)}"
        return base.reference, ["--build-context", f"{base.reference}={url}"]


def _stale(job: ImageJob, stages: Sequence[str], options: Options) -> list[str]:
    """Returns which of `stages` a refresh must run again, since its cached OS updates may be weeks old.

    A user's own Dockerfile may have no stage called `updates`. Its last stage is then taken for that one.
    """
    names = list(named_stages(str(job.context.files["Dockerfile"])))
    updates = ["updates"] if "updates" in names else names[-1:]
    return [name for name in stages if options.refresh and name in updates]


def _without_cache(stages: Sequence[str]) -> list[str]:
    return ["--no-cache-filter", ",".join(stages)] if stages else []


def _registry_cache(job: ImageJob, options: Options) -> tuple[list[str], list[str]]:
    """Returns the flags that read the registry's build cache, and the flags that write it."""
    if not may_contact(job.repository):
        return [], []

    def cache_ref(name: str) -> str:
        return f"type=registry,ref={job.repository}:{tag_names.cache(name)}"

    names = dict.fromkeys([job.name, *job.siblings])
    reading = [word for name in names for word in ("--cache-from", cache_ref(name))]
    # `min` caches only the image's own layers: the other stages hold installers that we may not publish.
    settings = "mode=min,image-manifest=true,oci-mediatypes=true,ignore-error=true"
    return reading, ["--cache-to", f"{cache_ref(job.name)},{settings}"] if options.push else []
