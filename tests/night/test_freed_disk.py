"""What the engine has built, it can free again."""

import pytest

from tests.support import projects


@pytest.mark.slow
@pytest.mark.parametrize("names", [["one"], ["one", "two"]])
def test_no_layer_outlasts_its_images_and_the_build_cache(new_daemon, new_night, names):
    with new_daemon() as daemon:
        night = new_night(daemon)
        # Large, so that it is still being saved when the steps above it are done.
        night.edit(r"(?m)^RUN (?=.*lowest)", "RUN head -c 400M /dev/zero >/large && ")
        night.edit(r"(?m)^RUN (?=.*highest)", "RUN echo {{ name }} && ")
        night.write(*({"name": name} for name in names)).finish()
        projects.empty(night.engine)
        night.engine.api.prune_builds(all=True)
        assert list((daemon.folder / "data").rglob("large")) == []
