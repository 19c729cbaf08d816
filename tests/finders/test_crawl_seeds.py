"""The site's own sitemaps, as seeds of a crawl and as evidence."""

import gzip
import json
import re
from datetime import UTC, datetime
from pathlib import Path

import pytest

from samples import BREWING, NOT_FOUND, PICKING, SERVING, STORING, fan, moved, prose
from sitemap_ssg import crawl
from support import (
    BASE,
    NOINDEX,
    field,
    hreflang,
    html,
    index,
    links,
    listed,
    pages,
    paths,
    reasons,
    sitemap,
    urlset,
    write,
)

pytestmark = pytest.mark.usefixtures("short_backoff")


def dated(url, day):
    return f"<loc>{url}</loc><lastmod>{day}</lastmod>"


@pytest.fixture
def server(serve):
    """A site whose sitemap dates a linked page, and lists one that nothing links to."""
    server = serve(
        {
            "/": prose(BREWING, links("linked")),
            "/linked": prose(STORING),
            "/orphan": prose(PICKING, links("orphan", "behind")),
            "/behind": prose(SERVING),
        }
    )
    server.routes["/sitemap.xml"] = urlset(
        dated(server.url + "linked", "2021-02-03"), dated(server.url + "orphan", "2022-03-04")
    )
    return server


def test_seeds_are_crawled_dated_and_marked(server):
    said = sitemap(server.url, "-v", "--report", "r.json").stderr
    assert field("sitemap.xml", "lastmod", server.url) == {
        "": None,
        "behind": None,
        "linked": "2021-02-03",
        "orphan": "2022-03-04",
    }
    rows = json.loads(Path("r.json").read_text())["listed"]
    assert [(row["url"], row["linked"]) for row in rows if "linked" in row] == [
        (server.url + "orphan", False)
    ]
    assert re.search(r"orphan  2022-03-04 \(sitemap\): .*  \(nothing links to it\)", said)
    assert listed(crawl(server.url, sitemap_seeds=False), server.url) == ["", "linked"]


@pytest.mark.parametrize("way", ["robots", "index", "gzip", "language"])
def test_where_sitemaps_are_found(server, way):
    theirs = server.routes.pop("/sitemap.xml")
    server.routes |= {
        "robots": {"/robots.txt": "Sitemap: /maps/a.xml", "/maps/a.xml": theirs},
        "index": {"/sitemap_index.xml": index(server.url + "a.xml"), "/a.xml": theirs},
        "gzip": {"/sitemap.xml.gz": gzip.compress(theirs.encode())},
        "language": {"/": links("fr/"), "/fr/": html(), "/fr/sitemap.xml": theirs},
    }[way]
    for obeys in (True, False):
        assert "orphan" in listed(crawl(server.url, respect_robots=obeys), server.url)


def test_seeds_obey_scope_rules_and_limits(serve):
    server = serve({"/robots.txt": "User-agent: *\nDisallow: /docs/barred"})
    server.routes |= {"/docs/": links("a"), "/docs/a": html(links("deep")), "/docs/deep": html()}
    server.routes |= {"/docs/hidden": html(head=NOINDEX), "/docs/old": moved("/docs/a")}
    names = "barred excluded hidden old gone deep i.png ../outside".split()
    server.routes["/sitemap.xml"] = urlset(*(f"{server.url}docs/{name}" for name in names))
    base = server.url + "docs/"
    result = crawl(base, exclude="excluded")
    assert listed(result, base) == ["", "a", "deep"]
    assert reasons(result, base) == {
        "barred": "robots",
        "excluded": "excluded",
        "hidden": "noindex",
        "old": "redirect",
        "gone": "http-error",
    }
    assert not {"/outside", "/docs/barred", "/docs/excluded", "/docs/i.png"} & set(server.paths)
    for limit in ({"max_depth": 1}, {"max_urls": 2}, {"max_requests": 2}):
        assert listed(crawl(base, **limit), base) == ["", "a"]


def test_a_preview_serves_the_sitemaps_that_it_names_by_their_public_address(serve):
    public = serve({})
    both = "".join(
        f'<xhtml:link rel="alternate" hreflang="{code}" href="{public.url}{code}"/>'
        for code in ("de", "fr")
    )
    server = serve({"/": links("de.html"), "/de.html": html(), "/fr.html": html()})
    server.routes["/robots.txt"] = f"Sitemap: {public.url}all.xml"
    server.routes["/all.xml"] = index(public.url + "a.xml")
    server.routes["/a.xml"] = urlset(*(f"<loc>{public.url}{to}</loc>{both}" for to in ("de", "fr")))
    sitemap(server.url, "--base-url", public.url)
    versions = {"de": "de.html", "fr": "fr.html"}
    assert hreflang("sitemap.xml", public.url) == {"de.html": versions, "fr.html": versions}
    assert public.seen == []


def test_the_time_of_the_request_is_no_date(server):
    server.routes["/sitemap.xml"] = urlset(dated(server.url, datetime.now(UTC).isoformat()))
    assert crawl(server.url).entries[0].lastmod is None


@pytest.mark.slow
@pytest.mark.parametrize("state", [[], ["--state", "state.txt"]])
@pytest.mark.parametrize(
    "trouble",
    [
        {"/sitemap.xml": (503, {}, "")},
        {"/sitemap.xml": (403, {}, "")},
        {"/sitemap.xml": ""},
        {"/sitemap.xml": index("a.xml"), "/a.xml": (500, {}, "")},
        {"/orphan": (503, {}, "")},
        {"/linked": (403, {}, "")},
    ],
    ids=str,
)
def test_what_a_sitemap_gave_outlasts_an_outage(server, trouble, state):
    server.routes |= fan(40) | {"/p0": html(links("linked"))}
    routes = dict(server.routes)
    sitemap(server.url, *state)
    before = Path("sitemap.xml").read_text()
    for tonight in (routes | trouble, routes):
        server.routes = tonight
        sitemap(server.url, *state)
        assert Path("sitemap.xml").read_text() == before


@pytest.mark.parametrize("style", ["as-built", "slash"])
def test_our_own_live_sitemap_keeps_only_what_it_took(server, style):
    def crawl_and_publish():
        sitemap(server.url, "--url-style", style)
        server.routes["/sitemap.xml"] = Path("sitemap.xml").read_bytes()
        return [path.rstrip("/") for path in paths("sitemap.xml", server.url)]

    assert crawl_and_publish() == crawl_and_publish() == ["", "behind", "linked", "orphan"]
    assert set(field("sitemap.xml", "lastmod").values()) == {None}
    server.routes["/"] = prose(BREWING)
    assert crawl_and_publish() == ["", "behind", "orphan"]
    server.routes["/orphan"] = NOT_FOUND
    assert crawl_and_publish() == [""]


def test_a_page_that_their_sitemap_drops_goes(server):
    sitemap(server.url)
    server.routes["/sitemap.xml"] = urlset(server.url)
    sitemap(server.url)
    assert paths("sitemap.xml", server.url) == ["", "linked"]


def test_the_sitemap_of_a_built_folder_seeds_a_crawl(serve):
    sitemap("dir", write("site", pages("index.html", "orphan.html")), "--base-url", BASE)
    assert listed(crawl(serve("site").url, base_url=BASE)) == ["", "orphan.html"]
