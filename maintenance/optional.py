"""python -m maintenance.optional RELEASE...: shows where a TensorFlow wheel names what images leave out.

A library can be linked to or opened only by its name. So a release in which nothing is found may be added to
builder/catalog/data/optional.yaml. The exit status is 1 if anything is found.
"""

import re
import sys
import tempfile
import zipfile
from collections.abc import Iterator

from packaging.version import Version

from builder.catalog.load import table
from maintenance.catalog.packages import NETWORK, wheels

# LLVM has the word "nvvm" all over, so look for the function that any user of that library must call.
_WORDS = {"libnvvm": "nvvmCreateProgram"}
_IN_LIBRARIES = (
    *table("optional")["wheels"],
    # TensorFlow adds the `lib` when it opens one.
    *(_WORDS.get(name, name.removeprefix("lib")) for name in table("optional")["libraries"].values()),
)
_IN_MODULES = (*_IN_LIBRARIES, "import clang", "from clang")


def mentions(release: str) -> Iterator[str]:
    with tempfile.TemporaryFile() as file:
        NETWORK.download(wheels("tensorflow")[Version(release)][0].url, file)
        wheel = zipfile.ZipFile(file)
        for name in wheel.namelist():
            # setup.py is the recipe of the wheel, which lists its requirements.
            if re.search(r"\.(py|so[.0-9]*)$", name) and not name.endswith("/setup.py"):
                content = wheel.read(name)
                for word in _IN_MODULES if name.endswith(".py") else _IN_LIBRARIES:
                    if (at := content.find(word.encode())) >= 0:
                        yield f"{name}: {content[max(at - 30, 0) : at + 40]!r}"


def main(releases: list[str]) -> bool:
    any_found = False
    for release in releases:
        found = list(mentions(release))
        print(release, *found or ["names none of it"], sep="\n  ", flush=True)
        any_found |= bool(found)
    return any_found


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
