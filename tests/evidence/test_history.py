"""Which commit dates a page: the last that changed text which the page shows."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from samples import BREWING, PICKING, SERVING, STORING, lastmods, prose
from support import BASE, commit, git, html, noon, run, sitemap, write

WRITTEN, LATER = "2021-03-04", "2024-06-01"
SOURCE = f"---\ntitle: Tea\n---\n\n* {BREWING}\n* {STORING}\n"


def project(files=None):
    commit(
        "p",
        WRITTEN,
        {".gitignore": "site/", "doc/tea.md": SOURCE, "doc/other.md": SERVING} | (files or {}),
    )


def date_of(text=f"{BREWING} {STORING}", *flags, folder="p"):
    """The date of tea.html, built with that text."""
    write(f"{folder}/site", {"tea.html": prose(text), "other.html": prose(SERVING)})
    return lastmods(f"{folder}/site", "--report", "report.json", *flags)["tea.html"]


def why():
    listed = json.loads(Path("report.json").read_bytes())["listed"]
    return next(one["lastmod_why"] for one in listed if one["source"] == "tea.html")


def head(folder="p"):
    return git(folder, "rev-parse", "HEAD").strip()


@pytest.mark.parametrize(
    "source",
    [
        SOURCE.replace(". ", ".\n  "),
        SOURCE.replace("\n", "\r\n"),
        "\ufeff" + SOURCE,
        SOURCE.replace("title: Tea", "title: Tea\nLang: en\nweight: 3"),
        SOURCE.replace("title: Tea", 'title: "Tea"'),
        SOURCE.replace("---\ntitle: Tea", '---js\nconst title = "Tea";'),
        SOURCE.replace("* ", "- "),
        SOURCE.replace("pot", "*pot*"),
        SOURCE + "\n<!-- Checked by the tea committee in the spring -->\n",
    ],
)
def test_an_edit_that_changes_no_text(source):
    project()
    commit("p", LATER, {"doc/tea.md": source})
    assert date_of() == noon(WRITTEN)


@pytest.mark.parametrize(
    ("old", "new"),
    [("Warm", "Heat"), ("Light and damp", "Light, and damp"), (" just", ""), ("a few", "3")],
)
def test_the_smallest_edit_of_the_text(old, new):
    project()
    commit("p", LATER, {"doc/tea.md": SOURCE.replace(old, new)})
    assert date_of(f"{BREWING} {STORING}".replace(old, new)) == noon(LATER)
    assert why() == f"commit {head()[:10]} changed doc/tea.md"


def test_marks_added_to_the_last_line_of_code():
    source = f"{BREWING}\n\n```\npot: brew%s\n```\n\n=== 'tab'\n\n{STORING}"
    project({"doc/tea.md": source % ""})
    commit("p", LATER, {"doc/tea.md": source % " {}"})
    assert date_of(f"{BREWING} pot: brew {{}} tab {STORING}") == noon(LATER)


def test_a_new_title_is_shown():
    project()
    commit("p", LATER, {"doc/tea.md": SOURCE.replace("title: Tea", "title: Good tea")})
    assert date_of(f"Good tea. {BREWING} {STORING}") == noon(LATER)


def test_renames_and_modes():
    project()
    git("p", "mv", "doc", "docs")
    commit("p", "2022-01-01")
    Path("p/docs/tea.md").chmod(0o755)
    commit("p", "2023-01-01")
    git("p", "mv", "docs/tea.md", "docs/01-tea.markdown")
    commit("p", LATER, {"docs/01-tea.markdown": SOURCE.replace(". ", ".\n")})
    assert date_of() == noon(WRITTEN)


def test_a_rename_with_an_edit_is_an_edit():
    project()
    git("p", "mv", "doc", "docs")
    commit("p", LATER, {"docs/tea.md": SOURCE.replace("Warm", "Heat")})
    assert date_of(f"{BREWING} {STORING}".replace("Warm", "Heat")) == noon(LATER)


def test_ignored_commits():
    project({"doc/tea.md": SOURCE.replace("pot", "Pot")})
    commit("p", LATER, {"doc/tea.md": SOURCE})
    name = head()
    assert date_of() == noon(LATER)
    assert date_of(f"{BREWING} {STORING}", "--ignore-commits", name[:8].upper()) == noon(WRITTEN)
    write("p", {".git-blame-ignore-revs": f"\ufeff# Spelling\r\n\r\n{name}  # of pot\r\n"})
    assert date_of() == noon(WRITTEN)
    write("p", {".git-blame-ignore-revs": f"# Spelling\r{name}\r"})
    assert date_of() == noon(WRITTEN)


def test_a_post_that_was_imported_keeps_its_date_until_it_is_edited():
    source = SOURCE.replace("title: Tea", "title: Tea\ndate: 2019-05-06")
    project({"doc/tea.md": source})
    assert date_of() == "2019-05-06"
    commit("p", LATER, {"doc/tea.md": source + PICKING})
    assert date_of(f"{BREWING} {STORING} {PICKING}") == noon(LATER)


def test_no_date_is_earlier_than_the_publication():
    project({"doc/tea.md": SOURCE.replace("title: Tea", "title: Tea\ndate: 2022-05-06")})
    assert date_of() == "2022-05-06"


def test_an_edit_that_a_merge_discarded():
    project()
    git("p", "checkout", "-b", "side")
    commit("p", LATER, {"doc/tea.md": SOURCE + PICKING})
    git("p", "checkout", "main")
    git("p", "merge", "-s", "ours", "side", "-m", "Merge")
    assert date_of() == noon(WRITTEN)


def test_a_commit_with_a_zone_that_cannot_be():
    project()
    raw = git("p", "cat-file", "commit", "HEAD").replace("+0000", "+051800")
    write(".", {"raw": raw})
    name = git("p", "hash-object", "-w", "-t", "commit", "--literally", "../raw").strip()
    git("p", "update-ref", "HEAD", name)
    assert date_of() == noon(WRITTEN)


@pytest.mark.parametrize("is_staged", [False, True])
def test_an_edit_that_is_not_committed(is_staged):
    project({"doc/tea.md": SOURCE.replace("title: Tea", "title: Tea\ndate: 2019-05-06")})
    write("p", {"doc/other.md": SERVING.replace(". ", ".\n")})
    write("p", {"doc/tea.md": Path("p/doc/tea.md").read_text() + PICKING})
    if is_staged:
        git("p", "add", "doc")
    assert date_of(f"{BREWING} {STORING} {PICKING}") is None
    assert why() == "doc/tea.md has changes that are not committed; commit them"
    assert lastmods("p/site")["other.html"] == noon(WRITTEN)


def test_a_source_that_is_a_symlink():
    project({"doc/tea.md": "", "TEA.txt": SOURCE})
    Path("p/doc/tea.md").unlink()
    Path("p/doc/tea.md").symlink_to("../TEA.txt")
    commit("p", LATER)
    assert date_of() == noon(WRITTEN)


def test_sources_in_a_submodule_and_a_linked_work_tree(tmp_path):
    commit("inner", WRITTEN, {"tea.md": SOURCE})
    commit("p", "2022-01-01", {".gitignore": "site/", "doc/other.md": SERVING})
    git("p", "worktree", "add", tmp_path / "linked")
    date_of(folder="linked")
    assert lastmods("linked/site") == {"other.html": noon("2022-01-01"), "tea.html": None}
    git("p", "submodule", "add", tmp_path / "inner", "doc/more")
    commit("p", LATER)
    assert date_of() == noon(WRITTEN)


def long_history():
    project()
    git("p", "mv", "doc", "docs")
    for year in range(10):
        commit("p", f"2022-0{year % 9 + 1}-01", {"docs/tea.md": SOURCE + "\n" * year})
    git("p", "config", "uploadpack.allowFilter", "true")
    git("p", "config", "uploadpack.allowAnySHA1InWant", "true")


@pytest.mark.parametrize("left_out", ["blob:none", "tree:0"])
def test_a_partial_clone_needs_a_few_fetches(left_out, tmp_path, monkeypatch):
    long_history()
    git(".", "clone", f"--filter={left_out}", (tmp_path / "p").as_uri(), "clone")
    monkeypatch.setenv("GIT_TRACE", str(tmp_path / "trace"))
    assert date_of(folder="clone") == noon(WRITTEN)
    assert 1 <= (tmp_path / "trace").read_text().count("built-in: git fetch") <= 4


def test_gits_own_tracing_blocks_nothing(tmp_path, monkeypatch):
    long_history()
    git(".", "clone", "--filter=tree:0", (tmp_path / "p").as_uri(), "clone")
    monkeypatch.setenv("GIT_TRACE", "1")
    assert date_of(folder="clone") == noon(WRITTEN)


def test_a_shallow_clone_says_what_would_help(tmp_path):
    long_history()
    git(".", "clone", "--depth", "3", (tmp_path / "p").as_uri(), "clone")
    assert date_of(folder="clone") is None
    assert "fetch-depth: 0" in why()


def test_dubious_ownership_is_a_warning_with_the_mend(monkeypatch):
    project()
    date_of()
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    said = sitemap("dir", "p/site", "--base-url", BASE, "-q").stderr
    assert said.count("safe.directory") == 1


def test_the_number_of_git_processes_does_not_grow_with_the_site(monkeypatch):
    texts = {f"{number}": f"Page {number} says {number} things of tea." for number in range(40)}
    commit("p", WRITTEN, {f"doc/{name}.md": text for name, text in texts.items()})
    git("p", "mv", "doc", "docs")
    commit("p", LATER)
    write("p/site", {f"{name}.html": prose(text) for name, text in texts.items()})
    started, popen = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(a) or popen(*a, **k))
    assert set(lastmods("p/site").values()) == {noon(WRITTEN)}
    assert 0 < len(started) <= 12


def test_a_users_git_config_changes_nothing():
    project()
    git("p", "mv", "doc", "docs")
    commit("p", LATER)
    for setting in ("diff.renames=false", "log.showSignature=true", "color.ui=always"):
        run("git", "-C", "p", "config", *setting.split("="))
    assert date_of() == noon(WRITTEN)


def edited(old, new):
    """The date of a page, as markdown-it builds it, after one edit at the end of its source."""
    project({"doc/tea.md": f"{BREWING}\n\n{old}\n"})
    commit("p", LATER, {"doc/tea.md": f"{BREWING}\n\n{new}\n"})
    built = html("<main>" + MarkdownIt().render(f"{BREWING}\n\n{new}"))
    return lastmods(write("p/site", {"tea.html": built}))["tea.html"]


@pytest.mark.parametrize(
    ("source", "old", "new"),
    [
        ("```js\nimport %s from 'tea'\n```", "brew", "{brew}"),
        ("```vue\n<script>\n%s\n</script>\n```", "brew()", "pour()"),
        ("~~~\n<!-- Warm %s -->\n~~~", "the pot", "it"),
        ("> ```\n> <ul>\n%s> </ul>\n> ```", "> <li>\n", ""),
        ("Write `<!-- %s -->` there.", "more", "less"),
        ("    <div %s='pot'>", "class", "className"),
        ("Type: `string%s`", "", "[]"),
        ("```\nuse %sstd;\n```", "::", ""),
        ("```c\nstop(a %s b);\n```", "<=", "<"),
        ("<img src='%s.png'>", "pot", "cup"),
        ("[Shop](https://%s.example/)", "old", "new"),
        ("A [pot].\n\n[pot]: /%s", "old", "new"),
        ("    cups[0][%s]", "first", "last"),
        ("<Video id='%s' />", "one", "two"),
    ],
)
def test_an_edit_to_code_or_to_what_the_page_leads_to(source, old, new):
    assert edited(source % old, source % new) == noon(LATER)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("<div class='ad'></div>", "<div\n  className='ad'></div>"),
        ("<b>Hot</b> water<br>", "**Hot** water"),
        ("<a href='/shop'>Shop</a>", "<a rel='nofollow' href='/shop'>Shop</a>"),
        ("```rust,ignore\nlet a = 1;\n```", "~~~ rust,no_run\nlet a = 1;\n~~~"),
        ("Type ```a``` here\n\n* Hot", "Type ```a``` here\n\n- Hot"),
        (
            "[Pot]: /pot\n[`Cup`]: /cup\n[old]: /old\n\nA [pot][Pot], a [`Cup`].",
            "A [pot], a [`Cup`].\n\n[`cup`]: /cup\n[pot]: /pot",
        ),
        ("Hot&nbsp;water &lt; 100 &amp; more", "Hot\xa0water \\< 100 & more"),
        ("    pour(a, b)", "```c\npour(a, b)  \n```"),
        ("Call pour\\_out() now", "Call `pour_out()` now"),
        ("> Call `pour(a, b)` now", "> Call `pour(a,\n> b)` now"),
        ("<!-- Try `a` -->\n```\nb\n```", "<!-- Try `c` -->\n```\nb\n```"),
    ],
)
def test_an_edit_to_markup_alone(old, new):
    assert edited(old, new) == noon(WRITTEN)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Water\n~~~~~\n\n* Hot", "Water\n~~~~~\n\n- Hot"),
        ("Water{ .old }\nHot", "Water{: .b .c}\nHot"),
    ],
)
def test_an_edit_to_markup_of_other_kinds(old, new):
    project({"doc/tea.md": f"{SOURCE}\n{old}"})
    commit("p", LATER, {"doc/tea.md": f"{SOURCE}\n{new}"})
    assert date_of(f"{BREWING} {STORING} Water Hot") == noon(WRITTEN)


def test_a_title_that_a_fence_gives():
    source = f"{BREWING} {STORING}\n\n```sh %s\nbrew\n```"
    project({"doc/tea.md": source % ""})
    commit("p", LATER, {"doc/tea.md": source % "title='Pot'"})
    assert date_of(f"{BREWING} {STORING} Pot brew") == noon(LATER)


def test_a_mark_that_a_shown_title_loses():
    project({"doc/tea.md": SOURCE.replace("title: Tea", "title: Tea!")})
    commit("p", LATER, {"doc/tea.md": SOURCE})
    assert date_of(f"Tea {BREWING} {STORING}") == noon(LATER)
