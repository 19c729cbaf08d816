"""The rule that dates a listing by the pages on it, which are its members."""

import re
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from operator import attrgetter

from sitemap_ssg.base import dates
from sitemap_ssg.base.majority import is_most
from sitemap_ssg.model.page import Page
from sitemap_ssg.policy.addresses import Addresses
from sitemap_ssg.policy.dating import stated
from sitemap_ssg.policy.dating.context import Dated, Dating

# index2.html and tag/tea2.html; page/2/, page2/ and 2/ below the first page's folder.
_LATER_PAGE = re.compile(r"(.*?[^\d/])\d+(\.html)|(|.*?/)(?:page/?)?\d+/(index\.html)")
_LAST_NUMBER = re.compile(r"\d+(?=\D*$)")


def newest_member(page: Page, dating: Dating) -> Dated | None:
    """The newest date that a member states, or on which a new post moved others onto the page."""
    members, published = dating.members.get(page.path), dating.written.published
    if members is None:
        return None
    if _only_counts(page, members, dating.addresses):
        answers = [Dated(published(one), f"it counts {one.label}") for one in members]
    else:
        answers = [_as_member(one, dating) for one in members]
    found = [one for one in answers if one.lastmod]
    if shift := _last_shift(page, dating.members, published):
        found.append(Dated(shift, "a post of that date moved others onto it"))
    return max(found, key=attrgetter("instant"), default=None)


def _as_member(page: Page, dating: Dating) -> Dated:
    """The later of the dates of modification and of publication that a page states."""
    if page.path not in dating.as_member:
        modified = stated.in_source(page, dating)
        # As for the page itself, git overrules built HTML, which may have any commit's date.
        if not (modified or page.history.changes):
            modified = stated.in_html(page, dating)
        moments = filter(None, (modified and modified.lastmod, dating.written.published(page)))
        newest = max(moments, key=dates.instant, default=None)
        dating.as_member[page.path] = Dated(newest, f"it lists {page.label}")
    return dating.as_member[page.path]


def _only_counts(page: Page, members: Sequence[Page], addresses: Addresses) -> bool:
    """Whether the page links to none of its members, as a page of all tags does."""
    paths = {member.path for member in members}
    links = page.content.main_links or page.content.links
    targets = (addresses.follow(page, href) for href in links.split("\n") if href)
    return not any(target and target.page.path in paths for target in targets)


def _last_shift(
    page: Page, members: Mapping[str, Sequence[Page]], published: Callable[[Page], date | None]
) -> date | None:
    """For page 2 or later of a listing: when the newest post on page 1 was published.

    Each new post pushes an older one onto every later page.
    """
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
    return max(newer, key=dates.instant) if is_most(len(in_order), len(newer)) else None


def _newest_of_all(
    members: Mapping[str, Sequence[Page]], published: Callable[[Page], date | None]
) -> date | None:
    """When the newest post was published. For a listing whose page 1 a home page has replaced."""
    posts = {post.path: post for group in members.values() for post in group}
    return max(filter(None, map(published, posts.values())), key=dates.instant, default=None)
