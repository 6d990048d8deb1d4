from dataclasses import replace
from pathlib import Path

from builder.lock import file as lock_file
from builder.pipeline import schedule
from builder.pipeline.finding import Found
from builder.pipeline.task import Task
from builder.render.context import BaseImage, render
from tests.support.cli import ROOT
from tests.support.plans import plan_of

LOCK = lock_file.load(ROOT / "matrix.lock")
BASE = BaseImage("debian:12-slim", "local", "sha256:0")
NEW, SIBLING, OLD = "tensorflow: 2.21, python: 3.12", "tensorflow: 2.21, python: 3.11", "tensorflow: 1.15"


def task(entry, large=None):
    (image,) = plan_of(f"images: [{{{entry}}}]", LOCK).images
    context = render(image, LOCK.by_request()[image.lock_key], LOCK, BASE, "https://conda.example", large)
    return Task(image, context, BASE, "x", (), None)


def stops(*tasks, saving=False):
    return [one.stops for one in schedule.scheduled(list(tasks), saving)]


def with_stages(one, **keys):
    return replace(one, context=replace(one.context, stages={**one.context.stages, **keys}))


def test_images_stop_where_they_part():
    assert stops(task(NEW), task(SIBLING)) == [("libraries",)] * 2


def test_images_that_part_at_cuda_build_the_os_layer_once():
    assert stops(task(NEW), task(OLD)) == [("os", "tools")] * 2


def test_an_image_that_is_there_already_makes_no_other_stop():
    assert stops(task(NEW), replace(task(SIBLING), found=Found("id")))[0] == ()


def test_a_large_layer_is_a_stop_only_where_it_can_be_saved_early():
    assert stops(task(NEW)) == [()]
    assert stops(task(NEW), saving=True) == [("cuda", "cudnn", "libraries", "tensorflow")]
    assert stops(task(NEW, {"source/tree": Path("large")}), saving=True) == [()]


def test_no_image_builds_past_a_stage_at_which_another_stops():
    heavy = task(SIBLING, {"source/tree": Path("large")})
    assert stops(task(NEW), heavy, saving=True)[1] == ("cuda", "cudnn", "libraries")


def test_images_that_would_wait_for_each_other_go_last():
    first, sibling, old = task(NEW), task(SIBLING), task(OLD)
    other_release = with_stages(task(f"{NEW}, name: other"), libraries="other")
    found = schedule.scheduled([first, sibling, other_release, old], saving=False)
    assert [one.name for one in found] == [first.name, old.name, "other", sibling.name]
