"""Each listed page's `lastmod`: true, or absent."""

from collections.abc import Iterable
from datetime import date, tzinfo
from typing import Any

from sitemap_ssg.base import dates
from sitemap_ssg.base.log import Log
from sitemap_ssg.errors import InvalidValueError
from sitemap_ssg.evidence.git import commit_dates
from sitemap_ssg.evidence.state import State
from sitemap_ssg.model.page import Page
from sitemap_ssg.model.site import Site
from sitemap_ssg.policy import front_matter
from sitemap_ssg.policy.addresses import Candidate

Dated = tuple[date | None, str | None]
"""A date and where it came from: declared, git, header, published, members or state."""

UNDATED: Dated = None, None


def date_pages(
    listed: list[Candidate], site: Site, state: State | None, log: Log
) -> dict[Candidate, Dated]:
    declared = {one: declared_date(one.page, site, log) for one in listed}
    recorded = _recorded_dates(
        [one for one in listed if not declared[one] and not one.page.members], listed, log
    )
    result: dict[Candidate, Dated] = {}
    by_path: dict[str, date] = {}
    for candidate in sorted(
        listed, key=lambda one: bool(one.page.members)
    ):  # Listings after their members.
        page = candidate.page
        if moment := declared[candidate]:
            dated: Dated = moment, "declared"
        elif members := [by_path[path] for path in page.members if path in by_path]:
            dated = max(members, key=dates.instant), "members"
        elif candidate in recorded:
            dated = recorded[candidate]
        else:
            moment = _first_true(front_matter.published(page), page, site.zone, log)
            dated = (moment, "published") if moment else UNDATED
        if state:
            is_own_word = dated[1] in ("declared", "members")
            moment = state.date_for(
                state_key(page, site), page.content.fingerprint, dated[0], declared=is_own_word
            )
            dated = dated if moment == dated[0] else (moment, "state" if moment else None)
        result[candidate] = dated
        if dated[0]:
            by_path[page.path] = dated[0]
    return result


def state_key(page: Page, site: Site) -> str:
    """The same whatever the base URL and the URL style."""
    return page.url.removeprefix(site.base_url)


def declared_date(page: Page, site: Site, log: Log) -> date | None:
    return _first_true(front_matter.modified(page), page, site.zone, log)


def _first_true(values: Iterable[Any], page: Page, zone: tzinfo, log: Log) -> date | None:
    for value in values:
        try:
            moment = dates.parse(value, zone)
        except InvalidValueError:
            log.warn(
                "dropped a date that is unreadable or ambiguous (write it like 2026-12-31)",
                page.source,
            )
            continue
        if is_true(moment, page.source, log):
            return moment
    return None


def is_true(moment: date, source: str, log: Log) -> bool:
    if future := dates.is_future(moment):
        log.warn("dropped a date that is in the future", source)
    return not future


def _recorded_dates(
    candidates: list[Candidate], listed: list[Candidate], log: Log
) -> dict[Candidate, Dated]:
    """From git, or in a crawl from the server; but not the time of a deploy."""
    found = {
        one: moment
        for one, moment in _on_record(candidates, log).items()
        if is_true(moment, one.page.source, log)
    }
    if deployed := [one for one in found if one.page.served or one.page.file_is_output]:
        pages = [one for one in listed if not one.page.is_document]
        others = [
            one
            for one in pages
            if one not in found and (one.page.served or one.page.file_is_output)
        ]
        moments = [
            *(found[one] for one in deployed if not one.page.is_document),
            *_on_record(others, Log()).values(),
        ]
        if deploy := dates.shared_moment(moments, len(pages)):
            log.note(
                f"most pages carry {dates.to_text(deploy[0])}, which is a deploy's time and no page's date"
            )
            for one in deployed:
                if deploy[0] <= dates.instant(found[one]) <= deploy[1]:
                    del found[one]
    return {one: (moment, "header" if one.page.served else "git") for one, moment in found.items()}


def _on_record(candidates: list[Candidate], log: Log) -> dict[Candidate, date]:
    commits = commit_dates({one.page.file for one in candidates if one.page.file}, log)
    return {
        one: moment
        for one in candidates
        if (moment := one.page.served or commits.get(one.page.file))
    }
