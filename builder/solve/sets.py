"""Decides which package sets an image needs, and solves each set."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

from builder.catalog import facts, toolchain
from builder.catalog.load import table
from builder.catalog.stack import Stack
from builder.lock.model import Package, Packages, cuda_set
from builder.network.settings import Network
from builder.plan.image import Image
from builder.plan.requirements import PackageRequest
from builder.solve import python
from builder.solve.conda import CondaForge
from builder.solve.problem import Problem, Resolver
from builder.sources.installers.installer_provider import InstallerProvider
from builder.sources.packages.fetch import Fetcher
from builder.sources.tensorflow import bazel
from builder.util import versions
from builder.util.once import Once

# The tools must run on every base, so they are solved for the oldest glibc that conda-forge builds for.
OLDEST_GLIBC = "2.17"
# From 2.28 on, NVIDIA's wheels have one file for every glibc.
_NVIDIA_GLIBC = "2.28"
# Dependencies of conda's Python that no build script uses.
_NOT_FOR_TOOLS = {"tk", "ncurses", "readline", "tzdata", "libsqlite", "ld_impl_linux-64"}


@dataclass(frozen=True)
class PackageSet:
    """A set of packages to solve. The name encodes every input, so images can share sets by name."""

    name: str
    matrix_key: str  # the key that the error points at if the set cannot be solved
    solve: Callable[[], Packages]


def tensorflow_set_name(stack: Stack) -> str:
    """The set of TensorFlow and its dependencies, which this stack's images share unless they have a date."""
    glibc = python.platform_glibc(stack.base.glibc)
    return f"{_family(stack)}glibc{glibc}{'-dependencies' if stack.toolchain else ''}"


def _family(stack: Stack) -> str:
    return f"tensorflow-{stack.tensorflow.id}-py{stack.python}-"


def python_specs(stack: Stack) -> list[str]:
    # Pinning the ABI excludes PyPy and free-threaded builds, for which TensorFlow has no wheels.
    line = versions.line(stack.python)
    if versions.key(line) < (3, 6):
        return [f"python={stack.python}"]
    abi = f"*_cp{line.replace('.', '')}" + ("m" if versions.key(line) < (3, 8) else "")
    return [f"python={stack.python}", f"python_abi {line}.* {abi}"]


class Solver:
    def __init__(self, network: Network, sets: Mapping[str, Packages]) -> None:
        """The caller adds to `sets` while solving. Versions already in it are preferred to newer ones."""
        self.network = network
        self.conda = CondaForge(network)
        self.sets = sets
        self.libraries: dict[str, PackageSet] = {}
        self.known_metadata: python.KnownMetadata = {}
        self._once = Once()

    def tools(self) -> Packages:
        # Only the .tar.bz2 build of micromamba can be unpacked with the programs that every base has.
        micromamba = self.conda.solve(["micromamba>=2"], OLDEST_GLIBC, only="micromamba", tarballs=True)
        rest = self.conda.solve(["python=3.12", "python-isal", "uv"], OLDEST_GLIBC)
        return micromamba + tuple(package for package in rest if package.name not in _NOT_FOR_TOOLS)

    def required_sets(self, image: Image, say: Callable[[str], None]) -> dict[str, PackageSet]:
        """Return the package set of each layer but the user's additions, in the order of installation."""
        stack = image.stack
        cuda, cudnn, release = stack.cuda, stack.cudnn, stack.tensorflow
        glibc = python.platform_glibc(stack.base.glibc)
        tensorflow = tensorflow_set_name(stack)
        layers = {
            "cuda": PackageSet(cuda_set(cuda), "cuda", lambda: self._cuda(stack)),
            "cudnn": PackageSet(
                f"cudnn-{cudnn.version}-cuda{cudnn.cuda}-{cudnn.source}", "cudnn", lambda: self._cudnn(stack)
            ),
        }
        for library in stack.from_files:
            provider = InstallerProvider(image, library, self.network, say)
            # Each distribution has an apt repository of its own.
            asked = provider.library_request
            origin = f"apt-{stack.base.slug}" if asked.source == "apt" else asked.origin
            name = f"{layers[library].name.rpartition('-')[0]}-{origin or 'installers'}"
            layers[library] = PackageSet(name, library, provider.solve)
        for library in ("cuda", "cudnn"):
            if getattr(stack, library).source == "base":
                del layers[library]
        if release.collectives and versions.major(cuda.version) == versions.major(release.cuda):
            layers["collectives"] = PackageSet(
                f"collectives-tf{release.id}", "tensorflow", lambda: self._wheels(release.collectives)
            )
        if release.common and stack.build == "binary" and stack.variant != "devel":
            layers["libraries"] = self._libraries(stack)
        layers["python"] = PackageSet(
            f"python-{stack.python}-glibc{glibc}",
            "python",
            lambda: self.conda.solve(python_specs(stack), glibc),
        )
        layers["tensorflow"] = PackageSet(tensorflow, "tensorflow", lambda: self.tensorflow(stack))
        if wheel := release.wheel_file:
            package = Package(wheel.package, wheel.version, (wheel.sha256,), download=wheel.file)
            layers["wheel"] = PackageSet(f"wheel-{release.id}", "wheel", lambda: (package,))
        if image.recipe:
            layers |= self._source_build_sets(image, tensorflow, say)
        if stack.variant == "devel" and cuda.source == "wheels":
            layers["nvcc"] = PackageSet(
                f"nvcc-{cuda.version}", "variant", lambda: self.conda.solve(cuda.nvcc_specs, OLDEST_GLIBC)
            )
        if stack.needs_ptxas:
            ptxas = table("rules")["good_ptxas"]
            layers["ptxas"] = PackageSet(
                f"ptxas-{ptxas.partition('==')[2]}", "cuda", lambda: self._wheels((ptxas,))
            )
        return layers

    def _libraries(self, stack: Stack) -> PackageSet:
        """Return the set for TensorFlow's native libraries, which images share across Python versions.

        The libraries come from the wheel for the first image's Python, for as long as that set stays locked.
        """
        release = stack.tensorflow
        family = f"libraries-tf{release.version}-py"
        locked = next((name for name in self.sets if name.startswith(family)), family + stack.python)
        wheel = f"{release.package}=={release.version}"
        solve = partial(self._wheels, (wheel,), stack.python, stack.base.glibc)
        return self.libraries.setdefault(family, PackageSet(locked, "tensorflow", solve))

    def _source_build_sets(
        self, image: Image, dependencies: str, say: Callable[[str], None]
    ) -> dict[str, PackageSet]:
        assert image.recipe
        stack, recipe, tools = image.stack, image.recipe, image.recipe.tools

        def from_conda(name: str, *specs: str) -> PackageSet:
            return PackageSet(name, "build", lambda: self.conda.solve(specs, OLDEST_GLIBC))

        java = toolchain.row("java", tools.bazel)
        name, specs = f"java-{java}", [f"openjdk={java}", "patchelf"]
        if tools.bazel_from == "conda":
            name, specs = f"bazel-{tools.bazel}", [*specs, f"bazel=={tools.bazel}"]
        if not recipe.since("0.12"):
            name, specs = f"{name}-swig", [*specs, "swig=3.0"]
        layers = {"bazel": from_conda(name, *specs)}
        if tools.bazel_from != "conda":
            name = f"bazel-{tools.bazel}-{image.request.version_request.bazel.origin or 'release'}"
            layers[bazel.LAYER] = PackageSet(name, "source", lambda: bazel.solve(image, self.network, say))
        if clang := tools.clang:
            layers["clang"] = from_conda(f"clang-{clang}", f"clang=={clang}", f"lld={versions.major(clang)}")
        if not recipe.hermetic and stack.cuda.source == "wheels":
            toolkit = (*stack.cuda.nvcc_specs, *table("source")["toolkit"])
            layers["toolkit"] = from_conda(f"toolkit-{stack.cuda.version}", *toolkit)
        if stack.python.startswith("2.") and recipe.since("1.14"):  # its code generators import `builtins`
            layers["build-pip"] = PackageSet(
                f"{dependencies}-future",
                "build",
                lambda: tuple(p for p in self._tensorflow(stack, ("future",)) if p.name == "future"),
            )
        return layers

    def _wheels(self, pins: tuple[str, ...], version: str = "3.12", glibc: str = _NVIDIA_GLIBC) -> Packages:
        """Lock these wheels without their dependencies. NVIDIA's suit every `version` of Python."""
        uv = python.Uv(self.network, version, glibc, ("--no-deps", "--only-binary", ":all:"))
        return tuple(release.package for release in uv.resolve(pins))

    def _cuda(self, stack: Stack) -> Packages:
        if stack.cuda.source == "wheels":
            return self._wheels(stack.cuda.packages)
        toolkit = self.conda.solve(stack.cuda.packages, OLDEST_GLIBC, only="cudatoolkit")
        return toolkit + self._wheels(stack.cuda.ptxas) if stack.cuda.ptxas else toolkit

    def _cudnn(self, stack: Stack) -> Packages:
        cudnn = stack.cudnn
        if cudnn.source == "wheels":
            return self._wheels((f"nvidia-cudnn-cu{cudnn.cuda}=={cudnn.version}",))
        specs = [f"cudnn=={cudnn.version}", f"cudatoolkit={cudnn.cuda}"]
        return self.conda.solve(specs, OLDEST_GLIBC, only="cudnn")

    def locked_packages(self, prefix: str) -> Packages:
        names = list(self.sets)  # a copy, because other threads add to the mapping
        # TensorFlow's own set comes last, so that its versions win over those of an addition.
        matching = sorted((name for name in names if name.startswith(prefix)), key=len, reverse=True)
        return tuple(package for name in matching for package in self.sets[name])

    def tensorflow(self, stack: Stack) -> Packages:
        name = tensorflow_set_name(stack)
        return self.sets.get(name) or self._once(name, lambda: self._tensorflow(stack))

    def _tensorflow(self, stack: Stack, also: tuple[str, ...] = ()) -> Packages:
        # The image has no compiler, so prefer a version with a wheel to a newer version without one.
        preferred = self.locked_packages(_family(stack))
        problem = Problem(stack, preferred=preferred, also=also, options=("--only-binary", ":all:"))
        if stack.tensorflow.measured and not stack.tensorflow.caps:
            # The catalog has no upper bounds for its dependencies, and later releases often break TensorFlow.
            problem = replace(problem, as_of=stack.tensorflow.released, later_dates={"pip": None})
        resolver = Resolver(self.conda, Fetcher(PackageRequest(), self.network, print), self.known_metadata)
        while True:
            try:
                return tuple(release.package for release in resolver.solve(problem))
            except python.UnsolvableError as error:
                need_sdist = [
                    n for n in facts.sdists() if n in error.explanation and n not in problem.options
                ]
                if need_sdist:
                    problem = replace(problem, options=(*problem.options, "--no-binary", need_sdist[0]))
                elif problem.as_of:  # for example, the index gives no dates
                    problem = replace(problem, as_of=None)
                else:
                    raise
