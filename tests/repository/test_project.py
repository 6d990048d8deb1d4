import json
import os
import shutil
import subprocess

import pytest
from uv import find_uv_bin

from builder.network.settings import discover
from tests.support import cli, programs
from tests.support.cli import ROOT

pytestmark = pytest.mark.indexes


def succeed(*command, **settings):
    done = subprocess.run(command, capture_output=True, text=True, **settings)
    assert done.returncode == 0, done.stdout + done.stderr


def test_workflows_pass_actionlint():
    succeed(programs.conda("actionlint"), *ROOT.glob(".github/workflows/*.yml"))


def test_shell_scripts_pass_shellcheck():
    scripts = [*ROOT.glob("templates/**/*.sh"), *ROOT.glob("builder/**/*.sh"), ROOT / ".ci/run"]
    succeed(
        programs.conda("shellcheck"),
        "--external-sources",
        f"--source-path={ROOT}/templates/scripts",
        *scripts,
    )


@pytest.mark.parametrize("route", ["wheel", pytest.param("git", marks=pytest.mark.slow)])
def test_installed_outside_the_checkout_it_runs_the_main_job(shipped, tmp_path, route):
    source, uv = tmp_path / "source", find_uv_bin()
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "__pycache__"))
    env = os.environ | discover().host_variables()
    if route == "wheel":
        succeed(uv, "build", cwd=source, env=env)  # by way of the sdist
        package = shutil.move(next(source.glob("dist/*.whl")), tmp_path)
    else:
        succeed(
            "sh",
            "-c",
            "git init -q && git add . && git -c user.name=t -c user.email=t@example.com commit -qm t",
            cwd=source,
        )
        package = f"git+file://{source}"
    succeed(uv, "venv", "--python", cli.COMMAND[0], tmp_path / "venv")
    succeed(uv, "pip", "install", "--python", tmp_path / "venv", package, env=env)
    shutil.rmtree(source)

    cli.write_matrix(tmp_path, f"images: [{{tensorflow: 1.15, name: from-{route}}}]")
    succeed(
        tmp_path / "venv/bin/build-images", "--matrix", "matrix.yaml", "--report", "report.json", cwd=tmp_path
    )
    assert json.loads((tmp_path / "report.json").read_text())["images"][0]["status"] == "audited"
