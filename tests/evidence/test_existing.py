"""What the sitemap that is there already tells."""

import gzip
import logging
from pathlib import Path

import pytest

from samples import BREWING, PICKING, STORING, lastmods, news, prose, refresh, scan, site
from sitemap_ssg import Host, HostPage, load_config, publish_build
from support import (
    BASE,
    field,
    html,
    index,
    links,
    listed,
    locs,
    pages,
    paths,
    reasons,
    sitemap,
    snapshot,
    urlset,
    write,
)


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


def test_our_mark_need_not_remember_a_stub():
    sitemap("dir", site())
    before = Path("site/sitemap.xml").read_bytes()
    write("site", {"old.html": html(head=refresh("0; url=1.html"))})
    sitemap("dir", "site")
    assert Path("site/sitemap.xml").read_bytes() == before


@pytest.mark.parametrize("is_ours", [False, True])
def test_only_anothers_sitemap_in_robots_txt_is_a_rival(is_ours):
    write(site(), {"robots.txt": f"Sitemap: {BASE}other.xml"})
    if is_ours:
        sitemap("dir", "site", "-o", "site/other.xml")
    else:
        write("site", {"other.xml": urlset(*(f"{BASE}{number}.html" for number in range(3)))})
    said = sitemap("dir", "site", "-o", "site/sitemap.xml", "--exclude", "1.html").stderr
    assert ("robots.txt also names other.xml" in said) != is_ours


def test_an_empty_generator_sitemap_hides_nothing():
    assert len(scan({"index.html": html(), "a.html": html(), "sitemap.xml": urlset()})) == 2


@pytest.mark.parametrize(
    "child",
    ["https://shop.example.com/sitemap.xml", BASE + "shop.xml", "https://shop.example/seen.xml"],
)
def test_a_hand_written_index_is_kept(child):
    write(
        site(),
        {
            "sitemap.xml": index(child),
            "shop.xml": urlset(BASE + "shop/hat"),
            "seen.xml": urlset(BASE + "0.html"),
        },
    )
    before = snapshot("site")
    message = sitemap("dir", "site", status=1).stderr
    assert "extra_sitemaps" in message
    assert "--force" in message
    assert snapshot("site") == before
    write(".", {"sitemap.yml": f"extra_sitemaps: [{child}]"})
    sitemap("dir", "site")
    assert locs("site/sitemap.xml") == [BASE + "sitemap-1.xml", child]
    assert sitemap("check", "site").stdout == ""
    assert sitemap("notify", "site", "--dry-run").stdout.split() == locs("site/sitemap-1.xml")


def test_an_index_whose_pages_were_all_seen_is_replaced():
    write(
        site(1),
        {"sitemap.xml": index(BASE + "en/sitemap.xml"), "en/sitemap.xml": urlset(BASE + "0.html")},
    )
    sitemap("dir", "site")
    assert paths("site/sitemap.xml") == ["0.html"]
    assert Path("site/en/sitemap.xml").exists()


def publish_as_a_plugin():
    """Two pages opt out in front matter, which their HTML does not show. One of them is linked."""
    files = {
        "index.html": prose(BREWING, links("linked.html")),
        "linked.html": prose(STORING),
        "alone.html": prose(PICKING),
    }
    folder = write("site", files)
    host = Host(name="Teapot", folder=folder, base_url=BASE, base_from="url", project=Path())
    pages = [HostPage(path=name, metadata={"sitemap": name == "index.html"}) for name in files]
    publish_build(host, pages, load_config(), logging.getLogger("teapot"))
    assert paths("site/sitemap.xml") == [""]


@pytest.mark.parametrize("flags", [[], ["--orphans"]])
def test_what_a_plugin_left_out_stays_out_of_another_file(flags):
    publish_as_a_plugin()
    sitemap("dir", "site", "-o", "copy.xml", "--report", "report.json", *flags)
    assert paths("copy.xml") == [""]
    assert reasons("report.json") == {"alone.html": "excluded", "linked.html": "excluded"}


def test_force_replaces_a_plugins_file_and_lists_no_more():
    publish_as_a_plugin()
    for flags in (["--force"], []):
        sitemap("dir", "site", "--report", "report.json", *flags)
        assert paths("site/sitemap.xml") == [""]
        assert reasons("report.json") == {"alone.html": "excluded", "linked.html": "excluded"}


@pytest.mark.parametrize("is_child", [False, True])
def test_a_sitemap_that_is_cut_off_withholds_nothing(is_child):
    names = [f"{number}.html" for number in range(30)]
    whole = urlset(*(BASE + name for name in names))
    cut = whole[: whole.index("28.html")]
    theirs = (
        {"sitemap.xml": index("part.xml"), "part.xml": cut} if is_child else {"sitemap.xml": cut}
    )
    result = scan({name: html() for name in names} | theirs)
    assert len(result) == 30
    [warning] = result.warnings
    assert "withholds no page" in warning
    assert ("part.xml" if is_child else "cut off") in warning


@pytest.mark.parametrize(
    ("once", "flags"),
    [(None, []), ("", []), (prose(STORING), ["--orphans"])],
    ids=["absent", "empty", "orphans"],
)
def test_a_withheld_page_stays_so_after_one_odd_run(once, flags):
    hidden = {f"{number}.html": html() for number in range(6)}
    write("site", hidden | {"index.html": html(), "sitemap.xml": urlset(BASE)})
    sitemap("dir", "site")
    before = snapshot("site")
    for name in hidden:
        Path("site", name).unlink()
    write("site", {} if once is None else {name: once and once + name for name in hidden})
    sitemap("dir", "site", *flags)
    assert len(paths("site/sitemap.xml")) == (7 if flags else 1)
    sitemap("dir", write("site", hidden))
    assert snapshot("site") == before


def test_a_link_ends_the_withholding():
    sitemap(
        "dir", write("site", {"index.html": html(), "a.html": html(), "sitemap.xml": urlset(BASE)})
    )
    sitemap("dir", write("site", {"index.html": html(links("a.html"))}))
    assert paths("site/sitemap.xml") == ["", "a.html"]
    assert "withheld" not in Path("site/sitemap.xml").read_text()


def test_a_news_sitemap_withholds_no_page():
    result = scan(
        pages("a.html", "b.html") | {"sitemap.xml": urlset(f"<loc>{BASE}a.html</loc>{news()}")}
    )
    assert listed(result) == ["a.html", "b.html"]


def test_our_own_sitemap_withholds_no_new_page():
    sitemap("dir", site(2))
    sitemap("dir", site(3))
    assert paths("site/sitemap.xml") == ["0.html", "1.html", "2.html"]


def test_a_feed_that_robots_txt_names_withholds_no_page():
    feed = f"<rss><channel><item><link>{BASE}a.html</link></item></channel></rss>"
    result = scan(
        pages("a.html", "b.html") | {"feed.xml": feed, "robots.txt": "Sitemap: /feed.xml"}
    )
    assert listed(result) == ["a.html", "b.html"]


def test_a_sitemap_that_robots_txt_names_on_a_previews_host_still_withholds():
    theirs = {"map.xml": urlset(BASE + "a.html"), "robots.txt": "Sitemap: http://localhost/map.xml"}
    assert reasons(scan(pages("a.html", "draft.html") | theirs)) == {"draft.html": "unlinked"}


def test_a_child_on_another_host_lets_no_withheld_page_out():
    both = index(BASE + "posts.xml", "https://shop.example/sitemap.xml")
    theirs = {"sitemap.xml": both, "posts.xml": urlset(BASE + "a.html")}
    assert reasons(scan(pages("a.html", "draft.html") | theirs)) == {"draft.html": "unlinked"}


def test_a_deleted_page_goes_though_a_server_might_answer_for_it():
    theirs = urlset(BASE, BASE + "route", f"<loc>{BASE}a.html</loc><lastmod>2020-01-01</lastmod>")
    write("site", pages("index.html", "a.html") | {"sitemap.xml": theirs, "_worker.js": ""})
    sitemap("dir", "site")
    Path("site/a.html").unlink()
    sitemap("dir", "site")
    assert paths("site/sitemap.xml") == ["", "route"]


def test_a_document_keeps_its_date_until_it_changes():
    theirs = urlset(BASE, f"<loc>{BASE}a.pdf</loc><lastmod>2020-01-01</lastmod>")
    write("site", {"index.html": html(links("a.pdf")), "a.pdf": "%PDF 1", "sitemap.xml": theirs})
    for content, day in (("%PDF 1", "2020-01-01"), ("%PDF 1", "2020-01-01"), ("%PDF 2", None)):
        sitemap("dir", write("site", {"a.pdf": content}))
        assert field("site/sitemap.xml", "lastmod")["a.pdf"] == day


def test_a_child_that_is_another_builds_adds_no_url():
    children = {"own.xml": urlset(BASE), "shop.xml": urlset(BASE + "shop/tea")}
    files = (
        pages("index.html") | children | {"sitemap.xml": index(*(BASE + one for one in children))}
    )
    assert reasons(scan(files, extra_sitemaps=[BASE + "shop.xml"])) == {}


def test_a_damaged_child_that_is_another_builds_lets_no_withheld_page_out():
    children = {"own.xml": urlset(BASE), "shop.xml": urlset(BASE + "shop/tea")[:-12]}
    files = children | {"sitemap.xml": index(*(BASE + one for one in children))}
    result = scan(files | pages("index.html", "draft.html"), extra_sitemaps=[BASE + "shop.xml"])
    assert reasons(result) == {"draft.html": "unlinked"}


def test_a_document_that_a_page_links_to_is_not_remembered_as_withheld():
    files = {"index.html": html(links("a.pdf")), "a.pdf": "%PDF", "sitemap.xml": urlset(BASE)}
    sitemap("dir", write("site", files), "--exclude", "a.pdf")
    assert "withheld" not in Path("site/sitemap.xml").read_text()


def test_the_pages_of_a_sitemap_that_is_only_there_gzipped_are_known():
    theirs = {"sitemap.xml.gz": gzip.compress(urlset(BASE).encode())}
    assert reasons(scan(pages("index.html", "draft.html") | theirs)) == {"draft.html": "unlinked"}


@pytest.mark.parametrize("server", [{}, {"_worker.js": ""}], ids=["static", "server"])
def test_another_builds_sitemap_adds_no_url_though_robots_txt_names_it(server):
    theirs = {"shop.xml": urlset(BASE + "shop/tea"), "robots.txt": f"Sitemap: {BASE}shop.xml"}
    result = scan(pages("index.html") | theirs | server, extra_sitemaps=[BASE + "shop.xml"])
    assert (listed(result), reasons(result), result.warnings) == ([""], {}, [])


def test_what_a_plugin_withheld_stays_out_though_another_sitemap_lists_it():
    site_files = pages("index.html", "draft.html")
    marked = urlset(BASE).replace("?>", "?><!-- Written by sitemap-ssg; plugin=mkdocs -->", 1)
    sitemap("dir", write("site", site_files | {"sitemap.xml": marked}), "--force")
    theirs = {"all.xml": urlset(BASE, BASE + "draft.html"), "robots.txt": "Sitemap: /all.xml"}
    sitemap("dir", write("site", theirs))
    assert paths("site/sitemap.xml") == [""]


def test_the_dates_of_an_inner_site_that_we_wrote_are_kept():
    dated = html("Tea", '<meta property="article:modified_time" content="2020-01-01">')
    sitemap("dir", write("site/docs", {"index.html": dated}), "--base-url", BASE + "docs/")
    write("site", {"index.html": html(), "docs/index.html": html("Tea")})
    assert lastmods("site") == {"": None, "docs/": "2020-01-01"}
