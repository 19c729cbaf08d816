"""Reading one sitemap file."""

import gzip
import json
from contextlib import suppress
from io import BytesIO
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from processes import after, posix_only
from samples import A, B
from sitemap_ssg import SitemapError
from sitemap_ssg.sitemaps.parser import SitemapFile
from strategies import date_soup, soup
from support import BASE, SHARED, html, index, locs, needs_shared, sitemap, urlset, write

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
            f'<feed xml:base="{BASE}">'
            '<entry><link rel="self" href="b"/><link href="a"/></entry></feed>',
            [A],
        ),
    ],
)
def test_what_is_plainly_meant_is_read(name, data, expected):
    assert parse(data, name=name).stdout.splitlines() == expected


def around(inner):
    return urlset().replace("</urlset>", f"{inner}</urlset>")


URL_A, URL_B = (f"<url><loc>{url}</loc></url>" for url in (A, B))
UNBOUND = f'<loc>{A}</loc><x:link rel="alternate" hreflang="fr" href="{B}"/>'


@pytest.mark.parametrize(
    "data",
    [
        around(f"<urlset>{URL_A}{URL_B}</urlset>"),
        around(f"{URL_A}<group><more>{URL_B}</more></group>"),
        around(f"<url>{URL_A}{URL_B}</url>"),
        around(f"<url><loc>{A}</loc>{URL_B}</url>"),
        around(f"<url><data><loc>{A}</loc></data></url>{URL_B}"),
        around(f"<page><loc>{A}</loc></page>{URL_B}"),
        around(f'<page>{A}</page><a href="{B}"/>'),
        around(f"<generator>{BASE}</generator>{URL_A}{URL_B}"),
        around(f"<loc>{A}</loc><loc>{B}</loc>"),
        around(f'<url loc="{A}"/><url><location>{B}</location></url>'),
        around(f"{A}\n{B}"),
        around(f"{URL_A}{B}"),
        f"<response><body>{around(URL_A + URL_B).partition('?>')[2]}</body></response>",
        f"<url><loc>{A}</loc><loc>{B}</loc></url>",
        f"<rss><channel>{URL_A}{URL_B}</channel></rss>",
        urlset(UNBOUND, B),
        urlset(UNBOUND, B).replace("UTF-8", "UTF-16").encode("utf-16"),
        urlset(A, B).replace("<urlset ", '<urlset xsi:schemaLocation="a b" '),
        f"<s:urlset><s:url><s:loc>{A}</s:loc></s:url>{URL_B}</s:urlset>",
        urlset(f"<loc>{A}</loc><loc>{B}</loc>"),
        urlset(f"<loc>{A}\n  {B}</loc>"),
        index(f"{A}</loc><loc>{B}"),
        urlset(A, B).replace("loc>", "Loc>"),
        urlset(A, B).replace("url>", "URL>").replace("urlset", "URLSET"),
        urlset(A, B).replace("url>", "sitemap>"),
        index(A, B).replace("sitemap>", "url>"),
    ],
    ids=lambda data: "",
)
def test_every_url_that_is_plainly_there_is_read_with_a_warning(data):
    result = parse(data)
    assert result.stdout.split() == [A, B]
    assert "warning" in result.stderr.lower()


@pytest.mark.parametrize(
    "data",
    [
        urlset(f"<image:loc>{B}</image:loc><loc>{A}</loc>"),
        urlset(f"<loc>{A}</loc><loc>{A}</loc>"),
        urlset(f"<loc>{A}</loc><img><loc>{B}</loc></img><author><url>{B}</url></author>"),
        around(f"<image:image><image:loc>{B}</image:loc></image:image>{URL_A}"),
        around(f'<xhtml:script src="{B}"/>{URL_A}'),
        f"<rss><channel><image><url>{B}</url></image><item><link>{A}</link></item></channel></rss>",
    ],
    ids=lambda data: "",
)
def test_other_addresses_are_no_pages(data):
    result = parse(data)
    assert (result.stdout.split(), result.stderr) == ([A], "")


def test_misspelt_fields_stay_with_their_url():
    dated = f"<loc>{B}</loc><lastMod>2024-03-01</lastMod>"
    first, second = map(json.loads, parse(urlset(UNBOUND + dated), "--json").stdout.splitlines())
    assert first == {"url": A, "alternates": [{"hreflang": "fr", "href": B}]}
    assert second == {"url": B, "lastmod": "2024-03-01"}


@pytest.mark.parametrize("data", [urlset(), index(), "<rss><channel/></rss>"])
def test_a_file_with_no_url_says_so(data):
    assert "lists no URL" in parse(data).stderr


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
        (urlset(*[UNBOUND] * 200).removesuffix("</urlset>"), "cut off"),
        (around(f"<urlset>{URL_A}</urlset>").removesuffix("</urlset>"), "cut off"),
        (f"<project><url>{A}</url></project>", "not a sitemap"),
        (urlset("<loc/>"), "none of them has a URL"),
        (gzip.compress(urlset(A).encode())[:-10], "cut off"),
        (
            '<!DOCTYPE urlset [<!ENTITY x SYSTEM "secret.txt">]>'
            f"<urlset><url><loc>{A}&x;</loc></url></urlset>",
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


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize("wrapper", ["{}", "<urlset><group>{}</group></urlset>"])
def test_reading_takes_flat_memory(wrapper):
    entries = "".join(f"<url><loc>{BASE}{number}</loc></url>\n" for number in range(400_000))
    write(".", {"big.xml": around(wrapper.format(entries))})
    setup = (
        "import resource as r, os\n"
        "r.setrlimit(r.RLIMIT_DATA, (60 << 20,) * 2)\n"
        "os.dup2(os.open('urls', 65), 1)"
    )
    after(setup, "parse", "big.xml")
    assert Path("urls").read_bytes().count(b"\n") == 400_000


TAGS = """
    url loc lastmod priority image:image video:video video:duration video:restriction news:news
    item entry link guid pubDate channel
""".split()
xml_soup = soup(
    *(f"<{tag}>" for tag in TAGS),
    *(f"</{tag}>" for tag in TAGS),
    *"& &#0; <![CDATA[ ]]> <!-- -->".split(),
    BASE,
)
elements = st.recursive(
    st.sampled_from([BASE, "1", ""]) | date_soup,
    lambda inner: st.tuples(st.sampled_from(TAGS), st.lists(inner, max_size=4).map("".join)).map(
        lambda pair: "<{0}>{1}</{0}>".format(*pair)
    ),
)


@given(
    xml_soup | elements,
    st.sampled_from(["urlset", "sitemapindex", "rss", "feed"]),
    st.binary(max_size=3),
    st.booleans(),
)
def test_fuzz_the_reader(inner, root, prefix, strict):
    text = (
        urlset(f"<loc>{BASE}</loc>{inner}")
        .replace("</urlset>", inner + "</urlset>")
        .replace("urlset", root)
    )
    for data in (text.encode(), prefix + text.encode(), b"\x1f\x8b" + prefix):
        with suppress(SitemapError):
            assert all(
                entry.url
                for entry in SitemapFile(BytesIO(data), "f", lambda *flaw: None, strict=strict)
            )
