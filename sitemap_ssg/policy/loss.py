"""What a run must tell of the URLs and dates that went, and when it must fail instead."""

from collections import Counter

from sitemap_ssg.base.findings import Place
from sitemap_ssg.base.log import Log, count, some, tally
from sitemap_ssg.base.majority import is_most
from sitemap_ssg.errors import SitemapError
from sitemap_ssg.model.diff import Diff
from sitemap_ssg.model.fate import Fate
from sitemap_ssg.model.outcome import Outcome
from sitemap_ssg.model.published import Published, Witness
from sitemap_ssg.model.reasons import Reason
from sitemap_ssg.model.site import Site

_FEWEST_ECHOES = 3  # Two pages may be alike by chance.
_HOME_IS_SKIPPED = "The home page was listed, and is now skipped. Undo the change that hides it."
_STOPPED_THE_RUN = (
    "Most published URLs would go, which stopped the run. "
    "Mend the build, or pass --force once if they are meant to go."
)


def guard(changes: Diff, log: Log) -> None:
    """Raise if most URLs would go: a half-built site must not replace a whole sitemap."""
    if changes.trips_guard:
        for one in changes.losses:
            if not one.is_problem:  # The others have their findings.
                log.find("lost", Place(one.url, one.url, detail=one.message), _STOPPED_THE_RUN)
        losses = _describe_losses(changes, "the previous sitemap's")
        raise SitemapError(f"{losses}; so it was kept. If they are meant to go, pass --force")


def guard_dates(changes: Diff, site: Site, outcome: Outcome) -> None:
    """Raise if most pages have changed, and now read the same but for their own address.

    A server gives such pages when its error page repeats the path that was asked for. Real pages
    may be as alike, but most of them do not change in one night.
    """
    echoes = [
        url
        for url in changes.changed
        if (provenance := outcome.provenance.get(url))
        and provenance.label in site.echoes
        and provenance.lastmod_from in ("state", None)
    ]
    if is_most(len(echoes), changes.own_size, at_least=_FEWEST_ECHOES):
        raise SitemapError(
            "most pages have changed, and read the same but for their address, like a maintenance "
            f"page, so nothing was written: {some(echoes)}; if that is meant, pass --force"
        )


def require_own_urls(changes: Diff) -> None:
    """Raise if no old URL is this site's. With a wrong base URL, any change would pass."""
    if changes.is_all_elsewhere:
        raise SitemapError(
            "none of the old URLs is below this build's base URL; check the site's address, "
            "or give it with --base-url; if the site is moving, compare a build for its old address"
        )


def gate(changes: Diff, *, is_strict: bool, max_removed: float | None) -> None:
    """Raise if a change that is yet to be deployed breaks more than the owner allows."""
    mend = "add a redirect, or name what is meant to go in allow_lost"
    if is_strict or max_removed is not None:
        require_own_urls(changes)
    if is_strict and (problems := changes.problems):
        named = some([f"{one.url} ({one.fate})" for one in problems])
        raise SitemapError(f"this breaks {count(len(problems), 'published URL')}: {named}; {mend}")
    if is_strict and changes.trips_guard:
        raise SitemapError(f"{_describe_losses(changes, 'the')}; {mend}")
    if max_removed is not None and changes.removed_percent > max_removed:
        raise SitemapError(
            f"{changes.removed_percent:.1f}% of the URLs are gone, "
            f"and --max-removed allows {max_removed:g}%"
        )


def _describe_losses(changes: Diff, whose: str) -> str:
    """How many URLs count toward the guard, by fate, with one of them as an example."""
    losses = changes.losses
    return (
        f"{len(losses):,} of {whose} {changes.own_size:,} URLs would go "
        f"({tally(one.fate for one in losses)}), such as {losses[0].url}: {losses[0].message}"
    )


def warn_of_fates(changes: Diff, site: Site, outcome: Outcome, log: Log) -> None:
    """Name each URL whose fate the owner should know of."""
    reasons = {one.url: one.reason for one in outcome.skipped} if changes.fates else {}
    audited = {(found.code, page.url) for found in log.findings for page in found.pages}
    is_home_found = any(code == "hidden-home" for code, _ in audited)
    for gone in changes.fates or ():
        reason = reasons.get(gone.url)
        if gone.fate is Fate.LOST and ("missing", gone.url) in audited:
            continue
        if gone.is_problem and gone.fate is Fate.HIDDEN:
            if not is_home_found:
                log.find(
                    "hidden-home", Place(gone.url, gone.url, "", gone.detail), _HOME_IS_SKIPPED
                )
        elif gone.is_problem:
            if (gone.fate.value, gone.url) not in audited:
                log.find(gone.fate.value, Place(gone.url, gone.url, gone.to or "", gone.detail))
        elif gone.fate is Fate.LOST:
            log.note("pages of tags, categories or pagination are gone", gone.url)
        elif site.is_crawl and gone.fate is Fate.HIDDEN and reason is Reason.DUPLICATE:
            # An error page may stand in for a few pages, too few to have failed the crawl.
            log.warn("skipped a page that was listed", f"{gone.url} ({gone.detail})")


def warn_of_dropped_dates(changes: Diff, published: Published, outcome: Outcome, log: Log) -> None:
    """Warn if over half of the dates in our own earlier sitemap are gone from pages that stay."""
    dated, dropped = sum(map(bool, published.dates.values())), changes.dates_dropped
    if published.witness is Witness.OUR_SITEMAP and is_most(len(dropped), dated):
        provenances = filter(None, map(outcome.provenance.get, dropped))
        whys = Counter(one.lastmod_why for one in provenances if one.lastmod_why)
        because = f"; the commonest reason: {whys.most_common(1)[0][0]}" if whys else ""
        total = count(dated, "date")
        log.warn(f"dropped {len(dropped):,} of the previous sitemap's {total}{because}")
