"""Asking the engine for a GPU, and reading what nvidia-smi says of it."""

import csv
import re
from collections.abc import Callable, Iterator
from typing import Any

from docker.types import DeviceRequest

from builder.catalog import gpus
from builder.checks.container import Job, Outcome
from builder.checks.script import ending
from builder.engine.client import Engine
from builder.frozen import dataclass

_SECONDS = 120
_REFUSAL_SECONDS = 0.3
_FIELDS = "uuid,name,driver_version"

# The engine does not know this way of asking, so another may work.
_NO_SUCH_WAY = re.compile(
    r"could not select device driver|unresolvable CDI|no known GPU vendor|unknown (or invalid )?runtime", re.I
)
# The host has no working GPU, which says nothing about the image.
_NO_GPU = re.compile(
    r"nvml error|initiali[sz]ation error|failed to initialize NVML|driver.* not loaded|no devices were found"
    r"|couldn't communicate with the NVIDIA driver|load library failed|no adapters were found",
    re.I,
)


@dataclass(frozen=True)
class Device:
    uuid: str | None
    name: str
    driver: str
    capability: str | None


@dataclass(frozen=True)
class Access:
    way: str  # as `docker run` options
    settings: dict[str, Any]
    devices: tuple[Device, ...]


@dataclass(frozen=True)
class NoAccess:
    reason: str
    absent: bool  # the host has no GPU to give; else it has one, and this image did not get it


def _ways(engine: Engine) -> Iterator[tuple[str, dict[str, Any]]]:
    yield "--gpus all", {"device_requests": [DeviceRequest(count=-1, capabilities=[["gpu"]])]}
    about = engine.settings
    if about.get("CDISpecDirs"):
        request = DeviceRequest(driver="cdi", device_ids=["nvidia.com/gpu=all"])
        yield "--device nvidia.com/gpu=all", {"device_requests": [request]}
    if "nvidia" in about.get("Runtimes", {}):
        yield "--runtime nvidia", {"runtime": "nvidia"}


def reach(engine: Engine, run: Callable[[Job], Outcome]) -> Access | NoAccess:
    """Tries each way that this engine may have of handing over a GPU."""
    # An engine refuses a way at once. That is worth waiting for, and another image's answer is not.
    first = engine.asking.acquire(timeout=_REFUSAL_SECONDS)
    try:
        return _reach(engine, run)
    finally:
        if first:
            engine.asking.release()


def _reach(engine: Engine, run: Callable[[Job], Outcome]) -> Access | NoAccess:
    failures: list[NoAccess] = []
    for way, settings in _ways(engine):
        job = _query(f"{_FIELDS},compute_cap", settings)
        outcome = Outcome("", refusal=said) if (said := engine.unknown_ways.get(way)) else run(job)
        if outcome.refusal and _NO_SUCH_WAY.search(outcome.refusal):
            engine.unknown_ways[way] = outcome.refusal
        if outcome.status and "compute_cap" in outcome.output:  # drivers before 510 lack that field
            outcome = run(job := _query(_FIELDS, settings))
        if outcome.status == 0 and (found := devices(outcome.output)):
            return Access(way, settings, found)
        failures.append(_failure(outcome, job))
    return min(failures, key=lambda failure: (failure.absent, bool(_NO_SUCH_WAY.search(failure.reason))))


def _query(fields: str, settings: dict[str, Any]) -> Job:
    return Job(["nvidia-smi", f"--query-gpu={fields}", "--format=csv,noheader"], _SECONDS, gpu=settings)


def _failure(outcome: Outcome, job: Job) -> NoAccess:
    said = outcome.refusal or " ".join(outcome.output.split())
    # The runtime's own words come last, after several layers of the engine's.
    said = re.sub(r".*(?=nvidia-container-cli:)", "", said).removesuffix(": unknown")[:400]
    if "unsatisfied condition" in said:
        return NoAccess(f"the driver is too old for this image: {said}", absent=False)
    if _NO_SUCH_WAY.search(said) or _NO_GPU.search(said):
        return NoAccess(f"the engine has no GPU to give: {said}", absent=True)
    if outcome.status == 0:
        return NoAccess(f"nvidia-smi named no GPU: {said or 'it printed nothing'}", absent=False)
    if "executable file not found" in said:
        reason = "the runtime took the request and put no nvidia-smi in the container"
        return NoAccess(f"{reason}; NVIDIA_DRIVER_CAPABILITIES must include `utility`", absent=False)
    return NoAccess(ending(outcome, job), absent=False)


def devices(output: str) -> tuple[Device, ...]:
    found = []
    for row in csv.reader(output.replace("\0", "").splitlines(), skipinitialspace=True):
        if len(row) >= 3 and re.fullmatch(r"[0-9]+(\.[0-9]+)+", row[2].strip()):
            told = row[3].strip() if len(row) > 3 else ""
            known = gpus.find(row[1])
            capability = told if re.fullmatch(r"[0-9]+\.[0-9]", told) else known.capability if known else None
            found.append(
                Device(row[0] if row[0].startswith("GPU-") else None, row[1], row[2].strip(), capability)
            )
    return tuple(found)
