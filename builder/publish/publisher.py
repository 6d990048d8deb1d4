"""Pushing a checked image, writing its record and moving its tags."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from builder.bases import shared_base
from builder.checks import suite
from builder.engine import client, inventory
from builder.image.job import ImageJob
from builder.image.reuse import ExistingImage
from builder.lock.model import Lock
from builder.model import labels, tag_names
from builder.model.checks import CheckResult, ImageStatus
from builder.publish import retag
from builder.registry import artifact as artifacts
from builder.registry import record as records
from builder.registry import sbom
from builder.registry.artifact import Artifact
from builder.registry.record import Record
from builder.registry.upload import Uploader
from builder.render import contents
from builder.run.context import RunContext
from builder.run.events import ImageResult, Publication


@dataclass(frozen=True)
class Publisher:
    run: RunContext
    uploader: Uploader
    lock: Lock

    def publish(self, job: ImageJob, result: ImageResult, image: ExistingImage) -> Publication:
        """Pushes the image unless it came from the registry, and moves its tags."""
        run, registry, known = self.run, self.uploader.registry, image.published
        details = {} if known else self.uploader.engine.api.inspect_image(image.id)
        digest = known.record.digest if known else self._push(job, details)
        # Read the artifact again, because someone may have rolled a tag back while this run was building.
        stored = artifacts.read(registry, digest)
        artifact = stored or known or self._new_artifact(job, result, details, digest)
        if job.base.origin == "bootstrapped":
            run.once("base", lambda: shared_base.offer(registry, self.uploader.engine))
        run.cancellation.check()
        if not result.from_record:
            artifact = _with_results(artifact, job, result.status, result.checks)
        moved = retag.move_tags(
            registry, artifact, stored, (job.name, *job.image.request.tags), job.short_tags
        )
        return Publication(digest, (artifact.record.tag, *moved.tags), moved.wrote, tuple(moved.remarks))

    def record_failure(self, job: ImageJob, checks: tuple[CheckResult, ...], known: Artifact) -> None:
        """Marks a published image as failed. Its tags stay, but `tags` shows this and `pull` skips it."""
        stored = artifacts.read(self.uploader.registry, known.record.digest) or known
        if (changed := _with_results(stored, job, "failed", checks)) != stored:
            artifacts.write(self.uploader.registry, changed)

    def _push(self, job: ImageJob, image: dict[str, Any]) -> str:
        """Pushes by id, so that the pushed image is the checked one even if its tags have moved since."""
        parent = client.labels_of(image).get(labels.REFRESHED_FROM)
        similar = [*filter(None, [parent]), job.name, *job.siblings]
        return self.uploader.push(image, job.name, similar, partial(self.run.step, job.name)).digest

    def _new_artifact(
        self, job: ImageJob, result: ImageResult, details: dict[str, Any], digest: str
    ) -> Artifact:
        assert result.id and result.size is not None
        self.run.step(job.name, "listing its packages")
        registry, stack = self.uploader.registry, job.image.stack
        earlier = artifacts.read_by_tag(registry, tag_names.for_inputs(job.context.inputs))
        refreshed_from = client.labels_of(details).get(labels.REFRESHED_FROM)
        record = Record(
            name=job.name,
            tag=tag_names.immutable(job.name, result.id),
            digest=digest,
            id=result.id,
            status=result.status,
            tensorflow=stack.tensorflow.version,
            python=stack.python,
            cuda=stack.cuda.version,
            cudnn=stack.cudnn.version,
            variant=stack.variant,
            min_driver=stack.min_driver,
            gpus={gpu.capability: service for gpu, service in stack.gpus.items()},
            gpu_drivers=stack.gpu_drivers,
            size=result.size,
            created=records.timestamp(client.created(details)),
            published=records.now(),
            inputs=job.context.inputs,
            checks=result.checks,
            check_settings=suite.identity(job.image.request.checks, job.gpus),
            refreshed_from=refreshed_from,
            rolled_back=retag.still_rolled_back(registry, earlier.record)
            if earlier and refreshed_from
            else (),
        )

        installed = inventory.collect(self.uploader.engine, details["Id"], self.run.cancellation)
        sets = contents.installed(job.image, self.lock.by_request()[job.image.lock_key], self.lock)
        # Installers are not packages, and a source build's compiler is not in the image.
        absent = (*stack.from_files, *(() if stack.variant == "devel" else ("nvcc",)))
        layers = {layer: packages for layer, packages in sets.items() if layer not in absent}
        nvidia = {"cuda": stack.cuda.release, "cudnn": stack.cudnn.version}
        bom = sbom.document(record, installed, layers, nvidia)
        files = {artifacts.SBOM: bom, artifacts.DPKG_STATUS: installed.dpkg_status}
        return Artifact(
            record, tuple(artifacts.upload(registry, data, kind) for kind, data in files.items() if data)
        )


def _with_results(
    artifact: Artifact, job: ImageJob, status: ImageStatus, checks: tuple[CheckResult, ...]
) -> Artifact:
    """Changes the record only if the settings or a check's status differ, and not for a reworded detail."""
    record, settings = artifact.record, suite.identity(job.image.request.checks, job.gpus)
    before, now = ({check.name: check.status for check in results} for results in (record.checks, checks))
    if record.check_settings == settings and before == now:
        return artifact
    return artifact.changed(status=status, checks=checks, check_settings=settings)
