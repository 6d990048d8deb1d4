"""The entry points for diagnosing a log, from a stream, from a string or from the output of checks."""

import io
from collections.abc import Mapping, Sequence
from typing import BinaryIO

from builder.diagnose import decide, reading, scan
from builder.model.checks import CheckResult
from builder.model.diagnosis import Diagnosis, Finding

# Causes to ignore in a check that runs without a GPU: TensorFlow always reports the missing GPU there.
_NO_GPU_GIVEN = ("no-driver-in-container", "no-nvidia-runtime", "gpu-not-visible")


def diagnose(log: BinaryIO) -> Diagnosis:
    return decide.decide(scan.scan(reading.blocks(log)))


def findings(text: str) -> tuple[Finding, ...]:
    """Return the findings for a log's text, root cause first. The result is empty if no cause is known."""
    # The byte order mark keeps the text from being mistaken for another encoding or for an archive.
    return diagnose(io.BytesIO(text.encode("utf-8-sig", errors="replace"))).faults


def diagnose_checks(results: Sequence[CheckResult], outputs: Mapping[str, str]) -> tuple[Finding, ...]:
    """Diagnose the failed checks only. `outputs` maps a check's name to the output of its containers."""
    by_cause: dict[str, Finding] = {}
    for on_gpu in (False, True):
        failed = [result for result in results if result.status == "failed" and result.needs_gpu == on_gpu]
        text = "\n".join(f"{result.verdict.detail}\n{outputs.get(result.name, '')}" for result in failed)
        for finding in findings(text) if failed else ():
            if on_gpu or finding.cause not in _NO_GPU_GIVEN:
                by_cause.setdefault(finding.cause, finding)
    return tuple(by_cause.values())
