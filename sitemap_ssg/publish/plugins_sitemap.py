"""A plugin's sitemap that a scan leaves in place, told as a run."""

from msgspec import structs

from sitemap_ssg.base import urls
from sitemap_ssg.base.log import Log
from sitemap_ssg.model.outcome import Outcome, Provenance
from sitemap_ssg.model.reasons import Reason, Skipped
from sitemap_ssg.publish.run import Run
from sitemap_ssg.sitemaps.existing import Existing


def as_published(scan: Run, sitemap: Existing, plugin: str) -> Run:
    """The entries and dates are the sitemap's. The scan adds titles, files and reasons."""
    outcome = Outcome(pages=dict(scan.outcome.pages))
    would_list = [
        Skipped(url, found.source, Reason.EXCLUDED, f"the {plugin} plugin left it out")
        for url, found in scan.outcome.provenance.items()
    ]
    seen = [*scan.outcome.skipped, *would_list]
    # The plugin may spell addresses in another style.
    by_address = {urls.styled(one.url, "bare"): one for one in seen}
    by_url = {one.url: one for one in seen}
    listed = set()
    for entry in sitemap.entries:
        url = urls.normalise(entry.url) or entry.url
        if entry.news and url in outcome.entries:
            continue  # A news file repeats a URL, without its date.
        same = by_url.get(url) or by_address.get(urls.styled(url, "bare"))
        page = scan.page(same or entry)
        listed.add(same)
        outcome.entries[url] = structs.replace(entry, url=url, title=page.content.title)
        outcome.provenance[url] = Provenance(page.source, "sitemap" if entry.lastmod else None)
        outcome.pages[url, page.source] = page
    outcome.skipped = [one for one in seen if one not in listed]
    return structs.replace(scan, outcome=outcome, log=Log())
