"""`check` on a built folder: its web host, its robots.txt and its layout."""

import json
import re
from pathlib import Path

import pytest

from samples import prose
from sitemap_ssg import check, scan_dir
from support import (
    BASE,
    NOINDEX,
    canonical,
    html,
    index,
    links,
    pages,
    paths,
    sitemap,
    snapshot,
    urlset,
    write,
)

MARKS = ["", "<!-- Written by sitemap-ssg -->"]


def found(files, *addresses, mark="", **options):
    if addresses:
        listed = urlset(*(BASE + path for path in addresses))
        files = files | {"sitemap.xml": listed.replace("?>", f"?>{mark}", 1)}
    findings = check(write("site", files), base_url=BASE, **options)
    return [(one.code, one.url.removeprefix(BASE)) for one in findings]


@pytest.mark.parametrize("mark", MARKS)
def test_the_hosts_rules(mark):
    files = pages("index.html", "old/index.html", "private/index.html") | {
        "_redirects": "/old/ / 301!\n/moved / 301\n/app/* /index.html 200\n/* /index.html 200",
        "_headers": "/private/*\n  X-Robots-Tag: noindex",
    }
    listed = "", "old/", "moved", "private/", "app/a", "app/b", "gone"
    assert found(files, *listed, mark=mark) == [
        ("missing", "gone"),
        ("noindex", "private/"),
        ("redirect", "old/"),
        ("redirect", "moved"),
    ]
    assert ("missing", "gone") not in found(files, *listed, mark=mark, extra_urls=["gone"])
    assert found(files, "", mark=mark) == []


@pytest.mark.parametrize("mark", MARKS)
def test_a_spelling_that_the_host_redirects(mark):
    files = pages("a.html")
    assert found(files, "a.html", mark=mark, hosting="cloudflare") == [("redirect", "a.html")]
    assert found(files, "a", mark=mark, hosting="cloudflare") == []
    assert found(files, "a", mark=mark) == found(files, "a.html", mark=mark) == []


@pytest.mark.parametrize("mark", MARKS)
def test_a_spelling_that_the_canonical_link_refuses(mark):
    files = {"a.html": html(head=canonical("/a"))}
    assert found(files, "a.html", mark=mark) == [("non-canonical", "a.html")]


def test_every_sitemap_that_robots_txt_names():
    lines = ["maps/more.xml", "maps/all.xml", "gone.xml", "https://other.example/sitemap.xml"]
    files = pages("index.html", "a.html", "c.html") | {
        "b.html": html(head=NOINDEX),
        "robots.txt": "".join(
            f"Sitemap: {line if ':' in line else BASE + line}\n" for line in lines
        ),
        "maps/all.xml": index(BASE + "maps/more.xml"),
        "maps/more.xml": urlset(BASE, BASE + "a.html", BASE + "b.html"),
    }
    expected = [("broken-child", "gone.xml"), ("noindex", "b.html"), ("unlisted", "c.html")]
    assert found(files) == found(files, "") == expected
    assert found(files | {"_redirects": "/gone.xml /api/map 200"}) == expected[1:]


def test_a_folder_with_no_sitemap():
    write("site", pages("index.html") | {"robots.txt": "Sitemap: https://other.example/map.xml"})
    assert "no sitemap" in sitemap("check", "site", "--base-url", BASE, status=1).stderr


@pytest.mark.parametrize("are_copies", [False, True])
def test_pages_that_all_name_one_canonical(are_copies):
    texts = {f"{n}.html": "One text" if are_copies else f"Page {n}" for n in range(12)}
    files = {name: prose(text, head=canonical(BASE)) for name, text in texts.items()}
    sitemap("dir", write("site", files | pages("index.html")), "--base-url", BASE)
    assert found({}) == ([] if are_copies else [("shared-canonical", "0.html")])


def test_a_translated_theme_is_a_translation_if_the_pages_say_so():
    versions = {"en": BASE, "fr": BASE + "fr/"}
    links = "".join(
        f'<link rel="alternate" hreflang="{code}" href="{url}"/>' for code, url in versions.items()
    )
    listed = urlset(
        *(f"<loc>{url}</loc>" + links.replace("<link", "<xhtml:link") for url in versions.values())
    )
    for head, codes in (("", {"hreflang-untranslated"}), (links, set())):
        files = {"index.html": html("Same", head), "fr/index.html": html("Same", head, "fr")}
        assert {code for code, _ in found(files | {"sitemap.xml": listed})} == codes


@pytest.mark.parametrize(
    ("child", "codes"),
    [
        (urlset(BASE + "shop/", BASE + "shop/served-elsewhere"), []),
        (urlset(BASE + "shop/")[:-20], ["broken-child"]),
        (html(), ["broken-child"]),
        ("", ["broken-child"]),
        (index(BASE + "shop/gone.xml"), ["broken-child"]),
    ],
    ids=["whole", "cut off", "a page", "empty", "an index of nothing"],
)
def test_an_extra_sitemap_that_lies_in_the_folder(child, codes):
    write("site", pages("index.html", "shop/index.html") | {"shop/map.xml": child})
    scan_dir("site", BASE, extra_sitemaps=["shop/map.xml"], exclude="shop/").write()
    assert [code for code, _ in found({})] == codes
    assert ("unlisted", "new.html") in found(pages("new.html"))


@pytest.mark.parametrize("address", ["old", "old/", "old/index.html"])
def test_a_folders_index_that_vercel_redirects(address):
    rule = {"source": f"/{address}", "destination": "/"}
    write(".", {"vercel.json": json.dumps({"outputDirectory": "site", "redirects": [rule]})})
    files = {"index.html": html(links("old/")), "old/index.html": html()}
    assert found(files, "", address) == [("redirect", address)]
    for _ in range(2):
        sitemap("dir", "site", "--base-url", BASE)
        assert (paths("site/sitemap.xml"), found({})) == ([""], [])
    write(".", {"vercel.json": "{}"})
    assert found({}) == [("unlisted", "old/")]


@pytest.mark.parametrize(
    ("files", "path"),
    [
        ({"_redirects": "/a /404.html 404"}, "a"),
        ({"_redirects": "/a /404.html 410"}, "a"),
        ({"robots.txt": "User-agent: *\nDisallow: /a"}, "a"),
        ({"vercel.json": "{}", "a.html": html()}, "a"),
    ],
)
def test_missing_is_what_the_fates_say(files, path):
    assert found(pages("index.html") | files, "", path, allow_lost="a") == [("missing", path)]


@pytest.mark.parametrize("name", ["report.json", "report.html"])
def test_a_report_of_a_check(name):
    files = pages("index.html", "new.html") | {"a.html": html(head=canonical("/gone"))}
    found(files, "", "a.html", "b.html")
    before = snapshot("site")
    flags = "check", "site", "--base-url", BASE, "--ignore", "unlisted"
    printed = json.loads(sitemap(*flags, "--json", "--report", name, status=1).stdout)["findings"]
    report = json.loads(
        re.search(r'\{\s*"made".*?(?=</script>|\Z)', Path(name).read_text(), re.S)[0]
    )
    assert [one["code"] for one in printed] == ["missing", "bad-canonical"]
    assert [
        {key: one[key] for key in printed[n]} for n, one in enumerate(report["findings"])
    ] == printed
    assert (report["status"], len(report["listed"])) == ("checked", 3)
    assert [line.partition(":")[0] for line in report["warnings"]] == ["bad-canonical"]
    assert "published" in sitemap(*flags, "--report", f"site/{name}", status=2).stderr
    assert "one site" in sitemap(*flags, "site", "--report", name, status=2).stderr
    assert ".json or .html" in sitemap(*flags, "--report", "report.txt", status=2).stderr
    assert snapshot("site") == before
    sitemap("check", "nowhere", "--report", name, status=1)
    assert re.search('"status": ?"failed"', Path(name).read_text())


def test_a_report_of_a_file_and_none_that_only_the_config_names():
    write(".", {"s.xml": urlset("/a", BASE), "sitemap.yml": "report: of-dir.json"})
    sitemap("check", "s.xml", "--report", "r.json", status=1)
    assert json.loads(Path("r.json").read_text())["findings"][0]["code"] == "relative-url"
    sitemap("check", "s.xml", status=1)
    assert not Path("of-dir.json").exists()


def test_the_sitemap_under_the_configured_name_is_checked():
    write("site", pages("index.html") | {"map.xml": urlset(BASE, BASE + "gone.html")})
    write(".", {"sitemap.yml": "output: site/map.xml"})
    assert "missing" in sitemap("check", "site", "--base-url", BASE, status=1).stdout


def test_an_output_outside_the_folder_is_not_checked_in_its_place():
    write("site", pages("index.html") | {"sitemap.xml": urlset(BASE, BASE + "gone.html")})
    write(".", {"sitemap.yml": "output: map.xml", "map.xml": urlset(BASE)})
    assert "missing" in sitemap("check", "site", status=1).stdout


def test_an_extra_sitemap_with_no_url_is_a_broken_child():
    write("site", pages("index.html") | {"shop.xml": urlset()})
    scan_dir("site", BASE, extra_sitemaps=[BASE + "shop.xml"]).write()
    assert found({}) == [("broken-child", "shop.xml")]


def test_a_sitemap_that_robots_txt_names_may_be_redirected():
    files = {"robots.txt": f"Sitemap: {BASE}old.xml", "_redirects": "/old.xml /sitemap.xml 301"}
    assert found(pages("index.html") | files, "") == []


def test_a_folder_with_a_sitemap_and_no_page_does_not_pass():
    write("site", {"sitemap.xml": urlset(BASE + "a.html")})
    assert "found no pages" in sitemap("check", "site", status=1).stderr


def test_the_own_sitemap_is_checked_though_robots_txt_names_only_another():
    files = {"robots.txt": f"Sitemap: {BASE}more.xml", "more.xml": urlset(BASE)}
    assert found(pages("index.html") | files, "gone.html") == [("missing", "gone.html")]


def test_a_folder_with_no_sitemap_does_not_pass():
    sitemap("check", write("site", pages("index.html")), "--base-url", BASE, status=1)


@pytest.mark.parametrize(("plugin", "expected"), [("", ["unlisted"]), ("; plugin=mkdocs", [])])
def test_only_a_plugins_sitemap_may_lack_a_linked_page(plugin, expected):
    files = {"index.html": html(links("a.html")), "a.html": html()}
    findings = found(files, "", mark=f"<!-- Written by sitemap-ssg{plugin} -->")
    assert [code for code, _ in findings] == expected
