"""slim.py SITE_PACKAGES SHARED: takes out of TensorFlow what only a compiler or a debugger reads.

A library that the folder SHARED holds already becomes a link to it.
"""

import csv
import glob
import os
import re
import struct
import sys
import threading

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Callable  # noqa: F401

# These say which CUDA and cuDNN it was built with, which the checks need.
KEPT_HEADERS = ("cuda_config.h", "cudnn_version.h")
HEADER = re.compile(r"tensorflow(_core)?/include/")
LIBRARY = re.compile(r"tensorflow(_core)?/.*\.so(\.[0-9]+)*$")
SECTION = struct.Struct("<IIQQQQIIQQ")
SEGMENT = struct.Struct("<IIQQQQQQ")
SYMTAB, NOBITS = 2, 8
THREADS = 32


def unneeded(name):
    # type: (str) -> bool
    return bool(HEADER.match(name)) and os.path.basename(name) not in KEPT_HEADERS


def strip(path):
    # type: (str) -> bool
    """Cuts the static symbol table off the file's end. Nothing that the loader maps moves."""
    with open(path, "r+b") as file:
        head = file.read(64)
        if head[:6] != b"\x7fELF\x02\x01":
            return False
        segments_at, sections_at = struct.unpack_from("<QQ", head, 32)
        segment_count, _, count, names = struct.unpack_from("<HHHH", head, 56)
        file.seek(segments_at)
        segments = [SEGMENT.unpack(file.read(SEGMENT.size)) for _ in range(segment_count)]
        file.seek(sections_at)
        sections = [list(SECTION.unpack(file.read(SECTION.size))) for _ in range(count)]
        gone = {
            i for index, section in enumerate(sections) if section[1] == SYMTAB for i in (index, section[6])
        }
        # A relocation that was kept for debugging would be left pointing at nothing.
        if not gone or any(section[6] in gone for i, section in enumerate(sections) if i not in gone):
            return False
        end = min(sections[i][4] for i in gone)
        stays = [
            s[4] + s[5] for i, s in enumerate(sections) if i not in gone and i != names and s[1] != NOBITS
        ]
        if names in gone or max(stays + [segment[2] + segment[5] for segment in segments]) > end:
            return False

        file.seek(sections[names][4])
        table = file.read(sections[names][5])
        table += b"\0" * (-(end + len(table)) % 8)
        sections[names][4] = end
        file.seek(end)
        file.write(table)
        for index, section in enumerate(sections):
            file.write(b"\0" * SECTION.size if index in gone else SECTION.pack(*section))
        file.truncate()
        file.seek(40)
        file.write(struct.pack("<Q", end + len(table)))
    return True


def at_once(work, paths):
    # type: (Callable[[str], None], list[str]) -> None
    """A disk that is told of each freed block answers many removals in the time of one."""
    errors = []  # type: list[OSError]

    def share(start):
        # type: (int) -> None
        try:
            for path in paths[start::THREADS]:
                work(path)
        except OSError as error:
            errors.append(error)

    threads = [threading.Thread(target=share, args=(start,)) for start in range(min(THREADS, len(paths)))]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    if errors:
        raise errors[0]


def remove_if_empty(folder):
    # type: (str) -> None
    if not os.listdir(folder):
        os.rmdir(folder)


def rows(record):
    # type: (str) -> list[list[str]]
    """Each file's name, hash and size, as its wheel gave them."""
    if not os.path.exists(record):
        return []
    with open(record) as file:
        return [row for row in csv.reader(file) if row]


def write_rows(record, listed):
    # type: (str, list[list[str]]) -> None
    with open(record, "w") as file:
        csv.writer(file, lineterminator="\n").writerows(listed)


def slim(site, record, shared):
    # type: (str, str, str) -> None
    """The package's list of its files is kept true, for pip and for scanners."""
    kept, gone, held = [], [], rows(os.path.join(shared, "RECORD"))
    for row in sorted(rows(record)):
        path = os.path.join(site, row[0])
        # uv notes when a local wheel was made, which differs from build to build.
        if unneeded(row[0]) or row[0].endswith(".dist-info/uv_cache.json"):
            gone.append(path)
        elif row in held:
            if os.path.lexists(path):
                os.remove(path)
            os.symlink(os.path.join(shared, os.path.basename(path)), path)
            kept.append([row[0], "", ""])
        elif LIBRARY.match(row[0]) and not os.path.islink(path) and strip(path):
            kept.append([row[0], "", str(os.path.getsize(path))])
        else:
            kept.append(row)
    at_once(os.remove, gone)
    write_rows(record, kept)


def main(site, shared):
    # type: (str, str) -> None
    for record in glob.glob(site + "/*.dist-info/RECORD"):
        if re.match(r"(tensorflow(_gpu)?|tf_nightly(_gpu)?)-", os.path.basename(os.path.dirname(record))):
            slim(site, record, shared)
    for include in glob.glob(site + "/tensorflow*/include"):
        folders = [folder for folder, _, _ in os.walk(include)]
        for depth in sorted({folder.count("/") for folder in folders}, reverse=True):
            at_once(remove_if_empty, [folder for folder in folders if folder.count("/") == depth])


if __name__ == "__main__":
    main(*sys.argv[1:])
