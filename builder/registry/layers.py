"""Compresses a layer on every core. The result does not depend on the number of cores."""

import gzip
import hashlib
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import deflate
import zstandard

from builder.engine import docker_archive

_PIECE = 8 << 20
_THREADS = min(os.cpu_count() or 1, 16)
_GZIP_LEVEL = 2  # two thirds of the time of level 6, for 1.5% more bytes
# A window of 128 MB finds the code that NVIDIA's libraries repeat. It is the most that every reader accepts.
_ZSTD = zstandard.ZstdCompressionParameters.from_level(3, window_log=27, enable_ldm=True, threads=_THREADS)
_READERS: dict[str | None, Callable[..., Any]] = {None: open, "gzip": gzip.open, "zstd": zstandard.open}


def compress(layer: Path, compression: str, advance: Callable[[int], None]) -> Path:
    """Replaces a saved layer with one in this compression, beside it and also named by its SHA-256.

    `advance` is called with the number of uncompressed bytes that were just read.
    """
    if (present := docker_archive.compression(layer)) == compression:
        return layer

    def pieces() -> Iterator[bytes]:
        with _READERS[present](layer, "rb") as source:
            for piece in iter(partial(source.read, _PIECE), b""):
                advance(len(piece))
                yield piece

    digest = hashlib.sha256()
    with (draft := layer.with_suffix(".draft")).open("wb") as file:
        for piece in (_gzip if compression == "gzip" else _zstd)(pieces()):
            digest.update(piece)
            file.write(piece)
    layer.unlink()
    return draft.replace(layer.with_name(digest.hexdigest()))


def _gzip(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """Makes each piece a gzip member of its own. Every reader joins the members, as RFC 1952 requires."""
    pending: deque[Future[Any]] = deque()
    with ThreadPoolExecutor(_THREADS) as pool:
        for piece in pieces:
            pending.append(pool.submit(deflate.gzip_compress, piece, _GZIP_LEVEL))
            if len(pending) > 2 * _THREADS:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)


def _zstd(pieces: Iterator[bytes]) -> Iterator[bytes]:
    """Starts a new frame whenever the window is full.

    In a longer frame, Docker's classic store moves the whole window in memory after every further MB, which
    takes it longer than all the rest of the decompression.
    """
    compressor = zstandard.ZstdCompressor(compression_params=_ZSTD)
    for first in pieces:
        frame = compressor.compressobj()
        yield frame.compress(first)
        yield from map(frame.compress, islice(pieces, (1 << _ZSTD.window_log) // _PIECE - 1))
        yield frame.flush()
