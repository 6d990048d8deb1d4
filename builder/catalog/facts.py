"""The catalog's releases of TensorFlow, CUDA and cuDNN, oldest first."""

from dataclasses import dataclass
from datetime import date
from functools import cache
from typing import Any

from packaging.specifiers import SpecifierSet

from builder.catalog.code import Code, FatBinaries
from builder.catalog.load import table
from builder.model.wheel import Wheel
from builder.util import versions

ANY_GLIBC = "2.17"


@dataclass(frozen=True, slots=True)
class TensorFlow:
    version: str
    package: str | None  # None where there is no wheel
    released: date
    pythons: tuple[str, ...]
    glibc: str
    cuda: str  # the major.minor version that the release was built with
    cudnn: str  # the lowest version that the release accepts
    code: FatBinaries
    collectives: tuple[str, ...]  # NCCL and similar libraries, whose versions follow TensorFlow, not CUDA
    common: tuple[str, ...]  # large libraries that are identical in the wheels for every Python version
    caps: tuple[str, ...]  # upper bounds that keep dependencies at versions from the time of the release
    measured: Wheel | None = None  # where these facts are from, if not from the catalog

    @property
    def wheel_file(self) -> Wheel | None:
        """The user's own wheel, if TensorFlow comes from one."""
        return self.measured if self.measured and self.measured.file else None

    @property
    def id(self) -> str:
        """The version, with a suffix that tells a user's wheel from the published release."""
        return f"{self.version}-{self.wheel_file.sha256[:12]}" if self.wheel_file else self.version


@dataclass(frozen=True, slots=True)
class Cuda:
    version: str
    release: str
    driver: str
    compat_driver: str | None
    lowest: str
    highest: str
    unknown: tuple[str, ...]  # capabilities between `lowest` and `highest` that are newer than this release
    ptx_isa: str
    gcc: str | None
    glibc: str
    source: str | None
    packages: tuple[str, ...]
    ptxas: tuple[str, ...]
    code: Code | None  # the GPU code in cuBLAS, if it was measured

    def compiles_for(self, capability: str) -> bool:
        between = versions.key(self.lowest) <= versions.key(capability) <= versions.key(self.highest)
        return between and capability not in self.unknown

    def serves(self, capability: str) -> bool:
        """Whether the libraries have machine code for this GPU. Their PTX is of no use on a newer GPU."""
        if self.code:
            return self.code.serves(capability) == "native"
        gpu = versions.key(capability)
        return versions.key(self.lowest) <= gpu and gpu[0] <= versions.key(self.highest)[0]

    @property
    def nvcc_specs(self) -> tuple[str, ...]:
        """The conda-forge specs for nvcc and the runtime headers of this release or the nearest earlier."""
        return (
            "cuda-nvcc-impl",
            "cuda-cudart-dev",
            f"cuda-version>={versions.major(self.version)},<={self.version}",
        )


@dataclass(frozen=True, slots=True)
class Cudnn:
    version: str
    cuda: str  # a version, or a major version
    source: str
    code: Code
    glibc: str


def _code(row: dict[str, Any]) -> Code:
    return Code(tuple(row["native"]), tuple(row.get("ptx", ())), row.get("isa"))


@cache
def _within(version: str, bound: str) -> bool:
    """Whether `version` meets a `bound` like `>=2.19,<2.21`. A release candidate counts as its release."""
    return ".".join(map(str, versions.key(version) or (0,))) in SpecifierSet(bound)


@cache
def tensorflows() -> tuple[TensorFlow, ...]:
    published = table("tensorflow")
    releases = (
        TensorFlow(
            version,
            row.get("package"),
            date.fromisoformat(row["released"]),
            tuple(python for python in row["python"] if python not in table("rules")["retired_pythons"]),
            row.get("glibc", ANY_GLIBC),
            row["cuda"],
            row["cudnn"] if "." in row["cudnn"] else published["cudnn"][versions.line(version)],
            FatBinaries(tuple(map(_code, row["code"]))),
            collectives=tuple(row.get("collectives", ())),
            common=tuple(row.get("common", ())),
            caps=tuple(row.get("caps", ())),
        )
        for version, row in (published["source_only"] | table("measured/tensorflow")).items()
    )
    return tuple(sorted(releases, key=lambda release: versions.key(release.version)))


def tensorflow_release(version: str | None) -> TensorFlow | None:
    return next((release for release in tensorflows() if release.version == version), None)


def newest_of_line(version: str) -> TensorFlow | None:
    line = versions.line(version)
    return next((r for r in reversed(tensorflows()) if versions.line(r.version) == line), None)


@cache
def of_wheel(wheel: Wheel) -> TensorFlow:
    """Return a wheel as a release. What it does not state is taken from the catalog's same line."""
    known, cudnn = tensorflow_release(wheel.version) or newest_of_line(wheel.version), wheel.cudnn
    if "." not in cudnn:
        cudnn = known.cudnn if known and versions.major(known.cudnn) == cudnn else f"{cudnn}.0"
    return TensorFlow(
        version=wheel.version,
        package=wheel.package,
        released=wheel.released,
        pythons=wheel.pythons,
        glibc=wheel.glibc,
        cuda=wheel.cuda,
        cudnn=cudnn,
        code=FatBinaries(tuple(Code.of(kind.split()) for kind in wheel.code)),
        collectives=wheel.collectives,
        common=(),
        caps=known.caps if known else (),
        measured=wheel,
    )


@cache
def newest_before(asked: str) -> str | None:
    """If `asked` would be a later release than the catalog has, return the newest one before it."""
    known = [release.version for release in tensorflows()]
    newest = ([version for version in known if versions.within(version, versions.line(asked))] or known)[-1]
    return newest if versions.key(asked) > versions.key(newest) else None


@cache
def tensorflow_lines() -> tuple[str, ...]:
    return tuple(dict.fromkeys(versions.line(release.version) for release in tensorflows()))


@cache
def cudas() -> tuple[Cuda, ...]:
    def cuda(version: str, row: dict[str, Any]) -> Cuda:
        source = next((source for source in ("wheels", "conda", "installers") if source in row), None)
        measured = table("measured/cuda").get(version, {})
        return Cuda(
            version=version,
            release=row.get("release", version),
            driver=row["driver"],
            compat_driver=row.get("compat_driver"),
            lowest=row["capabilities"][0],
            highest=row["capabilities"][1],
            unknown=tuple(row.get("unknown", ())),
            ptx_isa=row["ptx_isa"],
            gcc=row.get("gcc"),
            glibc=measured.get("glibc", ANY_GLIBC),
            source=source,
            packages=tuple(row[source]) if source else (),
            ptxas=tuple(row.get("ptxas", ())),
            code=_code(measured) if measured else None,
        )

    return tuple(cuda(version, row) for version, row in table("cuda").items())


def cuda_release(version: str) -> Cuda | None:
    """Return this CUDA release, or else the nearest earlier release of the same major version."""
    earlier = [cuda for cuda in cudas() if versions.key(cuda.version) <= versions.key(version)]
    return earlier[-1] if earlier and versions.major(earlier[-1].version) == versions.major(version) else None


@cache
def cudnns() -> tuple[Cudnn, ...]:
    return tuple(
        Cudnn(row["version"], row["cuda"], row["from"], _code(row), row.get("glibc", ANY_GLIBC))
        for row in (*table("cudnn"), *table("measured/cudnn"))
    )


def limits(tensorflow: str) -> list[str]:
    return [rule["add"] for rule in table("rules")["limits"] if _within(tensorflow, rule["tensorflow"])]


def needs_driver(tensorflow: str) -> bool:
    return _within(tensorflow, table("rules")["needs_driver"])


def sdists() -> list[str]:
    return list(table("rules")["sdists"])


def needs_exact_cudnn(tensorflow: str) -> bool:
    return _within(tensorflow, table("tensorflow")["exact_cudnn"])


def jit_failure(tensorflow: str, cuda: str, capability: str) -> str | None:
    """Return the reason why JIT compilation is known to fail on this GPU, or None."""
    for rule in table("rules")["jit_failures"]:
        matches = _within(tensorflow, rule.get("tensorflow", "")) and _within(cuda, rule.get("cuda", ""))
        lowest, end = (versions.key(rule.get(key, "99")) for key in ("from_capability", "below_capability"))
        if matches and lowest <= versions.key(capability) < end:
            return str(rule["why"])
    return None


def ptxas_problem(tensorflow: str, ptxas: str) -> str | None:
    """Return the reason why this TensorFlow's XLA refuses or warns about this ptxas version, or None."""
    for rule in table("rules")["bad_ptxas"]:
        if _within(tensorflow, rule["tensorflow"]) and _within(ptxas, rule["ptxas"]):
            return str(rule["why"])
    return None


def source_predates(tensorflow: str, capability: str) -> bool:
    """Whether this GPU is too new for a source build of this TensorFlow."""
    rules = table("rules")["source_limits"]
    return any(_within(tensorflow, r["tensorflow"]) and _within(capability, r["capabilities"]) for r in rules)
