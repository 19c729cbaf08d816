"""Finding a site's address."""

import pytest

from samples import scan
from support import BASE, canonical, html, listed, locs, sitemap, urlset, write


@pytest.mark.parametrize(
    ("files", "base", "origin"),
    [
        (
            {"robots.txt": "sitemap: https://r.example/docs/sitemap.xml", "CNAME": "c.example"},
            "https://r.example/docs/",
            "robots",
        ),
        (
            {"robots.txt": "User-agent: *\nDisallow:\nHost: h.example"},
            "https://h.example/",
            "robots",
        ),
        (
            {
                "a.html": html(head=canonical(BASE + "docs/a")),
                "robots.txt": f"Sitemap: {BASE}sitemap.xml",
            },
            BASE + "docs/",
            "canonical",
        ),
        ({"index.html": html(head=canonical(BASE + "docs"))}, BASE + "docs/", "canonical"),
        (
            {
                "b.html": html(head=canonical("https://dev.example/me/b")),
                "CNAME": "\ufeffc.example\r\n",
            },
            "https://c.example/",
            "CNAME",
        ),
        ({"sitemap.xml": urlset(BASE + "v/", BASE + "v/a.html")}, BASE + "v/", "sitemap already"),
        (
            {"index.html": html(head=canonical("http://localhost:1313/")), "CNAME": "c.example"},
            "https://c.example/",
            "CNAME",
        ),
    ],
)
def test_the_base_url_is_found(files, base, origin):
    write("site", {"index.html": html(), "a.html": html()} | files)
    summary = sitemap("dir", "site", "--no-canonical-only").stderr
    assert f"{base} (from " in summary
    assert origin in summary
    assert all(url.startswith(base) for url in locs("site/sitemap.xml"))


def test_posts_from_elsewhere_do_not_decide_the_base():
    posts = {f"{n}.html": html(head=canonical(f"https://dev.example/me/{n}")) for n in range(3)}
    result = scan(
        posts | {"index.html": html(), "a.html": html(), "b.html": html(), "CNAME": "example.com"},
        base_url=None,
    )
    assert listed(result) == ["", "a.html", "b.html"]


def test_with_no_base_it_asks():
    write(
        "site", {"index.html": html(), "robots.txt": "Sitemap: http://127.0.0.1:8000/sitemap.xml"}
    )
    assert "--base-url" in sitemap("dir", "site", status=2).stderr
    assert listed(scan({"a.html": html()}, base_url="file:///srv/site"), "") == [
        "file:///srv/site/",
        "file:///srv/site/a.html",
    ]
