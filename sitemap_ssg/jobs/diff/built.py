"""A built folder as one side of a comparison: what it lists, and what else it answers for."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import structs

from sitemap_ssg import evidence, generators
from sitemap_ssg.base import site_root, urls
from sitemap_ssg.base.log import Log, Progress, some
from sitemap_ssg.base.majority import is_most
from sitemap_ssg.disk.files import File, is_page, walk
from sitemap_ssg.disk.loader import Loader
from sitemap_ssg.disk.streams import Location
from sitemap_ssg.errors import SitemapError
from sitemap_ssg.evidence.existing.find import find
from sitemap_ssg.evidence.hosting.detect import production_url
from sitemap_ssg.finders import build
from sitemap_ssg.inputs import Inputs
from sitemap_ssg.model.fate import Fate, UrlFate
from sitemap_ssg.model.page import Page
from sitemap_ssg.model.page_index import PageIndex
from sitemap_ssg.model.published import Published, Witness
from sitemap_ssg.model.reasons import Reason
from sitemap_ssg.model.site import Site
from sitemap_ssg.policy.decide import decide
from sitemap_ssg.policy.fates import fates_of
from sitemap_ssg.publish.destination import output_inside
from sitemap_ssg.settings import Settings
from sitemap_ssg.sitemaps.existing import Part
from sitemap_ssg.sitemaps.names import mark_of, usual_file
from sitemap_ssg.sitemaps.published import published_in, urls_in_extra_sitemaps

_URLS_TO_TELL_A_BASE = 1000
_HOST_CONFIGS = ("firebase.json", "netlify.toml", "vercel.json")


class BuiltFolder:
    """A folder of pages, read and judged as `dir` would do it, except that no page is dated."""

    def __init__(self, folder: Path, files: list[File], inputs: Inputs, later: Site | None) -> None:
        self._folder, self._sitemaps, self._settings = folder, inputs.sitemaps, inputs.settings
        self.inputs = inputs
        site = self.site = _read_site(folder, files, inputs, later.base_url if later else "")
        evidence.gather(site, inputs)
        if later and later.folder:
            site.hosting = site.hosting.hiding_no_file(_shared_configs(folder, later.folder))
        # Advice on single pages is for `dir` and `check` to give.
        self.outcome = decide(site, self._settings, Log())
        self._extra = {urls.in_full(url, site.base_url) for url in self._settings.extra_sitemaps}
        self.in_extra_sitemaps = urls_in_extra_sitemaps(site, self._sitemaps, self._extra)

    def listed(self) -> Published:
        """The URLs that the folder's sitemaps list, and that it really serves as pages to index.

        A sitemap may be older than the pages, and a generator's sitemap lists pages that we skip.
        """
        listed = self._in_sitemaps()
        return _without(listed, self._refuted(listed))

    def published(self) -> Published:
        """As `listed`, with the addresses that its stubs and plain redirects kept alive."""
        published = self._in_sitemaps()
        refuted = self._refuted(published)
        # If most URLs have no file, the build is partial or its base URL is wrong. They are kept
        # then, since a comparison with next to nothing would let any change pass.
        without_file = sum(gone.fate is Fate.LOST for gone in refuted)
        if not is_most(without_file, len(published.dates), at_least=2):
            published = _without(published, refuted)
        redirects = self._fates(Published(unlisted=set(self._redirects())))
        # Only working redirects count. A redirect that was broken already is no new fault.
        published.led_to = {
            old.url: old.to for old in redirects if old.fate is Fate.REDIRECTED and old.to
        }
        published.unlisted = set(published.led_to)
        published.folders = {
            page.url for page in self.site.pages if page.url.endswith("/") and page.path
        }
        return published

    def pages_gone_from(self, later: Site, besides: Iterable[str]) -> set[str]:
        """The URLs of published pages that its sitemap lacks, and for which `later` has no page.

        A generator's sitemap may lack any page, and ours names only one of two twins. The pages at
        the URLs in `besides` are left out, under every spelling.
        """
        own, index, listed = PageIndex(self.site), PageIndex(later), self.listed_pages()
        # A twin that goes together with its original shares that one's fate.
        staying = {
            page.content.digest for url, page in listed.items() if index.position(url) is not None
        }
        skipped = (one for one in self.outcome.skipped if one.reason is Reason.DUPLICATE)
        pages = filter(None, (self.outcome.pages.get((one.url, one.source)) for one in skipped))
        found = {page.url for page in pages if page.content.digest in staying}
        if not any(part.mark for part in self._parts()):
            found.update(listed)
        known = {None, *map(own.position, besides)}
        return {
            url for url in found if own.position(url) not in known and index.position(url) is None
        }

    def listed_pages(self) -> dict[str, Page]:
        """By URL, the pages with a file that `dir` would list."""
        return {
            url: page
            for url, provenance in self.outcome.provenance.items()
            if (page := self.outcome.pages.get((url, provenance.label)))
            and page.path
            and not page.has_no_file
        }

    def _in_sitemaps(self) -> Published:
        """The URLs in its sitemaps or, if none is below the base, those that `dir` would list."""
        site, entries = self.site, self.outcome.entries
        listed = published_in(self._parts(), site, self._sitemaps, self._extra)
        if all(urls.below(site.base_url, url) is None for url in listed.dates):
            listed = Published(dates=dict.fromkeys(entries), knows_dates=False)
        elif listed.witness is not Witness.OUR_SITEMAP:
            # A generator may write a sitemap for each language, and no index.
            for file in find(site, self._folder, self._sitemaps, PageIndex(site)):
                if not file.is_advertised:
                    listed.add(entry for entry in file.part.entries if entry.url in entries)
        # These URLs are held to our rules, so they count as ours whichever tool listed them.
        return structs.replace(listed, witness=Witness.OUR_SITEMAP)

    def _parts(self) -> list[Part]:
        """The files of the sitemaps that search engines come to, and of the `output`."""
        output = output_inside(self._folder, self._settings)
        parts = []
        for path in (output, *self.site.sitemaps) if output else self.site.sitemaps:
            sitemap = self._sitemaps.at(path)
            if sitemap.damage:
                raise SitemapError(sitemap.damage)
            if unread := sorted(set(sitemap.unread_at(self.site.base_url)) - self._extra):
                raise SitemapError(f"{path} names {some(unread)}, which cannot be read")
            parts += sitemap.parts
        return parts

    def _refuted(self, listed: Published) -> list[UrlFate]:
        """The fates of the `listed` URLs that the folder does not serve as pages to index."""
        upheld = (Fate.SERVED, Fate.ELSEWHERE, Fate.HIDDEN)
        return [fate for fate in self._fates(listed) if fate.is_loss or fate.fate not in upheld]

    def _redirects(self) -> Iterator[str]:
        for page in self.outcome.pages.values():
            if page.content.refresh and not page.generator.old_version:
                yield page.url
        for path in self.site.hosting.redirected_paths():
            yield urls.in_full(path, self.site.base_url)

    def _fates(self, published: Published) -> list[UrlFate]:
        """The fates of these URLs in this folder, with no regard to the `allow_lost` setting."""
        settings = structs.replace(self._settings, allow_lost=())
        return fates_of(published, self.outcome.entries, self.site, self.outcome, settings)


def built_folder(
    location: Location,
    settings: Settings,
    log: Log,
    progress: Progress | None,
    later: Site | None = None,
) -> BuiltFolder | None:
    """Read the build at `location`, or return None. For an old build, `later` is the new site."""
    if urls.is_web(location) or not os.path.isdir(location):
        return None
    folder = Path(location)
    sitemap = usual_file(folder)
    mark = mark_of(sitemap) if sitemap else None
    if mark and mark.crawled:  # A crawl's sitemap describes a server, and not this folder.
        return None
    if settings.kind != "build" and generators.configured_in(folder):
        return None
    files = walk(folder)
    pages = (file.path for file in files if is_page(file.path, settings.page_extensions))
    if all(path.startswith("sitemap") for path in pages):
        return None
    settings = structs.replace(settings, lastmod=False, images=False, hreflang=False, state=None)
    if later:  # The sources in the work tree are not those of an earlier build.
        settings = structs.replace(settings, sources=False)
    inputs = Inputs(settings, Loader(progress), folder=folder)
    inputs.log = log
    return BuiltFolder(folder, files, inputs, later)


def _shared_configs(earlier: Path, later: Path) -> tuple[str, ...]:
    """The names of the hosts' config files of which the earlier build has no copy of its own.

    It can only find today's file above both builds, whose rules must not hide its pages.
    """
    earlier, later = earlier.resolve(), later.resolve()
    own = [folder for folder in (earlier, *earlier.parents) if not later.is_relative_to(folder)]
    return tuple(name for name in _HOST_CONFIGS if not any((path / name).exists() for path in own))


def _read_site(folder: Path, files: list[File], inputs: Inputs, later_base: str) -> Site:
    """Read a build. An old build takes its base URL from its sitemap if the site has moved."""
    sitemap = usual_file(folder)
    entries = inputs.sitemaps.at(sitemap).entries[:_URLS_TO_TELL_A_BASE] if sitemap else []
    listed = [url for entry in entries if (url := urls.normalise(entry.url))]
    if later_base and listed and all(urls.below(later_base, url) is None for url in listed):
        inputs.settings = structs.replace(inputs.settings, base_url=None)
    # Nothing is written, so where all else fails, even a preview's address will do.
    addresses = {urls.without_index(file.path) for file in files} if listed else set()
    base = site_root.base_of(listed, addresses) or urls.common_folder(listed) or later_base
    last_resort = (base, "its sitemap") if base else production_url()
    return build.read(folder, files, inputs, last_resort)


def _without(published: Published, refuted: list[UrlFate]) -> Published:
    gone = {fate.url for fate in refuted}
    kept = {url: lastmod for url, lastmod in published.dates.items() if url not in gone}
    return structs.replace(published, dates=kept)
