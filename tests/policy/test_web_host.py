"""What a host's config does to the sitemap."""

import json

import pytest

from samples import scan
from support import BASE, canonical, html, listed, locs, pages, reasons, sitemap, write

SITE = ("index.html", "old/index.html", "new/index.html")


@pytest.mark.parametrize(
    ("rule", "hosting", "reason"),
    [
        ("/old/ /new/ 301!", None, "redirect"),
        ("/old/ /new/ 301", "netlify", None),
        ("/old/ /new/ 301", "cloudflare", "redirect"),
        ("/old/ /new/ 301! Country=de", None, None),
        ("/old/ /new/ 301!", "none", None),
        ("/* /index.html 200", "netlify", None),
        ("/old /old/ 301!", "netlify", None),
    ],
)
def test_a_page_that_the_host_redirects(rule, hosting, reason):
    assert reasons(scan(pages(*SITE) | {"_redirects": rule}, hosting=hosting)).get("old/") == reason


def test_where_hosts_differ_and_none_is_known_the_page_stays():
    result = scan(pages(*SITE) | {"_redirects": "/old/ /new/"})
    assert "old/" in listed(result)
    assert "old/index.html (_redirects:1)" in result.notes[0]


def test_cloudflare_needs_no_flag(monkeypatch):
    monkeypatch.setenv("CF_PAGES", "1")
    write("site", pages(*SITE, "a.html") | {"_redirects": "/old/ /new/", "CNAME": "example.com"})
    assert "Host    cloudflare (from CF_PAGES)" in sitemap("dir", "site").stderr
    assert locs("site/sitemap.xml") == [BASE, BASE + "a", BASE + "new/"]


def test_headers():
    headers = (
        "/internal/*\n  X-Robots-Tag: noindex\n"
        "/old/\n  Refresh: 0; url=/new/\n"
        f'/copy.html\n  Link: <{BASE}new/>; rel="canonical"\n'
        "https://:project.pages.dev/*\n  X-Robots-Tag: noindex\n"
    )
    files = pages(*SITE, "internal/a.html", "internals.html", "copy.html") | {"_headers": headers}
    assert reasons(scan(files)) == {
        "internal/a.html": "noindex",
        "old/": "redirect",
        "copy.html": "canonical",
    }


def test_vercels_clean_urls_and_redirects():
    config = {"cleanUrls": True, "redirects": [{"source": "/old/:path*", "destination": "/a"}]}
    write(".", {"vercel.json": json.dumps(config)})
    files = {"a.html": html(head=canonical(BASE + "a.html")), "old/x.html": html()}
    assert listed(scan(files)) == ["a"]
    assert listed(scan({}, url_style="as-built")) == ["a.html"]


def test_a_canonical_that_the_host_rewrites_to_the_file_is_its_address():
    rewrite = {"source": "/services/audit", "destination": "/audit.html"}
    write(".", {"vercel.json": json.dumps({"rewrites": [rewrite]})})
    files = pages("index.html") | {"audit.html": html(head=canonical(BASE + "services/audit"))}
    result = scan(files)
    assert (listed(result), result.warnings) == (["", "services/audit"], [])


def test_a_broken_host_file_loses_no_page():
    write(".", {"vercel.json": '{\n"redirects": [,]}'})
    result = scan(pages(*SITE))
    assert len(result) == 3
    assert "vercel.json, line 2" in result.warnings[0]


def test_the_hosts_variable_is_the_last_source_of_the_base(monkeypatch):
    monkeypatch.setenv("NETLIFY", "true")
    monkeypatch.setenv("URL", "https://live.example")
    monkeypatch.setenv("DEPLOY_PRIME_URL", "https://preview.example")
    assert scan(pages("index.html"), base_url=None).base_url == "https://live.example/"
    assert scan({"CNAME": "example.com"}, base_url=None).base_url == BASE
