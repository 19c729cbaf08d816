"""A list of URLs: one a line, or a table as a spreadsheet or an export has it."""

import csv
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, groupby, islice, pairwise
from operator import attrgetter
from typing import IO

from msgspec import Struct

from sitemap_ssg import limits
from sitemap_ssg.base import urls
from sitemap_ssg.base.datafile import text_lines
from sitemap_ssg.base.log import Log, quoted
from sitemap_ssg.errors import InvalidValueError, SitemapError
from sitemap_ssg.finders.list_columns import (
    Columns,
    header_index,
    is_address,
    is_header,
    is_path,
    names_urls,
    url_of,
)
from sitemap_ssg.model.entry import CHANGEFREQS, Entry
from sitemap_ssg.model.site import Declared

_SEPARATORS = "\t;,|"
_PADDING = ' \xa0"\ufeff'
_SAMPLE = 200  # The form of a file, and of each table in it, is judged from this many lines.
_MOST_TITLES = 10  # A title or a header is looked for in this many lines.
_ROWS_OF_A_TABLE = 4  # A separator that divides this many lines in a row makes them a table.
_ZIP_XLS_AND_GZIP = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")
_is_comment = re.compile(r'#(?![\t;,|]"?\w)|sep=').match  # `#,URL` is a header.
_first_separator = re.compile(r'(?:"[^"]*+"|[^",;|])*+([,;|])').match  # Outside quotes.
_reads_like_a_row = re.compile(rf"[^?]*[,;|](\d{{4}}-\d\d-\d\d|({'|'.join(CHANGEFREQS)})\b)").match


class _TableRow(Struct, gc=False):
    line: int
    cells: list[str]
    table: int
    """Which of the file's tables the row is in."""


def read_list(file: IO[bytes], name: str, base: str | None, log: Log) -> Iterator[Declared]:
    """Every entry of the list. A line that cannot be read raises an error with its number."""
    rest = _lines(file, name)
    head = list(islice(rest, _SAMPLE))
    filled = [(number, line) for number, line in enumerate(head, 1) if _has_data(line)]
    is_csv = name.lower().endswith((".csv", ".tsv"))
    separator = _separator([line for _, line in filled], is_csv)
    for (number, line), (_, below) in pairwise([*filled[:_MOST_TITLES], (0, "")]):
        cells = list(filter(None, _cells(line, separator or "\t")))
        is_lone_header = separator and names_urls(cells)
        if len(cells) != 1 or is_lone_header or not _is_title(cells[0], below, base, is_csv):
            break
        log.note(f"took for a title in {name}", f"line {number} ({quoted(cells[0])})")
        head[number - 1] = ""
    if separator:
        return _tables(_rows(chain(head, rest), separator, name, log), name, base, log)
    return _plain(chain(head, rest), name, base, log)


def _lines(file: IO[bytes], name: str) -> Iterator[str]:
    chunks = iter(partial(file.read, 1 << 16), b"")
    first = next(chunks, b"")
    if first.startswith(_ZIP_XLS_AND_GZIP):
        raise SitemapError(f"{name} is a workbook or an archive, not text; save the list as CSV")
    if first.lstrip(b"\xef\xbb\xbf \r\n").startswith((b"<?xml", b"<urlset")):
        raise SitemapError(
            f"{name} is XML, not a list; to change a sitemap's format, run: sitemap convert {name}"
        )
    return text_lines(chain([first], chunks), name)


def _has_data(line: str) -> bool:
    text = line.strip(_SEPARATORS + _PADDING)
    return bool(text.strip()) and not _is_comment(text)


def _cells(line: str, separator: str) -> list[str]:
    try:
        reader = csv.reader([line], delimiter=separator, skipinitialspace=True)
        return [cell.strip() for cell in next(reader, [])]
    except csv.Error:
        return [line]


def _separator(lines: list[str], is_csv: bool) -> str | None:
    """What divides the cells, or None if neither a header, tabs nor `is_csv` show a table."""
    for index, line in enumerate(lines[:_MOST_TITLES]):
        pieces = [piece.strip(_PADDING) for piece in re.split(f"[{_SEPARATORS}]", line)]
        if is_path(pieces[0]) or any(map(is_address, pieces)):
            break
        separator = max(_SEPARATORS, key=lambda separator: len(_cells(line, separator)))
        cells, *below = (_cells(text, separator) for text in lines[index:][:_ROWS_OF_A_TABLE])
        if names_urls(cells):
            return separator if len(cells) > 1 else None
        if below and all(len(row) > 1 for row in (cells, *below)):
            return separator
    if any("\t" in line.strip() for line in lines):
        return "\t"
    return next((match[1] for match in map(_first_separator, lines) if match and is_csv), None)


def _is_title(text: str, below: str, base: str | None, is_csv: bool) -> bool:
    """Whether a lone cell above the data is a title. With a base URL, one word could be a path."""
    is_file = text.lower().endswith(urls.PAGE_SUFFIXES + urls.DOCUMENT_SUFFIXES)
    if is_file or "://" in text or re.match(r"\S*/|\S*\.\S*$", text):
        return False
    is_label = text[0].isalpha() and (is_csv or not text[0].islower())
    heads_addresses = is_label and is_address(below.lstrip(_PADDING))
    return bool(not base or re.search(" |:$", text) or names_urls([text]) or heads_addresses)


def _plain(lines: Iterator[str], name: str, base: str | None, log: Log) -> Iterator[Declared]:
    """The entries of a list that has one URL a line."""
    is_plain, longest = urls.is_plain, limits.URL_LENGTH  # Looked up once for millions of lines.
    for number, line in enumerate(lines, 1):
        if is_plain(line) and len(line) < longest:
            yield Declared(Entry(line), name, number)
        elif _has_data(line):
            text = line.strip()
            try:
                url = url_of(_cells(text, "\t")[0] if text[0] == '"' else text, base)
            except InvalidValueError as error:
                raise SitemapError(f"{name}, line {number}: {error}") from error
            if " " in text:
                log.warn("took the spaces in a line for part of its URL", f"{name}:{number}")
            elif _reads_like_a_row(text):
                log.warn("took a whole line for a URL; a table needs a header", f"{name}:{number}")
            yield Declared(Entry(url), name, number)
        elif "#" in line:
            log.note("ignored comments", f"{name}:{number}")


def _rows(lines: Iterator[str], separator: str, name: str, log: Log) -> Iterator[_TableRow]:
    """The rows with data. A header after a gap starts another table, as in Analytics' exports.

    Below a `url` header, only a second `url` header does: other words are a path and its title.
    """
    is_between_rows, is_after_gap, has_url_header, table = True, False, False, 0

    def without_comments() -> Iterator[str]:
        # A comment may hold a stray quote, and a quoted cell a line that looks like a comment.
        nonlocal is_between_rows
        for number, line in enumerate(lines, 1):
            is_gap = is_between_rows and not _has_data(line)
            if is_gap and "#" in line:
                log.note("ignored comments", f"{name}:{number}")
            is_between_rows = False
            yield "\n" if is_gap else line + "\n"

    reader = csv.reader(without_comments(), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if is_after_gap and is_header(cells) and (names_urls(cells) or not has_url_header):
                table += 1
            if reader.line_num < _SAMPLE and names_urls(cells):
                has_url_header = True
            if any(cells):
                yield _TableRow(reader.line_num, cells, table)
            is_between_rows, is_after_gap = True, not cells
    except csv.Error as error:
        raise SitemapError(f"{name}, line {reader.line_num}: not a table ({error})") from error


def _tables(rows: Iterator[_TableRow], name: str, base: str | None, log: Log) -> Iterator[Declared]:
    """The entries of every table in the file. Only the first table may lack a header."""
    top = list(islice(rows, _MOST_TITLES))
    start = header_index([row.cells for row in top])
    for row in top[: start or 0]:
        log.note("ignored lines above the header", f"{name}:{row.line}")
    for index, (_, table) in enumerate(groupby(chain(top[start:], rows), attrgetter("table"))):
        header = next(table) if index or start is not None else None
        sample = list(islice(table, _SAMPLE))
        columns = Columns(header.cells if header else [], [row.cells for row in sample])
        if columns.remark:
            log.note(columns.remark, f"{name}:{header.line}" if header else name)
        if not columns.has_urls:
            continue
        for row in chain(sample, table):
            try:
                page = columns.read(row.cells, base)
            except InvalidValueError as error:
                raise SitemapError(f"{name}, line {row.line}: {error}") from error
            if page:
                entry, objection = page
                yield Declared(entry, name, row.line, objection)
            else:
                log.note("ignored rows with no URL, such as totals", f"{name}:{row.line}")
