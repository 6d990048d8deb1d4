"""templates/scripts/unzip.py, against zipfile."""

import io
import runpy
import tempfile
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.cli import ROOT

unpack = runpy.run_path(ROOT / "templates/scripts/unzip.py")["unpack"]
FILES = st.dictionaries(
    st.from_regex(r"([ab]/){0,2}[c-eé]{1,2}", fullmatch=True),
    st.tuples(
        st.builds(lambda piece, times: piece * times, st.binary(max_size=40), st.sampled_from([1, 9000])),
        st.sampled_from([zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED]),
        st.sampled_from([0o644, 0o755]),
    ),
    max_size=5,
)
ONE = {"a/b": (b"text" * 99, zipfile.ZIP_DEFLATED, 0o644)}


def zipped(files, buffer=None):
    with zipfile.ZipFile(buffer := buffer or io.BytesIO(), "w") as archive:
        for name, (content, method, mode) in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr, entry.comment = mode << 16, b"a comment"
            archive.writestr(entry, content, method)
    return buffer.getvalue()


def unpacked(data, size=1 << 20, **choice):
    with tempfile.TemporaryDirectory() as folder:
        unpack((data[at : at + size] for at in range(0, len(data), size)), folder, **choice)
        files = (path for path in Path(folder).rglob("*") if path.is_file())
        return {
            str(path.relative_to(folder)): (path.read_bytes(), path.stat().st_mode & 0o777) for path in files
        }


@settings(derandomize=True, deadline=None, max_examples=40)
@given(FILES, st.sampled_from([29, 4096, 1 << 20]))
def test_it_places_the_wanted_files_and_can_read_back_the_kept_ones(files, size):
    rest = []
    placed = unpacked(
        zipped(files), size, wanted=lambda name: "c" in name, kept=lambda name: "d" in name, keep=rest.append
    )
    whole = {name: (content, mode) for name, (content, _, mode) in files.items()}
    assert placed == {name: file for name, file in whole.items() if "c" in name}
    assert unpacked(b"".join(rest)) == {name: file for name, file in whole.items() if "d" in name}


def test_a_file_that_is_cut_anywhere_before_its_last_record_is_refused():
    data = zipped(ONE)
    for end in range(data.rindex(b"PK\5\6") + 4):
        with pytest.raises(ValueError, match="ends early"):
            unpacked(data[:end])


class Pipe(io.BytesIO):
    """Written to one of these, a zip file gives each size only after its file."""

    def seek(self, *_):
        raise OSError


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (zipped({"a/../../escaped": ONE["a/b"]}), "outside its folder"),
        (zipped({"/escaped": ONE["a/b"]}), "outside its folder"),
        (zipped({"a": (b"text", zipfile.ZIP_BZIP2, 0o644)}), "cannot be read as it arrives"),
        (zipped(ONE, Pipe()), "cannot be read as it arrives"),
        (zipped(ONE).replace(b"a/b", b"a/c", 1), "not those that it lists"),
        (zipped(ONE).replace((396).to_bytes(4, "little"), (9).to_bytes(4, "little"), 1), "not the size"),
        (b"<html>Please log in</html>", "not those that it lists"),
    ],
    ids=["dots", "root", "bzip2", "unsized", "unlisted", "longer", "page"],
)
def test_what_it_cannot_vouch_for_is_refused(data, why):
    with pytest.raises(ValueError, match=why):
        unpacked(data)
