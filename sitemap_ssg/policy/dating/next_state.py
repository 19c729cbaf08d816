"""With a state file, a page's date moves when its content does, and only then."""

from datetime import UTC, date, datetime
from functools import cached_property

from sitemap_ssg import limits
from sitemap_ssg.base import dates
from sitemap_ssg.base.log import Log, count
from sitemap_ssg.errors import SitemapError
from sitemap_ssg.model.page import Page
from sitemap_ssg.model.site import Site
from sitemap_ssg.model.state import PageRecord, State


class NextState:
    """The state file that this run will leave, built page by page."""

    def __init__(self, old: State, site: Site) -> None:
        self._old, self._site = old, site
        self._now = dates.source_date_epoch() or datetime.now(UTC).replace(microsecond=0)
        self._records: dict[str, PageRecord] = {}

    def can_date(self, page: Page) -> bool:
        """Whether the file gives the page a date with no help from its history."""
        old = self._record_of(page)
        if old is None:
            return not self._old.is_new
        return bool(old.lastmod or old.fingerprint != page.fingerprint)

    def _record_of(self, page: Page) -> PageRecord | None:
        """The page's record. A page that has moved takes that of the gone page with its content."""
        return self._old.records.get(self._site.path_of(page)) or self._gone.get(page.fingerprint)

    @cached_property
    def _gone(self) -> dict[str, PageRecord]:
        """By fingerprint, the newest record of a page that is gone or has become a redirect."""
        here = {self._site.path_of(one) for one in self._site.pages if not one.content.refresh}
        gone = (one for path, one in self._old.records.items() if path not in here)
        in_order = sorted(gone, key=lambda record: dates.instant(record.lastmod or date.min))
        return {record.fingerprint: record for record in in_order if record.fingerprint}

    def date_for(self, page: Page, found: date | None, *, is_declared: bool) -> date | None:
        """The date to list for `page`, given the one that was `found` without the file."""
        old = self._record_of(page)
        if old is None:
            # On a first run, nothing tells how long the page has been there.
            has_appeared = page.fingerprint and not self._old.is_new
            lastmod = found or (self._now if has_appeared else None)
        else:
            lastmod = self._next_date(old, page.fingerprint, found, is_declared)
        fingerprint = page.fingerprint or (old.fingerprint if old else "")
        self._records[self._site.path_of(page)] = PageRecord(fingerprint, lastmod)
        return lastmod

    def _next_date(
        self, old: PageRecord, fingerprint: str, found: date | None, is_declared: bool
    ) -> date | None:
        has_advanced = _is_newer(found, old.lastmod)
        if not (fingerprint and old.fingerprint):  # There is nothing to compare.
            return found if has_advanced else old.lastmod
        if fingerprint != old.fingerprint:
            return found if has_advanced else self._now
        # The content is as it was, so only the author can move a date that the page has.
        return found if has_advanced and (is_declared or old.lastmod is None) else old.lastmod

    def finished(self, log: Log) -> State:
        """The file to save, which is never one that the next run would refuse."""
        # A page that this run lacks or leaves out is remembered, or it would come back as new.
        state = State(self._old.records | self._records, self._site.is_sources)
        if not state.is_too_large:
            return state
        problem = (
            f"the state file would pass its limit of {limits.megabytes(limits.DATA_FILE_BYTES)}"
        )
        listed = State(self._records, self._site.is_sources)
        if listed.is_too_large:
            raise SitemapError(f"{problem}; scan the site in parts, with a state file for each")
        dropped = count(len(state.records) - len(listed.records), "page")
        log.note(f"{problem}, so it forgets {dropped} that this run does not list")
        return listed


def _is_newer(moment: date | None, other: date | None) -> bool:
    return moment is not None and (other is None or dates.instant(moment) > dates.instant(other))
