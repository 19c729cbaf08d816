"""What the site's own sitemap and links say beats what we guess of a page."""

import logging
from pathlib import Path

import pytest

from samples import scan
from sitemap_ssg import Host, HostPage, Settings, check, publish_build
from support import (
    BASE,
    canonical,
    html,
    links,
    listed,
    pages,
    paths,
    reasons,
    sitemap,
    urlset,
    write,
)

FIELD = '<label>Password <input type="password"></label>'
DOUBTED = {
    "strength/index.html": html(f"<h1>Strength</h1><p>Try one.</p>{FIELD}"),
    "meter/index.html": html(f"<form>{FIELD}<meter></meter></form>"),
    "200/index.html": html(),
    "500/index.html": html(),
}
NEVER = {
    "login/index.html": html(f"<h1>Sign in</h1><form>{FIELD}</form><a href=/>Forgot it?</a>"),
    "404/index.html": html(),
    "50x.html": html(),
}
PATHS = [name.removesuffix("index.html") for name in DOUBTED | NEVER]
RESCUED = ["", "200/", "500/", "meter/", "strength/"]


def site(base=BASE, *, is_linked=True, is_listed=True):
    theirs = urlset(base, *(base + path for path in PATHS if is_listed))
    home = html("Home" + links(*(PATHS if is_linked else ())))
    return DOUBTED | NEVER | {"index.html": home, "sitemap.xml": theirs}


@pytest.mark.parametrize("base", [BASE, BASE + "docs/"])
def test_a_page_that_is_listed_and_linked_stays_on_every_run(base):
    write("site", site(base))
    for _ in range(3):
        sitemap("dir", "site", "--base-url", base)
        assert paths("site/sitemap.xml", base) == RESCUED
    assert sitemap("check", "site", "--strict").stdout == ""


@pytest.mark.parametrize("lack", ["is_linked", "is_listed"])
def test_it_takes_both(lack):
    result = scan(site(**{lack: False}))
    assert listed(result) == [""]
    assert set(reasons(result).values()) == {"utility", "error-page"}


def test_our_own_sitemap_does_not_vouch_for_a_page_that_became_a_login():
    sitemap(
        "dir",
        write("site", pages("a.html") | {"index.html": html(links("a.html"))}),
        "--base-url",
        BASE,
    )
    assert reasons(scan({"a.html": DOUBTED["strength/index.html"]})) == {"a.html": "utility"}


@pytest.mark.parametrize(("is_linked", "expected"), [(True, RESCUED), (False, [""])])
def test_a_crawl_agrees(serve, is_linked, expected):
    base = serve(write("site", pages("index.html"))).url
    write("site", site(base, is_linked=is_linked))
    sitemap("crawl", base)
    assert paths("sitemap.xml", base) == expected


def test_a_plugin_agrees():
    files = {name: text for name, text in site().items() if name != "sitemap.xml"}
    host = Host(
        name="Tea", folder=write("site", files), base_url=BASE, base_from="url", project=Path()
    )
    written = [HostPage(path=name, source_name=name.replace("html", "md")) for name in files]
    publish_build(host, written, Settings(), logging.getLogger("tea"))
    assert paths("site/sitemap.xml") == RESCUED


@pytest.mark.parametrize(("total", "warns"), [(19, True), (20, False)])
def test_over_a_tenth_unlinked_is_a_warning(total, warns):
    names = [f"{number}.html" for number in range(total)]
    files = pages(*names) | {"sitemap.xml": urlset(*(BASE + name for name in names[2:]))}
    assert any("--orphans: 0.html, 1.html" in one for one in scan(files).warnings) == warns
    assert scan(files, orphans=True).warnings == []


@pytest.mark.parametrize(
    ("base", "named", "warns"),
    [
        (BASE, "https://www.example.com/a.html", True),
        ("https://www.example.com/docs/", "http://example.com/docs/a.html", True),
        (BASE, "https://blog.example.com/a.html", False),
        (BASE, BASE, False),
    ],
)
def test_a_canonical_with_another_www_is_a_warning(base, named, warns):
    result = scan(pages("index.html") | {"a.html": html(head=canonical(named))}, base_url=base)
    assert reasons(result, base) == {"a.html": "canonical"}
    assert any("only by www" in one for one in result.warnings) == warns


@pytest.mark.parametrize("is_linked", [True, False])
def test_a_live_check_objects_to_the_pages_that_dir_skips(serve, is_linked):
    base = serve(write("site", pages("index.html"))).url
    write("site", site(base, is_linked=is_linked))
    findings = check(base + "sitemap.xml", live=True)
    assert {one.url for one in findings} == {one.url for one in scan({}, base_url=base).skipped}
    sitemap("dir", "site", "--base-url", base)
    assert check(base + "sitemap.xml", live=True) == []
