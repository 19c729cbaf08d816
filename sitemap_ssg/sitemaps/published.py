"""What the sitemaps on disk have published."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date

from sitemap_ssg.base import urls
from sitemap_ssg.base.dates import day_of
from sitemap_ssg.model.entry import Entry
from sitemap_ssg.model.published import Published, Witness
from sitemap_ssg.model.site import Site
from sitemap_ssg.sitemaps.existing import ExistingSitemaps, Part
from sitemap_ssg.sitemaps.mark import Mark


def published_in(
    parts: Sequence[Part], site: Site, on_disk: ExistingSitemaps, extra_sitemaps: Collection[str]
) -> Published:
    """The URLs that these files publish. `extra_sitemaps` is that setting, as absolute URLs."""
    published = published_by(parts[0].mark, parts[0].kind) if parts else Published()
    published.in_extra_sitemaps = urls_in_extra_sitemaps(site, on_disk, extra_sitemaps)
    for part in parts:
        published.add(part.entries, site.base_url)
        if part.url in extra_sitemaps:
            published.in_extra_sitemaps |= {
                urls.in_full(page.url, site.base_url) for page in part.entries
            }
    return published


def published_by(mark: Mark | None, kind: str) -> Published:
    """An empty `Published`, with the witness that the first file's mark and kind imply."""
    if mark:
        return Published(witness=Witness.OUR_SITEMAP, has_orphans=mark.orphans)
    # Text cannot be marked, so it may be our own output.
    return Published(witness=Witness.LIST if kind == "text" else Witness.OTHERS_SITEMAP)


def urls_in_extra_sitemaps(
    site: Site, on_disk: ExistingSitemaps, extra_sitemaps: Collection[str]
) -> set[str]:
    """The URLs in those of the `extra_sitemaps` that lie in the built folder."""
    files = (urls.decoded(urls.below(site.base_url, url) or "") for url in extra_sitemaps)
    return {
        urls.in_full(entry.url, site.base_url)
        for file in files
        if site.folder and file in site.files
        for entry in on_disk.at(site.folder / file).entries
    }


def dates_as_read(
    entries: Mapping[str, Entry], format: str, before: Published
) -> dict[str, date | None]:
    """Each entry's date as a file in `format` gives it back, so that only real changes show."""
    if format == "txt":
        return dict.fromkeys(entries)
    dates = {url: entry.lastmod for url, entry in entries.items()}
    if format == "html":
        return {url: day_of(moment) if moment else None for url, moment in dates.items()}
    if format == "atom":  # Atom gives an undated entry the feed's date, so ignore that.
        return {url: moment or before.dates.get(url) for url, moment in dates.items()}
    return dates
