"""Redirects as text, in a file that may hold others, or as stubs in a folder."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from sitemap_ssg.base.datafile import DataError, not_unicode, read_bytes
from sitemap_ssg.base.log import Log
from sitemap_ssg.errors import SitemapError
from sitemap_ssg.jobs.diff.built import BuiltFolder
from sitemap_ssg.jobs.redirects.formats import FILE_FORMATS
from sitemap_ssg.jobs.redirects.formats.stubs import Stubs
from sitemap_ssg.jobs.redirects.safe import safe_moves
from sitemap_ssg.model.move import Move
from sitemap_ssg.publish.transaction import Write, commit

_BYTE_ORDER_MARK = "\ufeff"


class RedirectWriter:
    """Writes moves as redirects. Its `log` has a warning for each move that gets no rule."""

    def __init__(self, moves: Sequence[Move], unpaired: Sequence[str], build: BuiltFolder) -> None:
        self._moves, self._unpaired, self._build = moves, unpaired, build
        self.log = Log()

    def text(self, format_name: str) -> str:
        """The text of a new file that holds only these rules."""
        return self._extended("", format_name)[0]

    def add_rules(self, file: Path, format_name: str) -> list[Move]:
        """Add the rules that the file lacks, and return their moves. With none, write nothing."""
        added: list[Move] = []

        def plan() -> Iterator[Write]:
            before = _read(file)
            mark = _BYTE_ORDER_MARK if before.startswith(_BYTE_ORDER_MARK) else ""
            line_end = _line_end_of(before)
            text = before.removeprefix(mark).replace(line_end, "\n")
            try:
                text, moves = self._extended(text, format_name)
            except DataError as error:
                raise SitemapError(f"cannot add to {error.naming(file)}") from error
            added.extend(moves)
            if moves:
                text = mark + text.replace("\n", line_end)
                yield Write(file, text.encode(errors="surrogateescape"))

        if self._moves:
            commit(file.parent, plan(), [file])
        return added

    def add_stubs(self, folder: Path) -> list[Move]:
        """Write the stubs that the folder lacks."""
        stubs, added = Stubs(self._build, self.log), []

        def plan() -> Iterator[Write]:
            moves = safe_moves(self._moves, self._unpaired, stubs, ())
            for move, step in stubs.steps(folder, moves):
                added.append(move)
                yield step

        if self._moves:
            commit(folder, plan())
        return added

    def _extended(self, text: str, format_name: str) -> tuple[str, list[Move]]:
        format = FILE_FORMATS[format_name](self._build, self.log)
        moves = safe_moves(self._moves, self._unpaired, format, format.standing(text))
        text = format.added(text, moves) if moves or not text else text
        for limit in format.limits_passed(text):
            self.log.warn(f"the rules are past a host's limit: {limit}")
        return text, moves


def _line_end_of(text: str) -> str:
    """The line ending that the text uses throughout, or LF if it has none or mixes several."""
    endings = set(re.findall(r"\r\n?|\n", text))
    return endings.pop() if len(endings) == 1 else "\n"


def _read(file: Path) -> str:
    """The file's text. A byte that is not UTF-8, as in a Latin-1 comment, is kept as it is."""
    if not os.path.isfile(file):
        return ""
    data = read_bytes(file)
    if b"\0" in data:
        raise not_unicode(file)
    return data.decode(errors="surrogateescape")
