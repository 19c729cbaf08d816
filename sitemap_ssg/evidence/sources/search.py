"""Which files hold which passages, by one reading of all files for all pages."""

from collections import Counter, defaultdict
from collections.abc import Container, Mapping, Sequence
from itertools import chain

from sitemap_ssg.disk import workers
from sitemap_ssg.evidence.sources.own_source import gaps, holds
from sitemap_ssg.extract.shingles import SHINGLE_WORDS, Shingle, shingles, shingles_of_lines

_MOST_RUNS_SOUGHT = 1_000_000
_MOST_HOLDERS = 50
_RIVAL = 0.7
_PAGES_SAMPLED = 300
_MANY_PAGES = 10
_FEWEST_SHARING_A_THEME = 3


Hits = list[list[str]]
"""For each run of a page that was found: the files that hold it."""


def holders(passages: Mapping[int, bytes], files: Sequence[str], most_runs: int) -> dict[int, Hits]:
    """Where some runs of each page's passages are, for the pages of which any was found."""
    most_runs = min(most_runs, _MOST_RUNS_SOUGHT // max(len(passages), 1) + 1)
    pages_of: dict[Shingle, list[int]] = defaultdict(list)
    for page, lines in passages.items():
        for run in _spread_over(lines, most_runs):
            pages_of[run].append(page)
    if not pages_of:
        return {}
    sought = frozenset(pages_of)
    files_of: dict[Shingle, list[str]] = defaultdict(list)
    for file, found in zip(
        files, workers.spread(holds, [(file, sought) for file in files]), strict=True
    ):
        for run in found:
            files_of[run].append(file)
    hits: dict[int, Hits] = defaultdict(list)
    for run, holding in files_of.items():
        if len(holding) <= _MOST_HOLDERS:  # A phrase that is everywhere points nowhere.
            for page in pages_of[run]:
                hits[page].append(holding)
    return hits


def ranked(hits: Hits) -> list[str]:
    """The files, those with the most runs first."""
    return _most_first(Counter(chain.from_iterable(hits)))


def _most_first(counts: Counter[str]) -> list[str]:
    return sorted(counts, key=lambda file: (-counts[file], file))


def covering(hits: Hits, barred: Container[str], most: int) -> list[str]:
    """The file with the most runs and its near rivals, and so on for the runs that it lacks.

    Any other only repeats a little of these, and is not worth a reading for this page.
    """
    chosen: dict[str, None] = {}
    while len(chosen) < most:
        counts = Counter(file for holding in hits for file in holding if file not in barred)
        if not counts:
            break
        files = _most_first(counts)
        chosen |= {file: None for file in files if counts[file] >= _RIVAL * counts[files[0]]}
        hits = [holding for holding in hits if files[0] not in holding]
    return list(chosen)[:most]


def _spread_over(lines: bytes, most: int) -> set[Shingle]:
    """Every run of the passages, or if they are long about `most`, at even steps."""
    step = lines.count(b" ") // most + 1
    found: set[Shingle] = set()
    for text in map(bytes.split, lines.split(b"\n")):
        columns = (text[place::step] for place in range(SHINGLE_WORDS))
        found.update(zip(*columns, strict=False))
    return found


def theme_runs(rests: Sequence[bytes]) -> set[Shingle]:
    """The runs that many pages share outside their own text: ten, or most and at least three."""
    sample = rests[:: len(rests) // _PAGES_SAMPLED + 1]
    many = min(_MANY_PAGES, max(_FEWEST_SHARING_A_THEME, len(sample) // 2 + 1))
    counts = Counter(run for lines in sample for run in shingles_of_lines(lines))
    return {run for run, count in counts.items() if count >= many}


def without(lines: bytes, unwanted: set[Shingle]) -> bytes:
    """The passages, without the words of these runs."""
    if not unwanted or not lines:
        return lines
    kept = []
    for text in map(bytes.split, lines.split(b"\n")):
        kept += gaps(text, bytes(map(unwanted.__contains__, shingles(text))))
    return b"\n".join(map(b" ".join, kept))
