import io
import json
import tarfile

import pytest

from builder.engine import docker_archive
from builder.export import sif


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (None, ["PYTHONPATH=", "PYTHONHOME=", "PYTHONNOUSERSITE=1"]),
        (
            ["CUDA_CACHE_PATH=/var/cache/cuda", "PYTHONUSERBASE=/h"],
            ["PYTHONUSERBASE=/h", "PYTHONPATH=", "PYTHONHOME="],
        ),
        (
            ["CUDA_CACHE_PATH=/x", "PYTHONPATH=/app"],
            ["CUDA_CACHE_PATH=/x", "PYTHONPATH=/app", "PYTHONHOME=", "PYTHONNOUSERSITE=1"],
        ),
    ],
)
def test_a_sif_gets_defaults_that_never_replace_the_users_variables(before, after):
    config = json.dumps({"config": {"Env": before}}).encode()
    assert json.loads(sif.with_host_kept_out(config))["config"]["Env"] == after


def test_an_archive_that_ends_early_is_not_whole(tmp_path):
    files = {"manifest.json": b'[{"Config": "c", "Layers": ["l"]}]', "c": b"{}", "l": b"x" * 5000}
    with tarfile.open(path := tmp_path / "image.tar", "w") as archive:
        for name, data in files.items():
            (entry := tarfile.TarInfo(name)).size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    assert docker_archive.has_all_files(path)
    whole = path.read_bytes()
    for end in (0, 2048, 4096):
        path.write_bytes(whole[:end])
        assert not docker_archive.has_all_files(path)
