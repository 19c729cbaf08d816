"""Visit a site breadth first. Answers are taken in the order asked, so crawls are repeatable."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from itertools import islice
from urllib.parse import parse_qsl

from sitemap_ssg import limits
from sitemap_ssg.base import urls
from sitemap_ssg.base.log import Log, count
from sitemap_ssg.errors import SitemapError
from sitemap_ssg.extract.html import Wanted
from sitemap_ssg.finders.crawl.extractor import Extractor
from sitemap_ssg.finders.crawl.fetcher import Fetcher
from sitemap_ssg.finders.crawl.frontier import Frontier, Link, UrlFilter
from sitemap_ssg.finders.crawl.locator import Locator
from sitemap_ssg.finders.crawl.not_found import SOFT_404, NotFound
from sitemap_ssg.finders.crawl.outages import Outages
from sitemap_ssg.finders.crawl.pages import Answer, read_answer, without_anchor
from sitemap_ssg.finders.crawl.scope import Scope
from sitemap_ssg.model.content import Content
from sitemap_ssg.model.page import CrawlFacts, Objection, Page
from sitemap_ssg.model.reasons import Reason
from sitemap_ssg.model.site import BASE_SETTING, Reply, Site
from sitemap_ssg.settings import Settings
from sitemap_ssg.web.response import Response

_ANSWERS_WAITING_PER_SLOT = 8
_READ_AHEAD = 8  # Once the extractor is no more than this many pages ahead, it is given more.
_UNREAD = Content()
_LOGIN_PATH = re.compile(r"(\b|_)(log[-_]?(in|on)|sign[-_]?in|o?auth|sso)\b", re.I)
_WAY_BACK = re.compile(r"next|continue|came_from|(return|callback)[-_]?(to|ur[il])", re.I)


class Crawler:
    """One crawl of one site."""

    def __init__(
        self,
        fetcher: Fetcher,
        start: str,
        settings: Settings,
        wanted: Wanted,
        screen_for: Callable[[Site], UrlFilter],
        log: Log,
        *,
        exact: bool = False,
    ) -> None:
        """`screen_for` makes the filter that rules URLs out before they are fetched.

        With `exact`, `start` is the folder to stay in, and its redirects do not move the crawl.
        """
        self.fetcher, self._settings, self._log = fetcher, settings, log
        self._extractor = Extractor(wanted)
        self._page_requests = 0
        self.pages: dict[str, Page] = {}
        """The pages that have been visited or ruled out, by path."""
        self.aside: dict[str, Page] = {}
        """By path: the URLs of the previous sitemap that no link led to, and where they lead."""

        self._start_response = None if exact else fetcher.start_page(start)
        reached = self._start_response.url if self._start_response else start
        fetcher.obey_crawl_delay(reached)
        self.scope = Scope(start, reached, settings)
        self.site = Site(
            base_url=self.scope.base,
            base_from=BASE_SETTING if settings.base_url else "the start URL",
            kind=f"a crawl of {self.scope.folder}",
            aliases=self.scope.aliases,
            robots_txt=fetcher.robots_txt(reached),
            ranks_by_depth=True,
            is_crawl=True,
        )
        self.frontier = Frontier(self.scope, screen_for(self.site), settings, log)
        self._locator = Locator(fetcher, self.scope, self.frontier, self.pages)
        self.moved = self._locator.moved
        self.outages = Outages(fetcher, reached, settings, log)
        self.not_found = NotFound(fetcher, self.scope, self.read)
        self._start = Link(self.scope.path_of(reached) or "", 0)
        if reached != start:
            self.moved[self._start.path] = reached
        if self._start_response:  # The start page is visited even if it is excluded, for its links.
            self.frontier.queue(self._start)
        else:
            self.frontier.add(start, 0)

    @property
    def requests(self) -> int:
        """How many requests count towards `max_requests` so far."""
        return self._page_requests + self._locator.detour_requests

    def visit(self, still_wanted: Callable[[], int | None] = lambda: None) -> Iterator[Page]:
        """Every page that can be reached. `still_wanted` says how many more a limit allows."""
        waiting: deque[tuple[Link, Future[Response]]] = deque()
        read_ahead = 0
        while True:
            # A page is not requested while one nearer to the start is unread, because that page may
            # show a shorter way to it.
            while (
                (clicks := self.frontier.nearest()) is not None
                and (not waiting or clicks <= waiting[0][0].clicks)
                and len(waiting) < self._room(still_wanted(), len(waiting))
            ):
                link = self.frontier.take(clicks)
                waiting.append((link, self._request(link)))
            for link in self.frontier.take_refused():
                self.pages[link.path] = self._page(link)
                yield self.pages[link.path]
            if not waiting:
                return
            if self._extractor.should_read_ahead and read_ahead <= _READ_AHEAD:
                coming = islice(waiting, read_ahead, read_ahead + 2 * _READ_AHEAD)
                read_ahead += self._extractor.read_ahead([future for _, future in coming])
            link, future = waiting.popleft()
            read_ahead = max(read_ahead - 1, 0)
            self.pages[link.path] = self._visited(link, self.fetcher.wait(future))
            yield self.pages[link.path]

    def finish(self) -> Site:
        """End the crawl, and return the site. Pages beyond a user's limit are in it, as skipped."""
        self._extractor.close()
        if left := self.frontier.unvisited():
            self.site.is_cut_short = True
            self._log.note(
                "the crawl stopped at a limit that you set, "
                f"with {count(len(left), 'known URL')} not visited"
            )
        for link in left:
            link.objection = Reason.LIMIT, "past max_depth, max_urls or max_requests"
        self.site.echoes = frozenset(self.scope.folder + path for path in self.outages.echoes)
        aside = (page for path, page in self.aside.items() if path not in self.frontier.links)
        self.site.pages = [*self.pages.values(), *map(self._page, left), *aside]
        return self.site

    def read(self, response: Response) -> Answer:
        """Read a response's body, and extract the facts of its page."""
        return read_answer(response, self._settings, self._extractor)

    def ask_aside(self, paths: Iterable[str]) -> Iterator[tuple[Link, Answer]]:
        """Request paths that are no part of the crawl. The links in the answers are not followed.

        The answers end early if `max_requests` is reached.
        """
        waiting: deque[tuple[Link, Future[Response]]] = deque()
        links = deque(Link(path, 0, "the previous sitemap", is_in_sitemap=True) for path in paths)
        while True:
            while links and len(waiting) < self._room(None, len(waiting)):
                link = links.popleft()
                waiting.append((link, self._request(link)))
            if not waiting:
                self.site.is_cut_short |= bool(links)
                return
            link, future = waiting.popleft()
            answer = self.read(self._locator.final_response(link, self.fetcher.wait(future)))
            self._note_reply(self._page(link), answer)
            yield link, answer

    def set_aside(
        self,
        path: str,
        objection: Objection,
        content: Content = _UNREAD,
        *,
        is_document: bool = False,
    ) -> None:
        """Keep what is known of a path that no link led to, as a page that is left out."""
        page = self._page(Link(path, 0, objection=objection))
        page.content, page.is_document = content, is_document
        self.aside[path] = page

    def _note_reply(self, page: Page, answer: Answer) -> None:
        response = answer.response
        if response.status != 200 or answer.objection:
            self.site.replies[page.label] = Reply(response.status, response.content_type)

    def _room(self, still_wanted: int | None, waiting: int) -> int:
        """How many requests may be open at once, including the `waiting` ones."""
        room = self._settings.concurrency * _ANSWERS_WAITING_PER_SLOT
        if self._settings.max_requests:
            room = min(room, waiting + self._settings.max_requests - self.requests)
        elif self.requests >= limits.CRAWL_REQUESTS:
            raise SitemapError(
                f"the crawl passed the limit of {limits.CRAWL_REQUESTS:,} requests; "
                "skip an endless part with --exclude, or set --max-requests"
            )
        return room if still_wanted is None else min(room, still_wanted)

    def _request(self, link: Link) -> Future[Response]:
        self._page_requests += 1
        if link is not self._start or self._start_response is None:
            return self.fetcher.submit(self.scope.folder + link.path)
        future: Future[Response] = Future()
        future.set_result(self._start_response)
        return future

    def _page(self, link: Link) -> Page:
        moved = urls.below(self.scope.folder, self.moved.get(link.path, ""))
        return Page(
            self.scope.base + (urls.without_tracking(moved) if moved else link.path),
            self.scope.folder + link.path,
            objection=link.objection,
            crawl=CrawlFacts(link.clicks, is_linked=link.is_in_sitemap or link.is_on_pager),
        )

    def _visited(self, link: Link, response: Response) -> Page:
        """The page that a response shows. What it links or redirects to is queued."""
        answer = self.read(self._locator.final_response(link, response))
        page, response = self._page(link), answer.response
        self._note_reply(page, answer)
        is_start = link.path == self._start.path
        if kept := self.outages.note_failure(link.path, page, answer, is_start=is_start):
            return kept
        if response.problem:
            is_too_large = response.status < 300 and not response.is_outage
            reason = Reason.LIMIT if is_too_large else Reason.HTTP_ERROR
            return self._broken(page, link, reason, response.problem)
        is_missing = self.not_found.matches(answer, is_start=is_start)
        self.outages.note_answer(link.path, answer, is_missing=is_missing)
        if target := response.redirect:
            return self._redirected(page, link, target)
        if is_missing and not is_start and self.scope.folder + link.path != self.scope.root:
            return self._broken(page, link, *SOFT_404)
        if (whole := without_anchor(page.label, answer.content)) != page.label:
            self.frontier.add(whole, link.clicks, link.found_on)
            page.objection = Reason.DUPLICATE, f"a heading in {whole}"
            return page
        self.frontier.follow(answer.content, response.url, link)
        if self.scope.is_pager(link.path):
            page.objection = Reason.EXCLUDED, "it is a pager with a query"
        else:
            answer.describe(page)
        return page

    def _redirected(self, page: Page, link: Link, target: str) -> Page:
        is_login = _is_login_for(page.label, target)
        onward = self.frontier.add(
            target,
            link.clicks,
            link.found_on,
            redirects=link.redirects + 1,
            is_in_sitemap=link.is_in_sitemap,
            is_pager=self.scope.is_pager(link.path),
            objection=(Reason.UTILITY, f"the login for {page.label}") if is_login else None,
        )
        if onward and link.is_linked:
            onward.is_linked = True
        reason = Reason.OFF_SITE if self.scope.path_of(target) is None else Reason.REDIRECT
        page.content, page.objection = Content(refresh=target), (reason, f"redirects to {target}")
        return page

    def _broken(self, page: Page, link: Link, reason: Reason, problem: str) -> Page:
        detail = problem + (f", linked from {link.found_on}" if link.found_on else "")
        message = "skipped a page that is too large" if reason is Reason.LIMIT else "broken link"
        self._log.warn(message, f"{page.label} ({detail})")
        page.objection = reason, detail
        return page


def _is_login_for(url: str, target: str) -> bool:
    """Whether a redirect is like `/login?next=URL`. Such a page may have no password field."""
    path, _, query = target.removeprefix(urls.origin(target)).partition("?")
    own = urls.decoded(url.removeprefix(urls.origin(url)).partition("?")[0]).strip("/")
    return any(
        own in urls.decoded(value) and (_WAY_BACK.fullmatch(name) or _LOGIN_PATH.search(path))
        for name, value in parse_qsl(query)
    )
