"""The `render` command: writes build contexts that Docker can build without this tool."""

import shlex
from collections.abc import Callable, Sequence
from pathlib import Path

from builder.bases import base_images
from builder.bases.provider import BaseProvider
from builder.catalog.bases import Base
from builder.commands import lock as locking
from builder.engine import buildx, client
from builder.engine.builders import Builders
from builder.image import large_files
from builder.network import secrets
from builder.network.settings import Network, discover, public_conda_channel
from builder.plan.image import Image
from builder.plan.planner import Plan
from builder.render import bake
from builder.render import folder as folders
from builder.render.context import BaseImage, render
from builder.run.context import start_run
from builder.run.events import Progress
from builder.util.errors import HostError
from builder.util.files import cache_folder, fingerprint, write_atomically
from builder.util.text import listed

# Podman's layer cache overlooks what a step mounts, and its default format drops HEALTHCHECK and SHELL.
_PODMAN_OPTIONS = ["--layers=false", "--format", "docker"]


def render_to(out: Path, plan: Plan, images: Sequence[Image], locked: bool, progress: Progress) -> list[str]:
    """Writes a folder for each image under `out`, and returns the command that builds each folder."""
    network, engine, say = discover(plan.matrix), client.connect_if_available(), progress.say
    lock = (
        locking.require_fresh(plan, say) if locked else locking.bring_up_to_date(plan, network, engine, say)
    )
    plan = plan.with_lock(lock)
    images = plan.counterparts(images)
    trees = large_files.trees(images, lock, network, say)
    downloads = large_files.downloads(images, lock, network, say)
    # Build secrets may hold passwords, so they go in the cache: rendered folders get committed and shared.
    secret_files = secrets.write(
        network, cache_folder("secrets", fingerprint(str(plan.matrix.path.resolve()))[:16])
    )
    entries, references, commands = lock.by_request(), {}, []
    with start_run(network, progress) as run:
        projects = large_files.projects(images, run)
        provider = BaseProvider(Builders(engine, network, run.scratch, say), run.step) if engine else None
        digests = {image.stack.base: lock.bases[image.stack.base.reference] for image in images}
        bases = {base: _prepare_base(provider, base, digest, locked, say) for base, digest in digests.items()}
        contexts = {
            image.name: render(
                image,
                entries[image.lock_key],
                lock,
                bases[image.stack.base],
                public_conda_channel(),
                {**trees[image.name], **projects[image.name], **downloads[image.name]},
            )
            for image in images
        }
        for name, context in contexts.items():
            folders.require_no_conflicts(out / name, context.files)
        for warning in dict.fromkeys(
            warning for context in contexts.values() for warning in context.warnings
        ):
            say(f"Warning: {warning}")
        for image in images:
            folder = out / image.name
            if extra_files := folders.write(folder, contexts[image.name].files):
                say(f"Warning: {folder} also holds {listed(extra_files[:5])}, which a build may copy.")
            references[image.name] = f"{plan.matrix.repository}:{image.name}"
            options = [*secrets.options(secret_files), "--platform", "linux/amd64"]
            options += _PODMAN_OPTIONS if engine and engine.is_podman else ["--load"]
            program = engine.command if engine and engine.is_podman else buildx.PLUGIN
            commands.append(
                shlex.join([*program, "build", *options, "--tag", references[image.name], str(folder)])
            )
    if (out / bake.NAME).exists() and not bake.is_bake_file(out / bake.NAME):
        say(f"Warning: {out / bake.NAME} is not one that `render` wrote, so it was left as it is.")
    else:
        write_atomically(out / bake.NAME, bake.bake_file(references, secret_files))
    if engine and not engine.is_podman and not buildx.has_plugin():
        _offer_buildx(network, say)
    return commands


def _prepare_base(
    provider: BaseProvider | None, base: Base, digest: str | None, locked: bool, say: Callable[[str], None]
) -> BaseImage:
    """Returns the base to render with.

    A default base is also put on the engine, so that the printed command works without a registry.
    """
    if provider and not base.named and not (locked and digest):
        try:
            return provider.get(base, digest)
        except HostError as error:
            say(str(error))
    if not digest:
        say(f"{base.reference} is not pinned by digest, because no registry served it")
    return base_images.as_locked(base, digest)


def _offer_buildx(network: Network, say: Callable[[str], None]) -> None:
    try:
        path = shlex.quote(str(buildx.download(network, say)))
    except HostError as error:
        say(str(error))
    else:
        say(f"This Docker has no buildx. To add it: install -D -t ~/.docker/cli-plugins {path}")
