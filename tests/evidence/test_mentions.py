"""What is kept from the sitemaps that a site already has."""

import json
import os
import re
from datetime import UTC, datetime
from pathlib import Path

import pytest

from sitemap_ssg import read
from support import (
    BASE,
    NOINDEX,
    canonical,
    field,
    hreflang,
    html,
    index,
    links,
    locs,
    pages,
    paths,
    reasons,
    sitemap,
    snapshot,
    urlset,
    write,
)  # fmt: skip

MAP = "site/sitemap.xml"
PAIR = (
    f'<xhtml:link rel="alternate" hreflang="en" href="{BASE}a.html"/>'
    f'<xhtml:link rel="alternate" hreflang="fr" href="{BASE}b.html"/>'
)


def url(path, day="", more=""):
    return f"<loc>{BASE}{path}</loc>" + (f"<lastmod>{day}</lastmod>" if day else "") + more


def run_twice(*flags):
    """A second run, which has only our own file to go by, must change nothing."""
    first = sitemap("dir", "site", "--report", "report.json", *flags).stderr
    before = snapshot("site")
    sitemap("dir", "site", *flags)
    assert snapshot("site") == before
    return first


def rich_site():
    entries = (
        url("", "2021-01-01", "<changefreq>daily</changefreq>"),
        url("a.html", "2022-02-02", "<priority>0.3</priority>" + PAIR),
        url("b.html", "2023-03-03", PAIR),
    )
    write("site", pages("index.html", "a.html", "b.html") | {"sitemap.xml": urlset(*entries)})


@pytest.mark.parametrize("flags", [[], ["-m", "2"], ["--no-pretty"]])
def test_what_only_the_sitemap_knows_is_kept(flags):
    rich_site()
    run_twice(*flags)
    home, a, b = read(MAP)
    assert [str(one.lastmod) for one in (home, a, b)] == ["2021-01-01", "2022-02-02", "2023-03-03"]
    assert (home.changefreq, a.priority, b.priority) == ("daily", 0.3, 0.8)
    assert [one.hreflang for one in a.alternates] == ["en", "fr"]


def test_it_is_kept_only_while_the_page_is_unchanged():
    rich_site()
    run_twice()
    write("site", {"a.html": html("Edited")})
    Path("site/b.html").unlink()
    assert "0 URLs added, 1 removed; 0 dates gained, 1 dropped" in run_twice()
    assert field(MAP, "lastmod") == {"": "2021-01-01", "a.html": None}


def test_our_own_dates_are_not_taken_for_anothers():
    dated = html(head='<meta property="article:modified_time" content="2020-01-01">')
    write("site", {"index.html": dated, "CNAME": "example.com"})
    sitemap(
        "dir",
        "site",
        "--config",
        write(".", {"c.yml": "rules: {match: '*', priority: 0.1}"}) / "c.yml",
    )
    write("site", {"index.html": html()})
    run_twice()
    assert (field(MAP, "lastmod"), field(MAP, "priority")) == ({"": None}, {"": "1.0"})


def test_the_page_and_the_settings_come_first():
    rich_site()
    write(
        "site",
        {"a.html": html(head='<meta property="article:modified_time" content="2024-04-04">')},
    )
    run_twice("--priority", "--no-hreflang")
    assert (field(MAP, "lastmod")["a.html"], field(MAP, "priority")["a.html"]) == (
        "2024-04-04",
        "0.8",
    )
    assert hreflang(MAP) == {}


def test_images_videos_and_news_are_kept():
    now = datetime.now(UTC).strftime("%Y-%m-%dT00:00:00Z")
    extensions = (
        f"<image:image><image:loc>{BASE}é.png</image:loc></image:image>"
        f"<video:video><video:thumbnail_loc>{BASE}t.png</video:thumbnail_loc>"
        "<video:title>T</video:title><video:description>D</video:description>"
        f"<video:content_loc>{BASE}v.mp4</video:content_loc></video:video>"
        "<news:news><news:publication><news:name>N</news:name><news:language>en</news:language>"
        f"</news:publication><news:publication_date>{now}</news:publication_date>"
        "<news:title>T</news:title></news:news>"
    )
    write("site", pages("index.html") | {"sitemap.xml": urlset(url("", more=extensions))})
    run_twice()
    [entry] = read(MAP)
    assert (entry.images[0].url, entry.videos[0].url) == (BASE + "%C3%A9.png", BASE + "v.mp4")
    assert locs("site/sitemap-news.xml") == [BASE]


def test_a_language_switcher_does_not_hide_the_true_translations():
    rich_site()
    write("site", {"a.html": html(head='<link rel="alternate" hreflang="fr" href="/">')})
    run_twice()
    assert hreflang(MAP)["a.html"] == {"en": "a.html", "fr": "b.html"}


@pytest.mark.parametrize("age", [0, 3 * 86400])
def test_a_builds_date_is_not_kept(age):
    today = datetime.now(UTC).date()
    files = pages("index.html", "a.html", "b.html")
    write("site", files | {"sitemap.xml": urlset(*(url(name, today) for name in files))})
    written = Path(MAP).stat().st_mtime - age
    os.utime(MAP, (written, written))
    assert "0 dates gained, 3 dropped" in run_twice()


def test_a_sub_folders_sitemap_lists_its_pages_and_hides_none():
    french = urlset(url("fr/", "2021-01-01"), url("fr/a.html"), url("fr/gone.html"))
    files = pages("index.html", "fr/index.html", "fr/a.html", "fr/b.html", "CNAME")
    write("site", files | {"fr/sitemap.xml": french, "CNAME": "example.com"})
    assert "warning" not in run_twice()
    assert paths(MAP) == ["", "fr/", "fr/a.html", "fr/b.html"]
    write("site", {"sitemap.xml": urlset(BASE)})
    run_twice()
    assert field(MAP, "lastmod") == {"": None, "fr/": "2021-01-01", "fr/a.html": None}


def test_each_version_is_dated_by_the_sitemap_beside_it():
    for version, day in (("1.0", "2020-01-01"), ("2.0", "2022-02-02")):
        page = html(head=canonical(BASE + "latest/"))
        write(f"site/{version}", {"index.html": page, "sitemap.xml": urlset(url("latest/", day))})
    versions = [{"version": "2.0", "aliases": ["latest"]}, {"version": "1.0", "aliases": []}]
    (write("site", {"versions.json": json.dumps(versions)}) / "latest").symlink_to("2.0")
    run_twice()
    assert field(MAP, "lastmod") == {"latest/": "2022-02-02"}


def test_its_spelling_is_kept_through_an_edit():
    write("site", pages("index.html", "guide.html") | {"sitemap.xml": urlset(BASE, BASE + "guide")})
    run_twice()
    write("site", pages("guide.html"))
    run_twice()
    assert paths(MAP) == ["", "guide"]


def test_a_sitemap_for_a_previews_address_counts():
    preview = urlset(url("", "2021-01-01")).replace(BASE, "http://localhost:1313/")
    write("site", pages("index.html") | {"sitemap.xml": preview, "CNAME": "example.com"})
    run_twice()
    assert field(MAP, "lastmod") == {"": "2021-01-01"}


def test_a_feed_is_no_evidence():
    feed = f"<rss><channel><item><link>{BASE}</link></item></channel></rss>"
    write("site", pages("index.html", "a.html") | {"feed.xml": feed})
    write("site", {"robots.txt": f"Sitemap: {BASE}feed.xml"})
    run_twice()
    assert paths(MAP) == ["", "a.html"]


@pytest.mark.parametrize(
    ("more", "is_kept"),
    [
        ({"server/entry.mjs": ""}, True),
        ({"server/chunks/manifest.js-59HWr22M.js": ""}, True),
        ({"site/_worker.js": ""}, True),
        ({".next/required-server-files.json": ""}, True),
        ({".next/required-server-files.json": "", ".next/export-detail.json": ""}, False),
        ({"site/_redirects": "/prices/* /.netlify/functions/prices 200"}, True),
        ({"site/_redirects": "/* /index.html 200"}, False),
        ({"server/app.py": ""}, False),
    ],
)
def test_a_url_with_no_file_needs_a_server_or_a_rewrite(more, is_kept):
    write("site", pages("index.html") | {"sitemap.xml": urlset(BASE, url("prices/", "2021-01-01"))})
    write(".", more)
    said = run_twice()
    assert field(MAP, "lastmod") == ({"": None, "prices/": "2021-01-01"} if is_kept else {"": None})
    assert reasons("report.json") == ({} if is_kept else {"prices/": "missing"})
    assert ("have no file" in said) != is_kept
    assert sitemap("check", "site", "--strict").stdout == ""


def test_a_deleted_page_goes_though_the_build_has_a_server():
    write("site", pages("index.html", "a.html") | {"sitemap.xml": urlset(BASE, BASE + "a")})
    write(".", {"server/entry.mjs": ""})
    run_twice()
    Path("site/a.html").unlink()
    run_twice()
    assert paths(MAP) == [""]


def test_every_other_url_gets_a_verdict():
    listed = [BASE + path for path in ("", "a.pdf", "notes.txt", "?page=2")]
    files = {"a.pdf": "%PDF", "notes.txt": "Notes", "other.txt": "More", "CNAME": "example.com"}
    write(
        "site", files | pages("index.html") | {"sitemap.xml": urlset(*listed, "https://b.example/")}
    )
    run_twice()
    assert paths(MAP) == ["", "a.pdf", "notes.txt"]
    assert reasons("report.json") == {"?page=2": "duplicate", "https://b.example/": "off-site"}


def astro(*children, more=()):
    listed = urlset(BASE, BASE + "a.html", BASE + "secret.html", *more)
    files = {
        "index.html": html(links("a.html")),
        "a.html": html(),
        "secret.html": html(head=NOINDEX),
    }
    named = index(*(BASE + name for name in children or ["sitemap-0.xml"]))
    write("site", files | {"sitemap-0.xml": listed, "sitemap-index.xml": named})


@pytest.mark.parametrize(
    ("flags", "named"), [([], ["sitemap.xml"]), (["-m", "1"], ["sitemap-1.xml", "sitemap-2.xml"])]
)
def test_an_index_under_another_name_comes_to_name_our_files(flags, named):
    astro()
    assert "0 URLs added, 1 removed" in run_twice(*flags)
    assert paths("site/sitemap-index.xml") == named
    assert sitemap("check", "site", "--strict").stdout == ""


@pytest.mark.parametrize(
    "site",
    [
        {"more": [BASE + "unknown/"]},
        {"children": ["sitemap-0.xml", "sitemap.xml"]},
        {"children": ["sitemap-0.xml", "shop/lost.xml"]},
    ],
)
def test_such_an_index_stays_if_it_leads_further(site):
    astro(*site.get("children", ()), more=site.get("more", ()))
    before = Path("site/sitemap-index.xml").read_bytes()
    assert "left sitemap-index.xml as it is" in run_twice()
    assert Path("site/sitemap-index.xml").read_bytes() == before


def test_a_rival_in_robots_txt_gets_a_warning():
    astro()
    write("site", {"robots.txt": f"Sitemap: {BASE}sitemap-index.xml"})
    assert "warning" not in run_twice()
    write("site", {"robots.txt": f"Sitemap: {BASE}sitemap-0.xml"})
    assert f"sitemap-0.xml, which lists pages that we skipped: {BASE}secret.html" in run_twice()


@pytest.mark.parametrize("base", [BASE, "/"])
def test_the_index_of_a_multilingual_hugo_site_is_replaced(base):
    """With no layout for lists, Hugo names tag pages that it does not write."""
    theirs = {
        "sitemap.xml": index(f"{base}en/sitemap.xml"),
        "en/sitemap.xml": urlset(f"{base}en/", f"{base}en/tags/"),
    }
    write("site", pages("en/index.html") | theirs)
    said = sitemap("dir", "site", "--base-url", BASE).stderr
    assert paths("site/sitemap.xml") == ["en/"]
    assert "0 URLs added, 1 removed" in said
    assert re.search(f"missing: .*extra_urls: .*{BASE}en/tags/", said)


def test_an_index_stays_if_no_page_of_a_child_is_here():
    theirs = {
        "sitemap.xml": index("/pages.xml", "/shop.xml"),
        "pages.xml": urlset("/"),
        "shop.xml": urlset("/shop/pot"),
    }
    write("site", pages("index.html") | theirs)
    said = sitemap("dir", "site", "--base-url", BASE, status=1).stderr
    assert f"did not see the pages of {BASE}shop.xml;" in said


def test_a_wrong_hreflang_code_in_their_sitemap_is_named():
    link = f'<xhtml:link rel="alternate" hreflang="gr" href="{BASE}gr/"/>'
    write("site", pages("index.html") | {"sitemap.xml": urlset(f"<loc>{BASE}</loc>{link}")})
    assert "hreflang 'gr' is not an ISO code" in sitemap("dir", "site").stderr
