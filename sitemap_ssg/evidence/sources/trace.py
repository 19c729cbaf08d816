"""Trace pages to the files that their text comes from.

First each page's own source is found, by its address or else by its text. What that leaves
unexplained is then looked for in every other file: includes, docstrings and excerpts.
"""

from collections import defaultdict
from collections.abc import Mapping

from msgspec import structs

from sitemap_ssg.disk import workers
from sitemap_ssg.evidence.sources import search
from sitemap_ssg.evidence.sources.own_source import Candidates, Match, own_source
from sitemap_ssg.evidence.sources.parts import Parts, Rest, other_sources
from sitemap_ssg.evidence.sources.space import Space, is_prose
from sitemap_ssg.model.history import History, Origin

_RUNS_TO_FIND_A_SOURCE = 24
_RUNS_TO_FIND_ALL_PARTS = 4000
_LIKELIEST_SOURCES = 12
_LIKELIEST_PARTS = 60
# A theme may add a line, such as who wrote a post and when, to a page that is shorter than that.
_WORDS_OF_A_BYLINE = 25
_UNTRACED = (
    "most of its text is in no tracked file; a lastmod in its source, or a state file, "
    "would date it"
)


def own_sources(
    pages: Mapping[int, Candidates], space: Space | None
) -> tuple[dict[int, Match], set[int]]:
    """Each page's own source, and the pages of which no word was found anywhere."""
    matches = dict(zip(pages, workers.spread(own_source, list(pages.values())), strict=True))
    lost = {key: match.rest for key, match in matches.items() if not match.sources}
    if not (lost and space):
        return matches, set()
    inner = [file for file in space.searched if file not in space.outer]
    found = search.holders(lost, inner, _RUNS_TO_FIND_A_SOURCE)
    again = {
        key: structs.replace(pages[key], others=others)
        for key, hits in found.items()
        if (others := _likeliest(search.ranked(hits)))
    }
    by_text = dict(zip(again, workers.spread(own_source, list(again.values())), strict=True))
    # A file is the source of the page that is named after it, else of the one that fits it best.
    taken = {file for match in matches.values() for file in match.sources}
    fittest: dict[str, float] = defaultdict(float)
    for match in by_text.values():
        for file in match.sources:
            fittest[file] = max(fittest[file], match.fit)
    matches |= {
        key: match
        for key, match in by_text.items()
        if match.sources
        and taken.isdisjoint(match.sources)
        and match.fit == fittest[match.sources[0]]
    }
    nowhere = {key for key in lost if key not in found and not matches[key].declaring}
    return matches, nowhere


def _likeliest(files: list[str]) -> tuple[str, ...]:
    return tuple(filter(is_prose, files))[:_LIKELIEST_SOURCES]


def histories(
    matches: Mapping[int, Match],
    nowhere: set[int],
    space: Space | None,
    read: Mapping[int, set[str]] | None = None,
) -> dict[int, History]:
    """All the files that each page's text comes from. Its generator may say which it `read`."""
    theme = search.theme_runs([match.rest for match in matches.values()])
    rests = {
        key: search.without(match.rest, theme)
        for key, match in matches.items()
        if key not in nowhere
    }
    sought = {key: rest for key, rest in rests.items() if rest}
    found = (
        search.holders(sought, space.searched, _RUNS_TO_FIND_ALL_PARTS) if sought and space else {}
    )
    jobs = {}
    for key, hits in found.items():
        match = matches[key]
        barred = space.outer if space and not match.declaring else match.sources
        known = tuple(file for file in search.ranked(hits) if file in read[key]) if read else ()
        files = dict.fromkeys((*known, *search.covering(hits, barred, _LIKELIEST_PARTS)))
        if likeliest := [file for file in files if file not in barred][:_LIKELIEST_PARTS]:
            jobs[key] = Rest(rests[key], tuple(likeliest), match, known)
    parts = dict(zip(jobs, workers.spread(other_sources, list(jobs.values())), strict=True))
    return {
        key: _history(match, parts.get(key) or Parts((), 0, len(rests.get(key, b"").split())))
        for key, match in matches.items()
    }


def _history(match: Match, parts: Parts) -> History:
    own = (tuple(map(Origin, match.sources)),) if match.sources else ()
    explained = match.size - len(match.rest.split()) + parts.explained
    is_mostly_untraced = parts.unexplained > explained and (
        not own or parts.unexplained > _WORDS_OF_A_BYLINE
    )
    if is_mostly_untraced or not (own or parts.origins):
        return History(own, obstacle=_UNTRACED, rest=match.rest if own else b"")
    return History((*own, *parts.origins), rest=match.rest if own else b"")
