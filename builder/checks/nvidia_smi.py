"""Requests a GPU from the engine, and parses what nvidia-smi reports about the GPU."""

import csv
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from builder.catalog import gpus
from builder.checks.script import describe_exit
from builder.engine import container
from builder.engine.client import Engine
from builder.engine.container import ContainerJob, ContainerResult

COMMAND = ["nvidia-smi", "--query-gpu=uuid,name,driver_version,compute_cap", "--format=csv,noheader"]
OLD_COMMAND = [word.removesuffix(",compute_cap") for word in COMMAND]  # drivers before 510 lack that field
JOB = ContainerJob(COMMAND, 120)

# The engine does not support this way of requesting a GPU, so another way may work.
_UNSUPPORTED_WAY = re.compile(
    r"could not select device driver|unresolvable CDI|no known GPU vendor|unknown (or invalid )?runtime", re.I
)
# The host's CDI spec names a file that a driver update has removed.
_STALE_CDI = re.compile(
    r"CDI host device|(mount|stat).*(lib(cuda|nvidia|EGL|GL)|/dev/nvidia|/wsl/).*no such file", re.I
)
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
class GpuAccess:
    docker_options: str  # the `docker run` options that request the GPU
    settings: dict[str, Any]
    devices: tuple[Device, ...]
    selector: str = "all"  # the value for NVIDIA_VISIBLE_DEVICES
    shows_several: bool = False  # whether a container sees several GPUs, even if it requested only one


@dataclass(frozen=True)
class NoGpuAccess:
    reason: str
    for_all: bool = True  # True if no image can get a GPU; False if this image requires a newer driver


def podman_options(device: str | None = None) -> str:
    """Return the `podman run` options for a GPU. SELinux would deny access to the GPU's device files."""
    return f"--device nvidia.com/gpu={device or 'all'} --security-opt label=disable"


def _ways(engine: Engine, device: str | None) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield each way to request a GPU from this engine, as `docker run` options and as API settings."""
    name = f"nvidia.com/gpu={device or 'all'}"
    if engine.is_podman:
        yield podman_options(device), container.cdi_request(name)
        return
    yield f"--gpus {f'device={device}' if device else 'all'}", container.gpu_request(device)
    if engine.settings.get("CDISpecDirs"):
        yield f"--device {name}", container.cdi_request(name)
    if "nvidia" in engine.settings.get("Runtimes", {}):
        yield (
            "--runtime nvidia" + (f" -e NVIDIA_VISIBLE_DEVICES={device}" if device else ""),
            {"runtime": "nvidia"},
        )


def request_gpu(
    engine: Engine, run: Callable[[ContainerJob], ContainerResult], device: str | None = None
) -> GpuAccess | NoGpuAccess:
    """Try each way to request the engine's GPUs, or only `device`, until nvidia-smi runs in a container."""
    failures: list[NoGpuAccess] = []
    # Override the image's own variables, so that only the host can cause a failure here.
    variables = {"NVIDIA_VISIBLE_DEVICES": device or "all", "NVIDIA_DRIVER_CAPABILITIES": "compute,utility"}
    for way, settings in _ways(engine, device):
        job = replace(JOB, variables=variables, gpu=settings)
        refusal = engine.unsupported_gpu_requests.get(way)
        outcome = ContainerResult("", refusal=refusal) if refusal else query(run, job)
        if outcome.refusal and is_unsupported(outcome.refusal):
            engine.unsupported_gpu_requests[way] = outcome.refusal
        if outcome.status != 0 or not (visible := devices(outcome.output)):
            failures.append(_failure(outcome, job))
        elif chosen := _matching_devices(visible, device):
            return GpuAccess(way, settings, chosen, device or "all", len(visible) > 1)
        else:
            failures.append(NoGpuAccess(f"this host has no GPU {device}"))
    return min(failures, key=lambda failure: (failure.for_all, is_unsupported(failure.reason)))


def is_unsupported(reason: str) -> bool:
    """Whether the engine knew no such request. `request_gpu` gives this reason only if it has no other."""
    return bool(_UNSUPPORTED_WAY.search(reason))


def _matching_devices(visible: tuple[Device, ...], device: str | None) -> tuple[Device, ...]:
    """Return the GPUs that match `device`. If the runtime cannot hide GPUs (WSL), nvidia-smi lists all."""
    if device and device.startswith("GPU-"):
        return tuple(gpu for gpu in visible if (gpu.uuid or "").startswith(device))
    if device and device.isdigit() and len(visible) > 1:
        return visible[int(device) :][:1]
    return visible


def query(run: Callable[[ContainerJob], ContainerResult], job: ContainerJob) -> ContainerResult:
    outcome = run(job)
    is_old_driver = outcome.status and "compute_cap" in outcome.output
    return run(replace(job, command=OLD_COMMAND)) if is_old_driver else outcome


def _failure(outcome: ContainerResult, job: ContainerJob) -> NoGpuAccess:
    output = outcome.refusal or " ".join(outcome.output.split())
    # The runtime's own message comes last, after several prefixes that the engine adds.
    message = re.sub(r".*(?=nvidia-container-cli:)", "", output).removesuffix(": unknown")[-400:]
    if "unsatisfied condition" in message:
        return NoGpuAccess(f"the host's driver is too old for this image: {message}", for_all=False)
    if _UNSUPPORTED_WAY.search(message) or _NO_GPU.search(message):
        return NoGpuAccess(f"the engine has no GPU to give: {message}")
    if _STALE_CDI.search(message) and "nvidia-container-cli" not in message:
        return NoGpuAccess(
            f"the host's CDI spec is stale, and `nvidia-ctk cdi generate` renews it: {message}"
        )
    if outcome.status == 0:
        return NoGpuAccess(f"nvidia-smi named no GPU: {message or 'it printed nothing'}")
    if "executable file not found" in message:
        return NoGpuAccess(
            "the host has no nvidia-smi: its runtime took the request and put none in the container"
        )
    return NoGpuAccess(f"the host's GPU cannot be used: {describe_exit(outcome, job)}")


def devices(output: str) -> tuple[Device, ...]:
    """Parse the CSV output of `nvidia-smi --query-gpu`."""
    parsed = []
    for row in csv.reader(output.replace("\0", "").splitlines(), skipinitialspace=True):
        if len(row) >= 3 and re.fullmatch(r"[0-9]+(\.[0-9]+)+", row[2].strip()):
            reported = row[3].strip() if len(row) > 3 else ""
            known = gpus.find(row[1])
            capability = (
                reported if re.fullmatch(r"[0-9]+\.[0-9]", reported) else known.capability if known else None
            )
            parsed.append(
                Device(row[0] if row[0].startswith("GPU-") else None, row[1], row[2].strip(), capability)
            )
    return tuple(parsed)
