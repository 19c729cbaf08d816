"""Which files hold which passages, by one reading of the files for all pages.

A passage is a stretch of a page's words. Passages are passed around as one `bytes`, with a line
for each passage and a space between its words.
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
"""From a file's text and name, gives the forms in which a page may show that text."""

PAGES_SHARING_A_THEME = 10
"""Text on so many pages is the theme's, whichever file holds it. An include may serve fewer."""
FEWEST_SHARING_A_THEME = 3
"""On a small site, text that most pages share is the theme's, if they are at least so many."""
# These bound the work, and are far above what it takes to find a file or a theme.
_SHINGLES_SAMPLED = 24
_PAGES_SAMPLED = 300
# In a row of flags, one for each shingle, a run of misses that leaves four words untouched. That
# takes seven misses between two hits (b"\1\0\0\0\0\0\0\0\1"), or four at either end of the row
# (b"\0\0\0\0\1"). A row with no hit matches too.
_GAP = re.compile(rb"\0(?:\0{6,}|\0{3,}\Z|(?<=\A\0)(?:\0{3,}|\0*\Z))")


class Holders:
    """An index of the files that hold each sought shingle. Whole HTML pages are passed over."""

    def __init__(self, sought: Iterable[Shingle], forms: Forms = prose.forms) -> None:
        self._sought, self._forms = frozenset(sought), forms
        self._files: dict[Shingle, list[str]] = defaultdict(list)
        self._read: set[str] = set()

    def read(self, files: Iterable[str]) -> None:
        """Look in those of the files that have not been read yet."""
        unread = sorted(set(files) - self._read) if self._sought else []
        self._read.update(unread)
        jobs = [(file, self._sought, self._forms) for file in unread]
        for file, held in zip(unread, workers.spread(_held, jobs), strict=True):
            for shingle in held:
                self._files[shingle].append(file)

    def of(self, wanted: Iterable[Shingle]) -> dict[str, set[Shingle]]:
        """For each file that was read, those of the wanted shingles that it holds."""
        by_file: dict[str, set[Shingle]] = defaultdict(set)
        for shingle in wanted:
            for file in self._files.get(shingle, ()):
                by_file[file].add(shingle)
        return by_file


def _held(job: tuple[str, frozenset[Shingle], Forms]) -> set[Shingle]:
    """The sought shingles that one file holds. This runs in a worker process."""
    file, sought, forms_of = job
    text = read_text(file)
    forms = () if is_whole_html(file, text) else forms_of(text, file)
    return {shingle for form in forms for shingle in sought.intersection(shingles(words(form)))}


def likely_holders(passages: Mapping[Page, bytes], files: Iterable[str]) -> dict[Page, list[str]]:
    """For each page, the files that hold a sample of its passages; those with the most first."""
    samples = {page: _sample(lines) for page, lines in passages.items()}
    sought = (shingle for sample in samples.values() for shingle in sample)
    holders = Holders(sought, _likeliest_forms)
    holders.read(files)
    return {page: most_first(holders.of(sample)) for page, sample in samples.items()}


def most_first(held: Mapping[str, set[Shingle]]) -> list[str]:
    """The names, from the one that holds the most shingles to the one that holds the fewest."""
    return sorted(held, key=lambda name: (-len(held[name]), name))


def _likeliest_forms(text: str, file: str) -> set[str]:
    """The forms in which a page most likely shows a file. A sample needs no more to find it."""
    if prose.is_prose(file):
        return {prose.without_markup(text)}
    values = prose.without_keys(text, file) if prose.is_data(file) else text
    return {values, prose.without_addresses(values, file)}


def _sample(lines: bytes) -> set[Shingle]:
    """Shingles at even steps through the passages, or all of them if the passages are short."""
    step = lines.count(b" ") // _SHINGLES_SAMPLED + 1
    sample: set[Shingle] = set()
    for text in map(bytes.split, lines.split(b"\n")):
        sample.update(zip(*(text[place::step] for place in range(SHINGLE_WORDS)), strict=False))
    return sample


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
    """The stretches of four words or more that no found shingle touches.

    `is_found` has one byte for each shingle of `text`: 1 if it was found, and 0 if not.
    """
    stretches = []
    for gap in _GAP.finditer(is_found):
        # The found shingle before a gap reaches three words into it.
        start = gap.start() + SHINGLE_WORDS - 1 if gap.start() else 0
        stretches.append(text[start : gap.end()] if gap.end() < len(is_found) else text[start:])
    return stretches
