"""The `Sitemap` that every source returns, and that a program can fill by hand."""

import os
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from typing import Any, Self

from sitemap_ssg.base import dates
from sitemap_ssg.base.log import Log
from sitemap_ssg.errors import InvalidValueError, SettingsError
from sitemap_ssg.jobs.write import write
from sitemap_ssg.model.entry import Alternate, Entry, Image, News, Skipped, Video
from sitemap_ssg.model.site import Site
from sitemap_ssg.publish.report import Report
from sitemap_ssg.publish.run import Run
from sitemap_ssg.settings import OPTIONS, Group, Settings, parse_settings

_WRITING_GROUPS = (Group.OUTPUT, Group.PUBLISHING)


class Sitemap:
    """Entries to write, and the pages that were left out."""

    def __init__(self, base_url: str | None = None) -> None:
        """With a `base_url`, `add` takes relative URLs, and a split sitemap knows where its parts are."""
        self._settings = parse_settings({"base_url": base_url})
        self._run = Run(Site(base_url=self._settings.base_url or "", base_from="", kind=""))

    @classmethod
    def of(cls, run: Run, settings: Settings) -> Self:
        sitemap = cls()
        sitemap._run, sitemap._settings = run, settings
        return sitemap

    def add(
        self,
        url: str,
        *,
        lastmod: date | str | None = None,
        priority: float | str | None = None,
        changefreq: str | None = None,
        title: str = "",
        images: Iterable[Image | str | Mapping[str, Any]] = (),
        videos: Iterable[Video | Mapping[str, Any]] = (),
        news: News | Mapping[str, Any] | None = None,
        alternates: Iterable[Alternate | Mapping[str, str]] | Mapping[str, str] = (),
    ) -> Entry:
        """List a URL, in place of any earlier entry for it. Raises for what search engines would refuse."""
        fields = {
            "url": url,
            "lastmod": lastmod,
            "priority": priority,
            "changefreq": changefreq,
            "title": title,
        }
        extensions = {"images": images, "videos": videos, "news": news, "alternates": alternates}
        entry = Entry.from_dict(fields | extensions).checked(self.base_url)
        if entry.lastmod and dates.is_future(entry.lastmod):
            raise InvalidValueError(
                f"the lastmod of {entry.url} is in the future; give the date of its last change"
            )
        self._run.outcome.entries[entry.url] = entry
        return entry

    def write(self, path: str | os.PathLike[str] | None = None, **options: Any) -> Report:
        """Write the sitemap, split as need be. Takes the output settings: `format`, `compress`, `xsl`, ..."""
        settings = parse_settings({"output": path, **options}, over=self._settings)
        for name in options.keys() & OPTIONS.keys() - {"base_url", "extra_sitemaps"}:
            if OPTIONS[name].group not in _WRITING_GROUPS or name.startswith(("email", "smtp")):
                raise SettingsError(
                    f"{name} has no effect on writing; give it to the function that makes the sitemap"
                )
        return write(self._run, settings)

    @property
    def base_url(self) -> str | None:
        return self._run.site.base_url or None

    @property
    def entries(self) -> list[Entry]:
        """Sorted by URL."""
        return self._run.sorted_entries()

    @property
    def news(self) -> list[Entry]:
        """The entries whose news is fresh enough for the news file."""
        return self._run.fresh_news()

    @property
    def skipped(self) -> list[Skipped]:
        return self._run.sorted_skipped()

    @property
    def warnings(self) -> list[str]:
        return self.log.warnings

    @property
    def log(self) -> Log:
        return self._run.log

    def explain(self) -> Iterator[str]:
        """A line for each page that says why it is in or out."""
        return self._run.explain()

    def __len__(self) -> int:
        return len(self._run.outcome.entries)

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.entries)
