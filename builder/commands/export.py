"""The `export` command: writes one image to a file."""

import os
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from builder.catalog import bases as catalog_bases
from builder.commands.choose_image import ChosenImage
from builder.engine import apptainer, client, docker_archive, layout, store
from builder.engine.client import Engine
from builder.engine.names import qualified
from builder.export import archives, sif
from builder.model import labels, tag_names
from builder.network.settings import Network
from builder.projects import files
from builder.run.events import Progress
from builder.util import scratch
from builder.util.byte_progress import ByteProgress
from builder.util.errors import HostError


def export(
    engine: Engine, image: ChosenImage, kind: str, out: Path, network: Network, progress: Progress
) -> None:
    """Writes the file beside `out`, and gives it that name only when it is whole."""
    out, size = Path(os.path.realpath(out)), store.size(engine, image.attributes)
    step, names = partial(progress.step, out.name), _names(engine, image)
    if names and names[0].startswith(f"{tag_names.UNCHECKED}:"):
        progress.say(f"Warning: {image.reference} has not passed its checks.")
    program = sif.program(network, progress.say) if kind == "sif" else ""

    def start(action: str, total: int = size) -> Callable[[int], None]:
        step(action)
        # The clock starts with the first byte, since an engine may prepare for a minute before it sends any.
        meter = cache(partial(ByteProgress, action, total, step))
        return lambda count: meter().advance(count)

    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        with scratch.folder(out.parent) as folder:
            draft, oci_folder, image_id = folder / "draft", folder / "layout", image.attributes["Id"]
            advance = start("reading the image")
            if kind == "docker":
                names = [qualified(name) for name in names] if engine.is_podman else names
                docker_archive.write(engine, names or [image_id], draft, advance)
            elif kind == "oci":
                layout.write(engine, image_id, names[0] if names else None, oci_folder, advance)
                archives.move_into_tar(oci_folder, draft, start("writing the archive"))
            else:
                layout.write(engine, image_id, None, oci_folder, advance, sif.with_host_kept_out)
                step("compressing with Apptainer, which takes some minutes")
                with scratch.folder(apptainer.chosen_temporary_folder() or folder) as temporary:
                    sif.build(program, oci_folder, draft, temporary, network)
            if kind != "sif" and out.suffix in (".gz", ".tgz"):
                archives.compress(
                    draft, packed := folder / out.name, start("compressing", draft.stat().st_size)
                )
                draft = packed
            with draft.open("rb") as file:
                os.fsync(file.fileno())
            draft.replace(out)
    except OSError as error:
        if not error.errno:  # a lost connection to the engine
            raise
        raise HostError(
            f"Cannot write {out}: {error.strerror}.", "Check the folder's permissions and its free space."
        ) from None
    if image.project and os.path.relpath(out, image.project.resolve()) in files.listing(image.project).names:
        progress.say(
            f"Warning: the next build would put {out.name} in the image. "
            "Move it, or add it to .gitignore or .dockerignore."
        )


def _names(engine: Engine, image: ChosenImage) -> list[str]:
    """Returns the tags that the file keeps: the one that the image was chosen by, and its immutable tag."""
    tags, (repository, tag, _) = store.tags(image.attributes), catalog_bases.split(image.reference)
    wanted = f"{repository}:{tag or 'latest'}"
    # The engine may spell the registry out, or leave it out. An image that was chosen by ID keeps every tag.
    chosen = [t for t in tags if t == wanted] or [
        t for t in tags if t.endswith(f"/{wanted}") or wanted.endswith(f"/{t}")
    ]
    if not chosen:
        return tags
    name, prefix = client.labels_of(image.attributes).get(labels.NAME, ""), chosen[0].rpartition(":")[0]
    immutable = (t for t in tags if t.startswith(f"{prefix}:"))
    kept = [t for t in immutable if name and store.is_immutable_tag(engine, image.attributes, name, t)]
    return list(dict.fromkeys([chosen[0], *kept]))
