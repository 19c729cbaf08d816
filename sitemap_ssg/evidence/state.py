"""What the state file remembers, and each page's fingerprint to compare with it."""

import re
from hashlib import blake2b

from msgspec import structs

from sitemap_ssg.base import urls
from sitemap_ssg.errors import SitemapError
from sitemap_ssg.evidence.inputs import Inputs
from sitemap_ssg.model.page import Page
from sitemap_ssg.model.page_index import PageIndex
from sitemap_ssg.model.site import Site
from sitemap_ssg.model.state import Record, State

# What bundlers and image pipelines put in a name: `a-3f9c2d1e`, `a-Bx3k9ZqA`, `a_hu5e1f_800x0`.
_ASSET_HASH = re.compile(r"(^|[-_])(hu_?[0-9a-f]{4}\w*|[0-9a-f]{7,}|(?=.*[A-Z\d])[\w-]{8})$")


def add(site: Site, inputs: Inputs) -> None:
    """Give the site its state file, and each page that was read its fingerprint."""
    state = inputs.state
    if state is None:
        return
    # The two kinds have different fingerprints, so every page would seem changed.
    if not state.is_new and state.of_sources != site.is_sources:
        kind = "a source tree" if state.of_sources else "built pages"
        raise SitemapError(f"{inputs.settings.state} is the state of {kind}; name another file")
    index = PageIndex(site)
    site.pages = [
        structs.replace(page, fingerprint=_fingerprint(page, index))
        if page.content.text_digest
        else page
        for page in site.pages
    ]
    site.state = _upgraded(state, site) if state.version == 1 else state


def _fingerprint(page: Page, index: PageIndex) -> str:
    names = (
        _name(index.target(page, href), index) for href in page.content.targets if href[:1] != "#"
    )
    described = "\n".join([page.content.text_digest, *names])
    return blake2b(described.encode(errors="replace"), digest_size=8).hexdigest()


def _name(url: str | None, index: PageIndex) -> str:
    """What is linked or embedded, without what changes with the base URL, the style or a build."""
    if url is None:
        return ""
    url = url.partition("?")[0]
    path = index.inside(url)
    name = urls.file_name(
        urls.styled(url[len(urls.origin(url)) :] if path is None else path, "bare")
    )
    is_asset = re.search(r"\.[a-z]\w*$", name, re.I)
    return _ASSET_HASH.sub("", name.partition(".")[0]) if is_asset else name


def _upgraded(state: State, site: Site) -> State:
    """Format 1 had other fingerprints. A page that still has its old one gets the new one."""
    pages = {site.path_of(page): page for page in site.pages if page.fingerprint}
    records = {}
    for path, record in state.records.items():
        if path not in pages:  # Its old fingerprint would make it seem changed when it is back.
            record = Record("", record.lastmod)
        elif record.fingerprint in pages[path].content.fingerprints_v1:
            record = Record(pages[path].fingerprint, record.lastmod)
        records[path] = record
    return structs.replace(state, records=records)
