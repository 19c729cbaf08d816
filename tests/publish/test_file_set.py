"""The names of a sitemap's files, and which files are ours to replace."""

import gzip
from pathlib import Path

import feedparser
import pytest

from samples import site, sitemap_files
from support import BASE, locs, paths, sitemap, snapshot, write


def test_text_parts_are_known_by_their_index():
    site()
    sitemap("dir", "site", "-f", "txt")
    sitemap("dir", "site", "-f", "txt", "-m", "2")
    assert sitemap_files() == ["sitemap-1.txt", "sitemap-2.txt", "sitemap-index.xml"]
    assert paths("site/sitemap-index.xml") == ["sitemap-1.txt", "sitemap-2.txt"]
    sitemap("dir", "site", "-f", "txt")
    assert sitemap_files() == ["sitemap.txt"]


def test_a_twin_is_refreshed():
    write(site(), {"sitemap.xml.gz": gzip.compress(b"old")})
    sitemap("dir", "site")
    assert (
        gzip.decompress(Path("site/sitemap.xml.gz").read_bytes())
        == Path("site/sitemap.xml").read_bytes()
    )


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


def test_a_template_is_no_old_sitemap():
    write(site(), {"sitemap.xml": "---\n---\n{% for page in site.pages %}"})
    assert "--force" in sitemap("dir", "site", status=1).stderr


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
