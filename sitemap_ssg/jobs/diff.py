"""What changed between two sitemaps."""

from collections.abc import Iterable
from datetime import datetime
from functools import partial
from typing import Unpack

from msgspec import Struct

from sitemap_ssg.base import dates, urls
from sitemap_ssg.base.log import Log, Say, say_as_warning
from sitemap_ssg.disk.streams import Location
from sitemap_ssg.model.entry import Entry
from sitemap_ssg.settings import Settings
from sitemap_ssg.settings.jobs import settings_for
from sitemap_ssg.settings.keywords import DiffKeywords


class Diff(Struct, frozen=True):
    """Sorted lists of URLs. A page has `changed` if its date is another instant."""

    added: list[str]
    removed: list[str]
    changed: list[str]
    old_size: int

    @property
    def removed_percent(self) -> float:
        """The share of the old sitemap's URLs that is gone."""
        return 100 * len(self.removed) / self.old_size if self.old_size else 0

    @property
    def urls(self) -> list[str]:
        """Every URL that was added, changed or removed."""
        return sorted(self.added + self.changed + self.removed)


def compare(old: Iterable[Entry], new: Iterable[Entry]) -> Diff:
    """What differs between two sets of entries."""
    before, after = _dates_by_url(old), _dates_by_url(new)
    changed = sorted(url for url, moment in after.items() if before.get(url, moment) != moment)
    return Diff(sorted(after.keys() - before), sorted(before.keys() - after), changed, len(before))


def _dates_by_url(entries: Iterable[Entry]) -> dict[str, datetime | None]:
    found: dict[str, datetime | None] = {}
    for entry in entries:
        url = urls.normalise(entry.url) or entry.url
        if found.get(url) is None:  # A news file repeats a URL, without its date.
            found[url] = dates.instant(entry.lastmod) if entry.lastmod else None
    return found


def diff(
    old: Location | None,
    new: Location,
    *,
    say: Say = say_as_warning,
    settings: Settings | None = None,
    **options: Unpack[DiffKeywords],
) -> Diff:
    """Compare two sitemaps, files or URLs, following indexes. With no `old`, every URL is added."""
    from sitemap_ssg.sitemaps.walk import read_whole

    settings, log = settings_for("diff", options, settings), Log()
    # One `user` cannot say which of two sites it is for.
    origins = {urls.origin(urls.web_address(str(one))) for one in (old, new) if urls.is_web(one)}
    read = partial(read_whole, settings=settings, log=log, waits_for_401=len(origins) > 1)
    result = compare(() if old is None else read(old), read(new))
    log.tell(say)
    return result
