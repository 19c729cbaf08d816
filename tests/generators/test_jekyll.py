"""A scan of Jekyll sources, held to what Jekyll builds."""

import pytest

from samples import MARK, assert_same_urls, doc
from sitemap_ssg import scan_dir
from support import BASE, listed, needs, reasons, run, sitemap, unavailable, write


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
defaults:
  - {{scope: {{path: wip, type: posts}}, values: {{published: false}}}}
  - {{scope: {{path: later/}}, values: {{published: false}}}}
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
        "later/_posts/2024-01-01-a.md": doc("T"),
        "plain.md": MARK,
        "static.html": MARK,
    }
    write("p", {"_config.yml": config} | files)
    run("jekyll", "build", cwd="p", LC_ALL="C.UTF-8")
    assert_same_urls("p/_site", 13)


@needs("jekyll")
@pytest.mark.parametrize("folder", ["", "c"])
def test_which_files_a_default_covers(folder):
    config = f"url: {BASE}\ncollections_dir: '{folder}'\ncollections: {{n: {{output: true}}}}\n"
    config += "defaults:\n"
    for scope in ("later/", "wip", "/root", ".", "_n/a", "c/_n/b"):
        config += f"  - {{scope: {{path: '{scope}'}}, values: {{published: false}}}}\n"
    for scope in ("old", "g/*/x", "h/**.md", "k/**/z*.md", "/*"):
        config += f"  - {{scope: {{path: '{scope}'}}, values: {{permalink: '/moved/:path/'}}}}\n"
    pages = (
        "index later/a older/a g/1/x/a g/1/xy/a g/2/xy/a g/1/2/x/a h/a h/s/a k/z k/a/b/z".split()
    )
    posts = [f"{name}/_posts/2020-01-01-a" for name in ("later", "laterx", "wipe", "root")]
    files = pages + [f"{folder or '.'}/{name}" for name in (*posts, "_n/ab", "_n/b", "_n/c")]
    write("p", {"_config.yml": config} | {f"{name}.md": doc("T") for name in files})
    run("jekyll", "build", cwd="p")
    assert_same_urls("p/_site", 14)


@pytest.mark.slow
@needs("jekyll")
@pytest.mark.parametrize("config", ["", "show_drafts: true\nunpublished: true"])
def test_dates_in_urls(config):
    typed = [
        "2020-01-02 05:00:00",
        "2020-01-02T05:00:00.5",
        "'2020-01-02 05:00:00'",
        "2020-01-02 05:00",
        "2020-01-02 05:00:00 UTC",
        "2020-01-02",
    ]
    files = {f"_posts/2020-01-01-p{n}.md": doc("T", date=text) for n, text in enumerate(typed)}
    files |= dict.fromkeys(["_posts/24-03-01-a.md", "_posts/99-3-1-b.md", "_drafts/c.md"], doc("T"))
    files["_posts/2020-01-01-off.md"] = doc("T", published="false")
    write("p", {"_config.yml": f"url: {BASE}\ntimezone: America/Los_Angeles\n{config}"} | files)
    run("jekyll", "build", cwd="p")
    assert_same_urls("p/_site", 8)


BARE = dict.fromkeys(
    "README.md LICENSE.md a.md d/README.md e/README.md e/index.md _hidden/b.md".split(), MARK
) | {"f/README.md": doc("F")}


@pytest.mark.slow
@needs("jekyll")
@pytest.mark.parametrize(
    "config",
    [
        "",
        "include: [LICENSE.md]\nreadme_index: {with_frontmatter: true}",
        "optional_front_matter: {enabled: false}",
    ],
)
def test_markdown_with_no_front_matter(config):
    plugins = ["jekyll-optional-front-matter", "jekyll-readme-index"]
    if not set(plugins) <= set(run("gem", "list", "--local", "--no-versions").split()):
        unavailable(f"{' or '.join(plugins)} is not installed")
    write("p", {"_config.yml": f"url: {BASE}\nplugins: {plugins}\n{config}"} | BARE)
    run("jekyll", "build", cwd="p")
    assert_same_urls("p/_site", 4)


def test_the_github_pages_gem():
    future = {"_posts/2999-01-01-p.md": doc("P")}
    write("p", {"_config.yml": f"url: {BASE}", "Gemfile": "# gem 'github-pages'"} | BARE | future)
    assert "no front matter" in sitemap("dir", "p").stderr
    assert listed(scan_dir("p")) == ["f/README.html"]
    assert reasons(scan_dir("p")) == {"2999/01/01/p.html": "draft"}
    write("p", {"Gemfile": 'gem "github-pages", group: :jekyll_plugins'})
    expected = ["", "2999/01/01/p.html", "a.html", "d/", "e/", "f/README.html"]
    assert listed(scan_dir("p")) == expected
