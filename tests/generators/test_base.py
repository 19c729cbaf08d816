"""What the scans of all generators share: plugins, and settings in unknown forms."""

import json
from contextlib import suppress

import pytest

from samples import doc
from sitemap_ssg import SitemapError, scan_dir
from support import BASE, sitemap, write

PAGES = {
    "docs/a.md": "# A",
    "docs/blog/posts/a.md": doc("A", date="2024-01-01", categories="[x]"),
    "content/p/a.md": doc("A", date="2024-01-01"),
    "content/b.md": "Title: B\nDate: 2024-01-01",
    "content/images/b.pdf": "%PDF",
    "_posts/2024-01-01-a.md": doc("A"),
}


def scan(files, status=0):
    return sitemap("dir", write("p", PAGES | files), "--base-url", BASE, status=status).stderr


@pytest.mark.parametrize(
    ("name", "text", "known"),
    [
        ("mkdocs.yml", "plugins: [KNOWN, OTHER]", "exclude-search"),
        ("mkdocs.yml", "plugins: [KNOWN, group: {enabled: true, plugins: [OTHER]}]", "minify"),
        ("pelicanconf.py", "PLUGINS = ['KNOWN', 'pelican.plugins.OTHER']", "i18n_subsites"),
        ("_config.yml", "plugins: [KNOWN, OTHER]", "jekyll-feed"),
        ("Gemfile", "group :jekyll_plugins do\n  gem 'OTHER'\nend\ngem 'KNOWN'", "webrick"),
    ],
)
def test_an_unknown_plugin_is_named(name, text, known):
    write("p", {"_config.yml": ""} if name == "Gemfile" else {})
    text = text.replace("KNOWN", known)
    said = scan({name: text.replace("OTHER", "sparkle")})
    assert "moves pages: sparkle\n" in said
    assert known not in said
    assert "permalinks plugin may move" in scan({name: text.replace("OTHER", "permalinks")}, 1)


def test_a_config_speaks_for_its_content_folder_and_not_for_one_beside_it():
    config = f"site_url: {BASE}\nuse_directory_urls: false"
    write("p", {"mkdocs.yml": config, "docs/a.md": "# A", "notes/b.md": "# B"})
    assert [entry.url for entry in scan_dir("p/docs")] == [BASE + "a.html"]
    assert [entry.url for entry in scan_dir("p/notes", BASE)] == [BASE + "b/"]


@pytest.mark.parametrize(
    ("files", "named"),
    [
        ({"mkdocs.yml": "hooks: [mine.py]"}, "mine.py"),
        ({"pelicanconf.py": "PLUGINS = find()"}, "PLUGINS"),
        ({"_config.yml": "", "_plugins/mine.rb": ""}, "mine.rb"),
    ],
)
def test_the_sites_own_code_is_named(files, named):
    assert f"moves pages: {named}" in scan(files)


def test_a_fault_of_ours_is_not_blamed_on_the_config(monkeypatch):
    monkeypatch.setattr("sitemap_ssg.generators.mkdocs.url_of_source", None)
    with pytest.raises(TypeError):
        scan_dir(write("p", PAGES | {"mkdocs.yml": ""}), BASE)


@pytest.mark.parametrize(
    ("files", "named"),
    [
        ({"hugo.toml": "ignoreFiles = ['(']"}, "ignoreFiles"),
        ({"pelicanconf.py": "ARTICLE_URL = '{slug'"}, "ARTICLE_URL"),
        ({"pelicanconf.py": "SLUG_REGEX_SUBSTITUTIONS = [1]"}, "SLUG_REGEX_SUBSTITUTIONS"),
        (
            {"mkdocs.yml": "plugins: [blog: {post_url_max_categories: x}]"},
            "post_url_max_categories",
        ),
    ],
)
def test_a_setting_in_an_unknown_form_is_named(files, named):
    assert f"{named} in {next(iter(files))}" in scan(files, 1)


SETTINGS = {
    "mkdocs.yml": "docs_dir site_url exclude_docs draft_docs plugins hooks INHERIT",
    "blog": "blog_dir post_dir post_url_format post_url_date_format post_slugify_separator",
    "hugo.json": "languages contentDir staticDir timeZone ignoreFiles module permalinks cascade "
    "frontmatter uglyURLs disableKinds outputFormats defaultContentLanguage",
    "_config.yml": "source collections collections_dir permalink plugins plugins_dir include "
    "exclude defaults timezone readme_index",
    "pelicanconf.py": "PATH TIMEZONE EXTRA_PATH_METADATA IGNORE_FILES READERS STATIC_PATHS PLUGINS "
    "STATIC_SAVE_AS PAGE_PATHS ARTICLE_PATHS ARTICLE_EXCLUDES DEFAULT_METADATA FILENAME_METADATA "
    "PATH_METADATA ARTICLE_URL ARTICLE_SAVE_AS SLUG_REGEX_SUBSTITUTIONS",
}
ODD = [
    0,
    7,
    "",
    "!",
    "({\\",
    "a\0",
    [],
    [7],
    [["a", "\\9"]],
    [{"a": 7}],
    {"date": 7},
    {"b.md": {"url": 7}},
]


@pytest.mark.parametrize("kind", SETTINGS)
def test_no_value_of_a_setting_gives_a_raw_error(kind):
    write("p", PAGES)
    for name in SETTINGS[kind].split():
        for value in ODD:
            config = {"plugins": [{"blog": {name: value}}]} if kind == "blog" else {name: value}
            text = f"{name} = {value!r}" if kind.endswith(".py") else json.dumps(config)
            with suppress(SitemapError):
                scan_dir(write("p", {kind.replace("blog", "mkdocs.yml"): text}), BASE)
