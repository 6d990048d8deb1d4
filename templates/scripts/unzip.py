"""Unpacking a zip file while it arrives, which zipfile cannot do: it starts from the end.

What wheels seldom use is refused, and uv then takes over. The caller checks the hash of the whole.
It runs on the tools' Python, never on the image's.
"""

import os
import struct

try:  # half as fast again
    from isal import isal_zlib as zlib
except ImportError:
    import zlib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Callable, Iterator  # noqa: F401

ENTRY, LISTED = b"PK\3\4", b"PK\1\2"
ENTRY_FIELDS = struct.Struct("<2xHH8xIIHH")
LISTED_FIELDS = struct.Struct("<24xHHH4xI4x")
STORED, DEFLATED = 0, 8
ENCRYPTED_OR_UNSIZED, ZIP64 = 0b1001, 0xFFFFFFFF
PIECE, BETWEEN_FLUSHES = 1 << 17, 1 << 23


class Reader:
    def __init__(self, pieces):
        # type: (Iterator[bytes]) -> None
        self.pieces, self.held = pieces, memoryview(b"")

    def take(self, size):
        # type: (int) -> Iterator[memoryview]
        while size:
            self.held = self.held or memoryview(next(self.pieces, b""))
            if not self.held:
                raise ValueError("the file ends early")
            piece = self.held[: min(size, PIECE)]
            self.held, size = self.held[len(piece) :], size - len(piece)
            yield piece

    def read(self, size):
        # type: (int) -> bytes
        return b"".join(self.take(size))


def place(pieces, method, size, path):
    # type: (Iterator[memoryview], int, int, str) -> None
    os.makedirs(os.path.dirname(path), exist_ok=True)
    inflater, written, flushed = zlib.decompressobj(-15), 0, 0
    with open(path, "xb") as file:
        for piece in pieces:
            written += file.write(inflater.decompress(piece) if method == DEFLATED else piece)
            if written > size:
                break
            # A step ends only when its files are on the disk, so the disk starts on them now. This advice
            # does so and drops no page that is still unwritten. sync_file_range does nothing on an overlay.
            if written - flushed > BETWEEN_FLUSHES:
                os.posix_fadvise(file.fileno(), flushed, 0, os.POSIX_FADV_DONTNEED)
                flushed = written
        if method == DEFLATED:
            written += file.write(inflater.flush())
    if written != size:
        raise ValueError("a file has not the size that it states")


def unpack(pieces, folder, wanted=lambda _: True, kept=lambda _: False, keep=lambda _: None):
    # type: (Iterator[bytes], str, Callable[[str], bool], Callable[[str], bool], Callable[[bytes], object]) -> None
    """`keep` is given the `kept` files still packed, as bytes that this function can read in its turn."""
    reader, placed = Reader(pieces), set()
    signature = reader.read(4)
    while signature == ENTRY:
        fields = reader.read(ENTRY_FIELDS.size)
        flags, method, packed, size, name_size, extra_size = ENTRY_FIELDS.unpack(fields)
        names = reader.read(name_size + extra_size)
        name = names[:name_size].decode()
        if flags & ENCRYPTED_OR_UNSIZED or method not in (STORED, DEFLATED) or ZIP64 in (packed, size):
            raise ValueError("this kind of zip file cannot be read as it arrives")
        if name.startswith("/") or ".." in name.split("/"):
            raise ValueError("the wheel has a file outside its folder: " + name)
        body = reader.take(packed)
        if kept(name):
            whole = b"".join(body)
            keep(signature + fields + names + whole)
            body = Reader(iter([whole])).take(packed)
        if wanted(name) and not name.endswith("/"):
            place(body, method, size, os.path.join(folder, name))
            placed.add(name)
        for _ in body:
            pass
        signature = reader.read(4)

    while signature == LISTED:  # the list at the end, which alone has the files' modes
        fields = reader.read(LISTED_FIELDS.size)
        name_size, extra_size, comment_size, attributes = LISTED_FIELDS.unpack(fields)
        names = reader.read(name_size + extra_size + comment_size)
        name = names[:name_size].decode()
        if kept(name):
            keep(signature + fields + names)
        if name in placed:
            os.chmod(os.path.join(folder, name), 0o755 if attributes >> 16 & 0o111 else 0o644)
            placed.remove(name)
        signature = reader.read(4)
    keep(signature)
    if placed or signature not in (b"PK\5\6", b"PK\6\6"):
        raise ValueError("the files are not those that it lists")
