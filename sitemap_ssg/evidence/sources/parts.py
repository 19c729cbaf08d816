"""The parts of a page: the files, besides its own source, that belong to it and that it shows.

A file "holds" the shingles that it shares with the page's unexplained text. That alone may be
chance, so a file is tried only for one of these reasons, in this order:

1. The generator read the file for this page.
2. The file is at the page's path, but is not its own source.
3. The own source, or a part that was already found, names the file.
4. Most of the page is still unexplained, and the file's folder holds most of that text.
"""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cache, cached_property

from sitemap_ssg.base.majority import is_most
from sitemap_ssg.evidence.sources import search
from sitemap_ssg.evidence.sources.names import NamedFiles
from sitemap_ssg.evidence.sources.own_source import Match, likeness
from sitemap_ssg.evidence.sources.search import Holders
from sitemap_ssg.evidence.sources.space import Space, read_text
from sitemap_ssg.extract import prose
from sitemap_ssg.extract.shingles import Shingle, shingles, shingles_of_lines, words
from sitemap_ssg.model.history import Origin, Role
from sitemap_ssg.model.page import Page

SHINGLES_OF_A_PART = 5
"""Eight words in a row. Fewer may be in a file by chance, unless they are most of that file."""
SHARE_OF_A_WHOLE_PART = 0.5
"""A page that shows this share of a file's shingles was probably meant to show all of it."""
WORDS_OF_A_BYLINE = 25
"""A theme may add so many words, such as who wrote a post and when, to however short a page."""

Held = dict[str, set[Shingle]]
"""For each file, the shingles of one page that the file holds."""


class Tracing:
    """The search for one page's parts. `rest` shrinks as `parts` grows."""

    def __init__(self, page: Page, match: Match, theme: set[Shingle]) -> None:
        self.page, self.match = page, match
        self.rest = search.without(match.rest, theme)
        """The passages that neither the own source, the theme nor a part explains."""
        self.parts: list[tuple[Origin, ...]] = []
        """Each part is one file, or several copies that cannot be told apart."""
        self.refused: dict[str, str] = {}
        """The files that hold some of the text but are no parts, each with the reason."""
        self._theme, self._explained = theme, set[Shingle]()
        words_of_theme = _word_count(match.rest) - _word_count(self.rest)
        self._words_without_theme = match.size - words_of_theme

    def sought(self) -> set[Shingle]:
        """The page's shingles that are not from its own source, the theme, or a part so far."""
        return shingles_of_lines(self.match.rest) - self._theme - self._explained

    @property
    def is_mostly_unexplained(self) -> bool:
        """Whether the page's files explain under half of the words that are not the theme's."""
        return is_most(_word_count(self.rest), self._words_without_theme)

    @property
    def may_be_a_byline(self) -> bool:
        """Whether the page has a source, and so little is left that a theme may have added it."""
        return bool(self.match.sources) and _word_count(self.rest) <= WORDS_OF_A_BYLINE

    @property
    def is_untraced(self) -> bool:
        """Whether most of the page may be text that a build generates, which no file can date."""
        may_be_generated = self.match.may_take_text_in or not self.match.sources
        return may_be_generated and self.is_mostly_unexplained and not self.may_be_a_byline

    def take(self, held: Held, why: str, sure: Collection[str] = ()) -> None:
        """Make parts of these files, starting with the file that holds the most.

        Each shingle goes to one part only. The `sure` files are known to belong to the page, so
        they win over their copies and need no least number of shingles.
        """
        while held:
            shown = held[search.most_first(held)[0]]
            copies = [file for file in held if held[file] == shown]
            held = {file: others for file, others in held.items() if others != shown}
            copies = _likeliest([file for file in copies if file in sure] or copies, self.page)
            is_mostly_shown = len(shown) >= SHARE_OF_A_WHOLE_PART * _shingle_count(copies[0])
            if len(shown) < SHINGLES_OF_A_PART and not (is_mostly_shown or copies[0] in sure):
                self.refused[copies[0]] = "the page shows only a few of its words"
                continue
            self.parts.append(
                tuple(self._origin(file, shown, is_mostly_shown, why) for file in copies)
            )
            self._explained |= shown
            held = _without(held, shown)
        self.rest = search.without(self.rest, self._explained)

    def _origin(self, file: str, shown: set[Shingle], is_mostly_shown: bool, why: str) -> Origin:
        if is_mostly_shown and self._shows_all_of(file):
            return Origin(file, Role.INCLUDED, why)
        return Origin(file, Role.PART, why, shown=shown, is_mostly_shown=is_mostly_shown)

    def _shows_all_of(self, file: str) -> bool:
        """Whether the page has every passage of some prose, or every character of other text."""
        if prose.is_prose(file):
            return not search.without(b" ".join(_words_of(file)), self._page_shingles)
        return "".join(read_text(file).split()) in "".join(self.page.content.text.split())

    @cached_property
    def _page_shingles(self) -> set[Shingle]:
        return set(shingles(words(self.page.content.text)))


def find_parts(tracings: Iterable[Tracing], space: Space, pages_sources: set[str]) -> None:
    """Give each page its parts. `pages_sources` are the own sources of all the site's pages."""
    _shingle_count.cache_clear()  # The files may have changed since this process's last build.
    unfinished = [tracing for tracing in tracings if tracing.rest]
    with_a_lead = [
        tracing
        for tracing in unfinished
        if tracing.match.declaring or tracing.page.plugin.dependencies
    ]
    if with_a_lead:
        _take_named(with_a_lead, space, pages_sources)
    mostly_unexplained = [
        tracing
        for tracing in unfinished
        if tracing.is_mostly_unexplained
        and (tracing.match.may_take_text_in or not tracing.may_be_a_byline)
    ]
    if mostly_unexplained:
        _take_by_folder(mostly_unexplained, space, pages_sources)


class _Trials:
    """Tries files as parts of many pages at once, so that each file is read only once."""

    def __init__(self, tracings: list[Tracing]) -> None:
        self._holders = Holders(shingle for tracing in tracings for shingle in tracing.sought())
        self._tried = {tracing: set(tracing.match.sources) for tracing in tracings}

    def run(self, proposed: Mapping[Tracing, set[str]], why: str, *, are_sure: bool) -> None:
        """Offer each page that has text left the proposed files which it has not yet tried."""
        untried = {
            tracing: files - self._tried[tracing]
            for tracing, files in proposed.items()
            if tracing.rest
        }
        self._holders.read(file for files in untried.values() for file in files)
        for tracing, files in untried.items():
            if files:
                self._tried[tracing] |= files
                by_file = self._holders.of(tracing.sought())
                held = {file: by_file[file] for file in files & by_file.keys()}
                tracing.take(held, why, sure=files if are_sure else ())


def _take_named(tracings: list[Tracing], space: Space, pages_sources: set[str]) -> None:
    """Steps 1 to 3: take what the generator read, what is at the page's path, and what is named."""
    trials, searched = _Trials(tracings), set(space.searched)
    read = {
        tracing: searched.intersection(map(os.path.realpath, tracing.page.plugin.dependencies))
        for tracing in tracings
    }
    trials.run(read, "the generator read it", are_sure=True)

    # A notebook or a component at the page's path is no own source, but has some of its text.
    declaring = {tracing: {tracing.match.declaring} - {""} for tracing in tracings}
    trials.run(declaring, "it is at the page's path", are_sure=True)

    names = NamedFiles(space.searched, space.top, pages_sources)
    named_in = cache(lambda file: names.named_in(read_text(file), file))
    followed: dict[Tracing, set[str]] = defaultdict(set)
    while True:  # Each new part may name further parts.
        named = {}
        for tracing in (tracing for tracing in tracings if tracing.rest):
            parts = {origin.file for copies in tracing.parts for origin in copies}
            if new := (declaring[tracing] | parts) - followed[tracing]:
                followed[tracing] |= new
                named[tracing] = set[str]().union(*map(named_in, new))
        if not named:
            return
        trials.run(named, "the page's source, or a part, names it", are_sure=False)


def _take_by_folder(tracings: list[Tracing], space: Space, pages_sources: set[str]) -> None:
    """Step 4: find the likely folders by a sample of each page's text, and then read them whole."""
    # If a page has a source or is a listing, then text from another page's source is a quotation.
    barred = {
        tracing: pages_sources if tracing.match.sources or tracing.page.members else set()
        for tracing in tracings
    }
    files = set(space.searched) - (pages_sources if all(barred.values()) else set())
    likely = search.likely_holders({tracing.page: tracing.rest for tracing in tracings}, files)
    folders = {}
    for tracing in tracings:
        allowed = set(likely[tracing.page]) - barred[tracing]
        if not tracing.match.declaring:  # Only a source can include a file outside `--sources`.
            allowed = allowed - space.outer
        if allowed:
            folders[tracing] = set(map(os.path.dirname, allowed))

    holders = Holders(shingle for tracing in folders for shingle in tracing.sought())
    all_folders = set().union(*folders.values())
    holders.read(file for file in files if os.path.dirname(file) in all_folders)
    for tracing, its_folders in folders.items():
        by_folder: dict[str, Held] = defaultdict(dict)
        for file, held in holders.of(tracing.sought()).items():
            if file not in barred[tracing] and os.path.dirname(file) in its_folders:
                by_folder[os.path.dirname(file)][file] = held
        _take_best_folder(tracing, by_folder)


def _take_best_folder(tracing: Tracing, by_folder: dict[str, Held]) -> None:
    """Take the files of the folder that holds the most, if that is most of what is unexplained."""
    unions = {folder: set[Shingle]().union(*held.values()) for folder, held in by_folder.items()}
    best = unions[search.most_first(unions)[0]] if unions else set()
    # Folders that hold the same text are copies, such as translations.
    copies = sorted(folder for folder, union in unions.items() if union == best)
    held = {file: shown for folder in copies for file, shown in sorted(by_folder[folder].items())}
    unexplained = _word_count(tracing.rest)
    in_folder = unexplained - _word_count(search.without(tracing.rest, best))
    if is_most(in_folder, unexplained):
        tracing.take(held, "its folder holds most of what is otherwise unexplained")
    else:
        reason = "nothing names it, and its folder holds too little of the page"
        tracing.refused |= dict.fromkeys(held, reason)


def _without(held: Held, taken: set[Shingle]) -> Held:
    """What each file holds besides the `taken` shingles. A file with nothing else is left out."""
    left = {file: own if own.isdisjoint(taken) else own - taken for file, own in held.items()}
    return {file: own for file, own in left.items() if own}


def _likeliest(copies: list[str], page: Page) -> list[str]:
    """Of files that hold the same text, those from which the page most likely takes it.

    The path that is most like the page's wins, so a French page takes the copy in `fr/`. Then the
    smallest file wins, since a larger one probably only quotes the text.
    """
    ranks = {file: (-likeness(file, page.path)[0], _shingle_count(file)) for file in copies}
    best = min(ranks.values())
    return sorted(file for file in copies if ranks[file] == best)


@cache
def _shingle_count(file: str) -> int:
    return len(set(shingles(_words_of(file))))


def _words_of(file: str) -> list[bytes]:
    """The words of a file that a page could show: not its front matter, keys or markup."""
    body = prose.without_keys(prose.split(read_text(file), file).body, file)
    return words(
        prose.without_markup(body) if prose.is_prose(file) else prose.without_addresses(body, file)
    )


def _word_count(passages: bytes) -> int:
    return passages.count(b" ") + passages.count(b"\n") + 1 if passages else 0
