"""A source file of any generator, taken apart well enough to compare it with a page."""

import re
from collections.abc import Iterator, Set
from functools import lru_cache

from msgspec import Struct

from sitemap_ssg.extract.shingles import Shingle, shingles, words

MARKUP_SUFFIXES = (
    ".md", ".markdown", ".mdown", ".mkdn", ".mkd", ".mdx", ".qmd", ".rst", ".txt", ".adoc",
    ".asciidoc", ".org",
)  # fmt: skip
"""Files that are mostly the text which they show."""

_FENCED = re.compile(
    r"\s*(---|\+\+\+)(?:js|json|toml|yaml)?[ \t]*\n.*?^(\1|\.\.\.)[ \t]*$", re.S | re.M
)
_JSON = re.compile(r'\{\s*".*?^\}', re.S | re.M)
_KEY_LINES = re.compile(r"[\w-]+:(?!//).*\n(?:(?:[\w-]+:|    +\S).*\n)*+(?=\s*\n|\Z)")
# reST's and Org's fields stand near the top, before or after the title.
_FIELD = re.compile(r"^(?::|#\+)[\w-]+:(?:[ \t].*)?\n(?:[ \t]+\S.*\n)*", re.M)
_FIELDS_WITHIN = 2000
_LONG_TEXT = 200_000
_LONG_LINE = 3000
_FEW_RUNS = 150  # Up to so many, a search for each is quicker than a set of all that a file has.
_TITLE = re.compile(r"""^[ \t]*["']?(?::|#\+)?title["']?[ \t]*[:=](.*)""", re.I | re.M)
_HEADING = re.compile(r"^(?:[#=] +(\S.*)|(\S.*)\n(?:={3,}|-{3,}|#{3,}|\*{3,})[ \t]*$)", re.M)
# A block between fences, or a span between backticks. A fence that is never closed runs to the
# end. A row of five such marks or more underlines a heading in reST.
_CODE = (
    r"^[ \t>*+.\d-]{0,40}+(?P<fence>````?+|~~~~?+)[^\n`~]*+\n"
    r"(?P<block>.*?)(?:^[ \t>]*(?P=fence)|\Z)"
    r"|(?P<ticks>``?)(?P<span>(?:[^`\n]|\n(?![ \t]*\n))++)(?P=ticks)"
)
# A comment such as `<!-- md:version 2 -->` or `<!--@include: a.md-->` is an order to write text.
_UNSHOWN = re.compile(
    rf"(?P<code>{_CODE})|<!--(?! ?(?:\w+:\w|@\w))(?:(?!<!--).)*?-->|"
    r"^<(?P<tag>script|style)\b(?:(?!^<(?P=tag)).)*?</(?P=tag)>|^import [^\n]* from [^\n]*",
    re.S | re.M,
)
_IMPORT = re.compile(r"\nimport [^\n]* from ")
# Addresses, tags and attributes, which break the runs of the words around them.
_MARKUP = re.compile(
    r"\]\([^()\s]*(?: \"[^\"\n]*\")?\)|\]\[[^][\n]*\]|<[^<>\n]*>|\{[^{}\n]*\}|&#?\w+;"
    r"|:[\w:-]{1,40}:`~?|\[[^][\n]*\]: +\S+|```\w+"
)
_TAKES_TEXT_IN = re.compile(
    r"--8<--|\{[{%!]|^:::|^\.\. +[\w:-]+::|^<[A-Z]|@include|^import |```\{", re.M
)


class Prose(Struct, frozen=True):
    """The two parts of a source file."""

    header: str
    """Its front matter, as typed."""
    body: str

    @property
    def title(self) -> str:
        """The title in its front matter, as typed."""
        found = _TITLE.search(self.header)
        return found[1] if found else ""

    @property
    def heading(self) -> str:
        """A heading near its start, as typed."""
        found = _HEADING.search(self.body, 0, _FIELDS_WITHIN)
        return (found[1] or found[2]) if found else ""

    @property
    def takes_text_in(self) -> bool:
        """Whether it has an include, a template's tag or a directive."""
        return _TAKES_TEXT_IN.search(self.body) is not None


def decoded(data: bytes) -> str:
    """The text of any file, with plain line ends. A byte that is not UTF-8 costs one word."""
    return with_plain_line_ends(data.decode(errors="replace").removeprefix("\ufeff"))


def with_plain_line_ends(text: str) -> str:
    """The text with a line feed alone at the end of each line."""
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def split(text: str, name: str) -> Prose:
    """Take the front matter, in whichever form it has, off the text of the file called `name`."""
    found = _FENCED.match(text) or _JSON.match(text)
    if found is None and name.lower().endswith((".rst", ".org", ".adoc")):
        top, rest = text[:_FIELDS_WITHIN], text[_FIELDS_WITHIN:]
        return Prose("".join(_FIELD.findall(top)), _FIELD.sub("", top) + rest)
    found = found or _KEY_LINES.match(text)
    return Prose(found[0], text[found.end() :]) if found else Prose("", text)


def without_unshown(body: str) -> str:
    """The body without its comments, scripts and imports, but for those in samples of code."""
    has_tags = "<" in body and any(tag in body for tag in ("<!--", "<script", "<style"))
    return _UNSHOWN.sub(r"\g<code>", body) if has_tags or _IMPORT.search(f"\n{body}") else body


def samples_of_code(body: str) -> Iterator[str]:
    """The text of each fenced block and of each span in backticks, which a page shows as typed."""
    return (
        found["block"] or found["span"] or "" for found in re.finditer(_CODE, body, re.S | re.M)
    )


def without_markup(body: str) -> str:
    """The words of the body as they follow one another on its page."""
    return _MARKUP.sub(" ", without_unshown(body))


def runs_held(text: str, sought: Set[Shingle]) -> set[Shingle]:
    """Those of the runs that are among `all_runs` of the text."""
    if len(sought) > _FEW_RUNS or len(text) > _LONG_TEXT // 2:
        return set(all_runs(text).intersection(sought))
    spelled = _as_words(text)
    return {run for run in sought if b" %b %b %b %b " % run in spelled}


@lru_cache(maxsize=256)
def _as_words(text: str) -> bytes:
    """A line with its markup and one without, in which a space is around every word."""
    forms = []
    for lines in (text.split("\n"), without_markup(text).split("\n")):
        spelled = ((_words_of_short if len(one) < _LONG_LINE else _words_of)(one) for one in lines)
        forms.append(b" ".join([b"", *filter(None, spelled), b""]))
    return b"\n".join(forms)


def _words_of(line: str) -> bytes:
    return b" ".join(words(line))


_words_of_short = lru_cache(4096)(_words_of)  # The versions of a file share most of their lines.


def all_runs(text: str) -> frozenset[Shingle]:
    """A file's runs with and without its markup, since a page shows code as it is typed."""
    return (_runs_of_long if len(text) > _LONG_TEXT else _runs_of_short)(text)


def _runs(text: str) -> frozenset[Shingle]:
    return frozenset(shingles(words(text))).union(shingles(words(without_markup(text))))


# Runs take up to a hundred times the memory of their text.
_runs_of_short, _runs_of_long = lru_cache(64)(_runs), lru_cache(3)(_runs)
