"""Lists a package's files on an index or a `--find-links` page."""

from dataclasses import dataclass
from datetime import date
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

from builder.network.settings import Network, without_login
from builder.util.errors import HostError


@dataclass(frozen=True)
class IndexFile:
    name: str
    url: str
    version: str | None = None
    uploaded: date | None = None
    sha256: str | None = None
    is_yanked: bool = False


def file_name(url: str) -> str:
    return unquote(urlsplit(url).path).rpartition("/")[2]


class Indexes:
    """pypi_simple is imported late, because it would slow the start of every run by a third."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self.on, self.on_page = cache(self._project_page), cache(self._links)  # each page is read once

    def on_default(self, package: str) -> list[IndexFile]:
        """Return the files on the first of the host's own indexes that has the package."""
        from pypi_simple import PYPI_SIMPLE_ENDPOINT

        urls = (*self.network.extra_pypi, self.network.pypi or PYPI_SIMPLE_ENDPOINT)
        return next(filter(None, (self.on(url, package) for url in urls)), [])

    def _project_page(self, index: str, package: str) -> list[IndexFile]:
        import pypi_simple

        if not (
            reply := self.network.page(f"{index.rstrip('/')}/{package}/", pypi_simple.ACCEPT_JSON_PREFERRED)
        ):
            return []
        try:
            files = pypi_simple.ProjectPage.from_response(reply, package).packages
        except (pypi_simple.UnsupportedContentTypeError, pypi_simple.UnsupportedRepoVersionError, ValueError):
            raise HostError(f"{without_login(index)} is not a package index.", "Correct its URL.") from None
        return [
            IndexFile(
                f.filename,
                f.url,
                f.version,
                f.upload_time and f.upload_time.date(),
                f.digests.get("sha256"),
                f.is_yanked,
            )
            for f in files
        ]

    def _links(self, location: str) -> list[IndexFile]:
        """`location` is the URL or the folder of a `--find-links` option."""
        from pypi_simple import RepositoryPage

        if "://" not in location:
            return [IndexFile(path.name, path.resolve().as_uri()) for path in Path(location).glob("*")]
        reply = self.network.page(location, "text/html")
        links = RepositoryPage.from_html(reply.content, reply.url).links if reply else []
        return [IndexFile(file_name(link.url), link.url) for link in links]
