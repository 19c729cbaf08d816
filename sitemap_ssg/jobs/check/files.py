"""The protocol's rules, which need nothing but the sitemap's own files."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from operator import attrgetter

from msgspec import Struct

from sitemap_ssg import limits
from sitemap_ssg.base import dates, urls
from sitemap_ssg.base.credentials import redact
from sitemap_ssg.base.findings import Finding, finding
from sitemap_ssg.errors import BadFileError
from sitemap_ssg.model.entry import Entry, Video
from sitemap_ssg.sitemaps.mark import Mark
from sitemap_ssg.sitemaps.parser import SitemapFile
from sitemap_ssg.sitemaps.records import Flaw
from sitemap_ssg.sitemaps.structure import Fault as Fault
from sitemap_ssg.sitemaps.walk import FailedSitemap, Walk, may_be_empty

_NEEDS_ENCODING = re.compile(r"[^\w.~:/?#@!$&'()*+,;=%\[\]-]|%(?![0-9a-fA-F]{2})", re.ASCII)


class ListedEntry(Struct, frozen=True, gc=False):
    """An entry, with the sitemap file and line where it stands."""

    entry: Entry
    file: str
    line: int

    def finding(self, code: str, detail: str = "") -> Finding:
        """A finding at this entry's place, with any credentials removed from its URL."""
        return finding(code, self.file, self.line, redact(self.entry.url), detail)


class FileCheck:
    """Reads a sitemap and the files that it names, and collects what breaks the protocol."""

    def __init__(self, walk: Walk) -> None:
        self._walk = walk
        self._findings: list[Finding] = []
        self._formal: list[Finding] = []
        self._counts: Counter[str] = Counter()
        self._news_counts: Counter[str] = Counter()
        self._seen: set[tuple[str, bool]] = set()
        self.listed: dict[str, ListedEntry] = {}
        """Every page that has been read, by its normalised URL."""
        self.mark: Mark | None = None
        """Set if we wrote the sitemap."""
        self.has_state = False
        """Whether the sitemap was written with a state file, which may have given its dates."""
        self.first_name = ""

    def read_or_report(self, location: str) -> None:
        """As `read`, but a malformed file becomes a finding instead of an error."""
        try:
            self.read(location)
        except BadFileError as error:
            self._findings.append(finding("malformed", location, error.line, detail=str(error)))
        self.first_name = self.first_name or location

    def read(self, location: str) -> None:
        """Check each entry of a sitemap, or of the sitemaps that an index names."""
        self._seen.clear()  # Separate sitemaps, such as one for images, may repeat each other.
        for item in self._walk.entries(location, on_read=self._on_read, on_flaw=self._on_flaw):
            if isinstance(item, FailedSitemap):
                self.report_failed([item])
            else:
                self._add(ListedEntry(item, self._walk.file.name, self._walk.file.line))

    def report_failed(self, failed: Iterable[FailedSitemap]) -> None:
        """Add a finding for each sitemap that was named and could not be read."""
        self._findings += (
            finding("broken-child", child.index, child.line, child.url, child.reason)
            for child in failed
        )

    def _on_flaw(self, name: str, flaw: Flaw) -> None:
        url, detail = redact(flaw.url), flaw.detail or flaw.message
        findings = self._formal if flaw.is_formal else self._findings
        findings.append(finding(flaw.code, name, flaw.line, url, redact(detail)))

    def _on_read(self, file: SitemapFile, children: list[tuple[Entry, int]], depth: int) -> None:
        self.first_name = self.first_name or file.name
        self.has_state |= bool(file.mark and file.mark.state)
        if file.mark and not (self.mark and self.mark.plugin):  # Once seen, a plugin's mark stays.
            self.mark = file.mark
        for entry, line in children:
            child = ListedEntry(entry, file.name, line)
            self._findings += (child.finding(*fault) for fault in _entry_faults(entry))
        faults = self._file_faults(file, len(children), depth)
        self._findings += (finding(code, file.name, detail=detail) for code, detail in faults)

    def _file_faults(self, file: SitemapFile, children: int, depth: int) -> Iterator[Fault]:
        size, news = self._counts[file.name] + children, self._news_counts[file.name]
        if size > limits.URLS_PER_FILE:
            yield "too-many-urls", f"{size:,} URLs"
        if news > limits.NEWS_PER_FILE:
            yield "too-many-news", f"{news:,} entries"
        if file.size > limits.BYTES_PER_FILE:
            yield "too-large", f"{file.size:,} bytes"
        if not size and not may_be_empty(file.name):
            yield "empty", "no entries"
        if depth and file.kind == "index":
            yield "nested-index", "named by another index"

    def _add(self, listed: ListedEntry) -> None:
        entry = listed.entry
        self._counts[listed.file] += 1
        if entry.news is not None:
            self._news_counts[listed.file] += 1
        self._findings += (listed.finding(*fault) for fault in _entry_faults(entry))
        if url := urls.normalise(entry.url):
            # A news sitemap repeats pages of the main one, and those are not duplicates.
            key = urls.without_index(url), entry.news is not None
            if key in self._seen:
                self._findings.append(listed.finding("duplicate"))
            self._seen.add(key)
            if url not in self.listed or self.listed[url].entry.news:
                self.listed[url] = listed

    def finish(self, base: str | None) -> list[Finding]:
        """Run the checks that need every entry, and return all findings.

        URLs must be below `base` or, without one, on the host that most of them are on.
        """
        if self.listed:
            scope = base or Counter(map(urls.origin, self.listed)).most_common(1)[0][0] + "/"
            in_scope = [url for url in self.listed if url.startswith(scope)]
            site = base or urls.common_folder(in_scope) or scope
            for url, listed in self.listed.items():
                if not url.startswith(scope) and url + "/" != scope:
                    self._findings.append(listed.finding("out-of-scope", f"not below {scope}"))
                self._findings += (
                    listed.finding(*fault) for fault in self._hreflang_faults(url, site)
                )
        # A finding of the grammar is left out where another rule has reported the same fault.
        fault_of = attrgetter("code", "file", "line", "url")
        reported = set(map(fault_of, self._findings))
        self._findings += (formal for formal in self._formal if fault_of(formal) not in reported)
        return self._findings

    def _hreflang_faults(self, url: str, site: str) -> Iterator[Fault]:
        alternates = self.listed[url].entry.alternates
        targets = {
            urls.normalise(other.href): other.hreflang
            for other in alternates
            if urls.is_web(other.href)
        }
        if targets and url not in targets:
            yield "hreflang-self", ""
        for target, code in targets.items():
            if target == url or code == "x-default":
                continue
            if partner := self.listed.get(target or ""):
                if not any(urls.normalise(other.href) == url for other in partner.entry.alternates):
                    yield "hreflang-return", f"{target} does not link back"
            elif (target or "").startswith(site):
                yield "hreflang-return", f"{target} is not listed"


def _url_faults(url: str) -> Iterator[Fault]:
    if urls.normalise(url) is None:
        yield "relative-url", ""
    elif match := _NEEDS_ENCODING.search(url):
        yield "unencoded-url", f"it holds {match[0]!r}"
    if len(url) >= limits.URL_LENGTH:
        yield "url-too-long", ""


def _repeated_languages(entry: Entry) -> Iterator[Fault]:
    if entry.alternates:
        for code, times in Counter(other.hreflang for other in set(entry.alternates)).items():
            if times > 1:
                yield "bad-hreflang", f"{code} names several URLs"


def _entry_faults(entry: Entry) -> Iterator[Fault]:
    yield from _url_faults(entry.url)
    if entry.lastmod and dates.is_future(entry.lastmod):
        yield "future-lastmod", dates.to_text(entry.lastmod)
    if len(entry.images) > limits.IMAGES_PER_PAGE:
        yield "bad-image", f"{len(entry.images):,} images"
    links = [("bad-image", image.url) for image in entry.images]
    links += [("bad-hreflang", other.href) for other in entry.alternates]
    links += [
        ("bad-video", url)
        for video in entry.videos
        for name in Video.URL_FIELDS
        if (url := getattr(video, name))
    ]
    for code, url in links:
        if urls.normalise(url) is None:
            yield code, f"{url} is not absolute"
    for video in entry.videos:
        if fault := video.fault(entry.url):
            yield "bad-video", f"it {fault}"
    yield from _repeated_languages(entry)
    if entry.news and entry.news.stale:
        yield "stale-news", dates.to_text(entry.news.publication_date)
    if entry.news and dates.is_future(entry.news.publication_date):
        yield "bad-news", "its date is in the future"
