"""Run a site's pages through the rules."""

from msgspec import structs

from sitemap_ssg.base.log import Log, some
from sitemap_ssg.errors import SitemapError
from sitemap_ssg.extract.headers import with_headers
from sitemap_ssg.model.entry import Entry
from sitemap_ssg.model.outcome import Outcome, Provenance
from sitemap_ssg.model.page import Page
from sitemap_ssg.model.reasons import Skipped
from sitemap_ssg.model.site import Site
from sitemap_ssg.policy import hreflang
from sitemap_ssg.policy.addresses import Addresses, Candidate
from sitemap_ssg.policy.advice import advise
from sitemap_ssg.policy.audit import audit
from sitemap_ssg.policy.canonical import check_base, read_canonical, read_canonicals
from sitemap_ssg.policy.dating.context import Dated, Dating
from sitemap_ssg.policy.dating.next_state import NextState
from sitemap_ssg.policy.dating.table import date_of, date_pages
from sitemap_ssg.policy.declared import add_extra_urls
from sitemap_ssg.policy.entries import EntryMaker
from sitemap_ssg.policy.rules import Context, first_objection
from sitemap_ssg.policy.spelling import Speller
from sitemap_ssg.policy.whole_site import WHOLE_SITE_RULES, standing
from sitemap_ssg.policy.withheld import withheld_tokens
from sitemap_ssg.settings import Settings
from sitemap_ssg.sitemaps import taken


def decide(site: Site, settings: Settings, log: Log) -> Outcome:
    """List or skip every page of `site`, exactly once."""
    context = Context.of(site, settings)
    addresses = context.addresses
    read_canonicals(addresses)
    speller = Speller(site, settings, addresses)
    for candidate in addresses.candidates:
        _judge(candidate, context, speller)
    _check_readable(addresses)
    check_base(addresses)
    for rule in WHOLE_SITE_RULES:
        rule(context)
    advise(context, log)
    outcome = Outcome(withheld=withheld_tokens(context))
    _admit_extra_urls(context)
    for candidate in addresses.candidates:
        if candidate.objection:
            outcome.skipped.append(
                Skipped(candidate.url, candidate.page.label, *candidate.objection)
            )
    outcome.pages = {(one.url, one.page.label): one.page for one in addresses.candidates}
    _list(list(standing(addresses)), context, outcome, log)
    add_extra_urls(outcome, site.base_url, context.selection, settings)
    audit(context, outcome, log)
    return outcome


class Preview:
    """For a crawl under way: the entry that a page will get, as far as the page alone can tell."""

    def __init__(self, site: Site, settings: Settings) -> None:
        self._context = Context.of(structs.replace(site, pages=[]), settings)
        self._log = Log()  # Thrown away, since `decide` will log the same.
        self._maker = EntryMaker(self._context, self._log)
        self._speller = Speller(site, settings, self._context.addresses)
        self._dating = Dating(site, [], self._context.addresses, self._log)
        self._digests: set[str] = set()

    def entry(self, page: Page) -> Entry | None:
        """The entry of the page that was just found, or None if it is not known to be listed."""
        addresses, settings = self._context.addresses, self._context.settings
        addresses.add(page)
        candidate = addresses.candidates[-1]
        read_canonical(candidate, addresses)
        _judge(candidate, self._context, self._speller)
        # A canonical link that names no page so far may name one that the crawl has yet to find.
        is_undecided = page.is_document or (candidate.broken_canonical and settings.canonical_only)
        if candidate.objection or is_undecided:
            return None
        if (
            page.content.has_text and page.content.digest in self._digests
        ):  # A copy of an earlier page.
            return None
        self._digests.add(page.content.digest)
        # Whether a header's date is a deploy's can be told only from all pages.
        page = structs.replace(page, crawl=structs.replace(page.crawl, last_modified=None))
        lastmod = date_of(page, self._dating).lastmod if settings.lastmod else None
        return self._maker.entry(candidate, lastmod)


def _judge(candidate: Candidate, context: Context, speller: Speller) -> None:
    """Settle the candidate's address, add the host's headers for it, and ask the rules."""
    if not candidate.page.objection:
        speller.spell(candidate)
        site = context.site
        if site.hosting.candidates and (
            headers := site.hosting.headers(site.on_host(candidate.path))
        ):
            content = candidate.page.content
            candidate.page = structs.replace(candidate.page, content=with_headers(content, headers))
            if not content.canonical:
                read_canonical(candidate, context.addresses)
    candidate.objection = first_objection(candidate, context)


def _admit_extra_urls(context: Context) -> None:
    """List each skipped page that `extra_urls` names as any other, with its date and images."""
    named = {entry.url for entry in context.settings.extra_entries(context.site.base_url)}
    if named:
        named.difference_update(candidate.url for candidate in standing(context.addresses))
        for candidate in context.addresses.candidates:
            if candidate.url in named and candidate.page.content.has_text:
                candidate.objection = None
                named.remove(candidate.url)  # Two files may have one URL.


def _check_readable(addresses: Addresses) -> None:
    """Fail on a page that could not be read: it may be noindex, or the only link to others."""
    pages = (candidate.page for candidate in standing(addresses))
    if unreadable := [
        f"{page.label} ({page.content.unreadable})" for page in pages if page.content.unreadable
    ]:
        raise SitemapError(f"cannot read {some(unreadable)}; mend that, or skip it with --exclude")


def _list(listed: list[Candidate], context: Context, outcome: Outcome, log: Log) -> None:
    """Make an entry of each candidate that no rule has objected to."""
    site, settings = context.site, context.settings
    state = NextState(site.state, site) if site.state else None
    dated = date_pages(listed, site, context.addresses, state, log) if settings.lastmod else {}
    alternates = hreflang.alternates(listed, context, outcome, log) if settings.hreflang else {}
    maker = EntryMaker(context, log)
    for candidate in listed:
        page, url = candidate.page, candidate.url
        lastmod, why, rule = dated.get(candidate, Dated())
        entry = outcome.entries[url] = maker.entry(candidate, lastmod, alternates.get(url, ()))
        outcome.provenance[url] = Provenance(page.label, rule, why, page.crawl.is_orphan)
        inherited = candidate.taken if page.crawl.taken_before is None else page.crawl.taken_before
        fields = [name for name in inherited if getattr(entry, name) not in (None, ())]
        if fields and (site.is_unknown_build or site.is_crawl):
            outcome.taken[url] = taken.record(site.file_of(page), page.content.digest, fields)
        if page.generator.theme_reads_sitemap:
            outcome.themed.add(url)
        for warning in page.content.warnings:
            log.warn(warning, page.label)
    outcome.state = state.finished(log) if state else None
