"""Two engines of these tests' own, since they prune and empty them, and a registry behind a proxy."""

import contextlib
import json
import os
import shutil
import sys
import uuid

import pytest

from builder.engine import client
from builder.network.settings import Network
from builder.registry import access
from tests.support import cli, engines, projects
from tests.support.registries import Proxy, Shelf, serving

NO_GPU = {"error": "nvidia-container-cli: initialization error: nvml error: driver not loaded"}


def pytest_collection_modifyitems(items):
    for item in items:
        if "registry_address" in item.fixturenames:
            item.add_marker(pytest.mark.indexes)


class Host:
    def __init__(self, address, folder=None):
        self.address, self.engine, self.folder = address, client.connect(address), folder

    def play(self, settings):
        """What its stand-in for NVIDIA's hook answers from now on."""
        (self.folder / "settings.json").write_text(json.dumps(settings))
        (self.folder / "requests.jsonl").write_text("")

    def gpu_requests(self):
        return [json.loads(line) for line in (self.folder / "requests.jsonl").read_text().splitlines()]


@pytest.fixture(scope="session")
def first():
    if os.geteuid() != 0:
        pytest.skip("only root can start an engine")
    with engines.private_engine() as address:
        host = Host(address)
        projects.import_base(host.engine)
        yield host


@pytest.fixture(scope="session")
def second_engine(first, tmp_path_factory):
    folder = tmp_path_factory.mktemp("second")
    shutil.copy(cli.ROOT / "tests/support/hook.py", folder)
    hook = folder / "nvidia-container-runtime-hook"
    hook.write_text(f'#!/bin/sh\nexec {sys.executable} {folder}/hook.py "$@"\n')
    hook.chmod(0o755)
    with engines.private_engine(first_on_path=str(folder)) as address:
        yield Host(address, folder)


@pytest.fixture
def second(second_engine):
    """Empty, and with no GPU."""
    projects.empty(second_engine.engine)
    second_engine.engine.api.prune_builds(all=True)  # the cache would keep the layers of a base
    second_engine.play(NO_GPU)
    return second_engine


@pytest.fixture(scope="session")
def registry_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("registry")


@pytest.fixture(scope="session")
def registry_address(registry_folder):
    with contextlib.ExitStack() as stack:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("REGISTRY_STORAGE_DELETE_ENABLED", "true")
            address = stack.enter_context(engines.registry(registry_folder))
        yield address


@pytest.fixture
def proxy(registry_address):
    with serving(Proxy(registry_address)) as server:
        yield server


@pytest.fixture
def repository(proxy):
    return f"{proxy.address}/ml/{uuid.uuid4().hex[:8]}"


@pytest.fixture
def shelf(registry_address, repository):
    return Shelf(registry_address, repository.partition("/")[2])


@pytest.fixture
def registry(repository):
    return access.open_registry(repository, Network())


@pytest.fixture
def project(first, repository, tmp_path):
    return projects.Project(tmp_path, repository, first.address).write()
