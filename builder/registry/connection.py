"""HTTP requests to a registry: the choice of scheme, certificates, authentication and errors."""

import base64
import contextlib
import ipaddress
import re
import socket
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from time import sleep
from typing import Any, Protocol, TypeVar
from urllib.parse import urljoin, urlsplit
from urllib.request import parse_http_list, parse_keqv_list

import requests
import urllib3
from requests.adapters import HTTPAdapter

from builder.engine import client
from builder.engine.auth import Login, stored_login
from builder.network.http_errors import reason
from builder.network.settings import Network
from builder.registry import advice
from builder.registry import repository as repositories
from builder.registry.repository import Repository
from builder.util.errors import HostError, UserError

T = TypeVar("T")
R = TypeVar("R")

MAX_PARALLEL_REQUESTS = 8
_LONGEST_WAIT = 90  # seconds for one request, at a rate limit. Most quotas are counted by the minute.
_TIMEOUT = (15, 60)
# The first limit also applies to each write. A registry may verify a large upload before it answers.
_UPLOAD_TIMEOUT = (120, 600)


class Body(Protocol):
    """A request body too large for memory. Every retry iterates over it again, from its start."""

    def __len__(self) -> int: ...

    def __iter__(self) -> Iterator[bytes]: ...


def parallel_map(work: Callable[[T], R], items: Iterable[T]) -> list[R]:
    pool = ThreadPoolExecutor(MAX_PARALLEL_REQUESTS)
    try:
        return list(pool.map(work, items))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _retry_after(reply: requests.Response) -> float | None:
    with contextlib.suppress(KeyError, ValueError, OverflowError, urllib3.exceptions.InvalidHeader):
        return urllib3.Retry().parse_retry_after(reply.headers["Retry-After"])
    return None


def _explanation(reply: requests.Response) -> str:
    """Returns what the body says. Nexus, GitLab and Artifactory give the reason only in `detail`."""
    with contextlib.suppress(ValueError, KeyError, TypeError, IndexError, AttributeError):
        body = reply.json()
        error = body["errors"][0] if "errors" in body else body
        detail = error.get("detail") or error.get("details") or error.get("error_description")
        detail = detail.get("description") if isinstance(detail, dict) else detail
        parts = (error.get("code"), error.get("message"), detail)
        return ": ".join(dict.fromkeys(part for part in parts if part and isinstance(part, str)))
    return ""


def _insecure(registry: str) -> bool:
    """Whether the engine's `insecure-registries` setting covers this registry."""
    engine = client.connect_if_available()
    settings = (engine.api.info().get("RegistryConfig") if engine else None) or {}
    if index := (settings.get("IndexConfigs") or {}).get(registry):
        return not index.get("Secure", True)
    try:
        address = ipaddress.ip_address(socket.gethostbyname(registry.partition(":")[0]))
    except (OSError, UnicodeError):
        return False
    return any(
        address in ipaddress.ip_network(net, False) for net in settings.get("InsecureRegistryCIDRs") or ()
    )


class Connection:
    def __init__(self, repository: Repository, network: Network) -> None:
        self.repository = repository
        self.network = network
        self._actions = "pull"
        self._authorization: str | None = None
        self._challenge = ""
        self._secrets: set[str] = set()
        self._lock = threading.Lock()
        self._session = self._new_session()
        self._root = self._find_root()

    def login(self) -> Login:
        """Reads the login on every call, since a credential helper's token may expire in a long build."""
        login = stored_login(self.repository.registry, self.repository.path)
        self._secrets |= {login.password, login.identity_token}
        return login

    def redact(self, text: str) -> str:
        for secret in [secret for secret in tuple(self._secrets) if len(secret) > 3]:
            text = text.replace(secret, "***")
        return self.network.redact(text)

    def request(
        self,
        method: str,
        path: str,
        headers: Mapping[str, str] | None = None,
        data: bytes | Body | None = None,
        stream: bool = False,
    ) -> requests.Response:
        """Sends a request, and logs in if challenged. Raises on any error status except 404.

        `path` is relative to the repository, or is a URL that the registry returned.
        """
        url = urljoin(f"{self._root}{self.repository.path}/", path)
        same_host = urlsplit(url)[:2] == urlsplit(self._root)[:2]  # never send the login to another host
        if method not in ("GET", "HEAD"):
            self._actions = "pull,push"
        deleting = method == "DELETE" and path.startswith("manifests/")
        # A 403 is worth one new login, because that is how ECR reports an expired token.
        for curable in ((401, 403), (401,), ()):
            sent = self._authorization
            auth_header = {"Authorization": sent} if same_host and sent else {}
            reply = self._send(
                method, url, headers={**(headers or {}), **auth_header}, data=data, stream=stream
            )
            if not (reply.status_code in curable and same_host and self._authenticate(reply, sent, deleting)):
                break
        if reply.ok or reply.status_code == 404:
            return reply
        if method == "HEAD" and reply.status_code in (401, 403) and path.startswith("manifests/"):
            return self.request("GET", path, headers)  # only a body says why
        raise self.refusal(reply)

    def refusal(self, reply: requests.Response, meaning: str = "") -> UserError:
        """`meaning` is the error code that the status implies, for a reply that does not explain itself."""
        status, request = reply.status_code, reply.request
        detail = ", ".join(filter(None, (f"{status} {reply.reason}".strip(), _explanation(reply) or meaning)))
        written = request.method == "PUT" and re.search(r"/manifests/([\w.-]+)$", request.url or "")
        denied = status < 500 and status not in (408, 429)
        tag = written[1] if written else None
        return self.failure(detail, denied, status=status, tag=tag, retry_after=_retry_after(reply))

    def failure(self, detail: str, denied: bool, **facts: Any) -> UserError:
        """Returns the error for a message from the registry, which an engine may have passed on."""
        detail = " ".join(self.redact(detail).split())[:400].rstrip(".")
        refusal = advice.Refusal(detail, denied, self._actions.split(",")[-1], **facts)
        return advice.error(self.repository, refusal, client.default_program)

    def _new_session(self) -> requests.Session:
        session = requests.Session()
        # Every method is safe to retry here, because a retry sends the same bytes to the same URL.
        retry = urllib3.Retry(
            total=3,
            other=0,
            backoff_factor=0.3,
            status_forcelist=(500, 502, 503, 504),
            respect_retry_after_header=False,  # `_send` does, within a limit
            allowed_methods=None,
            raise_on_status=False,
        )
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=retry, pool_maxsize=2 * MAX_PARALLEL_REQUESTS))
        authorities = repositories.certificate_files(self.repository, "*.crt")
        pem = "".join(f"\n{file.read_text(errors='replace')}" for file in authorities)
        session.verify = str(replace(self.network, certificates=self.network.certificates + pem).ca_file)
        for file in repositories.certificate_files(self.repository, "*.cert")[:1]:
            session.cert = (str(file), str(file.with_suffix(".key")))
        session.trust_env = False  # otherwise ~/.netrc would replace Docker's login
        if not self.repository.loopback:
            session.proxies = self.network.proxies_for(f"//{self.repository.host}")
        return session

    def _find_root(self) -> str:
        """Returns the API's root URL.

        As in the engine, verified TLS is required except for loopback and the `insecure-registries`.
        """
        host = self.repository.host
        try:
            self._session.get(f"https://{host}/v2/", timeout=_TIMEOUT)
            return f"https://{host}/v2/"
        except (requests.RequestException, OSError) as error:
            why = reason(error)
        untrusted = "certificate verify failed" in why
        if self.repository.loopback or _insecure(self.repository.registry):
            if untrusted:
                self._session.verify = False
                urllib3.disable_warnings(urllib3.exceptions.InsecureRequestWarning)
            root = f"{'https' if untrusted else 'http'}://{host}/v2/"
            self._send("GET", root)
            return root
        if untrusted:
            folder = "containers" if client.default_program() == "podman" else "docker"
            raise HostError(
                f"The certificate of {host} is not trusted: {why}.",
                f"Put its CA in /etc/{folder}/certs.d/{host}/ca.crt, where the engine looks too.",
            )
        raise self.failure(why, denied=False)

    def _send(self, method: str, url: str, **options: Any) -> requests.Response:
        timeout = _TIMEOUT if isinstance(options.get("data"), bytes | dict | None) else _UPLOAD_TIMEOUT
        send = partial(self._session.request, method, url, timeout=timeout, **options)
        pauses: list[float] = []
        while True:
            try:
                reply = self.network.cancellation.wait_for(send)
            except requests.RequestException as error:
                raise self.failure(reason(error), denied=False) from None
            asked = _retry_after(reply)
            pause = 0.5 * 2 ** len(pauses) if asked is None else asked
            busy = reply.status_code == 429 or (reply.status_code == 503 and asked is not None)
            if not busy or len(pauses) == 4 or sum(pauses) + pause > _LONGEST_WAIT:
                return reply
            pauses.append(pause)
            self.network.cancellation.wait_for(partial(sleep, pause))

    def _authenticate(self, reply: requests.Response, sent: str | None, deleting: bool) -> bool:
        """Answers the last WWW-Authenticate challenge. Returns False if there is no new login to try."""
        with self._lock:
            self._challenge = reply.headers.get("WWW-Authenticate", self._challenge)
            scheme, _, rest = self._challenge.partition(" ")
            if reply.status_code == 403 and not scheme:
                return False
            if self._authorization == sent:  # otherwise another thread has just logged in
                login = self.login()
                credentials = base64.b64encode(f"{login.username}:{login.password}".encode()).decode()
                basic = f"Basic {credentials}" if login.username else None
                self._secrets.add(credentials)
                if scheme.lower() == "bearer":
                    challenge = parse_keqv_list([item for item in parse_http_list(rest) if "=" in item[:-1]])
                    actions = f"{self._actions},delete" if deleting else self._actions
                    self._authorization = f"Bearer {self._token(challenge, login, basic, actions)}"
                else:
                    self._authorization = basic
            return self._authorization != sent

    def _token(
        self, challenge: Mapping[str, str | None], login: Login, basic: str | None, actions: str
    ) -> str:
        realm = challenge.get("realm") or ""
        if not realm.startswith(("https://", self._root.partition("//")[0])):
            raise self.failure("it names no safe URL to log in at", denied=True)
        params = {
            "service": challenge.get("service"),
            "scope": f"repository:{self.repository.path}:{actions}",
        }
        if login.identity_token:
            form = {"grant_type": "refresh_token", "refresh_token": login.identity_token}
            reply = self._send("POST", realm, data={**params, **form, "client_id": "build-images"})
        else:
            reply = self._send("GET", realm, params=params, headers={"Authorization": basic})
        with contextlib.suppress(ValueError, AttributeError):
            if reply.ok and (token := reply.json().get("token") or reply.json().get("access_token")):
                self._secrets.add(str(token))
                return str(token)
        raise self.refusal(reply)
