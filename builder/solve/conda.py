"""Resolves and installs conda-forge packages with rattler."""

import asyncio
import os
import platform
import shutil
import sys
import threading
import time
import traceback
from collections.abc import Callable, Coroutine, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import rattler
from rattler.exceptions import GatewayError, InstallerError, SolverError

from builder.lock.model import Package, Packages
from builder.network.settings import Network
from builder.solve.python import UnsolvableError
from builder.util.errors import HostError
from builder.util.file_locks import file_lock
from builder.util.files import cache_folder

T = TypeVar("T")

_HINT = "Check the network, or set `mirrors: {conda: URL, ca: FILE}` in the matrix."


class CondaForge:
    def __init__(self, network: Network) -> None:
        self.network = network
        self._solve_lock = threading.Lock()

    @cached_property
    def client(self) -> rattler.Client:
        with _environment(self.network.host_variables()):
            # rattler's timeout covers a whole download, and an index can be 50 MB.
            retry_policy = self.network.retry_policy
            return rattler.Client.default_client(retry_policy.retries, timeout=5 * retry_policy.timeout)

    @cached_property
    def gateway(self) -> rattler.Gateway:
        return rattler.Gateway(cache_folder("conda"), client=self.client)

    def solve(
        self,
        specs: Sequence[str],
        glibc: str,
        only: str | None = None,
        tarballs: bool = False,
        constraints: Sequence[str] = (),
    ) -> Packages:
        """Return the packages that `specs` require, in installation order, or just the one named `only`."""
        records = self.records(specs, glibc, tarballs, constraints)
        files = {record.name.normalized: record for record in records}
        ordered = rattler.PackageRecord.sort_topologically([files[name] for name in sorted(files)])
        names = [record.name.normalized for record in ordered if only in (None, record.name.normalized)]
        return tuple(self._package(files[name]) for name in names)

    def install(self, specs: Sequence[str], folder: Path, finish: Callable[[], None] = lambda: None) -> Path:
        """Install `specs` on the host, and return their prefix in `folder`. Only the first call downloads.

        `finish` may add to the installation. If it fails, the next call starts over.
        """
        prefix, ready = folder / "env", folder / "ready"
        with file_lock(folder / "lock", lambda: None, self.network.cancellation):
            if ready.exists():
                return prefix
            shutil.rmtree(prefix, ignore_errors=True)
            records, cache = self.records(specs, platform.libc_ver()[1] or "2.17"), cache_folder("conda")
            try:
                self.run(rattler.install(records, prefix, cache, client=self.client, show_progress=False))
            except InstallerError as error:
                raise HostError(self.network.redact(f"Cannot install {specs[0]}: {error}"), _HINT) from None
            finish()
            ready.touch()
        return prefix

    def records(
        self, specs: Sequence[str], glibc: str, tarballs: bool = False, constraints: Sequence[str] = ()
    ) -> list[rattler.RepoDataRecord]:
        machine = {"__glibc": glibc, "__linux": "4.18", "__unix": "0"}
        virtual = [
            rattler.GenericVirtualPackage(
                rattler.PackageName(name), rattler.Version(version), rattler.BuildString("0")
            )
            for name, version in machine.items()
        ]
        formats = rattler.PackageFormatSelection.ONLY_TAR_BZ2 if tarballs else None
        with self._solve_lock:
            try:
                return self.run(
                    rattler.solve(
                        [self.network.conda_channel],
                        specs,
                        gateway=self.gateway,
                        platforms=["linux-64", "noarch"],
                        virtual_packages=virtual,
                        constraints=constraints,
                        package_format_selection=formats,
                    )
                )
            except (SolverError, GatewayError) as error:
                message = self.network.redact(" ".join(str(error).split()))[:500]
                if isinstance(error, SolverError):
                    raise UnsolvableError(message) from None
                raise HostError(f"Cannot read conda-forge: {message}", _HINT) from None

    def is_python_package(self, name: str) -> bool | None:
        """Returns None if conda-forge has no package of this name."""
        query = self.gateway.query(
            [self.network.conda_channel], ["linux-64", "noarch"], [name], recursive=False
        )
        with self._solve_lock:
            try:
                records = [record for subdir in self.run(query) for record in subdir]
            except GatewayError as error:
                raise HostError(self.network.redact(f"Cannot read conda-forge: {error}"), _HINT) from None
        needs = {dependency.split()[0] for record in records for dependency in record.depends}
        return "python" in needs if records else None

    def run(self, coroutine: Coroutine[Any, Any, T]) -> T:
        """Run a rattler coroutine to its end, unless the run is cancelled first."""

        async def wait_unless_cancelled() -> T:
            task = asyncio.ensure_future(coroutine)
            while not (await asyncio.wait([task], timeout=0.2))[0]:
                self.network.cancellation.check()
            return task.result()

        try:
            return asyncio.run(wait_unless_cancelled())
        finally:
            # The process crashes if a rattler thread is still running Python code at shutdown.
            while _is_delivering_result():
                time.sleep(0.001)

    def _package(self, record: rattler.RepoDataRecord) -> Package:
        file = f"{record.subdir}/{record.file_name}"
        digest = record.sha256.hex() if record.sha256 else self.network.download(record.url)
        return Package(record.name.normalized, str(record.version), (digest,), file)


def _is_delivering_result() -> bool:
    """Whether any thread is handing a result to an event loop."""
    return any(
        frame.f_code is asyncio.BaseEventLoop.call_soon_threadsafe.__code__
        for top in sys._current_frames().values()
        for frame, _ in traceback.walk_stack(top)
    )


@contextmanager
def _environment(variables: Mapping[str, str]) -> Iterator[None]:
    """Set environment variables temporarily: a new rattler client reads proxies and CAs from them."""
    before = {name: os.environ.get(name) for name in variables}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value
