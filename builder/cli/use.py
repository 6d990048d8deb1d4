"""The commands that put one image to use: `run` and `export`."""

import logging
import os
import shlex
import shutil
import signal
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from builder.cli import options, output, verbosity
from builder.cli.options import DEFAULT_MATRIX
from builder.run.options import GpuMode, Options
from builder.util.errors import BadInputError, DiagnosticsError, HostError

if TYPE_CHECKING:
    from builder.commands.choose_image import ChosenImage
    from builder.engine.client import Engine

Only = Annotated[
    list[str] | None,
    typer.Option(
        "--only", metavar="GLOB", help="The image of the matrix whose name matches, like 'tf2.21*'."
    ),
]
Image = Annotated[
    str | None, typer.Option("--image", metavar="REF", help="Any image, instead of one of the matrix.")
]


class Format(str, Enum):
    sif = "sif"
    docker = "docker"
    oci = "oci"


_USES = {
    Format.sif: "apptainer exec --nv {} python",
    Format.docker: "docker load --input {}",
    Format.oci: "podman load --input {}",
}


def run(
    command: Annotated[
        list[str] | None,
        typer.Argument(metavar="[-- COMMAND...]", help="Default: the image's own.", show_default=False),
    ] = None,
    matrix: options.Matrix = DEFAULT_MATRIX,
    only: Only = None,
    image: Image = None,
    gpu: Annotated[
        GpuMode, typer.Option("--gpu", help="Use the GPUs if there are any, require one, or use none.")
    ] = GpuMode.auto,
    gpu_device: Annotated[
        str | None, typer.Option("--gpu-device", metavar="ID", help="Use only this GPU: an index or a UUID.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only print the engine's command.")] = False,
) -> None:
    """Start an image with the GPU, as yourself, in the current folder.

    The exit status is the command's own.
    """
    from builder.commands import run as running
    from builder.engine import client

    run_options = Options(1, gpu, gpu_device=gpu_device)
    tty = all(map(os.isatty, (0, 1, 2)))  # a container's terminal would merge or alter redirected streams
    with client.engine_errors():
        engine, chosen = _choose(matrix, only, image, may_pull=not dry_run)
        line = running.command_line(engine, chosen, command or (), run_options, tty, verbosity.notice)
    if dry_run:
        _print_exactly(shlex.join(line))
        return
    if not shutil.which(line[0]):
        raise HostError(f"The `{line[0]}` command is not installed.", "Install it, or add it to PATH.")
    logging.getLogger(__name__).debug("$ %s", shlex.join(line))
    # The engine's client replaces this process, so that streams, signals and the status need no relaying.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # which Python ignores
        signal.signal(number, signal.SIG_DFL)
    os.execvp(line[0], line)


def _print_exactly(text: str) -> None:
    """Prints a path that is not valid UTF-8 as it is, where `print` would replace its bytes."""
    typer.echo(os.fsencode(text))


def export(
    kind: Annotated[
        Format,
        typer.Option(
            "--format", help="A SIF for Apptainer, an archive for `docker load`, or an OCI archive."
        ),
    ],
    destination: Annotated[str, typer.Option("--out", metavar="FILE", help="The file to write.")],
    matrix: options.Matrix = DEFAULT_MATRIX,
    only: Only = None,
    image: Image = None,
) -> None:
    """Write an image to a file, for a cluster or for a site without a registry."""
    from builder.commands import export as exporting
    from builder.engine import client
    from builder.lock.file import lock_path
    from builder.network.settings import discover
    from builder.report import progress

    out = Path(destination)
    if (
        destination == "-"
        or destination.endswith("/")
        or (out.exists() and not out.is_file())
        or out.is_relative_to("/dev/fd")
        or out.parent == Path("/dev")
    ):
        raise BadInputError(
            f"--out {destination} is not a regular file.", "Name a file, like image.sif or image.tar."
        )
    if Path(os.path.realpath(out)) in (matrix.resolve(), lock_path(matrix).resolve()):
        raise BadInputError(f"{out} is an input, and the image would overwrite it.", "Name another file.")
    with client.engine_errors():
        engine, chosen = _choose(matrix, only, image)
        with progress.display() as display:
            exporting.export(engine, chosen, kind.value, out, discover(), display)
    size, name = out.stat().st_size, shlex.quote(str(out))
    print(f"Wrote {chosen.reference} to {out} ({size / 1e9:.2f} GB).")
    print(f"Use it with: {_USES[kind].format(name)}")


def _choose(
    matrix: Path, only: list[str] | None, reference: str | None, may_pull: bool = True
) -> "tuple[Engine, ChosenImage]":
    from builder.commands import choose_image
    from builder.engine import client

    if reference is not None:
        if only or matrix != DEFAULT_MATRIX:
            flag = "--only" if only else "--matrix"
            raise BadInputError(f"--image and {flag} do not go together.", "Use one of them.")
        from builder.report import progress

        engine = client.connect()
        with progress.display() as display:
            return engine, choose_image.named(engine, reference, display, may_pull)
    is_project = matrix == DEFAULT_MATRIX and not os.path.lexists(matrix)
    try:
        plan = output.load_plan(matrix, folder=Path() if is_project else None)
    except DiagnosticsError as error:
        if not is_project:
            raise
        raise BadInputError(
            f"This folder has no {matrix}, and is no project that can be built: "
            f"{error.diagnostics[0].message}",
            "Name a matrix file with --matrix, or an image with --image.",
        ) from None
    planned = choose_image.the_only(plan, only or ())
    engine = client.connect()
    return engine, choose_image.built(engine, plan, planned, verbosity.notice)
