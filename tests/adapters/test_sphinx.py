"""The Sphinx extension, in real builds."""

import shutil
import sys
from pathlib import Path

import pytest

from samples import BREWING, PICKING, SERVING, STORING
from sitemap_ssg import scan_dir
from support import (
    BASE,
    ROOT,
    commit,
    field,
    hreflang,
    html,
    listed,
    locs,
    manuals_hook,
    noon,
    paths,
    reasons,
    run,
    sitemap,
    write,
)

MAP = "out/sitemap.xml"
OURS = "sphinx_sitemap_ssg"


def document(title, text="", fields=""):
    return f":orphan:\n{fields}\n\n{title}\n{'=' * len(title)}\n\n{text or f'All about {title}.'}\n"


PAGES = {f"{name}.rst": document(name) for name in ("index", "guide/index", "guide/a")}


def project(files=PAGES, code="", **settings):
    settings = {"html_baseurl": BASE, "extensions": [OURS]} | settings
    config = "".join(f"{name} = {value!r}\n" for name, value in settings.items())
    imports = "import os, sys\nsys.path.insert(0, os.path.abspath('.'))\n"
    return write("p", {"conf.py": imports + config + code} | files)


def build(*flags, out="out", status=0, **variables):
    return run(sys.executable, "-m", "sphinx", "-W", "p", out, *flags, status=status, **variables)


@pytest.mark.parametrize(
    ("builder", "expected", "search"),
    [
        ("html", ["a%20%C3%A9.html", "guide/a.html", "guide/index.html", "index.html"], ".html"),
        ("dirhtml", ["", "a%20%C3%A9/", "guide/", "guide/a/"], "/"),
    ],
)
def test_urls(builder, expected, search):
    project(PAGES | {"a é.rst": document("Accent")}, sitemap_ssg={"report": "report.json"})
    build("-b", builder)
    assert paths(MAP) == expected
    assert reasons("p/report.json") == {
        f"genindex{search}": "utility",
        f"search{search}": "utility",
    }
    assert listed(scan_dir("out", BASE)) == expected
    assert sitemap("check", "out", "--strict").stdout == ""


@pytest.mark.parametrize("builder", ["singlehtml", "text"])
def test_other_builders_are_left_alone(builder):
    project()
    assert "sitemap:" not in build("-b", builder)
    assert not Path(MAP).exists()


def test_incremental_and_parallel_builds_equal_a_clean_one():
    collect = """
def setup(app):
    app.connect("html-collect-pages", lambda app: [("tags", {"body": "All tags"}, "page.html")])
"""
    files = {f"n{n}.rst": document(f"N{n}", fields=f":lastmod: 2024-01-0{n}") for n in range(1, 9)}
    files |= {
        "index.rst": document(
            "Home", ":download:`Paper <a.pdf>`\n\n.. automodule:: tea\n :members:"
        ),
        "a.pdf": "%PDF",
        "tea.py": f'def brew():\n    """{BREWING}"""',
        "extra/copied.html": html(),
        "static/demo.html": html(),
    }
    project(
        files,
        collect,
        extensions=[OURS, "sphinx.ext.autodoc", "sphinx.ext.viewcode"],
        html_extra_path=["extra"],
        html_static_path=["static"],
        sitemap_ssg={"report": "report.json", "docs": "all"},
    )
    build("-j", "2")
    first = Path(MAP).read_bytes()
    build()
    assert Path(MAP).read_bytes() == first
    Path("p/n1.rst").unlink()
    write("p", {"n2.rst": document("N2", fields=":lastmod: 2025-01-01")})
    build()
    skipped = reasons("p/report.json")
    assert skipped.pop("n1.html") == "stale"
    assert set(skipped.values()) == {"utility"}
    build(out="clean")
    assert Path(MAP).read_bytes() == Path("clean/sitemap.xml").read_bytes()
    names = [path.rpartition("/")[2] for path in paths(MAP)]
    assert names[:4] + names[-1:] == ["a.pdf", "copied.html", "index.html", "n2.html", "tags.html"]


def test_metadata_speaks_for_the_page():
    files = {
        "index.rst": document("Home", fields=":updated: TBD\n:priority: 2\n:date: |today|"),
        "a.rst": document("A", fields=":lastmod: 2024-01-02\n:sitemap: {priority: 0.3}"),
        "b.md": "---\norphan: true\nsitemap: {priority: 0.4, lastmod: '2023-05-06'}\n---\n# B",
        "c.rst": document("C", fields=":date: 2020-02-03"),
        "out.rst": document("Out", fields=":sitemap: false"),
        "out2.md": "---\norphan: true\nsitemap: false\n---\n# Out too",
        "out3.rst": document("Hidden", ".. meta::\n   :robots: noindex"),
        "notes/n.rst": document("Note"),
    }
    project(files, extensions=[OURS, "myst_parser"], sitemap_ssg={"exclude": "notes/*.rst"})
    build()
    assert field(MAP, "lastmod") == {
        "a.html": "2024-01-02",
        "b.html": "2023-05-06",
        "c.html": "2020-02-03",
        "index.html": None,
    }
    assert list(field(MAP, "priority").values()) == ["0.3", "0.4", None, None]
    write("p", {"a.rst": document("A", fields=":lastmod: TBD")})
    assert "a.rst" in build(status=1).partition("unreadable")[2]


@pytest.mark.quick
def test_dates_follow_includes_and_docstrings():
    def module(text, value=1):
        return f'def run():\n    """{text}"""\n    return "{SERVING}", {value}\n'

    files = {
        "index.rst": document("Home", ".. autosummary::\n   :toctree: made\n\n   brew.run"),
        "changes.rst": document("Changes", ".. include:: news.txt"),
        "store.rst": document("Store", ".. autofunction:: store.run"),
        "news.txt": "Nothing yet.",
        "brew.py": module(f"Brew.\n\n    {BREWING}"),
        "store.py": module("Keeps the leaves quite dry."),
    }
    commit(project(files, extensions=[OURS, "sphinx.ext.autosummary"]), "2020-01-05")
    commit("p", "2021-01-05", {"news.txt": PICKING})
    commit("p", "2022-01-05", {"brew.py": module(f"Brew.\n\n    {STORING}")})
    commit("p", "2023-01-05", {"store.py": module("Puts the tin away safely.")})
    # Neither code that no page shows counts, nor a copy that Sphinx did not read.
    commit("p", "2024-01-05", {"brew.py": module(f"Brew.\n\n    {STORING}", 2)})
    commit("p", "2025-01-05", {"old/news.txt": PICKING})
    build()
    assert field(MAP, "lastmod") == {
        "index.html": noon("2020-01-05"),
        "changes.html": noon("2021-01-05"),
        "made/brew.run.html": noon("2022-01-05"),
        "store.html": noon("2023-01-05"),
    }


def test_without_html_baseurl():
    robots = {"extra/robots.txt": f"Sitemap: {BASE}sitemap.xml"}
    project(html_baseurl="")
    assert "html_baseurl" in build().partition("sitemap: ")[2]
    variables = {"READTHEDOCS": "True", "READTHEDOCS_CANONICAL_URL": BASE + "en/latest/"}
    build(**variables, READTHEDOCS_VERSION_TYPE="external")
    assert not Path(MAP).exists()
    project(robots, html_baseurl="", html_extra_path=["extra"])
    build(**variables)
    assert paths(MAP) == ["en/latest/", "en/latest/guide/", "en/latest/guide/a.html"]


def test_the_sites_own_code_edits_the_sitemap():
    project(PAGES | {"changelog.rst": document("Changes")}, manuals_hook("sphinx.md"))
    build()
    assert field(MAP, "priority") == {
        "app/": None,
        "guide/a.html": "0.9",
        "guide/index.html": "0.9",
        "index.html": None,
    }


@pytest.mark.parametrize(
    ("builder", "settings"),
    [
        ("html", {"sitemap_url_scheme": "{link}", "sitemap_excludes": ["guide/*"]}),
        ("html", {"sitemap_locales": ["en", "pt_BR"], "version": "1.0"}),
        ("html", {"sitemap_url_scheme": "{lang}{link}", "sitemap_locales": [None]}),
        ("dirhtml", {"sitemap_url_scheme": "v/{lang}{link}", "site_url": BASE + "docs"}),
    ],
)
def test_sphinx_sitemaps_settings_keep_their_meaning(builder, settings):
    excludes = ["search*", "genindex*", *settings.get("sitemap_excludes", ())]
    settings = settings | {"sitemap_excludes": excludes}
    write("p", {"locales/fr/README": "", "locales/en/README": ""})
    for out, extension in (("theirs", "sphinx_sitemap"), ("ours", OURS)):
        project(extensions=[extension], **settings)
        build("-b", builder, "-D", "sitemap_filename=map.xml", out=out)
    sitemap("convert", "theirs/map.xml", "-o", "theirs.xml")
    assert locs("ours/map.xml") == locs("theirs.xml")
    if settings.get("sitemap_url_scheme") != "{link}":  # There it gives every language one URL.
        assert hreflang("ours/map.xml") == hreflang("theirs.xml")
    assert not Path("ours/sitemap.xml").exists()


@pytest.mark.parametrize("extensions", [[OURS, "sphinx_sitemap"], ["sphinx_sitemap", OURS]])
def test_with_both_on_it_says_which_to_remove(extensions):
    project(extensions=extensions)
    assert "remove 'sphinx_sitemap' from extensions" in build(status=1)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"sitemap_ssg": {"exlude": []}}, "did you mean 'exclude'"),
        ({"sitemap_url_scheme": "{language}{link}"}, "must be folders and then {link}"),
    ],
)
def test_a_mistyped_setting_fails_the_build(settings, cause):
    project(**settings)
    output = run(sys.executable, "-m", "sphinx", "p", "out", status=1)
    assert cause in output
    assert "Traceback" not in output


@pytest.mark.quick
def test_the_example():
    shutil.copytree(ROOT / "examples/sphinx-site", "p", ignore=shutil.ignore_patterns("_build"))
    build()
    assert field(MAP, "lastmod") == {"guide/install.html": "2025-03-01", "index.html": None}


def test_a_document_is_no_machinery_unless_sphinx_replaces_it():
    project(PAGES | {"search/index.rst": document("Searching"), "genindex.rst": document("Index")})
    build()
    assert paths(MAP) == ["guide/a.html", "guide/index.html", "index.html", "search/index.html"]
