"""Assembles one image's build context as a mapping from file names to contents."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from builder.catalog import drivers, variants
from builder.lock.hashes import PYTHON_LAYERS
from builder.lock.model import TOOLS, Lock, LockedImage, Packages
from builder.model import labels
from builder.plan.image import JIT_CACHE, Image
from builder.render import additions as added
from builder.render import contents as packaged
from builder.render import jinja, own_files, package_lists, source, templates, variables
from builder.render.stages import stages_of
from builder.render.templates import Content, File
from builder.sources.project_archive import ARCHIVES
from builder.util.files import file_sha256, fingerprint

_DEVEL_ENV = {"CPATH": "/usr/local/cuda/include", "LIBRARY_PATH": "/usr/local/cuda/lib64"}


@dataclass(frozen=True)
class BaseImage:
    """A base image, and where this machine gets it from."""

    reference: str
    origin: Literal["registry", "local", "bootstrapped"]
    identity: str  # the registry digest, or the image id if there is no digest


@dataclass(frozen=True)
class Context:
    files: Mapping[str, Content]  # a Path is a large file, whose hash is recorded in one of the small files
    inputs: str  # a hash that is equal for contexts that build the same image
    stages: Mapping[str, str]  # stage name to a key that identifies its layers, lowest stage first
    warnings: tuple[str, ...] = ()


def render(
    image: Image,
    locked: LockedImage,
    lock: Lock,
    base: BaseImage,
    conda_channel: str,
    large: Mapping[str, Path] | None = None,
    outputs: Sequence[Path] = (),
) -> Context:
    """Render the Dockerfile and collect the other files of the image's build context.

    `large` maps names in the context to the large files whose hashes are in the lock. `outputs` are the files
    that this run writes, which must not enter the context through a `templates` folder.
    """
    stack, additions, large = image.stack, image.request.additions, large or {}
    files: dict[str, str | bytes] = {
        **templates.scripts(),
        "packages/tools.txt": package_lists.conda_list(lock.sets[TOOLS]),
    }
    layers, steps = {}, packaged.by_step(image, locked, lock)
    for layer, of_step in steps.items():
        if layer in (*stack.from_files, "bazel-file"):
            hashes = (f"{package.sha256[0]}  {package.name}\n" for package in of_step)
            files[f"packages/{layer}-hashes.txt"] = "".join(hashes)
        elif layer != "extensions" and (lists := package_lists.of_layer(layer, of_step)):
            # `lists` is empty when TensorFlow already installs all of the user's additions.
            layers[layer] = list(lists)
            files |= {f"packages/{file}": text for file, text in lists.items()}
    if not {"cuda", "cudnn"} <= layers.keys():
        files |= templates.scripts("installers")
    wheel = stack.tensorflow.wheel_file
    if image.recipe or wheel:
        files |= templates.scripts("compile")
    installed = lock.packages(locked, *PYTHON_LAYERS)
    own_env, packages = variables.literal(additions.env), added.packages_to_import(image, installed)
    values = {
        "name": image.name,
        "base": base.reference,
        "tensorflow": stack.tensorflow.version,
        "python": stack.python,
        "cuda": stack.cuda.release,
        "cudnn": stack.cudnn.version,
        "variant": stack.variant,
        "conda_channel": conda_channel,
        "newest_gcc": stack.cuda.gcc,
        "layers": layers,
        "left_out": packaged.left_out(image, steps),
        "libraries": _libraries(image, locked) if "libraries" in layers else None,
        "wheel": wheel and added.wheel_context_name(wheel),
        "jit_cache": JIT_CACHE,
        "cuda_line": stack.cuda.version,
        "from_files": stack.from_files,
        "source": image.recipe and source.values(image.recipe, base.identity, files, large),
        **added.values(image, locked, lock, large, files),
        "env": {name: value for name, value in _env(image, installed).items() if name not in own_env},
        "own_env": own_env,
        "extended_env": variables.extended(additions.env),
        "labels": _labels(image, base)
        | ({labels.PACKAGES: packages} if packages else {})
        | ({labels.OWN_PROGRAM: "true"} if additions.entrypoint else {})
        | ({} if additions.nccl else {labels.NCCL: "false"})
        | ({labels.WHEEL: wheel.sha256} if wheel else {})
        | source.labels_of(image, lock)
        | dict(additions.labels),
    }
    warnings: list[str] = []
    if additions.templates:
        dockerfile = jinja.render_own(additions.templates, image.name, values)
        own, warnings = own_files.read(additions.templates, Path(image.request.file), outputs)
    else:
        dockerfile, own = jinja.render(templates.MAIN, **values), {}
    contents = {**files, **own, "Dockerfile": dockerfile}
    digests = {name: _digest(content) for name, content in contents.items()}
    digests |= {name: file_sha256(large[name]) for name in ARCHIVES if name in large}
    inputs = fingerprint([base.identity, digests])
    return Context({**contents, **large}, inputs, _stage_keys(dockerfile, base, digests), tuple(warnings))


def _digest(content: str | bytes | File) -> str:
    if isinstance(content, File):
        return f"{_digest(content.data)} {content.mode:o}"
    return hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()


def _libraries(image: Image, locked: LockedImage) -> dict[str, object] | None:
    """Return the shared libraries' names, and the Python version of the wheel that they come from."""
    python = re.search(r"-py([0-9.]+)$", locked.layers["libraries"])
    names = image.stack.tensorflow.common
    return {"python": python[1], "names": names} if python and names else None


def _stage_keys(dockerfile: str, base: BaseImage, digests: Mapping[str, str]) -> dict[str, str]:
    """Return a key for each stage that hashes its instructions, the files they name and earlier stages."""
    stages, key = {}, base.identity
    for stage in stages_of(dockerfile)[:-1]:
        file_digests = [
            digest
            for name, digest in digests.items()
            if ("files" if name.startswith("files/") else name) in stage.text
        ]
        key = fingerprint([key, stage.text, file_digests])
        if stage.name:
            stages[stage.name] = key
    return stages


def _env(image: Image, installed: Packages) -> dict[str, str]:
    is_jupyter = image.stack.variant == "jupyter"
    has_proxy = is_jupyter and any(package.name == variants.PROXY for package in installed)
    return {
        "CUDA_HOME": "/usr/local/cuda",
        "CUDA_VERSION": image.stack.cuda.release,
        "NVIDIA_VISIBLE_DEVICES": "all",
        "NVIDIA_DRIVER_CAPABILITIES": "compute,utility",
        "NVIDIA_REQUIRE_CUDA": f"cuda>={image.stack.driver_cuda}",
        **(_DEVEL_ENV if image.stack.variant == "devel" else {}),
        # The driver keeps JIT-compiled kernels there. By default it keeps too few: 256 MiB or 1 GiB.
        "CUDA_CACHE_PATH": JIT_CACHE,
        "CUDA_CACHE_MAXSIZE": str(4 << 30),  # the most that it accepts
        "LANG": "C.UTF-8",
        # Set explicitly, because a container's `--user` may have no entry in /etc/passwd.
        "HOME": "/home/tensorflow",
        "USER": "tensorflow",
        # Under Apptainer HOME is the host's, whose packages and kernels would take the place of the image's.
        "PYTHONUSERBASE": "/home/tensorflow/.local",
        **({"JUPYTER_PREFER_ENV_PATH": "1"} if is_jupyter else {}),
        **({"TENSORBOARD_PROXY_URL": "/proxy/%PORT%/"} if has_proxy else {}),
    }


def _labels(image: Image, base: BaseImage) -> dict[str, str]:
    stack = image.stack
    oci = {
        "title": image.name,
        "description": f"TensorFlow {stack.tensorflow.version} for NVIDIA GPUs",
        "version": stack.tensorflow.version,
        "base.name": base.reference.partition("@")[0],
        **({"base.digest": base.identity} if base.origin == "registry" else {}),
    }
    return {f"org.opencontainers.image.{name}": value for name, value in oci.items()} | {
        labels.FORMAT: "1",
        labels.NAME: image.name,
        labels.TENSORFLOW: stack.tensorflow.version,
        labels.PYTHON: stack.python,
        labels.CUDA: stack.cuda.version,
        labels.CUDNN: stack.cudnn.version,
        labels.GPUS: ",".join(dict.fromkeys(gpu.capability for gpu in stack.gpus)),
        labels.VARIANT: stack.variant,
        labels.MIN_DRIVER: stack.min_driver,
        labels.GPU_DRIVERS: drivers.to_label(stack.gpu_drivers),
        labels.BASE_ORIGIN: base.origin,
    }
