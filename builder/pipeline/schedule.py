"""The order of a run's images, and the stages at which their builds stop. Pure.

An image is built in several calls, each up to a stop. The first image to reach a stop builds it, and all
others then find it in the cache. No two calls may meet in a step that one of them runs: each may make its
own copy, and so may a third call, to which BuildKit then gives no cache key for the steps above.
"""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from builder.pipeline.task import Task
from builder.render.stages import lineage

# These are saved while the next are built.
_LARGE = ("cuda", "cudnn", "collectives", "libraries", "tensorflow")


def scheduled(tasks: list[Task], saving: bool) -> list[Task]:
    """Each task with its stops. `saving` says whether the builder can save layers early."""
    unbuilt = [task for task in tasks if not task.found]
    users = Counter(key for task in unbuilt for key in task.context.stages.values())
    stops = set()
    for task in unbuilt:
        stages = task.context.stages
        counts = [users[key] for key in stages.values()]
        parting = [
            stage for stage, here, next_ in zip(stages, counts, [*counts[1:], 1], strict=True) if here > next_
        ]
        large = [stage for stage in _LARGE if stage in stages] if saving and light(task) else []
        # A stage that stands beside the image's own does not build those.
        below = [highest_own(task, stage) for stage in parting]
        stops |= {stages[stage] for stage in (*parting, *large, *below) if stage}
    return [
        replace(task, stops=tuple(stage for stage, key in task.context.stages.items() if key in stops))
        for task in _in_order(tasks)
    ]


def light(task: Task) -> bool:
    """NVIDIA's installers or a source tree would be sent to the engine again at each stop."""
    return not any(isinstance(file, Path) for file in task.context.files.values())


def _in_order(tasks: list[Task]) -> list[Task]:
    """One image of each CUDA goes first, then one of each TensorFlow, so that few wait for another."""
    earlier: Counter[str] = Counter()
    ranked = []
    for task in tasks:
        stages = task.context.stages
        keys = [stages[stage] for stage in ("libraries", "collectives", "cuda") if stage in stages] or [""]
        ranked.append(((earlier[keys[0]], earlier[keys[-1]]), task))
        earlier.update(keys)
    return [task for _, task in sorted(ranked, key=lambda pair: pair[0])]


def highest_own(task: Task, stage: str) -> str | None:
    """The last stage up to this one whose layers are in the image."""
    stages, own = list(task.context.stages), lineage(str(task.context.files["Dockerfile"]))
    return next((name for name in stages[stages.index(stage) :: -1] if name in own), None)
