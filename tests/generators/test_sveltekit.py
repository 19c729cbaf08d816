"""SvelteKit prerenders with a placeholder for the site's address, unless it is given one."""

import pytest

from support import BASE, canonical, html, links, paths, sitemap, urlset, write

PLACEHOLDER = "http://sveltekit-prerender/"
PAGES = {
    "index.html": html(links("about"), canonical(PLACEHOLDER)),
    "about.html": html(head=canonical(PLACEHOLDER + "about")),
}
ROBOTS = {"robots.txt": f"Sitemap: {BASE}sitemap.xml"}


@pytest.mark.parametrize(
    ("files", "flags"),
    [
        (ROBOTS, []),
        (ROBOTS | {"sitemap.xml": urlset(PLACEHOLDER, PLACEHOLDER + "about")}, []),
        ({"CNAME": "example.com", "robots.txt": f"Sitemap: {PLACEHOLDER}sitemap.xml"}, []),
        ({}, ["--base-url", BASE]),
    ],
)
def test_the_real_host_is_listed_with_a_warning(files, flags):
    said = sitemap("dir", write("site", PAGES | files), *flags).stderr
    assert paths("site/sitemap.xml") == ["", "about"]
    assert "warning: bad-canonical" in said
    assert PLACEHOLDER + "about" in said
    assert "the sitemap that was here" not in said
    assert "bad-canonical" in sitemap("check", "site", *flags, "--strict", status=1).output


def test_the_placeholder_is_never_the_base():
    assert "--base-url" in sitemap("dir", write("site", PAGES), status=2).stderr


def test_a_crawl_lists_the_real_host_too(found):
    site = found({"/": PAGES["index.html"], "/about": PAGES["about.html"]})
    assert site.listed == ["", "about"]
    assert "bad-canonical" in str(site.result.warnings)


@pytest.mark.parametrize(("files", "base"), [(ROBOTS, BASE), ({}, "http://web:3000/")])
def test_another_host_with_no_dot_is_the_base_only_if_no_other_is_named(files, base):
    built = {name: page.replace(PLACEHOLDER, "http://web:3000/") for name, page in PAGES.items()}
    said = sitemap("dir", write("site", built | files)).stderr
    assert paths("site/sitemap.xml", base) == ["", "about"]
    assert ("bad-canonical" in said) == (base == BASE)
