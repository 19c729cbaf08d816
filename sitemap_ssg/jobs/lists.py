"""Sitemaps from what people wrote down: a list of URLs, a site tree, another sitemap."""

import os
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any, Unpack

from msgspec import structs

from sitemap_ssg import limits
from sitemap_ssg.base import datafile, urls
from sitemap_ssg.base.log import Log, some
from sitemap_ssg.disk.streams import Location, open_input
from sitemap_ssg.errors import InvalidValueError, NoBaseUrlError, SitemapError
from sitemap_ssg.finders import site_tree, url_list
from sitemap_ssg.finders.site_tree import Tree
from sitemap_ssg.jobs.sitemap import Sitemap, sitemap_of
from sitemap_ssg.model.entry import Entry
from sitemap_ssg.model.site import BASE_SETTING, Declared, Site
from sitemap_ssg.policy.declared import decide_declared
from sitemap_ssg.publish.run import Run
from sitemap_ssg.settings import Settings, parse_settings
from sitemap_ssg.settings.jobs import settings_for
from sitemap_ssg.settings.keywords import ConvertKeywords, ReadListKeywords, ToSitemapKeywords
from sitemap_ssg.sitemaps.formats import format_of


def _site(kind: str, settings: Settings) -> Site:
    base_from = BASE_SETTING if settings.base_url else ""
    return Site(base_url=settings.base_url or "", base_from=base_from, kind=kind)


def read_list(
    location: Location, *, settings: Settings | None = None, **options: Unpack[ReadListKeywords]
) -> Sitemap:
    """Make a sitemap from a file with one URL on each line, or from a CSV or TSV table."""
    settings, log = settings_for("read_list", options, settings), Log()
    with open_input(location) as (file, name):
        declared = url_list.read_list(file, name, settings.base_url, log)
        site = _site(name, settings)
        outcome = decide_declared(declared, site, settings, log, urls.origin(site.base_url))
    # If the base URL is a whole host, the policy has skipped every row outside it already.
    is_whole_host = site.base_url.count("/") == 3
    if outcome.entries and (settings.extra_urls or not is_whole_host):
        _check_scope(outcome.entries, name, settings.base_url, log)
    return sitemap_of(Run(site, outcome, log, input_files=(Path(location),)), settings)


def _check_scope(listed: Collection[str], name: str, base: str | None, log: Log) -> None:
    """Refuse URLs of several hosts, and warn of URLs outside the `base`."""
    folder = urls.common_folder(listed)
    if folder is None:
        hosts = dict.fromkeys(map(urls.origin, listed))
        raise SitemapError(
            f"{name} has URLs of several hosts ({some(hosts)}); "
            "choose one with --base-url, or make one list, and one sitemap, for each"
        )
    if base and not folder.startswith(base):
        outside = next(url for url in listed if not url.startswith(base))
        log.warn(
            f"search engines ignore URLs outside {base} unless robots.txt names this sitemap",
            outside,
        )


class SiteTree(Tree):
    """A site as nested pages. `SiteTree()` is the root, and is listed."""

    def to_sitemap(
        self,
        base_url: str | None = None,
        *,
        settings: Settings | None = None,
        **options: Unpack[ToSitemapKeywords],
    ) -> Sitemap:
        """The sitemap of this page and all below it, at `base_url` or else at the tree's own."""
        settings = settings_for("to_sitemap", {"base_url": base_url, **options}, settings)
        base_from = BASE_SETTING if settings.base_url else "the tree"
        settings = parse_settings({"base_url": settings.base_url or self.base_url}, over=settings)
        if settings.base_url is None:
            raise NoBaseUrlError(
                "the tree has no base_url; add one, or give the site's address with --base-url"
            )
        site = Site(
            base_url=settings.base_url, base_from=base_from, kind="a site tree", ranks_by_depth=True
        )
        declared, log = site_tree.declared(self, settings.base_url), Log()
        run = Run(site, decide_declared(declared, site, settings, log), log)
        run.input_files = (self.file,) if self.file else ()
        return sitemap_of(run, settings)


def read_tree(path: str | os.PathLike[str]) -> SiteTree:
    """Read a site tree from a JSON or YAML file."""
    try:
        tree = SiteTree.from_dict(datafile.load(Path(path)))
    except InvalidValueError as error:
        raise SitemapError(f"{path}: {error}") from error
    tree.file = Path(path)
    return tree


def convert(
    location: Location, *, settings: Settings | None = None, **options: Unpack[ConvertKeywords]
) -> Sitemap:
    """Read a sitemap and its children, to `write` them in another format: text by default."""
    from sitemap_ssg.sitemaps.beside import output_filename
    from sitemap_ssg.sitemaps.walk import read_whole

    settings, log = settings_for("convert", options, settings), Log()
    if not (settings.format or (settings.output and format_of(settings.output))):
        settings = structs.replace(settings, format="txt")
    name = urls.web_address(str(location)) if urls.is_web(location) else os.fspath(location)
    run = converted(read_whole(location, settings, log), name, settings, log)
    stem = Path(output_filename(name) if urls.is_web(name) else name.removesuffix(".gz")).stem
    run.stem = "sitemap" if name == "-" else stem
    run.input_files = (Path(name),)
    return sitemap_of(run, settings)


def converted(entries: Iterable[Entry], name: str, settings: Settings, log: Log) -> Run:
    """The run of a conversion. It ignores the settings that select or change pages."""
    plain = Settings(base_url=settings.base_url, verbose=settings.verbose)
    site, declared = _site(name, plain), _writable(entries, name, settings.base_url, log)
    return Run(site, decide_declared(declared, site, plain, log), log, news_stays_inline=True)


def _writable(
    entries: Iterable[Entry], name: str, base: str | None, log: Log
) -> Iterator[Declared]:
    """Every entry, without any image, video or alternate that search engines would refuse."""

    def is_valid(page: Entry, what: str, **extension: Any) -> bool:
        try:
            structs.replace(page, **extension).checked(base)
        except InvalidValueError:
            log.warn(f"dropped {what} that search engines would refuse", page.url)
            return False
        return True

    for entry in entries:
        try:
            page = Entry(urls.checked(entry.url, base))
        except InvalidValueError as error:
            raise SitemapError(f"{name}: {error}") from error
        images = [image for image in entry.images if is_valid(page, "an image", images=(image,))]
        videos = [video for video in entry.videos if is_valid(page, "a video", videos=(video,))]
        alternates = [
            link for link in entry.alternates if is_valid(page, "an alternate", alternates=(link,))
        ]
        entry = structs.replace(
            entry,
            url=page.url,
            images=tuple(images[: limits.IMAGES_PER_PAGE]),
            videos=tuple(videos),
            alternates=tuple(alternates),
        )
        yield Declared(entry.checked(base), name)
