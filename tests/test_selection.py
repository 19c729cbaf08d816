"""Which pages of a built site are listed, and at which address."""

import json
import os
from pathlib import Path, PureWindowsPath

import pytest

from sitemap_ssg import SitemapError, scan_dir
from support import (
    BASE,
    NOINDEX,
    canonical,
    html,
    links,
    listed,
    locs,
    paths,
    reasons,
    sitemap,
    urlset,
    write,
)


def scan(files, **options):
    return scan_dir(write("site", files), **{"base_url": BASE} | options)


def refresh(content):
    return f'<meta http-equiv="Refresh" content="{content}">'


@pytest.mark.parametrize(
    ("file", "path"),
    [
        ("reindex.html", "reindex.html"),
        ("team/index.html", "team/"),
        ("index.htm", ""),
        ("LOUD.HTML", "LOUD.HTML"),
        ("q&a.html", "q&a.html"),
        ("café menu.html", "caf%C3%A9%20menu.html"),
        ("100%.html", "100%25.html"),
        ("a%20b.html", "a%2520b.html"),
        ("c#.html", "c%23.html"),
        ("[a].html", "%5Ba%5D.html"),
    ],
)
def test_a_files_url(file, path):
    scan({file: html()}).write()
    assert paths("site/sitemap.xml") == [path]


def test_an_ampersand_is_escaped_in_xml_only():
    result = scan({"q&a.html": html()})
    assert b"/q&amp;a.html<" in result.write().files[0].read_bytes()
    assert result.write(format="txt").files[0].read_text() == BASE + "q&a.html\n"


def test_windows_separators_become_slashes(monkeypatch):
    from sitemap_ssg.sources import plugin as hosted

    monkeypatch.setattr(hosted, "PurePath", PureWindowsPath)
    assert hosted._posix("guide\\install\\index.html") == "guide/install/index.html"
    assert (
        scan({"a/b/c.html": html('<main><img src="..\\p.png"></main>')}).entries[0].images[0].url
        == BASE + "a/p.png"
    )


@pytest.mark.parametrize(
    ("file", "named", "path"),
    [
        ("a.html", "a", "a"),
        ("a.html", "a/", "a/"),
        ("a/index.html", "a", "a"),
        ("a/index.html", "a/index.html", "a/index.html"),
        ("a/index.html", "a.html", "a/"),
        ("a.html", "a/index.html", "a.html"),
        ("a.html", "a.html#top", "a.html"),
        ("é.html", "é.html", "%C3%A9.html"),
        ("q&a.html", "q%26a.html", "q%26a.html"),
    ],
)
def test_the_canonical_spelling_of_the_same_file_wins(file, named, path):
    assert listed(scan({file: html(head=canonical(BASE + named))})) == [path]


@pytest.mark.parametrize(
    ("style", "expected"), [("clean", ["", "a", "b/"]), ("bare", ["", "a", "b"])]
)
def test_an_explicit_style_wins_over_the_canonical(style, expected):
    files = {
        "index.html": html(),
        "a.html": html(head=canonical("a.html")),
        "b/index.html": html(head=canonical("index.html")),
    }
    assert listed(scan(files, url_style=style)) == expected


@pytest.mark.parametrize(
    ("file", "content", "reason"),
    [
        ("a.html", html(head='<meta content="NOFOLLOW, NoIndex" name="Robots">'), "noindex"),
        ("a.html", html(head="<meta name=robots content=none>"), "noindex"),
        ("a.html", html("<p>x<meta name=googlebot content=noindex>"), "noindex"),
        (
            "a.html",
            html(head='<meta name=robots content="unavailable_after: 25 Jun 2010 15:00:00 PST">'),
            "noindex",
        ),
        (
            "a.html",
            html(
                head='<meta name=robots content="unavailable_after: Friday, 25-Jun-10 15:00:00 GMT">'
            ),
            "noindex",
        ),
        ("a.html", html(head='<meta name=robots content="unavailable_after: 2999-01-01">'), None),
        ("a.html", html(head='<meta name=robots content="index, max-image-preview: none">'), None),
        ("a.html", html(head='<meta name="googlebot-news" content="noindex">'), None),
        ("a.html", html(f"<!-- {NOINDEX} --><template>{NOINDEX}</template>"), None),
        ("a.html", html('<pre>&lt;meta name="robots" content="noindex"&gt;</pre>'), None),
        ("a.html", html(f"<script>x = '{NOINDEX}'</script>"), None),
        ("old.html", refresh("0; url=/"), "redirect"),
        (
            "old.html",
            refresh("3;URL='https://elsewhere.example/'") + NOINDEX + canonical("/"),
            "redirect",
        ),
        ("old.html", f"<noscript>{refresh('0; url=/')}</noscript>", "redirect"),
        ("a.html", html("word " * 500, f"<noscript>{refresh('0; url=/nojs')}</noscript>"), None),
        ("a.html", html(head=refresh("30")), None),
        ("a.html", html(head=refresh("5; url=a.html")), None),
        ("a.html", html(head=canonical("/")), "canonical"),
        ("a.html", html(head=canonical("https://medium.example/post")), "canonical"),
        ("a.html", html(head=canonical("http://example.com/a.html")), None),
        ("404.html", html(head=NOINDEX), "error-page"),
        ("50x.html", html(), "error-page"),
        ("200.html", html(), "error-page"),
        ("pt-br/404/index.html", html(), "error-page"),
        ("docs/http/404.html", html(), None),
        ("go/404.html", html(), None),
        ("a.html", " \n", "not-a-page"),
        (
            "google0123456789abcdef.html",
            "google-site-verification: google0123456789abcdef.html",
            "not-a-page",
        ),
        ("yandex_0123456789abcdef.html", html("Verification: 0123456789abcdef"), "not-a-page"),
        ("google-analytics.html", html(), None),
        ("drafts/a.html", html(head='<meta name="generator" content="Pelican">'), "draft"),
        ("drafts/a.html", html(), None),
        ("/".join(["é" * 100] * 4) + ".html", html(), "invalid"),
    ],
)
def test_one_reason_for_each_page(file, content, reason):
    result = scan({"index.html": html(), file: content})
    assert [(one.source, one.reason) for one in result.skipped] == (
        [(file, reason)] if reason else []
    )
    assert len(result) == (1 if reason else 2)


def test_a_stub_leaves_only_its_target():
    assert listed(scan({"old.html": refresh("0; url=/new/"), "new/index.html": html()})) == ["new/"]


@pytest.mark.parametrize("start", ["", "\ufeff"])
def test_robots_txt(start):
    files = {
        "a.html": html(),
        "tmp/a.html": html(),
        "robots.txt": start + "User-agent: *\r\nDisallow: /tmp/\r\n",
    }
    assert reasons(scan(files)) == {"tmp/a.html": "robots"}
    assert reasons(scan(files, respect_robots=False)) == {}


def test_robots_txt_below_the_root_matches_the_whole_path():
    files = {
        "a.html": html(),
        "b.html": html(),
        "robots.txt": "User-agent: *\nDisallow: /a.html\nDisallow: /docs/b",
    }
    result = scan(files, base_url=BASE + "docs")
    assert listed(result) == ["docs/a.html"]
    assert "only at https://example.com/" in result.log.notes[0]


def test_file_canonicals_give_one_warning():
    result = scan(
        {f"{n}.html": html(head=canonical(f"file:///usr/share/doc/{n}.html")) for n in range(5)}
    )
    assert len(result) == 5
    assert len(result.warnings) == 1


def test_a_canonical_to_a_missing_page_is_ignored():
    result = scan({"a.html": html(head=canonical("/gone/"))})
    assert listed(result) == ["a.html"]
    assert "does not have" in result.warnings[0]


def test_canonicals_on_another_host_fail_and_keep_the_old_sitemap():
    files = {
        f"{name}.html": html(head=canonical(f"https://other.example/{name}.html")) for name in "ab"
    }
    write("site", files | {"plain.html": html(), "sitemap.xml": "old"})
    message = sitemap("dir", "site", "--base-url", BASE, status=1).stderr
    assert "other.example" in message
    assert "example.com" in message
    assert Path("site/sitemap.xml").read_text() == "old"
    assert len(scan({}, canonical_only=False)) == 3


def test_symlinks():
    site = write(
        "site",
        {"git.html": html(), "real/a.html": html(), ".hidden/a.html": html(), ".b.html": html()},
    )
    write("outside", {"x.html": html()})
    targets = {
        "index.html": "git.html",
        "alias": "real",
        "real/loop": "..",
        "up": "..",
        "gone.html": "nowhere",
    }
    for link, target in (targets | {"self": "self", "out": "../outside"}).items():
        (site / link).symlink_to(target)
    result = scan({})
    assert listed(result) == ["git.html", "out/x.html", "real/a.html"]
    assert reasons(result) == {"": "duplicate", "alias/a.html": "duplicate"}


def test_the_link_is_listed_where_canonicals_name_it():
    files = {
        f"1.0/{name}": html(head=canonical(BASE + "latest/" + name))
        for name in ("a.html", "b.html")
    }
    (write("site", files | {"1.0/404.html": html(), "1.0/sitemap.xml": ""}) / "latest").symlink_to(
        "1.0"
    )
    assert listed(scan({}, base_url=None)) == ["latest/a.html", "latest/b.html"]


def test_two_files_at_one_url():
    result = scan(
        {"index.htm": html(), "index.html": html(), "a.html": html(), "a/index.html": html()},
        url_style="bare",
    )
    assert listed(result) == ["", "a"]
    assert {one.source for one in result.skipped} == {"index.htm", "a/index.html"}


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"exclude": "blog/"}, ["", "a.html", "caf%C3%A9/"]),
        ({"exclude": ["café/", "/a.html"]}, ["", "blog/", "blog/a.html"]),
        ({"exclude": "/index.html"}, ["a.html", "blog/", "blog/a.html", "caf%C3%A9/"]),
        ({"include": "blog/**", "exclude": "a.html"}, ["blog/"]),
        ({"exclude_regex": r"^/(blog|café)/"}, ["", "a.html"]),
        ({"max_depth": 1}, ["", "a.html", "blog/", "caf%C3%A9/"]),
        ({"max_urls": 3}, ["", "a.html", "blog/"]),
    ],
)
def test_selection_settings(options, expected):
    files = dict.fromkeys(
        ["index.html", "a.html", "blog/index.html", "blog/a.html", "café/index.html"], html()
    )
    result = scan(files, **options)
    assert listed(result) == expected
    assert len(result) + len(result.skipped) == len(files)


@pytest.mark.parametrize(
    ("docs", "expected"),
    [
        ("linked", ["c.docx", "f/%C3%A9%20b.PDF"]),
        ("all", ["alone.pdf", "c.docx", "f/%C3%A9%20b.PDF", "secret.pdf"]),
        ("none", []),
    ],
)
def test_documents(docs, expected):
    files = dict.fromkeys(["f/é b.PDF", "c.docx", "secret.pdf", "alone.pdf"], "%PDF") | {
        "index.html": html(links("f/%C3%A9%20b.PDF#page=2", BASE + "c.docx?download")),
        "hidden.html": html(links("secret.pdf"), NOINDEX),
    }
    assert listed(scan(files, docs=docs)) == ["", *expected]


def test_a_page_that_the_generator_hid_stays_out():
    files = {
        "index.html": html(links("page/2/")),
        "page/2/index.html": html(),
        "sitemap.xml": urlset(BASE),
    }
    write(
        "site",
        files
        | {"hidden.html": html(links("friend.html")), "friend.html": html(links("hidden.html"))},
    )
    for _ in range(2):
        sitemap("dir", "site", "--report", "report.json")
        assert reasons("report.json") == {"friend.html": "unlinked", "hidden.html": "unlinked"}
    assert "hidden" not in Path("site/sitemap.xml").read_text()
    write("site", {"new.html": html()})
    sitemap("dir", "site", "--exclude", "hidden.html")
    sitemap("dir", "site")
    assert paths("site/sitemap.xml") == ["", "new.html", "page/2/"]
    sitemap("dir", "site", "--orphans")
    assert len(locs("site/sitemap.xml")) == 5


def test_an_empty_generator_sitemap_hides_nothing():
    assert len(scan({"index.html": html(), "a.html": html(), "sitemap.xml": urlset()})) == 2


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


def test_nothing_to_list_gives_the_counts():
    write("site", {"a.html": html(head=NOINDEX), "404.html": html(), "sitemap.xml": "old"})
    result = sitemap("dir", "site", "--base-url", BASE, "-v", status=1)
    assert "1 error-page, 1 noindex" in result.stderr
    assert "a.html  noindex" in result.stderr
    assert Path("site/sitemap.xml").read_text() == "old"


def test_an_unreadable_page_stops_the_run_unless_it_is_excluded(monkeypatch):
    def refusing(file, *arguments, **options):  # Permissions would not stop root.
        if file.endswith("locked.html"):
            raise PermissionError(13, os.strerror(13))
        return open(file, *arguments, **options)

    monkeypatch.setattr("sitemap_ssg.extract.files.open", refusing, raising=False)
    with pytest.raises(SitemapError, match=r"locked.html \(Permission denied\)"):
        scan({"a.html": html(), "locked.html": html()})
    assert listed(scan({}, exclude="locked.html")) == ["a.html"]


def test_the_report():
    write(
        "site",
        {
            "a.html": html(head='<meta property="article:modified_time" content="2024-05-06">'),
            "404.html": html(),
        },
    )
    sitemap("dir", "site", "--base-url", BASE, "--report", "report.json")
    report = json.loads(Path("report.json").read_text())
    assert (report["base_url"], report["files"], report["warnings"]) == (
        BASE,
        [str(Path("site/sitemap.xml"))],
        [],
    )
    assert report["listed"] == [
        {
            "url": BASE + "a.html",
            "source": "a.html",
            "lastmod": "2024-05-06",
            "lastmod_from": "declared",
            "title": "",
        }
    ]
    assert report["skipped"][0].keys() == {"url", "source", "reason", "detail"}
    assert "published" in sitemap("dir", "site", "--report", "site/sub/../r.json", status=2).stderr


def test_likely_mistakes_are_pointed_out():
    write("docs", {"build/html/index.html": html(), "sitemap.xml": urlset("https://old.example/")})
    messages = sitemap("dir", "docs", "--base-url", BASE, "--exclude", "secret.md").stderr
    assert f"if the site is {Path('docs/build/html')}" in messages
    assert "exclude matches no page" in messages
    assert "is for https://old.example" in messages
