"""Which plugins a Jekyll site has, and which pages those add."""

import posixpath
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

from sitemap_ssg.base import datafile
from sitemap_ssg.base.datafile import as_list, as_mapping, is_false, is_true
from sitemap_ssg.disk.files import MARKDOWN_SUFFIXES

GITHUB_PAGES = "github-pages"
KNOWN = {GITHUB_PAGES, "jemoji"} | {
    f"jekyll-{name}"
    for name in (
        "archives avatar coffeescript commonmark commonmark-ghpages compose default-layout feed "
        "gist github-metadata include-cache last-modified-at mentions optional-front-matter "
        "paginate paginate-v2 readme-index redirect-from relative-links remote-theme "
        "sass-converter seo-tag sitemap titles-from-headings toc watch"
    ).split()
}
_REPOSITORY_FILES = (
    "readme license licence copying code_of_conduct contributing issue_template "
    "pull_request_template"
).split()


def plugins_of(root: Path, config: dict[str, Any]) -> set[str]:
    """The plugins that the config names, and those that Bundler loads from the Gemfile."""
    names = set(map(str, as_list(config.get("plugins") or config.get("gems"))))
    gemfile = root / "Gemfile"
    is_in_group = False
    for line in datafile.read_text(gemfile).splitlines() if gemfile.is_file() else ():
        code = line.partition("#")[0].strip()
        if gem := re.match(r"""gem[ (]*["']([\w.-]+)""", code):
            if is_in_group or "jekyll_plugins" in code or gem[1] == GITHUB_PAGES:
                names.add(gem[1])
        elif code.startswith(("group", "end")):
            is_in_group = "jekyll_plugins" in code
    return names


class BareMarkdown:
    """What plugins make of Markdown with no front matter, which Jekyll itself only copies."""

    def __init__(self, plugins: Collection[str], config: dict[str, Any]) -> None:
        def is_on(name: str) -> bool:
            is_loaded = GITHUB_PAGES in plugins or f"jekyll-{name.replace('_', '-')}" in plugins
            return is_loaded and not is_false(as_mapping(config.get(name)).get("enabled"))

        is_required = is_true(config.get("require_front_matter"))
        self.is_built = is_on("optional_front_matter") and not is_required
        self._has_readme_index = is_on("readme_index")
        self._takes_any_readme = is_true(
            as_mapping(config.get("readme_index")).get("with_frontmatter")
        )
        self._included = as_list(config.get("include"))

    def is_page(self, path: str) -> bool:
        """Whether the file becomes a page under its own name."""
        stem, suffix = posixpath.splitext(posixpath.basename(path).lower())
        is_wanted = stem not in _REPOSITORY_FILES or path in self._included
        return self.is_built and suffix in MARKDOWN_SUFFIXES and is_wanted

    def may_be_index(self, path: str, has_front_matter: bool) -> bool:
        """Whether the file is a README that becomes its folder's page, if the folder has none."""
        stem, suffix = posixpath.splitext(posixpath.basename(path).lower())
        is_taken = self._has_readme_index and (self._takes_any_readme or not has_front_matter)
        return is_taken and stem == "readme" and suffix in MARKDOWN_SUFFIXES
