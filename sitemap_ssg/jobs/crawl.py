"""A sitemap from a live site, which an outage must not shrink."""

from collections.abc import Callable
from functools import partial
from typing import Unpack

from sitemap_ssg.base import urls
from sitemap_ssg.base.log import Progress, some
from sitemap_ssg.errors import SitemapError
from sitemap_ssg.evidence.inputs import Inputs
from sitemap_ssg.jobs.pipeline import judge
from sitemap_ssg.jobs.sitemap import Sitemap, sitemap_of
from sitemap_ssg.model.entry import Entry
from sitemap_ssg.policy.decide import Preview
from sitemap_ssg.policy.loss import check_loss
from sitemap_ssg.policy.rules import Screen
from sitemap_ssg.publish.destination import names_for
from sitemap_ssg.settings import Settings
from sitemap_ssg.settings.jobs import settings_for
from sitemap_ssg.settings.keywords import CrawlKeywords
from sitemap_ssg.sources.crawl.crawler import Crawler
from sitemap_ssg.web.http import Client

_FAILURES_BORNE = 0.05


def crawl(
    url: str,
    *,
    on_entry: Callable[[Entry], object] | None = None,
    progress: Progress | None = None,
    settings: Settings | None = None,
    **options: Unpack[CrawlKeywords],
) -> Sitemap:
    """Crawl a site. With `output`, the sitemap that is there guards against an outage.

    `on_entry` gets each listed page once, as it is found. Its translations, and a date from a
    header, are settled only at the end.
    """
    settings = settings_for("crawl", options, settings)
    inputs = Inputs(settings)
    has_file = settings.output and settings.output != "-"
    before = inputs.sitemaps.replaced_by(names_for(settings)).entries if has_file else []
    announced: set[str] = set()

    def announce(entry: Entry | None) -> None:
        if entry and entry.url not in announced:
            announced.add(entry.url)
            if on_entry:
                on_entry(entry)

    with Client(settings, url) as client:
        crawler = Crawler(
            client,
            urls.web_address(url),
            settings,
            inputs.wanted,
            partial(Screen, settings=settings, agent=settings.user_agent),
            inputs.log,
        )
        site = crawler.site
        preview = Preview(site, settings) if on_entry or settings.max_urls else None
        paths = ((_path_of(entry, crawler), entry) for entry in before)
        crawler.previous = {
            urls.styled(path, "bare"): entry for path, entry in paths if path is not None
        }

        def visit() -> None:
            for page in crawler.visit(
                lambda: settings.max_urls - len(announced) if settings.max_urls else None
            ):
                site.pages.append(page)
                announce(preview.entry(page) if preview else None)
                if progress:
                    progress(len(site.pages), crawler.known)

        visit()
        if crawler.failures:  # A page that failed may have been the only link to others.
            crawler.add_previous()
            visit()
    site.pages += crawler.unvisited()
    _check_failures(crawler)
    run = judge(site, inputs)
    if run.outcome.entries:
        check_loss(before, site, run.outcome, settings)
    for entry in run.outcome.entries.values():
        announce(entry)
    return sitemap_of(run, settings)


def _path_of(entry: Entry, crawler: Crawler) -> str | None:
    return crawler.scope.path_of(urls.normalise(entry.url) or "")


def _check_failures(crawler: Crawler) -> None:
    if len(crawler.failures) > _FAILURES_BORNE * crawler.requests:
        raise SitemapError(
            f"{len(crawler.failures):,} of {crawler.requests:,} pages failed, which is over "
            f"{_FAILURES_BORNE:.0%}, so nothing was written: {some(crawler.failures.values())}"
        )
