"""Pins base images by digest."""

import requests

from builder.catalog.bases import Base, split
from builder.engine import auth
from builder.engine.client import DockerError, Engine
from builder.engine.names import qualified
from builder.network.settings import Network, may_contact
from builder.registry import access
from builder.render.context import BaseImage
from builder.util.errors import UserError


def pin(base: Base, engine: Engine | None, network: Network) -> str | None:
    """Returns the digest to lock for the base, or None if no registry is known to have the base."""
    repository, _, digest = split(base.reference)
    if digest:
        return digest
    local = engine and engine.image(base.reference)
    pulled = [split(name) for name in (local or {}).get("RepoDigests") or []]
    known = next((digest for name, _, digest in pulled if qualified(name) == qualified(repository)), None)
    if local and not known:
        return None
    # Podman and containerd's store give a digest to a locally built image too, so ask the registry.
    if engine and known:
        doubtful = repository.startswith("localhost/") or engine.uses_containerd() or engine.is_podman
        if doubtful and not _registry_digest(engine, f"{repository}@{known}", network):
            return None
    return _registry_digest(engine, base.reference, network) or known


def _registry_digest(engine: Engine | None, reference: str, network: Network) -> str | None:
    """Returns the digest that the registry has for `reference`, or None."""
    if not may_contact(reference):
        return None
    repository, tag, digest = split(reference)
    try:
        if engine is None or engine.is_podman:  # Podman's API cannot ask a registry
            return access.open_registry(repository, network).digest(digest or tag or "latest")
        found = engine.api.inspect_distribution(reference, auth.for_engine(repository))
        return str(found["Descriptor"]["digest"])
    except (DockerError, requests.RequestException, UserError):
        return None


def as_locked(base: Base, digest: str | None) -> BaseImage:
    """Returns the base as the lock alone describes it, without asking an engine."""
    if digest:
        return BaseImage(f"{base.reference.partition('@')[0]}@{digest}", "registry", digest)
    return BaseImage(base.reference, "local", base.reference)
