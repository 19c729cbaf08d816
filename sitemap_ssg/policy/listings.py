"""Listings: which posts a page lists, and when a new post pushed older ones onto it."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from datetime import date

from sitemap_ssg.base import dates
from sitemap_ssg.extract.shingles import words
from sitemap_ssg.model import front_matter
from sitemap_ssg.model.page import Page
from sitemap_ssg.policy.addresses import Addresses

# index2.html and tag/tea2.html; page/2/, page2/ and 2/ below the first page's folder.
_LATER_PAGE = re.compile(r"(.*?[^\d/])\d+(\.html)|(|.*?/)(?:page/?)?\d+/(index\.html)")
_LAST_NUMBER = re.compile(r"\d+(?=\D*$)")
_FEWEST_SHARING_A_THEME = 3


def members_of(listed: Sequence[Page], addresses: Addresses) -> dict[str, list[Page]]:
    """By each listing's file, the listed pages on it.

    A plugin may say which they are. Otherwise a listing is a page that is no post, and that links
    to posts by titles which are not in a source of its own.
    """
    by_path = {page.path: page for page in listed}
    found = {
        page.path: [by_path[path] for path in page.members if path in by_path]
        for page in listed
        if page.members
    }
    posts = {
        page.path: page
        for page in listed
        if page.content.text and next(front_matter.published(page), None)
    }
    if not posts or found:
        return found

    def linked_posts(page: Page, links: str) -> Counter[str]:
        targets = (
            addresses.follow(page, href) for href in links.split("\n") if href[:1] not in "#"
        )
        return Counter(one.page.path for one in targets if one and one.page.path in posts)

    # A theme may link to the newest posts on every page. A listing then links to its own twice.
    sample = list(posts.values())[:: len(posts) // 20 + 1]
    in_posts = Counter(
        path for post in sample for path in linked_posts(post, post.content.main_links)
    )
    around_posts = Counter(
        path for post in sample for path in linked_posts(post, post.content.links)
    )
    many = max(_FEWEST_SHARING_A_THEME, len(sample) - 1)
    for page in (page for page in listed if page.path not in posts and page.content.text):
        unwritten = (
            set(page.history.rest.split())
            if page.history.has_own_source
            else set(words(page.content.text))
        )
        in_main = linked_posts(page, page.content.main_links) if unwritten else Counter()
        members = [
            path
            for path, times in in_main.items()
            if (times > 1 or in_posts[path] < many) and unwritten.issuperset(_title(posts[path]))
        ]
        if members:
            # Some themes feature the newest post above the main content.
            featured = linked_posts(page, page.content.links).keys() - in_main.keys()
            members += sorted(path for path in featured if around_posts[path] < many)
            found[page.path] = [posts[path] for path in members]
    return found


def only_counts(page: Page, members: Sequence[Page], addresses: Addresses) -> bool:
    """Whether it links to none of its members, as a page of all tags does. Edits leave it alone."""
    paths = {member.path for member in members}
    targets = (addresses.follow(page, href) for href in page.content.links.split("\n") if href)
    return not any(target and target.page.path in paths for target in targets)


def _title(post: Page) -> list[bytes]:
    return words(str((post.metadata or {}).get("title", "")))


def last_shift(
    page: Page, members: Mapping[str, Sequence[Page]], published: Callable[[Page], date | None]
) -> date | None:
    """If it is a later page of a listing: the newest publication on the first."""
    found = _LATER_PAGE.fullmatch(page.path)
    # Pages count up from 2, which tells them from a year's or a month's archive.
    if found is None or _LAST_NUMBER.sub("2", page.path) not in members:
        return None
    first_path = "".join(filter(None, found.groups()))
    first, own = members.get(first_path), members.get(page.path, ())
    if first is None and first_path == "index.html":
        return _newest_of_all(members, published)
    if not first or {one.path for one in first} & {one.path for one in own}:
        return None
    newer, older = (list(filter(None, map(published, group))) for group in (first, own))
    if not older:
        return None
    newest_here = max(map(dates.instant, older))
    in_order = [moment for moment in newer if dates.instant(moment) >= newest_here]
    # The tag python2 is no page of the tag python, and a listing may have its oldest post first.
    # A pinned post may be out of order, so most of the first page must be newer, and not all.
    return max(newer, key=dates.instant) if len(in_order) * 2 > len(newer) else None


def _newest_of_all(
    members: Mapping[str, Sequence[Page]], published: Callable[[Page], date | None]
) -> date | None:
    """A page may have taken the home page's place. The pages after it still list every post."""
    posts = {post.path: post for group in members.values() for post in group}
    return max(filter(None, map(published, posts.values())), key=dates.instant, default=None)
