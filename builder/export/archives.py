"""Packs an exported image: an OCI layout into a tar archive, and an archive with gzip."""

import gzip
import tarfile
from collections.abc import Callable
from pathlib import Path

_PIECE = 1 << 20

Advance = Callable[[int], None]  # called with the size of each piece of work


def move_into_tar(folder: Path, path: Path, advance: Advance) -> None:
    """Archives the folder. Each file is deleted once it is in, so that the disk never holds both whole."""
    with tarfile.open(path, "w") as archive:
        for source in sorted(folder.rglob("*")):
            entry = tarfile.TarInfo(str(source.relative_to(folder)))
            if source.is_dir():
                entry.type, entry.mode = tarfile.DIRTYPE, 0o755
                archive.addfile(entry)
                continue
            entry.size = source.stat().st_size
            with source.open("rb") as file:
                archive.addfile(entry, file)
            source.unlink()
            advance(entry.size)


def compress(source: Path, path: Path, advance: Advance) -> None:
    with source.open("rb") as plain, gzip.GzipFile(path, "wb", compresslevel=1, mtime=0) as packed:
        while piece := plain.read(_PIECE):
            packed.write(piece)
            advance(len(piece))
