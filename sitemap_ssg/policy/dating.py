"""Each listed page's `lastmod`: true, or absent. To add a source, add a row to `DATE_SOURCES`."""

from collections.abc import Callable, Iterable
from datetime import date, datetime
from functools import cached_property
from typing import Any

from sitemap_ssg.base import dates
from sitemap_ssg.base.log import Log
from sitemap_ssg.errors import InvalidValueError
from sitemap_ssg.model.page import Page
from sitemap_ssg.model.site import Site
from sitemap_ssg.policy import front_matter
from sitemap_ssg.policy.addresses import Candidate
from sitemap_ssg.policy.state import NextState

Dated = tuple[date | None, str | None]
"""A date, and the name of where it came from."""

UNDATED: Dated = None, None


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
    return dating.first_readable(front_matter.modified(page), page)


def _newest_member(page: Page, dating: Dating) -> date | None:
    members = (dating.settled[path] for path in page.members if path in dating.settled)
    return max(members, key=dates.instant, default=None)


def _committed(page: Page, dating: Dating) -> date | None:
    return None if page.members else dating.unless_deploy(page.committed, page)


def _served(page: Page, dating: Dating) -> date | None:
    return dating.unless_deploy(page.served, page)


def _published(page: Page, dating: Dating) -> date | None:
    return dating.first_readable(front_matter.published(page), page)


# The first that gives a date decides. The name is the report's `lastmod_from`.
DATE_SOURCES: tuple[tuple[str, Callable[[Page, Dating], date | None]], ...] = (
    ("declared", declared),
    ("members", _newest_member),
    ("git", _committed),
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
