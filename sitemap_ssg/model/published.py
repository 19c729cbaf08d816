"""What a site had published before a change."""

from collections.abc import Iterable
from datetime import date
from enum import Enum, auto

from msgspec import Struct

from sitemap_ssg.base import urls
from sitemap_ssg.model.entry import Entry
from sitemap_ssg.model.state import State


class Witness(Enum):
    """Who says that the URLs were published, which decides what counts as a loss."""

    OUR_SITEMAP = auto()
    """We listed each URL, so if one is skipped now, something about its page has changed."""
    OTHERS_SITEMAP = auto()
    """It may always have listed pages that we leave out, such as those that are noindex."""
    LIST = auto()
    """An export, a state file or a text sitemap. It may name pages that only a server makes."""


class Published(Struct, kw_only=True):
    """The URLs that a sitemap, an earlier build or a list names."""

    witness: Witness = Witness.LIST
    dates: dict[str, date | None] = {}
    """Every URL that was listed, normalised, with its date."""
    knows_dates: bool = True
    """False for a list with no column of dates, beside which every date would seem new."""
    unlisted: set[str] = set()
    """Addresses that answered without being listed, such as those of redirects."""
    folders: set[str] = set()
    """The addresses, such as `a/`, at which an earlier build had a folder's page."""
    in_extra_sitemaps: set[str] = set()
    """The URLs in the sitemaps that `extra_sitemaps` names. Those are not ours to lose."""
    led_to: dict[str, str] = {}
    """By the address of each of an earlier build's redirects: where it ended."""
    state: State | None = None
    """The state file, if that is what names the URLs."""
    has_orphans: bool = False
    """The run that listed them had the `orphans` setting."""

    def add(self, entries: Iterable[Entry], base: str = "") -> None:
        """Take in listed entries. A generator with no base URL writes paths, which need `base`."""
        dates = self.dates
        for entry in entries:
            url = urls.in_full(entry.url, base)
            if dates.get(url) is None:  # A news file repeats a URL, without its date.
                dates[url] = entry.lastmod
