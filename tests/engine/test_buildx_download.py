import pytest

from builder.engine import buildx
from builder.network.settings import discover
from builder.util.errors import HostError
from builder.util.files import cache_folder


@pytest.mark.indexes
def test_a_package_with_the_wrong_hash_is_not_kept(monkeypatch):
    monkeypatch.setattr(buildx, "_PACKAGE_SHA256", "0" * 64)
    with pytest.raises(HostError, match="wrong hash"):
        buildx.download(discover(), print)
    assert list(cache_folder("programs", "0" * 16).iterdir()) == []
