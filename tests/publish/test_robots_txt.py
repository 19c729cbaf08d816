"""Our `Sitemap:` lines in robots.txt."""

from pathlib import Path

import pytest

from samples import BREWING, build, prose, site
from support import BASE, index, sitemap, snapshot, write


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


def test_the_line_of_another_sitemap_in_our_folder_stays():
    theirs = f"Sitemap: {BASE}shop.xml\nSitemap:\n"
    sitemap("dir", write(site(), {"robots.txt": theirs}), "--update-robots")
    assert Path("site/robots.txt").read_text() == f"{theirs}Sitemap: {BASE}sitemap.xml\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "{}\n"),
        ("User-agent: *\nDisallow: /a", "User-agent: *\nDisallow: /a\n{}\n"),
        ("User-agent: *\r\nDisallow: /a", "User-agent: *\r\nDisallow: /a\r\n{}\r\n"),
    ],
)
def test_a_new_line_joins_no_rule_and_ends_as_the_others_do(before, after):
    sitemap("dir", write(site(), {"robots.txt": before}), "--update-robots")
    line = f"Sitemap: {BASE}sitemap.xml"
    assert Path("site/robots.txt").read_bytes() == after.format(line).encode()


def test_an_html_sitemap_is_not_named():
    before = snapshot(site())
    assert "HTML" in sitemap("dir", "site", "-f", "html", "--update-robots", status=2).stderr
    assert snapshot("site") == before


def test_a_list_needs_the_address_of_its_folder():
    rows = f"{BASE}docs/a\n{BASE}docs/b"
    assert "--base-url" in build(rows, "--update-robots", status=2).stderr
    build(rows, "--update-robots", "--base-url", BASE + "docs/", "-o", "out/")
    assert Path("out/robots.txt").read_text().endswith(f"Sitemap: {BASE}docs/sitemap.xml\n")


def test_the_line_of_someone_elses_index_stays():
    theirs = f"Sitemap: {BASE}sitemap-index.xml\n"
    write(site(), {"robots.txt": theirs, "sitemap-index.xml": index("https://shop.example/a.xml")})
    sitemap("dir", "site", "--update-robots")
    assert Path("site/robots.txt").read_text() == f"{theirs}Sitemap: {BASE}sitemap.xml\n"
