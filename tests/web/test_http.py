"""The HTTP client: pacing, credentials, TLS and proxies."""

import ssl
from base64 import b64encode
from itertools import pairwise
from pathlib import Path
from time import monotonic

import pytest
import trustme

from samples import PAGE
from sitemap_ssg import crawl
from support import links, listed, paths, sitemap

pytestmark = pytest.mark.usefixtures("short_backoff")


def test_pacing(found):
    times = []

    def timed(request):
        times.append(monotonic())
        return (
            (429, {"Retry-After": 1}, "") if len(times) == 1 and request.path == "/busy" else PAGE
        )

    assert found({"/": links("busy"), "/busy": timed}).listed == ["", "busy"]
    assert times[1] - times[0] >= 1
    for routes, options in (
        ({"/robots.txt": "User-agent: *\nCrawl-delay: 0.2"}, {}),
        ({}, {"delay": "12/60"}),
    ):
        times.clear()
        found(
            routes | {"/": links("a", "b", "c"), "/a": timed, "/b": timed, "/c": timed}, **options
        )
        assert sum(later - earlier for earlier, later in pairwise(times)) >= 0.25


def test_basic_auth(serve, monkeypatch):
    token = "Basic " + b64encode("me:s3cr€t".encode()).decode()
    server = serve(
        {
            "/": links("in/a", "gone"),
            "/in/a": lambda request: (
                PAGE if request.headers["Authorization"] == token else (401, {}, "")
            ),
        }
    )
    assert "SITEMAP_PASSWORD" in sitemap(server.url, "--user", "me", status=2).stderr
    typed = sitemap(
        server.url.replace("//", "//me:s3cr€t@"), "-v", "--report", "r.json", "-a", "Mine/1"
    )
    assert paths("sitemap.xml", server.url) == ["", "in/a"]
    assert "s3cr" not in typed.output + Path("r.json").read_text()
    assert server.seen[0][1]["User-Agent"] == "Mine/1"
    monkeypatch.setenv("SITEMAP_PASSWORD", "s3cr€t")
    server.seen.clear()
    sitemap(server.url, "--user", "me", "--auth-match", "^/in/")
    assert [path for path, headers, _ in server.seen if "Authorization" in headers] == ["/in/a"]


def test_tls(serve):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(context)
    server = serve({"/a": PAGE}, tls=context)
    server.routes["/"] = links(server.url.replace("https", "http") + "a")
    assert "--no-verify-ssl" in sitemap(server.url, status=1).stderr
    sitemap(server.url, "--no-verify-ssl", "--scheme", "http")
    assert paths("sitemap.xml", server.url.replace("https", "http")) == ["", "a"]


def test_a_proxy(serve, monkeypatch):
    proxy = serve({"http://localhost:9/": PAGE})
    monkeypatch.setenv("http_proxy", proxy.url)
    assert listed(crawl("http://localhost:9/"), "") == ["http://localhost:9/"]
