"""Read any sitemap as a stream: urlsets, indexes, text, RSS and Atom, gzipped or not."""

import gzip
import re
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import IO

import webencodings
from lxml import etree

from sitemap_ssg import limits
from sitemap_ssg.base import urls
from sitemap_ssg.base.datafile import text_lines
from sitemap_ssg.base.log import quoted
from sitemap_ssg.errors import BadFileError
from sitemap_ssg.model.entry import Entry
from sitemap_ssg.sitemaps.common import SITEMAP
from sitemap_ssg.sitemaps.mark import find_mark
from sitemap_ssg.sitemaps.records import Flaw, Records

_CHUNK = 1 << 16
_KINDS = {"urlset": "urlset", "sitemapindex": "index", "rss": "rss", "RDF": "rss", "feed": "atom"}
_CONTAINERS = [f"{{*}}{name}" for name in (*_KINDS, "channel")]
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
        self.kind = "text"
        """urlset, index, text, rss or atom; known from the first entry on."""
        self.line = 0
        """Where the last entry stood."""
        self._file, self._on_flaw = file, partial(on_flaw, self)
        self._records = Records(self._on_flaw, strict=strict)
        self._lines_skipped = 0
        # Inflate the whole file once. That is cheap beside parsing, and a truncated or oversized
        # file is then refused before any entry is given out.
        self.size = sum(map(len, self.chunks()))
        self._head = next(self.chunks(), b"")
        # Our mark is a one-line comment near the top. If it lists thousands of withheld pages,
        # that line runs past the first chunk.
        is_mark_long = b"; withheld=" in self._head
        self.mark = find_mark(b"".join(islice(self.chunks(), 64)) if is_mark_long else self._head)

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
        return self._from_xml() if start.startswith("<") else self._from_text()

    def _from_text(self) -> Iterator[Entry]:
        found, first_stray = False, None
        for text in map(str.strip, text_lines(self.chunks(), self.name)):
            self.line += 1
            if urls.is_web(text):
                found = True
                yield Entry(text)
            elif text and not text.startswith("#"):
                first_stray = first_stray or text
                message = "skipped a line that is not an absolute URL"
                self._on_flaw(Flaw("not-a-url", message, self.line, text[:200]))
        if not found:
            problem = f"it starts with {quoted(first_stray)}" if first_stray else "it is empty"
            raise BadFileError(f"{self.name} is not a sitemap: {problem}")

    def _from_xml(self) -> Iterator[Entry]:
        parser = etree.XMLPullParser(
            events=("start",),
            tag=_CONTAINERS,
            resolve_entities=False,
            remove_comments=True,
            remove_pis=True,
        )
        containers: list[etree._Element] = []
        pending = 0
        try:
            for chunk in self._repaired_chunks():
                parser.feed(chunk)
                for _, element in parser.read_events():
                    containers += self._opened(element)
                self._check_entry_size(pending := pending + len(chunk))
                for container in containers:
                    if len(container) > 1:  # The last child may still be open.
                        pending = 0
                        yield from self._drain(container, container[:-1])
            root = parser.close()
        except etree.XMLSyntaxError as error:
            problem = re.sub(r",? line \d+.*", "", error.msg or "", flags=re.S).strip()
            line = (error.lineno or 1) + self._lines_skipped
            raise BadFileError(
                f"{self.name}, line {line}: the XML is cut off or broken ({problem})", line
            ) from error
        if not containers:
            raise BadFileError(
                f"{self.name} is not a sitemap: it is XML with the root {quoted(root.tag)}"
            )
        for container in containers:
            yield from self._drain(container, container[:])

    def _opened(self, element: etree._Element) -> list[etree._Element]:
        """Handle a start tag. Gives a list of the element if its children are entries, else []."""
        namespace, _, name = str(element.tag).lstrip("{").rpartition("}")
        is_root = element.getparent() is None
        if name == "channel":
            return [element] if self.kind == "rss" and not is_root else []
        if not is_root:
            return []
        dtd = element.getroottree().docinfo.internalDTD
        if dtd is not None and dtd.entities():
            raise BadFileError(f"{self.name} declares XML entities, which a sitemap has no use for")
        self.kind = _KINDS[name]
        if self.kind in ("urlset", "index") and namespace != SITEMAP:
            self._records.tolerate(
                "namespace", f'the root must have xmlns="{SITEMAP}"', element.sourceline or 1
            )
        if self._records.strict and not re.match(rb"(?i)utf-?8", _declared_encoding(self._head)):
            self._records.tolerate("encoding", "a sitemap must be UTF-8; save it as that", 1)
        return [element]

    def _drain(self, container: etree._Element, children: list[etree._Element]) -> Iterator[Entry]:
        read = self._records.reader(self.kind)
        for child in children:
            self.line = self._records.line = (child.sourceline or 0) + self._lines_skipped
            if entry := read(child):
                yield entry
        count = len(children)
        children.clear()  # lxml frees an element at once only if Python no longer holds it.
        del container[:count]

    def _repaired_chunks(self) -> Iterator[bytes]:
        if b"\0" in self._head[:8]:  # UTF-16, in which a byte is not a character.
            yield from self.chunks()
            return
        space = found[0] if (found := _LEADING_SPACE.match(self._head)) else b""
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
        needs_scan = b"&" in data or b"<!" in data
        matches = _CDATA_OR_RAW_AMPERSAND.finditer(data, 0, end) if needs_scan else ()
        for found in matches:
            if found[0] == b"&":
                piece = data[start : found.end()]
                line += piece.count(b"\n")
                self._records.tolerate("malformed", "a raw & must be written &amp;", line)
                pieces += [piece, b"amp;"]
                start = found.end()
            elif not found[0].endswith(b"-->" if found[0].startswith(b"<!--") else b"]]>"):
                end = found.start()
        return b"".join([*pieces, data[start:end]]), data[end:]

    def _check_entry_size(self, size: int) -> None:
        if size > limits.ENTRY_BYTES:
            most = limits.megabytes(limits.ENTRY_BYTES)
            raise BadFileError(
                f"{self.name} is not a sitemap, or has an entry over the limit of {most}"
            )


def _declared_encoding(head: bytes) -> bytes:
    if b"\0" in head[:8]:
        return b"utf-16"
    found = re.search(rb"<\?xml[^>]*encoding=['\"]([^'\"]*)", head[:200])
    return found[1] if found else b"utf-8"
