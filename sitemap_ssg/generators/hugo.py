"""Hugo."""

import posixpath
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote_plus

from sitemap_ssg.base import datafile, paths, urls
from sitemap_ssg.base.datafile import as_list, as_mapping, is_false, is_true, lower_keys
from sitemap_ssg.disk.files import MARKDOWN_SUFFIXES, File, ancestors, is_document
from sitemap_ssg.disk.loader import Loader
from sitemap_ssg.extract.markdown import Dialect, Rendering
from sitemap_ssg.generators.base import (
    CannotFollowError,
    Generator,
    Source,
    first_cause,
    folder_of,
    merged,
    with_headers,
)
from sitemap_ssg.generators.hugo_config import page_dates, pinned_release
from sitemap_ssg.generators.hugo_permalinks import DATE_TOKENS, date_token, text_tokens
from sitemap_ssg.generators.profile import Profile
from sitemap_ssg.model.page import Objection
from sitemap_ssg.model.reasons import Reason

_DIALECT = Dialect()
_CONTENT = (*MARKDOWN_SUFFIXES, ".html", ".htm", ".adoc", ".asciidoc", ".org", ".pandoc", ".pdc")
_REWRITE = 123
"""Hugo 0.123 began to keep each space of a file's name, and to build a draft section's pages."""
_PRETTY_SECTIONS = 148
"""From this release on, `uglyURLs` leaves a section in its folder."""
_RENDERING = Rendering(
    _DIALECT, ((r"\{\{[<%]\s*figure\s[^}]*?\bsrc=\"([^\"]*)\"[^}]*\}\}", r'<img src="\1">'),)
)


class Hugo(Generator):
    """Works out a Hugo site's URLs from its config and front matter, without running Hugo."""

    name = "Hugo"

    @classmethod
    def claims(cls, root: Path, config: Path) -> bool:
        """Whether the config is Hugo's. Many programs have a config.json, and sites ship them."""
        if config.stem == "hugo" or (root / "archetypes").is_dir():
            return True
        names_base = re.search(r"(?im)^\W*baseurl\W*[=:]", datafile.read_text(config))
        return bool(names_base) and not (root / "index.html").exists()

    def __init__(self, root: Path, config: Path) -> None:
        super().__init__(root, config)
        defaults = sorted(root.glob("config/_default/*.*"))
        production = sorted(root.glob("config/production/*.*"))
        for file in (config, *defaults, *production):
            if file.suffix in (".toml", ".yaml", ".yml", ".json"):
                values = lower_keys(as_mapping(datafile.load(file, foreign=True)))
                if file.stem not in ("hugo", "config"):  # Such a file holds the table of its name.
                    values = {file.stem: values}
                self.config = merged(self.config, values)
        languages = [
            lower_keys(as_mapping(table))
            for table in as_mapping(self.config.get("languages")).values()
        ]
        is_in_subfolder = is_true(self.config.get("defaultcontentlanguageinsubdir"))
        self._is_multilingual = len(languages) > 1 or is_in_subfolder
        if len(languages) == 1:
            self.config = merged(self.config, languages[0])
        self.base_url = self.config.get("baseurl")
        self.content = root / str(self.setting("contentdir", "content"))
        self._static = [
            root / str(folder) for folder in as_list(self.setting("staticdir", "static"))
        ]
        self.robots_file = self._static[0] / "robots.txt" if self._static else root / "robots.txt"
        self.published = (self.content, *self._static)
        self.set_zone(self.config.get("timezone"))
        self._pinned = pinned_release(root)

    def sources(self, loader: Loader) -> Iterator[Source]:
        """The content pages, then the documents beside them, then the static files."""
        self._check_config()
        if self._pinned and self._predates(_PRETTY_SECTIONS):
            release, named_in = self._pinned
            self.notes.append((f"followed Hugo 0.{release}, as named in", named_in))
        ignored = [self.regex("ignoreFiles", text) for text in as_list(self.setting("ignorefiles"))]
        files = [
            file
            for file in self.files(self.content)
            if not any(regex.search(paths.slashed(file.location)) for regex in ignored)
        ]
        content = [file for file in files if file.path.endswith(_CONTENT)]
        bundles = {
            folder_of(file.path): file.path
            for file in content
            if self._stem(file.path) == "index" and "/" in file.path
        }
        pages = [file for file in content if _bundle(file.path, bundles) in (None, file.path)]
        headers = with_headers(pages, _DIALECT, loader)
        sections = {
            folder_of(file.path): header.metadata
            for file, header in headers
            if self._stem(file.path) == "_index"
        }
        url_of: dict[str, str] = {}
        for file, header in headers:
            if not header.has_front_matter and file.path.endswith((".org", ".html", ".htm")):
                raise CannotFollowError(
                    f"{file.path} has no front matter that says what it becomes"
                )
            metadata = self._cascade(file.path, sections) | header.metadata
            url = url_of[file.path] = self._url(file, metadata, sections)
            objection = self._objection(file.path, metadata, sections)
            yield Source(file.location, file.path, url, metadata, _RENDERING, objection)
        for file in files:
            if is_document(file.path):
                bundle = _bundle(file.path, bundles)
                folder = url_of[bundle].removesuffix(".html").rstrip("/") + "/" if bundle else ""
                inner = file.path.removeprefix(folder_of(bundle or ""))
                yield Source(file.location, file.path, folder + urls.quote_path(inner))
        yield from self.copies(
            file for folder in self._static if folder.is_dir() for file in self.files(folder)
        )

    def _predates(self, release: int) -> bool:
        """Whether the project names an older Hugo. If it names none, the current one counts."""
        return self._pinned is not None and self._pinned[0] < release

    def _dates(self, metadata: dict[str, Any]) -> dict[str, Any]:
        """A page's dates, from the keys that the config chooses."""
        return page_dates(metadata, lower_keys(self.setting("frontmatter", {})))

    def _stem(self, path: str) -> str:
        """The file's name without its extension or the site's language: `a` for `a.en.md`."""
        language = self.setting("defaultcontentlanguage", "en")
        return posixpath.splitext(posixpath.basename(path))[0].removesuffix(f".{language}")

    def _kind(self, path: str) -> str:
        """The kind of page, as `disableKinds` names it."""
        if self._stem(path) != "_index":
            return "page"
        return "section" if "/" in path else "home"

    def _check_config(self) -> None:
        """Raise if the config uses a feature that decides URLs in a way we cannot follow."""
        module = lower_keys(as_mapping(self.config.get("module")))
        mounts = [
            mount
            for mount in map(as_mapping, as_list(module.get("mounts")))
            if str(mount.get("target")).startswith("content")
        ]
        has_other_mounts = any(
            mount.get("source") != "content" or mount["target"] != "content" for mount in mounts
        )
        output_formats = lower_keys(as_mapping(self.config.get("outputformats")))
        front_matter = str(self.config.get("frontmatter")).lower()
        has_adapters = self.content.is_dir() and any(self.content.rglob("_content.gotmpl"))
        causes = {
            "the site is multilingual": self._is_multilingual,
            "module mounts add content": has_other_mounts,
            "content adapters add pages": has_adapters,
            "permalinks is a list of rules": isinstance(self.config.get("permalinks"), list),
            "outputFormats changes HTML": "html" in output_formats,
            "frontmatter takes dates and slugs from file names": ":filename" in front_matter,
        }
        if cause := first_cause(causes):
            raise CannotFollowError(cause)

    def _cascade(self, path: str, sections: dict[str, dict[str, Any]]) -> dict[str, Any]:
        """The front matter that a page inherits from the config and from the sections above it."""
        inherited: dict[str, Any] = {}
        for table in (self.config, *(sections.get(folder, {}) for folder in ancestors(path))):
            for values in map(lower_keys, map(as_mapping, as_list(table.get("cascade")))):
                if not values.keys() & {"_target", "target"}:
                    inherited |= values
                elif values.keys() & {"draft", "url", "slug", "build", "_build", "sitemap"}:
                    raise CannotFollowError("a cascade with a target decides which pages are built")
        return inherited

    def _objection(
        self, path: str, metadata: dict[str, Any], sections: dict[str, dict[str, Any]]
    ) -> Objection | None:
        build = as_mapping(metadata.get("build") or metadata.get("_build"))
        kind = self._kind(path)
        dates = self._dates(metadata)
        is_scheduled = self.is_after_now(dates["publishdate"])
        is_future = is_scheduled and not is_true(self.setting("buildfuture"))
        # `is_after_now` gives None where there is no date, and such a page never expires.
        is_past_expiry = self.is_after_now(dates["expirydate"]) is False
        is_expired = is_past_expiry and not is_true(self.setting("buildexpired"))
        hides_drafts = not is_true(self.setting("builddrafts"))
        is_draft = is_true(metadata.get("draft", is_false(metadata.get("published"))))
        in_lists, render = build.get("list"), build.get("render")
        is_unrendered = is_false(render) or render in ("never", "link")
        disabled = [str(name).lower() for name in as_list(self.setting("disablekinds"))]
        above = [sections.get(folder, {}) for folder in ancestors(path)[1:]]
        is_below_draft = hides_drafts and any(is_true(section.get("draft")) for section in above)
        causes = {
            "a draft": is_draft and hides_drafts,
            "has no HTML output": "html" not in str(metadata.get("outputs", "html")).lower(),
            "dated in the future": is_future,
            "expired": is_expired,
            "hidden from lists": is_false(in_lists) or in_lists in ("never", "local"),
            "not rendered": is_true(metadata.get("headless")) or is_unrendered,
            f"disableKinds holds {kind}": kind in disabled,
            "in a draft section": is_below_draft and self._predates(_REWRITE),
        }
        return (Reason.DRAFT, cause) if (cause := first_cause(causes)) else None

    def _url(
        self, file: File, metadata: dict[str, Any], sections: dict[str, dict[str, Any]]
    ) -> str:
        """The page's URL: from its own `url`, else from `permalinks`, else from its file's path."""
        stem, folder = self._stem(file.path), folder_of(file.path)
        is_list = stem == "_index" or file.path.startswith("index.")
        section = file.path.partition("/")[0] if folder else ""
        if stem == "index" and folder:  # A bundle's page is named after its folder.
            folder, stem = folder_of(folder[:-1]), posixpath.basename(folder[:-1])
            section = section if folder else ""
        ugly = self.setting("uglyurls")
        is_ugly = is_true(ugly.get(section) if isinstance(ugly, dict) else ugly)
        is_ugly = is_ugly and (not is_list or self._predates(_PRETTY_SECTIONS))
        if written := metadata.get("url"):
            if ":" in str(written):
                raise CannotFollowError(f"the url of {file.path} holds a colon")
            path, is_ugly = str(written).lstrip("/"), False
            if posixpath.splitext(path)[1] not in ("", ".html", ".htm"):
                raise CannotFollowError(
                    f"the url of {file.path} has an extension that is not HTML's"
                )
        elif pattern := self._pattern(section, is_list):
            folders = ancestors(folder + stem)
            enclosing = [above for above in folders if above in sections or above == section + "/"]
            names = self._as_section(max(enclosing, default="")).strip("/").split("/")
            filled = self._filled(pattern, text_tokens(metadata, stem, names), file, metadata)
            # Hugo decodes the result as it would a query, in which a plus stands for a space.
            path = self._sanitised(unquote_plus(filled)).lstrip("/")
        else:
            slug = str(metadata.get("slug") or "").strip("-").strip()
            name = "" if is_list else f"{slug or self._hyphenated(stem)}/"
            path = self._sanitised(self._hyphenated(folder) + name)
        path = re.sub("/+", "/", path)
        if path and not path.endswith((".html", ".htm")):
            path = path.rstrip("/") + (".html" if is_ugly else "/")
        return urls.of_file("", urls.decoded(path))

    def _filled(
        self, pattern: str, texts: dict[str, object], file: File, metadata: dict[str, Any]
    ) -> str:
        """A pattern of `permalinks`, with the page's values in place of its placeholders."""

        def value(match: re.Match[str]) -> str:
            token = match[0][1:]
            if token in texts:
                return self._sanitised(str(texts[token]))
            if token not in DATE_TOKENS:
                raise CannotFollowError(f"permalinks holds :{token}")
            date_keys = str(self.setting("frontmatter", {}).get("date")).lower()
            if re.search(":git|:filemodtime", date_keys):
                raise CannotFollowError("frontmatter takes the date in a URL from git or the disk")
            return date_token(token, self.moment(self._dates(metadata)["date"], file))

        return re.sub(r":\w+(\[[^]]*\])?", value, pattern)

    def _pattern(self, section: str, is_list: bool) -> str | None:
        """The pattern that `permalinks` has for a section's pages, or for its list page."""
        table = as_mapping(self.setting("permalinks"))
        if is_list and not section:  # The home page takes no pattern.
            return None
        for_lists = as_mapping(table.get("section"))
        for_pages = table | as_mapping(table.get("page"))
        patterns = for_lists if is_list else for_pages
        pattern = patterns.get(self._as_section(section).lower() or "/")
        return pattern if isinstance(pattern, str) else None

    def _as_section(self, path: str) -> str:
        """Folders as Hugo names sections: since 0.123, in lower case with hyphens for spaces."""
        return path if self._predates(_REWRITE) else path.replace(" ", "-").lower()

    def _hyphenated(self, path: str) -> str:
        """A file's path with a hyphen for each space where Hugo does so: `a - b` gives `a---b`."""
        return path if is_true(self.setting("disablepathtolower")) else self._as_section(path)

    def _sanitised(self, text: str) -> str:
        """Text as Hugo puts it in a URL: hyphens for spaces, little punctuation, lower case.

        The site's settings can keep the case, or remove accents too.
        """
        if is_true(self.setting("removepathaccents")):
            text = "".join(
                letter
                for letter in unicodedata.normalize("NFD", text)
                if unicodedata.category(letter) != "Mn"
            )
        kept = "".join(
            letter
            for letter in text
            if re.match(r"[\w\s./\\#+~@-]", letter) or unicodedata.category(letter)[0] == "M"
        )
        kept = re.sub(r"\s+", "-", re.sub(r"\s*-\s*", "-", kept.strip()))
        return kept if is_true(self.setting("disablepathtolower")) else kept.lower()


def _bundle(path: str, bundles: dict[str, str]) -> str | None:
    """The index file of the leaf bundle that holds `path`."""
    return next((bundles[folder] for folder in ancestors(path) if folder in bundles), None)


PROFILE = Profile(
    name="Hugo",
    configs=tuple(
        f"{folder}{stem}.{suffix}"
        for folder in ("", "config/_default/")
        for stem in ("hugo", "config")
        for suffix in ("toml", "yaml", "yml", "json")
    ),
    url_rules=Hugo,
)
