"""What every rule of the dating is given, and what it answers."""

import os
from datetime import date, datetime
from functools import cached_property
from typing import NamedTuple

from sitemap_ssg.base import dates
from sitemap_ssg.base.log import Log
from sitemap_ssg.model.page import Page
from sitemap_ssg.model.site import Site
from sitemap_ssg.policy.addresses import Addresses
from sitemap_ssg.policy.dating.written import WrittenDates


class Dated(NamedTuple):
    """A page's date, or the lack of one."""

    lastmod: date | None = None
    why: str = ""
    """The evidence for the date; or why there is none, and what would give one."""
    rule: str | None = None
    """The name of the rule that gave the date, which is the report's `lastmod_from`."""

    @property
    def instant(self) -> datetime:
        """For sorting. An answer with no date comes first."""
        return dates.instant(self.lastmod or date.min)


class Dating:
    """What the rules may consult besides the page."""

    def __init__(self, site: Site, listed: list[Page], addresses: Addresses, log: Log) -> None:
        self._pages, self.addresses, self.log = site.pages, addresses, log
        self.written = WrittenDates(site, listed, log)
        by_path = {page.path: page for page in site.pages}
        self.members = {
            page.path: [by_path[path] for path in page.members if path in by_path]
            for page in listed
            if page.members
        }
        """By the path of each listing: the pages that it lists."""
        self.as_member: dict[str, Dated] = {}
        """By a member's path: the date that it gives its listings, once one of them has asked."""

    @cached_property
    def by_source(self) -> dict[str, Page]:
        """The pages by their own source files."""
        return {os.path.abspath(page.source.file): page for page in self._pages if page.source.file}


def is_later(moment: date | None, other: date | None) -> bool:
    """Whether both are known and the first is later. A day is not later than a time on that day."""
    if moment is None or other is None:
        return False
    if isinstance(moment, datetime) and isinstance(other, datetime):
        return moment > other
    return moment.toordinal() > other.toordinal()
