"""What the command line asks of a run."""

from typing import Literal

from builder.errors import BadInputError
from builder.frozen import dataclass

GpuMode = Literal["auto", "require", "skip"]


@dataclass(frozen=True)
class Options:
    jobs: int
    gpu: GpuMode
    gpu_host: str | None = None
    locked: bool = False
    refresh: bool = False
    rebuild: bool = False
    push: bool = False
    allow_audited: bool = False
    builder: str | None = None

    def __post_init__(self) -> None:
        if self.allow_audited and not self.push:
            raise BadInputError("--allow-audited means nothing without --push.", "Add --push, or drop it.")
        if self.gpu_host and not self.use_gpu:
            raise BadInputError("--gpu-host and `--gpu skip` do not go together.", "Use one of them.")

    @property
    def use_gpu(self) -> bool:
        return self.gpu != "skip"
