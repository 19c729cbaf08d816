"""What the sitemaps that are in a built folder already say of its pages."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from hashlib import file_digest

from msgspec import structs
from xxhash import xxh3_128

from sitemap_ssg.base import urls
from sitemap_ssg.errors import file_errors
from sitemap_ssg.evidence.existing.find import FoundSitemap, advertised_files, find, named_in_robots
from sitemap_ssg.inputs import Inputs
from sitemap_ssg.model.entry import Entry, relocated
from sitemap_ssg.model.page import Listing, Page
from sitemap_ssg.model.page_index import PageIndex
from sitemap_ssg.model.reasons import Reason
from sitemap_ssg.model.site import Site
from sitemap_ssg.sitemaps.mark import Mark, page_token


def add(site: Site, inputs: Inputs) -> None:
    """Give each page its entries in them, and add the URLs that only they know."""
    folder = site.folder
    if folder is None or not site.is_unknown_build:
        return
    site.sitemaps = tuple(folder / name for name in advertised_files(site))
    site.sitemaps_in_robots = tuple(folder / name for name in named_in_robots(site))
    index = PageIndex(site)
    # The pages of a sitemap that the user hands on whole are not this build's.
    handed_on = {urls.resolve(site.base_url, url) for url in inputs.settings.extra_sitemaps}
    files = [
        one for one in find(site, folder, inputs.sitemaps, index) if one.part.url not in handed_on
    ]
    # Another's file that engines come to is newer than ours, which would have replaced it.
    files.sort(key=lambda found: (not found.is_advertised, _is_ours(found)))
    hiding = tuple(found.folder for found in files if _hides_pages(found, index))
    for problem in _gaps(site, inputs, handed_on):
        inputs.log.warn("read only part of the site's sitemap, so it withholds no page", problem)
        hiding = ()
    for found in files:
        _add_listings(found, site, index)
    for path in site.sitemaps if inputs.settings.hreflang else ():
        for problem in inputs.sitemaps.at(path).bad_hreflang:
            inputs.log.warn(f"dropped hreflang links of {path.name}", problem)
    marks = (inputs.sitemaps.at(path).mark for path in site.sitemaps)
    mark = next((one for one in marks if one and not one.part), Mark())
    site.decided_by, site.withheld_before = mark.plugin or mark.decided, mark.withheld
    others = {str(found.part.path) for found in files if not _is_ours(found)}
    site.pages = [
        structs.replace(page, withheld=True) if _is_withheld(page, hiding, mark, others) else page
        for page in site.pages
    ]


def _gaps(site: Site, inputs: Inputs, handed_on: set[str | None]) -> Iterator[str]:
    """What could not be read of the others' sitemaps. Any page may have stood there."""
    for sitemap in map(inputs.sitemaps.at, site.sitemaps):
        # What is no XML at all, such as a template, was never a list of pages.
        is_xml = not sitemap.parts or sitemap.parts[0].kind != "text"
        if sitemap.damage and is_xml and not sitemap.mark:
            yield sitemap.damage
        for url in sitemap.unread_at(site.base_url) if not sitemap.mark else ():
            if (
                url not in handed_on
                and urls.decoded(urls.below(site.base_url, url) or "") in site.files
            ):
                yield url


def _add_listings(found: FoundSitemap, site: Site, index: PageIndex) -> None:
    file = found.part.path
    written = None if found.part.mark else datetime.fromtimestamp(file.stat().st_mtime, UTC)
    listings: dict[int, list[Listing]] = defaultdict(list)
    for entry in (relocated(entry, found.relocate) for entry in found.part.entries):
        if (position := _position(entry, found, site, index)) is not None:
            page = site.pages[position] = _with_digest(site.pages[position])
            listings[position].append(Listing(_kept(entry, found, page, site), str(file), written))
    for position, new in listings.items():
        page = site.pages[position]
        site.pages[position] = structs.replace(page, listings=(*page.listings, *new))


def _is_withheld(page: Page, hiding: tuple[str, ...], mark: Mark, others: set[str]) -> bool:
    """`hiding` are the folders that a generator's sitemap speaks for. `mark` is our last run's.

    `others` are the sitemaps that can lift that: ours may list the page only by `orphans`.
    """
    if page.is_document or not page.path:
        return False
    if mark.withheld and page_token(page.path) in mark.withheld:
        # What a plugin left out stays out, whoever else lists it.
        return bool(mark.decided) or not any(one.file in others for one in page.listings)
    return not page.listings and page.path.startswith(hiding)


def _is_ours(found: FoundSitemap) -> bool:
    """Whether `dir` wrote it for this site. A plugin's, or an inner site's, counts as another's."""
    mark = found.part.mark
    is_inner = found.folder and found.our_base.endswith(urls.quote_path(found.folder))
    return mark is not None and not mark.plugin and not is_inner


def _hides_pages(found: FoundSitemap, index: PageIndex) -> bool:
    """Whether a page that this file leaves out was probably left out on purpose."""
    if not found.is_advertised or _is_ours(found):
        return False
    return any(
        not entry.news and index.position(found.relocate(entry.url)) is not None
        for entry in found.part.entries
    )


def _position(entry: Entry, found: FoundSitemap, site: Site, index: PageIndex) -> int | None:
    """Where the entry's page stands. One that the source did not find is added."""
    position = index.position(entry.url)
    if position is not None or not (entry.url and found.is_advertised and site.folder):
        return position
    path = index.inside(entry.url)
    file = urls.decoded(path or "")
    source = found.part.path.name
    page = Page(entry.url, source, has_no_file=True)
    if file in site.files:  # Such as a text file, which is no candidate unless it is listed.
        page = Page(
            entry.url,
            file,
            path=file,
            is_document=True,
            file=str(site.folder / file),
            file_is_output=True,
        )
    elif path is None:
        page = structs.replace(
            page, objection=(Reason.OFF_SITE, f"{source} lists it, outside the base URL")
        )
    elif (same := index.position(entry.url.partition("?")[0])) is not None:
        page = structs.replace(
            page, objection=(Reason.DUPLICATE, f"the same file as {site.pages[same].source}")
        )
    if _is_ours(found):
        # A page that has been deleted goes. One that never had a file here stays.
        record = found.part.records.get(page_token(site.file_of(page)))
        if record is None or "url" not in record.fields or bool(record.digest) != bool(page.path):
            return None
    site.pages.append(page)
    index.add(page)
    return len(site.pages) - 1


def _kept(entry: Entry, found: FoundSitemap, page: Page, site: Site) -> Entry:
    """Another's entry whole; of our own, only what it took from another's."""
    if not _is_ours(found):
        return entry
    record = found.part.records.get(page_token(site.file_of(page)))
    return record.of(entry, page.content.digest) if record else Entry("")


def _with_digest(page: Page) -> Page:
    """A document has not been read, and its hash is needed to tell later whether it has changed."""
    if not (page.is_document and page.file) or page.content.digest:
        return page
    with file_errors("read", page.file), open(page.file, "rb") as file:
        digest = file_digest(file, xxh3_128).hexdigest()
    return structs.replace(page, content=structs.replace(page.content, digest=digest))
