"""Opening a repository, and moving images between it and an engine."""

import re
from collections.abc import Callable, Iterable
from functools import partial

from builder.engine import disk, store, transfer
from builder.engine.client import Engine
from builder.engine.transfer import Show
from builder.network.settings import Network
from builder.registry import missing_blobs
from builder.registry import repository as repositories
from builder.registry.client import Manifest, Registry
from builder.registry.connection import Connection
from builder.util.errors import HostError

_DENIED = re.compile(r"denied|unauthorized|authentication required|no basic auth|forbidden|\b40[13] ", re.I)


def open_registry(name: str, network: Network) -> Registry:
    return Registry(Connection(repositories.parse(name), network))


def upload(registry: Registry, engine: Engine, image: str, tag: str, show: Show = lambda _: None) -> None:
    engine.tag(image, f"{registry.name}:{tag}")
    request = partial(engine.api.push, registry.name, tag)
    _transfer(registry.connection, request, transfer.progress("pushing", show))


def pull(registry: Registry, engine: Engine, digest: str, name: str, show: Show = lambda _: None) -> str:
    """Pulls by digest, to get exactly the recorded image. Tags the image `name`, and returns its ID."""
    reference = f"{registry.name}@{digest}"
    if not store.is_whole(engine.image(reference)):
        manifest = registry.manifest(digest)
        # The containerd store does not know the published digest of an image that it built.
        if (
            manifest
            and store.is_whole(built := engine.image(name))
            and manifest.describes(store.image_id(engine, built))
        ):
            return str(built["Id"])
        _download(registry, engine, digest, manifest, show)
    image = str(engine.api.inspect_image(reference)["Id"])
    engine.tag(image, name)
    return image


def _download(registry: Registry, engine: Engine, digest: str, manifest: Manifest | None, show: Show) -> None:
    content = manifest.content if manifest else {}
    sizes = {blob["digest"].partition(":")[2][:12]: blob["size"] for blob in content.get("layers", ())}
    request = partial(engine.api.pull, registry.name, digest)
    _transfer(registry.connection, request, transfer.progress("pulling", show, sizes))
    if manifest and "config" in content and engine.uses_containerd():
        store.remember_id(digest, content["config"]["digest"])
        if not store.is_whole(engine.image(f"{registry.name}@{digest}")):
            missing_blobs.load(registry, engine, manifest, show)


def _transfer(
    connection: Connection, request: Callable[..., Iterable[transfer.Event]], watch: transfer.Watch
) -> None:
    """Sends the engine a push or pull `request` with the registry's login, and waits for its end."""
    login = connection.login().for_engine(connection.repository.registry)
    start = partial(request, auth_config=login, stream=True, decode=True)
    try:
        transfer.follow(start, connection.network.cancellation, watch)
    except transfer.TransferError as error:
        message = str(error)
        if disk.ran_out(message):
            raise HostError(connection.redact(f"The disk is full: {message}"), disk.HINT) from None
        raise connection.failure(message, denied=bool(_DENIED.search(message))) from None
