"""One run's facts and decisions, ready to be published."""

from collections.abc import Iterator
from operator import attrgetter
from pathlib import Path

from msgspec import Struct, field

from sitemap_ssg.base import dates
from sitemap_ssg.base.log import Log
from sitemap_ssg.model.entry import Entry, Skipped
from sitemap_ssg.model.outcome import Outcome, Provenance
from sitemap_ssg.model.site import Site
from sitemap_ssg.sitemaps.existing import ExistingSitemaps

_UNKNOWN = Provenance("")


class Run(Struct):
    """A source's facts and the policy's decisions, ready to be written."""

    site: Site
    outcome: Outcome = field(default_factory=Outcome)
    log: Log = field(default_factory=Log)
    existing: ExistingSitemaps = field(default_factory=ExistingSitemaps)
    inputs: tuple[Path, ...] = ()
    stem: str = "sitemap"
    """The default name of the output."""
    news_stays_inline: bool = False

    def sorted_entries(self) -> list[Entry]:
        return sorted(self.outcome.entries.values(), key=attrgetter("url"))

    def sorted_skipped(self) -> list[Skipped]:
        return sorted(self.outcome.skipped, key=attrgetter("url", "source"))

    def fresh_news(self) -> list[Entry]:
        fresh = (
            entry for entry in self.outcome.entries.values() if entry.news and not entry.news.stale
        )
        return sorted(fresh, key=attrgetter("url"))

    def provenance(self, entry: Entry) -> Provenance:
        found = self.outcome.provenance.get(entry.url, _UNKNOWN)
        return (
            Provenance(found.source, "declared")
            if entry.lastmod and not found.lastmod_from
            else found
        )

    def explain(self) -> Iterator[str]:
        """A line for each candidate: listed, with where its date is from, or skipped, with the reason."""
        for entry in self.sorted_entries():
            dated = (
                f"  {dates.to_text(entry.lastmod)} ({self.provenance(entry).lastmod_from})"
                if entry.lastmod
                else ""
            )
            yield f"listed   {entry.url}{dated}"
        for skipped in self.sorted_skipped():
            yield f"skipped  {skipped.url}  {skipped.reason}: {skipped.detail}"
