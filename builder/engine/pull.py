"""Pulls an image that a build starts from, or that the user named."""

from collections.abc import Callable
from functools import partial

from builder.catalog.bases import split
from builder.engine import auth, disk, transfer
from builder.engine.client import Engine
from builder.network.settings import may_contact
from builder.util.cancellation import Cancellation
from builder.util.errors import HostError


def if_missing(
    engine: Engine,
    name: str,
    cancellation: Cancellation,
    say: Callable[[str], None],
    step: Callable[[str, str], None] = lambda _name, _text: None,
) -> str | None:
    """Pulls the image if it is missing. Returns None, or why it cannot be pulled.

    `step` is a run's `Progress.step`, and shows the bytes under the repository's name.
    """
    repository, tag, digest = split(name)
    reference = f"{repository}@{digest}" if digest else f"{repository}:{tag or 'latest'}"
    if engine.image(reference):
        return None
    if not may_contact(repository):
        if repository.startswith("localhost/"):
            return "its name is a local one"
        return "BUILD_IMAGES_INDEXES_ONLY keeps the tool from public registries"
    say(f"Pulling {reference}")
    request = partial(engine.api.pull, repository, digest or tag or "latest", platform="linux/amd64")
    try:
        start = partial(request, auth_config=auth.for_engine(repository), stream=True, decode=True)
        transfer.follow(start, cancellation, transfer.progress("pulling", partial(step, repository)))
    except transfer.TransferError as error:
        problem = str(error)
    except HostError as error:  # a credential helper that fails
        problem = error.message.rstrip(".")
    else:
        return None
    finally:
        step(repository, "")
    if disk.ran_out(problem):
        raise disk.full()
    return f"its pull failed: {problem[:300]}"
