"""The state file."""

from pathlib import Path

import pytest

from samples import BREWING, SERVING, lastmods, prose
from support import BASE, commit, html, noon, sitemap, write


def page(text, nav="", modified=None):
    head = f'<meta property="article:modified_time" content="{modified}">' if modified else ""
    return html(f"<nav>{nav}</nav><main><p>{text}</p></main><footer>{nav}</footer>", head)


def test_the_state_file(monkeypatch):
    def build(epoch, files):
        monkeypatch.setenv("SOURCE_DATE_EPOCH", str(epoch))
        return lastmods(write("site", files), "--state", "state.txt")

    first, second = 1_700_000_000, 1_710_000_000
    assert build(0, {"a.html": page("a"), "b.html": page("b", modified="2020-01-01")}) == {
        "a.html": None,
        "b.html": "2020-01-01",
    }
    themed = {
        "a.html": page("a\n ", nav="new"),
        "b.html": page("b", nav="new", modified="2019-01-01"),
    }
    assert build(first, themed) == {"a.html": None, "b.html": "2020-01-01"}
    edited = build(
        first,
        {"a.html": page("a2"), "c.html": page("c"), "b.html": page("b", modified="2021-01-01")},
    )
    assert edited == {
        "a.html": "2023-11-14T22:13:20Z",
        "b.html": "2021-01-01",
        "c.html": "2023-11-14T22:13:20Z",
    }
    lastmods("site", "--state", "state.txt", "--exclude", "a.html")
    assert build(second, {"b.html": page("b2", modified="2021-01-01")}) == edited | {
        "b.html": "2024-03-09T16:00:00Z"
    }


def test_format_1_of_the_state_file_opens():
    write(
        ".",
        {
            "site/a.html": page("a"),
            "state.txt": (
                "\ufeffsitemap-ssg state 1\r\n/a.html 40f89e395b66422f 2022-02-02\r\n\r\nend\r\n"
            ),
        },
    )
    assert lastmods("site", "--state", "state.txt") == {"a.html": "2022-02-02"}


@pytest.mark.parametrize(
    "text",
    [
        "",
        "{}",
        "sitemap-ssg state 1\n/a.html - -\n",
        "sitemap-ssg state 1\n<<<<<<< HEAD\nend\n",
        "sitemap-ssg state 2\nend\n",
    ],
)
def test_a_damaged_state_file_is_an_error(text):
    write(".", {"site/a.html": html(), "state.txt": text})
    assert (
        "state.txt"
        in sitemap("dir", "site", "--base-url", BASE, "--state", "state.txt", status=1).stderr
    )
    assert Path("state.txt").read_text() == text
    assert not Path("site/sitemap.xml").exists()


def test_sources_and_built_pages_do_not_share_a_state_file():
    write(".", {"site/a.html": html(), "docs/a.md": "# A"})
    lastmods("site", "--state", "state.txt")
    assert (
        "built pages"
        in sitemap("dir", "docs", "--base-url", BASE, "--state", "state.txt", status=1).stderr
    )


def test_the_state_is_saved_only_with_the_sitemap():
    write("site", {"a.html": html(), "sitemap.xml/in-the-way": ""})
    sitemap("dir", "site", "--base-url", BASE, "--state", "state.txt", status=1)
    assert not Path("state.txt").exists()


def test_changed_content_takes_the_git_date_that_advanced():
    commit("site", "2023-01-05", {"a.html": prose(BREWING)})
    assert lastmods("site", "--state", "state.txt") == {"a.html": noon("2023-01-05")}
    commit("site", "2024-06-01", {"a.html": prose(f"{BREWING} {SERVING}")})
    assert lastmods("site", "--state", "state.txt") == {"a.html": noon("2024-06-01")}


def test_unchanged_content_ignores_a_later_git_date():
    commit("site", "2023-01-05", {"a.html": prose(BREWING)})
    assert lastmods("site", "--state", "state.txt") == {"a.html": noon("2023-01-05")}
    restyled = prose(BREWING, head='<link rel="stylesheet" href="new-theme.css">')
    commit("site", "2024-06-01", {"a.html": restyled})
    assert lastmods("site", "--state", "state.txt") == {"a.html": noon("2023-01-05")}
