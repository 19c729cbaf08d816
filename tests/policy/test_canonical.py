"""What a canonical link means for a page."""

from pathlib import Path

import pytest

from samples import BREWING, STORING, prose, refresh, scan
from support import BASE, canonical, html, listed, pages, reasons, sitemap, write


@pytest.mark.parametrize(
    ("file", "named", "path"),
    [
        ("a.html", "a", "a"),
        ("a.html", "a/", "a/"),
        ("a/index.html", "a", "a"),
        ("a/index.html", "a/index.html", "a/index.html"),
        ("a/index.html", "a.html", "a/"),
        ("a.html", "a/index.html", "a.html"),
        ("a.html", "a.html#top", "a.html"),
        ("é.html", "é.html", "%C3%A9.html"),
        ("q&a.html", "q%26a.html", "q%26a.html"),
    ],
)
def test_the_canonical_spelling_of_the_same_file_wins(file, named, path):
    assert listed(scan({file: html(head=canonical(BASE + named))})) == [path]


@pytest.mark.parametrize(
    ("style", "expected"), [("clean", ["", "a", "b/"]), ("bare", ["", "a", "b"])]
)
def test_an_explicit_style_wins_over_the_canonical(style, expected):
    files = {
        "index.html": html(),
        "a.html": html(head=canonical("a.html")),
        "b/index.html": html(head=canonical("index.html")),
    }
    assert listed(scan(files, url_style=style)) == expected


def test_file_canonicals_give_one_warning():
    result = scan(
        {f"{n}.html": html(head=canonical(f"file:///usr/share/doc/{n}.html")) for n in range(5)}
    )
    assert len(result) == 5
    assert len(result.warnings) == 1


def test_a_canonical_to_a_missing_page_is_ignored():
    result = scan({"a.html": html(head=canonical("/gone/"))})
    assert listed(result) == ["a.html"]
    assert "does not have" in result.warnings[0]


def test_canonicals_on_another_host_fail_and_keep_the_old_sitemap():
    files = {
        f"{name}.html": html(head=canonical(f"https://other.example/{name}.html")) for name in "ab"
    }
    write("site", files | {"plain.html": html(), "sitemap.xml": "old"})
    message = sitemap("dir", "site", "--base-url", BASE, status=1).stderr
    assert "other.example" in message
    assert "example.com" in message
    assert Path("site/sitemap.xml").read_text() == "old"
    assert len(scan({}, canonical_only=False)) == 3


def test_a_canonical_to_a_stub_that_leads_back_is_ignored():
    files = {
        "index.html": prose(BREWING),
        "new.html": prose(STORING, head=canonical(BASE + "old.html")),
        "old.html": prose("This page has moved.", head=refresh("0; url=new.html")),
    }
    result = scan(files)
    assert listed(result) == ["", "new.html"]
    assert reasons(result) == {"old.html": "redirect"}
    assert "names an address that redirects" in result.warnings[0]


@pytest.mark.parametrize(
    ("page", "is_listed"),
    [
        (html("Text" + canonical("/")), True),
        (html(head='<link rel="canonical" hreflang="en" href="/">'), True),
        (html(head=canonical("/") + canonical("/b.html")), True),
        (html(head=canonical("/") + canonical(BASE)), False),
        (html("Text" + canonical("/b.html"), canonical("/")), False),
    ],
)
def test_canonical_links_that_google_ignores(page, is_listed):
    result = scan(pages("index.html", "b.html") | {"a.html": page})
    assert ("a.html" in listed(result)) == is_listed
    assert any("ignored" in warning for warning in result.warnings) == is_listed


def naming_home(count):
    return {f"{number}.html": html(head=canonical("/")) for number in range(count)}


def test_a_layout_that_names_the_home_page_everywhere_is_ignored():
    result = scan(naming_home(30) | {"index.html": html(head=canonical("/"))})
    assert len(result) == 31
    assert result.warnings[0].startswith("shared-canonical: Most pages name one other page")


@pytest.mark.parametrize(
    "files",
    [
        naming_home(9),
        naming_home(12) | pages(*(f"own{number}.html" for number in range(12))),
        dict.fromkeys(naming_home(30), html(head=canonical("/"))),
    ],
    ids=["few", "not most", "copies"],
)
def test_pages_may_name_one_other_page(files):
    assert "0.html" not in listed(scan(files | pages("index.html")))
