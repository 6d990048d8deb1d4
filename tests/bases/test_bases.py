from dataclasses import replace
from types import SimpleNamespace

import pytest

from builder.bases import bootstrap
from builder.bases.base_images import pin
from builder.catalog import bases
from builder.lock import file as lock_file
from builder.network.settings import discover, may_contact
from builder.util.errors import HostError
from tests.support import cli, small
from tests.support.bases import base_provider
from tests.support.engines import registry


@pytest.mark.parametrize(
    ("reference", "allowed"),
    [
        ("debian:12", False),
        ("nvidia/cuda", False),
        ("localhost/base", False),
        ("127.0.0.1:5000/base", True),
        ("docker.io/debian", False),
        ("index.docker.io/debian", False),
        ("registry.mydocker.io/base", True),
    ],
)
def test_indexes_only_allows_just_the_registries_that_the_user_named(reference, allowed):
    assert may_contact(reference) == allowed


@pytest.mark.parametrize(("containerd", "digest"), [(False, "sha256:1"), (True, None)])
def test_a_digest_that_the_engine_made_up_for_a_local_image_is_not_locked(containerd, digest):
    """Docker 20.10 has no containerd store, so this stands in for an engine's answers."""
    engine = SimpleNamespace(
        image=lambda _: {"RepoDigests": ["mine@sha256:1"]},
        uses_containerd=lambda: containerd,
        is_podman=False,
    )
    assert pin(bases.describe("mine:1", named=True), engine, discover()) == digest


def test_a_base_that_the_user_named_is_never_swapped(engine, tmp_path):
    cli.write_matrix(tmp_path, "images: [{tensorflow: 2.21, python: 3.12, base: 'debian:12.0-slim'}]")
    run = cli.build(tmp_path)
    assert (run.status, run.images[0]["status"]) == (1, "blocked")
    assert "The base debian:12.0-slim is not on this engine" in run.stdout
    assert "bootstrap" not in run.stderr


def test_the_base_for_compiling_the_sample_is_not_swapped_under_locked(engine, tmp_path):
    lock = SimpleNamespace(bases={bases.default_reference(): f"sha256:{'0' * 64}"})
    with pytest.raises(HostError, match="The lock pins debian:12-slim"):
        replace(base_provider(engine, tmp_path), exact=True).default(lock)


@pytest.mark.slow
def test_a_pulled_base_is_pinned_by_digest_until_an_upgrade(engine, shipped, tmp_path):
    def publish(label):
        container = engine.api.create_container(bootstrap.reference())["Id"]
        engine.api.commit(container, f"{address}/debian", "12", changes=f"LABEL edition={label}")
        engine.api.remove_container(container)
        events = list(engine.api.push(f"{address}/debian", "12", stream=True, decode=True))
        engine.untag(f"{address}/debian:12")
        return next(event["aux"]["Digest"] for event in events if "aux" in event)

    def pinned(*arguments, env=None):
        assert cli.run(tmp_path, "lock", *arguments, env=env).status == 0
        return lock_file.load(tmp_path / "matrix.lock").bases[f"{address}/debian:12"]

    with registry(tmp_path) as address:
        first = publish("first")
        cli.write_matrix(
            tmp_path, f"images: [{{tensorflow: 2.21, python: 3.12, base: '{address}/debian:12'}}]"
        )
        assert pinned(env=cli.NO_ENGINE) == first
        second = publish("second")
        assert pinned() == first != second
        small.shrink(tmp_path / "matrix.lock")
        labels = engine.image(cli.build(tmp_path, "--locked").images[0]["reference"])["Config"]["Labels"]
        assert (labels["edition"], labels["build-images.base-origin"]) == ("first", "registry")
        assert labels["org.opencontainers.image.base.digest"] == first
        assert pinned("--upgrade") == second

        unpinned = bases.describe(f"{address}/debian:12", named=True)
        assert base_provider(engine, tmp_path).get(unpinned, None).origin == "local"
        assert engine.image(unpinned.reference)["Config"]["Labels"]["edition"] == "second"
        engine.untag(unpinned.reference)
    assert pinned("--upgrade") == second, "a registry that is down must not cost the lock its digest"
    engine.untag(f"{address}/debian@{first}")
