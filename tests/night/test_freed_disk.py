"""What the engine has built, it can free again."""

import re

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


@pytest.mark.slow
def test_a_shared_step_runs_once_though_the_layer_below_is_still_being_saved(night):
    visit = re.search(r"bash -c .*", (night.folder / "small/small.j2").read_text())[0]
    middle = f"FROM cuda AS cudnn\nRUN echo begun && sleep 2 && {visit.replace('lowest', 'middle')}\nFROM cudnn AS image"
    night.edit(r"(?m)^RUN (?=.*lowest)", "RUN head -c 900M /dev/zero >/large && ")
    night.edit(r"(?m)^RUN (?=.*highest)", "RUN echo {{ name }} && ")
    night.edit("FROM cuda AS image", middle)
    night.write({"name": "one"}, {"name": "two"}).finish()
    assert night.gate.visits == ["lowest", "middle", "highest", "highest"]
