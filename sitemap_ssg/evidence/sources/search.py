"""Which files hold which passages, by one reading of the files for all pages.

Passages are given as lines of words.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence, Sized

from sitemap_ssg.base.majority import least_majority
from sitemap_ssg.disk import workers
from sitemap_ssg.evidence.sources.space import is_whole_html, read_text
from sitemap_ssg.extract import prose
from sitemap_ssg.extract.shingles import SHINGLE_WORDS, Shingle, shingles, shingles_of_lines, words
from sitemap_ssg.model.content import NODE_END
from sitemap_ssg.model.page import Page

Forms = Callable[[str, str], set[str]]

PAGES_SHARING_A_THEME = 10
"""An include may serve a few pages. Text on so many is a theme's, in whatever file it stands."""
FEWEST_SHARING_A_THEME = 3
"""On a small site, so is text that most pages share, if they are at least so many."""
# These bound the work, and are far above what it takes to find a file or a theme.
_SHINGLES_SAMPLED = 24
_PAGES_SAMPLED = 300
# Four words in a row that are in no shingle of the file, and the three shingles on either side.
_GAP = re.compile(rb"\0(?:\0{6,}|\0{3,}\Z|(?<=\A\0)(?:\0{3,}|\0*\Z))")


class Holders:
    """The files that hold each of some shingles. A build that was committed holds none."""

    def __init__(self, sought: Iterable[Shingle], forms: Forms = prose.forms) -> None:
        self._sought, self._forms = frozenset(sought), forms
        self._files: dict[Shingle, list[str]] = defaultdict(list)
        self._read: set[str] = set()

    def read(self, files: Iterable[str]) -> None:
        """Look in those of the files that have not been read yet."""
        unread = sorted(set(files) - self._read) if self._sought else []
        self._read.update(unread)
        jobs = [(file, self._sought, self._forms) for file in unread]
        for file, found in zip(unread, workers.spread(_held, jobs), strict=True):
            for shingle in found:
                self._files[shingle].append(file)

    def of(self, some: Iterable[Shingle]) -> dict[str, set[Shingle]]:
        """By file: those of the shingles that it holds."""
        found: dict[str, set[Shingle]] = defaultdict(set)
        for shingle in some:
            for file in self._files.get(shingle, ()):
                found[file].add(shingle)
        return found


def _held(job: tuple[str, frozenset[Shingle], Forms]) -> set[Shingle]:
    file, sought, forms_of = job
    text = read_text(file)
    forms = () if is_whole_html(file, text) else forms_of(text, file)
    return {one for form in forms for one in sought.intersection(shingles(words(form)))}


def likely_holders(passages: Mapping[Page, bytes], files: Iterable[str]) -> dict[Page, list[str]]:
    """For each page, the files that hold a sample of its passages; those with the most first."""
    samples = {page: _sample(lines) for page, lines in passages.items()}
    holders = Holders((one for sample in samples.values() for one in sample), _likeliest_form)
    holders.read(files)
    return {page: most_first(holders.of(sample)) for page, sample in samples.items()}


def most_first(held: Mapping[str, set[Shingle]]) -> list[str]:
    """The names, from the one that holds the most shingles to the one that holds the fewest."""
    return sorted(held, key=lambda name: (-len(held[name]), name))


def _likeliest_form(text: str, file: str) -> set[str]:
    """One form has enough of a file's shingles for a sample to find it."""
    if prose.is_prose(file):
        return {prose.without_markup(text)}
    return {prose.without_keys(text, file) if prose.is_data(file) else text}


def _sample(lines: bytes) -> set[Shingle]:
    """Every shingle of short passages, and of long ones some at even steps."""
    step = lines.count(b" ") // _SHINGLES_SAMPLED + 1
    found: set[Shingle] = set()
    for text in map(bytes.split, lines.split(b"\n")):
        found.update(zip(*(text[place::step] for place in range(SHINGLE_WORDS)), strict=False))
    return found


def theme_shingles(rests: Sequence[bytes]) -> set[Shingle]:
    """The shingles that many pages share outside their own sources."""
    sample = rests[:: len(rests) // _PAGES_SAMPLED + 1]
    counts = Counter(shingle for lines in sample for shingle in shingles_of_lines(lines))
    many = min(PAGES_SHARING_A_THEME, _most_of(sample))
    return {shingle for shingle, count in counts.items() if count >= many}


def shared_nodes(texts: Sequence[str]) -> frozenset[str]:
    """The text nodes, without white space, that most of these pages have."""
    sample = texts[:: len(texts) // _PAGES_SAMPLED + 1]
    nodes = ({"".join(node.split()) for node in text.split(NODE_END)} for text in sample)
    counts = Counter(node for of_a_page in nodes for node in of_a_page)
    most = _most_of(sample)
    return frozenset(node for node, count in counts.items() if count >= most and node)


def _most_of(pages: Sized) -> int:
    return least_majority(len(pages), at_least=FEWEST_SHARING_A_THEME)


def without(lines: bytes, unwanted: set[Shingle]) -> bytes:
    """The passages, without the words of these shingles."""
    if not unwanted or not lines:
        return lines
    kept = []
    for text in map(bytes.split, lines.split(b"\n")):
        kept += gaps(text, bytes(map(unwanted.__contains__, shingles(text))))
    return b"\n".join(map(b" ".join, kept))


def gaps(text: list[bytes], is_found: bytes) -> list[list[bytes]]:
    """The stretches of four words or more that no found shingle touches. Each has one byte."""
    stretches = []
    for gap in _GAP.finditer(is_found):
        # The found shingle before a gap reaches three words into it.
        start = gap.start() + SHINGLE_WORDS - 1 if gap.start() else 0
        stretches.append(text[start : gap.end()] if gap.end() < len(is_found) else text[start:])
    return stretches
