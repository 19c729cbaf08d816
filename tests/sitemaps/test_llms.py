"""llms.txt."""

from pathlib import Path

import lxml.html
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from mkdocs_project import PAGES, build, project
from samples import scan
from sitemap_ssg import Entry, Sitemap
from sitemap_ssg.sitemaps import llms
from sitemap_ssg.sitemaps.common import Frame
from sitemap_ssg.sitemaps.mark import Mark
from support import BASE, NOINDEX, canonical, html, llms_sections, sitemap, write

OURS = Path("site/llms.txt")


def page(title, description="All about tea.", tag='name="description"'):
    return html(head=f'<title>{title}</title><meta {tag} content="{description}">')


def test_pages_by_section():
    files = {
        "index.html": page("Tea"),
        "about.html": page("About - Tea"),
        "guide/index.html": page("The guide - Tea", "Start here."),
        "guide/b.html": page("2. Brew_time - Tea", "Hot\n water.", 'property="og:description"'),
        "guide/a.html": page("10. Serve - Tea"),
        "optional/a (1).html": html(),
        "thanks.html": html(head=NOINDEX),
    }
    assert scan(files).write(llms_txt=True).llms_txt == OURS
    assert OURS.read_text().split("\n\n") == [
        "# Tea",
        "> All about tea.",
        "<!-- Written by sitemap-ssg -->",
        "## Pages",
        f"- [Tea]({BASE})\n- [About]({BASE}about.html)",
        "## The guide",
        f"- [The guide]({BASE}guide/): Start here.\n"
        f"- [2. Brew_time]({BASE}guide/b.html): Hot water.\n"
        f"- [10. Serve]({BASE}guide/a.html)",
        "## optional (section)",
        f"- [optional/a (1)]({BASE}optional/a%20%281%29.html)\n",
    ]


WORDS = st.lists(
    st.sampled_from([*"\\`*_~<>[]()!#&-+=|.:\n a1é", "&lt;", "<b>", "1."]), max_size=12
)


@given(WORDS.map("".join).filter(str.strip))
@example("[x](javascript:alert(1)) <script> ![i](y) __init__ #")
def test_text_stays_text(text):
    url = BASE + "a?b&copy;"
    entries = [Entry(BASE, title=text), Entry(url, title=text)]
    contents = llms.Contents(entries, Frame(Mark(), BASE), {BASE: text, url: text + "x"})
    data = llms.render(contents, {})
    shown = lxml.html.fromstring(MarkdownIt().enable("strikethrough").render(data.decode()))
    line = " ".join(text.split())
    tags = [one.tag for one in shown.iterdescendants("*")]
    assert tags == ["h1", "blockquote", "p", "h2", "ul", "li", "a", "li", "a"]
    link = shown.findall(".//a")[1]
    assert (shown.findtext("h1"), shown.findtext(".//p"), link.text) == (line, line, line)
    assert (link.get("href"), link.tail) == (url, ": " + " ".join((text + "x").split()))


def test_ours_is_replaced_and_anothers_never(small_site):
    sitemap("dir", "site", "--llms-txt")
    write("site", {"b.html": html()})
    assert "warning" not in sitemap("dir", "site", "--llms-txt").stderr
    assert "b.html" in OURS.read_text()
    mine = "# Mine\n\nIts files begin with `<!-- Written by sitemap-ssg -->`."
    OURS.write_text(mine)
    assert "not ours" in sitemap("dir", "site", "--llms-txt", "--force").stderr
    assert OURS.read_text() == mine


def test_it_does_not_replace_a_sitemap_of_that_name():
    result = Sitemap(BASE)
    result.add("a")
    assert result.write("llms.txt", llms_txt=True).llms_txt is None
    assert Path("llms.txt").read_text() == BASE + "a\n"


def test_in_a_plugin_and_in_a_source_tree():
    files = PAGES | {"docs/a.md": "---\ndescription: Of A.\n---\n# A"}
    project(files, plugins="[{sitemap: {llms_txt: true}}]")
    build("--strict")
    sitemap("dir", "p", "--llms-txt")
    for file in ("p/site/llms.txt", "llms.txt"):
        assert f"- [A]({BASE}a/): Of A.\n- [B]({BASE}b/)\n" in Path(file).read_text()
        assert "None" not in Path(file).read_text()


def test_dir_leaves_the_files_that_a_plugin_wrote():
    project(config="nav: [{Later: [b.md]}, a.md]", plugins="[{sitemap: {llms_txt: true}}]")
    build()
    by_the_plugin = Path("p/site/llms.txt").read_text()
    assert "## Later" in by_the_plugin
    write("p/site", {"llms-full.txt": "# From an earlier scan\n\n<!-- Written by sitemap-ssg -->"})
    said = sitemap("dir", "p/site", "--llms-txt", "--llms-full").stderr
    assert "llms.txt as it is, since the MkDocs plugin wrote it" in said
    assert Path("p/site/llms.txt").read_text() == by_the_plugin
    assert f"Source: <{BASE}b/>" in Path("p/site/llms-full.txt").read_text()
    sitemap("dir", "p/site", "--llms-txt", "--force")
    assert "## Later" not in Path("p/site/llms.txt").read_text()


def sections_of(files):
    scan(files).write(llms_txt=True)
    return llms_sections(OURS)


def paths_in(files):
    return sorted(path for links in sections_of(files).values() for _, path in links)


def test_no_two_sections_have_one_name():
    titles = {"a": "Guide", "b": "Guide", "guide": "guide", "c": "Guide (b)", "d": "Pages"}
    files = {f"{folder}/index.html": page(title) for folder, title in titles.items()}
    files |= {f"{folder}/more.html": html() for folder in titles} | {"index.html": page("Tea")}
    assert list(sections_of(files)) == [
        "Pages", "Guide", "Guide (b)", "Guide (b) (c)", "Pages (d)", "guide (2)",
    ]  # fmt: skip


def titled(title, lang):
    return html(head=f"<title>{title}</title>", lang=lang)


def translated(**folders):
    return {
        f"{folder.strip('_').replace('_', '-')}/{name}".lstrip("/"): titled(f"{name} {lang}", lang)
        for folder, lang in folders.items()
        for name in ("index.html", "guide/a.html")
    }


@pytest.mark.parametrize(
    "files",
    [
        translated(_="en", fr="fr", de="de"),
        translated(_="fr", en="en", de="de") | {"en/more.html": html(), "post.html": html()},
        translated(_="zh-CN", zh_tw="zh-TW"),
        translated(_="", fr="", de=""),
    ],
)
def test_only_the_home_pages_language(files):
    assert paths_in(files) == ["", "guide/a.html"]


def test_what_only_looks_like_another_language_stays():
    files = {"index.html": html(), "us.html": html(lang="en-US"), "it/help.html": html()}
    files |= {"os/index.html": html(lang=""), "os/path.html": html(lang="")}
    assert paths_in(files) == ["", "it/help.html", "os/", "os/path.html", "us.html"]


def test_a_pages_hreflang_beats_a_theme_that_writes_one_language():
    head = "".join(
        f'<link rel="alternate" hreflang="{code}" href="{BASE}{path}">'
        for code, path in (("en", ""), ("fr", "accueil.html"))
    )
    assert paths_in({"index.html": html(head=head), "accueil.html": html(head=head)}) == [""]


def test_a_root_that_leads_to_one_language():
    stub = html("", '<meta http-equiv="refresh" content="0; url=fr/">')
    files = translated(en="en", fr="fr") | {"index.html": stub, "en/more.html": html()}
    assert sections_of(files) == {
        "Pages": [("index.html fr", "fr/")],
        "guide": [("guide/a.html fr", "fr/guide/a.html")],
    }
    assert OURS.read_text().startswith("# index.html fr\n")


def test_a_root_whose_canonical_link_names_one_language():
    root = html(head=canonical(BASE + "fr/"))
    files = translated(en="en", fr="fr") | {"index.html": root, "en/more.html": html()}
    assert sections_of(files)["Pages"] == [("index.html fr", "fr/")]


def test_links_go_to_markdown_copies():
    names = "index.html a/index.html b/index.html c.html c/index.html d.html e.html".split()
    copies = ["a.md", "b/index.html.md", "c.md", "d.html.md", "index.md"]
    files = {name: html() for name in names} | dict.fromkeys(copies, "# Text")
    assert paths_in(files) == sorted([*copies, "c/", "e.html"])
