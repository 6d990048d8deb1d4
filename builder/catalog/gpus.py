"""GPUs by name or compute capability, and which code runs on which."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Literal

from builder import versions
from builder.catalog.load import table
from builder.frozen import dataclass

Service = Literal["native", "jit"]

# Real capabilities that none of the named GPUs has.
_UNNAMED = ("2.0", "2.1", "3.2", "5.3", "6.2", "7.2", "8.7")


@dataclass(frozen=True, slots=True)
class Gpu:
    name: str
    capability: str

    def __str__(self) -> str:
        if self.name == self.capability:
            return f"compute capability {self.capability}"
        return f"{self.name} (compute capability {self.capability})"


@dataclass(frozen=True, slots=True)
class Code:
    """The architectures that a library holds machine code and PTX for."""

    native: tuple[str, ...]
    ptx: tuple[str, ...] = ()

    @classmethod
    def of(cls, architectures: Iterable[str]) -> "Code":
        """From names like `sm_86`, `sm_90a` and `ptx_90`."""
        found = [match for name in architectures if (match := re.fullmatch(r"(sm|ptx)_(\d+)(\d[af]?)", name))]
        return cls(*(tuple(f"{m[2]}.{m[3]}" for m in found if m[1] == kind) for kind in ("sm", "ptx")))

    def serves(self, capability: str) -> Service | None:
        return _service(self.native, self.ptx, capability)


@lru_cache(maxsize=4096)
def _service(native: tuple[str, ...], ptx: tuple[str, ...], capability: str) -> Service | None:
    gpu = versions.key(capability)

    def runs(code: str, across_generations: bool) -> bool:
        target = versions.key(code)
        if code.endswith("a"):  # it uses features of that very GPU
            return target == gpu
        return target <= gpu and (target[0] == gpu[0] or (across_generations and not code.endswith("f")))

    if any(runs(code, False) for code in native):
        return "native"
    return "jit" if any(runs(code, True) for code in ptx) else None


def names() -> list[str]:
    return list(table("gpus")["capabilities"])


def is_arm(gpu: Gpu) -> bool:
    return gpu.name in table("gpus")["arm"] or gpu.capability == "12.1"


@cache
def capabilities() -> tuple[str, ...]:
    """Every capability that a GPU in an amd64 machine has."""
    found = {c for name, c in table("gpus")["capabilities"].items() if not is_arm(Gpu(name, c))}
    return tuple(sorted(found, key=versions.key))


def normalise(text: str) -> str:
    return re.sub(r"nvidia|geforce|tesla|quadro|grid|[^a-z0-9]", "", text[:200].lower())


def find(text: str) -> Gpu | None:
    """`RTX 4090`, `rtx-4090`, `NVIDIA A100-SXM4-80GB`, `8.9` and `sm_89` are all understood."""
    known: dict[str, str] = table("gpus")["capabilities"]
    word = text.strip().lower()
    if match := re.fullmatch(r"(?:(?:sm|compute|cc)[_ -]?)?([0-9]{1,2})\.?([0-9])[af]?", word):
        capability = f"{match[1]}.{match[2]}"
        return Gpu(capability, capability) if capability in (*known.values(), *_UNNAMED) else None
    # Words that tell apart boards with the same chip.
    word = re.sub(
        r"\b(sxm[0-9]?|pcie|nvl|[0-9]{1,3} ?gb|hbm[0-9]e?|super|laptop|gpu|generation|blackwell|edition)\b",
        "",
        word[:200],
    )
    word = re.sub(r"(with )?max-q( design)?|-[0-9]{1,2}[abcq]$", "", word)  # laptops, and virtual slices
    name = normalise(word)
    for candidate in (name, name.removesuffix("ti"), f"rtx{name}", f"gtx{name}"):
        if candidate in known:
            return Gpu(name if name.startswith(candidate) else candidate, known[candidate])
    return None
