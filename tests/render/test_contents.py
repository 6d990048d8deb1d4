from dataclasses import replace

import pytest

from builder.lock.model import Package
from builder.render import contents
from builder.render.context import render
from tests.render.test_context import BASE, LOCK, context
from tests.support.plans import image_of

ENTRY = "tensorflow: 2.21, python: 3.12"
OPTIONAL = {"libclang"}
SHARED = ("cuda", "cuda-math", "cudnn", "collectives", "libraries", "tensorflow", "bytecode")


def locked(entry, added=()):
    """The shipped sets, with these packages as the user's."""
    image = image_of(entry)
    lock = replace(
        LOCK, sets={**LOCK.sets, "added": tuple(Package(name, "1", ("0" * 64,)) for name in added)}
    )
    return image, image.locked({**LOCK.images[1].layers, "pip": "added"}), lock


def names(sets):
    return {package.name for packages in sets.values() for package in packages}


def rendered(entry, added=()):
    return render(*locked(entry, added), BASE, "https://conda.example/conda-forge")


@pytest.mark.parametrize("added", [(), ("pandas", "opencv-python"), ("jupyterlab",)])
def test_what_nothing_loads_is_left_out(added):
    everything = names({layer: LOCK.sets[name] for layer, name in LOCK.images[1].layers.items()})
    assert everything - names(contents.installed(*locked(ENTRY, added))) == OPTIONAL
    text = rendered(ENTRY, added).files["Dockerfile"]
    assert "--without=libnvvm,libcurand " in text and "--without=libcusolverMg " in text
    assert "--missing" not in text


@pytest.mark.parametrize(
    ("entry", "added"),
    [
        (ENTRY, ("cupy-cuda12x",)),
        (ENTRY, ("numba",)),
        (f"{ENTRY}, pip: [libclang]", ()),
        (f"{ENTRY}, conda: [gdal]", ()),
        (f"{ENTRY}, variant: devel", ()),
        ("tensorflow: 2.13", ()),
    ],
)
def test_it_stays_wherever_it_may_be_needed(entry, added):
    assert names(contents.installed(*locked(entry, added))) >= OPTIONAL
    steps = contents.by_step(*locked(entry, added))
    assert "if-required" not in steps and names(steps) >= OPTIONAL
    wheels = {f"nvidia-{name}-cu12" for name in ("cusolver", "curand", "cuda-nvcc")}
    assert {package.name for package in steps["cuda-optional"]} == wheels


@pytest.mark.parametrize(("file", "stays"), [("op.so", True), ("kernel.cu", True), ("notes.sol", False)])
def test_it_stays_for_native_code_of_the_users(tmp_path, file, stays):
    (tmp_path / file).touch()
    assert (names(contents.installed(*locked(f"{ENTRY}, copy: {{{tmp_path}: /app}}"))) >= OPTIONAL) == stays


def test_images_with_and_without_it_share_their_large_layers():
    lean, whole = rendered(ENTRY).stages, rendered(ENTRY, ("numba",)).stages
    assert [lean[stage] for stage in SHARED] == [whole[stage] for stage in SHARED]


def test_no_addition_makes_apt_upgrade_run_again():
    edited = rendered(f"{ENTRY}, apt: [git], env: {{A: b}}", ("pandas",))
    assert edited.stages["updates"] == context(ENTRY).stages["updates"]


def test_nccl_is_left_out_with_the_same_lock():
    entry = f"{ENTRY}, nccl: false"
    assert image_of(entry).lock_key == image_of(ENTRY).lock_key
    assert "nvidia-nccl-cu12" in names(contents.installed(*locked(f"{ENTRY}, nccl: true")))
    assert "nvidia-nccl-cu12" not in names(contents.installed(*locked(entry)))
    files = context(entry).files
    assert "packages/collectives.txt" not in files and 'build-images.nccl="false"' in files["Dockerfile"]
