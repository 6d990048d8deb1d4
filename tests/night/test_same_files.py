"""Two builds from one lock."""

import hashlib
import io
import tarfile

import pytest

from tests.support import cli, small

FOLDERS = ("/opt/python", "/usr/local/cuda")


def files(engine, image):
    """Each path's mode, and its content's hash or its link's target."""
    found = {}
    container = engine.api.create_container(image, ["true"], network_disabled=True)
    try:
        for folder in FOLDERS:
            chunks, _ = engine.api.get_archive(container, folder)
            with tarfile.open(fileobj=io.BytesIO(b"".join(chunks))) as archive:
                for member in archive:
                    file = archive.extractfile(member) if member.isfile() or member.islnk() else None
                    content = hashlib.sha256(file.read()).hexdigest() if file else member.linkname
                    found[member.name] = (member.mode, content)
    finally:
        engine.api.remove_container(container)
    return found


@pytest.mark.slow
def test_a_rebuild_behind_another_mirror_installs_the_same_files(hollow, engine, mirror, tmp_path):
    matrix = "images: [{tensorflow: 2.21, python: 3.12, pip: [idna]}]\n"
    small.prepare(tmp_path, matrix)
    (first,) = cli.build(tmp_path, "--locked", "--gpu", "skip").images
    one = files(engine, first["id"])
    with (tmp_path / "matrix.yaml").open("a") as file:
        file.write(mirror.settings())
    (second,) = cli.build(tmp_path, "--locked", "--gpu", "skip", "--rebuild").images
    assert second["rebuilt"] and second["id"] != first["id"]
    other = files(engine, second["id"])

    assert {"python/bin/python3.12", "cuda/lib64/libcudart.so.12"} <= one.keys()
    assert any(name.endswith("/xterm-color") for name in one) and one["python/lib/libncursesw.so.6"][1]
    assert any("/idna/" in name for name in one)
    different = sorted(name for name in one.keys() | other.keys() if one.get(name) != other.get(name))
    assert not different, "\n".join(different)
