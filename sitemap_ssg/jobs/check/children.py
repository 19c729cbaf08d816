"""The sitemaps that our index only names, as `extra_sitemaps` asks, where they lie in the folder.

Their entries are another tool's, and may be for pages that are built elsewhere. So such a sitemap
only has to be readable.
"""

from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from sitemap_ssg.base import urls
from sitemap_ssg.base.log import Log
from sitemap_ssg.errors import SitemapError
from sitemap_ssg.model.site import Site
from sitemap_ssg.settings import Settings
from sitemap_ssg.sitemaps.walk import FailedSitemap, Walk, may_be_empty


class ExtraSitemaps(Struct):
    """What was read of them."""

    listed: set[str] = set()
    failed: list[FailedSitemap] = []


def read_extra_sitemaps(walk: Walk, site: Site, folder: Path) -> ExtraSitemaps:
    """Those that the `walk` has passed over, and has not come to in another way."""
    extra = ExtraSitemaps()
    for child in walk.passed_over:
        url = urls.in_full(child.url, site.base_url)
        file = urls.decoded(urls.below(site.base_url, url) or "")
        if file not in site.files or walk.has_read(str(folder / file)):
            continue
        try:
            extra.listed.update(_urls_in(folder / file, site, extra.failed))
        except SitemapError as error:
            failure = FailedSitemap(urls.redact(child.url), str(error), child.index, child.line)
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
