"""At which spelling of its address a page is listed."""

import pytest

from samples import scan
from support import BASE, canonical, html, links, listed, pages

MATERIAL = '<meta name="generator" content="mkdocs-material-9">'


@pytest.mark.parametrize(
    ("hrefs", "expected"),
    [
        (["/a", "c/"], ["", "a", "b", "c/"]),
        (["a#top", "https://elsewhere.example/b.html"], ["", "a", "b", "c/"]),
        (["/a", "b.html"], ["", "a.html", "b.html", "c/"]),
        (["/a/"], ["", "a.html", "b.html", "c/"]),
        (["/c", "/gone"], ["", "a.html", "b.html", "c/"]),
    ],
)
def test_the_home_pages_links_tell_whether_html_is_dropped(hrefs, expected):
    files = pages("a.html", "b.html", "c/index.html") | {"index.html": html(links(*hrefs))}
    assert listed(scan(files)) == expected
    assert listed(scan({}, url_style="as-built")) == ["", "a.html", "b.html", "c/"]


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        (None, ["", "b/", "docs/a", "v1.2.html", "x.pdf"]),
        ("clean", ["", "b", "docs/a/", "v1.2", "x.pdf"]),
        ("bare", ["", "b", "docs/a", "v1.2", "x.pdf"]),
        ("slash", ["", "b/", "docs/a/", "v1.2/", "x.pdf"]),
    ],
)
def test_a_style_overrules_the_canonical_links_slash(style, expected):
    files = {
        "index.html": html(links("x.pdf")),
        "docs/a/index.html": html(head=canonical(BASE + "docs/a")),
        "b.html": html(head=canonical(BASE + "b/")),
        "v1.2.html": html(),
        "x.pdf": "%PDF",
    }
    assert listed(scan(files, url_style=style)) == expected


def test_a_style_that_materials_navigation_cannot_match():
    files = {name: html(head=MATERIAL) for name in ("index.html", "a/index.html")}
    assert scan(files, url_style="clean").warnings == []
    assert "instant navigation" in scan(files, url_style="bare").warnings[0]
