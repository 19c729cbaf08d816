"""Two versions of a file, and the page for which they are compared."""

import sys
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Self

from msgspec import Struct

from sitemap_ssg.extract import prose
from sitemap_ssg.extract.shingles import phrase, words
from sitemap_ssg.model.history import Origin
from sitemap_ssg.model.page import Page


class Use(Struct, eq=False):
    """What one page takes from one file."""

    page: Page
    origin: Origin

    @property
    def shows_most_of_data(self) -> bool:
        """Whether the file is data, such as a list of users, and the page shows most of it."""
        return self.origin.is_mostly_shown and prose.is_data(self.origin.file)

    @property
    def entry(self) -> bytes:
        """What a listing shows of this member, from its title up to the next one, as a phrase.

        It is empty if the listing does not show the member's title.
        """
        titles = tuple(copies[0].title for copies in self.page.history.origins)
        return _entries(self.page.content.text, titles).get(self.origin.title, b"")


@lru_cache(maxsize=1024)
def _entries(listing: str, titles: tuple[bytes, ...]) -> dict[bytes, bytes]:
    """A listing's text, cut at each of the titles that it has, by title."""
    text = phrase(words(listing))
    starts = {title: start for title in titles if title and (start := text.find(title)) >= 0}
    ends = dict(pairwise(sorted({*starts.values(), len(text)})))
    return {title: text[start : ends[start]] for title, start in starts.items()}


class Edit:
    """A file after and before one change."""

    def __init__(self, new: str, old: str, path: str, old_path: str) -> None:
        self.new, self.old, self.path, self.old_path = new, old, path, old_path
        self.is_unreadable = False

    @classmethod
    def of(cls, new: bytes | None, old: bytes | None, path: str, old_path: str) -> Self:
        """The edit between these bytes. None stands for a version that cannot be read."""
        edit = cls(prose.decoded(new or b""), prose.decoded(old or b""), path, old_path)
        edit.is_unreadable = new is None or old is None
        return edit

    @cached_property
    def after(self) -> prose.Prose:
        """The new version's front matter and body."""
        return prose.split(self.new, self.path)

    @cached_property
    def before(self) -> prose.Prose:
        """The old version's front matter and body."""
        return prose.split(self.old, self.old_path)


def _shared_ends(new: str, old: str) -> tuple[int, int]:
    """The lengths of the start and of the end that both texts share. The two do not overlap."""
    shortest = min(len(new), len(old))
    # This is a binary search that compares slices. With `os.path.commonprefix`, which loops over
    # characters, dating a site from one large data file takes three times as long.
    steps = [1 << power for power in reversed(range(shortest.bit_length()))]
    start = end = 0
    for step in steps:
        if start + step <= shortest and new[start : start + step] == old[start : start + step]:
            start += step
    for step in steps:
        fits = start + end + step <= shortest
        if fits and new[-end - step : len(new) - end] == old[-end - step : len(old) - end]:
            end += step
    return start, end


def differing_lines(
    new: str, old: str, context: int = 0, most: int = sys.maxsize
) -> tuple[str, str]:
    """Both texts from their first differing line to their last.

    They keep `context` lines on either side, but no more than `most` characters that both share.
    """
    start, shared = _shared_ends(new, old)
    end = len(new) - shared - 1
    first, last = start - most, end + most
    for _ in range(context + 1):
        start = max(new.rfind("\n", 0, start), 0)
        end = new.find("\n", end + 1) % (len(new) + 1)  # With no further line, the end of the text.
    start, end = max(start, first), min(end, last)
    return new[start:end], old[start : len(old) - (len(new) - end)]
