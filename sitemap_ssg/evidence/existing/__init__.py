"""What the sitemaps that are in a built folder already say of its pages.

A sitemap is foreign unless `dir` wrote it for this site. A foreign sitemap gives pages their
entries, adds URLs that have no page here, and withholds the pages that it leaves out. Once our
sitemap has replaced it, our mark and our records of kept fields say the same to later runs.
"""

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
from sitemap_ssg.model.page import Mention, Page, SourceFacts
from sitemap_ssg.model.page_index import PageIndex
from sitemap_ssg.model.reasons import Reason
from sitemap_ssg.model.site import Site
from sitemap_ssg.sitemaps.mark import Mark, address_token, page_token
from sitemap_ssg.sitemaps.published import urls_in_extra_sitemaps


def add(site: Site, inputs: Inputs) -> None:
    """Give pages their existing entries, mark withheld pages, and add URLs that have no page."""
    folder = site.folder
    if folder is None or not site.is_unknown_build:
        return
    site.sitemaps = tuple(folder / name for name in advertised_files(site))
    site.sitemaps_in_robots = tuple(folder / name for name in named_in_robots(site))
    index = PageIndex(site)
    # The pages of a sitemap in `extra_sitemaps` belong to another build.
    extra = {urls.resolve(site.base_url, url) for url in inputs.settings.extra_sitemaps}
    in_folder = find(site, folder, inputs.sitemaps, index)
    files = [found for found in in_folder if found.part.url not in extra]
    # An advertised foreign file comes first. It is newer than ours, which would have replaced it.
    files.sort(key=lambda found: (not found.is_advertised, _is_ours(found)))
    covered = tuple(found.folder for found in files if _withholds_pages(found, index))
    for problem in _unread_parts(site, inputs, extra):
        inputs.log.warn("read only part of the site's sitemap, so it withholds no page", problem)
        covered = ()
    # An extra sitemap is still among the files if robots.txt names it, but it must add no URL.
    of_other_builds = urls_in_extra_sitemaps(site, inputs.sitemaps, set(filter(None, extra)))
    for found in files:
        _add_mentions(found, site, index, of_other_builds)
    if inputs.settings.hreflang:
        for path in site.sitemaps:
            for problem in inputs.sitemaps.at(path).bad_hreflang:
                inputs.log.warn(f"dropped hreflang links of {path.name}", problem)
    marks = (inputs.sitemaps.at(path).mark for path in site.sitemaps)
    mark = next((mark for mark in marks if mark and not mark.part), Mark())
    site.decided_by, site.withheld_before = mark.plugin or mark.decided, mark.withheld
    foreign = {str(found.part.path) for found in files if not _is_ours(found)}
    for page in site.pages:
        if _is_withheld(page, covered, mark, foreign):
            page.sitemaps = structs.replace(page.sitemaps, withheld=True)
        elif page.has_no_file and address_token(site.path_of(page)) in mark.added:
            page.sitemaps = structs.replace(page.sitemaps, was_added=True)


def _unread_parts(site: Site, inputs: Inputs, extra: set[str | None]) -> Iterator[str]:
    """What could not be read of the sitemaps with no mark. Any page may be listed there."""
    for sitemap in map(inputs.sitemaps.at, site.sitemaps):
        if sitemap.mark:
            continue
        # A file that is not XML at all, such as a template, was never a list of pages.
        is_xml = not sitemap.parts or sitemap.parts[0].kind != "text"
        if sitemap.damage and is_xml:
            yield sitemap.damage
        for url in sitemap.unread_at(site.base_url):
            is_in_site = urls.decoded(urls.below(site.base_url, url) or "") in site.files
            if is_in_site and url not in extra:
                yield url


def _add_mentions(
    found: FoundSitemap, site: Site, index: PageIndex, of_other_builds: set[str]
) -> None:
    file = found.part.path
    written = None if found.part.mark else datetime.fromtimestamp(file.stat().st_mtime, UTC)
    mentions: dict[Page, list[Mention]] = defaultdict(list)
    for entry in (relocated(entry, found.relocate) for entry in found.part.entries):
        if entry.url in of_other_builds and index.position(entry.url) is None:
            continue
        if (position := _position(entry, found, site, index)) is not None:
            page = site.pages[position]
            _add_digest(page)
            mentions[page].append(Mention(_kept(entry, found, page, site), str(file), written))
    for page, new in mentions.items():
        page.sitemaps = structs.replace(page.sitemaps, mentions=(*page.sitemaps.mentions, *new))


def _is_withheld(page: Page, covered: tuple[str, ...], mark: Mark, foreign: set[str]) -> bool:
    """Whether a foreign sitemap leaves the page out, or did so by our last run's `mark`.

    `covered` are the folders that foreign sitemaps list. Only the `foreign` files can bring a
    withheld page back, because our own sitemap may list it merely through `orphans`.
    """
    if page.is_document or not page.path:
        return False
    if mark.withheld and page_token(page.path) in mark.withheld:
        # What a plugin left out stays out, whoever else lists it.
        return bool(mark.decided) or not any(
            listed.file in foreign for listed in page.sitemaps.mentions
        )
    return not page.sitemaps.mentions and page.path.startswith(covered)


def _is_ours(found: FoundSitemap) -> bool:
    """Whether `dir` wrote it for this site. The file of a plugin or an inner site is foreign."""
    mark = found.part.mark
    is_inner = found.folder and found.our_base.endswith(urls.quote_path(found.folder))
    return mark is not None and not mark.plugin and not is_inner


def _withholds_pages(found: FoundSitemap, index: PageIndex) -> bool:
    """Whether a page that this file leaves out was probably left out on purpose."""
    if not found.is_advertised or _is_ours(found):
        return False
    return any(
        not entry.news and index.position(found.relocate(entry.url)) is not None
        for entry in found.part.entries
    )


def _position(entry: Entry, found: FoundSitemap, site: Site, index: PageIndex) -> int | None:
    """The place of the entry's page in `site.pages`, where a missing page may be added first."""
    position = index.position(entry.url)
    if position is not None or not (entry.url and found.is_advertised):
        return position
    page = _page_for(entry.url, found.part.path.name, site, index)
    if _is_ours(found):
        # Our own sitemap keeps only URLs that it took from a foreign one. A record has a digest if
        # its page had a file, so a deleted page goes, and a page that never had a file stays.
        record = found.part.records.get(page_token(site.file_of(page)))
        if record is None or "url" not in record.fields or bool(record.digest) != bool(page.path):
            return None
    site.pages.append(page)
    index.add(page)
    return len(site.pages) - 1


def _page_for(url: str, sitemap_name: str, site: Site, index: PageIndex) -> Page:
    """A page for a URL that a sitemap lists and the scan did not find."""
    path = index.inside(url)
    file = urls.decoded(path or "")
    if site.folder and file in site.files:  # Such as a text file, which the scan passes over.
        built = SourceFacts(str(site.folder / file), is_output=True)
        return Page(url, file, path=file, is_document=True, source=built)
    objection = None
    if path is None:
        objection = Reason.OFF_SITE, f"{sitemap_name} lists it, outside the base URL"
    elif (same := index.position(url.partition("?")[0])) is not None:
        objection = Reason.DUPLICATE, f"the same file as {site.pages[same].label}"
    return Page(url, sitemap_name, has_no_file=True, objection=objection)


def _kept(entry: Entry, found: FoundSitemap, page: Page, site: Site) -> Entry:
    """All of a foreign entry. Of our own entry, only the fields that came from a foreign one."""
    if not _is_ours(found):
        return entry
    record = found.part.records.get(page_token(site.file_of(page)))
    return record.of(entry, page.content.digest) if record else Entry("")


def _add_digest(page: Page) -> None:
    """Give a document the hash of its file, by which a later run can tell that it has changed."""
    if page.is_document and page.source.file and not page.content.digest:
        with file_errors("read", page.source.file), open(page.source.file, "rb") as file:
            digest = file_digest(file, xxh3_128).hexdigest()
        page.content = structs.replace(page.content, digest=digest)
