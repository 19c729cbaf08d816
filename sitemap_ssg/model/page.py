"""One candidate for the sitemap: facts about it, with no decisions."""

from collections.abc import Mapping
from datetime import date, datetime
from typing import Any

from msgspec import Struct

from sitemap_ssg.base import urls
from sitemap_ssg.model.entry import Entry, News, Video
from sitemap_ssg.model.history import History
from sitemap_ssg.model.markers import Markers
from sitemap_ssg.model.reasons import Reason

Objection = tuple[Reason, str]
"""Why a page is out, with the detail."""

NODE_END = "\x1f"
"""Stands between the text nodes in `Content.text`. To `str.split` it is white space."""


class DatedNode(Struct, frozen=True, gc=False):
    """An object of JSON-LD with dates, as written. It may describe another page than its own."""

    url: str
    modified: str
    published: str
    is_article: bool


class Content(Struct, frozen=True, gc=False, omit_defaults=True):
    """What a page's own bytes say. URLs stand as written, since the base may not be known yet."""

    title: str = ""
    description: str = ""
    language: str = ""
    generator: str = ""
    script_ids: tuple[str, ...] = ()
    root_id: str = ""
    """The id of its `<html>` element."""
    scripts: tuple[str, ...] = ()
    """The address or the text of each script, only where a profile needs to read them."""
    anchor_parameter: str = ""
    """A query parameter by which its script scrolls to a heading, and shows nothing new."""
    has_hash_routes: bool = False
    """Its script shows other pages at addresses such as `#/guide`."""
    base_href: str = ""
    canonical: str = ""
    ignored_canonical: tuple[str, str] | None = None
    """The address in a canonical link that search engines ignore, and why they do."""
    refresh: str = ""
    """Where the page sends its visitors, if it is a stub."""
    is_refresh_delayed: bool = False
    directives: tuple[str, ...] = ()
    """The values of robots meta tags and of `X-Robots-Tag`."""
    modified: str = ""
    published: str = ""
    """These two are from its meta tags."""
    dated_nodes: tuple[DatedNode, ...] = ()
    links: str = ""
    """One a line: as separate strings, a large site's links would take gigabytes."""
    adjacent: tuple[str, ...] = ()
    """The pages that its `<link>` tags or its `Link` header name as the next and the previous."""
    images: tuple[str, ...] = ()
    alternates: tuple[tuple[str, str], ...] = ()
    """Pairs of hreflang and href."""
    videos: tuple[Video, ...] = ()
    news: News | None = None
    text: str = ""
    """The main text, for tracing the page to its sources."""
    main_links: str = ""
    """The targets of its links and images, one a line."""
    main_html: str = ""
    """The main content's markup, where llms-full.txt has no file to take it from."""
    text_digest: str = ""
    """A hash of the main text, without its white space."""
    targets: tuple[str, ...] = ()
    """What the main content links to and embeds."""
    fingerprints_v1: tuple[str, ...] = ()
    digest: str = ""
    """A hash of all its bytes, with its markers empty."""
    markers: Markers | None = None
    """Where it is to show its date."""
    written: datetime | None = None
    """When its file was written, or its server made it."""
    has_text: bool = False
    is_shell: bool = False
    """It has nothing to show until its script has run."""
    is_fragment: bool = False
    """It is a piece of HTML, with none of the tags of a whole document."""
    is_login: bool = False
    """Its main content is a password field and next to nothing else."""
    is_bare_login: bool = False
    """It is that form and nothing else at all."""
    not_a_page: str = ""
    unreadable: str = ""
    warnings: tuple[str, ...] = ()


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
