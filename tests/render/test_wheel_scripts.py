"""templates/scripts/fetch.py, libraries.py and unpack.py, on small stand-ins for TensorFlow's wheels."""

import base64
import contextlib
import hashlib
import io
import os
import subprocess
import sys
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.cli import ROOT

pytestmark = pytest.mark.skipif(sys.version_info < (3, 11), reason="they run on the tools' Python")
NAME, INFO = "tensorflow-2.21.0-py3-none-any.whl", "tensorflow-2.21.0.dist-info"
LIBRARY, HEADER = "tensorflow/libtensorflow_cc.so.2", "tensorflow/include/a.h"
OWN = ["tensorflow/__init__.py", "tensorflow/include/third_party/gpus/cuda/cuda_config.h"]


def row(name, text):
    return f"{name},sha256={hashlib.sha256(text.encode()).hexdigest()},{len(text)}\n"


def wheel(python="3.12", library="common"):
    files = {**dict.fromkeys([*OWN, HEADER, f"{INFO}/METADATA"], python), LIBRARY: library}
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
        archive.writestr(f"{INFO}/RECORD", "".join(row(*file) for file in files.items()))
    return buffer.getvalue()


BODY = wheel()


def script(name, *arguments, **variables):
    command = [sys.executable, "-B", ROOT / "templates/scripts" / name, *arguments]
    env = {**os.environ, "UV_HTTP_TIMEOUT": "20", "no_proxy": "127.0.0.1", **variables}
    return subprocess.run(command, env=env, capture_output=True, text=True)


@contextlib.contextmanager
def index(status=200, body=BODY, missing=0):
    """It redirects once. Yields its host, and the login that came with each request."""
    logins = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            logins.append(self.headers["Authorization"])
            self.send_response(status if self.path == "/moved" else 302)
            self.send_header("Location", "/moved")
            self.send_header("Content-Length", str(len(body) + missing if self.path == "/moved" else 0))
            self.end_headers()
            self.wfile.write(body if self.path == "/moved" else b"")

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"127.0.0.1:{server.server_port}", logins
        server.shutdown()


def listed(folder, host, locked=BODY):
    (folder / "pylock.toml").write_text(
        f'[[packages]]\nname = "tensorflow"\nwheels = [{{url = "http://{host}/{NAME}"}}]\n'
    )
    (folder / "list").write_text(f"tensorflow==2.21.0 --hash=sha256:{hashlib.sha256(locked).hexdigest()}\n")
    return folder / "pylock.toml", folder / "list"


def texts(folder):
    return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*") if path.is_file()}


def test_only_the_index_on_that_host_gives_its_login_and_no_redirect_gets_it(tmp_path):
    with index() as (host, logins):
        indexes = {"UV_DEFAULT_INDEX": f"http://ci:p%2Fw@{host}/s", "UV_INDEX": "http://a:b@other.example/s"}
        assert script("fetch.py", *listed(tmp_path, host), tmp_path, **indexes).returncode == 0
    assert (tmp_path / "tensorflow" / LIBRARY).read_text() == "common"
    assert (tmp_path / "left.txt").read_text() == ""
    assert logins == [f"Basic {base64.b64encode(b'ci:p/w').decode()}", None]


@pytest.mark.parametrize(
    ("reply", "locked", "wrong"),
    [
        ({"status": 503}, BODY, False),
        ({"body": BODY[:300], "missing": 99}, BODY, False),
        ({"body": b"beyond us"}, b"beyond us", False),
        ({"body": wheel(library="another")}, BODY, True),
        ({"body": BODY.upper()}, BODY, True),
    ],
    ids=["busy", "cut", "unreadable", "wrong", "garbage"],
)
def test_a_wrong_hash_is_told_from_what_uv_may_outlast_and_neither_leaves_a_file(
    tmp_path, reply, locked, wrong
):
    with index(**reply) as (host, logins):
        done = script("fetch.py", *listed(tmp_path, host, locked), tmp_path)
    assert (done.returncode, "Hash mismatch" in done.stdout, len(logins)) == (3 * wrong, wrong, 2)
    assert (tmp_path / "left.txt").read_text() == (tmp_path / "list").read_text()
    assert not (tmp_path / "tensorflow").exists()


def test_a_wheel_that_uv_did_not_find_is_left_to_it(tmp_path):
    pylock, wheels = listed(tmp_path, "unused")
    pylock.write_text("")
    assert script("fetch.py", pylock, wheels, tmp_path).returncode == 0
    assert (tmp_path / "left.txt").read_text() == wheels.read_text()


def share(folder):
    (folder / "cache").mkdir()
    whole, name = folder / "whole", LIBRARY.partition("/")[2]
    with index() as (host, _):
        done = script(
            "libraries.py", "fetch", *listed(folder, host), whole, name, folder / "cache", folder / "notes"
        )
    assert done.returncode == 0, done.stderr
    assert script("libraries.py", "place", whole, name, folder / "shared").returncode == 0
    assert texts(folder / "shared") == {name: "common", "RECORD": row(LIBRARY, "common")}


def unpack(folder, body=BODY):
    """Its exit status, and whether it downloaded anything."""
    (folder / "parts").mkdir()
    places = [folder / name for name in ("shared", "cache", "notes")]
    with index(body=body) as (host, requests):
        done = script("unpack.py", *listed(folder, host, body), folder / "parts", "1000", *places)
    assert done.stderr == ""
    return done.returncode, bool(requests)


def test_every_file_but_the_headers_is_placed_or_left_to_uv_and_is_recorded_once(tmp_path):
    assert unpack(tmp_path) == (0, True)
    own = {**dict.fromkeys(OWN, "3.12"), LIBRARY: "common"}
    assert texts(tmp_path / "parts/own") == own
    assert (tmp_path / "parts/own" / OWN[0]).stat().st_mtime == 1000
    assert (tmp_path / "parts/RECORD").read_text() == "".join(row(*file) for file in own.items())
    with zipfile.ZipFile(tmp_path / "parts" / NAME) as small:
        rest = {name: small.read(name).decode() for name in small.namelist()}
    assert rest == {f"{INFO}/METADATA": "3.12", f"{INFO}/RECORD": row(f"{INFO}/METADATA", "3.12")}


@pytest.mark.parametrize(
    ("python", "cache", "downloads"),
    [("3.12", "whole", False), ("3.12", "gone", True), ("3.12", "forged", True), ("3.11", "whole", True)],
)
def test_a_shared_library_is_not_unpacked_again_and_a_sound_cache_spares_the_download(
    tmp_path, python, cache, downloads
):
    share(tmp_path)
    (rest,) = (tmp_path / "cache").iterdir()
    if cache == "gone":
        rest.unlink()
    elif cache == "forged":
        rest.write_bytes(wheel("forged"))
    assert unpack(tmp_path, BODY if python == "3.12" else wheel(python)) == (0, downloads)
    assert texts(tmp_path / "parts/own") == dict.fromkeys(OWN, python)
    assert row(LIBRARY, "common") in (tmp_path / "parts/RECORD").read_text()


def test_a_wheel_whose_library_differs_from_the_shared_one_is_left_to_uv(tmp_path):
    share(tmp_path)
    assert unpack(tmp_path, wheel("3.11", "another")) == (1, True)
