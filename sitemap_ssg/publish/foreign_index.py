"""An index that someone else wrote may lead to pages that we know nothing of."""

from sitemap_ssg.base import urls
from sitemap_ssg.base.log import some
from sitemap_ssg.errors import SitemapError
from sitemap_ssg.model.page_index import PageIndex
from sitemap_ssg.publish.run import Run
from sitemap_ssg.sitemaps.existing import Existing


def unseen_children(index: Existing, run: Run, folder_url: str | None) -> list[str]:
    """The sitemaps that `index` names and that have pages which this run did not see."""
    from sitemap_ssg.sitemaps.walk import LOCAL_ROOT

    if index.is_damaged:
        return ["sitemaps that cannot be told, as it is damaged"]
    pages = PageIndex(run.site)

    def was_seen(url: str) -> bool:
        return url in run.outcome.entries or pages.position(url) is not None

    unseen = list(index.unread)
    for part in index.parts:
        # A file here may share its name with one on another site.
        is_here = (
            not folder_url
            or part.url.startswith(LOCAL_ROOT)
            or urls.below(folder_url, part.url) is not None
        )
        listed = (urls.normalise(entry.url) or entry.url for entry in part.entries)
        if not all(is_here and was_seen(url) for url in listed):
            unseen.append(part.url)
    return unseen


def check_replaceable(
    existing: Existing, run: Run, folder_url: str | None, extra_sitemaps: list[str]
) -> None:
    """Raise if it is someone else's index, and replacing it would take pages from engines."""
    if existing.mark or not existing.is_index:
        return
    unseen = unseen_children(existing, run, folder_url)
    if lost := [url for url in unseen if urls.normalise(url) not in extra_sitemaps]:
        raise SitemapError(
            f"{existing.path} is someone else's index, and this run did not see the pages of "
            f"{some(lost)}; to keep them, add them to extra_sitemaps in the config, "
            "or pass --force to drop them"
        )
