"""A stand-in lock for tests in which size is not the point.

Every step of the Dockerfile runs on real packages, but CUDA is its runtime alone and TensorFlow is left out,
so these images build in seconds and then fail their checks. `wheel` keeps TensorFlow, without its dependencies.
"""

from dataclasses import replace

from builder.lock import file as lock_file
from tests.support import cli

_KEPT = ("nvidia-cuda-runtime-cu12", "pip", "six")


def shrink(path, wheel=False):
    kept = (*_KEPT, "tensorflow") if wheel else _KEPT
    lock = lock_file.load(path)
    runtime = tuple(package for package in lock.sets["cuda-12.5-wheels"] if package.name in _KEPT)
    sets = dict(lock.sets)
    for image in lock.images:
        sets |= {image.layers[layer]: runtime for layer in ("cuda", "cudnn", "collectives")}
        if "libraries" in image.layers and not wheel:
            sets[image.layers["libraries"]] = ()
        name = image.layers["tensorflow"]
        sets[name] = tuple(package for package in sets[name] if package.name in kept)
    path.write_text(lock_file.dumps(replace(lock, sets=sets)))


def prepare(folder, matrix, wheel=False):
    cli.write_matrix(folder, matrix)
    assert cli.run(folder, "lock").status == 0
    shrink(folder / "matrix.lock", wheel)
