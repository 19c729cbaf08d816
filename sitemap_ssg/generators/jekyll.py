"""Jekyll."""

import posixpath
import re
import unicodedata
from collections.abc import Callable, Iterator
from datetime import datetime
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from sitemap_ssg.base import datafile, urls
from sitemap_ssg.base.datafile import as_list, as_mapping, is_false, is_true, lower_keys
from sitemap_ssg.disk.files import MARKDOWN_SUFFIXES, File
from sitemap_ssg.disk.loader import Loader
from sitemap_ssg.extract.markdown import SOURCE_ROOT, Dialect, Rendering
from sitemap_ssg.generators.base import (
    MONTHS,
    CannotFollowError,
    Generator,
    Source,
    first_cause,
    merged,
    with_headers,
)
from sitemap_ssg.generators.profile import Profile
from sitemap_ssg.model.entry import Reason
from sitemap_ssg.model.page import Objection

_DIALECT = Dialect(fences=("---",), has_json=False, is_exact=True)
_STYLES = {
    "date": "/:categories/:year/:month/:day/:title:output_ext",
    "pretty": "/:categories/:year/:month/:day/:title/",
    "ordinal": "/:categories/:year/:y_day/:title:output_ext",
    "none": "/:categories/:title:output_ext",
}
_DATE_TOKENS = {
    "year": "%Y",
    "month": "%m",
    "day": "%d",
    "hour": "%H",
    "minute": "%M",
    "second": "%S",
    "short_year": "%y",
    "y_day": "%j",
}
_ALWAYS_EXCLUDED = (
    "node_modules",
    "vendor/bundle",
    "vendor/cache",
    "vendor/gems",
    "vendor/ruby",
    "gemfiles",
)
_PLUGINS_THAT_MOVE_PAGES = (
    "polyglot",
    "multiple-languages",
    "optional-front-matter",
    "readme-index",
)
_DATED_NAME = re.compile(r"(\d{4}-\d\d?-\d\d?)-(.*)")
_POST_FOLDER = re.compile(r"(.*/)?_(posts|drafts)/")
_RENDERING = Rendering(
    _DIALECT,
    (
        (r"(\{\{-?\s*site\.url\s*-?\}\})?\{\{-?\s*site\.baseurl\s*-?\}\}/?", SOURCE_ROOT),
        (
            r"\{\{-?\s*['\"]/?([^'\"]*)['\"]\s*\|\s*"
            r"(?:relative_url|absolute_url|prepend: *site\.baseurl)\s*-?\}\}",
            SOURCE_ROOT + r"\1",
        ),
        (r"\{\{-?\s*site\.url\s*-?\}\}", ""),
    ),
)


class Jekyll(Generator):
    """Works out a Jekyll site's URLs from its config and front matter, without running Jekyll."""

    name = "Jekyll"

    def __init__(self, root: Path, config: Path) -> None:
        super().__init__(root, config)
        self.config = as_mapping(datafile.load(config, foreign=True))
        host = str(self.setting("url", "")).rstrip("/")
        folder = str(self.setting("baseurl", "")).lstrip("/")
        self.base_url = f"{host}/{folder}"
        self.content = root / str(self.setting("source", "."))
        self.robots_file = self.content / "robots.txt"
        self.published = (self.content,)
        self.set_zone(self.config.get("timezone"))
        collections = self.setting("collections", {})
        self._collections = (
            collections if isinstance(collections, dict) else dict.fromkeys(as_list(collections))
        )
        self._style = str(self.setting("permalink", "date"))

    def sources(self, loader: Loader) -> Iterator[Source]:
        """The posts and the pages with front matter, then the files that Jekyll only copies."""
        for plugin in map(str, as_list(self.config.get("plugins") or self.config.get("gems"))):
            if any(name in plugin for name in _PLUGINS_THAT_MOVE_PAGES):
                raise CannotFollowError(f"the {plugin} plugin moves pages")
        files = [
            file
            for file in self.files(self.content, self._is_left_out)
            if not self._is_left_out(file.path)
        ]
        texts = [
            file
            for file in files
            if file.path.lower().endswith((*MARKDOWN_SUFFIXES, *urls.PAGE_SUFFIXES))
        ]
        rendered = set()
        for file, header in with_headers(texts, _DIALECT, loader):
            collection, path = self._collection(file.path)
            if collection == "posts" and not _DATED_NAME.match(posixpath.basename(path)):
                continue
            if header.has_front_matter or collection == "posts":
                rendered.add(file.path)
                metadata = merged(self._defaults(file.path, collection or "pages"), header.metadata)
                if collection == "posts" and (dated := _DATED_NAME.match(posixpath.basename(path))):
                    metadata.setdefault("date", dated[1])
                url = self._url(file, collection, path, metadata)
                if not re.search(r"\.(xml|json|txt|js|css)$", url):
                    objection = self._objection(collection, metadata)
                    yield Source(file.location, file.path, url, metadata, _RENDERING, objection)
        yield from self.copies(
            file for file in files if file.path not in rendered and self._is_copied(file.path)
        )

    def copied_to(self, path: str) -> str:
        """A collection's file goes to a folder of the collection's name; others keep their path."""
        collection, inner = self._collection(path)
        return f"{collection}/{inner}" if collection else path

    def _is_copied(self, path: str) -> bool:
        collection = self._collection(path)[0]
        return not collection or (collection != "posts" and self._has_output(collection))

    def _has_output(self, collection: str) -> bool:
        if collection in ("", "posts"):
            return True
        return is_true(as_mapping(self._collections.get(collection)).get("output"))

    def _is_left_out(self, path: str) -> bool:
        path = path.rstrip("/")
        name = posixpath.basename(path)
        included = map(str, as_list(self.setting("include")))
        if any(fnmatch(name, glob) or fnmatch(path, glob) for glob in included):
            return False
        collections = ("posts", "drafts", *self._collections)
        is_collection = name[1:] in collections or name == self.setting("collections_dir")
        if (name.startswith(("_", "#")) and not is_collection) or name.endswith("~"):
            return True
        excluded = (
            *_ALWAYS_EXCLUDED,
            self.setting("destination", "_site"),
            *as_list(self.setting("exclude")),
        )
        # Jekyll also takes a pattern as a prefix: `notes` excludes notes.html.
        return any(
            fnmatch(path, str(glob).strip("/")) or path.startswith(str(glob).lstrip("/"))
            for glob in excluded
            if glob
        )

    def _collection(self, path: str) -> tuple[str, str]:
        """The collection that a file is in, if any, and its path there."""
        inner = path.removeprefix(f"{self.setting('collections_dir', '')}/")
        if found := _POST_FOLDER.match(inner):
            return found[2], inner
        name, _, rest = inner.partition("/")
        if name.startswith("_") and name[1:] in self._collections:
            return name[1:], rest
        return "", path

    def _defaults(self, path: str, kind: str) -> dict[str, Any]:
        values: dict[str, Any] = {}
        rules = [
            (as_mapping(rule.get("scope")), rule)
            for rule in map(as_mapping, as_list(self.setting("defaults")))
        ]
        # The most specific rule comes last, and wins: the longest path, then one with a type.
        rules.sort(key=lambda pair: (len(str(pair[0].get("path") or "")), "type" in pair[0]))
        for scope, rule in rules:
            folder = str(scope.get("path") or "").strip("/")
            if scope.get("type", kind) != kind:
                continue
            if folder in ("", ".") or fnmatch(path, folder) or fnmatch(path, folder + "/*"):
                values = merged(values, lower_keys(as_mapping(rule.get("values"))))
        return values

    def _objection(self, collection: str, metadata: dict[str, Any]) -> Objection | None:
        if metadata.get("redirect_to"):
            return Reason.REDIRECT, "it has redirect_to"
        is_future = collection != "" and self.is_after_now(metadata.get("date"))
        causes = {
            "in _drafts": collection == "drafts",
            "published is false": is_false(metadata.get("published")),
            "dated in the future": is_future and not is_true(self.setting("future")),
            "its collection has no output": not self._has_output(collection),
        }
        return (Reason.DRAFT, cause) if (cause := first_cause(causes)) else None

    def _url(self, file: File, collection: str, path: str, metadata: dict[str, Any]) -> str:
        stem, suffix = posixpath.splitext(posixpath.basename(path))
        style = _STYLES.get(self._style, self._style)
        ending = next((end for end in ("/", ":output_ext") if style.endswith(end)), "")
        texts = {
            "output_ext": ".html" if suffix.lower() in MARKDOWN_SUFFIXES else suffix,
            "collection": collection,
        }
        if not collection:
            pattern = "/:path/" if stem == "index" else "/:path/:basename" + ending
            texts |= {"path": posixpath.dirname(path), "basename": stem}
        else:
            own = as_mapping(self._collections.get(collection)).get("permalink")
            pattern = own or (style if collection == "posts" else "/:collection/:path" + ending)
            dated = _DATED_NAME.match(stem)
            undated = dated[2] if dated else stem
            slug = str(metadata.get("slug") or undated)
            categories = _categories(path if collection == "posts" else "", metadata)
            texts |= {
                "path": path.removesuffix(suffix),
                "name": _slug(stem).lower(),
                "slug": _slug(slug).lower(),
                "title": _slug(slug, keep="._~!$&'()+,;=@"),
                "categories": "/".join(categories),
                "slugified_categories": "/".join(map(_slug, categories)),
            }
        pattern = metadata.get("permalink") or pattern
        if not isinstance(pattern, str) or (collection == "posts" and pattern == "weekdate"):
            raise CannotFollowError(
                f"the permalink of {file.path} is not a pattern that is known here"
            )
        url = re.sub(
            r":([a-z_]+)",
            lambda found: _token(found[1], texts, lambda: self._date(metadata, file)),
            pattern,
        )
        return urls.of_file("", urls.decoded(re.sub("/+", "/", url)).lstrip("/"))

    def _date(self, metadata: dict[str, Any], file: File) -> datetime:
        """The date for a page's URL.

        Jekyll converts a time that names a zone to the site's zone, or to the machine's if the site
        sets none.
        """
        moment = self.moment(metadata.get("date"), file)
        if not re.search(r":\d\d *(Z|[+-]\d\d:?\d*)$", str(metadata.get("date"))):
            return moment
        return moment.astimezone(self.zone if self.config.get("timezone") else None)


def _token(name: str, texts: dict[str, str], date: Callable[[], datetime]) -> str:
    if name.endswith("_"):  # As in `:year_:month`.
        return _token(name[:-1], texts, date) + "_"
    if name in texts:
        return texts[name].replace("%", "%25")
    if name in _DATE_TOKENS:
        return date().strftime(_DATE_TOKENS[name])
    if name in ("i_month", "i_day"):
        return str(getattr(date(), name[2:]))
    if name in ("short_month", "long_month"):
        month = MONTHS[date().month - 1]
        return month[:3] if name == "short_month" else month
    raise CannotFollowError(f"a permalink holds :{name}")


def _categories(path: str, metadata: dict[str, Any]) -> list[str]:
    found = _POST_FOLDER.match(path)
    names = (found[1] or "").split("/") if found else []
    written = metadata.get("categories")
    names += [
        *(written.split() if isinstance(written, str) else as_list(written)),
        *as_list(metadata.get("category")),
    ]
    return list(dict.fromkeys(str(name).lower() for name in names if name))


def _slug(text: str, keep: str = "") -> str:
    def is_kept(letter: str) -> bool:
        return letter.isalnum() or letter in keep or unicodedata.category(letter)[0] == "M"

    letters = (letter if is_kept(letter) else " " for letter in text)
    return "-".join("".join(letters).split())


PROFILE = Profile(
    name="Jekyll", configs=("_config.yml", "_config.yaml", "_config.toml"), url_rules=Jekyll
)
