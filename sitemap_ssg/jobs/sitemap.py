"""The `Sitemap` that a scan, a crawl or a list returns, and that a program can fill itself."""

import os
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from typing import Any, Unpack

from sitemap_ssg.base import dates, urls
from sitemap_ssg.errors import InvalidValueError, SettingsError
from sitemap_ssg.jobs.write import write
from sitemap_ssg.model.entry import Alternate, Entry, Image, News, Video
from sitemap_ssg.model.reasons import Skipped
from sitemap_ssg.model.site import Site
from sitemap_ssg.publish.report import Report
from sitemap_ssg.publish.run import Run
from sitemap_ssg.settings import Settings, parse_settings
from sitemap_ssg.settings.jobs import settings_for
from sitemap_ssg.settings.keywords import WriteKeywords


class Sitemap:
    """Entries to write, and the pages that were left out."""

    def __init__(self, base_url: str | None = None) -> None:
        """With a `base_url`, `add` takes relative URLs, and an index can name its parts."""
        self._settings = parse_settings({"base_url": base_url})
        self._run = Run(Site(base_url=self._settings.base_url or ""))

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
        """List a URL, in place of any earlier entry. Raises for what engines would refuse."""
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
        self._run.outcome.put(entry)
        return entry

    def remove(self, url: str) -> Entry | None:
        """Leave a URL out, as `excluded`. Returns its entry, or None if it was not listed."""
        return self._run.outcome.drop(urls.checked(url, self.base_url), "Sitemap.remove dropped it")

    def write(
        self, path: str | os.PathLike[str] | None = None, **options: Unpack[WriteKeywords]
    ) -> Report:
        """Write the sitemap, split as need be. Takes the output settings, such as `format`."""
        settings = settings_for("write", {"output": path, **options}, self._settings)
        if options.get("base_url") and self._run.site.pages and settings.base_url != self.base_url:
            raise SettingsError(
                "base_url has no effect on write(), as the pages have their addresses already; "
                "give it to the function that finds them"
            )
        return write(self._run, settings)

    @property
    def base_url(self) -> str | None:
        """The address that the site is published at, if it is known."""
        return self._run.site.base_url or None

    @property
    def entries(self) -> list[Entry]:
        """The listed entries, sorted by URL."""
        return self._run.sorted_entries()

    @property
    def news(self) -> list[Entry]:
        """The entries whose news is fresh enough for the news file."""
        return self._run.fresh_news()

    @property
    def skipped(self) -> list[Skipped]:
        """The candidates that are not listed, each with its reason."""
        return self._run.sorted_skipped()

    @property
    def warnings(self) -> list[str]:
        """The problems that the site's owner should fix."""
        return self._run.log.warnings

    @property
    def notes(self) -> list[str]:
        """The run's messages that need no action."""
        return self._run.log.notes

    def explain(self) -> Iterator[str]:
        """A line for each page that says why it is in or out, then one for each reason."""
        return self._run.explain()

    def __len__(self) -> int:
        return len(self._run.outcome.entries)

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.entries)


def sitemap_of(run: Run, settings: Settings) -> Sitemap:
    """Wrap a run as the `Sitemap` that a job returns. `settings` are the defaults of `write`."""
    sitemap = Sitemap()
    sitemap._run, sitemap._settings = run, settings
    return sitemap
