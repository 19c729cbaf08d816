"""`build` and `convert`."""

import gzip
from datetime import date
from pathlib import Path

import pytest

from samples import A, B, build, scan
from sitemap_ssg import read
from support import BASE, field, locs, pages, sitemap, snapshot, urlset, write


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


def test_a_date_in_the_future_is_dropped_from_a_list():
    assert "future" in build(f"url,lastmod\n{A},2999-01-01\n{B},2020-01-01").stderr
    assert field("sitemap.xml", "lastmod") == {"a": None, "b": "2020-01-01"}


def test_the_settings_choose_among_the_rows_and_bring_back_no_dead_one():
    build(f"Address,Status Code\n{A},200\n{B},200\n{BASE}dead,404", "--exclude", "b")
    assert locs("sitemap.xml") == [A]


def test_a_list_keeps_its_own_fields_unless_a_setting_drops_them():
    rows = f"url,changefreq,priority\n{A},daily,0.3"
    write(".", {"sitemap.yml": "rules: [{match: '*', changefreq: yearly}]"})
    build(rows, "--no-priority")
    assert [(one.changefreq, one.priority) for one in read("sitemap.xml")] == [("daily", None)]


def test_rows_outside_the_base_are_listed_with_a_warning():
    said = build(f"{BASE}docs/a\n{BASE}shop", "--base-url", BASE + "docs/").stderr
    assert f"unless robots.txt names this sitemap: {BASE}shop" in said
    assert locs("sitemap.xml") == [BASE + "docs/a", BASE + "shop"]


def test_the_base_url_of_a_tree():
    write(".", {"bare.yml": "pages: []", "own.yml": "base_url: https://old.example/\npages: []"})
    assert "--base-url" in sitemap("tree", "bare.yml", status=2).stderr
    sitemap("tree", "own.yml", "--base-url", BASE)
    assert locs("sitemap.xml") == [BASE]


def test_convert_names_its_output_for_a_url_and_for_a_pipe(serve):
    sitemap("convert", serve({"/maps/posts.xml": urlset(A)}).url + "maps/posts.xml")
    sitemap("convert", "-", stdin=urlset(B))
    assert (Path("posts.txt").read_text(), Path("sitemap.txt").read_text()) == (A + "\n", B + "\n")


@pytest.mark.parametrize(
    "part",
    [
        "<image:image><image:loc>file:///tea.png</image:loc></image:image>",
        "<video:video><video:title>No thumbnail</video:title></video:video>",
        '<xhtml:link rel="alternate" hreflang="fr" href="file:///fr"/>',
    ],
)
def test_convert_drops_a_bad_part_and_keeps_its_page(part):
    write(".", {"in.xml": urlset(f"<loc>{A}</loc>{part}")})
    assert "warning" in sitemap("convert", "in.xml", "-o", "out.xml").stderr
    assert [(one.url, *one.images, *one.videos, *one.alternates) for one in read("out.xml")] == [
        (A,)
    ]


def test_extra_urls_follow_the_settings_that_turn_a_part_off():
    extra = {
        "url": B,
        "priority": 0.3,
        "images": [BASE + "b.png"],
        "alternates": [{"hreflang": "fr", "href": A}],
    }
    on = scan(pages("a.html"), extra_urls=[extra]).entries[-1]
    off = scan(
        pages("a.html"), extra_urls=[extra], priority=False, images=False, hreflang=False
    ).entries[-1]
    assert (on.priority, len(on.images), len(on.alternates)) == (0.3, 1, 1)
    assert (off.priority, off.images, off.alternates) == (None, (), ())


def test_a_row_with_a_date_beats_one_without():
    build(f"url,lastmod,changefreq,priority\n{A},,monthly,0.5\n{A},2020-01-01,,")
    assert field("sitemap.xml", "lastmod") == {"a": "2020-01-01"}


def test_the_sitemap_does_not_replace_the_tree():
    before = snapshot(write(".", {"sitemap.txt": f"base_url: {BASE}\npages: []"}))
    sitemap("tree", "sitemap.txt", "-f", "txt", status=1)
    assert snapshot(".") == before
