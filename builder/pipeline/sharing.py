"""Sharing a folder and its engines with other runs, living and dead."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from builder.engine import client, leftovers
from builder.errors import UserError
from builder.pipeline import finding
from builder.pipeline.events import Step
from builder.pipeline.options import Options
from builder.pipeline.task import Task
from builder.pipeline.workshop import Workshop
from builder.turns import turn


def clear_leftovers(workshop: Workshop) -> None:
    builder = workshop.builder().engine if workshop.builder_name else None
    for engine in filter(None, [workshop.engine, workshop.gpu_engine, builder]):
        leftovers.clear(engine)


def clear_latecomers(workshop: Workshop) -> None:
    """An engine goes on saving the layers of a stopped run, and may name them after this one has begun."""
    with contextlib.suppress(UserError), client.engine_errors():  # the results are worth more
        clear_leftovers(workshop)


@contextlib.contextmanager
def own_turn(workshop: Workshop, task: Task, options: Options, folder: Path) -> Iterator[Task]:
    """One run at a time works on an image and its log. Yields the task, less what another has since done."""
    waiting = partial(workshop.emit, Step(task.name, "waiting for another run"))
    with turn(folder / "turns" / task.name, waiting, workshop.cancellation) as waited:
        if not options.rebuild and (waited or not task.found):
            # What goes wrong here will do so again, where it counts against this image alone.
            with contextlib.suppress(UserError), client.engine_errors():
                task = replace(
                    task, found=finding.find(workshop, task.name, task.context.inputs) or task.found
                )
        yield task
