"""Reads and writes the archive that `docker save` makes of an image."""

import hashlib
import io
import json
import posixpath
import tarfile
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any

from builder.engine.client import Engine
from builder.util.errors import HostError

LAYER_TYPES = {
    None: "application/vnd.oci.image.layer.v1.tar",
    "gzip": "application/vnd.oci.image.layer.v1.tar+gzip",
    "zstd": "application/vnd.oci.image.layer.v1.tar+zstd",
}
COMPRESSIONS = {b"\x1f\x8b": "gzip", b"\x28\xb5": "zstd"}  # by a layer's first two bytes
_PIECE = 1 << 20


@dataclass(frozen=True)
class Saved:
    config: bytes
    layers: tuple[Path, ...]  # lowest first: tar files, perhaps compressed, each named by its SHA-256


def write(engine: Engine, names: list[str], path: Path, advance: Callable[[int], None]) -> None:
    """Writes what `docker save` gives for one image. The SDK's own call takes only one name."""
    api = engine.api
    url = f"{api.base_url}/v{api.api_version}/images/get"
    with api.get(url, params={"names": names}, stream=True, timeout=api.timeout) as response:
        if not response.ok:
            reason = " ".join(response.text.split())[:300]
            raise HostError(f"The engine cannot save the image: {reason}", "Check its free disk space.")
        with path.open("wb") as file:
            for piece in response.iter_content(_PIECE):
                file.write(piece)
                advance(len(piece))
    if not has_all_files(path):
        raise incomplete()


def has_all_files(path: Path) -> bool:
    """Whether a Docker archive has all its files. An engine that fails midway may just end its answer."""
    try:
        with tarfile.open(path, "r:") as archive:
            names = set(archive.getnames())
            images = json.load(archive.extractfile("manifest.json") or io.BytesIO())
        return bool(images) and all({image["Config"], *image["Layers"]} <= names for image in images)
    except (tarfile.TarError, KeyError, ValueError, TypeError):
        return False


def saved(
    engine: Engine,
    image: str,
    folder: Path,
    skip: Container[str] = (),
    advance: Callable[[int], None] = lambda _: None,
) -> Saved:
    """Copies the image's files into `folder`, except the layers whose digests are in `skip`.

    `advance` is called with the size of each piece that arrives, and may raise to stop the copy.
    """
    paths: dict[str, Path] = {}
    links: dict[str, str] = {}
    for member, source in members(engine, image, advance):
        if member.issym():  # a layer that the image has twice
            links[member.name] = posixpath.normpath(f"{member.name}/../{member.linkname}")
        elif source:
            # Most engines name a file by its digest. Before Docker 25, only hashing it tells.
            paths[member.name] = folder / (named := Path(member.name).stem)
            if f"sha256:{named}" not in skip:
                paths[member.name] = path = _copy(source, folder)
                if f"sha256:{path.name}" in skip:
                    path.unlink()
    try:
        entry = json.loads(paths["manifest.json"].read_bytes())[0]
        layers = tuple(paths[links.get(name, name)] for name in entry["Layers"])
        return Saved(paths[entry["Config"]].read_bytes(), layers)
    except KeyError:
        raise incomplete() from None


def compression(layer: Path) -> str | None:
    """Returns how a saved layer is compressed, as a key of `LAYER_TYPES`."""
    with layer.open("rb") as file:
        return COMPRESSIONS.get(file.read(2))


def members(
    engine: Engine, image: str, advance: Callable[[int], None]
) -> Iterator[tuple[tarfile.TarInfo, IO[bytes] | None]]:
    """Yields the members of the archive from `docker save` as they arrive, with the content of each file."""
    stream = _Stream(engine.api.get_image(image, _PIECE), advance)
    try:
        with tarfile.open(fileobj=stream, mode="r|", bufsize=_PIECE) as archive:
            for member in archive:
                yield member, archive.extractfile(member) if member.isfile() else None
    except tarfile.TarError:
        raise incomplete() from None


def incomplete() -> HostError:
    return HostError("The engine did not send the whole image.", "Check its log and its free disk space.")


def _copy(source: IO[bytes], folder: Path) -> Path:
    digest = hashlib.sha256()
    try:
        with (draft := folder / "draft").open("wb") as file:
            for piece in iter(partial(source.read, _PIECE), b""):
                digest.update(piece)
                file.write(piece)
    except tarfile.TarError:
        raise incomplete() from None
    return draft.replace(folder / digest.hexdigest())


class _Stream(io.RawIOBase):
    """The pieces of a download, as a file."""

    def __init__(self, pieces: Iterator[bytes], advance: Callable[[int], None]) -> None:
        self._pieces, self._advance, self._rest = pieces, advance, memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._rest = self._rest or memoryview(next(self._pieces, b""))
        count = min(len(buffer), len(self._rest))
        buffer[:count], self._rest = self._rest[:count], self._rest[count:]
        self._advance(count)
        return count
