"""The workflow files. test_nightly.py runs the nightly one."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from builder.publish import workflows as written
from tests.support import cli, programs, workflows


def git(folder, *arguments):
    command = ["git", "-c", "user.name=t", "-c", "user.email=t@example.com", *arguments]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def test_this_repositorys_workflows_are_those_that_init_writes():
    for path, text in written.files(Path("matrix.yaml"), ".").items():
        assert (cli.ROOT / path).read_text() == text


@pytest.mark.indexes
def test_they_pass_actionlint_and_zizmor_here_and_as_written_for_a_user(tmp_path):
    (tmp_path / "ml").mkdir()
    (tmp_path / "ml/my images.yaml").write_text("mine")
    run = cli.run(tmp_path, "init", "--github", "--matrix", "ml/my images.yaml")
    assert "BUILD_IMAGES_SOURCE" in run.stdout
    assert (tmp_path / "ml/my images.yaml").read_text() == "mine"
    assert '  LOCK: "ml/my images.lock"\n' in (tmp_path / ".github/workflows/lock.yml").read_text()
    assert cli.run(tmp_path, "init", "--github").status == 2
    assert not (tmp_path / "matrix.yaml").exists()

    files = [file for root in (tmp_path, cli.ROOT) for file in root.glob(".github/workflows/*.yml")]
    assert len(files) == 6
    actionlint = [programs.conda("actionlint"), "-shellcheck", programs.conda("shellcheck")]
    for command in (actionlint, [Path(sys.executable).with_name("zizmor"), "--offline"]):
        done = subprocess.run([*command, *files], capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr


def run_step(name, folder, context, *programs):
    """Runs one step of the nightly job. No cloud is here: each program is a stand-in that notes its calls."""
    for program in programs:
        answer = {"docker": "cat >>calls", "cosign": '[ "$1" = sign ]'}.get(program, f"echo from-{program}")
        (folder / program).write_text(f'#!/bin/sh\necho {program} "$@" >>calls\n{answer}\n')
        (folder / program).chmod(0o755)
    (folder / "calls").touch()
    workflow = workflows.load("nightly.yml")
    job = workflow["jobs"]["images"]
    job["steps"] = [step for step in job["steps"] if step.get("name") == name]
    workflows.run_job(workflow, "images", folder, context, {"PATH": f"{folder}:{os.environ['PATH']}"})
    return (folder / "calls").read_text()


@pytest.mark.parametrize(
    ("setting", "user", "password"),
    [
        ("vars.AWS_ROLE", "AWS", "from-aws"),
        ("steps.google.outputs.access_token", "oauth2accesstoken", "given"),
        ("vars.AZURE_CLIENT_ID", "00000000-0000-0000-0000-000000000000", "from-az"),
    ],
)
def test_a_login_by_oidc_hands_the_clouds_token_to_docker(tmp_path, setting, user, password):
    context = {setting: "given", "matrix.registry": "r.example"}
    calls = run_step("Log in", tmp_path, context, "docker", "aws", "az")
    assert calls.endswith(f"docker login --username {user} --password-stdin r.example\n{password}")


@pytest.mark.parametrize(
    ("visibility", "setting", "signs"),
    [("public", "", True), ("public", "false", False), ("private", "", False), ("private", "true", True)],
)
def test_a_private_repository_is_named_in_the_public_log_only_on_request(
    tmp_path, visibility, setting, signs
):
    (tmp_path / "report.json").write_text('{"images": [{"digest": "sha256:1"}, {"digest": null}]}')
    context = {
        "github.event.repository.visibility": visibility,
        "vars.SIGN_IMAGES": setting,
        "matrix.repository": "r",
    }
    calls = run_step("Sign the published images", tmp_path, context, "cosign")
    assert calls.splitlines()[1:] == (["cosign sign --yes r@sha256:1"] if signs else [])


def test_a_changed_lock_is_proposed_once_and_an_unchanged_one_never(tmp_path):
    git(tmp_path, "init", "--bare", "--initial-branch=main", "origin")
    git(tmp_path, "clone", "origin", "work")
    work, calls = tmp_path / "work", tmp_path / "calls"
    (work / "matrix.lock").write_text("old")
    git(work, "add", ".")
    git(work, "commit", "-m", "start")
    start = git(work, "rev-parse", "HEAD").strip()
    calls.touch()
    # There is no GitHub here. This `gh` counts the pull requests that it was asked to open.
    (tmp_path / "gh").write_text(
        f'#!/bin/sh\nif [ "$2" = list ]; then wc -l <{calls}; else echo "$@" >>{calls}; fi\n'
    )
    (tmp_path / "gh").chmod(0o755)
    env = {
        "PATH": f"{tmp_path}:{os.environ['PATH']}",
        "RUNNER_TEMP": str(tmp_path),
        "GITHUB_REF_NAME": "main",
    }
    for lock, opened in [("old", 0), ("new", 1), ("newer", 1)]:
        git(work, "reset", "--hard", start)
        (tmp_path / "upgraded.lock").write_text(lock)
        workflows.run_job(workflows.load("lock.yml"), "propose", work, {}, env)
        assert len(calls.read_text().splitlines()) == opened
    assert git(tmp_path / "origin", "show", "build-images/upgrade-lock:matrix.lock") == "newer"
    assert "--head build-images/upgrade-lock --base main" in calls.read_text()


@pytest.mark.slow
@pytest.mark.indexes
def test_the_upgrade_job_hands_on_a_fresh_lock(tmp_path):
    cli.write_matrix(tmp_path, "images: [{tensorflow: 2.20}]")
    workflows.run_job(workflows.load("lock.yml"), "upgrade", tmp_path, {}, {"RUNNER_TEMP": str(tmp_path)})
    (tmp_path / "upgraded.lock").replace(tmp_path / "matrix.lock")
    assert cli.run(tmp_path, "lock", "--check").status == 0


def test_a_users_workflows_install_the_commit_that_pip_recorded_without_its_login(tmp_path, monkeypatch):
    (record := tmp_path / "build_images-1.dist-info").mkdir()
    (record / "METADATA").write_text("Name: build-images\nVersion: 1\n")
    place = {"url": "https://me:s3cret@example.com/tool.git", "vcs_info": {"vcs": "git", "commit_id": "abc"}}
    (record / "direct_url.json").write_text(json.dumps(place))
    monkeypatch.syspath_prepend(tmp_path)
    for text in written.files(Path("matrix.yaml"), written.installed_from()).values():
        assert "BUILD_IMAGES_SOURCE || 'git+https://example.com/tool.git@abc' }}" in text
