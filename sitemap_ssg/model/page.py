"""One candidate for the sitemap: facts about it, with no decisions."""

from collections.abc import Mapping
from datetime import date, datetime
from typing import Any

from msgspec import Struct

from sitemap_ssg.base import urls
from sitemap_ssg.model.content import Content
from sitemap_ssg.model.entry import Entry
from sitemap_ssg.model.history import History
from sitemap_ssg.model.reasons import Reason

Objection = tuple[Reason, str]
"""Why a page is out, with the detail."""


class Mention(Struct, frozen=True, gc=False):
    """What one of the site's own sitemaps says of a page."""

    entry: Entry
    """With its URLs below our base. Its own `url` is empty if its spelling counts for nothing."""
    file: str
    written: datetime | None = None
    """When the file was written, unless we wrote it and so know that no date in it is a clock's."""


class Page(Struct, eq=False, gc=False):
    """A candidate for the sitemap.

    A finder makes it, and each kind of evidence then fills in what that knows. The policy only
    reads it, so one site can be judged twice. Two pages are equal only if they are one object.
    """

    url: str
    """Where it is served."""
    label: str
    """What messages call the page: its file, or in a crawl its URL. Reports call this `source`."""
    content: Content = Content()
    path: str = ""
    """Its file below the built site, with `/` between the parts."""
    source_path: str = ""
    """Its source below the content folder, for globs to match, in a plugin or a source tree."""
    is_document: bool = False
    """A file that is not HTML, whether or not it is of a kind that we list."""
    objection: Objection | None = None
    """What only its finder can know: it is a draft, the server answered 404."""
    metadata: Mapping[str, Any] | None = None
    """Front matter, or the generator's equivalent, with keys in lower case."""
    file: str = ""
    """Its own source if that is known, and otherwise the built file."""
    dependencies: tuple[str, ...] = ()
    """Other files that its generator read for it."""
    file_is_output: bool = False
    """That file is the built one, so its commit may be a deploy's."""
    history: History = History()
    fingerprint: str = ""
    """Differs once its own content has changed; for the state file."""
    served: date | None = None
    """From `Last-Modified`."""
    members: tuple[str, ...] = ()
    """For a listing: the paths of the pages on it."""
    translations: Mapping[str, str] | None = None
    """Paths by language, where a plugin knows them. They overrule the HTML's links."""
    default_priority: float | None = None
    default_changefreq: str | None = None
    clicks: int | None = None
    """In a crawl: how far it is from the start."""
    real_file: str = ""
    """Where a symlink leads."""
    theme_reads_sitemap: bool = False
    """Its theme's script reads sitemap.xml in the browser."""
    machinery_of: str = ""
    """The generator of which it is an index, a search form or the like."""
    placeholder_canonical: str = ""
    """Its canonical link as written, if that named a placeholder for the site's host."""
    old_version: str = ""
    """If it is in a version of the site that is not the current one: the name of that one."""
    is_alias: bool = False
    """It is in the folder, such as latest/, that always holds the current version."""
    mentions: tuple[Mention, ...] = ()
    """The most trusted first."""
    has_no_file: bool = False
    """Only a sitemap says that it exists."""
    is_stale: bool = False
    """In a plugin: its file is older than the build, and the generator knows nothing of it."""
    withheld: bool = False
    """The generator's own sitemap left it out."""
    is_linked: bool = False
    """Known to be linked, though the page that links to it could not be read."""
    is_orphan: bool = False
    """In a crawl: only a sitemap led to it, and no page links to it."""
    taken_before: frozenset[str] | None = None
    """If an outage left only its previous entry: the fields which that took from another's."""

    @property
    def own_commit(self) -> date | None:
        """When git last saw a change in the built file itself, if that is what dates the page."""
        first = self.history.changes[0][0] if self.history.changes else None
        is_own = first and self.file_is_output and first.origin.file == self.file
        return first.date if first and is_own else None

    @property
    def is_written_by_hand(self) -> bool:
        """Whether its own source is an HTML file, and the page names no generator."""
        own_source = self.history.origins[0][0].file if self.history.has_own_source else ""
        return own_source.lower().endswith(urls.PAGE_SUFFIXES) and not self.content.generator
