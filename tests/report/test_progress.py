import io
import re
import threading
from types import SimpleNamespace

from builder.engine import transfer
from builder.image.build_progress import BuildProgress
from builder.report import progress
from builder.util import byte_progress


def steps(capsys):
    return re.findall(r"s\] (.*)", capsys.readouterr().err)


def test_bytes_rate_and_time_left():
    assert byte_progress.describe(1_200_000_000, 2_600_000_000, 12) == "1.20 of 2.60 GB, 100 MB/s, 14 s left"
    assert byte_progress.describe(5_000_000, 905_000_000, 10) == "5 of 905 MB, 0.5 MB/s, 30 min left"
    assert byte_progress.describe(20_000_000, 19_000_000, 1) == "20 of 20 MB, 20 MB/s, 0 s left"


def test_the_wait_for_the_first_bytes_is_not_part_of_the_rate(monkeypatch):
    clock, shown = iter([0, 30, 31]), []
    monkeypatch.setattr(byte_progress, "time", SimpleNamespace(monotonic=clock.__next__))
    meter = byte_progress.ByteProgress("reading", 4_000_000_000, shown.append)
    meter.advance(400)
    meter.advance(200_000_000)
    assert shown == ["reading (0.20 of 4.00 GB, 200 MB/s, 19 s left)"]


def test_a_log_gets_each_step_once_and_not_each_byte(capsys):
    with progress.display() as display:
        for text in ("building: os", "building: cuda", "pushing (1 of 9 MB)", "pushing (2 of 9 MB)"):
            display.step("tf", text)
    assert steps(capsys) == ["tf: building: os", "tf: building: cuda", "tf: pushing (1 of 9 MB)"]


def test_a_step_that_comes_after_the_display_has_closed_does_not_hide_the_cursor(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("sys.stderr", terminal := io.StringIO())
    terminal.isatty = lambda: True
    with progress.display() as display:
        display.step("base", "pulling")
        display.step("base", "")
    display.step("base", "pulling (1 of 9 MB)")
    assert re.findall(r"\x1b\[\?25(.)", terminal.getvalue()) == ["l", "h"]


def test_a_silent_step_is_repeated_with_its_latest_progress(monkeypatch):
    monkeypatch.setattr(progress, "REPEAT_SECONDS", 0.2)
    repeated = threading.Event()
    monkeypatch.setattr("builtins.print", lambda text, **_: "2 of 9" in text and repeated.set())
    with progress.display() as display:
        display.step("tf", "pushing (1 of 9 MB)")
        display.step("tf", "pushing (2 of 9 MB)")
        assert repeated.wait(60)


def test_a_pull_counts_only_the_layers_that_the_engine_lacks(monkeypatch):
    monkeypatch.setattr(byte_progress, "_SECONDS_BETWEEN", 0)
    shown = []
    watch = transfer.progress("pulling", shown.append, {"a": 900_000_000, "b": 40_000_000, "c": 10_000_000})
    watch({"id": "a", "status": "Already exists"})
    watch({"id": "b", "status": "Downloading", "progressDetail": {"current": 8_000_000, "total": 40_000_000}})
    watch({"id": "c", "status": "Download complete", "progressDetail": {}})
    watch({"id": "b", "status": "Download complete", "progressDetail": {}})
    watch({"id": "b", "status": "Pull complete"})
    assert [text.partition(",")[0] for text in shown] == [
        "pulling (8 of 50 MB",
        "pulling (18 of 50 MB",
        "pulling (50 of 50 MB",
        "unpacking (1 of 2 layers)",
    ]


def test_a_build_shows_the_downloads_of_its_stage(monkeypatch):
    monkeypatch.setattr(byte_progress, "_SECONDS_BETWEEN", 0)
    shown = []
    build = BuildProgress(shown.append)
    build.read("#9 [cuda 1/1] RUN sh /run/scripts/nvidia.sh")
    for name, done, size in ("a", 1, 300), ("b", 1, 100), ("a", 300, 300), ("b", 100, 100):
        build.read(f"#9 1.5 {name}.whl: {done}000000 of {size}000000 bytes")
    assert [text.partition(",")[0].removeprefix("building: cuda") for text in shown] == [
        *("", " (1 of 300 MB", " (2 of 400 MB", " (301 of 400 MB", " (400 of 400 MB", "")
    ]
