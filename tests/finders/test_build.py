"""A folder of built pages."""

from pathlib import Path

import pytest

from sitemap_ssg import scan_dir
from support import BASE, html, links, listed, paths, reasons, sitemap, urlset, write


def test_likely_mistakes_are_pointed_out():
    write("docs", {"build/html/index.html": html(), "sitemap.xml": urlset("https://old.example/")})
    messages = sitemap("dir", "docs", "--base-url", BASE, "--exclude", "secret.md").stderr
    assert f"if the site is {Path('docs/build/html')}" in messages
    assert "exclude matches no page" in messages
    assert "is for https://old.example" in messages


def test_html_with_no_extension_is_a_page_if_a_page_links_to_it():
    files = {
        "index.html": html(links("/faq", "/LICENSE", "/copy")),
        "faq": "\ufeff\n<!-- Edit with care. -->\n" + html("Questions"),
        "draft": html("Not linked"),
        "LICENSE": "Use it as you like. <html> is a tag.",
        "copy": html("For a host that adds no extension"),
        "copy.html": html("For a host that adds no extension"),
    }
    result = scan_dir(write("site", files), base_url=BASE)
    assert listed(result) == ["", "copy", "faq"]
    assert reasons(result) == {"draft": "not-a-page"}


def test_a_lost_page_with_no_extension_fails_the_gate():
    write("old", {"index.html": html(links("/faq")), "faq": html("Questions")})
    write("new", {"index.html": html()})
    done = sitemap("diff", "old", "new", "--base-url", BASE, "--strict", status=1)
    assert f"{BASE}faq (lost)" in done.stderr


@pytest.mark.parametrize("style", ["as-built", "slash"])
def test_a_page_with_no_extension_that_the_sites_sitemap_lists_stays_on_every_run(style):
    listing = urlset(BASE, BASE + "faq")
    write("site", {"index.html": html(), "faq": html("Questions"), "sitemap.xml": listing})
    for _ in range(3):
        sitemap("dir", "site", "--base-url", BASE, "--url-style", style)
        assert paths("site/sitemap.xml") == ["", "faq"]
