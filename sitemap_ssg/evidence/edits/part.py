"""An edit to a file of which a page shows a part. It counts only if the page shows the change."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from difflib import SequenceMatcher
from functools import cached_property, lru_cache

from sitemap_ssg import limits
from sitemap_ssg.evidence.edits.edit import Edit, Use, differing_lines
from sitemap_ssg.extract import prose
from sitemap_ssg.extract.shingles import SHINGLE_WORDS, UNSPACED, Shingle, phrase, shingles, words
from sitemap_ssg.model.content import NODE_END
from sitemap_ssg.model.page import Page

Shown = Set[tuple[bytes, ...]]

WORDS_OF_AN_EXCERPT = 8
"""A listing shows a member's text if it has so many words in a row. Fewer may be a tag's name."""
_HELD = re.compile(rb"\x01+").finditer
_NODE_END = b"0end0"  # As a word, so that it outlasts the splitting into words.
_CONTEXT_LINES = SHINGLE_WORDS  # Enough for a shingle, even with one word a line.
_CONTEXT_CHARACTERS = 1000  # Likewise, where a whole file is one line.
_WORD = rf"([{UNSPACED}]|[^\W_{UNSPACED}]+)"  # Slow to compile, and seldom needed.
_TARGET = re.compile(r"""[^\s"'`<>()\[\],]++""")
# Bullets and the marks of comments and quotations, and what else a page would not show.
_NOT_SHOWN = re.compile(r"""^[ \t]*(?:[-*+>#]|//)+(?=\s)|[\s*_`\\\[\]"'\u2018-\u201d]""", re.M)
_END_OF_A_SENTENCE = re.compile(r"[.!?\u3002]*")
_END_OF_A_PASSAGE = re.compile(r"""\"\"\"|'''|/\*|\*/|<!--|-->|"\s*[,}\]]""")
_ITEM = re.compile(r"^[ \t]*[-{\[]|\A[^:=]*\Z", re.M)


class Wording:
    """The words of one version of a file, in each form in which a page may show them."""

    def __init__(self, text: str, path: str) -> None:
        self._text, self._path = text, path

    @cached_property
    def _forms(self) -> list[list[bytes]]:
        return list(map(words, prose.forms(self._text, self._path)))

    @cached_property
    def _phrases(self) -> list[bytes]:
        return list(map(phrase, self._forms))

    @cached_property
    def shingles(self) -> set[Shingle]:
        """All that it has."""
        return set().union(*map(shingles, self._forms))

    @cached_property
    def repeated(self) -> set[Shingle]:
        """The shingles that it has in several places."""
        counts = (Counter(shingles(form)) for form in self._forms)
        return {shingle for found in counts for shingle, count in found.items() if count > 1}

    def has(self, sought: Sequence[bytes]) -> bool:
        """Whether it has these words in a row."""
        return any(phrase(sought) in form for form in self._phrases)


class _Hunk:
    """Some lines that differ, in both versions, between the same lines of context."""

    def __init__(self, new: str, old: str, path: str) -> None:
        self.new, self.old, self.path = new, old, path
        self.after, self.before = Wording(new, path), Wording(old, path)

    @cached_property
    def short_lines(self) -> list[list[bytes]]:
        """The words of each new line that has too few for a shingle."""
        lines = set(self.new.split("\n")).difference(self.old.split("\n"))
        bare = (
            words(prose.without_markup(prose.without_keys(line, self.path)))
            for line in sorted(lines)
        )
        return [line for line in bare if 0 < len(line) < SHINGLE_WORDS]

    @cached_property
    def pieces(self) -> tuple[list[str], list[str]]:
        """Each version as marks and words by turns. Word `n` is piece `2n + 1`."""
        new, old = (
            re.split(_WORD, prose.without_keys(text, self.path)) for text in (self.new, self.old)
        )
        return new, old

    @cached_property
    def alignment(self) -> list[tuple[str, int, int, int, int]]:
        """How the old words became the new ones, as `difflib` gives it."""
        new, old = ([word.lower() for word in pieces[1::2]] for pieces in self.pieces)
        is_small = max(len(new), len(old)) <= limits.COMPARED_LINES
        return list(SequenceMatcher(None, old, new).get_opcodes()) if is_small else []

    @cached_property
    def marked_words(self) -> list[tuple[int, int, bool]]:
        """The words that stay but differ in case or marks.

        Each is given as its new and its old piece, and whether the next word does not stay.
        """
        new, old = self.pieces
        staying = (
            (2 * (place + step) + 1, 2 * (start + step) + 1, start + step + 1 == end)
            for kind, start, end, place, _ in self.alignment
            for step in (range(end - start) if kind == "equal" else ())
        )
        return [one for one in staying if new[one[0] : one[0] + 3] != old[one[1] : one[1] + 3]]


class Changes:
    """What one edit added, marked and deleted. `newest` is the file's last version."""

    def __init__(self, edit: Edit, newest: Wording) -> None:
        self._edit, self._newest, self._old = edit, newest, Wording(edit.old, edit.old_path)

    @cached_property
    def _hunks(self) -> list[_Hunk]:
        middles = differing_lines(
            self._edit.new, self._edit.old, 2 * _CONTEXT_LINES, _CONTEXT_CHARACTERS
        )
        new, old = ([line for line in text.split("\n") if line.strip()] for text in middles)
        spans = [(0, len(new), 0, len(old))]
        if max(len(new), len(old)) <= limits.COMPARED_LINES:
            groups = SequenceMatcher(None, new, old).get_grouped_opcodes(_CONTEXT_LINES)
            spans = [(one[0][1], one[-1][2], one[0][3], one[-1][4]) for one in groups]
        return [
            _Hunk("\n".join(new[start:end]), "\n".join(old[old_start:old_end]), self._edit.path)
            for start, end, old_start, old_end in spans
        ]

    @cached_property
    def near(self) -> set[Shingle]:
        """The shingles in and around the changes. A page that has none shows no change."""
        return set().union(*(hunk.after.shingles for hunk in self._hunks))

    @cached_property
    def _added(self) -> set[Shingle]:
        """The shingles that are new. Text that only moved in the file has none."""
        return self.near.difference(*(hunk.before.shingles for hunk in self._hunks))

    def shown_by(self, use: Use, shown: Shown) -> str:
        """Why the edit counts for a page that shows these shingles; nothing if it does not."""
        if self.near.isdisjoint(shown):
            return ""
        added = self._added.intersection(shown)
        # Words that stood elsewhere in the file may have been on the page all along.
        if added and (added - self._newest.repeated or not all(map(self._old.has, added))):
            return "the page shows words that it brought"
        for hunk in (hunk for hunk in self._hunks if not hunk.after.shingles.isdisjoint(shown)):
            # A cell or a short docstring needs no neighbours, if it is all of an element's text.
            if self._are_new_elements(hunk.short_lines, use.page):
                return "the page shows words that it brought"
            # Words that the file has twice may be shown from their other place.
            unique = hunk.after.shingles.intersection(shown) - self._newest.repeated
            if unique and (reason := _beside_shown_words(hunk, use, unique)):
                return reason
        return ""

    def listed_by(self, use: Use) -> str:
        """Why an edit to a member's body counts for a listing; nothing if it does not."""
        entry = use.entry
        if not entry:
            return ""
        headings = (one for one in self._headings if phrase(one) in entry)
        if self._are_new_elements(list(headings), use.page):
            return "it changes a heading that is listed"
        text = entry.split()
        if len(text) < WORDS_OF_AN_EXCERPT or self.near.isdisjoint(shingles(text)):
            return ""
        is_held = bytes(map(self._newest.shingles.__contains__, shingles(text)))
        stretches = (text[one.start() : one.end() + SHINGLE_WORDS - 1] for one in _HELD(is_held))
        excerpts = (one for one in stretches if len(one) >= WORDS_OF_AN_EXCERPT)
        return self.shown_by(use, {one for excerpt in excerpts for one in shingles(excerpt)})

    @cached_property
    def _headings(self) -> list[list[bytes]]:
        """The words of each new heading. A table of contents shows those."""
        new, old = (
            set(prose.headings(text)) for text in differing_lines(self._edit.new, self._edit.old, 1)
        )
        return list(filter(None, map(words, new - old)))

    def _are_new_elements(self, lines: list[list[bytes]], page: Page) -> bool:
        # A template puts its own words around a value, as in "Costs 15 euros".
        ends = [] if prose.is_data(self._edit.path) else [_NODE_END]
        shown = (one for one in lines if phrase([*ends, *one, *ends]) in _nodes(page.content.text))
        return not all(map(self._old.has, shown))


@lru_cache(maxsize=1024)
def _nodes(text: str) -> bytes:
    return phrase(words(f"{NODE_END}{text}{NODE_END}".replace(NODE_END, f" {_NODE_END.decode()} ")))


def _beside_shown_words(hunk: _Hunk, use: Use, shown: Shown) -> str:
    targets = set(_TARGET.findall(hunk.new)).difference(_TARGET.findall(hunk.old))
    links = f"\n{use.page.content.main_links}\n".replace("\n", "\n/")
    if any(
        f"/{target.lstrip('./')}\n" in links
        for target in targets
        if {".", "/"} & set(target.strip("."))
    ):
        return "the page shows a target that it changed"
    if marks := list(_changed_marks(hunk, shown)):
        text = _squeezed(use.page.content.text)
        if any(new in text and (old in new or old not in text) for new, old in marks):
            return "the page shows a mark that it changed"
    for kind, start, end, place, _ in hunk.alignment:
        if kind == "delete" and _was_shown(hunk, range(start, end), place, use, shown):
            return "it deletes words beside those that the page shows"
    return ""


def _changed_marks(hunk: _Hunk, shown: Shown) -> Iterator[tuple[str, str]]:
    """Each shown word whose case or marks differ, as it is now and as it was."""
    new, old = hunk.pieces
    for now, then, is_last in hunk.marked_words:
        firsts = range(now // 2 - SHINGLE_WORDS + 1, now // 2 + 2)
        if any(_is_shown(new, first, shown) for first in firsts):
            # What follows the last word of a docstring is code, so only its full stop can show.
            pairs = [(_with_full_stop(new, now), _with_full_stop(old, then))]
            if not is_last:
                pairs.append(("".join(new[now : now + 3]), "".join(old[then : then + 3])))
            squeezed = ((_squeezed(after), _squeezed(before)) for after, before in pairs)
            yield from (pair for pair in squeezed if pair[0] != pair[1])


def _was_shown(hunk: _Hunk, deleted: range, place: int, use: Use, shown: Shown) -> bool:
    """Whether deleted words were at the start or the end of a passage that the page shows.

    In the middle of one, the words that now meet are a new shingle.
    """
    new, old = hunk.pieces
    first, last = 2 * deleted.start, 2 * deleted.stop
    if use.origin.is_mostly_shown and prose.is_data(hunk.path):
        lines = set(hunk.old.split("\n")).difference(hunk.new.split("\n"))
        if len(deleted) > 1 and hunk.new.count("\n") < hunk.old.count("\n") and _has_item(lines):
            return True
    starts = not first or _END_OF_A_PASSAGE.search(old[first])
    ends = last == len(old) - 1 or _END_OF_A_PASSAGE.search(old[last])
    if bool(starts) == bool(ends) or _END_OF_A_PASSAGE.search("".join(old[first + 1 : last])):
        return False
    return _is_shown(new, place if starts else place - SHINGLE_WORDS, shown)


def _has_item(lines: set[str]) -> bool:
    """Whether these lines of a data file are a whole item or row, and not just one field."""
    return any(map(_ITEM.search, lines))


def _is_shown(pieces: list[str], first: int, shown: Shown) -> bool:
    """Whether the page has the shingle that starts at that word."""
    sought = words(" ".join(pieces[2 * first + 1 : 2 * (first + SHINGLE_WORDS) : 2]))
    return first >= 0 and tuple(sought[:SHINGLE_WORDS]) in shown


def _with_full_stop(pieces: list[str], index: int) -> str:
    found = _END_OF_A_SENTENCE.match(pieces[index + 1])
    return "".join(pieces[max(index - 2, 1) : index + 1]) + (found[0] if found else "")


def _squeezed(text: str) -> str:
    return _NOT_SHOWN.sub("", text)
