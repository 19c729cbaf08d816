"""Jekyll."""

import posixpath
import re
from collections.abc import Iterator
from datetime import datetime
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path
from typing import Any

from sitemap_ssg import limits
from sitemap_ssg.base import datafile, urls
from sitemap_ssg.base.datafile import as_list, as_mapping, is_false, is_true, lower_keys
from sitemap_ssg.disk.files import MARKDOWN_SUFFIXES, File, read_small
from sitemap_ssg.disk.loader import Loader
from sitemap_ssg.extract.markdown import SOURCE_ROOT, Dialect, Rendering
from sitemap_ssg.generators.base import (
    CannotFollowError,
    Generator,
    Source,
    first_cause,
    merged,
    with_headers,
)
from sitemap_ssg.generators.jekyll_permalinks import (
    POST_FOLDER,
    STYLES,
    categories_of,
    slugified,
    token_value,
)
from sitemap_ssg.generators.jekyll_plugins import GITHUB_PAGES, KNOWN, BareMarkdown, plugins_of
from sitemap_ssg.generators.profile import Profile
from sitemap_ssg.model.page import Objection
from sitemap_ssg.model.reasons import Reason

_DIALECT = Dialect(fences=("---",), has_json=False, is_exact=True)
_ALWAYS_EXCLUDED = (
    "node_modules",
    "vendor/bundle",
    "vendor/cache",
    "vendor/gems",
    "vendor/ruby",
    "gemfiles",
)
_POSTS_AND_DRAFTS = ("posts", "drafts")  # The collections that every site has.
_FIRST_YEAR_OF_THE_1900S = "69"  # Ruby reads the year 68 as 2068, and 69 as 1969.
_NOT_A_PAGE = re.compile(r"\.(xml|json|txt|js|css)$")
_DATED_NAME = re.compile(r"(\d{2,4})(-\d\d?-\d\d?)-(.*)")
_YAML_TIME = re.compile(r"\d{4}-\d\d?-\d\d?[Tt ]+\d\d?:\d\d:\d\d(\.\d*)?")
_NO_FRONT_MATTER = (
    "skipped Markdown with no front matter, which is a page only with the github-pages gem"
)
# Links that Liquid builds from `site.url`, `site.baseurl` or a URL filter are read as plain links.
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
            collections
            if isinstance(collections, dict)
            else dict.fromkeys(map(str, as_list(collections)))
        )
        self._style = str(self.setting("permalink", "date"))
        self._plugins = plugins_of(root, self.config)

    def sources(self, loader: Loader) -> Iterator[Source]:
        """The posts and the pages with front matter, then the files that Jekyll only copies."""
        package = read_small(str(self.root / "package.json"), limits.MB)
        # Hexo's posts are in source/_posts. A site that moved to Jekyll may keep the package.
        if re.search(rb'"hexo"\s*:', package) and not (self.content / "_posts").is_dir():
            raise CannotFollowError(f"{self.config_name} is Hexo's, and not Jekyll's")
        self.check_plugins(self._plugins, KNOWN)
        own_code = self.content / str(self.config.get("plugins_dir") or "_plugins")
        if own_code.is_dir():
            self.note_unseen(sorted(file.name for file in own_code.rglob("*.rb")))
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
        bare = BareMarkdown(self._plugins, self.config)
        pages: dict[str, Source] = {}
        readmes = []
        for file, header in with_headers(texts, _DIALECT, loader):
            collection, path = self._collection(file.path)
            if collection == "posts" and not _DATED_NAME.match(posixpath.basename(path)):
                continue
            is_post = collection in _POSTS_AND_DRAFTS
            if header.has_front_matter or is_post or (not collection and bare.is_page(path)):
                pages[file.path] = self._source(file, header.metadata)
            elif path.lower().endswith(MARKDOWN_SUFFIXES) and not (bare.is_built or collection):
                self.notes.append((_NO_FRONT_MATTER, path))
            if not collection and bare.may_be_index(path, header.has_front_matter):
                readmes.append((file, header))
        others = (file for file in files if file.path not in pages)
        copied = list(self.copies(file for file in others if self._is_copied(file.path)))
        taken = {source.url for source in (*pages.values(), *copied)}
        for file, header in readmes:
            as_index = {"permalink": f"/{posixpath.dirname(file.path)}/"}
            source = self._source(file, header.metadata | as_index)
            if source.url not in taken:
                # A README with no front matter may be a page under its own name as well.
                pages[file.path if header.has_front_matter else source.url + "/"] = source
        yield from (page for page in pages.values() if not _NOT_A_PAGE.search(page.url))
        yield from copied

    def _source(self, file: File, own: dict[str, Any]) -> Source:
        collection, path = self._collection(file.path)
        kind = "posts" if collection == "drafts" else collection
        metadata = merged(self._defaults(file.path, kind or "pages"), own)
        dated = _DATED_NAME.match(posixpath.basename(path))
        if kind == "posts" and dated and not metadata.get("date"):
            year = dated[1]
            if len(year) == 2:
                year = ("20" if year < _FIRST_YEAR_OF_THE_1900S else "19") + year
            metadata["date"] = year + dated[2]
        elif _YAML_TIME.fullmatch(str(metadata.get("date"))) and not _quotes_date(file):
            metadata["date"] = f"{metadata['date']} +0000"  # To YAML, a time with no zone is UTC.
        url = self._url(file, kind, path, metadata)
        objection = self._objection(collection, metadata)
        return Source(file.location, file.path, url, metadata, _RENDERING, objection)

    def copied_to(self, path: str) -> str:
        """A collection's file goes to a folder of the collection's name; others keep their path."""
        collection, inner = self._collection(path)
        return f"{collection}/{inner}" if collection else path

    def _is_copied(self, path: str) -> bool:
        collection = self._collection(path)[0]
        return collection not in _POSTS_AND_DRAFTS and self._has_output(collection)

    def _has_output(self, collection: str) -> bool:
        if not collection or collection in _POSTS_AND_DRAFTS:
            return True
        return is_true(as_mapping(self._collections.get(collection)).get("output"))

    def _is_left_out(self, path: str) -> bool:
        """Whether Jekyll passes over a file or folder, by its name or by `exclude`."""
        path = path.rstrip("/")
        name = posixpath.basename(path)
        included = map(str, as_list(self.setting("include")))
        if any(fnmatch(name, glob) or fnmatch(path, glob) for glob in included):
            return False
        collections = (*_POSTS_AND_DRAFTS, *self._collections)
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
        inner = self._in_collections_dir(path)
        if match := POST_FOLDER.match(inner):
            return match[2], inner
        name, _, rest = inner.partition("/")
        if name.startswith("_") and name[1:] in self._collections:
            return name[1:], rest
        return "", path

    def _defaults(self, path: str, kind: str) -> dict[str, Any]:
        """The front matter that the config's `defaults` give to a file of this kind."""
        if kind != "pages":
            path = self._in_collections_dir(path)
        values: dict[str, Any] = {}
        for prefixes, scope, given in self._default_rules:
            if scope.get("type", kind) == kind and path.startswith(prefixes):
                values = merged(values, given)
        if kind == "pages":
            # Jekyll decides whether to publish a plain page from its own front matter alone.
            values.pop("published", None)
        return values

    @cached_property
    def _default_rules(self) -> list[tuple[tuple[str, ...], dict[str, Any], dict[str, Any]]]:
        """For each rule of `defaults`: how the paths that it covers start, its scope and values."""
        rules = [
            (as_mapping(rule.get("scope")), lower_keys(as_mapping(rule.get("values"))))
            for rule in map(as_mapping, as_list(self.setting("defaults")))
        ]
        # The most specific rule comes last, and wins: the longest path, then one with a type.
        rules.sort(key=lambda pair: (len(str(pair[0].get("path") or "")), "type" in pair[0]))
        return [(self._prefixes(str(scope.get("path") or "")), scope, own) for scope, own in rules]

    def _prefixes(self, scope: str) -> tuple[str, ...]:
        """Jekyll takes a scope's path, or each match of its `*`, as a prefix: wip covers wipe/."""
        paths = [scope]
        if "*" in scope and not Path(scope).anchor:
            # Ruby reads `**` as `*`, except as a whole folder name.
            glob = re.sub(r"\*{2,}(?!/)|(?<=[^/])\*{2,}", "*", scope)
            paths = [path.relative_to(self.content).as_posix() for path in self.content.glob(glob)]
        return tuple(map(self._in_collections_dir, paths))

    def _in_collections_dir(self, path: str) -> str:
        """The path from `collections_dir`, if the site has that folder and the path is in it."""
        folder = self.setting("collections_dir")
        return path.removeprefix(f"{folder}/") if folder else path

    def _objection(self, collection: str, metadata: dict[str, Any]) -> Objection | None:
        if metadata.get("redirect_to"):
            return Reason.REDIRECT, "it has redirect_to"
        is_future = collection != "" and self.is_after_now(metadata.get("date"))
        is_unpublished = is_false(metadata.get("published"))
        is_on_github = GITHUB_PAGES in self._plugins  # There, `future` is on by default.
        causes = {
            "in _drafts": collection == "drafts" and not is_true(self.setting("show_drafts")),
            "published is false": is_unpublished and not is_true(self.setting("unpublished")),
            "dated in the future": is_future and not is_true(self.setting("future", is_on_github)),
            "its collection has no output": not self._has_output(collection),
        }
        return (Reason.DRAFT, cause) if (cause := first_cause(causes)) else None

    def _url(self, file: File, collection: str, path: str, metadata: dict[str, Any]) -> str:
        stem, suffix = posixpath.splitext(posixpath.basename(path))
        style = STYLES.get(self._style, self._style)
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
            undated = dated[3] if dated else stem
            slug = str(metadata.get("slug") or undated)
            categories = categories_of(path if collection == "posts" else "", metadata)
            texts |= {
                "path": path.removesuffix(suffix),
                "name": slugified(stem).lower(),
                "slug": slugified(slug).lower(),
                "title": slugified(slug, keep="._~!$&'()+,;=@"),
                "categories": "/".join(categories),
                "slugified_categories": "/".join(map(slugified, categories)),
            }
        pattern = metadata.get("permalink") or pattern
        if not isinstance(pattern, str) or (collection == "posts" and pattern == "weekdate"):
            raise CannotFollowError(
                f"the permalink of {file.path} is not a pattern that is known here"
            )
        url = re.sub(
            r":([a-z_]+)",
            lambda match: token_value(match[1], texts, lambda: self._date(metadata, file)),
            pattern,
        )
        return urls.of_file("", urls.decoded(re.sub("/+", "/", url)).lstrip("/"))

    def _date(self, metadata: dict[str, Any], file: File) -> datetime:
        """The date for a page's URL.

        Jekyll converts a time that names a zone to the site's zone, or to the machine's if the site
        sets none.
        """
        if not metadata.get("date") and self._collection(file.path)[0] == "drafts":
            return datetime.fromtimestamp(Path(file.location).stat().st_mtime, self.zone)
        moment = self.moment(metadata.get("date"), file)
        if not re.search(r":\d\d(\.\d*)? *(Z|UTC|[+-]\d\d:?\d*)$", str(metadata.get("date"))):
            return moment
        return moment.astimezone(self.zone if self.config.get("timezone") else None)


def _quotes_date(file: File) -> bool:
    """Whether the front matter's date is text, which Jekyll reads in the site's own zone."""
    match = re.search(r"^date *:\s*(.)", datafile.read_text(Path(file.location)), re.M)
    return match is not None and match[1] in "'\""


PROFILE = Profile(
    name="Jekyll", configs=("_config.yml", "_config.yaml", "_config.toml"), url_rules=Jekyll
)
