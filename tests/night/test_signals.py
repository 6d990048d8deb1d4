"""Ctrl-C and SIGKILL, at each step."""

import contextlib
import os
import signal
import threading
import time
import uuid
from pathlib import Path

import pytest

from builder.engine.transfer import TEMPORARY_REPOSITORY
from builder.lock import file as lock_file
from tests.support import cli, engines, nights, projects
from tests.support.registries import Proxy, Shelf, serving

slow = pytest.mark.slow
ENDINGS = ["ctrl-c", "term", "hang-up", "kill", "kill-group"]


def end(run, how):
    """A terminal signals the whole group, and the kernel's killer one process."""
    gentle = {"ctrl-c": signal.SIGINT, "term": signal.SIGTERM, "hang-up": signal.SIGHUP}
    number = gentle.get(how, signal.SIGKILL)
    (os.killpg if how in ("ctrl-c", "hang-up", "kill-group") else os.kill)(run.process.pid, number)
    run.ends(-number if number == signal.SIGKILL else 130)


@slow
@pytest.mark.parametrize("how", ["ctrl-c", "term", "kill"])
@pytest.mark.parametrize("stalled", ["/pypi/idna", "noarch/repodata"])
def test_while_locking(mirror, locking, tmp_path, how, stalled):
    """No timeout could end the stall within the test's patience, so the signal does."""
    more = "python: 3.12, pip: [idna]" if "idna" in stalled else "python: 3.12, variant: devel"
    cli.write_matrix(tmp_path, f"images: [{{tensorflow: 2.21, {more}}}]\n{mirror.settings()}")
    before, temporary = (tmp_path / "matrix.lock").read_text(), tmp_path / "tmp"
    temporary.mkdir()
    env = {**locking, "TMPDIR": str(temporary), "BUILD_IMAGES_CACHE": str(tmp_path / "cache")}
    with mirror.troubled("stall", stalled + r"(?!_shards|\.json$)") as trouble:
        run = nights.Started(tmp_path, ["lock"], env | {"BUILD_IMAGES_TIMEOUT": "3600"})
        assert trouble.began.wait(180), run.said()
        end(run, how)
        nights.eventually(lambda: not nights.processes_in(temporary))
    assert (tmp_path / "matrix.lock").read_text() == before

    assert cli.run(tmp_path, "lock", env=env).status == 0
    assert len(lock_file.load(tmp_path / "matrix.lock").images) == 1
    assert list(temporary.glob("build-images*")) == []


@slow
def test_while_asking_for_a_gpu(night):
    created = night.engine.api.events(filters={"type": "container", "event": "create"})
    with contextlib.closing(created):
        run = night.begin("--gpu", "require")
        next(created)
    end(run, "ctrl-c")
    night.assert_nothing_left()


@slow
def test_while_bootstrapping_the_base(night):
    """One test for both, since a base that has once been finished is kept."""
    night.write(base=None)
    for how in ("ctrl-c", "kill"):
        run = night.begin()
        nights.eventually(lambda: list(night.temporary.glob("*/files/mmdebstrap.*/var/log/dpkg.log")), 600)
        end(run, how)
        nights.eventually(lambda: not nights.processes_in(night.temporary))
        assert str(night.temporary) not in Path("/proc/mounts").read_text()
        if how != "kill":
            night.assert_nothing_left()
    assert night.finish().images[0]["status"] == "audited"
    night.assert_nothing_left()


@pytest.mark.parametrize("how", [pytest.param(how, marks=() if how == "kill" else slow) for how in ENDINGS])
def test_while_building(night, how):
    night.gate.closed = "highest"
    run = night.begin()
    night.gate.reached("highest")
    assert nights.processes_in(night.temporary)
    end(run, how)
    # The step prints nothing and is still held, so no broken pipe tells buildx.
    nights.eventually(lambda: not nights.processes_in(night.temporary))
    night.assert_files_whole()
    assert night.tags() == set()
    if "kill" not in how:
        night.assert_nothing_left()

    night.gate.closed = None
    assert night.finish().images[0]["status"] == "audited"
    assert night.gate.visits == ["lowest", "highest", "highest"]
    night.assert_nothing_left()


@slow
@pytest.mark.parametrize("how", ["ctrl-c", "kill"])
@pytest.mark.parametrize("large", ["lowest", "highest"])
def test_while_saving_the_layers(night, large, how):
    """The lowest is saved by a call of its own, and the highest by the last. The engine finishes either."""
    night.write({"name": night.repository[-8:]})  # only the first image of a name saves layers early
    night.edit(rf"(?m)^RUN (?=.*{large})", "RUN head -c 2G /dev/zero >/large && ")

    def saving():
        calls = [line for line in nights.processes_in(night.temporary) if "--load" in line]
        return any(
            ("--target" in line and TEMPORARY_REPOSITORY in line) == (large == "lowest") for line in calls
        )

    run = night.begin()
    run.says("saving the layers")
    nights.eventually(saving)
    time.sleep(1)  # for buildx to reach the engine
    end(run, how)
    nights.eventually(lambda: not nights.processes_in(night.temporary))
    night.assert_files_whole()
    assert night.tags() == set()
    assert how == "kill" or list(night.temporary.iterdir()) == []

    assert night.finish().images[0]["status"] == "audited"
    assert night.gate.visits == ["lowest", "highest"]
    night.assert_nothing_left()


@pytest.mark.parametrize("how", [pytest.param(how, marks=() if how == "kill" else slow) for how in ENDINGS])
def test_while_checking(night, how):
    run = night.write({"checks": nights.WAITING_CHECK}).begin()
    left = night.waiting_check()
    end(run, how)
    night.assert_files_whole()
    assert night.tags() == set()
    if "kill" not in how:
        night.assert_nothing_left()

    again = night.begin()
    own = night.waiting_check(other_than=left)
    assert [container["Id"] for container in night.containers()] == [own]
    night.release(own)
    again.ends(0)
    (image,) = night.report()
    assert (image["status"], image["rebuilt"]) == ("audited", False)
    assert cli.checks(image)["cpu-matmul"]["reused"]
    night.assert_nothing_left()


@pytest.fixture(scope="module")
def registry(tmp_path_factory):
    with engines.registry(tmp_path_factory.mktemp("registry")) as address:
        yield address


@slow
@pytest.mark.parametrize("how", ["ctrl-c", "kill"])
@pytest.mark.parametrize("moment", ["a layer", "the record", "a tag"])
def test_while_pushing(daemon, new_night, registry, how, moment):
    path, held, over = f"ml/{uuid.uuid4().hex[:8]}", threading.Event(), threading.Event()

    def hold(method, place):
        if {
            "a layer": method == "PATCH",
            "the record": method == "PUT" and place.endswith(".build-images"),
            "a tag": method == "PUT" and place.endswith("/latest"),
        }[moment]:
            held.set()
            over.wait()
            return Proxy.DROP

    with serving(Proxy(registry)) as proxy:
        night, shelf = new_night(daemon, f"{proxy.address}/{path}"), Shelf(registry, path)
        proxy.before = hold
        run = night.begin(*projects.PUSH)
        try:
            assert held.wait(180), run.said()
            end(run, how)
        finally:
            over.set()
        night.assert_files_whole()
        assert "latest" not in shelf.tags()
        shelf.assert_whole_and_checked(*{"2.21", "2.21-py3.12"} & shelf.tags().keys())

        proxy.reset()
        (image,) = night.push().images
        assert (image["rebuilt"], image["pushed"]) == (False, True)
        shelf.assert_whole_and_checked("latest", "2.21")
        if moment != "a layer":
            assert "PATCH" not in dict(proxy.writes())
    night.assert_nothing_left()
