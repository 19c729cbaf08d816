"""Pelican."""

import posixpath
import re
import unicodedata
from collections.abc import Callable, Iterator
from datetime import datetime
from fnmatch import fnmatch
from functools import partial
from html import unescape
from pathlib import Path
from string import Formatter
from typing import Any

from sitemap_ssg.base import urls
from sitemap_ssg.base.datafile import Code, as_list, as_mapping, lower_keys
from sitemap_ssg.disk.files import File
from sitemap_ssg.disk.loader import Loader
from sitemap_ssg.extract.markdown import SOURCE_ROOT, Dialect, Rendering
from sitemap_ssg.generators.base import (
    CannotFollowError,
    Generator,
    Source,
    folder_of,
    with_headers,
)
from sitemap_ssg.generators.profile import Profile
from sitemap_ssg.generators.python_config import STAR_IMPORT, read_settings
from sitemap_ssg.model.page import Objection
from sitemap_ssg.model.reasons import Reason

_DIALECT = Dialect(fences=(), has_json=False, has_key_lines=True, has_meta_tags=True)
_SUFFIXES = (".md", ".markdown", ".mkd", ".mdown", ".rst", ".html", ".htm")
_LINK_TO_SOURCE = r"[{|](static|filename)[}|]"
_PATTERNS = {
    "ARTICLE": "{slug}.html",
    "ARTICLE_LANG": "{slug}-{lang}.html",
    "PAGE": "pages/{slug}.html",
    "PAGE_LANG": "pages/{slug}-{lang}.html",
}
_SLUG_SUBSTITUTIONS = [(r"[^\w\s-]", ""), (r"\A\s+|\s+\Z", ""), (r"[-\s]+", "-")]
# Pelican transliterates with Unidecode, which is GPL. text-unidecode agrees with it once these are
# patched, except where it has no answer and on the symbols in `_UNSURE`.
_PATCHES = str.maketrans(
    {"Є": "Ie", "ー": "-"}
    | dict.fromkeys("しシ", "shi")
    | dict.fromkeys("ちチ", "chi")
    | dict.fromkeys("っつッツ", "tsu")
)
_UNSURE = re.compile(
    "[\u0590-\u05ff\u1d00-\u1dbf\u20b0-\u20bf\u2100-\u2121\u2123-\u218f\u2212\u2460-\u24ff]"
)
_KNOWN_PLUGINS = (
    "i18n_subsites "  # With no I18N_SUBSITES, it only translates the theme.
    "neighbors related_posts render_math search seo series share_post similar_posts sitemap "
    "sitemap_ssg statistics summary tag_cloud tipue_search webassets"
).split()
_BASE = "https://site.invalid/"  # `urls.served_at` needs a base, which is cut off again.


class Pelican(Generator):
    """Works out a Pelican site's URLs from its settings and metadata, without running Pelican."""

    name = "Pelican"

    def __init__(self, root: Path, config: Path) -> None:
        super().__init__(root, config)
        self.config = read_settings(config)
        self.base_url = self.config.get("SITEURL")
        path = self.config.get("PATH", "content" if (root / "content").is_dir() else ".")
        self.content = root / ("content" if isinstance(path, Code) else str(path))
        self.set_zone(self.config.get("TIMEZONE"))
        placed = as_mapping(self.config.get("EXTRA_PATH_METADATA"))
        robots = (file for file in placed if as_mapping(placed[file]).get("path") == "robots.txt")
        self.robots_file = self.content / str(next(robots, "robots.txt"))

    def sources(self, loader: Loader) -> Iterator[Source]:
        """The articles and pages, then the static files and documents that Pelican copies."""
        if STAR_IMPORT in self.config:
            raise CannotFollowError(f"{self.config_name} imports settings from another module")
        if self.config.get("I18N_SUBSITES"):
            raise CannotFollowError("i18n_subsites moves pages")
        plugins = as_list(self.config.get("PLUGINS"))
        names = (plugin.rpartition(".")[2] for plugin in plugins if isinstance(plugin, str))
        self.check_plugins(names, _KNOWN_PLUGINS)
        if not all(isinstance(plugin, str) for plugin in plugins):
            self.note_unseen([f"PLUGINS in {self.config_name}"])
        self.setting("PATH")  # Raises if code computes it, so that the content folder is unknown.
        ignored = list(map(str, self.setting("IGNORE_FILES", [])))
        is_in_root = self.content == self.root
        files = [
            file
            for file in self.files(self.content, lambda path: path == "output/" and is_in_root)
            if not any(fnmatch(part, glob) for part in file.path.split("/") for glob in ignored)
        ]
        unread = {
            f".{suffix}"
            for suffix, reader_class in as_mapping(self.config.get("READERS")).items()
            if not reader_class
        }
        suffixes = tuple(set(_SUFFIXES) - unread)
        kinds = {
            file.path: kind
            for file in files
            if file.path.endswith(suffixes) and (kind := self._kind(file.path))
        }
        made = set()
        content = (file for file in files if file.path in kinds)
        for file, header in with_headers(content, _DIALECT, loader):
            if source := self._source(file, kinds[file.path], header.metadata):
                made.add(file.path)
                yield source
        static = self.setting("STATIC_PATHS", ["images"])
        # Offer documents outside STATIC_PATHS too. Pelican copies one if a page links to it, and
        # that is also the condition on which the sitemap lists it.
        yield from self.copies(
            file
            for file in files
            if file.path not in made
            and (_is_in(file.path, static) or not file.path.endswith(_SUFFIXES))
        )

    def copied_to(self, path: str) -> str:
        """Where EXTRA_PATH_METADATA or STATIC_SAVE_AS puts a static file."""
        fields = {"path": path} | self._path_metadata(path)
        saved = fields.get("save_as") or self._filled("STATIC_SAVE_AS", "{path}", fields.get, path)
        return str(saved)

    def _kind(self, path: str) -> str | None:
        """`PAGE` or `ARTICLE`, as the settings' names begin. None if the file is neither."""
        pages, articles = self.setting("PAGE_PATHS", ["pages"]), self.setting("ARTICLE_PATHS", [""])
        for kind, own, others in (("PAGE", pages, articles), ("ARTICLE", articles, pages)):
            if _is_in(path, own):
                excluded = [*self.setting(f"{kind}_EXCLUDES", []), *filter(None, others)]
                if not _is_in(path, excluded):
                    return kind
        return None

    def _path_metadata(self, path: str) -> dict[str, Any]:
        """What EXTRA_PATH_METADATA gives a file. The entry with the longest path wins."""
        metadata: dict[str, Any] = {}
        table = self.setting("EXTRA_PATH_METADATA", {})
        for folder, fields in sorted(table.items(), key=lambda pair: str(pair[0])):
            if not isinstance(fields, dict):
                raise self.unknown_form("EXTRA_PATH_METADATA")
            if _is_in(path, [folder]):
                metadata |= fields
        return metadata

    def _metadata(self, path: str, own: dict[str, Any]) -> dict[str, Any]:
        """A file's `own` metadata, over what its path says, over the config's defaults."""
        try:
            defaults = lower_keys(dict(self.setting("DEFAULT_METADATA") or {}))  # It may be pairs.
        except (TypeError, ValueError) as error:
            raise self.unknown_form("DEFAULT_METADATA") from error
        metadata = defaults | self._path_metadata(path)
        named: dict[str, Any] = {}
        for name, default, text in (
            ("FILENAME_METADATA", r"(?P<date>\d{4}-\d\d-\d\d)", Path(path).stem),
            ("PATH_METADATA", "", path),
        ):
            if match := self.regex(name, self.setting(name, default) or "").match(text):
                groups = {key.lower(): value for key, value in match.groupdict().items() if value}
                named = groups | named
        if self.setting("USE_FOLDER_AS_CATEGORY", True) and "/" in path:
            named.setdefault("category", path.split("/")[-2])
        return metadata | named | {key: value for key, value in own.items() if value}

    def _source(self, file: File, kind: str, own: dict[str, Any]) -> Source | None:
        metadata = self._metadata(file.path, own)
        status = str(metadata.get("status", "published")).lower()
        is_article = kind == "ARTICLE"
        is_undated = is_article and "date" not in metadata and not self.config.get("DEFAULT_DATE")
        if "title" not in metadata or (is_undated and status == "published"):
            return None  # Pelican skips it too.
        hides_future = is_article and not self.setting("WITH_FUTURE_DATES", True)
        if hides_future and self.is_after_now(metadata.get("date")):
            status = "draft"
        language = str(self.setting("DEFAULT_LANG", "en")).lower()
        if metadata.get("lang", language) != language:
            kind += "_LANG"
        fields = partial(self._field, file, {"lang": language, "path": file.path} | metadata)
        objection: Objection | None = None
        # A home page is `hidden` only to stay off the menu.
        is_hidden_home = status == "hidden" and metadata.get("save_as") == "index.html"
        if status != "published" and not is_hidden_home:
            objection = Reason.DRAFT, f"its status is {status}"
        if status not in ("published", "hidden"):
            path = metadata.get("save_as") or self._draft_path(kind, fields, file.path)
            url = urls.quote_path(urls.without_index(str(path).lstrip("/")))
            return Source(file.location, file.path, url, metadata, Rendering(_DIALECT), objection)
        usual = _PATTERNS[kind]
        saved = metadata.get("save_as") or self._filled(f"{kind}_SAVE_AS", usual, fields, file.path)
        declared = metadata.get("url") or self._filled(f"{kind}_URL", usual, fields, file.path)
        if not saved:
            return None
        saved_path = posixpath.normpath(str(saved)).lstrip("/")
        url = urls.served_at(_BASE, saved_path, str(declared)).removeprefix(_BASE)
        folder = SOURCE_ROOT + urls.quote_path(folder_of(file.path))
        substitutions = (
            (f"{_LINK_TO_SOURCE}/", SOURCE_ROOT),
            (_LINK_TO_SOURCE, folder),
            # Pelican moves an attachment beside its page. It keeps the attachment's folders only
            # if they are below the folder of the page's source.
            (r"[{|]attach[}|]((/|\.\./)([^\s)\"']*/)?)?", "./"),
        )
        rendering = Rendering(_DIALECT, substitutions)
        return Source(file.location, file.path, url, metadata, rendering, objection)

    def _draft_path(self, kind: str, fields: Callable[[str], Any], path: str) -> str:
        """Where a draft is written. It is never listed, so a setting in doubt stops nothing."""
        usual = f"drafts/{fields('slug')}.html"
        try:
            name = f"DRAFT_{kind}_SAVE_AS".replace("_ARTICLE", "")
            return self._filled(name, "", fields, path) or usual
        except CannotFollowError:
            return usual

    def _filled(self, name: str, default: str, fields: Callable[[str], Any], path: str) -> str:
        """The pattern in the setting `name`, filled with the `fields` of the file at `path`."""
        pattern = self.setting(name, default) or ""
        try:
            parts = (re.split(r"[.\[]", part[1] or "")[0] for part in Formatter().parse(pattern))
            needed = list(filter(None, parts))
        except ValueError as error:
            raise self.unknown_form(name) from error
        # The values are worked out first, so that an error in one is not blamed on the pattern.
        values = {key: value for key in needed if (value := fields(key)) is not None}
        try:
            return str(pattern.format_map(values))
        except (LookupError, ValueError, AttributeError, TypeError) as error:
            raise CannotFollowError(f"{name} needs {error}, which {path} does not give") from error

    def _slug(self, text: object, kind: str = "SLUG") -> str:
        """The slug that Pelican makes of a text. `kind` picks the `*_REGEX_SUBSTITUTIONS`."""
        without_tags = " ".join(re.sub(r"<[^>]*>", "", str(text)).split())
        value = unicodedata.normalize("NFKC", unescape(without_tags))
        if not value.isascii() and not self.setting("SLUGIFY_USE_UNICODE"):
            from text_unidecode import unidecode

            is_unsure = _UNSURE.search(value)
            value = unidecode(value.translate(_PATCHES))
            if is_unsure or "[?]" in value:
                raise CannotFollowError(
                    f"the slug of {text!r} depends on Pelican's transliteration"
                )
        name = f"{kind}_REGEX_SUBSTITUTIONS"
        name = name if name in self.config else "SLUG_REGEX_SUBSTITUTIONS"
        for pair in self.setting(name, _SLUG_SUBSTITUTIONS):
            if not isinstance(pair, list | tuple) or len(pair) != 2:
                raise self.unknown_form(name)
            try:
                value = self.regex(name, pair[0], re.I).sub(str(pair[1]), value)
            except (re.error, IndexError) as error:  # The replacement names no group.
                raise self.unknown_form(name) from error
        return (value if self.setting("SLUGIFY_PRESERVE_CASE") else value.lower()).strip()

    def _field(self, file: File, metadata: dict[str, Any], name: str) -> str | datetime | None:
        """The value of the placeholder `name` in a URL pattern. None if the file gives none."""
        match name:
            case "slug" if "slug" not in metadata:
                by_name = self.setting("SLUGIFY_SOURCE") == "basename"
                return self._slug(Path(file.path).stem if by_name else metadata["title"])
            case "date" | "modified" if name in metadata:
                return self.moment(metadata[name], file)
            case "category":
                category = metadata.get(name) or self.setting("DEFAULT_CATEGORY", "misc")
                return self._slug(category, "CATEGORY")
            case "author":
                authors = str(metadata.get("authors", ""))
                first = authors.split(";" if ";" in authors else ",")[0]
                author = metadata.get(name) or first or self.setting("AUTHOR", "")
                return self._slug(author, "AUTHOR")
        return str(metadata[name]) if name in metadata else None


def _is_in(path: str, folders: object) -> bool:
    places = (posixpath.normpath(str(folder)) for folder in as_list(folders))
    return any(place in (".", path) or path.startswith(place + "/") for place in places)


PROFILE = Profile(
    name="Pelican",
    meta_word="pelican",
    # Most themes do not name Pelican, but nearly all keep its feed and its listings.
    signs=("theme/", "archives.html", "authors.html", "categories.html", "tags.html"),
    signs_needed=3,
    sure_sign="feeds/all.atom.xml",
    drafts=r"([^/-]{2}(-[^/]*)?/)?drafts/",  # Also below a language's subsite.
    link_to_source=_LINK_TO_SOURCE,
    configs=("publishconf.py", "pelicanconf.py"),
    url_rules=Pelican,
)
