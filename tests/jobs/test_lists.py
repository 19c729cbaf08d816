"""`build` and `convert`."""

import gzip
from datetime import date
from pathlib import Path

from samples import A, B, build
from sitemap_ssg import read
from support import sitemap, urlset, write


def test_order_does_not_matter():
    lines = [f"{A},2024-01-01", f"{B},2023-01-01", f"{A},2024-02-02"]
    outputs = {build("\n".join(order), "-o", "-").stdout for order in (lines, lines[::-1])}
    assert len(outputs) == 1
    assert "2024-02-02" in outputs.pop()


def test_lists_that_need_a_decision():
    assert "several hosts" in build(f"{A}\nhttps://other.example/", status=1).stderr
    assert "UTF-8" in build(f"{A}é".encode("cp1252"), status=1).stderr
    assert "nothing to list" in build("# none\n", status=1).stderr
    assert "user:secret" not in build("https://user:secret@example.com/a", "-o", "-").output


def test_convert_keeps_what_the_target_can_hold():
    news = (
        "<news:news><news:publication>"
        "<news:name>N</news:name><news:language>en</news:language></news:publication>"
        "<news:publication_date>2020-01-01</news:publication_date>"
        "<news:title>T</news:title></news:news>"
    )
    write(
        "in",
        {
            "old.xml.gz": gzip.compress(
                urlset(f"<loc>{A}</loc><lastmod>2024-03-01</lastmod>{news}").encode()
            )
        },
    )
    sitemap("convert", "in/old.xml.gz")
    assert Path("old.txt").read_text() == A + "\n"
    sitemap("convert", "in/old.xml.gz", "-f", "xml")
    assert list(read("old.xml")) == list(read("in/old.xml.gz"))
    sitemap("convert", "old.xml", "-o", "feed.rss")
    assert [(entry.title, entry.lastmod.date()) for entry in read("feed.rss")] == [
        ("T", date(2024, 3, 1))
    ]


def test_convert_never_overwrites_its_input_unasked():
    write(".", {"sitemap.xml": urlset(A), "sitemap.yml": "output: sitemap.xml"})
    assert "-o" in sitemap("convert", "sitemap.xml", "-f", "xml", status=1).stderr
    sitemap("convert", "sitemap.xml", "-f", "xml", "-z")
    assert Path("sitemap.xml").read_text() == urlset(A)
    sitemap("convert", "sitemap.xml", "-o", "sitemap.xml")
    assert "sitemap-ssg" in Path("sitemap.xml").read_text()
