import ntpath
import os
import shutil
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("dated", "mkdocs_project", "processes", "samples", "support")

from sitemap_ssg import crawl  # noqa: E402
from support import Files, Routes, html, listed, reasons, serving, unavailable, write  # noqa: E402

_COMMON = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=100, derandomize=True, **_COMMON)
settings.register_profile("fuzz", max_examples=20_000, **_COMMON)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


_READ_BY_US = ("SOURCE_DATE_EPOCH", "NETLIFY", "VERCEL", "CF_PAGES", "READTHEDOCS", "CI_PAGES_URL")
_READ_BY_US += ("WORKERS_CI",)
_PLUGIN_TESTS = Path(__file__).parent / "adapters"


@pytest.hookimpl(tryfirst=True)  # The marks must be there before `-m` chooses by them.
def pytest_collection_modifyitems(items):
    is_fuzzing = os.environ.get("HYPOTHESIS_PROFILE") == "fuzz"
    for item in items:
        if "browser" in item.fixturenames or item.path.is_relative_to(_PLUGIN_TESTS):
            item.add_marker(pytest.mark.slow)
        if is_fuzzing and item.get_closest_marker("hypothesis"):
            item.add_marker(pytest.mark.timeout(3600))


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    for mark in item.iter_markers("requires"):
        if not mark.args[0]:
            unavailable(mark.kwargs["reason"])


@pytest.fixture(autouse=True)
def _own_folder_and_environment(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        is_ours = name.startswith("SITEMAP_") and not name.startswith("SITEMAP_TEST")
        if is_ours or name.lower().endswith("_proxy") or name in _READ_BY_US:
            monkeypatch.delenv(name)


@pytest.fixture
def serve():
    """Start a server on loopback, for a dict of routes or a folder."""
    with ExitStack() as servers:

        def start(site, tls=None):
            handler = (
                Routes if isinstance(site, dict) else partial(Files, directory=Path(site).resolve())
            )
            return servers.enter_context(serving(handler, site, tls))

        yield start


@pytest.fixture
def found(serve):
    def crawl_routes(routes, start="", **options):
        server = serve(routes)
        server.result = crawl(server.url + start, **options)
        server.listed, server.reasons = (
            listed(server.result, server.url),
            reasons(server.result, server.url),
        )
        return server

    return crawl_routes


@pytest.fixture
def short_backoff(monkeypatch):
    monkeypatch.setattr("sitemap_ssg.web.http._FIRST_BACKOFF", 0.01)


@pytest.fixture
def windows_paths(monkeypatch):
    monkeypatch.setattr("sitemap_ssg.base.paths.system", ntpath)


@pytest.fixture
def small_site():
    write("site", {"index.html": html(), "a.html": html(), "CNAME": "example.com"})


@pytest.fixture(scope="module")
def _chromium():
    """Chromium, which can resolve no host and so reaches loopback only.

    It lasts for one test file only, because Playwright keeps an event loop running in our thread.
    """
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        unavailable("Chromium is not installed")
    from playwright.sync_api import sync_playwright

    flags = [
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        "--disable-quic",
        "--no-proxy-server",
    ]
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program, args=flags)
        yield chromium
        chromium.close()


@pytest.fixture
def browser(_chromium):
    """A page in Chromium that shares no history, cache or storage with any other test's."""
    yield _chromium.new_page()
    for context in _chromium.contexts:
        context.close()
