"""templates/scripts/slim.py, on a package with a library that the host's compiler made."""

import ctypes
import shutil
import subprocess
import sys

import pytest
from elftools.elf.elffile import ELFFile

from tests.support.cli import ROOT

pytestmark = pytest.mark.skipif(not shutil.which("gcc"), reason="it compiles a library")
SOURCE = "static int hidden(void) { return 42; } int answer(void) { return hidden(); }"


def install(site, name, files):
    for path, text in files.items():
        (site / path).parent.mkdir(parents=True, exist_ok=True)
        if text == SOURCE:
            command = ["gcc", "-g", "-shared", "-fPIC", "-xc", "-", "-o", site / path]
            subprocess.run(command, input=text, text=True, check=True)
        else:
            (site / path).write_text(text)
    (site / f"{name}-1.0.dist-info").mkdir()
    (record := site / f"{name}-1.0.dist-info/RECORD").write_text("".join(f"{p},sha256=x,1\n" for p in files))
    return record


def slim(site):
    subprocess.run([sys.executable, ROOT / "templates/scripts/slim.py", site, site / "shared"], check=True)


def mapped(path):
    """Past the header, which says where the table of sections is."""
    with path.open("rb") as file:
        return b"".join(segment.data() for segment in ELFFile(file).iter_segments("PT_LOAD"))[64:]


@pytest.mark.parametrize(
    ("name", "folder"), [("tensorflow", "tensorflow"), ("tensorflow_gpu", "tensorflow_core")]
)
def test_headers_go_but_for_those_that_the_checks_read(tmp_path, name, folder):
    kept = [f"{folder}/__init__.py", f"{folder}/include/third_party/gpus/cuda/cuda_config.h"]
    record = install(tmp_path, name, dict.fromkeys([*kept, f"{folder}/include/a/b/c.h"], ""))
    slim(tmp_path)
    assert record.read_text() == "".join(f"{path},sha256=x,1\n" for path in kept)
    assert all((tmp_path / path).exists() for path in kept)
    assert not (tmp_path / folder / "include/a").exists()


@pytest.mark.parametrize("name", ["tensorflow", "ml_dtypes"])
def test_a_library_loses_its_symbols_and_debugging_information_and_still_loads_and_links(tmp_path, name):
    record = install(tmp_path, name, {f"{name}/lib.so.2": SOURCE})
    library = tmp_path / name / "lib.so.2"
    before = mapped(library)
    assert b"hidden" in library.read_bytes()
    slim(tmp_path)
    assert b"hidden" not in library.read_bytes()
    assert mapped(library) == before
    assert ctypes.CDLL(library).answer() == 42
    assert record.read_text() == f"{name}/lib.so.2,,{library.stat().st_size}\n"
    (tmp_path / "main.c").write_text("int answer(void); int main(void) { return answer(); }")
    subprocess.run(["gcc", "main.c", library, "-o", "main"], cwd=tmp_path, check=True)
    assert subprocess.run([tmp_path / "main"]).returncode == 42


def test_other_packages_and_files_that_are_no_libraries_stay_as_they_are(tmp_path):
    install(tmp_path, "tensorflow", {"tensorflow/script.so": "INPUT(libc.so.6)"})
    install(
        tmp_path, "tensorflow_text", {"tensorflow_text/lib.so": SOURCE, "tensorflow_text/include/a.h": ""}
    )
    files = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    slim(tmp_path)
    assert {path: path.read_bytes() for path in files} == files


def test_uvs_note_of_the_time_goes(tmp_path):
    record = install(tmp_path, "tensorflow", {"tensorflow/__init__.py": ""})
    before = record.read_text()
    (note := record.with_name("uv_cache.json")).write_text("{}")
    record.write_text(f"{before}tensorflow-1.0.dist-info/uv_cache.json,,\n")
    slim(tmp_path)
    assert (note.exists(), record.read_text()) == (False, before)


@pytest.mark.parametrize("unpacked", [True, False])
def test_a_library_becomes_a_link_only_if_the_shared_one_has_its_hash(tmp_path, unpacked):
    install(tmp_path, "tensorflow", {"tensorflow/same.so.2": "own", "tensorflow/other.so.2": "own"})
    (shared := tmp_path / "shared").mkdir()
    (shared / "RECORD").write_text("tensorflow/same.so.2,sha256=x,1\ntensorflow/other.so.2,sha256=y,1\n")
    if not unpacked:
        (tmp_path / "tensorflow/same.so.2").unlink()
    slim(tmp_path)
    assert (tmp_path / "tensorflow/same.so.2").readlink() == shared / "same.so.2"
    assert (tmp_path / "tensorflow/other.so.2").read_text() == "own"
