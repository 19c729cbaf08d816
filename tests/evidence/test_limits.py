"""Files that are made to be slow or large end quickly, under a cap on memory and time."""

import gzip
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from processes import capped, posix_only
from samples import BREWING, SERVING, lastmods, prose, scan
from sitemap_ssg import SitemapError, limits
from sitemap_ssg.evidence.edits import Edit, Judge, Use
from sitemap_ssg.extract import prose as source
from sitemap_ssg.extract.shingles import phrase, shingles, words
from sitemap_ssg.model.content import Content
from sitemap_ssg.model.history import History, Origin, Role
from sitemap_ssg.model.page import Page
from support import BASE, commit, field, html, listed, noon, pages, paths, urlset, write

pytestmark = posix_only


def scanned(folder="site", *flags):
    return capped("dir", folder, "--base-url", BASE, "-o", "out.xml", *flags, status=0)


@pytest.mark.slow
@pytest.mark.parametrize(
    "piece",
    [
        "[",
        "][",
        "[a]:\n",
        "<a ",
        "{.a ",
        "](",
        "<!--",
        "<script\n",
        "{",
        "{{< code ",
        "`",
        "```a\n",
        ":",
        "a:",
        "\u0301\u0316",
        " ",
    ],
)
def test_a_source_full_of_what_is_never_closed(piece):
    filler = piece * (limits.MB // len(piece.encode()))
    commit("p", "2021-03-04", {".gitignore": "site/", "a.md": f"{SERVING}\n\n{filler}"})
    commit("p", "2022-05-06", {"a.md": f"{BREWING}\n\n{filler}"})
    scanned(write("p/site", {"a.html": prose(BREWING)}))
    assert paths("out.xml") == ["a.html"]


def test_a_huge_fence_in_a_source_tree():
    scanned(write("docs", {"a.md": "# A\n\n" + "~" * limits.MB}))


@pytest.mark.slow
def test_a_commit_that_edits_the_marks_after_every_word():
    text = [f"w{number}" for number in range(150_000)]
    commit("p", "2021-03-04", {".gitignore": "site/", "a.md": " ".join(text)})
    commit("p", "2022-05-06", {"a.md": " | ".join(text)})
    scanned(write("p/site", {"a.html": html(" ".join(text))}))
    assert field("out.xml", "lastmod") == {"a.html": noon("2022-05-06")}


def test_a_version_that_is_too_large_to_compare_counts_as_another(monkeypatch):
    monkeypatch.setattr(limits, "SOURCE_BYTES", 5000)
    padded = {"a.md": BREWING + " " * 3 * limits.MB, "b.md": SERVING + " " * 100}
    commit("p", "2021-03-04", {".gitignore": "site/"} | padded)
    commit("p", "2022-05-06", {"a.md": BREWING, "b.md": SERVING})
    site = write("p/site", {"a.html": prose(BREWING), "b.html": prose(SERVING)})
    assert lastmods(site) == {"a.html": noon("2022-05-06"), "b.html": noon("2021-03-04")}


MARKUP = '---\n +++\n \n \r a b: title: {" } <!-- --> ``` ]( ) :a:` = # é 字 , 1.'.split(" ")
SOURCES = st.lists(st.sampled_from([*MARKUP, " "]) | st.text(max_size=2)).map("".join)


@given(SOURCES, SOURCES, st.sampled_from(["a.md", "a.rst", "a.html", "a.py", "a.yml"]))
def test_fuzz_sources(new, old, name):
    parts = source.split(new, name)
    assert sorted(parts.header + parts.body) == sorted(new)
    page = Page(BASE, name, content=Content(text=new))
    for role in Role:
        origin = Origin(name, role, shown=set(shingles(words(new))), title=phrase(words(new)[:1]))
        page = replace(page, history=History(((origin,),)))
        assert not Judge([Use(page, origin)]).changed_by(Edit(new, new, name, name))
        Judge([Use(page, origin)]).changed_by(Edit(new, old, name, name))


def vercel(**config):
    return {"vercel.json": json.dumps(config)}


HOSTS_FILES = {
    "a target that multiplies": vercel(
        redirects=[{"source": "/(.*)", "destination": "/" + "$1" * limits.MB}]
    ),
    "many headers": {"_headers": "/*\n" + "  Link: </a.css>; rel=preload\n" * 19_000},
    "many sites": {
        "firebase.json": json.dumps(
            {"hosting": [{"redirects": [{"source": "/*a" * 9, "destination": "/"}] * 500}] * 100}
        )
    },
    "a long key": {"netlify.toml": "a." * limits.MB + "a = 1"},
    "a long quoted key": {"netlify.toml": "x = {" + "'a' . " * 500_000 + "a = 1}"},
}


@pytest.mark.slow
@pytest.mark.parametrize("name", HOSTS_FILES)
def test_a_hosts_file_cannot_make_a_run_explode(name):
    site = pages(*(f"{'a' * 100}{number}.html" for number in range(300)))
    assert "limit" in scanned(write("site", site | HOSTS_FILES[name]))
    assert len(paths("out.xml")) == 300


def test_many_ordinary_rules_are_all_applied():
    rules = [f"/:lang/old{number}/* /:lang/new{number}/:splat 301!" for number in range(900)]
    site = pages(*(f"en/{kind}{number}/a.html" for number in range(600) for kind in ("old", "new")))
    result = scan(site | {"_redirects": "\n".join(rules)})
    assert len(result) == 600
    assert not result.warnings


@pytest.mark.slow
@pytest.mark.parametrize(
    "entries",
    [[BASE + "a.html"] * 100_000, ["https://example.org/" + "a/" * limits.MB]],
    ids=["one page over and over", "a huge URL"],
)
def test_anothers_sitemap_that_is_made_to_be_slow(entries):
    packed = gzip.compress(urlset(*entries).encode())
    scanned(write("site", pages("a.html") | {"sitemap.xml.gz": packed}))
    assert paths("out.xml") == ["a.html"]


def test_anothers_sitemap_past_the_limit_is_refused_and_ours_is_not(monkeypatch):
    monkeypatch.setattr(limits, "OTHERS_URLS", 2)
    names = "a.html", "b.html", "c.html"
    with pytest.raises(SitemapError, match="over 2 URLs"):
        scan(pages(*names) | {"sitemap.xml": urlset(*(BASE + name for name in names))})
    Path("site/sitemap.xml").unlink()
    scan({}).write()
    assert listed(scan({})) == list(names)


@pytest.mark.slow
def test_a_robots_txt_full_of_wildcards():
    rules = "".join(f"Disallow: /*x{number}y*html\n" for number in range(40_000))
    site = pages("x77y.html", *(f"p{number}.html" for number in range(3000)))
    scanned(write("site", site | {"robots.txt": "User-agent: *\n" + rules}))
    assert len(paths("out.xml")) == 3000


@pytest.mark.slow
def test_thousands_of_folders_with_versions_and_a_sitemap_of_their_own():
    versions = json.dumps(
        [{"version": "2", "aliases": ["latest"]}, {"version": "1", "aliases": []}]
    )
    for name in (f"tool{number}" for number in range(2500)):
        own = {"versions.json": versions, "2/sitemap.xml": urlset(f"{BASE}{name}/2/")}
        write(f"site/{name}", pages("1/index.html", "2/index.html") | own)
    scanned()
    assert {path.partition("/")[2] for path in paths("out.xml")} == {"2/"}


def test_a_long_token_beside_an_edit_of_a_data_file():
    def data(text):
        return {
            ".gitignore": "site/",
            "a.yml": f"a: {BREWING}\nb: {text}\nc: {'x' * 200_000}\nd: {text}",
        }

    commit("p", "2021-03-04", data("one"))
    commit("p", "2022-05-06", data("two"))
    scanned(write("p/site", {"a.html": prose(BREWING)}))
    assert field("out.xml", "lastmod") == {"a.html": noon("2021-03-04")}
