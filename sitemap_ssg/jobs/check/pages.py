"""Check a sitemap against its site, whose pages are judged by the policy that writes ours."""

from collections.abc import Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import structs

from sitemap_ssg import limits
from sitemap_ssg.base import urls
from sitemap_ssg.base.findings import Finding, finding
from sitemap_ssg.base.log import Log, Progress
from sitemap_ssg.base.majority import is_most
from sitemap_ssg.disk.loader import Loader
from sitemap_ssg.errors import NothingToListError
from sitemap_ssg.inputs import Inputs
from sitemap_ssg.jobs.check.children import ExtraSitemaps
from sitemap_ssg.jobs.check.files import Fault, FileCheck, ListedEntry
from sitemap_ssg.model.entry import Entry
from sitemap_ssg.model.fate import Fate, UrlFate
from sitemap_ssg.model.page import Mention, Page, SitemapFacts
from sitemap_ssg.model.published import Published
from sitemap_ssg.model.reasons import Reason, Skipped
from sitemap_ssg.model.site import Site
from sitemap_ssg.policy.addresses import Addresses, Candidate
from sitemap_ssg.policy.decide import decide
from sitemap_ssg.policy.fates import fates_of
from sitemap_ssg.policy.rules import Screen
from sitemap_ssg.policy.spelling import Speller
from sitemap_ssg.publish.as_published import as_published
from sitemap_ssg.publish.run import Run
from sitemap_ssg.settings import Settings
from sitemap_ssg.sitemaps import llms
from sitemap_ssg.sitemaps.llms_links import links_in

if TYPE_CHECKING:
    from sitemap_ssg.finders.crawl.crawler import Crawler
    from sitemap_ssg.web.http import Client

_CODE_OF_REASON = {
    Reason.NOINDEX: "noindex",
    Reason.ROBOTS: "blocked",
    Reason.CANONICAL: "non-canonical",
    Reason.ERROR_PAGE: "not-a-page",
    Reason.NOT_A_PAGE: "not-a-page",
    Reason.DRAFT: "not-a-page",
}
_CODE_OF_FATE = {
    Fate.LOST: "missing",
    Fate.RETIRED: "missing",
    Fate.REDIRECTED: "redirect",
    Fate.BROKEN_REDIRECT: "redirect",
}


def inputs_for(
    settings: Settings, progress: Progress | None = None, folder: Path | None = None
) -> Inputs:
    """Inputs that only judge pages. They add fingerprints, which show untranslated pages."""
    settings = structs.replace(
        settings,
        kind="build",
        lastmod=folder is not None,
        state=None,
        hreflang=False,
        llms_txt=False,  # The site's llms.txt is checked, since no run is about to replace it.
    )
    inputs = Inputs(settings, Loader(progress), folder=folder)
    inputs.wanted = structs.replace(inputs.wanted, images=False, fingerprint=True)
    return inputs


def read_live(
    client: "Client", folder: str, files: FileCheck, settings: Settings, progress: Progress | None
) -> tuple[Site, dict[str, Fault]]:
    """Crawl the listed URLs. Returns the site, and by URL the faults that only a server shows."""
    from sitemap_ssg.finders.crawl.crawler import Crawler
    from sitemap_ssg.finders.crawl.fetcher import Fetcher

    wanted = inputs_for(settings).wanted
    screen_for = partial(Screen, settings=settings, agent=settings.user_agent)
    with Fetcher(client, settings, Log()) as fetcher:
        crawler = Crawler(fetcher, folder, settings, wanted, screen_for, Log(), exact=True)
        for url in files.listed:
            crawler.frontier.add(url, 0, is_in_sitemap=True)
        _add_llms_links(crawler)
        for _ in crawler.visit():
            if progress:
                progress(len(crawler.pages), len(crawler.frontier.links))
    faults = _apply_sitemap(crawler, files) | _server_faults(crawler, files)
    return crawler.finish(), faults


def _apply_sitemap(crawler: "Crawler", files: FileCheck) -> dict[str, Fault]:
    """Add what the sitemap says to the crawled pages, and return the faults of listed twins."""
    paths = {url: path for url in files.listed if (path := crawler.scope.path_of(url)) is not None}
    listed = {url: crawler.pages[path] for url, path in paths.items() if path in crawler.pages}
    # As in a crawl, a page that is both listed and linked is not skipped on a mere guess.
    for url, page in listed.items():
        in_sitemap = files.listed[url]
        entry = Entry("", alternates=in_sitemap.entry.alternates)
        page.sitemaps = SitemapFacts((Mention(entry, in_sitemap.file),))
        is_linked = crawler.frontier.links[paths[url]].is_linked
        page.crawl = structs.replace(page.crawl, is_orphan=not is_linked)
    # If the sitemap lists only one of two identical pages, the other counts as the duplicate.
    chosen = {page.content.digest for page in listed.values() if page.content.has_text}
    for path in crawler.pages.keys() - paths.values():
        page = crawler.pages[path]
        if page.content.digest in chosen and not page.content.canonical:
            page.objection = Reason.DUPLICATE, ""
    return _twins(listed)


def _server_faults(crawler: "Crawler", files: FileCheck) -> dict[str, Fault]:
    """A fault for each listed URL that the server failed to answer, or redirected."""
    scope, failures = crawler.scope, crawler.outages.failures
    faults: dict[str, Fault] = {}
    for url in files.listed:
        path = scope.path_of(url) or ""
        moved = crawler.moved.get(path)
        if path in failures and url.startswith(scope.base):
            faults[url] = "unavailable", failures[path]
        elif moved and moved.replace(scope.folder, scope.base, 1) != url:
            faults[url] = "redirect", f"redirects to {moved}"
    return faults


def _add_llms_links(crawler: "Crawler") -> None:
    """Have the crawl ask for each link in the site's llms.txt, whatever its extension."""
    url = crawler.scope.folder + llms.NAME
    if not crawler.fetcher.allows(url):
        return
    response = crawler.fetcher.file(url, limits.PAGE_BYTES)
    data = response.read()
    if response.problem or "html" in response.content_type:  # A host may give a page for any path.
        return
    crawler.site.llms_links = links_in(data)
    for _, href in crawler.site.llms_links:
        if target := urls.resolve(url, href):
            crawler.frontier.add(target, 1, is_in_sitemap=True)


def _twins(listed: dict[str, Page]) -> dict[str, Fault]:
    """A fault for each listed URL whose page has the same bytes as another listed page."""
    faults: dict[str, Fault] = {}
    first: dict[str, Page] = {}
    for url, page in sorted(listed.items(), key=lambda pair: (pair[0][-1] != "/", len(pair[0]))):
        content = page.content
        if content.has_text and not (content.canonical or content.is_bare_login):
            twin = first.setdefault(content.digest, page)
            if twin is not page:
                faults[url] = "non-canonical", f"the same page as {twin.label}"
    return faults


class Verdicts:
    """Compares what the policy decides about the site's pages with what the sitemap lists."""

    def __init__(
        self, files: FileCheck, site: Site, settings: Settings, extra: ExtraSitemaps | None = None
    ) -> None:
        # Orphans count as pages to list, so that a gap in another tool's sitemap is reported.
        settings = structs.replace(settings, orphans=settings.orphans or files.mark is None)
        scan = _judged(site, settings)
        self.files, self.outcome, self._extra = files, scan.outcome, extra or ExtraSitemaps()
        entries = (listed.entry for listed in files.listed.values())
        self.described = as_published(scan, entries, "the sitemap does not list it")
        """The sitemap that is checked, with the findings about the site's pages."""
        # `allow_lost` lets a URL go, but does not excuse a sitemap that still lists it.
        strict = structs.replace(settings, allow_lost=())
        published = Published(dates=dict.fromkeys(files.listed))
        fates = fates_of(published, scan.outcome.entries, site, scan.outcome, strict)
        self._fates = {fate.url: fate for fate in fates}
        self._site, self._addresses = site, Addresses(site)
        self._speller = Speller(site, settings, self._addresses)
        pages = self.outcome.pages
        self._skipped = {
            _key(page): skipped
            for skipped in self.outcome.skipped
            if (page := pages.get((skipped.url, skipped.source)))
        }
        self._would_list = {
            url: page
            for url, provenance in self.outcome.provenance.items()
            if (page := pages.get((url, provenance.label)))
        }
        self._own_urls = {_key(page): url for url, page in self._would_list.items()}

    def page_at(self, url: str) -> Page | None:
        """The page that a listed URL leads to."""
        reached = self._addresses.visit(url)
        return self._would_list.get(url) or (reached.page if reached else None)

    def own_url(self, page: Page) -> str | None:
        """Where we would list the page, if at all."""
        return self._own_urls.get(_key(page))

    def findings(self, faults: dict[str, Fault]) -> Iterator[Finding]:
        """What the site shows to be wrong with the sitemap, and the pages that it lacks."""
        unlisted = dict(self._would_list)
        for url, listed in self.files.listed.items():
            if (page := self.page_at(url)) is None:
                continue
            own_url = self.own_url(page)
            unlisted.pop(own_url or "", None)
            if url in faults:
                yield listed.finding(*faults[url])
            elif fault := self._fault(url, page):
                yield listed.finding(*fault)
            yield from _untranslated(listed, page, self._addresses)
        # A plugin knew of drafts and opt-outs that the HTML does not show, so it may have gaps.
        if self.files.listed and not (self.files.mark and self.files.mark.plugin):
            for url, page in unlisted.items():
                if not (page.has_no_file or self._may_be_in_extra_sitemap(url)):
                    yield finding("unlisted", self._file_of(page), url=url)
        yield from self.described.log.findings

    def _fault(self, url: str, page: Page) -> Fault | None:
        """What is wrong with listing `url`. Its fate says whether it answers with a page at all."""
        skipped, fate = self._skipped.get(_key(page)), self._fates.get(url)
        is_soft_404 = skipped and skipped.reason is Reason.ERROR_PAGE and self._site.is_crawl
        if fate and fate.fate in _CODE_OF_FATE and not is_soft_404:
            return _CODE_OF_FATE[fate.fate], _evidence(fate)
        if skipped:
            return _objection(skipped, page, self._site)
        own_url = self.own_url(page)
        return self._spelling_fault(url, own_url, page) if own_url else None

    def _may_be_in_extra_sitemap(self, url: str) -> bool:
        """Whether an extra sitemap lists the page, or an unreadable one in its folder may."""
        return url in self._in_extra_sitemaps or any(
            url.startswith(urls.folder_of(child.url)) for child in self._extra.failed
        )

    @cached_property
    def _in_extra_sitemaps(self) -> set[str | None]:
        return {self.own_url(page) for page in map(self.page_at, self._extra.listed) if page}

    def _spelling_fault(self, url: str, own_url: str, page: Page) -> Fault | None:
        if urls.decoded(url) == urls.decoded(own_url):
            return None
        path = (self._addresses.inside(url) or "").partition("?")[0]
        served = self._speller.as_the_host_serves_it(Candidate(page, path, url))
        if urls.decoded(served) != urls.decoded(path):
            return "redirect", f"the host redirects it to {self._site.base_url}{served}"
        canonical = page.content.canonical and self._addresses.target(page, page.content.canonical)
        if canonical == own_url:
            return "non-canonical", f"its canonical link names {own_url}"
        return None

    def _file_of(self, page: Page) -> str:
        return str(self._site.folder / page.label) if self._site.folder else page.label


def _key(page: Page) -> tuple[str, str]:
    """Identifies a page. Two files may share a URL, and URLs with no file share a label."""
    return page.url, page.label


def _judged(site: Site, settings: Settings) -> Run:
    log = Log()
    try:
        return Run(site, decide(site, settings, log), log)
    except NothingToListError:
        # Every canonical link names another site. Unless most are faulty, the base URL is wrong.
        outcome = decide(site, structs.replace(settings, canonical_only=False), log)
        faulty = sum(len(fault.pages) for fault in log.findings if fault.code == "bad-canonical")
        if not is_most(faulty, sum(bool(page.content.canonical) for page in site.pages)):
            raise
        return Run(site, outcome, log)


def _evidence(fate: UrlFate) -> str:
    return f"it leads to {fate.to}: {fate.detail}" if fate.to else fate.detail


def _objection(skipped: Skipped, page: Page, site: Site) -> Fault | None:
    # Engines index plain text too.
    if page.is_document and skipped.reason is Reason.NOT_A_PAGE:
        return None
    # A server may show its login in place of any page.
    if site.is_crawl and skipped.reason is Reason.UTILITY and page.content.is_login:
        return "not-a-page", skipped.detail
    path = skipped.url.removeprefix(site.base_url)
    if skipped.reason is Reason.UTILITY and site.closed_by(path, page):
        return "not-a-page", skipped.detail
    code = _CODE_OF_REASON.get(skipped.reason)
    return (code, skipped.detail) if code else None


def _untranslated(listed: ListedEntry, page: Page, addresses: Addresses) -> Iterator[Finding]:
    """A finding for each hreflang link to another language whose page has the very same text."""
    versions = [
        (link, target.page)
        for link in listed.entry.alternates
        if link.hreflang != "x-default"
        and (target := addresses.locate(urls.normalise(link.href) or ""))
    ]
    own_languages = {link.hreflang[:2] for link, version in versions if version is page}
    if not (own_languages and page.content.text_digest):
        return
    # A version that the page's own HTML names is fine: Google advises it for a translated theme.
    declared = {addresses.follow(page, href) for _, href in page.content.alternates}
    vouched = {target.page.label for target in declared if target}
    for link, version in versions:
        is_same = version.content.text_digest == page.content.text_digest
        if is_same and link.hreflang[:2] not in own_languages and version.label not in vouched:
            yield listed.finding("hreflang-untranslated", f"{link.href} as {link.hreflang}")
