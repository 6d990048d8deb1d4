"""Reading BuildKit's plain output."""

import re
from collections.abc import Sequence

_STEP = re.compile(r"#\d+ \[([a-z]+) +\d+/\d+\] ")
_TELLING = re.compile(
    r"^(E:|Err:)|error|fatal|critical|fail|cannot|unable|no space|mismatch|denied|not found", re.I
)
_MOST = 10


class Stages:
    """Follows a build from stage to stage. A step from the cache prints nothing, and is no news."""

    def __init__(self) -> None:
        self.steps: dict[str, str] = {}
        self.current = ""

    def entered(self, line: str) -> str | None:
        step, _, rest = line.partition(" ")
        if named := _STEP.match(line):
            self.steps[step] = named[1]
        stage = (
            "export" if rest == "exporting layers" else self.steps.get(step) if rest[:1].isdigit() else None
        )
        if stage in (None, self.current):
            return None
        self.current = str(stage)
        return stage


def warning(line: str) -> str | None:
    """What the image's own scripts warn of."""
    match = re.match(r"#\d+ [0-9.]+ warning: (the apt mirror .*)", line)
    return match[1] if match else None


def _failed_step(lines: Sequence[str]) -> str | None:
    return next((match[1] for line in lines if (match := re.match(r"(#\d+) ERROR", line))), None)


def failed_stage(lines: Sequence[str]) -> str | None:
    step = _failed_step(lines)
    return next(
        (match[1] for line in lines if line.startswith(f"{step} ") and (match := _STEP.match(line))), None
    )


def _step_output(lines: Sequence[str]) -> list[str]:
    failed = _failed_step(lines)
    output = re.compile(rf"{failed} [0-9]+\.[0-9]+ (.*\S)")
    return [match[1] for line in lines if failed and (match := output.match(line))]


def _errors(lines: Sequence[str]) -> list[str]:
    return [line for line in lines if line.startswith("ERROR")] or [line for line in lines if line.strip()]


def failed_output(lines: Sequence[str]) -> list[str]:
    """What the step that failed printed, and BuildKit's own last words. Nothing of the steps that worked."""
    return [*_step_output(lines), *_errors(lines)]


def decisive_lines(lines: Sequence[str]) -> list[str]:
    """From the step that failed, the first line that tells of trouble and what follows it."""
    own = _step_output(lines) or _errors(lines)
    own = own[-4 * _MOST :]
    told = own[next((i for i, line in enumerate(own) if _TELLING.search(line)), max(len(own) - _MOST, 0)) :]
    if len(told) > _MOST:
        told = [*told[: _MOST // 2], "...", *told[-_MOST // 2 :]]
    return [line[:300] for line in told]
