import threading
import time
from types import SimpleNamespace

import pytest

from builder.engine import auth, pull, transfer
from builder.report import progress
from builder.util import byte_progress
from builder.util.cancellation import Cancellation, CancelledError
from builder.util.errors import HostError

REPOSITORY = "registry.example.com/base"
HALF = {"id": "a", "status": "Downloading", "progressDetail": {"current": 20_000_000, "total": 40_000_000}}


@pytest.fixture(autouse=True)
def _no_login_and_no_pause(monkeypatch):
    monkeypatch.setattr(auth, "for_engine", lambda _: {})
    monkeypatch.setattr(byte_progress, "_SECONDS_BETWEEN", 0)


def engine_that_sends(events):
    return SimpleNamespace(image=lambda _: None, api=SimpleNamespace(pull=lambda *_, **__: events))


def test_a_pull_shows_its_bytes_until_it_ends(monkeypatch, capsys):
    monkeypatch.setattr(progress, "REPEAT_SECONDS", 0.01)
    with progress.display() as display:
        engine = engine_that_sends([HALF])
        assert pull.if_missing(engine, REPOSITORY, Cancellation(), display.say, display.step) is None
        shown = capsys.readouterr().err
        time.sleep(0.1)
    assert shown.startswith(f"Pulling {REPOSITORY}:latest\n")
    assert f"{REPOSITORY}: pulling (20 of 40 MB, " in shown
    assert capsys.readouterr().err == ""


def test_a_pull_that_hangs_can_be_interrupted():
    cancellation, released = Cancellation(), threading.Event()

    def hang():
        cancellation.cancel()
        released.wait(60)
        yield HALF

    with pytest.raises(CancelledError):
        pull.if_missing(engine_that_sends(hang()), REPOSITORY, cancellation, print)
    released.set()


def test_a_failed_pull_gives_the_reason_and_a_full_disk_is_an_error():
    def pulled(error):
        return pull.if_missing(engine_that_sends([HALF, {"error": error}]), REPOSITORY, Cancellation(), print)

    assert pulled("manifest unknown") == "its pull failed: manifest unknown"
    with pytest.raises(HostError, match="disk is full"):
        pulled("write: no space left on device")


def test_a_copy_to_another_engine_shows_its_bytes():
    image, shown = {"Id": "sha256:1", "Size": 4_000_000, "RootFS": {"Layers": []}}, []
    source = SimpleNamespace(inspect_image=lambda _: image, get_image=lambda _: [bytes(2_000_000)] * 2)
    loader = SimpleNamespace(load_image=lambda data: list(data) and [{"stream": "Loaded image: copy"}])
    target = SimpleNamespace(image={"copy": image}.get, api=loader)
    transfer.copy(SimpleNamespace(api=source), target, "image", Cancellation(), shown.append)
    assert [text.partition(",")[0] for text in shown] == ["copying (2 of 4 MB", "copying (4 of 4 MB"]
