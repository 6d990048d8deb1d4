"""What the host itself downloads, from a server that is having a bad night."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from builder.engine import buildx
from builder.network import retries
from builder.network.settings import Network
from builder.sources import store
from builder.util.cancellation import CancelledError
from builder.util.errors import BadInputError, HostError
from builder.util.files import cache_folder
from tests.support.registries import serving
from tests.support.troubles import Trouble

BODY = bytes(range(256)) * 10_000
DIGEST = hashlib.sha256(BODY).hexdigest()
KINDS = ["busy", "cut", "stall"]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.server.trouble.strikes(self):
            return self.server.trouble.answer(self, BODY)
        self.send_response(404 if "absent" in self.path else 200)
        self.send_header("Content-Length", str(len(BODY)))
        self.end_headers()
        self.wfile.write(BODY)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    def troubled(self, kind, times):
        self.trouble, self.url = Trouble(kind, "", times), f"http://127.0.0.1:{self.server_port}"
        timeout = 1 if kind == "stall" else 60
        return Network(conda=f"{self.url}/conda-forge", retry_policy=retries.RetryPolicy(timeout, 1, pause=0))

    def handle_error(self, *_):
        """A probe hangs up once it has the status."""


@pytest.fixture
def server(monkeypatch, tmp_path):
    monkeypatch.setenv("BUILD_IMAGES_CACHE", str(tmp_path))
    with serving(Server(("127.0.0.1", 0), Handler)) as started:
        yield started
        started.trouble.over.set()


@pytest.mark.parametrize("kind", KINDS)
def test_a_passing_fault_is_survived_and_the_file_is_whole(server, kind):
    network = server.troubled(kind, times=1)
    path = store.download(f"{server.url}/cuda.run", network, print)
    assert (path.name, path.read_bytes(), server.trouble.tries) == (DIGEST, BODY, 2)


@pytest.mark.parametrize("kind", KINDS)
def test_a_lasting_fault_ends_with_a_next_step_and_keeps_no_part(server, kind):
    network = server.troubled(kind, times=99)
    with pytest.raises(HostError, match=r"cuda\.run in 2 tries: .*\n  Check the network") as caught:
        store.download(f"{server.url}/cuda.run?signature=s3cret", network, print)
    assert "s3cret" not in str(caught.value)
    assert (server.trouble.tries, list(cache_folder("installers").iterdir())) == (2, [])


def test_a_missing_file_is_not_asked_for_again(server):
    network = server.troubled("busy", times=0)
    with pytest.raises(HostError, match="absent: 404"):
        network.read(f"{server.url}/absent")
    assert server.trouble.tries == 1


def test_a_busy_server_is_not_taken_to_lack_a_file(server):
    assert server.troubled("busy", times=1).has(f"{server.url}/Release")
    assert not server.troubled("busy", times=1).has(f"{server.url}/absent")
    with pytest.raises(HostError, match="503"):
        server.troubled("busy", times=99).has(f"{server.url}/Release")


def test_a_program_with_the_wrong_hash_is_neither_kept_nor_asked_for_again(server):
    network = server.troubled("wrong", times=1)
    with pytest.raises(HostError, match="wrong hash"):
        buildx.download(network, print)
    assert server.trouble.tries == 1
    assert [path for path in cache_folder("programs").rglob("*") if path.is_file()] == []


def test_a_fresh_download_is_not_read_again_until_it_changes(server):
    network = server.troubled("busy", times=0)
    path = store.download(f"{server.url}/cuda.run", network, print)
    (note,) = cache_folder("hashes").iterdir()
    assert (store.cached(DIGEST), list(cache_folder("hashes").iterdir())) == (path, [note])
    path.write_bytes(b"other")
    assert store.cached(DIGEST) is None


def test_an_interruption_does_not_wait_for_a_silent_server(server):
    server.troubled("stall", times=99)
    network = Network(retry_policy=retries.RetryPolicy(timeout=3600))
    threading.Thread(target=lambda: server.trouble.began.wait() and network.cancellation.cancel()).start()
    with pytest.raises(CancelledError):
        network.read(f"{server.url}/cuda.run")


def test_a_signed_address_loses_its_query_wherever_it_is_shown():
    text = "(https://a.example/f?sig=s3cret) with url: /f?sig=s3cret: why? 'http://b.example/?s3cret'"
    assert Network().redact(text) == "(https://a.example/f) with url: /f: why? 'http://b.example/'"


@pytest.mark.parametrize("value", ["soon", "-1", "1.5", "99999"])
def test_a_limit_that_is_no_number_is_bad_input(monkeypatch, value):
    monkeypatch.setenv("BUILD_IMAGES_TIMEOUT", value)
    with pytest.raises(BadInputError, match="whole number from 1 to 3600"):
        retries.from_environment()
