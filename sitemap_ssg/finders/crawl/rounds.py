"""A whole crawl: the links, then the site's sitemaps, then what the previous sitemap had."""

from collections.abc import Callable, Iterator
from functools import cached_property

from msgspec import structs

from sitemap_ssg import limits
from sitemap_ssg.base import urls
from sitemap_ssg.base.log import Log
from sitemap_ssg.finders.crawl.crawler import Crawler
from sitemap_ssg.finders.crawl.not_found import SOFT_404
from sitemap_ssg.finders.crawl.pages import Answer
from sitemap_ssg.finders.crawl.scope import bare
from sitemap_ssg.finders.crawl.sitemaps import LiveSitemaps, SitemapRow, rows_of
from sitemap_ssg.model.content import Content
from sitemap_ssg.model.entry import Entry
from sitemap_ssg.model.page import Mention, Objection, Page, SitemapFacts
from sitemap_ssg.model.published import Published, Witness
from sitemap_ssg.model.reasons import Reason
from sitemap_ssg.settings import Settings
from sitemap_ssg.sitemaps.existing import Part


class Rounds:
    """Leads a crawler through a site, and gives each page what the sitemaps say of it."""

    def __init__(
        self, crawler: Crawler, replaced: list[Part], settings: Settings, log: Log
    ) -> None:
        """`replaced` are the files of the sitemap that the run will replace."""
        self._crawler, self._settings, self._log = crawler, settings, log
        self._frontier, self._scope = crawler.frontier, crawler.scope
        self._outages = crawler.outages
        self._live = LiveSitemaps(crawler.fetcher, crawler.scope, settings, log)
        if settings.sitemap_seeds:
            self._live.read_named(crawler.site.robots_txt)
        # A job that starts from an empty folder has only the copy that the site serves.
        served = [row for row in self._live.rows if row.mark]
        rows = rows_of(replaced, crawler.scope) or served
        self.served_copy = Published(witness=Witness.OUR_SITEMAP)
        self.served_copy.add(row.entry for row in served)
        extra = {entry.url for entry in settings.extra_entries(crawler.scope.base)}
        self._outages.previous = {bare(row.path): row for row in rows if row.entry.url not in extra}
        self._unlinked_url_failed = False

    def visit(self, still_wanted: Callable[[], int | None]) -> Iterator[Page]:
        """Every page, as it is found. `still_wanted` says how many more a limit allows.

        The crawler's pages have all their facts only once this iterator is exhausted.
        """
        yield from self._visit(still_wanted)
        reached = set(self._frontier.links)
        if self._settings.sitemap_seeds:
            self._live.read_inner(path for path in reached if self._is_page(path))
        self._add_seeds()
        yield from self._visit(still_wanted)
        if not self._may_lack_pages and self._frontier.nearest() is None:
            self._ask_for_unlinked()
        if self._may_lack_pages:  # A page that failed may have been the only link to others.
            self._add_previous()
            yield from self._visit(still_wanted)
        self._outages.finish(self._crawler.pages, self._crawler.requests)
        self._add_sitemap_facts(reached)

    def _visit(self, still_wanted: Callable[[], int | None]) -> Iterator[Page]:
        for page in self._crawler.visit(still_wanted):
            known = len(self._frontier.links), len(self._outages.previous), len(self._live.rows)
            self._outages.check_failures(max(known))
            yield page

    def _is_page(self, path: str) -> bool:
        return path in self._crawler.pages and not self._crawler.pages[path].objection

    @property
    def _may_lack_pages(self) -> bool:
        """Whether anything has failed in this crawl, so that pages may have been missed."""
        has_bad_pages = bool(self._outages.failures or self._outages.doubted)
        return has_bad_pages or self._live.has_failed or self._unlinked_url_failed

    @property
    def _fallback_rows(self) -> list[SitemapRow]:
        """If the site's own sitemap cannot be read now: the entries that ours last took from it."""
        is_away = self._live.has_failed or not self._live.rows
        if not (is_away and self._settings.sitemap_seeds):
            return []
        return [row for row in self._outages.previous.values() if row.record.fields]

    def _add_seeds(self) -> None:
        """Queue the URLs that the site's sitemaps list, and that no link has led to."""
        # Where max_depth has cut the crawl, a page that was not reached may lie beyond it.
        depth = self._settings.max_depth
        least = depth + 1 if depth and self._frontier.unvisited() else 1
        for row in (*self._live.rows, *self._fallback_rows):
            if row.is_seed and not self._scope.is_never_a_page(row.path):
                clicks = max(least, urls.depth_of(row.path))
                if row.path not in self._frontier.links and not self._is_restyled(row):
                    self._frontier.add(row.entry.url, clicks, row.file, is_in_sitemap=True)

    def _is_restyled(self, row: SitemapRow) -> bool:
        """Whether the entry is only another spelling of a page that has been found.

        Our own sitemap may use another URL style than the server, and so may a preview's.
        """
        is_spelled_freely = row.mark or self._scope.is_preview
        return bool(is_spelled_freely) and any(map(self._is_page, urls.spellings(row.path)))

    def _unvisited_previous(self) -> list[SitemapRow]:
        seen = {bare(link.path) for link in self._frontier.links.values() if link.is_done}
        return [row for path, row in self._outages.previous.items() if path not in seen]

    def _ask_for_unlinked(self) -> None:
        """Ask for each previous URL that no link leads to any more, to learn what became of it."""
        crawler, links = self._crawler, self._frontier.links
        paths = [
            row.path
            for row in self._outages.previous.values()
            if links.keys().isdisjoint(urls.spellings(row.path))
        ]
        for _ in range(limits.REDIRECTS + 1):  # Each turn follows the redirects of the last.
            targets = []
            for link, answer in crawler.ask_aside(filter(self._may_ask, paths)):
                if answer.response.is_outage:
                    self._unlinked_url_failed = True
                    return
                if target := self._set_unlinked_aside(link.path, answer):
                    targets.append(target)
            onward = dict.fromkeys(filter(None, map(self._scope.path_of, targets)))
            paths = [path for path in onward if path not in links and path not in crawler.aside]

    def _may_ask(self, path: str) -> bool:
        """Whether a path may be requested. If it is excluded, it is set aside with the reason."""
        if objection := self._frontier.exclusion(path):
            self._crawler.set_aside(path, objection)
        return objection is None

    def _set_unlinked_aside(self, path: str, answer: Answer) -> str | None:
        """Keep the answer as a skipped page, and return the URL to which it redirects, if any."""
        crawler, response, content = self._crawler, answer.response, answer.content
        if response.problem:
            crawler.set_aside(path, (Reason.HTTP_ERROR, response.problem))
            return None
        is_missing = crawler.not_found.matches(answer)
        self._outages.note_answer(path, answer, is_missing=is_missing, is_linked=False)
        target = response.redirect
        if not target and content.refresh:
            target = urls.resolve(response.url, content.refresh)
        if target:
            onward = Content(refresh=target, is_refresh_delayed=content.is_refresh_delayed)
            crawler.set_aside(path, (Reason.REDIRECT, f"redirects to {target}"), onward)
            return target
        objection = SOFT_404 if is_missing else answer.objection or self._why_unlinked
        crawler.set_aside(path, objection, is_document=answer.is_document)
        is_still_served = content.has_text and objection[0] is Reason.UNLINKED
        if is_still_served and bare(path) in self._outages.previous:
            self._log.warn(
                "some pages still answer, but nothing links to them any more; "
                "to keep them listed, link to them or name them in extra_urls",
                response.url,
            )
        return None

    @cached_property
    def _why_unlinked(self) -> Objection:
        if self._frontier.unvisited():
            return Reason.LIMIT, "no link within max_depth leads to it"
        return Reason.UNLINKED, "no page links to it any more"

    def _add_previous(self) -> None:
        # The depth of these pages is unknown. With max_depth they count as that deep, so that their
        # links lead to no page that the limit would forbid.
        farthest = max(link.clicks for link in self._frontier.links.values())
        for row in self._unvisited_previous():
            clicks = self._settings.max_depth or min(farthest + 1, urls.depth_of(row.path) + 1)
            self._frontier.add(row.entry.url, clicks, "the previous sitemap", is_in_sitemap=True)

    def _add_sitemap_facts(self, reached: set[str]) -> None:
        """Give each page what the sitemaps say of it. Links alone led to the `reached` paths."""
        rows: dict[str, list[tuple[SitemapRow, bool]]] = {}
        for row in sorted(self._live.rows, key=lambda row: bool(row.mark)):
            rows.setdefault(bare(row.path), []).append((row, False))
        for row in self._fallback_rows:
            rows.setdefault(bare(row.path), []).append((row, True))
        pages, may_lack_pages = self._crawler.pages, self._may_lack_pages
        for path, page in pages.items():
            if page.objection or page.crawl.taken_before is not None:
                continue
            link, before = self._frontier.links[path], self._outages.previous.get(bare(path))
            mentions = [
                row.mention(page.content.digest, is_outage=is_outage)
                for row, is_outage in rows.get(bare(path), ())
            ]
            is_seeded = link.is_in_sitemap and path not in reached
            if may_lack_pages and before:  # A page that links to this page may have failed.
                is_seeded = is_seeded and before.is_seed
                page.crawl = structs.replace(page.crawl, previous_priority=before.entry.priority)
            addressed = _with_url(mentions, page.url if is_seeded else "", link.found_on)
            page.sitemaps = SitemapFacts(addressed)
            page.crawl = structs.replace(page.crawl, is_orphan=is_seeded and not link.is_linked)


def _with_url(mentions: list[Mention], url: str, file: str) -> tuple[Mention, ...]:
    """The mentions, each with `url` as its address. If there is none, `url` gets one in `file`.

    `url` is empty for a page that a link led to, since the server has settled its spelling.
    """
    if url and not mentions:
        return (Mention(Entry(url), file),)
    return tuple(
        structs.replace(mention, entry=structs.replace(mention.entry, url=url))
        for mention in mentions
    )
