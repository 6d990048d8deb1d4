"""The OCI distribution API calls that the engine cannot make for us: tags, manifests and small blobs."""

import contextlib
import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, urljoin

import requests

from builder.registry.advice import RefusedError
from builder.registry.connection import Connection, parallel_map
from builder.util.errors import HostError, UserError

OCI_MANIFEST = "application/vnd.oci.image.manifest.v1+json"
OCI_INDEX = "application/vnd.oci.image.index.v1+json"
OCI_EMPTY = "application/vnd.oci.empty.v1+json"
_ACCEPTED = (
    OCI_MANIFEST,
    OCI_INDEX,
    "application/vnd.docker.distribution.manifest.v2+json",
    "application/vnd.docker.distribution.manifest.list.v2+json",
)
_ACCEPT = {"Accept": ", ".join(_ACCEPTED)}
_PAGE = 1000  # the most that ECR and GitLab allow; several registries default to 100


def digest_of(data: bytes) -> str:
    return f"sha256:{hashlib.sha256(data).hexdigest()}"


@dataclass(frozen=True)
class Manifest:
    """A manifest, kept as bytes because serialising its JSON again would change its digest."""

    data: bytes
    media_type: str

    @classmethod
    def of(cls, content: Mapping[str, Any]) -> "Manifest":
        return cls(json.dumps(content).encode(), content["mediaType"])

    @property
    def descriptor(self) -> dict[str, Any]:
        media_type = self.media_type.partition(";")[0]
        return {"mediaType": media_type, "digest": self.digest, "size": len(self.data)}

    @property
    def digest(self) -> str:
        return digest_of(self.data)

    @property
    def content(self) -> dict[str, Any]:
        with contextlib.suppress(ValueError, TypeError):
            return dict(json.loads(self.data))
        return {}

    def describes(self, image_id: str) -> bool:
        """Whether this is the image's manifest. The ID is the config's digest, or with containerd its own."""
        return image_id in (self.digest, self.content.get("config", {}).get("digest"))


@dataclass(frozen=True)
class Registry:
    connection: Connection

    @property
    def name(self) -> str:
        return self.connection.repository.name

    def tags(self) -> list[str]:
        tags: dict[str, None] = {}
        url, seen = f"tags/list?n={_PAGE}", set()
        while url not in seen:
            seen.add(url)
            reply = self.connection.request("GET", url)
            if reply.status_code == 404 and len(seen) == 1:
                return []
            try:
                page = [str(tag) for tag in reply.json()["tags"] or ()]
            except (ValueError, KeyError, TypeError):
                break
            is_new = not tags.keys() >= set(page)
            tags |= dict.fromkeys(page)
            if "next" in reply.links:
                url = urljoin(reply.url, reply.links["next"]["url"])
            elif len(page) == _PAGE and is_new:  # the link is optional
                url = f"tags/list?n={_PAGE}&last={quote(page[-1])}"
            else:
                return list(tags)
        raise self._damaged("list of tags")

    def digest(self, reference: str) -> str | None:
        """Returns None for an unknown reference. Uses HEAD, which registries do not count as a pull."""
        reply = self.connection.request("HEAD", f"manifests/{reference}", _ACCEPT)
        if not reply.ok:
            return None
        if digest := reply.headers.get("Docker-Content-Digest"):
            return digest
        manifest = self.manifest(reference)
        return manifest.digest if manifest else None

    def digests(self, tags: Sequence[str]) -> dict[str, str | None]:
        return dict(zip(tags, parallel_map(self.digest, tags), strict=True))

    def referrers(self, digest: str) -> list[dict[str, Any]] | None:
        """Returns the first page of an image's referrers, or None if the registry lacks that API."""
        with contextlib.suppress(RefusedError, ValueError, KeyError, TypeError):
            reply = self.connection.request("GET", f"referrers/{digest}")
            if reply.ok:
                return list(reply.json()["manifests"] or ())
        return None

    def manifest(self, reference: str) -> Manifest | None:
        reply = self.connection.request("GET", f"manifests/{reference}", _ACCEPT)
        if not reply.ok:
            return None
        if reference.startswith("sha256:") and digest_of(reply.content) != reference:
            raise self._damaged("manifest")
        return Manifest(reply.content, reply.headers.get("Content-Type", OCI_MANIFEST))

    def put_manifest(self, tag: str, manifest: Manifest) -> None:
        """Sets the tag in one request, so that it is always on either the old manifest or the new one."""
        headers = {"Content-Type": manifest.media_type}
        self._require_ok(self.connection.request("PUT", f"manifests/{tag}", headers, manifest.data))

    def blob(self, digest: str) -> bytes | None:
        reply = self.connection.request("GET", f"blobs/{digest}")
        if reply.ok and digest_of(reply.content) != digest:
            raise self._damaged("file")
        return reply.content if reply.ok else None

    def blob_start(self, digest: str, size: int) -> bytes:
        """Returns the first `size` bytes, and reads no more even if the registry ignores the range."""
        headers = {"Range": f"bytes=0-{size - 1}"}
        with self.connection.request("GET", f"blobs/{digest}", headers, stream=True) as reply:
            return next(reply.iter_content(size), b"")

    def put_blob(self, data: bytes, media_type: str) -> dict[str, Any]:
        """Uploads the blob unless the registry has it, and returns its descriptor."""
        digest = digest_of(data)
        if not self.connection.request("HEAD", f"blobs/{digest}").ok:
            url = self.start_upload()
            url += f"{'&' if '?' in url else '?'}digest={digest}"
            headers = {"Content-Type": "application/octet-stream"}
            self._require_ok(self.connection.request("PUT", url, headers, data))
        return {"mediaType": media_type, "digest": digest, "size": len(data)}

    def require_write_access(self) -> None:
        """Starts an upload and cancels it, so that a missing login is reported before the build."""
        url = self.start_upload()
        with contextlib.suppress(UserError):  # some registries cannot cancel an upload; it then expires
            self.connection.request("DELETE", url)

    def start_upload(self) -> str:
        """Returns the URL to which a blob can be uploaded."""
        reply = self.connection.request("POST", "blobs/uploads/")
        if not reply.ok:
            raise self.connection.refusal(reply, "NAME_UNKNOWN")
        if "Location" not in reply.headers:
            raise self._damaged("answer to an upload")
        return urljoin(reply.url, reply.headers["Location"])

    def _require_ok(self, reply: requests.Response) -> None:
        if not reply.ok:
            raise self.connection.refusal(reply)

    def _damaged(self, what: str) -> HostError:
        return HostError(
            f"The registry gave a damaged {what} for {self.name}.",
            "Check that the name points to a registry, and check any proxy in front of it.",
        )
