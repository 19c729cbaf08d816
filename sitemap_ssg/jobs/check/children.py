"""The `extra_sitemaps` that our index names, where their files are in the built folder.

Another tool wrote their entries, which may be for pages that are built elsewhere. So such a
sitemap only has to be readable.
"""

from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from sitemap_ssg.base import urls
from sitemap_ssg.base.credentials import redact
from sitemap_ssg.base.log import Log
from sitemap_ssg.errors import SitemapError
from sitemap_ssg.model.site import Site
from sitemap_ssg.settings import Settings
from sitemap_ssg.sitemaps.walk import FailedSitemap, Walk, may_be_empty


class ExtraSitemaps(Struct):
    """The URLs that the extra sitemaps list, and the sitemaps that could not be read."""

    listed: set[str] = set()
    failed: list[FailedSitemap] = []


def read_extra_sitemaps(walk: Walk, site: Site, folder: Path) -> ExtraSitemaps:
    """Read the extra sitemaps that the `walk` passed over, unless it has read them since."""
    extra = ExtraSitemaps()
    for child in walk.passed_over:
        url = urls.in_full(child.url, site.base_url)
        file = urls.decoded(urls.below(site.base_url, url) or "")
        if file not in site.files or walk.has_read(str(folder / file)):
            continue
        try:
            extra.listed.update(_urls_in(folder / file, site, extra.failed))
        except SitemapError as error:
            failure = FailedSitemap(redact(child.url), str(error), child.index, child.line)
            extra.failed.append(failure)
    return extra


def _urls_in(path: Path, site: Site, failed: list[FailedSitemap]) -> Iterator[str]:
    is_empty = True
    with Walk(path, Settings(), Log(), follow=True) as walk:
        for item in walk.entries():
            is_empty = False
            if isinstance(item, FailedSitemap):
                failed.append(item)
            else:
                yield urls.in_full(item.url, site.base_url)
    if is_empty and not may_be_empty(path.name):
        raise SitemapError(f"{path} lists no URL")
