"""Our `Sitemap:` lines in robots.txt."""

from pathlib import Path

import pytest

from samples import BREWING, prose, site
from support import BASE, sitemap, write


def test_update_robots_touches_only_our_lines():
    others = b"User-agent: *\r\nDisallow: /x # caf\xe9\r\n"  # Latin-1, which is not UTF-8.
    others += b"Sitemap: https://shop.example.com/sitemap.xml\r\n"
    write(
        site(),
        {"robots.txt": others + b"sitemap: http://example.com/sitemap.xml # ours\r\nAllow: /"},
    )
    for _ in range(2):
        sitemap("dir", "site", "--update-robots", "--base-url", BASE)
        assert (
            Path("site/robots.txt").read_bytes()
            == others + b"sitemap: https://example.com/sitemap.xml # ours\r\nAllow: /"
        )
    Path("site/robots.txt").unlink()
    sitemap("dir", "site", "--update-robots", "-o", "site/maps/all.xml")
    assert Path("site/robots.txt").read_text().endswith(f"\nSitemap: {BASE}maps/all.xml\n")


@pytest.mark.parametrize("preview", ["http://localhost:8000/", "http://127.0.0.1:4000/docs/"])
def test_a_loopback_sitemap_line_is_corrected(preview):
    robots_txt = "User-agent: *\nSitemap: {}sitemap.xml\nDisallow: /tmp/\n"
    write("site", {"index.html": prose(BREWING), "robots.txt": robots_txt.format(preview)})
    sitemap("dir", "site", "--base-url", BASE, "--update-robots")
    assert Path("site/robots.txt").read_text() == robots_txt.format(BASE)
