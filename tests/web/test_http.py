"""The HTTP client: pacing, credentials, TLS and proxies."""

import gzip
import ssl
import zlib
from base64 import b64encode
from itertools import pairwise
from pathlib import Path
from time import monotonic

import pytest
import trustme

from samples import BREWING, moved, prose
from sitemap_ssg import crawl
from support import html, index, links, listed, paths, sitemap, urlset

pytestmark = pytest.mark.usefixtures("short_backoff")


def test_pacing(found):
    times = []

    def timed(request):
        times.append(monotonic())
        return (
            (429, {"Retry-After": 1}, "") if len(times) == 1 and request.path == "/busy" else html()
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
                html() if request.headers["Authorization"] == token else (401, {}, "")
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
    server = serve({"/a": html()}, tls=context)
    server.routes["/"] = links(server.url.replace("https", "http") + "a")
    assert "--no-verify-ssl" in sitemap(server.url, status=1).stderr
    sitemap(server.url, "--no-verify-ssl", "--scheme", "http")
    assert paths("sitemap.xml", server.url.replace("https", "http")) == ["", "a"]


def test_a_proxy(serve, monkeypatch):
    proxy = serve({"http://localhost:9/": html()})
    monkeypatch.setenv("http_proxy", proxy.url)
    assert listed(crawl("http://localhost:9/"), "") == ["http://localhost:9/"]


SECRET = "--header", "X-Preview: s3cret", "--header", "Cookie: pass=s3cret"


@pytest.mark.parametrize(
    "command",
    [
        ["crawl", "", "-v", "--report", "r.json"],
        ["check", "sitemap.xml", "--live", "-v"],
        ["fetch", "", "-r"],
        ["parse", "sitemap.xml", "-r"],
    ],
    ids=lambda command: command[0],
)
def test_headers_and_cookies_stay_with_the_typed_origin(serve, command):
    def guarded(request):
        if request.headers["X-Preview"] != "s3cret" or "pass=s3" not in request.headers["Cookie"]:
            return 401, {}, ""
        status, headers, body = answers.get(request.path, (404, {}, ""))
        return status, headers | {"Set-Cookie": "session=s3cret; Domain=127.0.0.1"}, body

    typed, other = serve({"*": guarded}), serve({"/robots.txt": ""})
    other.routes |= {"/a.xml": urlset(typed.url), "/b.xml": urlset(typed.url + "b")}
    answers = {
        "/": (200, {}, html(links("b"))),
        "/b": (200, {}, html()),
        "/robots.txt": moved(other.url + "robots.txt"),
        "/sitemap.xml": (200, {}, index(other.url + "a.xml", typed.url + "b.xml")),
        "/b.xml": moved(other.url + "b.xml"),
    }
    output = sitemap(command[0], typed.url + command[1], *command[2:], *SECRET).output
    assert "HTTP 401" not in output
    assert typed.seen[-1][1]["Cookie"] == "pass=s3cret"
    assert other.seen
    written = [path.read_text() for path in Path().rglob("*") if path.is_file()]
    assert "s3cret" not in str([other.seen, output, written])


@pytest.mark.parametrize("header", ["s3cret", "A b: s3cret", "A: s3cret\r\nB: c", "X-s3cret: "])
def test_a_bad_header_is_refused_unshown(serve, header):
    output = sitemap(serve({}).url, "--header", header, status=2).output
    assert "Name: value" in output
    assert "s3cret" not in output


def test_a_chosen_language_is_not_remembered(found):
    def about(request):
        return moved("/fr/", 307) if "fr" in request.headers.get("Cookie", "") else html("About")

    french = 200, {"Set-Cookie": "LOCALE=fr; Path=/"}, html(links("/about"))
    assert "about" in found({"/": links("fr/"), "/fr/": french, "/about": about}).listed


def test_cookies_never_outgrow_a_header(found):
    def hop(request):
        number = int(request.path[1:] or 0)
        if len(request.headers.get("Cookie", "")) > 8000:
            return 400, {}, ""
        headers = {"Set-Cookie": f"seen{number}={'x' * 2500}", "Location": f"/{number + 1}"}
        return (301, headers, "") if number < 4 else html()

    assert found({f"/{number or ''}": hop for number in range(5)}).listed == ["4"]


def test_a_page_with_140_headers(found):
    headers = {f"X-Header-{number}": number for number in range(140)}
    site = found({"/": links("a"), "/a": (200, headers, html())})
    assert (site.listed, site.result.warnings) == (["", "a"], [])


@pytest.mark.parametrize(
    ("coding", "pack"),
    [
        ("gzip", gzip.compress),
        ("gzip", lambda data: gzip.compress(data[:50]) + gzip.compress(data[50:])),
        ("gzip", lambda data: gzip.compress(data) + b"\n"),
        ("deflate", zlib.compress),
        ("deflate", lambda data: zlib.compress(data, wbits=-15)),
        ("utf-8", bytes),
    ],
)
def test_compressed_answers(found, coding, pack):
    home = 200, {"Content-Encoding": coding}, pack(prose(BREWING, links("a")).encode())
    assert found({"/": home, "/a": html()}).listed == ["", "a"]


def test_the_size_limit_counts_inflated_bytes(found, monkeypatch):
    monkeypatch.setattr("sitemap_ssg.limits.PAGE_BYTES", 100_000)
    big = 200, {"Content-Encoding": "gzip"}, gzip.compress(html("x" * 200_000).encode())
    assert found({"/": links("big"), "/big": big}).reasons == {"big": "limit"}


def test_a_cut_off_gzip_is_no_answer(serve):
    home = 200, {"Content-Encoding": "gzip"}, gzip.compress(prose(BREWING).encode())[:-20]
    assert "cut off" in sitemap(serve({"/": home}).url, status=1).stderr
