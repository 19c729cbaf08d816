"""Source trees, whatever the generator."""

from pathlib import Path

import pytest

from samples import doc
from sitemap_ssg import scan_dir
from support import BASE, paths, reasons, sitemap, write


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
        {"_config.yml": "title: A", "package.json": '{"hexo": {}}', "source/a.md": doc("A")},
        {"_config.yml": "permalink: /:week/:title/", "_posts/2024-01-01-a.md": doc("A")},
    ],
)
def test_no_address_is_guessed_and_no_config_is_run(files):
    assert (
        "scan its output" in sitemap("dir", write("p", files), "--base-url", BASE, status=1).stderr
    )
    assert not list(Path().rglob("ran"))


def test_a_site_that_moved_from_hexo_to_jekyll_is_scanned():
    files = {"_config.yml": "title: A", "package.json": '{"hexo": {}}'}
    write("p", files | {"_posts/2024-01-01-a.md": doc("A")})
    assert [entry.url for entry in scan_dir("p", base_url=BASE)] == [f"{BASE}2024/01/01/a.html"]
