"""A site that is half built, or half down, must not replace a whole sitemap."""

from collections import Counter

from sitemap_ssg.base import urls
from sitemap_ssg.base.log import Log, count
from sitemap_ssg.errors import SitemapError
from sitemap_ssg.model.entry import Entry
from sitemap_ssg.model.outcome import Outcome
from sitemap_ssg.model.page_index import PageIndex
from sitemap_ssg.model.reasons import Reason
from sitemap_ssg.model.site import Site
from sitemap_ssg.policy.rules import Screen
from sitemap_ssg.settings import Settings

_FEWEST_LOST = 5
_GONE = (Reason.MISSING, Reason.HTTP_ERROR)


def check_loss(before: list[Entry], site: Site, outcome: Outcome, settings: Settings) -> None:
    """Raise if over half of the URLs listed `before`, and at least five, have no file or answer.

    A page that another rule leaves out is not lost, and a URL outside the base is not ours.
    """
    written = {entry.url for entry in before}
    unlisted = written - outcome.entries.keys()
    staying = sum(url.startswith(site.base_url) for url in written - unlisted)
    if settings.force or len(unlisted) < _FEWEST_LOST or len(unlisted) <= staying:
        return
    listed = set(filter(None, map(urls.normalise, written)))
    index, screen = PageIndex(site), Screen(site, settings)
    paths = {url: path for url in listed if (path := index.inside(url)) is not None}
    reasons = (*_GONE, Reason.ERROR_PAGE) if site.is_crawl else _GONE  # A 404 with status 200.
    gone = {skipped.url for skipped in outcome.skipped if skipped.reason in reasons}

    def is_lost(url: str, path: str) -> bool:
        if (position := index.position(url)) is not None:
            return site.pages[position].url in gone
        return not site.is_cut_short and not screen(url, path)

    lost = sorted(url for url in paths.keys() - outcome.entries.keys() if is_lost(url, paths[url]))
    if len(lost) >= _FEWEST_LOST and len(lost) * 2 > len(paths):
        lack = "answer or no link to them" if site.is_crawl else "file"
        raise SitemapError(
            f"{len(lost):,} of the previous sitemap's {len(paths):,} URLs have no {lack}, such as "
            f"{lost[0]}, so it was kept; if they are meant to go, pass --force"
        )


def warn_of_new_twins(before: list[Entry], outcome: Outcome, log: Log) -> None:
    """Too few pages with one text to fail a crawl may still be an error page."""
    gone = {entry.url for entry in before} - outcome.entries.keys()
    for skipped in outcome.skipped:
        if skipped.reason is Reason.DUPLICATE and skipped.url in gone:
            log.warn("left out a page that was listed", f"{skipped.url} (now {skipped.detail})")


def warn_of_dropped_dates(before: list[Entry], outcome: Outcome, log: Log) -> None:
    """Warn if over half of the dates in our own sitemap `before` are gone from pages that stay."""
    dated = {entry.url for entry in before if entry.lastmod}
    dropped = sorted(
        url for url in dated & outcome.entries.keys() if not outcome.entries[url].lastmod
    )
    if len(dropped) * 2 > len(dated):
        origins = filter(None, map(outcome.provenance.get, dropped))
        whys = Counter(origin.lastmod_why for origin in origins if origin.lastmod_why)
        because = f"; the commonest reason: {whys.most_common(1)[0][0]}" if whys else ""
        total = count(len(dated), "date")
        log.warn(f"dropped {len(dropped):,} of the previous sitemap's {total}{because}")
