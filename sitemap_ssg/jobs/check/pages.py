"""A sitemap beside the site that it describes, judged by the policy that writes ours."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import structs

from sitemap_ssg import evidence
from sitemap_ssg.base import urls
from sitemap_ssg.base.log import Log, Progress
from sitemap_ssg.disk.loader import Loader
from sitemap_ssg.evidence.inputs import Inputs
from sitemap_ssg.jobs.check.files import Fault, FileCheck, Listed
from sitemap_ssg.jobs.check.findings import Finding, finding
from sitemap_ssg.jobs.scan import read_folder
from sitemap_ssg.model.entry import Reason, Skipped
from sitemap_ssg.model.page import Page
from sitemap_ssg.model.site import Site
from sitemap_ssg.policy.addresses import Addresses
from sitemap_ssg.policy.decide import decide
from sitemap_ssg.policy.rules import Screen
from sitemap_ssg.settings import Settings

if TYPE_CHECKING:
    from sitemap_ssg.web.http import Client

_CODE_OF = {
    Reason.NOINDEX: "noindex",
    Reason.ROBOTS: "blocked",
    Reason.CANONICAL: "non-canonical",
    Reason.REDIRECT: "redirect",
    Reason.OFF_SITE: "redirect",
    Reason.HTTP_ERROR: "missing",
    Reason.MISSING: "missing",
    Reason.ERROR_PAGE: "not-a-page",
    Reason.NOT_A_PAGE: "not-a-page",
    Reason.DRAFT: "not-a-page",
}


def _inputs(
    settings: Settings, progress: Progress | None = None, folder: Path | None = None
) -> Inputs:
    """For judging pages only: no entry is written, and fingerprints show what is untranslated."""
    settings = structs.replace(settings, kind="build", lastmod=False, hreflang=False)
    inputs = Inputs(settings, Loader(progress), folder=folder)
    inputs.wanted = structs.replace(inputs.wanted, images=False, fingerprint=True)
    return inputs


def read_built(folder: Path, settings: Settings, progress: Progress | None) -> Site:
    """The built site in `folder`, with all that is known of its pages."""
    inputs = _inputs(settings, progress, folder)
    site = read_folder(folder, inputs)
    evidence.gather(site, inputs)
    return site


def read_live(
    client: "Client", folder: str, files: FileCheck, settings: Settings, progress: Progress | None
) -> tuple[Site, dict[str, Fault]]:
    """The site, and by listed URL what only its server can show."""
    from sitemap_ssg.sources.crawl.crawler import Crawler
    from sitemap_ssg.sources.crawl.fetcher import Fetcher

    wanted = _inputs(settings).wanted
    screen_for = partial(Screen, settings=settings, agent=settings.user_agent)
    with Fetcher(client, settings, Log()) as fetcher:
        crawler = Crawler(fetcher, folder, settings, wanted, screen_for, Log(), exact=True)
        for url in files.listed:
            crawler.frontier.add(url, 0, is_in_sitemap=True)
        for _ in crawler.visit():
            if progress:
                progress(len(crawler.pages), len(crawler.frontier.links))
    scope, failures = crawler.scope, crawler.outages.failures
    paths = {url: path for url in files.listed if (path := scope.path_of(url)) is not None}
    listed = {url: crawler.pages[path] for url, path in paths.items() if path in crawler.pages}
    faults = _lookalikes(listed, scope.folder)
    # Of a listed page and a twin that is not listed, the sitemap has made its choice.
    chosen = {page.content.digest for page in listed.values() if page.content.has_text}
    for path in crawler.pages.keys() - paths.values():
        page = crawler.pages[path]
        if page.content.digest in chosen and not page.content.canonical:
            crawler.pages[path] = structs.replace(page, objection=(Reason.DUPLICATE, ""))
    for url in files.listed:
        path = scope.path_of(url) or ""
        if path in failures and url.startswith(scope.base):
            faults[url] = "unavailable", failures[path]
        elif (moved := crawler.moved.get(path)) and moved.replace(
            scope.folder, scope.base, 1
        ) != url:
            faults[url] = "redirect", f"redirects to {moved}"
    return crawler.finish(), faults


def _lookalikes(listed: dict[str, Page], home: str) -> dict[str, Fault]:
    """The listed URLs that are login forms, or twins of another listed one."""
    faults: dict[str, Fault] = {}
    first: dict[str, Page] = {}
    for url, page in sorted(listed.items(), key=lambda pair: (pair[0][-1] != "/", len(pair[0]))):
        content = page.content
        if content.is_login and page.source != home:
            faults[url] = "not-a-page", "only a password form"
        elif content.has_text and not content.canonical:
            twin = first.setdefault(content.digest, page)
            if twin is not page:
                faults[url] = "non-canonical", f"the same page as {twin.source}"
    return faults


def compare(
    files: FileCheck, site: Site, settings: Settings, faults: dict[str, Fault]
) -> list[Finding]:
    """What the site shows to be wrong with the sitemap, and the pages that it lacks."""
    # That another tool's sitemap leaves a page out is the very thing to report.
    settings = structs.replace(
        _inputs(settings).settings, orphans=settings.orphans or files.mark is None
    )
    outcome, addresses = decide(site, settings, Log()), Addresses(site)
    skipped = {one.source: one for one in outcome.skipped}
    unlisted = {
        origin.source: url
        for url, origin in outcome.provenance.items()
        if origin.source != "extra_urls"
    }
    own_url = dict(unlisted)
    ours = {own_url[page.source]: page for page in site.pages if page.source in own_url}
    findings = []
    for url, listed in files.listed.items():
        found = addresses.locate(url) or addresses.locate(url.partition("?")[0])
        if page := ours.get(url) or (found and found.page):
            unlisted.pop(page.source, None)
            if url in faults:
                findings.append(listed.finding(*faults[url]))
            elif page.source in skipped:
                findings += _objection(listed, skipped[page.source], page)
            elif (
                page.content.canonical
                and not files.mark
                and _is_other_spelling(url, own_url[page.source], page, addresses)
            ):
                findings.append(
                    listed.finding(
                        "non-canonical", f"its canonical link names {own_url[page.source]}"
                    )
                )
            findings += _untranslated(listed, page, addresses)
        elif url not in outcome.entries and _is_missing_file(addresses.inside(url), site.folder):
            findings.append(listed.finding("missing", f"no such file in {site.folder}"))
    # A plugin knew of drafts and opt-outs that the HTML does not show, so its gaps are no faults.
    if files.listed and not (files.mark and files.mark.plugin):
        findings += (
            finding("unlisted", str(site.folder / source) if site.folder else source, url=url)
            for source, url in unlisted.items()
        )
    return findings


def _is_missing_file(path: str | None, folder: Path | None) -> bool:
    return bool(
        folder
        and path is not None
        and not os.path.isfile(folder / urls.decoded(path.partition("?")[0]))
    )


def _objection(listed: Listed, skipped: Skipped, page: Page) -> Iterator[Finding]:
    is_other_file = (
        page.is_document and skipped.reason is Reason.NOT_A_PAGE
    )  # Engines index plain text too.
    if skipped.reason in _CODE_OF and not is_other_file:
        yield listed.finding(_CODE_OF[skipped.reason], skipped.detail)


def _is_other_spelling(url: str, own_url: str, page: Page, addresses: Addresses) -> bool:
    canonical = addresses.target(page, page.content.canonical)
    return canonical == own_url and urls.decoded(url) != urls.decoded(own_url)


def _untranslated(listed: Listed, page: Page, addresses: Addresses) -> Iterator[Finding]:
    located = [
        (other, addresses.locate(urls.normalise(other.href) or ""))
        for other in listed.entry.alternates
    ]
    versions = [
        (other, found.page) for other, found in located if found and other.hreflang != "x-default"
    ]
    own = {other.hreflang[:2] for other, version in versions if version is page}
    for other, version in versions:
        is_same = (
            page.content.text_digest and version.content.text_digest == page.content.text_digest
        )
        if own and other.hreflang[:2] not in own and is_same:
            yield listed.finding("hreflang-untranslated", f"{other.href} as {other.hreflang}")
