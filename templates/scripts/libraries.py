"""The two halves of libraries.sh. NAMES are files in the wheel's `tensorflow` folder, with commas between.

libraries.py fetch PYLOCK LIST FOLDER NAMES CACHE NOTES: unpacks them and RECORD, with fetch.py's exit status.
    The rest of the wheel goes to CACHE, so that its own Python need not download it again. A cache is not
    to be trusted, so the hash of the rest goes to NOTES, in the layer.
libraries.py place FOLDER NAMES SHARED: strips them and moves them to SHARED, with their lines of RECORD.

It runs on the tools' Python, never on the image's.
"""

import glob
import hashlib
import os
import sys
import tempfile

import fetch
import slim
import symbols


def members(names):
    # type: (str) -> list[str]
    return ["tensorflow/" + name for name in names.split(",")]


def take(pylock, listed, folder, names, cache, notes):
    # type: (str, str, str, str, str, str) -> int
    (wheel,), libraries = fetch.wheels(pylock, listed), members(names)
    with tempfile.NamedTemporaryFile(dir=cache) as rest:
        status = fetch.take(
            wheel,
            folder,
            wanted=lambda name: name in libraries or name.endswith(".dist-info/RECORD"),
            kept=lambda name: name not in libraries and not slim.unneeded(name),
            keep=rest.write,
        )
        if status == fetch.DONE and len(wheel.hashes) == 1:
            rest.seek(0)
            digest = hashlib.file_digest(rest, "sha256").hexdigest()
            os.link(rest.name, rest.name + ".whole")
            os.replace(rest.name + ".whole", os.path.join(cache, digest))
            os.makedirs(notes, exist_ok=True)
            with open(os.path.join(notes, wheel.hashes[0]), "w") as note:
                note.write(digest)
    return status


def place(folder, names, shared):
    # type: (str, str, str) -> None
    (record,) = glob.glob(folder + "/*.dist-info/RECORD")
    rows = sorted(row for row in slim.rows(record) if row[0] in members(names) and row[1])
    os.makedirs(shared, exist_ok=True)
    for row in rows:
        symbols.strip(os.path.join(folder, row[0]))
        os.rename(os.path.join(folder, row[0]), os.path.join(shared, os.path.basename(row[0])))
    slim.write_rows(os.path.join(shared, "RECORD"), rows)


if __name__ == "__main__":
    if sys.argv[1] == "fetch":
        sys.exit(take(*sys.argv[2:]))
    place(*sys.argv[2:])
