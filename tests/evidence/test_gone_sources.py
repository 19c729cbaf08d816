"""Renames in git pair lost pages, even where OLD has only their addresses."""

import shutil
from pathlib import Path

from moved import found, page, prose, site
from support import BASE, commit, git, urlset, write


def source(heading, text=None):
    return f"# {heading}\n\n{prose(heading) if text is None else text}\n"


def start(files):
    commit(
        ".", "2024-01-01", {".gitignore": "site\nold.xml", "docs/index.md": source("Home")} | files
    )


def move(old, new, day="2024-02-01", text=None):
    Path(new).parent.mkdir(parents=True, exist_ok=True)
    git(".", "mv", old, new)
    if day:
        commit(".", day, {new: text} if text else {})


def pairs(old, new, *flags):
    write(".", {"old.xml": urlset(BASE, *(BASE + path for path in old))})
    return found("old.xml", site("site", new), *flags)


def test_a_chain_of_renames_outlasts_a_rewriting():
    start({"docs/a.md": source("A"), "docs/gone.md": source("Gone")})
    move("docs/a.md", "docs/b.md")
    Path("docs/gone.md").unlink()
    move("docs/b.md", "docs/c/README.md", "2024-03-01")
    commit(".", "2024-04-01", {"docs/c/README.md": source("C")})
    expected = {"a/": ("c/", "rename"), "b.html": ("c/", "rename"), "gone/": None}
    assert pairs(expected, {"c/": page("C")}) == expected
    assert pairs(["a/"], {}, "--no-sources") == {"a/": None}


def test_a_name_that_was_used_again_follows_its_last_file():
    start({"docs/a.md": source("First")})
    move("docs/a.md", "docs/b.md")
    commit(".", "2024-03-01", {"docs/a.md": source("Second")})
    Path("docs/a.md").unlink()
    commit(".", "2024-04-01")
    assert pairs(["a/", "b/"], {"b/": page("First")}) == {"a/": None}


def test_a_rename_that_is_not_committed():
    start({"docs/a.md": source("A")})
    move("docs/a.md", "docs/b.md", day=None)
    assert pairs(["a/"], {"b/": page("A")}) == {"a/": ("b/", "rename")}


def test_a_deleted_source_shows_where_its_text_was_merged():
    start({"docs/a.md": source("A"), "docs/b.md": source("B")})
    Path("docs/a.md").unlink()
    both = f"{prose('B')} {prose('A')}"
    commit(".", "2024-02-01", {"docs/b.md": source("B", both)})
    assert pairs(["a/", "b/"], {"b/": page("B", both)}) == {"a/": ("b/", "text")}


def test_a_post_whose_url_is_not_its_path():
    start({"_posts/2020-01-02-tae.md": source("Tea")})
    move("_posts/2020-01-02-tae.md", "_posts/2020-01-02-tea.md")
    expected = {"2020/01/tae.html": ("2020/01/tea.html", "rename"), "tags/tae/": None}
    assert pairs(expected, {"2020/01/tea.html": page("Tea")}) == expected


def test_each_translation_follows_its_own_file():
    start({"docs/a.md": source("A"), "docs/a.fr.md": source("Un")})
    move("docs/a.md", "docs/b.md", day=None)
    move("docs/a.fr.md", "docs/b.fr.md")
    expected = {"a/": ("b/", "rename"), "fr/a/": ("fr/b/", "rename")}
    assert pairs(expected, {"b/": page("A"), "fr/b/": page("Un", lang="fr")}) == expected


def test_a_page_of_the_same_kind_is_no_rename():
    def text(system):
        return f"{prose(1)} {system} {prose(2)} {system}"

    start({"docs/linux.md": source("On linux", text("linux"))})
    move("docs/linux.md", "docs/bsd.md", text=source("On bsd", text("bsd")))
    assert pairs(["linux/"], {"bsd/": page("On bsd", text("bsd"))}) == {"linux/": None}


def test_nor_is_it_under_the_same_heading_if_a_third_shows_the_kind():
    def text(system):
        return f"{prose(1)} {system} {prose(2)}"

    start({f"docs/{one}.md": source("Install", text(one)) for one in ("linux", "mac")})
    move("docs/linux.md", "docs/bsd.md", text=source("Install", text("bsd")))
    new = {f"{one}/": page("Install", text(one)) for one in ("bsd", "mac")}
    assert pairs(["linux/", "mac/"], new) == {"linux/": None}


def test_the_larger_piece_of_a_split_page_is_no_rename():
    small, large = prose(1, 40), prose(2)
    start({"docs/a.md": source("A", f"{small} {large}")})
    write(".", {"docs/small.md": source("A", small)})
    move("docs/a.md", "docs/large.md", text=source("B", large))
    new = {"small/": page("A", small), "large/": page("B", large)}
    assert pairs(["a/"], new) == {"a/": ("small/", "text")}


def test_a_rename_needs_less_of_the_text_than_the_text_alone_does():
    start({"docs/a.md": source("A", f"{prose(1)} {prose(2, 80)}")})
    text = f"{prose(1)} {prose(3, 80)}"
    move("docs/a.md", "docs/b.md", text=source("B", text))
    assert pairs(["a/"], {"b/": page("B", text)}) == {"a/": ("b/", "rename")}


def test_a_later_version_is_no_rename():
    start({"docs/v1/a.md": source("A")})
    move("docs/v1/a.md", "docs/v2/a.md")
    assert pairs(["v1/a/"], {"v2/a/": page("A")}) == {"v1/a/": None}


def test_pages_that_are_written_as_html_are_not_paired_by_their_theme():
    def written(heading):
        return page(heading, prose(heading, 20)).replace("Menu", prose("menu", 300))

    site("www", {"a.html": written("A"), "gone.html": written("Gone")})
    commit(".", "2024-01-01")
    shutil.rmtree("www")
    site("www", {"b.html": written("A"), "added.html": written("Added")})
    commit(".", "2024-02-01")
    write(".", {"old.xml": urlset(BASE, BASE + "a.html", BASE + "gone.html")})
    assert found("old.xml", "www") == {"a.html": ("b.html", "rename"), "gone.html": None}


def test_a_repository_with_no_commit():
    git(".", "init")
    assert pairs(["a/"], {"b/": page("A")}) == {"a/": None}
