"""Podman's copy of Docker's API, corrected where its answers or its behaviour differ from Docker's."""

import contextlib
import re
from collections.abc import Iterator, Mapping
from typing import Any

import docker
import docker.auth
import docker.errors
import requests
from docker.utils.json_stream import json_stream

from builder.engine.names import is_loopback, qualified

_V2S2 = {"format": "v2s2"}


class PodmanApi(docker.APIClient):
    def native(self, path: str, **request: Any) -> requests.Response:
        """Posts to Podman's own API, which can do what Docker's cannot express."""
        return self._send("POST", f"v4.0.0/libpod/{path}", **request)

    def _send(self, method: str, path: str, **request: Any) -> requests.Response:
        timeout = None if request.get("stream") else self.timeout
        reply = self.request(method, f"{self.base_url}/{path}", timeout=timeout, **request)
        try:
            reply.raise_for_status()
        except requests.HTTPError as error:
            if '"errorDetail"' not in reply.text:  # otherwise the body is a stream that ends in the error
                docker.errors.create_api_error_from_http_exception(error)
        return reply

    def images(self, *arguments: Any, **options: Any) -> Any:
        listed = super().images(*arguments, **options)
        return [_as_docker(image) if isinstance(image, dict) else image for image in listed]

    def inspect_image(self, image: Any) -> Any:
        return _as_docker(docker.APIClient.inspect_image(self, image))

    def tag(self, image: Any, repository: str, tag: str | None = None, force: bool = False) -> bool:
        # Podman would complete a short name by its own settings, or from the name of another image.
        return bool(super().tag(image, qualified(repository), tag, force))

    def remove_image(self, image: Any, force: bool = False, noprune: bool = False) -> Any:
        """Podman keeps the name `REPOSITORY@DIGEST`, and so the image, after the last tag is removed."""
        before = self.inspect_image(image)
        removed = super().remove_image(image, force, noprune)
        if before["RepoTags"] == [image]:
            with contextlib.suppress(docker.errors.APIError):  # it is gone already, or is in use
                if not self.inspect_image(before["Id"])["RepoTags"]:
                    super().remove_image(before["Id"], noprune=noprune)
        return removed

    def pull(self, repository: str, tag: str | None = None, *_: Any, **options: Any) -> Any:
        """Returns the stream of events."""
        name, tag = qualified(repository), tag or "latest"
        reference = f"{name}{'@' if ':' in tag else ':'}{tag}"
        query = {"reference": reference, "OS": "linux", "Arch": "amd64", "compatMode": "true"}
        return events(self.native("images/pull", **_transfer(name, query, options.get("auth_config") or {})))

    def push(self, repository: str, tag: str | None = None, *_: Any, **options: Any) -> Any:
        """Yields the events of a push that keeps the image's ID, and compresses with gzip as Docker does."""
        name, login = qualified(repository), dict(options.get("auth_config") or {})
        if "identitytoken" in login:  # Podman's push drops it, and the registries that issue one accept this
            login.setdefault("password", login["identitytoken"])
        image = f"images/{name}:{tag}"
        # Only Docker's call reports progress. It fails if containers.conf asks for zstd, which v2s2 lacks.
        if "docker" in self._send("GET", f"v4.0.0/libpod/{image}/json").json()["ManifestType"]:
            try:
                for event in events(self._send("POST", f"{image}/push", **_transfer(name, _V2S2, login))):
                    if "zstd" in event.get("error", ""):
                        break
                    yield event
                else:
                    return
            except docker.errors.APIError as error:
                if "zstd" not in str(error):
                    raise
        query = {"compressionFormat": "gzip", "quiet": "false"}
        yield from events(self.native(f"{image}/push", **_transfer(name, query, login)))

    def create_container_from_config(self, config: Any, name: str | None = None, platform: Any = None) -> Any:
        """Through Docker's API, Podman ignores `--gpus`, and before 5.4 it ignores CDI devices too."""
        host = config.get("HostConfig") or {}
        if not (wanted := host.get("DeviceRequests")):
            return docker.APIClient.create_container_from_config(self, config, name, platform)
        if any(request["Driver"] != "cdi" for request in wanted):
            raise docker.errors.APIError("could not select device driver: Podman gives a GPU only by CDI")
        specification = {
            "image": config["Image"],
            "name": name,
            "entrypoint": config["Entrypoint"],
            "command": config["Cmd"],
            "env": dict(variable.split("=", 1) for variable in config["Env"] or ()),
            "user": config["User"],
            "labels": config["Labels"],
            "work_dir": config["WorkingDir"],
            "healthconfig": config.get("Healthcheck"),
            "netns": {"nsmode": host["NetworkMode"]},
            "log_configuration": {"driver": "k8s-file"},
            "devices": [{"path": device} for request in wanted for device in request["DeviceIDs"]],
            "selinux_opts": ["disable"],  # SELinux otherwise denies access to the GPU's device files
        }
        return self.native("containers/create", json=specification).json()


def _transfer(name: str, query: dict[str, str], login: dict[str, str]) -> dict[str, Any]:
    """Returns the options of a push or pull. As in Docker, a loopback registry needs no trusted TLS."""
    insecure = {"tlsVerify": "false"} if is_loopback(name.partition("/")[0]) else {}
    headers = {"X-Registry-Auth": docker.auth.encode_header(login)} if set(login) - {"serveraddress"} else {}
    return {"params": query | insecure, "headers": headers, "stream": True}


def events(reply: requests.Response) -> Iterator[Any]:
    with reply:
        yield from json_stream(reply.iter_content(None))


def _as_docker(image: Mapping[str, Any]) -> dict[str, Any]:
    """Returns the image's attributes with short names for Docker Hub, and with `sha256:` in its ID."""
    names = {
        key: [re.sub(r"^docker\.io/(library/(?=[^/]+$))?", "", name) for name in image.get(key) or ()]
        for key in ("RepoTags", "RepoDigests")
    }
    return {**image, **names, "Id": f"sha256:{image['Id'].removeprefix('sha256:')}"}
