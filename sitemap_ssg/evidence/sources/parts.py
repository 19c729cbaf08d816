"""The files, besides its own source, that belong to a page and whose text it shows."""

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
"""A theme may add so many, such as who wrote a post and when, to a page that is shorter still."""


class Tracing:
    """One page, while the text that its own source does not explain is looked for."""

    def __init__(self, page: Page, match: Match, theme: set[Shingle]) -> None:
        self.page, self.match = page, match
        self.rest = search.without(match.rest, theme)
        """The passages that are still unexplained."""
        self._theme, self._found = theme, set[Shingle]()
        self._size = match.size - _count(match.rest) + _count(self.rest)
        self.parts: list[tuple[Origin, ...]] = []
        self.refused: dict[str, str] = {}
        """By file, the reason."""

    def sought(self) -> set[Shingle]:
        """The shingles that are neither its source's, the theme's, nor those of a part so far."""
        return shingles_of_lines(self.match.rest) - self._theme - self._found

    @property
    def is_mostly_unexplained(self) -> bool:
        """Whether its files explain less than half of the words that are not the theme's."""
        return is_most(_count(self.rest), self._size)

    @property
    def may_be_a_byline(self) -> bool:
        """Whether it has a source, and so little is left that any theme may have added it."""
        return bool(self.match.sources) and _count(self.rest) <= WORDS_OF_A_BYLINE

    @property
    def is_untraced(self) -> bool:
        """Whether most of it may be text that a build makes up, so that no file can date it."""
        may_be_made_up = self.match.may_take_text_in or not self.match.sources
        return may_be_made_up and self.is_mostly_unexplained and not self.may_be_a_byline

    def take(self, held: dict[str, set[Shingle]], why: str, sure: Collection[str] = ()) -> None:
        """Take the file that holds the most of the rest, and so on for what is then left."""
        while held:
            shown = held[search.most_first(held)[0]]
            copies = [file for file, some in held.items() if some == shown]
            held = {file: some for file, some in held.items() if some != shown}
            copies = _nearest([file for file in copies if file in sure] or copies, self.page)
            is_mostly_shown = len(shown) >= SHARE_OF_A_WHOLE_PART * _size_of(copies[0])
            if len(shown) < SHINGLES_OF_A_PART and not (is_mostly_shown or copies[0] in sure):
                self.refused[copies[0]] = "the page shows only a few of its words"
                continue
            self.parts.append(
                tuple(self._origin(file, shown, is_mostly_shown, why) for file in copies)
            )
            self._found |= shown
            left = (
                (one, some if some.isdisjoint(shown) else some - shown)
                for one, some in held.items()
            )
            held = {file: some for file, some in left if some}
        self.rest = search.without(self.rest, self._found)

    def _origin(self, file: str, shown: set[Shingle], is_mostly_shown: bool, why: str) -> Origin:
        if is_mostly_shown and self._shows_all_of(file):
            return Origin(file, Role.INCLUDED, why)
        return Origin(file, Role.PART, why, shown, is_mostly_shown)

    def _shows_all_of(self, file: str) -> bool:
        if prose.is_prose(file):
            return not search.without(b" ".join(_words_of(file)), self._shingles)
        return "".join(read_text(file).split()) in "".join(self.page.content.text.split())

    @cached_property
    def _shingles(self) -> set[Shingle]:
        return set(shingles(words(self.page.content.text)))


def find_parts(tracings: Iterable[Tracing], space: Space, pages_sources: set[str]) -> None:
    """Give each page its parts. `pages_sources` are the own sources of all the site's pages."""
    _size_of.cache_clear()
    unexplained = {one.page: one for one in tracings if one.rest}
    _take_named(unexplained, space, pages_sources)
    mostly = {
        page: one
        for page, one in unexplained.items()
        if one.is_mostly_unexplained and (one.match.may_take_text_in or not one.may_be_a_byline)
    }
    if mostly:
        _take_holders(mostly, space, pages_sources)


def _take_named(tracings: Mapping[Page, Tracing], space: Space, pages_sources: set[str]) -> None:
    """Take what the generator read, then what the own source names, then what those name."""
    naming = {page: {one.match.declaring} - {""} for page, one in tracings.items()}
    traced = {
        page: one for page, one in tracings.items() if naming[page] or one.page.plugin.dependencies
    }
    if not traced:
        return
    names = NamedFiles(space.searched, space.top, pages_sources)
    named_in = cache(lambda file: names.named_in(read_text(file), file))
    holders = Holders(one for tracing in traced.values() for one in tracing.sought())
    tried = {page: set(one.match.sources) for page, one in traced.items()}

    def take(wanted: dict[Page, set[str]], why: str, are_sure: bool) -> None:
        wanted = {page: files - tried[page] for page, files in wanted.items() if traced[page].rest}
        holders.read(file for files in wanted.values() for file in files)
        for page, files in filter(lambda item: item[1], wanted.items()):
            held = holders.of(traced[page].sought())
            tried[page] |= files
            sure = files if are_sure else ()
            traced[page].take({file: held[file] for file in files & held.keys()}, why, sure)

    searched = set(space.searched)
    read = {
        page: set(map(os.path.realpath, one.page.plugin.dependencies))
        for page, one in traced.items()
    }
    take({page: files & searched for page, files in read.items()}, "the generator read it", True)
    # A notebook or a component at the page's path is no source, but has some of its text.
    take({page: naming[page] for page in traced}, "it is at the page's path", True)
    followed: dict[Page, set[str]] = defaultdict(set)
    while True:
        for page, one in traced.items():
            naming[page].update(origin.file for copies in one.parts for origin in copies)
        new = {page: naming[page] - followed[page] for page, one in traced.items() if one.rest}
        if not any(new.values()):
            return
        for page, files in new.items():
            followed[page] |= files
        named = {page: set().union(*map(named_in, files)) for page, files in new.items()}
        take(named, "the page's source, or a part, names it", False)


def _take_holders(tracings: Mapping[Page, Tracing], space: Space, pages_sources: set[str]) -> None:
    """Take the files of one folder, if they hold most of what is unexplained."""
    # A page that has a source or lists others only quotes from their sources.
    quoting = {page for page, one in tracings.items() if one.match.sources or one.page.members}
    files = set(space.searched) - (pages_sources if len(quoting) == len(tracings) else set())
    likely = search.likely_holders({page: one.rest for page, one in tracings.items()}, files)
    folders = {}
    for page, one in tracings.items():
        barred = pages_sources if page in quoting else ()
        outside = () if one.match.declaring else space.outer
        allowed = [file for file in likely[page] if file not in barred and file not in outside]
        if allowed:
            folders[page] = barred, {os.path.dirname(file) for file in allowed}
    holders = Holders(one for page in folders for one in tracings[page].sought())
    likeliest = set().union(*(some for _, some in folders.values()))
    holders.read(file for file in files if os.path.dirname(file) in likeliest)
    for page, (barred, allowed_folders) in folders.items():
        by_folder: dict[str, dict[str, set[Shingle]]] = defaultdict(dict)
        for file, held in holders.of(tracings[page].sought()).items():
            if file not in barred and os.path.dirname(file) in allowed_folders:
                by_folder[os.path.dirname(file)][file] = held
        _take_folder(tracings[page], by_folder)


def _take_folder(tracing: Tracing, folders: dict[str, dict[str, set[Shingle]]]) -> None:
    unions = {folder: set[Shingle]().union(*held.values()) for folder, held in folders.items()}
    most = unions[search.most_first(unions)[0]] if unions else set()
    # Folders that hold the same text are copies, such as translations.
    copies = sorted(folder for folder, union in unions.items() if union == most)
    held = {file: some for folder in copies for file, some in sorted(folders[folder].items())}
    unexplained = _count(tracing.rest)
    if is_most(unexplained - _count(search.without(tracing.rest, most)), unexplained):
        tracing.take(held, "its folder holds most of what is otherwise unexplained")
    else:
        reason = "nothing names it, and its folder holds too little of the page"
        tracing.refused |= dict.fromkeys(held, reason)


def _nearest(copies: list[str], page: Page) -> list[str]:
    """A page in one language takes its text from the copy in that language's folder."""
    # Among those, one that holds little else is likelier the include than one that quotes it.
    ranks = {file: (-likeness(file, page.path)[0], _size_of(file)) for file in copies}
    return sorted(file for file in copies if ranks[file] == min(ranks.values()))


@cache
def _size_of(file: str) -> int:
    """In shingles."""
    return len(set(shingles(_words_of(file))))


def _words_of(file: str) -> list[bytes]:
    body = prose.without_keys(prose.split(read_text(file), file).body, file)
    return words(prose.without_markup(body) if prose.is_prose(file) else body)


def _count(lines: bytes) -> int:
    """Of the words in some passages."""
    return lines.count(b" ") + lines.count(b"\n") + 1 if lines else 0
