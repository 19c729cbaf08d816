"""Read a source file's front matter, and render its text for the HTML extractor."""

import json
import re
from functools import cache
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from sitemap_ssg.base import datafile
from sitemap_ssg.base.datafile import DataError, lower_keys
from sitemap_ssg.base.urls import PAGE_SUFFIXES
from sitemap_ssg.disk.files import MARKDOWN_SUFFIXES
from sitemap_ssg.errors import SitemapError
from sitemap_ssg.extract.html import Wanted, extract, first_heading, named_metadata
from sitemap_ssg.extract.prose import with_plain_line_ends
from sitemap_ssg.model.content import Content

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

SOURCE_ROOT = "https://source.invalid/"
"""Stands for the content folder in links to source files, until their addresses are known."""

_Split = tuple[dict[str, Any] | None, str]
"""A file's front matter, or None if it has none, and the rest of its text."""

_OPENING = re.compile(r"\s*?^(---|\+\+\+)[ \t]*\n", re.M)
_YAML_CLOSING = re.compile(r"^(---|\.\.\.)[ \t]*$", re.M)
_TOML_CLOSING = re.compile(r"^\+\+\+[ \t]*$", re.M)
_KEY_LINE = re.compile(r" {0,3}([\w-]+):\s*(.*)")
_RST_FIELD = re.compile(r"^:([\w-]+):[ \t]*(.*)", re.M)
_RST_TITLE = re.compile(r"^[ \t]*(\S.*)\n([^\w\s])\2+[ \t]*$", re.M)
_RST_IMAGE = re.compile(r"^[ \t]*\.\. (?:image|figure):: *(\S+)", re.M)
_HEADING = re.compile(r"\s*# (.*)")


class Dialect(Struct, frozen=True, kw_only=True):
    """The forms of front matter that a generator reads."""

    fences: tuple[str, ...] = ("---", "+++")
    """`---` is around YAML, and `+++` around TOML."""
    has_json: bool = True
    has_key_lines: bool = False
    """`Key: value` lines, with no fence."""
    has_meta_tags: bool = False
    """A source in HTML gives its metadata in its head."""
    is_exact: bool = False
    """The fence must be the first line, and the case of a key matters."""


class Header(Struct, frozen=True):
    """What a source file says before its text."""

    metadata: dict[str, Any]
    """With its top-level keys in lower case, unless the dialect is exact."""
    has_front_matter: bool = True
    heading: str = ""
    """The heading on the first line of text, as typed."""


class Rendering(Struct, frozen=True):
    """What a generator does to a file's text that matters to its links and images."""

    dialect: Dialect
    substitutions: tuple[tuple[str, str], ...] = ()
    """Regexes and their replacements, for template tags that stand for addresses."""
    link_prefix: str = ""
    """Put before relative Markdown links, if the generator reads those from the source's folder."""


def read_header(job: tuple[str, Dialect]) -> Header:
    """The front matter of the file that the job names."""
    location, dialect = job
    metadata, body = split(location, _read(location), dialect)
    match = _HEADING.match(body)
    heading = match[1].strip("# ") if match else ""
    return Header(metadata or {}, metadata is not None, heading)


def read_content(job: tuple[str, Rendering, Wanted]) -> Content:
    """The facts of the page that the file would become."""
    location, rendering, wanted = job
    front_matter, body = split(location, _read(location), rendering.dialect)
    metadata = front_matter or {}
    for pattern, replacement in rendering.substitutions:
        body = re.sub(pattern, replacement, body)
    if location.lower().endswith(MARKDOWN_SUFFIXES):
        body = _render(body, rendering.link_prefix)
    elif not location.lower().endswith(PAGE_SUFFIXES):
        images = "".join(f'<img src="{escape(image)}">' for image in _RST_IMAGE.findall(body))
        body = f"<p>{escape(body)}</p>{images}"
    # Build the head that a typical theme would make from the front matter.
    tags = {"description": "description", "robots": "robots", "image": "og:image"}
    head = "".join(
        f'<meta name="{name}" content="{escape(str(metadata[key]))}">'
        for key, name in tags.items()
        if key in metadata
    )
    title = escape(str(metadata.get("title") or first_heading(body)))
    return extract(f"<title>{title}</title>{head}<main>{body}</main>", wanted)


@cache
def markdown_parser(*, has_tables: bool = True) -> "MarkdownIt":
    """A CommonMark parser. It is imported late, since that is slow and most runs need none."""
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable(["table"] if has_tables else [])


def _render(text: str, link_prefix: str) -> str:
    parser = markdown_parser()
    tokens = parser.parse(text)
    if link_prefix:
        for token in (child for block in tokens for child in block.children or ()):
            for name in token.attrs.keys() & {"src", "href"}:
                if not re.match(r"[/#?]|[\w+.-]+:", target := str(token.attrs[name])):
                    token.attrs[name] = link_prefix + target
    return str(parser.renderer.render(tokens, parser.options, {}))


def _read(location: str) -> str:
    return with_plain_line_ends(datafile.read_text(Path(location)))


def split(location: str, text: str, dialect: Dialect) -> _Split:
    """The front matter of the file at `location`, if it has any, and the rest of its `text`."""
    if location.endswith(".rst"):
        return _rst_fields(text), text
    if dialect.has_meta_tags and location.endswith(PAGE_SUFFIXES):
        return named_metadata(text), text
    opening = _OPENING.match(text)
    if opening and opening[1] in dialect.fences and not (dialect.is_exact and opening.start(1)):
        metadata, body = _split_fenced(location, text, opening)
        if metadata and not dialect.is_exact:
            metadata = lower_keys(metadata)
        return metadata, body
    if dialect.has_json and re.match(r'\{\s*"', text):
        return _split_json(location, text)
    has_key_lines = dialect.has_key_lines and _KEY_LINE.match(text.removeprefix("---\n"))
    return _split_key_lines(text) if has_key_lines else (None, text)


def _front_matter_error(location: str, error: DataError, first_line: int = 1) -> SitemapError:
    message = f"broken front matter, which may have said draft ({error})"
    return SitemapError(DataError(message, error.line or 1).naming(location, first_line))


def _split_fenced(location: str, text: str, opening: re.Match[str]) -> _Split:
    is_yaml, first_line = opening[1] == "---", opening[0].count("\n") + 1
    closing = (_YAML_CLOSING if is_yaml else _TOML_CLOSING).search(text, opening.end())
    if closing is None:
        if is_yaml and not _KEY_LINE.match(text, opening.end()):
            return None, text  # The page starts with a horizontal rule.
        raise _front_matter_error(location, DataError(f"no closing {opening[1]}"), first_line - 1)
    block = text[opening.end() : closing.start()]
    try:
        parsed = datafile.from_yaml(block, foreign=True) if is_yaml else datafile.from_toml(block)
        metadata = parsed or {}
        if not isinstance(metadata, dict):
            raise DataError("expected lines of key: value")
    except DataError as error:
        raise _front_matter_error(location, error, first_line) from error
    return metadata, text[closing.end() :]


def _split_json(location: str, text: str) -> _Split:
    try:
        metadata, end = json.JSONDecoder().raw_decode(text)
    except (ValueError, RecursionError) as error:
        problem = DataError("not valid JSON", getattr(error, "lineno", 1))
        raise _front_matter_error(location, problem) from error
    return lower_keys(metadata), text[end:]


def _split_key_lines(text: str) -> _Split:
    lines = text.removeprefix("---\n").split("\n")
    metadata: dict[str, Any] = {}
    for number, line in enumerate(lines):
        continues_a_value = metadata and line.startswith("    ") and line.strip()
        if match := _KEY_LINE.match(line):
            metadata.setdefault(match[1].lower(), match[2].strip())
        elif not continues_a_value:
            return (metadata, "\n".join(lines[number:])) if metadata else (None, text)
    return metadata, ""


def _rst_fields(text: str) -> dict[str, Any]:
    fields = {name.lower(): value.strip() for name, value in reversed(_RST_FIELD.findall(text))}
    title = _RST_TITLE.search(text)
    return ({"title": title[1].strip()} if title else {}) | fields
