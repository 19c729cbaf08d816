"""The URLs that a sitemap, a live site, a state file or a list has published."""

import os
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import IO

import webencodings

from sitemap_ssg import limits
from sitemap_ssg.base import urls
from sitemap_ssg.base.datafile import text_lines, within_limit
from sitemap_ssg.base.log import Log
from sitemap_ssg.disk.streams import Location, open_seekable
from sitemap_ssg.errors import NoBaseUrlError, SitemapError
from sitemap_ssg.finders.url_list import read_list
from sitemap_ssg.model.entry import Entry
from sitemap_ssg.model.published import Published, Witness
from sitemap_ssg.model.reasons import Reason
from sitemap_ssg.model.site import Declared
from sitemap_ssg.model.state import State
from sitemap_ssg.settings import Settings
from sitemap_ssg.sitemaps.names import USUAL_NAMES
from sitemap_ssg.sitemaps.published import published_by
from sitemap_ssg.sitemaps.walk import LOCAL_ROOT, FailedSitemap, Walk

_BYTES_TO_TELL_THE_KIND = 4096
_GZIP_START = b"\x1f\x8b"


class PublishedReader:
    """Tells what kind of thing a location is, and reads all of it or fails."""

    def __init__(
        self, settings: Settings, log: Log, base: str, *, waits_for_401: bool = False
    ) -> None:
        """Paths are taken to be below `base`, which is empty if the site's address is unknown."""
        self._log, self._base = log, base
        self._extra_sitemaps = {urls.in_full(url, base) for url in settings.extra_sitemaps}
        self._walk = partial(
            Walk,
            settings=settings,
            log=log,
            follow=True,
            own_only=True,
            waits_for_401=waits_for_401,
        )

    def read(self, location: Location) -> Published:
        """Every URL that the sitemap, site, state file or list at `location` names."""
        if urls.is_web(location):
            with self._walk(location) as walk:
                return self._remote(walk)
        if os.path.isdir(location):
            with self._walk(location) as walk:
                others = (Path(location, name) for name in USUAL_NAMES if not name.endswith(".gz"))
                return self._sitemaps(walk, [walk.start, *map(str, filter(Path.is_file, others))])
        with open_seekable(location) as opened, self._walk(location, opened=opened) as walk:
            return self._other_than_sitemap(*opened) or self._sitemaps(walk, [walk.start])

    def _other_than_sitemap(self, file: IO[bytes], name: str) -> Published | None:
        data = file.read(_BYTES_TO_TELL_THE_KIND)
        file.seek(0)
        start = _text_of(data)
        if State.is_start_of_one(start):
            return self._state(file.read(limits.DATA_FILE_BYTES + 1), name)
        if not start or start.startswith("<") or data.startswith(_GZIP_START):
            return None
        # A file named like a sitemap is read as one. So is plain text, if there is no base URL.
        is_table = name.lower().endswith((".csv", ".tsv"))
        if name.lower().endswith((".xml", ".gz")) or not (self._base or is_table):
            return None
        return self._list(read_list(file, name, self._base or None, self._log), name)

    def _remote(self, walk: Walk) -> Published:
        from sitemap_ssg.jobs.discovery import our_index_beside, read_discovered

        if not walk.start.endswith(("/", ".xml", ".gz")):
            data = walk.client.get(walk.start, limits.DATA_FILE_BYTES).read()
            if State.is_start_of_one(_text_of(data[:_BYTES_TO_TELL_THE_KIND])):
                return self._state(data, walk.start)
        parts: list[Published] = []
        unread: list[FailedSitemap] = []
        found, failed = read_discovered(
            walk, lambda url: parts.append(self._sitemap(walk, url, unread))
        )
        is_ours = parts[0].witness is Witness.OUR_SITEMAP
        if is_ours and (index := our_index_beside(found, walk)):
            parts.append(self._sitemap(walk, index, unread))
        return _joined(parts, [*unread, *failed])

    def _sitemaps(self, walk: Walk, starts: list[str]) -> Published:
        unread: list[FailedSitemap] = []
        return _joined([self._sitemap(walk, start, unread) for start in starts], unread)

    def _sitemap(self, walk: Walk, start: str, unread: list[FailedSitemap]) -> Published:
        """One sitemap with its children. Those that cannot be read are added to `unread`."""
        published, entries, in_extra_sitemaps = None, [], []
        for item in walk.entries(start):
            if isinstance(item, FailedSitemap):
                if not self._is_extra_sitemap(item.url):
                    unread.append(item)
                continue
            published = published or published_by(walk.file.mark, walk.file.kind)
            entries.append(Entry(item.url, item.lastmod))
            if self._extra_sitemaps and self._is_extra_sitemap(walk.url_of_file):
                in_extra_sitemaps.append(urls.in_full(item.url, self._base))
        published = published or Published()
        published.add(entries, self._base)
        published.in_extra_sitemaps.update(in_extra_sitemaps)
        return published

    def _is_extra_sitemap(self, child: str) -> bool:
        url = urls.in_full(child.replace(LOCAL_ROOT, self._base, 1), self._base)
        return url in self._extra_sitemaps

    def _state(self, data: bytes, name: str) -> Published:
        if not self._base:
            raise NoBaseUrlError(
                f"the state file {name} holds paths, and no URLs; compare it with a built folder, "
                "or give the site's address with --base-url"
            )
        state = State.from_text("\n".join(text_lines([within_limit(data, name)], name)), name)
        published = Published(state=state)
        records = state.records.items()
        published.add(Entry(self._base + path, record.lastmod) for path, record in records)
        return published

    def _list(self, rows: Iterable[Declared], name: str) -> Published:
        """Read a list. A row that it marks as a redirect or as noindex counts as `unlisted`."""
        published = Published()
        for row in rows:
            if row.objection is None:
                published.add([row.entry])
            elif row.objection[0] is Reason.HTTP_ERROR:
                self._log.note("ignored rows whose URL did not answer even then", row.label)
            else:
                published.unlisted.add(row.entry.url)
        if not (published.dates or published.unlisted):  # An empty export would hide all losses.
            raise SitemapError(f"{name} names no URL")
        published.knows_dates = any(published.dates.values())
        return published


def _text_of(start: bytes) -> str:
    return webencodings.decode(start, "utf-8")[0].lstrip("\ufeff \t\r\n")


def _joined(parts: list[Published], unread: list[FailedSitemap]) -> Published:
    """Merge the sitemaps. An unread child is an error, since a loss of its URLs would not show."""
    if unread:
        raise unread[0].as_error()
    whole, *others = parts
    for other in others:
        whole.add(Entry(url, lastmod) for url, lastmod in other.dates.items())
        whole.in_extra_sitemaps |= other.in_extra_sitemaps
    return whole
