"""Read the dates that are written in front matter, HTML, headers and sitemaps.

A date that cannot be true is dropped here: one that is unreadable, in the future, or a clock's.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime
from functools import cached_property

from sitemap_ssg.base import dates
from sitemap_ssg.base.log import Log
from sitemap_ssg.errors import InvalidValueError
from sitemap_ssg.model import front_matter
from sitemap_ssg.model.front_matter import Value
from sitemap_ssg.model.page import Page
from sitemap_ssg.model.site import Site
from sitemap_ssg.policy.dating import clocks, html

MODIFIED = "the pages' modification dates"
PUBLISHED = "the pages' publication dates"
HEADERS = "the Last-Modified headers"
"""Places in which dates are written. Each sitemap is one too, and goes by its file's name."""
# What Go prints for a date that is not set, and what asks Eleventy to find one.
_NO_DATE = re.compile(r"0001-01-01|(git )?(last modified|created)$", re.I)


def unless_future(moment: date, label: str, log: Log, *, always: bool = False) -> date | None:
    """The date; or None, with a warning, if it has not come yet."""
    if dates.is_future(moment):
        log.warn("dropped a date that is in the future", label, always=always)
        return None
    return moment


class WrittenDates:
    """Reads one page's date at a time. It needs all listed `pages`, to know a clock's dates."""

    def __init__(self, site: Site, pages: list[Page], log: Log) -> None:
        self._zone, self._log = site.zone, log
        self._pages = [page for page in pages if not page.is_document]
        self._in_html: dict[tuple[str, str], tuple[str, str]] = {}
        self._published: dict[tuple[str, str], date | None] = {}
        self._builds: dict[str, clocks.Burst | None] = {}
        self._with_a_clock: set[str] = set()

    def first(self, values: Iterable[Value], page: Page) -> date | None:
        """The first of these dates that can be read and is not in the future."""
        for value, is_for_sitemaps in values:
            if _NO_DATE.match(str(value)):
                continue
            try:
                moment = dates.parse(value, self._zone)
            except InvalidValueError:
                problem = (
                    "dropped a date that is unreadable or ambiguous (write it like 2026-12-31)"
                )
                self._log.warn(problem, page.label, always=is_for_sitemaps)
                continue
            if unless_future(moment, page.label, self._log, always=is_for_sitemaps):
                return moment
        return None

    def in_html(self, page: Page, place: str) -> date | None:
        """The `MODIFIED` or `PUBLISHED` date in the page's HTML, unless a clock gave it."""
        text = self._text_of(page, place)
        moment = self.first([Value(text, False)], page) if text else None
        # An author who types today's date and saves the file has not used a clock.
        if not isinstance(moment, datetime) and page.is_written_by_hand:
            return moment
        return self.unless_clock(moment, page, place, page.content.written)

    def published(self, page: Page) -> date | None:
        """When the page was first published, by its source or else its HTML."""
        key = page.url, page.label
        if key not in self._published:  # Every listing asks for that of each of its members.
            own = self.first(front_matter.published(page), page) if page.source.metadata else None
            self._published[key] = own or self.in_html(page, PUBLISHED)
        return self._published[key]

    def unless_clock(
        self, moment: date | None, page: Page, place: str, written: datetime | None
    ) -> date | None:
        """A date from built HTML, a header or a sitemap, unless it tells when that was made."""
        if moment is None:
            return None
        is_clock = clocks.is_clock(moment, written, self._build(place))
        # A small blog's newest post gives its date to the home page and to its tags' pages. That
        # looks like a build's time, but an author wrote it.
        if is_clock and dates.instant(moment) not in self.authors_dates:
            self._log.note("dropped dates that only tell when the site was built", place)
            self._with_a_clock.add(page.url)
            return None
        return moment

    def unless_deploy(self, moment: date | None, page: Page) -> date | None:
        """A header's date, or a built file's last commit, unless most of the site has it too."""
        if moment and self._deploy and clocks.is_clock(moment, None, self._deploy):
            when = dates.to_text(self._deploy.start)
            self._log.note(f"most pages carry {when}, which is a deploy's time and no page's date")
            self._with_a_clock.add(page.url)
            return None
        return moment

    def had_clock(self, page: Page) -> bool:
        """Whether a date of this page was dropped for being a build's or a deploy's."""
        return page.url in self._with_a_clock

    def _text_of(self, page: Page, place: str) -> str:
        key = page.url, page.label
        if key not in self._in_html:
            self._in_html[key] = html.dates_of(page)
        modified, published = self._in_html[key]
        return modified if place == MODIFIED else published

    def _build(self, place: str) -> clocks.Burst | None:
        """The burst of a build, if one has stamped most of the dates in that place."""
        if place not in self._builds:
            if place == HEADERS:
                values: Iterable[object] = (page.crawl.last_modified for page in self._pages)
            elif place in (MODIFIED, PUBLISHED):
                values = (self._text_of(page, place) for page in self._pages)
            else:
                values = self._in_sitemaps.get(place, ())
            self._builds[place] = clocks.burst_of_build(self._readable(filter(None, values)))
        return self._builds[place]

    @cached_property
    def _in_sitemaps(self) -> dict[str, list[date | None]]:
        """The dates in each sitemap that someone else wrote."""
        found = defaultdict(list)
        for page in self._pages:
            by_file = {one.file: one.entry.lastmod for one in page.sitemaps.mentions if one.written}
            for file, moment in by_file.items():
                found[file].append(moment)
        return found

    @cached_property
    def authors_dates(self) -> set[datetime]:
        """The times in all front matter. Days are left out, as a post may be of the build's day."""
        values = (
            one.value
            for page in self._pages
            for one in (*front_matter.modified(page), *front_matter.published(page))
        )
        return {moment for moment in self._readable(values) if isinstance(moment, datetime)}

    @cached_property
    def _deploy(self) -> clocks.Burst | None:
        stamped = (page.crawl.last_modified or page.own_commit for page in self._pages)
        return clocks.burst_of_deploy(filter(None, stamped), len(self._pages))

    def _readable(self, values: Iterable[object]) -> list[date]:
        moments = []
        for value in values:
            try:
                moments.append(dates.parse(value, self._zone))
            except InvalidValueError:
                continue
        return moments
