"""Locking a source package, from an index of the test's own."""

import io
import tarfile
from dataclasses import replace

import pytest

from builder.network.settings import discover
from builder.solve import old_python, python
from builder.solve.conda import CondaForge
from tests.support.files import served

OWN_BACKEND = '[build-system]\nrequires = []\nbuild-backend = "setup"\nbackend-path = ["."]\n'


def publish(index, name, files):
    """Whenever its code is run, it leaves the file `ran` in the index's folder."""
    usual = {
        "PKG-INFO": f"Metadata-Version: 1.1\nName: {name}\nVersion: 1.0\n",
        "setup.py": f"open({str(index / 'ran')!r}, 'w')",
    }
    (index / name).mkdir()
    with tarfile.open(index / name / f"{name}-1.0.tar.gz", "w:gz") as archive:
        for path, text in (usual | files).items():
            member = tarfile.TarInfo(f"{name}-1.0/{path}")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))


@pytest.mark.parametrize(
    "version", ["3.12", pytest.param("2.7", marks=[pytest.mark.slow, pytest.mark.indexes])]
)
def test_its_dependencies_are_read_and_its_code_is_never_run(tmp_path, monkeypatch, version):
    monkeypatch.setenv("UV_CACHE_DIR", str(tmp_path / "cache"))
    requires = 'second>=1\n\n[more]\nthird\n\n[unasked]\nabsent\n\n[:sys_platform == "win32"]\nabsent\n'
    info = "Metadata-Version: 1.1\nName: first\nVersion: 1.0\n"
    publish(
        tmp_path, "first", {"src/first.egg-info/requires.txt": requires, "src/first.egg-info/PKG-INFO": info}
    )
    publish(tmp_path, "second", {"pyproject.toml": OWN_BACKEND})
    publish(tmp_path, "third", {})
    if version == "2.7":
        old_python._interpreter(CondaForge(discover()), version)
    with served(tmp_path) as address:
        network = replace(discover(), pypi=address, extra_pypi=())
        if version == "2.7":
            found = [
                r.package for r in old_python.resolve(CondaForge(network), ["first[more]"], version, [], ())
            ]
        else:
            found = [r.package for r in python.Uv(network, version, "2.36").resolve(["first[more]"])]
    assert [(package.name, package.sdist) for package in found] == [
        ("first", True),
        ("second", True),
        ("third", True),
    ]
    assert not (tmp_path / "ran").exists()


def test_it_is_read_from_a_find_links_folder_with_a_space_in_its_path(tmp_path, monkeypatch):
    monkeypatch.setenv("UV_CACHE_DIR", str(tmp_path / "cache"))
    (links := tmp_path / "my links").mkdir()
    publish(links, "first", {"first.egg-info/requires.txt": "second\n"})
    publish(tmp_path, "second", {})
    with served(tmp_path) as address:
        network = replace(discover(), pypi=address, extra_pypi=())
        found = python.Uv(network, "3.12", "2.36", find_links=[str(links / "first")]).resolve(["first"])
    assert [release.package.name for release in found] == ["first", "second"]
