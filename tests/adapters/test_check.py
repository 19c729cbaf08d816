"""`check --strict` passes what the plugins write, where their dates look like a clock's."""

import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest

import mkdocs_project
from adapters import test_pelican as pelican
from samples import BREWING, PICKING, SERVING, STORING
from support import NOINDEX, commit, field, needs_pelican, sitemap

TEXTS = BREWING, STORING, PICKING, SERVING
NOINDEX_AT_HOME = "{% if page and page.is_homepage %}" + NOINDEX + "{% endif %}"


@needs_pelican
@pytest.mark.parametrize("is_in_git", [False, True])
@pytest.mark.parametrize("form", ["%Y-%m-%d", "%Y-%m-%d %H:%M"])
def test_a_new_post_that_dates_all_the_listings(is_in_git, form):
    when = datetime.now(UTC).strftime(form)
    files = {
        "old.md": pelican.post("Old", text=STORING),
        "new.md": pelican.post("New", when, BREWING, Tags="a, b, c"),
    }
    pelican.project(files)
    if is_in_git:
        commit("p", "2024-01-01")
    pelican.build()
    assert sum(day[:10] == when[:10] for day in field(pelican.MAP, "lastmod").values() if day) > 5
    sitemap("check", "p/output", "--strict")


def test_a_state_file_in_the_plugins_options():
    for ending in ("", " That is all."):
        pages = {f"docs/{number}.md": text + ending for number, text in enumerate(TEXTS)}
        mkdocs_project.project(pages, plugins="[sitemap: {state: state.txt}]")
        mkdocs_project.build()
    assert None not in field(mkdocs_project.MAP, "lastmod").values()
    sitemap("check", "p/site", "--strict")
    sitemap("check", "p/site", "--strict", "--state", "p/state.txt")


@pytest.mark.parametrize("folder", ["fr", "french"])
def test_materials_links_to_each_languages_home_page(folder):
    homes = f"[{{name: E, link: /, lang: en}}, {{name: F, link: /{folder}/, lang: fr}}]"
    config = f"{mkdocs_project.MATERIAL}\nextra: {{alternate: {homes}}}"
    mkdocs_project.project({"docs/index.md": BREWING, "docs/a.md": STORING}, config)
    assert "hreflang" not in mkdocs_project.build("--strict")
    assert 'rel="alternate"' in Path("p/site/a/index.html").read_text(encoding="utf-8")
    sitemap("check", "p/site", "--strict")


def test_a_finding_fails_no_strict_build():
    theme = "theme: {name: mkdocs, custom_dir: theme}"
    layout = '{% extends "base.html" %}{% block extrahead %}' + NOINDEX_AT_HOME + "{% endblock %}"
    mkdocs_project.project(mkdocs_project.PAGES | {"theme/main.html": layout}, theme)
    assert "hidden-home" in mkdocs_project.build("--strict")
    assert mkdocs_project.codes("p/site", 0) == {"hidden-home"}


def test_urls_that_the_plugins_options_add_are_neither_missing_nor_lost():
    mkdocs_project.project(plugins="[sitemap: {extra_urls: [/app/, '/find?q=a']}]")
    mkdocs_project.build()
    shutil.copytree("p/site", "old")
    sitemap("check", "p/site", "--strict")
    for old in ("old", "old/sitemap.xml"):
        sitemap("diff", old, "p/site", "--strict")
    shutil.rmtree("p/site/a")
    assert mkdocs_project.codes("p/site", 1) == {"missing"}
    mkdocs_project.project()
    mkdocs_project.build()
    assert "/app/  lost" in sitemap("diff", "old", "p/site", "--strict", status=1).output
