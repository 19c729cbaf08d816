"""Names that the disk spells in another case or normal form than git does, as a Mac's may."""

import logging
import unicodedata
from pathlib import Path

import pytest

import moved
from dated import EDIT, FIRST, day, days, filler, history
from sitemap_ssg import Host, HostPage, Settings, publish_build
from support import BASE, commit, field, git, html, needs, urlset, write

pytestmark = needs("git")

TEA, BREW, STEEP = filler("tea", 30), filler("brew", 30), filler("steep", 30)


def nfd(name):
    return unicodedata.normalize("NFD", name)


def respell(old, new):
    Path("p", old).rename(Path("p", new))


@pytest.mark.parametrize("flags", [(), ("--sources", "p")])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Cafés/Thé.md", "Cafés/" + nfd("Thé.md")),
        ("Cafés/Thé.md", "Cafés/THÉ.md"),
        ("Cafés", nfd("cafés")),
    ],
)
def test_a_page_is_dated_however_the_disk_spells_its_source(old, new, flags):
    history({"Cafés/Thé.md": TEA}, {"Cafés/Thé.md": f"{TEA} {BREW}"})
    respell(old, new)
    assert day(f"{TEA} {BREW}", *flags) == EDIT


def test_an_edit_of_such_a_file_is_still_not_committed():
    history({"docs/Tea.md": TEA})
    respell("docs/Tea.md", "docs/tea.md")
    write("p", {"docs/tea.md": f"{TEA} {BREW}"})
    assert day(f"{TEA} {BREW}") == ""


def test_an_include_is_found_under_the_name_that_its_page_gives_it():
    source = f'{TEA} {filler("cup", 60)}\n\n--8<-- "théière.md"'
    history({"docs/tea.md": source, "a/théière.md": BREW}, {"a/théière.md": f"{BREW} {STEEP}"})
    respell("a/théière.md", nfd("a/théière.md"))
    assert day(f"{TEA} {filler('cup', 60)} {BREW} {STEEP}") == EDIT


def test_files_that_differ_only_by_case_stay_apart():
    history({"docs/Tea.md": TEA}, {"docs/tea.md": BREW})
    write("p", {"docs/TEA.md": TEA + " too"})
    built = {"a.html": TEA, "b.html": BREW}
    assert days(built) == {"a.html": FIRST, "b.html": EDIT}
    assert published({"a.html": "Tea.md", "b.html": "tea.md", "c.html": "TEA.md"}) == {
        "a.html": FIRST,
        "b.html": EDIT,
        "c.html": "",
    }


def published(sources):
    """The days of pages that a plugin says were built from these files."""
    docs, site = Path("p/docs").resolve(), Path("p/site")
    texts = {path: (docs / name).read_text() for path, name in sources.items()}
    write(site, {path: html(f"<main>{text}</main>") for path, text in texts.items()})
    pages = [HostPage(path=path, source=str(docs / name)) for path, name in sources.items()]
    host = Host(name="Test", folder=site, project=Path("p"), base_url=BASE, base_from="the test")
    publish_build(host, pages, Settings(), logging.getLogger("test"))
    return {page: (at or "")[:10] for page, at in field(site / "sitemap.xml", "lastmod").items()}


def test_a_plugins_page_is_dated_too():
    history({"docs/Thé.md": TEA})
    respell("docs/Thé.md", nfd("docs/thé.md"))
    assert published({"a.html": nfd("thé.md")}) == {"a.html": FIRST}


def test_a_rename_leads_to_such_a_file():
    history({"docs/index.md": BREW, "docs/old.md": TEA})
    git("p", "mv", "docs/old.md", "docs/Thé.md")
    commit("p", EDIT)
    commit("p", "2024-07-01", {"docs/Thé.md": STEEP})  # Now its text cannot pair it.
    respell("docs/Thé.md", nfd("docs/thé.md"))
    write(".", {"old.xml": urlset(BASE, BASE + "old/")})
    site = moved.site("p/site", {"new/": html(f"<main>{STEEP}</main>")})
    assert moved.found("old.xml", site) == {"old/": ("new/", "rename")}
