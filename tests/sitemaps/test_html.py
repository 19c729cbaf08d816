"""The sitemap for visitors."""

from pathlib import Path

import lxml.html
import pytest

from samples import scan
from sitemap_ssg import Sitemap
from support import BASE, html


def page_of(result):
    return lxml.html.parse(result.write("map.html").files[0]).getroot()


def titled(*titles, home=""):
    result = Sitemap(BASE)
    for number, title in enumerate(titles):
        result.add(f"p{number}", title=title)
    if home:
        result.add(BASE, title=home)
    return [link.text for link in page_of(result).iter("a")]


@pytest.mark.parametrize(
    ("titles", "home", "expected"),
    [
        (["A — Tea 3", "B — x — Tea 3", "C — Tea 3"], "", ["A", "B — x", "C"]),
        (["Tea | A", "Tea | B", "Tea | C", "D"], "", ["A", "B", "C", "D"]),
        (["A - Tea"], "Tea", ["Tea", "A"]),
        (["A - Blog - Tea", "B - Blog - Tea", "C - Blog - Tea", "D - Tea"], "", list("ABCD")),
    ],
)
def test_the_sites_name_is_dropped_from_titles(titles, home, expected):
    assert titled(*titles, home=home) == expected


@pytest.mark.parametrize(
    "titles",
    [
        ["A - Part 1", "B - Part 1"],
        ["A - Part 1", "B - Part 1", "C - Part 1", "D", "E", "F"],
        ["Black tea", "Green tea", "White tea"],
    ],
)
def test_other_endings_stay(titles):
    assert titled(*titles) == titles


def test_titles_are_in_natural_order():
    ordered = ["1. One", "2. Two", "10. Ten", "apple", "Éclair", "Fig"]
    assert titled(*reversed(ordered), home="Zest") == ["Zest", *ordered]


def test_each_title_has_its_language_and_direction():
    titles = {
        "a": ("ar", "Python في العمل! - موقع"),
        "b": ("ar", "مرحبا - موقع"),
        "c": ("ar", "C++ - موقع"),
        "d": ("en", "The word سلام"),
        "e": ("{{ lang }}", "Other"),
    }
    files = {
        f"{name}.html": html(head=f"<meta charset=utf-8><title>{title}</title>", lang=lang)
        for name, (lang, title) in titles.items()
    }
    page = page_of(scan(files))
    assert (page.get("lang"), page.get("dir")) == ("ar", "rtl")
    assert {link.text: (link.get("lang"), link.get("dir")) for link in page.iter("a")} == {
        "Python في العمل!": (None, "rtl"),
        "مرحبا": (None, "rtl"),
        "C++": (None, "auto"),
        "The word سلام": ("en", "auto"),
        "Other": (None, "auto"),
    }


def test_a_large_site_is_folded_and_is_read_back_whole(browser):
    files = {f"{folder}/{n}.html": html() for folder in "ab" for n in range(30)}
    files |= {"a/index.html": html(head="<title>Guide</title>"), "z/" * 150 + "a.html": html()}
    scan(files).write("map.html")
    browser.set_viewport_size({"width": 390, "height": 844})
    browser.goto(Path("map.html").resolve().as_uri())
    assert browser.locator("a:visible").count() == 0
    browser.click("summary >> text=Guide")
    assert browser.locator("a:visible").all_inner_texts() == ["Guide", *map(str, range(30))]
    changes = scan(files).write("map.html").changes
    assert (changes.added, changes.removed) == ([], [])


def test_a_small_site_is_not_folded():
    page = page_of(scan({"a/1.html": html(), "b/1.html": html()}))
    assert ["open" in one.attrib for one in page.iter("details")] == [True, True]
