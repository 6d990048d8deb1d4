"""One image's share of a run."""

from builder.catalog.gpus import Gpu
from builder.frozen import dataclass
from builder.pipeline.finding import Found
from builder.plan import Image
from builder.render.context import BaseImage, Context


@dataclass(frozen=True)
class Task:
    image: Image
    context: Context
    base: BaseImage
    repository: str
    short_tags: tuple[str, ...]
    found: Found | None  # an image that was built from these very inputs
    stops: tuple[str, ...] = ()  # the stages that are built in a call of their own, once for all images
    siblings: tuple[str, ...] = ()  # the images whose registry caches may hold its layers

    @property
    def name(self) -> str:
        return self.image.name

    @property
    def gpus(self) -> tuple[Gpu, ...]:
        """All that were asked for: `unsupported: allow` may have let in one that is not served."""
        return self.image.request.want.gpus or tuple(self.image.stack.gpus)
