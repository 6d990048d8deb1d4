"""A repository's name, and the certificates with which an engine reaches it."""

import os
from dataclasses import dataclass
from pathlib import Path

from builder.engine import auth
from builder.engine.names import is_loopback, qualified
from builder.network.host import config_home, docker_config
from builder.network.settings import may_contact
from builder.util.errors import BadInputError, HostError


@dataclass(frozen=True)
class Repository:
    name: str  # as the user wrote it
    registry: str  # in the form that `docker login` accepts
    path: str

    @property
    def host(self) -> str:
        return f"registry-1.{self.registry}" if self.registry == auth.DOCKER_HUB else self.registry

    @property
    def loopback(self) -> bool:
        return is_loopback(self.registry)


def is_local(name: str) -> bool:
    """Whether the name starts with `localhost/` and no port, which marks an image that is in no registry."""
    return name.startswith("localhost/")


def parse(name: str) -> Repository:
    if is_local(name):
        raise BadInputError(
            f"{name} is a local name, with no registry behind it.",
            "Give a name like `registry.example.com/ml/tensorflow`, as `repository:` in the matrix, "
            "or with --repository.",
        )
    if not may_contact(name):
        raise HostError(
            f"{name} is on Docker's public registry, and BUILD_IMAGES_INDEXES_ONLY keeps the tool from it.",
            "Start the name with your registry's host, or unset that variable.",
        )
    registry, _ = auth.split_repository(name)
    return Repository(name, registry, qualified(name).removeprefix(f"{registry}/"))


def certificate_files(repository: Repository, pattern: str) -> list[Path]:
    """Returns the matching files in `certs.d` of Docker and Podman, for the system and for this user."""
    folders = [Path("/etc/docker"), docker_config(), config_home() / "docker"]
    folders += [config_home() / "containers", Path("/etc/containers")]
    files = (file for folder in folders for file in folder.glob(f"certs.d/{repository.registry}/{pattern}"))
    return sorted(file for file in files if os.access(file, os.R_OK))
