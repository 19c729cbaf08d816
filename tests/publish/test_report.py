"""The summary, and the JSON and HTML reports."""

import json
from pathlib import Path

from samples import A
from sitemap_ssg import Sitemap
from support import BASE, NOINDEX, html, sitemap, write


def test_nothing_to_list_gives_the_counts():
    write("site", {"a.html": html(head=NOINDEX), "404.html": html(), "sitemap.xml": "old"})
    result = sitemap("dir", "site", "--base-url", BASE, "-v", status=1)
    assert "1 error-page, 1 noindex" in result.stderr
    assert "a.html  noindex" in result.stderr
    assert Path("site/sitemap.xml").read_text() == "old"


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
            "lastmod_why": "its HTML says so",
            "title": "",
        }
    ]
    assert report["skipped"][0].keys() == {"url", "source", "reason", "detail"}
    assert "published" in sitemap("dir", "site", "--report", "site/sub/../r.json", status=2).stderr


def test_the_html_report(browser):
    title = "</script><img src=x onerror=window.ran=1><!-- <b>Tea</b>"
    write(
        "site",
        {
            "a.html": html(head=f"<title>{title.replace('<', '&lt;')}</title>"),
            "b.html": html(head=NOINDEX),
            "404.html": html(),
        },
    )
    sitemap("dir", "site", "--base-url", BASE, "--report", "report.html")
    browser.goto(Path("report.html").resolve().as_uri())
    rows = browser.locator("tbody tr")
    assert rows.count() == 3
    browser.fill("#search", "<b>TEA")
    assert title in rows.inner_text()
    assert browser.evaluate("[window.ran, document.images.length]") == [None, 0]
    browser.fill("#search", "")
    browser.select_option("#reason", "noindex")
    assert "b.html" in rows.inner_text()


def test_a_large_html_report_draws_only_a_screenful(browser):
    large = Sitemap()
    for number in range(50_000):
        large.add(f"{A}{number}")
    large.write(report="report.html")
    browser.goto(Path("report.html").resolve().as_uri())
    assert browser.locator("tbody tr").count() == 200
    browser.fill("#search", "a49999")
    assert browser.inner_text("#shown").startswith("1 of 50")


def test_a_report_does_not_replace_the_tree():
    write(".", {"t.json": '{"pages": []}'})
    assert (
        "input"
        in sitemap("tree", "t.json", "--base-url", BASE, "--report", "t.json", status=2).stderr
    )
