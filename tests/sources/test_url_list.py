"""Lists of URLs, as text or CSV."""

from contextlib import suppress
from datetime import date
from io import BytesIO
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from samples import A, B, build
from sitemap_ssg import Entry, SitemapError, read
from sitemap_ssg.base import urls
from sitemap_ssg.base.log import Log
from sitemap_ssg.sources.url_list import read_list
from strategies import soup
from support import BASE, locs, paths, sitemap


@pytest.mark.parametrize(
    "text",
    [
        f"{A}\n{B}",
        f"\ufeff# pages\r\n\r\n  {B}\r\n{A}\r\n{A}#top\r\n",
        f"URL\n{A}\n{B}\n",
        f"Page,URL\nHome,{A}\nAbout,{B}\n",
        f"Our pages, May 2024\n\n{A}\n{B}\n",
        f'"{A}"\r"{B}"\r',
        f"{A},,\n,,\n{B},,\n",
        f'Export;;\n;;\nNote;Address\n"two\nlines";{A}\n;{B}\n',
        f"sep=;\nurl;owner\n{A};x\n{B};y\n",
        f"URL\tTitle\r\n{A}\tA\r\n{B}\tB\r\n".encode("utf-16"),
    ],
)
def test_lists_as_people_save_them(text):
    build(text)
    assert locs("sitemap.xml") == [A, B]


@pytest.mark.parametrize(
    "text",
    [
        f"url,lastmod,changefreq,priority\n{A},2024-03-13,weekly,0.5",
        f"Priority;Last Modified;Loc;Change frequency\n0,5;13.03.2024;{A};Weekly",
        f"{A}\t3/13/2024\tweekly\t50%",
        f"{A}, 2024-03-13, weekly, 0.5",
    ],
)
def test_columns(text):
    build(text)
    assert list(read("sitemap.xml")) == [Entry(A, date(2024, 3, 13), "weekly", 0.5)]


def test_urls_with_separators_in_them():
    build(f"{A},b;c\n{B}?ids=1,2&next=https://x.example/")
    assert paths("sitemap.xml") == ["a,b;c", "b?ids=1,2&next=https://x.example/"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("not a url", "absolute"),
        ("/relative", "--base-url"),
        ("ftp://example.com/x", "http"),
        (f"{A} {B}", "more than a URL"),
        (f"{B} # old", "more than a URL"),
        (f"{B} 0.8", "more than a URL"),
        (f"{B},About us", "more than a URL"),
        (A + "x" * 2048, "too long"),
        (f"{B},01/02/2024", "day first or month first"),
        (f"{B},2024-01-01,sometimes", "changefreq"),
        (f"{B},2024-01-01,daily,7", "priority"),
    ],
)
def test_a_bad_line_is_named_and_nothing_is_written(line, cause):
    message = build(f"{A}\n\n{line}\n", status=1).stderr
    assert "line 3" in message
    assert cause in message
    assert not Path("sitemap.xml").exists()


def test_relative_urls_and_one_spelling():
    sitemap("build", "-", "--base-url", BASE + "docs", stdin="/é\n%c3%a9\n/docs/é\na/\n")
    assert paths("sitemap.xml") == ["docs/%C3%A9", "docs/a/"]


def test_paths_that_read_like_headers():
    build("links\ncontact\nlocation\nmenu\n", "--base-url", BASE)
    assert paths("sitemap.xml") == ["contact", "links", "location", "menu"]


def test_a_space_in_a_url_is_never_taken_silently():
    assert "spaces" in build(f"{A} b.pdf").stderr
    assert paths("sitemap.xml") == ["a%20b.pdf"]


PIECES = 'url lastmod priority , ; " # 2024-01-01 0.5 /a sep='.split()


@given(soup(BASE, *PIECES, "\t", "\n", "\r"), st.sampled_from([None, BASE]))
def test_fuzz_url_lists(text, base):
    with suppress(SitemapError):
        for item in read_list(BytesIO(text.encode()), "list", base, Log()):
            assert urls.normalise(item.entry.url) == item.entry.url
