"""Plans one image: its versions, its name, and what differs from the requirements that the user wrote."""

import re
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path

from builder.catalog import packages, variants
from builder.catalog.stack import Choices, Problem, Stack
from builder.lock import file as lock_file
from builder.lock.hashes import PYTHON_LAYERS
from builder.lock.model import Lock, LockedImage, Resolution, request_key
from builder.model.dependencies import Change
from builder.model.gpu import Gpu
from builder.model.request import INFERRED, Request, VersionRequest
from builder.plan import tensorflow_pins
from builder.plan.infer import Inference, infer
from builder.plan.recipe import Recipe
from builder.plan.requirements import PackageRequest
from builder.plan.resolve import NoStackError, resolve
from builder.util import versions
from builder.util.errors import Diagnostic, DiagnosticsError
from builder.util.files import fingerprint

JIT_CACHE = "/var/cache/cuda"  # in the image
_NO_PACKAGES = "There are no packages for this combination, so `unsupported: allow` cannot help."
_HELD = "held by the lock; `build-images lock --upgrade` moves it"


@dataclass(frozen=True, slots=True)
class Image:
    name: str
    request: Request
    stack: Stack
    warnings: tuple[str, ...]
    packages: PackageRequest = field(default_factory=PackageRequest)
    as_of: date | None = None
    changes: tuple[Change, ...] = ()
    # The versions to try, in order, if the packages cannot be installed on `stack`. Empty once it is locked.
    alternatives: tuple[VersionRequest, ...] = ()

    @property
    def lock_key(self) -> tuple[str, tuple[str, ...]]:
        return request_key(self.request.version_request), self.packages.key

    @property
    def recipe(self) -> Recipe | None:
        return Recipe(self.request, self.stack) if self.stack.toolchain else None

    @property
    def source_key(self) -> str | None:
        """The key in the lock's `sources`. None for a binary build, or a folder built without a ref."""
        if not self.recipe or not (ref := self.recipe.ref):
            return None
        source = self.request.source
        return f"{ref}@{fingerprint(source.repo if source.folder else source.display_repo)[:12]}"

    def locked(self, layers: dict[str, str], resolution: Resolution | None = None) -> LockedImage:
        return LockedImage(*self.lock_key, self.stack.choices, layers, resolution or Resolution())


class RefusedError(Exception):
    """The versions of `request` cannot work together."""

    def __init__(self, request: Request, problems: tuple[Problem, ...]) -> None:
        self.request, self.problems = request, problems


class LockView:
    """Looks up what a lock holds for a request."""

    def __init__(self, lock: Lock | None, path: Path) -> None:
        self.lock, self.path = lock or Lock(), path
        self.entries = self.lock.by_request()
        self.choices = {entry.request: entry.chosen for entry in self.lock.images}

    def installed(self, entry: LockedImage | None) -> set[str]:
        return {package.name for package in self.lock.packages(entry, *PYTHON_LAYERS)} if entry else set()


def plan_image(request: Request, wanted: PackageRequest, lock: LockView) -> Image:
    asked, key = request.version_request, request_key(request.version_request)
    entry = lock.entries.get((key, wanted.key))
    # After an edit of the packages, the versions stay if they can.
    locked = entry.chosen if entry else lock.choices.get(key)
    as_of = entry.resolution.as_of if entry else asked.as_of or wanted.project.last_change
    dates = [as_of, None if asked.as_of else as_of and wanted.project.last_change]  # the lock's may be later
    is_open = wanted.is_from_files or wanted.tensorflow or as_of or asked.tensorflow == INFERRED
    try:
        inference = infer(request, wanted, min(filter(None, dates), default=None)) if is_open else None
    except DiagnosticsError:
        if not entry:
            raise
        inference = None  # what was locked stays valid, even if `latest` has since moved past a pin
    if not inference:
        stack = _stack(request, asked, locked, lock.path)
        inference = Inference([], set(), {})
    else:
        if locked and not entry and (locked.tensorflow, locked.python) not in inference.allowed:
            locked = None
        same = (c for c in inference.candidates if locked and c.tensorflow == locked.tensorflow)
        stack = _stack(request, next(same, inference.candidates[0]), locked, lock.path)
        stack = replace(stack, reasons={**stack.reasons, **_reasons(inference, stack)})

    resolution = entry.resolution if entry else Resolution()
    why = stack.reasons["tensorflow"]
    changes = [*tensorflow_pins.changes(wanted.tensorflow, stack.tensorflow, stack.python, why)]
    installed = lock.installed(entry) if wanted.changes or wanted.unknown_imports else set()
    # One of NVIDIA's wheels may be locked all the same, such as for another package.
    made = (change for change in wanted.changes if change.new or not _is_installed(change, installed))
    changes += [*inference.changes, *made, *resolution.changes]
    warnings = [*_stack_warnings(request, stack), *wanted.project.declared.warnings, *inference.warnings]
    warnings += [*_import_warnings(wanted, installed)]
    if entry and stack.variant == "jupyter" and _lacks_tensorboard(stack, lock.installed(entry)):
        warnings.append("The lock has no TensorBoard for this image. `build-images lock --upgrade` adds it.")
    as_of = as_of if entry else date_for(stack, as_of)
    if asked.as_of and as_of and as_of != asked.as_of:
        warnings.append(
            f"TensorFlow {stack.tensorflow.version} is newer than `as_of`, so the date is {as_of}."
        )
    return Image(
        request.name or _name(request, stack),
        request,
        stack,
        (*warnings, *resolution.warnings),
        wanted,
        as_of,
        tuple(dict.fromkeys(changes)),
        () if entry else tuple(inference.candidates),
    )


def _lacks_tensorboard(stack: Stack, installed: set[str]) -> bool:
    return "tensorboard" in {*variants.requirements(stack, None)} - installed


def _is_installed(dropped: Change, installed: set[str]) -> bool:
    name = re.split(r"[^\w.-]", str(dropped.old))[0]
    return name.startswith("nvidia-") and name in installed


def date_for(stack: Stack, as_of: date | None) -> date | None:
    """Packages from before a TensorFlow came out cannot be relied on to work with it, or with its Python."""
    return as_of and max(as_of, stack.tensorflow.released)


def _stack(request: Request, asked: VersionRequest, locked: Choices | None, lock_path: Path) -> Stack:
    try:
        stack = resolve(asked, locked)
    except NoStackError as error:
        problem = error.problem
        if locked:
            message = f"The lock holds a version that this build-images does not know. {problem.message}"
            hint = "Upgrade build-images, or choose new versions with `build-images lock --upgrade`."
            line = lock_file.line_of(lock_path, request_key(request.version_request))
            raise DiagnosticsError([Diagnostic(str(lock_path), line, message, hint)]) from None
        if asked.allow_unsupported:
            problem = Problem(problem.key, f"{problem.message} {_NO_PACKAGES}")
        raise RefusedError(_with_release(request, asked), (problem,)) from None
    # Locked versions were accepted when they were locked, so a newer catalog must not refuse them.
    if stack.problems and not asked.allow_unsupported and not locked:
        raise RefusedError(_with_release(request, asked), stack.problems)
    return stack


def _with_release(request: Request, inferred: VersionRequest) -> Request:
    """Return the request with a release in it, so that advice can start from there."""
    if request.version_request.tensorflow != INFERRED or request.version_request.wheel:
        return request
    line = versions.line(inferred.tensorflow)
    return replace(request, version_request=replace(request.version_request, tensorflow=line))


def _reasons(inference: Inference, stack: Stack) -> dict[str, str]:
    best, reasons = inference.candidates[0], dict(inference.reasons)
    is_candidate = any(
        (stack.tensorflow.version, stack.python) == (c.tensorflow, c.python) for c in inference.candidates
    )
    if stack.tensorflow.version != best.tensorflow:
        reasons["tensorflow"] = "the lock chose it to suit the packages" if is_candidate else _HELD
    if stack.python != best.python:
        reasons["python"] = "the lock chose it, for which the packages have wheels" if is_candidate else _HELD
    return reasons


def _name(request: Request, stack: Stack) -> str:
    """A project's folder is a part of the name, unless it is `.`, whose name differs between clones."""
    folder = Path(request.version_request.inferred_from[0]).name if request.additions.project else ""
    prefix = re.sub(r"[^a-z0-9]+", "-", folder.lower()).strip("-")[:30]
    return f"{prefix}-{stack.name}" if prefix else stack.name


def _stack_warnings(request: Request, stack: Stack) -> list[str]:
    warnings = [problem.message for problem in stack.problems]
    if stack.gpus_named:
        warnings += [_jit_warning(stack, gpu) for gpu, service in stack.gpus.items() if service == "jit"]
    return warnings + (Recipe(request, stack).warnings if stack.toolchain else [])


def _jit_warning(stack: Stack, gpu: Gpu) -> str:
    needs = f"JIT compilation, which needs driver {stack.driver_for(gpu.capability)} or later"
    if stack.tensorflow.code.built_for(gpu.capability):
        return (
            f"{gpu} is served in part by {needs}: each element-wise kernel is compiled when it is first used."
        )
    return (
        f"{gpu} is served by {needs} and can take minutes."
        f" To compile only once, run the image with `-v cuda-cache:{JIT_CACHE}`."
    )


def _import_warnings(wanted: PackageRequest, installed: set[str]) -> list[str]:
    return [
        f"{place} imports {module}, which no requirement seems to provide. If it is needed, add its package."
        for module, place in wanted.unknown_imports.items()
        if not any(packages.provides(name, module) for name in installed)
    ]
