"""A sitemap for people: nested lists of titled links."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from lxml import etree, html
from lxml.html.builder import E
from msgspec import Struct

from sitemap_ssg.base import languages, urls
from sitemap_ssg.base.log import count
from sitemap_ssg.base.majority import is_most
from sitemap_ssg.errors import InvalidValueError
from sitemap_ssg.model.entry import Entry
from sitemap_ssg.sitemaps import contents
from sitemap_ssg.sitemaps.common import Frame, legal

_LEVELS = 8
_PAGES_UNFOLDED = 40
_STYLE = """
:root { color-scheme: light dark; --soft: light-dark(#59636e, #9aa4af); \
--line: light-dark(#d8dee4, #39414a); }
body { font: 1rem/1.5 system-ui, sans-serif; max-width: 50rem; margin: 2.5rem auto; \
padding: 0 1rem; }
h1 { margin: 0; line-height: 1.2; }
h1 + p, time, small { color: var(--soft); }
h1 + p { margin: .25rem 0 1.5rem; }
ul { list-style: none; margin: 0; padding: 0; }
ul ul { margin-block: .25rem .75rem; margin-inline-start: .25rem; padding-inline-start: 1rem; \
border-inline-start: 2px solid var(--line); }
li { margin: .45rem 0; overflow-wrap: anywhere; }
summary { font-weight: 600; cursor: pointer; }
a { color: light-dark(#0550ae, #79b8ff); text-decoration: none; }
a:hover { text-decoration: underline; }
time, small { font-size: .8rem; font-weight: 400; margin-inline: .5rem; display: inline-block; }
"""


class _UrlFolder(Struct):
    entries: list[Entry] = []
    children: dict[str, "_UrlFolder"] = {}
    size: int = 0
    """The number of its pages, with those of its children."""


def render(entries: Sequence[Entry], frame: Frame) -> bytes:
    """A self-contained page whose lists nest as the URLs' folders do."""
    root = _UrlFolder(size=len(entries))
    for entry in entries:
        folder = root
        for segment in contents.segments(entry.url, frame.site_url, _LEVELS):
            folder = folder.children.setdefault(segment, _UrlFolder())
            folder.size += 1
        folder.entries.append(entry)
    lists = _Lists(entries, frame)
    name = lists.titles.site
    head = E.head(
        E.meta(charset="utf-8"),
        etree.Comment(f" {frame.mark} "),
        E.meta(name="viewport", content="width=device-width, initial-scale=1"),
        E.title(f"Sitemap of {name}"),
        E.style(_STYLE),
    )
    pages = E.bdi(count(len(entries), "page"), lang="en", dir="ltr")
    subtitle = E.p(E.bdi(name), " \N{MIDDLE DOT} ", pages)
    body = E.body(E.main(E.h1("Sitemap", lang="en"), subtitle, lists.of(root, name)))
    page = E.html(head, body, lang=lists.language, dir=lists.direction)
    return html.tostring(
        page, doctype="<!DOCTYPE html>", encoding="utf-8", pretty_print=frame.pretty
    )


class _Lists:
    """Makes the lists of one site."""

    def __init__(self, entries: Sequence[Entry], frame: Frame) -> None:
        self.titles, self._languages = contents.Titles(entries, frame), frame.languages
        self._is_small = len(entries) <= _PAGES_UNFOLDED
        [(self.language, _)] = Counter(frame.languages.values() or ["en"]).most_common(1)
        rtl_titles = sum(_has_right_to_left(entry.title) for entry in entries)
        has_rtl_language = languages.is_right_to_left(self.language)
        is_from_right = has_rtl_language or is_most(rtl_titles, len(entries))
        self.direction = "rtl" if is_from_right else "ltr"

    def of(self, folder: _UrlFolder, name: str) -> html.HtmlElement:
        """A list of the folder's own page, and then its pages and subfolders sorted by title."""
        items = []
        for segment, child in folder.children.items():
            child_name = legal(urls.decoded(segment))
            title = self._title(child.entries[0], child_name) if child.entries else child_name
            if child.children:
                text = E.span(title, self._lang_and_dir(title, *child.entries[:1]))
                section = E.details(E.summary(text, E.small(f"{child.size:,}")))
                section.append(self.of(child, child_name))
                if self._is_small or len(folder.children) == 1:
                    section.set("open", "")
                items.append((title, E.li(section)))
            else:
                items += [(title, self._link(entry, child_name)) for entry in child.entries]
        items.sort(key=lambda item: contents.natural(item[0]))
        own = (self._link(entry, name) for entry in folder.entries)
        return E.ul(*own, *(item for _, item in items))

    def _title(self, entry: Entry, fallback: str) -> str:
        return self.titles.of(entry) or fallback or entry.url

    def _link(self, entry: Entry, fallback: str) -> html.HtmlElement:
        title = self._title(entry, fallback)
        day = [E.time(entry.lastmod.isoformat()[:10], dir="ltr")] if entry.lastmod else []
        return E.li(E.a(title, {"href": entry.url} | self._lang_and_dir(title, entry)), *day)

    def _lang_and_dir(self, title: str, entry: Entry | None = None) -> dict[str, str]:
        """The `lang` and `dir` of a title."""
        language = self._languages.get(entry.url, "") if entry else ""
        # `auto` goes by the first letter, and an Arabic title may begin with a Latin name.
        is_from_right = _has_right_to_left(title) and (
            languages.is_right_to_left(language) if language else self.direction == "rtl"
        )
        own = {"lang": language} if language not in ("", self.language) else {}
        return own | {"dir": "rtl" if is_from_right else "auto"}


def _has_right_to_left(text: str) -> bool:
    return not text.isascii() and not {"R", "AL"}.isdisjoint(map(unicodedata.bidirectional, text))


def read(data: bytes) -> list[Entry]:
    """The entries of a page that `render` wrote, with their titles and the days of their dates."""
    entries = []
    for link in html.fromstring(data).iterfind(".//li/a[@href]"):
        fields = {
            "url": link.get("href"),
            "title": link.text,
            "lastmod": next((day.text for day in link.itersiblings("time")), None),
        }
        with suppress(InvalidValueError):
            entries.append(Entry.from_dict(fields))
    return entries
