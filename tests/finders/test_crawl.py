"""What a crawl visits and finds, on real servers on loopback."""

from email.utils import formatdate

import pytest

from samples import BREWING, NOT_FOUND, PDF, PICKING, STORING, fan, moved, own_text, prose
from sitemap_ssg import crawl, limits
from support import BASE, canonical, field, hreflang, html, links, listed, noon, paths, sitemap

pytestmark = pytest.mark.usefixtures("short_backoff")


def pages_asked(server):
    return [path for path in server.paths if not path.startswith(("/robots.txt", "/sitemap"))]


def test_one_entry_a_page(found):
    hrefs = "/ /#top /index.html a-print café.html //cdn.example.com/ gone mailto:a@example.com"
    routes = {
        "/": links(*hrefs.split(), "x.zip"),
        "/a": html(head=canonical("/a")),
        "/a-print": html(head=canonical("/a")),
        "/caf%C3%A9.html": html(),
    }
    site = found(routes)
    assert site.listed == ["", "a", "caf%C3%A9.html"]
    assert site.reasons == {"a-print": "canonical", "gone": "http-error"}
    assert f"gone (HTTP 404, linked from {site.url})" in site.result.warnings[0]
    assert sorted(pages_asked(site)) == sorted([*routes, "/gone"])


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
        "*": own_text,
        "/robots.txt": "",
    }
    assert found(routes, query=query).listed == expected


def test_it_stays_in_the_typed_folder(found):
    assert found({"/": moved("/en/"), "/en/": links("/de/"), "/de/": html()}).listed == [
        "de/",
        "en/",
    ]
    site = found(
        {"/v1.2": moved("/v1.2/"), "/v1.2/": links("a", "/", "/v1.20/"), "*": own_text}, "v1.2"
    )
    assert site.listed == ["v1.2/", "v1.2/a"]
    assert "/" not in site.paths


def test_it_moves_to_the_host_that_the_start_redirects_to(serve):
    real = serve({"/": links("a"), "/a": html()})
    typed = serve({"/": moved(real.url)})
    assert listed(crawl(typed.url), real.url) == ["", "a"]
    typed.seen.clear()
    result = crawl(typed.url.replace("//", "//user:secret@"), base_url=real.url)
    assert listed(result, real.url) == ["", "a"]
    assert all("Authorization" in headers for _, headers, _ in typed.seen)
    assert not any("Authorization" in headers for _, headers, _ in real.seen)


def test_redirects_and_spellings(found):
    routes = {
        "/": links("old", "loop", "away", "self", "bucket/index.html", "named/", "dead"),
        "/old": moved("/new"),
        "/new": html(),
        "/loop": moved("/loop2"),
        "/loop2": moved("/loop"),
        "/away": moved("https://elsewhere.example/"),
        "/self": moved("/self"),
        "/bucket/index.html": html(),
        "/named/": moved("/named/index.html"),
        "/named/index.html": html(),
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


def test_link_headers(serve):
    both = '</>; rel="alternate"; hreflang="en", </fr>; rel=alternate; hreflang=fr'
    server = serve(
        {"/": (200, {"Link": both}, links("a.pdf")), "/fr": (200, {"Link": both}, html())}
    )
    server.routes["/a.pdf"] = 200, PDF[1] | {"Link": '</>; rel="canonical"'}, ""
    sitemap(server.url)
    versions = {"en": "", "fr": "fr"}
    assert hreflang("sitemap.xml", server.url) == {"": versions, "fr": versions}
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
        "*": own_text,
    }
    assert found(routes).listed == ["", "a.php", "b/?x", "frame.html"]
    assert found(routes, html_only=True).listed == ["", "frame.html"]
    assert found(routes, link_attrs="action,src").listed == ["", "form", "frame.html"]
    assert found(routes, skip_extensions=".php, html").listed == ["", "b/?x", "c.png"]


def test_dates_from_headers(serve):
    def stamped(seconds):
        return lambda request: (200, {"Last-Modified": formatdate(seconds, usegmt=True)}, html())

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
    site = found(
        {
            "*": lambda request: NOT_FOUND if "sitemap" in request.path else answer(request),
            "/robots.txt": "",
        }
    )
    assert len(pages_asked(site)) <= limits.CRAWL_CLICKS + 1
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
    assert len(pages_asked(server)) == requests


def test_depth_is_clicks(found):
    site = found({"/": links("x/y/z"), "/x/y/z": links("/b"), "/b": html()}, max_depth=1)
    assert (site.listed, site.reasons) == (["", "x/y/z"], {"b": "limit"})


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


@pytest.mark.parametrize("start", ["docs", "docs/"])
def test_a_folder_that_is_served_without_its_slash(found, start):
    routes = {
        "/docs": links("/docs/a", "/docs2", "/"),
        "/docs/": moved("/docs", 308),
        "*": own_text,
    }
    assert found(routes, start).listed == ["docs", "docs/a"]


def test_escaped_and_bare_characters_are_different_urls(found):
    assert (
        len(found({"/": links("t?q=c++", "t?q=c%2B%2B", "x/y", "x%2Fy"), "*": own_text}).listed)
        == 5
    )


@pytest.mark.parametrize(
    "shortcut",
    [moved("/storing"), prose(f"For printing. {STORING}", head=canonical("/storing"))],
    ids=["redirect", "canonical"],
)
def test_the_shorter_click_path_counts_though_it_is_found_later(found, shortcut):
    routes = {
        "/": prose(BREWING, links("picking", "shortcut")),
        "/picking": prose(PICKING, links("storing")),
        "/shortcut": shortcut,
        "/storing": prose(STORING),
    }
    site = found(routes)
    priorities = {entry.url.removeprefix(site.url): entry.priority for entry in site.result}
    assert priorities == {"": 1.0, "picking": 0.8, "storing": 0.8}
    assert found(routes, max_depth=1).listed == ["", "picking", "storing"]


@pytest.mark.parametrize(
    "stamp",
    [
        "Thu, 01 Jan 1970 00:00:00 GMT",
        "Thu, 01 Jan 1970 00:00:01 GMT",
        "Tue, 01 Jan 1980 00:00:00 GMT",
    ],
)
def test_the_file_time_of_a_reproducible_build_is_no_date(serve, stamp):
    home = 200, {"Last-Modified": "Thu, 05 Jan 2023 12:00:00 GMT"}, prose(BREWING, links("a"))
    server = serve({"/": home, "/a": (200, {"Last-Modified": stamp}, prose(STORING))})
    sitemap("crawl", server.url)
    assert field("sitemap.xml", "lastmod", server.url) == {"": noon("2023-01-05"), "a": None}


@pytest.mark.parametrize(
    ("content_type", "head", "encoding", "asked"),
    [
        ("text/html; charset=iso-8859-1", "", "latin-1", "%E9"),
        ("text/html", '<meta charset="latin1">', "latin-1", "%E9"),
        ("text/html; charset=utf-8", "", "utf-8", "%C3%A9"),
    ],
)
def test_a_query_is_sent_in_the_encoding_of_its_page(found, content_type, head, encoding, asked):
    home = 200, {"Content-Type": content_type}, html(links("é?x=é"), head).encode(encoding)
    site = found({"/": home, f"/%C3%A9?x={asked}": html()})
    assert (site.listed, site.result.warnings) == (["", f"%C3%A9?x={asked}"], [])


def test_cloudflares_own_links_are_not_followed(found):
    home = links("/cdn-cgi/l/email-protection#1f7e", "/docs/cdn-cgi/")
    site = found({"/": home, "/docs/cdn-cgi/": html()})
    assert (site.listed, site.result.warnings) == (["", "docs/cdn-cgi/"], [])


@pytest.mark.parametrize("shop", ["/", "/shop/"])
def test_no_session_id_is_published(found, shop):
    def page(request):
        has_cookie = "osCsid=k3j2h4" in request.headers.get("Cookie", "")
        query = "" if has_cookie else "?osCsid=k3j2h4"
        cookie = {} if has_cookie else {"Set-Cookie": f"osCsid=k3j2h4; Path={shop}"}
        return 200, cookie, html(request.path + links(f"a{query}", f"b{query}"))

    site = found({"/": links("shop/")} | {shop + name: page for name in ("", "a", "b")})
    assert site.listed[-2:] == [shop[1:] + "a", shop[1:] + "b"]
    assert "osCsid" not in str(site.paths)


def test_two_languages_deployed_a_minute_apart_have_no_dates(serve):
    routes = {
        f"/{language}/{number}": (200, {"Last-Modified": formatdate(moment, usegmt=True)}, html())
        for language, moment in (("en", 1_700_000_000), ("fr", 1_700_000_065))
        for number in range(12)
    }
    server = serve(routes | {"/": links(*routes)})
    sitemap(server.url)
    assert set(field("sitemap.xml", "lastmod").values()) == {None}
