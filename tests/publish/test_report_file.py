"""The HTML report, in Chromium."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from playwright.sync_api import expect

from samples import A, prose, refresh
from sitemap_ssg import Sitemap, scan_dir
from sitemap_ssg.publish import report_file
from support import BASE, NOINDEX, canonical, html, links, pages, sitemap, urlset, write


@pytest.mark.quick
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


def dated(day, kind="modified"):
    return f'<meta property="article:{kind}_time" content="{day}">'


@pytest.fixture(scope="module")
def ten_thousand(tmp_path_factory):
    """The report of 10,000 pages: 37 undated, 545 with a warning, 3 skipped and 1 missing."""
    folder = tmp_path_factory.mktemp("large")
    heads = ["" if n < 37 else dated(f"{2000 + n % 20}-01-01") for n in range(9_995)]
    heads[40] = dated("1999-01-01", "published")
    heads[41] = dated(datetime.now(UTC).date() - timedelta(days=3))
    heads[500:1045] = [head + canonical("/nowhere") for head in heads[500:1045]]
    files = {f"p/{n}.html": prose(f"Page {n}", head=head) for n, head in enumerate(heads)}
    files |= {
        "p/0.html": prose("Page 0", links("404.html")),
        "caf\u00e9.html": prose("Menu", head=dated("2010-01-01")),
        "print.html": prose("Printer friendly", head=canonical(BASE + "p/1.html")),
        "thanks.html": prose("Much obliged", head=NOINDEX),
        "internal/a.html": prose("Staff"),
    }
    old = [BASE + name for name in (*(f"p/{n}.html" for n in range(9_995)), "lost.html")]
    site = write(folder / "site", files | {"sitemap.xml": urlset(*old)})
    scan_dir(site, BASE, exclude="internal/", orphans=True).write(report=folder / "report.html")
    return (folder / "report.html").as_uri()


@pytest.fixture(params=[1280, 390], ids=["desktop", "phone"])
def report(request, browser, ten_thousand):
    browser.set_viewport_size({"width": request.param, "height": 800})
    browser.goto(ten_thousand)
    yield browser
    assert browser.evaluate("document.documentElement.scrollWidth <= innerWidth")


def shown(page):
    return int(page.inner_text("#shown").partition(" of ")[0].replace(",", ""))


def first_row(page):
    return page.locator("tbody tr").first.inner_text()


def test_search(report):
    assert report.inner_text("#shown") == "10,000 of 10,000 pages"
    for words in ("caf\u00e9", "CAFE", "caf%C3%A9", "thanks.html", "obliged much"):
        report.fill("#search", words)
        assert shown(report) == 1, words
    report.fill("#search", "printer")
    for part in ("Skipped: canonical", "Usually fine", "make its canonical link name itself"):
        assert part in first_row(report)
    report.fill("#search", "staff")
    assert "matches exclude internal/" in first_row(report)


def test_filters(report):
    for name, value, count in [
        ("reason", "skipped", 4),
        ("reason", "problem", 546),
        ("reason", "noindex", 1),
        ("age", "No date", 37),
        ("age", "Under a week", 1),
        ("origin", "published", 1),
        ("change", "Added", 1),
        ("change", "Removed", 1),
        ("code", "bad-canonical", 545),
    ]:
        report.select_option(f"#{name}", value)
        assert shown(report) == count, value
        report.click("#clear")
    report.click(".bar[value='No date']")
    report.fill("#search", "p/3")
    assert (report.input_value("#age"), shown(report)) == ("No date", 8)
    report.click("#totals >> text=skipped")
    assert (report.input_value("#search"), shown(report)) == ("", 4)


def test_sorting(report):
    for column, first, last in [
        ("Page", "caf\u00e9.html", "thanks.html"),
        ("Outcome", "Listed", "noindex"),
        ("Date", "p/40.html", "p/41.html"),
    ]:
        for expected in (first, last):
            report.click(f"th >> text={column}")
            assert expected in first_row(report)
    report.click("th >> text=Page")
    assert report.locator("tbody a").nth(5).inner_text() == BASE + "p/2.html"


def test_a_warning_names_all_its_pages(report):
    card = report.locator("#problems .card").first
    for part in ("bad-canonical", "1000.html", BASE + "nowhere", "Correct the link"):
        assert part in card.inner_text()
    assert card.locator("li").first.bounding_box()["y"] < 500
    card.get_by_text("Show 540 more").click()
    assert card.locator("li").count() == 545


def test_a_search_that_a_filter_hides(report):
    report.select_option("#reason", "listed")
    report.fill("#search", "thanks")
    assert (shown(report), "A filter hides 1 page" in report.inner_text("#hint")) == (0, True)
    report.click("#hint button")
    assert (shown(report), report.is_visible("#hint")) == (1, False)
    report.fill("#search", "no such words")
    assert "No page matches" in report.inner_text("#hint")


def test_a_pasted_url(report):
    for pasted, path in [
        (f"{BASE}p/7.html#part", "p/7.html"),
        (f"{BASE}p/7.html?utm=1#part", "p/7.html"),
        ("http://www.example.com/p/7/index.html", "p/7.html"),
        (f" {BASE}caf%C3%A9/?utm_source=a ", "caf\u00e9.html"),
        ("/p/7.html#part", "p/7.html"),
    ]:
        report.fill("#search", pasted)
        assert (shown(report), report.inner_text("tbody a")) == (1, BASE + path), pasted


def test_back_undoes_a_filter_and_then_a_whole_search(report):
    report.locator("#search").press_sequentially("p/36")
    searched = shown(report)
    report.select_option("#age", "No date")
    assert shown(report) == 1
    for count in (searched, 10_000):
        report.go_back()
        expect(report.locator("#shown")).to_contain_text(f"{count:,} of")


def test_back_restores_the_view(report):
    report.route(BASE + "**", lambda route: route.fulfill(body="The page"))
    report.select_option("#age", "No date")
    report.fill("#search", "p/36")
    report.click("tbody a")
    report.wait_for_url(BASE + "p/36.html")
    report.go_back()
    assert (report.input_value("#search"), report.input_value("#age")) == ("p/36", "No date")
    assert shown(report) == 1


def test_the_status_and_the_totals(browser):
    write("site", {"a.html": html(head=canonical("/nowhere")), "b.html": html()})
    flags = "dir", "site", "--base-url", BASE, "--report", "report.html"
    sitemap(*flags)
    browser.goto(Path("report.html").resolve().as_uri())
    assert "no earlier sitemap" in browser.inner_text("#changes")
    Path("site/b.html").unlink()
    sitemap(*flags)
    browser.goto(Path("report.html").resolve().as_uri())
    assert "sitemap.xml" in browser.inner_text("#status")
    assert "2 problems" in browser.inner_text("#status")
    assert "no earlier sitemap" not in browser.inner_text("#changes")
    browser.select_option("#change", "Removed")
    assert "Removed: lost" in first_row(browser)
    sitemap(*flags, "--ping", status=2)
    browser.reload()
    assert "This run failed" in browser.inner_text("#status")
    assert not browser.is_visible("table")


def test_fates_and_the_losses_that_stopped_a_run(browser):
    names = [f"{number}.html" for number in range(7)]
    flags = "dir", write("site", pages("index.html", *names)), "--base-url", BASE
    sitemap(*flags)
    Path("site/0.html").unlink()
    write("site", dict.fromkeys(names[2:], "") | {"1.html": html(head=refresh("0; url=/"))})
    sitemap(*flags, "--report", "report.html", status=1)
    browser.goto(Path("report.html").resolve().as_uri())
    assert "7 with a problem" in " ".join(browser.inner_text("#totals").split())
    assert "which stopped the run" in browser.inner_text("#problems")
    browser.select_option("#fate", "redirected")
    assert shown(browser) == 1
    assert f"It leads to {BASE}" in first_row(browser)
    browser.select_option("#fate", "lost")
    assert "Removed: lost" in first_row(browser)


def test_why_a_page_has_its_date_and_whether_it_is_linked(browser, monkeypatch):
    result = Sitemap(BASE)
    result.add("a")
    result.add("b")
    report = result.write()
    data = report.to_dict()
    data["listed"][1] |= {"lastmod_why": "git does not track it", "linked": False}
    monkeypatch.setattr(report, "to_dict", lambda: data)
    Path("r.html").write_bytes(report_file.step(report, Path("r.html")).data)
    browser.goto(Path("r.html").resolve().as_uri())
    browser.fill("#search", "track")
    assert "git does not track it" in first_row(browser)
    browser.click("#clear")
    browser.select_option("#flag", "No page links to it")
    assert shown(browser) == 1


def opened(browser, command="dir", status=0):
    sitemap(command, "site", "--base-url", BASE, "--report", "report.html", status=status)
    browser.goto(Path("report.html").resolve().as_uri())
    return browser


@pytest.mark.parametrize("command", ["dir", "check"])
def test_the_banner_is_green_only_with_no_problem(browser, command):
    sitemap("dir", write("site", pages("index.html", "a.html")), "--base-url", BASE)
    assert opened(browser, command).get_attribute("#status", "data-tone") == "good"
    assert not browser.is_visible("#problems")
    write("site", {"index.html": html(head=NOINDEX)})
    opened(browser, command, status=int(command == "check"))
    assert browser.get_attribute("#status", "data-tone") == "bad"
    assert "hidden-home" in browser.inner_text("#problems")


def test_a_skipped_page_with_a_finding_is_a_problem(browser):
    faulty = html(head=canonical("http://localhost/<img src=x>"))
    write("site", pages("index.html") | {"a.html": faulty, "b.html": html(head=canonical("/"))})
    opened(browser).fill("#search", "a.html")
    assert "A problem" in first_row(browser)
    assert "Usually fine" not in first_row(browser)
    assert "left out" not in browser.inner_text("body").lower()
    assert browser.evaluate("document.images.length") == 0


def test_what_needs_action_comes_before_what_changed(browser):
    write(
        "site",
        pages("index.html", "old.html", "gone.html") | {"a.html": html(head=dated("2020-01-02"))},
    )
    opened(browser)
    Path("site/gone.html").unlink()
    stub = html(head=refresh("0; url=a.html"))
    write("site", {"old.html": stub, "a.html": html(head=dated("2024-03-04"))})
    assert opened(browser).locator("h2:visible").all_inner_texts() == [
        "What needs action",
        "What changed",
        "All pages",
    ]
    assert [" ".join(one.split()) for one in browser.locator("#changes li").all_inner_texts()] == [
        f"{BASE}gone.html lost it has no file or redirect",
        f"{BASE}old.html redirected \u2192 {BASE}a.html a stub",
        f"{BASE}a.html 2020-01-02 \u2192 2024-03-04 its HTML says so",
    ]


def test_the_pages_that_nothing_links_to_are_shown_and_are_no_problem(browser):
    files = {
        "index.html": html(links("a/", "b?from=home")),
        "a/index.html": html(links("../alone/", "../a/")),
        "b.html": html(),
        "alone/index.html": html(links("../self/")),
        "self/index.html": html(links("../last/")),
        "zero/index.html": html(links("../zero/", "#top")),
    }
    write("site", files)
    opened(browser).click("#totals >> text=not linked")
    assert browser.locator("tbody a").all_inner_texts() == [BASE + "zero/"]
    assert "No problem" in browser.inner_text("#status")
