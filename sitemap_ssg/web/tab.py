"""One page in the browser.

Every request that it makes is answered from here. So robots.txt, pacing and size limits hold as
for any other request, and the browser never learns a header or a password.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from io import BytesIO

from msgspec import structs
from multidict import CIMultiDict
from playwright import async_api as playwright

from sitemap_ssg import limits
from sitemap_ssg.base import urls
from sitemap_ssg.settings import Settings
from sitemap_ssg.web.resources import Loaded, Resources
from sitemap_ssg.web.response import Response

StubTarget = Callable[[Response, bytes], str | None]
"""Takes an answer and its body. If the page only redirects its visitors, gives the target."""

# The document as HTML, with the shadow trees of web components in place.
_SERIALISE = """(limit) => {
  const inert = document.implementation.createHTMLDocument();
  const copy = (node) => {
    const twin = inert.importNode(node, false);
    for (const child of [...(node.shadowRoot?.childNodes ?? []), ...node.childNodes])
      if (child.nodeName !== "NOSCRIPT") twin.append(copy(child));
    return twin;
  };
  return ("<!DOCTYPE html>" + copy(document.documentElement).outerHTML).slice(0, limit);
}"""
_NOT_SENT = {"accept-encoding", "connection", "content-length", "cookie", "host", "user-agent"}
_NOT_SHOWN = {
    *("connection", "content-encoding", "content-length", "transfer-encoding"),
    *("set-cookie", "refresh", "link"),
}
# `_settle` looks at the page in rounds. After a round with no request, it moves the page's clock on
# by a second. Once all these seconds are skipped, a few such quiet rounds in a row end the wait.
_SECONDS_SKIPPED = 5
_QUIET_ROUNDS = 3
_MOST_ROUNDS = 40
_ROUND_SECONDS = 0.02
_SECONDS_TO_CLOSE = 5
# A request to another host, which may only count visitors, gets this share of the page's timeout.
_SHARE_FOR_OTHER_HOSTS = 1 / 3


class Tab:
    """Renders one answer."""

    def __init__(self, response: Response, resources: Resources, settings: Settings) -> None:
        self._response, self._resources, self._settings = response, resources, settings
        self._html: bytes | None = response.read()
        self._cookies = response.cookies
        self._timeout = asyncio.timeout(None)
        self._loading: set[asyncio.Task[Loaded | None]] = set()
        self._requests = 0
        self._leaves_for = self._problem = self._failed_origin = ""

    async def render(self, browser: playwright.Browser, stub_target: StubTarget) -> Response:
        """The page as its scripts leave it, the redirect that they make, or the failure.

        A page that only redirects is returned as served, to be judged as without a browser.
        """
        url, context, html, served = self._response.url, None, b"", self._html or b""
        try:
            # Each page gets a new context, so that it does not depend on the pages before it.
            context = await browser.new_context(
                user_agent=self._settings.user_agent,
                service_workers="block",
                accept_downloads=False,
            )
            self._page = await context.new_page()
            await self._show_cookies()
            await context.route("**/*", self._answer)
            await context.clock.install()
            async with self._timeout:
                self._timeout.reschedule(asyncio.get_running_loop().time() + self._settings.timeout)
                html = await self._run()
        except TimeoutError:
            self._problem = (
                f"not rendered within {self._settings.timeout:g} s; --timeout allows more"
            )
        except playwright.Error as error:
            self._problem = "the browser failed: " + error.message.partition("\n")[0]
        finally:
            for task in self._loading:
                task.cancel()
            if context:
                with suppress(playwright.Error, TimeoutError):
                    await asyncio.wait_for(context.close(), _SECONDS_TO_CLOSE)
        if self._leaves_for and self._leaves_for == stub_target(self._response, served):
            return structs.replace(self._response, body=BytesIO(served))
        if self._leaves_for:
            return Response(url, 302, CIMultiDict(Location=self._leaves_for), cookies=self._cookies)
        if self._problem:
            return Response(url, problem=self._problem)
        if len(html) > limits.PAGE_BYTES:
            most = limits.megabytes(limits.PAGE_BYTES)
            return Response(url, 200, problem=f"rendered, it is over the limit of {most}")
        headers = self._response.headers.copy()
        headers.update(
            {"Content-Type": "text/html; charset=utf-8", "Content-Length": str(len(html))}
        )
        return structs.replace(
            self._response, headers=headers, body=BytesIO(html), failed_origin=self._failed_origin
        )

    async def _show_cookies(self) -> None:
        """Let scripts read the server's cookies, unless a login may have put a secret in them."""
        url = self._response.url
        cookies = {} if self._resources.has_secrets else self._cookies.for_scripts(url)
        for name, value in cookies.items():
            with suppress(playwright.Error):  # A browser ignores a cookie that is not valid.
                await self._page.context.add_cookies(
                    [{"name": name, "value": value, "url": urls.origin(url) + "/"}]
                )

    def _take_cookies(self, request: playwright.Request, url: str) -> bool:
        """Keep the cookies that scripts have set for the page's origin. True if one is new."""
        if urls.origin(url) != urls.origin(self._response.url):
            return False
        known = self._cookies.for_url(url).keys()
        self._cookies.keep_from_scripts(url, request.headers.get("cookie", ""))
        return bool(self._cookies.for_url(url).keys() - known)

    async def _run(self) -> bytes:
        page, url = self._page, self._response.url
        await page.goto(url, wait_until="commit", timeout=0)
        await self._settle()
        shown = urls.normalise(page.url)
        if shown is None:
            self._problem = "its script left for an address that is not http(s)"
        elif _bare_url(shown) != _bare_url(url):  # A router has changed the address.
            self._leaves_for = self._leaves_for or shown
        if self._problem or self._leaves_for:
            return b""
        return str(await page.evaluate(_SERIALISE, limits.PAGE_BYTES + 1)).encode(errors="replace")

    async def _settle(self) -> None:
        """Wait until nothing is loading, and skip the clock ahead so that short timers fire."""
        skipped = quiet = 0
        for _ in range(_MOST_ROUNDS):  # Some pages never rest.
            requests = self._requests
            if self._loading:
                await asyncio.wait(self._loading)
            is_loaded = await self._page.evaluate("document.readyState") == "complete"
            await asyncio.sleep(_ROUND_SECONDS if is_loaded else 5 * _ROUND_SECONDS)
            if self._leaves_for or self._problem:
                return
            is_quiet = is_loaded and not self._loading and requests == self._requests
            quiet = quiet + 1 if is_quiet else 0
            if quiet and skipped < _SECONDS_SKIPPED:
                skipped, quiet = skipped + 1, 0
                with suppress(playwright.Error):  # Playwright raises what a page's timer throws.
                    await self._page.clock.fast_forward(1000)
            elif quiet == _QUIET_ROUNDS:
                return

    async def _answer(self, route: playwright.Route) -> None:
        request, kind = route.request, route.request.resource_type
        url = urls.normalise(request.url)
        with suppress(playwright.Error):  # The tab may have been closed meanwhile.
            if url and kind == "document" and request.frame is self._page.main_frame:
                await self._navigate(route, url)
            elif kind == "stylesheet":  # Bundlers give up on a page whose styles fail to load.
                await route.fulfill(content_type="text/css", body="")
            elif url and (loaded := await self._load(request, url)):
                await _fulfil(route, *loaded)
            else:
                await route.abort()

    async def _navigate(self, route: playwright.Route, url: str) -> None:
        """Answer the first navigation with the HTML. Of a later one, only note the target."""
        if self._html is not None:
            html, self._html = self._html, None
            kind = self._response.headers.get("Content-Type", "text/html")
            await route.fulfill(content_type=kind, body=html)
            return
        # A page that sets a cookie and reloads itself expects another answer this time.
        has_new_cookie = self._take_cookies(route.request, url)
        if (has_new_cookie or url != self._response.url) and route.request.method == "GET":
            self._leaves_for = self._leaves_for or url
        await route.fulfill(status=204)  # A 204 makes the browser stay on the page.

    async def _load(self, request: playwright.Request, url: str) -> Loaded | None:
        kind, page = request.resource_type, self._response.url
        if kind not in ("script", "xhr", "fetch") or request.method not in ("GET", "POST"):
            return None
        self._requests += 1
        if self._requests > limits.RENDER_REQUESTS:
            self._problem = f"it makes over {limits.RENDER_REQUESTS:,} requests, which is the limit"
            return None
        # Add the pause between requests to the page's time. This raises if the time is already up.
        with suppress(RuntimeError):
            self._timeout.reschedule((self._timeout.when() or 0) + self._resources.pause)
        headers = {name: value for name, value in request.headers.items() if name not in _NOT_SENT}
        post = (request.post_data_buffer or b"") if request.method == "POST" else None
        resources, is_own = self._resources, urls.origin(url) == urls.origin(page)
        self._take_cookies(request, url)
        work = (
            resources.script(url, page, headers, self._cookies)
            if kind == "script"
            else resources.load(url, page, headers, self._cookies, post)
        )
        task = asyncio.create_task(work)
        self._loading.add(task)
        patience = self._settings.timeout * _SHARE_FOR_OTHER_HOSTS + resources.pause
        await asyncio.wait([task], timeout=None if is_own else patience)
        self._loading.discard(task)
        if task.cancel() or task.cancelled():  # It was given up, here or as the tab closed.
            return None
        if loaded := task.result():
            await self._note_answer(url, loaded.response, is_own=is_own)
        return loaded if loaded and loaded.response.status else None

    async def _note_answer(self, url: str, response: Response, *, is_own: bool) -> None:
        """Pass on the cookies that a script's request has got, and record an outage."""
        if is_own and "Set-Cookie" in response.headers:
            await self._show_cookies()
        if response.is_outage and is_own:
            self._problem = f"it needs {url}: {response.problem}"
        elif response.is_outage and response.status:
            # Silence does not count, or a dead analytics host would keep every date from moving.
            self._failed_origin = urls.origin(url)


async def _fulfil(route: playwright.Route, response: Response, body: bytes) -> None:
    headers = {name.lower(): value for name, value in response.headers.items()}
    # Playwright would otherwise let a script read any other origin's answers.
    headers.setdefault("access-control-allow-origin", "https://nobody.invalid")
    shown = {name: value for name, value in headers.items() if name not in _NOT_SHOWN}
    await route.fulfill(status=response.status, headers=shown, body=body)


def _bare_url(url: str) -> str:
    return urls.styled(url.partition("?")[0], "bare")
