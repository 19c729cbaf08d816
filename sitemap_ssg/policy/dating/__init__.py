"""Each listed page's `lastmod`: true, or absent. To add a source, add a row to `DATE_SOURCES`."""

import os
from collections.abc import Callable
from datetime import date, datetime, timedelta
from functools import cache, cached_property
from typing import NamedTuple

from sitemap_ssg.base import dates
from sitemap_ssg.base.log import Log
from sitemap_ssg.disk.files import is_page
from sitemap_ssg.model import front_matter
from sitemap_ssg.model.history import SHALLOW, Change, Role
from sitemap_ssg.model.page import Page
from sitemap_ssg.model.site import Site
from sitemap_ssg.policy.addresses import Addresses, Candidate
from sitemap_ssg.policy.dating import listings
from sitemap_ssg.policy.dating.next_state import NextState
from sitemap_ssg.policy.dating.written import (
    HEADERS,
    MODIFIED,
    PUBLISHED,
    WrittenDates,
    unless_future,
)

_IN_DOUBT = "its text is in several files with different dates; --sources or a lastmod would tell"
_NO_WORD = "nothing says when it changed; a lastmod in its source, or a state file, would date it"
_NO_TAG = (
    'nothing says when it changed; a <meta property="article:modified_time"> tag, a commit in '
    "git, or --state would date it"
)
_WAS_A_CLOCK = "its only date is the time of a build or a deploy, which was dropped"
DECLARED_LONG_AGO = timedelta(days=365)
"""An author may leave a date alone for small edits, but one so far behind is likely forgotten."""


class Dated(NamedTuple):
    """A page's date, or the lack of one."""

    lastmod: date | None = None
    why: str = ""
    """The evidence for the date; or why there is none, and what would give one."""
    origin: str | None = None
    """The report's `lastmod_from`."""


class Dating:
    """What the sources of dates may consult besides the page."""

    def __init__(self, site: Site, listed: list[Page], addresses: Addresses, log: Log) -> None:
        self._pages, self.addresses, self.log = site.pages, addresses, log
        self.written = WrittenDates(site, listed, log)
        by_path = {page.path: page for page in site.pages}
        self.members = {
            page.path: [by_path[path] for path in page.members if path in by_path]
            for page in listed
            if page.members
        }
        self._published: dict[tuple[str, str], date | None] = {}
        self.declared = cache(lambda path: _declared(by_path[path], self))
        """By a member's path: the latest date that it gives itself."""

    def published(self, page: Page) -> date | None:
        """When the page was first published, by its source or else its HTML."""
        key = page.url, page.source
        if key not in self._published:  # Every listing asks for that of each of its members.
            own = self.written.first(front_matter.published(page), page) if page.metadata else None
            self._published[key] = own or _from_html(page, PUBLISHED, self)
        return self._published[key]

    @cached_property
    def by_source(self) -> dict[str, Page]:
        """The pages by their own source files."""
        return {os.path.abspath(page.file): page for page in self._pages if page.file}


def _from_html(page: Page, source: str, dating: Dating) -> date | None:
    moment = dating.written.in_html(page, source)
    if moment is None or (not isinstance(moment, datetime) and _is_written_by_hand(page)):
        return moment
    return dating.written.unless_clock(moment, page, source, page.content.written)


def _is_written_by_hand(page: Page) -> bool:
    is_html = page.history.has_own_source and is_page(page.history.origins[0][0].file)
    return is_html and not page.content.generator


def _declared_in_source(page: Page, dating: Dating) -> Dated | None:
    if page.metadata and (moment := dating.written.first(front_matter.modified(page), page)):
        return Dated(moment, "its source says so")
    return _declared_in_html(page, dating) if _is_written_by_hand(page) else None


def _committed(page: Page, dating: Dating) -> Dated | None:
    history = page.history
    if not history.changes:
        return Dated(None, history.obstacle) if history.is_uncommitted else None
    if history.obstacle:
        return None
    groups = [[_date_of(one, page, dating) for one in copies] for copies in history.changes]
    # Of copies that cannot be told apart, any may be the true source.
    earliest = max((min(group, key=_instant) for group in groups), key=_instant)
    latest = max((max(group, key=_instant) for group in groups), key=_instant)
    if _instant(earliest) != _instant(latest):
        return _in_sitemap_between(earliest, latest, page, dating) or Dated(None, _IN_DOUBT)
    moment = latest.lastmod and unless_future(latest.lastmod, page.source, dating.log)
    is_deploy = page.own_commit and not dating.written.unless_deploy(page.own_commit, page)
    return latest if moment and not (is_deploy or _is_added_late(page, dating)) else None


def _in_sitemap_between(first: Dated, last: Dated, page: Page, dating: Dating) -> Dated | None:
    """The date in the site's own sitemap, unless the history rules it out."""
    listed = _in_sitemap(page, dating)
    if (
        not listed
        or _is_later(first.lastmod, listed.lastmod)
        or _is_later(listed.lastmod, last.lastmod)
    ):
        return None
    return listed._replace(origin="sitemap")


def _is_added_late(page: Page, dating: Dating) -> bool:
    """A deploy added the built file, as mike does, and a sitemap's date is older."""
    if not (page.own_commit and page.content.generator and page.history.changes[0][0].only_adds):
        return False
    listed = _in_sitemap(page, dating)
    return listed is not None and _is_later(page.own_commit, listed.lastmod)


def _date_of(change: Change, page: Page, dating: Dating) -> Dated:
    """A commit that only adds a file yields to an earlier publication, if it imported the text."""
    commit, role = f"commit {change.commit[:10]}", change.origin.role
    origin = "members" if role is Role.MEMBER else None
    if not change.only_adds:
        return Dated(change.date, f"{commit} changed {change.name}", origin)
    added = dating.by_source.get(change.origin.file) if role is Role.MEMBER else page
    published = dating.published(added) if added else None
    # Once the site was there, even an old post joined a listing when it was added.
    yields = role is Role.OWN or change.is_import or not _is_later(change.date.date(), published)
    if yields and published and dates.instant(published) < change.date:
        why = f"{change.name} was published before {commit} added it"
        return Dated(published, why, origin or "published")
    return Dated(change.date, f"{commit} added {change.name}", origin)


def _declared(page: Page, dating: Dating) -> Dated:
    found = _declared_in_source(page, dating) or _declared_in_html(page, dating)
    moments = filter(None, (found and found.lastmod, dating.published(page)))
    newest = max(moments, key=dates.instant, default=None)
    return Dated(newest, f"it lists {page.source}")


def _newest_member(page: Page, dating: Dating) -> Dated | None:
    if page.path not in dating.members:
        return None
    members = dating.members[page.path]
    if listings.only_counts(page, members, dating.addresses):
        answers = [Dated(dating.published(one), f"it counts {one.source}") for one in members]
    else:
        answers = [dating.declared(one.path) for one in members]
    found = [one for one in answers if one.lastmod]
    if shift := listings.last_shift(page, dating.members, dating.published):
        found.append(Dated(shift, "a post of that date moved others onto it"))
    return max(found, key=_instant, default=None)


def _declared_in_html(page: Page, dating: Dating) -> Dated | None:
    moment = _from_html(page, MODIFIED, dating)
    published = moment and dating.published(page)
    # Templates repeat the publication date where they know no other.
    if moment is None or (published and not _is_later(moment, published)):
        return None
    return Dated(moment, "its HTML says so")


def _in_sitemap(page: Page, dating: Dating) -> Dated | None:
    for listing in page.listings:
        moment = listing.entry.lastmod and unless_future(
            listing.entry.lastmod, listing.file, dating.log
        )
        if moment := dating.written.unless_clock(moment, page, listing.file, listing.written):
            return Dated(moment, f"{listing.file} says so")
    return None


def _served(page: Page, dating: Dating) -> Dated | None:
    moment = page.served and unless_future(page.served, page.source, dating.log)
    moment = dating.written.unless_clock(
        dating.written.unless_deploy(moment, page), page, HEADERS, page.content.written
    )
    return Dated(moment, "its Last-Modified header says so") if moment else None


def _published(page: Page, dating: Dating) -> Dated | None:
    moment = dating.published(page)
    return Dated(moment, "it was published then, and no later change is known") if moment else None


class DateSource(NamedTuple):
    """One row of the table. A source that answers with no date leaves the page undated."""

    name: str
    ask: Callable[[Page, Dating], Dated | None]
    is_floor: bool = False
    """It also overrules an earlier date from a row above it."""


# The first that answers decides.
DATE_SOURCES = (
    DateSource("declared", _declared_in_source),
    DateSource("git", _committed),
    DateSource("members", _newest_member, is_floor=True),
    DateSource("declared", _declared_in_html),
    DateSource("sitemap", _in_sitemap),
    DateSource("header", _served),
    DateSource("published", _published, is_floor=True),
)


def date_of(page: Page, dating: Dating) -> Dated:
    """What the table gives for one page."""
    found = None
    for source in DATE_SOURCES:
        if found and not (source.is_floor and found.lastmod):
            continue
        answer = source.ask(page, dating)
        if answer and (found is None or _is_later(answer.lastmod, found.lastmod)):
            origin = (answer.origin or source.name) if answer.lastmod else None
            found = Dated(answer.lastmod, answer.why, origin)
    return found or Dated(None, _why_undated(page, dating))


def _why_undated(page: Page, dating: Dating) -> str:
    has_source = page.metadata is not None and not page.file_is_output
    advice = page.history.obstacle or (_NO_WORD if has_source else _NO_TAG)
    return f"{_WAS_A_CLOCK}; {advice}" if dating.written.had_clock(page) else advice


def date_pages(
    listed: list[Candidate], site: Site, addresses: Addresses, state: NextState | None, log: Log
) -> dict[Candidate, Dated]:
    """The date of each listed page, which a state file may overrule."""
    dating, result = Dating(site, [candidate.page for candidate in listed], addresses, log), {}
    for candidate in listed:
        page = candidate.page
        dated = date_of(page, dating)
        if dated.origin == "sitemap":
            candidate.taken.add("lastmod")
        if dated.origin == "declared":
            _doubt_declared(page, dated, log)
        elif page.history.obstacle == SHALLOW and not (state and state.can_date(page)):
            log.note(SHALLOW)
        if state:
            kept = state.date_for(
                page, dated.lastmod, is_declared=dated.origin in ("declared", "members")
            )
            if kept is None:
                dated = Dated(None, "the state file will date it at its next change")
            elif kept != dated.lastmod:
                dated = Dated(kept, "the state file saw its content change then", "state")
        result[candidate] = dated
    return result


def _doubt_declared(page: Page, declared: Dated, log: Log) -> None:
    edits = (one for copies in page.history.changes for one in copies if not one.only_adds)
    if any(edit.date - _instant(declared) > DECLARED_LONG_AGO for edit in edits):
        log.note(
            "kept a declared date that is over a year older than the last change of the text; "
            "update it, or remove it to get git's",
            page.source,
        )


def _instant(dated: Dated) -> datetime:
    return dates.instant(dated.lastmod or date.min)


def _is_later(moment: date | None, other: date | None) -> bool:
    """A day is neither earlier nor later than a time on that day."""
    if moment is None or other is None:
        return False
    if isinstance(moment, datetime) and isinstance(other, datetime):
        return moment > other
    return moment.toordinal() > other.toordinal()
