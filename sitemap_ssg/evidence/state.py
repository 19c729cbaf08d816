"""The state file: each page's fingerprint and date, one page a line."""

import re
from datetime import UTC, date, datetime
from pathlib import Path

from sitemap_ssg.base import dates
from sitemap_ssg.base.datafile import read_text
from sitemap_ssg.errors import InvalidValueError, SitemapError

VERSION = 1
_HEADER = re.compile(r"sitemap-ssg state (\d{1,9})( of sources)?.*")
_LINE = re.compile(r"(/\S*)\s+([0-9a-f]{16}|-)\s+(\S+)")
_FOOTER = "end"  # Shows that the file is whole. A count would conflict in every merge.


class State:
    """Dates that move when a page's content does, and only then."""

    def __init__(self, path: Path, *, of_sources: bool) -> None:
        self._kind = " of sources" * of_sources
        self._is_first_run = not path.exists()
        self._old = {} if self._is_first_run else _load(path, self._kind)
        self._new: dict[str, tuple[str, date | None]] = {}
        self._now = dates.source_date_epoch() or datetime.now(UTC).replace(microsecond=0)

    def date_for(
        self, path: str, fingerprint: str, found: date | None, *, declared: bool
    ) -> date | None:
        """The date to list for the page at `path`, given the one `found` without this file."""
        key, fingerprint = "/" + path, fingerprint or "-"
        if key not in self._old:
            moment = found or (None if self._is_first_run or fingerprint == "-" else self._now)
        else:
            before, moment = self._old[key]
            advanced = found is not None and (
                moment is None or dates.instant(found) > dates.instant(moment)
            )
            if fingerprint == "-":  # Not read this time, so nothing is known to have changed.
                fingerprint, moment = before, found if advanced else moment
            elif fingerprint != before:
                moment = found if advanced else self._now
            elif advanced and (declared or moment is None):
                moment = found
        self._new[key] = fingerprint, moment
        return moment

    def keep(self, path: str) -> None:
        """Remember a page that this run leaves out, or it would come back as new."""
        if (key := "/" + path) in self._old:
            self._new.setdefault(key, self._old[key])

    def to_bytes(self) -> bytes:
        pages = sorted(self._new.items())
        lines = (
            f"{key} {seen} {dates.to_text(moment) if moment else '-'}"
            for key, (seen, moment) in pages
        )
        return "\n".join([f"sitemap-ssg state {VERSION}{self._kind}", *lines, _FOOTER, ""]).encode()


def _load(path: Path, kind: str) -> dict[str, tuple[str, date | None]]:
    def damaged(problem: str) -> SitemapError:
        mend = "restore it, or delete it to start again without the dates that it held"
        return SitemapError(f"the state file {path} is damaged ({problem}); {mend}")

    lines = [
        (number, line.strip())
        for number, line in enumerate(read_text(path).splitlines(), 1)
        if line.strip()
    ]
    header = _HEADER.fullmatch(lines[0][1]) if lines else None
    if header is None:
        raise SitemapError(
            f"{path} is not a state file, or has lost its first line; restore it, or name another file"
        )
    if int(header[1]) > VERSION:
        raise SitemapError(
            f"the state file {path} has format {header[1]}; upgrade sitemap-ssg to read it"
        )
    if (header[2] or "") != kind:  # Their fingerprints differ, so every page would seem changed.
        raise SitemapError(
            f"{path} is the state of {'built pages' if kind else 'a source tree'}; name another file"
        )
    if lines[-1][1] != _FOOTER:
        raise damaged("it is cut off")
    pages = {}
    for number, line in lines[1:-1]:
        found = _LINE.fullmatch(line)
        if found is None:
            raise damaged(f"line {number} is not a path, a fingerprint and a date")
        try:
            pages[found[1]] = found[2], None if found[3] == "-" else dates.parse(found[3])
        except InvalidValueError as error:
            raise damaged(f"line {number}: {error}") from error
    return pages
