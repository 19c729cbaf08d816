"""Visit a site breadth first. Answers are taken in the order asked, so crawls are repeatable."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from functools import partial

from msgspec import Struct, structs

from sitemap_ssg import limits
from sitemap_ssg.base import urls
from sitemap_ssg.base.log import Log, count
from sitemap_ssg.errors import SitemapError
from sitemap_ssg.extract.html import Wanted
from sitemap_ssg.model.entry import Entry, Reason
from sitemap_ssg.model.page import Content, Objection, Page
from sitemap_ssg.model.site import BASE_SETTING, Site
from sitemap_ssg.settings import Settings
from sitemap_ssg.sources.crawl import pages
from sitemap_ssg.sources.crawl.scope import Scope
from sitemap_ssg.web import robots
from sitemap_ssg.web.http import Client
from sitemap_ssg.web.response import Response

_ANSWERS_WAITING_PER_SLOT = 8


Screen = Callable[[str, str, int], Objection | None]
"""Takes a URL, its path and its clicks. Says why it is out, if that is plain without its page."""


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
    is_done: bool = False


class Crawler:
    """One crawl of one site."""

    def __init__(
        self,
        client: Client,
        start: str,
        settings: Settings,
        wanted: Wanted,
        screen_for: Callable[[Site], Screen],
        log: Log,
        *,
        exact: bool = False,
    ) -> None:
        """`screen_for` gives the test for URLs that need not be fetched.

        With `exact`, `start` is the folder to stay in, whatever it answers.
        """
        self._client, self._settings, self._log = client, settings, log
        self._deadline = time.monotonic() + settings.time_limit if settings.time_limit else None
        self._wanted = wanted
        self._robots_files: dict[str, bytes] = {}
        self._links: dict[str, Link] = {}
        self._seen_urls: set[str] = set()
        self._levels: dict[int, deque[Link]] = {}
        self._decided: list[Page] = []
        self._priorities: dict[str, float | None] = {}
        """By `bare` path: the earlier priority of each page whose clicks are not known."""
        self.requests = 0
        self.failures: dict[str, str] = {}
        """What went wrong, by path, where the server could not say whether a page exists."""
        self.previous: dict[str, Entry] = {}
        """The entries to keep for pages that fail; by `bare` path, as their style may differ."""
        self.moved: dict[str, str] = {}
        """By path: the other spelling of its URL at which alone the server gives a page."""

        self._first = None if exact else self._reach(start)
        reached = self._first.url if self._first else start
        self.scope = Scope(start, reached, settings)
        robots_txt = self._robots_txt(reached)
        self._obey_crawl_delay(robots_txt)
        self.site = Site(
            base_url=self.scope.base,
            base_from=BASE_SETTING if settings.base_url else "the start URL",
            kind=f"a crawl of {self.scope.folder}",
            aliases=self.scope.aliases,
            robots_txt=robots_txt,
            ranks_by_depth=True,
            is_crawl=True,
        )
        self._screen = screen_for(self.site)
        self._start = Link(self.scope.path_of(reached) or "", 0)
        if reached != start:
            self.moved[self._start.path] = reached
        if self._first:  # It is visited even if it is excluded, since all links come from it.
            self._links[self._start.path] = self._start
            self._levels[0] = deque([self._start])
        else:
            self.add(start, 0)

    @property
    def known(self) -> int:
        """How many URLs have been found so far."""
        return len(self._links)

    def _wait(self, future: Future[Response]) -> Response:
        try:
            left = None if self._deadline is None else self._deadline - time.monotonic()
            if left is not None and left <= 0:
                raise TimeoutError
            return future.result(left)
        except TimeoutError:
            limit = self._settings.time_limit
            raise SitemapError(
                f"the crawl passed its time limit of {limit:g} s, so nothing was written"
            ) from None

    def _submit(self, url: str) -> Future[Response]:
        return self._client.run(
            self._client.ask(
                url, limits.PAGE_BYTES, partial(pages.is_html, settings=self._settings)
            )
        )

    def _robots_txt(self, url: str) -> bytes:
        origin = urls.origin(url)
        if self._settings.respect_robots and origin not in self._robots_files:
            response = self._wait(self._client.submit_robots(origin))
            if response.is_outage:
                raise SitemapError(
                    f"cannot read {origin}/robots.txt ({response.problem}), "
                    "so nothing may be crawled"
                )
            self._robots_files[origin] = response.read()
        return self._robots_files.get(origin, b"")

    def _obey_crawl_delay(self, robots_txt: bytes) -> None:
        delay = robots.Robots(robots_txt).crawl_delay(self._settings.user_agent)
        if delay > limits.CRAWL_DELAY_SECONDS:
            raise SitemapError(
                f"robots.txt asks for {delay:g} s between requests, over the limit of "
                f"{limits.CRAWL_DELAY_SECONDS}; for a site of your own, pass --no-respect-robots"
            )
        self._client.delay = max(self._client.delay, delay)

    def _reach(self, url: str) -> Response:
        for _ in range(limits.REDIRECTS + 1):
            if not robots.Robots(self._robots_txt(url)).allows(url, self._settings.user_agent):
                raise SitemapError(
                    f"robots.txt disallows {url}; for a site of your own, pass --no-respect-robots"
                )
            response = self._wait(self._submit(url))
            if response.problem:
                hint = "; sign in with --user" if response.status == 401 else ""
                raise SitemapError(f"cannot read the start page {url}: {response.problem}{hint}")
            if not response.redirect:
                return response
            url = response.redirect
        raise SitemapError(
            f"the start page redirects more than {limits.REDIRECTS} times, which is the limit"
        )

    def add(
        self,
        url: str,
        clicks: int,
        found_on: str = "",
        *,
        redirects: int = 0,
        is_in_sitemap: bool = False,
    ) -> None:
        """Queue a URL of the site, once. One that is out whatever it holds is never fetched."""
        path = self.scope.path_of(url)
        if path is None or (self.scope.is_never_a_page(path) and not is_in_sitemap):
            return
        if link := self._links.get(path):
            if (
                clicks < link.clicks and not link.is_done
            ):  # A redirect or a canonical link is a shorter way.
                link.clicks = clicks
                self._levels.setdefault(clicks, deque()).append(link)
            return
        link = self._links[path] = Link(path, clicks, found_on, url, redirects, is_in_sitemap)
        if objection := self._objection(link):
            link.is_done = True
            self._decided.append(structs.replace(self._page(link), objection=objection))
        else:
            self._levels.setdefault(clicks, deque()).append(link)

    def _objection(self, link: Link) -> Objection | None:
        url = self.scope.folder + link.path
        if detail := self.scope.exclusion(link.path):
            return Reason.EXCLUDED, detail
        # Its depth is no reason yet: a shorter way to it may still be found.
        if objection := self._screen(url, link.path, 0):
            return objection
        if link.redirects > limits.REDIRECTS:
            detail = f"more than {limits.REDIRECTS} redirects in a row"
        if detail := detail or self.scope.endlessness(link.path, link.clicks):
            self._log.warn(f"cut the crawl where it seemed to have no end ({detail})", url)
            return Reason.LIMIT, detail
        return None

    def _page(self, link: Link) -> Page:
        return Page(
            self.scope.base + link.path,
            self.scope.folder + link.path,
            clicks=link.clicks,
            is_linked=link.is_in_sitemap,
            default_priority=self._priorities.get(urls.styled(link.path, "bare")),
        )

    def visit(self, wanted: Callable[[], int | None]) -> Iterator[Page]:
        """Every page that can be reached. `wanted` gives how many more a limit leaves room for."""
        waiting: deque[tuple[Link, Future[Response]]] = deque()
        depth = self._settings.max_depth
        while self._levels and not 0 < depth < min(self._levels):
            level = self._levels[min(self._levels)]
            while level and len(waiting) < self._room(wanted(), len(waiting)):
                if not (link := level.popleft()).is_done:
                    link.is_done = True
                    waiting.append((link, self._request(link)))
            if waiting:
                link, future = waiting.popleft()
                yield self._visited(link, self._wait(future))
                yield from self._take_decided()
            elif level:
                break
            else:
                del self._levels[min(self._levels)]
        yield from self._take_decided()

    def _take_decided(self) -> list[Page]:
        decided, self._decided = self._decided, []
        return decided

    def _room(self, wanted: int | None, waiting: int) -> int:
        room = self._settings.concurrency * _ANSWERS_WAITING_PER_SLOT
        if self._settings.max_requests:
            room = min(room, waiting + self._settings.max_requests - self.requests)
        elif self.requests >= limits.CRAWL_REQUESTS:
            raise SitemapError(
                f"the crawl passed the limit of {limits.CRAWL_REQUESTS:,} requests; "
                "leave out an endless part with --exclude, or set --max-requests"
            )
        return room if wanted is None else min(room, wanted)

    def _request(self, link: Link) -> Future[Response]:
        self.requests += 1
        if link is not self._start or self._first is None:
            return self._submit(self.scope.folder + link.path)
        future: Future[Response] = Future()
        future.set_result(self._first)
        return future

    def add_previous(self) -> None:
        """Queue the pages of the previous sitemap that no link has led to."""
        seen = {urls.styled(path, "bare") for path in self._links}
        # How far they are is unknown, so nothing is found through them that a limit would forbid.
        clicks = self._settings.max_depth or max(link.clicks for link in self._links.values()) + 1
        for path, entry in self.previous.items():
            if path not in seen:
                self._priorities[path] = entry.priority
                self.add(entry.url, clicks, "the previous sitemap", is_in_sitemap=True)

    def unvisited(self) -> Iterable[Page]:
        """The pages that a limit of the user's kept the crawl from."""
        left = [self._page(link) for link in self._links.values() if not link.is_done]
        if left:
            self.site.is_cut_short = True
            self._log.note(
                "the crawl stopped at a limit that you set, "
                f"with {count(len(left), 'known URL')} not visited"
            )
        objection = Reason.LIMIT, "past max_depth, max_urls or max_requests"
        return (structs.replace(page, objection=objection) for page in left)

    def _visited(self, link: Link, response: Response) -> Page:
        response = self._settled(link, response)
        page = self._page(link)
        if link.path in self.moved and (
            path := urls.below(self.scope.folder, self.moved[link.path])
        ):
            page = structs.replace(page, url=self.scope.base + urls.without_tracking(path))
        if target := response.redirect:
            self.add(
                target,
                link.clicks,
                link.found_on,
                redirects=link.redirects + 1,
                is_in_sitemap=link.is_in_sitemap,
            )
            reason = Reason.OFF_SITE if self.scope.path_of(target) is None else Reason.REDIRECT
            return structs.replace(
                page, content=Content(refresh=target), objection=(reason, f"redirects to {target}")
            )
        if response.problem:
            return self._failed(page, link, response)
        page = pages.from_response(page, response, self._settings, self._wanted)
        self._follow(page.content, response.url, link.clicks)
        return page

    def _settled(self, link: Link, response: Response) -> Response:
        """The answer at the spelling that the server wants: with index.html, or with a session."""
        for path in _other_spellings(link) if response.status in (403, 404) else ():
            if not (other := self._wait(self._submit(self.scope.folder + path))).problem:
                self.moved[link.path], response = other.url, other
                break
        for _ in range(limits.REDIRECTS):
            target = response.redirect
            if (
                not target
                or self.scope.path_of(target) != link.path
                or urls.below(self.scope.folder, target) is None
            ):
                return response
            self.moved[link.path] = target
            response = self._wait(self._submit(target))
        return Response(response.url, response.status, problem="it redirects to itself")

    def _failed(self, page: Page, link: Link, response: Response) -> Page:
        response.close()
        detail = response.problem + (f", linked from {link.found_on}" if link.found_on else "")
        if response.is_outage:
            self.failures[link.path] = f"{page.source} ({response.problem})"
            if entry := self.previous.get(urls.styled(link.path, "bare")):
                self._log.warn(
                    "kept the previous entry of a page that failed", self.failures[link.path]
                )
                return pages.from_entry(page, entry)
        is_too_large = response.status < 300 and not response.is_outage
        self._log.warn(
            "left out a page that is too large" if is_too_large else "broken link",
            f"{page.source} ({detail})",
        )
        return structs.replace(
            page, objection=(Reason.LIMIT if is_too_large else Reason.HTTP_ERROR, detail)
        )

    def _follow(self, content: Content, url: str, clicks: int) -> None:
        base = (content.base_href and urls.resolve(url, content.base_href)) or url
        for href, distance in ((content.canonical, clicks), (content.refresh, clicks + 1)):
            if (
                href
                and (target := urls.resolve(base, href))
                and not self._is_only_live_spelling(target, url)
            ):
                self.add(target, distance, url)
        if robots.says(content.directives, "nofollow") and self._settings.respect_robots:
            return
        hrefs = dict.fromkeys(
            (*content.links.split("\n"), *(href for _, href in content.alternates))
        )
        for href in hrefs:
            target = urls.resolve(base, href) if href and href[0] != "#" else None
            if target and target not in self._seen_urls:
                self._seen_urls.add(target)
                self.add(target, clicks + 1, url)

    def _is_only_live_spelling(self, canonical: str, url: str) -> bool:
        """A preview server may not know `/a` for a.html, though the real host does."""
        path, own = self.scope.path_of(canonical), self.scope.path_of(url)
        return self.scope.is_preview and path is not None and own in set(urls.spellings(path))


def _other_spellings(link: Link) -> list[str]:
    if "?" in link.path:
        return []
    # The previous sitemap's URL style may not be the server's.
    if link.is_in_sitemap and link.found_on:
        return [*urls.spellings(link.path)][1:]
    names_index = urls.without_index(link.written) != link.written
    return [link.path + urls.file_name(link.written)] if names_index else []
