"""Finds the listings, such as a blog's index, and the pages that are their members."""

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


def find_members(site: Site, matches: Mapping[Page, Match]) -> dict[Page, tuple[str, ...]]:
    """For each listing whose members no plugin has named, the paths of those.

    A page names another if it links to it by its title, in text that is not from the page's own
    source. It lists the pages that it names in three cases:

    1. It is a folder's page, and they lie below that folder.
    2. They are posts, which have a date of publication, and the page itself is no post.
    3. It has no source, and their titles are most of its text.
    """
    titles = {page: _title(page, match) for page, match in matches.items() if match.sources}
    with_other_text = [page for page, match in matches.items() if match.rest and not page.members]
    if not (titles and with_other_text):
        return {}
    posts = {page for page in titles if next(front_matter.published(page), None)}
    links = _Links(site, [page for page in titles if page in posts] or list(titles))
    listings = {}
    for page in with_other_text:
        match, folder = matches[page], urls.without_index(page.path)
        is_folder = folder == "" or folder.endswith("/")
        may_list_posts = bool(posts) and page not in posts
        if match.sources and not (is_folder or may_list_posts):
            continue
        rest = b"\n".join(phrase(line.split()) for line in match.rest.split(b"\n"))
        linked = links.outside_menu(page)
        named = [other for other in linked if titles.get(other) and titles[other] in rest]
        members = set()
        below = [other for other in named if is_folder and other.path.startswith(folder)]
        if len(below) >= MEMBERS_OF_A_SECTION:
            members.update(below)
        if may_list_posts:
            members.update(posts.intersection(named))
        words_in_titles = sum(len(titles[other].split()) for other in named)
        if not match.sources and words_in_titles >= SHARE_IN_TITLES * match.size:
            members.update(named)
        if members:
            listings[page] = tuple(other.path for other in named if other in members)
    return listings


def as_members(matches: Mapping[Page, Match]) -> dict[str, Origin]:
    """The source of each page that is on a listing, as a member's origin, by the page's path."""
    listed = {path for page in matches for path in page.members}
    return {
        page.path: Origin(
            match.sources[0], Role.MEMBER, f"the page lists {page.path}", title=_title(page, match)
        )
        for page, match in matches.items()
        if match.sources and page.path in listed
    }


def _title(page: Page, match: Match) -> bytes:
    """The page's title as a phrase; empty if it has none."""
    text = words(str((page.source.metadata or {}).get("title") or match.title))
    return phrase(text) if text else b""


class _Links:
    """Tells a page's own links from a menu's. A menu is what all the `ordinary` pages link to."""

    def __init__(self, site: Site, ordinary: list[Page]) -> None:
        self._pages, self._index, self._ordinary = site.pages, PageIndex(site), ordinary
        self._menu = cache(self._find_menu)

    def outside_menu(self, page: Page) -> list[Page]:
        """The other pages that a page links to. A page in the menu counts only if linked twice."""
        counts, menu = Counter(self._linked(page)), self._menu(page.content.language)
        return [
            other
            for other, times in counts.items()
            if other is not page and (times > 1 or other not in menu)
        ]

    def _find_menu(self, language: str) -> set[Page]:
        """The pages that all pages link to, or all but one: a menu may omit the page itself."""
        pages = [page for page in self._ordinary if page.content.language == language]
        sample = pages[:: len(pages) // _PAGES_SAMPLED + 1]
        counts = Counter(other for page in sample for other in set(self._linked(page)))
        many = min(len(sample), max(FEWEST_SHARING_A_THEME, len(sample) - 1))
        return {other for other, count in counts.items() if count >= many > 1}

    def _linked(self, page: Page) -> Iterator[Page]:
        for href in page.content.main_links.split("\n"):
            if href[:1] not in ("", "#") and (at := self._index.linked(page, href)) is not None:
                yield self._pages[at]
