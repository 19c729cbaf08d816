"""`parse`, `convert`, `diff` and `read`, on files."""

import gzip
import json
import subprocess
from datetime import date
from pathlib import Path

import pytest

from sitemap_ssg import FailedSitemap, read
from support import BASE, COMMAND, SHARED, html, index, locs, needs_shared, sitemap, urlset, write

A, B = BASE + "a", BASE + "b"
PUBLIC = SHARED / "public-sitemaps"
EXPECTED = json.loads((PUBLIC / "expected.json").read_bytes()) if PUBLIC.is_dir() else {}


def parse(data, *flags, name="sitemap.xml", status=0):
    return sitemap("parse", write(".", {name: data}) / name, *flags, status=status)


@needs_shared
@pytest.mark.parametrize("name", EXPECTED)
def test_public_sitemaps(name):
    assert sitemap("parse", PUBLIC / name).stdout.splitlines() == EXPECTED[name]["urls"]
    if EXPECTED[name]["kind"] != "index" and EXPECTED[name]["urls"]:
        sitemap("convert", PUBLIC / name, "-o", "out.xml")
        assert len(locs("out.xml")) == len(set(EXPECTED[name]["urls"]))


@pytest.mark.parametrize(
    ("name", "data", "expected"),
    [
        ("plain.xml.gz", urlset(B, A), [B, A]),
        ("packed.xml", gzip.compress(urlset(A).encode()), [A]),
        ("s.xml", "\ufeff\r\n\n" + urlset(A), [A]),
        ("s.xml", urlset(A).replace("UTF-8", "UTF-16").encode("utf-16"), [A]),
        ("s.xml", urlset(A + "é").replace("UTF-8", "ISO-8859-1").encode("latin-1"), [A + "é"]),
        ("s.xml", urlset(f"<loc><![CDATA[ {A}?x&amp;y ]]></loc>"), [A + "?x&amp;y"]),
        ("s.xml", urlset(A + "?x=1&y=2&amp;z&copy;"), [A + "?x=1&y=2&z&copy;"]),
        ("s.xml", urlset(f"<loc>{BASE}<!-- x -->a</loc>"), [A]),
        (
            "s.xml",
            urlset(f"<image:image><image:loc>{B}</image:loc></image:image><loc>{A}</loc>"),
            [A],
        ),
        ("s.txt", f"My pages\r\n\r\n# note\r\n {A} \r{B}", [A, B]),
        (
            "s.rss",
            f"<rss><channel><link>{B}</link><item><guid>{A}</guid></item></channel></rss>",
            [A],
        ),
        (
            "s.atom",
            f'<feed xml:base="{BASE}"><entry><link rel="self" href="b"/><link href="a"/></entry></feed>',
            [A],
        ),
    ],
)
def test_what_is_plainly_meant_is_read(name, data, expected):
    assert parse(data, name=name).stdout.splitlines() == expected


def test_repairs_hold_across_chunks():
    entries = [
        f"<loc><![CDATA[{A}?{n}&>x]]></loc>" if n % 2 else f"{A}?{n}&amp;a&b" for n in range(9000)
    ]
    expected = [f"{A}?{n}&>x" if n % 2 else f"{A}?{n}&a&b" for n in range(9000)]
    assert parse(urlset(*entries)).stdout.splitlines() == expected


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (html(), "HTML page"),
        ("", "empty"),
        ("Not found", "not a sitemap"),
        ("<config/>", "not a sitemap"),
        (urlset(A, B)[:-25], "cut off"),
        (urlset(A, B).removesuffix("</urlset>"), "cut off"),
        (gzip.compress(urlset(A).encode())[:-10], "cut off"),
        (
            f'<!DOCTYPE urlset [<!ENTITY x SYSTEM "secret.txt">]><urlset><url><loc>{A}&x;</loc></url></urlset>',
            "entities",
        ),
    ],
)
def test_what_is_no_whole_sitemap(data, cause):
    result = parse(data, status=1)
    assert cause in result.stderr
    assert set(result.stdout.splitlines()) <= {A, B}


def test_a_bad_date_costs_only_itself():
    dated = [
        f"<loc>{A}</loc><lastmod>{text}</lastmod>"
        for text in ("2024-13-45", "2024-12", "2024-03-01T09:00+01:00")
    ]
    result = parse(urlset(*dated), "-v")
    assert result.stdout.splitlines() == [A, f"{A}\t2024-12-01", f"{A}\t2024-03-01T09:00:00+01:00"]
    assert "lastmod value: sitemap.xml:3" in result.stderr


def test_json_lines_and_standard_input():
    data = urlset(
        f"<loc>{A}</loc><priority>0</priority><image:image><image:loc>{B}</image:loc></image:image>"
    )
    assert json.loads(sitemap("parse", "-", "--json", stdin=data).stdout) == {
        "url": A,
        "priority": 0,
        "images": [{"url": B}],
    }


def test_an_index_is_followed_to_the_files_beside_it():
    children = [
        BASE + name for name in ("sitemap.xml", "one.xml", "sub/inner.xml", "gone.xml", "one.xml")
    ]
    write(
        "maps",
        {
            "sitemap.xml": index(*children),
            "one.xml": urlset(A),
            "sub/inner.xml": index(BASE + "sub/two.xml"),
            "sub/two.xml": urlset(B),
        },
    )
    assert sitemap("parse", "maps/sitemap.xml").stdout.split() == children
    result = sitemap("parse", "-r", "maps/sitemap.xml", status=1)
    assert result.stdout.split() == [A, B]
    assert "gone.xml" in result.stderr
    assert sitemap(
        "parse", "--recursive-depth", "1", "maps/sitemap.xml", status=1
    ).stdout.split() == [A]
    assert [item.url for item in read("maps/sitemap.xml") if isinstance(item, FailedSitemap)] == [
        BASE + "gone.xml"
    ]


@pytest.mark.parametrize(
    "child",
    [
        "../secret.xml",
        BASE + "..%2Fsecret.xml",
        "file:///secret.xml",
        "https://shop.example/sitemap.xml",
    ],
)
def test_an_index_leads_nowhere_else(child):
    write(".", {"secret.xml": urlset(A), "maps/sitemap.xml": index(child)})
    assert sitemap("parse", "-r", "maps/sitemap.xml", status=1).stdout == ""


def test_a_closed_pipe_is_no_failure():
    write(".", {"big.xml": urlset(*(f"{A}{n}" for n in range(20_000)))})
    with subprocess.Popen(
        [*COMMAND, "parse", "big.xml"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        assert process.stdout.readline().strip() == f"{A}0".encode()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_convert_keeps_what_the_target_can_hold():
    news = (
        "<news:news><news:publication><news:name>N</news:name><news:language>en</news:language></news:publication>"
        "<news:publication_date>2020-01-01</news:publication_date><news:title>T</news:title></news:news>"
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


def test_diff():
    def dated(url, day):
        return f"<loc>{url}</loc><lastmod>{day}</lastmod>"

    old = urlset(
        dated(A, "2024-01-01T01:00:00+01:00"), dated(B, "2024-01-01"), BASE + "é", BASE + "gone"
    )
    new = urlset(
        dated(A, "2024-01-01T00:00:00Z"), dated(B, "2024-01-02"), BASE + "%C3%A9", BASE + "new"
    )
    write(".", {"old.xml": old, "new.xml": index(BASE + "part.xml"), "part.xml": new})
    assert json.loads(sitemap("diff", "old.xml", "new.xml", "--json").stdout) == {
        "added": [BASE + "new"],
        "removed": [BASE + "gone"],
        "changed": [B],
    }
    assert sitemap("diff", "old.xml", "new.xml", "--max-removed", "25%").stdout.splitlines() == [
        f"+ {BASE}new",
        f"- {BASE}gone",
        f"~ {B}",
    ]
    assert "25.0%" in sitemap("diff", "old.xml", "new.xml", "--max-removed", "24", status=1).stderr
    Path("part.xml").unlink()
    assert sitemap("diff", "old.xml", "new.xml", status=1).stdout == ""
