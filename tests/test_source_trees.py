"""Source scans, each held to what the real generator builds."""

import re
import sys
from pathlib import Path

import pytest

from sitemap_ssg import scan_dir
from sitemap_ssg.base.urls import decoded
from support import (
    BASE,
    PELICAN_PYTHON,
    commit,
    field,
    html,
    listed,
    needs,
    needs_pelican,
    noon,
    paths,
    reasons,
    run,
    sitemap,
    write,
)

MARK = "Written-by-hand"


def doc(title="", fence="---", **fields):
    lines = [
        f"{key}{':' if fence == '---' else ' ='} {value}"
        for key, value in ({"title": title} | fields).items()
        if value
    ]
    return "\n".join([fence, *lines, fence, "", MARK])


def assert_same_urls(output, least):
    """The built pages that hold a source's text are its content pages."""
    built = scan_dir(output, BASE, orphans=True)
    sources = {page.url: page.source for page in built._run.site.pages}
    expected = [
        url
        for url, source in sources.items()
        if MARK in Path(output, source).read_text(encoding="utf-8")
    ]
    scanned = scan_dir("p")
    assert sorted(decoded(entry.url) for entry in scanned) == sorted(map(decoded, expected))
    assert len(scanned) >= least


@pytest.mark.parametrize("directory_urls", ["true", "false"])
def test_mkdocs(directory_urls):
    files = {
        "base.yml": f"site_url: !ENV [UNSET_NAME, '{BASE}']\nuse_directory_urls: {directory_urls}",
        "mkdocs.yml": """
INHERIT: base.yml
site_name: T
docs_dir: src
theme: {name: material, font: false}
exclude_docs: "*.tmp.md"
draft_docs: wip/
plugins:
  - blog:
      post_url_format: "{date}/{categories}/{slug}"
      post_url_date_format: yyyy/MM
      archive: false
      categories: false
markdown_extensions: [pymdownx.emoji: {emoji_index: !!python/name:material.extensions.emoji.twemoji }]
""",
        "src/blog/index.md": "# Blog",
        "src/blog/posts/a.md": "---\ndate: 2024-03-01\ncategories: [Hot Tea]\n---\n"
        "# Café & *C++*: a v1.2 story\n![](img/p.png)",
        "src/blog/posts/no-title.md": "---\ndate: 2024-01-01\n---\nText\n\n```\n# install it\n```",
        "src/blog/posts/img/p.png": "",
        "src/blog/posts/b.md": doc("B", date="2024-04-02 23:30:00", slug="my-slug"),
        "src/blog/posts/c.md": doc("C", date="2024-04-02", draft="true"),
        "src/sub/page.md": "![a](../img/a.png) <img src='raw.png'> [PDF](f.pdf)\n\n    ![code](no.png)",
        "src/img/a.png": "",
        "src/sub/f.pdf": "%PDF",
        "src/static.html": html(),
    }
    names = [
        "index.md",
        "README.md",
        "sub/README.md",
        "Q&A (é) 1.0.md",
        "x.markdown",
        ".dot.md",
        "templates/t.md",
        "a.tmp.md",
        "wip/a.md",
    ]
    write("p", files | {f"src/{name}": doc("T", draft="true") for name in names})
    run(sys.executable, "-m", "mkdocs", "build", cwd="p")
    scanned, built = scan_dir("p"), scan_dir("p/site", orphans=True)
    assert listed(scanned) == listed(built)
    assert len(scanned) == 11
    posts_and_pages = [
        (one, other)
        for one, other in zip(scanned, built, strict=True)
        if "blog/" not in one.url or "2024" in one.url
    ]
    assert all(one.images == other.images for one, other in posts_and_pages)
    assert sum(len(entry.images) for entry in scanned) == 3


@needs_pelican
@pytest.mark.parametrize("pattern", [None, "{category}/{date:%Y}/{date:%b}/{author}/{slug}/"])
def test_pelican(pattern):
    def post(title, **fields):
        return (
            "".join(
                f"{key}: {value}\n"
                for key, value in ({"Title": title, "Date": "2024-03-01 23:00"} | fields).items()
                if value
            )
            + f"\n{MARK}"
        )

    config = "import os\nPLUGINS = []\nSITEURL = ''\nPATH = 'content'\nTIMEZONE = 'Asia/Tokyo'\nAUTHOR = 'Zoë Q'\n"
    config += "THEME = 'simple'\nSUMMARY_MAX_LENGTH = 0\nSITENAME = os.getcwd()\n"
    config += (
        f"ARTICLE_URL = {pattern!r}\nARTICLE_SAVE_AS = ARTICLE_URL + 'index.html'\n"
        if pattern
        else ""
    )
    files = {
        "a.md": post("Straße & <b>Café</b>: C++ — it\u2019s 100%!"),
        "Sub Folder/b.md": post("Привет しっ 日本語 😀"),
        "c.md": post("C", Slug="Own_Slug", Category="Hot Tea", Authors="A B, C D"),
        "c-fr.md": post("C fr", Slug="Own_Slug", Lang="fr"),
        "d.md": post("D", URL="custom/d/", Save_as="custom/d/index.html"),
        "2023-05-06-named.md": post("Named", Date=None),
        "e.rst": f"Rest é title\n############\n\n:date: 2024-01-02\n:tags: x\n\n{MARK}",
        "f.html": f'<head><title>In HTML</title><meta name="date" content="2024-01-03"></head><body>{MARK}</body>',
        "draft.md": post("Draft", Status="draft", Date=None),
        "hidden.md": post("Hidden", Status="Hidden").replace(MARK, ""),
        "pages/about.md": post("About Us", Date=None),
        "pages/cv.md": post("CV", Save_as="cv.html"),
    }
    publish = (
        f"import sys\nsys.path.append('.')\nfrom pelicanconf import *\nSITEURL = '{BASE[:-1]}'"
    )
    write(
        "p",
        {"pelicanconf.py": config, "publishconf.py": publish}
        | {f"content/{name}": text for name, text in files.items()},
    )
    write("p", {"content/draft.md": files["draft.md"].replace(MARK, "")})
    run(PELICAN_PYTHON, "-m", "pelican", "-s", "publishconf.py", cwd="p")
    assert_same_urls("p/output", 10)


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
    permalinks = "[permalinks]\nposts = '/:year/:month/:day/:slug/'\nnotes = '/:sections/:monthname/:filename'"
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


@needs("jekyll")
@pytest.mark.parametrize("permalink", ["date", "pretty", "/blog/:year/:short_month/:i_day/:slug/"])
def test_jekyll(permalink):
    config = f"""
url: {BASE[:-1]}
permalink: {permalink}
timezone: Asia/Tokyo
exclude: [skipped.md, notes/]
collections: {{guides: {{output: true}}, bits: {{}}, recipes: {{output: true, permalink: /r/:name/}}}}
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
        dict.fromkeys(
            ["index.html", "a/b.html", "dir/index.html", "both.html", "genindex.html"], html()
        ),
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
    write("p/docs/build", dict.fromkeys(["index.html", "a.html"], html()))
    sitemap("dir", "p/docs/build", "--sources", "p", "--base-url", BASE)
    assert field("p/docs/build/sitemap.xml", "lastmod") == dict.fromkeys(
        ["", "a.html"], noon("2023-01-05")
    )


def test_plain_markdown_and_kind():
    write(
        "p",
        {
            "README.md": "# Hi",
            "a.md": "\ufeff---\r\nSitemap: No\r\n---\r\n",
            "b.md": "---\n\nAfter a rule",
            "robots.txt": f"Sitemap: {BASE}s.xml",
        },
    )
    summary = sitemap("dir", "p").stderr
    assert "source tree" in summary
    assert "tags and archives" in summary
    assert paths("sitemap.xml") == ["", "b/"]
    assert reasons(scan_dir("p", exclude="b.md")) == {"a/": "opt-out", "b/": "excluded"}
    assert "no pages" in sitemap("dir", "p", "--kind", "build", status=1).stderr


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("---\ntitle: a\ndraft: [true\n---\n", 4),
        ("---\ntitle: a: b\n---", 2),
        ("---\ndraft: true\n", 1),
        ("+++\na = 1\nb = \n+++", 3),
        ("---\ndraft:true\n---", 2),
    ],
)
def test_broken_front_matter_names_the_file_and_line(text, line):
    message = sitemap("dir", write("p", {"a.md": text}), "--base-url", BASE, status=1).stderr
    assert re.search(rf"a\.md, line {line}: ", message)


@pytest.mark.parametrize(
    "files",
    [
        {
            "pelicanconf.py": "open('ran', 'w')\nARTICLE_URL = make_url()",
            "content/a.md": "Title: A\nDate: 2024-01-01",
        },
        {"pelicanconf.py": "if True:\n    PAGE_SAVE_AS = 'x'", "content/pages/a.md": "Title: A"},
        {"mkdocs.yml": "use_directory_urls: !!python/object/apply:os.mkdir [ran]", "docs/a.md": ""},
        {"hugo.toml": "ignoreFiles = ['(']", "content/a.md": ""},
        {"mkdocs.yml": "plugins: [i18n]", "docs/a.md": ""},
        {"hugo.toml": "[languages.en]\n[languages.fr]", "content/a.md": ""},
        {"hugo.toml": "[permalinks]\np = '/:unknown/'", "content/p/a.md": doc("A")},
        {"_config.yml": "permalink: /:week/:title/", "_posts/2024-01-01-a.md": doc("A")},
    ],
)
def test_no_address_is_guessed_and_no_config_is_run(files):
    assert (
        "scan its output" in sitemap("dir", write("p", files), "--base-url", BASE, status=1).stderr
    )
    assert not list(Path().rglob("ran"))
