"""Collects facts about the engine and its images."""

import re

from builder.catalog import drivers, facts
from builder.checks import nvidia_smi
from builder.diagnose.api import findings
from builder.doctor import install
from builder.doctor.model import EngineFacts, HostCheck, HostRequirements
from builder.engine import client, container, disk
from builder.engine.client import ApiError, Engine
from builder.model import labels
from builder.util.cancellation import Cancellation
from builder.util.errors import BadInputError, HostError
from builder.util.text import quoted


def read() -> tuple[Engine | None, EngineFacts | HostCheck]:
    """Return a connection and the engine's facts, or None and a failed check if the connection fails."""
    try:
        with client.engine_errors():
            engine = client.connect()
            info = engine.api.info()
    except HostError as error:
        return None, HostCheck("engine", "failed", error.message, error.hint.splitlines()[0])
    remote = not re.match(r"http\+docker://local|https?://(localhost|127\.)", engine.api.base_url)
    return engine, EngineFacts(
        version=info.get("ServerVersion", "of an unknown version"),
        architecture=info.get("Architecture", "x86_64"),
        remote=remote,
        desktop="Docker Desktop" in info.get("OperatingSystem", ""),
        rootless=any("rootless" in option for option in info.get("SecurityOptions") or ()),
        runtimes=tuple(info.get("Runtimes") or ()),
        cdi=engine.is_podman or bool(info.get("CDISpecDirs")),
        podman=engine.is_podman,
        free_bytes=None if remote else disk.free_bytes(info),
    )


def image_requirements(engine: Engine | None, reference: str) -> HostRequirements:
    """Return what an image requires of the host, and try to run it with a GPU.

    The requirements come from this tool's labels or, for a third-party image, from NVIDIA_REQUIRE_CUDA.
    """
    if engine is None:
        return HostRequirements(reference, None, None, ())
    try:
        image = engine.image(reference) if reference else None
    except ApiError:  # the reference is malformed
        image = None
    if image is None:
        raise BadInputError(
            f"The engine has no image {quoted(reference, 200)}.",
            f"Pull or build it first; `{engine.program} images` lists the local images.",
        )
    config, image_labels = image.get("Config") or {}, client.labels_of(image)
    required = re.search(r"(?m)^NVIDIA_REQUIRE_CUDA=.*?cuda>=([0-9.]+)", "\n".join(config.get("Env") or ()))
    driver = next((cuda.driver for cuda in facts.cudas() if required and cuda.version == required[1]), None)
    trial = _try_gpu_container(engine, image["Id"])
    return HostRequirements(
        name=reference,
        tensorflow=image_labels.get(labels.TENSORFLOW),
        # NVIDIA_REQUIRE_CUDA may allow older drivers for some GPU brands, so a passing trial overrides it.
        min_driver=image_labels.get(labels.MIN_DRIVER) or (None if trial.status == "passed" else driver),
        capabilities=tuple(re.findall(r"[0-9]+\.[0-9]", image_labels.get(labels.GPUS, ""))),
        gpu_drivers=drivers.from_label(image_labels.get(labels.GPU_DRIVERS, "")),
        architecture=image.get("Architecture", "amd64"),
        trial=trial,
    )


def _try_gpu_container(engine: Engine, image: str) -> HostCheck:
    """Run nvidia-smi in a throwaway container of the image."""
    access = nvidia_smi.request_gpu(engine, lambda job: container.run(engine, image, job, Cancellation()))
    if isinstance(access, nvidia_smi.NoGpuAccess):
        if engine.is_podman and "unresolvable CDI" in access.reason:
            return HostCheck("container", "failed", access.reason, install.GENERATE_CDI)
        fix = next((fault.fix for fault in findings(access.reason)), "See the engine's log.")
        return HostCheck("container", "failed", access.reason, fix)
    names = ", ".join(dict.fromkeys(device.name for device in access.devices))
    return HostCheck(
        "container", "passed", f"nvidia-smi in the container sees {names} through {access.docker_options}"
    )
