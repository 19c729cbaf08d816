"""Find dates in a sitemap that are just the time of the build, or that git contradicts."""

import os
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from functools import cache
from typing import NamedTuple

from msgspec import Struct

from sitemap_ssg.base import dates
from sitemap_ssg.base.findings import Finding
from sitemap_ssg.base.majority import is_most
from sitemap_ssg.jobs.check.files import FileCheck
from sitemap_ssg.model.history import History
from sitemap_ssg.model.outcome import Provenance
from sitemap_ssg.policy.dating import clocks

# A date with no time is read as midnight in UTC. The day has 24 hours, and zones add up to 14.
_LEEWAY = timedelta(hours=38)


class ExpectedDate(Struct, frozen=True, gc=False):
    """The date that we would give a page if there were no sitemap, and the grounds for it."""

    lastmod: date
    provenance: Provenance
    history: History
    has_links: bool
    """Its main text links to other pages, so it may be a listing."""

    def confirms(self, moment: date) -> bool:
        """Whether `moment` is the expected time or, if either has no time, the expected day."""
        if isinstance(moment, datetime) and isinstance(self.lastmod, datetime):
            return moment == self.lastmod
        return moment.toordinal() == self.lastmod.toordinal()

    def contradicts(self, moment: date) -> bool:
        """Whether the last change was written well after `moment`, or landed well before it."""
        groups = self.history.changes
        if self.provenance.lastmod_from not in ("git", "published") or not groups:
            return False
        landed = max(change.landed for group in groups for change in group)
        when, own = dates.instant(moment), dates.instant(self.lastmod)
        # A commit that only adds a file says nothing against an earlier date.
        is_stale = any(
            all(not change.only_adds and change.written - when > _LEEWAY for change in group)
            for group in groups
        )
        return is_stale or when - max(landed, own) > _LEEWAY


class DateEvidence(NamedTuple):
    """All that a built folder and its project say of the dates."""

    expected: dict[str, ExpectedDate]
    """The expected date of each listed URL that has one."""
    by_authors: set[datetime]
    """The times in all front matter, which may be outdated but are not a build's time."""
    in_state: frozenset[date] | None
    """The dates in the state file, if there is one."""


def judge_dates(files: FileCheck, date_evidence: DateEvidence | None = None) -> Iterator[Finding]:
    """One finding for all dates that are a build's time, and one for each other wrong date."""
    expected, by_authors, in_state = date_evidence or DateEvidence({}, set(), None)
    if files.has_state and in_state is None:
        return  # A state file rightly gives a run's time, so nothing can be judged without it.
    dated = {url: item.entry.lastmod for url, item in files.listed.items() if item.entry.lastmod}
    build, written = clocks.burst_of_build(dated.values()), cache(_written_at)
    # A listing has the date of one of its members, and we may not know which those are.
    of_any_page = {truth.lastmod for truth in expected.values()}
    stamped: list[str] = []
    wrong: dict[str, ExpectedDate] = {}
    for url, moment in dated.items():
        truth = expected.get(url)
        if moment in (in_state or ()) or (truth and truth.confirms(moment)):
            continue
        is_borrowed = moment in of_any_page
        if truth and truth.contradicts(moment) and not (is_borrowed and truth.has_links):
            wrong[url] = truth
        is_explained = moment in by_authors or (is_borrowed and url not in wrong)
        if not is_explained and clocks.is_clock(moment, written(files.listed[url].file), build):
            stamped.append(url)
    # With no sources to ask, most dates must look stamped: a few pages may just have been edited.
    has_sources = any(truth.history.origins for truth in expected.values())
    compared = len(stamped) if has_sources else len(dated)
    if is_most(len(stamped), compared, at_least=clocks.FEWEST_OF_A_BUILD):
        when = dates.to_text(dated[stamped[0]])
        detail = f"{len(stamped):,} of {len(files.listed):,} pages carry {when}"
        yield files.listed[stamped[0]].finding("build-time", detail)
        for url in stamped:
            wrong.pop(url, None)
    for url, truth in wrong.items():
        said, true = dates.to_text(dated[url]), dates.to_text(truth.lastmod)
        detail = f"{said}, not {true}: {truth.provenance.lastmod_why}"
        yield files.listed[url].finding("wrong-lastmod", detail)


def _written_at(file: str) -> datetime | None:
    return datetime.fromtimestamp(os.path.getmtime(file), UTC) if os.path.isfile(file) else None
