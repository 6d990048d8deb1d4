"""Copies chosen layers out of the containerd store, through BuildKit.

`docker save` would send the whole image, and slowly, even if a push needs only one small layer.
"""

import json
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

from builder.engine import docker_archive, store, transfer
from builder.engine.builders import Builders


def saved(
    builders: Builders,
    image: Mapping[str, Any],
    folder: Path,
    skip: Collection[str],
    advance: Callable[[int], None],
) -> docker_archive.Saved | None:
    """Works like `docker_archive.saved`. Returns None if BuildKit did not reproduce the image exactly."""
    engine, context, layout = builders.engine, folder / "context", folder / "layout"
    context.mkdir()
    (blobs := layout / "blobs/sha256").mkdir(parents=True)
    for digest in skip:  # BuildKit sends no blob that the layout has a file for
        (blobs / digest.removeprefix("sha256:")).touch()
    flags, counted = ["--output", f'type=oci,tar=false,"dest={layout}"'], 0
    with transfer.temporary_name(engine) as name, ThreadPoolExecutor(1) as pool:
        engine.tag(image["Id"], name)
        (context / "Dockerfile").write_text(f"FROM {name}\n")
        build = pool.submit(builders.local().build, context, flags, lambda _: None)
        while wait([build], 0.5).not_done:
            advance((written := _bytes_in(layout)) - counted)
            counted = written
    config = blobs / store.image_id(engine, image).removeprefix("sha256:")
    if not (build.result() and config.exists()):
        return None

    def path(descriptor: Mapping[str, str]) -> Path:
        return blobs / descriptor["digest"].removeprefix("sha256:")

    (manifest,) = json.loads((layout / "index.json").read_bytes())["manifests"]
    layers = json.loads(path(manifest).read_bytes())["layers"]
    return docker_archive.Saved(config.read_bytes(), tuple(map(path, layers)))


def _bytes_in(folder: Path) -> int:
    while True:
        try:
            return sum(file.stat().st_size for file in folder.rglob("*"))
        except FileNotFoundError:  # a finished blob has just been moved
            continue
