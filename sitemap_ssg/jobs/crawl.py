"""A sitemap from a live site, which an outage must not shrink."""

from collections.abc import Callable
from functools import partial
from typing import Unpack

from sitemap_ssg.base import urls
from sitemap_ssg.base.log import Progress
from sitemap_ssg.errors import SitemapError
from sitemap_ssg.finders.crawl.crawler import Crawler
from sitemap_ssg.finders.crawl.fetcher import Fetcher
from sitemap_ssg.finders.crawl.rounds import Rounds
from sitemap_ssg.finders.crawl.scope import Scope
from sitemap_ssg.inputs import Inputs
from sitemap_ssg.jobs.pipeline import judge
from sitemap_ssg.jobs.sitemap import Sitemap, sitemap_of
from sitemap_ssg.model.entry import Entry
from sitemap_ssg.policy.decide import Preview
from sitemap_ssg.policy.rules import Screen
from sitemap_ssg.settings import Settings
from sitemap_ssg.settings.jobs import settings_for
from sitemap_ssg.settings.keywords import CrawlKeywords
from sitemap_ssg.sitemaps.names import names_for
from sitemap_ssg.web.http import Client


def crawl(
    url: str,
    *,
    on_entry: Callable[[Entry], object] | None = None,
    progress: Progress | None = None,
    settings: Settings | None = None,
    **options: Unpack[CrawlKeywords],
) -> Sitemap:
    """Crawl a site. A page that fails keeps its entry from the sitemap at `output`.

    `on_entry` gets each listed page once, as it is found. Its translations, and a date from a
    header or a sitemap, are added only at the end. An identical page may still take its place.
    """
    settings = settings_for("crawl", options, settings)
    inputs = Inputs(settings)
    has_file = settings.output and settings.output != "-"
    replaced = inputs.sitemaps.replaced_by(names_for(settings)).parts if has_file else []
    before = [entry for part in replaced for entry in part.entries]
    announced: set[str] = set()

    def announce(entry: Entry | None) -> None:
        if entry and entry.url not in announced:
            announced.add(entry.url)
            if on_entry:
                on_entry(entry)

    def room() -> int | None:
        return settings.max_urls - len(announced) if settings.max_urls else None

    start, log = urls.web_address(url), inputs.log
    screen_for = partial(Screen, settings=settings, agent=settings.user_agent)
    with Client(settings, url) as client, Fetcher(client, settings, log) as fetcher:
        crawler = Crawler(fetcher, start, settings, inputs.wanted, screen_for, log)
        if not settings.force:
            _check_start(before, start, crawler.scope)
        preview = Preview(crawler.site, settings) if on_entry or settings.max_urls else None
        rounds = Rounds(crawler, replaced, settings, log)
        for page in rounds.visit(room):
            announce(preview.entry(page) if preview else None)
            if progress:
                progress(len(crawler.pages), len(crawler.frontier.links))
    run = judge(crawler.finish(), inputs)
    run.published = rounds.served_copy
    for entry in run.outcome.entries.values():
        announce(entry)
    return sitemap_of(run, settings)


def _check_start(before: list[Entry], start: str, scope: Scope) -> None:
    """Raise if the start page now leads away from all that the previous sitemap listed.

    It may redirect to a status page, and the crawl would then list that site in place of this one.
    """
    typed = Scope(start, start, Settings())
    was_here = any(typed.path_of(entry.url) is not None for entry in before)
    if was_here and all(scope.path_of(entry.url) is None for entry in before):
        raise SitemapError(
            f"the start page now leads to {scope.folder}, which holds none of the previous "
            "sitemap's URLs, so it was kept; if the site has moved, pass --force"
        )
