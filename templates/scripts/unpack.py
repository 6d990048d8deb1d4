"""unpack.py PYLOCK LIST FOLDER TIME SHARED CACHE NOTES: TensorFlow's wheel, with fetch.py's exit status.

Its own folder goes to FOLDER/own, less the headers, which are five in six of its files, and less what SHARED
holds. What else it has becomes a small wheel in FOLDER, for uv to install. The lines that its RECORD then
lacks are written to FOLDER/RECORD. CACHE and NOTES are those of libraries.py.
It runs on the tools' Python, never on the image's.
"""

import contextlib
import glob
import os
import re
import shutil
import sys
import zipfile
from functools import partial

import fetch
import slim
import unzip

OWN = re.compile(r"tensorflow(_core)?/")


def cached(wheel, folder, cache, notes):
    # type: (fetch.Wheel, str, str, str) -> bool
    for note in filter(os.path.exists, (os.path.join(notes, digest) for digest in wheel.hashes)):
        with open(note) as file:
            digest = file.read()
        with contextlib.suppress(OSError), open(os.path.join(cache, digest), "rb") as rest:
            pieces = iter(partial(rest.read, fetch.PIECE), b"")
            if fetch.digested(pieces, partial(unzip.unpack, folder=folder)) == (digest, True):
                return True
        shutil.rmtree(folder, ignore_errors=True)
    return False


def part(whole, small, own, time):
    # type: (str, str, str, int) -> None
    with zipfile.ZipFile(small, "w") as wheel:
        for folder, _, files in os.walk(whole):
            for path in (os.path.join(folder, file) for file in files):
                if OWN.match(path[len(whole) + 1 :]):
                    os.utime(path, (time, time))
                else:
                    wheel.write(path, path[len(whole) + 1 :])
    os.mkdir(own)
    for name in os.listdir(whole):
        if OWN.match(name + "/"):
            os.rename(os.path.join(whole, name), os.path.join(own, name))


def main(pylock, listed, folder, time, shared, cache, notes):
    # type: (str, str, str, str, str, str, str) -> int
    (wheel,), whole = fetch.wheels(pylock, listed), os.path.join(folder, "whole")
    held = slim.rows(os.path.join(shared, "RECORD"))
    names = {row[0] for row in held}
    if not (wheel.url and cached(wheel, whole, cache, notes)):
        status = fetch.take(wheel, whole, wanted=lambda name: name not in names and not slim.unneeded(name))
        if status != fetch.DONE:
            return status
    (record,) = glob.glob(whole + "/*.dist-info/RECORD")
    rows = [row for row in slim.rows(record) if not slim.unneeded(row[0])]
    if any(row[0] in names and row not in held for row in rows):  # this wheel's is another after all
        return fetch.FAILED
    slim.write_rows(os.path.join(folder, "RECORD"), [row for row in rows if OWN.match(row[0])])
    slim.write_rows(record, [row for row in rows if not OWN.match(row[0])])
    part(whole, os.path.join(folder, wheel.name), os.path.join(folder, "own"), int(time))
    return fetch.DONE


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
