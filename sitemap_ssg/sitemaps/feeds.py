"""RSS 2.0, Media RSS and Atom 1.0."""

from collections.abc import Sequence
from datetime import UTC, date, datetime
from email.utils import format_datetime
from functools import partial

from lxml import etree

from sitemap_ssg.base import dates, urls
from sitemap_ssg.model.entry import Entry
from sitemap_ssg.sitemaps.common import ATOM, MEDIA, Frame, legal, site_name, title_of
from sitemap_ssg.sitemaps.elements import Element


def _add(parent: Element, tag: str, text: str | None = None, **attributes: str) -> Element:
    child = etree.SubElement(parent, tag, attributes)
    if text is not None:
        child.text = legal(text)
    return child


def _serialised(root: Element, frame: Frame) -> bytes:
    root.addprevious(etree.Comment(f" {frame.mark} "))
    return etree.tostring(
        root.getroottree(), encoding="UTF-8", xml_declaration=True, pretty_print=frame.pretty
    )


def _label(entry: Entry) -> str:
    return title_of(entry) or legal(urls.decoded(entry.url))


def _date_of(entry: Entry) -> date | None:
    return entry.lastmod or (entry.news.publication_date if entry.news else None)


def _newest(entries: Sequence[Entry]) -> datetime | None:
    moments = filter(None, map(_date_of, entries))
    return max(map(dates.instant, moments), default=None)


def render_rss(entries: Sequence[Entry], frame: Frame, *, with_media: bool = False) -> bytes:
    """An RSS 2.0 feed of all the entries; `with_media` adds their images and videos."""
    root = etree.Element("rss", version="2.0", nsmap={"media": MEDIA} if with_media else None)
    channel, name = _add(root, "channel"), site_name(entries, frame)
    _add(channel, "title", name)
    _add(channel, "link", frame.site_url)
    # Feed readers take the description as HTML, so it needs escaping on top of XML's own.
    _add(channel, "description", f"The pages of {frame.site_url}".replace("&", "&amp;"))
    if newest := _newest(entries):
        _add(channel, "lastBuildDate", format_datetime(newest))
    for entry in entries:
        item = _add(channel, "item")
        _add(item, "title", _label(entry))
        _add(item, "link", entry.url)
        _add(item, "guid", entry.url, isPermaLink="true")
        if moment := _date_of(entry):
            _add(item, "pubDate", format_datetime(dates.instant(moment)))
        if with_media:
            _add_media(item, entry)
    return _serialised(root, frame)


render_mrss = partial(render_rss, with_media=True)


def _add_media(item: Element, entry: Entry) -> None:
    media = f"{{{MEDIA}}}"
    for video in entry.videos:
        attributes = {
            "url": video.content_loc,
            "medium": "video",
            "duration": str(video.duration or ""),
        }
        given = {name: value for name, value in attributes.items() if value}
        content = _add(item, media + "content", **given)
        if video.player_loc:
            _add(content, media + "player", url=video.player_loc)
        _add(content, media + "title", video.title, type="plain")
        _add(content, media + "description", video.description, type="plain")
        _add(content, media + "thumbnail", url=video.thumbnail_loc)
        if video.tags:
            _add(content, media + "keywords", ", ".join(video.tags))
    for image in entry.images:
        _add(item, media + "content", url=image.url, medium="image")


def render_atom(entries: Sequence[Entry], frame: Frame) -> bytes:
    """An Atom 1.0 feed of all the entries. One with no date gets the feed's date."""
    atom, name = f"{{{ATOM}}}", site_name(entries, frame)
    # Atom requires a date. The current time is not used, so that equal input gives equal bytes.
    updated = _newest(entries) or dates.source_date_epoch() or datetime.fromtimestamp(0, UTC)
    root = etree.Element(atom + "feed", nsmap={None: ATOM})
    _add(root, atom + "id", frame.site_url)
    _add(root, atom + "title", name)
    _add(root, atom + "updated", dates.to_text(updated))
    _add(root, atom + "link", rel="alternate", href=frame.site_url)
    _add(_add(root, atom + "author"), atom + "name", name)
    for entry in entries:
        item = _add(root, atom + "entry")
        _add(item, atom + "id", entry.url)
        _add(item, atom + "title", _label(entry))
        _add(item, atom + "updated", dates.to_text(dates.instant(_date_of(entry) or updated)))
        _add(item, atom + "link", rel="alternate", href=entry.url)
        for other in entry.alternates:
            _add(item, atom + "link", rel="alternate", hreflang=other.hreflang, href=other.href)
    return _serialised(root, frame)
