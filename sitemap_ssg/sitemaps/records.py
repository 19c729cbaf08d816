"""From one XML element to an entry. A bad value is dropped and reported; the URL is always kept."""

from collections.abc import Callable
from datetime import date
from functools import lru_cache
from typing import Any

from lxml import etree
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

Element = etree._Element


class Flaw(Struct, frozen=True):
    """Something wrong in a sitemap that did not stop the reader."""

    code: str
    message: str
    line: int
    url: str = ""
    detail: str = ""


OnFlaw = Callable[[Flaw], None]

_SCALARS: dict[str, Callable[[str], Any]] = {
    "lastmod": lru_cache(4096)(dates.parse_w3c),
    "changefreq": lru_cache(64)(parse_changefreq),
    "priority": lru_cache(256)(parse_priority),
}
_ORDER = {"loc": 0, "lastmod": 1, "changefreq": 2, "priority": 3}
_FEED_DATES = ("updated", "pubDate", "date", "published")


def _local_name(tag: Any) -> str:
    """A tag without its namespace, which real files often get wrong. The name alone is enough."""
    return str(tag).rpartition("}")[2]


_local: Callable[[Any], str] = lru_cache(256)(_local_name)


def _text(element: Element) -> str:
    return ("".join(element.itertext()) if len(element) else element.text or "").strip()


def _url(element: Element) -> str:
    text = _text(element)
    return text if text.isprintable() else "".join(part.strip() for part in text.splitlines())


def _fields(element: Element) -> dict[str, Element]:
    return {_local(child.tag): child for child in reversed(list(element.iterdescendants()))}


class Records:
    """Turns XML elements into entries, and reports each value that it has to drop.

    With `strict`, it also reports what it could understand although the protocol forbids it.
    """

    def __init__(self, on_flaw: OnFlaw, *, strict: bool) -> None:
        self.strict, self.line = strict, 0
        self._on_flaw, self._url = on_flaw, ""

    def reader(self, kind: str) -> Callable[[Element], Entry | None]:
        """The function that reads one element of this kind of file; it gives None for no entry."""
        return self._feed_item if kind in ("rss", "atom") else self._sitemap_entry

    def tolerate(self, code: str, message: str, line: int = 0) -> None:
        """Report, if strict, a breach of the protocol that lost no data.

        It is about the current entry, unless a `line` is given.
        """
        if self.strict:
            self._on_flaw(Flaw(code, message, line or self.line, "" if line else self._url))

    def _drop(self, code: str, what: str, detail: object) -> None:
        self._on_flaw(Flaw(code, f"dropped {what}", self.line, self._url, str(detail)))

    def _value(self, code: str, parse: Callable[[Any], Any], value: Any) -> Any:
        try:
            return parse(value)
        except InvalidValueError as error:
            self._drop(f"bad-{code}", f"an invalid {code} value", error)
            return None

    def _sitemap_entry(self, element: Element) -> Entry | None:
        if _local(element.tag) not in ("url", "sitemap"):
            return None
        children = [(_local(child.tag), child) for child in element]
        self._url = self._location(element, children)
        if not self._url:
            self._drop("missing-loc", "an entry with no URL", "each entry needs a <loc>")
            return None
        fields: dict[str, Any] = {}
        for name, child in children:
            if name in _SCALARS:
                if (text := _text(child)) or self.strict:
                    fields[name] = self._value(name, _SCALARS[name], text)
            elif name == "news":
                fields["news"] = self._news(child)
            elif name in _LISTS and (record := _LISTS[name][1](self, child)):
                fields.setdefault(_LISTS[name][0], []).append(record)
        if self.strict:
            self._check_form(children, fields.get("lastmod"))
        for name in ("images", "videos", "alternates"):
            if name in fields:
                fields[name] = tuple(fields[name])
        return Entry(self._url, **fields)

    def _location(self, element: Element, children: list[tuple[str, Element]]) -> str:
        for name, child in children:
            if name == "loc":
                return _url(child)
        self._url = (element.text or "").strip()
        if not urls.is_web(self._url):
            self._url = ""
        else:
            self.tolerate("missing-loc", "the URL must stand inside a <loc>")
        return self._url

    def _check_form(self, children: list[tuple[str, Element]], lastmod: date | None) -> None:
        names = [name for name, _ in children]
        ranks = [_ORDER.get(name, len(_ORDER)) for name in names]
        if ranks != sorted(ranks):
            self.tolerate(
                "element-order",
                "write loc, lastmod, changefreq and priority in that order, then the rest",
            )
        if any(names.count(name) > 1 for name in (*_ORDER, "news")):
            self.tolerate(
                "repeated-element",
                "an entry may have only one loc, lastmod, changefreq, priority and news",
            )
        for name, child in children:
            if name == "lastmod" and lastmod and not dates.W3C.fullmatch(_text(child)):
                self.tolerate(
                    "bad-lastmod",
                    "write a date like 2026-12-31, or a time like 2026-12-31T09:00:00Z",
                )
            elif name == "priority" and set(_text(child)) & set(",%"):
                self.tolerate("bad-priority", "write priority like 0.5")
            elif name == "changefreq" and not _text(child).islower() and _text(child).isalpha():
                self.tolerate("bad-changefreq", "write changefreq in lower case")

    def _image(self, element: Element) -> Image | None:
        for child in element:
            if _local(child.tag) == "loc" and (url := _url(child)):
                return Image(url)
        self._drop("bad-image", "an image with no address", "each image needs an <image:loc>")
        return None

    def _alternate(self, element: Element) -> Alternate | None:
        code, href = element.get("hreflang"), (element.get("href") or "").strip()
        if code is None:  # Such as a link to a mobile version.
            return None
        if not href:
            self._drop(
                "hreflang-href", "an hreflang link with no href", "each hreflang link needs an href"
            )
            return None
        if "_" in code:
            self.tolerate("bad-hreflang", "write hreflang with a hyphen, like pt-BR")
        code = self._value("hreflang", parse_hreflang, code)
        return Alternate(code, href) if code else None

    def _video(self, element: Element) -> Video:
        fields: dict[str, Any] = {
            "tags": tuple(_text(child) for child in element if _local(child.tag) == "tag")
        }
        for child in element:
            name, text = _local(child.tag), _text(child)
            if name in Video.__struct_fields__ and name != "tags" and text:
                if name in ("restriction", "platform"):
                    text = f"{child.get('relationship')} {text}"
                fields[name] = self._value("video", Video.PARSERS.get(name, str), text)
        return Video(**{name: value for name, value in fields.items() if value is not None})

    def _news(self, element: Element) -> News | None:
        texts = {name: _text(child) for name, child in _fields(element).items()}
        texts["publication"] = texts.get("name", "")
        news: News | None = self._value(
            "news", News.from_dict, {key: texts.get(key) for key in News.__struct_fields__}
        )
        if news and news.language != texts["language"]:
            self.tolerate(
                "bad-news",
                "write the news language like en, or zh-cn or zh-tw, with no other region",
            )
        if news and not dates.W3C.fullmatch(texts["publication_date"]):
            self.tolerate(
                "bad-news", "write the publication date like 2026-12-31 or 2026-12-31T09:00:00Z"
            )
        return news

    def _feed_item(self, element: Element) -> Entry | None:
        if _local(element.tag) not in ("item", "entry"):
            return None
        own = {
            _local(child.tag): child for child in reversed(element) if MEDIA not in str(child.tag)
        }
        links = [child for child in element if _local(child.tag) == "link"]
        links = [link for link in links if link.get("rel", "alternate") == "alternate"]
        links.sort(key=lambda link: "hreflang" in link.attrib)
        found = [_url(link) or _atom_href(link) for link in links]
        found += [
            _url(own[name]) for name in ("guid", "id") if name in own and _is_permalink(own[name])
        ]
        self._url = next(filter(None, found), "")
        if not self._url:
            self._drop("missing-loc", "an entry with no URL", "each item needs a link")
            return None
        written = next(
            (text for name in _FEED_DATES if name in own and (text := _text(own[name]))), None
        )
        translations = filter(None, map(self._alternate, links)) if len(links) > 1 else ()
        media = [(item, _medium(item)) for item in element.iter(f"{{{MEDIA}}}content")]
        images = (item.get("url") for item, medium in media if medium == "image")
        videos = (self._media_video(item, element) for item, medium in media if medium == "video")
        return Entry(
            self._url,
            lastmod=self._value("lastmod", dates.parse_rfc822, written) if written else None,
            title=_text(own["title"]) if "title" in own else "",
            images=tuple(Image(url) for url in images if url),
            videos=tuple(videos),
            alternates=tuple(translations),
        )

    def _media_video(self, content: Element, item: Element) -> Video:
        fields = _fields(item) | _fields(content)
        texts = {name: element.get("url") or _text(element) for name, element in fields.items()}
        player = _fields(content).get("player")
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


def _atom_href(link: Element) -> str:
    href = link.get("href", "").strip()
    if href and not urls.is_web(href) and urls.is_web(link.base):  # xml:base
        return urls.resolve(link.base or "", href) or href
    return href


def _is_permalink(element: Element) -> bool:
    return element.get("isPermaLink", "true") == "true" and urls.is_web(_text(element))


def _medium(content: Element) -> str:
    return content.get("medium") or content.get("type", "").partition("/")[0]
