"""A crawl's requests: within its time limit and robots.txt, and through a browser if wanted."""

import time
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Self

from sitemap_ssg import limits
from sitemap_ssg.base import urls
from sitemap_ssg.base.log import Log
from sitemap_ssg.errors import SitemapError
from sitemap_ssg.settings import Settings
from sitemap_ssg.sources.crawl import pages
from sitemap_ssg.web.http import Client
from sitemap_ssg.web.response import Response
from sitemap_ssg.web.robots import Robots

if TYPE_CHECKING:
    from sitemap_ssg.web.browser import Browser


class Fetcher:
    """Gets pages and files. Its browser lives as long as its `with` block."""

    def __init__(self, client: Client, settings: Settings, log: Log) -> None:
        self._client, self._settings, self._log = client, settings, log
        self._deadline = time.monotonic() + settings.time_limit if settings.time_limit else None
        self._robots_files: dict[str, bytes] = {}
        self._browser: Browser | None = None
        self.is_answering = client.is_answering

    def __enter__(self) -> Self:
        if self._settings.render:
            from sitemap_ssg.web.browser import Browser

            self._browser = Browser(self._client, self._settings, self._log)
            self._browser.start()
        return self

    def __exit__(self, *error: object) -> None:
        if self._browser:
            self._browser.stop()

    def submit(self, url: str) -> Future[Response]:
        """Start to get a page. A redirect is returned, not followed."""
        get = partial(self._page, url)
        return self._client.run(self._browser.render(get) if self._browser else get())

    async def _page(self, url: str) -> Response:
        wants_body = partial(pages.is_html, settings=self._settings)
        response = await self._client.ask(url, limits.PAGE_BYTES, wants_body)
        # Until its cookie comes back, a server may put the session into every link.
        if response.starts_session and not response.problem:
            response.close()
            response = await self._client.ask(url, limits.PAGE_BYTES, wants_body)
        return response

    def wait(self, future: Future[Response]) -> Response:
        """The answer, unless the crawl's time runs out first."""
        while True:
            self.check_time()
            with suppress(TimeoutError):
                return future.result(self._deadline and self._deadline - time.monotonic())
            if future.done():
                return future.result()

    def check_time(self) -> None:
        """Raise if the crawl has passed its time limit."""
        if self._deadline and time.monotonic() >= self._deadline:
            limit = self._settings.time_limit
            raise SitemapError(
                f"the crawl passed its time limit of {limit:g} s, so nothing was written"
            )

    def page(self, url: str) -> Response:
        """Get a page, and wait for it."""
        return self.wait(self.submit(url))

    def file(self, url: str, limit: int) -> Response:
        """Get a file of any type, through redirects."""
        return self.wait(self._client.run(self._client.follow(url, limit)))

    def robots_txt(self, url: str) -> bytes:
        """The robots.txt to obey on that URL's host."""
        origin = urls.origin(url)
        if self._settings.respect_robots and origin not in self._robots_files:
            response = self.wait(self._client.submit_robots(origin))
            if response.is_outage:
                raise SitemapError(
                    f"cannot read {origin}/robots.txt ({response.problem}), "
                    "so nothing may be crawled"
                )
            self._robots_files[origin] = response.read()
        return self._robots_files.get(origin, b"")

    def allows(self, url: str) -> bool:
        """Whether robots.txt lets us ask for `url`."""
        return Robots(self.robots_txt(url)).allows(url, self._settings.user_agent)

    def obey_crawl_delay(self, url: str) -> None:
        """Slow down to the pace that the URL's host asks for."""
        delay = Robots(self.robots_txt(url)).crawl_delay(self._settings.user_agent)
        if delay > limits.CRAWL_DELAY_SECONDS:
            raise SitemapError(
                f"robots.txt asks for {delay:g} s between requests, over the limit of "
                f"{limits.CRAWL_DELAY_SECONDS}; for a site of your own, pass --no-respect-robots"
            )
        self._client.delay = max(self._client.delay, delay)

    def reach(self, url: str) -> Response:
        """The start page, wherever it redirects to."""
        for _ in range(limits.REDIRECTS + 1):
            if not self.allows(url):
                raise SitemapError(
                    f"robots.txt disallows {url}; for a site of your own, pass --no-respect-robots"
                )
            self.obey_crawl_delay(url)
            response = self.page(url)
            if response.problem:
                hint = "; sign in with --user or --header" if response.status == 401 else ""
                raise SitemapError(f"cannot read the start page {url}: {response.problem}{hint}")
            if not response.redirect:
                return response
            url = response.redirect
        raise SitemapError(
            f"the start page redirects more than {limits.REDIRECTS} times, which is the limit"
        )
