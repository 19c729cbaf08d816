"""Properties that hold for any input. HYPOTHESIS_PROFILE=fuzz runs many more, at random."""

import json
import shutil
from contextlib import suppress
from datetime import date, datetime, timedelta, timezone
from io import BytesIO

import feedparser
from hypothesis import example, given
from hypothesis import strategies as st
from msgspec import structs

from sitemap_ssg import (
    Sitemap,
    SitemapError,
    SiteTree,
    Video,
    check,
    parse_settings,
    read,
    scan_dir,
)
from sitemap_ssg.base import dates, urls
from sitemap_ssg.base.log import Log
from sitemap_ssg.extract.html import Wanted, extract
from sitemap_ssg.model.entry import CHANGEFREQS
from sitemap_ssg.settings import OPTIONS
from sitemap_ssg.sitemaps.parser import SitemapFile
from sitemap_ssg.sources.url_list import read_list
from sitemap_ssg.web import robots
from support import BASE, NOINDEX, canonical, html, links, urlset, write, xml


def soup(*pieces):
    """Text made of pieces that mean something to a parser, and of anything else."""
    return st.lists(st.sampled_from(pieces) | st.text(max_size=3), max_size=14).map("".join)


any_text = st.text(st.characters(), min_size=1, max_size=30)
words = st.text(st.characters(exclude_categories=["C", "Z"]), min_size=1, max_size=20)
addresses = any_text.map(
    lambda text: BASE + urls.quote_path(text.encode(errors="replace").decode())
)
zones = st.integers(-14 * 4, 14 * 4).map(
    lambda quarters: timezone(timedelta(minutes=15 * quarters))
)
days = st.dates(date(1990, 1, 1), date(2024, 1, 1))
moments = days | st.builds(datetime.combine, days, st.times(), zones)


def pages(text):
    video = st.builds(
        Video,
        addresses,
        text,
        text,
        st.just(BASE[:-1] + ":8/v.mp4"),
        tags=st.tuples(text),
        duration=st.integers(1, 9999),
    )
    fields = {
        "lastmod": moments,
        "priority": st.floats(0, 1),
        "changefreq": st.sampled_from(CHANGEFREQS),
        "images": st.lists(addresses, max_size=2),
        "videos": st.lists(video, max_size=2),
        "alternates": st.dictionaries(st.sampled_from(["en", "pt_br", "x-default"]), addresses),
    }
    return st.lists(
        st.fixed_dictionaries({"url": addresses}, optional=fields), min_size=1, max_size=4
    )


def filled(entries, **more):
    result = Sitemap(BASE)
    for fields in entries:
        result.add(**fields, **more)
    return result


@given(pages(words), st.booleans(), st.booleans(), st.integers(1, 5))
def test_write_then_read_gives_the_same_entries(entries, compress, pretty, most):
    written = filled(entries)
    report = written.write(compress=compress, pretty=pretty, max_urls_per_file=most)
    assert list(read(report.files[-1])) == written.entries


@given(pages(any_text), any_text)
def test_every_output_is_valid_for_any_text(entries, title):
    written = filled(entries, title=title)
    assert len(xml(written.write().files[0])) == len(written)
    for format in ("rss", "atom", "mrss"):
        feed = feedparser.parse(written.write(format=format).files[0].read_bytes())
        assert (feed.bozo, len(feed.entries)) == (False, len(written))
    assert written.write(format="html").files[0].read_bytes().count(b"<a href") == len(written)


url_soup = soup(
    "/",
    "../",
    "./",
    "//",
    "%",
    "%2e",
    "%c3%A9",
    "?",
    "#",
    "\\",
    "|",
    "[",
    " ",
    "a",
    ".",
    ":",
    "@",
    "https://",
    "a.b",
)


@given(url_soup)
@example("\x1b")
def test_urls_are_encoded_exactly_once_and_shortcuts_change_nothing(href):
    page = BASE + "a/b/c.html?q=/x"
    url = urls.resolve(page, href)
    assert url == urls._join(page, href)
    if url:
        assert urls.normalise(url) == url == urls._join(BASE, url)


NAMES = ["index.html", "a.html", "a/index.html", "b.htm", "404.html", "c.pdf", "é/d.html"]
targets = st.sampled_from(["/", "/a", "/a/", "/a.html", "/b.htm", "/gone", "/c.pdf", "/é/d"])
heads = st.one_of(
    st.sampled_from(["", NOINDEX]),
    targets.map(canonical),
    targets.map('<meta http-equiv="refresh" content="0;url={}">'.format),
    st.tuples(st.sampled_from(["en", "fr", "de", "x-default"]), targets).map(
        lambda pair: '<link rel=alternate hreflang={} href="{}">'.format(*pair)
    ),
)
page_texts = st.builds(html, targets.map(links), st.lists(heads, max_size=3).map("".join))


@given(
    st.dictionaries(st.sampled_from(NAMES), page_texts, min_size=1),
    st.sampled_from(["as-built", "clean", "bare"]),
    st.integers(0, 3),
)
def test_every_candidate_is_listed_or_skipped_once_and_our_output_passes_check(files, style, most):
    shutil.rmtree("site", ignore_errors=True)
    result = scan_dir(
        write("site", files | {"robots.txt": ""}), BASE, url_style=style, max_urls=most
    )
    assert len(result) + len(result.skipped) == len(files)
    if len(result):
        report = result.write().to_dict()
        assert sorted(one["source"] for one in report["listed"] + report["skipped"]) == sorted(
            files
        )
        assert (
            check(
                "site",
                base_url=BASE,
                url_style=style,
                max_urls=most,
                ignore=["hreflang-untranslated"],
            )
            == []
        )


date_soup = soup(
    "2024",
    "-",
    "03",
    "31",
    "T",
    ":",
    "00",
    "+",
    "Z",
    "/",
    ".",
    " ",
    "Mar",
    "PM",
    "UTC",
    "9999",
    "0",
    "W1",
    "e9",
)


@given(date_soup)
def test_fuzz_dates(text):
    with suppress(SitemapError):
        moment = dates.parse_w3c(text)
        assert dates.W3C.fullmatch(dates.to_text(moment))
        assert dates.parse(dates.to_text(moment)) == moment


@given(
    soup(
        BASE,
        "url",
        "lastmod",
        "priority",
        ",",
        ";",
        "\t",
        '"',
        "\n",
        "\r",
        "#",
        "2024-01-01",
        "0.5",
        "/a",
        "sep=",
    ),
    st.sampled_from([None, BASE]),
)
def test_fuzz_url_lists(text, base):
    with suppress(SitemapError):
        for item in read_list(BytesIO(text.encode()), "list", base, Log()):
            assert urls.normalise(item.entry.url) == item.entry.url


@given(
    soup(
        "noindex",
        "none",
        ",",
        ":",
        " ",
        "googlebot",
        "unavailable_after:",
        "2020-01-01",
        "User-agent: *\n",
        "Disallow: ",
        "Crawl-delay: ",
        "*",
        "%",
        "//[",
        "\n",
    )
)
def test_fuzz_robots(text):
    assert robots.says([robots.header_directives("noindex, " + text)], "noindex")
    assert robots.has_expired([text]) in (True, False)
    rules = robots.Robots(text.encode())
    assert rules.allows(BASE) in (True, False)
    assert rules.crawl_delay("bot") >= 0


json_keys = st.sampled_from(
    "@type @graph @id name publisher mainEntity duration contentUrl thumbnailUrl inLanguage datePublished url".split()
)
json_leaves = (
    st.none()
    | st.floats()
    | st.sampled_from(["VideoObject", "NewsArticle", "PT1S", "P1e999D", "2024-01-01"])
    | any_text
)
json_values = st.recursive(
    json_leaves,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(json_keys, inner, max_size=6),
)


@given(json_values, soup("0", ";", ",", "url", "=", "'", " ", "/a", "//[", "."), url_soup)
def test_fuzz_pages(data, refresh, href):
    head = f'<script type="application/ld+json">{json.dumps(data)}</script><meta http-equiv=refresh content="{refresh}">'
    body = f'<base href="{href}"><img src="{href}" width="{refresh}">'
    body += f'<a href="{href}"></a><video src="{href}">{canonical(href)}'
    assert not extract(html(body, head).encode(), Wanted(True, True, True, True)).unreadable
    with suppress(SitemapError):
        result = scan_dir(
            write("site", {"a.html": html(body, head), "b.pdf": ""}), BASE, videos=True, news=True
        )
        assert len(result) + len(result.skipped) == 2
        xml(result.write(report="report.json").files[-1])


TAGS = "url loc lastmod priority image:image video:video video:duration video:restriction news:news".split()
TAGS += "item entry link guid pubDate channel".split()
xml_soup = soup(
    *(f"<{tag}>" for tag in TAGS),
    *(f"</{tag}>" for tag in TAGS),
    BASE,
    "&",
    "&#0;",
    "<![CDATA[",
    "]]>",
    "<!--",
    "-->",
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


@given(
    soup(
        "pages:",
        "\n",
        "  ",
        "- ",
        "stub: ",
        "children: ",
        "parent: ",
        "images: ",
        "videos: ",
        "a",
        "[",
        "]",
        "{",
        "}",
        ", ",
        "&x ",
        "*x",
        "!!int ",
        "? ",
    )
)
def test_fuzz_trees(text):
    with suppress(SitemapError):
        assert len(SiteTree.from_yaml("pages:\n- " + text).to_sitemap(BASE)) >= 1


@given(st.sampled_from(sorted(OPTIONS)), json_values | url_soup)
def test_fuzz_settings(name, value):
    with suppress(SitemapError):
        assert parse_settings({name: value}).timeout > 0


MENU = '<nav class="menu"><ul><li><a href="a"><span>Text</span></a></li></ul></nav>'


@given(
    soup(
        MENU,
        "<nav>",
        "</nav>",
        "<main>",
        "</main>",
        "<!--",
        "-->",
        "<script>",
        "</script>",
        "<li>",
        NOINDEX,
        "<img src=a.png>",
    )
)
@example("<!--<nav>--></nav>0")
def test_skipping_the_menu_changes_no_fact(body):
    whole, quick = (
        extract(html(body).encode(), Wanted(fingerprint=True, links=links))
        for links in (True, False)
    )
    assert quick == structs.replace(whole, links="")
