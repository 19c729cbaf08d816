"""Dates from real git repositories."""

from samples import BREWING, lastmods, prose
from support import BASE, commit, git, html, noon, sitemap, write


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


def test_a_merge_dates_what_it_brings_and_what_it_changes_itself():
    commit("site", "2023-01-01", {"a.md": "a", "b.md": "b"})
    git("site", "checkout", "-b", "side")
    commit("site", "2023-02-01", {"b.md": "b2"})
    git("site", "checkout", "main")
    git("site", "merge", "--no-ff", "--no-commit", "side")
    commit("site", "2023-03-01", {"a.md": "changed while merging"})
    assert lastmods("site") == {"a/": noon("2023-03-01"), "b/": noon("2023-03-01")}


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


def test_the_date_is_the_authors_so_a_rewritten_history_keeps_it():
    commit("site", "2023-01-05", {"a.html": prose(BREWING)})
    git("site", "commit", "--amend", "--no-edit", GIT_COMMITTER_DATE=noon("2024-06-01"))
    assert git("site", "log", "--format=%as %cs").split() == ["2023-01-05", "2024-06-01"]
    assert lastmods("site") == {"a.html": noon("2023-01-05")}
