"""What a page says for itself in front matter or its generator's equivalent."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from sitemap_ssg.base.datafile import as_mapping, is_false, is_true
from sitemap_ssg.base.log import Log
from sitemap_ssg.errors import InvalidValueError
from sitemap_ssg.model.entry import Entry
from sitemap_ssg.model.page import Page

Metadata = Mapping[str, Any] | None

# The keys for each date, best first. `date.updated` is the key `updated` in the table `date`. Any
# key under `sitemap:` comes before all at the top level.
_MODIFIED = (
    "lastmod", "modified", "updated", "last_modified_at", "lastupdated", "date-modified",
    "date.updated", "last_update.date",
)  # fmt: skip
_PUBLISHED = ("date", "publishdate", "pubdate", "date.created")


class Value(NamedTuple):
    """One value of the front matter."""

    value: Any
    is_for_sitemaps: bool
    """Its key is meant for sitemaps alone, so a bad value is surely a mistake and always warns."""


def opt_out(metadata: Metadata) -> str | None:
    """How the page asks to be left out, if it does."""
    if not metadata:
        return None
    if is_false(metadata.get("sitemap")):
        return "the page says sitemap: false"
    if is_true(as_mapping(metadata.get("sitemap")).get("disable")):  # Hugo's spelling.
        return "the page says sitemap.disable: true"
    if is_true(metadata.get("private")):  # pelican-sitemap's.
        return "the page says private: true"
    return None


def _values(metadata: Metadata, keys: tuple[str, ...]) -> Iterator[Value]:
    if not metadata:
        return
    ours = as_mapping(metadata.get("sitemap"))
    for table in filter(None, (ours, metadata)):
        for key in keys:
            name, _, inner = key.partition(".")
            if name not in table:
                continue
            value = as_mapping(table[name]).get(inner) if inner else table[name]
            if value not in (None, "") and not isinstance(value, dict):
                yield Value(value, table is ours or key == "lastmod")


def modified(page: Page) -> Iterator[Value]:
    """The modification dates that a page declares, best first."""
    # Some themes take `lastUpdated: false` for a switch.
    values = _values(page.source.metadata, _MODIFIED)
    return (
        one
        for one in values
        if one.is_for_sitemaps or not (is_true(one.value) or is_false(one.value))
    )


def published(page: Page) -> Iterator[Value]:
    """The publication dates that a page declares, best first."""
    return _values(page.source.metadata, _PUBLISHED)


def hint(page: Page, name: str, log: Log) -> Any:
    """The page's own `priority` or `changefreq`."""
    for value, is_for_sitemaps in _values(page.source.metadata, (name,)):
        # At the top level, `priority: 1` or `high` ranks a task, and is no sitemap's priority.
        if name == "priority" and not is_for_sitemaps and not {".", ","} & set(str(value)):
            continue
        try:
            return Entry.PARSERS[name](value)
        except InvalidValueError as error:
            log.warn(f"{error}, so it is ignored", page.label, always=is_for_sitemaps)
    return None
