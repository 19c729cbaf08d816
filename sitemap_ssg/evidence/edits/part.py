"""An edit to a file of which a page shows a part. It counts only if the page shows the change.

The page is known by the shingles that it takes from the file, which are called `shown` here. A
mark is whatever stands between two words, such as punctuation. The edit counts if:

1. The page shows a shingle that the edit added.
2. The edit added a line of under four words, which is all the text of an element on the page.
3. Near shown words, the edit changed the target of a link that the page has.
4. The edit changed the letter case or the marks of a shown word, and the page has the new form.
5. The edit deleted the start or the end of a passage that the page shows, or an item of data.
"""

import re
from collections import Counter
from collections.abc import Sequence, Set
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from typing import NamedTuple

from sitemap_ssg import limits
from sitemap_ssg.evidence.edits.edit import Edit, Use, differing_lines
from sitemap_ssg.extract import prose
from sitemap_ssg.extract.shingles import SHINGLE_WORDS, UNSPACED, Shingle, phrase, shingles, words
from sitemap_ssg.model.content import NODE_END
from sitemap_ssg.model.page import Page

Shown = Set[tuple[bytes, ...]]

WORDS_OF_AN_EXCERPT = 8
"""A listing shows a member's text if it has so many words in a row. Fewer may be a tag's name."""
_NODE_END = b"0end0"  # The end of a text node, spelled as a word so that `words` keeps it.
_CONTEXT_LINES = SHINGLE_WORDS  # Enough for a shingle, even with one word a line.
_CONTEXT_CHARACTERS = 1000  # Bounds the context where a whole file is one line.
# In a row of flags, one byte each, a run of true ones: b"\1\1" in b"\0\1\1\0".
_TRUE_FLAGS = re.compile(rb"\x01+")
# One word: `tea` and `2` in `tea_2`, or one Chinese character. The pattern is slow to compile and
# seldom needed, so `re` compiles it on first use.
_WORD = rf"([{UNSPACED}]|[^\W_{UNSPACED}]+)"
# Anything that could be a link's target: `Tea` and `../tea.html` in `[Tea](../tea.html)`.
_POSSIBLE_TARGET = re.compile(r"""[^\s"'`<>()\[\],]++""")
# What rendering drops or alters: a line's leading `-`, `>`, `#` or `//`, white space, the `*` of
# emphasis, square brackets and quotation marks.
_NOT_SHOWN = re.compile(r"""^[ \t]*(?:[-*+>#]|//)+(?=\s)|[\s*_`\\\[\]"'\u2018-\u201d]""", re.M)
# The marks that end a sentence, such as `.` or `?!`, or nothing.
_END_OF_A_SENTENCE = re.compile(r"[.!?\u3002]*")
# What opens or closes a docstring, a comment or a JSON string: `"""`, `/*`, `-->` or `",`.
_EDGE_OF_A_PASSAGE = re.compile(r"""\"\"\"|'''|/\*|\*/|<!--|-->|"\s*[,}\]]""")
# A line that starts an item of data, as `- name: Assam` does, or a row such as `Assam,12`. It does
# not match a mere field, such as `price: 12`.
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
        """The shingles of all the forms."""
        return set().union(*map(shingles, self._forms))

    @cached_property
    def repeated(self) -> set[Shingle]:
        """The shingles that stand in several places of the text."""
        by_form = (Counter(shingles(form)) for form in self._forms)
        return {shingle for counts in by_form for shingle, count in counts.items() if count > 1}

    def has(self, sought: Sequence[bytes]) -> bool:
        """Whether the text has these words in a row."""
        return any(phrase(sought) in form for form in self._phrases)


class _Spelling:
    """A text as it is typed, with its letter case and marks. A `place` is an index of `words`.

    `marks[place]` stands before `words[place]`, and one more mark stands after the last word.
    """

    def __init__(self, text: str) -> None:
        pieces = re.split(_WORD, text)
        self.marks, self.words = pieces[::2], pieces[1::2]

    def text(self, start: int, stop: int) -> str:
        """The words from `start` up to `stop`, with the marks between them."""
        later = (self.marks[place] + self.words[place] for place in range(start + 1, stop))
        return self.words[start] + "".join(later)

    def with_next_word(self, place: int) -> str:
        """A word, the marks after it, and the next word if there is one."""
        following = self.words[place + 1] if place + 1 < len(self.words) else ""
        return self.words[place] + self.marks[place + 1] + following

    def with_full_stop(self, place: int) -> str:
        """The previous word, this word, and the full stop or the like that follows directly."""
        stop = _END_OF_A_SENTENCE.match(self.marks[place + 1])
        return self.text(max(place - 1, 0), place + 1) + (stop[0] if stop else "")

    def starts_shown_shingle(self, place: int, shown: Shown) -> bool:
        """Whether the page has the shingle that starts at this word."""
        sought = words(" ".join(self.words[place : place + SHINGLE_WORDS]))
        return place >= 0 and tuple(sought[:SHINGLE_WORDS]) in shown


class _Stretch(NamedTuple):
    """Some words of the old version, and the words that stand for them in the new version."""

    kind: str
    """As `difflib` names it: "equal", "replace", "delete" or "insert"."""
    old_start: int
    old_stop: int
    new_start: int
    new_stop: int


class _Hunk:
    """Some lines that differ, in both versions, between the same lines of context."""

    def __init__(self, new: str, old: str, path: str) -> None:
        self.new, self.old, self.path = new, old, path
        self.after, self.before = Wording(new, path), Wording(old, path)

    @cached_property
    def short_lines(self) -> list[list[bytes]]:
        """The words of each new line that has too few for a shingle."""
        return self._short(set(self.new.split("\n")).difference(self.old.split("\n")))

    @cached_property
    def kept_lines(self) -> list[list[bytes]]:
        """The words of each such line that both versions have."""
        return self._short(set(self.new.split("\n")).intersection(self.old.split("\n")))

    def _short(self, lines: set[str]) -> list[list[bytes]]:
        bare = (
            words(prose.without_markup(prose.without_keys(line, self.path)))
            for line in sorted(lines)
        )
        return [line for line in bare if 0 < len(line) < SHINGLE_WORDS]

    @cached_property
    def spellings(self) -> tuple[_Spelling, _Spelling]:
        """The new and the old version as they are typed, but without the keys of data."""
        new, old = (prose.without_keys(text, self.path) for text in (self.new, self.old))
        return _Spelling(new), _Spelling(old)

    @cached_property
    def alignment(self) -> list[_Stretch]:
        """How the old words became the new words. Empty if there are too many to compare."""
        new, old = ([word.lower() for word in spelling.words] for spelling in self.spellings)
        if max(len(new), len(old)) > limits.COMPARED_LINES:
            return []
        return list(map(_Stretch._make, SequenceMatcher(None, old, new).get_opcodes()))

    @cached_property
    def respelled(self) -> dict[int, list[tuple[str, str]]]:
        """By the new place of each kept word whose case or marks changed: the snippets that differ.

        Each pair is a few words around the kept word, as they are now and as they were.
        """
        new, old = self.spellings
        snippets = {}
        for kept in (stretch for stretch in self.alignment if stretch.kind == "equal"):
            for now, then in enumerate(range(kept.old_start, kept.old_stop), kept.new_start):
                with_next = new.with_next_word(now), old.with_next_word(then)
                if with_next[0] != with_next[1]:
                    snippets[now] = [(new.with_full_stop(now), old.with_full_stop(then))]
                    # The last kept word may end a docstring, and the code after it is not shown.
                    if then + 1 < kept.old_stop:
                        snippets[now].append(with_next)
        return snippets


class Changes:
    """What one edit added, respelled and deleted. `newest` is the file's latest version."""

    def __init__(self, edit: Edit, newest: Wording) -> None:
        self._edit, self._newest, self._old = edit, newest, Wording(edit.old, edit.old_path)

    @cached_property
    def _hunks(self) -> list[_Hunk]:
        # Blank lines are dropped below, so twice the context is taken here.
        middles = differing_lines(
            self._edit.new, self._edit.old, context=2 * _CONTEXT_LINES, most=_CONTEXT_CHARACTERS
        )
        new, old = ([line for line in text.split("\n") if line.strip()] for text in middles)
        spans = [(new, old)]
        if max(len(new), len(old)) <= limits.COMPARED_LINES:
            spans = []
            for group in SequenceMatcher(None, new, old).get_grouped_opcodes(_CONTEXT_LINES):
                _, start, _, old_start, _ = group[0]
                _, _, stop, _, old_stop = group[-1]
                spans.append((new[start:stop], old[old_start:old_stop]))
        return [_Hunk("\n".join(now), "\n".join(then), self._edit.path) for now, then in spans]

    @cached_property
    def near(self) -> set[Shingle]:
        """The shingles in and around the changes. A page that has none of them shows no change."""
        return set().union(*(hunk.after.shingles for hunk in self._hunks))

    @cached_property
    def _added(self) -> set[Shingle]:
        """The shingles that are new. Text that only moved within the file adds none."""
        return self.near.difference(*(hunk.before.shingles for hunk in self._hunks))

    def shown_by(self, use: Use, shown: Shown) -> str:
        """Why the edit counts for a page that shows these shingles, or "" if it does not."""
        if self.near.isdisjoint(shown) and not use.shows_most_of_data:
            return ""
        added = self._added.intersection(shown)
        # A copy of words that stood elsewhere in the file may have been on the page all along.
        if added and (added - self._newest.repeated or not all(map(self._old.has, added))):
            return "the page shows words that it brought"
        for hunk in self._hunks:
            is_near = not hunk.after.shingles.isdisjoint(shown)
            # A row of data may have so many lines and so few words that no shingle is near.
            if not (is_near or (use.shows_most_of_data and _nodes(use.page, hunk.kept_lines))):
                continue
            if self._shows_new_line(use.page, hunk, is_near):
                return "the page shows words that it brought"
            # Words that the file has twice may be shown from their other place.
            unique = hunk.after.shingles.intersection(shown) - self._newest.repeated
            if is_near and not unique:
                continue
            if _shows_new_target(use.page, hunk):
                return "the page shows a target that it changed"
            if _shows_new_spelling(use.page, hunk, unique):
                return "the page shows a mark that it changed"
            deletions = (stretch for stretch in hunk.alignment if stretch.kind == "delete")
            if any(_was_shown(deletion, hunk, use, unique) for deletion in deletions):
                return "it deletes words beside those that the page shows"
        return ""

    def listed_by(self, use: Use) -> str:
        """Why an edit to a member's body counts for a listing, or "" if it does not."""
        entry = use.entry
        if not entry:
            return ""
        headings = [heading for heading in self._headings if phrase(heading) in entry]
        if _nodes(use.page, headings):
            return "it changes a heading that is listed"
        text = entry.split()
        if len(text) < WORDS_OF_AN_EXCERPT or self.near.isdisjoint(shingles(text)):
            return ""
        return self.shown_by(use, self._excerpted(text))

    def _excerpted(self, entry: list[bytes]) -> set[Shingle]:
        """The shingles of the excerpts that a listing's entry quotes from the file."""
        is_in_file = bytes(map(self._newest.shingles.__contains__, shingles(entry)))
        runs = _TRUE_FLAGS.finditer(is_in_file)
        quotes = (entry[run.start() : run.end() + SHINGLE_WORDS - 1] for run in runs)
        excerpts = (quote for quote in quotes if len(quote) >= WORDS_OF_AN_EXCERPT)
        return {shingle for excerpt in excerpts for shingle in shingles(excerpt)}

    @cached_property
    def _headings(self) -> list[list[bytes]]:
        """The words of each new heading, which a listing may show as a table of contents."""
        middles = differing_lines(self._edit.new, self._edit.old, context=1)
        new, old = (
            {tuple(words(prose.without_markup(heading))) for heading in prose.headings(text)}
            for text in middles
        )
        return [list(heading) for heading in new - old if heading]

    def _shows_new_line(self, page: Page, hunk: _Hunk, is_near: bool) -> bool:
        """Whether the page shows a short line that is new to the file.

        A table's cell or a short docstring may have too few words for a shingle.
        """
        # A value of data need not fill its node, as a template may add words: "Costs 15 euros".
        if is_near and prose.is_data(hunk.path):
            text = _with_node_ends(page.content.text)
            shown = [line for line in hunk.short_lines if phrase(line) in text]
        else:
            shown = _nodes(page, hunk.short_lines)
        return not all(map(self._old.has, shown))


def _nodes(page: Page, lines: list[list[bytes]]) -> list[list[bytes]]:
    """Those of the lines that are all the text of a node on the page."""
    text = page.content.text
    return [one for one in lines if phrase([_NODE_END, *one, _NODE_END]) in _with_node_ends(text)]


@lru_cache(maxsize=1024)
def _with_node_ends(text: str) -> bytes:
    """A page's text as a phrase, with the word `_NODE_END` before and after each text node."""
    return phrase(words(f"{NODE_END}{text}{NODE_END}".replace(NODE_END, f" {_NODE_END.decode()} ")))


def _shows_new_target(page: Page, hunk: _Hunk) -> bool:
    """Whether one of the page's links ends in an address that is new in the hunk."""
    added = set(_POSSIBLE_TARGET.findall(hunk.new)).difference(_POSSIBLE_TARGET.findall(hunk.old))
    # An address has a slash, or a dot that is not at either end.
    addresses = (target for target in added if {".", "/"} & set(target.strip(".")))
    links = f"\n{page.content.main_links}\n".replace("\n", "\n/")
    return any(f"/{address.lstrip('./')}\n" in links for address in addresses)


def _shows_new_spelling(page: Page, hunk: _Hunk, shown: Shown) -> bool:
    """Whether the page has a shown word in its new case and marks, and not in its old ones."""
    spelling = hunk.spellings[0]
    snippets = []
    for place, pairs in hunk.respelled.items():
        # These shingles hold the word, or start right after it.
        starts = range(place - SHINGLE_WORDS + 1, place + 2)
        if any(spelling.starts_shown_shingle(start, shown) for start in starts):
            snippets += [(_squeezed(new), _squeezed(old)) for new, old in pairs]
    changed = [(new, old) for new, old in snippets if new != old]
    text = _squeezed(page.content.text) if changed else ""
    # Where a mark was only added, the old snippet is on the page as a part of the new one.
    return any(new in text and (old in new or old not in text) for new, old in changed)


def _was_shown(deletion: _Stretch, hunk: _Hunk, use: Use, shown: Shown) -> bool:
    """Whether deleted words were an item of shown data, or the start or end of a shown passage.

    A deletion in the middle of a passage needs no test here. The words that then meet are a
    shingle that the edit added.
    """
    new, old = hunk.spellings
    start, stop = deletion.old_start, deletion.old_stop
    if use.shows_most_of_data and stop - start > 1 and _deletes_an_item(hunk):
        return True
    was_first = start == 0 or bool(_EDGE_OF_A_PASSAGE.search(old.marks[start]))
    was_last = stop == len(old.words) or bool(_EDGE_OF_A_PASSAGE.search(old.marks[stop]))
    # Of a passage that was deleted whole, nothing is left to say whether the page showed it.
    if was_first == was_last or _EDGE_OF_A_PASSAGE.search(old.text(start, stop)):
        return False
    neighbour = deletion.new_start if was_first else deletion.new_start - SHINGLE_WORDS
    return new.starts_shown_shingle(neighbour, shown)


def _deletes_an_item(hunk: _Hunk) -> bool:
    """Whether a data file lost the lines of a whole item or row, and not just one field."""
    deleted = set(hunk.old.split("\n")).difference(hunk.new.split("\n"))
    return hunk.new.count("\n") < hunk.old.count("\n") and any(map(_ITEM.search, deleted))


def _squeezed(text: str) -> str:
    """The text without the marks in which a source and its page may differ."""
    return _NOT_SHOWN.sub("", text)
