"""What a page says for itself in front matter or its generator's equivalent."""

from collections.abc import Iterator, Mapping
from typing import Any

from sitemap_ssg.base.datafile import as_mapping, is_false, is_true
from sitemap_ssg.base.log import Log
from sitemap_ssg.errors import InvalidValueError
from sitemap_ssg.model.entry import Entry
from sitemap_ssg.model.page import Page

Metadata = Mapping[str, Any] | None

_MODIFIED = ("lastmod", "modified", "updated", "last_modified_at")
_PUBLISHED = ("date", "publishdate")


def opt_out(metadata: Metadata) -> str | None:
    """How the page asks to be left out, if it does."""
    if not metadata:
        return None
    if is_false(metadata.get("sitemap")):
        return "the page says sitemap: false"
    if is_true(as_mapping(metadata.get("sitemap")).get("disable")):  # Hugo's spelling.
        return "the page says sitemap.disable: true"
    return (
        "the page says private: true" if is_true(metadata.get("private")) else None
    )  # pelican-sitemap's.


def _values(metadata: Metadata, names: tuple[str, ...], under_date: str = "") -> Iterator[Any]:
    if metadata:
        found = [
            table.get(name)
            for table in (as_mapping(metadata.get("sitemap")), metadata)
            for name in names
        ]
        found.append(as_mapping(metadata.get("date")).get(under_date))
        yield from (
            value for value in found if value not in (None, "") and not isinstance(value, dict)
        )


def modified(page: Page) -> Iterator[Any]:
    """The modification dates that a page declares, best first."""
    yield from _values(page.metadata, _MODIFIED, "updated")


def published(page: Page) -> Iterator[Any]:
    """The publication dates that a page declares, best first."""
    yield from _values(page.metadata, _PUBLISHED, "created")


def hint(page: Page, name: str, log: Log) -> Any:
    """The page's own `priority` or `changefreq`."""
    for value in _values(page.metadata, (name,)) if page.metadata else ():
        try:
            return Entry.PARSERS[name](value)
        except InvalidValueError as error:
            # `priority: high` is meant for something else, and must not fail a strict build.
            is_ours = (
                name != "priority" or not str(value).isalpha() or "sitemap" in (page.metadata or ())
            )
            (log.warn if is_ours else log.note)(f"{error}, so it is ignored", page.source)
    return None
