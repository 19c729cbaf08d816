"""What changed against the sitemap that a run replaced."""

from collections.abc import Iterable, Mapping
from typing import Self

from msgspec import Struct

from sitemap_ssg.base.log import count
from sitemap_ssg.model.entry import Entry


class Changes(Struct, frozen=True):
    """Sorted lists of URLs."""

    added: list[str]
    removed: list[str]
    dates_gained: list[str]
    dates_dropped: list[str]

    @classmethod
    def between(cls, before: Iterable[Entry], after: Mapping[str, Entry], format: str) -> Self:
        """Compare the entries that were there with those that are written in `format`."""
        was_dated: dict[str, bool] = {}
        for entry in before:  # A news file repeats a URL, without its date.
            was_dated[entry.url] = was_dated.get(entry.url, False) or entry.lastmod is not None
        # Text has no dates, and Atom has one for every entry.
        kept = sorted(after.keys() & was_dated) if format not in ("txt", "atom") else []
        return cls(
            added=sorted(after.keys() - was_dated),
            removed=sorted(was_dated.keys() - after),
            dates_gained=[url for url in kept if after[url].lastmod and not was_dated[url]],
            dates_dropped=[url for url in kept if was_dated[url] and not after[url].lastmod],
        )

    def __str__(self) -> str:
        return (
            f"{count(len(self.added), 'URL')} added, {len(self.removed):,} removed; "
            f"{count(len(self.dates_gained), 'date')} gained, {len(self.dates_dropped):,} dropped"
        )
