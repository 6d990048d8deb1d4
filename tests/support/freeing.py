"""Removing what a test has built, and nothing that was there before it."""

import contextlib

from maintenance.build_cache import cache_records, prune_since

_OURS = ("localhost/build-images-test", "localhost/build-images-unchecked")


def _tags(engine):
    """Each with its image, so that one that has moved counts as new."""
    return {
        (tag, i["Id"]) for i in engine.api.images() for tag in i["RepoTags"] or () if tag.startswith(_OURS)
    }


@contextlib.contextmanager
def new_tags(engine):
    before = _tags(engine)
    yield
    for tag, _ in _tags(engine) - before:
        engine.untag(tag)


@contextlib.contextmanager
def all_that_is_built(engine):
    records = cache_records(engine)
    with new_tags(engine):
        yield
    prune_since(engine, records)
