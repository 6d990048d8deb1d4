"""Engines of these tests' own, since they kill them, fill them and count what is on them."""

import contextlib
import os
import uuid

import pytest

from builder.engine import client
from tests.support import cli, engines, nights, projects, small


@pytest.fixture(scope="session")
def new_daemon():
    if os.geteuid() != 0:
        pytest.skip("only root can start an engine")

    @contextlib.contextmanager
    def start(**settings):
        with engines.private_daemon(**settings) as daemon:
            projects.import_base(client.connect(daemon.host), *nights.PROGRAMS)
            yield daemon

    return start


@pytest.fixture(scope="session")
def daemon(new_daemon):
    with new_daemon() as started:
        yield started


@pytest.fixture
def new_night(tmp_path_factory):
    with contextlib.ExitStack() as stack:

        def make(daemon, repository=None):
            gate = stack.enter_context(nights.open_gate())
            repository = repository or f"localhost/night-{uuid.uuid4().hex[:8]}"
            night = nights.Night(tmp_path_factory.mktemp("night"), repository, daemon.host, gate)
            return stack.enter_context(contextlib.closing(night)).write()

        yield make


@pytest.fixture
def night(daemon, new_night):
    return new_night(daemon)


@pytest.fixture(scope="session")
def locking(tmp_path_factory):
    """The variables for `lock`. The tests share uv's cache, which spares each a download of TensorFlow."""
    return {**cli.NO_ENGINE, "UV_CACHE_DIR": str(tmp_path_factory.mktemp("uv"))}


@pytest.fixture(scope="session")
def hollow(engine, tmp_path_factory):
    """The real Dockerfile on a stand-in lock, built once, so that a test runs only the steps that it adds."""
    folder = tmp_path_factory.mktemp("hollow")
    small.prepare(folder, "images: [{tensorflow: 2.21, python: 3.12}]")
    (image,) = cli.build(folder, "--gpu", "skip").images
    assert image["error"] is None
    return image
