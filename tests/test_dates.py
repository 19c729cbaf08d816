"""Dates as people type them, from git, and from the state file."""

from pathlib import Path

import pytest

from sitemap_ssg import SitemapError
from sitemap_ssg.base import dates
from support import BASE, commit, field, git, html, noon, sitemap, write


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("2024-03-01", "2024-03-01"),
        ("2024/3/1", "2024-03-01"),
        ("20240301", "2024-03-01"),
        ("2024-03-01+01:00", "2024-03-01"),
        ("1.3.2024", "2024-03-01"),
        ("13/03/2024", "2024-03-13"),
        ("3/13/24", "2024-03-13"),
        ("March 1st, 2024", "2024-03-01"),
        ("01-Mar-2024", "2024-03-01"),
        ("2024-03-01 09:00", "2024-03-01T09:00:00Z"),
        ("2024-03-01T09:00:00.123456789-05:00", "2024-03-01T09:00:00-05:00"),
        ("2024-03-01 09:00:00 +0900", "2024-03-01T09:00:00+09:00"),
        ("2024-03-01 09:00:00 +0100 CET", "2024-03-01T09:00:00+01:00"),
        ("2024-03-01 09:00 UTC+2", "2024-03-01T09:00:00+02:00"),
        ("Fri, 01 Mar 2024 5:00 PM EST", "2024-03-01T17:00:00-05:00"),
    ],
)
def test_spellings(typed, expected):
    assert dates.to_text(dates.parse(typed)) == expected


@pytest.mark.parametrize(
    "typed",
    [
        "01/02/2024",
        "2024-13-45",
        "2024-13-01",
        "March 2024",
        "45292",
        "",
        "09:00",
        "2024-03-01 09:00 XYZ",
    ],
)
def test_what_is_not_surely_one_date(typed):
    with pytest.raises(SitemapError, match="write it like"):
        dates.parse(typed)


def lastmods(folder, *flags):
    sitemap("dir", folder, "--base-url", BASE, "-o", "out.xml", *flags)
    return field("out.xml", "lastmod")


def test_git_dates_tracked_files_only():
    commit("site", "2022-01-01", {"built.html": html()})
    git("site", "rm", "built.html")
    commit("site", "2023-01-05", {"a.html": html(), "é b/[c].html": html()})
    commit("site", "2024-06-01", {"a.html": html("new")})
    write("site", {"built.html": html()})
    assert lastmods("site") == {
        "a.html": noon("2024-06-01"),
        "%C3%A9%20b/%5Bc%5D.html": noon("2023-01-05"),
        "built.html": None,
    }
    assert set(lastmods("site", "--no-lastmod").values()) == {None}


def test_a_change_made_in_a_merge_counts():
    commit("site", "2023-01-01", {"a.md": "a", "b.md": "b"})
    git("site", "checkout", "-b", "side")
    commit("site", "2023-02-01", {"b.md": "b2"})
    git("site", "checkout", "main")
    git("site", "merge", "--no-ff", "--no-commit", "side")
    commit("site", "2023-03-01", {"a.md": "changed while merging"})
    assert lastmods("site") == {"a/": noon("2023-03-01"), "b/": noon("2023-02-01")}


def test_submodules_worktrees_and_shallow_clones(tmp_path):
    commit("inner", "2021-01-01", {"in.md": "in"})
    commit("site", "2022-01-01", {"a.md": "a", "b.md": "b"})
    git("site", "submodule", "add", tmp_path / "inner", "sub")
    commit("site", "2023-01-01")
    commit("site", "2024-01-01", {"b.md": "b2"})
    assert lastmods("site") == {
        "a/": noon("2022-01-01"),
        "b/": noon("2024-01-01"),
        "sub/in/": noon("2021-01-01"),
    }
    git("site", "worktree", "add", tmp_path / "tree")
    assert lastmods("tree") == {"a/": noon("2022-01-01"), "b/": noon("2024-01-01")}
    git(".", "clone", "--depth", "2", (tmp_path / "site").as_uri(), "shallow")
    assert lastmods("shallow") == {"a/": None, "b/": noon("2024-01-01")}
    assert sitemap("dir", "shallow", "--base-url", BASE).stderr.count("shallow clone") == 1


def test_without_git(monkeypatch):
    commit("site", "2023-01-01", {"a.md": "a"})
    monkeypatch.setenv("PATH", "")
    assert lastmods("site") == {"a/": None}


def test_one_commit_of_the_whole_output_is_a_deploy():
    commit("site", "2023-01-01", {f"{number}.html": html() for number in range(12)})
    commit("site", "2024-01-01", {"0.html": html("edited")})
    assert {page: day for page, day in lastmods("site").items() if day} == {
        "0.html": noon("2024-01-01")
    }


def test_a_commit_of_a_small_part_of_the_site_is_no_deploy():
    declared = html(head='<meta property="article:modified_time" content="2020-01-01">')
    commit("site", "2022-01-01", {f"d{number}.html": declared for number in range(9)})
    commit("site", "2022-02-01", {f"e{number}.html": declared for number in range(9)})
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
            "state.txt": "\ufeffsitemap-ssg state 1\r\n/a.html 40f89e395b66422f 2022-02-02\r\n\r\nend\r\n",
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
