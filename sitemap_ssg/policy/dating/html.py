"""The dates that a page's HTML gives of that page, and not of its blog or of what it lists."""

from sitemap_ssg.base import urls
from sitemap_ssg.model.page import Page


def dates_of(page: Page) -> tuple[str, str]:
    """When the page was modified and published, as written."""
    content = page.content
    modified, published = content.modified, content.published
    nodes = [node for node in content.dated_nodes if not node.url or _is_this_page(node.url, page)]
    # A page with several articles that name no URL is a listing, and their dates are not its own.
    if len([node for node in nodes if node.is_article and not node.url]) > 1:
        nodes = [node for node in nodes if node.url or not node.is_article]
    for node in nodes:
        modified, published = modified or node.modified, published or node.published
    return modified, published


def _is_this_page(written: str, page: Page) -> bool:
    url = urls.resolve(page.url, written)
    canonical = urls.resolve(page.url, page.content.canonical)
    if url in (None, page.url, canonical):
        return url is not None
    own, named = (
        urls.styled(one[len(urls.origin(one)) :], "bare") for one in (page.url, url or "")
    )
    if urls.origin(url or "") == urls.origin(page.url):
        return own == named
    # The site may have been built for another host, and for a folder on it.
    return own == named or (bool(own and named) and (own.endswith(named) or named.endswith(own)))
