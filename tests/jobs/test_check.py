"""`check`."""

import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from samples import A, B, news
from sitemap_ssg import check, scan_dir
from support import (
    BASE,
    NOINDEX,
    ROOT,
    canonical,
    html,
    index,
    links,
    sitemap,
    snapshot,
    urlset,
    write,
)

LOC = f"<loc>{A}</loc>"
VIDEO = f"<video:thumbnail_loc>{B}</video:thumbnail_loc><video:title>T</video:title>"
VIDEO += "<video:description>D</video:description>"
IMAGE = f"<image:image><image:loc>{B}</image:loc></image:image>"
PLAYER = f"<video:player_loc>{B}</video:player_loc>"


def link(code, href):
    return f'<xhtml:link rel="alternate" hreflang="{code}" href="{href}"/>'


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        (urlset(A, B), ""),
        (
            urlset(
                LOC + link("en", A) + link("fr", B) + link("de", "https://de.example/"),
                f"<loc>{B}</loc>" + link("en", A) + link("fr", B),
            ),
            "",
        ),
        (urlset(A)[:-5], "malformed"),
        (urlset(A + "?a&b"), "malformed"),
        ("\n" + urlset(A), "malformed"),
        (html(), "malformed"),
        (urlset(A).replace("UTF-8", "ISO-8859-1"), "encoding"),
        (urlset(A).replace("sitemap/0.9", "sitemap/0.84", 1), "namespace"),
        (urlset(), "empty"),
        (urlset(A, "<lastmod>2024-01-01</lastmod>"), "missing-loc"),
        (f"{A}\nwords", "not-a-url"),
        (urlset("<priority>1</priority>" + LOC), "element-order"),
        (urlset(LOC + LOC), "repeated-element"),
        (urlset("/a", "None", "file:///a"), "relative-url"),
        (urlset(A + " é"), "unencoded-url"),
        (urlset(A + "x" * 2048), "url-too-long"),
        (urlset(A, B, "http://example.com/c"), "out-of-scope"),
        (urlset(BASE, BASE + "index.html"), "duplicate"),
        (urlset(LOC + "<lastmod>2024-13-45</lastmod>"), "bad-lastmod"),
        (urlset(LOC + "<lastmod>2024-01-01T09:00:00</lastmod>"), "bad-lastmod"),
        (urlset(LOC + "<lastmod>2999-01-01</lastmod>"), "future-lastmod"),
        (urlset(LOC + "<changefreq>Daily</changefreq>"), "bad-changefreq"),
        (urlset(LOC + "<priority>7</priority>"), "bad-priority"),
        (urlset(LOC + "<priority>0,5</priority>"), "bad-priority"),
        (urlset(LOC + "<image:image><image:loc>/p.png</image:loc></image:image>"), "bad-image"),
        (urlset(LOC + f"<video:video>{VIDEO}</video:video>"), "bad-video"),
        (
            urlset(
                LOC
                + f"<video:video>{VIDEO}{PLAYER}<video:duration>0</video:duration></video:video>"
            ),
            "bad-video",
        ),
        (urlset(LOC + news()), "stale-news"),
        (urlset(LOC + news("en-US")), "bad-news stale-news"),
        (urlset(*(f"<loc>{A}{n}</loc>{news()}" for n in range(1001))), "stale-news too-many-news"),
        (urlset(LOC + link("en", A) + link("es-419", A)), "bad-hreflang"),
        (urlset(LOC + link("en", A).replace("href=", "ref=")), "hreflang-href unknown-attribute"),
        (urlset(LOC + "<lastMod>2024-01-01</lastMod>"), "unknown-element"),
        (urlset(LOC + "<title>A</title>"), "unknown-element"),
        (urlset(A).replace("url>", "sitemap>"), "unknown-element"),
        (urlset(A).replace("urlset", "UrlSet"), "unknown-element"),
        (
            index(BASE + "part.xml").replace("</loc>", "</loc><priority>1</priority>"),
            "unknown-element",
        ),
        (urlset(A).replace("<url>", '<url id="1">'), "unknown-attribute"),
        (urlset(LOC + ","), "stray-text"),
        (urlset(LOC + IMAGE).replace("image/1.1", "images/1.1"), "namespace"),
        (urlset(LOC + link("en", A)).replace("http://www.w3", "https://www.w3"), "namespace"),
        (urlset(LOC + link("en", A)).replace("xmlns:xhtml", "xmlns:html"), "namespace"),
        (urlset(LOC + link("en_GB", A)), "bad-hreflang"),
        (urlset(LOC + link("en-UK", A)), "bad-hreflang"),
        (urlset(LOC + link("en-GB", A)), ""),
        (urlset(LOC + "<lastmod>2024-03</lastmod>"), "off-schema"),
        (urlset(LOC + "<lastmod>2024-13</lastmod>"), "bad-lastmod"),
        (urlset(LOC + "<changefreq> daily </changefreq>"), "off-schema"),
        (index(BASE + "s.xml", BASE + "part.xml"), "self-listing"),
        (index(BASE + "s.xml"), "broken-child self-listing"),
        (index("https://shop.example/s.xml", BASE + "part.xml"), "broken-child"),
        (urlset(LOC + link("de", "https://de.example/")), "hreflang-self"),
        (urlset(LOC + link("en", A) + link("fr", B), B), "hreflang-return"),
        (index(BASE + "gone.xml"), "broken-child"),
        (index(BASE + "inner.xml"), "nested-index"),
        (
            urlset(*(f"<loc>{A}{n}</loc><lastmod>2024-01-01</lastmod>" for n in range(10))),
            "build-time",
        ),
        ("\n".join(f"{A}{n}" for n in range(50_001)), "too-many-urls"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_the_protocols_rules(text, codes):
    write(".", {"s.xml": text, "inner.xml": index(BASE + "part.xml"), "part.xml": urlset(A)})
    assert sorted({finding.code for finding in check("s.xml")}) == codes.split()


def test_a_file_may_reach_the_protocols_limits(monkeypatch):
    text = urlset(*(f"<loc>{A}{number}</loc>{news()}" for number in range(3)))
    for name, value in {"URLS": 3, "NEWS": 3, "BYTES": len(text)}.items():
        monkeypatch.setattr(f"sitemap_ssg.limits.{name}_PER_FILE", value)
    write(".", {"s.xml": text})
    assert {finding.code for finding in check("s.xml")} == {"stale-news"}


def test_a_fault_is_found_once():
    write(".", {"s.xml": urlset(LOC + "<priority>7</priority><video:video/>")})
    assert [finding.code for finding in check("s.xml")] == ["bad-priority", "bad-video"]


def test_a_remote_index_that_lists_itself(serve):
    server = serve({"/old.xml": (301, {"Location": "/sitemap.xml"}, "")})
    server.routes["/a.xml"] = urlset(server.url)
    for name in ("sitemap.xml", "old.xml"):
        server.routes["/sitemap.xml"] = index(server.url + "a.xml", server.url + name)
        assert [(one.code, one.line) for one in check(server.url)] == [("self-listing", 3)]


@pytest.mark.slow
def test_a_file_that_is_too_large():
    write(".", {"s.txt": "\n".join(f"{A}{n:02000}" for n in range(26_500))})
    assert [finding.code for finding in check("s.txt")] == ["too-large"]


FAULTY = {
    "index.html": links("unlisted.html"),
    "noindex.html": html(head=NOINDEX),
    "blocked.html": html(),
    "redirect.html": '<meta http-equiv="refresh" content="0;url=/">',
    "non-canonical.html": html(head=canonical("/")),
    "not-a-page.html": "",
    "unlisted.html": html(),
    "notes.txt": "Text",
    "robots.txt": "User-agent: *\nDisallow: /blocked",
}


@pytest.mark.parametrize("is_live", [False, True])
def test_a_sitemap_beside_its_site(serve, is_live):
    base = serve("site").url if is_live else BASE
    codes = ["blocked", "missing", "noindex", "non-canonical", "not-a-page", "redirect"]
    write(
        "site",
        FAULTY
        | {
            "sitemap.xml": urlset(
                base, base + "notes.txt", *(f"{base}{code}.html" for code in codes)
            )
        },
    )
    target = base + "sitemap.xml" if is_live else "site"
    assert [(one.code, one.url) for one in check(target, live=is_live)] == [
        (code, f"{base}{code}.html") for code in [*codes, "unlisted"]
    ]
    assert "unlisted" not in [
        one.code for one in check(target, live=is_live, exclude="unlisted.html")
    ]
    sitemap("dir", "site", "--base-url", base, "--exclude", "unlisted.html")
    assert check(target, live=is_live, base_url=base, exclude="unlisted.html") == []


def test_a_remote_sitemaps_scope(serve):
    server = serve(
        {"/gone/": (301, {"Location": "/gone/index.html"}, ""), "/gone/index.html": html()}
    )
    server.routes["/maps/s.xml"] = urlset(server.url + "gone/")
    assert [one.code for one in check(server.url + "maps/s.xml")] == ["out-of-scope"]
    server.routes["/robots.txt"] = "Sitemap: /maps/s.xml"
    assert check(server.url) == []
    assert [one.code for one in check(server.url, live=True)] == ["redirect"]


def test_the_examples_have_no_findings():
    shutil.copytree(ROOT / "examples", ".", dirs_exist_ok=True)
    sitemap("dir", "static-site")
    sitemap("build", "lists/pages.csv", "-o", "a.xml")
    sitemap("tree", "lists/tree.yml", "-o", "b.xml")
    assert sitemap("check", "static-site", "a.xml", "b.xml", "--strict").stdout == ""


def test_live_tells_an_outage_from_a_missing_file(serve, monkeypatch):
    monkeypatch.setattr("sitemap_ssg.web.http._FIRST_BACKOFF", 0.01)
    server = serve({"/busy": (503, {}, "")})
    server.routes["/sitemap.xml"] = urlset(server.url + "busy", server.url + "gone.zip")
    assert [one.code for one in check(server.url + "sitemap.xml", live=True)] == [
        "missing",
        "unavailable",
    ]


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
def test_every_candidate_is_listed_or_skipped_once_and_check_finds_what_the_run_did(
    files, style, most
):
    shutil.rmtree("site", ignore_errors=True)
    result = scan_dir(
        write("site", files | {"robots.txt": ""}), BASE, url_style=style, max_urls=most
    )
    assert len(result) + len(result.skipped) == len(files)
    if len(result):
        report = (written := result.write()).to_dict()
        assert sorted(one["source"] for one in report["listed"] + report["skipped"]) == sorted(
            files
        )
        assert check("site", base_url=BASE, url_style=style, max_urls=most) == written.findings


@pytest.mark.parametrize(
    ("target", "report"),
    [("map.html", "map.html"), ("bare", "bare/r.json"), ("www/sitemap.xml", "www/r.json")],
)
def test_a_report_replaces_no_target_and_is_not_published(target, report):
    write(".", dict.fromkeys(["map.html", "bare/sitemap.xml", "www/sitemap.xml"], urlset(A)))
    before = snapshot(write(".", {"www/index.html": html()}).resolve())
    assert "the report" in sitemap("check", target, "--report", report, status=2).stderr
    assert snapshot(Path.cwd()) == before


def test_a_report_may_lie_beside_a_sitemap_that_is_in_no_site():
    sitemap("check", write(".", {"map.xml": urlset(A)}) / "map.xml", "--report", "r.json")
    assert json.loads(Path("r.json").read_text())["status"] == "checked"


def test_live_does_not_pass_a_file_unchecked():
    write(".", {"map.xml": urlset(A)})
    assert "--live needs the URL" in sitemap("check", "map.xml", "--live", status=2).stderr


@pytest.mark.parametrize(
    ("entries", "code"),
    [
        ([LOC + link("en", A) + link("fr", B), B + "2"], "hreflang-return"),
        ([LOC + link("en", A) + link("en", "https://other.example/")], "bad-hreflang"),
        ([LOC + IMAGE * 1001], "bad-image"),
        ([LOC + news().replace("2020", "2999")], "bad-news"),
    ],
    ids=["unlisted partner", "one language twice", "too many images", "future news"],
)
def test_a_fault_that_the_schemas_miss(entries, code):
    assert [one.code for one in check(write(".", {"map.xml": urlset(*entries)}) / "map.xml")] == [
        code
    ]


def test_the_home_page_needs_no_slash_to_be_in_scope():
    write(".", {"map.xml": urlset(BASE + "docs", BASE + "docs/a")})
    assert check("map.xml", base_url=BASE + "docs/") == []


def test_base_url_gives_the_scope_of_a_sitemap_on_a_preview(serve):
    url = serve({"/sitemap.xml": urlset(A)}).url + "sitemap.xml"
    assert [one.code for one in check(url)] == ["out-of-scope"]
    assert check(url, base_url=BASE) == []


def test_live_asks_for_nothing_that_robots_txt_disallows(serve):
    server = serve({"/": html(), "/robots.txt": "User-agent: *\nDisallow: /private"})
    server.routes["/sitemap.xml"] = urlset(server.url, server.url + "private.zip")
    assert [one.code for one in check(server.url + "sitemap.xml", live=True)] == ["blocked"]
    assert "/private.zip" not in server.paths
