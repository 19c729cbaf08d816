"""MkDocs, properdocs and Zensical, with Material's blog. Plain Markdown follows their rules."""

import os
import posixpath
import re
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

from sitemap_ssg.base import datafile
from sitemap_ssg.base.datafile import as_list, as_mapping, is_false, is_true, lower_keys
from sitemap_ssg.disk.files import MARKDOWN_SUFFIXES, File
from sitemap_ssg.disk.loader import Loader
from sitemap_ssg.errors import SitemapError
from sitemap_ssg.extract.markdown import SOURCE_ROOT, Dialect, Header, Rendering
from sitemap_ssg.generators.base import (
    CannotFollowError,
    Generator,
    Source,
    folder_of,
    merged,
    with_headers,
)
from sitemap_ssg.generators.profile import Profile
from sitemap_ssg.model.page import Objection
from sitemap_ssg.model.reasons import Reason

_DIALECT = Dialect(has_json=False, has_key_lines=True)
_PLUGINS_THAT_MOVE_PAGES = ("simple", "projects", "pub-meta", "pub-blog")
_KNOWN_PLUGINS = (
    "autorefs awesome-nav awesome-pages blog exclude-search git-authors git-committers "
    "git-revision-date git-revision-date-localized glightbox include-markdown info literate-nav "
    "macros markdown-exec mermaid2 meta mike minify mkdocstrings offline optimize privacy "
    "redirects rss search section-index sitemap social table-reader tags typeset"
).split()
_DATE_FIELDS = {"yyyy": "%Y", "y": "%Y", "yy": "%y", "MM": "%m", "dd": "%d"}


class MkDocs(Generator):
    """Works out a MkDocs site's URLs from its config. With no config, reads plain Markdown."""

    name = "MkDocs"

    def __init__(self, root: Path, config: Path | None) -> None:
        super().__init__(root, config)
        self.config = _load(config) if config else {"docs_dir": "."}
        if config is None:
            self.name = "Markdown"
        elif config.suffix == ".toml":
            self.name = "Zensical"
        self.base_url = self.config.get("site_url")
        self.content = root / str(self.setting("docs_dir", "docs"))
        self.robots_file = self.content / "robots.txt"
        self.published = (self.content,) if config else ()
        self._plugins = list(_enabled_plugins(self.config.get("plugins")))
        self._blogs = [_Blog(self, options) for name, options in self._plugins if name == "blog"]

    def sources(self, loader: Loader) -> Iterator[Source]:
        """The Markdown pages, with blog posts at their final URLs, then the copied files."""
        names = {name for name, _ in self._plugins}
        self.check_plugins(names, _KNOWN_PLUGINS, _PLUGINS_THAT_MOVE_PAGES)
        self.note_unseen(map(str, as_list(self.config.get("hooks"))))
        is_flat = is_false(self.setting("use_directory_urls")) or "offline" in names
        is_excluded = self._globs("exclude_docs", "/templates/")
        is_draft = self._globs("draft_docs")
        files = [
            file for file in self.files(self.content, _is_not_docs) if not is_excluded(file.path)
        ]
        paths = {file.path for file in files}
        markdown = [
            file
            for file in files
            if file.path.endswith(MARKDOWN_SUFFIXES) and not _is_shadowed(file.path, paths)
        ]
        redirects = [
            as_mapping(options.get("redirect_maps"))
            for name, options in self._plugins
            if name == "redirects"
        ]
        for file, header in with_headers(markdown, _DIALECT, loader):
            metadata = header.metadata
            if "meta" in names:
                metadata = merged(self._folder_metadata(file.path), metadata)
            path = file.path
            objection: Objection | None = None
            if is_draft(path):
                objection = Reason.DRAFT, "in draft_docs"
            if blog := next((blog for blog in self._blogs if path.startswith(blog.posts)), None):
                path = blog.place(file, header, metadata)
                if blog.is_draft(metadata):
                    objection = Reason.DRAFT, "a draft post"
            if any(file.path in moved for moved in redirects):
                objection = Reason.REDIRECT, "in redirect_maps"
            link_prefix = SOURCE_ROOT + quote(folder_of(file.path), errors="surrogateescape")
            rendering = Rendering(_DIALECT, link_prefix=link_prefix)
            url = url_of_source(path, is_flat)
            yield Source(file.location, file.path, url, metadata, rendering, objection)
        yield from self.copies(file for file in files if not is_draft(file.path))

    def copied_to(self, path: str) -> str:
        """A file among a blog's posts moves to the blog's folder; others keep their path."""
        for blog in self._blogs:
            if path.startswith(blog.posts):
                return blog.folder + path.removeprefix(blog.posts)
        return path

    def _globs(self, name: str, *defaults: str) -> Callable[[str], bool]:
        """A test of whether a path matches the setting `name`, which is written like .gitignore."""
        from pathspec import GitIgnoreSpec

        lines = "\n".join(map(str, as_list(self.setting(name)))).splitlines()
        try:
            return GitIgnoreSpec.from_lines([*defaults, *lines]).match_file
        except (ValueError, re.error) as error:
            raise self.unknown_form(name) from error

    def _folder_metadata(self, path: str) -> dict[str, Any]:
        """The defaults that Material's meta plugin gives a page, from each `.meta.yml` above it."""
        metadata: dict[str, Any] = {}
        for folder in reversed(Path(path).parents):
            if (file := self.content / folder / ".meta.yml").is_file():
                values = lower_keys(as_mapping(datafile.load(file, foreign=True)))
                metadata = merged(metadata, values)
        return metadata


class _Blog:
    """Material's blog plugin."""

    def __init__(self, site: MkDocs, options: dict[str, Any]) -> None:
        self._site, self._options = site, options
        folder = str(self._option("blog_dir", "blog"))
        self.folder = _as_folder(folder)
        self.posts = _as_folder(
            str(self._option("post_dir", "{blog}/posts")).replace("{blog}", folder)
        )

    def _option(self, name: str, default: Any = None) -> Any:
        return self._site.setting(name, default, self._options)

    def is_draft(self, metadata: dict[str, Any]) -> bool:
        if metadata.get("draft") is None and is_true(self._option("draft_if_future_date")):
            return bool(self._site.is_after_now(_created(metadata)))
        return is_true(metadata.get("draft"))

    def place(self, file: File, header: Header, metadata: dict[str, Any]) -> str:
        """The path that the post would have as an ordinary page."""
        created = self._site.moment(_created(metadata), file)

        def date_field(match: re.Match[str]) -> str:
            if match[0] not in _DATE_FIELDS:
                raise CannotFollowError(f"post_url_date_format holds {match[0]}")
            return created.strftime(_DATE_FIELDS[match[0]])

        stem = posixpath.splitext(posixpath.basename(file.path))[0]
        title = metadata.get("title") or header.heading or stem.replace("-", " ").replace("_", " ")
        most_categories = str(self._option("post_url_max_categories", 1))
        if not re.fullmatch(r"\d{1,9}", most_categories):
            raise self._site.unknown_form("post_url_max_categories")
        categories = as_list(metadata.get("categories"))[: int(most_categories)]
        pattern = str(self._option("post_url_format", "{date}/{slug}"))
        # A field is worked out only if the pattern has it, since its options may be unreadable.
        fields: dict[str, Callable[[], object]] = {
            "categories": lambda: "/".join(self._slug("categories", name) for name in categories),
            "date": lambda: re.sub(
                r"([a-zA-Z])\1*",
                date_field,
                self._option("post_url_date_format", "yyyy/MM/dd") or "",
            ),
            "file": lambda: stem,
            "slug": lambda: metadata.get("slug") or self._slug("post", title),
        }
        path = re.sub(
            r"\{(categories|date|file|slug)\}", lambda match: str(fields[match[1]]()), pattern
        )
        return f"{self.folder}{posixpath.normpath(path.strip('/'))}.md"

    def _slug(self, kind: str, text: object) -> str:
        self._option(f"{kind}_slugify")  # Raises if the site has a function of its own.
        plain = re.sub(r"</?[^>]*>", "", unicodedata.normalize("NFC", str(text))).strip().lower()
        separator = self._option(f"{kind}_slugify_separator", "-")
        return re.sub(r"[^\w\- ]", "", plain).replace(" ", separator or "")


def _load(config: Path, inherited_by: tuple[Path, ...] = ()) -> dict[str, Any]:
    if config.resolve() in inherited_by:
        raise SitemapError(f"{config} inherits from itself")
    values = as_mapping(datafile.load(config, foreign=True, tags=(("!ENV", _from_environment),)))
    if config.suffix == ".toml":
        return as_mapping(values.get("project", values))
    if parent := values.get("INHERIT"):
        if not isinstance(parent, str) or "\0" in parent:
            raise CannotFollowError(f"INHERIT in {config.name} is no file's name")
        return merged(_load(config.parent / str(parent), (*inherited_by, config.resolve())), values)
    return values


def _enabled_plugins(plugins: object) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each plugin that is on, with its options. `material/blog` is named `blog`."""
    for item in as_list(plugins):
        options_of = item if isinstance(item, dict) else {str(item): None}
        for full_name, written in options_of.items():
            name, options = str(full_name).rpartition("/")[2], as_mapping(written)
            if name == "group":  # Material's group plugin is off unless it is turned on.
                if is_true(options.get("enabled")):
                    yield from _enabled_plugins(options.get("plugins"))
            elif not is_false(options.get("enabled")):
                yield name, options


def _created(metadata: dict[str, Any]) -> object:
    return as_mapping(metadata.get("date")).get("created") or metadata.get("date")


def _as_folder(path: str) -> str:
    return (posixpath.normpath(path) + "/").removeprefix("./")


def _is_not_docs(folder: str) -> bool:
    return folder.endswith(("node_modules/", "site-packages/"))


def _is_shadowed(path: str, paths: set[str]) -> bool:
    """Whether the file is a README.md with an index.md beside it, which MkDocs leaves out."""
    index = path.removesuffix("README.md") + "index.md"
    return posixpath.basename(path) == "README.md" and index in paths


def url_of_source(path: str, is_flat: bool) -> str:
    """The address of a Markdown file's page. `is_flat` says that `use_directory_urls` is off."""
    folder, stem = folder_of(path), posixpath.splitext(posixpath.basename(path))[0]
    stem = "index" if stem == "README" else stem
    if is_flat:
        address = f"{folder}{stem}.html"
    elif stem == "index":
        address = folder
    else:
        address = f"{folder}{stem}/"
    return quote(address, errors="surrogateescape")


def _from_environment(value: object) -> object:
    """What `!ENV NAME` and `!ENV [NAME, OTHER, default]` stand for."""
    names = as_list(value)
    default = names.pop() if len(names) > 1 else None
    return next((os.environ[name] for name in map(str, names) if name in os.environ), default)


PROFILE = Profile(
    name="MkDocs",
    theme_parts=".git-revision-date-localized-plugin",
    configs=("zensical.toml", "properdocs.yml", "mkdocs.yml", "mkdocs.yaml"),
    url_rules=MkDocs,
)
