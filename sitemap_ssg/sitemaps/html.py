"""A sitemap for people: nested lists of titled links."""

from collections.abc import Sequence
from contextlib import suppress

from lxml import etree, html
from lxml.html.builder import E
from msgspec import Struct

from sitemap_ssg import limits
from sitemap_ssg.base import urls
from sitemap_ssg.base.log import count
from sitemap_ssg.errors import InvalidValueError
from sitemap_ssg.model.entry import Entry
from sitemap_ssg.sitemaps.common import Frame, label, legal, site_name

_STYLE = """
:root { color-scheme: light dark; --soft: light-dark(#59636e, #9aa4af); \
--line: light-dark(#d8dee4, #39414a); }
body { font: 1rem/1.5 system-ui, sans-serif; max-width: 50rem; margin: 2.5rem auto; \
padding: 0 1rem; }
h1 { margin: 0; line-height: 1.2; }
h1 + p, time, span { color: var(--soft); }
h1 + p { margin: .25rem 0 1.5rem; }
ul { list-style: none; margin: 0; padding: 0; }
ul ul { margin: .25rem 0 .75rem .25rem; padding-left: 1rem; border-left: 2px solid var(--line); }
li { margin: .3rem 0; overflow-wrap: anywhere; }
li:has(ul) > :first-child { font-weight: 600; }
a { color: light-dark(#0550ae, #79b8ff); text-decoration: none; }
a:hover { text-decoration: underline; }
time { font-size: .8rem; margin-left: .5rem; white-space: nowrap; }
"""


class _Folder(Struct):
    entries: list[Entry] = []
    children: dict[str, "_Folder"] = {}


def render(entries: Sequence[Entry], frame: Frame) -> bytes:
    """A self-contained page whose lists nest as the URLs' folders do."""
    root, name = _Folder(), site_name(entries, frame)
    for entry in entries:
        folder = root
        for segment in _segments(entry.url, frame.site_url):
            folder = folder.children.setdefault(segment, _Folder())
        folder.entries.append(entry)
    top = E.ul(*(E.li(*_link(entry, name)) for entry in root.entries), *_items(root))
    head = E.head(
        E.meta(charset="utf-8"),
        etree.Comment(f" {frame.mark} "),
        E.meta(name="viewport", content="width=device-width, initial-scale=1"),
        E.title(f"Sitemap of {name}"),
        E.style(_STYLE),
    )
    subtitle = f"{name} \N{MIDDLE DOT} {count(len(entries), 'page')}"
    body = E.body(E.main(E.h1("Sitemap"), E.p(subtitle), top))
    page = E.html(head, body, lang="en")
    return html.tostring(
        page, doctype="<!DOCTYPE html>", encoding="utf-8", pretty_print=frame.pretty
    )


def _segments(url: str, base: str) -> list[str]:
    path = urls.below(base, url)
    path = urls.styled(url.partition("://")[2] if path is None else path, "bare")
    return path.split("/", limits.NESTING) if path else []


def _items(folder: _Folder) -> list[html.HtmlElement]:
    items = []
    for segment, child in folder.children.items():
        name = legal(urls.decoded(segment))
        own = [E.li(*_link(entry, name)) for entry in child.entries] or [E.li(E.span(name))]
        if child.children:
            own[-1].append(E.ul(*_items(child)))
        items += own
    return items


def _link(entry: Entry, fallback: str) -> list[html.HtmlElement]:
    link = E.a(label(entry) if entry.title or not fallback else fallback, href=entry.url)
    return [link, E.time(entry.lastmod.isoformat()[:10])] if entry.lastmod else [link]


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
