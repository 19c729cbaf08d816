"""What the state file remembers, and each page's fingerprint to compare with it."""

from hashlib import blake2b

from msgspec import structs

from sitemap_ssg.base import urls
from sitemap_ssg.base.credentials import redact
from sitemap_ssg.errors import SitemapError
from sitemap_ssg.inputs import Inputs
from sitemap_ssg.model.page import Page
from sitemap_ssg.model.page_index import PageIndex
from sitemap_ssg.model.site import Site
from sitemap_ssg.model.state import PageRecord, State


def add(site: Site, inputs: Inputs) -> None:
    """Give the site its state file, and each page that was read its fingerprint."""
    name = inputs.settings.state
    if not (name and inputs.settings.lastmod):
        return
    state = inputs.state
    if state is None:
        from sitemap_ssg.evidence import published_state

        site.state_path = published_state.place_in(site, name)
        state = published_state.fetch(name, site, inputs)
    # Sources and built pages have different fingerprints, so every page would seem changed.
    if not state.is_new and state.of_sources != site.is_sources:
        kind = "a source tree" if state.of_sources else "built pages"
        raise SitemapError(f"{redact(name)} is the state of {kind}; name another file")
    index = PageIndex(site)
    for page in site.pages:
        if page.content.text_digest:
            page.fingerprint = fingerprint_of(page, index)
    site.state = _upgraded(state, site) if state.version == 1 else state


def fingerprint_of(page: Page, index: PageIndex) -> str:
    """A hash of the page's main text and of what that links to."""
    names = (
        _name(index.target(page, href), index) for href in page.content.targets if href[:1] != "#"
    )
    described = "\n".join([page.content.text_digest, *names])
    return blake2b(described.encode(errors="replace"), digest_size=8).hexdigest()


def _name(url: str | None, index: PageIndex) -> str:
    # The base is cut off first, or a link to the home page would be named after its last folder.
    path = url and index.inside(url)
    return urls.lasting_name((url or "") if path is None else path)


def _upgraded(state: State, site: Site) -> State:
    """A state of format 1, with today's fingerprint for each page that has not changed since."""
    pages = {site.path_of(page): page for page in site.pages if page.fingerprint}
    records = {}
    for path, record in state.records.items():
        # An old fingerprint that cannot be compared now would make the page seem changed later.
        if path not in pages or not pages[path].content.fingerprints_v1:
            record = PageRecord("", record.lastmod)
        elif record.fingerprint in pages[path].content.fingerprints_v1:
            record = PageRecord(pages[path].fingerprint, record.lastmod)
        records[path] = record
    return structs.replace(state, records=records)
