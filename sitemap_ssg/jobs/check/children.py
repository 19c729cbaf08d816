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
from sitemap_ssg.sitemaps.walk import Child, FailedSitemap, Walk, may_be_empty


class ExtraSitemaps(Struct):
    """What was read of them."""

    listed: set[str] = set()
    failed: list[FailedSitemap] = []


def read_extra_sitemaps(walk: Walk, site: Site, folder: Path) -> ExtraSitemaps:
    """Those that the `walk` has passed over, and has not come to in another way."""
    found = ExtraSitemaps()
    for child in walk.passed_over:
        url = urls.in_full(child.url, site.base_url)
        file = urls.decoded(urls.below(site.base_url, url) or "")
        if file not in site.files or walk.has_read(str(folder / file)):
            continue
        try:
            found.listed.update(_urls_in(folder / file, site, found.failed))
        except SitemapError as error:
            found.failed.append(_failure(child, str(error)))
    return found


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


def _failure(child: Child, reason: str) -> FailedSitemap:
    return FailedSitemap(urls.redact(child.url), reason, child.index, child.line)
