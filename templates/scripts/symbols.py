"""symbols.py FILE...: cuts the debugging information and the static symbol table off programs and libraries.

Nothing that the loader maps moves. A link, and a file with any other layout, stays as it is.
"""

import os
import struct
import sys

SECTION = struct.Struct("<IIQQQQIIQQ")
SEGMENT = struct.Struct("<IIQQQQQQ")
SYMTAB, NOBITS = 2, 8


def strip(path):
    # type: (str) -> bool
    """Returns whether the file has changed."""
    if os.path.islink(path):
        return False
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
        if not gone or names in gone:
            return False
        file.seek(sections[names][4])
        table = file.read(sections[names][5])
        # A section with an address is mapped, whatever its name.
        gone |= {i for i, s in enumerate(sections) if table.startswith(b".debug_", s[0]) and not s[3]}
        # A relocation that was kept for debugging would be left pointing at nothing.
        if any(section[6] in gone for i, section in enumerate(sections) if i not in gone):
            return False
        end = min(sections[i][4] for i in gone)
        stays = [
            s[4] + s[5] for i, s in enumerate(sections) if i not in gone and i != names and s[1] != NOBITS
        ]
        if max(stays + [segment[2] + segment[5] for segment in segments]) > end:
            return False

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


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        strip(argument)
