"""A mirror that spoils TensorFlow's own wheel, in each of the two steps that download it."""

import pytest

from tests.support import cli, containers, freeing, small

pytestmark = pytest.mark.slow

# The shipped lock takes the shared libraries from Python 3.11's wheel.
WHEELS = {"libraries": r"/tensorflow-2.*cp311.*\.whl$", "tensorflow": r"/tensorflow-2.*cp312.*\.whl$"}


def build(folder, mirror):
    small.prepare(folder, f"images: [{{tensorflow: 2.21, python: 3.12}}]\n{mirror.settings()}", wheel=True)
    return cli.build(folder, "--locked", "--gpu", "skip")


@pytest.fixture(scope="module")
def untroubled(hollow, engine, mirror, tmp_path_factory):
    with freeing.all_that_is_built(engine):
        (image,) = build(tmp_path_factory.mktemp("untroubled"), mirror).images
        assert image["error"] is None
        return containers.installed(image["id"])


@pytest.mark.parametrize("kind", ["busy", "cut"])
@pytest.mark.parametrize("step", WHEELS)
def test_uv_takes_over_and_leaves_the_same_files(untroubled, mirror, tmp_path, step, kind):
    with mirror.troubled(kind, WHEELS[step], times=1) as trouble:
        (image,) = build(tmp_path, mirror).images
    assert (image["error"], trouble.tries) == (None, 2)
    containers.assert_same_files(untroubled, containers.installed(image["id"]))


@pytest.mark.parametrize("step", WHEELS)
def test_a_wrong_one_fails_the_build_and_is_not_asked_for_again(hollow, mirror, tmp_path, step):
    with mirror.troubled("wrong", WHEELS[step], times=1) as trouble:
        failed = build(tmp_path, mirror)
    assert (failed.status, failed.images[0]["reference"], trouble.tries) == (1, None, 1), failed.stdout
    assert "does not have the expected hash, and was not installed" in failed.stdout
