"""Nuxt builds its redirect from sitemap.xml to sitemap_index.xml as a folder with a stub."""

import shutil
from pathlib import Path

import pytest

from samples import refresh
from support import BASE, html, index, links, paths, sitemap, snapshot, urlset, write


@pytest.fixture(autouse=True)
def _site():
    files = {
        "index.html": html(links("a.html")),
        "a.html": html(),
        "sitemap.xml/index.html": html("", refresh("0; url=/sitemap_index.xml")),
        "sitemap_index.xml": index(BASE + "__sitemap__/en.xml"),
        "__sitemap__/en.xml": urlset(BASE),
    }
    write("site", files | {"CNAME": "example.com"})


@pytest.mark.parametrize("flags", [[], ["-o", "site/sitemap.xml"], ["--force"]], ids=str)
def test_the_error_says_what_to_do(flags):
    before = snapshot(".")
    said = sitemap("dir", "site", *flags, status=1).stderr
    assert "it is a folder; delete it" in said
    assert f"-o {Path('site/sitemap_index.xml')}" in said
    assert snapshot(".") == before


def test_each_of_its_two_mends_works():
    shutil.copytree("site", "copy", ignore=shutil.ignore_patterns("sitemap.xml"))
    sitemap("dir", "copy")
    sitemap("dir", "site", "-o", "site/sitemap_index.xml")
    assert paths("copy/sitemap.xml") == paths("site/sitemap_index.xml") == ["", "a.html"]
