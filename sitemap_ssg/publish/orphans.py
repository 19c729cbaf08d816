"""The listed pages that no page links to. This reads every link, so only a report asks."""

from collections.abc import Iterator

from sitemap_ssg.base import urls
from sitemap_ssg.model.page import Page
from sitemap_ssg.model.page_index import PageIndex
from sitemap_ssg.publish.run import Run


def orphans_of(run: Run) -> list[str]:
    """The orphans' URLs, sorted. The home page needs no link to it."""
    # A source tree does not show the theme's menus, so its links are not all known.
    if run.site.is_sources or not run.site.pages:
        return []
    pages = run.site.pages
    index = PageIndex(run.site)
    home = index.position(run.site.base_url)
    unlinked = {
        position: url
        for url in run.outcome.entries
        if (position := index.position(url)) is not None
        and position != home
        and not pages[position].has_no_file
    }
    for linking, url in _links(pages, index):
        if not unlinked:
            break
        target = index.served(url)
        if target is not None and target != linking:
            unlinked.pop(target, None)
    return sorted(unlinked.values())


def _links(pages: list[Page], index: PageIndex) -> Iterator[tuple[int, str]]:
    """Each page's position with each URL that it links to. Repeated menu links are left out."""
    above, seen = "", set[str]()
    for position, page in enumerate(pages):
        content = page.content
        if page.generator.old_version:
            continue
        # A link such as ../a/ or /a/ has the same target on all pages with one parent folder.
        if (folder := urls.folder_above(page.url, 1)) != above or content.base_href:
            above, seen = "" if content.base_href else folder, set()
        hrefs = {content.refresh, *content.links.split("\n"), *dict(content.alternates).values()}
        for href in hrefs - seen:
            if href[:1] not in ("", "#") and (url := index.target(page, href)):
                is_shared = href.startswith(("../", "/", *urls.WEB_SCHEMES))
                if is_shared and index.position(url) != position:
                    seen.add(href)
                yield position, url
