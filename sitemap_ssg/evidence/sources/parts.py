"""The files that explain what a page's own source does not. This runs in worker processes."""

import math
import os
import re
from itertools import chain

from msgspec import Struct

from sitemap_ssg.evidence.sources.own_source import Match, gaps, likeness, read_text
from sitemap_ssg.extract.prose import all_runs, runs_held
from sitemap_ssg.extract.shingles import SHINGLE_WORDS, Shingle, shingles, shingles_of_lines, words
from sitemap_ssg.model.history import Origin

_FEWEST_RUNS_OF_A_PART = 5
_RUNS_OF_A_PHRASE = 20


class Rest(Struct, frozen=True):
    """What is still to be explained of a page, and the files that may do so."""

    passages: bytes
    """As lines of words, without those that many pages share. Those make no file a source."""
    files: tuple[str, ...]
    match: Match
    known: tuple[str, ...] = ()
    """Those of the files that the generator says it read for the page."""


class Parts(Struct, frozen=True):
    """The files that explain the rest of a page, and how many of its words they do and do not."""

    origins: tuple[tuple[Origin, ...], ...]
    explained: int
    unexplained: int


def other_sources(rest: Rest) -> Parts:
    """Take the file that explains the most, and so on for what is left, while any does enough."""
    unshared, every = shingles_of_lines(rest.passages), shingles_of_lines(rest.match.rest)
    # Markup hides some of a source's runs at first. Its translations have those too, as code.
    found = {run for file in rest.match.sources[:1] for run in runs_held(read_text(file), every)}
    unshared -= found
    shares = {file: runs_held(read_text(file), unshared) for file in rest.files if unshared}
    named = set(words(read_text(rest.match.declaring)))  # A source may name what it includes.
    is_named = {
        file: (
            file in rest.known,
            named.issuperset(words(os.path.splitext(os.path.basename(file))[0])),
        )
        for file in shares
    }
    passages = [line.split() for line in rest.match.rest.split(b"\n")]
    origins: list[tuple[Origin, ...]] = []
    while shares := {file: share for file, share in shares.items() if share}:
        best = max((len(share), is_named[file]) for file, share in shares.items())
        tied = [file for file, share in shares.items() if (len(share), is_named[file]) == best]
        shown, copies, smallest = _copies(tied, shares)
        # A few words may be anywhere by chance, unless they are most of what the file holds.
        is_enough = len(shown) >= _FEWEST_RUNS_OF_A_PART or len(shown) * 2 >= smallest
        if not (any(is_named[copies[0]]) or _has_a_sentence(shown, passages)):
            # Nor is it a source if it only has other ways to put the words of those before it.
            taken = (words(read_text(group[0].file)) for group in origins)
            is_enough &= not named.union(*taken).issuperset(chain.from_iterable(shown))
        if is_enough or copies[0] in rest.known:
            is_phrase = len(shown) <= _RUNS_OF_A_PHRASE
            shown = runs_held(read_text(copies[0]), every) - found
            lines, files = _as_lines(shown, passages), _nearest(copies, rest.match.path)
            origins.append(tuple(Origin(file, lines, is_phrase) for file in files))
            found |= shown
        shares = {file: share - found for file, share in shares.items() if file not in copies}
    explained = sum(map(len, passages)) - _unexplained(rest.match.rest, found)
    return Parts(tuple(origins), explained, _unexplained(rest.passages, found))


def _copies(
    tied: list[str], shares: dict[str, set[Shingle]]
) -> tuple[set[Shingle], list[str], int]:
    """What the smallest file explains, the files that may as well be its source, and its size."""
    sizes = {file: len(all_runs(read_text(file))) for file in tied}
    first = min(tied, key=sizes.__getitem__)
    shown = shares[first]
    # One that holds little else is likelier the include than one that quotes it.
    largest = math.inf if len(shown) <= _RUNS_OF_A_PHRASE else 2 * sizes[first]
    copies = [file for file in tied if shares[file] == shown and sizes[file] <= largest]
    return shown, sorted(copies, key=sizes.__getitem__), sizes[first]


def _has_a_sentence(shown: set[Shingle], passages: list[list[bytes]]) -> bool:
    """Whether enough of the runs follow one another on the page to make a part by themselves."""
    in_a_row = bytes([True]) * _FEWEST_RUNS_OF_A_PART
    return any(in_a_row in bytes(map(shown.__contains__, shingles(text))) for text in passages)


def _nearest(copies: list[str], path: str) -> list[str]:
    """A page in one language takes its text from the copy in that language's folder."""
    shared = {file: likeness(file, path)[0] for file in copies}
    most = max(shared.values())
    return [file for file in copies if shared[file] == most]


def _unexplained(lines: bytes, found: set[Shingle]) -> int:
    passages = map(bytes.split, lines.split(b"\n"))
    return sum(
        len(gap)
        for text in passages
        for gap in gaps(text, bytes(map(found.__contains__, shingles(text))))
    )


def _as_lines(shown: set[Shingle], passages: list[list[bytes]]) -> bytes:
    """The runs, joined again into the stretches of the page that they make up."""
    return b"\n".join(
        b" ".join(text[stretch.start() : stretch.end() + SHINGLE_WORDS - 1])
        for text in passages
        for stretch in re.finditer(rb"\x01+", bytes(map(shown.__contains__, shingles(text))))
    )
