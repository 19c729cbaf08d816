"""What the columns of a list mean: the URLs, their fields, and what a crawler saw there."""

import re
from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from sitemap_ssg import limits
from sitemap_ssg.base import urls
from sitemap_ssg.base.datafile import as_key
from sitemap_ssg.base.log import quoted
from sitemap_ssg.errors import InvalidValueError
from sitemap_ssg.model.entry import CHANGEFREQS, Entry
from sitemap_ssg.model.page import Objection
from sitemap_ssg.model.reasons import Reason

_URL_NAMES = "url urls loc page_url full_url".split()
# A column with such a header may hold titles instead, so a column of addresses goes before it.
_LIKELY_URL_NAMES = "permalink path address link links location page pages".split()
_FIELD_NAMES = {  # The most certain first.
    "lastmod": (
        "lastmod last_mod last_modified lastmodified modified updated last_updated date_modified "
        "date"
    ),
    "changefreq": "changefreq change_freq change_frequency changefrequency frequency",
    "priority": "priority",
    "title": "title page_title",
}
_PARSERS: dict[str, Callable[[str], Any]] = {
    field: lru_cache(4096)(Entry.PARSERS.get(field, str)) for field in _FIELD_NAMES
}
_EMPTY_CELLS = ("", "-", "n/a", "na", "null", "none", "#n/a", "nan")
_LONGEST_HEADER = 100  # Only this much of a header is matched, which keeps the patterns quick.
# The headers of a crawler's columns, in English, French, German, Italian and Spanish.
_STATUS = (
    r"(http_?)?(status_?code|status|response_code)$|http_code|code_(http|de_statut)"
    r"|código_de_(respuesta|estado)|codice_di_stato"
)
_INDEXABILITY = r"(is_|.*_d\w?\W?)?(indexab|indexier|indicizz)"  # Also "Statut d'indexabilité".
_CONTENT_TYPE = r".*(content|typ|tipo|mime|inhalt)"
_META_ROBOTS = r"(meta|x)_robots"
_NO_PAGE_OR_DOCUMENT = (
    r"(text|image|font|audio|video|application)/(?!x?html|pdf|rtf|msword|vnd\.(ms-[ep]|o))"
)
# Each row is a header, a cell that rules the page out, and the reason. The first match counts.
_OBJECTIONS = (
    (_INDEXABILITY, r".*robots\.txt", Reason.ROBOTS),
    (_STATUS, r"3(?!04)\d\d( |$)", Reason.REDIRECT),
    (_STATUS, r"([45]\d\d|0)( |$)", Reason.HTTP_ERROR),  # 0 stands for no answer.
    (_CONTENT_TYPE, _NO_PAGE_OR_DOCUMENT, Reason.NOT_A_PAGE),
    (_INDEXABILITY, r"(?!.*no-?index).*[ck]an[oó]ni", Reason.CANONICAL),
    (_INDEXABILITY, r"redir|weitergel|reindir", Reason.REDIRECT),
    (_INDEXABILITY, r"(no|non|not|nicht|false)\b|.*noindex", Reason.NOINDEX),
    (_META_ROBOTS, r".*\b(noindex|none)\b(?<!:none)", Reason.NOINDEX),  # Not `preview:none`.
)
_MORE_THAN_A_URL = "holds more than a URL; give one a line, or add a header row"

is_address = re.compile(r"https?://|/", re.I).match
is_path = re.compile(r"[a-z][\w.~%-]+:?/\S*|\S+\.html?").fullmatch  # `docs/a` or `a.html`
_is_figure = re.compile(r"[%<-]?\d[\d\s.,:/%TZ+-]*").fullmatch  # Any number, share, date or time.
_is_date = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}([T ]\d.*)?|\w+ \w+,? \d{4}").fullmatch
_is_count = re.compile(r"\d+([.,]0|([.,]\d{3})*)").fullmatch  # `12`, `12.0` or `1,200`
_is_fraction = re.compile(r"[01][.,]\d\d?").fullmatch
_is_not_a_path = re.compile(
    r"www\.|[\w-]+\.(com|org|net|io)(/|$)"  # A host with no scheme.
    r"|[<`]"  # HTML or Markdown.
    r"|[^/]* [^/.]*$"  # Words with no slash and no file extension.
).match
_has_more_cells = re.compile(
    r"\t|\s#|\shttps?://"  # A tab, a comment or a second URL.
    r"|^[^?]*[,;|](https?://|[^/]* [^/.]*$)"  # A separator outside the query, then a URL or words.
    r"|\s\d{4}-\d\d-\d\d(?![^T,; ])"  # A date after a space.
    rf"|\s([01][.,]\d+|{'|'.join(CHANGEFREQS)})$"  # A priority or a changefreq at the end.
).search


def url_of(text: str, base: str | None) -> str:
    """The URL that a line or a cell stands for."""
    # An overlong text skips the patterns, which would be slow on it.
    if not urls.is_plain(text) and len(text) < limits.URL_LENGTH:
        if _has_more_cells(text):
            raise InvalidValueError(f"{quoted(text)} {_MORE_THAN_A_URL}")
        if base and not urls.is_web(text) and _is_not_a_path(text):
            raise InvalidValueError(f"{quoted(text)} is neither a full URL nor a path")
    return urls.checked(text, base)


def _key(cell: str) -> str:
    return as_key(cell.strip("\ufeff:*"))


def names_urls(cells: list[str]) -> bool:
    """Whether the row is surely a header, since it calls a column `url` or the like."""
    return any(_key(cell) in _URL_NAMES for cell in cells)


def is_header(cells: list[str]) -> bool:
    """Whether the row is several names, in any language, and no values."""
    return sum(map(bool, cells)) > 1 and not any(
        is_address(cell) or "://" in cell or _is_figure(cell) or cell.lower() in CHANGEFREQS
        for cell in cells
    )


def header_index(rows: list[list[str]]) -> int | None:
    """The index of the header among a table's first rows, or None if there is no header.

    Of the rows above the first address, several names are likeliest, and a row like
    `about,About us` is least likely. The lowest row wins a tie.
    """
    ranked: list[tuple[bool, bool, int]] = []
    for index, cells in enumerate(rows):
        if any(map(is_address, cells)):
            return max(ranked)[-1] if ranked else None
        if names_urls(cells):
            return index
        if not (is_path(cells[0]) or any(map(_is_date, cells))):
            is_slug_and_title = cells[0].islower() and not "".join(cells).islower()
            ranked.append((is_header(cells), not is_slug_and_title, index))
    return 0 if rows and is_header(rows[0]) else None


def _url_column(names: list[str], rows: list[list[str]]) -> int | None:
    """The index of the column of URLs. With no header and no other sign, it is the first."""

    def named(spellings: list[str]) -> list[int]:
        return [names.index(name) for name in spellings if name in names]

    def holding(is_url: Callable[[str], object]) -> list[int]:
        counts = Counter(index for row in rows for index, cell in enumerate(row) if is_url(cell))
        return sorted(counts, key=lambda index: (index not in likely, -counts[index], index))

    likely = named(_LIKELY_URL_NAMES)
    if best := named(_URL_NAMES) or holding(is_address) or likely or holding(is_path):
        return best[0]
    return None if names else 0


class Columns:
    """Reads the rows of one table, given its header, if it has one, and its first rows."""

    def __init__(self, header: list[str], rows: list[list[str]]) -> None:
        self._header = header
        names = [_key(cell) for cell in header]
        url = _url_column(names, rows)
        self.has_urls, self._url = url is not None, url or 0
        self._fields: dict[str, int] = {}
        for field, spellings in _FIELD_NAMES.items():
            if name := next((name for name in spellings.split() if name in names), None):
                self._fields[field] = names.index(name)
        # A report of visits, as from Analytics, has rows for totals and for "(not set)".
        self._is_report = (
            not names_urls(header)
            and not self._fields.keys() & {"changefreq", "priority"}
            and any(_is_count(cell) for row in rows for cell in row)
            and any(is_address(cell) for row in rows for cell in row)
        )
        if self._is_report and "date" in names and self._fields["lastmod"] == names.index("date"):
            del self._fields["lastmod"]  # That is the date of the visits.
        # With no header, the cells after the URL are read by their form, if they look like fields.
        after_url = [cell for row in rows for cell in row[self._url + 1 :] if cell]
        self._guesses_fields = not header and (
            len({len(row) for row in rows}) > 1
            or all(map(_is_fraction, after_url))
            or any(_is_date(cell) or cell.lower() in CHANGEFREQS for cell in after_url)
        )
        self._objections = [
            (index, re.compile(cell_pattern, re.I).match, reason)
            for header_pattern, cell_pattern, reason in _OBJECTIONS
            for index, name in enumerate(names)
            if re.match(header_pattern, name[:_LONGEST_HEADER]) and index != url
        ]
        self.remark = ""
        """What the user should know of how the table is read."""
        if url is None:
            self.remark = "ignored a table with no URLs"
        elif not (names_urls(header) or self._guesses_fields):
            column = quoted(header[url]) if url < len(header) else url + 1
            self.remark = f"took the URLs from column {column}"

    def read(self, cells: list[str], base: str | None) -> tuple[Entry, Objection | None] | None:
        """The row's entry, and a crawler's objection to it. None for a total or a header."""
        row = {index: cell for index, cell in enumerate(cells) if cell.lower() not in _EMPTY_CELLS}
        text = row.get(self._url, "")
        is_total = self._is_report and not (is_address(text) or "/" in text)
        if cells == self._header or (is_total and any(map(_is_figure, cells))):
            return None
        if self._header and any(cells[len(self._header) :]):
            raise InvalidValueError(
                "the row has more cells than the header; quote a cell that holds the separator"
            )
        if not text:
            raise InvalidValueError("the row has no URL")
        url = url_of(text, base)
        for index, rules_out, reason in self._objections:
            if rules_out(row.get(index, "")):
                return Entry(url), (reason, f"{self._header[index]} is {row[index]}")
        fields = self._fields
        if self._guesses_fields:
            fields = {_guess_field(row[index]): index for index in row if index > self._url}
        values = {field: _PARSERS[field](row[at]) for field, at in fields.items() if at in row}
        return Entry(url, **values), None


def _guess_field(cell: str) -> str:
    """The field that a cell holds, judged by its form, for a table with no header."""
    if cell.isalpha():
        return "changefreq"
    if re.fullmatch(r"-?[\d.,]{1,5}%?", cell):
        return "priority"
    if not re.search(r"\d", cell):
        raise InvalidValueError(f"the row {_MORE_THAN_A_URL}")
    return "lastmod"
