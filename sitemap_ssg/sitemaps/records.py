"""From one XML element to an entry. A bad value is dropped and reported; the URL is always kept."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, TypeVar

from msgspec import Struct

from sitemap_ssg.base import dates, urls
from sitemap_ssg.errors import InvalidValueError
from sitemap_ssg.model.entry import (
    Alternate,
    Entry,
    Image,
    News,
    Video,
    parse_changefreq,
    parse_hreflang,
    parse_priority,
)
from sitemap_ssg.sitemaps.common import MEDIA
from sitemap_ssg.sitemaps.elements import Element, name_of, text_of, url_of


class Flaw(Struct, frozen=True):
    """Something wrong in a sitemap that did not stop the reader."""

    code: str
    message: str
    line: int
    url: str = ""
    detail: str = ""
    is_formal: bool = False
    """The grammar found it. Another rule may report the same fault in clearer words."""


Parsed = TypeVar("Parsed")

_SCALARS: dict[str, Callable[[str], Any]] = {
    "lastmod": lru_cache(4096)(dates.parse_w3c),
    "changefreq": lru_cache(64)(parse_changefreq),
    "priority": lru_cache(256)(parse_priority),
}
_FEED_DATES = ("updated", "pubdate", "date", "published")


def _descendants(element: Element) -> dict[str, Element]:
    """Every element inside, by name. Of several with one name, the first is kept."""
    return {name_of(child): child for child in reversed(list(element.iterdescendants()))}


class Records:
    """Turns XML elements into entries, and reports each value that it has to drop.

    With `strict`, it also reports what it could understand although the protocol forbids it.
    """

    def __init__(self, on_flaw: Callable[[Flaw], None], *, strict: bool) -> None:
        self.strict, self.line, self.has_dropped = strict, 0, False
        self._on_flaw, self._url = on_flaw, ""
        self._mended: set[str] = set()

    def tolerate(self, code: str, message: str, line: int) -> None:
        """Report, if strict, a breach of XML's rules that lost no data."""
        if self.strict:
            self._on_flaw(Flaw(code, message, line))

    def report(self, faults: Iterable[tuple[str, str]], url: str) -> None:
        """Report breaches of the grammar, each a code and its detail, at the current line."""
        for code, detail in faults:
            self._on_flaw(Flaw(code, detail, self.line, url, is_formal=True))

    def mend(self, message: str) -> None:
        """Report a repair, once for each file. If strict, the grammar reports the fault instead."""
        if not self.strict and message not in self._mended:
            self._mended.add(message)
            self._on_flaw(Flaw("mended", message, self.line))

    def drop_entry(self, reason: str) -> None:
        """Report that the current entry has no URL."""
        self._url, self.has_dropped = "", True
        self._drop("missing-loc", "an entry with no URL", reason)

    def _drop(self, code: str, what: str, detail: object) -> None:
        self._on_flaw(Flaw(code, f"dropped {what}", self.line, self._url, str(detail)))

    def _value(self, code: str, parse: Callable[[Any], Parsed], value: Any) -> Parsed | None:
        try:
            return parse(value)
        except InvalidValueError as error:
            self._drop_value(code, error)
            return None

    def _drop_value(self, code: str, error: InvalidValueError) -> None:
        self._drop(f"bad-{code}", f"an invalid {code} value", error)

    def page(self, url: str, children: list[tuple[str, Element]]) -> Entry:
        """The entry for a URL, from the elements that go with it and their names in `FIELDS`."""
        self._url = url
        fields: dict[str, Any] = {}
        lists: dict[str, list[object]] = {}
        for name, child in children:
            if parse := _SCALARS.get(name):
                text = text_of(child) if len(child) else (child.text or "").strip()
                try:
                    fields[name] = parse(text) if text or self.strict else None
                except InvalidValueError as error:
                    self._drop_value(name, error)
            elif name == "news":
                fields["news"] = self._news(child)
            else:
                field, read = _LISTS[name]
                if record := read(self, child):
                    lists.setdefault(field, []).append(record)
        for name in lists:
            fields[name] = tuple(lists[name])
        return Entry(url, **fields)

    def _image(self, element: Element) -> Image | None:
        for child in element:
            if name_of(child) == "loc" and (url := url_of(child)):
                return Image(url)
        self._drop("bad-image", "an image with no address", "each image needs an <image:loc>")
        return None

    def _alternate(self, element: Element) -> Alternate | None:
        code, href = element.get("hreflang"), (element.get("href") or "").strip()
        if code is None:  # Such as a link to a mobile version.
            return None
        if not href:
            rule = "each hreflang link needs an href"
            self._drop("hreflang-href", "an hreflang link with no href", rule)
            return None
        code = self._value("hreflang", parse_hreflang, code)
        return Alternate(code, href) if code else None

    def _video(self, element: Element) -> Video:
        fields: dict[str, Any] = {
            "tags": tuple(text_of(child) for child in element if name_of(child) == "tag")
        }
        for child in element:
            name, text = name_of(child), text_of(child)
            if name in Video.__struct_fields__ and name != "tags" and text:
                if name in ("restriction", "platform"):
                    text = f"{child.get('relationship')} {text}"
                fields[name] = self._value("video", Video.PARSERS.get(name, str), text)
        return Video(**{name: value for name, value in fields.items() if value is not None})

    def _news(self, element: Element) -> News | None:
        texts = {name: text_of(child) for name, child in _descendants(element).items()}
        texts["publication"] = texts.get("name", "")
        fields = {key: texts.get(key) for key in News.__struct_fields__}
        return self._value("news", News.from_dict, fields)

    def feed_item(self, element: Element) -> Entry | None:
        """The entry for an item of RSS or Atom, if it has a link."""
        own = {name_of(child): child for child in reversed(element) if MEDIA not in str(child.tag)}
        links = [child for child in element if name_of(child) == "link"]
        links = [link for link in links if link.get("rel", "alternate") == "alternate"]
        links.sort(key=lambda link: "hreflang" in link.attrib)
        candidates = [url_of(link) or _atom_href(link) for link in links]
        candidates += [
            url_of(own[name]) for name in ("guid", "id") if name in own and _is_permalink(own[name])
        ]
        self._url = next(filter(None, candidates), "")
        if not self._url:
            self.drop_entry("each item needs a link")
            return None
        date_texts = (text_of(own[name]) for name in _FEED_DATES if name in own)
        written = next(filter(None, date_texts), None)
        translations = filter(None, map(self._alternate, links)) if len(links) > 1 else ()
        media = [(item, _medium(item)) for item in element.iter(f"{{{MEDIA}}}content")]
        images = (item.get("url") for item, medium in media if medium == "image")
        videos = (self._media_video(item, element) for item, medium in media if medium == "video")
        return Entry(
            self._url,
            lastmod=self._value("lastmod", dates.parse_rfc822, written) if written else None,
            title=text_of(own["title"]) if "title" in own else "",
            images=tuple(Image(url) for url in images if url),
            videos=tuple(videos),
            alternates=tuple(translations),
        )

    def _media_video(self, content: Element, item: Element) -> Video:
        fields = _descendants(item) | _descendants(content)
        texts = {name: element.get("url") or text_of(element) for name, element in fields.items()}
        player = _descendants(content).get("player")
        written = content.get("duration")
        duration = self._value("video", Video.PARSERS["duration"], written) if written else None
        return Video(
            thumbnail_loc=texts.get("thumbnail", ""),
            title=texts.get("title", ""),
            description=texts.get("description", ""),
            content_loc=content.get("url", ""),
            player_loc="" if player is None else player.get("url", ""),
            duration=duration,
            tags=tuple(filter(None, map(str.strip, texts.get("keywords", "").split(",")))),
        )


_LISTS: dict[str, tuple[str, Callable[[Records, Element], object]]] = {
    "image": ("images", Records._image),
    "video": ("videos", Records._video),
    "link": ("alternates", Records._alternate),
}
FIELDS = frozenset((*_SCALARS, *_LISTS, "news"))
"""The children of an entry that are read, besides its <loc>."""


def _atom_href(link: Element) -> str:
    href = link.get("href", "").strip()
    if href and not urls.is_web(href) and urls.is_web(link.base):  # xml:base
        return urls.resolve(link.base or "", href) or href
    return href


def _is_permalink(element: Element) -> bool:
    return element.get("isPermaLink", "true") == "true" and urls.is_web(text_of(element))


def _medium(content: Element) -> str:
    return content.get("medium") or content.get("type", "").partition("/")[0]
