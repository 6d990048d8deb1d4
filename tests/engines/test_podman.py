"""The commands on a real Podman. All but the last test use images of a few megabytes."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import tempfile
import uuid
from pathlib import Path

import pytest
import requests

from builder.bases import bootstrap
from builder.engine import client
from builder.engine.builders import Builders
from builder.network.settings import discover
from tests.support import cli, engines, projects, registries
from tests.support.podman import private_podman
from tests.support.updates import serve_updates

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.geteuid() != 0, reason="only root can start Podman")]

RANDOM = "cat /proc/sys/kernel/random/uuid"


@pytest.fixture(scope="module")
def podman():
    with private_podman() as started:
        started.engine = client.connect(started.host)
        projects.import_base(started.engine)
        yield started


@pytest.fixture
def project(podman, tmp_path):
    """Its repository is a short name, which Podman stores with `docker.io/` in front."""
    return projects.Project(tmp_path, f"team/{uuid.uuid4().hex[:8]}", podman.host).write({"name": "tiny"})


@pytest.fixture
def build(podman, tmp_path):
    """Builds a Dockerfile that ends in /out. Returns that file's text, or the log of a failure."""
    builder = Builders(podman.engine, discover(), tmp_path, print).local()
    (context := tmp_path / "context").mkdir()

    def build(dockerfile, *flags, **files):
        last = "\nFROM scratch\nCOPY --from=last /out /out\n"
        for name, text in {**files, "Dockerfile": dockerfile.replace("BASE", projects.BASE) + last}.items():
            (context / name).write_text(text)
        lines = []
        built = builder.build(context, ["--output", f"type=local,dest={tmp_path}/out", *flags], lines.append)
        return (tmp_path / "out/out").read_text() if built else "\n".join(lines)

    return build


def shell(podman, line):
    variables = os.environ | {"PATH": podman.path}
    return subprocess.run(line, shell=True, env=variables, capture_output=True, text=True)


def test_an_image_is_built_checked_reused_rebuilt_and_pruned(podman, project):
    with (project.folder / "small/small.j2").open("a") as template:
        template.write('HEALTHCHECK CMD ["true"]\nSHELL ["/bin/sh", "-ec"]\n')
    run = project.build()
    (image,) = run.images
    assert (image["status"], cli.statuses(image)["nvidia-smi"]) == ("audited", "not-run")
    assert f"podman --remote --url {podman.host} run --rm --device nvidia.com/gpu=all " in run.stdout
    assert "docker" not in (run.stdout + run.stderr).lower()
    built = podman.engine.image(f"{project.repository}:tiny")
    assert built["Id"] == image["id"]
    assert json.loads(shell(podman, f"podman inspect {image['id']}").stdout)[0]["Healthcheck"]["Test"] == [
        "CMD",
        "true",
    ]
    assert project.build("--gpu", "require", status=3)
    assert project.build().images[0]["rebuilt"] is False
    assert project.run("test", image["reference"]).status == 0

    rebuilt = podman.engine.image(project.build("--rebuild").images[0]["id"])
    assert set(rebuilt["RootFS"]["Layers"]) & set(built["RootFS"]["Layers"]) == {built["RootFS"]["Layers"][0]}
    assert project.run("prune", "--dry-run").stdout.split() == [image["reference"]]
    assert project.run("prune").status == 0
    assert podman.engine.image(image["id"]) is None
    assert podman.engine.image(f"{project.repository}:tiny")["Id"] == rebuilt["Id"]
    assert podman.engine.api.containers(all=True) == []


def test_a_failed_step_is_reported_with_its_own_output(project):
    with (project.folder / "small/small.j2").open("a") as template:
        template.write("RUN echo fine; echo 'E: Unable to locate package gti' >&2; exit 100\n")
    run = project.build(status=1)
    assert "E: Unable to locate package gti" in run.images[0]["error"]
    assert "building: image" in run.stderr


def test_the_cache_follows_mounted_files_and_stages_and_can_be_left_out_for_one_stage(build):
    dockerfile = f"""
FROM BASE AS side
COPY a /a
FROM BASE AS lower
RUN --mount=type=bind,source=b,target=/run/b cat /run/b >/out && {RANDOM} >>/out
FROM lower AS last
RUN --mount=type=bind,from=side,target=/run/side cat /run/side/a >>/out && {RANDOM} >>/out"""
    first = build(dockerfile, a="a1\n", b="b1\n").split()
    assert first[::2] == ["b1", "a1"]
    assert build(dockerfile).split() == first
    build(dockerfile.replace("FROM lower", "FROM side"), a="a2\n")  # `side` is now in the cache
    second = build(dockerfile).split()
    assert second[:3] == [*first[:2], "a2"]
    third = build(dockerfile, "--no-cache-filter", "last").split()
    assert third[:3] == second[:3] and third[3] != second[3]
    assert build(dockerfile).split() == third
    assert build(dockerfile, "--no-cache").split()[1] != first[1]
    assert build(dockerfile, b="b2\n").split()[0] == "b2"


def test_a_secret_and_a_cache_mount_reach_only_the_steps_that_ask(build, tmp_path):
    (tmp_path / "secret").write_text("s3cret\n")
    dockerfile = """
FROM BASE AS last
RUN --mount=type=secret,id=mine --mount=type=cache,id=test,target=/run/kept,sharing=locked \\
    cat /run/secrets/mine >/out && echo kept >/run/kept/file
RUN --mount=type=cache,id=test,target=/run/kept cat /run/kept/file >>/out
COPY . /context
RUN find /context /run -type f ! -name .containerenv >>/out"""
    output = build(dockerfile, "--secret", f"id=mine,src={tmp_path}/secret")
    assert output.split() == ["s3cret", "kept", "/context/Dockerfile"]


def test_an_interrupted_build_leaves_the_service_running(podman, project):
    projects.import_base(podman.engine, "sleep")
    template = project.folder / "small/small.j2"
    side = "FROM cuda AS waiting\nFROM {{ base }} AS side\nRUN echo started && sleep 5\n"
    start = f"{side}FROM waiting AS image\nCOPY --from=side /bin/sh /side\n"
    template.write_text(template.read_text().replace("FROM cuda AS image\n", start))
    with subprocess.Popen(
        [*cli.COMMAND, "--locked"],
        cwd=project.folder,
        env=os.environ | project.variables(),
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        assert any("building: side" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
    assert project.build().images[0]["status"] == "audited"


def test_a_refresh_adds_the_updates_as_one_layer(podman, project, tmp_path):
    cli.copy_shipped(folder := Path(tempfile.mkdtemp(dir=tmp_path)))
    rendered = cli.run(folder, "render", "--locked", "--out", "out", env=project.variables())
    assert rendered.stdout.startswith(f"podman --remote --url {podman.host} build "), rendered.stderr
    original = podman.engine.image(bootstrap.reference())["Id"]
    with serve_updates(Path(tempfile.mkdtemp(dir=tmp_path))) as apt:
        apt.release(libprobe=1)
        apt.install_in(podman.engine, bootstrap.reference())
        try:
            project.write({"name": "tiny"}, base=None, mirrors={"apt": apt.url})
            (old,) = project.build().images
            assert project.build("--refresh").images[0]["id"] == old["id"]
            apt.release(libprobe=2)
            (new,) = project.build("--refresh").images
        finally:
            podman.engine.tag(original, bootstrap.reference())
    assert [(update["package"], update["after"]) for update in new["updates"]] == [("libprobe", "2")]
    before, after = (podman.engine.image(image["id"])["RootFS"]["Layers"] for image in (old, new))
    assert after[:-1] == before


def test_run_starts_the_image_and_passes_on_its_exit_status(podman, project):
    (image,) = project.build().images
    project.env = {"PATH": podman.path}
    arguments = ["--image", image["reference"], "--", "sh", "-c", "cat matrix.yaml; exit 7"]
    printed = project.run("run", "--dry-run", *arguments).stdout
    assert printed.startswith(f"podman --remote --url {podman.host} run ") and "--gpus" not in printed
    done = project.run("run", *arguments)
    assert (done.status, done.stdout) == (7, (project.folder / "matrix.yaml").read_text()), done.stderr


def test_no_build_pulls_from_a_public_registry_under_indexes_only(build):
    said = build("FROM BASE AS last\nCOPY --from=busybox:1 /bin/sh /out")
    assert "busybox:1 is not on this engine, and BUILD_IMAGES_INDEXES_ONLY" in said
    said = build("ARG IMAGE=localhost/absent:1\nFROM $IMAGE AS last")
    assert "image not known" in said and "Trying to pull" not in said


def test_a_gpu_is_requested_by_cdi(podman, project, tmp_path):
    """The specification mounts a stand-in for nvidia-smi, and no device."""
    (stand_in := tmp_path / "nvidia-smi").write_text("#!/bin/sh\necho 'GPU-1, Tesla T4, 550.54.15, 7.5'\n")
    stand_in.chmod(0o755)
    mount = {"hostPath": str(stand_in), "containerPath": "/usr/bin/nvidia-smi", "options": ["ro", "bind"]}
    devices = [{"name": name, "containerEdits": {"mounts": [mount]}} for name in ("all", "GPU-1")]
    specification = podman.folder / "cdi/nvidia.json"
    specification.write_text(
        json.dumps({"cdiVersion": "0.5.0", "kind": "nvidia.com/gpu", "devices": devices})
    )
    try:
        run = project.build()
        checks = cli.checks(run.images[0])
        assert (
            "Tesla T4, driver 550.54.15, through --device nvidia.com/gpu=all"
            in checks["nvidia-smi"]["detail"]
        )
        assert checks["gpu-matmul"]["detail"].endswith("said by a stand-in")
        printed = run.stdout.partition("Try it:")[2].partition(" python -c")[0]
        assert "Tesla T4" in shell(podman, f"{printed} nvidia-smi").stdout
        assert cli.statuses(project.build("--gpu-device", "3").images[0])["nvidia-smi"] == "not-run"
        stand_in.unlink()
        (stale,) = project.build("--gpu-device", "GPU-1").images
        assert (stale["status"], cli.statuses(stale)["nvidia-smi"]) == ("audited", "not-run")
    finally:
        specification.unlink()


def test_doctor_names_podman_and_asks_for_cdi(project):
    (image,) = project.build().images
    said = project.run("doctor", "--image", image["reference"]).stdout
    assert "Podman 5." in said and "nvidia-ctk cdi generate" in said
    assert "docker" not in said.lower()


def test_an_empty_podman_pulls_no_layer_of_a_published_image_and_no_base(podman, project, tmp_path):
    with engines.registry(tmp_path) as address, private_podman() as other:
        project.repository = f"{address}/ml/night"
        (built,) = project.write_with_pulled_base(podman.engine).push().images
        (same,) = project.build(*projects.PUSH, host=other.host).images
        assert (same["digest"], client.connect(other.host).api.images(all=True)) == (built["digest"], [])


def test_push_and_pull_use_podmans_login_and_gitlabs(podman, project, tmp_path):
    (folder := tmp_path / "registry").mkdir()
    with registries.secure_registry(folder) as address, private_podman(compression="zstd") as other:
        project.repository = f"{address}/ml/private"
        project.write({"name": "tiny"})
        project.env = {"XDG_RUNTIME_DIR": str(tmp_path), "DOCKER_CONFIG": str(tmp_path)}
        assert f"podman login {address}" in project.push(status=1).stderr
        login = ["podman", "login", "--tls-verify=false", "-u", registries.USER, "-p", registries.PASSWORD]
        assert shell(podman, f"XDG_RUNTIME_DIR={tmp_path} {shlex.join(login)} {address}/ml").returncode == 0
        (image,) = project.push().images
        assert image["pushed"]

        (tmp_path / "containers/auth.json").unlink()
        project.env["DOCKER_AUTH_CONFIG"] = json.dumps({"auths": {address: {"auth": registries.BASIC}}})
        engine = client.connect(other.host)
        assert project.run("pull", project.repository, "--gpus", "t4", host=other.host).status == 0
        assert engine.image(image["reference"])["Id"] == image["id"]
        engine.untag(image["reference"])
        assert engine.api.images() == []

        # As a base, it is pinned and pulled with that login. This Podman's settings ask for zstd.
        project.write({"name": "derived"}, base=f"{project.repository}:tiny")
        template = project.folder / "small/small.j2"
        template.write_text(template.read_text().replace(" AS cuda\n", " AS cuda\nUSER 0\n"))
        (derived,) = project.push(host=other.host).images
        manifest = requests.get(
            f"https://{address}/v2/ml/private/manifests/{derived['digest']}",
            auth=(registries.USER, registries.PASSWORD),
            verify=folder / "ca.crt",
        ).json()
        assert manifest["config"]["digest"] == derived["id"]
        assert all(layer["mediaType"].endswith("gzip") for layer in manifest["layers"])


def test_a_loopback_registry_needs_no_tls(project, tmp_path):
    with engines.registry(tmp_path) as address:
        project.repository = f"{address}/ml"
        (image,) = project.write({"name": "tiny"}).push().images
        registries.Shelf(address, "ml").assert_whole_and_checked("tiny")
        engine = client.connect(project.host)
        for tag in engine.image(image["id"])["RepoTags"]:
            engine.untag(tag)
        assert project.run("pull", project.repository, "--gpus", "t4").status == 0
        assert engine.image(image["reference"])["Id"] == image["id"]


def test_container_host_names_the_engine(podman, project):
    project.host, project.env = "", {"CONTAINER_HOST": podman.host}
    assert podman.engine.image(project.build().images[0]["id"])


@pytest.mark.parametrize("shim", [False, True])
def test_the_podman_program_alone_is_enough(podman, project, tmp_path, shim):
    """Docker's socket and dockerd are hidden. The podman-docker package sets DOCKER_HOST, socket or not."""
    (programs := tmp_path / "bin").mkdir()
    for name in ("env", "unshare", "sh", "mount", "sleep"):
        (programs / name).symlink_to(shutil.which(name))
    for name in ("podman", "docker")[: 1 + shim]:
        (programs / name).symlink_to(podman.program)
    hide = 'mount -t tmpfs none /run && exec "$@"'
    variables = os.environ | {"PATH": str(programs), "DOCKER_HOST": "unix:///run/podman/podman.sock" * shim}
    command = ["unshare", "--mount", "sh", "-c", hide, "sh", *cli.COMMAND, "--locked"]
    done = subprocess.run(command, cwd=project.folder, env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "\n  podman run --rm " in done.stdout
    assert podman.engine.image(f"{project.repository}:tiny")
    assert list(Path("/tmp").glob("build-images-*/files/podman.sock")) == []


def test_tensorflow_is_built_on_a_bootstrapped_base_and_audited(podman, tmp_path):
    cli.copy_shipped(tmp_path)
    run = cli.build(tmp_path, "--locked", "--only", "tf2.21.0-py3.12*", env={"DOCKER_HOST": podman.host})
    assert run.status == 0, run.stdout + run.stderr
    (image,) = run.images
    assert (image["status"], cli.statuses(image)["gpu-compile"]) == ("audited", "passed")
    assert "building: cudnn" in run.stderr
