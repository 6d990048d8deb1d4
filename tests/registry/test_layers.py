import gzip
import hashlib
import random
import subprocess

import pytest
import zstandard

from builder.registry import layers

DATA = random.Random(1).randbytes(5_000) * 4_000  # more than two pieces
STORED = {"none": bytes, "gzip": lambda data: gzip.compress(data, 1), "zstd": zstandard.compress}


def compress(folder, data, compression):
    (layer := folder / hashlib.sha256(data).hexdigest()).write_bytes(data)
    return layers.compress(layer, compression, lambda _: None)


@pytest.mark.parametrize("stored", STORED)
@pytest.mark.parametrize("compression", ["gzip", "zstd"])
def test_a_layer_in_any_form_keeps_its_content_and_is_named_by_its_digest(tmp_path, stored, compression):
    blob = compress(tmp_path, STORED[stored](DATA), compression)
    assert list(tmp_path.iterdir()) == [blob]
    assert blob.name == hashlib.sha256(blob.read_bytes()).hexdigest()
    if compression == "gzip":
        assert subprocess.check_output(["gzip", "-d"], input=blob.read_bytes()) == DATA
    else:
        assert zstandard.open(blob).read() == DATA


def test_machines_with_other_numbers_of_cores_make_the_same_gzip_blob(tmp_path, monkeypatch):
    names = set()
    for threads in (1, 7):
        monkeypatch.setattr(layers, "_THREADS", threads)
        names.add(compress(tmp_path, DATA, "gzip").name)
    assert len(names) == 1


@pytest.mark.parametrize("megabytes, frames", [(128, [128]), (130, [128, 2])])
def test_no_zstd_frame_is_longer_than_its_window(tmp_path, megabytes, frames):
    data = DATA[: 1 << 20] * megabytes
    rest, found = (blob := compress(tmp_path, data, "zstd")).read_bytes(), []
    assert zstandard.get_frame_parameters(rest).window_size == 128 << 20
    while rest:
        frame = zstandard.ZstdDecompressor().decompressobj()
        found.append(len(frame.decompress(rest)) / (1 << 20))
        rest = frame.unused_data
    assert found == frames
    assert gzip.decompress(layers.compress(blob, "gzip", lambda _: None).read_bytes()) == data
