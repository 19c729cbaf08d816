"""For each lost page, the few pages that are worth comparing with it in full.

Only samples are compared here, through an index, so the work grows with the number of pages and
not with its square.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Set
from functools import partial
from heapq import nlargest
from itertools import chain

from msgspec import Struct

from sitemap_ssg.disk import workers
from sitemap_ssg.extract.likeness import Samples, all_shingles, sample
from sitemap_ssg.extract.shingles import SHINGLE_WORDS, Shingle, shingles
from sitemap_ssg.model.move import PageText
from sitemap_ssg.policy.moves import paths

# With a sample this large, a page that holds a third of a text is hardly ever passed over.
_SHINGLES_SAMPLED = 48
_SHARE_OF_A_SAMPLE = 0.1  # A page must hold this much of a lost page's sample to be shortlisted.
_MOST_COMPARED = 6  # What tells a page from its nearest few rivals also tells it from the rest.
BRIEF_WORDS = 16
"""The length of a brief page: a heading and a sentence, or the few links of a section's index."""
MOST_COPIES = 100
"""No page has more versions and translations, so text on more pages is a template's."""
OWN_SHARE = 0.1
"""If less than this share of a page is outside the theme's text, the whole page is compared.

That happens to a post that many listings show whole. Its target must then keep its heading.
"""


class Shortlist(Struct, frozen=True):
    """The paths of the pages that share much with one lost page."""

    new: list[str]
    """The pages that it may have become."""
    lost: list[str]
    """The other lost pages, which may compete with it for a target."""


def telling_shingles(whole: set[Shingle], theme: Set[Shingle]) -> tuple[set[Shingle], bool]:
    """The shingles by which a page is compared, and whether the theme's were taken out."""
    own = whole - theme if theme else whole
    return (own, True) if len(own) >= OWN_SHARE * len(whole) else (whole, False)


def make_shortlists(
    lost: Mapping[str, PageText], new: Mapping[str, PageText], theme: Set[Shingle]
) -> dict[str, Shortlist]:
    """The shortlist of each lost page, by its path."""
    sampled = workers.spread(partial(_sample, theme), list(lost.values()))
    counts = Counter(chain.from_iterable(sampled))
    common = {shingle for shingle, count in counts.items() if count > MOST_COPIES}
    sample_of = {path: chosen - common for path, chosen in zip(lost, sampled, strict=True)}
    samples = Samples(sample_of)
    fewest = {path: _SHARE_OF_A_SAMPLE * len(chosen) for path, chosen in sample_of.items()}
    holders: dict[str, dict[str, int]] = defaultdict(dict)
    held = workers.spread(partial(_held, samples, fewest), list(new.values()))
    for target, shared in zip(new, held, strict=True):
        for path, count in shared.items():
            holders[path][target] = count
    for path, target in _namesakes_of_brief_pages(lost, new):
        holders[path].setdefault(target, 0)
    return {
        path: Shortlist(
            _nearest(path, lost[path], holders[path], new),
            _nearest(path, lost[path], _rivals(path, samples.shared_with(chosen), fewest), lost),
        )
        for path, chosen in sample_of.items()
    }


def is_brief(text: PageText) -> bool:
    """Whether the text is so short that a theme's byline may break most of its shingles."""
    return bool(text.words) and text.words.count(b" ") < BRIEF_WORDS


def _namesakes_of_brief_pages(
    lost: Mapping[str, PageText], new: Mapping[str, PageText]
) -> Iterator[tuple[str, str]]:
    """Each brief lost page, paired with each new page that has its heading."""
    by_heading: dict[bytes, list[str]] = defaultdict(list)
    for target, text in new.items():
        by_heading[text.heading].append(target)
    for path, text in lost.items():
        if is_brief(text) and len(by_heading[text.heading]) <= MOST_COPIES:
            yield from ((path, target) for target in by_heading[text.heading])


def _sample(theme: Set[Shingle], text: PageText) -> set[Shingle]:
    whole = all_shingles(text.words.split())
    telling, is_own = telling_shingles(whole, theme)
    # A sample of the whole page could miss the few shingles that are not the theme's.
    few_own = set() if is_own else sample(whole - theme, _SHINGLES_SAMPLED)
    return sample(telling, _SHINGLES_SAMPLED) | few_own


def _held(samples: Samples[str], fewest: Mapping[str, float], text: PageText) -> dict[str, int]:
    """The lost pages of whose samples the text holds enough, with the number of shingles."""
    its_words = text.words.split()
    # No set is made of a whole page's shingles, as that would take most of the time.
    is_short = len(its_words) < SHINGLE_WORDS
    shared = samples.shared_with(all_shingles(its_words) if is_short else shingles(its_words))
    return {path: count for path, count in shared.items() if count >= fewest[path]}


def _rivals(path: str, shared: Counter[str], fewest: Mapping[str, float]) -> dict[str, int]:
    return {lost: count for lost, count in shared.items() if count >= fewest[path] and lost != path}


def _nearest(
    path: str, text: PageText, counts: Mapping[str, int], texts: Mapping[str, PageText]
) -> list[str]:
    """The few pages among `counts` to compare in full with the lost page at `path`.

    Half are chosen by heading and path, since a sample cannot tell many copies apart.
    """
    if len(counts) <= _MOST_COMPARED:
        return sorted(counts)
    edition = paths.edition_of(path)

    def nearness(other: str) -> tuple[object, ...]:
        return (
            not edition.contradicts(paths.edition_of(other)),
            texts[other].heading == text.heading,
            counts[other],
            paths.shared_words(path, other),
            other,
        )

    by_count = nlargest(_MOST_COMPARED // 2, counts, key=lambda other: (counts[other], other))
    return sorted({*by_count, *nlargest(_MOST_COMPARED // 2, counts, key=nearness)})
