"""A scan of Hugo sources, held to what Hugo builds."""

import pytest

from samples import MARK, assert_same_urls, doc
from support import BASE, needs, run, write


@needs("hugo")
@pytest.mark.parametrize(
    "config", ["", "uglyURLs = true", "disablePathToLower = true\nremovePathAccents = true"]
)
def test_hugo(config):
    files = {
        "_index.md": doc("Home"),
        "About Us.md": doc("About"),
        "docs/_index.md": doc("Docs", slug="ignored"),
        "docs/My Page (v1.2) & C++.md": doc("P"),
        "docs/Café - É_x.md": doc("P"),
        "docs/a  b--c -d.md": doc("P"),
        "docs/slugged.md": doc("'P'", "+++", slug="'Other Slug'"),
        "docs/moved.md": doc("P", url="/Else/where/"),
        "docs/moved2.md": doc("P", url="plain.html"),
        "docs/moved3.md": doc("P", url="/noslash"),
        "docs/marked.en.md": doc("P"),
        "docs/unpublished.md": doc("P", published="false"),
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
        "notes/2024/_index.md": doc("Year"),
        "notes/2024/My Note.md": doc("N", date="2024-02-03"),
    }
    permalinks = (
        "[permalinks]\nposts = '/:year/:month/:day/:slug/'\n"
        "notes = '/:sections/:monthname/:filename'"
    )
    layouts = dict.fromkeys(
        ["layouts/_default/single.html", "layouts/_default/list.html"], "<p>{{ .Content }}"
    )
    write(
        "p",
        {"config.toml": f"baseURL = '{BASE}'\n{config}\n{permalinks}"}
        | layouts
        | {f"content/{name}": text for name, text in files.items()},
    )
    run("hugo", cwd="p")
    assert_same_urls("p/public", 16)
