"""Compares a lock with a plan, and updates only the entries that are out of date."""

import sysconfig
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from builder.catalog import facts
from builder.catalog.bases import Base
from builder.lock.hashes import PYTHON_LAYERS, allowed_hashes, lines_for
from builder.lock.model import TOOLS, Lock, LockedImage, Packages, cuda_set, wheel_key
from builder.model.dependencies import Dependency
from builder.network.settings import Network
from builder.plan.image import Image
from builder.plan.planner import Plan
from builder.solve import conflicts
from builder.solve.additions import AdditionsLocker, LockedAdditions, has_additions
from builder.solve.python import UnsolvableError
from builder.solve.sets import PackageSet, Solver
from builder.sources.installers import installer_provider
from builder.sources.tensorflow import source_provider as sources
from builder.util.cancellation import thread_pool
from builder.util.errors import Diagnostic, DiagnosticsError, HostError
from builder.util.text import counted, listed

_WORKERS = 8  # conda solves run one at a time, so leave enough threads for the other sets


def stale_reason(plan: Plan) -> str | None:
    """Return why the lock does not match the matrix, or None if it matches."""
    if plan.lock is None:
        return "does not exist"
    locked = plan.lock.by_request()
    commits = {None, *plan.lock.sources}
    missing = [
        image for image in plan.images if image.lock_key not in locked or image.source_key not in commits
    ]
    if missing:
        more = f" and {len(missing) - 1:,} more" if len(missing) > 1 else ""
        return f"has no entry for {missing[0].name} (line {missing[0].request.line}){more}"
    if extra := locked.keys() - {image.lock_key for image in plan.images}:
        return f"holds {counted(len(extra), 'image')} that the matrix no longer has"
    if commits - {None, *(image.source_key for image in plan.images)}:
        return "holds a commit that the matrix no longer asks for"
    return None


def with_bad_ptxas(plan: Plan) -> list[Image]:
    """Return the images whose TensorFlow rejects, or warns about, the ptxas that the lock gives them."""
    lock = plan.lock or Lock()
    entries = lock.by_request()

    def is_bad(image: Image) -> bool:
        if image.stack.needs_ptxas:
            return image.lock_key in entries and "ptxas" not in entries[image.lock_key].layers
        packages = lock.sets.get(cuda_set(image.stack.cuda), ())
        pinned = (package.version for package in packages if package.name.startswith("nvidia-cuda-nvcc"))
        return any(facts.ptxas_problem(image.stack.tensorflow.version, version) for version in pinned)

    return list(filter(is_bad, plan.images))


def require_hashes(images: Iterable[Image], lock: Lock) -> None:
    """Reject a lock whose files do not match the `--hash` options in the user's requirements."""
    entries = lock.by_request()
    diagnostics: dict[Dependency, Diagnostic] = {}
    for image in (image for image in images if image.packages.hashes):
        for package in lock.packages(entries[image.lock_key], *PYTHON_LAYERS):
            lines = lines_for(package, image.packages.hashes)
            if lines and not allowed_hashes(package, lines):
                message = f"No file of {package.name} {package.version} for {image.name} has this hash."
                hint = f"The index has sha256:{package.sha256[0]}. Add it with `--hash` only if you trust it."
                diagnostics.setdefault(lines[0], lines[0].diagnostic(message, hint))
    if diagnostics:
        raise DiagnosticsError(diagnostics.values())


def update(
    plan: Plan, network: Network, pin: Callable[[Base], str | None], say: Callable[[str], None]
) -> Lock:
    """Return a lock that matches the plan. `pin` looks up each base digest that the old lock lacks."""
    old = plan.lock or Lock()
    entries = old.by_request()
    # A `libraries` set holds one Python's wheel. New images share that set only while an image that
    # already uses it remains in the matrix.
    requests = {image.lock_key[0] for image in plan.images}
    still_used = {image.layers.get("libraries") for image in old.images if image.request in requests}
    dropped = {image.layers.get("libraries") for image in old.images} - still_used
    bad_ptxas = with_bad_ptxas(plan)
    dropped |= {cuda_set(image.stack.cuda) for image in bad_ptxas if not image.stack.needs_ptxas}
    sets = {name: packages for name, packages in old.sets.items() if name not in dropped}
    for image in bad_ptxas:
        entries.pop(image.lock_key, None)
    missing = [image for image in plan.images if image.lock_key not in entries]
    installer_provider.require(missing)
    sources.require(missing)
    commits = sources.commits(plan.images, old.sources, network)
    if missing:
        entries |= _solve(missing, old, sets, network, say)
    images = tuple({image.lock_key: entries[image.lock_key] for image in plan.images}.values())
    bases = {image.stack.base.reference: image.stack.base for image in plan.images}
    used = {TOOLS, *(name for image in images for name in image.layers.values())}
    used |= {package.build for name in used for package in sets[name] if package.build}
    version_requests = (image.request.version_request for image in plan.images)
    return Lock(
        images,
        {reference: old.bases.get(reference) or pin(base) for reference, base in bases.items()},
        {name: packages for name, packages in sets.items() if name in used},
        commits,
        {wheel_key(asked): asked.measured for asked in version_requests if asked.measured},
    )


def _shadowing_diagnostic(
    image: Image, layers: Mapping[str, str], sets: Mapping[str, Packages]
) -> Diagnostic | None:
    own = tuple(
        p for layer in ("cuda", "cudnn", "collectives") if layer in layers for p in sets[layers[layer]]
    )
    wheels = conflicts.shadowing(image.stack, sets[layers["pip"]], own) if "pip" in layers else []
    if not wheels:
        return None
    wheels.sort(key=lambda package: "cudnn" not in package.name)
    named = [f"{package.name} {package.version}" for package in wheels[:3]]
    more = [f"{len(wheels) - 3} more"] if len(wheels) > 3 else []
    return image.request.diagnostic(
        "pip",
        f"The Python packages bring {listed([*named, *more])}, which TensorFlow would load in place of the"
        f" image's own libraries (CUDA {image.stack.cuda.version}, cuDNN {image.stack.cudnn.version}).",
        "Remove the package that needs them, or use its CPU build."
        " To change the image's own versions, set `cuda:` and `cudnn:`.",
    )


def _solve(
    images: list[Image], old: Lock, sets: dict[str, Packages], network: Network, say: Callable[[str], None]
) -> dict[tuple[str, tuple[str, ...]], LockedImage]:
    """Solve the sets that these images need and `sets` lacks, add them to it, and return the entries."""
    diagnostics: list[Diagnostic] = []
    say(f"Locking {counted(len(images), 'image')}")
    solver, previous = Solver(network, sets), {entry.request: entry for entry in old.images}
    # find_uv_bin() reads these variables. Before Python 3.12, a second thread can see them half loaded.
    sysconfig.get_config_vars()

    @contextmanager
    def collecting_errors(image: Image, key: str, name: str) -> Iterator[None]:
        """Add the block's errors to `diagnostics`. If `name` is unsolvable, point at this matrix key."""
        try:
            yield
        except DiagnosticsError as error:
            diagnostics.extend(error.diagnostics)
        except UnsolvableError as error:
            hint = "Check that the index carries this version."
            if name.startswith("bazel-"):
                name, hint = "Bazel", "Name its file or URL in `source: {bazel: ...}`."
            diagnostics.append(image.request.diagnostic(key, f"{name} cannot be locked: {error}", hint))

    def lock_additions(image: Image) -> LockedAdditions:
        with collecting_errors(image, "tensorflow", "TensorFlow"):
            if has_additions(image):
                return AdditionsLocker(image, solver, previous.get(image.lock_key[0]), say).lock()
        return LockedAdditions(image.stack)

    def solve_tools() -> None:
        try:
            sets[TOOLS] = sets.get(TOOLS) or solver.tools()
        except UnsolvableError as error:
            raise HostError(
                f"conda-forge lacks micromamba or uv: {error}", "Check the conda mirror."
            ) from None

    def solve(image: Image, package_set: PackageSet) -> None:
        with collecting_errors(image, package_set.matrix_key, package_set.name):
            sets[package_set.name] = package_set.solve()

    with thread_pool(_WORKERS, network.cancellation) as pool:
        tools = pool.submit(solve_tools)
        # The user's packages go first, because they may need another Python or TensorFlow than was planned.
        pending = pool.map(lock_additions, images)
        tools.result()
        additions = list(pending)
        entries = []
        unsolved: dict[str, tuple[Image, PackageSet]] = {}
        for image, added in zip(images, additions, strict=True):
            image = replace(image, stack=added.stack)
            required = solver.required_sets(image, say)
            sets |= added.sets
            layers = {layer: package_set.name for layer, package_set in required.items()} | added.layers
            entries.append((image, image.locked(layers, added.resolution)))
            for package_set in required.values():
                if package_set.name in layers.values() and package_set.name not in sets:
                    unsolved.setdefault(package_set.name, (image, package_set))
        for job in [pool.submit(solve, *pair) for pair in unsolved.values() if not diagnostics]:
            job.result()
    conflicting = (_shadowing_diagnostic(image, entry.layers, sets) for image, entry in entries)
    if diagnostics := diagnostics or list(filter(None, conflicting)):
        raise DiagnosticsError(diagnostics)
    return {image.lock_key: entry for image, entry in entries}
