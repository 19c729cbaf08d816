"""Crawls of real servers on loopback."""

import asyncio
import shutil
import signal
import socket
import ssl
import subprocess
from base64 import b64encode
from email.utils import formatdate
from itertools import pairwise
from pathlib import Path
from time import monotonic, sleep

import pytest
import trustme

from sitemap_ssg import SitemapError, crawl, limits, scan_dir
from support import (
    BASE,
    COMMAND,
    NOINDEX,
    ROOT,
    canonical,
    eventually,
    field,
    hreflang,
    html,
    links,
    listed,
    needs,
    paths,
    reasons,
    sitemap,
    write,
)

PAGE = html()
PDF = 200, {"Content-Type": "application/pdf"}, "%PDF"


@pytest.fixture(autouse=True)
def _short_backoff(monkeypatch):
    monkeypatch.setattr("sitemap_ssg.web.http._FIRST_BACKOFF", 0.01)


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


def moved(to, status=301):
    return status, {"Location": to}, ""


def fan(count):
    return {"/": links(*(f"p{n}" for n in range(count)))} | {f"/p{n}": PAGE for n in range(count)}


def test_one_entry_a_page(found):
    routes = {
        "/": links(
            "/",
            "/#top",
            "/index.html",
            "a-print",
            "café.html",
            "//cdn.example.com/",
            "gone",
            "mailto:a@example.com",
            "x.zip",
        ),
        "/a": html(head=canonical("/a")),
        "/a-print": html(head=canonical("/a")),
        "/caf%C3%A9.html": PAGE,
    }
    site = found(routes)
    assert site.listed == ["", "a", "caf%C3%A9.html"]
    assert site.reasons == {"a-print": "canonical", "gone": "http-error"}
    assert f"gone (HTTP 404, linked from {site.url})" in site.result.warnings[0]
    assert sorted(site.paths) == sorted([*routes, "/gone", "/robots.txt"])


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("keep", ["", "list?sort=a", "list?sort=b", "x"]),
        ("strip", ["", "list", "x"]),
        ("skip", ["", "x"]),
    ],
)
def test_queries(found, query, expected):
    routes = {
        "/": links("list?sort=a", "list?sort=b&PHPSESSID=1", "x?utm_source=y"),
        "*": PAGE,
        "/robots.txt": "",
    }
    assert found(routes, query=query).listed == expected


def test_it_stays_in_the_typed_folder(found):
    assert found({"/": moved("/en/"), "/en/": links("/de/"), "/de/": PAGE}).listed == ["de/", "en/"]
    site = found(
        {"/v1.2": moved("/v1.2/"), "/v1.2/": links("a", "/", "/v1.20/"), "*": PAGE}, "v1.2"
    )
    assert site.listed == ["v1.2/", "v1.2/a"]
    assert "/" not in site.paths


def test_it_moves_to_the_host_that_the_start_redirects_to(serve):
    real = serve({"/": links("a"), "/a": PAGE})
    typed = serve({"/": moved(real.url)})
    result = crawl(typed.url.replace("//", "//user:secret@"))
    assert listed(result, real.url) == ["", "a"]
    assert all("Authorization" in headers for _, headers, _ in typed.seen)
    assert not any("Authorization" in headers for _, headers, _ in real.seen)


def test_redirects_and_spellings(found):
    routes = {
        "/": links("old", "loop", "away", "self", "bucket/index.html", "named/", "dead"),
        "/old": moved("/new"),
        "/new": PAGE,
        "/loop": moved("/loop2"),
        "/loop2": moved("/loop"),
        "/away": moved("https://elsewhere.example/"),
        "/self": moved("/self"),
        "/bucket/index.html": PAGE,
        "/named/": moved("/named/index.html"),
        "/named/index.html": PAGE,
        "/dead": html(head=canonical("/nowhere")),
    }
    site = found(routes)
    assert site.listed == ["", "bucket/index.html", "dead", "named/index.html", "new"]
    assert site.reasons == dict.fromkeys(["old", "loop", "loop2"], "redirect") | {
        "away": "off-site",
        "self": "http-error",
        "nowhere": "http-error",
    }
    assert {entry.url[len(site.url) :]: entry.priority for entry in site.result}["new"] == 0.8


def test_robots_and_directives(found):
    routes = {
        "/robots.txt": "User-agent: *\nDisallow: /private",
        "/": links("private", "noindex", "nofollow", "header", "bing", "excluded"),
        "/noindex": html(links("behind-noindex"), NOINDEX),
        "/nofollow": (200, {"X-Robots-Tag": "nofollow"}, links("behind-nofollow")),
        "/header": (200, {"X-Robots-Tag": "bingbot: index, googlebot: noindex"}, PAGE),
        "/bing": (200, {"X-Robots-Tag": "bingbot: noindex, nofollow"}, PAGE),
        "*": PAGE,
    }
    site = found(routes, exclude="excluded")
    assert site.listed == ["", "behind-noindex", "bing", "nofollow"]
    assert site.reasons == {
        "private": "robots",
        "noindex": "noindex",
        "header": "noindex",
        "excluded": "excluded",
    }
    assert not {"/private", "/excluded"} & set(site.paths)
    assert "private" in found(routes, respect_robots=False).listed


def test_link_headers(serve):
    both = '</>; rel="alternate"; hreflang="en", </fr>; rel=alternate; hreflang=fr'
    server = serve({"/": (200, {"Link": both}, links("a.pdf")), "/fr": (200, {"Link": both}, PAGE)})
    server.routes["/a.pdf"] = 200, PDF[1] | {"Link": '</>; rel="canonical"'}, ""
    sitemap(server.url)
    assert hreflang("sitemap.xml", server.url) == dict.fromkeys(["", "fr"], {"en": "", "fr": "fr"})  # noqa: RUF024
    assert paths("sitemap.xml", server.url) == ["", "fr"]


def endless(request, content_type="text/html"):
    request.send_response(200)
    request.send_header("Content-Type", content_type)
    request.end_headers()
    for _ in range(10_000):
        request.wfile.write(b"x" * 65536)


def test_documents_go_by_type_and_are_not_downloaded(found):
    routes = {
        "/": links("paper", "get", "big.pdf", "data.json"),
        "/paper": moved("/files/paper"),
        "/files/paper": PDF,
        "/get": (200, {"Content-Type": "text/csv", "Content-Disposition": "attachment"}, "a"),
        "/big.pdf": lambda request: endless(request, "application/pdf"),
        "/data.json": (200, {"Content-Type": "application/json"}, "{}"),
    }
    assert found(routes).listed == ["", "big.pdf", "files/paper", "get"]
    assert found(routes, doc_types="json").listed == ["", "data.json"]


def test_link_options(found):
    routes = {
        "/": '<iframe src="frame.html"></iframe><form action="form"></form>'
        + links("a.php", "b/?x", "c.png"),
        "*": PAGE,
    }
    assert found(routes).listed == ["", "a.php", "b/?x", "frame.html"]
    assert found(routes, html_only=True).listed == ["", "frame.html"]
    assert found(routes, link_attrs="action,src").listed == ["", "form", "frame.html"]
    assert found(routes, skip_extensions=".php, html").listed == ["", "b/?x", "c.png"]


def test_dates_from_headers(serve):
    def stamped(seconds):
        return lambda request: (200, {"Last-Modified": formatdate(seconds, usegmt=True)}, PAGE)

    routes = fan(50) | {f"/p{n}": stamped(1_700_000_000 + n // 25) for n in range(50)}
    server = serve(routes | {"/p0": stamped(1_600_000_000), "/p1": stamped(None)})
    sitemap(server.url)
    assert {
        page: day for page, day in field("sitemap.xml", "lastmod", server.url).items() if day
    } == {"p0": "2020-09-13T12:26:40Z"}


@pytest.mark.parametrize(
    "answer",
    [
        lambda request: links(f"/?month={int(request.path.partition('=')[2] or 0) + 1}"),
        lambda request: links("deeper/"),
        lambda request: (
            links("/r0") if request.path == "/" else moved(f"/r{int(request.path[2:]) + 1}")
        ),
    ],
)
def test_an_endless_space_is_cut(found, answer):
    site = found({"*": answer, "/robots.txt": ""})
    assert len(site.paths) <= limits.CRAWL_CLICKS + 2
    assert "cut the crawl" in site.result.warnings[0]
    assert site.url in site.result.warnings[0]


def test_an_endless_answer_is_cut(found):
    site = found({"/": links("big"), "/big": endless})
    assert site.reasons == {"big": "limit"}
    assert "64 MB" in site.result.warnings[0]


@pytest.mark.parametrize(("flag", "requests"), [("-u", 5), ("--max-requests", 5)])
def test_a_limit_that_the_user_set_publishes_and_says_so(serve, flag, requests):
    server = serve(fan(30))
    sitemap(server.url)
    server.seen.clear()
    assert "limit that you set" in sitemap(server.url, flag, 5).stderr
    assert paths("sitemap.xml", server.url) == ["", "p0", "p1", "p2", "p3"]
    assert len(server.paths) == requests + 1


def test_depth_is_clicks(found):
    site = found({"/": links("x/y/z"), "/x/y/z": links("/b"), "/b": PAGE}, max_depth=1)
    assert (site.listed, site.reasons) == (["", "x/y/z"], {"b": "limit"})


@pytest.mark.parametrize(
    ("routes", "flags", "cause"),
    [
        ({"/": html(head=NOINDEX)}, [], "1 noindex"),
        ({"/": (500, {}, "")}, [], "start page"),
        ({"/": moved("/")}, [], "redirects"),
        ({"/": PAGE, "/robots.txt": (503, {}, "")}, [], "robots.txt"),
        ({"/": PAGE, "/robots.txt": "User-agent: *\nDisallow: /"}, [], "--no-respect-robots"),
        (fan(10) | {"/p0": (500, {}, "")}, [], "over 5%"),
        (fan(10) | {"/p0": lambda request: sleep(2)}, ["--time-limit", "0.5"], "time limit"),
        (fan(3) | {"/p0": lambda request: sleep(2)}, ["--timeout", "0.3"], "--timeout"),
    ],
)
def test_a_failed_crawl_keeps_the_old_sitemap(serve, routes, flags, cause):
    write(".", {"sitemap.xml": "old"})
    assert cause in sitemap("crawl", serve(routes).url, *flags, status=1).stderr
    assert Path("sitemap.xml").read_text() == "old"


def test_an_outage_does_not_shrink_the_sitemap(serve):
    dated = '<meta property="article:modified_time" content="2024-01-02">'
    server = serve(
        fan(40)
        | {
            "/p0": html(links("behind", "behind.pdf") + '<img src="i.png">', dated),
            "/behind": PAGE,
            "/behind.pdf": PDF,
        }
    )
    sitemap(server.url, "--state", "state.txt")
    before = Path("sitemap.xml").read_bytes()
    server.routes["/p0"] = 503, {}, ""
    server.seen.clear()
    assert "kept the previous entry" in sitemap(server.url, "--state", "state.txt").stderr
    assert Path("sitemap.xml").read_bytes() == before
    assert server.paths.count("/p0") == 4
    del server.routes["/p0"]
    sitemap(server.url)
    assert len(paths("sitemap.xml")) == 40


def test_losing_half_the_site_needs_force(serve):
    server = serve(fan(25))
    sitemap(server.url)
    server.routes |= {f"/p{n}": (403, {}, "") for n in range(20)}
    assert "--force" in sitemap(server.url, status=1).stderr
    assert len(paths("sitemap.xml")) == 26
    sitemap(server.url, "--force")
    assert len(paths("sitemap.xml")) == 6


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


def test_ctrl_c_publishes_nothing(serve):
    server = serve(fan(500))
    with subprocess.Popen(
        [*COMMAND, server.url, "--delay", "0.05"], stderr=subprocess.PIPE
    ) as process:
        eventually(lambda: len(server.seen) > 3)
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.communicate(timeout=30)[1]
    assert (process.returncode, list(Path().iterdir())) == (130, [])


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


def test_a_preview_is_published_under_another_address(serve):
    live = BASE + "docs/"
    server = serve({"/b.html": html(head=canonical(live + "b"))})
    server.routes["/"] = html(
        links("a/", live + "b.html") + f'<img src="{server.url}i.png">', canonical(live)
    )
    server.routes["/a/"] = html(head=canonical(server.url + "a/"))
    result = crawl(server.url, base_url=live)
    assert listed(result, live) == ["", "a/", "b"]
    assert result.entries[0].images[0].url == live + "i.png"
    assert result.warnings == []


def test_the_library_inside_an_event_loop(serve):
    server, seen = serve(fan(3) | {"/p0": links("a.pdf"), "/a.pdf": PDF}), []

    async def notebook():
        return crawl(server.url, on_entry=lambda entry: seen.append((entry.url, len(server.seen))))

    asyncio.run(notebook())
    assert sorted(url for url, _ in seen) == [
        server.url + path for path in ("", "a.pdf", "p0", "p1", "p2")
    ]
    assert seen[0][1] < len(server.seen)
    with pytest.raises(SitemapError, match="404"):
        crawl(server.url + "gone/")


def test_a_found_config_does_not_apply_to_a_url(serve):
    write(".", {"sitemap.yml": "exclude: p0"})
    url = serve(fan(1)).url
    assert len(sitemap(url, "-o", "-", "-f", "txt").stdout.split()) == 2
    assert len(sitemap(url, "-o", "-", "-f", "txt", "--config", "sitemap.yml").stdout.split()) == 1


@needs("nginx")
def test_dir_and_crawl_agree_behind_nginx(tmp_path):
    shutil.copytree(
        ROOT / "examples/static-site", "site", ignore=shutil.ignore_patterns("sitemap.xml")
    )
    more = links(
        "old/",
        "404.html",
        "q&amp;a é.html",
        "f/a.pdf",
        "sub/index.html",
        "sub",
        "guide/print.html",
        "tmp/x.html",
    )
    write(
        "site",
        {
            "q&a é.html": PAGE,
            "f/a.pdf": "%PDF",
            "sub/index.html": PAGE,
            "tmp/x.html": PAGE,
            "search.html": html(more, NOINDEX),
        },
    )
    write(
        "site",
        {
            "guide/install/index.html": links("/f/a.pdf"),
            "robots.txt": "User-agent: *\nDisallow: /tmp/",
        },
    )
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    temporary = "".join(
        f"{kind}_temp_path tmp;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    alone = "daemon off; master_process off; pid pid;"
    types = "types { text/html html; application/pdf pdf; }"
    server = f"server {{ listen 127.0.0.1:{port}; root site; }}"
    write(
        ".",
        {
            "nginx.conf": f"{alone} events {{}} http {{ access_log off; {temporary} {types} {server} }}"
        },
    )
    with subprocess.Popen(
        ["nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "error.log"]
    ) as nginx:
        try:
            eventually(Path("pid").exists)
            crawled = crawl(f"http://127.0.0.1:{port}", base_url=BASE)
        finally:
            nginx.terminate()
    assert (
        listed(crawled)
        == listed(scan_dir("site"))
        == ["", "f/a.pdf", "guide/", "guide/install/", "q&a%20%C3%A9.html", "sub/"]
    )


@pytest.mark.parametrize("style", ["clean", "bare"])
def test_an_outage_under_another_url_style(serve, style):
    names = [f"p{n}.html" for n in range(30)]
    server = serve(
        {f"/{name}": PAGE for name in names}
        | {
            "/": links(*names),
            "/p1.html": links("deep.html", "d/"),
            "/deep.html": PAGE,
            "/d/": PAGE,
        }
    )
    sitemap(server.url, "--url-style", style)
    before = paths("sitemap.xml")
    server.routes["/p1.html"] = 503, {}, ""
    assert "broken link" not in sitemap(server.url, "--url-style", style).stderr
    assert paths("sitemap.xml") == before


@pytest.mark.parametrize("flags", [["-z"], ["-d", "1"]])
def test_no_flag_turns_off_the_guard_against_loss(serve, flags):
    server = serve(fan(25) | {"/p24": links("deeper")})
    sitemap(server.url)
    server.routes |= {f"/p{n}": (403, {}, "") for n in range(20)}
    assert "--force" in sitemap(server.url, *flags, status=1).stderr


@pytest.mark.parametrize("start", ["docs", "docs/"])
def test_a_folder_that_is_served_without_its_slash(found, start):
    routes = {"/docs": links("/docs/a", "/docs2", "/"), "/docs/": moved("/docs", 308), "*": PAGE}
    assert found(routes, start).listed == ["docs", "docs/a"]


def test_escaped_and_bare_characters_are_different_urls(found):
    assert len(found({"/": links("t?q=c++", "t?q=c%2B%2B", "x/y", "x%2Fy"), "*": PAGE}).listed) == 5
