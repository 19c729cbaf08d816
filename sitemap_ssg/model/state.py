"""The state file: each page's fingerprint and date, one page a line."""

import re
from datetime import date
from itertools import pairwise
from typing import Self

from msgspec import Struct

from sitemap_ssg import limits
from sitemap_ssg.base import dates
from sitemap_ssg.errors import InvalidValueError, SitemapError

VERSION = 2
_HEADER = re.compile(r"sitemap-ssg state (\d{1,9})( of sources)?.*")
_LINE = re.compile(r"(/\S*)\s+([0-9a-f]{16}|-)\s+(\S+)")
_FILLED_LINE = re.compile(r"\S[^\r\n]*")
_LONGEST_BESIDE_A_PATH = 64
_FOOTER = "end"  # Shows that the file is whole. A count would conflict in every merge.
_MISSING = "-"


class PageRecord(Struct, frozen=True, gc=False):
    """What a page's content was, and since when."""

    fingerprint: str
    """Empty if it is not known."""
    lastmod: date | None


class State(Struct, frozen=True):
    """The contents of a state file. `State()` stands for one that is not there yet."""

    records: dict[str, PageRecord] = {}
    """By the page's path below the base URL."""
    of_sources: bool = False
    """It is of a source tree, not of built pages."""
    version: int = 0
    """The format that it was read in."""

    @property
    def is_new(self) -> bool:
        """Whether this is the first run that keeps the file."""
        return self.version == 0

    @staticmethod
    def is_start_of_one(text: str) -> bool:
        """Whether a file that starts with `text` is meant as a state file."""
        return _HEADER.match(text.lstrip()) is not None

    @classmethod
    def from_text(cls, text: str, name: str) -> Self:
        """Read the file called `name`. Raises if it is damaged, since dates would be lost."""
        lines = _FILLED_LINE.finditer(text)  # One at a time: a wrong file may have millions.
        first = next(lines, None)
        header = _HEADER.fullmatch(first[0].rstrip()) if first else None
        if header is None:
            raise SitemapError(
                f"{name} is not a state file, or has lost its first line; "
                "restore it, or name another file"
            )
        if not 1 <= int(header[1]) <= VERSION:
            raise SitemapError(
                f"the state file {name} has format {header[1]}; upgrade sitemap-ssg to read it"
            )
        body = text.rstrip()
        if not (body.endswith(_FOOTER) and body[: -len(_FOOTER)].rstrip(" \t")[-1] in "\r\n"):
            raise _damaged(name, "it is cut off")
        records = dict(_record(line, name) for line, _ in pairwise(lines))
        return cls(records, bool(header[2]), int(header[1]))

    @property
    def is_too_large(self) -> bool:
        """Whether the next run would refuse to read the file."""
        at_most = sum(map(len, self.records)) * 4 + _LONGEST_BESIDE_A_PATH * (len(self.records) + 1)
        return at_most > limits.DATA_FILE_BYTES and len(self.to_bytes()) > limits.DATA_FILE_BYTES

    def to_bytes(self) -> bytes:
        """The file, in the current format."""
        lines = [f"sitemap-ssg state {VERSION}" + (" of sources" if self.of_sources else "")]
        for path, record in sorted(self.records.items()):
            lastmod = dates.to_text(record.lastmod) if record.lastmod else _MISSING
            lines.append(f"/{path} {record.fingerprint or _MISSING} {lastmod}")
        return "\n".join([*lines, _FOOTER, ""]).encode()


def _record(line: re.Match[str], name: str) -> tuple[str, PageRecord]:
    found = _LINE.fullmatch(line[0].rstrip())
    try:
        if found is None:
            raise InvalidValueError("it is not a path, a fingerprint and a date")
        lastmod = None if found[3] == _MISSING else dates.parse(found[3])
    except InvalidValueError as error:
        number = line.string.count("\n", 0, line.start()) + 1
        raise _damaged(name, f"line {number}: {error}") from error
    return found[1][1:], PageRecord(found[2].removeprefix(_MISSING), lastmod)


def _damaged(name: str, problem: str) -> SitemapError:
    mend = "restore it, or delete it to start again without the dates that it held"
    return SitemapError(f"the state file {name} is damaged ({problem}); {mend}")
