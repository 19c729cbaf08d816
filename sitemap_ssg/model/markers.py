"""The places in a page that are to show its date."""

from msgspec import Struct


class Marker(Struct, frozen=True, gc=False):
    """One `<time data-lastmod>` element, together with its label if it names one.

    With a date it is written as `opening`, the `datetime` attribute, `tag_end`, the date's text and
    `closing`. Without one it is written as `undated`.
    """

    start: int
    end: int
    opening: str
    tag_end: str
    closing: str
    undated: str


class Markers(Struct, frozen=True, gc=False):
    """All the markers of one page."""

    found: tuple[Marker, ...]
    checksum: int
    """Of the bytes in which the markers were found. Their offsets hold only for those bytes."""
    has_malformed: bool = False
    """The page also has a marker that is left alone, since it has no end tag or holds elements."""
    is_utf_8: bool = False
