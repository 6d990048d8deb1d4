"""Discovers the mirrors, proxies and certificates for every download, on the host and inside builds."""

import contextlib
import hashlib
import io
import netrc
import os
import re
import ssl
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import IO, TypeVar
from urllib.parse import quote, unquote, urlsplit

import requests
import urllib3
from rattler import Channel

from builder.model.request import Matrix, Mirrors
from builder.network import host, retries
from builder.network.http_errors import is_transient, never_connected, reason
from builder.network.retries import TRANSIENT_STATUSES, RetryPolicy
from builder.util.byte_progress import ByteProgress
from builder.util.cancellation import Cancellation
from builder.util.errors import Diagnostic, DiagnosticsError, HostError
from builder.util.files import cache_folder, fingerprint, write_atomically
from builder.util.redaction import USERINFO, public_url, redact

T = TypeVar("T")

_DOCKER_HUB = re.compile(r"(?i)((.+\.)?docker\.io|registry\.hub\.docker\.com)(:443)?")
_UNESCAPED_IN_APT_LOGINS = "!#$&'()*+,/:;=?@^`{|}<>"


def without_login(url: str) -> str:
    return USERINFO.sub("", url)


def indexes_only() -> bool:
    return os.environ.get("BUILD_IMAGES_INDEXES_ONLY", "").lower() not in ("", "0", "false", "no")


def may_contact(reference: str) -> bool:
    """Whether the registry of this image reference may be contacted.

    A reference without a host means Docker Hub, which BUILD_IMAGES_INDEXES_ONLY rules out. The host
    `localhost` without a port is never contacted.
    """
    first, slash, _ = reference.partition("/")
    own_host = slash and ("." in first or ":" in first) and not _DOCKER_HUB.fullmatch(first)
    return first != "localhost" and (bool(own_host) or not indexes_only())


def public_conda_channel() -> str:
    return Channel("conda-forge").base_url.rstrip("/")


@dataclass(frozen=True)
class AptMirror:
    url: str
    security: str | None = None
    # The host's mirror serves only bases of the host's distribution. A mirror from the matrix has None
    # here, and serves every base.
    distribution: str | None = None


@dataclass(frozen=True, repr=False)  # the URLs may hold passwords
class Network:
    pypi: str | None = None
    extra_pypi: tuple[str, ...] = ()
    insecure_hosts: tuple[str, ...] = ()
    conda: str | None = None
    apt: AptMirror | None = None
    apt_proxy: str | None = None
    files: str | None = None  # a mirror of NVIDIA's download host
    proxies: Mapping[str, str] = field(default_factory=dict)
    certificates: str = ""
    remote_caches: tuple[str, ...] = ()  # Bazel remote cache URLs
    repositories: tuple[str, ...] = ()  # git repository URLs
    project_urls: tuple[str, ...] = ()  # the indexes and packages that a user's requirements name
    retry_policy: RetryPolicy = field(default_factory=RetryPolicy)
    cancellation: Cancellation = field(default_factory=Cancellation, compare=False)

    @cached_property
    def ca_file(self) -> Path:
        path = cache_folder("certificates") / f"{fingerprint(self.certificates)[:16]}.pem"
        if not path.exists():
            write_atomically(path, self.certificates)
        return path

    @cached_property
    def conda_channel(self) -> str:
        """The conda-forge URL. A mirror's URL may be the channel or its parent, so the mirror is probed."""
        if self.conda is None:
            return public_conda_channel()
        nested = f"{self.conda}/conda-forge"
        if not self.conda.endswith("/conda-forge") and self.has(f"{nested}/noarch/repodata.json"):
            return nested
        return self.conda

    def has(self, url: str) -> bool:
        """Whether the server has this URL. A transient failure that outlasts the retries raises HostError."""

        def probe() -> bool:
            try:
                with self.get(url) as reply:
                    if reply.status_code in TRANSIENT_STATUSES:
                        reply.raise_for_status()
                    return reply.ok
            except requests.RequestException as error:
                if is_transient(error) and not never_connected(error):
                    raise
                return False

        return self._with_retries(url, probe)

    def proxies_for(self, url: str) -> dict[str, str]:
        """Return the proxies by scheme, as requests takes them. There are none for a host in `no_proxy`."""
        if requests.utils.should_bypass_proxies(url, self.proxies.get("no_proxy")):
            return {}
        return {name.removesuffix("_proxy"): value for name, value in self.proxies.items()}

    def get(self, url: str, accept: str = "*/*") -> requests.Response:
        timeout, verify, proxies = self.retry_policy.timeout, str(self.ca_file), self.proxies_for(url)
        return requests.get(
            url, headers={"Accept": accept}, stream=True, timeout=timeout, verify=verify, proxies=proxies
        )

    def page(self, url: str, accept: str) -> requests.Response | None:
        """Return the whole response, or None if the server has no such page."""

        def fetch() -> requests.Response | None:
            with self.get(url, accept) as reply:
                if reply.status_code == 404:
                    return None
                reply.raise_for_status()
                return reply if reply.content is not None else None

        return self._with_retries(url, fetch)

    def download(
        self,
        url: str,
        file: IO[bytes] | None = None,
        decoded: bool = False,
        say: Callable[[str], None] = lambda _: None,
    ) -> str:
        """Download, into `file` if given, and return the SHA-256. A retry starts from the first byte."""

        def fetch() -> str:
            digest = hashlib.sha256()
            if file:
                file.seek(0)
                file.truncate()
            with self.get(url) as reply:
                reply.raise_for_status()
                progress = ByteProgress(
                    "  downloading", reply.raw.length_remaining or 0, say, seconds_between=10
                )
                for chunk in reply.raw.stream(1 << 20, decode_content=decoded):
                    progress.advance(len(chunk))
                    digest.update(chunk)
                    if file:
                        file.write(chunk)
            return digest.hexdigest()

        return self._with_retries(url, fetch)

    def read(self, url: str, decoded: bool = False) -> bytes:
        self.download(url, buffer := io.BytesIO(), decoded)
        return buffer.getvalue()

    def with_index_login(self, url: str) -> str:
        """Add a Python index's login to the URL of a file on the same host."""
        parts = urlsplit(url)
        for index in map(urlsplit, filter(None, [self.pypi, *self.extra_pypi, *self.project_urls])):
            same_host = index.netloc.rpartition("@")[2] == parts.netloc
            if index.username and index.scheme == parts.scheme and same_host:
                return parts._replace(netloc=index.netloc).geturl()
        return url

    def with_project_urls(self, urls: Iterable[str]) -> "Network":
        """Return settings that know these URLs' logins, and so send them and mask them."""
        return replace(self, project_urls=tuple(dict.fromkeys(map(with_credentials, urls))))

    def _with_retries(self, url: str, attempt: Callable[[], T]) -> T:
        try:
            return self.cancellation.wait_for(lambda: self.retry_policy.repeat(attempt, is_transient))
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            retry_count = self.retry_policy.retries
            tries = f" in {retry_count + 1} tries" if is_transient(error) and retry_count else ""
            raise HostError(
                self.redact(f"Cannot download {url}{tries}: {reason(error)}"),
                "Check the network and run this again, or set `mirrors:` in the matrix.",
            ) from None

    def variables(self) -> dict[str, str]:
        """Return the environment for uv, pip, rattler and micromamba, except the CA file: its path varies."""
        variables = {
            **self.proxies,
            **{name.upper(): value for name, value in self.proxies.items()},
            "UV_DEFAULT_INDEX": self.pypi,
            "UV_INDEX": " ".join(self.extra_pypi),
            "PIP_INDEX_URL": self.pypi,
            "PIP_EXTRA_INDEX_URL": " ".join(self.extra_pypi),
            "PIP_TRUSTED_HOST": " ".join(self.insecure_hosts),
            "UV_INSECURE_HOST": " ".join(self.insecure_hosts),
        }
        return {name: value for name, value in variables.items() if value}

    @property
    def _apt_urls(self) -> list[str | None]:
        return [self.apt.url, self.apt.security] if self.apt else []

    def apt_logins(self) -> str:
        """Return the logins in apt's auth.conf format. apt misreads a URL whose password has `/` or `@`."""
        lines: dict[str, None] = {}
        for url in map(urlsplit, filter(None, [self.conda, *self._apt_urls])):
            if url.username:
                user, password = (
                    quote(unquote(part or ""), safe=_UNESCAPED_IN_APT_LOGINS)
                    for part in (url.username, url.password)
                )
                host_and_port = url.netloc.rpartition("@")[2]
                # Newer versions of apt want the scheme, and older ones do not understand it.
                for machine in (f"{url.scheme}://{host_and_port}", host_and_port):
                    lines[f"machine {machine} login {user} password {password or chr(34) * 2}\n"] = None
        return "".join(lines)

    def host_variables(self) -> dict[str, str]:
        return self.variables() | self.retry_policy.variables() | {"SSL_CERT_FILE": str(self.ca_file)}

    @cached_property
    def _passwords(self) -> list[str]:
        urls = [self.pypi, *self.extra_pypi, self.conda, self.files, *self._apt_urls, self.apt_proxy]
        urls += [*self.proxies.values(), *self.remote_caches, *self.repositories, *self.project_urls]
        passwords: set[str] = set()
        for url in filter(None, urls):
            if match := USERINFO.search(url):
                # A user name with no password is a token.
                password = match[0][:-1].split(":", 1)[-1]
                passwords |= {password, unquote(password), quote(unquote(password), safe="")}
        return sorted((password for password in passwords if len(password) > 3), key=len, reverse=True)

    def redact(self, text: str) -> str:
        """Apply the general redaction, then mask this run's passwords wherever they appear."""
        text = redact(text)
        for password in self._passwords:
            text = text.replace(password, "***")
        return text


def discover(matrix: Matrix | None = None) -> Network:
    """Return the network settings. Each of the matrix's `mirrors:` overrides the host's setting."""
    mirrors = matrix.mirrors if matrix else Mirrors()
    pypi, extra_pypi = (mirrors.pypi, []) if mirrors.pypi else host.python_indexes()
    conda = mirrors.conda or host.conda_channel()
    apt, security = (mirrors.apt, None) if mirrors.apt else host.apt_mirrors()
    distribution = None if mirrors.apt else host.os_release().get("ID")
    blocks = _matrix_certificates(matrix) if matrix else []
    blocks += [block for file in host.ca_files() for block in _certificates(file)]
    sources = [request.source for request in matrix.requests] if matrix else []
    caches = {source.remote_cache for source in sources if source.remote_cache}
    return Network(
        pypi=pypi and _with_login(pypi),
        extra_pypi=tuple(map(_with_login, extra_pypi)),
        insecure_hosts=tuple(host.pip_settings().get("trusted-host", "").split()),
        conda=_with_login(conda) if conda else None,
        apt=AptMirror(_with_login(apt), security and _with_login(security), distribution) if apt else None,
        files=_with_login(mirrors.files) if mirrors.files else None,
        apt_proxy=host.apt_proxy(),
        proxies=_proxies(),
        certificates="".join(dict.fromkeys(blocks)),
        remote_caches=tuple(map(_with_login, sorted(caches))),
        repositories=tuple({s.repo for s in sources if s.repo and s.repo.startswith(("http:", "https:"))}),
        retry_policy=retries.from_environment(),
    )


def _proxies() -> dict[str, str]:
    conda = host.conda_settings().get("proxy_servers")
    proxies = {}
    for scheme in ("http", "https", "all", "no"):
        name = f"{scheme}_proxy"
        value = os.environ.get(name) or os.environ.get(name.upper())
        if scheme in ("http", "https"):
            conda_proxy = conda.get(scheme) if isinstance(conda, dict) else None
            value = value or host.pip_settings().get("proxy") or conda_proxy
        if value:
            proxies[name] = value if scheme == "no" or "://" in value else f"http://{value}"
    return proxies


def with_credentials(url: str) -> str:
    """Expand each `${NAME}` in a URL of a requirements file, as pip does, and add any stored login."""

    def value(match: re.Match[str]) -> str:
        if (name := match[1] or match[2]) not in os.environ:
            raise HostError(
                f"{public_url(url)} needs the variable {name}, which is not set.",
                "Set it, and run this again.",
            )
        is_in_login = re.fullmatch(r"[^/]*//[^/]*", url[: match.start()]) and re.match(
            "[^/]*@", url[match.end() :]
        )
        return quote(os.environ[name], safe="%:") if is_in_login else os.environ[name]

    url = re.sub(r"\$\{(\w+)\}|(?<=[/:])\$([A-Z_][A-Z0-9_]*)(?=[:@])", value, url)
    return _with_login(url) if url.startswith("http") else url


def _with_login(url: str) -> str:
    """Add the URL's login from ~/.netrc or apt's files, so that builds never see other hosts' logins."""
    parts = urlsplit(url)
    if "@" in parts.netloc:
        return url
    logins = host.apt_logins()
    with contextlib.suppress(OSError, netrc.NetrcParseError):
        entries = netrc.netrc(os.environ.get("NETRC") or str(host.home(".netrc"))).hosts
        logins |= {name: (entry[0], entry[2] or "") for name, entry in entries.items()}
    if parts.hostname not in logins:
        return url
    login = ":".join(quote(word, safe="") for word in logins[parts.hostname])
    return parts._replace(netloc=f"{login}@{parts.netloc}").geturl()


def _certificates(file: Path) -> list[str]:
    """Return only the certificates in a file, so that a private key beside them is never copied."""
    data = file.read_bytes()
    if data[:2] == b"\x30\x82":  # DER, as Windows exports it
        return [ssl.DER_cert_to_PEM_cert(data)]
    blocks = re.findall(rb"-----BEGIN CERTIFICATE-----[\sA-Za-z0-9+/=]+-----END CERTIFICATE-----", data)
    return [block.decode().replace("\r", "") + "\n" for block in blocks]


def _matrix_certificates(matrix: Matrix) -> list[str]:
    file = matrix.mirrors.ca
    if file is None:
        return []
    try:
        blocks = _certificates(file)
        ssl.create_default_context(cadata="".join(blocks) or "none")
        return blocks
    except ssl.SSLError:
        problem = "It holds no certificate that can be read"
    except OSError as error:
        problem = str(error.strerror)
    hint = "Name a PEM file, by a path relative to the matrix file."
    raise DiagnosticsError(
        [Diagnostic(str(matrix.path), matrix.mirrors.ca_line, f"{file}: {problem}.", hint)]
    )
