"""Loads the causes and rules from `data/`. docs/diagnose.md describes the format."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any, Literal

from builder.catalog.load import table
from builder.diagnose import phrases
from builder.diagnose.phrases import Phrase
from builder.diagnose.text import squeeze

_FOLDER = Path(__file__).with_name("data")
_table = partial(table, folder=_FOLDER)

# How strongly a matching line points to the rule's cause:
#   proof    the line identifies the cause
#   warning  the line identifies the cause, but the program may have continued
#   likely   the line usually has this cause
#   symptom  like `likely`, but the line counts as a consequence if any other cause is proven
Weight = Literal["proof", "likely", "symptom", "warning"]


@dataclass(frozen=True)
class Cause:
    id: str
    title: str
    fix: str
    settle: str = ""  # how to confirm this cause when the log is ambiguous


@dataclass(frozen=True)
class CompositePattern:
    """Defines a sign that holds when all the signs in `needs` are present and none in `unless` is."""

    sign: str
    needs: Sequence[str]
    unless: Sequence[str]


@dataclass(frozen=True)
class Rule:
    causes: tuple[str, ...]  # likeliest first; none for a harmless line
    phrases: tuple[Phrase, ...]
    examples: tuple[str, ...]
    times: int  # how many different lines must match
    reads: re.Pattern[str] | None  # captures more values from the original, unsqueezed line
    # The other fields are the rule's keys as they are written.
    weight: Weight = "proof"
    needs: Sequence[str] = ()
    unless: Sequence[str] = ()
    aside: Sequence[str] = ()  # signs that downgrade the rule to a warning
    explains: Sequence[str] = ()  # causes whose lines are only consequences when this rule applies
    fix: str = ""  # replaces the cause's general fix
    harmless: str = ""
    why: str = ""
    otherwise: str = ""  # the cause that a harmless line would indicate if the user expected a GPU


@cache
def causes() -> Mapping[str, Cause]:
    """Return the causes by id, root causes first."""
    return {name: Cause(name, **row) for name, row in _table("causes").items()}


@cache
def signs() -> Mapping[str, tuple[Phrase, ...]]:
    """Return the phrases of each sign. A sign is a line that is no error but gives context to rules."""
    words = _table("words")
    return {name: phrases.parse(lines, words["slots"]) for name, lines in words["signs"].items()}


@cache
def composite_patterns() -> tuple[CompositePattern, ...]:
    return tuple(CompositePattern(**row) for row in _table("words")["joint"])


@cache
def rules() -> tuple[Rule, ...]:
    names = sorted({path.stem for path in _FOLDER.glob("*.yaml")} - {"causes", "words"})
    return tuple(_rule(**row) for name in names for row in _table(name))


def system_packages() -> Mapping[str, str]:
    """Return the apt package of each well-known system library, by the library's file name."""
    return dict(_table("words")["libraries"]["system"])


def _library_pattern(kind: str) -> str:
    """Return the regular expression for a kind of library, which is given as one or as a table of names."""
    names = _table("words")["libraries"][kind]
    if isinstance(names, str):
        return names
    return "|".join(re.escape(squeeze(name.encode()).decode()) for name in names)


def _rule(**row: Any) -> Rule:
    words = _table("words")
    lines, slots = row.pop("says", ""), words["slots"]
    if library := row.pop("library", None):
        lines = row.pop("only", words["unopened"]) + lines
        slots = slots | {"library": _library_pattern(library)}
    cause_ids = row.pop("cause", [])
    examples = re.split(r"\n(?! )", row.pop("examples").strip())  # an indented line continues an example
    return Rule(
        causes=(cause_ids,) if isinstance(cause_ids, str) else tuple(cause_ids),
        phrases=phrases.parse(lines, slots),
        examples=tuple(text.replace("\n  ", "\n") for text in examples),
        times=int(row.pop("times", 1)),
        reads=re.compile(row.pop("reads")) if "reads" in row else None,
        **row,
    )
