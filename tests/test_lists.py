"""`build`, `tree` and the library's `Sitemap.add`."""

import json
from datetime import date
from pathlib import Path

import pytest
import yaml

from sitemap_ssg import Alternate, Entry, Image, News, Sitemap, SitemapError, SiteTree, Video, read
from support import BASE, field, locs, paths, sitemap, write

A, B = BASE + "a", BASE + "b"


def build(text, *flags, status=0):
    return sitemap("build", write(".", {"urls.csv": text}) / "urls.csv", *flags, status=status)


@pytest.mark.parametrize(
    "text",
    [
        f"{A}\n{B}",
        f"\ufeff# pages\r\n\r\n  {B}\r\n{A}\r\n{A}#top\r\n",
        f"URL\n{A}\n{B}\n",
        f"Page,URL\nHome,{A}\nAbout,{B}\n",
        f"Our pages, May 2024\n\n{A}\n{B}\n",
        f'"{A}"\r"{B}"\r',
        f"{A},,\n,,\n{B},,\n",
        f'Export;;\n;;\nNote;Address\n"two\nlines";{A}\n;{B}\n',
        f"sep=;\nurl;owner\n{A};x\n{B};y\n",
        f"URL\tTitle\r\n{A}\tA\r\n{B}\tB\r\n".encode("utf-16"),
    ],
)
def test_lists_as_people_save_them(text):
    build(text)
    assert locs("sitemap.xml") == [A, B]


@pytest.mark.parametrize(
    "text",
    [
        f"url,lastmod,changefreq,priority\n{A},2024-03-13,weekly,0.5",
        f"Priority;Last Modified;Loc;Change frequency\n0,5;13.03.2024;{A};Weekly",
        f"{A}\t3/13/2024\tweekly\t50%",
        f"{A}, 2024-03-13, weekly, 0.5",
    ],
)
def test_columns(text):
    build(text)
    assert list(read("sitemap.xml")) == [Entry(A, date(2024, 3, 13), "weekly", 0.5)]


def test_urls_with_separators_in_them():
    build(f"{A},b;c\n{B}?ids=1,2&next=https://x.example/")
    assert paths("sitemap.xml") == ["a,b;c", "b?ids=1,2&next=https://x.example/"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("not a url", "absolute"),
        ("/relative", "--base-url"),
        ("ftp://example.com/x", "http"),
        (f"{A} {B}", "more than a URL"),
        (f"{B} # old", "more than a URL"),
        (f"{B} 0.8", "more than a URL"),
        (f"{B},About us", "more than a URL"),
        (A + "x" * 2048, "too long"),
        (f"{B},01/02/2024", "day first or month first"),
        (f"{B},2024-01-01,sometimes", "changefreq"),
        (f"{B},2024-01-01,daily,7", "priority"),
    ],
)
def test_a_bad_line_is_named_and_nothing_is_written(line, cause):
    message = build(f"{A}\n\n{line}\n", status=1).stderr
    assert "line 3" in message
    assert cause in message
    assert not Path("sitemap.xml").exists()


def test_relative_urls_and_one_spelling():
    sitemap("build", "-", "--base-url", BASE + "docs", stdin="/é\n%c3%a9\n/docs/é\na/\n")
    assert paths("sitemap.xml") == ["docs/%C3%A9", "docs/a/"]


def test_order_does_not_matter():
    lines = [f"{A},2024-01-01", f"{B},2023-01-01", f"{A},2024-02-02"]
    outputs = {build("\n".join(order), "-o", "-").stdout for order in (lines, lines[::-1])}
    assert len(outputs) == 1
    assert "2024-02-02" in outputs.pop()


def test_lists_that_need_a_decision():
    assert "several hosts" in build(f"{A}\nhttps://other.example/", status=1).stderr
    assert "UTF-8" in build(f"{A}é".encode("cp1252"), status=1).stderr
    assert "nothing to list" in build("# none\n", status=1).stderr
    assert "user:secret" not in build("https://user:secret@example.com/a", "-o", "-").output


TREE = """
base_url: https://example.com/docs
pages:
  - stub: Home
    changefreq: daily
  - stub: blog
    children:
      - {stub: first-post, lastmod: 2024-03-01, images: [/i.png]}
      - stub: no
      - stub: 1.10
      - stub: null
      - 2024
  - {stub: é, priority: 0.3}
"""


def test_a_tree():
    result = sitemap("tree", write(".", {"sitemap.yml": TREE}) / "sitemap.yml", "-v")
    below_blog = dict.fromkeys(
        ["blog/first-post", "blog/no", "blog/1.10", "blog/null", "blog/2024"], "0.6"
    )
    assert (
        field("sitemap.xml", "priority", BASE + "docs/")
        == {"": "1.0", "blog": "0.8", "%C3%A9": "0.3"} | below_blog
    )
    assert "│   ├── first-post" in result.stderr


def test_a_json_tree_keeps_its_stubs():
    sitemap(
        "tree", write(".", {"t.json": '{"pages": [{"stub": 1.10}]}'}) / "t.json", "--base-url", BASE
    )
    assert paths("sitemap.xml") == ["", "1.10"]


def test_trees_round_trip():
    tree = SiteTree.from_yaml(TREE)
    tree.add_child("index").add_child("yes", priority=0.2)
    again = SiteTree.from_yaml(tree.to_yaml())
    assert again == tree
    assert again.to_sitemap().entries == tree.to_sitemap().entries
    assert BASE + "docs/index/yes" in [entry.url for entry in again.to_sitemap().entries]


def test_a_tree_from_a_flat_list():
    tree = SiteTree.from_flat(
        [{"stub": "post", "parent": "blog"}, {"stub": "blog", "parent": "home"}, {"stub": "home"}]
    )
    assert [entry.url for entry in tree.to_sitemap(BASE)] == [
        BASE,
        BASE + "blog",
        BASE + "blog/post",
    ]
    with pytest.raises(SitemapError, match="cycle: a, b"):
        SiteTree.from_flat([{"stub": "a", "parent": "b"}, {"stub": "b", "parent": "a"}])
    with pytest.raises(SitemapError, match="parent: nowhere"):
        SiteTree.from_flat([{"stub": "a", "parent": "nowhere"}])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("pages: [{stub: a, priorty: 1}]", "did you mean 'priority'"),
        ("pages: [{stub: a, priority: 7}]", "page 'a': priority"),
        ("pages: [{title: a}]", "no stub"),
        ("pages:\n  - stub: a\n    stub: b", "line 3"),
        ("pages: [", "not valid YAML"),
        ("", "needs pages"),
        ("pages: [{stub: a, self: b}]", "no field"),
        ("pages: [{stub: !!int }]", "not valid YAML"),
    ],
)
def test_bad_trees(text, cause):
    assert (
        cause
        in sitemap(
            "tree", write(".", {"t.yml": text}) / "t.yml", "--base-url", BASE, status=1
        ).stderr
    )


@pytest.mark.parametrize(
    ("url", "fields", "advice"),
    [
        ("/a", {}, "absolute"),
        (A, {"priority": 7}, "0.0 to 1.0"),
        (A, {"changefreq": "often"}, "weekly"),
        (A, {"lastmod": "2999-01-01"}, "future"),
        (A, {"images": ["p.png"]}, "absolute"),
        (A, {"videos": [Video(B, "T", "D")]}, "content_loc or player_loc"),
        (A, {"videos": [Video(B, "T", "D", A)]}, "own URL"),
        (A, {"videos": [Video(B, "T", "D", B, duration=99_999)]}, "28,800"),
        (A, {"alternates": {"english": A}}, "pt-BR"),
        (A, {"news": {"title": "T"}}, "lacks publication"),
    ],
)
def test_add_refuses_what_search_engines_would(url, fields, advice):
    with pytest.raises(SitemapError, match=advice):
        Sitemap().add(url, **fields)


@pytest.mark.parametrize(
    ("dump", "load"), [(json.dumps, json.loads), (yaml.safe_dump, yaml.safe_load)]
)
def test_records_survive_json_and_yaml(dump, load):
    video = Video(
        B,
        "no",
        "1.10",
        B,
        tags=("a",),
        live=False,
        rating=4.5,
        restriction="allow GB",
        view_count=0,
    )
    entry = Entry(
        A,
        date(2024, 1, 2),
        "daily",
        0.0,
        "T",
        (Image(B),),
        (video,),
        News("N", "no", "T", date(2024, 1, 2)),
        (Alternate("no", A),),
    )
    assert Entry.from_dict(load(dump(entry.to_dict()))) == entry


def test_paths_that_read_like_headers():
    build("links\ncontact\nlocation\nmenu\n", "--base-url", BASE)
    assert paths("sitemap.xml") == ["contact", "links", "location", "menu"]


def test_a_space_in_a_url_is_never_taken_silently():
    assert "spaces" in build(f"{A} b.pdf").stderr
    assert paths("sitemap.xml") == ["a%20b.pdf"]


def test_a_report_does_not_replace_the_tree():
    write(".", {"t.json": '{"pages": []}'})
    assert (
        "input"
        in sitemap("tree", "t.json", "--base-url", BASE, "--report", "t.json", status=2).stderr
    )
