import json

from builder.diagnose import api
from builder.engine import buildlog
from builder.model.checks import CheckResult, Verdict
from builder.report import json_report, summary
from builder.run.events import ImageResult

NO_DRIVER = (
    "Could not load dynamic library 'libcuda.so.1'; dlerror: libcuda.so.1: cannot open shared object file"
)
PROTOBUF = "TypeError: Descriptors cannot not be created directly."


def check(name, status, on_gpu=False, detail="it ended"):
    return CheckResult(name, on_gpu, Verdict(status, detail))


def causes(results, printed):
    return [fault.cause for fault in api.diagnose_checks(results, printed)]


def test_only_what_failed_is_diagnosed():
    results = [
        check("mine", "failed"),
        check("fine", "passed"),
        check("nvidia-smi", "not-run", True, 'could not select device driver "" with capabilities: [[gpu]]'),
    ]
    assert causes(results, {"mine": PROTOBUF, "fine": "No space left on device"}) == ["protobuf-version"]


def test_a_missing_driver_is_a_cause_only_for_a_check_that_asked_for_a_gpu():
    assert causes([check("mine", "failed")], {"mine": NO_DRIVER}) == []
    assert causes([check("mine", "failed", True)], {"mine": NO_DRIVER}) == ["no-driver-in-container"]


def test_a_build_is_diagnosed_from_the_step_that_failed():
    lines = [
        f"#5 0.1 {PROTOBUF}",
        "#6 0.2 write: No space left on device",
        "#6 ERROR: exit 1",
        "ERROR: failed",
    ]
    found = api.findings("\n".join(buildlog.failed_output(lines)))
    assert [fault.cause for fault in found] == ["disk-full"]


def test_the_cause_and_its_fix_are_in_the_summary_and_the_report(capsys):
    results = [ImageResult("one", "failed", (), error="it broke", findings=api.findings(PROTOBUF))]
    (fault,) = json.loads(json_report.text(results))["images"][0]["faults"]
    assert (fault["cause"], fault["evidence"]) == ("protobuf-version", PROTOBUF)
    summary.show(results)
    assert f"Seen: {PROTOBUF}\n    Fix: {fault['fix']}" in capsys.readouterr().out
