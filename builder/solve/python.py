"""Resolves Python packages with uv, which is kept from running any package's setup.py on the host."""

import json
import os
import re
import sys
import sysconfig
import venv
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import tomli
from filelock import FileLock
from packaging.version import Version
from uv import find_uv_bin

from builder.lock.model import Package, Packages
from builder.network.settings import Network
from builder.sources import store
from builder.sources.packages import metadata
from builder.util import process, scratch, versions
from builder.util.errors import HostError
from builder.util.files import cache_folder, file_sha256, fingerprint

INDEX_HINT = "Check the network, or set `mirrors: {pypi: URL, ca: FILE}` in the matrix."
_MAX_METADATA_READS = 200
_MAX_READS_OF_ONE_PACKAGE = 4  # each costs a run of uv, which would otherwise try every old release in turn
_REFUSAL = "build-images runs no build on the host"
# Python runs this .pth line at start-up. It exits unless uv is only querying the interpreter.
_GUARD = (
    "import os, sys; (sys.flags.isolated and 'get_interpreter_info' in ' '.join(sys.orig_argv))"
    f" or (os.write(2, b'{_REFUSAL}'), os._exit(1))\n"
)

KnownMetadata = dict[tuple[str, str], tuple[str, ...]]  # the requirements of releases that uv cannot read


class UnsolvableError(Exception):
    """The index is reachable, but it cannot satisfy the requirements."""

    def __init__(self, explanation: str) -> None:
        short = explanation.partition(" hint: ")[0]
        super().__init__(short if len(short) < 700 else f"{short[:300]} ... {short[-400:]}")
        self.explanation = explanation


@dataclass(frozen=True)
class Release:
    """A resolved package, with the files that suit the platform."""

    package: Package
    urls: tuple[str, ...]
    hashes: tuple[str, ...]  # in the order of `urls`
    uploaded: date | None = None


def platform_glibc(glibc: str) -> str:
    """Return the newest manylinux level that uv supports and that this glibc can run."""
    return f"2.{max(level for level in (17, 28, *range(31, 41)) if level <= max(versions.key(glibc)[1], 17))}"


class _UnreadMetadataError(UnsolvableError):
    def __init__(self, name: str, version: str) -> None:
        super().__init__(f"The dependencies of {name}=={version} cannot be read without running its code.")
        self.release = name, version


@dataclass(frozen=True)
class Uv:
    """Runs `uv pip compile` without letting uv build a source package.

    When uv tries to build a package to learn its dependencies, or rejects an old wheel's metadata, this class
    reads them from the archive, declares them in uv.toml and runs uv again.
    """

    network: Network
    python: str
    glibc: str
    options: Sequence[str] = ()
    # Where to look before the host's indexes. A package comes only from the first place that has it.
    find_links: Sequence[str] = ()
    indexes: Sequence[str] = ()
    index_of: Mapping[str, str] = field(default_factory=dict)  # the only index for each of these packages
    known: KnownMetadata = field(default_factory=dict)

    def resolve(
        self, requirements: Iterable[str], constraints: Iterable[str] = (), preferred: Packages = ()
    ) -> list[Release]:
        with scratch.folder() as folder:
            (folder / "constraints.txt").write_text("\n".join(constraints), encoding="utf-8")
            inputs = [self._write_input(folder, list(requirements)), "--constraints", "constraints.txt"]
            if pins := "".join(f"{package.name}=={package.version}\n" for package in preferred):
                # uv prefers the versions that are already in its output file.
                (folder / "pins.txt").write_text(pins)
                self._compile(inputs, folder / "pins.txt")
                inputs += ["--constraints", "pins.txt"]
            # Unlike a requirements file, pylock.toml lists only the files for the target platform.
            self._compile(inputs, folder / "pylock.toml")
            return self._releases(folder / "pylock.toml")

    def _write_input(self, folder: Path, requirements: list[str]) -> str:
        """Write uv's input, and return its name. Only a pyproject.toml can tie a package to an index."""
        if not self.index_of:
            (folder / "requirements.in").write_text("\n".join(requirements), encoding="utf-8")
            return "requirements.in"
        names = {url: f"index-{number}" for number, url in enumerate(dict.fromkeys(self.index_of.values()))}
        lines = ["[project]", 'name = "you"', 'version = "0"', f"dependencies = {json.dumps(requirements)}"]
        lines += [f'[tool.uv.sources."{n}"]\nindex = "{names[url]}"' for n, url in self.index_of.items()]
        for url, name in names.items():
            lines += ["[[tool.uv.index]]", f'name = "{name}"', f"url = {json.dumps(url)}", "explicit = true"]
        (folder / "pyproject.toml").write_text("\n".join(lines), encoding="utf-8")
        return "pyproject.toml"

    def _compile(self, inputs: list[str], output: Path) -> None:
        before = output.read_bytes() if output.exists() else b""
        read: dict[str, list[Version]] = {}
        for _ in range(_MAX_METADATA_READS):
            declared = dict(self.known)
            try:
                return self._compile_once([*inputs, *self.options], output, declared)
            except _UnreadMetadataError as error:
                if error.release in declared:
                    raise
                self.known[error.release] = self._requirements_of(*error.release, output.parent)
                name, version = error.release
                read.setdefault(name, []).append(Version(version))
                if len(read[name]) == _MAX_READS_OF_ONE_PACKAGE:
                    with output.with_name("constraints.txt").open("a") as constraints:
                        constraints.write(f"\n{name}>={min(read[name]).public}")
                output.unlink(missing_ok=True)
                if before:
                    output.write_bytes(before)
        raise UnsolvableError("Too many source packages were tried.")

    def _requirements_of(self, name: str, version: str, folder: Path) -> tuple[str, ...]:
        alone, output = folder / f"{name}-{version}", folder / "pylock.one.toml"
        alone.mkdir(exist_ok=True)
        file = alone / self._write_input(alone, [f"{name}=={version}"])
        # An empty entry lets uv locate the archive without reading it.
        self._compile_once([str(file), "--no-deps"], output, {(name, version): ()})
        release = self._releases(output)[0]
        archive = store.package_file(release.urls[0], release.hashes[0], self.network, lambda _: None)
        try:
            return metadata.read(archive, not release.package.sdist).requires
        except ValueError as error:
            raise UnsolvableError(f"The package {name}=={version} cannot be read: {error}") from None

    def _compile_once(self, arguments: list[str], output: Path, declared: KnownMetadata) -> None:
        settings = [
            f"[[dependency-metadata]]\nname = {json.dumps(name)}\nversion = {json.dumps(version)}\n"
            f"requires-dist = {json.dumps(required)}\n"
            f"provides-extra = {json.dumps(metadata.extras(required))}\n"
            for (name, version), required in declared.items()
        ]
        flat = [page if "://" in page else str(Path(page).resolve()) for page in self.find_links]
        settings += [f'[[index]]\nurl = {json.dumps(url)}\nformat = "flat"\n' for url in flat]
        indexes = (*self.indexes, *self.network.extra_pypi)
        settings += [f"[[index]]\nurl = {json.dumps(url)}\n" for url in indexes]
        output.with_name("uv.toml").write_text("".join(settings))
        platform = f"x86_64-manylinux_{platform_glibc(self.glibc).replace('.', '_')}"
        # uv takes 3.7 for 3.7.0, which many packages exclude. The image has the last patch release.
        python = f"{self.python}.99" if self.python == versions.line(self.python) else self.python
        target = ["--python-version", python, "--python-platform", platform]
        _run_uv(self.network, output.parent, [*arguments, *target, "--output-file", output.name])

    def _releases(self, pylock: Path) -> list[Release]:
        rows = tomli.loads(pylock.read_text(encoding="utf-8")).get("packages", [])
        return [_release(self.network, row, pylock.parent) for row in rows]


def _release(network: Network, row: dict[str, Any], folder: Path) -> Release:
    files = row.get("wheels") or [row["sdist"]]
    urls = tuple(file.get("url") or (folder / file["path"]).resolve().as_uri() for file in files)

    def sha256(file: dict[str, Any], url: str) -> str:
        if digest := file.get("hashes", {}).get("sha256"):
            return str(digest)
        if url.startswith("file:"):
            return file_sha256(Path(unquote(urlsplit(url).path)))
        return network.download(network.with_index_login(url))

    hashes = tuple(map(sha256, files, urls))
    package = Package(row["name"], row["version"], tuple(sorted(set(hashes))), sdist=not row.get("wheels"))
    times = [file["upload-time"] for file in (*files, row.get("sdist", {})) if "upload-time" in file]
    return Release(package, urls, hashes, min(times).date() if times else None)


def _run_uv(network: Network, folder: Path, arguments: list[str]) -> None:
    # Drop the host's uv settings: only settings that the build also gets may affect the resolution.
    environment = {k: v for k, v in os.environ.items() if not k.startswith("UV_") or k == "UV_CACHE_DIR"}
    command = [find_uv_bin(), "pip", "compile", "--quiet", "--config-file", "uv.toml", "--color", "never"]
    python = _interpreter_that_builds_nothing()
    command += ["--no-python-downloads", "--python", str(python), "--no-build-isolation", *arguments]
    # Only its log tells that uv passed over a release because of its metadata.
    environment |= network.host_variables() | {"UV_NO_WRAP": "1", "RUST_LOG": "uv_resolver=warn", "TZ": "UTC"}
    environment.pop("UV_INDEX", None)  # uv.toml lists them, after the project's own
    status, output = process.output(command, environment, network.cancellation, folder)
    if invalid := re.search(r"WARN `(\S+)==(\S+)` has invalid metadata", output):
        raise _UnreadMetadataError(invalid[1], invalid[2])
    if not status:
        return
    output = output[max(output.find("\nerror: "), 0) :]
    message = network.redact(" ".join(re.sub(r"[^\x20-\x7e]", " ", output).split()))
    built = re.search(r"Failed to (?:download and )?build `(\S+)==(\S+)`", message)
    if built and _REFUSAL in message:
        raise _UnreadMetadataError(built[1], built[2])
    unreachable = r"Failed to fetch|Request failed|error sending request|\b40[13] (Unauthorized|Forbidden)"
    unreachable += "|error decoding response body|network timeout"
    if re.search(unreachable, message) or not re.search(
        "No solution|Failed to (download and )?build", message
    ):
        raise HostError(f"Cannot read the Python package index: {message[:600]}", INDEX_HINT)
    raise UnsolvableError(
        re.sub(r"^.*?No solution found when resolving dependencies:? (cause: )?|^error: ", "", message)
    )


def _interpreter_that_builds_nothing() -> Path:
    """Return a Python interpreter in which every package build fails with _REFUSAL.

    uv has no option that forbids builds and still lets it choose a source package.
    """
    folder = cache_folder("pythons", f"guarded-{fingerprint([sys.executable, sys.version, _GUARD])[:16]}")
    python = folder / "bin" / "python"
    guard = Path(sysconfig.get_path("purelib", "posix_prefix", {"base": str(folder)})) / "guard.pth"
    with FileLock(folder / "lock"):
        if not (python.exists() and guard.is_file() and guard.read_text() == _GUARD):
            venv.create(folder, symlinks=True)
            guard.write_text(_GUARD)
    return python
