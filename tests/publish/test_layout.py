"""How entries are shared out over files."""

from datetime import UTC, datetime
from pathlib import Path

import pytest

from samples import build, news, site, sitemap_files
from sitemap_ssg import Sitemap, SitemapError
from support import BASE, field, html, links, locs, paths, sitemap, urlset, write

MATERIAL = '<meta name="generator" content="mkdocs-1.6.1, mkdocs-material-9.8.0">'


def test_splitting_and_back():
    write(site(), {"sitemap-shop.xml": urlset(BASE + "shop")})
    sitemap("dir", "site", "-m", "1", "--base-url", BASE + "docs")
    assert field("site/sitemap.xml", "lastmod") == {
        f"docs/sitemap-{n}.xml": f"2024-01-0{n}" for n in (1, 2, 3)
    }
    assert paths("site/sitemap-2.xml") == ["docs/1.html"]
    sitemap("dir", "site")
    assert sitemap_files() == ["sitemap-shop.xml", "sitemap.xml"]


@pytest.mark.slow
def test_the_protocols_limits_split():
    many, long = Sitemap(BASE), Sitemap(BASE)
    for number in range(50_001):
        many.add(f"{BASE}{number}")
    assert [len(locs(path)) for path in many.write("many/sitemap.xml").files] == [50_000, 1, 2]
    for number in range(30_000):
        long.add(f"{BASE}{number:01880}")
    *parts, _ = long.write("long/sitemap.xml").files
    assert len(parts) == 2
    assert max(part.stat().st_size for part in parts) <= 52_428_800
    assert sum(part.read_bytes().count(b"<loc>") for part in parts) == 30_000


def test_material_keeps_a_flat_file_of_its_own_pages():
    write(
        "site",
        {
            "index.html": html(links("a.pdf"), MATERIAL),
            "a.pdf": "%PDF",
            "other.html": html(),
            "CNAME": "example.com",
        },
    )
    assert f"Submit  {BASE}sitemap-index.xml" in sitemap("dir", "site").stderr
    assert paths("site/sitemap.xml") == [""]
    assert paths("site/sitemap-extra.xml") == ["a.pdf", "other.html"]
    assert paths("site/sitemap-index.xml") == ["sitemap-extra.xml", "sitemap.xml"]
    assert sitemap("check", "site", "--strict").stdout == ""
    sitemap("dir", "site", "--include", "/index.html")
    assert sitemap_files() == ["sitemap.xml"]


def test_a_split_needs_an_address():
    result = Sitemap()
    result.add(BASE + "docs/a")
    result.add(BASE + "docs/b")
    with pytest.raises(SitemapError, match="--base-url"):
        result.write(max_urls_per_file=1)
    assert list(Path().iterdir()) == []
    result.write(max_urls_per_file=1, base_url=BASE + "docs")
    assert paths("sitemap.xml") == ["docs/sitemap-1.xml", "docs/sitemap-2.xml"]


def with_news(published):
    theirs = urlset(f"<loc>{BASE}a.html</loc>{news(published=published)}")
    return write("site", {"a.html": html("Tea"), "sitemap.xml": theirs})


@pytest.mark.parametrize("published", ["2020-01-01", "2999-01-01"])
def test_news_that_is_stale_or_to_come_gets_no_file(published):
    sitemap("dir", with_news(published))
    assert sitemap_files() == ["sitemap.xml"]
    assert "news:" not in Path("site/sitemap.xml").read_text()


def test_a_news_file_is_emptied_since_search_engines_know_its_address():
    sitemap("dir", with_news(datetime.now(UTC).date()))
    assert paths("site/sitemap-news.xml") == ["a.html"]
    sitemap("dir", write("site", {"a.html": html("Edited")}), "--news")
    assert paths("site/sitemap-news.xml") == []


def test_a_theme_keeps_its_flat_file_beside_an_extra_sitemap():
    write(".", {"sitemap.yml": "extra_sitemaps: [https://shop.example/sitemap.xml]"})
    sitemap("dir", write("site", {"index.html": html(head=MATERIAL)}), "--base-url", BASE)
    assert locs("site/sitemap.xml") == [BASE]
    assert paths("site/sitemap-index.xml") == ["sitemap.xml", "https://shop.example/sitemap.xml"]


def test_a_printed_list_is_never_split():
    printed = sitemap("dir", site(), "-f", "txt", "-m", "1", "-o", "-").stdout
    assert len(printed.split()) == 3


def test_fresh_news_stands_only_in_the_news_file_and_only_beside_xml():
    sitemap("dir", with_news(datetime.now(UTC).date()), "-f", "txt")
    assert sitemap_files() == ["sitemap.txt", "sitemap.xml"]
    sitemap("dir", "site")
    with_news_tags = [
        name for name in sitemap_files() if "<news:" in Path("site", name).read_text()
    ]
    assert with_news_tags == ["sitemap-news.xml"]


def test_a_split_list_needs_a_base_url_unless_it_spans_its_host():
    assert "--base-url" in build(f"{BASE}docs/a\n{BASE}docs/b", "-m", "1", status=2).stderr
    build(f"{BASE}docs/a\n{BASE}blog/b", "-m", "1")
    assert paths("sitemap.xml") == ["sitemap-1.xml", "sitemap-2.xml"]
