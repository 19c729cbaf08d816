"""`page_dates` in real builds of MkDocs, Sphinx and Pelican."""

import shutil
import socket
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

import pytest
from lxml.html import fromstring

import mkdocs_project as mkdocs
from samples import BREWING, PICKING, STORING
from support import (
    BASE,
    PELICAN_PYTHON,
    commit,
    field,
    git,
    needs_pelican,
    noon,
    run,
    sitemap,
    snapshot,
    write,
)

FIRST, EDIT = "2020-01-10", "2024-06-01"
WITH_DATES = "[search, {sitemap: {page_dates: true}}]"
DOCS = {"docs/index.md": f"# Home\n{BREWING}", "docs/a.md": f"# A\n{STORING}"}


def shown(file):
    """The `datetime` and the text of each date in a page."""
    times = fromstring(Path(file).read_text("utf-8")).xpath("//time[@datetime]")
    return [(one.get("datetime"), one.text.strip()) for one in times]


def test_material_shows_each_date_and_no_clock_without_one(browser, serve):
    tag = "{{ git_revision_date_localized }}"
    files = DOCS | {
        "docs/b.md": f"# B\n{PICKING}\n\nAs of {tag}, by `{tag}`.",
        ".gitignore": "site",
    }
    commit(mkdocs.project(files, mkdocs.MATERIAL, WITH_DATES), FIRST)
    write("p", {"docs/a.md": f"# A\n{STORING} Keep it dark."})
    mkdocs.build("--strict")
    url = serve("p/site").url
    browser.goto(url + "b/")
    assert browser.inner_text(".md-source-file").strip() == "January 10, 2020"
    assert f"As of January 10, 2020, by {tag}." in browser.inner_text("article")
    assert Path("p/site/search/search_index.json").read_text().count(tag) == 1  # That in code.
    browser.goto(url + "a/")
    assert browser.locator(".md-source-file").count() == 0

    commit("p", EDIT)
    mkdocs.build("--dirty")  # MkDocs writes no page again.
    browser.goto(url + "a/?again")
    assert browser.inner_text(".md-source-file").strip() == "June 1, 2024"
    incremental = Path("p/site/a/index.html").read_bytes()
    mkdocs.build("--strict")
    assert Path("p/site/a/index.html").read_bytes() == incremental


def test_turning_it_on_in_a_shallow_clone_moves_no_date_of_the_state_file():
    plugins = "[search, {sitemap: {state: state.txt, page_dates: %s}}]"
    commit(mkdocs.project(DOCS | {".gitignore": "site"}, mkdocs.MATERIAL, plugins % "false"), FIRST)
    mkdocs.build()
    assert "<time" not in Path("p/site/index.html").read_text("utf-8")
    commit(mkdocs.project(DOCS, mkdocs.MATERIAL, plugins % "true"), EDIT)
    git(".", "clone", "--depth", "1", Path("p").resolve().as_uri(), "ci")
    mkdocs.build("--strict", folder="ci")
    assert shown("ci/site/a/index.html") == [(noon(FIRST), "January 10, 2020")]
    assert Path("ci/state.txt").read_bytes() == Path("p/state.txt").read_bytes()


def test_each_language_of_a_translated_site():
    languages = "[{locale: en, name: E, default: true}, {locale: fr, name: F}]"
    plugins = f"[{{i18n: {{languages: {languages}}}}}, {{sitemap: {{page_dates: true}}}}]"
    commit(mkdocs.project(DOCS, mkdocs.MATERIAL, plugins), FIRST)
    commit("p", EDIT, {"docs/a.fr.md": f"# Un\n{PICKING}"})
    mkdocs.build()
    assert shown("p/site/a/index.html") == [(noon(FIRST), "January 10, 2020")]
    assert shown("p/site/fr/a/index.html") == [(noon(EDIT), "1 juin 2024")]
    assert shown("p/site/fr/index.html") == [(noon(FIRST), "10 janvier 2020")]


@pytest.mark.quick
def test_a_scan_takes_the_dates_of_the_plugins_sitemap():
    hook = "def edit_sitemap(sitemap):\n    sitemap.add('a/', lastmod='2022-02-02')"
    files = DOCS | {"docs/a.md": "# A\n<time data-lastmod></time>", "hook.py": hook}
    commit(mkdocs.project(files, "hooks: [hook.py]"), FIRST)
    mkdocs.build()
    sitemap("dir", "p/site", "--page-dates")
    assert shown("p/site/a/index.html") == [("2022-02-02", "February 2, 2022")]


def test_mkdocs_serve(unused_port):
    commit(mkdocs.project(DOCS, mkdocs.MATERIAL, WITH_DATES), FIRST)
    address = f"127.0.0.1:{unused_port}"
    command = [sys.executable, "-m", "mkdocs", "serve", "-a", address]
    with subprocess.Popen(command, cwd="p", stderr=subprocess.PIPE, text=True) as server:
        try:
            assert any("Serving on" in line for line in server.stderr)
            with urlopen(f"http://{address}/a/") as answer:
                assert b">January 10, 2020</time>" in answer.read()
        finally:
            server.terminate()


@pytest.fixture
def unused_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def sphinx_project(**settings):
    settings = {
        "html_baseurl": BASE,
        "extensions": ["sphinx_sitemap_ssg"],
        "sitemap_ssg": {"page_dates": True},
    } | settings
    files = {
        "conf.py": "".join(f"{name} = {value!r}\n" for name, value in settings.items()),
        "index.rst": f"Home\n====\n\n{BREWING}\n",
        "a.rst": f":orphan:\n\nA\n=\n\n{STORING}\n",
    }
    return write("p", files)


def sphinx(*flags):
    run(sys.executable, "-m", "sphinx", "-W", "p", "out", *flags)


def text_of(file):
    return " ".join(fromstring(Path(file).read_text("utf-8")).body.text_content().split())


@pytest.mark.parametrize("theme", ["furo", "sphinx_rtd_theme", "classic", "pydata_sphinx_theme"])
def test_sphinx_themes(theme, browser, serve):
    options = {"footer_end": ["last-updated"]} if theme == "pydata_sphinx_theme" else {}
    commit(sphinx_project(html_theme=theme, html_theme_options=options, copyright="Ann"), FIRST)
    write("p", {"a.rst": f":orphan:\n\nA\n=\n\n{PICKING}\n"})
    sphinx("-j", "2")
    url = serve("out").url
    browser.goto(url)
    assert "Last updated on January 10, 2020" in browser.inner_text("body")
    for undated in ("out/a.html", "out/search.html"):
        assert "Last updated" not in text_of(undated)
        assert "Copyright" in text_of(undated)
    commit("p", EDIT)
    sphinx()  # Sphinx writes no document again.
    browser.goto(url + "a.html")
    assert "Last updated on June 1, 2024" in browser.inner_text("body")


@pytest.mark.parametrize(
    ("style", "language", "words"),
    [
        (None, "de", "10. Januar 2020"),
        ("", "en", "Jan 10, 2020"),
        (
            "l'%d %B, o'clock %H:%M 100%% (%x)",
            "fr",
            "l'10 janvier, o'clock 12:00 100% (10 janv. 2020)",
        ),
    ],
)
def test_html_last_updated_fmt_decides(style, language, words):
    own = {} if style is None else {"html_last_updated_fmt": style}
    commit(sphinx_project(html_theme="classic", language=language, **own), FIRST)
    sphinx()
    assert shown("out/a.html") == [(noon(FIRST), words)]


def test_sphinx_follows_the_setting_without_a_clean_build():
    layout = (
        '{% extends "!layout.html" %}'
        '{% block extrahead %}<meta name="updated" content="{{ last_updated|e }}">{% endblock %}'
    )
    common = {"html_theme": "classic", "templates_path": ["_t"]}
    commit(sphinx_project(sitemap_ssg={}, **common), FIRST, {"_t/layout.html": layout})
    sphinx()
    sphinx_project(**common)
    sphinx()
    assert shown("out/a.html") == [(noon(FIRST), "January 10, 2020")]
    assert '<meta name="updated" content="">' in Path("out/a.html").read_text("utf-8")
    sphinx_project(html_baseurl="", **common)  # There is no sitemap then, and so no date.
    sphinx()
    assert "Last updated" not in text_of("out/a.html")


def pelican(folder, **settings):
    usual = {"SITEURL": BASE[:-1], "PATH": "content", "TIMEZONE": "UTC", "AUTHOR": "Me"}
    settings = usual | {"PLUGINS": ["sitemap_ssg"]} | settings
    config = "".join(f"{name} = {value!r}\n" for name, value in settings.items())
    write(folder, {"pelicanconf.py": config})
    run(PELICAN_PYTHON, "-m", "pelican", "-s", "pelicanconf.py", cwd=folder)
    output = Path(folder, "output")
    return {Path(name).relative_to(output): data for name, data in snapshot(output).items()}


@needs_pelican
@pytest.mark.parametrize(
    "settings",
    [
        {"THEME": "notmyidea", "RELATIVE_URLS": True, "FEED_ALL_RSS": "all.rss"},
        {
            "THEME": "simple",
            "PLUGINS": ["sitemap_ssg", "i18n_subsites"],
            "I18N_SUBSITES": {"fr": {"DEFAULT_DATE_FORMAT": "%d/%m/%Y"}},
        },
    ],
)
def test_pelican_writes_what_it_would_with_modified_in_each_source(settings):
    head = f"Title: A\nDate: {FIRST}\n"
    sources = {
        "content/a.md": (EDIT, f"{head}Lang: en\n\n[B]({{filename}}b.md) {BREWING}"),
        "content/b.md": (EDIT, f"{head}Lang: fr\n\n{STORING}"),
        "content/pages/c.md": (FIRST, f"Title: C\n\n{PICKING}"),
    }
    commit("p", FIRST, {name: text for name, (_, text) in sources.items()})
    commit("p", EDIT, {name: text + " So." for name, (day, text) in sources.items() if day == EDIT})
    undated = {"content/pages/new.md": "Title: New\n\nNot committed yet."}
    write("p", undated)
    for name, (day, _) in sources.items():
        write("declared", undated | {name: f"Modified: {noon(day)}\n{Path('p', name).read_text()}"})

    ours = pelican("p", SITEMAP_SSG={"page_dates": True}, **settings)
    expected = pelican("declared", SITEMAP_SSG={}, **settings)
    shutil.rmtree("p/output")
    assert ours.pop(Path("sitemap.xml")) == pelican("p", **settings)[Path("sitemap.xml")]
    assert field("p/output/sitemap.xml", "lastmod")["a.html"] == noon(EDIT)
    del expected[Path("sitemap.xml")]
    assert ours == expected
    assert f"<updated>{EDIT}T12:00:00+00:00".encode() in ours[Path("feeds/all.atom.xml")]


@pytest.mark.quick
@needs_pelican
def test_pelican_keeps_the_work_of_other_plugins_and_fills_markers():
    shouting = """
from pathlib import Path
from pelican import signals

def shout(pelican):
    page = Path(pelican.output_path, "a.html")
    page.write_text(page.read_text().replace("Last updated", "LAST UPDATED").replace("tea", "TEA"))

def register():
    signals.finalized.connect(shout)
"""
    post = f"Title: A\nDate: {FIRST}\n\nSome tea, as of <time data-lastmod></time>."
    commit("p", FIRST, {"content/a.md": post, "plugins/shouting.py": shouting})
    commit("p", EDIT, {"content/a.md": post + " Drink it."})
    plugins = {"PLUGIN_PATHS": ["plugins"], "PLUGINS": ["sitemap_ssg", "shouting"]}
    write("p", {"content/pages/new.md": "Title: New\n\nPelican dates it by its file."})
    pelican("p", THEME="simple", DEFAULT_DATE="fs", SITEMAP_SSG={"page_dates": True}, **plugins)
    assert "Last updated" not in text_of("p/output/pages/new.html")
    assert "Some TEA, as of June 1, 2024. Drink it." in text_of("p/output/a.html")
    assert "LAST UPDATED: Sat 01 June 2024" in text_of("p/output/a.html")
