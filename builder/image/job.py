"""The work of one run on one image."""

from collections.abc import Callable
from dataclasses import dataclass

from builder.image.reuse import ExistingImage
from builder.model.gpu import Gpu
from builder.plan.image import Image
from builder.render.context import BaseImage, Context


@dataclass(frozen=True)
class ImageJob:
    image: Image
    context: Context
    base: BaseImage
    repository: str
    short_tags: tuple[str, ...]
    existing: ExistingImage | None  # an image that was built earlier from the same inputs
    stops: tuple[str, ...] = ()  # the stages that get a buildx call of their own; see schedule.py
    siblings: tuple[str, ...] = ()  # the images whose registry caches may hold this image's layers
    has_predecessor: bool = False  # the engine has an image of this name, which probably has the large layers
    # Puts the base on the engine. That is done beforehand only for an image that will be built or refreshed.
    get_base: Callable[[], object] = lambda: None

    @property
    def name(self) -> str:
        return self.image.name

    @property
    def gpus(self) -> tuple[Gpu, ...]:
        """Every requested GPU, including those that are accepted only because of `unsupported: allow`."""
        return self.image.request.version_request.gpus or tuple(self.image.stack.gpus)
