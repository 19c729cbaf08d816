"""The scripts and data that a page in the browser asks for, fetched under the crawl's rules."""

import asyncio
import ipaddress
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlsplit

from sitemap_ssg import limits
from sitemap_ssg.base import urls
from sitemap_ssg.base.log import Log
from sitemap_ssg.settings import Settings
from sitemap_ssg.web.cookies import Cookies
from sitemap_ssg.web.http import Client
from sitemap_ssg.web.response import Response
from sitemap_ssg.web.robots_txt import Robots

_SCRIPT_BYTES_KEPT = 64 * limits.MB


class Loaded(NamedTuple):
    """An answer, and its body."""

    response: Response
    body: bytes


class Resources:
    """Fetches for all the pages of one crawl."""

    def __init__(self, client: Client, settings: Settings, log: Log) -> None:
        self._client, self._settings, self._log = client, settings, log
        self._robots: dict[str, asyncio.Task[Robots | Response]] = {}
        self._scripts: dict[str, Loaded] = {}
        self._room = _SCRIPT_BYTES_KEPT
        self.has_secrets = client.has_secrets

    @property
    def pause(self) -> float:
        """How long pacing may hold up one request."""
        return self._client.delay * self._settings.concurrency

    async def script(
        self, url: str, page: str, headers: Mapping[str, str], cookies: Cookies
    ) -> Loaded | None:
        """As `load`, but a script that is the same for every page is fetched once."""
        loaded = self._scripts.get(url) or await self.load(url, page, headers, cookies)
        may_keep = url not in self._scripts and self._room > 0
        if loaded and may_keep and _is_reusable(loaded.response, page):
            self._scripts[url] = loaded
            self._room -= len(loaded.body)
        return loaded

    async def load(
        self,
        url: str,
        page: str,
        headers: Mapping[str, str],
        cookies: Cookies,
        post: bytes | None = None,
    ) -> Loaded | None:
        """What `url` leads to; None if the page at `page` may not have it.

        Redirects are followed here, since the browser would follow them without asking us.
        """
        for _ in range(limits.REDIRECTS + 1):
            if _is_private(url) and not _is_private(page):
                return None
            is_own = urls.origin(url) == urls.origin(page)
            rules = await self._rules(urls.origin(url))
            if isinstance(rules, Response):
                return Loaded(rules, b"")
            if not rules.allows(url, self._settings.user_agent):
                if is_own:
                    self._log.warn("robots.txt disallows what pages need to be rendered", url)
                return None
            retries = limits.RETRIES if is_own and post is None else 0
            response = await self._client.ask(
                url, limits.PAGE_BYTES, cookies=cookies, headers=headers, post=post, retries=retries
            )
            if not (target := response.redirect):
                return Loaded(response, response.read())
            if urls.origin(target) != urls.origin(url):  # A script may have added a token.
                headers = {name: headers[name] for name in ("accept", "origin") if name in headers}
            url, post = target, post if response.status in (307, 308) else None
        return None

    async def _rules(self, origin: str) -> Robots | Response:
        """The host's robots.txt, or the failure to get it."""
        if origin not in self._robots:
            self._robots[origin] = asyncio.create_task(self._read_rules(origin))
        return await asyncio.shield(self._robots[origin])

    async def _read_rules(self, origin: str) -> Robots | Response:
        if not self._settings.respect_robots:
            return Robots(b"")
        response = await asyncio.wrap_future(self._client.submit_robots(origin))
        return response if response.is_outage else Robots(response.read())


def _is_reusable(script: Response, page: str) -> bool:
    """Whether a script may be reused for other pages, as it does not depend on cookies."""
    is_own = urls.origin(script.url) == urls.origin(page)
    varies = "cookie" in ",".join(script.headers.getall("Vary", ())).lower()
    return not script.problem and not (is_own and (varies or "Set-Cookie" in script.headers))


def _is_private(url: str) -> bool:
    """Whether its host is spelled as this machine, or as an address of a private network."""
    with suppress(ValueError):
        return not ipaddress.ip_address(urlsplit(url).hostname or "").is_global
    return urls.is_loopback(url)
