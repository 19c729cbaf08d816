"""Writing each format."""

from datetime import date

import feedparser
import lxml.html
import pytest

from samples import scan
from sitemap_ssg import Sitemap, Video, read
from support import BASE, html, locs


def test_an_ampersand_is_escaped_in_xml_only():
    result = scan({"q&a.html": html()})
    assert b"/q&amp;a.html<" in result.write().files[0].read_bytes()
    assert result.write(format="txt").files[0].read_text() == BASE + "q&a.html\n"


NASTY = "<script>alert(1)</script> ]]> & 😀 \x01\x0b end"
CLEANED = "<script>alert(1)</script> ]]> & 😀  end"


def filled():
    result = Sitemap(BASE)
    video = Video(BASE + "t.png", NASTY, NASTY, BASE + "v.mp4", duration=5)
    result.add(
        "a/b?x=1&y=2", title=NASTY, lastmod=date(2024, 3, 1), videos=[video], images=["i.png"]
    )
    result.add("undated")
    return result


@pytest.mark.parametrize(
    ("format", "version"), [("rss", "rss20"), ("atom", "atom10"), ("mrss", "rss20")]
)
def test_feeds(format, version):
    [path] = filled().write(format=format).files
    feed = feedparser.parse(path.read_bytes())
    assert (path.name, feed.version, feed.bozo) == (f"sitemap.{format}", version, False)
    assert [item.link for item in feed.entries] == [BASE + "a/b?x=1&y=2", BASE + "undated"]
    first, undated = read(path)
    assert first.title == CLEANED
    assert undated.lastmod == (first.lastmod if format == "atom" else None)
    assert [video.title for video in first.videos] == ([CLEANED] if format == "mrss" else [])


def test_titles_stay_text_in_html_and_xml():
    page = lxml.html.parse(filled().write(format="html").files[0])
    assert page.find(".//script") is None
    assert [(link.get("href"), link.text) for link in page.iterfind(".//details/ul/li/a")] == [
        (BASE + "a/b?x=1&y=2", CLEANED)
    ]
    assert len(locs(filled().write().files[0])) == 2


@pytest.mark.parametrize(("width", "is_phone"), [(1280, False), (390, False), (390, True)])
def test_the_stylesheet_renders(browser, serve, width, is_phone):
    size = {"width": width, "height": 844}
    browser = browser.context.browser.new_page(viewport=size, is_mobile=is_phone)
    filled().write("site/sitemap.xml", style=True)
    assert len(locs("site/sitemap.xml")) == 2
    browser.goto(serve("site").url + "sitemap.xml")
    assert browser.evaluate("getComputedStyle(document.querySelector('url')).display") == "flex"
    font = "parseFloat(getComputedStyle(document.querySelector('loc')).fontSize)"
    assert 15 <= browser.evaluate(f"{font} * visualViewport.scale") <= 18
