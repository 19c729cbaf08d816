"""`dir --page-dates`: the markers in any template."""

import gzip
import os
import shutil
import time
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitemap_ssg.extract import markers
from support import (
    BASE,
    NOINDEX,
    commit,
    field,
    html,
    needs,
    noon,
    paths,
    run,
    sitemap,
    snapshot,
    urlset,
    write,
)

EMPTY = "<time data-lastmod></time>"
FILLED = '<time data-lastmod datetime="2024-06-01">June 1, 2024</time>'
MODIFIED = '<meta property="article:modified_time" content="2024-06-01">'
MAP = "site/sitemap.xml"


def page(marker=EMPTY, head=MODIFIED, lang="en", text="Tea is brewed."):
    return html(f"<main><p>{text}</p>\n{marker}</main>", head, lang)


def fill(*flags, status=0):
    return sitemap("dir", "site", "--base-url", BASE, "--page-dates", *flags, status=status).stderr


def filled(content, *flags):
    """The page's bytes after a run. A second run must change nothing."""
    write("site", {"index.html": content})
    fill(*flags)
    once = snapshot("site")
    fill(*flags)
    assert snapshot("site") == once
    return Path("site/index.html").read_bytes()


def test_nothing_is_written_without_the_setting():
    write("site", {"index.html": page(), "a.html": page(FILLED, head="")})
    before = snapshot("site")
    sitemap("dir", "site", "--base-url", BASE)
    assert snapshot("site").items() > before.items()


@pytest.mark.parametrize(
    ("marker", "expected"),
    [
        (EMPTY, FILLED),
        (f"{EMPTY} and {EMPTY}", f"{FILLED} and {FILLED}"),
        ("<time data-lastmod>soon</time>", FILLED),
        (
            "<TIME class='a>b'\nDATA-LASTMOD=\"\"></TIME >",
            '<TIME class=\'a>b\'\nDATA-LASTMOD="" datetime="2024-06-01">June 1, 2024</TIME >',
        ),
        (
            '<time datetime="2001-01-01"data-lastmod>2001</time>',
            '<time datetime="2024-06-01" data-lastmod>June 1, 2024</time>',
        ),
    ],
)
def test_only_the_marker_changes(marker, expected):
    assert filled(page(marker)) == page(expected).encode()


@pytest.mark.parametrize(
    "sample",
    [
        *(f"<{tag}>{EMPTY}</{tag}>" for tag in "pre code textarea script template".split()),
        f"<pre><span>{EMPTY}</span></pre>",
        f"<!-- {EMPTY} -->",
        f'<button data-copy="{EMPTY}"></button>',
        f'<?php echo "<p>{EMPTY}</p>"; ?>',
        "&lt;time data-lastmod&gt;&lt;/time&gt;",
        "<time data-lastmod-other></time><span data-lastmod></span>",
    ],
)
def test_a_sample_is_left_alone(sample):
    assert filled(page(sample + EMPTY)) == page(sample + FILLED).encode()


@pytest.mark.parametrize(
    "marker", ["<time data-lastmod/>Words", "<time data-lastmod><b>B</b></time>"]
)
def test_a_malformed_marker_is_left_with_a_warning(marker):
    assert filled(page(marker)) == page(marker).encode()
    assert "holds tags or has no </time>: index.html" in fill()


@pytest.mark.parametrize(
    ("encoding", "start", "head", "words"),
    [
        ("utf-8", "", '<meta charset="utf-8">', "2024年6月1日"),
        ("utf-8", "\ufeff", "", "2024年6月1日"),
        ("utf-8", "", f"<!--{' ' * 1024}-->", "2024&#24180;6&#26376;1&#26085;"),
        ("shift_jis", "", '<meta charset="shift_jis">', "2024&#24180;6&#26376;1&#26085;"),
        ("utf-16-le", "\ufeff", "", "2024&#24180;6&#26376;1&#26085;"),
        ("utf-16-be", "\ufeff", "", "2024&#24180;6&#26376;1&#26085;"),
    ],
)
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_encoding_and_line_ends_stay(encoding, start, head, words, line_end):
    def saved(marker):
        text = start + page(marker, head + MODIFIED, "ja", "お茶の\n表\n")
        return text.replace("\n", line_end).encode(encoding)

    assert filled(saved(EMPTY)) == saved(FILLED.replace("June 1, 2024", words))


@pytest.mark.parametrize(
    ("lang", "style", "words"),
    [
        ("de-formal", "long", "1. Juni 2024"),
        ("pt_BR", "long", "1 de junho de 2024"),
        ("en-GB", "short", "01/06/2024"),
        ("tlh-Piqd", "medium", "Jun 1, 2024"),
        ("", "full", "Saturday, June 1, 2024"),
        ("fr", "d MMMM y '<b>' HH:mm", "1 juin 2024 &lt;b&gt; 23:30"),
    ],
)
def test_the_words_are_the_pages_language_and_the_sitemaps_day(lang, style, words):
    late = MODIFIED.replace("06-01", "06-01T23:30:00-07:00")
    result = filled(page(head=late, lang=lang), "--page-date-format", style).decode()
    assert f'datetime="{field(MAP, "lastmod")[""]}">{words}</time>' in result


@pytest.mark.parametrize("style", ["timeago", "%d %B", "YYYY-MM-DD", "", "d 'de", "dddddd"])
def test_a_wrong_format_is_refused(style):
    write("site", {"index.html": page()})
    assert "--page-date-format: " in fill("--page-date-format", style, status=2)


def test_undated_and_unlisted_pages_show_none():
    write("site", {"index.html": page(FILLED, ""), "a.html": page(FILLED, MODIFIED + NOINDEX)})
    fill()
    assert Path("site/index.html").read_text() == page(EMPTY, "")
    assert Path("site/a.html").read_text() == page(EMPTY, MODIFIED + NOINDEX)


def test_a_label_goes_and_comes_with_the_date(browser, serve):
    label = '<p class="a when">Geändert: <time data-lastmod="when"></time>.</p>'
    original = page(label, '<meta charset="utf-8">' + MODIFIED)
    filled(original, "--no-lastmod")
    browser.goto(serve("site").url)
    assert browser.inner_text("main").strip() == "Tea is brewed."
    fill()
    dated = original.replace("></time>", ' datetime="2024-06-01">June 1, 2024</time>')
    assert Path("site/index.html").read_bytes() == dated.encode()


def test_a_label_that_was_folded_in_utf_16_comes_back_in_another_encoding():
    folded = "<time data-lastmod=a><!--label %3Cp%20class%3Da%3E%E8%8C%B6 %3C/p%3E--></time>"
    assert b"<p class=a>&#33590;<time data-lastmod=a datetime=" in filled(page(folded))


def test_a_label_that_holds_a_comment_or_an_escaped_link_comes_back_whole():
    label = '<p class="when"><!-- a --><a href="%20">On</a> <time data-lastmod="when"></time></p>'
    assert b'<p class="when">' not in filled(page(label), "--no-lastmod")
    fill()
    dated = label.replace("></time>", ' datetime="2024-06-01">June 1, 2024</time>')
    assert Path("site/index.html").read_text() == page(dated)


def test_adding_a_label_is_no_edit():
    commit(".", "2020-01-10", {"site/index.html": page("", "")})
    label = '<p class="when">Changed on <time data-lastmod="when"></time></p>'
    commit(".", "2024-06-01", {"site/index.html": page(label, "")})
    assert "updated the date in 1 page" in fill()
    assert ">January 10, 2020</time></p>" in Path("site/index.html").read_text()
    assert "updated" not in fill()


def test_a_page_written_by_hand_keeps_its_date_filled_or_committed():
    commit(".", "2020-01-10", {"site/index.html": page(head="")})
    for committed in ("2021-01-10", "2022-01-10"):
        for _ in range(2):
            fill("--page-date-format", f"MMMM y '{committed}'")
            assert field(MAP, "lastmod") == {"": noon("2020-01-10")}
        commit(".", committed)
    assert ">January 2020 2022-01-10</time>" in Path("site/index.html").read_text()
    edited = Path("site/index.html").read_text().replace("brewed", "poured")
    commit(".", "2024-06-01", {"site/index.html": edited})
    fill()
    assert ">June 1, 2024</time>" in Path("site/index.html").read_text()


def test_a_filled_page_keeps_its_fingerprint_its_twin_and_what_it_inherited():
    listing = f"<loc>{BASE}</loc><lastmod>2024-06-01</lastmod>"
    write("site", {"index.html": page(head=""), "twin.html": page(head="")})
    write("site", {"sitemap.xml": urlset(listing, BASE + "twin.html")})
    fill("--state", "state.txt")
    assert Path("site/index.html").read_text() == page(FILLED, "")
    once = snapshot(".")
    fill("--state", "state.txt")
    fill()
    assert paths(MAP) == [""]
    assert field(MAP, "lastmod") == {"": "2024-06-01"}
    fill("--state", "state.txt")
    assert snapshot(".") == once


def test_filling_does_not_turn_a_builds_clock_into_a_date():
    built = 1_717_243_200  # Noon of 2024-06-01.
    head = MODIFIED + '<meta property="article:published_time" content="2020-01-10">'
    write("site", {"index.html": page(head=head)})
    os.utime("site/index.html", (built, built))
    for _ in range(2):
        fill()
        assert field(MAP, "lastmod") == {"": "2020-01-10"}
    assert os.stat("site/index.html").st_mtime == built + 1


def test_symlinks():
    write(".", {"out/a.html": page(FILLED, ""), "out/b.html": page(FILLED, "", text="B")})
    write("site", {"index.html": page()})
    os.symlink("../out/a.html", "site/a.html")
    os.symlink("../out", "site/folder")
    os.symlink("index.html", "site/same.html")
    outside = snapshot("out")
    assert "a symlink leads out of the site to it: " in fill()
    assert snapshot("out") == outside
    assert Path("site/a.html").is_symlink()
    assert Path("site/same.html").is_symlink()
    assert Path("site/index.html").read_text() == page(FILLED)


def test_an_old_version_and_a_template_keep_what_they_have():
    versions = '[{"version": "2", "aliases": ["latest"]}, {"version": "1", "aliases": []}]'
    kept = {"1/index.html": page(FILLED, text="Old"), "2/base.html": "{% raw %}" + page(FILLED)}
    write("site", kept | {"versions.json": versions, "2/index.html": page()})
    os.symlink("2", "site/latest")
    fill()
    assert {name: Path("site", name).read_text() for name in kept} == kept
    assert Path("site/2/index.html").read_text() == page(FILLED)


def test_compressed_copies():
    copies = {"index.html.gz": gzip.compress(page().encode()), "index.html.br": b"old"}
    write("site", {"index.html": page()} | copies)
    time.sleep(0.02)  # The times of files are as coarse as the system's tick.
    for _ in range(2):
        assert "compress the site after this run: index.html.br" in fill()
    assert gzip.decompress(Path("site/index.html.gz").read_bytes()) == page(FILLED).encode()
    write("site", {"index.html.br": b"new"})
    assert "compress" not in fill()


def test_a_run_that_fails_changes_no_page():
    write("site", {"index.html": page(), "a.html": page(text="A")})
    os.chmod("site/a.html", 0o640)
    os.mkdir("report.json")
    before = snapshot("site")
    fill("--report", "report.json", status=1)
    assert snapshot("site") == before
    fill()
    assert os.stat("site/a.html").st_mode & 0o777 == 0o640


def test_runs_that_have_no_pages_to_fill_say_so():
    write("site", {"index.html": html()})
    assert "found no <time data-lastmod></time>" in fill()
    assert "not -o -" in fill("-o", "-", status=2)
    shutil.rmtree("site")
    write("site", {"index.md": "# Tea"})
    assert "this is a source tree" in fill(status=2)


LAYOUTS = {
    "hugo": {
        "config.toml": "disableKinds = ['taxonomy', 'term', 'RSS', 'home']",
        "layouts/_default/single.html": page(text="{{ .Content }}", head=""),
    },
    "jekyll": {
        "_config.yml": "source: content\npermalink: pretty",
        "content/_layouts/page.html": page(text="{{ content }}", head=""),
    },
}


@pytest.mark.parametrize(
    ("program", "flags"),
    [
        pytest.param("hugo", ["--minify"], marks=needs("hugo")),
        pytest.param("jekyll", ["build"], marks=needs("jekyll")),
    ],
)
def test_a_real_template(program, flags, browser, serve):
    post = f"---\nlayout: page\n---\nTea is brewed with water that has just boiled: `{EMPTY}`"
    commit(".", "2024-06-01", LAYOUTS[program] | {"content/tea.md": post, ".gitignore": "site/"})
    run(program, *flags, "-d", "site")
    fill()
    browser.goto(serve("site").url + "tea/")
    assert browser.inner_text("time") == "June 1, 2024"
    assert browser.inner_text("code") == EMPTY


_PIECES = [
    *(EMPTY, FILLED, "<time data-lastmod=a></time>", "<time data-lastmod>", "</time>", "<table>"),
    *("<p class=a>", "</p>", "<div>", "</div>", "<b class=a>", "</b>", "<pre>", "</pre>"),
    *("<!--", "-->", "\r\n", "é", "\0", "<svg>"),
]


@given(st.lists(st.sampled_from(_PIECES), max_size=12).map("".join).map(str.encode))
def test_fuzz_a_page_reads_the_same_with_a_date_as_without(data):
    found = markers.find(data)
    empty = markers.undated(data, found)
    dated = markers.dated(data, found, "2020-01-10", "then") if found else data
    assert markers.undated(dated, markers.find(dated)) == empty
    assert markers.undated(empty, markers.find(empty)) == empty


def test_a_template_gets_no_date():
    template = "---\nlayout: none\n---\n" + page(FILLED, head="")
    write("site", {"index.html": page(), "template.html": template})
    fill()
    assert Path("site/template.html").read_text() == template


def test_a_run_that_changes_no_date_touches_no_page():
    filled(page())
    before = os.stat("site/index.html").st_mtime_ns
    assert "updated the date" not in fill()
    assert os.stat("site/index.html").st_mtime_ns == before


@pytest.mark.parametrize("end", ["", "<p>More", "</main>"])
def test_a_label_whose_end_tag_was_minified_away(end):
    start = f"<!doctype html>{MODIFIED}<main><p>Tea is brewed."
    original = f"{start}<p class=when>Changed on <time data-lastmod=when></time>.{end}"
    assert b"Changed on" not in filled(original, "--no-lastmod")
    assert Path("site/index.html").read_text().endswith(f"--></time>{end}")
    fill()
    dated = original.replace("></time>", ' datetime="2024-06-01">June 1, 2024</time>')
    assert Path("site/index.html").read_text() == dated


def test_an_unclosed_label_with_the_marker_in_another_element_stays_whole():
    original = page("<ul><li class=when><div>On <time data-lastmod=when></time></div></ul>")
    assert filled(original, "--no-lastmod") == original.encode()
