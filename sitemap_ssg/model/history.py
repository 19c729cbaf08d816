"""Where a page's text comes from, and when it last changed there."""

from datetime import date

from msgspec import Struct


class Origin(Struct, frozen=True, gc=False):
    """A file that gives a page some of its text."""

    file: str
    shown: bytes = b""
    """The passages that the page shows, as lines of words. Empty for the page's own source."""
    is_phrase: bool = False
    """They are as short as a title, so of several files that have them most only quote them."""


class Change(Struct, frozen=True, gc=False):
    """The last commit that changed what a page shows of one file."""

    date: date
    commit: str
    name: str
    """The file's path in its repository."""
    file: str
    only_adds: bool
    """The commit added the file, so its text may well be older."""


class History(Struct, frozen=True, gc=False):
    """All that is known of a page's past."""

    origins: tuple[tuple[Origin, ...], ...] = ()
    """Several stand together where copies of a text leave it open which is the true one."""
    changes: tuple[tuple[Change, ...], ...] = ()
    """For each of the `origins`. Empty if git cannot date one of them."""
    obstacle: str = ""
    """Why the history gives no date, and what would help."""
    is_uncommitted: bool = False
    rest: bytes = b""
    """If the page has a source of its own: the words that are not from there."""

    @property
    def has_own_source(self) -> bool:
        """Whether the first of the origins is a file that is all the page's own."""
        return bool(self.origins) and not self.origins[0][0].shown
