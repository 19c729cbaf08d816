"""From a page's bytes to its facts."""

from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs

from samples import entry
from sitemap_ssg import SitemapError, scan_dir
from sitemap_ssg.extract.html import Wanted, extract
from strategies import json_values, soup, url_soup
from support import BASE, NOINDEX, canonical, html, json_ld, sitemap, write, xml

EVERYTHING = Wanted(videos=True, news=True, fingerprint=True, fingerprint_v1=True)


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
    assert not extract(html(body, head).encode(), EVERYTHING).unreadable
    with suppress(SitemapError):
        result = scan_dir(
            write("site", {"a.html": html(body, head), "b.pdf": ""}), BASE, videos=True, news=True
        )
        assert len(result) + len(result.skipped) == 2
        xml(result.write(report="report.json").files[-1])


MENU = '<nav class="menu"><ul><li><a href="a"><span>Text</span></a></li></ul></nav>'


TAGS = "<nav> </nav> <main> </main> <!-- --> <script> </script> <li>".split()


FACTS = {
    "images": "images",
    "videos": "videos warnings",
    "news": "news",
    "fingerprint": "text_digest targets",
    "fingerprint_v1": "fingerprints_v1",
}


@given(
    soup(MENU, *TAGS, NOINDEX, "<img src=a.png>", "<video src=a.mp4>", "<aside>", "<nav id=main>"),
    st.sampled_from(sorted(FACTS)),
)
def test_asking_for_one_fact_changes_no_other(body, unwanted):
    data = html(body).encode()
    whole = extract(data, EVERYTHING)
    less = extract(data, structs.replace(EVERYTHING, **{unwanted: False}))
    theirs = {name: getattr(whole, name) for name in FACTS[unwanted].split()}
    assert structs.replace(less, **theirs) == whole


@pytest.mark.parametrize(
    "menu",
    [
        '<nav id="main"><a href="/">Home</a></nav>',
        '<nav><div id="content"><a href="/">Home</a></div></nav>',
        '<div role="navigation" id="main"><a href="/">Home</a></div>',
        '<h2 id="content">Content</h2>',
        '<a id="main-content"></a>',
    ],
)
def test_a_menu_a_heading_or_an_anchor_is_never_the_main_content(menu):
    page = html(f'{menu}<article><h1>a</h1><img src="a.jpg"></article>')
    write("site", {"index.html": page, "CNAME": "example.com"})
    sitemap("dir", "site", "--state", "state.txt")
    first = Path("site/sitemap.xml").read_bytes()
    assert b"a.jpg" in first
    write("site", {"unrelated.pdf": "%PDF"})
    sitemap("dir", "site", "--state", "state.txt")
    assert Path("site/sitemap.xml").read_bytes() == first
