"""Checks that each package index is reachable with the mirrors, proxies and CA that a build uses."""

import re
import ssl
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from os import environ
from pathlib import Path
from urllib.parse import urlsplit

import requests
from uv import find_uv_bin

from builder.catalog.bases import default_suite
from builder.doctor.model import HostCheck
from builder.network import host
from builder.network.settings import Network
from builder.util.errors import HostError

_TIMEOUT_SECONDS = 20
_UNTRUSTED = re.compile(r"certificate verify failed|invalid peer certificate", re.I)
_REFUSED = re.compile(r"\b40[137] (Unauthorized|Forbidden|Proxy)", re.I)
_CA_FIX = "Name the server's CA with `mirrors: {ca: FILE}` in the matrix, or `export SSL_CERT_FILE=FILE`."


def findings(network: Network, scratch: Path) -> list[HostCheck]:
    bundle = scratch / "ca.pem"
    bundle.write_text(network.certificates)
    network = _with_ca_file(network, bundle)
    probes: dict[str, tuple[str | None, Callable[[], str | None]]] = {
        "pypi": (network.pypi, partial(_pypi, network)),
        "conda": (network.conda, lambda: _get(network, f"{network.conda_channel}/noarch/repodata.json")),
    }
    if apt := network.apt:
        proxy = {f"{scheme}_proxy": network.apt_proxy for scheme in ("http", "https") if network.apt_proxy}
        suite = host.os_release().get("VERSION_CODENAME") if apt.distribution else default_suite()
        apt_network = _with_ca_file(replace(network, proxies={**network.proxies, **proxy}), bundle)
        probes["apt"] = (apt.url, partial(_get, apt_network, f"{apt.url}/dists/{suite}/InRelease"))
    errors = _run_probes({key: probe for key, (_, probe) in probes.items()})
    checks = [_finding(key, url, errors[key]) for key, (url, _) in probes.items()]
    if not network.apt:
        checks.append(
            HostCheck("index-apt", "not-run", "no mirror is set, so base images use their own apt sources")
        )
    return [*checks, _ca(network, errors)]


def _with_ca_file(network: Network, bundle: Path) -> Network:
    """Return a copy that uses `bundle`, because `Network.ca_file` would write a file into the cache."""
    copy = replace(network)
    vars(copy)["ca_file"] = bundle
    return copy


def _run_probes(probes: dict[str, Callable[[], str | None]]) -> dict[str, str | None]:
    """Run the probes in parallel, and return each probe's error or None.

    The threads are daemons, so that a server that never answers delays neither the report nor the exit.
    """
    errors: dict[str, str | None] = dict.fromkeys(probes, f"no answer in {_TIMEOUT_SECONDS} s")

    def attempt(key: str) -> None:
        try:
            errors[key] = probes[key]()
        except (requests.RequestException, OSError, ValueError, HostError) as error:
            errors[key] = str(error)
        except subprocess.TimeoutExpired:
            pass

    threads = [threading.Thread(target=attempt, args=[key], daemon=True) for key in probes]
    for thread in threads:
        thread.start()
    deadline = time.monotonic() + _TIMEOUT_SECONDS + 1
    for thread in threads:
        thread.join(max(deadline - time.monotonic(), 0))
    return dict(errors)


def _get(network: Network, url: str) -> str | None:
    with network.get(url) as reply:
        return None if reply.ok else f"{reply.status_code} {reply.reason}"


def _pypi(network: Network) -> str | None:
    """Probe with uv, which knows the public index's URL and makes its own TLS connections."""
    command = [find_uv_bin(), "pip", "compile", "-", "--quiet", "--no-deps", "--no-cache", "--no-config"]
    command += ["--no-python-downloads", "--only-binary", ":all:", "--python", sys.executable]
    variables = {name: value for name, value in environ.items() if not name.startswith("UV_")}
    variables |= network.host_variables() | {"UV_NO_WRAP": "1", "UV_HTTP_RETRIES": "0", "NO_COLOR": "1"}
    process = subprocess.run(
        command,
        input="pip",
        env=variables,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=_TIMEOUT_SECONDS,
        check=False,
    )
    return (process.stderr or "uv failed") if process.returncode else None


def _finding(key: str, url: str | None, error: str | None) -> HostCheck:
    # Show only the host and port: the path and the login may contain tokens.
    server = urlsplit(url).netloc.rpartition("@")[2] if url else "the public index"
    if error is None:
        return HostCheck(f"index-{key}", "passed", f"{server} answers")
    if _UNTRUSTED.search(error):
        return HostCheck(f"index-{key}", "failed", f"the certificate of {server} is not trusted", _CA_FIX)
    if refused := _REFUSED.search(error):
        fix = "Put the server's login in ~/.netrc, as `machine HOST login NAME password WORD`."
        return HostCheck(f"index-{key}", "failed", f"{server} refuses this login ({refused[0]})", fix)
    fix = f"Check the network and HTTPS_PROXY, or set `mirrors: {{{key}: URL}}` in the matrix."
    return HostCheck(f"index-{key}", "failed", f"{server} cannot be read: {_reason(error)}", fix)


def _reason(error: str) -> str:
    """Extract a short reason from the error. The full text would reveal the URL."""
    known_reasons = (
        r"no answer in \d+ s|\b[45]\d\d [A-Z][A-Za-z ]+|Connection (?:refused|reset)|timed out|dns error"
        r"|Failed to resolve|Network is unreachable|No route to host|connect to proxy"
        r"|not found in the package registry"
    )
    return match[0] if (match := re.search(known_reasons, error)) else "the request failed"


def _ca(network: Network, errors: dict[str, str | None]) -> HostCheck:
    try:
        ssl.create_default_context(cadata=network.certificates or "none")
    except ssl.SSLError:
        return HostCheck("ca", "failed", "no usable CA certificate was found", "Install `ca-certificates`.")
    count = network.certificates.count("BEGIN CERTIFICATE")
    if any(error and _UNTRUSTED.search(error) for error in errors.values()):
        return HostCheck(
            "ca", "failed", f"an index is not trusted by any of the {count} CA certificates", _CA_FIX
        )
    if all(errors.values()):
        return HostCheck("ca", "not-run", "no index answered")
    return HostCheck("ca", "passed", f"the {count} CA certificates cover every index that answered")
