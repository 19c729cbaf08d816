"""robots.txt and robots directives."""

import pytest
from hypothesis import given

from samples import own_text
from sitemap_ssg import crawl
from sitemap_ssg.web import robots
from sitemap_ssg.web.robots_txt import Robots
from strategies import soup
from support import BASE, NOINDEX, html, json_ld, links

pytestmark = pytest.mark.usefixtures("short_backoff")


def test_robots_and_directives(found):
    routes = {
        "/robots.txt": "User-agent: *\nDisallow: /private",
        "/": links("private", "noindex", "nofollow", "header", "bing", "excluded"),
        "/noindex": html(links("behind-noindex"), NOINDEX),
        "/nofollow": (200, {"X-Robots-Tag": "nofollow"}, links("behind-nofollow")),
        "/header": (200, {"X-Robots-Tag": "bingbot: index, googlebot: noindex"}, html()),
        "/bing": (200, {"X-Robots-Tag": "bingbot: noindex, nofollow"}, html()),
        "*": own_text,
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


DIRECTIVES = ["noindex", "none", "googlebot", "unavailable_after:", "2020-01-01"]
LINES = ["User-agent: *\n", "Disallow: ", "Crawl-delay: "]


@given(soup(*DIRECTIVES, *LINES, ",", ":", " ", "*", "%", "//[", "\n"))
def test_fuzz_robots(text):
    assert robots.says([robots.header_directives("noindex, " + text)], "noindex")
    assert robots.has_expired([text]) in (True, False)
    rules = Robots(text.encode())
    assert rules.allows(BASE) in (True, False)
    assert rules.crawl_delay("bot") >= 0


@pytest.mark.parametrize(("agent", "is_news"), [("Googlebot-News", False), ("bingbot", True)])
def test_a_header_can_keep_a_page_out_of_the_news_alone(found, agent, is_news):
    article = {
        "@type": "NewsArticle",
        "publisher": "Tea",
        "headline": "A",
        "datePublished": "2020-01-02",
    }
    page = 200, {"X-Robots-Tag": f"{agent}: noindex"}, html(head=json_ld(article))
    [entry] = found({"/": page}, news=True).result
    assert bool(entry.news) == is_news


@pytest.mark.parametrize("respects", [True, False])
def test_a_nofollow_link_with_a_query_is_not_requested(serve, respects):
    hrefs = ["/?do=edit", "/plain", "/tea?utm_source=a", "/list?page=2", "/linked?a=b"]
    marked = "".join(f'<a rel="noopener NoFollow" href="{href}">Link</a>' for href in hrefs)
    server = serve({"/": html(marked), "/plain": links("/linked?a=b"), "*": own_text})
    crawl(server.url, respect_robots=respects)
    assert ("/?do=edit" in server.paths) != respects
    assert {"/plain", "/tea", "/list?page=2", "/linked?a=b"} <= set(server.paths)


@pytest.mark.parametrize(
    ("head", "more", "query", "expected"),
    [
        ("", links("/a?id=b"), "keep", "/a?id=b"),
        ('<link rel="alternate" hreflang="de" href="/a?id=b">', "", "keep", "/a?id=b"),
        ("", "", "strip", "/a"),
    ],
)
def test_a_nofollow_link_bars_no_other_way_to_its_page(serve, head, more, query, expected):
    server = serve(
        {"/": html(f'<a rel="nofollow" href="/a?id=b">A</a>{more}', head), "*": own_text}
    )
    crawl(server.url, query=query)
    assert expected in server.paths
