"""Moving images: to and from a registry, and from one engine to another."""

import contextlib
import re
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import docker.errors
import requests
import urllib3

from builder.engine import owners
from builder.engine.client import Engine, explanation
from builder.util.byte_progress import ByteProgress
from builder.util.cancellation import Cancellation
from builder.util.errors import HostError

Event = Mapping[str, Any]
Show = Callable[[str], None]
Watch = Callable[[Event], None]

TEMPORARY_REPOSITORY = "localhost/build-images-held"  # the repository of the temporary tags


class TransferError(Exception):
    """A push, pull or load failed. The message is the engine's own."""


def follow(start: Callable[[], Iterable[Event]], cancellation: Cancellation, watch: Watch) -> None:
    """Passes each event to `watch`. A separate thread reads them, so a hung transfer cannot block Ctrl-C."""

    def read() -> None:
        for event in start():
            cancellation.check()
            if "error" in event or "errorDetail" in event:
                raise TransferError(
                    " ".join(str(event.get("error") or event["errorDetail"]["message"]).split())
                )
            watch(event)

    try:
        cancellation.wait_for(read)
    except docker.errors.APIError as error:
        raise TransferError(explanation(error)) from None
    except urllib3.exceptions.HTTPError as error:
        raise requests.ConnectionError(error) from None


def progress(action: str, show: Show, sizes: Mapping[str, int] | None = None) -> Watch:
    """Returns a watcher that shows the bytes of a push or pull, and then which layer is being unpacked.

    `sizes` has the layers' sizes by the first 12 digits of their digests. The engine tells a size only
    when it starts on that layer.
    """
    totals, done, finished = dict(sizes or {}), dict[str, int](), set[str]()
    meter = ByteProgress(action, 0, show)

    def watch(event: Event) -> None:
        layer, status = str(event.get("id", "")), str(event.get("status", ""))
        detail = event.get("progressDetail") or {}
        if status in ("Downloading", "Pushing", "Download complete") and (
            size := detail.get("total") or totals.get(layer)
        ):
            totals[layer] = size
            meter.total, current = sum(totals.values()), detail.get("current", size)
            meter.advance(current - done.get(layer, 0))
            done[layer] = current
        elif "already exists" in status.lower() or status.startswith("Mounted"):
            totals.pop(layer, None)
        elif status == "Pull complete":
            finished.add(layer)
        if (
            status in ("Extracting", "Pull complete")
            and totals
            and sum(done.values()) >= sum(totals.values())
        ):
            show(f"unpacking ({len(finished & totals.keys())} of {len(totals)} layers)")

    return watch


def copy(
    source: Engine, target: Engine, image: str, cancellation: Cancellation, show: Show = lambda _: None
) -> str:
    """Copies the image and returns its ID on `target`. The IDs differ if only one engine uses containerd."""
    original = source.api.inspect_image(image)
    if target.image(original["Id"]):
        return str(original["Id"])
    output: list[str] = []
    meter = ByteProgress("copying", original["Size"], show)

    def pieces() -> Iterator[bytes]:
        for piece in source.api.get_image(original["Id"]):
            meter.advance(len(piece))
            yield piece

    try:
        follow(
            lambda: target.api.load_image(pieces()),
            cancellation,
            lambda event: output.append(str(event.get("stream", ""))),
        )
    except (TransferError, requests.RequestException) as error:
        raise HostError(
            f"Cannot copy the image to the other engine: {str(error)[:300]}",
            "Check the connection to it, and its free disk space.",
        ) from None
    loaded = re.search(r"Loaded image(?: ID)?: (\S+)", "".join(output))
    copied = loaded and target.image(loaded[1])
    if not copied or copied["RootFS"]["Layers"] != original["RootFS"]["Layers"]:
        raise HostError("The other engine did not load the whole image.", "Check its free disk space.")
    return str(copied["Id"])


@contextlib.contextmanager
def temporary_name(engine: Engine) -> Iterator[str]:
    """Yields a tag that no other run will move or remove, and removes it afterwards.

    The tag holds its creation time and its owner, so that a later run can tell if a killed run left it.
    """
    name = f"{TEMPORARY_REPOSITORY}:{int(time.time())}-{uuid.uuid4().hex[:12]}-{owners.current_owner()}"
    try:
        yield name
    finally:
        # A failed cleanup must not hide the original error.
        with contextlib.suppress(docker.errors.DockerException, requests.RequestException):
            engine.untag(name)


@contextlib.contextmanager
def temporary_copy(
    source: Engine, target: Engine, image: str, cancellation: Cancellation, show: Show = lambda _: None
) -> Iterator[str]:
    """Yields a reference to the image on `target`, and afterwards leaves `target` as it was before."""
    existing = target.image(source.api.inspect_image(image)["Id"])
    if existing and not existing.get("RepoTags"):  # removing a temporary tag would delete this untagged image
        yield existing["Id"]
        return
    with temporary_name(target) as name:
        target.tag(copy(source, target, image, cancellation, show), name)
        yield name
