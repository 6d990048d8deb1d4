"""slim.py SITE_PACKAGES SHARED: takes out of TensorFlow what only a compiler or a debugger reads.

A library that the folder SHARED holds already becomes a link to it.
"""

import csv
import glob
import os
import re
import sys
import threading

import symbols

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Callable  # noqa: F401

# These say which CUDA and cuDNN it was built with, which the checks need.
KEPT_HEADERS = ("cuda_config.h", "cudnn_version.h")
HEADER = re.compile(r"tensorflow(_core)?/include/")
# ml_dtypes, which TensorFlow requires, is nearly all debugging information.
PACKAGE = re.compile(r"(tensorflow(_gpu)?|tf_nightly(_gpu)?|ml_dtypes)-")
LIBRARY = re.compile(r"(tensorflow(_core)?|ml_dtypes)/.*\.so(\.[0-9]+)*$")
THREADS = 32


def unneeded(name):
    # type: (str) -> bool
    return bool(HEADER.match(name)) and os.path.basename(name) not in KEPT_HEADERS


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
        elif LIBRARY.match(row[0]) and symbols.strip(path):
            kept.append([row[0], "", str(os.path.getsize(path))])
        else:
            kept.append(row)
    at_once(os.remove, gone)
    write_rows(record, kept)


def main(site, shared):
    # type: (str, str) -> None
    for record in glob.glob(site + "/*.dist-info/RECORD"):
        if PACKAGE.match(os.path.basename(os.path.dirname(record))):
            slim(site, record, shared)
    for include in glob.glob(site + "/tensorflow*/include"):
        folders = [folder for folder, _, _ in os.walk(include)]
        for depth in sorted({folder.count("/") for folder in folders}, reverse=True):
            at_once(remove_if_empty, [folder for folder in folders if folder.count("/") == depth])


if __name__ == "__main__":
    main(*sys.argv[1:])
