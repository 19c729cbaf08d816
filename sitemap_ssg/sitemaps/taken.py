"""The comment at the end of our sitemap that says which fields came from someone else's.

We replace that sitemap, so a later run finds those fields only in our file. It may keep them, but
no other fields, and only while the page is unchanged.
"""

import re
from collections.abc import Iterable

from msgspec import Struct

from sitemap_ssg.model.entry import Entry
from sitemap_ssg.sitemaps.mark import page_token

_START = "<!-- Kept from the sitemap that this one replaced:"
_RECORD = re.compile(r" (\w{10})\.(\w*)\.(\w+)")
_FIELDS = {name[0]: name for name in Entry.__struct_fields__}
_DIGEST_LENGTH = 8


class Taken(Struct, frozen=True):
    """The fields of one entry that came from someone else's sitemap."""

    digest: str
    """The start of the hash of the page's bytes."""
    fields: frozenset[str]

    def of(self, entry: Entry, digest: str) -> Entry:
        """What may be kept of `entry`. A page that has changed keeps only its address."""
        is_unchanged = self.digest == digest[:_DIGEST_LENGTH]
        names = self.fields if is_unchanged else self.fields & {"url"}
        return Entry(**{"url": "", **{name: getattr(entry, name) for name in names}})


def record(path: str, digest: str, fields: Iterable[str]) -> str:
    """A page's item in the comment: its token, its digest, and the first letter of each field."""
    letters = "".join(sorted(field[0] for field in fields))
    return f"{page_token(path)}.{digest[:_DIGEST_LENGTH]}.{letters}"


def comment(records: Iterable[str]) -> str:
    """The line to put after the root element; nothing if there are no records."""
    text = " ".join(records)
    return f"{_START} {text} -->\n" if text else ""


def find(data: bytes) -> dict[str, Taken]:
    """The records in one of our files, by the token of each page."""
    _, start, rest = data.rpartition(_START.encode())
    records = _RECORD.findall(rest.decode(errors="replace")) if start else []
    return {
        token: Taken(digest, frozenset(_FIELDS[letter] for letter in letters if letter in _FIELDS))
        for token, digest, letters in records
    }
