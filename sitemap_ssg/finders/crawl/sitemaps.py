"""The sitemaps that a live site has, and the one that a crawl replaces."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime

from msgspec import Struct, structs

from sitemap_ssg import limits
from sitemap_ssg.base import dates, languages, urls
from sitemap_ssg.base.log import Log
from sitemap_ssg.errors import SitemapError
from sitemap_ssg.finders.crawl.fetcher import Fetcher
from sitemap_ssg.finders.crawl.pages import header_date
from sitemap_ssg.finders.crawl.scope import Scope
from sitemap_ssg.model.entry import Entry, relocated
from sitemap_ssg.model.page import Mention
from sitemap_ssg.settings import Settings
from sitemap_ssg.sitemaps import taken
from sitemap_ssg.sitemaps.existing import Part
from sitemap_ssg.sitemaps.mark import Mark, page_token
from sitemap_ssg.sitemaps.names import USUAL_NAMES
from sitemap_ssg.sitemaps.parser import SitemapFile
from sitemap_ssg.sitemaps.walk import FailedSitemap, Walk
from sitemap_ssg.web.response import Response
from sitemap_ssg.web.robots_txt import Robots

_NO_RECORD = taken.Taken("", frozenset())
_VERSION = re.compile(r"v?\d{1,2}(\.\w+)*|latest|stable")


class SitemapRow(Struct, frozen=True, gc=False):
    """One entry of a sitemap, for a page within the crawl."""

    path: str
    entry: Entry
    """The entry, with its URLs moved below the site's base URL."""
    file: str
    mark: Mark | None
    written: datetime | None = None
    record: taken.Taken = _NO_RECORD
    """If we wrote the file: the fields that the entry took from another program's sitemap."""

    @property
    def is_seed(self) -> bool:
        """Whether the crawl should visit the page even if no link leads to it.

        A page that an earlier crawl found by its links is no seed, or it could never be dropped.
        """
        return not (self.mark and self.mark.crawled) or "url" in self.record.fields

    def mention(self, digest: str, *, is_outage: bool) -> Mention:
        """What the entry says of its page, whose bytes now have that `digest`.

        An entry that another program or our plugin wrote counts whole. Of any other, only the
        fields in `record` count. With `is_outage`, they count even if the page has changed.
        """
        if not self.mark or self.mark.plugin:
            return Mention(self.entry, self.file, self.written)
        if is_outage:
            return Mention(self.record.of(self.entry, self.record.digest), self.file)
        return Mention(structs.replace(self.record.of(self.entry, digest), lastmod=None), self.file)


def rows_of(parts: Iterable[Part], scope: Scope) -> list[SitemapRow]:
    """The entries of a sitemap on disk."""
    return [
        _with_record(row, part.records)
        for part in parts
        for entry in part.entries
        if (row := _row(entry, str(part.path), part.mark, scope))
    ]


def _row(entry: Entry, file: str, mark: Mark | None, scope: Scope) -> SitemapRow | None:
    entry = relocated(entry, scope.public)
    path = scope.path_of(entry.url)
    return None if path is None else SitemapRow(path, entry, file, mark)


def _with_record(row: SitemapRow, records: dict[str, taken.Taken]) -> SitemapRow:
    """The row with its record, which may be filed under any spelling of the page's path."""
    if not records:
        return row
    for path in (*urls.spellings(row.path), row.path + "index.html"):
        if record := records.get(page_token(path)):
            return structs.replace(row, record=record)
    return row


class LiveSitemaps:
    """Reads the site's own sitemaps, each once."""

    def __init__(self, fetcher: Fetcher, scope: Scope, settings: Settings, log: Log) -> None:
        self._fetcher, self._scope, self._settings, self._log = fetcher, scope, settings, log
        everything = structs.replace(settings, recursive_depth=0)
        self._walk = Walk(scope.root, everything, Log(), follow=True, own_only=True, get=self._get)
        # The pages in `extra_sitemaps` are listed there, so this crawl takes nothing from them.
        self._extra_sitemaps = {urls.resolve(scope.base, url) for url in settings.extra_sitemaps}
        self._records: dict[str, taken.Taken] = {}
        self._last_response = Response("")
        self.rows: list[SitemapRow] = []
        self.has_failed = False
        """Whether a sitemap that exists, or may exist, could not be read."""

    def read_named(self, robots_txt: bytes) -> None:
        """Read the sitemaps that robots.txt names, and those with the usual file names."""
        host = urls.origin(self._scope.root) + "/"
        if not self._settings.respect_robots:  # robots.txt has not been fetched in that case.
            robots_txt = self._fetcher.file(host + "robots.txt", limits.ROBOTS_BYTES).read()
        for line in Robots(robots_txt).sitemaps:
            if url := urls.resolve(host, line):
                self._read(self._served_at(url), is_named=True)
        for folder in dict.fromkeys([self._scope.root, host]):
            self._read(folder + USUAL_NAMES[0])
            for name in USUAL_NAMES[1:]:
                if not (self.rows or self.has_failed or name.endswith(".txt")):
                    self._read(folder + name)

    def read_inner(self, paths: Iterable[str]) -> None:
        """Read the sitemap in each language's or version's folder that holds any of the `paths`."""
        within = len(self._scope.root) - len(self._scope.folder)
        inner = (path[within:].partition("/") for path in paths)
        for name in sorted({name for name, slash, _ in inner if slash}):
            if languages.is_language_folder(name) or _VERSION.fullmatch(name):
                self._read(f"{self._scope.root}{name}/sitemap.xml")

    def _read(self, url: str, *, is_named: bool = False) -> None:
        if not is_named and (self.has_failed or not self._fetcher.allows(url)):
            return
        found: list[SitemapRow] = []
        try:
            found.extend(self._rows_at(url))
        except SitemapError as error:
            self._fetcher.check_time()
            last = self._last_response
            is_damaged = last.status == 200 and last.content_type.endswith("/xml")
            if is_named or last.is_outage or is_damaged:
                self._failed(str(error), last.status)
        self.rows += (_with_record(row, self._records) if row.mark else row for row in found)

    def _keep_records(self, file: SitemapFile, *_: object) -> None:
        if file.mark:
            self._records |= taken.find(b"".join(file.chunks()))

    def _rows_at(self, url: str) -> Iterator[SitemapRow]:
        dated_response, written = None, None
        for item in self._walk.entries(url, on_read=self._keep_records):
            if isinstance(item, FailedSitemap):
                self._fetcher.check_time()
                self._failed(item.reason, self._last_response.status)
                # The server is silent, so each further sitemap would time out too.
                if not self._last_response.status:
                    return
                continue
            file = self._walk.file
            if dated_response is not self._last_response:  # The time is parsed once for each file.
                dated_response = self._last_response
                written = None if file.mark else _time_of(dated_response)
            # A text sitemap cannot hold our mark, so it may be our own output.
            if file.kind != "urlset" or self._is_extra(file):
                continue
            if row := _row(item, file.name, file.mark, self._scope):
                yield structs.replace(row, written=written)

    def _is_extra(self, file: SitemapFile) -> bool:
        return bool(self._extra_sitemaps) and self._scope.public(file.name) in self._extra_sitemaps

    def _failed(self, problem: str, status: int) -> None:
        self._log.warn("could not read a sitemap of the site", problem)
        self.has_failed |= status not in (404, 410)

    def _get(self, url: str, limit: int) -> Response:
        self._last_response = self._fetcher.file(self._served_at(url), limit)
        return self._last_response

    def _served_at(self, url: str) -> str:
        """Where to fetch a sitemap. A preview names its own sitemaps by their public address."""
        path = urls.below(self._scope.base, url)
        return url if path is None else self._scope.folder + path


def _time_of(response: Response) -> datetime | None:
    moment = header_date(response, "Last-Modified") or header_date(response, "Date")
    return dates.instant(moment) if moment else None
