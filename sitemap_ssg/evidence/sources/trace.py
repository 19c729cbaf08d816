"""Trace pages to the files that their text comes from: own sources, members, and other parts."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from msgspec import structs

from sitemap_ssg.base import paths
from sitemap_ssg.disk import workers
from sitemap_ssg.evidence.sources import listings, search
from sitemap_ssg.evidence.sources.own_source import Candidates, Match, own_source
from sitemap_ssg.evidence.sources.parts import Tracing, find_parts
from sitemap_ssg.evidence.sources.space import Space
from sitemap_ssg.extract.prose import is_html, is_prose
from sitemap_ssg.extract.shingles import words
from sitemap_ssg.model.history import History, Origin, Role
from sitemap_ssg.model.page import Page
from sitemap_ssg.model.site import Site

_LIKELIEST_SOURCES = 12  # Only its own copies hold as much of a page as its source does.
_UNTRACED = (
    "most of its text is in no tracked file; a lastmod in its source, or a state file, "
    "would date it"
)


def own_sources(candidates: Mapping[Page, Candidates], space: Space | None) -> dict[Page, Match]:
    """Each page's own source: one of its candidates, or else the file that its text finds."""
    matches = _without_lone_stub(_matches(candidates), candidates)
    unmatched = {
        page: match.rest or b" ".join(words(candidates[page].text))
        for page, match in matches.items()
        if not match.sources or match.is_build
    }
    if not (unmatched and space):
        return matches
    # A file that is already a page's source cannot become another page's by its text alone.
    barred = space.outer.union(*(match.sources for match in matches.values()))
    files = [file for file in space.searched if is_prose(file) and file not in barred]
    if not files:
        return matches
    by_text = _matches(
        {
            page: structs.replace(candidates[page], others=tuple(likely[:_LIKELIEST_SOURCES]))
            for page, likely in search.likely_holders(unmatched, files).items()
            if likely
        }
    )
    return matches | _best_fits({page: match for page, match in by_text.items() if match.sources})


def _best_fits(matches: dict[Page, Match]) -> dict[Page, Match]:
    """Of the pages that match one file, keep those that have the least other text.

    A listing may show a post whole, but has more besides than the post's own page has. A template
    with no title that several pages show is their layout, and the source of none.
    """
    by_file: dict[str, dict[Page, Match]] = defaultdict(dict)
    for page, match in matches.items():
        by_file[match.sources[0]][page] = match
    kept: dict[Page, Match] = {}
    for file, rivals in by_file.items():
        best = min(rivals.values(), key=lambda match: len(match.rest))
        if not (len(rivals) > 1 and is_html(file) and best.may_take_text_in and not best.title):
            kept |= {page: one for page, one in rivals.items() if len(one.rest) == len(best.rest)}
    return kept


def _without_lone_stub(
    matches: dict[Page, Match], candidates: Mapping[Page, Candidates]
) -> dict[Page, Match]:
    """Match a page anew if a stub at its path is the only sign that sources have such paths.

    One path may agree by chance. A docs/index.rst with a toctree would otherwise date the home page
    of any site in the same repository.
    """
    by_path = [page for page in matches if candidates[page].proposed in matches[page].sources]
    if len(by_path) != 1 or not matches[by_path[0]].is_by_path_alone:
        return matches
    [page] = by_path
    return matches | _matches({page: structs.replace(candidates[page], proposed="")})


def _matches(candidates: Mapping[Page, Candidates]) -> dict[Page, Match]:
    return dict(zip(candidates, workers.spread(own_source, list(candidates.values())), strict=True))


def add_histories(
    site: Site, matches: Mapping[Page, Match], space: Space | None, explains: bool
) -> None:
    """Give each matched page all the files that its text comes from, and a listing its members."""
    named_by_plugin = {page for page in matches if page.members}
    for page, members in listings.find_members(site, matches).items():
        page.members = members
    others = {page: match for page, match in matches.items() if page not in named_by_plugin}
    theme = search.theme_shingles([match.rest for match in others.values()])
    tracings = {page: Tracing(page, match, theme) for page, match in others.items() if match.rest}
    if space:
        sources = {file for match in matches.values() for file in match.sources}
        find_parts(tracings.values(), space, sources)
    as_member = listings.as_members(matches)
    why = "the generator names it" if site.plugin else "the page's text confirms it"
    for page, match in matches.items():
        tracing = tracings.get(page)
        own = tuple(Origin(file, Role.OWN, why) for file in match.sources)
        parts = tracing.parts if tracing else []
        listed = [(as_member[path],) for path in page.members if path in as_member]
        origins = tuple(filter(None, (own, *parts, *listed)))
        history = History(origins, trail=tuple(_refusals(match, tracing)) if explains else ())
        if not page.members and (not origins or (tracing and tracing.is_untraced)):
            history = structs.replace(history, obstacle=_UNTRACED)
        page.history = history


def _refusals(match: Match, tracing: Tracing | None) -> Iterator[str]:
    """The lines of `-vv` that name the refused files, and the text that no file explains."""
    for file, share in match.shares:
        beside = ", and another file fits better" if match.sources else ""
        yield f"{paths.shown(file)}: refused as own source; the page shows {share:.0%}{beside}"
    if tracing is None:
        return
    for file, reason in tracing.refused.items():
        yield f"{paths.shown(file)}: refused as a part; {reason}"
    if left := tracing.rest.split():
        start = b" ".join(left[:8]).decode(errors="replace")
        yield f'{len(left)} of its {match.size} words are from no file of its own: "{start} ..."'
