"""What the sources hand to the policy: facts about pages, with no decisions."""

from collections.abc import Mapping
from datetime import UTC, date, tzinfo
from pathlib import Path
from typing import Any

from msgspec import Struct, field

from sitemap_ssg.model.entry import Entry, News, Reason, Skipped, Video

Objection = tuple[Reason, str]
"""Why a page is out, with the detail."""


class Content(Struct, frozen=True, gc=False, omit_defaults=True):
    """What a page's own bytes say. URLs stand as written, since the base may not be known yet."""

    title: str = ""
    language: str = ""
    generator: str = ""
    base_href: str = ""
    canonical: str = ""
    refresh: str = ""
    """Where the page sends its visitors, if it is a stub."""
    directives: tuple[str, ...] = ()
    """The values of robots meta tags and of `X-Robots-Tag`."""
    modified: str = ""
    published: str = ""
    links: str = ""
    """One a line: as separate strings, a large site's links would take gigabytes."""
    images: tuple[str, ...] = ()
    alternates: tuple[tuple[str, str], ...] = ()
    """Pairs of hreflang and href."""
    videos: tuple[Video, ...] = ()
    news: News | None = None
    fingerprint: str = ""
    not_a_page: str = ""
    unreadable: str = ""
    warnings: tuple[str, ...] = ()


class Page(Struct, frozen=True, gc=False):
    """A candidate for the sitemap."""

    url: str
    """Where it is served."""
    source: str
    """The file or URL to name to people."""
    content: Content = Content()
    path: str = ""
    """Its file below the built site, with `/` between the parts."""
    source_path: str = ""
    """In a source tree: its file below the content folder, for globs to match."""
    is_document: bool = False
    """A file that is not HTML, whether or not it is of a kind that we list."""
    objection: Objection | None = None
    """What only its source can know: it is a draft, the server answered 404."""
    metadata: Mapping[str, Any] | None = None
    """Front matter, or the host's equivalent, with keys in lower case."""
    file: str = ""
    """The file whose git history dates the page."""
    file_is_output: bool = False
    """That file is generated, so its commit may be a deploy's."""
    served: date | None = None
    """From `Last-Modified`."""
    members: tuple[str, ...] = ()
    """For a listing: the paths of the pages on it."""
    translations: Mapping[str, str] | None = None
    """Paths by language, where the host knows them. They overrule the HTML's links."""
    default_priority: float | None = None
    default_changefreq: str | None = None
    clicks: int | None = None
    """In a crawl: how far it is from the start."""
    real_file: str = ""
    """Where a symlink leads."""
    withheld: bool = False
    """The generator's own sitemap left it out."""
    vouched: bool = False
    """Known to be linked, though the page that links to it could not be read."""


class Site(Struct, kw_only=True):
    """Everything that a source found."""

    base_url: str
    base_from: str
    """Where the base came from, in words."""
    kind: str
    """What was read, in words."""
    pages: list[Page] = []
    aliases: tuple[str, ...] = ()
    """Other addresses of the same site, such as a preview's."""
    robots_txt: bytes = b""
    roots: frozenset[str] = frozenset()
    """Folders that are sites of their own, such as one version of a manual."""
    zone: tzinfo = UTC
    """For times that name none."""
    folder: Path | None = None
    """The built site, where the sitemap goes by default."""
    published: tuple[Path, ...] = ()
    """Folders whose files end up on the web."""
    robots_file: Path | None = None
    plugin: str = ""
    """The host whose plugin is running."""
    decided_by: str = ""
    """The host whose plugin wrote the sitemap that is there, and knew of drafts and opt-outs."""
    is_sources: bool = False


class Provenance(Struct, frozen=True, gc=False):
    source: str
    lastmod_from: str | None = None


class Host(Struct, frozen=True, kw_only=True):
    """A site generator that has finished a build."""

    name: str
    folder: Path
    """Where it wrote the site."""
    base_url: str = ""
    base_from: str
    """The name of its setting for the site's address."""
    project: Path
    """The folder of its config file."""
    zone: tzinfo = UTC
    """For times that name none."""
    published: tuple[Path, ...] = ()
    """Source folders whose files it copies into the site."""


class HostPage(Struct, frozen=True, kw_only=True):
    """What a site generator knows of one file that it wrote, and the HTML does not say."""

    path: str
    """The file, relative to the output folder."""
    url: str | None = None
    """Its address relative to the site's, if the generator declares one."""
    source: str | None = None
    """The path of the file that it was made from."""
    metadata: Mapping[str, Any] = field(default_factory=dict)
    """Front matter or its equivalent: dates, `sitemap`, `priority`, `changefreq`."""
    draft: str = ""
    """If the generator treats the page as draft or hidden: its word for that."""
    members: tuple[str, ...] = ()
    """For a listing: the `path` of each page on it."""
    translations: Mapping[str, str] | None = None
    """The `path` of each real translation by language, the page's own included."""
    default_priority: float | None = None
    default_changefreq: str | None = None


class Declared(Struct, frozen=True, gc=False):
    """An entry that a person wrote down, in a list or a tree."""

    entry: Entry
    file: str
    line: int = 0

    @property
    def source(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


class Outcome(Struct, kw_only=True):
    """What the policy made of a source: every candidate is in `entries` or in `skipped`."""

    entries: dict[str, Entry] = {}
    """By URL."""
    skipped: list[Skipped] = []
    provenance: dict[str, Provenance] = {}
    themed: set[str] = set()
    """The URLs of pages whose theme reads the sitemap in the browser."""
    withheld: frozenset[str] = frozenset()
    """For `Mark.withheld`."""
    state: bytes | None = None
    """The next state file."""
