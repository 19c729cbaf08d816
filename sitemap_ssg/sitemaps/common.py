"""What the readers and writers share."""

import re
from collections.abc import Mapping, Sequence

from msgspec import Struct

from sitemap_ssg.base import urls
from sitemap_ssg.model.entry import Entry
from sitemap_ssg.sitemaps.mark import Mark

SITEMAP = "http://www.sitemaps.org/schemas/sitemap/0.9"
IMAGE = "http://www.google.com/schemas/sitemap-image/1.1"
VIDEO = "http://www.google.com/schemas/sitemap-video/1.1"
NEWS = "http://www.google.com/schemas/sitemap-news/0.9"
XHTML = "http://www.w3.org/1999/xhtml"
ATOM = "http://www.w3.org/2005/Atom"
MEDIA = "http://search.yahoo.com/mrss/"

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Frame(Struct, frozen=True):
    """What a file needs besides its entries."""

    mark: Mark
    site_url: str = ""
    pretty: bool = True
    stylesheet: tuple[str, str] | None = None
    """Its media type and address."""
    taken: Mapping[str, str] = {}
    """By URL: the `taken.record` of the fields that an entry kept from someone else's sitemap."""
    languages: Mapping[str, str] = {}
    """Each page's language, by URL. It is filled only for the outputs that use it."""


def legal(text: str) -> str:
    """The text without the characters that XML cannot hold, even escaped."""
    return _NOT_IN_XML.sub("", text)


def title_of(entry: Entry) -> str:
    """The page's title, or else its news article's; empty if it has neither."""
    news_title = entry.news.title if entry.news else ""
    return legal(entry.title or news_title).strip()


def site_name(entries: Sequence[Entry], frame: Frame) -> str:
    """The home page's title, or else the site's address without its scheme, or else `Sitemap`."""
    homes = (entry.title for entry in entries if urls.without_index(entry.url) == frame.site_url)
    address = frame.site_url.partition("://")[2].rstrip("/")
    return legal(next(homes, "")).strip() or address or "Sitemap"


def render_text(entries: Sequence[Entry], frame: Frame) -> bytes:
    """One URL a line. `frame` is unused, and is there so that all renderers are called alike."""
    return "".join([entry.url + "\n" for entry in entries]).encode()
