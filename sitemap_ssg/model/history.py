"""Where a page's text comes from, and when it last changed there."""

from collections.abc import Set
from datetime import datetime
from enum import Enum

from msgspec import Struct

SHALLOW = (
    "this is a shallow clone, so git cannot date every page; fetch the whole history "
    "(fetch-depth: 0 on GitHub, GIT_DEPTH: 0 on GitLab), or keep a state file"
)
NO_GIT = "git gave no dates (git is not installed)"
"""The two obstacles that the owner can lift by giving the build git and the whole history."""


class Role(Enum):
    """What a file is to a page. That decides which of its edits count."""

    OWN = "own source"
    INCLUDED = "included whole"
    PART = "part"
    MEMBER = "member"
    """The source of a page that this one lists."""


class Origin(Struct, frozen=True, gc=False):
    """A file that gives a page some of its text."""

    file: str
    role: Role = Role.OWN
    why: str = ""
    """The evidence that the file belongs to the page."""
    shown: Set[tuple[bytes, ...]] = frozenset()
    """Of a part: the shingles that the page takes from it."""
    is_mostly_shown: bool = False
    title: bytes = b""
    """Of a member: its title, as a phrase."""
    shared: Set[str] = frozenset()
    """Of an own source in HTML: the text nodes, without white space, that most such pages have."""


class Change(Struct, frozen=True, gc=False):
    """The last commit that changed what a page shows of one file."""

    date: datetime
    """When it reached the branch."""
    written: datetime
    landed: datetime
    """The earliest and the latest time that anyone could rightly give the change."""
    commit: str
    name: str
    """The file's path in its repository."""
    origin: Origin
    only_adds: bool
    """The commit added the file, so its text may well be older."""
    is_import: bool
    """The commit brought the site's first pages, which may have been published elsewhere before."""


class History(Struct, frozen=True, gc=False):
    """All that is known of a page's past."""

    origins: tuple[tuple[Origin, ...], ...] = ()
    """The page's files. Each inner tuple is one file, or copies that cannot be told apart."""
    changes: tuple[tuple[Change, ...], ...] = ()
    """The last change of each of the `origins` that may be the newest. Empty if one is unknown."""
    obstacle: str = ""
    """Why the history gives no date, and what would help."""
    is_uncommitted: bool = False
    trail: tuple[str, ...] = ()
    """Each file and commit that was considered, and why it was taken or refused."""

    @property
    def has_own_source(self) -> bool:
        """Whether the page's own source is known. It is then the first of the `origins`."""
        return bool(self.origins) and self.origins[0][0].role is Role.OWN
