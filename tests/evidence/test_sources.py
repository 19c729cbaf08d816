"""Finding the source of a built page."""

import sys

from sitemap_ssg import scan_dir
from support import BASE, commit, field, listed, noon, pages, paths, run, sitemap, write


def test_zensical_gets_git_dates():
    config = f'[project]\nsite_name = "T"\nsite_url = "{BASE}"\n[project.theme]\nfont = false'
    commit(
        "p",
        "2023-01-05",
        {
            "zensical.toml": config,
            "docs/index.md": "# Home",
            "docs/out.md": "---\nsitemap: false\n---\n# Out",
        },
    )
    commit("p", "2024-06-01", {"docs/guide/é b.md": "# B"})
    run(sys.executable, "-m", "zensical", "build", cwd="p")
    sitemap("dir", "p/site", "--sources", "p/docs")
    assert field("p/site/sitemap.xml", "lastmod") == {
        "": noon("2023-01-05"),
        "guide/%C3%A9%20b/": noon("2024-06-01"),
    }
    assert listed(scan_dir("p")) == paths("p/site/sitemap.xml")


def test_sources_are_matched_by_path_only_when_sure():
    commit(
        "src",
        "2023-01-05",
        dict.fromkeys(["index.rst", "a/b.rst", "dir.md", "both.md", "both.rst"], "Text"),
    )
    write(
        "src/_build",
        pages("index.html", "a/b.html", "dir/index.html", "both.html", "genindex.html"),
    )
    sitemap("dir", "src/_build", "--sources", "src", "--base-url", BASE)
    assert [page for page, day in field("src/_build/sitemap.xml", "lastmod").items() if day] == [
        "",
        "a/b.html",
        "dir/",
    ]


def test_the_content_folder_is_found_inside_a_project():
    commit("p", "2023-01-05", dict.fromkeys(["docs/source/index.rst", "docs/source/a.rst"], "Text"))
    commit("p", "2024-06-01", {"README.md": "Not the home page"})
    write("p/docs/build", pages("index.html", "a.html"))
    sitemap("dir", "p/docs/build", "--sources", "p", "--base-url", BASE)
    assert field("p/docs/build/sitemap.xml", "lastmod") == dict.fromkeys(
        ["", "a.html"], noon("2023-01-05")
    )
