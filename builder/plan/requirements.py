"""Turns the requirements that a user wrote into the ones to resolve, and lists every difference."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from urllib.parse import urlsplit

from packaging.markers import Marker
from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

from builder.catalog import packages
from builder.catalog.load import table
from builder.matrix.shapes import InvalidError
from builder.model.dependencies import Change, Declared, Dependency
from builder.model.request import Request
from builder.projects import conda_spec, formats, requirement
from builder.projects.code import Place
from builder.projects.project import Project
from builder.util.errors import DiagnosticsError
from builder.util.files import file_sha256
from builder.util.redaction import public_url

_GPU_EXTRAS = re.compile(r"(with-)?(gpu|cuda|(tf|tensorflow)-?[12]?(-gpu)?)")


@dataclass
class PackageRequest:
    """The packages that one matrix entry adds to TensorFlow."""

    project: Project = field(default_factory=Project)
    matrix_file: str = ""
    key: tuple[str, ...] = ()  # identifies the request in the lock
    tensorflow: list[Dependency] = field(default_factory=list)  # as written, under any of its names
    requirements: list[Dependency] = field(default_factory=list)
    constraints: list[Dependency] = field(default_factory=list)
    conda: list[str] = field(default_factory=list)
    indexes: list[str] = field(default_factory=list, repr=False)
    undeclared: set[str] = field(default_factory=set)  # added for an import, and dropped if they do not fit
    unknown_imports: dict[str, Place] = field(default_factory=dict)
    changes: list[Change] = field(default_factory=list)

    @property
    def is_from_files(self) -> bool:
        return bool(self.project.folder or self.project.declared.files)

    @cached_property
    def hashes(self) -> list[Dependency]:
        """The requirements on an index that have `--hash` options."""
        stated = (*self.tensorflow, *self.requirements, *self.constraints)
        return [dependency for dependency in stated if dependency.sha256 and not dependency.is_direct]

    def note(self, old: str | None, new: str | None, reason: str) -> None:
        self.changes.append(Change(old, new, reason))

    def is_imported(self, name: str) -> bool:
        return any(packages.provides(name, module) for module in self.project.code.imports)

    def is_in_matrix(self, dependency: Dependency) -> bool:
        return dependency.file == self.matrix_file


def gather(request: Request, project: Project) -> PackageRequest:
    """Raises DiagnosticsError for a mistake in `pip:` or `conda:`."""
    own = _from_matrix(request)
    declared = project.declared
    result = PackageRequest(project, request.file, conda=[spec.strip() for spec in request.additions.conda])
    result.changes = [*own.changes, *declared.changes]
    # `pip:` is how a user overrules a file that is not theirs to edit.
    overruling = {packages.family(d.name): d for d in own.requirements if d.specifier or d.is_direct}
    written = list(own.requirements)
    for dependency in (*declared.requirements, *_from_extras(result)):
        if (winner := overruling.get(packages.family(dependency.name))) and _disagree(winner, dependency):
            result.note(dependency.text, winner.text, "`pip:` in the matrix takes precedence")
        else:
            written.append(dependency)
    constraints = [d for d in declared.constraints if packages.family(d.name) not in overruling]
    for stated, target in ((written, result.requirements), (constraints, result.constraints)):
        for adjusted in filter(None, (_adjusted(dependency, result) for dependency in stated)):
            (result.tensorflow if packages.is_tensorflow(adjusted.name) else target).append(adjusted)
    if not result.tensorflow:
        # TensorFlow may be stated only for another platform, or in a file that is not used.
        others = [d for d in (*written, *declared.elsewhere) if packages.is_tensorflow(d.name)]
        result.tensorflow = [replace(d, marker="", url="", path=None) for d in others[:1] if project.folder]
    added = _add_imports(result)
    result.indexes = [url for url in declared.indexes if not is_public_index(url)]
    result.changes = list(dict.fromkeys(result.changes))
    result.key = tuple(sorted({*map(_key_text, (*written, *added)), *_key_options(result, request)}))
    return result


def _disagree(first: Dependency, second: Dependency) -> bool:
    is_direct = first.is_direct or second.is_direct
    return not first.marker and (is_direct or (first.versions & second.versions).is_unsatisfiable())


def _from_matrix(request: Request) -> Declared:
    own, file = Declared(), Path(request.file)
    for text in request.additions.pip:
        requirement.append(own.requirements, own, text, file, request.diagnostic("pip", "").line)
    for text in request.additions.conda:
        try:
            if why := packages.reason_to_drop(conda_spec.parse(text, file, 1).name):
                raise InvalidError(f"`{text}` cannot be installed: {why}.", "Remove it.")
        except InvalidError as error:
            own.diagnostics.append(request.diagnostic("conda", error.message, error.hint))
    own = formats.with_local_packages(own, None)
    if own.diagnostics:
        raise DiagnosticsError(own.diagnostics)
    return own


def _from_extras(result: PackageRequest) -> Iterator[Dependency]:
    """Yield the optional requirements that an image needs: TensorFlow, and what the code always imports."""
    declared = result.project.declared
    known = {packages.family(dependency.name) for dependency in declared.requirements}
    has_version = any(packages.is_tensorflow(d.name) and d.pin for d in declared.requirements)
    for extra in sorted(
        declared.extras, key=lambda name: (not _GPU_EXTRAS.fullmatch(name), "gpu" not in name)
    ):
        optional = [d for d in declared.extras[extra] if not d.is_direct]
        tensorflow = [d for d in optional if packages.is_tensorflow(d.name)]
        is_the_way = bool(tensorflow and _GPU_EXTRAS.fullmatch(extra)) and "tensorflow" not in known
        if tensorflow and ("tensorflow" not in known or ("gpu" in extra and not has_version)):
            known.add("tensorflow")
            has_version = True
            yield from tensorflow
        for dependency in (
            d for d in optional if packages.family(d.name) not in known and d not in tensorflow
        ):
            is_framework = packages.matches(dependency.name, table("packages")["frameworks"])
            if is_the_way or (result.is_imported(dependency.name) and not is_framework):
                why = "TensorFlow is in the same extra" if is_the_way else "the code imports it"
                result.note(None, dependency.text, f"it is optional (`{extra}`), but {why}")
                result.undeclared |= set() if is_the_way else {dependency.name}
                known.add(dependency.name)
                yield dependency


def _adjusted(written: Dependency, result: PackageRequest) -> Dependency | None:
    """Return the requirement as it will be resolved, or None if it is not installed by pip."""
    facts, in_matrix, declared = table("packages"), result.is_in_matrix(written), result.project.declared
    if written.marker and not applies(written, ("2.7", *(f"3.{minor}" for minor in range(5, 20)))):
        return None
    dependency, reasons = written, []
    if written.conda_build is not None:
        if _is_for_conda(written, result):
            return None
        if name := facts["conda"]["renamed"].get(written.name):
            reasons.append("the index has it under this name")
        dependency = replace(dependency, name=name or canonicalize_name(written.name))
        if name or written.name in facts["renamed"]:
            dependency = replace(dependency, conda_build=None)  # from here on it is the index's name
    if packages.is_tensorflow(dependency.name):
        return replace(dependency, url="", path=None)
    why = packages.reason_to_drop(dependency.name)
    if not in_matrix and packages.matches(dependency.name, facts["nvidia_wheels"]):
        why = "the image has its own CUDA and cuDNN"
    if dependency.name in facts["python_2_only"] and not dependency.marker and not in_matrix:
        dependency = replace(dependency, marker='python_version < "3"')
        reasons.append("Python 3 has it built in")
    elif packages.is_stdlib(dependency.name) and not (dependency.marker or dependency.url or in_matrix):
        why = None if dependency.name in ("dataclasses", "contextvars") else "it is a part of Python"
    if dependency.name in facts["from_conda"] and not (in_matrix or dependency.is_direct):
        if not (declared.frozen and result.project.folder) or result.is_imported(dependency.name):
            result.conda.append(dependency.name)
            result.note(written.text, dependency.name, "it is installed from conda-forge")
            return None
        why = "it has no wheel for Linux, and the code does not import it"
    if why:
        result.note(written.text, None, why)
        return None
    if (dependency.is_direct) and re.search(r"-(win|macosx)[\w.]*\.whl", dependency.text):
        dependency = replace(dependency, url="", path=None, sha256=())
        reasons.append("its file is for another platform")
    if (name := facts["renamed"].get(dependency.name)) and not dependency.is_direct:
        if any(other.name == name for other in declared.requirements):
            result.note(written.text, None, f"{name} is listed too")
            return None
        reasons.append(f"{dependency.name} stands for {name}")
        dependency = replace(dependency.with_versions(_renamed_versions(dependency)), name=name)
    has_other_source = dependency.index or dependency.is_direct or declared.indexes or declared.find_links
    if "+" in (dependency.pin or "") and not has_other_source:
        dependency = dependency.with_versions(f"=={str(dependency.pin).partition('+')[0]}")
        reasons.append("the index has no local builds")
    if is_public_index(dependency.index):
        dependency = replace(dependency, index="")
    if reasons:
        result.note(written.text, dependency.text, "; ".join(reasons))
    return dependency


def _renamed_versions(dependency: Dependency) -> str:
    if re.search("nightly|preview", dependency.name):
        return f"=={'.'.join(release_of(dependency.pin).split('.')[:2])}.*" if dependency.pin else ""
    if dependency.name == "opencv" and dependency.pin:  # the wheels add a fourth number
        return f"=={dependency.pin}.*"
    is_placeholder = dependency.name in ("sklearn", "skimage") and re.search(
        r"[=>]0\.0", dependency.specifier
    )
    return "" if is_placeholder or dependency.name == "pil" else dependency.specifier


def release_of(version: str) -> str:
    """Return the release that a nightly build, a release candidate or a vendor's build belongs to."""
    try:
        parsed = Version(version)
    except InvalidVersion:
        return version
    return parsed.base_version if parsed.is_prerelease or parsed.local else version


def _is_for_conda(dependency: Dependency, result: PackageRequest) -> bool:
    """Whether this conda package is not one for pip. If so, it is recorded as kept or as dropped."""
    conda, name = table("packages")["conda"], dependency.name
    if packages.is_tensorflow(name) or packages.reason_to_drop(canonicalize_name(name)):
        return False
    if name in conda["kept"]:
        result.conda.append(name)
        if dependency.specifier:
            result.note(dependency.text, name, "conda-forge's build is installed in its place")
        return True
    # A package of Python code nearly always has `py` in its build string, but a metapackage does not.
    has_other_build = dependency.conda_build and not re.search("py|[*]", dependency.conda_build)
    is_library = has_other_build or (
        result.project.declared.frozen and packages.matches(name, conda["libraries"])
    )
    is_known = packages.is_well_known(canonicalize_name(name)) or result.is_imported(name)
    if packages.matches(name, conda["runtime"]) or (
        is_library and not is_known and "py" not in str(dependency.conda_build)
    ):
        result.note(dependency.text, None, "the image's Python and the wheels bring their own")
        return True
    return False


def applies(dependency: Dependency, pythons: tuple[str, ...]) -> bool:
    """Whether the requirement's marker holds in an image that has one of these Pythons."""
    linux = {"sys_platform": "linux", "platform_system": "Linux", "os_name": "posix", "extra": ""}
    linux |= {"platform_machine": "x86_64", "platform_python_implementation": "CPython"}
    linux |= {"implementation_name": "cpython", "platform_release": "6.0", "platform_version": ""}
    versions = ({"python_version": python, "python_full_version": f"{python}.99"} for python in pythons)
    return not dependency.marker or any(Marker(dependency.marker).evaluate(linux | v) for v in versions)


def is_public_index(url: str) -> bool:
    """Whether this is the index that pip uses by default, under its present or its former name."""
    words = (urlsplit(public_url(url)).hostname or "").split(".")
    return set(words) <= {"pypi", "python", "org"}


def _add_imports(result: PackageRequest) -> list[Dependency]:
    """Add the well-known packages that the code imports and nothing declares. No other name is guessed."""
    names = {dependency.name for dependency in result.requirements}
    names |= {re.split(r"[^\w.-]", spec)[0] for spec in result.conda}
    added: list[Dependency] = []
    for module, place in result.project.code.imports.items():
        if module in table("packages")["come_with_tensorflow"]:
            continue
        if any(packages.provides(name, module) for name in names):
            continue
        elsewhere = (d for d in result.project.declared.elsewhere if not d.is_direct)
        if name := packages.package_of(module):
            added.append(Dependency(name, file=str(place.file), line=place.line))
            is_locked = any(constraint.name == name for constraint in result.constraints)
            why = "only a lock or a constraint names it" if is_locked else "nothing declares it"
            result.note(None, name, f"{place.file.name} imports {module}, and {why}")
            names.add(name)
        elif other := next((d for d in elsewhere if packages.provides(d.name, module)), None):
            reason = f"{place.file.name} imports {module}, and {Path(other.file).name} declares it"
            result.note(None, other.name, reason)
            added += filter(None, [_adjusted(other.with_versions(""), result)])
            names.add(other.name)
        else:
            result.unknown_imports[module] = place
    result.requirements += added
    result.undeclared |= {dependency.name for dependency in added}
    return added


def _key_text(dependency: Dependency) -> str:
    """A local file's content is a part of the key, so that a new file makes the lock stale."""
    return dependency.text + (f" #{file_sha256(dependency.path)[:12]}" if dependency.path else "")


def _key_options(result: PackageRequest, request: Request) -> Iterator[str]:
    declared = result.project.declared
    yield from (f"--constraint {dependency.text}" for dependency in declared.constraints)
    yield from (f"--conda {' '.join(spec.split())}" for spec in request.additions.conda)
    yield from (f"--python {dependency.specifier}" for dependency in declared.pythons if dependency.specifier)
    # A URL can hold a token even in its path, so only its host is written.
    urls = [*result.indexes, *(d.index for d in (*result.requirements, *result.constraints) if d.index)]
    urls += declared.find_links
    yield from (f"--index {urlsplit(public_url(url)).hostname or Path(url).name}" for url in urls)
    for installable in (installable for installable in declared.installables if installable.has_extensions):
        yield from (f"--build {text}" for text in installable.build_requirements)
