"""Read any sitemap as a stream: urlsets, indexes, text, RSS and Atom, gzipped or not."""

import gzip
import re
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice
from typing import IO

import webencodings
from lxml import etree

from sitemap_ssg import limits
from sitemap_ssg.base import urls
from sitemap_ssg.base.datafile import text_lines
from sitemap_ssg.base.log import quoted
from sitemap_ssg.errors import BadFileError
from sitemap_ssg.model.entry import Entry
from sitemap_ssg.sitemaps.mark import find_mark
from sitemap_ssg.sitemaps.outline import Outline
from sitemap_ssg.sitemaps.records import Flaw, Records

_CHUNK = 1 << 16
_ROOT_NAME = re.compile(r"(?:<\?.*?\?>|<!--.*?-->|\s)*+<(\w+)[\s/>]", re.S | re.ASCII)
_HTML = re.compile(
    r"(<\?xml.*?\?>\s*)?(<!--((?!-->).)*-->\s*){0,9}<(!doctype\s+html|html|head|body)\b",
    re.I | re.S,
)
_LEADING_SPACE = re.compile(rb"(\xef\xbb\xbf|\s)*")
# An & that starts none of XML's built-in references is treated as text, so an entity that a file
# defines is never expanded. CDATA and comments are matched only to skip them.
_CDATA_OR_RAW_AMPERSAND = re.compile(
    rb"<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)"
    rb"|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)",
    re.S,
)
_ENTITY = re.compile(rb"&[A-Za-z][A-Za-z0-9]{0,31};")


class SitemapFile:
    """One sitemap, in a seekable file. Iterating gives its entries, or an index's children."""

    def __init__(
        self,
        file: IO[bytes],
        name: str,
        on_flaw: Callable[["SitemapFile", Flaw], None],
        *,
        strict: bool = False,
    ) -> None:
        self.name = name
        self._outline: Outline | None = None
        self._file, self._on_flaw = file, partial(on_flaw, self)
        self._records = Records(self._on_flaw, strict=strict)
        self._lines_skipped = 0
        # Inflate the whole file once. That is cheap beside parsing, and a truncated or oversized
        # file is then refused before any entry is given out.
        self.size = sum(map(len, self.chunks()))
        self._head = next(self.chunks(), b"")
        # Our mark is a one-line comment near the top. If it lists thousands of tokens, that line
        # runs past the first chunk.
        is_mark_long = b"; withheld=" in self._head or b"; added=" in self._head
        self.mark = find_mark(b"".join(islice(self.chunks(), 64)) if is_mark_long else self._head)

    @property
    def kind(self) -> str:
        """urlset, index, text, rss or atom; known from the first entry on."""
        return self._outline.kind if self._outline else "text"

    @property
    def is_child(self) -> bool:
        """Whether the last entry names a sitemap, not a page."""
        return self._outline is not None and self._outline.is_child

    @property
    def line(self) -> int:
        """The number of the line on which the last entry stood."""
        return self._records.line

    def chunks(self) -> Iterator[bytes]:
        """The file's bytes, inflated."""
        self._file.seek(0)
        is_gzip = self._file.read(2) == b"\x1f\x8b"
        self._file.seek(0)
        stream, size = gzip.GzipFile(fileobj=self._file, mode="rb") if is_gzip else self._file, 0
        try:
            while chunk := stream.read(_CHUNK):
                if (size := size + len(chunk)) > limits.SITEMAP_BYTES:
                    most = limits.megabytes(limits.SITEMAP_BYTES)
                    raise BadFileError(
                        f"{self.name} is over the limit of {most} for one sitemap, inflated"
                    )
                yield chunk
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise BadFileError(f"{self.name} is cut off or damaged: {error}") from error

    def __iter__(self) -> Iterator[Entry]:
        start = webencodings.decode(self._head[:4096], "utf-8")[0].lstrip("\ufeff \t\r\n")
        if _HTML.match(start):
            raise BadFileError(f"{self.name} is an HTML page, not a sitemap")
        return self._from_xml(start) if start.startswith("<") else self._from_text()

    def _from_text(self) -> Iterator[Entry]:
        has_url, first_stray = False, None
        for text in map(str.strip, text_lines(self.chunks(), self.name)):
            self._records.line += 1
            if urls.is_web(text):
                has_url = True
                yield Entry(text)
            elif text and not text.startswith("#"):
                first_stray = first_stray or text
                message = "skipped a line that is not an absolute URL"
                self._on_flaw(Flaw("not-a-url", message, self.line, text[:200]))
        if not has_url:
            problem = f"it starts with {quoted(first_stray)}" if first_stray else "it is empty"
            raise BadFileError(f"{self.name} is not a sitemap: {problem}")

    def _from_xml(self, start: str) -> Iterator[Entry]:
        entries = self._parsed(start, guesses=False)
        first = next(entries, None)
        if not first and self._outline and self._outline.may_guess:
            entries = self._parsed(start, guesses=True)
            first = next(entries, None)
        if first:
            return chain([first], entries)
        if self._outline and not self._outline.is_known:
            root = quoted(self._outline.root.tag)
            raise BadFileError(f"{self.name} is not a sitemap: it is XML with the root {root}")
        if self._records.has_dropped and not self._records.strict:
            raise BadFileError(f"{self.name} has entries, but none of them has a URL")
        return iter(())

    def _parsed(self, start: str, *, guesses: bool) -> Iterator[Entry]:
        """The entries of the XML. With `guesses`, any element that holds a URL is an entry."""
        # Only the root's events are needed. To have lxml leave out the others is much faster.
        root_name = _ROOT_NAME.match(start)
        parser = etree.XMLPullParser(
            events=("start", "end"),
            tag=f"{{*}}{root_name[1]}" if root_name else None,
            resolve_entities=False,
            remove_blank_text=not self._records.strict,  # For speed.
            remove_comments=True,
            remove_pis=True,
        )
        outline, pending, is_whole = None, 0, False
        try:
            for chunk in self._repaired_chunks():
                parser.feed(chunk)
                for event, element in parser.read_events():
                    outline = outline or self._opened(element, guesses)
                    is_whole = event == "end" and element is outline.root
                pending += len(chunk)
                self._check_entry_size(pending)
                if outline and not is_whole:
                    yield from outline.drain(is_closed=False)
                    pending = 0 if outline.has_advanced else pending
            root = parser.close()
            outline = outline or self._opened(root, guesses)
        except etree.XMLSyntaxError as error:
            # A prefix with no xmlns does not stop the parser, which raises for it only at the end.
            errors = parser.feed_error_log.filter_from_errors()
            fatal = next((logged for logged in errors if logged.domain_name != "NAMESPACE"), None)
            if fatal or not (outline and is_whole):
                raise self._broken_xml(fatal) from error
        self._report_namespaces(parser)
        yield from outline.drain(is_closed=True)

    def _broken_xml(self, fatal: etree._LogEntry | None) -> BadFileError:
        """The error to raise for the parser's `fatal` one. With None, the file only ends early."""
        problem = fatal.message.strip() if fatal else "it ends early"
        line = max(fatal.line if fatal else 0, 1) + self._lines_skipped
        fault = self._wrong_encoding(fatal.type_name if fatal else "", problem)
        fault = fault or f"the XML is cut off or broken ({problem})"
        return BadFileError(f"{self.name}, line {line}: {fault}", line)

    def _wrong_encoding(self, error_type: str, message: str) -> str:
        """What is wrong, if the parser's error comes from the file's encoding."""
        declared = _declared_encoding(self._head).decode("ascii", "replace")
        # A file whose declaration is readable as ASCII is not in UTF-16 or UTF-32, whatever it
        # says.
        is_too_wide = not _is_utf16(self._head) and re.match(r"(?i)utf-?(16|32)|ucs", declared)
        # In older releases of libxml2, only the message shows that a byte is no UTF-8.
        if is_too_wide or "ENCODING" in error_type or "not proper UTF-8" in message:
            return (
                f"it cannot be read in its encoding, {quoted(declared)}; "
                'save it as UTF-8, and declare encoding="UTF-8"'
            )
        return ""

    def _opened(self, root: etree._Element, guesses: bool) -> Outline:
        dtd = root.getroottree().docinfo.internalDTD
        if dtd is not None and dtd.entities():
            raise BadFileError(f"{self.name} declares XML entities, which a sitemap has no use for")
        if not re.match(rb"(?i)utf-?8", _declared_encoding(self._head)):
            self._records.tolerate("encoding", "a sitemap must be UTF-8; save it as that", 1)
        self._outline = Outline(root, self._records, self._lines_skipped, guesses=guesses)
        return self._outline

    def _report_namespaces(self, parser: etree.XMLPullParser) -> None:
        if error := next(iter(parser.feed_error_log.filter_from_errors()), None):
            message = f"read past a fault that others stop at ({error.message.strip()})"
            line = error.line + self._lines_skipped
            self._on_flaw(Flaw("namespace", message, line, detail=error.message.strip()))

    def _repaired_chunks(self) -> Iterator[bytes]:
        if _is_utf16(self._head):  # The repairs work on bytes, which are no characters here.
            yield from self.chunks()
            return
        space = match[0] if (match := _LEADING_SPACE.match(self._head)) else b""
        self._lines_skipped = space.count(b"\n")
        if space.removeprefix(b"\xef\xbb\xbf") and self._head.startswith(b"<?xml ", len(space)):
            self._records.tolerate("malformed", "nothing may stand before the XML declaration", 1)
        chunks, line = self.chunks(), self._lines_skipped + 1
        rest = next(chunks)[len(space) :]
        for chunk in chunks:
            ready, rest = self._repair(rest + chunk, line)
            self._check_entry_size(len(rest))
            line += ready.count(b"\n")
            yield ready
        yield b"".join(self._repair(rest, line))

    def _repair(self, data: bytes, line: int) -> tuple[bytes, bytes]:
        """Escape each raw `&`. Gives the repaired bytes, and a rest to join to the next chunk.

        The split is at the last point that is not inside a reference, CDATA or a comment.
        """
        end, start, pieces = data.rfind(b">") + 1, 0, []
        if b"&" not in data and b"<!" not in data:  # This is much faster than the regex.
            return data[:end], data[end:]
        for match in _CDATA_OR_RAW_AMPERSAND.finditer(data, 0, end):
            if match[0] == b"&":
                piece = data[start : match.end()]
                line += piece.count(b"\n")
                self._report_ampersand(_ENTITY.match(data, match.start()), line)
                pieces += [piece, b"amp;"]
                start = match.end()
            elif not match[0].endswith(b"-->" if match[0].startswith(b"<!--") else b"]]>"):
                end = match.start()
        return b"".join([*pieces, data[start:end]]), data[end:]

    def _report_ampersand(self, entity: re.Match[bytes] | None, line: int) -> None:
        """Report a raw `&`. One that starts an HTML entity, such as `&Ouml;`, is always a flaw."""
        if entity:
            name = entity[0].decode()
            message = f"XML has no entity {name} so it was read as text; write the character itself"
            self._on_flaw(Flaw("malformed", message, line))
        else:
            self._records.tolerate("malformed", "a raw & must be written &amp;", line)

    def _check_entry_size(self, size: int) -> None:
        if size > limits.ENTRY_BYTES:
            most = limits.megabytes(limits.ENTRY_BYTES)
            raise BadFileError(
                f"{self.name} is not a sitemap, or has an entry over the limit of {most}"
            )


def _is_utf16(head: bytes) -> bool:
    """Whether a file's first characters are wider than a byte, and so hold a zero byte."""
    return b"\0" in head[:8]


def _declared_encoding(head: bytes) -> bytes:
    if _is_utf16(head):
        return b"utf-16"
    match = re.search(rb"<\?xml[^>]*encoding=['\"]([^'\"]*)", head[:200])
    return match[1] if match else b"utf-8"
