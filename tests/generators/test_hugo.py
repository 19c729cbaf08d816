"""A scan of Hugo sources, held to what Hugo builds."""

import os
import re
import shutil

import pytest

from samples import MARK, assert_same_urls, doc
from sitemap_ssg import scan_dir
from support import BASE, listed, reasons, run, sitemap, write

HUGO = os.environ.get("SITEMAP_TEST_HUGO") or shutil.which("hugo")
needs_hugo = pytest.mark.requires(bool(HUGO), reason="hugo is not installed")


def build(config, files):
    """Build a project that names the release of the Hugo that is here, as a deployed one does."""
    release = re.search(r"v(0\.\d+\.\d+)", run(HUGO, "version"))[1]
    layouts = ["layouts/_default/single.html", "layouts/_default/list.html"]
    write(
        "p",
        {"config.toml": f"baseURL = '{BASE}'\n{config}"}
        | {"netlify.toml": f"[build.environment]\nHUGO_VERSION = '{release}'"}
        | dict.fromkeys(layouts, "<!DOCTYPE html><title>{{ .RelPermalink }}</title>{{ .Content }}")
        | {f"content/{name}": text for name, text in files.items()},
    )
    run(HUGO, cwd="p")


@needs_hugo
@pytest.mark.parametrize(
    "config",
    [
        "",
        "uglyURLs = true",
        "disablePathToLower = true\nremovePathAccents = true",
        "buildDrafts = true",
    ],
)
def test_hugo(config):
    files = {
        "_index.md": doc("Home"),
        "About Us.md": doc("About"),
        "docs/_index.md": doc("Docs", slug="ignored"),
        "docs/My Page (v1.2) & C++.md": doc("P"),
        "docs/Café - É_x.md": doc("P"),
        "docs/a  b--c -d.md": doc("P"),
        "docs/Setup - Linux.md": doc("P"),
        "Tea - Time/_index.md": doc("T"),
        "Tea - Time/A - B/index.md": doc("P"),
        "docs/spaced.md": doc("P", slug="'Setup - Mac'"),
        "docs/gone.md": doc("G", unpublishdate="2001-01-01"),
        "docs/staying.md": doc("G", unpublishdate="2999-01-01"),
        "unready/_index.md": doc("U", draft="true"),
        "unready/child.md": doc("C"),
        "posts/plus.md": doc("C++ tips - a+b", date="2024-04-03"),
        "docs/slugged.md": doc("'P'", "+++", slug="'Other Slug'"),
        "docs/moved.md": doc("P", url="/Else/where/"),
        "docs/moved2.md": doc("P", url="plain.html"),
        "docs/moved3.md": doc("P", url="/noslash"),
        "docs/marked.en.md": doc("P"),
        "docs/json.md": '{"title": "J"}\n' + MARK,
        "docs/bundle/index.md": doc("B", slug="bundled"),
        "docs/bundle/sibling.md": doc("S"),
        "docs/headless/index.md": doc("H", headless="true"),
        "docs/draft.md": doc("'D'", "+++", draft="true"),
        "docs/future.md": doc("F", date="2999-01-01"),
        "docs/expired.md": doc("E", expiryDate="2001-01-01"),
        "secret/_index.md": doc("S", cascade="{draft: true}"),
        "secret/inner.md": doc("I"),
        "posts/a.md": doc("'Hello, World! It\u2019s A/B #1?'", date="2024-03-01T23:30:00-05:00"),
        "posts/b.md": doc("B", date="2024-04-02", slug="Own Slug"),
        "posts/deep/c/index.md": doc("Deep é", publishDate="2023-01-02"),
        "notes/Big Ideas/_index.md": doc("Ideas"),
        "notes/Big Ideas/one.md": doc("One", date="2024-02-04"),
        "notes/2024/_index.md": doc("Year"),
        "notes/2024/My Note.md": doc("My Note", date="2024-02-03"),
    }
    permalinks = (
        "[permalinks]\nposts = '/:year/:month/:day/:slug/'\nnotes = '/:sections/:monthname/:title'"
    )
    build(f"{config}\n{permalinks}", files)
    assert_same_urls("p/public", 22)


@needs_hugo
@pytest.mark.parametrize(
    "keys",
    [
        "",
        "date = ['created', 'date']",
        "date = ['Created', ':default']\nexpiryDate = ['until']",
        "publishDate = ['created']",
    ],
)
def test_the_keys_that_hold_dates(keys):
    files = {
        "p/both.md": doc("Both", created="2020-01-01", date="2021-01-01"),
        "p/plain.md": doc("Plain", date="2016-01-01"),
        "p/later.md": doc("Later", created="2020-01-01", date="2999-01-01"),
        "p/until.md": doc("Until", date="2020-01-01", until="2021-01-01"),
        "q/early.md": doc("Early", created="2999-01-01", date="2020-01-01"),
    }
    build(f"[frontmatter]\n{keys}\n[permalinks]\np = '/:year/:title/'", files)
    assert_same_urls("p/public", 3)


@pytest.mark.parametrize(
    ("pin", "is_old"),
    [
        ({}, False),
        ({"netlify.toml": "# HUGO_VERSION = '0.111.3'"}, False),
        ({"package.json": '{"devDependencies": {"hugo-bin": "0.111.0"}}'}, False),
        ({".github/workflows/site.yml": "with:\n  hugo-version: '0.111.3'"}, True),
        ({".tool-versions": "hugo extended_0.111.3"}, True),
    ],
)
def test_the_current_hugo_counts_unless_the_project_names_another(pin, is_old):
    files = {"content/s/_index.md": doc("S"), "content/s/A - B.md": doc("P")}
    write("p", {"hugo.toml": f"baseURL = '{BASE}'\nuglyURLs = true"} | files | pin)
    assert listed(scan_dir("p")) == (["s.html", "s/a-b.html"] if is_old else ["s/", "s/a---b.html"])
    assert ("Hugo 0.111" in sitemap("dir", "p").stderr) == is_old


def test_a_page_that_a_flag_would_build_has_its_url():
    files = {
        "content/p/a.md": doc("A", date="2999-01-01"),
        "content/p/b.md": doc("B", date="2020-01-01", draft="true"),
        "content/p/d.md": doc("D", date="2020-01-01", published="false"),
        "content/p/c.md": doc("C", date="2020-01-01", unpublishdate="2021-01-01"),
    }
    write("p", {"hugo.toml": "[permalinks]\np = '/:year/:title/'"} | files)
    assert reasons(scan_dir("p", BASE)) == dict.fromkeys(
        ["2999/a/", "2020/b/", "2020/c/", "2020/d/"], "draft"
    )
