"""The MkDocs plugin beside Material, translations, mike and ProperDocs."""

import os
import sys
from pathlib import Path

import pytest

from mkdocs_project import MAP, MATERIAL, PAGES, build, codes, project
from samples import BREWING, PICKING, SERVING, STORING, lastmods, prose
from support import (
    BASE,
    ROOT,
    commit,
    field,
    git,
    hreflang,
    html,
    noon,
    paths,
    run,
    sitemap,
    urlset,
    write,
)


@pytest.mark.quick
def test_materials_blog_and_tags():
    posts = {
        "docs/blog/posts/one.md": "---\ndate: 2024-01-01\ncategories: [Tea]\ntags: [t]\n---\n# One",
        "docs/blog/posts/two.md": (
            "---\ndate: {created: 2023-02-02, updated: 2024-03-01}\n---\n# Two"
        ),
        "docs/blog/posts/draft.md": "---\ndate: 2024-05-05\ndraft: true\n---\n# Draft",
    }
    project(
        {"docs/index.md": "# Home\n<!-- material/tags -->"} | posts,
        MATERIAL,
        "[sitemap, tags, blog: {pagination_per_page: 1}]",
    )
    build("--strict")
    days = {page: day and day[:10] for page, day in field(MAP, "lastmod").items()}
    assert days == {
        "": None,
        "blog/": "2024-01-01",
        "blog/page/2/": "2024-03-01",
        "blog/2024/01/01/one/": "2024-01-01",
        "blog/2023/02/02/two/": "2024-03-01",
        "blog/archive/2024/": "2024-01-01",
        "blog/archive/2023/": "2024-03-01",
        "blog/category/tea/": "2024-01-01",
    }
    assert field(MAP, "lastmod")["blog/2024/01/01/one/"] == "2024-01-01"
    assert field(MAP, "lastmod")["blog/2023/02/02/two/"] == "2024-03-01"  # With no midnight.


I18N = (
    "i18n: {languages: [{locale: en, name: en, default: true}, "
    "{locale: fr, name: fr}, {locale: de, name: de}]}"
)
TRANSLATED = {
    "docs/index.md": "# Home",
    "docs/guide.md": "# Guide",
    "docs/guide.fr.md": "# Le guide",
    "docs/faq.md": "# FAQ",
}


@pytest.mark.parametrize("theme", ["", MATERIAL])
def test_static_i18n(theme):
    project(TRANSLATED, theme, f"[search, sitemap, {I18N}]")
    assert build().count("sitemap: Listed") == 1
    guides = {"en": "guide/", "fr": "fr/guide/"}
    assert hreflang(MAP) == {"guide/": guides, "fr/guide/": guides}
    assert len(paths(MAP)) == 9
    assert codes("p/site", 0) == set()


def test_check_finds_the_faults_of_the_built_in_sitemap():
    pages = {f"docs/{number}.md": f"# {number}" for number in range(10)}
    project(pages | TRANSLATED, plugins="[redirects: {redirect_maps: {1.md: 2.md}}]")
    build()
    assert codes("p/site", 1) == {"build-time", "redirect"}
    project(TRANSLATED, plugins=f"[{I18N}]")
    build()
    assert "hreflang-untranslated" in codes("p/site", 0)


def test_mike_and_the_recipe_for_one_sitemap_at_the_root():
    section = (ROOT / "docs/recipes.md").read_text(encoding="utf-8").partition("## mike")[2]
    recipe = section.partition("```text\n")[2].partition("```")[0]
    variables = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for role in ("AUTHOR", "COMMITTER"):
        variables |= {f"GIT_{role}_NAME": "Test", f"GIT_{role}_EMAIL": "test@example.com"}

    def deploy(version):
        run("sh", "-ec", recipe.replace("2.0", version), cwd="p", **variables)
        write(".", {"root.xml": git("p", "show", "gh-pages:sitemap.xml")})
        return field("root.xml", "lastmod")

    files = {"docs/index.md": BREWING, "docs/a.md": STORING, "docs/b.md": PICKING}
    plugins = "[sitemap, mike: {canonical_version: latest}]"
    commit(project(files | {".gitignore": "site"}, MATERIAL, plugins), "2023-01-05")
    first = dict.fromkeys(["latest/", "latest/a/", "latest/b/"], noon("2023-01-05"))
    assert deploy("1.0") == first
    Path("p/docs/b.md").unlink()
    commit("p", "2024-02-06", {"docs/a.md": SERVING})
    assert deploy("2.0") == {"latest/": noon("2023-01-05"), "latest/a/": noon("2024-02-06")}
    write(".", {"old.xml": git("p", "show", "gh-pages:1.0/sitemap.xml")})
    assert field("old.xml", "lastmod") == first


def test_properdocs():
    project(config=MATERIAL)
    assert "Listed  3 URLs" in build("--strict", host="properdocs")
    project(config=MATERIAL, url="")
    assert "site_url" in build("--strict", host="properdocs", status=1)


def test_instant_navigation_survives(browser, serve):
    url = serve(Path("p/site")).url
    home = "# Home\n\n[Next page](a.md) [Static page](static.html) [Paper](paper.pdf)"
    project(
        PAGES
        | {
            "docs/index.md": home,
            "docs/static.html": html("<h1>Static</h1>"),
            "docs/paper.pdf": "%PDF-1.4",
        },
        MATERIAL,
        url=url,
    )
    build("--strict")
    assert paths("p/site/sitemap-extra.xml", url) == ["paper.pdf", "static.html"]

    def click(name):
        browser.goto(url, wait_until="networkidle")
        browser.evaluate("window.wasNotReloaded = true")
        browser.get_by_role("link", name=name).click()

    click("Next page")
    browser.wait_for_selector("h1#a")
    assert browser.evaluate("window.wasNotReloaded")
    click("Static page")
    browser.wait_for_selector("h1:text('Static')")
    with browser.expect_request(lambda request: request.url.endswith(".pdf")) as paper:
        click("Paper")
    assert paper.value.is_navigation_request()


def test_a_material_override_reads_the_same_in_every_run():
    hero = '<section><img src="/hero.jpg"></section>'
    template = '{% extends "base.html" %}{% block container %}HERO{{ super() }}{% endblock %}'
    project(
        PAGES | {"overrides/main.html": template.replace("HERO", hero)},
        "theme: {name: material, font: false, custom_dir: overrides}",
        "[]",
    )
    build()
    sitemap("dir", "p/site", "--state", "state.txt")
    first = Path(MAP).read_bytes()
    sitemap("dir", "p/site", "--state", "state.txt")
    assert Path(MAP).read_bytes() == first
    assert first.count(b"/hero.jpg") == 3


def test_generated_pages_are_dated_by_the_docstrings_that_they_show():
    def module(text, value=1):
        return f'def run():\n    """{text}"""\n    return {value}\n'

    script = """
import mkdocs_gen_files
for name in ("brew", "store"):
    with mkdocs_gen_files.open(f"api/{name}.md", "w") as page:
        page.write(f"::: tea.{name}")
"""
    files = {"tea/brew.py": module(BREWING), "tea/store.py": module(STORING), "tea/__init__.py": ""}
    files |= {"gen.py": script, "docs/index.md": SERVING, "docs/stub.md": "::: tea.brew"}
    handlers = "{handlers: {python: {options: {show_source: false}}}}"
    plugins = f"[sitemap, gen-files: {{scripts: [gen.py]}}, mkdocstrings: {handlers}]"
    commit(project(files, MATERIAL, plugins), "2021-01-05")
    commit("p", "2022-02-06", {"tea/brew.py": module(PICKING)})
    commit("p", "2023-03-07", {"tea/store.py": module(STORING, 2)})
    build("--strict")
    assert field(MAP, "lastmod") == {
        "": noon("2021-01-05"),
        "api/brew/": noon("2022-02-06"),
        "api/store/": noon("2021-01-05"),
        "stub/": noon("2022-02-06"),
    }


@pytest.mark.quick
def test_an_edit_of_a_deployed_page_still_beats_an_older_sitemap():
    head = '<meta name="generator" content="mkdocs">'
    old = urlset(*(f"<loc>{BASE}{name}</loc><lastmod>2020-01-01</lastmod>" for name in ("", "a/")))
    files = {"index.html": prose(BREWING, head=head), "a/index.html": prose(STORING, head=head)}
    commit("pages", "2022-01-05", files | {"sitemap.xml": old})
    commit("pages", "2023-01-05", {"a/index.html": prose(PICKING, head=head)})
    assert lastmods("pages") == {"": "2020-01-01", "a/": noon("2023-01-05")}


def test_material_past_the_size_of_one_file_fails_a_strict_build():
    project(PAGES, MATERIAL, "[{sitemap: {max_urls_per_file: 2}}]")
    assert "instant navigation and version switch stop" in build("--strict", status=1)


def test_a_page_that_shows_only_its_template_is_not_dated_by_its_source():
    hero = '{% extends "main.html" %}{% block tabs %}Tea{% endblock %}'
    hero += "{% block content %}{% endblock %}"
    files = {"docs/index.md": f"---\ntemplate: home.html\n---\n{BREWING}", "docs/a.md": STORING}
    theme = "theme: {name: material, font: false, custom_dir: overrides}"
    commit(project(files | {"overrides/home.html": hero}, theme), "2021-01-05")
    build("--strict")
    assert field(MAP, "lastmod") == {"": None, "a/": noon("2021-01-05")}
