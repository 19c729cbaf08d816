"""The URLs that a crawl knows of, and the order in which it visits them."""

from collections import Counter, deque
from collections.abc import Callable
from itertools import filterfalse

from msgspec import Struct

from sitemap_ssg import limits
from sitemap_ssg.base import urls
from sitemap_ssg.base.log import Log
from sitemap_ssg.finders.crawl.pagers import Pagers, is_pager
from sitemap_ssg.finders.crawl.pages import link_base
from sitemap_ssg.finders.crawl.scope import Scope
from sitemap_ssg.model.content import Content
from sitemap_ssg.model.page import Objection
from sitemap_ssg.model.reasons import Reason
from sitemap_ssg.settings import Settings
from sitemap_ssg.web import robots

UrlFilter = Callable[[str, str, int], Objection | None]
"""Takes a URL, its path and its clicks. Says why it is skipped, if the URL alone shows that."""


class Link(Struct, gc=False):
    """A URL to visit."""

    path: str
    clicks: int
    found_on: str = ""
    written: str = ""
    """The URL as it was linked. Some servers give a/index.html, and not a/."""
    redirects: int = 0
    is_in_sitemap: bool = False
    """A sitemap lists it, so it is asked for whatever its extension."""
    is_linked: bool = False
    """Another page links to it."""
    is_on_pager: bool = False
    """A pager links to it. That counts as a link from a listed page, though no pager is listed."""
    is_done: bool = False
    objection: Objection | None = None
    """Why it is skipped without being fetched."""


class Frontier:
    """A queue for each number of clicks from the start."""

    def __init__(self, scope: Scope, screen: UrlFilter, settings: Settings, log: Log) -> None:
        self._scope, self._screen, self._settings, self._log = scope, screen, settings, log
        self._seen_urls: set[str] = set()
        self._seen_folder, self._seen_hrefs = "", set[str]()
        """A folder, and the followed hrefs that lead to the same URL from each subfolder."""
        self._levels: dict[int, deque[Link]] = {}
        self._refused: list[Link] = []
        self._pagers = Pagers()
        self.links: dict[str, Link] = {}
        """Every URL that has been found, by path."""

    def queue(self, link: Link) -> None:
        """Queue `link` without checking whether it is excluded."""
        self.links[link.path] = link
        self._levels.setdefault(link.clicks, deque()).append(link)

    def add(
        self,
        url: str,
        clicks: int,
        found_on: str = "",
        *,
        redirects: int = 0,
        is_in_sitemap: bool = False,
        is_pager: bool = False,
        objection: Objection | None = None,
    ) -> Link | None:
        """Queue a URL, unless it is known or ruled out. None if it is no page of the crawl."""
        path = self._scope.path_of(url, is_pager=is_pager)
        if path is None or (self._scope.is_never_a_page(path) and not is_in_sitemap):
            return None
        if link := self.links.get(path):
            # A redirect or a canonical link may be a shorter way.
            if clicks < link.clicks and not link.is_done:
                link.clicks = clicks
                self.queue(link)
            return link
        link = self.links[path] = Link(
            path, clicks, found_on, written=url, redirects=redirects, is_in_sitemap=is_in_sitemap
        )
        link.objection = objection or self.exclusion(path) or self._endlessness(link)
        if link.objection:
            link.is_done = True
            self._refused.append(link)
        else:
            self.queue(link)
        return link

    def exclusion(self, path: str) -> Objection | None:
        """Why the settings or robots.txt forbid asking for that path."""
        if detail := self._scope.exclusion(path):
            return Reason.EXCLUDED, detail
        # Pass 0 clicks, so that max_depth rules nothing out: a shorter way may still be found.
        return self._screen(self._scope.folder + path, path, 0)

    def _endlessness(self, link: Link) -> Objection | None:
        if link.redirects > limits.REDIRECTS:
            detail: str | None = f"more than {limits.REDIRECTS} redirects in a row"
        else:
            detail = self._scope.endlessness(link.path, link.clicks)
        if detail is None:
            return None
        url = self._scope.folder + link.path
        self._log.warn(f"cut the crawl where it seemed to have no end ({detail})", url)
        return Reason.LIMIT, detail

    def follow(self, content: Content, url: str, parent: Link) -> None:
        """Queue all that the page at `url` leads to."""
        base = link_base(content, url)
        for href, extra_clicks in ((content.canonical, 0), (content.refresh, 1)):
            target = href and urls.resolve(base, href)
            if target and not self._is_only_live_spelling(target, url):
                self.add(target, parent.clicks + extra_clicks, url)
        if robots.says(content.directives, "nofollow") and self._settings.respect_robots:
            return
        translations = (href for _, href in content.alternates)
        links = self._without_actions(content, url, base)
        hrefs = dict.fromkeys((*links, *content.adjacent, *translations))
        # Pages in sibling folders are visited in a row and share a menu, so resolve its links once.
        if (above := urls.folder_above(base, 1)) != self._seen_folder:
            self._seen_folder, self._seen_hrefs = above, set()
        for href in filterfalse(self._seen_hrefs.__contains__, hrefs):
            target = urls.resolve(base, href) if href and href[0] != "#" else None
            if target and target not in self._seen_urls:
                link = self.add(target, parent.clicks + 1, url)
                if link is parent:  # A page's link to itself does not make it linked.
                    continue
                self._seen_urls.add(target)
                if link:
                    link.is_linked = True
                    link.is_on_pager |= self._scope.is_pager(parent.path)
            if href.startswith(("../", "/", "#", *urls.WEB_SCHEMES)):
                self._seen_hrefs.add(href)
        if self._settings.query == "strip":
            for pager in self._pagers.on(content, url, base):
                self.add(pager, parent.clicks + 1, url, is_pager=True)

    def _without_actions(self, content: Content, url: str, base: str) -> list[str]:
        """A page's links, less those that may make the server act, as by locking a wiki's page.

        Sites also mark ordinary pages and pagers `nofollow`, so that alone is not enough.
        """
        links = content.links.split("\n")
        if not (content.nofollow_queries and self._settings.respect_robots):
            return links
        kept = Counter(links)
        for href in content.nofollow_queries:
            target = urls.resolve(base, href)
            if target and "?" in (self._scope.path_of(target) or "") and not is_pager(target, url):
                kept[href] -= 1  # The page may have an ordinary link to it too.
                self._log.note('did not follow links that have a query and rel="nofollow"', target)
        return [href for href, count in kept.items() if count > 0]

    def _is_only_live_spelling(self, canonical: str, url: str) -> bool:
        """Whether, on a preview, the canonical link is only another spelling of the page's URL.

        Such a link is not followed: a preview server may not know `/a` for a.html.
        """
        path, own = self._scope.path_of(canonical), self._scope.path_of(url)
        return self._scope.is_preview and path is not None and own in set(urls.spellings(path))

    def nearest(self) -> int | None:
        """The fewest clicks of any URL that waits; None if none does within `max_depth`."""
        while self._levels:
            clicks = min(self._levels)
            level = self._levels[clicks]
            while level and level[0].is_done:
                level.popleft()
            if level:
                return None if 0 < self._settings.max_depth < clicks else clicks
            del self._levels[clicks]
        return None

    def take(self, clicks: int) -> Link:
        """Remove and return the next URL to visit. `clicks` is the result of `nearest`."""
        link = self._levels[clicks].popleft()
        link.is_done = True
        return link

    def take_refused(self) -> list[Link]:
        """The URLs that have been ruled out since the last call, and so need no visit."""
        refused, self._refused = self._refused, []
        return refused

    def unvisited(self) -> list[Link]:
        """The URLs that still wait."""
        return [link for link in self.links.values() if not link.is_done]
