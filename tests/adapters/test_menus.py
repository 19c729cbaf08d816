"""llms.txt follows each generator's navigation, in real builds."""

import sys
from pathlib import Path

import pytest

from mkdocs_project import MATERIAL, build, project
from support import BASE, PELICAN_PYTHON, llms_sections, needs_pelican, run, write

PLUGIN = "sitemap: {llms_txt: true}"
NAV = """
nav:
  - Home: index.md
  - Guide:
      - Zebras & <b>more</b>: z.md
      - a.md
      - Tea: [{Overview: tea.md}]
      - Milk: [{Overview: milk.md}]
      - Elsewhere: https://example.org/
  - Guide: [b.md, a.md, hidden.md]
  - Blog: blog/index.md
"""


@pytest.mark.parametrize("theme", ["", MATERIAL])
def test_mkdocs(theme):
    names = "index z a tea milk b blog/index blog/post stray".split()
    files = {f"docs/{name}.md": f"# The {name}" for name in names}
    files["docs/hidden.md"] = "---\nsitemap: false\n---\n# Hidden"
    project(files, theme + NAV, f"[{PLUGIN}]")
    build()
    assert list(llms_sections("p/site/llms.txt").items()) == [
        ("Pages", [("Home", "")]),
        (
            "Guide",
            [
                ("Zebras & more", "z/"),
                ("The a", "a/"),
                ("Tea: Overview", "tea/"),
                ("Milk: Overview", "milk/"),
            ],
        ),
        ("Guide (2)", [("The b", "b/")]),
        ("Blog", [("Blog", "blog/"), ("The blog/post", "blog/post/")]),
        ("Optional", [("The stray", "stray/")]),
    ]


@pytest.mark.quick
def test_mkdocs_in_three_languages():
    i18n = (
        "i18n: {languages: [{locale: fr, name: fr}, {locale: en, name: en, default: true}, "
        "{locale: de, name: de}]}"
    )
    files = {"docs/index.md": "# Home", "docs/g/a.md": "# Tea", "docs/g/a.fr.md": "# Du thé"}
    project(files, "nav: [index.md, Guide: [g/a.md]]", f"[{PLUGIN}, {i18n}]")
    build()
    assert llms_sections("p/site/llms.txt") == {"Pages": [("Home", "")], "Guide": [("Tea", "g/a/")]}


def test_sphinx():
    trees = {
        "index": ".. toctree::\n   :caption: Learn\n\n   z\n   First <a>\n   self\n\n"
        ".. toctree::\n\n   api\n   Site <https://example.org/>\n",
        "api": ".. toctree::\n\n   b\n",
    }
    names = "index", "z", "a", "api", "b"
    files = {f"{name}.rst": f"The {name}\n=========\n\n{trees.get(name, 'Text')}" for name in names}
    config = (
        f"project = 'T'\nhtml_baseurl = {BASE!r}\nextensions = ['sphinx_sitemap_ssg']\n"
        "sitemap_ssg = {'llms_txt': True}"
    )
    write("p", files | {"conf.py": config})
    for _ in ("a whole build", "one that reads no document"):
        run(sys.executable, "-m", "sphinx", "-W", "-b", "dirhtml", "p", "out")
        assert list(llms_sections("out/llms.txt").items()) == [
            ("Pages", [("The index", "")]),
            ("Learn", [("The z", "z/"), ("First", "a/")]),
            ("The api", [("The api", "api/"), ("The b", "b/")]),
        ]
        Path("out/llms.txt").unlink()


@pytest.mark.quick
@needs_pelican
def test_pelican():
    posts = {"Old": ("Tea", 2020), "New": ("Tea", 2022), "Cream": ("Milk", 2021)}
    files = {
        f"content/{title}.md": f"Title: {title}\nDate: {year}-01-01\nCategory: {category}\n\nText"
        for title, (category, year) in posts.items()
    }
    config = (
        f"SITEURL = {BASE[:-1]!r}\nSITENAME = 'T'\nPATH = 'content'\nTIMEZONE = 'UTC'\n"
        "PLUGINS = ['sitemap_ssg']\nSITEMAP_SSG = {'llms_txt': True}"
    )
    write("p", files | {"content/pages/about.md": "Title: About\n\nUs", "pelicanconf.py": config})
    run(PELICAN_PYTHON, "-m", "pelican", cwd="p")
    found = llms_sections("p/output/llms.txt")
    assert list(found) == ["Pages", "Milk", "Tea", "Optional"]
    assert found["Pages"] == [("T", ""), ("About", "pages/about.html")]
    assert found["Tea"] == [("New", "new.html"), ("Old", "old.html")]
