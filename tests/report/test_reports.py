import json
from xml.etree import ElementTree

from builder.model.checks import CheckResult, Verdict
from builder.report import json_report, junit, summary
from builder.run.events import ImageResult

NASTY = '<a href="x">&amp; ]]> [red]:smile:[/red] \x1b[0m\0'
CHECKS = (
    CheckResult("cpu-matmul", False, Verdict("passed", "fine")),
    CheckResult("gpu-registration", False, Verdict("failed", NASTY)),
    CheckResult("nvidia-smi", True, Verdict("not-run", "no GPU")),
)
RESULTS = [
    ImageResult("one", "failed", CHECKS, rebuilt=True),
    ImageResult("two", "blocked", (), error="no base"),
]


def test_junit_is_well_formed_whatever_a_check_printed_and_skips_what_did_not_run():
    root = ElementTree.fromstring(junit.text(RESULTS))
    assert [root.get(count) for count in ("tests", "failures", "skipped")] == ["5", "2", "1"]
    assert root.find(".//failure").text.startswith('<a href="x">&amp; ]]>')
    assert root.find(".//testcase[@name='nvidia-smi']/skipped").get("message") == "not-run: no GPU"


def test_json_carries_text_unchanged():
    report = json.loads(json_report.text(RESULTS))
    assert report["schema"] == 1
    assert report["images"][0]["checks"][1]["detail"] == NASTY


def test_the_summary_shows_text_as_text_and_says_what_did_not_run(capsys):
    summary.show(RESULTS)
    shown = capsys.readouterr().out
    assert '<a href="x">&amp; ]]> [red]:smile:[/red] \n' in shown
    assert "Not run on one: nvidia-smi (no GPU)." in shown
