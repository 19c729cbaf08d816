"""Find every sitemap in a built folder, and work out the base URL that each was written for."""

import posixpath
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from sitemap_ssg.base import site_root, urls
from sitemap_ssg.base.majority import is_most
from sitemap_ssg.disk.files import in_folder
from sitemap_ssg.model.page_index import PageIndex
from sitemap_ssg.model.site import Site
from sitemap_ssg.sitemaps.existing import ExistingSitemaps, Part
from sitemap_ssg.sitemaps.names import USUAL_NAMES
from sitemap_ssg.web.robots_txt import Robots

_OUR_NEWS = ("sitemap-news.xml", "sitemap-news.xml.gz")


class FoundSitemap(Struct, frozen=True):
    """One `<urlset>` file in the built folder."""

    part: Part
    folder: str
    """The folder whose pages it lists: that of the index which names it, or else its own."""
    is_advertised: bool
    """Whether search engines find it, by a usual name at the root or through robots.txt."""
    their_base: str
    """The base URL in the file. It is not the site's in a build for a preview or of one version."""
    our_base: str
    """The URL that `their_base` stands for in this run."""

    def relocate(self, url: str) -> str:
        """A URL of this file, moved from `their_base` to `our_base`. Empty if it is no URL."""
        url = urls.resolve(self.their_base, url) or ""
        path = urls.below(self.their_base, url)
        return url if path is None else self.our_base + path


def paths_in_robots(site: Site) -> Iterator[str]:
    """The paths below the base that robots.txt names as sitemaps, even on a preview's host."""
    for line in Robots(site.robots_txt).sitemaps:
        url = urls.resolve(site.base_url, line) or ""
        if urls.is_loopback(url):
            url = urls.origin(site.base_url) + url.removeprefix(urls.origin(url))
        if path := urls.below(site.base_url, url):
            yield path


def named_in_robots(site: Site) -> list[str]:
    """The files of the site that its robots.txt names as sitemaps."""
    return [path for path in map(urls.decoded, paths_in_robots(site)) if path in site.files]


def advertised_files(site: Site) -> list[str]:
    """The sitemaps that search engines find by a usual name or through robots.txt."""
    usual = [name for name in (*USUAL_NAMES, *_OUR_NEWS) if name in site.files]
    return _without_gzipped_copies([*usual, *named_in_robots(site)])


def find(
    site: Site, folder: Path, sitemaps: ExistingSitemaps, index: PageIndex
) -> Iterator[FoundSitemap]:
    """Each urlset once: the advertised files first, then those in sub-folders, such as `fr/`."""
    advertised = advertised_files(site)
    inner = (path for path in site.files if path.endswith(("/sitemap.xml", "/sitemap.xml.gz")))
    seen: set[str] = set()
    paths = sorted(page.path for page in site.pages)
    for start in _without_gzipped_copies([*advertised, *sorted(inner)]):
        if posixpath.normpath((folder / start).as_posix()) in seen:
            continue
        own_folder = start[: start.rfind("/") + 1]
        for part in sitemaps.at(folder / start).parts:
            is_new = (name := posixpath.normpath(part.path.as_posix())) not in seen
            seen.add(name)
            # Feeds are not sitemaps. A text file has no mark, so it may be our own output.
            if is_new and part.kind == "urlset":
                bases = _bases(part, own_folder, paths, site, index)
                yield FoundSitemap(part, own_folder, start in advertised, *bases)


def _without_gzipped_copies(paths: list[str]) -> list[str]:
    present = dict.fromkeys(paths)
    return [
        path for path in present if not (path.endswith(".gz") and path[: -len(".gz")] in present)
    ]


def _bases(
    part: Part, folder: str, paths: list[str], site: Site, index: PageIndex
) -> tuple[str, str]:
    """The file's `their_base` and `our_base`: the pair under which most of its URLs are pages."""
    listed = [url for entry in part.entries if (url := urls.normalise(entry.url))]

    def matches(bases: tuple[str, str]) -> int:
        rests = (urls.below(bases[0], url) for url in listed)
        return sum(
            rest is not None and index.position(bases[1] + rest) is not None for rest in rests
        )

    as_written = site.base_url, site.base_url
    if not folder and is_most(matches(as_written), len(listed)):
        return as_written
    # Every version's sitemap may name /latest/, although it lists the pages of its own folder.
    files = (path.removeprefix(folder) for path in in_folder(paths, folder))
    their_base = site_root.base_of(listed, set(map(urls.without_index, files)))
    if their_base is None:
        return as_written
    moved = their_base, site.base_url + urls.quote_path(folder)
    # The first wins a tie.
    return max([moved, as_written] if folder else [as_written, moved], key=matches)
