"""Builds through Podman's API, from the flags that `docker buildx build` takes."""

import argparse
import contextlib
import io
import json
import os
import re
import resource
import shutil
import tarfile
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from builder.catalog.bases import split
from builder.engine import leftovers, pull
from builder.engine.buildx import Buildx
from builder.engine.client import ApiError, Engine, explanation
from builder.engine.names import qualified
from builder.engine.podman.api import PodmanApi, events
from builder.engine.podman.dockerfile import Dockerfile, Stage
from builder.engine.podman.log import Log
from builder.network.settings import indexes_only
from builder.util.files import cache_folder, text_or_empty, write_atomically

_SETTINGS = {
    # The OCI format, which is Podman's default, has no HEALTHCHECK, SHELL or ONBUILD.
    "outputformat": "application/vnd.docker.distribution.manifest.v2+json",
    "platform": "linux/amd64",
    "dockerfile": '["Dockerfile"]',
    "identitylabel": "false",
    "forcerm": "true",
}
_LIMIT_REFUSED = re.compile(r'error setting rlimit|setrlimit `RLIMIT_|setting "RLIMIT_\w+" limit')
_PODMAN_LIMIT = 1 << 20
_FILE_TIME = 946684800  # any constant: Podman 5.4 and 5.5 put the times of mounted files in the cache key
_PIECE = 1 << 20


class _MissingError(Exception):
    """A stage or an image that the build needs does not exist."""


@dataclass(frozen=True)
class Podman(Buildx):
    engine: Engine
    _ulimits: list[str] = field(default_factory=list)  # set once Podman's own have been refused
    _stages: dict[tuple[str, ...], str] = field(
        default_factory=dict
    )  # the image IDs of the stages built so far

    @property
    def _api(self) -> PodmanApi:
        assert isinstance(self.engine.api, PodmanApi)
        return self.engine.api

    def build(self, folder: Path, options: Sequence[str], on_line: Callable[[str], None]) -> bool:
        """Builds one stage at a time: Podman crashes if a client leaves while a stage awaits another."""
        flags = _parse([*self.options, *options])
        destination = flags.output.partition("type=local,dest=")[2]
        keeps_layers = not (flags.no_cache and destination)

        def salt(stage: str, key: str) -> str:
            """The salt is stored, so that later builds use the new layers and not the old ones."""
            file = cache_folder("podman") / key[:32]
            if keeps_layers and (flags.no_cache or stage in flags.no_cache_filter.split(",")):
                write_atomically(file, uuid.uuid4().hex)
            return text_or_empty(file)

        selinux = "name=selinux" in (self.engine.settings.get("SecurityOptions") or ())
        dockerfile = Dockerfile(folder, partial(self._image_id, on_line), salt, selinux)
        try:
            if not (needed := dockerfile.needed(flags.target)):
                raise _MissingError(f"The Dockerfile has no stage {flags.target or 'at all'}.")
        except _MissingError as error:
            on_line(f"ERROR: {error}")
            return False
        log, built = Log(on_line), dict[int, str]()
        with contextlib.ExitStack() as cleanup:
            for position in needed:
                stage, is_last = dockerfile.stages[position], position == needed[-1]
                key, log.stage = (stage.key, *flags.build_arg), stage.name
                image = self._stages.get(key) if keeps_layers and not is_last else None
                if not (image and self.engine.image(image)):
                    files = _context(folder, stage) | {
                        "Dockerfile": dockerfile.text(position, built).encode()
                    }
                    query, secrets = _query(flags, is_last)
                    image = self._build(query | {"layers": keeps_layers}, files | secrets, log)
                if not image:
                    return False
                built[position] = image
                if keeps_layers and not is_last:
                    self._stages[key] = image
                elif destination and len(stage.instructions) > 1:  # with only FROM, it is another's image
                    cleanup.callback(self._remove, image)
            if destination:
                self._export(built[needed[-1]], Path(destination))
        return True

    def _image_id(self, say: Callable[[str], None], name: str) -> str:
        """Pulls the image if it is missing, by this tool's rules for short names, logins and registries."""
        repository, _, digest = split(name)
        try:
            problem = pull.if_missing(self.engine, name, self.cancellation, say)
        except ApiError as error:
            problem = f"its name is refused: {explanation(error)}"
        if problem:
            raise _MissingError(f"The image {name} is not on this engine, and {problem}.")
        found = self._api.inspect_image(f"{repository}@{digest}" if digest else name)
        return str(found["Id"]).removeprefix("sha256:")

    def _build(self, query: Mapping[str, Any], files: Mapping[str, Path | bytes], log: Log) -> str | None:
        """Returns the image's ID, or None if the build failed."""
        ulimits = list(self._ulimits)

        refusals: list[str] = []

        def send() -> str | None:
            """Returns the error. Cancelling closes the connection, and Podman then starts no further step."""
            parameters = {**query, "ulimits": json.dumps(ulimits)}
            headers = {"Content-Type": "application/x-tar"}
            reply = self._api.native(
                "build", params=parameters, headers=headers, data=_archive(files), stream=True
            )
            for event in events(reply):
                self.cancellation.check()
                text = str(event.get("error") or event.get("stream", ""))
                if not ulimits and _LIMIT_REFUSED.search(text):
                    refusals.append(text)
                if "error" in event:
                    return text
                if not refusals:
                    log.write(text)
            return None if log.image else "Podman ended the build without an image"

        try:
            error = self.cancellation.wait_for(send)
        except ApiError as refusal:
            error = explanation(refusal)
        if error and refusals:
            self._ulimits[:] = _own_limits()
            return self._build(query, files, log)
        if error:
            log.fail(error)
        return None if error else log.image

    def _remove(self, image: str) -> None:
        with contextlib.suppress(ApiError):  # another build is using it
            self._api.remove_image(image, noprune=True)

    def _export(self, image: str, destination: Path) -> None:
        """Does what `--output type=local` does, which the API lacks."""
        api = self._api
        container = api.create_container(image, ["none"], labels=leftovers.container_labels(3600))["Id"]
        try:
            with api.get(f"{api.base_url}/containers/{container}/export", stream=True) as reply:
                reply.raise_for_status()
                _extract(reply.raw, destination)
        finally:
            api.remove_container(container, force=True)


def _context(folder: Path, stage: Stage) -> dict[str, Path | bytes]:
    """Returns the files to send. Small ones always go, since a base's ONBUILD steps may copy them."""
    paths = (
        path for path in sorted(folder.rglob("*")) if path in stage.files or path.stat().st_size < _PIECE
    )
    return {str(path.relative_to(folder)): path for path in paths}


def _query(flags: argparse.Namespace, is_last: bool) -> tuple[dict[str, Any], dict[str, bytes]]:
    """Returns a build's parameters, and the secret files, which Podman takes out of the context."""
    secrets = {f".secret-{uuid.uuid4().hex}": text.partition(",src=") for text in flags.secret}
    query: dict[str, Any] = _SETTINGS | {
        "buildargs": json.dumps(dict(text.split("=", 1) for text in flags.build_arg)),
        "secrets": json.dumps([f"{secret},src={name}" for name, (secret, _, _) in secrets.items()]),
        # This applies only to names with variables. Any other image is on the engine by now.
        "pullpolicy": "never" if indexes_only() else "missing",
        "isolation": os.environ.get("BUILDAH_ISOLATION"),
    }
    if is_last:
        query["t"] = [f"{qualified(name)}:{tag or 'latest'}" for name, tag, _ in map(split, flags.tag)]
        query["labels"] = json.dumps(flags.label)
    return query, {name: Path(path).read_bytes() for name, (_, _, path) in secrets.items()}


def _parse(options: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(allow_abbrev=False)
    for name in ("--tag", "--label", "--secret", "--build-arg"):
        parser.add_argument(name, action="append", default=[])
    for name in ("--output", "--no-cache-filter"):
        parser.add_argument(name, default="")
    for name in ("--load", "--no-cache"):
        parser.add_argument(name, action="store_true")
    parser.add_argument("--target")
    parser.add_argument("--network", choices=["host"])  # the API's default
    return parser.parse_args(options)


def _own_limits() -> list[str]:
    """Root's Podman raises two limits for each step, which is forbidden inside most containers."""
    kinds = {"nofile": resource.RLIMIT_NOFILE, "nproc": resource.RLIMIT_NPROC}
    hard = {name: resource.getrlimit(kind)[1] for name, kind in kinds.items()}
    limits = {name: limit if 0 < limit < _PODMAN_LIMIT else _PODMAN_LIMIT for name, limit in hard.items()}
    return [f"{name}={limit}:{limit}" for name, limit in limits.items()]


def _archive(files: Mapping[str, Path | bytes]) -> Iterator[bytes]:
    """Yields a tar file in pieces, since a context may hold gigabytes."""
    for name, content in files.items():
        entry = tarfile.TarInfo(name)
        entry.mtime = _FILE_TIME
        entry.mode = content.stat().st_mode & 0o777 if isinstance(content, Path) else 0o600
        if isinstance(content, Path) and content.is_dir():
            entry.type = tarfile.DIRTYPE
            yield entry.tobuf()
            continue
        entry.size = content.stat().st_size if isinstance(content, Path) else len(content)
        yield entry.tobuf()
        with content.open("rb") if isinstance(content, Path) else io.BytesIO(content) as file:
            yield from iter(partial(file.read, _PIECE), b"")
        if padding := -entry.size % tarfile.BLOCKSIZE:
            yield bytes(padding)
    yield bytes(2 * tarfile.BLOCKSIZE)


def _extract(stream: Any, destination: Path) -> None:
    """Writes the archive's plain files, and no links, so that nothing can land outside `destination`."""
    destination.mkdir(parents=True, exist_ok=True)
    with tarfile.open(fileobj=stream, mode="r|") as archive:
        for member in archive:
            path = destination / os.path.normpath(f"/{member.name}").lstrip("/")
            if member.isfile() and (source := archive.extractfile(member)):
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("wb") as file:
                    shutil.copyfileobj(source, file)
                path.chmod(member.mode & 0o755)
