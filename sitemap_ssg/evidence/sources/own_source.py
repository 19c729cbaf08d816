"""Which of a few files is a page's own source. These functions run in worker processes."""

import re
from functools import cached_property
from itertools import repeat
from operator import contains

from msgspec import Struct

from sitemap_ssg import limits
from sitemap_ssg.disk.files import read_small
from sitemap_ssg.evidence.sources.space import is_prose
from sitemap_ssg.extract import prose
from sitemap_ssg.extract.shingles import SHINGLE_WORDS, Shingle, shingles, words

# Markup breaks runs, so a page may show less than half of the runs of its true source.
_SHOWN_OF_A_SOURCE = 0.3
_WORDS_OF_A_SHORT_SOURCE = 40
_SHOWN_WORDS_OF_A_SOURCE = 0.7
# Four words in a row that are in no run of the file, and the three runs on either side of them.
_GAP = re.compile(rb"\0(?:\0{6,}|\0{3,}\Z|(?<=\A\0)(?:\0{3,}|\0*\Z))")


class Candidates(Struct, frozen=True):
    """A page, and the files that may be its own source."""

    text: str
    title: str
    path: str
    proposed: str = ""
    """The file at the page's own address."""
    is_sure: bool = False
    """A generator's URL rules or the user say so, and not only its path."""
    others: tuple[str, ...] = ()
    is_known: bool = False
    """A plugin says so, and the text need not confirm it."""


class Match(Struct, frozen=True):
    """Which of the candidates is the page's source."""

    path: str
    """The page's."""
    sources: tuple[str, ...] = ()
    """Several, if they are copies that neither text nor path tells apart."""
    declaring: str = ""
    """The file whose front matter speaks for the page."""
    rest: bytes = b""
    """The page's passages that are not from there, as lines of words."""
    size: int = 0
    """How many words the page has."""
    fit: float = 0


def read_text(file: str) -> str:
    """The text of a file; nothing if it is not text, is too large, or cannot be read."""
    data = read_small(file, limits.SOURCE_BYTES)
    return "" if b"\0" in data else prose.decoded(data)


class _File:
    """A file that may be a page's source."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.source = prose.split(read_text(name), name)

    @cached_property
    def words(self) -> list[bytes]:
        return words(prose.without_markup(self.source.body))

    @cached_property
    def words_as_typed(self) -> list[bytes]:
        return words(f"{self.source.header} {self.source.body}")

    @cached_property
    def vocabulary(self) -> set[bytes]:
        return {*self.words, *words(self.source.title)}

    def is_all_of(self, text: list[bytes]) -> bool:
        """Whether a page has no word that the file lacks, and shows enough of the file."""
        own = words(self.source.title) + self.words
        # Most such pages have the words in order, which is quicker to see. With nine in ten of
        # them, over half of the runs are whole.
        if len(own) - len(text) < len(self.words) // 10 and _is_in_order(text, own):
            return True
        shown = set(text)
        return shown <= self.vocabulary and self.is_mostly_among(shown)

    def is_mostly_among(self, shown: set[bytes]) -> bool:
        """For a source that is too short, or too full of markup, to be known by its runs."""
        return len(self.vocabulary & shown) >= _SHOWN_WORDS_OF_A_SOURCE * len(self.vocabulary)

    def has_another_title(self, title: list[bytes]) -> bool:
        """A listing may show all of a post, but is not called by its name."""
        own = words(self.source.title)
        return bool(own and title) and not set(own) <= set(title)


class _Fit:
    """How well one file and one page agree."""

    def __init__(self, file: _File, page_runs: list[Shingle]) -> None:
        self.file = file
        own = set(shingles(file.words))
        self.is_in_file = bytes(map(own.__contains__, page_runs))
        shared = min(self.is_in_file.count(1), len(own))
        self.shown = shared / len(own) if own else 0
        self.explained = shared / len(page_runs) if page_runs else 0
        # An older or newer copy has runs that the page lacks, or lacks some that it has.
        self.score = 2 * shared - len(own)


def own_source(page: Candidates) -> Match:
    """The candidate that the page shows most exactly, if it shows any well enough."""
    text, title = words(page.text), words(page.title)
    names = dict.fromkeys(filter(is_prose, filter(None, (page.proposed, *page.others))))
    files = list(map(_File, names))
    # With no rival and no word left over, the costly comparison of runs has nothing to add.
    if list(names) == [page.proposed] and (
        (page.is_known and _is_in_order(text, files[0].words_as_typed)) or files[0].is_all_of(text)
    ):
        return Match(page.path, (page.proposed,), page.proposed, b"", len(text), fit=1)
    page_runs = list(shingles(text))
    fits = {file.name: _Fit(file, page_runs) for file in files}
    proposed = fits.get(page.proposed)
    confirmed = [
        fit
        for fit in fits.values()
        if fit.shown >= _SHOWN_OF_A_SOURCE
        and (
            fit is proposed
            or (fit.explained >= _SHOWN_OF_A_SOURCE and not fit.file.has_another_title(title))
        )
    ]
    is_stub = (
        page.proposed
        and proposed not in confirmed
        and (proposed is None or _is_stub(proposed.file, page.is_sure))
    )
    if (
        proposed
        and not confirmed
        and (is_stub or page.is_known or proposed.file.is_mostly_among({*text, *title}))
    ):
        confirmed = [proposed]
    if not confirmed:
        declaring = page.proposed if is_stub or page.is_sure else ""
        return Match(page.path, (), declaring, b" ".join(text), len(text))

    def rank(fit: _Fit) -> tuple[object, ...]:
        return fit.score, fit is proposed and page.is_sure, likeness(fit.file.name, page.path)

    best = max(confirmed, key=rank)
    sources = tuple(fit.file.name for fit in confirmed if rank(fit) == rank(best))
    # A stub that includes the file which the page shows still speaks for the page.
    declaring = page.proposed if is_stub and proposed not in confirmed else best.file.name
    return Match(page.path, sources, declaring, _rest(text, best), len(text), best.explained)


def _is_in_order(some: list[bytes], of_all: list[bytes]) -> bool:
    left = iter(of_all)  # Each search in it goes on from where the last one ended.
    return all(map(contains, repeat(left), some))  # type: ignore[arg-type]


def _is_stub(file: _File, is_sure: bool) -> bool:
    """Whether the source may have next to no text of its own, and take the rest from elsewhere."""
    return file.source.takes_text_in and (is_sure or len(file.words) <= _WORDS_OF_A_SHORT_SOURCE)


def likeness(file: str, path: str) -> tuple[int, int]:
    """How many words of the page's path are in the file's, and how few others it has."""
    theirs, ours = set(words(file)), set(words(path.removesuffix("index.html")))
    return len(theirs & ours), -len(theirs - ours)


def _rest(text: list[bytes], fit: _Fit) -> bytes:
    """The passages that are not in the page's source, but for those that only reorder its words."""
    passages = gaps(text, fit.is_in_file)
    known = set(fit.file.words_as_typed) if passages else set()
    return b"\n".join(b" ".join(passage) for passage in passages if not known.issuperset(passage))


def gaps(text: list[bytes], is_found: bytes) -> list[list[bytes]]:
    """The stretches of four words or more that no found run touches. Each run has one byte."""
    stretches = []
    for gap in _GAP.finditer(is_found):
        # The found run before a gap reaches three words into it.
        start = gap.start() + SHINGLE_WORDS - 1 if gap.start() else 0
        stretches.append(text[start : gap.end()] if gap.end() < len(is_found) else text[start:])
    return stretches


def holds(job: tuple[str, frozenset[Shingle]]) -> list[Shingle]:
    """Which of the runs are in the file."""
    file, sought = job
    return list(sought.intersection(shingles(words(read_text(file)))))
