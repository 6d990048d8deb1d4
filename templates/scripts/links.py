"""links.py PACKAGE: takes the symbolic links off an unpacked conda package's list of files, and prints them.

It runs on the tools' Python, never on the image's.
"""

import json
import sys


def main(package):
    # type: (str) -> None
    with open(package + "/info/paths.json") as file:
        listed = json.load(file)
    links = [row["_path"] for row in listed["paths"] if row["path_type"] == "softlink"]
    listed["paths"] = [row for row in listed["paths"] if row["path_type"] != "softlink"]
    with open(package + "/info/paths.json", "w") as file:
        json.dump(listed, file)
    sys.stdout.write("".join(link + "\n" for link in links))


if __name__ == "__main__":
    main(sys.argv[1])
