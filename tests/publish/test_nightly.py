"""The nightly workflow's own steps, and `--refresh` and `--rebuild` under them."""

import json
from dataclasses import replace

import pytest
import requests

from builder.bases import bootstrap
from builder.engine import client
from builder.lock import file as lock_file
from builder.model import labels
from tests.support import cli, engines, projects, registries, workflows
from tests.support.updates import serve_updates


@pytest.fixture(scope="session")
def apt(first, tmp_path_factory):
    """The first engine's bootstrapped base has `libprobe` 1 and `libother` 1 from this mirror."""
    cli.copy_shipped(folder := tmp_path_factory.mktemp("base"))
    assert (
        cli.run(folder, "render", "--locked", "--out", "out", env={"DOCKER_HOST": first.address}).status == 0
    )
    with serve_updates(tmp_path_factory.mktemp("apt")) as served:
        served.release(libprobe=1, libother=1)
        served.install_in(first.engine, bootstrap.reference())
        yield served


@pytest.fixture
def debian(project, apt):
    apt.release(libprobe=1, libother=1)
    return project.write({"name": project.repository[-8:]}, base=None, mirrors={"apt": apt.url})


def night(project, host, check=True, **context):
    """Every job, each with an empty cache. Returns the images of the last one's report."""
    folder, workflow = project.folder, workflows.load("nightly.yml")
    context |= {
        "github.actor": registries.USER,
        "github.token": registries.PASSWORD,
        "vars.REGISTRY_IS_GITHUB": "true",
    }
    env = {"GITHUB_OUTPUT": f"{folder}/output", "GITHUB_STEP_SUMMARY": f"{folder}/summary.md"}
    env |= {"DOCKER_HOST": host.address, "DOCKER_CONFIG": f"{folder}/docker"}
    for name in ("output", "summary.md", "report.json"):
        (folder / name).unlink(missing_ok=True)
    workflows.run_job(workflow, "plan", folder, context, env)
    for job in json.loads((folder / "output").read_text().removeprefix("matrix="))["include"]:
        values = {f"matrix.{key}": value for key, value in job.items()}
        steps = workflows.run_job(workflow, "images", folder, context | values, env, check)
    assert registries.BASIC not in (folder / "docker/config.json").read_text()
    return json.loads((folder / "report.json").read_text())["images"] if check else steps


def test_nights_on_empty_engines_push_nothing_until_there_is_an_update_and_then_one_layer(
    debian, apt, first, second, shelf, proxy
):
    (built,) = night(debian, first)
    assert (built["rebuilt"], built["pushed"], built["status"]) == (True, True, "audited")
    assert "| audited | built | now |" in (debian.folder / "summary.md").read_text()
    layers, tags = shelf.layers("latest"), shelf.tags()
    base = shelf.layers("build-images.base-bookworm")
    assert layers[: len(base)] == base

    proxy.reset()
    (same,) = night(debian, second)
    assert (same["rebuilt"], same["pushed"], same["digest"]) == (False, False, built["digest"])
    assert (proxy.writes(), shelf.tags()) == ([], tags)
    assert proxy.fetched(layers) == base
    assert projects.tags_on(second.engine) == {bootstrap.reference()}

    apt.release(libprobe=2, libother=1)
    (fresh,) = night(debian, second)
    assert fresh["updates"] == [{"package": "libprobe", "before": "1", "after": "2"}]
    assert shelf.layers("latest")[:-1] == layers
    assert not any(check["reused"] for check in fresh["checks"])
    config = second.engine.image(fresh["reference"])["Config"]
    assert (config["User"], config["Cmd"]) == ("1000:1000", ["sh"])
    shelf.assert_whole_and_checked(*fresh["tags"])
    affected = debian.run("affected", "libprobe==1", debian.repository).stdout
    assert built["reference"] in affected
    assert fresh["reference"] not in affected


def test_without_a_refresh_an_empty_engine_does_not_even_pull_the_base(project, first, second, shelf, proxy):
    (built,) = project.write_with_pulled_base(first.engine).push().images
    layers = shelf.layers("latest")
    proxy.reset()
    with engines.private_engine() as address:  # unlike `second`, it has no hook for GPUs
        (same,) = project.build(*projects.PUSH, host=address).images
        assert client.connect(address).api.images(all=True) == []
    assert (same["digest"], same["status"]) == (built["digest"], "audited")
    assert (proxy.fetched(layers), proxy.writes()) == ([], [])

    # Where the engine takes the request for a GPU, only a container of the base can tell what it gives.
    refused = project.build(*projects.PUSH, "--gpu", "require", host=second.address, status=3)
    assert "driver not loaded" in refused.stderr
    assert proxy.fetched(layers) == layers[:1]


def test_a_base_that_has_gone_fails_no_published_image(project, first, second, shelf, proxy):
    (digest,) = lock_file.load(
        project.write_with_pulled_base(first.engine).folder / "matrix.lock"
    ).bases.values()
    project.write(
        {"name": "x"},
        {"name": "y", "base": f"{project.repository}-base:1"},
        base=f"{project.repository}-gone:1",
    )
    lock = lock_file.load(project.folder / "matrix.lock")
    (project.folder / "matrix.lock").write_text(
        lock_file.dumps(replace(lock, bases=dict.fromkeys(lock.bases, digest)))
    )
    first.engine.tag(projects.BASE, f"{project.repository}-gone:1")
    list(first.engine.api.push(f"{project.repository}-gone", "1", stream=True))
    project.push()
    assert requests.delete(f"{shelf.url}-gone/manifests/{digest}").ok

    proxy.reset()
    run = project.build(*projects.PUSH, host=second.address)
    assert [(image["status"], image["rebuilt"]) for image in run.images] == [("audited", False)] * 2
    assert proxy.fetched(layers := shelf.layers("x")) == layers[:1]
    assert (
        "driver not loaded"
        in project.build(*projects.PUSH, "--gpu", "require", host=second.address, status=3).stderr
    )


def test_a_bootstrapped_base_is_not_pulled_for_an_image_that_is_published(debian, second, shelf, proxy):
    debian.push()
    proxy.reset()
    assert debian.push(host=second.address).images[0]["rebuilt"] is False
    assert (proxy.fetched(shelf.layers("latest")), proxy.writes(), second.engine.api.images()) == ([], [], [])


@pytest.mark.slow
def test_a_later_update_replaces_the_last_layer_and_none_is_ever_lost(debian, apt, second, shelf, proxy):
    debian.push("--refresh")
    layers = shelf.layers("latest")
    for version in (2, 3):
        apt.release(libprobe=version, libother=1)
        projects.empty(second.engine)
        assert debian.push("--refresh", host=second.address).images[0]["updates"][0]["after"] == str(version)
        assert shelf.layers("latest")[:-1] == layers

    proxy.reset()
    assert debian.push("--refresh").images[0]["rebuilt"] is False, "the engine's own image is the older one"
    assert proxy.writes() == []

    apt.release(libprobe=1, libother=2)
    (image,) = debian.push("--refresh").images
    assert [update["package"] for update in image["updates"]] == ["libother"]
    assert image["reference"] in debian.run("affected", "libprobe==3", debian.repository).stdout


@pytest.mark.slow
def test_a_refresh_needs_no_registry_and_one_that_fails_its_checks_replaces_nothing(debian, apt):
    debian.repository = "localhost/build-images-test/local"
    check = {"name": "mine", "run": "dpkg-query -W libprobe | grep -v 3"}
    debian.write({"name": "local", "checks": {"custom": [check]}}, base=None, mirrors={"apt": apt.url})
    debian.build()
    apt.release(libprobe=2, libother=1)
    (good,) = debian.build("--refresh").images
    assert good["updates"]
    apt.release(libprobe=3, libother=1)
    assert debian.build("--refresh", status=1).images[0]["status"] == "failed"
    assert debian.build().images[0]["id"] == good["id"]


@pytest.mark.slow
def test_a_refresh_that_was_checked_first_is_the_one_that_a_later_push_publishes(debian, apt, shelf):
    debian.push()
    apt.release(libprobe=2, libother=1)
    (refreshed,) = debian.build("--refresh").images
    (image,) = debian.push().images
    assert (image["id"], image["pushed"], image["rebuilt"]) == (refreshed["id"], True, False)
    assert shelf.tags()["latest"] == image["digest"]


def test_the_workflow_insists_on_a_gpu_where_a_runner_is_named(project, first, shelf):
    steps = night(project, first, False, **{"vars.GPU_RUNNER": "gpu", "inputs.rebuild": "true"})
    assert steps["Refresh, check and publish"].returncode == 3
    assert "--gpu require" in steps["Refresh, check and publish"].stderr
    assert shelf.tags() == {}


@pytest.mark.slow
def test_the_workflow_can_rebuild_into_the_repository_that_a_variable_names(project, first, shelf):
    named, project.repository = project.repository, "localhost/build-images-test/elsewhere"
    before = project.write().build().images[0]
    (image,) = night(project, first, **{"vars.IMAGE_REPOSITORY": named, "inputs.rebuild": "true"})
    assert image["id"] != before["id"]
    assert shelf.tags()["latest"] == image["digest"]


@pytest.mark.slow
def test_rebuild_makes_every_layer_anew_and_the_images_still_share_theirs(project, first):
    project.write({"name": "one"}, {"name": "two"})

    def layers(*arguments):
        images = [
            first.engine.image(image["id"]) for image in project.build("--gpu", "skip", *arguments).images
        ]
        assert all((labels.REBUILT_AT in image["Config"]["Labels"]) == bool(arguments) for image in images)
        return [image["RootFS"]["Layers"] for image in images]

    before, after = layers(), layers("--rebuild")
    assert before[0][1] == before[1][1] != after[0][1] == after[1][1]
    assert not {image[-1] for image in before} & {image[-1] for image in after}


@pytest.mark.slow
def test_a_refresh_does_not_undo_a_rollback_to_other_inputs(debian, apt, shelf):
    good = debian.push().images[0]["digest"]
    debian.write({"name": "changed"}, base=None, mirrors={"apt": apt.url}).push()
    assert debian.run("rollback", f"{debian.repository}:latest").status == 0
    apt.release(libprobe=2, libother=1)
    (image,) = debian.push("--refresh").images
    assert (shelf.tags()["latest"], shelf.tags()["changed"]) == (good, image["digest"])
    assert image["updates"]
    assert "`latest` was rolled back" in image["warnings"][-1]


@pytest.mark.slow
def test_a_refresh_without_push_goes_on_where_the_registry_refuses(debian, proxy):
    proxy.before = lambda *_: 403
    assert "Only the images on this engine are refreshed" in debian.build("--refresh").stderr
