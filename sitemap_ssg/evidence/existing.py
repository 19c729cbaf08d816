"""The sitemap that is there already: what it can teach, and whether it may be replaced."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from sitemap_ssg.base import urls
from sitemap_ssg.base.log import Log, some
from sitemap_ssg.errors import SitemapError
from sitemap_ssg.model.entry import Entry
from sitemap_ssg.settings import Settings
from sitemap_ssg.sitemaps.mark import find_mark
from sitemap_ssg.sitemaps.names import Names, mark_of, read_start, usual_file, whole_set
from sitemap_ssg.sources.build import Previous


def entries_of(path: Path) -> Iterator[Entry]:
    """As much as can be read. The file is about to be replaced, so its faults do not matter."""
    from sitemap_ssg.sitemaps.walk import Walk

    with suppress(SitemapError), Walk(path, Settings(), Log(), follow=True, own_only=True) as walk:
        if path.is_file():
            yield from (item for item in walk.entries() if isinstance(item, Entry))


def entries_replaced(names: Names) -> list[Entry]:
    """Those of the sitemap that writing `names` replaces, which may be there only as its plain or gzipped twin."""
    sets = (
        Names(names.folder / name, names.format)
        for name in (names.main + names.gz, names.main, names.main + ".gz")
    )
    return next((list(entries_of(path)) for path in map(whole_set, sets) if path.is_file()), [])


def in_folder(folder: Path) -> Previous:
    path = usual_file(folder)
    if path is None:
        return Previous()
    mark = mark_of(path)
    listed = cache(lambda: [entry.url for entry in entries_of(whole_set(Names(path, "xml")))])
    if mark:
        return Previous(listed, bool(mark.plugin), mark.plugin, mark.withheld)
    # Text cannot be marked, so it may be our own, and its gaps then mean nothing.
    return Previous(listed, is_generators=path.suffix != ".txt")


def other_host(path: Path, entries: list[Entry]) -> str | None:
    """The host of the sitemap at `path`, if `entries` are for another."""
    found = re.search(rb"<loc>\s*(https?://[\w.:-]+)", read_start(path, 8192))
    host = found[1].decode() if found else None
    return host if host and not any(entry.url.startswith(host) for entry in entries) else None


def check_foreign_index(
    path: Path, folder_url: str | None, was_seen: Callable[[str], bool], extra_sitemaps: list[str]
) -> None:
    """Raise if `path` is someone else's index, and replacing it would take pages from search engines."""
    start = read_start(path)
    if find_mark(start) or not re.search(rb"<(\w+:)?sitemapindex", start.replace(b"\0", b"")):
        return
    from sitemap_ssg.sitemaps.walk import LOCAL_ROOT, FailedSitemap, Walk

    lost: dict[str, None] = {}
    try:
        with Walk(path, Settings(), Log(), follow=True) as walk:
            for item in walk.entries():
                child = item.url if isinstance(item, FailedSitemap) else walk.url_of_file
                # A file here may share its name with one on another site.
                is_here = (
                    not folder_url
                    or child.startswith(LOCAL_ROOT)
                    or urls.below(folder_url, child) is not None
                )
                is_covered = is_here and isinstance(item, Entry) and was_seen(item.url)
                if not is_covered and urls.normalise(child) not in extra_sitemaps:
                    lost[child] = None
    except SitemapError:
        lost["sitemaps that cannot be told, as it is damaged"] = None
    if lost:
        raise SitemapError(
            f"{path} is someone else's index, and this run did not see the pages of {some(lost)}; "
            "to keep them, add them to extra_sitemaps in the config, or pass --force to drop them"
        )
