"""A file for each section or language."""

import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mkdocs_project import MAP, MATERIAL, PAGES, build, project
from samples import sitemap_files
from sitemap_ssg import Sitemap, diff, read
from sitemap_ssg.sitemaps.names import Names, section_name
from support import BASE, html, pages, paths, sitemap, snapshot, urlset, write

SITE = "index.html about/index.html blog.html blog/a.html blog/b/c.html shop/a.html".split()


def split(*flags, status=0):
    flags = "--base-url", BASE, "--split-by", "section", *flags
    return sitemap("dir", "site", *flags, status=status)


def test_by_section():
    write("site", pages(*SITE))
    split()
    assert {name: paths(f"site/{name}") for name in paths("site/sitemap.xml")} == {
        "sitemap-1.xml": ["", "about/"],
        "sitemap-blog.xml": ["blog.html", "blog/a.html", "blog/b/c.html"],
        "sitemap-shop.xml": ["shop/a.html"],
    }


def test_by_language():
    declared = {"index.html": "en", "a.html": "pt_BR", "fr/a.html": "", "fr/b.html": "EN"}
    write("site", {name: html(lang=code) for name, code in (declared | {"b.html": "../x"}).items()})
    split("--split-by", "language")
    assert {name: paths(f"site/{name}") for name in paths("site/sitemap.xml")} == {
        "sitemap-1.xml": ["b.html"],
        "sitemap-en.xml": ["", "fr/b.html"],
        "sitemap-fr.xml": ["fr/a.html"],
        "sitemap-pt-br.xml": ["a.html"],
    }


@pytest.mark.parametrize("flags", [(), ("-z",), ("-f", "txt"), ("-f", "rss"), ("-m", "2")])
def test_the_set_is_read_back_and_cleared(flags):
    write("site", pages(*SITE))
    split(*flags)
    first = snapshot("site")
    assert "(unchanged)" in split(*flags).stderr
    assert snapshot("site") == first
    Path("site/shop/a.html").unlink()
    assert "1 removed" in split(*flags).stderr
    assert not any("shop" in name for name in sitemap_files())
    split(*flags, "--split-by", "none", "-m", "100")
    assert len(sitemap_files()) == 1


def test_check_and_diff_read_the_set():
    write("site", pages(*SITE))
    sitemap("dir", "site", "--base-url", BASE, "-o", "flat.xml")
    write(".", {"sitemap.yml": "extra_sitemaps: [sitemap-forum.xml]"})
    split()
    assert paths("site/sitemap.xml")[-1] == "sitemap-forum.xml"
    assert sitemap("check", "site", "--strict", "--base-url", BASE).stdout == ""
    assert not diff("flat.xml", "site/sitemap.xml").urls


def test_sections_are_known_after_a_generator_has_replaced_the_index():
    write("site", pages(*SITE))
    split()
    write("site", {"sitemap.xml": urlset(BASE)})
    split("--exclude", "shop/", "--orphans")
    assert sitemap_files() == ["sitemap-1.xml", "sitemap-blog.xml", "sitemap.xml"]


@pytest.mark.parametrize("format", ["xml", "txt"])
def test_others_files_stay(format):
    write("site", pages(*SITE) | {f"sitemap-forum.{format}": urlset(BASE + "forum")})
    write(".", {"sitemap.yml": f"extra_sitemaps: [sitemap-forum.{format}]"})
    other_set = Sitemap(BASE)
    other_set.add("a")
    other_set.add("b")
    other_set.write(f"site/sitemap-shop-eu.{format}", max_urls_per_file=1)
    before = snapshot("site")
    for flags in ((), (), ("--split-by", "none")):
        split("-f", format, *flags)
        assert before.items() <= snapshot("site").items()
    write("site", {f"sitemap-blog.{format}": "mine"})
    assert "is in the way" in split("-f", format, status=1).stderr


def test_awkward_sections_lose_no_page():
    sections = "blog Blog blog-1 blog-2 1 news extra index café cafe 茶 %2F a.b a--b".split()
    result = Sitemap(BASE)
    for section in (*sections, "x" * 300):
        for page in "abc":
            result.add(f"{section}/{page}")
    result.add("alone")
    files = result.write(split_by="section", max_urls_per_file=2).files
    assert len({file.name.lower() for file in files}) == 2 * (len(sections) + 1) + 2
    assert sorted(entry.url for entry in read("sitemap.xml")) == [one.url for one in result]
    assert not result.write(split_by="section", max_urls_per_file=2).changed


@given(
    st.text(min_size=1) | st.from_regex(r"(news|index|extra|a)?(-?[0-9]){0,2}\n?", fullmatch=True)
)
def test_a_sections_name_is_safe_and_no_other_files(section):
    name, names = section_name(section or "a"), Names(Path("sitemap.xml"), "xml")
    assert re.fullmatch(r"[a-z0-9_-]{1,60}", name)
    assert not re.search(r"--|-\d+$", name)
    assert not names.is_part(names.part(1, name))
    assert not names.is_part(names.part(2, name))


def test_it_needs_files():
    write("site", pages(*SITE))
    assert "split_by needs a file" in split("-o", "-", status=2).stderr


def test_material_keeps_its_flat_file():
    project(PAGES | {"docs/guide/a.md": "# C"}, MATERIAL, "[{sitemap: {split_by: section}}]")
    assert f"Submit  {BASE}sitemap-index.xml" in build("--strict")
    assert paths(MAP) == ["", "a/", "b/", "guide/a/"]
    assert paths("p/site/sitemap-index.xml") == ["sitemap-1.xml", "sitemap-guide.xml"]
    assert sitemap("check", "p/site", "--strict").stdout == ""
    assert "the theme cannot read" in sitemap("dir", "p/site", "--force", "-m", "2").stderr
