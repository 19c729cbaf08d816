"""Which pages a page lists."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache

from sitemap_ssg.base import urls
from sitemap_ssg.evidence.sources.own_source import Match
from sitemap_ssg.evidence.sources.search import FEWEST_SHARING_A_THEME
from sitemap_ssg.extract.shingles import phrase, words
from sitemap_ssg.model import front_matter
from sitemap_ssg.model.history import Origin, Role
from sitemap_ssg.model.page import Page
from sitemap_ssg.model.page_index import PageIndex
from sitemap_ssg.model.site import Site

MEMBERS_OF_A_SECTION = 2
"""A folder's page lists the pages below it if it names so many. One may just be the next page."""
SHARE_IN_TITLES = 0.5
"""A page with no source is a listing if this share of its words are other pages' titles."""
_PAGES_SAMPLED = 20  # A menu is on every page, so a few are enough to find it.


def find_members(site: Site, matches: Mapping[int, Match]) -> dict[int, tuple[str, ...]]:
    """For each listing, the paths of its members.

    A listing links to other pages by titles that are not in its own source. They are posts and it
    is none, or they lie below it, or it has no source and their titles are most of its text.
    """
    pages, candidates = site.pages, [key for key, match in matches.items() if match.rest]
    if not (candidates and any(match.sources for match in matches.values())):
        return {}
    titles = {key: _title(pages[key], match) for key, match in matches.items() if match.sources}
    posts = {key for key in titles if next(front_matter.published(pages[key]), None)}
    index = PageIndex(site)
    written = [pages[key] for key in sorted(posts or titles)]

    @cache
    def menu_of(language: str) -> set[int]:
        return _in_a_menu([page for page in written if page.content.language == language], index)

    found = {}
    for key in candidates:
        folder = urls.without_index(pages[key].path)
        is_folder = folder == "" or folder.endswith("/")
        if not is_folder and matches[key].sources and (key in posts or not posts):
            continue
        rest = b"\n".join(phrase(line.split()) for line in matches[key].rest.split(b"\n"))
        # Where a menu links to a member as well, the listing links to it twice.
        linked, in_menu = Counter(_linked(pages[key], index)), menu_of(pages[key].content.language)
        named = [
            other
            for other, times in linked.items()
            if other != key and titles.get(other) and (times > 1 or other not in in_menu)
            if titles[other] in rest
        ]
        below = [other for other in named if is_folder and pages[other].path.startswith(folder)]
        members = set(below if len(below) >= MEMBERS_OF_A_SECTION else ())
        members.update(() if key in posts else posts.intersection(named))
        in_titles = sum(len(titles[other].split()) for other in named)
        if not matches[key].sources and in_titles >= SHARE_IN_TITLES * matches[key].size:
            members.update(named)
        if members:
            found[key] = tuple(pages[other].path for other in named if other in members)
    return found


def as_members(site: Site, matches: Mapping[int, Match]) -> dict[str, Origin]:
    """By the path of each page that is on a listing and has a source: that source."""
    listed = {path for page in site.pages for path in page.members}
    return {
        page.path: Origin(
            match.sources[0], Role.MEMBER, f"the page lists {page.path}", title=_title(page, match)
        )
        for key, match in matches.items()
        if match.sources and (page := site.pages[key]).path in listed
    }


def _title(page: Page, match: Match) -> bytes:
    """As a phrase; empty if the page has none."""
    text = words(str((page.metadata or {}).get("title") or match.title))
    return phrase(text) if text else b""


def _in_a_menu(pages: list[Page], index: PageIndex) -> set[int]:
    """The pages to which each of these links, or each but one: a menu may leave out its own."""
    sample = pages[:: len(pages) // _PAGES_SAMPLED + 1]
    counts = Counter(other for page in sample for other in set(_linked(page, index)))
    many = min(len(sample), max(FEWEST_SHARING_A_THEME, len(sample) - 1))
    return {other for other, count in counts.items() if count >= many > 1}


def _linked(page: Page, index: PageIndex) -> Iterator[int]:
    for href in page.content.main_links.split("\n"):
        if href[:1] not in ("", "#") and (position := index.linked(page, href)) is not None:
            yield position
