"""What one run of Pelican wrote, as the core's pages."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime, time
from pathlib import Path
from typing import Any

from pelican.contents import Content
from pelican.paginator import Page
from pelican.urlwrappers import URLWrapper

from pelican.plugins.sitemap_ssg.page_dates import Writing, drop_modified, set_modified
from pelican.plugins.sitemap_ssg.settings import Defaults
from sitemap_ssg import HostPage, MenuItem, ReadAhead, Reason

Context = dict[str, Any]

_LISTING_TEMPLATES = ("index", "archives", "tags", "categories", "authors")
_GROUPINGS = ("tag", "category", "author")


@dataclass(frozen=True)
class _Written:
    """A file that Pelican rendered: an article or a page if it has `content`, else a listing."""

    url: str | None
    language: str
    """The language of the site or subsite that wrote the file."""
    content: Any = None
    kind: str = "indexes"
    members: tuple[str, ...] = ()
    """The source paths of the articles that a listing shows."""
    source: str | None = None
    is_home: bool = False


class Build:
    """The files that one run of Pelican writes, for the main site and its subsites."""

    def __init__(self, settings: Context, started: float, ahead: ReadAhead | None) -> None:
        self.settings, self.started, self.ahead = settings, started, ahead
        self._output = os.path.join(os.path.abspath(settings["OUTPUT_PATH"]), "")
        self._sites: dict[str, tuple[Context, Context]] = {}
        self._written: dict[str, _Written] = {}
        self.writings: list[Writing] = []
        """How to write the main site again, and then each subsite."""

    def add_site(self, settings: Context, context: Context) -> None:
        """Register the main site or a subsite, before any of its files is written."""
        self._sites[settings["OUTPUT_PATH"]] = settings, context

    def add_written(self, path: str, context: Context) -> None:
        """Record a file that Pelican has rendered with this template context."""
        if self.ahead:
            self.ahead.add(path)
        if context.get("OUTPUT_PATH") not in self._sites:
            return  # Another plugin made this context. The core finds the file by itself.
        settings, name = self._sites[context["OUTPUT_PATH"]][0], context["output_file"]
        content = _of_kind(Content, context, "article", "page")
        language, is_home = settings["DEFAULT_LANG"], name == "index.html"
        if content is not None:
            # Pelican works out a URL anew each time, which is slow and mostly just the file's name.
            url = content.url if _has_own_urls(settings) or "url" in content.metadata else name
            kind = "articles" if content is context.get("article") else "pages"
            written = _Written(self._url(url, settings), language, content, kind, is_home=is_home)
        else:
            templates = (
                source for source, saved in settings["TEMPLATE_PAGES"].items() if saved == name
            )
            written = _Written(
                url=self._url(_listing_url(name, context), settings),
                language=language,
                members=tuple(article.source_path for article in _members(name, context)),
                source=next((os.path.join(settings["PATH"], source) for source in templates), None),
                is_home=is_home,
            )
        # A page with `Save_as` can take a listing's file. Pelican then signals for both, and
        # the page is the one to keep.
        key = self._relative(path)
        if not hasattr(getattr(self._written.get(key), "content", None), "override_save_as"):
            self._written[key] = written

    def _relative(self, path: str) -> str:
        """The file's path as the core gives it back, which has `/` on every system."""
        return os.path.abspath(path).removeprefix(self._output).replace(os.sep, "/")

    def _name(self, source: str) -> str:
        return source.removeprefix(os.path.join(self.settings["PATH"], ""))

    def _url(self, url: str, settings: Context) -> str:
        """Make a subsite's address relative to the main site, or absolute if it is outside it."""
        absolute = f"{settings['SITEURL']}/{url.lstrip('/')}"
        return absolute.removeprefix(f"{self.settings['SITEURL']}/")

    def menu(self) -> tuple[MenuItem, ...]:
        """What Pelican's themes show: the pages, then each category with its articles."""
        path_of = {id(page.content): path for path, page in self._written.items()}
        context = self._sites.get(self.settings["OUTPUT_PATH"], ({}, {}))[1]

        def items(contents: list[Any]) -> tuple[MenuItem, ...]:
            return tuple(MenuItem(path=path_of.get(id(content), "")) for content in contents)

        categories = (
            MenuItem(category.name, children=items(articles))
            for category, articles in context.get("categories", ())
        )
        return (*items(context.get("pages", [])), *categories)

    def pages(self, defaults: Defaults) -> Iterator[HostPage]:
        """Every rendered or copied file inside the main site's output folder."""
        # A subsite may be written outside the main one, and then has no place in its sitemap.
        written = {path: page for path, page in self._written.items() if not os.path.isabs(path)}
        published = [
            (path, page) for path, page in written.items() if page.content and _is_published(page)
        ]
        # Each subsite may copy an article. The copy on its own language's site goes last and wins.
        published.sort(key=lambda pair: pair[1].content.lang == pair[1].language)
        path_of = {page.content.source_path: path for path, page in published}
        homes = {
            page.language: path
            for path, page in written.items()
            if page.is_home and not page.content
        }
        for path, page in written.items():
            priority, changefreq = defaults[page.kind]
            content = page.content
            draft, translations = "", None
            if content:
                translations = _translations(path, content, path_of)
                if not _is_published(page):
                    draft = f"its status is {content.status}"
            elif page.is_home and len(homes) > 1:
                translations = homes
            source = content.source_path if content else page.source
            yield HostPage(
                path=path,
                url=page.url,
                source=source,
                source_name=self._name(source or ""),
                metadata=_metadata(content) if content else {},
                draft=draft,
                members=tuple(path_of[source] for source in page.members if source in path_of),
                translations=translations,
                default_priority=priority,
                default_changefreq=changefreq,
            )
        copied = (*self._theme_pages(), *self._static_pages())
        yield from (page for page in copied if page.path not in written)

    def set_dates(self, lastmods: Mapping[str, date]) -> bool:
        """Give each article and page the date of its file. Returns whether any date changed."""
        written = {path: page.content for path, page in self._written.items() if page.content}
        own = {content: lastmods[path] for path, content in written.items() if path in lastmods}
        # Each subsite has copies of the others' articles, which it may show only in its feeds.
        by_source = {content.source_path: lastmod for content, lastmod in own.items()}
        changed = False
        for writing in self.writings:
            for content in writing.contents():
                if lastmod := own.get(content) or by_source.get(content.source_path):
                    changed |= set_modified(content, lastmod, writing.locale)
                elif _metadata(content).get("modified") is None:  # DEFAULT_DATE may make one up.
                    changed |= drop_modified(content)
        return changed

    def _theme_pages(self) -> Iterator[HostPage]:
        """HTML among a theme's static files, such as the demo page of an icon font."""
        for settings, _ in self._sites.values():
            target = Path(settings["OUTPUT_PATH"], settings["THEME_STATIC_DIR"])
            for name in settings["THEME_STATIC_PATHS"]:
                folder = Path(settings["THEME"], name)
                for file in folder.rglob("*.htm*"):
                    path = self._relative(str(target / file.relative_to(folder)))
                    if not os.path.isabs(path):
                        yield HostPage(path=path, left_out=(Reason.UTILITY, "part of the theme"))

    def _static_pages(self) -> Iterator[HostPage]:
        for settings, context in self._sites.values():
            for static in context["static_content"].values():
                path = os.path.join(settings["OUTPUT_PATH"], static.save_as)
                if os.path.isfile(path) and not os.path.isabs(relative := self._relative(path)):
                    source = os.path.join(settings["PATH"], static.source_path)
                    yield HostPage(path=relative, source=source, source_name=self._name(source))


def _is_published(page: _Written) -> bool:
    """Whether an article or a page is public. A home page is `hidden` only to stay off the menu."""
    status = page.content.status
    return bool(status == "published" or (status == "hidden" and page.is_home))


def _of_kind(kind: type, context: Context, *names: str) -> Any:
    """The first of these template variables that is of Pelican's class `kind`, or None.

    The class is checked because another plugin may use the same names for other things.
    """
    return next((context[name] for name in names if isinstance(context.get(name), kind)), None)


def _has_own_urls(settings: Context) -> bool:
    """Whether the settings give any article or page a URL that differs from its file's name."""
    kinds = ("ARTICLE", "ARTICLE_LANG", "PAGE", "PAGE_LANG")
    return any(settings[f"{kind}_URL"] != settings[f"{kind}_SAVE_AS"] for kind in kinds)


def _listing_url(name: str, context: Context) -> str:
    """The URL that the settings declare. The core uses it only if it leads to the file."""
    if (page := _of_kind(Page, context, "articles_page")) and page.number > 1:
        return str(page.url)
    if grouping := _of_kind(URLWrapper, context, *_GROUPINGS):
        return str(grouping.url)
    if "period_num" in context:
        periods = (period for periods in context["period_archives"].values() for period in periods)
        return next((str(period["url"]) for period in periods if period["save_as"] == name), name)
    return str(context.get(f"{_direct_template(name, context)}_URL".upper()) or name)


def _direct_template(name: str, context: Context) -> str | None:
    """The direct template, such as `archives`, that is saved under this file name."""
    for template in context["DIRECT_TEMPLATES"]:
        if context.get(f"{template.upper()}_SAVE_AS", f"{template}.html") == name:
            return str(template)
    return None


def _members(name: str, context: Context) -> list[Content]:
    """The articles that a file lists. Every template gets `articles`; only a listing shows them."""
    page = _of_kind(Page, context, "articles_page")
    is_listing = (
        page
        or "period_num" in context
        or _of_kind(URLWrapper, context, *_GROUPINGS)
        or _direct_template(name, context) in _LISTING_TEMPLATES
    )
    if not is_listing:
        return []
    listed = page.object_list if page else context.get("articles") or ()
    return [article for article in listed if isinstance(article, Content)]


def _translations(path: str, content: Any, path_of: dict[str, str]) -> dict[str, str] | None:
    """The file of each language's version. Empty if `path` is only a subsite's copy of one."""
    if not content.translations:
        return None
    versions = {
        version.lang: path_of[version.source_path]
        for version in (*content.translations, content)
        if version.source_path in path_of
    }
    return versions if path in versions.values() else {}


def _metadata(content: Any) -> dict[str, Any]:
    metadata = dict(content.metadata)
    for name in ("date", "modified"):
        if name in metadata:
            metadata[name] = _as_typed(metadata[name], content)
    return metadata


def _as_typed(value: Any, content: Any) -> date | str | None:
    """A date as its author wrote it, or None if they wrote none.

    Pelican turns every date into a datetime, and with DEFAULT_DATE makes up a missing one.
    """
    if not isinstance(value, datetime):
        return str(value)
    default = content.settings.get("DEFAULT_DATE")
    if default and value.tzinfo is None and value == _made_up(default, content.source_path):
        return None
    if value.tzinfo is None and value.time() == time():
        return value.date()
    return datetime.combine(value.date(), value.time(), value.tzinfo or content.timezone)


def _made_up(default: Any, source: str) -> datetime:
    """The date that Pelican gives a source which has none, under this DEFAULT_DATE."""
    from pelican.utils import get_date

    if default == "fs":
        return datetime.fromtimestamp(os.stat(source).st_mtime)  # noqa: DTZ006 - as Pelican has it
    return get_date(default) if isinstance(default, str) else datetime(*default)  # noqa: DTZ001
