"""The state file."""

import shutil
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from processes import capped, posix_only
from samples import BREWING, SERVING, STORING, lastmods, prose, refresh
from sitemap_ssg import SitemapError, limits
from sitemap_ssg.model.state import State
from support import BASE, commit, git, html, noon, pages, sitemap, urlset, write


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
        "sitemap-ssg state 3\nend\n",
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


RELEASED = Path(__file__).with_name("state_format_1")


@pytest.mark.parametrize("name", ["menus-read.txt", "menus-unread.txt"])
def test_upgrading_from_format_1_redates_only_what_was_edited(name):
    """Version 0.1.0 wrote both files for that site; it read menus only if the site had a PDF."""
    shutil.copytree(RELEASED / "site", "site")
    shutil.copy(RELEASED / name, "state.txt")
    away, edited = Path("site/away.html").read_text(), Path("site/edited.html")
    Path("site/away.html").unlink()
    edited.write_text(edited.read_text().replace("three", "four"))
    first = lastmods("site", "--state", "state.txt")
    assert first.pop("edited.html") > "2025"
    assert first == dict.fromkeys(["", "material.html", "nav.html"], "2021-03-04T00:00:00Z")
    assert Path("state.txt").read_text().startswith("sitemap-ssg state 2\n")
    write("site", {"away.html": away})
    second = lastmods("site", "--state", "state.txt")
    assert {second[page] for page in (*first, "away.html")} == {"2021-03-04T00:00:00Z"}


def test_a_page_that_is_absent_for_a_run_keeps_its_date():
    write("site", {"a.html": prose(BREWING, head=MODIFIED), "b.html": prose(SERVING)})
    lastmods("site", "--state", "state.txt")
    Path("site/a.html").unlink()
    lastmods("site", "--state", "state.txt")
    write("site", {"a.html": prose(BREWING)})
    assert lastmods("site", "--state", "state.txt")["a.html"] == "2020-01-01"


MODIFIED = '<meta property="article:modified_time" content="2020-01-01">'


@pytest.mark.parametrize(
    ("before", "after", "is_redated"),
    [
        ('<img src="a.png?v=1">', '<img src="a.png?v=2">', False),
        ('<img src="/_astro/a.Bx3k_9Zq.webp">', '<img src="/_astro/a.C0ffee12.webp">', False),
        ('<img src="a-3f9c2d1e7b.png">', '<img src="a-77aa01bc3d.png">', False),
        ('<img src="a_hu5e1f_80x0.png">', '<img src="a_hu77c3_80x0.png">', False),
        ('<a href="/b.html">b</a>', '<a href="/blog/b">b</a>', False),
        ('<a href="/">b</a>', f'<a href="{BASE}blog/">b</a>', False),
        ('<img src="kettle.png">', '<img src="teapot.png">', True),
        ('<img src="step-1.png">', '<img src="step-2.png">', True),
        ('<a href="b.html">b</a>', '<a href="c.html">b</a>', True),
    ],
)
def test_a_move_or_a_new_build_of_an_asset_is_no_change(before, after, is_redated):
    write("site", {"a.html": prose(BREWING, before, MODIFIED)})
    lastmods("site", "--state", "state.txt")
    write("site", {"a.html": prose(BREWING, after, MODIFIED)})
    moved = lastmods("site", "--state", "state.txt", "--base-url", BASE + "blog/")
    assert (moved["blog/a.html"] != "2020-01-01") == is_redated


def test_no_run_leaves_a_state_file_that_the_next_would_refuse(monkeypatch):
    def build(names, status=0):
        shutil.rmtree("site", ignore_errors=True)
        write("site", {f"{name}.html": page(name) for name in names})
        flags = "--base-url", BASE, "--state", "state.txt"
        return sitemap("dir", "site", *flags, status=status).stderr

    monkeypatch.setattr(limits, "DATA_FILE_BYTES", 260)
    build("ab")
    assert "forgets" not in build("cd")
    assert "/a.html" in Path("state.txt").read_text()
    assert "forgets 4 pages" in build("efgh")
    before = Path("state.txt").read_text()
    assert "would pass its limit" in build("efghijkl", status=1)
    assert Path("state.txt").read_text() == before
    build("efgh")


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize("line", ["\n", "a\n", "/ "])
def test_a_huge_wrong_state_file_is_refused_in_little_memory(line, small_site):
    write(".", {"state.txt": f"sitemap-ssg state 2\n{line * 30_000_000}x\nend\n"})
    assert "damaged" in capped("dir", "site", "--state", "state.txt")


PIECES = "/a", "/", " ", "\n", "\r\n", " - ", "0123456789abcdef", "2020-01-02", "T03:04Z", "end"


@given(st.lists(st.sampled_from([*PIECES, "\n/b - 2020-01-02"]) | st.text(max_size=2)))
def test_fuzz_state_files(pieces):
    with suppress(SitemapError):
        state = State.from_text(f"sitemap-ssg state 2{''.join(pieces)}\nend", "state")
        assert State.from_text(state.to_bytes().decode(), "state").records == state.records


def shallow_clone_with_a_state(tmp_path):
    commit("p", "2021-03-04", {"site/a.html": prose(BREWING), "site/b.html": prose(STORING)})
    sitemap("dir", "p/site", "--base-url", BASE, "--state", "state.txt", "-o", "out.xml")
    commit("p", "2022-01-01", {"other": ""})
    git(".", "clone", "--depth", "1", (tmp_path / "p").as_uri(), "clone")


@pytest.mark.parametrize("left", [None, html(head=refresh("0; url=c.html")), prose(STORING * 2)])
def test_a_page_that_moved_keeps_its_date(left, tmp_path, monkeypatch):
    shallow_clone_with_a_state(tmp_path)
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1700000000")
    Path("clone/site/a.html").rename("clone/site/c.html")
    write("clone/site", {"a.html": left} if left else {})
    has_gone = left is None or "Refresh" in left
    expected = noon("2021-03-04") if has_gone else "2023-11-14T22:13:20Z"
    assert lastmods("clone/site", "--state", "state.txt")["c.html"] == expected


def test_a_shallow_clone_needs_no_advice_if_the_state_dates_every_page(tmp_path):
    shallow_clone_with_a_state(tmp_path)
    scan = "dir", "clone/site", "--base-url", BASE, "-o", "other.xml", "--state"
    assert "shallow" not in sitemap(*scan, "state.txt").stderr
    assert "shallow" in sitemap(*scan, "new.txt").stderr


NOW = "2023-11-14T22:13:20Z"


@pytest.fixture
def dates_after(monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1700000000")
    return lambda files, *flags: lastmods(write("site", files), "--state", "state.txt", *flags)


def test_a_run_without_dates_leaves_the_state_alone(dates_after):
    dates_after({"a.html": page("a", modified="2020-01-01")})
    before = Path("state.txt").read_bytes()
    assert dates_after({"a.html": page("edited")}, "--no-lastmod") == {"a.html": None}
    assert Path("state.txt").read_bytes() == before


def test_an_edit_takes_the_later_date_that_the_page_declares(dates_after):
    dates_after({"a.html": page("a", modified="2020-01-01")})
    assert dates_after({"a.html": page("edited", modified="2021-01-01")}) == {
        "a.html": "2021-01-01"
    }


def test_a_new_anchor_moves_no_date(dates_after):
    dates_after({"a.html": page('<a href="#one">Tea</a>', modified="2020-01-01")})
    assert dates_after({"a.html": page('<a href="#two">Tea</a>')}) == {"a.html": "2020-01-01"}


def test_a_page_that_moved_and_left_a_stub_keeps_its_date(dates_after):
    dates_after({"a.html": page(STORING, modified="2020-01-01")})
    moved = {"a.html": html(head=refresh("0;b.html")), "b.html": page(STORING)}
    assert dates_after(moved) == {"b.html": "2020-01-01"}


def test_a_new_url_with_no_content_to_compare_gets_no_date(dates_after):
    dates_after({"a.html": page("a")})
    added = dates_after({"a.html": page('<a href="b.pdf">B</a>'), "b.pdf": "%PDF"})
    assert added == {"a.html": NOW, "b.pdf": None}


def test_a_source_tree_keeps_a_state_of_its_own(dates_after):
    lastmods(write("docs", {"a.md": "# A"}), "--state", "state.txt")
    assert lastmods(write("docs", {"a.md": "# Edited"}), "--state", "state.txt") == {"a/": NOW}
    flags = "--base-url", BASE, "--state", "state.txt"
    assert (
        "a source tree" in sitemap("dir", write("site", pages("a.html")), *flags, status=1).stderr
    )


def test_a_page_that_had_no_date_takes_the_usual_one(dates_after):
    assert dates_after({"a.html": prose(BREWING)}) == {"a.html": None}
    commit("site", "2023-01-05")
    assert dates_after({}) == {"a.html": noon("2023-01-05")}


def test_a_copy_of_a_page_that_stays_is_new(dates_after):
    dates_after({"a.html": page(STORING, modified="2020-01-01")})
    assert dates_after({"a.html": page("edited"), "b.html": page(STORING)})["b.html"] == NOW


def test_a_page_that_moved_takes_the_newest_date_of_its_gone_copies(dates_after):
    days = {"a.html": "2021-01-01", "b.html": "2020-01-01"}
    dates_after({name: page(STORING, nav=name, modified=day) for name, day in days.items()})
    for name in days:
        Path("site", name).unlink()
    assert dates_after({"c.html": page(STORING)})["c.html"] == "2021-01-01"


def test_a_document_takes_the_date_of_its_next_commit(dates_after):
    commit("site", "2023-01-05", {"a.html": page('<a href="b.pdf">B</a>'), "b.pdf": "%PDF 1"})
    assert dates_after({})["b.pdf"] == noon("2023-01-05")
    commit("site", "2024-06-01", {"b.pdf": "%PDF 2"})
    assert dates_after({})["b.pdf"] == noon("2024-06-01")


def test_a_new_document_does_not_take_a_deleted_ones_date(dates_after):
    theirs = urlset(BASE, f"<loc>{BASE}b.pdf</loc><lastmod>2020-01-01</lastmod>")
    dates_after(
        {"index.html": page('<a href="b.pdf">B</a>'), "b.pdf": "%PDF 1", "sitemap.xml": theirs}
    )
    Path("site/b.pdf").unlink()
    assert (
        dates_after({"index.html": page('<a href="c.pdf">C</a>'), "c.pdf": "%PDF 2"})["c.pdf"]
        is None
    )
