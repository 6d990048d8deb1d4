"""Reads the names of repositories and registries by Docker's rules, whichever engine is in use."""

import ipaddress

import docker.auth


def qualified(repository: str) -> str:
    """Returns the name in full. As in Docker, a name without a registry is on Docker Hub."""
    registry, path = docker.auth.resolve_repository_name(repository)
    official = registry == docker.auth.INDEX_NAME and "/" not in path
    return f"{registry}/{'library/' if official else ''}{path}"


def is_loopback(registry: str) -> bool:
    name = registry.partition(":")[0]
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name == "localhost"
