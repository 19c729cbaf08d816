"""What a page's own bytes say."""

from datetime import datetime

from msgspec import Struct

from sitemap_ssg.model.entry import News, Video
from sitemap_ssg.model.markers import Markers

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
    nofollow_queries: tuple[str, ...] = ()
    """Those of its links that have a query and `rel="nofollow"`."""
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
