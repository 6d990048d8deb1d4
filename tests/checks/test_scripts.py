"""The scripts that run inside images."""

import importlib
import json
import os
import struct
import subprocess
import sys
from pathlib import Path

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from builder.binaries import build_facts, elf, fatbin
from builder.binaries.elf_writer import shared_library
from builder.network.settings import discover
from builder.render import templates
from builder.solve.conda import CondaForge
from maintenance.fuzz.targets.binaries import SECTIONS, library
from tests.support.cli import ROOT

WHOLE = library(SECTIONS)
TABLE = len(WHOLE) - 64 * (len(SECTIONS) + 1)  # where the section headers start


def opened(folder, data):
    (folder / "library.so").write_bytes(data)
    return elf.SharedObject(str(folder / "library.so"))


def changed(offset, number):
    return WHOLE[:offset] + struct.pack("<Q", number) + WHOLE[offset + 8 :]


def test_a_library_says_what_it_needs_and_holds(tmp_path):
    found = opened(tmp_path, WHOLE)
    assert (found.soname(), found.needed()) == ("libcudnn.so.9", ["libc.so.6"])
    assert found.search_path()[-1] == f"{tmp_path}/../lib"
    assert fatbin.read(found) == {"kinds": [["ptx_90@8.5", "sm_75"], ["sm_90a"]], "damaged": 0}


@pytest.mark.parametrize(
    "data",
    [
        WHOLE[:-100],
        changed(40, 1 << 63),
        changed(TABLE + 64 + 32, 1 << 40),
        changed(TABLE + 128 + 24, 1 << 63),
        changed(TABLE + 192 + 24, 1 << 63),
        WHOLE.replace(b".dynstr", b".dynxxx"),
        library(SECTIONS | {".dynamic": struct.pack("<2Q", 1, 1 << 63)}),
        library({".dynamic": struct.pack("<2Q", 1, 0) * 9_000, ".dynstr": b"a" * 1_000_000}),
    ],
    ids=["cut", "headers", "dynamic", "rodata", "fatbin", "no-strings", "string", "gigabytes"],
)
def test_a_damaged_library_is_refused_when_it_is_opened(tmp_path, data):
    with pytest.raises(ValueError, match=r"it is (cut short|damaged)"):
        opened(tmp_path, data)


@given(st.integers(8, len(WHOLE) - 8), st.sampled_from([0, 1, 1000, 1 << 31, 1 << 63, (1 << 64) - 1]))
def test_a_library_that_opens_answers_every_question(tmp_path_factory, offset, number):
    try:
        found = opened(tmp_path_factory.getbasetemp(), changed(offset, number))
    except ValueError as error:
        assert str(error) in ("it is cut short", "it is damaged")
    else:
        texts = [
            found.soname(),
            *found.needed(),
            *found.search_path(),
            *found.functions(),
            str(fatbin.read(found)),
        ]
        assert "\0" not in "".join(texts)
        assert not found.mentions(b"absent")


def small_tensorflow(folder, openers_path):
    """One library opens CUDA and another does not, and each has a RUNPATH of its own."""
    package, record = folder / "tensorflow", folder / "tensorflow-2.18.0.dist-info"
    for place in (package / "python/platform", record):
        place.mkdir(parents=True)
    (package / "python/platform/build_info.py").write_text("cuda_version = '12.5'")
    (record / "METADATA").write_text("Version: 2.18.0\nRequires-Dist: nvidia-nccl-cu12==2.21.5")
    opens = b"Successfully opened dynamic library"
    for name, path, text in (("cc", "other", b""), ("framework", openers_path, opens)):
        runpath = {".dynstr": f"$ORIGIN/../{path}\0".encode(), ".dynamic": struct.pack("<2Q", 29, 0)}
        (package / f"libtensorflow_{name}.so.2").write_bytes(library(runpath | {".rodata": text}))
    return package


def surveyed(scripts, folder):
    command = [sys.executable, "-B", scripts / "survey.py", '{"capabilities": [], "imports": false}']
    done = subprocess.run(
        command, env=os.environ | {"PYTHONPATH": str(folder)}, capture_output=True, text=True
    )
    return json.loads(done.stdout.partition("build-images-answer: ")[2])


@pytest.mark.parametrize(("openers_path", "place"), [("own", "own"), ("nowhere", "other")])
def test_nccl_is_sought_where_cuda_is_and_then_beside_any_library(scripts, tmp_path, openers_path, place):
    small_tensorflow(tmp_path, openers_path)
    version = b"\xc7\x07" + struct.pack("<I", 22105) + b"\xc3"  # mov dword [rdi], 22105; ret
    for folder in (tmp_path / "own", tmp_path / "other"):
        folder.mkdir()
        (folder / "libnccl.so.2").write_bytes(shared_library("libnccl.so.2", {"ncclGetVersion": version}))
    (tmp_path / "other/libcupti.so.12").write_bytes(shared_library("libcupti.so.12", {}))
    found = surveyed(scripts, tmp_path)["libraries"]
    assert (Path(found["nccl"]["file"]).parent.name, found["nccl"]["version"]) == (place, "2.21.5")
    assert str(tmp_path) not in found["cupti"].get("file", "")


def test_the_ptxas_in_the_folder_of_xla_flags_comes_before_the_one_on_path(scripts, tmp_path, monkeypatch):
    small_tensorflow(tmp_path, "own")
    for folder, version in (("flag", "12.4.131"), ("path", "12.6.85")):
        templates.write({f"{folder}/bin/ptxas": f"#!/bin/sh\necho 'release, V{version}'"}, tmp_path)
    monkeypatch.setenv("PATH", f"{tmp_path}/path/bin")
    assert surveyed(scripts, tmp_path)["toolchain"]["version"] == "12.6.85"
    monkeypatch.setenv("XLA_FLAGS", f"--xla_gpu_cuda_data_dir={tmp_path}/flag")
    assert surveyed(scripts, tmp_path)["toolchain"]["version"] == "12.4.131"


def test_a_damaged_library_of_tensorflows_is_named(scripts, tmp_path):
    (small_tensorflow(tmp_path, "own") / "libtensorflow_cc.so.2").write_bytes(WHOLE[:100])
    assert surveyed(scripts, tmp_path)["detail"].endswith(
        "libtensorflow_cc.so.2 cannot be read: it is cut short"
    )


def test_a_wheel_that_states_nothing_is_read_from_what_it_links_to():
    found = build_facts.read({}, ["libcudart.so.9.0", "libcudnn.so.7", "libcufft.so.9.0"])
    assert (found["cuda"], found["cudnn"], found["libraries"]["cupti"]) == ("9.0", "7", "libcupti.so.9.0")


@pytest.mark.indexes
def test_python_2_7_can_load_every_script(scripts, tmp_path):
    prefix = CondaForge(discover()).install(["python=2.7"], tmp_path)
    python = [prefix / "bin/python", "-B", "-c"]
    modules = ", ".join(path.stem for path in scripts.glob("*.py"))
    read = "import sys; print(elf.SharedObject(sys.executable).needed())"
    assert "libc.so.6" in subprocess.check_output(
        [*python, f"import {modules}; {read}"], cwd=scripts, text=True
    )
    for path in [ROOT / "maintenance/sweep/keras_step.py", *ROOT.glob("templates/**/*.py")]:
        subprocess.run([*python, f"compile(open('{path}').read(), 'script', 'exec')"], check=True)


@pytest.mark.parametrize(("error", "agrees"), [(0, True), (0.2, True), (1, False), (float("nan"), False)])
def test_a_convolution_may_round_as_tf32_does_and_no_more(scripts, monkeypatch, error, agrees):
    monkeypatch.syspath_prepend(scripts)
    compute = importlib.import_module("compute")
    expected = compute.conv(None, numpy)[2]
    value = expected.copy()
    value[0, 0, 0, 0] += error
    assert compute.agrees(numpy, value, expected) == agrees


@pytest.mark.parametrize(
    ("name", "files", "modules"),
    [
        ("pyyaml", ["yaml/__init__.py", "yaml/loader.py", "_yaml/__init__.py"], ["yaml"]),
        ("protobuf", ["google/protobuf/__init__.py", "google/_upb/_message.abi3.so"], ["google.protobuf"]),
        ("google-cloud-storage", ["google/cloud/storage/__init__.py", "google/cloud/_storage/__init__.py"], ["google.cloud.storage"]),
        ("careless", ["careless.py", "tests/__init__.py", "other/__init__.py"], ["careless"]),
        ("python-fast", ["fast.cpython-312-x86_64-linux-gnu.so", "setup.py", "fast.libs/libz.so", "../../bin/run.py"], ["fast"]),
        ("a-program", ["../../bin/program"], []),
    ],
)  # fmt: skip
def test_a_packages_modules_are_told_from_its_files(scripts, monkeypatch, name, files, modules):
    monkeypatch.syspath_prepend(scripts)
    assert importlib.import_module("imports").modules(name, files) == modules
