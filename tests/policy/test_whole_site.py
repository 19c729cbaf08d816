"""The rules that need every page: duplicates, and what is linked."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from samples import BREWING, PICKING, SERVING, STORING, prose, scan
from sitemap_ssg import scan_dir
from support import (
    BASE,
    NOINDEX,
    canonical,
    html,
    links,
    listed,
    pages,
    paths,
    reasons,
    sitemap,
    urlset,
    write,
)


def test_the_link_is_listed_where_canonicals_name_it():
    files = {
        f"1.0/{name}": html(head=canonical(BASE + "latest/" + name))
        for name in ("a.html", "b.html")
    }
    (write("site", files | {"1.0/404.html": html(), "1.0/sitemap.xml": ""}) / "latest").symlink_to(
        "1.0"
    )
    assert listed(scan({}, base_url=None)) == ["latest/a.html", "latest/b.html"]


def test_two_files_at_one_url():
    result = scan(
        {"index.htm": html(), "index.html": html(), "a.html": html(), "a/index.html": html()},
        url_style="bare",
    )
    assert listed(result) == ["", "a"]
    assert {one.source for one in result.skipped} == {"index.htm", "a/index.html"}


@pytest.mark.parametrize(
    ("docs", "expected"),
    [
        ("linked", ["c.docx", "f/%C3%A9%20b.PDF"]),
        ("all", ["alone.pdf", "c.docx", "f/%C3%A9%20b.PDF", "secret.pdf"]),
        ("none", []),
    ],
)
def test_documents(docs, expected):
    files = dict.fromkeys(["f/é b.PDF", "c.docx", "secret.pdf", "alone.pdf"], "%PDF") | {
        "index.html": html(links("f/%C3%A9%20b.PDF#page=2", BASE + "c.docx?download")),
        "hidden.html": html(links("secret.pdf"), NOINDEX),
    }
    assert listed(scan(files, docs=docs)) == ["", *expected]


def test_links_are_followed_through_a_page_that_a_link_rescued():
    files = {
        "sitemap.xml": urlset(BASE),
        "index.html": prose(BREWING, links("storing.html")),
        "storing.html": prose(STORING, links("picking.html")),
        "picking.html": prose(PICKING, links("harvest.pdf")),
        "harvest.pdf": "%PDF-1.4",
        "hidden.html": prose(SERVING),
    }
    result = scan(files)
    assert listed(result) == ["", "harvest.pdf", "picking.html", "storing.html"]
    assert reasons(result) == {"hidden.html": "unlinked"}


@pytest.mark.parametrize(
    ("twins", "home", "kept"),
    [
        (["a.html", "intro/index.html"], links("a.html"), "intro/"),
        (["a.html", "longer.html"], links("longer.html"), "longer.html"),
        (["longer.html", "z.html"], "Home", "z.html"),
    ],
)
def test_of_pages_with_the_same_bytes_one_stays(twins, home, kept):
    result = scan(dict.fromkeys(twins, html()) | {"index.html": html(home)})
    assert listed(result) == ["", kept]
    assert list(reasons(result).values()) == ["duplicate"]


def test_the_home_page_outranks_its_twin_and_one_word_makes_another_page():
    files = dict.fromkeys(["index.html", "intro.html"], prose(BREWING))
    assert listed(scan(files | {"b.html": prose(BREWING + " Enjoy.")})) == ["", "b.html"]


def test_a_deep_404_stays_only_if_it_is_linked():
    files = pages("http/404.html", "blog/404.html") | {"index.html": html(links("http/404.html"))}
    assert reasons(scan(files)) == {"blog/404.html": "error-page"}


def test_twins_at_one_rewritten_address_leave_one():
    twin = prose(BREWING, head=canonical(BASE + "hello"))
    files = dict.fromkeys(["hello/index.html", "greet.html"], twin) | {
        "index.html": html(links("hello")),
        "sitemap.xml": urlset(BASE, BASE + "hello"),
        "vercel.json": json.dumps(
            {"rewrites": [{"source": "/hello", "destination": "/greet.html"}]}
        ),
    }
    write("site", files)
    for _ in range(2):
        sitemap("dir", "site")
        assert paths("site/sitemap.xml") == ["", "hello"]


TWINS = ["a.html", "a/index.html", "b.html", "c/index.html"]
some_twins = st.lists(st.sampled_from(TWINS), unique=True)


@given(some_twins, some_twins, st.sampled_from([None, *TWINS]), st.sampled_from([None, "bare"]))
def test_fuzz_of_twins_that_the_site_names_one_is_listed(
    tmp_path_factory, linked, in_sitemap, original, style
):
    twin = prose(BREWING, head=canonical(BASE + original) if original else "")
    files = dict.fromkeys(TWINS, twin) | {
        "index.html": html("Home" + links(*linked)),
        "sitemap.xml": urlset(BASE, *(BASE + name for name in in_sitemap)),
    }
    result = scan_dir(write(tmp_path_factory.mktemp("twins"), files), BASE, url_style=style)
    assert len(result) == (2 if linked or in_sitemap else 1)
