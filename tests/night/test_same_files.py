"""Two builds from one lock."""

import pytest

from tests.support import cli, containers

SITE = "/opt/python/lib/python3.12/site-packages"


@pytest.mark.slow
def test_a_rebuild_behind_another_mirror_installs_the_same_files(engine, mirror, tmp_path):
    cli.write_matrix(tmp_path, "images: [{tensorflow: 2.21, python: 3.12, pip: [tabulate]}]")
    (first,) = cli.build(tmp_path, "--gpu", "skip").images
    one = containers.installed(first["id"])
    with (tmp_path / "matrix.yaml").open("a") as file:
        file.write(mirror.settings())
    (second,) = cli.build(tmp_path, "--locked", "--gpu", "skip", "--rebuild").images
    assert (first["status"], second["status"]) == ("audited", "audited")
    assert second["rebuilt"] and second["id"] != first["id"]

    assert {
        "/usr/local/cuda/lib64/libcudart.so.12",
        "/opt/python/lib/libncursesw.so.6",
        "/opt/tensorflow/libtensorflow_cc.so.2",
        f"{SITE}/tensorflow/__pycache__/__init__.cpython-312.pyc",
        f"{SITE}/tabulate/__init__.py",
    } <= one.keys()
    containers.assert_same_files(one, containers.installed(second["id"]))
