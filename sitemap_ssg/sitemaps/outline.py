"""Find the entries of a file while it is being parsed, wherever in it they stand."""

import re
from collections.abc import Iterator

from sitemap_ssg.base import urls
from sitemap_ssg.model.entry import Entry
from sitemap_ssg.sitemaps.common import IMAGE, NEWS, SITEMAP, VIDEO, XHTML
from sitemap_ssg.sitemaps.elements import Element, name_of, tag_of, text_of, url_of, urls_of
from sitemap_ssg.sitemaps.records import FIELDS, Records

_KINDS = {"urlset": "urlset", "sitemapindex": "index", "rss": "rss", "rdf": "rss", "feed": "atom"}
_ENTRY_NAMES = ("url", "sitemap")
_PROTOCOL_NAMES = (*_ENTRY_NAMES, "loc")
_ITEM_NAMES = ("item", "entry")
_LIKE_A_SITEMAP = re.compile(r"\.(xml|gz|rss|atom)(\?|$)|sitemap[^/]*(\.txt$|\?|=)", re.I)

_UrlFields = tuple[str, list[tuple[str, Element]]]


class Outline:
    """Takes finished elements out of a growing tree, so that memory stays flat.

    Real files put entries under other names, in wrappers, or outside any element. The reader takes
    what it can, and reports each such repair through `Records.mend`.
    """

    def __init__(
        self, root: Element, records: Records, lines_skipped: int, *, guesses: bool
    ) -> None:
        """With `guesses`, any element that holds a URL is an entry, such as <page> or <a href>."""
        self._guesses, self._has_entries, self._first_skipped_line = guesses, False, 0
        self.root, self._records, self._lines_skipped = root, records, lines_skipped
        tag = tag_of(root.tag)
        self.is_known = tag.name in _KINDS
        """Whether the root is a sitemap's or a feed's. An unknown root may still wrap a sitemap."""
        self.kind = _KINDS.get(tag.name, "urlset")
        self.is_child = self.kind == "index"
        """Whether the last entry names a sitemap, not a page."""
        self.has_advanced = False
        """Whether the last `drain` finished an entry, or any element of a known root."""
        self._is_feed = self.kind in ("rss", "atom")
        self._entry_name = "sitemap" if self.kind == "index" else "url"
        prefix = f"{{{tag.namespace}}}" if tag.namespace else ""
        self._entry_tag, self._loc_tag = prefix + self._entry_name, prefix + "loc"
        self._field_names: dict[object, str] = {
            f"{{{namespace}}}{name}": name
            for namespace in (tag.namespace, IMAGE, VIDEO, NEWS, XHTML)
            for name in FIELDS
        }
        self._structure = None
        if records.strict and not self._is_feed:
            from sitemap_ssg.sitemaps.structure import Structure

            self._structure = Structure(root)
        self._is_started = False
        self._open_entry: Element | None = None
        """An entry that spans chunks. It is left whole until it ends, and is examined only once."""

    def drain(self, *, is_closed: bool) -> Iterator[Entry]:
        """The entries that have ended since the last call; if the root `is_closed`, the rest."""
        self.has_advanced = False
        if not self._is_started and (is_closed or len(self.root)):
            self._is_started = True
            self._set_line(self.root)
            if self._structure:
                self._records.report(self._structure.root_faults(), "")
            if not self.is_known and self._is_entry(self.root, in_sitemap=False):
                self._open_entry = self.root
        if self._open_entry is not self.root:
            yield from self._drain(self.root, is_closed)
        elif is_closed:
            yield from self._entry(self.root)
        if is_closed and self._first_skipped_line and self._has_entries:
            self._records.line = self._first_skipped_line
            self._records.mend("skipped a URL in an element that is no entry")

    @property
    def may_guess(self) -> bool:
        """Whether a URL was skipped that a second reading with `guesses` would take."""
        return bool(self._first_skipped_line)

    def _drain(self, parent: Element, is_closed: bool) -> Iterator[Entry]:
        # The last child of an open element may be open too.
        """The entries in the finished children of `parent`. Those children are then removed."""
        children = parent[:] if is_closed else parent[:-1]
        if is_closed or children:
            yield from self._loose_entries(parent.text)
            parent.text = None
        is_top = parent is self.root and self.is_known and not self._is_feed
        for child in children:
            if is_top and self._structure:
                self._set_line(child)
                self._records.report(self._structure.place_faults(child), "")
            if is_top and (entry := self._plain_entry(child)):
                yield entry
            else:
                yield from self._read(child, in_sitemap=self.is_known)
            if (tail := child.tail) and not tail.isspace():
                yield from self._loose_entries(tail)
        count = len(children)
        children.clear()  # lxml frees an element at once only if Python no longer holds it.
        del parent[:count]
        self.has_advanced |= bool(count) and self.is_known
        if count or not len(parent) or parent[0] is self._open_entry:
            return
        if self._is_entry(parent[0], in_sitemap=True):
            self._open_entry = parent[0]
        else:
            yield from self._drain(parent[0], is_closed=False)

    def _plain_entry(self, element: Element) -> Entry | None:
        """The fast path: what `_entry` would give, in half the time; None if a repair is needed."""
        if element.tag != self._entry_tag or not (rest := element[:]):
            return None
        loc = rest.pop(0)
        url = (loc.text or "").strip()
        if loc.tag != self._loc_tag or len(loc) or not url or not url.isprintable():
            return None
        fields = []
        for child in rest:
            if (name := self._field_names.get(child.tag)) is None:
                return None
            fields.append((name, child))
        self._records.line = (element.sourceline or 0) + self._lines_skipped
        self.is_child = self.kind == "index"
        self._has_entries = True
        entry = self._records.page(url, fields) if fields else Entry(url)
        if self._structure:
            self._records.report(self._structure.entry_faults(element), url)
        return entry

    def _is_entry(self, element: Element, in_sitemap: bool) -> bool:
        """Whether an element is an entry. Outside a sitemap it needs both the name and a <loc>."""
        tag = tag_of(element.tag)
        if self._is_feed and tag.name in _ITEM_NAMES:
            return True
        in_sitemap = in_sitemap and not self._is_feed
        has_entry_name = tag.name in _ENTRY_NAMES
        if not len(element) and not has_entry_name:
            has_url = any(map(urls.is_web, (text_of(element), *element.values())))
            root_namespace = tag_of(self.root.tag).namespace
            return in_sitemap and has_url and _is_in_protocol(element, root_namespace)
        names = {name_of(child) for child in element if _is_in_protocol(child, tag.namespace)}
        if "loc" in names:
            return has_entry_name or (in_sitemap and tag.name not in FIELDS)
        return in_sitemap and has_entry_name and names.isdisjoint((*_ENTRY_NAMES, *_KINDS))

    def _read(self, element: Element, in_sitemap: bool) -> Iterator[Entry]:
        """The entries in a finished element."""
        if not (in_sitemap or len(element)):
            return iter(())
        if self._is_feed and name_of(element) in _ITEM_NAMES:
            self._set_line(element)
            return filter(None, [self._records.feed_item(element)])
        is_usual = in_sitemap and not self._is_feed and name_of(element) == self._entry_name
        if is_usual or self._is_entry(element, in_sitemap):
            if is_usual or len(element) or self._guesses or name_of(element) in _PROTOCOL_NAMES:
                return self._entry(element)
            self._first_skipped_line = self._first_skipped_line or element.sourceline or 1
        # A field holds no entries: an image's URL, for instance, is not a page.
        in_sitemap = in_sitemap and name_of(element) not in FIELDS
        return (entry for child in element for entry in self._read(child, in_sitemap))

    def _entry(self, element: Element) -> Iterator[Entry]:
        self._set_line(element)
        self.has_advanced = self._has_entries = True
        tag = tag_of(element.tag)
        is_usual = tag.written == self._entry_name and element.getparent() is self.root
        pages, others = self._pages(element, tag.namespace)
        first_url, first_fields = pages[0]
        wrappers = list(filter(_holds_loc, others))
        if not first_url and not wrappers:
            first_url = self._url_without_loc(element)
            pages = [(first_url, first_fields)]
        for url, fields in pages:
            if not url:
                continue
            if is_usual:
                self.is_child = self.kind == "index"
            else:
                self._place_stray_entry(tag.written, url)
            yield self._records.page(url, fields)
        if self._structure and tag.name in _ENTRY_NAMES:
            self._records.report(self._structure.entry_faults(element), first_url)
        for wrapper in wrappers:
            yield from self._read(wrapper, in_sitemap=not first_url)

    def _pages(self, element: Element, namespace: str) -> tuple[list[_UrlFields], list[Element]]:
        """Each URL of an entry with the fields that follow it; and the unknown children."""
        pages, url, others = [], "", []
        fields: list[tuple[str, Element]] = []
        for child in element:
            tag = tag_of(child.tag)
            if tag.name in FIELDS:
                fields.append((tag.name, child))
            elif tag.namespace not in (namespace, SITEMAP, ""):
                continue
            elif tag.name != "loc":
                others.append(child)
                continue
            else:
                for next_url in urls_of(child):
                    if url and next_url not in ("", url):
                        self._records.mend("took each URL of an entry for an entry of its own")
                        pages.append((url, fields))
                        fields = []
                    url = next_url or url
            if tag.written != tag.name:
                self._records.mend(f"read <{tag.written}> as <{tag.name}>")
        pages.append((url, fields))
        return pages, others

    def _url_without_loc(self, element: Element) -> str:
        children = (child for child in element if name_of(child) not in ("image", "video", "news"))
        texts = [text_of(child) for child in children if "image" not in str(child.tag)]
        own = url_of(element) if not len(element) else (element.text or "").strip()
        url = next(filter(urls.is_web, (own, *texts, *element.values())), "")
        if url:
            self._records.mend("read a URL that is not in a <loc> of its entry")
        else:
            self._records.drop_entry("each entry needs a <loc>")
        return url

    def _place_stray_entry(self, written: str, url: str) -> None:
        """Report an entry that is misspelt or out of place, and set `is_child` for it."""
        name = written.lower()
        if name == self._entry_name and written != name:
            self._records.mend(f"read <{written}> as <{name}>")
        else:
            self._records.mend(f"read a <{written}> that is out of place")
        if not self.is_known and name == "sitemap":
            self.kind = "index"
        # Where the entry's name and the root's disagree, either may be the mistake.
        is_agreed = name in _ENTRY_NAMES and (name == self._entry_name or not self.is_known)
        self.is_child = name == "sitemap" if is_agreed else bool(_LIKE_A_SITEMAP.search(url))

    def _loose_entries(self, text: str | None) -> Iterator[Entry]:
        """An entry for each URL in text that stands between the elements."""
        if text and self.is_known and not self._is_feed:
            for url in filter(urls.is_web, text.split()):
                self._records.mend("read a URL that is in no entry")
                self.is_child = self.kind == "index"
                yield Entry(url)

    def _set_line(self, element: Element) -> None:
        self._records.line = (element.sourceline or 0) + self._lines_skipped


def _is_in_protocol(element: Element, namespace: str) -> bool:
    """Whether an element is in the protocol's namespace or the given one, unlike <image:loc>."""
    return tag_of(element.tag).namespace in (namespace, SITEMAP, "")


def _holds_loc(element: Element) -> bool:
    return any(name_of(inner) == "loc" for inner in element.iterdescendants())
