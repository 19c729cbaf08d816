"""Which of a page's dates is listed."""

import pytest

from samples import BREWING, STORING, lastmods, prose, scan
from support import BASE, commit, field, html, json_ld, links, noon, sitemap, write


def test_one_commit_of_the_whole_output_is_a_deploy():
    commit("site", "2023-01-01", {f"{number}.html": html() for number in range(12)})
    commit("site", "2024-01-01", {"0.html": html("edited")})
    assert {page: day for page, day in lastmods("site").items() if day} == {
        "0.html": noon("2024-01-01")
    }


def test_a_commit_of_a_small_part_of_the_site_is_no_deploy():
    declared = '<meta property="article:modified_time" content="2020-01-01">'
    commit("site", "2022-01-01", {f"d{number}.html": html(head=declared) for number in range(9)})
    commit("site", "2022-02-01", {f"e{number}.html": html(head=declared) for number in range(9)})
    commit("site", "2023-01-01", {f"{number}.html": html() for number in range(12)})
    assert lastmods("site")["0.html"] == noon("2023-01-01")


def test_the_order_of_sources():
    pages = {
        "a.md": "---\nlastmod: 2020-05-05\n---\n",
        "b.md": "---\ndate: {created: 2019-01-01, updated: 2020-06-06}\n---\n",
    }
    commit("site", "2023-01-01", pages | {"c.md": "---\ndate: 2019-01-01\n---\n"})
    write("site", {"d.md": "---\ndate: 2019-01-01\nlastmod: 2024-13-45\n---\n"})
    assert lastmods("site") == {
        "a/": "2020-05-05",
        "b/": "2020-06-06",
        "c/": noon("2023-01-01"),
        "d/": "2019-01-01",
    }


@pytest.mark.parametrize(
    ("head", "expected", "warns"),
    [
        ("", None, False),
        (
            '<meta property="article:modified_time" content="2024-03-01T09:00+09:00">',
            "2024-03-01T09:00:00+09:00",
            False,
        ),
        ('<meta property="article:published_time" content="2020-01-02">', "2020-01-02", False),
        (
            json_ld(
                {
                    "@graph": [
                        {"@type": "WebSite", "dateModified": "2025-01-01"},
                        {"dateModified": "2024-03-01"},
                    ]
                }
            ),
            "2024-03-01",
            False,
        ),
        (
            json_ld({"dateModified": "2999-01-01", "datePublished": "2020-01-02"}),
            "2020-01-02",
            True,
        ),
        (json_ld({"dateModified": "0001-01-01T00:00:00Z"}), None, True),
        (json_ld({"dateModified": "soon"}), None, True),
        ('<script type="application/ld+json">{broken</script>', None, True),
    ],
)
def test_dates_that_html_declares(head, expected, warns):
    result = scan({"a.html": html(head=head)})
    result.write()
    assert field("site/sitemap.xml", "lastmod") == {"a.html": expected}
    assert bool(result.warnings) == warns


def test_a_git_date_in_the_future_is_dropped():
    commit("site", "2023-01-05", {"a.html": prose(BREWING)})
    commit("site", "2099-01-05", {"b.html": prose(STORING)})
    assert "in the future" in sitemap("dir", "site", "--base-url", BASE).stderr
    assert field("site/sitemap.xml", "lastmod") == {"a.html": noon("2023-01-05"), "b.html": None}


def test_a_header_date_in_the_future_is_dropped(serve):
    past, future = "Thu, 05 Jan 2023 12:00:00 GMT", "Mon, 05 Jan 2099 12:00:00 GMT"
    home = 200, {"Last-Modified": past}, prose(BREWING, links("b"))
    server = serve({"/": home, "/b": (200, {"Last-Modified": future}, prose(STORING))})
    assert "in the future" in sitemap("crawl", server.url).stderr
    assert field("sitemap.xml", "lastmod", server.url) == {"": noon("2023-01-05"), "b": None}
