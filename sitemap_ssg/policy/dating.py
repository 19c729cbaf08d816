"""Each listed page's `lastmod`: true, or absent. To add a source, add a row to `DATE_SOURCES`."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, datetime
from functools import cached_property
from typing import Any

from sitemap_ssg.base import dates
from sitemap_ssg.base.log import Log
from sitemap_ssg.errors import InvalidValueError
from sitemap_ssg.model.page import Page
from sitemap_ssg.model.site import Site
from sitemap_ssg.policy import clocks, front_matter
from sitemap_ssg.policy.addresses import Candidate
from sitemap_ssg.policy.state import NextState

Dated = tuple[date | None, str | None]
"""A date, and the name of where it came from."""

UNDATED: Dated = None, None
_MODIFIED = "the pages' modification dates"
_PUBLISHED = "the pages' publication dates"
_HEADERS = "the Last-Modified headers"


class Dating:
    """What the sources of dates may consult besides the page."""

    def __init__(self, site: Site, listed: list[Candidate], log: Log) -> None:
        self.site, self.log = site, log
        self._pages = [candidate.page for candidate in listed if not candidate.page.is_document]
        self.settled: dict[str, date] = {}
        """The dates given so far, by the page's file."""

    def first_readable(self, values: Iterable[Any], page: Page) -> date | None:
        """The first of the dates that a page wrote which can be read and is not in the future."""
        for value in values:
            try:
                moment = dates.parse(value, self.site.zone)
            except InvalidValueError:
                problem = "dropped a date that is unreadable or ambiguous"
                self.log.warn(f"{problem} (write it like 2026-12-31)", page.source)
                continue
            if unless_future(moment, page.source, self.log):
                return moment
        return None

    def unless_clock(
        self, moment: date | None, source: str, written: datetime | None
    ) -> date | None:
        """A date from built HTML, a header or a sitemap, unless a clock gave it."""
        if moment is None:
            return None
        build = self._builds.get(source)
        if clocks.is_time_of_writing(moment, written) or (build and dates.instant(moment) >= build):
            self.log.note("dropped dates that only tell when the site was built", source)
            return None
        return moment

    def in_html(self, text: str, source: str, page: Page) -> date | None:
        """A date that the page's HTML gives."""
        moment = self.first_readable([text], page) if text else None
        return self.unless_clock(moment, source, page.content.written)

    @cached_property
    def _builds(self) -> dict[str, datetime | None]:
        """For each source of dates that a build may have stamped: when that build began."""
        found: dict[str, list[date]] = defaultdict(list)
        for page in self._pages:
            written = {
                _MODIFIED: page.content.modified,
                _PUBLISHED: page.content.published,
                _HEADERS: page.served,
            }
            written |= {one.file: one.entry.lastmod for one in page.listings if one.written}
            for source, value in written.items():
                if value:
                    with suppress(InvalidValueError):
                        found[source].append(dates.parse(value, self.site.zone))
        return {source: clocks.start_of_build(moments) for source, moments in found.items()}

    def unless_deploy(self, moment: date | None, page: Page) -> date | None:
        """A date that was recorded for the page, unless it only tells of a deploy."""
        if not (moment and unless_future(moment, page.source, self.log)):
            return None
        deploy = self._deploy if _deploy_could_date(page) else None
        if deploy and deploy[0] <= dates.instant(moment) <= deploy[1]:
            when = dates.to_text(deploy[0])
            self.log.note(f"most pages carry {when}, which is a deploy's time and no page's date")
            return None
        return moment

    @cached_property
    def _deploy(self) -> tuple[datetime, datetime] | None:
        stamped = (
            page.served or page.committed for page in self._pages if _deploy_could_date(page)
        )
        return dates.shared_moment(filter(None, stamped), len(self._pages))


def _deploy_could_date(page: Page) -> bool:
    return bool(page.served or page.file_is_output)


def unless_future(moment: date, source: str, log: Log) -> date | None:
    """The date; or None, with a warning, if it has not come yet."""
    if dates.is_future(moment):
        log.warn("dropped a date that is in the future", source)
        return None
    return moment


def declared(page: Page, dating: Dating) -> date | None:
    """The modification date that the page itself gives."""
    own = dating.first_readable(front_matter.modified(page), page)
    return own or dating.in_html(page.content.modified, _MODIFIED, page)


def _newest_member(page: Page, dating: Dating) -> date | None:
    members = (dating.settled[path] for path in page.members if path in dating.settled)
    return max(members, key=dates.instant, default=None)


def _committed(page: Page, dating: Dating) -> date | None:
    return None if page.members else dating.unless_deploy(page.committed, page)


def _in_sitemap(page: Page, dating: Dating) -> date | None:
    for listing in page.listings:
        moment = listing.entry.lastmod and unless_future(
            listing.entry.lastmod, listing.file, dating.log
        )
        if moment := dating.unless_clock(moment, listing.file, listing.written):
            return moment
    return None


def _served(page: Page, dating: Dating) -> date | None:
    moment = dating.unless_deploy(page.served, page)
    return dating.unless_clock(moment, _HEADERS, page.content.written)


def _published(page: Page, dating: Dating) -> date | None:
    own = dating.first_readable(front_matter.published(page), page)
    return own or dating.in_html(page.content.published, _PUBLISHED, page)


# The first that gives a date decides. The name is the report's `lastmod_from`.
DATE_SOURCES: tuple[tuple[str, Callable[[Page, Dating], date | None]], ...] = (
    ("declared", declared),
    ("members", _newest_member),
    ("git", _committed),
    ("sitemap", _in_sitemap),
    ("header", _served),
    ("published", _published),
)


def date_pages(
    listed: list[Candidate], site: Site, state: NextState | None, log: Log
) -> dict[Candidate, Dated]:
    """The date of each listed page, which a state file may overrule."""
    dating, result = Dating(site, listed, log), {}
    # Listings come last, as they need the dates of their members.
    for candidate in sorted(listed, key=lambda one: bool(one.page.members)):
        page = candidate.page
        moment, origin = _first_date(page, dating)
        if origin == "sitemap":
            candidate.taken.add("lastmod")
        if state:
            kept = state.date_for(page, moment, is_declared=origin in ("declared", "members"))
            if kept != moment:
                moment, origin = kept, "state" if kept else None
        result[candidate] = moment, origin
        if moment:
            dating.settled[page.path] = moment
    return result


def _first_date(page: Page, dating: Dating) -> Dated:
    for name, source in DATE_SOURCES:
        if moment := source(page, dating):
            return moment, name
    return UNDATED
