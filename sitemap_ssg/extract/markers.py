"""Find the `<time data-lastmod>` markers of a page, and write the page with or without a date.

Every fact is read from the page with its markers empty, so showing a date never changes that date.

A marker's value may name the class of its label, an element around it with words such as "Last
updated". Without a date, the label is folded into a comment inside the marker. It then shows
nothing, and a later run can bring it back although the generator has not written the page again.
"""

import codecs
import re
from collections.abc import Callable
from html import escape
from itertools import chain
from typing import TypeVar, cast
from urllib.parse import quote, unquote

import turbohtml
from turbohtml import Document, Element, Text
from xxhash import xxh3_64_intdigest

from sitemap_ssg.model.markers import Marker, Markers

Html = TypeVar("Html", bound=bytes | str)

_OUTSIDE_SAMPLES = "time[data-lastmod]:not(:is(pre, code, samp, template, [data-lastmod]) *)"
_FOLDED_LABEL = re.compile(r"<!--label ([\w%.~/-]*) ([\w%.~/-]*)-->")
_PHP = re.compile(r"<\?(?:php|=).*?(?:\?>|\Z)", re.S)
_UTF_16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_BOXES = ("aside", "div", "p", "span")
_CHARSET_BYTES = 1024  # Browsers look no further for a page's declared encoding.


def may_be_in(document: Document) -> bool:
    """A quick test, which spares most pages the second parse that `find` makes."""
    return any("data-lastmod" in element.attrs for element in document.iter_elements("time"))


def find(page: bytes | str) -> Markers | None:
    """The page's markers, or None if it has none."""
    text = _as_text(page)
    # Blank out what would mislead the parser, keeping every offset. It would count a Windows line
    # end as one character, and would find tags in PHP's strings.
    plain = _PHP.sub(lambda code: " " * len(code[0]), text.replace("\r", " "))
    document = turbohtml.parse(plain, source_locations=True)
    elements = sorted(document.select(_OUTSIDE_SAMPLES), key=_start)
    if not elements:
        return None
    starts = [-1, *map(_start, elements), len(text)]
    markers = [
        _marker(element, text, room=range(previous + 1, following + 1))
        for previous, element, following in zip(starts, elements, starts[2:], strict=False)
    ]
    data = page if isinstance(page, bytes) else b""
    return Markers(
        found=tuple(filter(None, markers)),
        checksum=xxh3_64_intdigest(data),
        has_malformed=not all(markers),
        is_utf_8=turbohtml.parse(data[:_CHARSET_BYTES]).encoding == "UTF-8",
    )


def find_again(page: bytes, earlier: Markers) -> Markers | None:
    """The page's markers: the `earlier` ones if its bytes are unchanged, which saves a parse."""
    return earlier if xxh3_64_intdigest(page) == earlier.checksum else find(page)


def undated(page: Html, markers: Markers | None) -> Html:
    """The page with its markers empty."""
    return _replaced(page, markers, lambda marker: marker.undated) if markers else page


def dated(page: bytes, markers: Markers, datetime: str, words: str) -> bytes:
    """The page with this `datetime` attribute and these words in each marker."""
    # Character references are right in every encoding, even in one that only the server names.
    encoding = "utf-8" if markers.is_utf_8 else "ascii"
    text = escape(words, quote=False).encode(encoding, "xmlcharrefreplace").decode("latin-1")

    def filled(marker: Marker) -> str:
        return f'{marker.opening} datetime="{datetime}"{marker.tag_end}{text}{marker.closing}'

    return _replaced(page, markers, filled)


def _codec(page: bytes) -> str:
    """A codec that makes the tags readable and round-trips every byte, whatever the encoding."""
    return _UTF_16.get(page[:2], "latin-1") if len(page) % 2 == 0 else "latin-1"


def _as_text(page: bytes | str) -> str:
    return page if isinstance(page, str) else page.decode(_codec(page), "surrogatepass")


def _replaced(page: Html, markers: Markers, written: Callable[[Marker], str]) -> Html:
    text, done = _as_text(page), 0
    pieces: list[str] = []
    for marker in markers.found:
        pieces += text[done : marker.start], written(marker)
        done = marker.end
    text = "".join([*pieces, text[done:]])
    if not isinstance(page, bytes):
        return cast(Html, text)
    # A label that was folded while the page had another encoding may have characters past Latin-1.
    errors = "xmlcharrefreplace" if _codec(page) == "latin-1" else "surrogatepass"
    return cast(Html, text.encode(_codec(page), errors))


def _start(element: Element) -> int:
    return element.source_location.start_tag.start_offset if element.source_location else 0


def _marker(element: Element, text: str, room: range) -> Marker | None:
    """The element's marker; None if malformed. A label that reaches outside `room` is ignored."""
    place = element.source_location
    if place is None or place.end_tag is None:
        return None
    start, end = place.start_tag.start_offset, place.end_tag.end_offset
    content = text[place.start_tag.end_offset : place.end_tag.start_offset]
    folded = _FOLDED_LABEL.fullmatch(content) if element.attr("data-lastmod") else None
    if "<" in content and not folded:
        return None
    if old := place.attrs.get("datetime"):
        opening = text[start : old.start_offset].removesuffix(" ")
        tag_end = text[old.end_offset : place.start_tag.end_offset]
        # A minifier may have left no space between this attribute and the next.
        tag_end = tag_end if tag_end[0].isspace() or tag_end[0] in "/>" else " " + tag_end
    else:
        opening = text[start : place.start_tag.end_offset - 1]
        tag_end = ">"
    closing = text[place.end_tag.start_offset : end]
    before = after = ""
    if folded:
        before, after = map(unquote, folded.groups())
    elif label := _label_around(element, text, end):
        label_start, label_end = label
        if room.start <= label_start <= start and end <= label_end < room.stop:
            before, after = text[label_start:start], text[end:label_end]
            start, end = label
    comment = f"<!--label {_quoted(before)} {_quoted(after)}-->" if before else ""
    empty = opening + tag_end + comment + closing
    return Marker(start, end, before + opening, tag_end, closing + after, empty)


def _quoted(html: str) -> str:
    return quote(html, errors="replace")


def _label_around(marker: Element, text: str, marker_end: int) -> tuple[int, int] | None:
    """The offsets of the marker's label, or of the box around it if that holds nothing else."""
    name = marker.attr("data-lastmod")
    ancestors = (node for node in marker.ancestors if isinstance(node, Element))
    label = next((node for node in ancestors if name in (node.attr("class") or "").split()), None)
    if label is None:
        return None
    box = label.parent
    if isinstance(box, Element) and box.tag in _BOXES and _is_alone(label):
        label = box
    place = label.source_location
    if place is None:
        return None
    if place.end_tag:
        return place.start_tag.start_offset, place.end_tag.end_offset
    # A minifier may drop `</p>` or `</li>`. If only text follows the marker, the next tag ends it.
    if marker.parent != label or label.select("*")[-1] != marker:
        return None
    next_tag = text.find("<", marker_end)
    return place.start_tag.start_offset, next_tag if next_tag >= 0 else len(text)


def _is_alone(element: Element) -> bool:
    siblings = chain(element.previous_siblings, element.next_siblings)
    return all(isinstance(node, Text) and node.data.isspace() for node in siblings)
