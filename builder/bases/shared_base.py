"""Shares the bootstrapped base through a repository, so that only the first machine has to build it."""

from collections.abc import Callable
from functools import partial

from builder.bases import bootstrap
from builder.catalog.bases import default_suite
from builder.engine.client import Engine
from builder.model import tag_names
from builder.registry import access
from builder.registry.client import Registry


def fetch(registry: Registry, engine: Engine, step: Callable[[str, str], None]) -> str | None:
    """Pulls the shared base as this engine's bootstrapped base. Returns its reference, or None if absent."""
    tag = tag_names.base(default_suite())
    digest = registry.digest(tag)
    if digest is None:
        return None
    try:
        access.pull(registry, engine, digest, bootstrap.reference(), partial(step, tag))
    finally:
        step(tag, "")
    return f"{registry.name}:{tag}"


def offer(registry: Registry, engine: Engine) -> None:
    """Pushes the base unless the repository has one. If two machines race, either machine's base will do."""
    if not engine.image(bootstrap.reference()):  # this run built nothing, and did not need it
        return
    tag = tag_names.base(default_suite())
    try:
        if registry.digest(tag) is None:
            access.upload(registry, engine, bootstrap.reference(), tag)
    finally:
        engine.untag(f"{registry.name}:{tag}")  # even without a push: a killed run may have left the tag
