"""Compiles the sample against the image's own libraries, in a build that exports a folder and no image."""

import contextlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from builder.catalog import facts
from builder.checks import script
from builder.checks.image_facts import ImageFacts
from builder.checks.mnist.sample import UnavailableError
from builder.checks.runners import ApptainerRunner
from builder.checks.session import CheckSession
from builder.engine import apptainer, buildlog
from builder.engine.buildx import Buildx
from builder.engine.container import ContainerJob
from builder.lock.model import Packages
from builder.model.gpu import Gpu
from builder.network.settings import Network, public_conda_channel
from builder.render import jinja, templates
from builder.render.context import BaseImage
from builder.render.package_lists import conda_list
from builder.solve.conda import CondaForge
from builder.solve.python import UnsolvableError
from builder.solve.sets import OLDEST_GLIBC, Solver
from builder.util import scratch, versions
from builder.util.errors import HostError
from builder.util.files import cache_folder, fingerprint, read_tree, write_atomically

LINKED = ("cudart", "cublas", "cublasLt", "cudnn")
_HOW_TO_SUPPLY = "name an image that has it under /usr/local/cuda in `checks: {mnist_compiler: IMAGE}`"
_SAMPLE_STAGE = "compile"
OLDEST_CONDA_GCC = (7,)
_SECONDS = 1_800


class CompileError(Exception):
    """The sample does not build against this image."""


@dataclass(frozen=True)
class SampleBuilder:
    """The resources for a test-only build. The callables delay any download until the build needs it."""

    network: Network
    buildx: Callable[[], Buildx]
    base: Callable[[], BaseImage]
    tools: Packages | None = None  # the lock's tools, so that the build reuses the images' tools layer


@dataclass(frozen=True)
class _Recipe:
    specs: list[str]  # the conda packages of the compiler
    apt_gcc: str | None  # the version of GCC, if it must come from the image's distribution instead
    files: dict[str, str | bytes]  # the folder `sample`
    own_sample: str | None  # the image's copy of the sample, if that is used
    architectures: list[str]


def require_compiler(cuda: str, supplied: bool) -> None:
    if not supplied and versions.key(cuda) < (12,):
        raise UnavailableError(f"conda-forge has no nvcc for CUDA {cuda}; {_HOW_TO_SUPPLY}")


def compile_sample(
    session: CheckSession,
    sample_builder: SampleBuilder,
    sample: Path | None,
    compiler: str | None,
    gpus: Sequence[Gpu],
) -> dict[str, bytes]:
    """Return the compiled program, its data and FreeImage. Without `sample`, use the image's own copy."""
    image_facts, image = session.image_facts, session.under_test.reference
    if isinstance(session.runner, ApptainerRunner):
        return _compile_in_place(session, session.runner.image, sample_builder.network, sample, gpus)
    if image is None:
        raise UnavailableError(
            "a build cannot mount an image that has no name; name the image with `docker tag`"
        )
    toolkit = (compiler, "/usr/local/cuda") if compiler else (image, own_toolkit(image_facts))
    try:
        recipe = _recipe(image_facts, bool(toolkit[1]), sample, gpus)
        files = _context(sample_builder, recipe, image, toolkit if toolkit[1] else None)
        buildx = sample_builder.buildx()
    except HostError as error:
        raise UnavailableError(f"no compiler is available: {error.message}") from None
    lines: list[str] = []
    with scratch.folder() as folder:
        templates.write(files, folder / "context")
        built = buildx.build(folder / "context", ["--output", f"type=local,dest={folder}/out"], lines.append)
        session.log("\n".join(lines))
        if built:
            return read_tree(folder / "out", "mnist")
    reason = sample_builder.network.redact(" | ".join(buildlog.error_excerpt(lines)))
    if buildlog.failed_stage(lines) != _SAMPLE_STAGE:
        raise UnavailableError(f"no compiler is available: {reason}")
    raise CompileError(reason)


def _compile_in_place(
    session: CheckSession, image: apptainer.Image, network: Network, sample: Path | None, gpus: Sequence[Gpu]
) -> dict[str, bytes]:
    """Run the same script with no engine: in the image itself, with a compiler from the cache mounted."""
    image_facts, toolkit = session.image_facts, own_toolkit(session.image_facts)
    recipe = _recipe(image_facts, bool(toolkit), sample, gpus)
    if recipe.apt_gcc:
        raise UnavailableError(f"conda-forge has no GCC for CUDA {image_facts.cuda}; check it on an engine")
    specs = [*recipe.specs, "bzip2", "unzip", "xz"]
    try:
        compiler = CondaForge(network).install(specs, cache_folder("compilers") / fingerprint(specs)[:16])
    except (HostError, UnsolvableError) as error:
        hint = "run this once, with --mnist-cudnn, on a node that shares the cache and reaches conda-forge"
        raise UnavailableError(f"no compiler is available ({str(error).splitlines()[0]}); {hint}") from None
    source = "/run/sample" if sample else f"/run/image{recipe.own_sample}"
    start = ["sh", "-c", 'PATH=$PATH:/opt/compiler/bin exec sh /run/sample/compile.sh "$@"', "sh"]
    job = ContainerJob([*start, source, *recipe.architectures], _SECONDS)
    with scratch.folder(cache_folder("jobs")) as folder:
        templates.write(recipe.files, folder / "run")
        (folder / "run/image").symlink_to("/")
        if toolkit:
            (folder / "run/toolkit").symlink_to(toolkit)
        for name in ("work", "out"):
            (folder / name).mkdir()
        mounts = {f"/{name}": folder / name for name in ("run", "work", "out")}
        outcome = image.run(job, {**mounts, "/opt/compiler": compiler})
        session.log(outcome.output)
        if outcome.status == 0:
            return read_tree(folder / "out", "mnist")
    if outcome.refusal:
        raise UnavailableError(f"the compiler cannot be started: {outcome.refusal}")
    errors = [line.strip()[:300] for line in outcome.output.splitlines() if "error" in line]
    raise CompileError(" | ".join(errors[:3]) or script.describe_exit(outcome, job))


def own_toolkit(image_facts: ImageFacts) -> str | None:
    """Return the image's CUDA toolkit if it has NVIDIA's layout. Only that layout moves as one folder."""
    toolkit = image_facts.toolkit
    return toolkit if toolkit and toolkit.startswith("/usr/local/cuda") else None


def _recipe(image_facts: ImageFacts, has_toolkit: bool, sample: Path | None, gpus: Sequence[Gpu]) -> _Recipe:
    require_compiler(image_facts.cuda, supplied=has_toolkit)
    cuda = facts.cuda_release(image_facts.cuda)
    if cuda is None:
        raise UnavailableError(
            f"CUDA {image_facts.cuda} is newer than this build-images knows; upgrade build-images"
        )
    gcc = min(cuda.gcc or "12", "12", key=versions.key)
    # CUDA 8 and 9 reject every GCC on conda-forge, so their GCC must come from the image's distribution.
    from_apt = versions.key(gcc) < OLDEST_CONDA_GCC
    specs = ["freeimage", f"gxx_linux-64<={gcc}.99"]
    if not has_toolkit:
        specs += [*cuda.nvcc_specs, *(() if "cublas" in image_facts.headers else ("libcublas-dev",))]
    if "cudnn" not in image_facts.headers:
        cudnn = str(image_facts.libraries["cudnn"].version)
        specs.append(f"cudnn>={versions.major(cudnn)},<={versions.line(cudnn)}.99")
    targets = {gpu.capability.replace(".", "") for gpu in gpus if cuda.compiles_for(gpu.capability)}
    linked = (image_facts.libraries[key] for key in LINKED if key in image_facts.libraries)
    libraries = {library.name: library.file for library in linked}
    headers = {name: file for group in image_facts.headers.values() for name, file in group.items()}
    files: dict[str, str | bytes] = {
        "sample/compile.sh": templates.text("mnist/compile.sh"),
        "sample/from-image.txt": "".join(f"{name} {file}\n" for name, file in (libraries | headers).items()),
    }
    if sample:
        files |= read_tree(sample, "sample/source" if sample.is_dir() else "sample/archive")
    own_sample = None if sample else str(PurePosixPath(image_facts.samples[-1]).parents[1])
    architectures = sorted(targets or {cuda.highest.replace(".", "")}, key=int)
    return _Recipe(specs, gcc if from_apt else None, files, own_sample, architectures)


def _context(
    sample_builder: SampleBuilder, recipe: _Recipe, image: str, toolkit: tuple[str, str | None] | None
) -> dict[str, str | bytes]:
    """Return the files of the build context that compiles the sample."""
    network, tools = sample_builder.network, sample_builder.tools
    return {
        **templates.scripts(),
        **recipe.files,
        "packages/tools.txt": conda_list(tools) if tools else _package_list(network, None),
        "packages/compiler.txt": "" if recipe.apt_gcc else _package_list(network, recipe.specs),
        "Dockerfile": jinja.render(
            "mnist/Dockerfile.j2",
            base=sample_builder.base().reference,
            conda_channel=public_conda_channel(),
            image=image,
            toolkit=toolkit,
            apt_gcc=recipe.apt_gcc,
            own_sample=recipe.own_sample,
            architectures=recipe.architectures,
        ),
    }


def _package_list(network: Network, specs: list[str] | None) -> str:
    """Return the conda package list, with hashes, for `specs`. None means the installer tools.

    The list is cached, so that the layer that installs it stays cached too.
    """
    path = cache_folder("compilers") / f"{fingerprint(specs)[:16]}.json"
    with contextlib.suppress(OSError, ValueError):
        return str(json.loads(path.read_bytes()))
    solver = Solver(network, {})
    try:
        text = conda_list(solver.conda.solve(specs, OLDEST_GLIBC) if specs else solver.tools())
    except UnsolvableError as error:
        raise UnavailableError(f"conda-forge has no compiler that fits ({error}); {_HOW_TO_SUPPLY}") from None
    write_atomically(path, json.dumps(text))
    return text
