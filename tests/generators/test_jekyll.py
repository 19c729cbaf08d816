"""A scan of Jekyll sources, held to what Jekyll builds."""

import pytest

from samples import MARK, assert_same_urls, doc
from support import BASE, needs, run, write


@needs("jekyll")
@pytest.mark.parametrize("permalink", ["date", "pretty", "/blog/:year/:short_month/:i_day/:slug/"])
def test_jekyll(permalink):
    config = f"""
url: {BASE[:-1]}
permalink: {permalink}
timezone: Asia/Tokyo
exclude: [skipped.md, notes/]
collections:
  guides: {{output: true}}
  bits: {{}}
  recipes: {{output: true, permalink: /r/:name/}}
defaults: [{{scope: {{path: wip, type: posts}}, values: {{published: false}}}}]
"""
    files = dict.fromkeys(
        "index.md|About Us é.md|docs/index.html|docs/page.markdown|skipped.md|notes/a.md|"
        "wip/_posts/2024-01-01-a.md|_hidden/a.md|_drafts/d.md|_guides/sub/My Guide.md"
        "|_bits/b.md|_recipes/Hot Tea.md|_posts/undated.md|_posts/2024-03-01-Hello, Wörld & C++.md|"
        "tea/_posts/sub/2024-1-2-short.md|_posts/2999-01-01-future.md".split("|"),
        doc("T"),
    ) | {
        "_posts/2024-03-02-zoned.md": doc(
            "T", date="2024-03-02 23:30:00 -0500", categories="One Two"
        ),
        "_posts/2024-03-03-listed.md": doc("T", categories="[Hot Tea, é]", slug="Own Slug"),
        "_posts/2024-03-04-off.md": doc("T", published="false"),
        "_posts/2024-03-05-bare.md": MARK,
        "_posts/2024-03-06-both.md": doc(
            "T", category="One", categories="[two]", Permalink="/ignored/"
        ),
        "skipped.md.html": MARK,
        "late.md": "\n" + doc("T"),
        "_guides/static.html": MARK,
        "moved.md": doc("T", permalink="/else/where/"),
        "plain.md": MARK,
        "static.html": MARK,
    }
    write("p", {"_config.yml": config} | files)
    run("jekyll", "build", cwd="p", LC_ALL="C.UTF-8")
    assert_same_urls("p/_site", 13)
