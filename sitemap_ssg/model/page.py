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


class SourceFacts(Struct, frozen=True, gc=False):
    """What is known of the file that a page is made from."""

    file: str = ""
    """The page's own source if that is known, and otherwise its built file."""
    is_output: bool = False
    """The `file` is the built one, so its last commit may be a deploy's."""
    metadata: Mapping[str, Any] | None = None
    """Front matter, or the generator's equivalent, with keys in lower case."""
    path: str = ""
    """Its path below the content folder, for globs to match. Set in a plugin or a source tree."""


class PluginFacts(Struct, frozen=True, gc=False):
    """What only a generator's plugin can know of a page."""

    dependencies: tuple[str, ...] = ()
    """The other files that the generator read for the page."""
    translations: Mapping[str, str] | None = None
    """The paths of its versions, by language. They overrule the HTML's links."""
    default_priority: float | None = None
    default_changefreq: str | None = None
    is_stale: bool = False
    """Its file is older than the build, and the generator knows nothing of it."""


class CrawlFacts(Struct, frozen=True, gc=False):
    """What only a crawl can know of a page."""

    clicks: int | None = None
    """How far it is from the start page."""
    last_modified: date | None = None
    """From the header of that name."""
    is_linked: bool = False
    """It counts as linked, though no listed page may show the link."""
    is_orphan: bool = False
    """Only a sitemap led to it, and no page links to it."""
    previous_priority: float | None = None
    """Set during an outage, when the shortest way to the page may be cut."""
    taken_before: frozenset[str] | None = None
    """Set if the page failed and keeps its previous entry: the `taken` fields of that entry."""


class GeneratorFacts(Struct, frozen=True, gc=False):
    """What follows for a page from the traces of its generator, its theme, and mike."""

    theme_reads_sitemap: bool = False
    """Its theme's script reads sitemap.xml in the browser."""
    machinery_of: str = ""
    """If it is an index, a search form or the like: the generator that wrote it."""
    placeholder_canonical: str = ""
    """Its canonical link as written, if that named a placeholder for the site's host."""
    old_version: str = ""
    """If it is in an old version of the site: the name of the current version."""
    is_alias: bool = False
    """It is in the folder, such as latest/, that always holds the current version."""


class SitemapFacts(Struct, frozen=True, gc=False):
    """What the sitemaps that the site has already say of a page."""

    mentions: tuple[Mention, ...] = ()
    """The most trusted first."""
    withheld: bool = False
    """The generator's own sitemap left the page out."""
    was_added: bool = False
    """It has no file, but the owner had our plugin list it, so something else answers for it."""


class Page(Struct, eq=False, gc=False):
    """A candidate for the sitemap.

    A finder makes it, and each kind of evidence then fills in what that knows. The policy only
    reads it, so one site can be judged twice. Two pages are equal only if they are one object.

    The facts are grouped by who knows them. A group that nobody filled keeps its defaults, so a
    rule can read any of them without asking how the page was found.
    """

    url: str
    """Where it is served."""
    label: str
    """What messages call the page: its file, or in a crawl its URL. Reports call this `source`."""
    content: Content = Content()
    path: str = ""
    """Its file below the built site, with `/` between the parts. A crawled page has none."""
    real_file: str = ""
    """Where that file really is, if a symlink leads to it."""
    has_no_file: bool = False
    """Nothing but a sitemap says that it exists."""
    is_document: bool = False
    """It is a file that is not HTML, whether or not it is of a kind that we list."""
    objection: Objection | None = None
    """A reason against it that no rule could find: it is a draft, or the server answered 404."""

    source: SourceFacts = SourceFacts()
    plugin: PluginFacts = PluginFacts()
    crawl: CrawlFacts = CrawlFacts()
    generator: GeneratorFacts = GeneratorFacts()
    sitemaps: SitemapFacts = SitemapFacts()

    history: History = History()
    members: tuple[str, ...] = ()
    """If it is a listing: the paths of the pages on it."""
    fingerprint: str = ""
    """Differs once its own content has changed. The state file keeps it."""

    @property
    def own_commit(self) -> date | None:
        """When git last saw a change in the built file itself, if that is what dates the page."""
        first = self.history.changes[0][0] if self.history.changes else None
        is_own = first and self.source.is_output and first.origin.file == self.source.file
        return first.date if first and is_own else None

    @property
    def is_written_by_hand(self) -> bool:
        """Whether its own source is an HTML file, and the page names no generator."""
        own_source = self.history.origins[0][0].file if self.history.has_own_source else ""
        return own_source.lower().endswith(urls.PAGE_SUFFIXES) and not self.content.generator
