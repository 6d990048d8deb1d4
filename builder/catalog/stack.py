"""The result of resolving: every version chosen, with the reason."""

from collections.abc import Mapping

from builder import versions
from builder.catalog.bases import Base
from builder.catalog.facts import Cuda, Cudnn, TensorFlow
from builder.catalog.gpus import Gpu, Service
from builder.catalog.toolchain import Toolchain
from builder.frozen import dataclass


@dataclass(frozen=True, slots=True)
class Problem:
    """Why a stack cannot work, and the matrix key to point at."""

    key: str
    message: str


@dataclass(frozen=True, slots=True)
class Choices:
    """What a lock holds still, whatever a newer catalog would prefer."""

    tensorflow: str
    python: str
    cuda: str
    cudnn: str
    base: str


@dataclass(frozen=True, slots=True)
class Stack:
    tensorflow: TensorFlow
    python: str
    cuda: Cuda
    cudnn: Cudnn
    base: Base
    gpus: Mapping[Gpu, Service]
    variant: str
    reasons: Mapping[str, str]
    problems: tuple[Problem, ...]
    toolchain: Toolchain | None = None  # for a source build

    @property
    def build(self) -> str:
        return "binary" if self.tensorflow.package else "source"

    @property
    def from_files(self) -> tuple[str, ...]:
        """Which of `cuda` and `cudnn` are unpacked from NVIDIA's own files."""
        sources = {"cuda": self.cuda.source, "cudnn": self.cudnn.source}
        return tuple(library for library, source in sources.items() if source in ("installers", "apt"))

    @property
    def name(self) -> str:
        return (
            f"tf{self.tensorflow.version}-py{self.python}-cuda{self.cuda.version}"
            f"-cudnn{versions.line(self.cudnn.version)}-{self.base.slug}"
            + "".join(f"-{word}" for word in (self.build, self.variant) if word not in ("binary", "runtime"))
        )

    @property
    def choices(self) -> Choices:
        return Choices(
            self.tensorflow.version, self.python, self.cuda.version, self.cudnn.version, self.base.reference
        )

    @property
    def _minor_compatible(self) -> bool:
        """Machine code runs on any driver of its CUDA's major version. PTX needs one as new as itself."""
        return self.cuda.compat_driver is not None and "jit" not in self.gpus.values()

    @property
    def min_driver(self) -> str:
        return (self._minor_compatible and self.cuda.compat_driver) or self.cuda.driver

    @property
    def driver_cuda(self) -> str:
        """The CUDA version that the lowest driver reports, for NVIDIA_REQUIRE_CUDA."""
        return f"{versions.major(self.cuda.version)}.0" if self._minor_compatible else self.cuda.version
