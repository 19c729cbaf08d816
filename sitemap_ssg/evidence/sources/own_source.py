"""Which of a few files is a page's own source.

The candidates are the file at the page's own address, which is the proposed one, and files with a
like name or like text. `own_source` chooses among them in three steps:

1. The page's text confirms a file if it shows enough of that file's shingles.
2. The proposed file wins outright if one of `_RULES_FOR_THE_PROPOSED` holds.
3. Otherwise the confirmed file that the page shows most exactly wins. There may be none.

These functions run in worker processes, so they take and return only plain values.
"""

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
"""A page must show this share of a file's shingles. Markup breaks many, often over half."""
WORDS_SHOWN = 0.7
"""Failing that, this share of its single words is enough for the proposed file."""
WORDS_OF_A_STUB = 40
"""A stub includes other text and has at most a paragraph of its own, so no text can confirm it."""
_WORDS_PER_MISSING_WORD = 10
"""A page that lacks fewer than one word in so many still has over half of a file's shingles."""


class Claim(IntEnum):
    """Who says that the proposed file is a page's source, from the weakest to the strongest."""

    GUESS = -1
    """It has the page's path in one of several folders that may hold the site's sources."""
    PATH = 0
    """It has the page's path in the one folder that seems to hold them."""
    USER = 1
    """It has the page's path in the folder that the user named."""
    URL_RULES = 2
    """The generator's rules give it the page's URL. Once confirmed, no closer copy replaces it."""
    PLUGIN = 3
    """The generator itself names it."""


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
    """The source's title, as typed."""
    may_take_text_in: bool = False
    """The source has a template's tag or the like, or has no text of its own."""
    is_build: bool = False
    """The source is a whole HTML document, and so may be a build that was committed."""
    is_by_path_alone: bool = False
    """The source is a stub, and nothing but its path speaks for it."""
    shares: tuple[tuple[str, float], ...] = ()
    """Each file that was refused, with the share of its shingles that the page shows."""


class _SourceFile:
    """A file that may be a page's source."""

    def __init__(self, name: str) -> None:
        self.name = name
        text = read_text(name)
        self.parts, self.is_build = prose.split(text, name), is_whole_html(name, text)

    @cached_property
    def words(self) -> list[bytes]:
        """Those of its body that a page would show."""
        return words(prose.without_markup(self.parts.body))

    @cached_property
    def words_as_typed(self) -> list[bytes]:
        """All its words, with those of its front matter and its markup."""
        return words(f"{self.parts.header} {self.parts.body}")

    @cached_property
    def takes_text_in(self) -> bool:
        """Whether it has an include, a template's tag or a directive."""
        return takes_text_in(self.parts.body)

    def has_another_title(self, page_title: str) -> bool:
        """Whether the page lacks the file's title, as a listing that shows a whole post does."""
        own, shown = words(self.parts.title), words(page_title)
        return bool(own and shown) and not set(own) <= set(shown)

    def match(self, size: int) -> Match:
        """The match for a page of `size` words, all of which come from this file."""
        title = self.parts.title or self.parts.heading
        return Match((self.name,), self.name, b"", size, title, is_build=self.is_build)


class _Fit:
    """How well one file and one page agree."""

    def __init__(self, file: _SourceFile, page_shingles: list[Shingle]) -> None:
        self.file = file
        own = set(shingles(file.words))
        self.is_in_file = bytes(map(own.__contains__, page_shingles))
        """One byte for each of the page's shingles."""
        shared = min(self.is_in_file.count(1), len(own))
        self.shown = shared / len(own) if own else 0
        """The share of the file that the page shows."""
        self.explained = shared / max(len(page_shingles), 1)
        """The share of the page that the file explains."""
        absent = own.difference(page_shingles)
        self.score = (len(own) - len(absent)) - len(absent)
        """An older or newer copy has shingles that the page lacks, or lacks some that it has."""


class _Contest:
    """The candidates of one page, each measured against the page's words."""

    def __init__(self, page: Candidates, text: list[bytes], files: list[_SourceFile]) -> None:
        self.page, self.text = page, text
        page_shingles = list(shingles(text)) if files else []
        self.fits = [_Fit(file, page_shingles) for file in files]
        self.proposed = next((fit for fit in self.fits if fit.file.name == page.proposed), None)
        self.confirmed = list(filter(self._is_confirmed, self.fits))

    def _is_confirmed(self, fit: _Fit) -> bool:
        if fit.shown < SHINGLES_SHOWN:
            return False
        # A source may explain little of its page if it includes the rest. Only its name then tells
        # it from a file that the page merely quotes.
        is_named_like_it = is_namesake(fit.file.name, self.page.path)
        if fit is self.proposed or (is_named_like_it and fit.file.takes_text_in):
            return True
        return fit.explained >= SHINGLES_SHOWN and not fit.file.has_another_title(self.page.title)

    @property
    def proposes_a_stub(self) -> bool:
        """Whether the proposed file includes other text, and is short or surely the source."""
        if self.proposed is None:
            return False
        is_short = len(self.proposed.file.words) <= WORDS_OF_A_STUB
        return (is_short or self.page.claim >= Claim.USER) and self.proposed.file.takes_text_in

    def winners(self) -> list[_Fit]:
        """The page's source; or several that nothing tells apart; or none."""
        if self.proposed and any(rule(self, self.proposed) for rule in _RULES_FOR_THE_PROPOSED):
            return [self.proposed]
        best = max(map(self._rank, self.confirmed), default=None)
        return [fit for fit in self.confirmed if self._rank(fit) == best]

    def _rank(self, fit: _Fit) -> tuple[int, bool, tuple[int, int]]:
        is_at_its_path = fit is self.proposed and self.page.claim >= Claim.PATH
        return fit.score, is_at_its_path, likeness(fit.file.name, self.page.path)


def _generator_and_text_agree(contest: _Contest, proposed: _Fit) -> bool:
    return contest.page.claim >= Claim.URL_RULES and proposed in contest.confirmed


def _is_stub_of_the_others(contest: _Contest, proposed: _Fit) -> bool:
    """Whether it is a stub that names every file which has the page's text."""
    names = (os.path.basename(fit.file.name) for fit in contest.confirmed)
    is_unconfirmed_stub = contest.proposes_a_stub and proposed not in contest.confirmed
    return is_unconfirmed_stub and all(name in proposed.file.parts.body for name in names)


def _plugin_names_it_and_none_is_better(contest: _Contest, proposed: _Fit) -> bool:
    return contest.page.claim is Claim.PLUGIN and not contest.confirmed


def _words_are_shown_and_none_is_better(contest: _Contest, proposed: _Fit) -> bool:
    """Whether the page has most of its words. A table or a list has few whole shingles."""
    if contest.confirmed:
        return False
    # Few themes show alt text, and a post of photos may have no other words than its title.
    source = proposed.file.parts
    own = set(words(f"{source.title} {prose.without_markup(prose.ALT_TEXT.sub(' ', source.body))}"))
    shown = own.intersection([*contest.text, *words(contest.page.title)])
    return len(shown) >= WORDS_SHOWN * len(own)


_RULES_FOR_THE_PROPOSED = (
    _generator_and_text_agree,
    _is_stub_of_the_others,
    _plugin_names_it_and_none_is_better,
    _words_are_shown_and_none_is_better,
)


def own_source(page: Candidates) -> Match:
    """The candidate that the page shows most exactly, if it shows any well enough."""
    text = words(page.text)
    names = dict.fromkeys(filter(prose.is_prose, (page.proposed, *page.others)))
    files = list(map(_SourceFile, names))
    if len(files) == 1 and _is_all_of_page(files[0], text, page):
        return files[0].match(len(text))
    # A finished HTML page may be a build that was committed, so it counts only as a last resort.
    written = [file for file in files if not file.is_build or page.claim is Claim.PLUGIN]
    match = _match_of(_Contest(page, text, written))
    if len(written) < len(files) and not match.sources:
        built = _match_of(_Contest(page, text, [file for file in files if file.is_build]))
        return built if built.sources else match
    return match


def _is_all_of_page(file: _SourceFile, text: list[bytes], page: Candidates) -> bool:
    """Whether the page has the file's words and no others, which spares comparing shingles."""
    if page.claim is Claim.PLUGIN:
        return _is_in_order(text, file.words_as_typed)
    own = words(file.parts.title) + file.words
    lacks_few = len(own) - len(text) < len(file.words) // _WORDS_PER_MISSING_WORD
    is_named = file.name == page.proposed or not file.has_another_title(page.title)
    return lacks_few and is_named and _is_in_order(text, own)


def _is_in_order(text: list[bytes], source: list[bytes]) -> bool:
    """Whether the source has every word of the text, in that order, perhaps with others between."""
    left = iter(source)  # Each search in it goes on from where the last one ended.
    return all(map(contains, repeat(left), text))  # type: ignore[arg-type]


def _match_of(contest: _Contest) -> Match:
    page, text, winners = contest.page, contest.text, contest.winners()
    refused = tuple((fit.file.name, fit.shown) for fit in contest.fits if fit not in winners)
    # The front matter of a stub, or of a program such as a notebook, is the page's even if another
    # file has the text. So is that of a file which the user or the generator named.
    is_named = page.claim >= Claim.USER
    is_program = not prose.is_prose(page.proposed)
    speaks = contest.proposes_a_stub or is_program or (is_named and not winners)
    declaring = page.proposed if speaks and contest.proposed not in contest.confirmed else ""
    if not winners:
        return Match((), declaring, b" ".join(text), len(text), shares=refused)
    file = winners[0].file
    return structs.replace(
        file.match(len(text)),
        sources=tuple(fit.file.name for fit in winners),
        declaring=declaring or file.name,
        rest=_rest(text, winners[0]),
        may_take_text_in=not file.words or file.takes_text_in,
        is_by_path_alone=not is_named and _has_only_its_path(contest),
        shares=refused,
    )


def _has_only_its_path(contest: _Contest) -> bool:
    if contest.confirmed or contest.proposed is None:
        return False
    return not _words_are_shown_and_none_is_better(contest, contest.proposed)


def likeness(file: str, path: str) -> tuple[int, int]:
    """Ranks a file by its name: by the words of the page's path in it, then by how few others."""
    in_file, in_path = set(words(file)), set(words(path.removesuffix("index.html")))
    return len(in_file & in_path), -len(in_file - in_path)


def _rest(text: list[bytes], fit: _Fit) -> bytes:
    """The passages that are not in the page's source, but for those that only reorder its words."""
    passages = gaps(text, fit.is_in_file)
    known = set(fit.file.words_as_typed) if passages else set()
    rest = b"\n".join(b" ".join(passage) for passage in passages if not known.issuperset(passage))
    if not rest:
        return rest
    # A page may show front matter too, and shows samples of code as they are typed.
    return without(rest, shingles_of_lines(rest).intersection(shingles(fit.file.words_as_typed)))
