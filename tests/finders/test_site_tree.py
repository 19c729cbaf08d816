"""Site trees, as YAML or JSON."""

from contextlib import suppress

import pytest
from hypothesis import given

from sitemap_ssg import SitemapError, SiteTree
from strategies import soup
from support import BASE, field, paths, sitemap, write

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


KEYS = ["pages:", "stub: ", "children: ", "parent: ", "images: ", "videos: "]
SYNTAX = ["\n", "  ", "- ", "[", "]", "{", "}", ", ", "&x ", "*x", "!!int ", "? "]


@given(soup(*KEYS, *SYNTAX, "a"))
def test_fuzz_trees(text):
    with suppress(SitemapError):
        assert len(SiteTree.from_yaml("pages:\n- " + text).to_sitemap(BASE)) >= 1
