import os
import re
import shutil
import socket
import subprocess
from types import SimpleNamespace

import pytest

from builder.engine import client, disk
from builder.image import failures, space
from builder.image.job import ImageJob
from builder.plan import planner
from builder.render.context import BaseImage, render
from tests.support import cli, projects

slow = pytest.mark.slow


@pytest.mark.parametrize("options, free", [([], 9_000), (["name=rootless"], 4_000)])
def test_only_an_engine_that_runs_as_root_can_use_the_reserved_blocks(monkeypatch, options, free):
    monkeypatch.setattr(os, "statvfs", lambda _: SimpleNamespace(f_bfree=9, f_bavail=4, f_frsize=1_000))
    assert disk.free_bytes({"Name": socket.gethostname(), "SecurityOptions": options}) == free


def test_the_estimate_counts_shared_layers_once_and_stays_below_the_real_sizes():
    shipped, base = planner.load(cli.ROOT / "matrix.yaml"), BaseImage("base", "local", "base")
    locked = shipped.lock.by_request()
    new, sibling, old = (
        ImageJob(image, render(image, locked[image.lock_key], shipped.lock, base, ""), base, "", (), None)
        for image in shipped.images
    )
    assert 2.5e9 < space.minimum_bytes([new]) == space.minimum_bytes([new, sibling]) < 3.5e9
    assert 0.5e9 < space.minimum_bytes([old]) < 1.5e9
    cuda = {"build-images.cuda": "12.5", "build-images.cudnn": new.image.stack.cudnn.version}
    assert 0.5e9 < space.minimum_bytes([new], [cuda]) < 1.2e9


def test_micromamba_on_a_full_disk_is_not_taken_at_its_word(daemon):
    said = "critical libmamba Write failed\ncritical libmamba Found incorrect downloads. Aborting"
    assert "disk is full" in str(failures.outside_cause(client.connect(daemon.host), said))


@pytest.fixture
def cramped(new_daemon):
    with new_daemon(megabytes=100) as daemon:
        yield daemon


@slow
def test_a_build_that_cannot_fit_is_refused_before_it_starts(cramped, tmp_path):
    cli.write_matrix(tmp_path, f"images: [{{tensorflow: 2.21, python: 3.12, base: '{projects.BASE}'}}]")
    run = cli.build(tmp_path, "--gpu", "skip", env={"DOCKER_HOST": cramped.host})
    assert run.status == 3
    assert re.search(r"1 image takes at least 2\.\d\d GB more in \S+, which has 0\.\d\d GB free", run.stderr)
    assert "build-images prune" in run.stderr and "building:" not in run.stderr


@slow
def test_what_the_engine_holds_is_not_asked_for_again(cramped, new_night):
    """The stand-in names the lists of CUDA, cuDNN and TensorFlow, and installs none of them."""
    night = new_night(cramped)
    night.edit("(?m)^USER", "# cuda.txt cudnn.txt tensorflow.txt\nUSER")
    assert "takes at least" in night.finish(status=3).stderr
    cramped.resize(4000)
    night.finish()
    cramped.resize(100)
    assert night.finish().images[0]["rebuilt"] is False
    assert night.write({"env": {"EDITION": "2"}}).finish().images[0]["rebuilt"] is True
    assert "takes at least" in night.finish("--rebuild", status=3).stderr


@slow
def test_a_disk_that_fills_during_a_build(cramped, new_night):
    night = new_night(cramped)
    night.edit("(?m)^FROM cuda", "RUN head -c 150000000 /dev/zero >/large\nFROM cuda")
    night.write({}, {"python": "3.11"})
    run = night.finish(status=3)
    assert sorted(image["status"] for image in run.images) == ["blocked", "failed"]
    assert "disk is full.\n    Free some space" in run.stdout
    assert night.tags() == set()
    night.assert_files_whole()
    night.assert_nothing_left()

    cramped.resize(1000)
    assert [image["status"] for image in night.finish().images] == ["audited"] * 2
    assert night.gate.visits.count("lowest") == 1


@slow
@pytest.mark.parametrize("when", ["before", "during"])
def test_a_disk_that_is_full_at_the_checks(cramped, new_night, when):
    night = new_night(cramped)
    night.finish()
    command = "head -c 150000000 /dev/zero >/tmp/large" if when == "during" else "true"
    night.write({"checks": {"custom": [{"name": "mine", "run": command}]}})
    if when == "before":
        fill(cramped.folder / "data")
    run = night.finish(status=3)
    assert "disk is full" in run.stdout + run.stderr
    cramped.resize(1000)
    assert night.finish().images[0]["rebuilt"] is False
    night.assert_nothing_left()


def fill(folder):
    with pytest.raises(OSError, match="No space"):
        (folder / "ballast").write_bytes(bytes(200_000_000))


@slow
def test_a_full_project_folder_keeps_its_lock_and_leaves_no_stale_report(night, tmp_path):
    night.finish()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=2m", "tmpfs", tmp_path], check=True)
    try:
        shutil.copytree(night.folder, tmp_path, dirs_exist_ok=True)
        night.folder = tmp_path
        assert night.report()
        fill(tmp_path)
        command = [*cli.COMMAND, "--locked", "--gpu", "skip", "--report", "report.json"]
        done = subprocess.run(
            command, cwd=tmp_path, env=os.environ | night.variables(), capture_output=True, text=True
        )
        assert done.returncode == 3
        assert re.search(r"No space left on device\.\n  .*(free|Free some) space", done.stderr)
        assert not (tmp_path / "report.json").exists()
        night.assert_files_whole()
    finally:
        subprocess.run(["umount", tmp_path], check=True)
