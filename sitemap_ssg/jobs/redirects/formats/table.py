"""CSV, for a spreadsheet or a host's bulk import.

No cell can be taken for a formula, since each URL starts with its scheme.
"""

import csv
import io
import re
from collections.abc import Iterator, Sequence

from sitemap_ssg.base.datafile import DataError
from sitemap_ssg.jobs.redirects.formats.base import (
    FileFormat,
    Standing,
    ending_in_a_line_break,
    on_host,
)
from sitemap_ssg.model.move import Move

_HEADER = re.compile(r'\s*"?from"? *([,;\t]) *"?to\b', re.I)


class Csv(FileFormat):
    """Each row holds the old URL, the new URL, and the evidence that paired them."""

    takes_queries = True

    def standing(self, text: str) -> Iterator[Standing]:
        """The rows of an earlier run, which a spreadsheet may have saved since."""
        try:
            rows = list(csv.reader(io.StringIO(text), delimiter=_delimiter(text)))
        except csv.Error as error:
            raise DataError(f"not valid CSV: {error}") from error
        for old, target in (map(str.strip, row[:2]) for row in rows if row[1:]):
            if self.index.inside(old) is not None:
                yield Standing(re.escape(on_host(old)), target)

    def added(self, text: str, moves: Sequence[Move]) -> str:
        """The text with a row for each move at its end."""
        rows = io.StringIO()
        writer = csv.writer(rows, delimiter=_delimiter(text), lineterminator="\n")
        writer.writerows((move.url, move.to, move.by) for move in moves)
        return (ending_in_a_line_break(text) if text.strip() else "from,to,by\n") + rows.getvalue()


def _delimiter(text: str) -> str:
    if header := _HEADER.match(text):
        return header[1]
    if text.strip():
        raise DataError("its first columns are not 'from' and 'to'", 1)
    return ","
