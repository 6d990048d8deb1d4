"""Looking for an image that was built from the same inputs, on the engine and in the registry."""

from collections.abc import Mapping
from typing import Any

from builder import labels
from builder.engine import client
from builder.engine.client import Engine
from builder.frozen import dataclass
from builder.pipeline.workshop import Workshop
from builder.publish import artifact as artifacts
from builder.publish import names
from builder.publish.artifact import Artifact
from builder.publish.record import Record, timestamp


@dataclass(frozen=True)
class Found:
    """One image, in either place or both."""

    id: str | None  # on the engine
    published: Artifact | None = None


Listing = Mapping[str, list[dict[str, Any]]]


def listing(engine: Engine) -> Listing:
    """The engine's images, by what they were built from."""
    found: dict[str, list[dict[str, Any]]] = {}
    for image in engine.api.images(filters={"label": labels.INPUTS}):
        found.setdefault(image["Labels"][labels.INPUTS], []).append(image)
    return found


def find(workshop: Workshop, name: str, inputs: str, listed: Listing | None = None) -> Found | None:
    """The published one comes first: another of the same inputs would make every user download it anew."""
    engine, registry = workshop.engine, workshop.registry
    local = _built_before(engine, name, inputs, listing(engine) if listed is None else listed)
    published = registry and artifacts.under(registry, names.recipe(inputs))
    if registry and published and published.record.name == name:
        record = published.record
        if not (local and _supersedes(local, record)):
            here = engine.image(record.id) or engine.image(f"{registry.name}@{record.digest}")
            return Found(here["Id"] if here else None, published)
    return Found(local["Id"]) if local else None


def under_tag(workshop: Workshop, repository: str, tag: str) -> Found | None:
    if here := workshop.engine.image(f"{repository}:{tag}"):
        return Found(here["Id"])
    published = workshop.registry and artifacts.under(workshop.registry, tag)
    return Found(None, published) if published else None


def _built_before(engine: Engine, name: str, inputs: str, listed: Listing) -> dict[str, Any] | None:
    """The newest that passed its checks, else one that has yet to. Tags tell them from a user's images,
    which inherit the labels."""
    passed, waiting = [], []
    for image in listed.get(inputs, ()):
        tags = image["RepoTags"] or ()
        if any(tag.endswith(f":{names.immutable(name, image['Id'])}") for tag in tags):
            passed.append(image["Id"])
        elif names.unchecked(name, inputs) in tags:
            waiting.append(image["Id"])
    return max(filter(None, map(engine.image, passed or waiting)), key=client.created, default=None)


def _supersedes(local: dict[str, Any], published: Record) -> bool:
    """Whether a `--refresh` or `--rebuild` made it to take that one's place."""
    own = client.labels_of(local)
    if own.get(labels.REBUILT_AT, "") > published.created:
        return True
    later = timestamp(client.created(local)) > published.created
    return later and own.get(labels.REFRESHED_FROM) in (published.origin, published.tag)
