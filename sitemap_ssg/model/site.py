"""What the finders hand to the policy: facts about pages, with no decisions."""

from datetime import UTC, tzinfo
from pathlib import Path

from msgspec import Struct

from sitemap_ssg.base import urls
from sitemap_ssg.model.entry import Entry
from sitemap_ssg.model.hosting import Hosting
from sitemap_ssg.model.menu import MenuItem
from sitemap_ssg.model.page import Objection, Page
from sitemap_ssg.model.state import State

BASE_SETTING = "the base_url setting"
"""The `base_from` of a site whose address the user gave."""


class Reply(Struct, frozen=True, gc=False):
    """How a server answered a crawl."""

    status: int
    media_type: str


class Site(Struct, kw_only=True):
    """Everything that a finder found."""

    base_url: str
    base_from: str = ""
    """Where the base came from, in words."""
    kind: str = ""
    """What was read, in words."""
    pages: list[Page] = []
    aliases: tuple[str, ...] = ()
    """Other addresses of the same site, such as a preview's."""
    robots_txt: bytes = b""
    llms_links: tuple[tuple[int, str], ...] = ()
    """Each link in the site's llms.txt, after the number of its line."""
    files: frozenset[str] = frozenset()
    """The path of every file in a built folder, page or not."""
    zone: tzinfo = UTC
    """For times that name none."""
    folder: Path | None = None
    """The built site, where the sitemap goes by default."""
    project: Path | None = None
    """The folder of the generator's config, if that is known."""
    web_folders: tuple[Path, ...] = ()
    """Folders whose files end up on the web."""
    robots_file: Path | None = None
    plugin: str = ""
    """The generator whose plugin is running."""
    menu: tuple[MenuItem, ...] = ()
    """The navigation, where a plugin knows it."""
    decided_by: str = ""
    """The generator whose plugin withheld pages, knowing of drafts and opt-outs."""
    withheld_before: frozenset[str] = frozenset()
    """The `withheld` of our last run's mark."""
    ranks_by_depth: bool = False
    """Unless the settings say otherwise, a page's priority comes from its depth."""
    is_crawl: bool = False
    replies: dict[str, Reply] = {}
    """In a crawl, by `Page.label`: the answers that were no page."""
    echoes: frozenset[str] = frozenset()
    """In a crawl, by `Page.label`: earlier pages that read the same but for their own address."""
    is_cut_short: bool = False
    """A limit of the user's kept the crawl from finding every page."""
    is_sources: bool = False
    """The pages are source files, and no build has been seen."""
    state: State | None = None
    state_path: Path | None = None
    """Where the state file goes below the site's root, if it is published with the site."""
    sitemaps: tuple[Path, ...] = ()
    """The sitemaps in the built folder that search engines come to."""
    sitemaps_in_robots: tuple[Path, ...] = ()
    server: str = ""
    """The framework whose server is part of this build, and answers for URLs with no file."""
    hosting: Hosting = Hosting()

    def file_of(self, page: Page) -> str:
        """The page's file below the built site, or for a page with no file its path."""
        return page.path or self.path_of(page)

    def on_host(self, path: str) -> str:
        """A path below the base as one from the host's root, as a host's rules have it."""
        return self.base_url[len(urls.origin(self.base_url)) :] + path

    def serves_without_file(self, path: str) -> bool:
        """Whether the build's server, or a rewrite of the host, answers for a path."""
        return bool(self.server or self.hosting.rewrite(self.on_host(path)))

    def closed_by(self, path: str, page: Page) -> str | None:
        """The host's rule that puts the page, which is listed at `path`, behind a sign-in."""
        if not self.hosting.candidates:
            return None
        file_path = urls.quote_path(page.path) or path
        return self.hosting.closed_by(self.on_host(path), self.on_host(file_path))

    def path_of(self, page: Page) -> str:
        """A name for the page that is the same whatever the base URL and the URL style."""
        return page.url.removeprefix(self.base_url)

    @property
    def is_unknown_build(self) -> bool:
        """Whether the pages are the files of a built folder, with no plugin to describe them."""
        return self.folder is not None and not self.plugin


class Declared(Struct, frozen=True, gc=False):
    """An entry that a person wrote down, in a list or a tree."""

    entry: Entry
    file: str
    line: int = 0
    objection: Objection | None = None
    """What the list itself says against the page, such as a crawler's status."""

    @property
    def label(self) -> str:
        """The file and line to name to people."""
        return f"{self.file}:{self.line}" if self.line else self.file
