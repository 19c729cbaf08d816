"""A headless Chromium that runs pages' scripts. It has no network: see `tab.py`."""

import asyncio
import os
import shutil
from collections.abc import Awaitable, Callable
from contextlib import suppress
from itertools import product

from sitemap_ssg import limits
from sitemap_ssg.base.log import Log
from sitemap_ssg.errors import SettingsError
from sitemap_ssg.settings import Settings
from sitemap_ssg.web.http import Client
from sitemap_ssg.web.resources import Resources
from sitemap_ssg.web.response import Response

_TO_INSTALL = (
    "--render needs Playwright and a browser: pip install 'sitemap-ssg[render]', and then either "
    "put chromium on the PATH or run: playwright install chromium"
)
try:
    from playwright import async_api as playwright

    from sitemap_ssg.web.tab import StubTarget, Tab
except ImportError:
    raise SettingsError(_TO_INSTALL) from None

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
# These flags cut off the traffic that Playwright cannot route to us, such as a WebSocket's.
_NO_NETWORK = [
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-quic",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
]
_SECONDS_TO_CLOSE = 10


class Browser:
    """Renders pages in the client's thread, between `start` and `stop`."""

    def __init__(self, client: Client, settings: Settings, log: Log) -> None:
        self._client, self._settings, self._log = client, settings, log
        self._resources = Resources(client, settings, log)
        self._tabs = asyncio.Semaphore(min(settings.concurrency, limits.RENDER_PAGES))
        self._driver: playwright.Playwright | None = None
        self._chromium: playwright.Browser | None = None

    def start(self) -> None:
        """Launch the browser, or raise and say what to install."""
        self._launch = self._client.run(self._open())
        try:
            self._launch.result()
        except BaseException:  # Ctrl-C too.
            self.stop()
            raise

    def stop(self) -> None:
        """End all of the browser's processes."""
        self._launch.exception()  # Wait for the launch, or its browser would be left running.
        self._client.run(self._close()).result()

    async def _open(self) -> None:
        self._driver = await playwright.async_playwright().start()
        on_path = filter(None, map(shutil.which, _PROGRAMS))
        # None stands for the browser that Playwright has installed.
        programs = [*dict.fromkeys(map(os.path.abspath, on_path)), None]
        # Chromium's sandbox refuses root, and many containers and CI runners refuse the sandbox.
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        problems = []
        sandboxes = (False,) if is_root else (True, False)
        for sandbox, program in product(sandboxes, programs):
            try:
                self._chromium = await self._driver.chromium.launch(
                    executable_path=program,
                    args=_NO_NETWORK,
                    chromium_sandbox=sandbox,
                    handle_sigint=False,
                )
            except playwright.Error as error:
                problems.append(error.message.partition("\n")[0])
                continue
            if not sandbox:
                self._log.note("the browser ran without its sandbox, which it cannot have here")
            return
        raise SettingsError(f"{_TO_INSTALL} ({problems[0]})")

    async def _close(self) -> None:
        for task in asyncio.all_tasks():
            if task.get_name() == __name__:
                task.cancel()
        # Playwright raises a plain Exception once its driver is gone, as after Ctrl-C.
        if self._chromium:
            with suppress(Exception):
                await asyncio.wait_for(self._chromium.close(), _SECONDS_TO_CLOSE)
        if self._driver:  # This kills a browser that is still there.
            await self._driver.stop()

    async def render(
        self, get: Callable[[], Awaitable[Response]], stub_target: StubTarget
    ) -> Response:
        """The answer that `get` gives, with its HTML as it is once its scripts have run."""
        # `_close` finds the tasks to cancel by this name.
        if task := asyncio.current_task():
            task.set_name(__name__)
        # A page is requested only once a tab is free. Otherwise the requests of the open tabs'
        # scripts would queue behind those for many pages.
        async with self._tabs:
            response = await get()
            if response.problem or response.body is None or self._chromium is None:
                return response
            tab = Tab(response, self._resources, self._settings)
            return await tab.render(self._chromium, stub_target)
