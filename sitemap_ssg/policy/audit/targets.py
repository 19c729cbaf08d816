"""Which pages an audit judges, and what a search engine meets at the addresses that they name."""

from collections.abc import Iterator
from enum import Enum, auto
from functools import cache, cached_property

from sitemap_ssg.base import paths, urls
from sitemap_ssg.base.findings import Place
from sitemap_ssg.model.fate import Fate
from sitemap_ssg.model.outcome import Outcome
from sitemap_ssg.model.reasons import Reason
from sitemap_ssg.policy.addresses import Candidate
from sitemap_ssg.policy.rules import Context
from sitemap_ssg.policy.visit import Visit, Visitor

# A page that is skipped for one of these reasons is audited all the same: search engines still read
# it, and the owner has not asked that it be skipped.
_STILL_READ = (Reason.CANONICAL, Reason.UNLINKED)
# With these statuses, an answer that is no page proves that there is none. Any other status may
# come from an outage or a login, behind which the page is whole.
_PROVES_ABSENCE = (200, 404, 410)


class Fault(Enum):
    """Why an address is not that of a page to index."""

    MISSING = auto()
    REDIRECTS = auto()
    NOINDEX = auto()
    BLOCKED = auto()


_FAULT_OF = {Reason.NOINDEX: Fault.NOINDEX, Reason.ROBOTS: Fault.BLOCKED}


class Targets:
    """The judged site, as the rules of an audit ask about it."""

    def __init__(self, context: Context, outcome: Outcome) -> None:
        self.context, self.outcome = context, outcome
        self.judged = [
            one
            for one in context.addresses.candidates
            if one.reason in (None, *_STILL_READ) and not one.page.generator.old_version
        ]
        """The pages whose links are audited."""
        site = context.site
        in_extra_sitemaps = (
            urls.in_full(url, site.base_url) for url in context.settings.extra_sitemaps
        )
        folders = (context.addresses.inside(urls.folder_of(url)) for url in in_extra_sitemaps)
        self._other_builds = tuple(filter(None, folders))
        # Every translation of a page asks about the same addresses.
        self.page_at, self.fault_at = cache(context.addresses.visit), cache(self._fault_at)

    @cached_property
    def _visitor(self) -> Visitor:
        """Made when needed: on a sound site, every link leads straight to a listed page."""
        return Visitor(self.context.site, self.outcome, self.outcome.entries)

    def skipped_for(self, *reasons: Reason) -> Iterator[Candidate]:
        """The candidates that are skipped for one of these reasons."""
        for candidate in self.context.addresses.candidates:
            is_in_extra_urls = candidate.url in self.outcome.entries
            if candidate.reason in reasons and not (
                candidate.page.generator.old_version or is_in_extra_urls
            ):
                yield candidate

    def _fault_at(self, url: str) -> Fault | None:
        """What is proved to be wrong at the address; None if it is fine or outside this site."""
        path, named = self.context.addresses.inside(url), self.page_at(url)
        if path is None or (named and not named.objection):
            return None
        visit = self._visitor.visit(url)
        if visit.fate is Fate.REDIRECTED and visit.to and self._only_respells(url, visit):
            url, visit = visit.to, self._visitor.visit(visit.to)
        if visit.fate in (Fate.REDIRECTED, Fate.BROKEN_REDIRECT):
            return Fault.REDIRECTS
        if visit.is_dead_end:
            return Fault.MISSING if self._is_proved_absent(url, path, visit) else None
        return _FAULT_OF.get(visit.reason) if visit.reason else None

    def _only_respells(self, url: str, visit: Visit) -> bool:
        """Whether a redirect only leads to another spelling of the address, such as with a slash.

        That is no fault, since a scan of the folder could not see it. A stub always counts.
        """
        if visit.page and not self.context.site.is_crawl:
            return False
        path, other_path = map(self.context.addresses.inside, (url, visit.to or ""))
        return other_path is not None and (
            urls.styled(path or "", "bare") == urls.styled(other_path, "bare")
        )

    def _is_proved_absent(self, url: str, path: str, visit: Visit) -> bool:
        site = self.context.site
        if site.is_crawl:
            named = self.page_at(url)
            reply = site.replies.get(named.page.label) if named else None
            return reply is None or reply.status in _PROVES_ABSENCE
        # A build makes pages, such as listings, of which its sources show nothing.
        return not (site.is_sources or (path.startswith(self._other_builds) and not visit.page))

    def file(self, path: str) -> str:
        """Where the owner finds that file of the site: on disk, or else at its URL."""
        site = self.context.site
        if site.folder is None:
            return site.base_url + path
        return paths.short(site.folder / path)

    def place(self, candidate: Candidate, address: str = "", detail: str = "") -> Place:
        """The candidate's file and URL, for a finding about it."""
        page = candidate.page
        if page.has_no_file:
            file = candidate.url
        else:
            file = self.file(page.path) if self.context.site.folder else page.label
        return Place(file, candidate.url, address, detail)
