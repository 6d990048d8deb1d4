"""The checks that need a GPU."""

from contextlib import AbstractContextManager
from dataclasses import replace

from builder import turns, versions
from builder.catalog import facts
from builder.catalog.gpus import Code
from builder.checks import nvidia_smi, script
from builder.checks.container import Job, Outcome
from builder.checks.model import Verdict
from builder.checks.nvidia_smi import Access, Device, NoAccess
from builder.checks.session import Session, Subject
from builder.files import cache_folder, fingerprint
from builder.frozen import dataclass

SECONDS = 1_800  # a GPU that is served by JIT compilation takes minutes to start


@dataclass(frozen=True)
class Grant:
    """The GPU that an image's checks run on."""

    access: Access
    device: Device

    def given_to(self, job: Job) -> Job:
        chosen = (
            {"CUDA_VISIBLE_DEVICES": self.device.uuid}
            if self.device.uuid and len(self.access.devices) > 1
            else {}
        )
        return replace(job, gpu=self.access.settings, variables={**job.variables, **chosen})


def find(session: Session, judge_driver: bool = True) -> tuple[Verdict, Grant | None]:
    """The verdict of the `nvidia-smi` check, and the GPU if it passed."""
    access = nvidia_smi.reach((session.gpu_host or session).engine, session.run)
    if isinstance(access, NoAccess):
        return Verdict("not-run" if access.absent else "failed", access.reason), None
    subject = session.subject
    if subject.min_driver is None and not session.survey.obstacle():
        cuda = facts.cuda_release(session.survey.cuda)
        subject = replace(subject, min_driver=(cuda.compat_driver or cuda.driver) if cuda else None)
    return choose(subject if judge_driver else replace(subject, min_driver=None), access)


def choose(subject: Subject, access: Access) -> tuple[Verdict, Grant | None]:
    driver, lowest = access.devices[0].driver, subject.min_driver
    if lowest and versions.key(driver) < versions.key(lowest):
        return Verdict("failed", f"driver {driver} is too old: this image needs {lowest} or later"), None
    claimed = Code(tuple(gpu.capability for gpu in subject.gpus))
    for device in access.devices:
        if device.capability is None or not subject.gpus or claimed.serves(device.capability):
            return Verdict("passed", f"{device.name}, driver {driver}, through {access.way}"), Grant(
                access, device
            )
    there = ", ".join(dict.fromkeys(f"{device.name} ({device.capability})" for device in access.devices))
    return Verdict(
        "not-run", f"this host has {there}, and the image is for {', '.join(claimed.native)}"
    ), None


def turn(session: Session, device: Device) -> AbstractContextManager[bool]:
    """One check at a time on a device, across threads and across runs of the tool."""
    path = cache_folder("turns") / f"{fingerprint(device.uuid)[:16]}.lock"
    return turns.turn(path, lambda: None, session.cancellation)


def run(session: Session, grant: Grant, job: Job) -> Outcome:
    with turn(session, grant.device):
        return session.run(grant.given_to(job))


def compute(session: Session, grant: Grant, operation: str) -> Verdict:
    job = script.job("compute", SECONDS, {"operation": operation, "device": "GPU"})
    return script.verdict(run(session, grant, job), job)
