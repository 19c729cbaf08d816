"""How URLs are spelt and resolved."""

import pytest
from hypothesis import example, given

from samples import scan
from sitemap_ssg.base import urls
from strategies import url_soup
from support import BASE, html, paths


@pytest.mark.parametrize(
    ("file", "path"),
    [
        ("reindex.html", "reindex.html"),
        ("team/index.html", "team/"),
        ("index.htm", ""),
        ("LOUD.HTML", "LOUD.HTML"),
        ("q&a.html", "q&a.html"),
        ("café menu.html", "caf%C3%A9%20menu.html"),
        ("100%.html", "100%25.html"),
        ("a%20b.html", "a%2520b.html"),
        ("c#.html", "c%23.html"),
        ("[a].html", "%5Ba%5D.html"),
    ],
)
def test_a_files_url(file, path):
    scan({file: html()}).write()
    assert paths("site/sitemap.xml") == [path]


@pytest.mark.parametrize("typed", ["HTTPS://EXAMPLE.COM/Tea", "Https://example.com/Tea"])
def test_the_scheme_and_the_host_may_be_in_capitals(typed):
    assert urls.normalise(typed) == BASE + "Tea"


@given(url_soup)
@example("\x1b")
def test_urls_are_encoded_exactly_once_and_shortcuts_change_nothing(href):
    page = BASE + "a/b/c.html?q=/x"
    url = urls.resolve(page, href)
    assert url == urls._join(page, href)
    if url:
        assert urls.normalise(url) == url == urls._join(BASE, url)
