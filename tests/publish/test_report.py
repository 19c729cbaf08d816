"""The summary, and what a report holds."""

import json
import re
from datetime import UTC, datetime, timedelta
from logging import getLogger
from pathlib import Path

import pytest

from samples import BREWING, A, build, prose
from sitemap_ssg import Host, HostPage, Settings, publish_build
from support import BASE, NOINDEX, html, links, sitemap, snapshot, write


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
    assert report["skipped"][0].keys() == {"url", "source", "reason", "detail", "title"}
    assert list(report["reasons"]) == ["error-page"]
    assert "published" in sitemap("dir", "site", "--report", "site/sub/../r.json", status=2).stderr


def test_a_report_does_not_replace_the_tree():
    write(".", {"t.json": '{"pages": []}'})
    assert (
        "input"
        in sitemap("tree", "t.json", "--base-url", BASE, "--report", "t.json", status=2).stderr
    )


def report_of(*flags, status=0):
    sitemap("dir", "site", "--report", "r.json", *flags, status=status)
    return json.loads(Path("r.json").read_text())


def test_a_report_says_when_it_was_made_and_what_was_written(small_site, monkeypatch):
    report = report_of()
    assert datetime.now(UTC) - datetime.fromisoformat(report["made"]) < timedelta(hours=1)
    assert (report["status"], report["submit"]) == ("written", [BASE + "sitemap.xml"])
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "86400")
    assert report_of()["made"] == "1970-01-02T00:00:00Z"
    assert report_of("-o", "-")["status"] == "printed"


def test_a_run_that_fails_late_reports_what_it_found(small_site):
    report_of()
    write("site", {"sitemap-2.xml": "mine"})
    report = report_of("-m", "1", status=1)
    assert (report["status"], report["files"], report["submit"]) == ("failed", [], [])
    assert "sitemap-2.xml is in the way" in report["cause"]
    assert len(report["listed"]) == 2


@pytest.mark.parametrize("name", ["r.json", "r.html"])
@pytest.mark.parametrize(("flag", "status"), [("--sources=nowhere", 1), ("--ping", 2)])
def test_a_run_that_fails_early_replaces_the_old_report(small_site, name, flag, status):
    sitemap("dir", "site", "--report", name)
    sitemap("dir", "site", "--report", name, flag, status=status)
    text = Path(name).read_text()
    assert re.search('"status": ?"failed"', text)
    assert BASE + "a.html" not in text


@pytest.mark.parametrize("name", ["tree.json", "map.html"])
def test_a_run_that_fails_early_replaces_nothing_but_a_report(small_site, name):
    write(".", {"tree.json": '{"base_url": "https://example.com/", "files": []}'})
    sitemap("dir", "site", "-o", "map.html")
    before = snapshot(".")
    sitemap("dir", "site", "--report", name, "--ping", status=2)
    assert snapshot(".") == before


def test_beside_a_plugins_sitemap_the_report_describes_that_one():
    dated = html(head='<meta property="article:modified_time" content="2024-05-06">')
    write("site", {"a.html": prose(BREWING), "b.html": html(), "c.html": dated})
    host = Host(name="Tea", folder=Path("site"), base_url=BASE, base_from="url", project=Path())
    pages = [HostPage(path="a.html", metadata={"lastmod": "2020-01-02"}), HostPage(path="c.html")]
    publish_build(host, pages, Settings(exclude=("c.html",), url_style="clean"), getLogger())
    report = report_of("--base-url", BASE, "--exclude", "a.html")
    assert (report["status"], report["files"]) == ("left", [])
    assert [(one["url"], one["lastmod"], one["source"]) for one in report["listed"]] == [
        (BASE + "a", "2020-01-02", "a.html")
    ]
    assert [one["source"] for one in report["skipped"]] == ["b.html", "c.html"]


def test_a_page_has_the_names_of_both_its_files():
    write(".", {"docs/a.md": "# A", "site/a/index.html": html()})
    [page] = report_of("--base-url", BASE, "--sources", "docs")["listed"]
    assert (page["source"], Path(page["source_file"])) == ("a/index.html", Path("docs/a.md"))


def test_the_report_of_a_list_stays_out_of_a_web_root():
    write("www", {"index.html": html()})
    assert "published" in build(A, "-o", "www/", "--report", "www/r.json", status=2).stderr
    assert not Path("www/r.json").exists()


def test_a_printed_sitemap_is_in_no_web_root():
    write(".", {"index.html": html()})
    build(A, "-o", "-", "--report", "r.json")
    assert json.loads(Path("r.json").read_text())["status"] == "printed"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("r.json", "[1, 2]"),
        ("r.html", "<!DOCTYPE html><title>Sitemap report</title>Written by hand"),
    ],
)
def test_a_refused_run_leaves_a_file_that_is_no_report(small_site, name, text):
    before = snapshot(write("site", {name: text}))
    sitemap("dir", "site", "--report", f"site/{name}", status=2)
    assert snapshot("site") == before


def test_a_failed_run_writes_its_report_and_no_state(small_site):
    write("site", {"sitemap.xml/in-the-way": ""})
    assert report_of("--state", "state.txt", status=1)["status"] == "failed"
    assert not Path("state.txt").exists()


def test_a_printed_sitemap_saves_its_state(small_site):
    sitemap("dir", "site", "-o", "-", "--state", "state.txt")
    assert "/a.html " in Path("state.txt").read_text()


def test_each_changed_date_is_gained_dropped_or_moved(small_site):
    def dated(day):
        return html(head=f'<meta property="article:modified_time" content="{day}">')

    sitemap("dir", write("site", {"b.html": dated("2020-01-01"), "c.html": dated("2020-02-02")}))
    write("site", {"a.html": dated("2021-01-01"), "b.html": html(), "c.html": dated("2021-02-02")})
    changes = report_of()["changes"]
    assert [changes[f"dates_{how}"] for how in ("gained", "dropped", "moved")] == [
        [f"{BASE}{name}.html"] for name in "abc"
    ]


def test_the_orphans_are_the_pages_that_no_other_page_links_to():
    write(
        "site",
        {
            "index.html": html(links("a.html", "https://other.example/")),
            "a.html": html(links("b.html"), '<base href="/deep/">'),
            "deep/b.html": html(),
            "b.html": html(),
            "self.html": html(links("self.html", "#top")),
        },
    )
    assert report_of("--base-url", BASE)["orphans"] == [BASE + "b.html", BASE + "self.html"]


def test_a_source_tree_has_no_orphans_since_its_menus_are_unknown():
    write("site", {"index.md": "# Home", "a.md": "# A"})
    assert report_of("--base-url", BASE)["orphans"] == []
