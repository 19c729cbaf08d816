"""Which of a few files is a page's own source. These functions run in worker processes."""

import os
from enum import IntEnum
from functools import cached_property
from itertools import repeat
from operator import contains

from msgspec import Struct, structs

from sitemap_ssg.evidence.sources.names import takes_text_in
from sitemap_ssg.evidence.sources.propose import is_namesake
from sitemap_ssg.evidence.sources.search import gaps, without
from sitemap_ssg.evidence.sources.space import is_whole_html, read_text
from sitemap_ssg.extract import prose
from sitemap_ssg.extract.shingles import Shingle, shingles, shingles_of_lines, words

SHINGLES_SHOWN = 0.3
"""The share of a source's shingles that confirms it. Markup breaks many, often over half."""
WORDS_SHOWN = 0.7
"""The share of its words that confirms the file at a page's path, if it has too few shingles."""
WORDS_OF_A_STUB = 40
"""A file that takes text in, and has at most a paragraph besides, has nothing to be known by."""


class Claim(IntEnum):
    """Who says that the proposed file is a page's source, from the weakest to the strongest."""

    GUESS = -1
    """It has the page's path in one of several folders that may hold the site's sources."""
    PATH = 0
    USER = 1
    """It has the page's path in the folder that the user named."""
    URL_RULES = 2
    """It needs the text to confirm it, but no copy that fits better can take its place."""
    PLUGIN = 3


class Candidates(Struct, frozen=True):
    """A page, and the files that may be its own source."""

    text: str
    title: str
    path: str
    proposed: str = ""
    """The file at the page's own address."""
    claim: Claim = Claim.PATH
    others: tuple[str, ...] = ()


class Match(Struct, frozen=True):
    """Which of the candidates is the page's source."""

    sources: tuple[str, ...] = ()
    """Several, if they are copies that neither text nor path tells apart."""
    declaring: str = ""
    """The file whose front matter speaks for the page."""
    rest: bytes = b""
    """The page's passages that are not from its source, as lines of words."""
    size: int = 0
    """How many words the page has."""
    title: str = ""
    """The source's, as typed."""
    may_take_text_in: bool = False
    """The source has a template's tag or the like, or has no text of its own."""
    is_build: bool = False
    """The source is a whole HTML document, and so may be a build that was committed."""
    shares: tuple[tuple[str, float], ...] = ()
    """Each file that was refused, with the share of its shingles that the page shows."""


class _File:
    """A file that may be a page's source."""

    def __init__(self, name: str) -> None:
        self.name = name
        text = read_text(name)
        self.source, self.is_build = prose.split(text, name), is_whole_html(name, text)

    @cached_property
    def words(self) -> list[bytes]:
        return words(prose.without_markup(self.source.body))

    @cached_property
    def words_as_typed(self) -> list[bytes]:
        return words(f"{self.source.header} {self.source.body}")

    def is_mostly_among(self, shown: set[bytes]) -> bool:
        vocabulary = {*self.words, *words(self.source.title)}
        return len(vocabulary & shown) >= WORDS_SHOWN * len(vocabulary)

    def has_another_title(self, title: list[bytes]) -> bool:
        """A listing may show all of a post, but is not called by its name."""
        own = words(self.source.title)
        return bool(own and title) and not set(own) <= set(title)

    def match(self, size: int) -> Match:
        title = self.source.title or self.source.heading
        return Match((self.name,), self.name, b"", size, title, is_build=self.is_build)


class _Fit:
    """How well one file and one page agree."""

    def __init__(self, file: _File, page_shingles: list[Shingle]) -> None:
        self.file = file
        own = set(shingles(file.words))
        self.is_in_file = bytes(map(own.__contains__, page_shingles))
        shared = min(self.is_in_file.count(1), len(own))
        self.shown = shared / len(own) if own else 0
        # An older or newer copy has shingles that the page lacks, or lacks some that it has.
        self.score = 2 * shared - len(own)
        self.explained = shared / max(len(page_shingles), 1)


def own_source(page: Candidates) -> Match:
    """The candidate that the page shows most exactly, if it shows any well enough."""
    text, title = words(page.text), words(page.title)
    names = dict.fromkeys(filter(prose.is_prose, (page.proposed, *page.others)))
    files = list(map(_File, names))
    if len(files) == 1 and _has_all_of(text, files[0], page):
        return files[0].match(len(text))
    # A committed build is no source for a page that has one.
    written = [file for file in files if not file.is_build or page.claim is Claim.PLUGIN]
    match = _best(page, text, title, written)
    if len(written) < len(files) and not match.sources:
        built = _best(page, text, title, [file for file in files if file.is_build])
        match = built if built.sources else match
    return match


def _has_all_of(text: list[bytes], file: _File, page: Candidates) -> bool:
    """Whether the page has the file's words and no others, which spares comparing shingles."""
    if page.claim is Claim.PLUGIN:
        return _is_in_order(text, file.words_as_typed)
    own = words(file.source.title) + file.words
    # With nine in ten of the words in order, over half of the shingles are whole.
    is_most = len(own) - len(text) < len(file.words) // 10
    is_named = file.name == page.proposed or not file.has_another_title(words(page.title))
    return is_most and is_named and _is_in_order(text, own)


def _best(page: Candidates, text: list[bytes], title: list[bytes], files: list[_File]) -> Match:
    page_shingles = list(shingles(text)) if files else []
    fits = [_Fit(file, page_shingles) for file in files]
    proposed = next((fit for fit in fits if fit.file.name == page.proposed), None)
    confirmed = [
        fit
        for fit in fits
        if fit.shown >= SHINGLES_SHOWN
        and (
            fit is proposed
            or (is_namesake(fit.file.name, page.path) and takes_text_in(fit.file.source.body))
            or (fit.explained >= SHINGLES_SHOWN and not fit.file.has_another_title(title))
        )
    ]
    is_stub = proposed is not None and _is_stub(proposed.file, page.claim >= Claim.USER)
    if proposed and (
        (proposed in confirmed and page.claim >= Claim.URL_RULES)
        or (is_stub and proposed not in confirmed and _names_all(proposed.file, confirmed))
        or (
            not confirmed
            and (page.claim is Claim.PLUGIN or proposed.file.is_mostly_among({*text, *title}))
        )
    ):
        confirmed = [proposed]

    def rank(fit: _Fit) -> tuple[object, ...]:
        is_at_its_path = fit is proposed and page.claim >= Claim.PATH
        return fit.score, is_at_its_path, likeness(fit.file.name, page.path)

    best = max(confirmed, key=rank, default=None)
    sources = tuple(fit.file.name for fit in confirmed if best and rank(fit) == rank(best))
    shares = tuple((fit.file.name, fit.shown) for fit in fits if fit.file.name not in sources)
    # A stub, or a program such as a notebook, speaks for its page whatever file has the text.
    speaks = is_stub or not prose.is_prose(page.proposed) or (page.claim >= Claim.USER and not best)
    declaring = page.proposed if speaks and proposed not in confirmed else ""
    if best is None:
        return Match((), declaring, b" ".join(text), len(text), shares=shares)
    return structs.replace(
        best.file.match(len(text)),
        sources=sources,
        declaring=declaring or best.file.name,
        rest=_rest(text, best),
        may_take_text_in=not best.file.words or takes_text_in(best.file.source.body),
        shares=shares,
    )


def _names_all(stub: _File, confirmed: list[_Fit]) -> bool:
    """Whether the files that have the page's text are what the stub includes."""
    return all(os.path.basename(fit.file.name) in stub.source.body for fit in confirmed)


def _is_in_order(some: list[bytes], of_all: list[bytes]) -> bool:
    left = iter(of_all)  # Each search in it goes on from where the last one ended.
    return all(map(contains, repeat(left), some))  # type: ignore[arg-type]


def _is_stub(file: _File, is_sure: bool) -> bool:
    return (is_sure or len(file.words) <= WORDS_OF_A_STUB) and takes_text_in(file.source.body)


def likeness(file: str, path: str) -> tuple[int, int]:
    """How many words of the page's path are in the file's, and how few others it has."""
    theirs, ours = set(words(file)), set(words(path.removesuffix("index.html")))
    return len(theirs & ours), -len(theirs - ours)


def _rest(text: list[bytes], fit: _Fit) -> bytes:
    """The passages that are not in the page's source, but for those that only reorder its words."""
    passages = gaps(text, fit.is_in_file)
    known = set(fit.file.words_as_typed) if passages else set()
    rest = b"\n".join(b" ".join(passage) for passage in passages if not known.issuperset(passage))
    # A page may show front matter too, and shows samples of code as they are typed.
    return rest and without(
        rest, shingles_of_lines(rest).intersection(shingles(fit.file.words_as_typed))
    )
