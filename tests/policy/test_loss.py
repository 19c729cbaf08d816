"""The guard against losing most of a sitemap."""

import json
from pathlib import Path

import pytest

from samples import fan
from support import BASE, NOINDEX, html, pages, paths, sitemap, snapshot, urlset, write

NAMES = [f"{number}.html" for number in range(30)]


def test_a_half_built_site_does_not_replace_its_sitemap():
    listed = urlset(BASE, *(BASE + name for name in NAMES))
    before = snapshot(write("site", pages("index.html") | {"sitemap.xml": listed}))
    assert "30 of the previous sitemap's 31" in sitemap("dir", "site", status=1).stderr
    assert snapshot("site") == before
    sitemap("dir", "site", "--force", "--report", "report.json")
    assert paths("site/sitemap.xml") == [""]
    assert len(json.loads(Path("report.json").read_text())["changes"]["removed"]) == 30


@pytest.mark.parametrize("format", ["xml", "txt", "html", "rss", "atom"])
@pytest.mark.parametrize(("total", "lost", "status"), [(9, 5, 1), (10, 5, 0), (5, 4, 0)])
def test_over_half_and_at_least_five_in_every_format(format, total, lost, status):
    write("site", pages(*NAMES[:total]) | {"CNAME": "example.com"})
    sitemap("dir", "site", "-f", format)
    for name in NAMES[:lost]:
        Path("site", name).unlink()
    sitemap("dir", "site", "-f", format, status=status)


@pytest.mark.parametrize(
    ("files", "flags"),
    [
        ({name: html(head=NOINDEX) for name in NAMES}, []),
        ({}, ["--exclude-regex", r"\d"]),
        ({"_redirects": "/:number /index.html 301"}, []),
        ({}, ["--base-url", "https://moved.example/"]),
    ],
    ids=["noindex", "excluded", "redirected", "moved"],
)
def test_what_goes_for_a_reason_is_not_lost(files, flags):
    write("site", pages("index.html", *NAMES) | {"CNAME": "example.com"})
    sitemap("dir", "site")
    for name in NAMES:
        Path("site", name).unlink()
    sitemap("dir", write("site", files), *flags)
    assert len(paths("site/sitemap.xml")) == 1


@pytest.mark.parametrize("output", ["sitemap.xml", "sitemap.html"])
def test_a_small_crawl_is_guarded_too(serve, output):
    server = serve(fan(6))
    sitemap(server.url, "-o", output)
    server.routes["/"] = html("No links tonight")
    assert "have no answer" in sitemap(server.url, "-o", output, status=1).stderr
