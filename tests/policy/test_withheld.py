"""A page that the generator's sitemap left out stays out, until something brings it in."""

from pathlib import Path

from support import BASE, html, links, pages, paths, sitemap, urlset, write

HIDDEN = [f"hidden{number}.html" for number in range(6)]


def start():
    write("site", pages("index.html", *HIDDEN) | {"sitemap.xml": urlset(BASE)})
    assert scan() == [""]


def scan(*flags):
    sitemap("dir", "site", "--base-url", BASE, *flags)
    return paths("site/sitemap.xml")


def test_a_page_that_a_link_brought_in_stays_when_the_link_goes():
    start()
    write("site", {"index.html": html(links(HIDDEN[0]))})
    assert scan() == ["", HIDDEN[0]]
    write("site", pages("index.html"))
    assert scan() == ["", HIDDEN[0]]


def test_a_page_that_the_generator_has_come_to_list_is_withheld_no_more():
    start()
    theirs = Path("site/all.xml")
    write("site", {"robots.txt": f"Sitemap: {BASE}all.xml", "all.xml": urlset(BASE + HIDDEN[0])})
    assert scan() == ["", HIDDEN[0]]
    theirs.unlink()
    assert scan() == ["", HIDDEN[0]]


def test_a_page_that_is_excluded_for_one_run_is_still_withheld():
    write("site", pages("index.html", *HIDDEN) | {"sitemap.xml": urlset(BASE)})
    assert scan("--exclude", HIDDEN[0]) == [""]
    assert scan() == [""]


def test_leaving_off_orphans_needs_no_force_though_most_pages_go():
    start()
    assert scan("--orphans") == ["", *HIDDEN]
    assert scan() == [""]
