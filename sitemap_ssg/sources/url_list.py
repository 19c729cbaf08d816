"""A list of URLs: one a line, or a table as a spreadsheet saves it."""

import csv
import re
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import chain, islice, pairwise
from typing import IO, Any

from sitemap_ssg import limits
from sitemap_ssg.base import urls
from sitemap_ssg.base.datafile import as_key, text_lines
from sitemap_ssg.base.log import Log, quoted
from sitemap_ssg.errors import InvalidValueError, SitemapError
from sitemap_ssg.model.entry import CHANGEFREQS, Entry
from sitemap_ssg.model.site import Declared

# The headers that can name each field, most certain first. In a table with both `URL` and `Page`,
# `URL` wins, because `Page` then holds titles.
_COLUMNS = {
    "url": "url urls loc page_url full_url permalink address link links location path page pages",
    "lastmod": (
        "lastmod last_mod last_modified lastmodified modified updated last_updated date "
        "date_modified"
    ),
    "changefreq": "changefreq change_freq change_frequency changefrequency frequency",
    "priority": "priority",
    "title": "title page_title",
}
_PARSERS: dict[str, Callable[[str], Any]] = {
    field: lru_cache(4096)(Entry.PARSERS.get(field, str)) for field in _COLUMNS
}
_SEPARATORS = "\t;,|"
_LINES_SEEN_FIRST = 200
_EMPTY_CELLS = ("", "-", "n/a", "na", "null", "none", "#n/a", "nan")
_looks_like_path = re.compile(r"[\w.~%-]*/\S*|\S+\.html?").fullmatch
_looks_like_value = re.compile(
    r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}([T ].*)?|[01][.,]\d\d?|\w+ \w+,? \d{4}"
).fullmatch
_is_not_a_path = re.compile(r"www\.|[\w-]+\.(com|org|net|io)(/|$)|<|[^/]* [^/.]*$").match
_has_more_cells = re.compile(
    r"\t|\s#|\shttps?://|^[^?]*[,;|](https?://|[^/]* [^/.]*$)|[\s,;]\d{4}-\d\d-\d\d(?![^T,; ])"
    rf"|\s([01][.,]\d+|{'|'.join(CHANGEFREQS)})$"
).search


def read_list(file: IO[bytes], name: str, base: str | None, log: Log) -> Iterator[Declared]:
    """Every entry of the list. A line that cannot be read raises an error with its number."""
    lines = _lines(file, name)
    head = list(islice(lines, _LINES_SEEN_FIRST))
    separator, columns, start = _layout(head, base)
    if start and not columns:
        log.note(f"took line {start} of {name} for a title", quoted(head[start - 1].strip()))
    number, body = start, chain(head[start:], lines)
    try:
        if separator:
            for number, cells in _rows(body, separator, start):
                yield Declared(_entry(cells, columns, base), name, number)
        else:
            for number, line in enumerate(body, start + 1):
                if urls.is_plain(line) and len(line) < limits.URL_LENGTH:
                    yield Declared(Entry(line), name, number)
                elif not _is_blank(line):
                    if " " in line.strip():
                        log.warn(
                            "took the spaces in a line for part of its URL", f"{name}:{number}"
                        )
                    text = _cells(line, "\t")[0] if line[0] == '"' else line.strip()
                    yield Declared(Entry(_url(text, base)), name, number)
    except InvalidValueError as error:
        raise SitemapError(f"{name}, line {number}: {error}") from error
    except csv.Error as error:
        raise SitemapError(f"{name}, after line {number}: not a table ({error})") from error


def _lines(file: IO[bytes], name: str) -> Iterator[str]:
    chunks = iter(partial(file.read, 1 << 16), b"")
    first = next(chunks, b"")
    if first.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")):
        raise SitemapError(f"{name} is a workbook or an archive, not text; save the list as CSV")
    if first.lstrip(b"\xef\xbb\xbf \r\n").startswith((b"<?xml", b"<urlset")):
        raise SitemapError(
            f"{name} is XML, not a list; to change a sitemap's format, run: sitemap convert {name}"
        )
    return text_lines(chain([first], chunks), name)


def _is_blank(line: str) -> bool:
    """Whether a line has no data: it is empty, a comment, or Excel's `sep=` line."""
    first = line.strip(_SEPARATORS + ' \xa0"\ufeff')[:1]
    return first in ("", "#") or line.lower().startswith("sep=")


def _layout(head: list[str], base: str | None) -> tuple[str | None, list[str | None], int]:
    """Work out the list's form from its first lines.

    Gives the separator, if it is a table; each column's field, if there is a header; and the number
    of lines above the data.
    """
    filled = [(number, line) for number, line in enumerate(head, 1) if not _is_blank(line)]
    for (number, line), (_, below) in pairwise([*filled[:6], (0, "/")]):
        for separator in sorted(_SEPARATORS, key=line.count, reverse=True):
            # A lone word such as `links` may be a header or a page's path. It is a header only
            # if it holds `url`, or the line below has a slash and so is no bare word itself.
            could_be_header = separator in line or "/" in below or "url" in line.lower()
            if could_be_header and (columns := _header(line, separator)):
                return separator if separator in line else None, columns, number
        if not _is_title(line, base):
            break
    start = 0
    if len(filled) > 1 and _is_title(filled[0][1], base):
        start, _ = filled.pop(0)
    rows = [line for _, line in filled]
    found = next((one for one in _SEPARATORS if any(_is_table_row(row, one) for row in rows)), None)
    return found, [], start


def _is_title(line: str, base: str | None) -> bool:
    """Whether a line is words that cannot be a URL. With a base, one word could be a path."""
    text = line.strip(_SEPARATORS + ' "')
    if "://" in text or "/" in text.partition(" ")[0] or _looks_like_path(text):
        return False
    return (
        " " in text
        or (base is None and "." not in text)
        or text.endswith(":")
        or line.strip()[-1] in _SEPARATORS
    )


def _cells(line: str, separator: str) -> list[str]:
    try:
        reader = csv.reader([line], delimiter=separator, skipinitialspace=True)
        return [cell.strip() for cell in next(reader, [])]
    except csv.Error:
        return [line]


def _header(line: str, separator: str) -> list[str | None]:
    names = [as_key(cell.strip("\ufeff:*")) for cell in _cells(line, separator)]
    columns: list[str | None] = [None] * len(names)
    for field, spellings in _COLUMNS.items():
        if best := next((name for name in spellings.split() if name in names), None):
            columns[names.index(best)] = field
    return columns if "url" in columns else []


def _is_table_row(line: str, separator: str) -> bool:
    """Whether `separator` divides this line into cells.

    URLs hold commas and semicolons too, so these count only if what follows reads as a value.
    """
    cells = _cells(line, separator)
    if len(cells) < 2 or separator == "\t" or line.lstrip().startswith('"'):
        return len(cells) > 1
    values = [cell for cell in cells[1:] if cell]
    return not values or values[0].lower() in CHANGEFREQS or bool(_looks_like_value(values[0]))


def _rows(lines: Iterator[str], separator: str, start: int) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(
        (line + "\n" for line in lines), delimiter=separator, skipinitialspace=True, strict=True
    )
    for cells in reader:
        if not _is_blank("".join(cells)):
            yield start + reader.line_num, [cell.strip() for cell in cells]


def _url(text: str, base: str | None) -> str:
    # An overlong line skips the patterns below, which would be slow on it.
    if urls.is_plain(text) or len(text) >= limits.URL_LENGTH:
        return urls.checked(text, base)
    if _has_more_cells(text):
        raise InvalidValueError(
            f"{quoted(urls.redact(text))} holds more than a URL; "
            "give one a line, or add a header row"
        )
    if base and not urls.is_web(text) and _is_not_a_path(text):
        raise InvalidValueError(f"{quoted(urls.redact(text))} is neither a full URL nor a path")
    return urls.checked(text, base)


def _entry(cells: list[str], columns: list[str | None], base: str | None) -> Entry:
    if columns and any(cells[len(columns) :]):
        raise InvalidValueError(
            "the row has more cells than the header; quote a cell that holds the separator"
        )
    fields = columns or ["url", *map(_guess_field, cells[1:])]
    values = {
        field: cell
        for field, cell in zip(fields, cells, strict=False)
        if field and cell.lower() not in _EMPTY_CELLS
    }
    if "url" not in values:
        raise InvalidValueError("the row has no URL")
    url = _url(values.pop("url"), base)
    return Entry(url, **{field: _PARSERS[field](cell) for field, cell in values.items()})


def _guess_field(cell: str) -> str:
    """The field that a cell holds, judged by its form, for a table with no header."""
    if cell.isalpha():
        return "changefreq"
    if re.fullmatch(r"-?[\d.,]{1,5}%?", cell):
        return "priority"
    return "lastmod"
