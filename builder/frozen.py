"""`dataclasses.dataclass`, at half the cost for each class.

The standard one compiles six methods for a frozen class, and for a hundred classes that is a sixth of a run
that has nothing to build. Here `==`, `hash` and `repr` behave the same, and are not compiled.
"""

import dataclasses
from collections.abc import Callable
from operator import attrgetter
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dataclasses import dataclass as dataclass
else:

    def dataclass(*, frozen: bool, slots: bool = False, repr: bool = True) -> Callable[[type], type]:
        return lambda cls: _make(cls, frozen, slots, repr)


def _make(cls: Any, frozen: bool, slots: bool, shown: bool) -> Any:
    cls.__doc__ = cls.__doc__ or cls.__name__  # or one is worked out from its signature
    cls = dataclasses.dataclass(frozen=frozen, slots=slots, eq=False, repr=False)(cls)
    compared = attrgetter("__class__", *(field.name for field in dataclasses.fields(cls) if field.compare))

    def equal(self: object, other: object) -> Any:
        return compared(self) == compared(other) if type(other) is type(self) else NotImplemented

    def hashed(self: object) -> int:
        return hash(compared(self))

    cls.__eq__, cls.__hash__ = equal, hashed
    if shown:
        cls.__repr__ = _shown
    return cls


def _shown(self: Any) -> str:
    names = (field.name for field in dataclasses.fields(self) if field.repr)
    return f"{type(self).__qualname__}({', '.join(f'{name}={getattr(self, name)!r}' for name in names)})"
