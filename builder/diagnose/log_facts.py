"""The facts that a log reveals: versions, libraries and the GPU."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from builder.catalog import facts, gpus
from builder.diagnose import sonames
from builder.diagnose.scan import LogMatch
from builder.util import versions

_BEFORE_CUDA_8 = "5.3"  # the highest compute capability before CUDA 8, where the catalog starts


@dataclass(frozen=True)
class LogFacts:
    """Values captured from a log. The lines that one rule matched (`own`) take priority over `others`."""

    own: Sequence[LogMatch]
    others: Sequence[LogMatch]

    def get(self, slot: str) -> str | None:
        return next(iter(_values([*self.own, *self.others], slot)), None)

    @property
    def libraries(self) -> list[str]:
        """The libraries that the rule's own lines name, in the log's original spelling."""
        names = {}
        for match in self.own:
            if name := match.values.get("library"):
                written = re.search("-?".join(map(re.escape, name)), match.evidence, re.IGNORECASE)
                names[name] = written[0] if written else name
        return list(names.values())

    @property
    def opened(self) -> list[str]:
        return _values(self.others, "any_library")

    @property
    def capability(self) -> str | None:
        """The compute capability of the failing GPU, or None if it is unknown.

        If the machine has several kinds of GPU, only the rule's own line can say which one failed.
        """
        capabilities = _capabilities(self.own)[:1] or _capabilities(self.others)
        return capabilities[0] if len(capabilities) == 1 else None

    @property
    def cuda_in_use(self) -> str | None:
        """The CUDA of the log's TensorFlow, or else the lowest that has the libraries which were opened."""
        span = sonames.cuda_span(self.opened)
        return self.tensorflow.cuda if self.tensorflow else span[0] if span else None

    @property
    def gpu_beyond_cuda(self) -> bool:
        """Whether the GPU's generation is newer than any that the log's CUDA version supports."""
        built_for = self.tensorflow and (self.tensorflow.cuda, self.tensorflow.cuda)
        span = sonames.cuda_span(self.opened) or built_for
        if not span or not self.capability:
            return False
        known = [
            cuda.highest for cuda in facts.cudas() if versions.key(cuda.version) <= versions.key(span[1])
        ]
        return versions.key(self.capability)[0] > versions.key(known[-1] if known else _BEFORE_CUDA_8)[0]

    @property
    def tensorflow(self) -> facts.TensorFlow | None:
        return facts.newest_of_line(self.get("tensorflow") or "")


def _values(matches: Iterable[LogMatch], slot: str) -> list[str]:
    return list(dict.fromkeys(match.values[slot] for match in matches if slot in match.values))


def _capabilities(matches: Iterable[LogMatch]) -> list[str]:
    capabilities = []
    for values in (match.values for match in matches):
        if "capability" in values:
            capabilities.append(values["capability"])
        elif "sm" in values:
            capabilities.append(f"{values['sm'][:-1]}.{values['sm'][-1]}")
        elif "major" in values:
            capabilities.append(f"{values['major']}.{values['minor']}")
        elif gpu := gpus.find(values.get("board", "")):
            capabilities.append(gpu.capability)
    return list(dict.fromkeys(capabilities))
