"""A folder of built pages."""

from pathlib import Path

from support import BASE, html, sitemap, urlset, write


def test_likely_mistakes_are_pointed_out():
    write("docs", {"build/html/index.html": html(), "sitemap.xml": urlset("https://old.example/")})
    messages = sitemap("dir", "docs", "--base-url", BASE, "--exclude", "secret.md").stderr
    assert f"if the site is {Path('docs/build/html')}" in messages
    assert "exclude matches no page" in messages
    assert "is for https://old.example" in messages
