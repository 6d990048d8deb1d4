"""Reads an image from an engine's image store, with the same results for every kind of store.

The classic store and Podman identify an image by the digest of its config. The containerd store uses the
digest of a manifest, which changes with the compression of the layers, and reports their compressed size.
"""

import contextlib
import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeGuard

from builder.engine import docker_archive
from builder.engine.client import Engine
from builder.model import tag_names
from builder.util.errors import HostError
from builder.util.files import cache_folder, text_or_empty, write_atomically

_MAX_CONFIG_BYTES = 8 << 20


def image_id(engine: Engine, image: Mapping[str, Any]) -> str:
    """Returns the digest of the image's config. `image` is from the engine's list, or from inspecting it."""
    if not engine.uses_containerd():
        return str(image["Id"])
    if noted := ((image.get("Descriptor") or {}).get("annotations") or {}).get(
        "config.digest"
    ):  # by BuildKit
        return str(noted)
    if not (digest := text_or_empty(_id_file(image["Id"]))):
        remember_id(image["Id"], digest := _find_config(engine, image["Id"]))
    return digest


def remember_id(engine_id: str, config_digest: str) -> None:
    write_atomically(_id_file(engine_id), config_digest)


def _id_file(engine_id: str) -> Path:
    return cache_folder("image-ids") / engine_id.removeprefix("sha256:")


def _find_config(engine: Engine, image: str) -> str:
    """Reads the image up to its config, and returns the config's digest. No other call tells that."""
    details = engine.api.inspect_image(image)
    wanted = details["RootFS"].get("Layers") or [], details["Architecture"]
    for member, source in docker_archive.members(engine, image, lambda _: None):
        if source and member.size <= _MAX_CONFIG_BYTES:
            with contextlib.suppress(ValueError, KeyError, TypeError):
                config = json.loads(data := source.read())
                if (config["rootfs"]["diff_ids"] or [], config["architecture"]) == wanted:
                    return f"sha256:{hashlib.sha256(data).hexdigest()}"
    raise docker_archive.incomplete()


def size(engine: Engine, image: Mapping[str, Any]) -> int:
    """Returns the unpacked size in bytes."""
    if not engine.uses_containerd():
        return int(image["Size"])
    return sum(step["Size"] for step in engine.api.history(image["Id"]))


def is_whole(image: dict[str, Any] | None) -> TypeGuard[dict[str, Any]]:
    """Whether an inspected image has all its blobs. The containerd store may lack some after a pull."""
    return bool(image and image.get("Architecture"))


def partial_image(reference: str) -> HostError:
    return HostError(
        f"Docker has only a part of {reference}: it skipped layers that it had in another compression.",
        "Remove it, the images that share its layers and the build cache, and pull it again.",
    )


def tags(image: Mapping[str, Any]) -> list[str]:
    """Returns the image's tags. The containerd store also lists `NAME@DIGEST` after a pull by digest."""
    return [tag for tag in image["RepoTags"] or () if "@" not in tag and not tag.startswith("<none>")]


def is_immutable_tag(engine: Engine, image: Mapping[str, Any], name: str, reference: str) -> bool:
    """Whether `reference` is the immutable tag that this tool gave to the image called `name`."""
    tag = reference.rpartition(":")[2]
    # On the containerd store, the first release made such tags from the engine's own ID.
    return tag == tag_names.immutable(name, image["Id"]) or (
        tag_names.looks_immutable(tag, name) and tag == tag_names.immutable(name, image_id(engine, image))
    )
