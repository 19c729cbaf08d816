"""From a page's bytes to its facts."""

from contextlib import suppress

import pytest
from hypothesis import example, given
from msgspec import structs

from samples import entry
from sitemap_ssg import SitemapError, scan_dir
from sitemap_ssg.extract.html import Wanted, extract
from strategies import json_values, soup, url_soup
from support import BASE, NOINDEX, canonical, html, json_ld, write, xml


@pytest.mark.parametrize(
    "data",
    [
        "<title>Café €</title>".encode(),
        '<meta charset="windows-1252"><title>Café €</title>'.encode("cp1252"),
        "<title>Café €</title>".encode("utf-16"),
    ],
)
def test_text_is_what_a_browser_shows(data):
    assert entry(data).title == "Café €"


@given(json_values, soup("0", ";", ",", "url", "=", "'", " ", "/a", "//[", "."), url_soup)
def test_fuzz_pages(data, refresh, href):
    head = json_ld(data) + f'<meta http-equiv=refresh content="{refresh}">'
    body = f'<base href="{href}"><img src="{href}" width="{refresh}">'
    body += f'<a href="{href}"></a><video src="{href}">{canonical(href)}'
    assert not extract(html(body, head).encode(), Wanted(True, True, True, True)).unreadable
    with suppress(SitemapError):
        result = scan_dir(
            write("site", {"a.html": html(body, head), "b.pdf": ""}), BASE, videos=True, news=True
        )
        assert len(result) + len(result.skipped) == 2
        xml(result.write(report="report.json").files[-1])


MENU = '<nav class="menu"><ul><li><a href="a"><span>Text</span></a></li></ul></nav>'


TAGS = "<nav> </nav> <main> </main> <!-- --> <script> </script> <li>".split()


@given(soup(MENU, *TAGS, NOINDEX, "<img src=a.png>"))
@example("<!--<nav>--></nav>0")
def test_skipping_the_menu_changes_no_fact(body):
    whole, quick = (
        extract(html(body).encode(), Wanted(fingerprint=True, links=links))
        for links in (True, False)
    )
    assert quick == structs.replace(whole, links="")
