"""What the sitemap that is in a built folder already tells of its pages."""

from msgspec import structs

from sitemap_ssg.base import site_root, urls
from sitemap_ssg.evidence.inputs import Inputs
from sitemap_ssg.model.site import Site
from sitemap_ssg.sitemaps.mark import page_token
from sitemap_ssg.sitemaps.names import usual_file


def add(site: Site, inputs: Inputs) -> None:
    """Mark the pages that the generator's own sitemap, or our plugin's, left out."""
    path = usual_file(site.folder) if site.folder and site.is_unknown_build else None
    if path is None:
        return
    existing = inputs.sitemaps.at(path)
    files = [page.path for page in site.pages if not page.is_document]
    mark = existing.mark
    if mark and not mark.plugin:
        withheld = {file for file in files if mark.withheld and page_token(file) in mark.withheld}
    elif (
        path.suffix == ".txt"
    ):  # Text cannot be marked, so it may be ours, and its gaps mean nothing.
        return
    else:
        withheld = _left_out(files, [entry.url for entry in existing.entries])
    site.decided_by = (mark.plugin or mark.decided) if mark else ""
    site.pages = [
        structs.replace(page, withheld=True) if page.path in withheld else page
        for page in site.pages
    ]


def _left_out(files: list[str], listed: list[str]) -> set[str]:
    addresses = set(map(urls.without_index, files))
    base = site_root.base_of(listed, addresses)
    if base is None:
        return set()
    paths = (urls.below(base, urls.normalise(url) or "") for url in listed)
    named = {
        next((one for one in urls.spellings(urls.decoded(path)) if one in addresses), None)
        for path in paths
        if path is not None
    }
    return {file for file in files if urls.without_index(file) not in named}
