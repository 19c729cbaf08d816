"""Each piece of advice is given where it applies, and nowhere else."""

import pytest

from sitemap_ssg import scan_dir
from support import BASE, NOINDEX, html, links, pages, urlset, write


def said(files, base=BASE, **settings):
    result = scan_dir(write("site", files), base, **settings)
    return " ".join(result.warnings + result.notes)


@pytest.mark.parametrize(
    ("base", "files", "settings", "expected"),
    [
        (BASE + "docs/", {"robots.txt": "User-agent: *"}, {}, True),
        (BASE, {"robots.txt": "User-agent: *"}, {}, False),
        (BASE + "docs/", {}, {}, False),
        (BASE + "docs/", {"robots.txt": "User-agent: *"}, {"respect_robots": False}, False),
    ],
)
def test_robots_txt_below_the_root(base, files, settings, expected):
    assert ("only at" in said(pages("index.html") | files, base, **settings)) == expected


@pytest.mark.parametrize(
    ("href", "expected"), [("#/guide", True), ("#!/guide", True), ("#guide", False)]
)
def test_routes_after_a_hash(href, expected):
    assert ("history mode" in said({"index.html": html(links(href))})) == expected


@pytest.mark.parametrize(("listed", "expected"), [(8, True), (9, False)])
def test_one_unlinked_page_in_ten_is_no_warning(listed, expected):
    names = [f"{number}.html" for number in range(listed)]
    files = pages("hidden.html", *names) | {"sitemap.xml": urlset(*(BASE + one for one in names))}
    assert ("--orphans" in said(files | {"unlinked.pdf": "%PDF"})) == expected


@pytest.mark.parametrize(("other", "expected"), [(html(), True), (html(head=NOINDEX), False)])
def test_a_noindex_home_page_is_a_fault_only_beside_listed_pages(other, expected):
    files = {"index.html": html(head=NOINDEX), "a.html": other, "a.pdf": "%PDF"}
    assert ("hidden-home" in said(files, docs="all")) == expected
