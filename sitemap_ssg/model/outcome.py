"""What the policy decided."""

from msgspec import Struct, structs

from sitemap_ssg.model.entry import Entry
from sitemap_ssg.model.page import Page
from sitemap_ssg.model.reasons import Reason, Skipped
from sitemap_ssg.model.state import State


class Provenance(Struct, frozen=True, gc=False):
    """Where an entry came from, and where its date did."""

    label: str
    lastmod_from: str | None = None
    lastmod_why: str = ""
    """The evidence for its date; or why it has none, and what would give it one."""
    is_orphan: bool = False


class Outcome(Struct, kw_only=True):
    """What the policy made of a site: every candidate is in `entries` or in `skipped`."""

    entries: dict[str, Entry] = {}
    """By URL."""
    skipped: list[Skipped] = []
    provenance: dict[str, Provenance] = {}
    pages: dict[tuple[str, str], Page] = {}
    """By URL and label: the page behind an entry or a skipped candidate, if there is one."""
    themed: set[str] = set()
    """The URLs of pages whose theme reads the sitemap in the browser."""
    withheld: frozenset[str] = frozenset()
    """For `Mark.withheld`."""
    taken: dict[str, str] = {}
    """By URL: the record of what an entry kept from a sitemap that another program wrote."""
    state: State | None = None
    """The next state file."""

    def put(self, entry: Entry, label: str = "") -> None:
        """List an entry that a person gave, whatever was decided for its URL."""
        url = entry.url
        before, provenance = self.entries.get(url), self.provenance.get(url)
        self.entries[url] = entry
        if before is None and (skipped := [one for one in self.skipped if one.url == url]):
            self.skipped = [one for one in self.skipped if one.url != url]
            label = label or skipped[0].source
        if before is None and label:
            self.provenance[url] = Provenance(label)
        elif before and provenance and before.lastmod != entry.lastmod:
            self.provenance[url] = Provenance(provenance.label, is_orphan=provenance.is_orphan)

    def drop(self, url: str, detail: str) -> Entry | None:
        """Skip a URL that is listed, and take it out of its translations' links."""
        entry = self.entries.pop(url, None)
        if entry is None:
            return None
        label = self.provenance.pop(url, Provenance("")).label
        self.skipped.append(Skipped(url, label, Reason.EXCLUDED, detail))
        for other in filter(None, (self.entries.get(link.href) for link in entry.alternates)):
            links = tuple(link for link in other.alternates if link.href != url)
            is_alone = all(link.href == other.url for link in links)
            self.entries[other.url] = structs.replace(other, alternates=() if is_alone else links)
        return entry
