"""The rule that dates a page by the last commit that changed its text."""

from operator import attrgetter

from sitemap_ssg.base import dates
from sitemap_ssg.model.history import Change, Role
from sitemap_ssg.model.page import Page
from sitemap_ssg.policy.dating import stated
from sitemap_ssg.policy.dating.context import Dated, Dating, is_later
from sitemap_ssg.policy.dating.written import unless_future

_IN_DOUBT = "its text is in several files with different dates; --sources or a lastmod would tell"
_by_date = attrgetter("instant")


def last_change(page: Page, dating: Dating) -> Dated | None:
    """The newest change among the page's files. A page with uncommitted edits stays undated."""
    history = page.history
    if not history.changes:
        return Dated(None, history.obstacle) if history.is_uncommitted else None
    if history.obstacle:
        return None
    groups = [[_date_of(one, page, dating) for one in copies] for copies in history.changes]
    # Of copies that cannot be told apart, any may be the true source.
    earliest = max((min(group, key=_by_date) for group in groups), key=_by_date)
    latest = max((max(group, key=_by_date) for group in groups), key=_by_date)
    if earliest.instant != latest.instant:
        return _in_sitemap_between(earliest, latest, page, dating) or Dated(None, _IN_DOUBT)
    moment = latest.lastmod and unless_future(latest.lastmod, page.label, dating.log)
    is_deploy = page.own_commit and not dating.written.unless_deploy(page.own_commit, page)
    return latest if moment and not (is_deploy or _is_added_late(page, dating)) else None


def _date_of(change: Change, page: Page, dating: Dating) -> Dated:
    """The date of a commit. One that imported an older text yields to that text's publication."""
    commit, role = f"commit {change.commit[:10]}", change.origin.role
    rule = "members" if role is Role.MEMBER else None
    if not change.only_adds:
        return Dated(change.date, f"{commit} changed {change.name}", rule)
    added = dating.by_source.get(change.origin.file) if role is Role.MEMBER else page
    published = dating.written.published(added) if added else None
    # An old post that is added to a running site changes its listings on the day that it is added.
    yields = role is Role.OWN or change.is_import or not is_later(change.date.date(), published)
    if yields and published and dates.instant(published) < change.date:
        why = f"{change.name} was published before {commit} added it"
        return Dated(published, why, rule or "published")
    return Dated(change.date, f"{commit} added {change.name}", rule)


def _in_sitemap_between(first: Dated, last: Dated, page: Page, dating: Dating) -> Dated | None:
    """The date in the site's own sitemap, if it lies between the two that the history allows."""
    listed = stated.in_sitemap(page, dating)
    if listed is None:
        return None
    is_outside = is_later(first.lastmod, listed.lastmod) or is_later(listed.lastmod, last.lastmod)
    return None if is_outside else listed._replace(rule="sitemap")


def _is_added_late(page: Page, dating: Dating) -> bool:
    """Whether a deploy added the built file, as mike does, while a sitemap has an older date."""
    if not (page.own_commit and page.content.generator and page.history.changes[0][0].only_adds):
        return False
    listed = stated.in_sitemap(page, dating)
    return listed is not None and is_later(page.own_commit, listed.lastmod)
