"""The base images of one run, each of which is pulled or bootstrapped only once."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from builder.bases import base_images, bootstrap, shared_base
from builder.catalog.bases import Base, default_reference, default_suite, describe, split
from builder.engine import pull, store
from builder.engine.builders import Builders
from builder.lock.model import Lock
from builder.registry import advice
from builder.registry.client import Registry
from builder.render.context import BaseImage
from builder.util import scratch
from builder.util.errors import HostError, UserError
from builder.util.file_locks import file_lock
from builder.util.files import cache_folder
from builder.util.once import Once


class NoBaseError(UserError):
    """A base that the user named is unavailable. Only the images that use this base fail."""


@dataclass(frozen=True)
class BaseProvider:
    builders: Builders
    step: Callable[[str, str], None]  # shows the progress of a pull
    registry: Registry | None = None  # may hold a base that another machine bootstrapped
    exact: bool = False  # if true, a locked digest that cannot be pulled is an error, with no fallback
    _once: Once = field(default_factory=Once)

    def get(self, base: Base, digest: str | None) -> BaseImage:
        """Puts the base on the engine, and returns it."""
        image, why = self._once(base, lambda: self._obtain(base, digest))
        if why:
            self._once(image, lambda: self._bootstrap(why))
        return image

    def identify(self, base: Base, digest: str | None) -> BaseImage:
        """Returns what `get` would, but pulls the base only if that is the one way to tell."""
        if digest and (self.exact or base.named):
            return base_images.as_locked(base, digest)
        return self._once(base, lambda: self._obtain(base, digest))[0]

    def default(self, lock: Lock) -> BaseImage:
        """The default base, at the lock's digest if the lock has one."""
        base, builders = describe(default_reference(), named=False), self.builders
        if base.reference in lock.bases:
            return self.get(base, lock.bases[base.reference])
        return replace(self, exact=False).get(base, base_images.pin(base, builders.engine, builders.network))

    def _obtain(self, base: Base, digest: str | None) -> tuple[BaseImage, str | None]:
        """Finds or pulls the base. Failing that, returns the bootstrapped base and why that is needed."""
        engine, say = self.builders.engine, self.builders.say
        if not digest and (local := engine.image(base.reference)):
            return BaseImage(base.reference, "local", store.image_id(engine, local)), None
        repository, _, _ = split(base.reference)
        wanted = f"{repository}@{digest}" if digest else base.reference.partition("@")[0]
        problem = pull.if_missing(engine, wanted, self.builders.network.cancellation, say, self.step)
        if problem is None:
            if digest:
                return base_images.as_locked(base, digest), None
            say(f"The lock has no digest for {base.reference}. `build-images lock` adds one")
            pulled = engine.api.inspect_image(base.reference)
            return BaseImage(base.reference, "local", store.image_id(engine, pulled)), None
        problem = self.builders.network.redact(problem)
        known = advice.for_pull(repository, problem, engine.program)
        if base.named:
            raise NoBaseError(
                f"The base {base.reference} is not on this engine, and {problem}.",
                known.hint
                if known
                else f"Check its name, or get it with `{engine.program} pull` or `{engine.program} load`.",
            )
        if digest and self.exact:
            raise known or HostError(
                f"The lock pins {base.reference} at {digest}, which is not on this engine, and {problem}.",
                f"Get it with `{engine.program} pull`. "
                "With --locked or --push, no other base takes its place.",
            )
        # Identify the base by name, not ID: apt packages are not locked, so all machines' copies are equal.
        image = BaseImage(bootstrap.reference(), "bootstrapped", bootstrap.reference())
        return image, f"{base.reference} cannot be pulled ({problem})"

    def _bootstrap(self, why: str) -> None:
        engine, network, say = self.builders.engine, self.builders.network, self.builders.say
        reference = bootstrap.reference()
        with file_lock(cache_folder() / "bootstrap.lock", lambda: None, network.cancellation):
            if engine.image(reference):
                say(f"{why}: using {reference}, bootstrapped earlier from the apt mirror")
            elif self.registry and (source := shared_base.fetch(self.registry, engine, self.step)):
                say(f"{why}: using {source}, bootstrapped earlier from the apt mirror")
            else:
                say(f"{why}: bootstrapping Debian {default_suite()} from the apt mirror instead")
                with scratch.folder() as folder:
                    bootstrap.Bootstrapper(engine, network, self.builders.local).make(folder)
