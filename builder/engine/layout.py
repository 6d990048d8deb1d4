"""Writes an engine's image as an OCI layout: for `export`, and for a builder outside the engine."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from builder.engine import docker_archive
from builder.engine.client import Engine
from builder.engine.names import qualified

_TYPE = "application/vnd.oci.image"


def write(
    engine: Engine,
    image: str,
    name: str | None,
    folder: Path,
    advance: Callable[[int], None] = lambda _: None,
    edit_config: Callable[[bytes], bytes] = lambda config: config,
) -> str:
    """Writes a layout with one image, which is called `name`. Returns the digest of its manifest."""
    (blobs := folder / "blobs/sha256").mkdir(parents=True)

    def describe(blob: Path, media_type: str) -> dict[str, Any]:
        return {"mediaType": media_type, "digest": f"sha256:{blob.name}", "size": blob.stat().st_size}

    def add(data: bytes, kind: str) -> dict[str, Any]:
        (blob := blobs / hashlib.sha256(data).hexdigest()).write_bytes(data)
        return describe(blob, f"{_TYPE}.{kind}.v1+json")

    saved = docker_archive.saved(engine, image, blobs, advance=advance)
    for bookkeeping in set(blobs.iterdir()) - set(saved.layers):
        bookkeeping.unlink()
    manifest = {
        "schemaVersion": 2,
        "mediaType": f"{_TYPE}.manifest.v1+json",
        "config": add(edit_config(saved.config), "config"),
        "layers": [
            describe(layer, docker_archive.LAYER_TYPES[docker_archive.compression(layer)])
            for layer in saved.layers
        ],
    }
    entry = add(json.dumps(manifest).encode(), "manifest")
    if name:  # engines load the image under the first, and skopeo selects it by the second
        tag = name.rpartition(":")[2]
        entry["annotations"] = {
            "io.containerd.image.name": qualified(name),
            "org.opencontainers.image.ref.name": tag,
        }
    index = {"schemaVersion": 2, "mediaType": f"{_TYPE}.index.v1+json", "manifests": [entry]}
    (folder / "index.json").write_text(json.dumps(index))
    (folder / "oci-layout").write_text('{"imageLayoutVersion": "1.0.0"}')
    return str(entry["digest"])
