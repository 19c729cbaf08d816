"""Describe an existing sitemap as a `Run`, to report on a plugin's sitemap or a checked one."""

from collections.abc import Iterable

from msgspec import structs

from sitemap_ssg.base import urls
from sitemap_ssg.base.log import Log
from sitemap_ssg.model.entry import Entry
from sitemap_ssg.model.outcome import Outcome, Provenance
from sitemap_ssg.model.reasons import Reason, Skipped
from sitemap_ssg.publish.run import Run


def as_published(scan: Run, entries: Iterable[Entry], why_absent: str) -> Run:
    """A run with the sitemap's `entries`, and the scan's titles, files, reasons and findings.

    `why_absent` is the detail for a page that the scan would list, and that the sitemap lacks.
    """
    outcome = Outcome(pages=dict(scan.outcome.pages))
    would_list = [
        Skipped(url, provenance.label, Reason.EXCLUDED, why_absent)
        for url, provenance in scan.outcome.provenance.items()
    ]
    candidates = [*scan.outcome.skipped, *would_list]
    # The sitemap may use another URL style than the scan, such as /a.html for /a.
    by_address = {urls.styled(candidate.url, "bare"): candidate for candidate in candidates}
    by_url = {candidate.url: candidate for candidate in candidates}
    listed, dated = set(), set()
    for entry in entries:
        url = urls.normalise(entry.url) or entry.url
        if entry.news and url in outcome.entries:
            continue  # A news file repeats a URL, without its date.
        same = by_url.get(url) or by_address.get(urls.styled(url, "bare"))
        page = scan.page(same or entry)
        listed.add(same)
        if same and entry.lastmod:
            dated.add(same.url)
        outcome.entries[url] = structs.replace(entry, url=url, title=page.content.title)
        outcome.provenance[url] = Provenance(page.label, "sitemap" if entry.lastmod else None)
        outcome.pages[url, page.label] = page
    outcome.skipped = [candidate for candidate in candidates if candidate not in listed]
    return structs.replace(scan, outcome=outcome, log=_findings_of(scan, dated))


def _findings_of(scan: Run, dated: set[str]) -> Log:
    """The scan's findings, less those that hold only for the sitemap that it would write."""
    log = Log()
    for finding in scan.log.findings:
        for page in finding.pages:
            is_dated_after_all = finding.code == "no-history" and page.url in dated
            if finding.code != "missing" and not is_dated_after_all:
                log.find(finding.code, page, finding.cause)
    return log
