"""The settings that choose pages."""

import pytest

from samples import scan
from support import listed, pages


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"exclude": "blog/"}, ["", "a.html", "caf%C3%A9/"]),
        ({"exclude": ["café/", "/a.html"]}, ["", "blog/", "blog/a.html"]),
        ({"exclude": "/index.html"}, ["a.html", "blog/", "blog/a.html", "caf%C3%A9/"]),
        ({"include": "blog/**", "exclude": "a.html"}, ["blog/"]),
        ({"exclude_regex": r"^/(blog|café)/"}, ["", "a.html"]),
        ({"max_depth": 1}, ["", "a.html", "blog/", "caf%C3%A9/"]),
        ({"max_urls": 3}, ["", "a.html", "blog/"]),
    ],
)
def test_selection_settings(options, expected):
    files = pages("index.html", "a.html", "blog/index.html", "blog/a.html", "café/index.html")
    result = scan(files, **options)
    assert listed(result) == expected
    assert len(result) + len(result.skipped) == len(files)


@pytest.mark.parametrize(
    ("options", "detail"),
    [
        ({"exclude": ["", "# old", "*.pdf", "./blog/", "!index.html"]}, "matches exclude ./blog/"),
        ({"exclude_regex": ["^/x", "log/a"]}, "matches exclude_regex log/a"),
        ({"include": ["/index.html", "guide/"]}, "matches no include (/index.html, guide/)"),
    ],
)
def test_the_pattern_that_excluded_a_page_is_named(options, detail):
    [skipped] = scan(pages("index.html", "blog/a.html"), **options).skipped
    assert skipped.detail == detail


def test_a_regex_may_be_written_as_the_url_is():
    assert listed(scan(pages("café.html", "tea.html"), exclude_regex=["caf%C3%A9"])) == ["tea.html"]
