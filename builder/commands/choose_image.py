"""Finds the one image that `run` and `export` work on, and the images that `test` names."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from builder.catalog import bases as catalog_bases
from builder.engine import client, pull, store
from builder.engine.client import Engine
from builder.engine.names import qualified
from builder.image import last_passed
from builder.model import labels, tag_names
from builder.network.settings import discover, may_contact
from builder.plan.image import Image
from builder.plan.planner import Plan
from builder.registry import access, advice, missing_blobs
from builder.run.events import Progress
from builder.solve.update import stale_reason
from builder.util.cancellation import Cancellation
from builder.util.errors import BadInputError, UserError
from builder.util.text import listed, quoted

_MOST_NAMES = 10


@dataclass(frozen=True)
class ChosenImage:
    reference: str
    attributes: dict[str, Any]
    project: Path | None = None  # the folder whose code is in the image, if the matrix says so


def the_only(plan: Plan, globs: Sequence[str]) -> Image:
    first, *others = images = plan.only(globs)
    if others:
        names = [image.name for image in images[:_MOST_NAMES]]
        more = [f"{len(images) - _MOST_NAMES:,} more"] if len(images) > _MOST_NAMES else []
        raise BadInputError(
            f"{'--only matches' if globs else f'{plan.matrix.path} has'} {len(images):,} images: "
            f"{listed([*names, *more])}.",
            f"Choose one, as in `--only {first.name}`.",
        )
    return first


def built(engine: Engine, plan: Plan, image: Image, say: Callable[[str], None]) -> ChosenImage:
    """Returns this matrix's last build of `image` that passed its checks."""
    path = plan.matrix.path
    reference, passed = f"{plan.matrix.repository}:{image.name}", last_passed.read(path, image.name)
    if engine.is_podman:  # which would prefer `localhost/NAME` to a short name
        reference, passed = qualified(reference), passed and qualified(passed)
    if passed and _id(engine, passed) != _id(engine, reference):
        reference = passed
    build = f"`build-images build {f'--matrix {path}' if path.exists() else path.parent}`"
    attributes, unchecked = engine.image(reference), _newest_unchecked(engine, path, image.name)
    if attributes is None and unchecked:
        raise UserError(
            f"{image.name} has not passed its checks.",
            f"Run {build} to see why. To use it as it is, add `--image {unchecked[0]}`.",
        )
    if attributes is None:
        raise BadInputError(f"{reference} is not built on this engine.", f"Run {build} first.")
    if unchecked and client.created(unchecked[1]) > client.created(attributes):
        say(f"Warning: a newer build of {image.name} has not passed its checks. This is the last that did.")
    elif not passed:
        say(f"Warning: {reference} may have been built from another matrix. {build} makes sure.")
    elif plan.lock and stale_reason(plan):
        say(f"Warning: {plan.lock_path} is stale, so the image may be out of date. {build} renews both.")
    return ChosenImage(reference, attributes, image.packages.project.folder)


def _id(engine: Engine, reference: str) -> str | None:
    return (engine.image(reference) or {}).get("Id")


def _newest_unchecked(engine: Engine, matrix: Path, name: str) -> tuple[str, dict[str, Any]] | None:
    """Another matrix may have an image of this name too. This one's is no newer than its log."""
    log = matrix.parent / ".build-images/logs" / f"{name}.log"
    logged = log.stat().st_mtime if log.exists() else 0
    found = [
        (tag, attributes)
        for image in engine.api.images(filters={"label": f"{labels.NAME}={name}"})
        for tag in image["RepoTags"] or ()
        if tag.startswith(f"{tag_names.UNCHECKED}:") and (attributes := engine.image(tag))
        if client.created(attributes).timestamp() <= logged
    ]
    return max(found, key=lambda pair: client.created(pair[1]), default=None)


def named(engine: Engine, reference: str, progress: Progress, may_pull: bool = True) -> ChosenImage:
    """Returns the image that the user named, after pulling it if the engine does not have it."""
    try:
        attributes = engine.image(reference)
    except client.DockerError:
        raise BadInputError(
            f"{quoted(reference)} is not an image's name.",
            f"`{engine.program} images` lists the local images.",
        ) from None
    repository, _, _ = catalog_bases.split(reference)
    if attributes is None:
        pull_error = (
            pull.if_missing(engine, reference, Cancellation(), progress.say, progress.step)
            if may_pull
            else "a dry run pulls nothing"
        )
        attributes = None if pull_error else engine.image(reference)
        if attributes is None:
            raise advice.for_pull(repository, str(pull_error), engine.program) or BadInputError(
                f"The image {reference} is not on this engine, and {pull_error}.",
                f"Check its name, or get it with `{engine.program} pull` or `{engine.program} load`.",
            )
    if may_pull and not store.is_whole(attributes) and may_contact(repository):
        registry = access.open_registry(repository, discover())
        if (manifest := registry.manifest(attributes["Id"])) and "layers" in manifest.content:
            progress.say(f"Pulling the layers of {reference} that Docker skipped")
            missing_blobs.load(registry, engine, manifest, lambda _: None)
            attributes = engine.api.inspect_image(reference)
    if not store.is_whole(attributes):
        raise store.partial_image(reference)
    return ChosenImage(reference, attributes)
