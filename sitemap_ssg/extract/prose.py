"""A source file of any generator, taken apart well enough to compare it with a page."""

import re
from collections.abc import Iterator

from msgspec import Struct

from sitemap_ssg.base.urls import PAGE_SUFFIXES
from sitemap_ssg.disk.files import MARKDOWN_SUFFIXES, is_page

_PROGRAMS = (".jsx", ".tsx", ".ipynb")
MARKDOWN = (*MARKDOWN_SUFFIXES, ".mdx", ".qmd")
_OTHER_MARKUP = (".rst", ".txt", ".adoc", ".asciidoc", ".org")
_TEMPLATES = (".njk", ".liquid", ".hbs", ".astro", ".vue", ".svelte")
SOURCE_SUFFIXES = (*MARKDOWN, *_OTHER_MARKUP, *PAGE_SUFFIXES, *_TEMPLATES, *_PROGRAMS)
"""The extensions of the files that a generator may turn into a page."""
_DATA = (".yml", ".yaml", ".json", ".toml", ".csv", ".tsv")

_FENCED = re.compile(
    r"\s*(---|\+\+\+)(?:js|json|toml|yaml)?[ \t]*\n.*?^(\1|\.\.\.)[ \t]*$", re.S | re.M
)
_JSON = re.compile(r'\{\s*".*?^\}', re.S | re.M)
_KEY_LINES = re.compile(
    r"(?=(?:\S.*\n| .*\n)*?(?i:title):)"  # Without a title, such lines may be prose: "Note: ..."
    r"[\w-]+:(?!//).*\n(?:(?:[\w-]+:|    +\S).*\n)*+(?:---[ \t]*\n|(?=\s*\n|\Z))"
)
# reST's and Org's fields stand before the text, above or below the title.
_FIELD = re.compile(r"^(?::|#\+)[\w-]+:(?:[ \t].*)?\n(?:[ \t]+\S.*\n)*", re.M)
_TOP = re.compile(
    rf"(?:{_FIELD.pattern}|[ \t]*\n|(?:= |\.\. _).*\n|(?:.*\n)?[=~#*-]{{3,}}[ \t]*\n)*+", re.M
)
_TITLE = re.compile(r"""^["']?(?::|#\+)?title["']?[ \t]*[:=](.*)|^ +"title":(.*)""", re.I | re.M)
_HEADING = re.compile(
    r"""^(?:[#=]++ +(\S.*)|(\S.*)\n(?:={3,}|-{3,}|#{3,}|\*{3,}|\^{3,}|"{4,}|~{5,})[ \t]*$)""", re.M
)

# An unclosed fence runs to the end. Five or more marks are no fence, but a reST heading's rule.
FENCED_CODE = (
    r"^[ \t>*+.\d-]{0,40}+(?P<fence>````?+|~~~~?+)(?!~)[^\n`]*+\n.*?(?:^[ \t>]*(?P=fence)|\Z)"
)
COMMENT = r"<!--(?:(?!<!--).)*?-->"
_UNSHOWN = re.compile(
    rf"(?P<code>{FENCED_CODE})|{COMMENT}|^<(?P<tag>script|style)\b(?:(?!^<(?P=tag)).)*?</(?P=tag)>",
    re.S | re.M,
)
LINK_TARGET = r"\]\([^()\s]*(?: \"[^\"\n]*\")?\)|\]\[[^][\n]*\]|\]: +\S+"
# The start of an image, up to the end of its alt text: `![A pot` in `![A pot](pot.png)`.
ALT_TEXT = re.compile(r"!\[[^][\n]*(?=\][(\[])")
# Addresses, tags and attributes, which break the shingles of the words around them.
_MARKUP = re.compile(
    rf"{LINK_TARGET}|<[^<>\n]*>|\{{[^{{}}\n]*\}}|&#?\w+;|:[\w:-]{{1,40}}:`~?|```\w+"
)
# API pages show `Sequence` whether the code says that or `typing.Sequence`.
_QUALIFIER = re.compile(r"(?<![\w.])(?:\w++\.)++(?=[A-Z])")
_KEY = re.compile(r"""(?:^[ \t-]*+|[{,][ \t]*+(?="))"?[\w-]++"?[ \t]*+(?::(?=[\s"])|=)""", re.M)
# In data, `https://example.com/a` or `/img/a.png`. A template makes a link or an image of it.
_ADDRESS = re.compile(r"""(?<![^\s"',;])(?:https?:)?/[^\s"',;]++""")
_END_OF_A_VALUE = '"""'


class Prose(Struct, frozen=True):
    """The two parts of a source file."""

    header: str
    """Its front matter, as typed."""
    body: str

    @property
    def heading(self) -> str:
        """Its first heading, as typed."""
        return next(headings(self.body), "")

    @property
    def title(self) -> str:
        """The title in its front matter, as typed."""
        match = _TITLE.search(self.header)
        return (match[1] or match[2] or "") if match else ""


def is_markup(path: str) -> bool:
    """Whether a file is written in Markdown or the like."""
    return path.lower().endswith(MARKDOWN + _OTHER_MARKUP)


def is_html(path: str) -> bool:
    """Whether a file is HTML, or a template that is mostly HTML."""
    return is_page(path) or path.lower().endswith(_TEMPLATES)


def is_prose(path: str) -> bool:
    """Whether a file is of a kind that is mostly the text which it shows."""
    return is_markup(path) or is_html(path)


def is_data(path: str) -> bool:
    """Whether a file holds values that a template may show."""
    return path.lower().endswith(_DATA)


def decoded(data: bytes) -> str:
    """The text of any file, with plain line ends. A byte that is not UTF-8 is replaced."""
    return with_plain_line_ends(data.decode(errors="replace").removeprefix("\ufeff"))


def with_plain_line_ends(text: str) -> str:
    """The text with a line feed alone at the end of each line."""
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def split(text: str, name: str) -> Prose:
    """Take the front matter, in whichever form it has, off the text of the file called `name`."""
    if not is_prose(name):
        return Prose("", text)
    match = _FENCED.match(text) or _JSON.match(text)
    if match is None and name.lower().endswith((".rst", ".org", ".adoc")):
        top = _TOP.match(text)
        end = top.end() if top else 0
        return Prose("".join(_FIELD.findall(text, 0, end)), _FIELD.sub("", text[:end]) + text[end:])
    match = match or _KEY_LINES.match(text)
    return Prose(match[0], text[match.end() :]) if match else Prose("", text)


def headings(text: str) -> Iterator[str]:
    """The headings of Markdown, reST or AsciiDoc, as typed."""
    return (match[1] or match[2] for match in _HEADING.finditer(text))


def without_markup(body: str) -> str:
    """The body without link targets, tags, comments and scripts, which its page does not show."""
    if "<" in body and any(tag in body for tag in ("<!--", "<script", "<style")):
        body = _UNSHOWN.sub(r"\g<code>", body)
    return _MARKUP.sub(" ", body)


def without_keys(text: str, name: str) -> str:
    """The text without a data file's keys, or without a program's qualifiers, as in `typing.`."""
    if is_data(name):
        return _KEY.sub(f" {_END_OF_A_VALUE} ", text)
    return text if is_prose(name) else _QUALIFIER.sub("", text)


def without_addresses(text: str, name: str) -> str:
    """The text without the values of a data file that are addresses."""
    return _ADDRESS.sub(" ", text) if is_data(name) else text


def forms(text: str, name: str) -> set[str]:
    """The ways in which a page may show a file's text: as it is typed, bare, or rendered."""
    plain = without_keys(text, name)
    return {text, plain, without_markup(without_addresses(plain, name))}
