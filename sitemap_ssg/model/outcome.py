"""What the policy decided."""

from msgspec import Struct

from sitemap_ssg.model.entry import Entry, Skipped
from sitemap_ssg.model.page import Page
from sitemap_ssg.model.state import State


class Provenance(Struct, frozen=True, gc=False):
    """Where an entry came from, and where its date did."""

    source: str
    lastmod_from: str | None = None
    lastmod_why: str = ""
    """The evidence for its date; or why it has none, and what would give it one."""
    is_orphan: bool = False


class Outcome(Struct, kw_only=True):
    """What the policy made of a source: every candidate is in `entries` or in `skipped`."""

    entries: dict[str, Entry] = {}
    """By URL."""
    skipped: list[Skipped] = []
    provenance: dict[str, Provenance] = {}
    pages: dict[tuple[str, str], Page] = {}
    """By URL and source: the page behind an entry or a skipped candidate, if there is one."""
    themed: set[str] = set()
    """The URLs of pages whose theme reads the sitemap in the browser."""
    withheld: frozenset[str] = frozenset()
    """For `Mark.withheld`."""
    taken: dict[str, str] = {}
    """By URL: the record of what an entry took from another's sitemap."""
    state: State | None = None
    """The next state file."""
