"""A scan of MkDocs sources, held to what MkDocs builds."""

import sys

import pytest

from samples import doc
from sitemap_ssg import scan_dir
from support import BASE, html, listed, run, write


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
markdown_extensions:
  - pymdownx.emoji: {emoji_index: !!python/name:material.extensions.emoji.twemoji }
""",
        "src/blog/index.md": "# Blog",
        "src/blog/posts/a.md": "---\ndate: 2024-03-01\ncategories: [Hot Tea]\n---\n"
        "# Café & *C++*: a v1.2 story\n![](img/p.png)",
        "src/blog/posts/no-title.md": "---\ndate: 2024-01-01\n---\nText\n\n```\n# install it\n```",
        "src/blog/posts/img/p.png": "",
        "src/blog/posts/b.md": doc("B", date="2024-04-02 23:30:00", slug="my-slug"),
        "src/blog/posts/c.md": doc("C", date="2024-04-02", draft="true"),
        "src/sub/page.md": (
            "![a](../img/a.png) <img src='raw.png'> [PDF](f.pdf)\n\n    ![code](no.png)"
        ),
        "src/img/a.png": "",
        "src/sub/f.pdf": "%PDF",
        "src/static.html": html(),
    }
    names = ["index.md", "README.md", "sub/README.md", "Q&A (é) 1.0.md", "x.markdown"]
    names += [".dot.md", "templates/t.md", "a.tmp.md", "wip/a.md"]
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
