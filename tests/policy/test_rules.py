"""The rules that judge one page."""

import pytest

from samples import refresh, scan
from support import BASE, NOINDEX, canonical, html, listed, reasons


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
                head="<meta name=robots "
                'content="unavailable_after: Friday, 25-Jun-10 15:00:00 GMT">'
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
        ("docs/http/404.html", html(), "error-page"),
        ("go/500.html", html(), None),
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
    assert "only at https://example.com/" in result.notes[0]
