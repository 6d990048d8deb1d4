"""A cluster's node as far as this machine can be one: conda-forge's Apptainer, a user who is not root, no engine."""

import contextlib
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from builder.network.settings import discover
from builder.solve.conda import CondaForge
from tests.support import cli

NOBODY = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
# The tool's Python may be in root's home. In a user namespace it can be read, but root's rights are gone.
UNPRIVILEGED = ["unshare", "--map-user=65534", "--map-group=65534"]


class Node:
    def __init__(self, folder):
        self.folder, self.home = folder, folder / "home"
        self.bin = CondaForge(discover()).install(["apptainer>=1.3", "skopeo"], folder / "programs") / "bin"
        self.path = f"{self.bin}:{os.environ['PATH']}"
        self.home.mkdir()
        os.chown(self.home, 65534, 65534)

    def apptainer(self, *arguments, **env):
        """As `nobody`, whose home is mounted."""
        variables = {"PATH": self.path, "HOME": str(self.home), "APPTAINER_HOME": str(self.home), **env}
        command = [*NOBODY, self.bin / "apptainer", "--silent", *arguments]
        return subprocess.run(command, cwd=self.home, env=variables, capture_output=True, text=True)

    def test(self, folder, *arguments, user=UNPRIVILEGED, **env):
        (report := folder / "report.json").unlink(missing_ok=True)
        variables = {**os.environ, **cli.NO_ENGINE, "PATH": self.path, "HOME": str(folder), **env}
        command = [*user, *cli.COMMAND, "test", "--report", report, *arguments]
        done = subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True)
        assert "Traceback" not in done.stderr, done.stderr
        images = json.loads(report.read_text())["images"] if report.exists() else []
        return cli.Run(folder, done.returncode, done.stdout, done.stderr, images)

    def with_nvidia_smi(self, folder, script):
        """A PATH with a stand-in for nvidia-smi, which `--nv` then binds into the container."""
        (program := folder / "nvidia-smi").write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)
        return f"{folder}:{self.path}"


@contextlib.contextmanager
def node():
    (folder := Path(tempfile.mkdtemp(prefix="node-", dir="/var/tmp"))).chmod(0o755)
    try:
        yield Node(folder)
    finally:
        shutil.rmtree(folder)
