"""Matrices of images that take a second to build and to push.

The tool runs as it is. The images have a Dockerfile of their own, in tests/publish/small, and a shell script
where TensorFlow would be.
"""

import io
import os
import re
import shutil
import subprocess
import tarfile
from dataclasses import replace

import yaml

from builder.lock import file as lock_file
from builder.network.settings import Network
from builder.plan import planner
from builder.registry import access
from tests.support import cli

BASE = "localhost/build-images-test/tiny:1"
PUSH = ("--push", "--allow-audited")


def import_base(engine, *more):
    """A shell, `cat` and `find` from this machine, and `more` of its programs."""
    programs = {f"usr/bin/{name}": shutil.which(name) for name in ("sh", "cat", "find", *more)}
    needed = subprocess.run(["ldd", *programs.values()], capture_output=True, text=True).stdout
    libraries = {path[1:]: path for path in re.findall(r"(/\S+) \(0x", needed)}
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", dereference=True) as archive:
        for name, path in {**programs, **libraries, "bin/sh": shutil.which("sh")}.items():
            archive.add(path, name)
        archive.add("/tmp", "tmp", recursive=False)
    engine.api.import_image_from_data(buffer.getvalue(), BASE)


class Project:
    def __init__(self, folder, repository, host):
        self.folder, self.repository, self.host = folder, repository, host
        self.env = {}
        shutil.copytree(cli.ROOT / "tests/publish/small", folder / "small")

    def write(self, *entries, base=BASE, **top):
        """The matrix, and a lock that gives every image the packages of a shipped one."""
        defaults = {"templates": "small", "gpus": ["t4"], **({"base": base} if base else {})}
        images = [{"tensorflow": "2.21", "python": "3.12", **entry} for entry in entries or [{}]]
        matrix = {"repository": self.repository, "defaults": defaults, "images": images, **top}
        (self.folder / "matrix.yaml").write_text(yaml.safe_dump(matrix))
        planned = planner.load(self.folder / "matrix.yaml", obey_lock=False).images
        shipped = lock_file.load(cli.ROOT / "matrix.lock")
        locked = {image.lock_key: image.locked(dict(shipped.images[0].layers)) for image in planned}
        bases = {image.stack.base.reference: None for image in planned}
        lock = replace(shipped, images=tuple(locked.values()), bases=bases)
        (self.folder / "matrix.lock").write_text(lock_file.dumps(lock))
        return self

    def write_with_pulled_base(self, engine):
        """Like `write`, but the base is in the registry, and the lock has its digest."""
        name = f"{self.repository}-base"
        engine.tag(BASE, f"{name}:1")
        registry = access.open_registry(name, Network())
        access.upload(registry, engine, BASE, "1")
        lock = self.write(base=f"{name}:1").folder / "matrix.lock"
        lock.write_text(
            lock_file.dumps(replace(lock_file.load(lock), bases={f"{name}:1": registry.digest("1")}))
        )
        return self

    def variables(self, host=None):
        return {"DOCKER_HOST": host or self.host, **self.env}

    def run(self, *arguments, host=None):
        return cli.run(self.folder, *arguments, env=self.variables(host))

    def build(self, *arguments, host=None, status=0):
        done = cli.build(self.folder, "--locked", *arguments, env=self.variables(host))
        assert done.status == status, done.stdout + done.stderr
        return done

    def push(self, *arguments, **settings):
        """Asking an engine for a GPU takes time, so it is left to the tests of that."""
        return self.build(*PUSH, "--gpu", "skip", *arguments, **settings)

    def start(self, *arguments, host=None):
        command = [*cli.COMMAND, "--locked", *PUSH, "--gpu", "skip", *arguments]
        variables = os.environ | self.variables(host)
        return subprocess.Popen(
            command,
            cwd=self.folder,
            env=variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )


def empty(engine):
    for image in engine.api.images():
        engine.api.remove_image(image["Id"], force=True)
    assert engine.api.images() == []


def tags_on(engine):
    return {tag for image in engine.api.images() for tag in image["RepoTags"] or ()}
