"""Give each URL that was published, and is not listed now, its one fate.

The guard, the summary, the report, `diff` and the ping all read what this step decides.
"""

import re
from collections import Counter
from collections.abc import Container

from msgspec import structs

from sitemap_ssg import limits
from sitemap_ssg.base import urls
from sitemap_ssg.base.credentials import redact
from sitemap_ssg.base.majority import is_most
from sitemap_ssg.model.fate import Fate, UrlFate
from sitemap_ssg.model.outcome import Outcome
from sitemap_ssg.model.published import Published, Witness
from sitemap_ssg.model.reasons import Reason
from sitemap_ssg.model.site import Site
from sitemap_ssg.policy.rules import Screen
from sitemap_ssg.policy.selection import Selection
from sitemap_ssg.policy.visit import Visit, Visitor
from sitemap_ssg.settings import Settings

ON_SOME_HOSTS = "the same page, if the host serves a file such as a.html at a/"
"""The detail of a URL that is served only if the host, which is not known, is lenient."""
# The owner has asked for these, in the settings or in front matter, or by deploying a new version.
_CHOSEN = (Reason.EXCLUDED, Reason.OPT_OUT, Reason.DRAFT, Reason.OLD_VERSION)
# The page of one tag or category, and a later page of any listing, as generators name them.
_COMES_AND_GOES = re.compile(
    r"(^|/)(tags?|category|categories)/[^/?]+/?$"
    r"|(^|/)(page[/-]?\d+/?|index\d+\.html|author/[^/]*\d\.html)$"
    r"|[?&]paged?=\d+(&|$)"
)


def fates_of(
    published: Published, listed: Container[str], site: Site, outcome: Outcome, settings: Settings
) -> list[UrlFate]:
    """The fate of each published URL that is not among those `listed` now, sorted by URL.

    `outcome` is what the policy made of `site`. Nothing is read or requested.
    """
    gone = sorted(url for url in published.dates.keys() | published.unlisted if url not in listed)
    if not gone:
        return []
    visitor = Visitor(site, outcome, listed)
    endings = {url: _ending(url, visitor, published) for url in gone}
    rules = _FateRules(published, site, settings, visitor, _catch_all(endings, published))
    return [rules.fate_of(url, ending) for url, ending in endings.items()]


def _ending(url: str, visitor: Visitor, published: Published) -> Visit:
    """The answer at `url`, with any redirects followed to their end."""
    if url in published.in_extra_sitemaps:
        return Visit(Fate.ELSEWHERE, "a sitemap of extra_sitemaps lists it")
    visit = visitor.visit(url)
    if visit.fate is Fate.SERVED and (page := visitor.file_served_as_folder(url)):
        if url in published.folders:
            detail = f"its folder is gone, and most hosts do not serve {page.path} there"
            return Visit(Fate.LOST, detail, page=page)
        return structs.replace(visit, detail=ON_SOME_HOSTS)
    hops: list[Visit] = []
    passed = [url]
    while visit.fate is Fate.REDIRECTED and visit.to:
        hops.append(visit)
        if visit.to in passed:
            return Visit(Fate.BROKEN_REDIRECT, f"{_way(hops)}, in a circle", visit.to)
        if len(hops) > limits.REDIRECTS:
            detail = f"more than {limits.REDIRECTS} redirects in a row, which is the limit"
            return Visit(Fate.BROKEN_REDIRECT, detail, visit.to)
        passed.append(visit.to)
        visit = visitor.visit(visit.to)
    if not hops:
        return visit
    end = visit.to or passed[-1]
    if visit.is_dead_end:
        return Visit(Fate.BROKEN_REDIRECT, f"{_way(hops)}; there, {visit.detail}", end)
    # The home page may itself lead on, to a language or a version.
    reaches_home = any(_is_home(visitor.index.inside(one)) for one in passed[1:])
    is_permanent = all(hop.is_permanent for hop in hops)
    has_moved = (is_permanent and not reaches_home) or _is_same_address(url, end, visitor)
    # A target on the same host but outside the base may be another site there. It may also be a
    # mistake that dropped the site's folder, and only the owner can tell which.
    is_beside = visit.fate is Fate.ELSEWHERE and urls.origin(end) == urls.origin(url)
    detail = _way(hops) + ("; not checked, as that is outside the base URL" if is_beside else "")
    return Visit(Fate.REDIRECTED, detail, end, hops[0].page, is_permanent=has_moved)


def _way(hops: list[Visit]) -> str:
    return ", then ".join(hop.detail for hop in hops)


def _is_home(path: str | None) -> bool:
    return path is not None and not urls.without_index(path.partition("?")[0])


def _is_same_address(url: str, other: str, visitor: Visitor) -> bool:
    path, other_path = visitor.index.inside(url) or "", visitor.index.inside(other)
    return other_path is not None and urls.styled(path, "bare") == urls.styled(other_path, "bare")


def _catch_all(endings: dict[str, Visit], published: Published) -> str | None:
    """The page to which most removed URLs redirect, such as a login or a maintenance page."""
    removed = [
        ending
        for url, ending in endings.items()
        if url in published.dates and ending.fate not in (Fate.SERVED, Fate.ELSEWHERE)
    ]
    targets = Counter(_target(one) for one in removed if one.fate is Fate.REDIRECTED)
    for target, number in targets.most_common(1):
        if is_most(number, len(removed), at_least=2):  # One page alone has simply moved.
            return target
    return None


def _target(ending: Visit) -> str:
    return (ending.to or "").partition("?")[0]


class _FateRules:
    """Applies `allow_lost` to what the site answers, and marks the problems and the losses."""

    def __init__(
        self,
        published: Published,
        site: Site,
        settings: Settings,
        visitor: Visitor,
        catch_all: str | None,
    ) -> None:
        self._published, self._site, self._settings = published, site, settings
        self._index, self._catch_all = visitor.index, catch_all
        self._selection, self._screen = Selection(settings), Screen(site, settings)

    def fate_of(self, url: str, ending: Visit) -> UrlFate:
        """The fate of a URL whose redirects, if any, have been followed to that `ending`."""
        fate, detail = ending.fate, redact(ending.detail)
        path = self._index.inside(url)
        if path is None or fate in (Fate.ELSEWHERE, Fate.RETIRED):
            return UrlFate(url, fate, ending.to, detail)
        if glob := self._selection.allowed_loss(path):
            if fate in (Fate.LOST, Fate.BROKEN_REDIRECT):
                return UrlFate(url, Fate.RETIRED, None, f"matches allow_lost {glob}")
            return UrlFate(url, fate, ending.to, detail)
        is_problem = fate is Fate.BROKEN_REDIRECT
        if fate is Fate.LOST:
            is_problem = not _COMES_AND_GOES.search(urls.without_index(path))
        elif fate is Fate.HIDDEN:
            is_problem = _is_home(path) and "?" not in path
        is_loss = url in self._published.dates and self._is_loss(url, path, ending)
        return UrlFate(url, fate, ending.to, detail, is_problem, is_loss)

    def _is_loss(self, url: str, path: str, ending: Visit) -> bool:
        """Whether a URL that was listed counts toward the guard."""
        witness = self._published.witness
        if ending.fate is Fate.SERVED:
            # A URL that only a server answers for stays in our sitemap. So if ours had this one
            # and has it no more, it was a file, and that file is gone.
            is_gone = ending.is_guess and witness is Witness.OUR_SITEMAP
        elif ending.fate is Fate.LOST and ending.page:
            is_gone = False  # Only one spelling is lost, and its page is there.
        elif witness is Witness.OTHERS_SITEMAP:
            is_unmet = self._site.is_crawl and ending.reason is Reason.UNLINKED
            is_gone = (ending.fate is Fate.LOST or is_unmet) and not self._screen(url, path)
        else:
            is_gone = not ending.is_permanent or _target(ending) == self._catch_all
        return is_gone and not self._is_chosen(path, ending)

    def _is_chosen(self, path: str, ending: Visit) -> bool:
        """Whether the owner has left the URL out, even if its page has another reason too."""
        settings, page = self._settings, ending.page
        if ending.fate is Fate.HIDDEN and ending.reason in _CHOSEN:
            return True
        if ending.reason is Reason.LIMIT:
            return bool(settings.max_depth or settings.max_urls or settings.max_requests)
        is_withheld = ending.reason is Reason.UNLINKED and page and page.sitemaps.withheld
        if is_withheld and self._published.has_orphans:
            return True  # Only the `orphans` setting had listed it, and that is now off.
        files = (page.path, page.source.path) if page else ()
        is_too_deep = not self._site.is_crawl and 0 < settings.max_depth < urls.depth_of(path)
        return is_too_deep or self._selection.exclusion(path, *files) is not None
