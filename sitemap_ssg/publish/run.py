"""One run's facts and decisions, ready to be published."""

import re
from collections.abc import Iterator
from operator import attrgetter
from pathlib import Path

from msgspec import Struct, field, structs

from sitemap_ssg.base import dates, languages, urls
from sitemap_ssg.base.log import Log, tally
from sitemap_ssg.model.entry import Entry
from sitemap_ssg.model.outcome import Outcome, Provenance
from sitemap_ssg.model.page import Page
from sitemap_ssg.model.published import Published
from sitemap_ssg.model.reasons import EXPLANATIONS, Explanation, Skipped
from sitemap_ssg.model.site import Site
from sitemap_ssg.sitemaps.existing import ExistingSitemaps

_UNKNOWN = Provenance("")
_LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z0-9]{2,8}){0,3}")
_NO_PAGE = Page("", "")


class Run(Struct):
    """The pages that were found and what the policy decided about them, ready to be written."""

    site: Site
    outcome: Outcome = field(default_factory=Outcome)
    log: Log = field(default_factory=Log)
    existing: ExistingSitemaps = field(default_factory=ExistingSitemaps)
    input_files: tuple[Path, ...] = ()
    """The list, tree or sitemap that was read. It is replaced only if named as the output."""
    stem: str = "sitemap"
    """The default name of the output."""
    news_stays_inline: bool = False
    """In a conversion, news is not moved to a file of its own."""
    published: Published | None = None
    """For a crawl with no earlier file: the copy of our sitemap that the site serves."""

    def sorted_entries(self) -> list[Entry]:
        """The listed entries, by URL."""
        return sorted(self.outcome.entries.values(), key=attrgetter("url"))

    def sorted_skipped(self) -> list[Skipped]:
        """The skipped candidates, by URL."""
        return sorted(self.outcome.skipped, key=attrgetter("url", "source"))

    def fresh_news(self) -> list[Entry]:
        """The entries that belong in the news file."""
        fresh = (
            entry for entry in self.outcome.entries.values() if entry.news and not entry.news.stale
        )
        return sorted(fresh, key=attrgetter("url"))

    def in_full(self, url: str) -> str:
        """The absolute form of a URL in an existing sitemap, which may hold only paths."""
        return urls.in_full(url, self.site.base_url)

    def provenance(self, entry: Entry) -> Provenance:
        """Where an entry and its date came from."""
        provenance = self.outcome.provenance.get(entry.url, _UNKNOWN)
        if entry.lastmod and not provenance.lastmod_from:
            return Provenance(provenance.label, "declared")
        return provenance

    def page(self, item: Entry | Skipped) -> Page:
        """The page behind an entry or a skipped candidate. It is empty if only a URL is known."""
        label = item.source if isinstance(item, Skipped) else self.provenance(item).label
        return self.outcome.pages.get((item.url, label), _NO_PAGE)

    def languages(self) -> dict[str, str]:
        """By URL: the language in a page's `<html lang>`, or else in its own hreflang link."""
        by_url = {}
        for url, entry in sorted(self.outcome.entries.items()):
            own = (link.hreflang for link in entry.alternates if link.href == url)
            tags = map(languages.spelled, (self.page(entry).content.language, *own))
            if tag := next(filter(_LANGUAGE.fullmatch, tags), None):
                by_url[url] = tag
        return by_url

    def descriptions(self) -> dict[str, str]:
        """By URL: the description in a page's front matter, or else in its HTML."""
        found = {}
        for entry in self.sorted_entries():
            page = self.page(entry)
            own = (page.source.metadata or {}).get("description")
            text = own if own and isinstance(own, str) else page.content.description
            # MkDocs' own themes write Python's None where the site has no description.
            if text and text != "None":
                found[entry.url] = text
        return found

    def tally_of_reasons(self) -> str:
        """How many candidates were skipped for each reason."""
        return tally(skipped.reason for skipped in self.outcome.skipped)

    def explanations(self) -> dict[str, Explanation]:
        """The explanation of each reason for which a candidate was skipped."""
        given = {skipped.reason for skipped in self.outcome.skipped}
        faulty = {page.url for finding in self.log.findings for page in finding.pages}
        # A reason is not "usually fine" if every page that has it also has a finding.
        fine = {skipped.reason for skipped in self.outcome.skipped if skipped.url not in faulty}
        return {
            str(reason): usual if reason in fine else structs.replace(usual, is_problem=True)
            for reason, usual in EXPLANATIONS.items()
            if reason in given
        }

    @property
    def way_to_ask(self) -> str:
        """How the user gets the reason for each page. A generator's own -v does not reach us."""
        return "the plugin's verbose option" if self.site.plugin else "-v"

    def why_empty(self) -> str:
        """Why there is no entry."""
        if self.outcome.skipped:
            reasons = self.tally_of_reasons()
            return f"every page was skipped ({reasons}); {self.way_to_ask} says why for each"
        return f"found no pages in {self.site.folder or self.site.kind or 'the sitemap'}"

    def explain(self) -> Iterator[str]:
        """A line for each candidate: where its date is from, or why it is skipped.

        Then a line for each reason, with its meaning and its mend.
        """
        for entry in self.sorted_entries():
            provenance = self.provenance(entry)
            orphan = "  (nothing links to it)" if provenance.is_orphan else ""
            yield f"listed   {entry.url}{_about_date(entry, provenance)}{orphan}"
            yield from (f"         {line}" for line in self.page(entry).history.trail)
        codes = {page.url: finding.code for finding in self.log.findings for page in finding.pages}
        for skipped in self.sorted_skipped():
            problem = f"  (a problem: {codes[skipped.url]})" if skipped.url in codes else ""
            yield f"skipped  {skipped.url}  {skipped.reason}: {skipped.detail}{problem}"
        for reason, about in self.explanations().items():
            line = f"reason   {reason}: {about.meaning} {about.verdict}. {about.mend}"
            yield line.replace("`", "")


def _about_date(entry: Entry, provenance: Provenance) -> str:
    why = f": {provenance.lastmod_why}" if provenance.lastmod_why else ""
    if entry.lastmod:
        return f"  {dates.to_text(entry.lastmod)} ({provenance.lastmod_from}){why}"
    return f"  no date{why}" if why else ""
