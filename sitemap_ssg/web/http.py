"""All HTTP: pacing, retries, size limits, proxies and credentials, for synchronous callers.

The event loop has its own thread, so it does not matter whether the caller runs a loop too.
"""

import asyncio
import os
import re
import threading
import time
import zlib
from base64 import b64encode
from collections.abc import Callable, Coroutine, Mapping
from concurrent.futures import Future
from contextlib import suppress
from functools import cache
from typing import Any, Self, TypeVar
from urllib.parse import quote, unquote, unquote_to_bytes
from urllib.request import getproxies, proxy_bypass

import aiohttp
from ada_url import parse_url
from multidict import CIMultiDict
from yarl import URL

from sitemap_ssg import limits
from sitemap_ssg.base import dates, urls
from sitemap_ssg.base.credentials import redact
from sitemap_ssg.errors import InvalidValueError, SettingsError
from sitemap_ssg.settings import Settings
from sitemap_ssg.web.cookies import Cookies, in_header
from sitemap_ssg.web.response import Response, download

Result = TypeVar("Result")

_FIRST_BACKOFF = 0.25
# Each 429 doubles the seconds between requests, within these bounds. Each good answer shortens
# them by the factor, until they are too short to matter.
_FIRST_SLOWDOWN, _MOST_SLOWDOWN = 0.1, 5.0
_RECOVERY_FACTOR, _NEGLIGIBLE_SLOWDOWN = 0.8, 0.01
_LONGEST_HEADER = 64 * 1024
_MOST_HEADERS = 2_000


WantsBody = Callable[[Response], bool]


class Client:
    """Makes paced requests from a background thread, for as long as its `with` block lasts."""

    def __init__(self, settings: Settings, start: str, *, waits_for_401: bool = False) -> None:
        """`start` is the URL as typed.

        Credentials, whether from that URL or from the settings, are sent only to its origin. With
        `waits_for_401`, credentials from the settings are sent only after that origin answers 401.
        """
        self.delay = settings.delay
        self._settings = settings
        origin = urls.origin(urls.web_address(start))
        self._trusted = {origin, origin.replace("http://", "https://", 1)}
        self._authorization = _authorization(start, settings)
        self.has_secrets = bool(self._authorization or settings.header)
        """Whether it was given a password or a header."""
        is_waiting = (
            waits_for_401
            and (settings.user or settings.header)
            and not parse_url(urls.with_scheme(start))["password"]
        )
        self._awaiting_401 = set(self._trusted) if is_waiting else set()
        self._slowdown = self._next_start = 0.0
        self._proxy = cache(_proxy_for)

    def __enter__(self) -> Self:
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self.run(self._open()).result()
        return self

    def __exit__(self, *error: object) -> None:
        self.run(self._close()).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def get(self, url: str, limit: int) -> Response:
        """A GET that follows redirects."""
        return self.run(self.follow(url, limit)).result()

    def submit_robots(self, origin: str) -> Future[Response]:
        """Start to get a host's robots.txt. If it is over the size limit, its start is kept."""
        return self.run(
            self.follow(f"{origin}/robots.txt", limits.ROBOTS_BYTES, limits.ROBOTS_REDIRECTS)
        )

    def is_answering(self, url: str) -> bool:
        """Whether the server gives any answer. This tries once, and does not wait for its turn."""
        request = self._request("GET", url, 0, lambda _: False, {}, Cookies())
        return bool(self.run(request).result().status)

    def post_json(self, url: str, payload: object) -> Response:
        """POST once, with no retry. The response has a body whatever its status."""
        request = self._request("POST", url, limits.MB, lambda _: True, {}, Cookies(), json=payload)
        return self.run(request).result()

    def run(self, work: Coroutine[Any, Any, Result]) -> Future[Result]:
        """Start a coroutine, such as `ask` or `follow`, in the client's thread."""
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    async def _open(self) -> None:
        self._slots = asyncio.Semaphore(self._settings.concurrency)
        self._turn = asyncio.Lock()
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, ssl=self._settings.verify_ssl),
            headers={"User-Agent": self._settings.user_agent, "Accept-Encoding": "gzip, deflate"},
            auto_decompress=False,
            timeout=aiohttp.ClientTimeout(total=self._settings.timeout),
            cookie_jar=aiohttp.DummyCookieJar(),
            max_field_size=_LONGEST_HEADER,
            max_line_size=_LONGEST_HEADER,
            max_headers=_MOST_HEADERS,
        )

    async def _close(self) -> None:
        running = asyncio.all_tasks() - {asyncio.current_task()}
        for task in running:
            task.cancel()
        await asyncio.gather(*running, return_exceptions=True)
        await self._session.close()

    async def follow(self, url: str, limit: int, redirects: int = limits.REDIRECTS) -> Response:
        """A GET that follows redirects."""
        cookies = Cookies()
        for _ in range(redirects + 1):
            response = await self.ask(url, limit, cookies=cookies)
            if response.status == 401 and urls.origin(url) in self._awaiting_401:
                self._awaiting_401.remove(urls.origin(url))
                response = await self.ask(url, limit, cookies=cookies)
            if not response.redirect:
                return response
            url = response.redirect
        response.problem = f"more than {redirects} redirects, which is the limit"
        return response

    async def ask(
        self,
        url: str,
        limit: int,
        wants_body: WantsBody = lambda _: True,
        *,
        cookies: Cookies,
        headers: Mapping[str, str] | None = None,
        post: bytes | None = None,
        retries: int = limits.RETRIES,
    ) -> Response:
        """A paced GET, or a POST of `post`. A redirect is returned, not followed.

        The request sends the `cookies` of its page, and adds to them those that the answer sets.
        """
        # The slot is held between tries, so that a dead server shows in the first few pages.
        async with self._slots:
            for attempt in range(retries + 1):
                await self._wait_turn()
                response = await self._request(
                    "GET" if post is None else "POST",
                    url,
                    limit,
                    lambda answer: not answer.problem and wants_body(answer),
                    headers or {},
                    cookies,
                    data=post,
                )
                if not response.is_outage:
                    is_slowed = self._slowdown > _NEGLIGIBLE_SLOWDOWN
                    self._slowdown = self._slowdown * _RECOVERY_FACTOR if is_slowed else 0
                    break
                pause = max(_retry_after(response), _FIRST_BACKOFF * 2**attempt)
                if response.status == 429:
                    self._slowdown = min(max(self._slowdown * 2, _FIRST_SLOWDOWN), _MOST_SLOWDOWN)
                if attempt == retries or pause > limits.RETRY_AFTER_SECONDS or response.is_final:
                    break
                if response.status == 429:  # "Too many requests" pauses every request.
                    self._next_start = max(self._next_start, time.monotonic() + pause)
                await asyncio.sleep(pause)
        return response

    async def _wait_turn(self) -> None:
        async with self._turn:
            while (pause := self._next_start - time.monotonic()) > 0:
                await asyncio.sleep(pause)
            self._next_start = time.monotonic() + max(self.delay, self._slowdown)

    async def _request(
        self,
        method: str,
        url: str,
        limit: int,
        wants_body: WantsBody,
        headers: Mapping[str, str],
        cookies: Cookies,
        **body: Any,
    ) -> Response:
        try:
            async with self._session.request(
                method,
                URL(url, encoded=True),
                allow_redirects=False,
                headers=self._headers(url, headers, cookies.for_url(url)),
                proxy=self._proxy(urls.origin(url)),
                **body,
            ) as answer:
                response = Response(url, answer.status, answer.headers.copy(), cookies=cookies)
                if "Set-Cookie" in answer.headers:
                    cookies.keep(url, answer.cookies)
                if response.redirect:
                    return response
                if not 200 <= answer.status < 300:
                    response.problem = f"HTTP {answer.status}"
                if wants_body(response):
                    await download(answer, response, limit)
                return response
        except TimeoutError:
            problem = f"no whole answer within {self._settings.timeout:g} s; --timeout allows more"
        except aiohttp.ClientConnectorCertificateError as error:
            reason = getattr(error.certificate_error, "verify_message", "invalid")
            problem = f"its TLS certificate is not trusted ({reason}); --no-verify-ssl accepts it"
            return Response(url, problem=problem, is_final=True)
        except aiohttp.ClientSSLError as error:
            problem = (
                f"TLS failed ({error.strerror}); if the site has none, write http:// before it"
            )
        except (aiohttp.ClientError, OSError, ValueError, zlib.error) as error:
            problem = redact(" ".join(str(error).split())) or type(error).__name__
        return Response(url, problem=problem)

    def _headers(
        self, url: str, own: Mapping[str, str], cookies: dict[str, str]
    ) -> CIMultiDict[str]:
        """A request's `own` headers, with its cookies and the secrets that may go to its origin."""
        headers = CIMultiDict(own)
        if self.may_have_secrets(url):
            if self._authorization and self._matches_auth_pattern(url):
                headers["Authorization"] = self._authorization
            for line in self._settings.header:
                name, _, value = line.partition(": ")
                if name.lower() == "cookie":
                    cookies = cookies | in_header(value)
                else:
                    headers[name] = value
        if cookies:
            headers["Cookie"] = "; ".join(map("=".join, cookies.items()))
        return headers

    def may_have_secrets(self, url: str) -> bool:
        """Whether the password and the headers go to that URL's origin."""
        return urls.origin(url) in self._trusted - self._awaiting_401

    def _matches_auth_pattern(self, url: str) -> bool:
        pattern = self._settings.auth_match
        return not pattern or re.search(pattern, url[len(urls.origin(url)) :]) is not None


def _authorization(start: str, settings: Settings) -> str | None:
    typed = parse_url(urls.with_scheme(start))
    user = settings.user or unquote(typed["username"])
    if not user:
        return None
    password = unquote(typed["password"]) or os.environ.get("SITEMAP_PASSWORD")
    if password is None and settings.user:
        raise SettingsError("user needs a password; put it in SITEMAP_PASSWORD")
    pair = f"{user}:{password or ''}".encode(errors="surrogateescape")
    return "Basic " + b64encode(pair).decode()


def _proxy_for(origin: str) -> str | None:
    """The proxy that the usual environment variables name for this origin.

    aiohttp's `trust_env` would read them too, but would also send out the passwords in ~/.netrc.
    """
    scheme, _, host = origin.partition("://")
    proxies = getproxies()
    proxy = None if proxy_bypass(host) else proxies.get(scheme) or proxies.get("all")
    if not proxy:
        return None
    # A proxy has no path, so all before the last `@` is the user and password, escaped or not.
    [(kind, user, place)] = re.findall(r"\A(\w+://)?(?:(.*)@)?(.*)", proxy, re.S)
    escaped = quote(unquote_to_bytes(os.fsencode(user)), safe=":")
    return (kind or "http://") + (f"{escaped}@{place}" if user else place)


def _retry_after(response: Response) -> float:
    value = response.headers.get("Retry-After", "").strip()
    if re.fullmatch(r"[0-9]+", value):
        return float(value)
    with suppress(InvalidValueError):
        return dates.instant(dates.parse(value)).timestamp() - time.time()
    return 0
