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
from sitemap_ssg.finders.crawl import pages
from sitemap_ssg.settings import Settings
from sitemap_ssg.web.cookies import Cookies
from sitemap_ssg.web.http import Client
from sitemap_ssg.web.response import Response
from sitemap_ssg.web.robots_txt import Robots

if TYPE_CHECKING:
    from sitemap_ssg.web.browser import Browser

# A shorter value, such as a language's code or a count, may stand in a link by chance.
_SHORTEST_SESSION_ID = 6


class Fetcher:
    """Gets pages and files. Its browser lives as long as its `with` block."""

    def __init__(self, client: Client, settings: Settings, log: Log) -> None:
        self._client, self._settings, self._log = client, settings, log
        self._deadline = time.monotonic() + settings.time_limit if settings.time_limit else None
        self._robots_files: dict[str, bytes] = {}
        self._browser: Browser | None = None
        self.is_answering = client.is_answering
        self.start_origins: set[str] = set()
        """The origins through which the start page's redirects have led."""

    def __enter__(self) -> Self:
        if self._settings.render:
            from sitemap_ssg.web.browser import Browser

            self._browser = Browser(self._client, self._settings, self._log)
            self._browser.start()
        return self

    def __exit__(self, *error: object) -> None:
        if self._browser:
            self._browser.stop()

    def submit(self, url: str, cookies: Cookies | None = None) -> Future[Response]:
        """Start to get a page. A redirect is returned, not followed.

        A page starts with no cookies, as it does for Googlebot. To follow one of its redirects,
        pass the `cookies` of that answer.
        """
        get = partial(self._page, url, cookies or Cookies())
        return self._client.run(
            self._browser.render(get, pages.stub_target) if self._browser else get()
        )

    async def _page(self, url: str, cookies: Cookies) -> Response:
        wants_body = partial(pages.is_html, settings=self._settings)
        sent = cookies.for_url(url)
        response = await self._client.ask(url, limits.PAGE_BYTES, wants_body, cookies=cookies)
        new = [value for name, value in cookies.for_url(url).items() if name not in sent]
        if new and not response.problem and _awaits_cookies(response, new):
            response.close()
            response = await self._client.ask(url, limits.PAGE_BYTES, wants_body, cookies=cookies)
        return response

    def wait(self, future: Future[Response]) -> Response:
        """The answer, unless the crawl's time runs out first."""
        while True:
            self.check_time()
            seconds_left = self._deadline - time.monotonic() if self._deadline else None
            with suppress(TimeoutError):
                return future.result(seconds_left)
            if future.done():
                return future.result()

    def check_time(self) -> None:
        """Raise if the crawl has passed its time limit."""
        if self._deadline and time.monotonic() >= self._deadline:
            limit = self._settings.time_limit
            raise SitemapError(
                f"the crawl passed its time limit of {limit:g} s, so nothing was written"
            )

    def page(self, url: str, cookies: Cookies | None = None) -> Response:
        """Get a page, and wait for it."""
        return self.wait(self.submit(url, cookies))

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

    def start_page(self, url: str) -> Response:
        """Get the start page, through any redirects. Raises if it cannot be had."""
        typed, cookies = url, Cookies()
        for _ in range(limits.REDIRECTS + 1):
            if not self.allows(url):
                raise SitemapError(
                    f"robots.txt disallows {url}; for a site of your own, pass --no-respect-robots"
                )
            self.obey_crawl_delay(url)
            response = self.page(url, cookies)
            self.start_origins.add(urls.origin(url))
            if response.problem:
                hint = self._how_to_sign_in(typed, url) if response.status == 401 else ""
                raise SitemapError(f"cannot read the start page {url}: {response.problem}{hint}")
            if not response.redirect:
                return response
            url = response.redirect
            self._refuse_other_site(typed, url)
        raise SitemapError(
            f"the start page redirects more than {limits.REDIRECTS} times, which is the limit"
        )

    def _refuse_other_site(self, typed: str, target: str) -> None:
        """Raise if the start page of a preview, or of a site with a login, leads to another site.

        That site is most likely a sign-in service.
        """
        base = self._settings.base_url
        is_expected = any(urls.is_same_site(target, url) for url in (typed, base) if url)
        if (base or self._client.has_secrets) and not is_expected:
            raise SitemapError(
                f"the start page redirects to another site, {urls.origin(target)}, so nothing was "
                "written; if that is a sign-in service, give a valid login with --header or "
                "--user, and if the site has moved, start at its new address"
            )

    def _how_to_sign_in(self, typed: str, url: str) -> str:
        if self._client.has_secrets and not self._client.may_have_secrets(url):
            return f"; the login goes only to {urls.origin(typed)}, so start at this address"
        return "; sign in with --user or --header"


def _awaits_cookies(response: Response, values: list[str]) -> bool:
    """Whether a server may answer otherwise once the cookies that it has just set come back.

    Until then, it may send the visitor to a test for cookies, or put the session into each link.
    """
    if response.is_temporary_redirect:
        return True
    data = response.redirect.encode() if response.redirect else response.peek()
    ids = (value for value in values if len(value) >= _SHORTEST_SESSION_ID)
    return any(f"={value}".encode(errors="replace") in data for value in ids)
