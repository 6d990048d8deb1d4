"""Today's Docker, on the classic and the containerd image store, beside the machine's own Docker."""

import json
import os
import uuid

import pytest
import requests

from builder.engine import client, store
from tests.support import cli, engines, projects
from tests.support.registries import Proxy, Shelf, serving

pytestmark = [
    pytest.mark.slow,
    pytest.mark.indexes,
    pytest.mark.skipif(os.geteuid() != 0, reason="needs root"),
]

NAME = "tf2.21.0-py3.12-cuda12.5-cudnn9.3-tiny-1"
PULL = ("--gpus", "t4", "--driver", "560")


@pytest.fixture(scope="module", params=["containerd", "classic"])
def host(request):
    with engines.private_engine(store=request.param) as address:
        yield address


@pytest.fixture(scope="module")
def old_host():
    with engines.private_engine() as address:
        yield address


@pytest.fixture
def new(host):
    """The engine, with nothing on it but the base."""
    found = client.connect(host)
    projects.empty(found)
    found.api.prune_builds()
    projects.import_base(found)
    return found


@pytest.fixture
def proxy(tmp_path_factory):
    with engines.registry(tmp_path_factory.mktemp("registry")) as address, serving(Proxy(address)) as server:
        yield server


@pytest.fixture
def project(host, new, proxy, tmp_path):
    return projects.Project(tmp_path, f"{proxy.address}/ml/{uuid.uuid4().hex[:8]}", host).write()


@pytest.fixture
def shelf(proxy, project):
    return Shelf(proxy.upstream, project.repository.partition("/")[2])


def layer_types(shelf, tag):
    accepted = (
        "application/vnd.docker.distribution.manifest.v2+json, application/vnd.oci.image.manifest.v1+json"
    )
    manifest = requests.get(f"{shelf.url}/manifests/{tag}", headers={"Accept": accepted}).json()
    return {layer["mediaType"] for layer in manifest["layers"]}


def test_an_image_has_the_same_id_tag_and_size_on_every_store(project, new, old_host, shelf):
    (image,) = project.push().images
    assert layer_types(shelf, "latest") == {"application/vnd.docker.image.rootfs.diff.tar.gzip"}

    assert project.run("pull", project.repository, *PULL, host=old_host).status == 0
    there = client.connect(old_host).image(image["reference"])
    assert (image["id"], image["reference"]) == (
        there["Id"],
        f"{project.repository}:{NAME}-{there['Id'][7:19]}",
    )
    assert there["RootFS"]["Layers"] == new.image(image["reference"])["RootFS"]["Layers"]
    assert image["size"] == pytest.approx(there["Size"], rel=0.05)  # containerd counts whole blocks

    projects.empty(new)
    assert project.run("pull", project.repository, *PULL).status == 0
    project.env = {"BUILD_IMAGES_CACHE": str(project.folder / "cache")}  # as after a plain `docker pull`
    (tested,) = project.run("test", image["reference"], "--gpu", "skip", "--report", "report.json").images
    assert (tested["status"], tested["id"], tested["size"]) == ("audited", image["id"], image["size"])


def test_an_unchanged_image_is_neither_pulled_nor_pushed_and_an_edit_pushes_only_its_layers(
    project, shelf, proxy
):
    (first,) = project.push().images
    before = shelf.layers("latest")
    proxy.reset()
    (again,) = project.push().images
    assert (again["id"], again["rebuilt"], proxy.writes(), proxy.fetched(before)) == (
        first["id"],
        False,
        [],
        [],
    )
    (checked,) = project.write({"checks": {"custom": [{"name": "mine", "run": "true"}]}}).push().images
    assert (checked["id"], cli.statuses(checked)["mine"], proxy.fetched(before)) == (
        first["id"],
        "passed",
        [],
    )

    proxy.reset()
    (project.folder / "small/METADATA").write_text("Name: six\nVersion: 2\n")
    project.push()
    assert shelf.layers("latest")[:-2] == before[:-2]
    assert [method for method, _ in proxy.writes()].count("PATCH") <= 3  # two layers, and perhaps the config


def test_an_empty_engine_pulls_no_layer_of_a_published_image_and_no_base(project, new, shelf, proxy):
    (built,) = project.write_with_pulled_base(new).push().images
    projects.empty(new)
    new.api.prune_builds()
    proxy.reset()
    assert project.build(*projects.PUSH).images[0]["digest"] == built["digest"]
    assert (proxy.fetched(shelf.layers("latest")), proxy.writes(), new.api.images(all=True)) == ([], [], [])


def test_an_image_is_pulled_whole_where_it_was_built(project, new, shelf, proxy):
    (first,) = project.push().images
    proxy.reset()  # a push from the classic store reads each layer's first bytes
    assert project.run("pull", project.repository, *PULL).status == 0
    assert proxy.fetched(shelf.layers("latest")) == []

    project.write({"env": {"EDITION": "2"}}).build("--gpu", "skip")  # it keeps the layers on the engine
    assert project.run("prune").stdout.split() == [first["reference"]]
    assert project.run("pull", project.repository, *PULL).status == 0
    (tested,) = project.run("test", first["reference"], "--gpu", "skip", "--report", "report.json").images
    assert (tested["status"], tested["id"]) == ("audited", first["id"])


def test_zstd_is_pulled_whole_and_gzip_is_made_from_it_again(project, new, shelf, old_host):
    (image,) = project.push("--compression", "zstd").images
    assert layer_types(shelf, "latest") == {"application/vnd.oci.image.layer.v1.tar+zstd"}
    layers = new.image(image["reference"])["RootFS"]["Layers"]
    projects.empty(new)
    assert project.run("pull", project.repository, *PULL).status == 0
    assert new.image(image["reference"])["RootFS"]["Layers"] == layers

    new.tag(image["reference"], "localhost/build-images-test/pulled:1")
    dockerfile = "FROM {{ base }}\n{{ do.pairs('LABEL', labels) }}\n"
    (project.folder / "small/small.j2").write_text('{% import "macros.j2" as do %}\n' + dockerfile)
    (derived,) = project.write(base="localhost/build-images-test/pulled:1").push().images
    assert layer_types(shelf, "latest") == {"application/vnd.docker.image.rootfs.diff.tar.gzip"}
    assert project.run("pull", project.repository, *PULL, host=old_host).status == 0
    assert client.connect(old_host).image(derived["reference"])["RootFS"]["Layers"][: len(layers)] == layers


def test_prune_removes_replaced_images_whether_built_or_pulled(project, new):
    (pulled,) = project.push().images
    projects.empty(new)
    projects.import_base(new)
    assert project.run("pull", project.repository, *PULL).status == 0
    (built,) = project.write({"env": {"EDITION": "2"}}).push().images
    (current,) = project.write({"env": {"EDITION": "3"}}).push().images

    assert set(project.run("prune").stdout.split()) == {pulled["reference"], built["reference"]}
    left = {store.image_id(new, image) for image in new.api.images()}
    assert left == {current["id"], store.image_id(new, new.image(projects.BASE))}


def test_a_tag_made_from_the_engines_own_id_is_still_reused_and_pruned(project, new):
    (image,) = project.build("--gpu", "skip").images
    engine_id = new.image(image["reference"])["Id"]
    new.tag(engine_id, earlier := f"{project.repository}:{NAME}-{engine_id[7:19]}")
    if earlier != image["reference"]:
        new.untag(image["reference"])
    assert project.build("--gpu", "skip").images[0]["rebuilt"] is False
    project.write({"env": {"EDITION": "2"}}).build("--gpu", "skip")
    assert set(project.run("prune").stdout.split()) == {earlier, image["reference"]}


def test_run_passes_on_the_output_and_the_exit_status(project):
    project.build("--gpu", "skip")
    done = project.run("run", "--", "sh", "-c", "cat matrix.yaml; exit 7")
    assert (done.status, done.stdout) == (7, (project.folder / "matrix.yaml").read_text())


def test_run_starts_this_matrixs_image_though_another_has_taken_its_name(project, tmp_path_factory):
    other = projects.Project(tmp_path_factory.mktemp("other"), project.repository, project.host)
    other.write({"env": {"WHO": "other"}}).build("--gpu", "skip")
    project.write({"env": {"WHO": "me"}})
    assert "may have been built from another matrix" in project.run("run", "--dry-run").stderr
    project.build("--gpu", "skip")
    other.build("--gpu", "skip")
    assert [one.run("run", "--", "sh", "-c", "echo $WHO").stdout for one in (project, other)] == [
        "me\n",
        "other\n",
    ]


def test_a_named_image_is_completed_and_its_archive_loads_under_a_short_name(project, new):
    (image,) = project.push().images
    new.untag(latest := f"{project.repository}:latest")
    (tested,) = project.run("test", latest, "--gpu", "skip", "--report", "report.json").images
    assert (tested["status"], tested["id"]) == ("audited", image["id"])

    new.tag(latest, "team/short:v1")
    assert project.run("export", "--image", "team/short:v1", "--format", "oci", "--out", "x.tar").status == 0
    if new.uses_containerd():  # the classic store loads only Docker's own format
        new.untag("team/short:v1")
        list(new.api.load_image((project.folder / "x.tar").read_bytes()))
        assert project.run("run", "--image", "team/short:v1", "--", "sh", "-c", "exit 7").status == 7


def test_a_users_copy_of_an_immutable_tag_survives_prune_and_a_failure(project, new):
    copies = []
    for edition in "123":
        (image,) = project.write({"env": {"EDITION": edition}}).build("--gpu", "skip").images
        copies.append(f"localhost/backup:{image['reference'].rpartition(':')[2]}")
        new.tag(image["reference"], copies[-1])
    assert project.run("prune").stdout == ""
    failing = {"env": {"EDITION": "3"}, "checks": {"custom": [{"name": "mine", "run": "exit 1"}]}}
    project.write(failing).build("--gpu", "skip", status=1)
    assert set(copies) <= projects.tags_on(new)
    assert image["reference"] not in projects.tags_on(new)


def test_a_bases_commit_is_not_claimed_and_a_rate_limit_is_named(project, new, proxy):
    label = "org.opencontainers.image.revision"
    (base,) = project.write({"labels": {label: "of-the-base"}}).build("--gpu", "skip").images
    (project.folder / "small/small.j2").write_text("FROM {{ base }}\n")
    new.tag(base["reference"], "localhost/labelled:1")
    (image,) = project.write(base="localhost/labelled:1").build("--gpu", "skip").images
    assert new.image(image["reference"])["Config"]["Labels"][label] == ""

    proxy.before = lambda _, path: "/manifests/" in path and 429
    limited = project.run("test", f"{project.repository}:absent")
    assert (limited.status, "rate limit" in limited.stderr) == (3, True), limited.stderr


def test_the_gpu_checks_can_run_on_an_engine_with_another_store(project, old_host):
    (image,) = project.build("--gpu-host", old_host).images
    assert (image["status"], cli.statuses(image)["nvidia-smi"]) == ("audited", "not-run")


def test_a_real_tensorflow_image_is_audited_pushed_and_pulled(host, new, tmp_path, tmp_path_factory):
    cli.copy_shipped(tmp_path)
    variables = {"DOCKER_HOST": host}
    with engines.registry(tmp_path_factory.mktemp("registry")) as address:
        options = ["--only", "tf2.21*py3.12*", "--repository", f"{address}/tf", *projects.PUSH]
        run = cli.build(tmp_path, "--locked", *options, env=variables)
        assert run.status == 0, run.stdout + run.stderr
        (image,) = run.images
        assert (image["status"], image["size"] > 4e9) == ("audited", True)
        projects.empty(new)
        new.api.prune_builds(all=True)
        assert cli.run(tmp_path, "pull", f"{address}/tf", *PULL, env=variables).status == 0
        (listed,) = json.loads(cli.run(tmp_path, "tags", f"{address}/tf", "--json").stdout)["images"]
    assert listed["digest"] == image["digest"]
    code = "import tensorflow as tf; print(tf.reduce_sum([1, 2]).numpy())"
    done = cli.run(tmp_path, "run", "--image", image["reference"], "--", "python", "-c", code, env=variables)
    assert done.stdout == "3\n"
