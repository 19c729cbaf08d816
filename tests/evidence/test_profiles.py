"""What follows from the generator that made a site."""

from pathlib import Path

import pytest

from samples import scan
from support import BASE, html, listed, pages, paths, reasons, sitemap, urlset, write

MACHINERY = [
    "genindex.html",
    "genindex-A.html",
    "py-modindex.html",
    "search.html",
    "_modules/m.html",
]


@pytest.mark.parametrize("root", ["", "docs/en/"])
def test_sphinxs_machinery(root):
    files = pages(*(root + name for name in (*MACHINERY, "index.html", "guide/search.html")))
    result = scan(files | {root + "searchindex.js": ""})
    assert listed(result) == [root, root + "guide/search.html"]
    assert set(reasons(result).values()) == {"utility"}


def test_the_same_names_are_pages_on_another_site():
    files = pages("index.html", "search.html", "_static/demo.html", "docs/genindex.html")
    assert reasons(scan(files | {"docs/objects.inv": ""})) == {"docs/genindex.html": "utility"}


def test_gatsbys_app_shell():
    files = pages(
        "index.html", "offline/index.html", "offline-plugin-app-shell-fallback/index.html"
    )
    assert listed(scan(files)) == ["", "offline/"]


def test_a_site_may_have_its_own_php_pages():
    files = pages("index.html", "a.php", "b/index.php") | {"db.php": "<?php connect(); ?>"}
    assert listed(scan(files)) == [""]
    assert listed(scan({}, page_extensions=".php")) == ["", "a.php", "b/"]


@pytest.mark.parametrize("has_own", [True, False])
def test_a_theme_below_the_root_leaves_the_roots_sitemap_whole(has_own):
    material = '<meta name="generator" content="mkdocs-material">'
    files = {name: html(head=material) for name in ("docs/index.html", "docs/a/index.html")}
    own = urlset(BASE + "docs/", BASE + "docs/a/")
    files |= {"index.html": html(), "shop.html": html()} | (
        {"docs/sitemap.xml": own} if has_own else {}
    )
    sitemap("dir", write("site", files), "--base-url", BASE)
    assert paths("site/sitemap.xml") == ["", "docs/", "docs/a/", "shop.html"]
    assert [path.name for path in Path("site").glob("sitemap*")] == ["sitemap.xml"]
    if has_own:
        assert Path("site/docs/sitemap.xml").read_text() == own
        sitemap("dir", "site", "--base-url", BASE, "-o", "site/docs/sitemap.xml")
        assert paths("site/docs/sitemap.xml") == ["docs/", "docs/a/"]
