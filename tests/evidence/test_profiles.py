"""What follows from the generator that made a site."""

import pytest

from samples import scan
from support import listed, pages, reasons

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
