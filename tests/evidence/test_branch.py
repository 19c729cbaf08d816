"""When a change reached the branch, and what git must be like for that to be known."""

import os
import socket
from pathlib import Path

import pytest

from dated import EDIT, FIRST, day, days, filler, git_on, head, history, why
from samples import BREWING, PICKING, STORING, prose
from sitemap_ssg import check, limits
from support import BASE, commit, git, sitemap, urlset, write

APART = "\n\n\n\n"
BOTH = f"Now. {BREWING} {STORING} Enjoy."


def two_edits():
    """One of February on `side`, and one of May on main."""
    history({"tea.md": f"{BREWING}{APART}{STORING}\n"})
    git("p", "checkout", "-b", "side")
    commit("p", "2024-02-01", {"tea.md": f"{BREWING}{APART}{STORING} Enjoy.\n"})
    git("p", "checkout", "main")
    commit("p", "2024-05-01", {"tea.md": f"Now. {BREWING}{APART}{STORING}\n"})


def test_a_merge_dates_what_it_brings():
    two_edits()
    git_on(EDIT, "merge", "side", "-m", "Merge")
    assert day(BOTH) == EDIT


def test_a_rebase_never_moves_a_date_back():
    two_edits()
    git_on(EDIT, "cherry-pick", "side")
    assert git("p", "log", "-1", "--format=%as %cs").split() == ["2024-02-01", EDIT]
    assert day(BOTH) == "2024-05-01"


def test_a_wrong_clock_raises_later_commits_no_further_than_their_committers_date():
    history({"tea.md": BREWING})
    git_on("2021-01-01", "commit", "--allow-empty", "-m", "Clock", written="2099-01-01")
    commit("p", EDIT, {"tea.md": STORING})
    assert day(STORING) == EDIT


@pytest.mark.parametrize(
    ("given", "is_wrong"),
    [("2024-01-20", True), ("2024-02-01", False), (EDIT, False), ("2024-06-10", True)],
)
def test_check_accepts_any_date_from_the_writing_to_the_landing(given, is_wrong):
    two_edits()
    git_on(EDIT, "merge", "side", "-m", "Merge")
    entry = f"<loc>{BASE}tea.html</loc><lastmod>{given}</lastmod>"
    write("p/site", {"tea.html": prose(BOTH), "sitemap.xml": urlset(entry)})
    assert [one.code for one in check("p/site")] == ["wrong-lastmod"] * is_wrong


def test_a_merge_is_ignored_for_the_files_that_only_ignored_commits_changed():
    history({"tea.md": BREWING, "tin.md": STORING})
    git("p", "checkout", "-b", "side")
    commit("p", "2024-02-01", {"tea.md": BREWING.lower(), "tin.md": STORING.lower()})
    ignored = head()
    commit("p", "2024-03-01", {"tin.md": PICKING})
    git("p", "checkout", "main")
    git_on(EDIT, "merge", "--no-ff", "side", "-m", "Merge")
    built = {"tea.html": BREWING.lower(), "tin.html": PICKING}
    assert days(built) == {"tea.html": EDIT, "tin.html": EDIT}
    assert days(built, "--ignore-commits", ignored) == {"tea.html": FIRST, "tin.html": EDIT}


@pytest.mark.parametrize("link", ["style.css", "../style.css"])
def test_a_page_moves_in_the_commit_in_which_another_takes_its_name(link):
    commit("p", FIRST, {"book.html": prose(BREWING, '<a href="style.css">Style</a>')})
    moved = prose(BREWING, f'<a href="{link}">Style</a>')
    commit("p", EDIT, {"v1/book.html": moved, "book.html": prose(STORING)})
    sitemap("dir", "p", "--base-url", BASE, "--report", "report.json")
    assert (why("v1/book.html").split()[2], why("book.html").split()[2]) == ("added", "changed")
    assert head()[:10] not in why("v1/book.html")


def test_a_copy_of_a_page_that_is_edited_is_new():
    text = f"{BREWING} {STORING} {PICKING}"
    history({"tea.md": text}, {"v1/tea.md": text, "tea.md": f"{text} Enjoy it."})
    assert days({"v1/tea.html": text, "tea.html": f"{text} Enjoy it."})["v1/tea.html"] == EDIT


@pytest.mark.parametrize(("kept", "verb"), [(54, "changed"), (53, "added")])
def test_a_file_is_renamed_if_it_keeps_over_half_of_its_shingles(kept, verb):
    text = f"{filler('a', kept)} {filler('b', 103 - kept)}"
    history({"old.md": filler("a", 103)})
    Path("p/old.md").unlink()
    commit("p", EDIT, {"tea.md": text})
    day(text)
    assert why() == f"commit {head()[:10]} {verb} tea.md"


def partial_clone(tmp_path):
    history({"tea.md": BREWING, "tin.md": STORING}, {"tea.md": BREWING.replace(". ", ".\n")})
    git("p", "config", "uploadpack.allowFilter", "true")
    git(".", "clone", "--filter=blob:none", (tmp_path / "p").as_uri(), "clone")


def assert_dated_by_last_changes():
    built = {"tea.html": BREWING, "tin.html": STORING}
    assert days(built, folder="clone") == {"tea.html": EDIT, "tin.html": FIRST}
    said = sitemap("dir", "clone/site", "--base-url", BASE).stderr
    assert "note: the remote of this partial clone gave no old versions" in said
    assert "warning" not in said


def test_a_partial_clone_whose_remote_refuses(tmp_path):
    partial_clone(tmp_path)
    Path("p").rename("gone")
    assert_dated_by_last_changes()


@pytest.mark.slow
def test_a_partial_clone_whose_remote_says_nothing(tmp_path, monkeypatch):
    partial_clone(tmp_path)
    monkeypatch.setattr(limits, "FETCH_SILENT_SECONDS", 1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        remote = f"http://127.0.0.1:{silent.getsockname()[1]}/p"
        git("clone", "remote", "set-url", "origin", remote)
        assert_dated_by_last_changes()


def test_a_history_past_the_limit_dates_only_what_changed_within_it(monkeypatch):
    history({"tea.md": BREWING, "tin.md": STORING}, {"x": ""}, {"y": ""}, {"tea.md": PICKING})
    monkeypatch.setattr(limits, "HISTORY_COMMITS", 2)
    found = days({"tea.html": PICKING, "tin.html": STORING})
    assert found == {"tea.html": "2024-06-03", "tin.html": ""}
    assert "past our limits" in why("tin.html")


def test_a_shallow_clone_dates_a_page_whose_part_changed_within_it(tmp_path):
    source = f'{BREWING}\n\n--8<-- "news.txt"'
    history({"tea.md": source, "news.txt": STORING}, {"news.txt": PICKING})
    git(".", "clone", "--depth", "2", (tmp_path / "p").as_uri(), "clone")
    assert day(f"{BREWING} {PICKING}", folder="clone") == EDIT


@pytest.mark.parametrize("name", ["ICASE", "GLOB", "NOGLOB"])
def test_gits_environment_changes_nothing(name, monkeypatch):
    history({"tea.md": BREWING})
    monkeypatch.setenv(f"GIT_{name}_PATHSPECS", "1")
    assert day(BREWING) == FIRST


def test_a_log_in_utf16_and_a_file_called_head(tmp_path):
    history({"tea.md": BREWING, "HEAD": "x"}, {"tea.md": BREWING + "\n"})
    git("p", "config", "uploadpack.allowFilter", "true")
    git(".", "clone", "--filter=blob:none", (tmp_path / "p").as_uri(), "clone")
    git("clone", "config", "i18n.logOutputEncoding", "UTF-16")
    assert day(BREWING, folder="clone") == FIRST


def test_the_index_is_left_alone():
    history({"tea.md": BREWING})
    os.utime("p/tea.md", (1, 1))
    before = Path("p/.git/index").read_bytes()
    assert day(BREWING) == FIRST
    assert Path("p/.git/index").read_bytes() == before


@pytest.mark.parametrize("source", [BREWING, "::: tool"])
def test_a_source_that_was_deleted_after_the_build(source):
    files = {"docs/tea.md": source, "docs/tin.md": STORING, "docs/api.ipynb": PICKING}
    history(files | {"mkdocs.yml": "site_name: T"})
    for name in ("tea.md", "api.ipynb"):
        Path("p/docs", name).unlink()
    built = {"tea/index.html": BREWING, "tin/index.html": STORING, "api/index.html": PICKING}
    assert days(built) == {"tea/": "", "tin/": FIRST, "api/": ""}
