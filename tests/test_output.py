"""Files on disk: names, splitting, formats, and whose they are."""

import gzip
import os
import stat
from datetime import date
from pathlib import Path

import feedparser
import lxml.html
import pytest

from sitemap_ssg import Sitemap, SitemapError, Video, read
from support import BASE, field, html, index, links, locs, paths, sitemap, snapshot, urlset, write

MATERIAL = '<meta name="generator" content="mkdocs-1.6.1, mkdocs-material-9.8.0">'


def site(pages=3):
    dated = '<meta property="article:modified_time" content="2024-01-0{}">'
    return write(
        "site",
        {f"{n}.html": html(head=dated.format(n + 1)) for n in range(pages)}
        | {"CNAME": "example.com"},
    )


def sitemap_files():
    return sorted(path.name for path in Path("site").iterdir() if "sitemap" in path.name)


def test_splitting_and_back():
    write(site(), {"sitemap-shop.xml": urlset(BASE + "shop")})
    sitemap("dir", "site", "-m", "1", "--base-url", BASE + "docs")
    assert field("site/sitemap.xml", "lastmod") == {
        f"docs/sitemap-{n}.xml": f"2024-01-0{n}" for n in (1, 2, 3)
    }
    assert paths("site/sitemap-2.xml") == ["docs/1.html"]
    sitemap("dir", "site")
    assert sitemap_files() == ["sitemap-shop.xml", "sitemap.xml"]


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


def test_text_parts_are_known_by_their_index():
    site()
    sitemap("dir", "site", "-f", "txt")
    sitemap("dir", "site", "-f", "txt", "-m", "2")
    assert sitemap_files() == ["sitemap-1.txt", "sitemap-2.txt", "sitemap-index.xml"]
    assert paths("site/sitemap-index.xml") == ["sitemap-1.txt", "sitemap-2.txt"]
    sitemap("dir", "site", "-f", "txt")
    assert sitemap_files() == ["sitemap.txt"]


def test_an_unchanged_file_is_not_rewritten_and_gzip_is_reproducible():
    site()
    sitemap("dir", "site", "-z")
    path = Path("site/sitemap.xml.gz")
    data, inode = path.read_bytes(), path.stat().st_ino
    assert data[4:8] == bytes(4)
    assert "unchanged" in sitemap("dir", "site", "-z").stderr
    assert path.stat().st_ino == inode
    assert sitemap_files() == ["sitemap.xml.gz"]


def test_a_twin_is_refreshed():
    write(site(), {"sitemap.xml.gz": gzip.compress(b"old")})
    sitemap("dir", "site")
    assert (
        gzip.decompress(Path("site/sitemap.xml.gz").read_bytes())
        == Path("site/sitemap.xml").read_bytes()
    )


@pytest.mark.skipif(os.name == "nt", reason="POSIX permissions")
def test_permissions_and_symlinks():
    write(".", {"elsewhere.xml": "precious", "usual": ""})
    (site() / "sitemap.xml").symlink_to("../elsewhere.xml")
    sitemap("dir", "site")
    assert Path("elsewhere.xml").read_text() == "precious"
    assert stat.S_IMODE(Path("site/sitemap.xml").stat().st_mode) == stat.S_IMODE(
        Path("usual").stat().st_mode
    )
    os.mkfifo("pipe")
    assert "regular file" in sitemap("dir", "site", "-o", "pipe", status=1).stderr


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("sitemap-1.xml", ["-m", "1"]),
        ("sitemap.html", ["-f", "html"]),
        ("sitemap.css", ["--style"]),
    ],
)
def test_others_files_stop_the_run(name, flags):
    write(site(), {name: "mine", "sitemap.xml": "old"})
    before = snapshot("site")
    assert "--force" in sitemap("dir", "site", *flags, status=1).stderr
    assert snapshot("site") == before
    sitemap("dir", "site", *flags, "--force")
    assert "sitemap-ssg" in Path("site", name).read_text()
    sitemap("dir", "site", *flags)  # Now it is ours.


@pytest.mark.parametrize(
    "child",
    ["https://shop.example.com/sitemap.xml", BASE + "shop.xml", "https://shop.example/seen.xml"],
)
def test_a_hand_written_index_is_kept(child):
    write(
        site(),
        {
            "sitemap.xml": index(child),
            "shop.xml": urlset(BASE + "shop/hat"),
            "seen.xml": urlset(BASE + "0.html"),
        },
    )
    before = snapshot("site")
    message = sitemap("dir", "site", status=1).stderr
    assert "extra_sitemaps" in message
    assert "--force" in message
    assert snapshot("site") == before
    write(".", {"sitemap.yml": f"extra_sitemaps: [{child}]"})
    sitemap("dir", "site")
    assert locs("site/sitemap.xml") == [BASE + "sitemap-1.xml", child]
    assert sitemap("check", "site").stdout == ""
    assert sitemap("notify", "site", "--dry-run").stdout.split() == locs("site/sitemap-1.xml")


def test_a_template_is_no_old_sitemap():
    write(site(), {"sitemap.xml": "---\n---\n{% for page in site.pages %}"})
    assert "--force" in sitemap("dir", "site", status=1).stderr


def test_an_index_whose_pages_were_all_seen_is_replaced():
    write(
        site(1),
        {"sitemap.xml": index(BASE + "en/sitemap.xml"), "en/sitemap.xml": urlset(BASE + "0.html")},
    )
    sitemap("dir", "site")
    assert paths("site/sitemap.xml") == ["0.html"]
    assert Path("site/en/sitemap.xml").exists()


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


def test_update_robots_touches_only_our_lines():
    others = "User-agent: *\r\nDisallow: /x # caf\xe9\r\nSitemap: https://shop.example.com/sitemap.xml\r\n".encode(
        "latin-1"
    )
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


def test_output_choices():
    site()
    assert sitemap("dir", "site", "-o", "-", "-f", "txt").stdout.split() == [
        f"{BASE}{n}.html" for n in range(3)
    ]
    assert sitemap_files() == []
    sitemap("dir", "site", "-o", "new/folder/feed.atom")
    assert feedparser.parse("new/folder/feed.atom").version == "atom10"
    sitemap("dir", "site", "--no-pretty", "--xsl", '/a.xsl?x="&y?>')
    text = Path("site/sitemap.xml").read_text()
    assert 'href="/a.xsl?x=&quot;&amp;y?&gt;"?>' in text
    assert "</url><url>" in text
    assert len(locs("site/sitemap.xml")) == 3
    assert "standard output" in sitemap("dir", "site", "-o", "-", "-m", "1", status=2).stderr


NASTY = "<script>alert(1)</script> ]]> & 😀 \x01\x0b end"
CLEANED = "<script>alert(1)</script> ]]> & 😀  end"


def filled():
    result = Sitemap(BASE)
    video = Video(BASE + "t.png", NASTY, NASTY, BASE + "v.mp4", duration=5)
    result.add(
        "a/b?x=1&y=2", title=NASTY, lastmod=date(2024, 3, 1), videos=[video], images=["i.png"]
    )
    result.add("undated")
    return result


@pytest.mark.parametrize(
    ("format", "version"), [("rss", "rss20"), ("atom", "atom10"), ("mrss", "rss20")]
)
def test_feeds(format, version):
    [path] = filled().write(format=format).files
    feed = feedparser.parse(path.read_bytes())
    assert (path.name, feed.version, feed.bozo) == (f"sitemap.{format}", version, False)
    assert [item.link for item in feed.entries] == [BASE + "a/b?x=1&y=2", BASE + "undated"]
    first, undated = read(path)
    assert first.title == CLEANED
    assert undated.lastmod == (first.lastmod if format == "atom" else None)
    assert [video.title for video in first.videos] == [CLEANED] * (format == "mrss")


def test_titles_stay_text_in_html_and_xml():
    page = lxml.html.parse(filled().write(format="html").files[0])
    assert page.find(".//script") is None
    assert [(link.get("href"), link.text) for link in page.iterfind(".//ul/li/ul/li/a")] == [
        (BASE + "a/b?x=1&y=2", CLEANED)
    ]
    assert len(locs(filled().write().files[0])) == 2


def test_the_stylesheet_renders(browser, serve):
    filled().write("site/sitemap.xml", style=True)
    assert len(locs("site/sitemap.xml")) == 2
    browser.goto(serve("site").url + "sitemap.xml")
    assert browser.evaluate("getComputedStyle(document.querySelector('url')).display") == "flex"


def test_a_split_needs_an_address():
    result = Sitemap()
    result.add(BASE + "docs/a")
    result.add(BASE + "docs/b")
    with pytest.raises(SitemapError, match="--base-url"):
        result.write(max_urls_per_file=1)
    assert list(Path().iterdir()) == []
    result.write(max_urls_per_file=1, base_url=BASE + "docs")
    assert paths("sitemap.xml") == ["docs/sitemap-1.xml", "docs/sitemap-2.xml"]
