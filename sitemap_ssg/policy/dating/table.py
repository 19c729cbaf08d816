"""The order in which the rules are asked for a date. To add one, add a row to `DATE_RULES`."""

from collections.abc import Callable
from datetime import timedelta
from typing import NamedTuple

from sitemap_ssg.base.log import Log
from sitemap_ssg.model.history import SHALLOW
from sitemap_ssg.model.page import Page
from sitemap_ssg.model.site import Site
from sitemap_ssg.policy.addresses import Addresses, Candidate
from sitemap_ssg.policy.dating import commits, listings, stated
from sitemap_ssg.policy.dating.context import Dated, Dating, is_later
from sitemap_ssg.policy.dating.next_state import NextState

_NO_WORD = "nothing says when it changed; a lastmod in its source, or a state file, would date it"
_NO_TAG = (
    'nothing says when it changed; a <meta property="article:modified_time"> tag, a commit in '
    "git, or --state would date it"
)
_ONLY_ONE_COMMIT = (
    "the commit that last changed it changed most of the site; its next edit will date it"
)
_MAY_BE_TOO_OLD = (
    "this is a shallow clone; fetch the whole history (fetch-depth: 0 on GitHub, GIT_DEPTH: 0 on "
    "GitLab), or keep a state file. These pages may have changed since the date that they got"
)
_WAS_A_CLOCK = "its only date is the time of a build or a deploy, which was dropped"
DECLARED_LONG_AGO = timedelta(days=365)
"""An author may leave a date alone for small edits, but one so far behind is likely forgotten."""


class DateRule(NamedTuple):
    """One row of the table. A rule may answer with no date, which leaves the page undated."""

    name: str
    ask: Callable[[Page, Dating], Dated | None]
    is_floor: bool = False
    """It also overrules an earlier date from a row above it."""


# The first that answers decides.
DATE_RULES = (
    DateRule("declared", stated.in_source),
    DateRule("git", commits.last_change),
    DateRule("members", listings.newest_member, is_floor=True),
    DateRule("declared", stated.in_html),
    DateRule("sitemap", stated.in_sitemap),
    DateRule("header", stated.in_header),
    DateRule("published", stated.at_publication, is_floor=True),
)


def date_of(page: Page, dating: Dating) -> Dated:
    """What the table gives for one page."""
    found = None
    for rule in DATE_RULES:
        if found and not (rule.is_floor and found.lastmod):
            continue
        answer = rule.ask(page, dating)
        if answer and (found is None or is_later(answer.lastmod, found.lastmod)):
            name = (answer.rule or rule.name) if answer.lastmod else None
            found = Dated(answer.lastmod, answer.why, name)
    return found or Dated(None, _why_undated(page, dating))


def _why_undated(page: Page, dating: Dating) -> str:
    has_source = page.source.metadata is not None and not page.source.is_output
    advice = page.history.obstacle or (_NO_WORD if has_source else _NO_TAG)
    if not dating.written.had_clock(page):
        return advice
    return f"{_WAS_A_CLOCK}; {_ONLY_ONE_COMMIT if page.own_commit else advice}"


def date_pages(
    listed: list[Candidate], site: Site, addresses: Addresses, state: NextState | None, log: Log
) -> dict[Candidate, Dated]:
    """The date of each listed page, which a state file may overrule."""
    dating, result = Dating(site, [candidate.page for candidate in listed], addresses, log), {}
    for candidate in listed:
        page = candidate.page
        dated = date_of(page, dating)
        if dated.rule == "sitemap":
            candidate.taken.add("lastmod")
        if dated.rule == "declared":
            _doubt_declared(page, dated, log)
        elif page.history.obstacle == SHALLOW and not (state and state.can_date(page)):
            if dated.lastmod:
                log.warn(_MAY_BE_TOO_OLD, page.label)
            else:
                log.note(SHALLOW)
        if state:
            kept = state.date_for(
                page, dated.lastmod, is_declared=dated.rule in ("declared", "members")
            )
            if kept is None:
                dated = Dated(None, "the state file will date it at its next change")
            elif kept != dated.lastmod:
                dated = Dated(kept, "the state file saw its content change then", "state")
        result[candidate] = dated
    return result


def _doubt_declared(page: Page, declared: Dated, log: Log) -> None:
    edits = (one for copies in page.history.changes for one in copies if not one.only_adds)
    if any(edit.date - declared.instant > DECLARED_LONG_AGO for edit in edits):
        log.note(
            "kept a declared date that is over a year older than the last change of the text; "
            "update it, or remove it to get git's",
            page.label,
        )
