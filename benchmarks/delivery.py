"""Measures the way of one image from a cold build, or from an edit, to a node that runs it."""

import shutil
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from benchmarks import rig, scale
from benchmarks.builds import COMBINATIONS, ONE, UNCHECKED, Baseline, Project
from benchmarks.checks import time_import
from benchmarks.rig import Rig, progress
from benchmarks.table import Row
from builder.network.settings import Network
from builder.registry import access
from tests.support.engines import registry

STORES = ("classic", "containerd")
_PUSH = ("--push", "--allow-audited")
_PROJECT = f"{ONE}, project: code"


@dataclass(frozen=True)
class _Costs:
    """In seconds and GB."""

    build: float
    push: float
    size: float
    download: float
    add_package: float
    pull_and_import: float = 0.0


def rows(folder: Path, base: Path, baseline: Baseline, stores: Sequence[str]) -> list[Row]:
    result = []
    for store in stores:
        (work := folder / store).mkdir()
        with registry(work) as address:
            with rig.empty(base, store) as host:
                project = Project(work / "ours", host)
                ours, zstd, edit = _ours(project, address)
                growth = scale.rows(project) if store == "classic" else []
            ours = replace(ours, pull_and_import=_pull_and_import(f"{address}/ours", store, work))
            zstd_pull = _pull_and_import(f"{address}/zstd", store, work)
            moved, refreshing = (_second_night(work, address, store, *more) for more in ([], ["--refresh"]))
            layers = len(_layers(f"{address}/ours"))
            with rig.empty(base, store) as host:
                plain = _baseline(baseline, host, address)
            plain = replace(plain, pull_and_import=_pull_and_import(f"{address}/baseline", store, work))
        shutil.rmtree(work)
        measured = [
            Row("cold build", ours.build, plain.build, "s", 0.4, True),
            Row("cold build and push", ours.build + ours.push, plain.build + plain.push, "s", 0.25),
            Row("bytes to pull, gzip", ours.download, plain.download, "GB", 0.69),
            Row("bytes to pull, zstd", zstd, plain.download, "GB", 0.55),
            Row("cold pull, then import, gzip", ours.pull_and_import, plain.pull_and_import, "s", 0.6),
            Row("cold pull, then import, zstd", zstd_pull, plain.pull_and_import, "s", 0.6),
            Row("unpacked size", ours.size, plain.size, "GB", 0.65),
            Row("rebuild after an edit, against the import", *edit, "s", 3),
            Row("rebuild after adding a package", ours.add_package, plain.add_package, "s", 0.1),
            Row("layers moved on a second night, against all", moved, layers, "layers", 0, True),
            Row("the same with --refresh", refreshing, layers, "layers", 0),
            Row("those besides the base's one", refreshing - 1, layers - 1, "layers", 0, True),
        ]
        result += [*(replace(row, work=f"{store}: {row.work}") for row in measured), *growth]
        progress("\n".join(row.line() for row in result))
    return result


def _baseline(baseline: Baseline, host: Rig, address: str) -> _Costs:
    build, name = baseline.build(host, *COMBINATIONS[0]), f"{address}/baseline:latest"
    host.engine.tag("baseline:{}-{}".format(*COMBINATIONS[0]), name)
    push, size = host.seconds(["docker", "push", name], baseline.folder), host.size(name)
    add_package = baseline.build(host, *COMBINATIONS[0], "tabulate")
    return _Costs(build, push, size, sum(_layers(f"{address}/baseline").values()) / 1e9, add_package)


def _ours(project: Project, address: str) -> tuple[_Costs, float, tuple[float, float]]:
    """Also returns the GB to pull with zstd, and the seconds for an edit and for `import tensorflow`."""
    build, host = project.run(f"{ONE}, {UNCHECKED}"), project.host
    project.check(ONE)
    reference = project.images()[0]["reference"]
    push = project.run(ONE, "--repository", f"{address}/ours", *_PUSH)
    shutil.copy(project.folder / "matrix.lock", project.folder / "published.lock")
    zstd_push = project.run(ONE, "--repository", f"{address}/zstd", *_PUSH, "--compression", "zstd")
    progress(f"Our push: {push:.0f} s with gzip, {zstd_push:.0f} s with zstd")
    gzip, zstd = (sum(_layers(f"{address}/{name}").values()) / 1e9 for name in ("ours", "zstd"))

    (code := project.folder / "code").mkdir()
    (code / "requirements.txt").write_text("tqdm\n")
    edits, imports = [], []
    for number in range(4):  # the first round builds the project's other layers too
        (code / "train.py").write_text(f"import tensorflow\nprint({number})\n")
        edits.append(project.run(f"{_PROJECT}, {UNCHECKED}"))
        imports.append(time_import(host.engine, reference))
    project.check(_PROJECT)
    (code / "requirements.txt").write_text("tqdm\ntabulate\n")
    costs = _Costs(build, push, host.size(reference), gzip, project.run(f"{_PROJECT}, {UNCHECKED}"))
    return costs, zstd, (statistics.median(edits[1:]), statistics.median(imports[1:]))


def _layers(repository: str) -> dict[str, int]:
    manifest = access.open_registry(repository, Network()).manifest("latest")
    assert manifest
    return {layer["digest"]: layer["size"] for layer in manifest.content["layers"]}


def _pull_and_import(repository: str, store: str, folder: Path) -> float:
    with rig.empty(store=store) as node:
        return node.seconds(["docker", "pull", repository], folder) + time_import(node.engine, repository)


def _second_night(work: Path, address: str, store: str, *options: str) -> int:
    """Returns how many layers a run with nothing to do moved on an empty runner."""
    log = work / "registry.log"
    start = log.stat().st_size
    with rig.empty(store=store) as runner:
        project, api = Project(work / "".join(["runner", *options]), runner), runner.engine.api
        shutil.copy(work / "ours/published.lock", project.folder / "matrix.lock")
        project.run(ONE, "--repository", f"{address}/ours", "--locked", *options, *_PUSH)
        images = (api.inspect_image(image["Id"]) for image in api.images())
        pulled = {layer for image in images for layer in image["RootFS"]["Layers"]}
    return len(pulled) + log.read_bytes()[start:].count(b'"PATCH ')
