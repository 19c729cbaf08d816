"""Whether an edit to a page's own source changed what the page shows."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from html import unescape
from itertools import islice
from typing import AnyStr

from sitemap_ssg import limits
from sitemap_ssg.extract import prose
from sitemap_ssg.extract.shingles import words
from sitemap_ssg.model.page import Page

_WORD = re.compile(r"([^\W_]+)")
_LIST_NUMBER = re.compile(r"^[ \t>]*\d+[.)](?=\s)", re.M)
# What only lays a page out: a fence's options, classes, links' labels, and HTML's tags but for
# their addresses.
_LAYOUT = re.compile(
    r"(?:```|~~~)[^\n`~]+$|\{:?(?: *+\.[\w-]++)++ *\}|\]\[[^][]*+\]"
    r"|</?(?:[abipsu]|blockquote|[bh]r|center|code|del|details|div|d[dlt]|em"
    r"|fig(?:caption|ure)|font|h[1-6]|iframe|img|kbd|li|[ou]l|pre|section|small|span|strong"
    r"|su(?:[bp]|mmary)|table|t(?:[dhrt]|body|head)|video)(?:\s[^<>]*|/)?>",
    re.M,
)
_DEFINITION = re.compile(
    r"""^ {0,3}\[[^]\n^][^]\n]*+\]:\s*+<?([^\s<>]++)>?(?: +["'(].*)?[ \t]*$""", re.M
)
_TARGET = re.compile(r"""\b(?:href|src)=["']?([^\s"'>]+)""")
_NOT_IN_CODE = re.compile(r"^[ \t>]+|[\s\\]", re.M)
_QUOTING = str.maketrans("", "", "\"'\u2018\u2019\u201c\u201d")
_NOT_PUNCTUATION = str.maketrans("", "", " \t\n\xa0*_`\\[]")
_WHITE_SPACE = b" \t\r\n"
_SENTENCE_MARKS = set(".,;!?'\"")
_FEWEST_WORDS_OF_A_VALUE = 3


def has_new_lines(new: bytes, olds: Sequence[bytes]) -> bool:
    """A merge that only joins the edits of two branches has no line that is in neither."""
    known = {tuple(words(line)) for old in olds for line in prose.decoded(old).splitlines()}
    return any(tuple(words(line)) not in known for line in prose.decoded(new).splitlines())


class OwnSource:
    """A page's own source: any change to its words counts, even one that only takes some away."""

    def __init__(self, file: str, page: Page) -> None:
        self._file, self._content = file, page.content

    def changes(self, new: bytes, olds: Sequence[bytes]) -> bool:
        """Whether a version gives other text than each of those that its commit started from."""
        if len(olds) > 1 and not has_new_lines(new, olds):
            return False
        return all(self._differs(new, old) for old in olds)

    def _differs(self, new: bytes, old: bytes) -> bool:
        start, end = _shared_ends(new, old)
        added, removed = new[start : len(new) - end], old[start : len(old) - end]
        if added.translate(None, _WHITE_SPACE) == removed.translate(None, _WHITE_SPACE):
            return False
        after, before = (prose.split(prose.decoded(data), self._file) for data in (new, old))
        return self._body_differs(after.body, before.body) or self._header_differs(after, before)

    def _body_differs(self, new_body: str, old_body: str) -> bool:
        new_body, old_body = prose.without_unshown(new_body), prose.without_unshown(old_body)
        lines = _differing_lines(new_body, old_body)
        if any("]:" in text for text in lines):
            # Formatters sort the definitions of links, and drop those that nothing uses.
            if set(_DEFINITION.findall(new_body)).difference(_DEFINITION.findall(old_body)):
                return True
            new_body, old_body = _DEFINITION.sub("", new_body), _DEFINITION.sub("", old_body)
            lines = _differing_lines(new_body, old_body)
        new, old = (_LIST_NUMBER.sub("", text) for text in lines)
        after, before = (
            _WORD.split(unescape(_LAYOUT.sub(self._unless_shown, text))) for text in (new, old)
        )
        if "".join(after[1::2]) != "".join(before[1::2]):
            return True
        if self._shows_added_markup(new, old, new_body) or _code_differs(new_body, old_body):
            return True
        # Only marks have changed. A formatter's bullets and rules are not on the page; a comma is.
        # Markup may stand between a mark and its words, or may be shown as it is, in code.
        plain = (_WORD.split(prose.without_markup(unescape(text))) for text in (new, old))
        return self._marks_differ(after, before) or self._marks_differ(*plain)

    def _shows_added_markup(self, new: str, old: str, body: str) -> bool:
        """Markup may give text, as a fence's title does. The page then has each use of a word."""
        added = Counter(words(new)) - Counter(words(old))
        if not added:
            return False
        written, shown = Counter(words(body)), Counter(self._shown.split())
        return any(shown[word] >= written[word] > 0 for word in added)

    def _unless_shown(self, layout: re.Match[str]) -> str:
        """A tag that the page shows is a sample of code. Of any other, only its address counts."""
        mark = layout[0][0]
        if mark in "<{" and mark in self._content.text and _squeezed(layout[0]) in self._squeezed:
            return layout[0]
        return " ".join(["", *_TARGET.findall(layout[0]), ""])

    def _marks_differ(self, after: list[str], before: list[str]) -> bool:
        """Each text has marks and words by turns."""
        if after[1::2] != before[1::2]:
            return False
        phrases = (
            self._with_new_marks(after[max(place - 1, 0) : place + 2], after[place], before[place])
            for place in range(0, len(after), 2)
            if after[place] != before[place]
        )
        telling = islice((one for one in phrases if one is not None), limits.EDITS_SOUGHT)
        return any(phrase in self._squeezed for phrase in telling)

    def _with_new_marks(self, around: list[str], new: str, old: str) -> str | None:
        """What the page has if it shows the change; None for one that no page would show."""
        new, old = _squeezed(new), _squeezed(old)
        taken_away = set(old) - set(new)
        could_show = set(new) - set(old) or (taken_away and taken_away <= _SENTENCE_MARKS)
        if not could_show:
            return None
        # What follows the end of the line may be markup, such as the fence of a code block.
        to_line_end = _squeezed("".join(around).partition("\n")[0])
        is_at_line_end = len(around) == 3 and bool((set(new) - set(old)).intersection(to_line_end))
        return to_line_end if is_at_line_end else _squeezed("".join(around))

    def _header_differs(self, after: prose.Prose, before: prose.Prose) -> bool:
        if after.header == before.header:
            return False
        title, old_title = words(after.title), words(before.title or before.heading)
        if title and title != old_title and _phrase(title) in self._shown_with_title:
            return True
        old_lines = set(before.header.splitlines())
        edited = (line for line in after.header.splitlines() if line not in old_lines)
        earlier = _phrase(words(before.header + "\n" + before.body))
        as_typed = {_phrase(words(value)): value for value in map(_value_of, old_lines)}
        for value in map(_value_of, islice(edited, limits.EDITS_SOUGHT)):
            phrase = _phrase(own := words(value))
            # It must be long enough not to be on the page by chance.
            is_telling = len(own) >= _FEWEST_WORDS_OF_A_VALUE or (title and own == title)
            if not is_telling or b"".join(own).isdigit() or phrase not in self._shown:
                continue
            if phrase not in earlier or _marks_of(value) != _marks_of(as_typed.get(phrase, value)):
                return True
        return False

    @cached_property
    def _squeezed(self) -> str:
        return _squeezed(self._content.text)

    @cached_property
    def _shown(self) -> bytes:
        return _phrase(words(self._content.text))

    @property
    def _shown_with_title(self) -> bytes:
        return _phrase(words(self._content.title)) + self._shown


def _squeezed(text: str) -> str:
    return text.translate(_NOT_PUNCTUATION)


def _value_of(line: str) -> str:
    """Of a line of front matter."""
    return re.split(r"[:=]", line.lstrip(":"), maxsplit=1)[-1]


def _marks_of(value: str) -> str:
    """The punctuation of a value, without that of the format in which it is written."""
    return _WORD.sub("", _squeezed(value).translate(_QUOTING)).strip(",->|")


def _code_differs(new: str, old: str) -> bool:
    """In code every mark is shown. Text that only became code, or ceased to be, is no change."""
    after, before = (
        {_NOT_IN_CODE.sub("", sample) for sample in prose.samples_of_code(text)}
        for text in (new, old)
    )
    for samples, other in ((after - before, old), (before - after, new)):
        whole = _NOT_IN_CODE.sub("", other) if samples else ""
        if any(sample not in whole for sample in sorted(samples)[: limits.EDITS_SOUGHT]):
            return True
    return False


def _phrase(text: list[bytes]) -> bytes:
    return b" ".join([b"", *text, b""])


def _shared_ends(new: AnyStr, old: AnyStr) -> tuple[int, int]:
    """The lengths of the start and of the end that both have. The two do not overlap."""
    shortest = min(len(new), len(old))
    steps = [1 << power for power in reversed(range(shortest.bit_length()))]
    start = end = 0
    for step in steps:
        if start + step <= shortest and new.startswith(old[start : start + step], start):
            start += step
    for step in steps:
        fits = start + end + step <= shortest
        if fits and new.endswith(old[-end - step : len(old) - end], 0, len(new) - end):
            end += step
    return start, end


def _differing_lines(new: str, old: str) -> tuple[str, str]:
    """Both texts, without the lines at either end that they share but for one of context."""
    start, end = _shared_ends(new, old)
    start = new.rfind("\n", 0, max(new.rfind("\n", 0, start), 0)) + 1
    tail = new[len(new) - end :].split("\n", 2)
    end = len(tail[2]) + 1 if len(tail) > 2 else 0
    return new[start : len(new) - end], old[start : len(old) - end]
