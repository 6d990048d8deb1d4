"""Pushes images to a repository.

An engine that keeps only unpacked layers compresses them with gzip as it pushes, and knows which of them the
registry has. This module does that work itself for zstd, for the containerd store, which would push the
layers without compression, and to repair a push in which the engine took a zstd layer for gzip.
"""

import contextlib
import errno
import json
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

from builder.engine import content_store, docker_archive, store
from builder.engine.builders import Builders
from builder.engine.client import Engine
from builder.engine.transfer import Show
from builder.model import tag_names
from builder.registry import access, layers
from builder.registry.client import OCI_MANIFEST, Manifest, Registry
from builder.registry.connection import parallel_map
from builder.util import scratch, versions
from builder.util.byte_progress import ByteProgress
from builder.util.errors import HostError, UserError
from builder.util.files import cache_folder

Descriptor = dict[str, Any]

# The media types of the manifest, the config and the layers. Every engine pulls Docker's, but they lack zstd.
_MEDIA_TYPES = {
    "gzip": (
        "application/vnd.docker.distribution.manifest.v2+json",
        "application/vnd.docker.container.image.v1+json",
        "application/vnd.docker.image.rootfs.diff.tar.gzip",
    ),
    "zstd": (OCI_MANIFEST, "application/vnd.oci.image.config.v1+json", docker_archive.LAYER_TYPES["zstd"]),
}
_FIRST_API_WITH_ZSTD = (1, 42)  # Docker 23
_PARALLEL_UPLOADS = 4
_PIECE = 1 << 20


@dataclass(frozen=True)
class Uploader:
    registry: Registry
    builders: Builders
    compression: str
    # The blobs that the repository has in this compression, by the digest of the uncompressed layer.
    _blobs: dict[str, Descriptor] = field(default_factory=dict)
    _tags_read: set[str] = field(default_factory=set)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    @property
    def engine(self) -> Engine:
        return self.builders.engine

    def push(self, image: dict[str, Any], name: str, similar: Sequence[str], show: Show) -> Manifest:
        """Pushes the image to its immutable tag unless that exists, and returns the tag's manifest.

        `similar` are tags whose images may have some of the same layers.
        """
        image_id = store.image_id(self.engine, image)
        tag = tag_names.immutable(name, image_id)
        manifest = self.registry.manifest(tag)
        if self.compression == "gzip" and not self.engine.uses_containerd():
            if manifest is None:
                show(f"pushing: {tag}")
                access.upload(self.registry, self.engine, image["Id"], tag, show)
                manifest = self.registry.manifest(tag)
            if manifest and manifest.describes(image_id) and self._has_mislabelled_layer(manifest):
                manifest = self._push_ourselves(image, tag, similar, show)
        elif manifest is None:
            manifest = self._push_ourselves(image, tag, similar, show)
        if manifest is None or not manifest.describes(image_id):
            raise UserError(
                f"{self.registry.name}:{tag} is not the image that was checked, so no tag was moved to it.",
                "Delete that tag from the registry, and run this again.",
            )
        return manifest

    def _has_mislabelled_layer(self, manifest: Manifest) -> bool:
        """Docker reuses a zstd blob that it once pulled, but calls it gzip. Older engines fail on it."""
        if versions.key(self.engine.api.api_version) < _FIRST_API_WITH_ZSTD:
            return False
        digests = [
            blob["digest"] for blob in manifest.content["layers"] if blob["mediaType"].endswith("gzip")
        ]
        starts = parallel_map(partial(self.registry.blob_start, size=2), digests)
        return "zstd" in map(docker_archive.COMPRESSIONS.get, starts)

    def _push_ourselves(
        self, image: dict[str, Any], tag: str, similar: Sequence[str], show: Show
    ) -> Manifest | None:
        if self._lock.locked():
            show("waiting for the push of another image")
        with self._lock:  # one image keeps every core busy, and the next may then need fewer layers
            show(f"pushing: {tag}")
            self._read_tags(similar)
            self.registry.put_manifest(tag, self._upload(image, show))
        return self.registry.manifest(tag)

    def _read_tags(self, tags: Sequence[str]) -> None:
        """Notes the layers of these images. Reusing their blobs also spares every node a new download."""
        for tag in [tag for tag in dict.fromkeys(tags) if tag not in self._tags_read]:
            manifest = self.registry.manifest(tag)
            self._tags_read.add(tag)
            with contextlib.suppress(ValueError, KeyError, TypeError):  # the tag is not on a single image
                content = manifest.content if manifest else {}
                config = json.loads(self.registry.blob(content["config"]["digest"]) or b"")
                for diff_id, blob in list(zip(config["rootfs"]["diff_ids"], content["layers"], strict=True)):
                    if blob["mediaType"].endswith(self.compression) and not blob.get("urls"):
                        self._blobs.setdefault(diff_id, self._descriptor(blob["digest"], blob["size"]))

    def _upload(self, image: dict[str, Any], show: Show) -> Manifest:
        """Uploads the layers that the repository lacks and the config, and returns a manifest for them."""
        diff_ids = image["RootFS"]["Layers"]
        for diff_id in self._blobs.keys() & diff_ids:
            if not self._exists(self._blobs[diff_id]["digest"]):  # the registry has collected it
                del self._blobs[diff_id]
        try:
            # Not in /tmp, which may be in memory.
            with scratch.folder(cache_folder()) as folder:
                saved = self._read(image, folder, show)
                files = dict(zip(diff_ids, saved.layers, strict=True))
                self._upload_layers(
                    {key: file for key, file in files.items() if key not in self._blobs}, show
                )
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                raise
            raise HostError(
                f"Cannot compress the layers in {cache_folder()}: {error.strerror}.",
                "Free as much space as the image takes, or set BUILD_IMAGES_CACHE to another disk.",
            ) from None
        manifest_type, config_type, _ = _MEDIA_TYPES[self.compression]
        manifest = {
            "schemaVersion": 2,
            "mediaType": manifest_type,
            "config": self.registry.put_blob(saved.config, config_type),
            "layers": [self._blobs[diff_id] for diff_id in diff_ids],
        }
        return Manifest(json.dumps(manifest).encode(), manifest_type)

    def _read(self, image: dict[str, Any], folder: Path, show: Show) -> docker_archive.Saved:
        """Copies the config, and the layers that the repository lacks, from the engine into `folder`."""
        skip = {*self._blobs, *(blob["digest"] for blob in self._blobs.values())}
        advance = self._progress("reading the layers", store.size(self.engine, image), show)
        if self.engine.uses_containerd() and (
            saved := content_store.saved(self.builders, image, folder, skip, advance)
        ):
            return saved
        save = partial(docker_archive.saved, self.engine, image["Id"], folder, skip, advance)
        return self.builders.network.cancellation.wait_for(save)

    def _upload_layers(self, files: dict[str, Path], show: Show) -> None:
        """Compresses one layer after another, while the earlier ones are uploaded."""
        compressing = self._progress("compressing", sum(file.stat().st_size for file in files.values()), show)
        sending = ByteProgress("pushing", 0, lambda _: None)
        pool, uploads = ThreadPoolExecutor(_PARALLEL_UPLOADS), {}
        try:
            for diff_id, file in files.items():
                blob = layers.compress(file, self.compression, compressing)
                sending.total += blob.stat().st_size
                uploads[diff_id] = pool.submit(self._upload_blob, blob, sending)
            sending.show = show
            for diff_id, upload in uploads.items():
                self._blobs[diff_id] = upload.result()
        finally:
            pool.shutdown(cancel_futures=True)

    def _upload_blob(self, file: Path, progress: ByteProgress) -> Descriptor:
        blob = self._descriptor(f"sha256:{file.name}", file.stat().st_size)
        if self._exists(blob["digest"]):  # from a push that was interrupted, for example
            progress.advance(blob["size"])
            return blob
        body = _FileBody(file, progress.advance)
        try:
            self._send(body, blob["digest"])
        except UserError:  # a registry may refuse to continue an upload that was cut, so start it again
            if not body.sent:
                raise
            self._send(body, blob["digest"])
        return blob

    def _send(self, body: "_FileBody", digest: str) -> None:
        """Sends the whole blob in one PATCH, as Docker does. Registries differ in what else they accept."""
        connection, headers = self.registry.connection, {"Content-Type": "application/octet-stream"}
        reply = connection.request("PATCH", url := self.registry.start_upload(), headers, body)
        if reply.ok:
            url = urljoin(reply.url, reply.headers.get("Location", url))
            reply = connection.request("PUT", f"{url}{'&' if '?' in url else '?'}digest={digest}", headers)
        if not reply.ok:
            raise connection.refusal(reply)

    def _exists(self, digest: str) -> bool:
        return self.registry.connection.request("HEAD", f"blobs/{digest}").ok

    def _descriptor(self, digest: str, size: int) -> Descriptor:
        return {"mediaType": _MEDIA_TYPES[self.compression][2], "size": size, "digest": digest}

    def _progress(self, action: str, total: int, show: Show) -> Callable[[int], None]:
        """Returns a function that reports progress, and that stops the work if the run was interrupted."""
        progress = ByteProgress(action, total, show)

        def advance(count: int) -> None:
            self.builders.network.cancellation.check()
            progress.advance(count)

        return advance


@dataclass
class _FileBody:
    file: Path
    advance: Callable[[int], None]
    sent: int = 0

    def __len__(self) -> int:
        return self.file.stat().st_size

    def __iter__(self) -> Iterator[bytes]:
        self.advance(-self.sent)  # a retry starts from the beginning
        self.sent = 0
        with self.file.open("rb") as file:
            for piece in iter(partial(file.read, _PIECE), b""):
                self.sent += len(piece)
                self.advance(len(piece))
                yield piece
