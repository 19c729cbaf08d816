"""The sitemaps that are on disk before a run writes its own."""

import os
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from sitemap_ssg import limits
from sitemap_ssg.base import urls
from sitemap_ssg.base.log import Log
from sitemap_ssg.disk.loader import stamp_of
from sitemap_ssg.errors import SitemapError
from sitemap_ssg.model.entry import Entry
from sitemap_ssg.settings import Settings
from sitemap_ssg.sitemaps import taken
from sitemap_ssg.sitemaps.mark import Mark
from sitemap_ssg.sitemaps.names import Names, mark_of, read_start, whole_set

if TYPE_CHECKING:
    from sitemap_ssg.sitemaps.parser import SitemapFile
    from sitemap_ssg.sitemaps.records import Flaw

_DOCTYPE = b"<!DOCTYPE html>"


class Part(Struct):
    """One file of an existing sitemap."""

    path: Path
    url: str
    """The URL by which an index names it; empty for the first file."""
    kind: str
    """urlset, index, text, html, rss or atom."""
    mark: Mark | None
    entries: list[Entry] = []
    children: list[str] = []
    """The URLs that it names, if it is an index."""
    records: dict[str, taken.Taken] = {}
    """If we wrote the file: the fields that its entries kept from someone else's sitemap."""


class _ReadResult(Struct):
    parts: dict[str, Part] = {}
    unread: list[str] = []
    damage: str = ""
    bad_hreflang: list[str] = []


class Existing:
    """A sitemap on disk, with all that it leads to. It is read once, when first asked for."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @cached_property
    def mark(self) -> Mark | None:
        """Our mark, if we wrote it. This needs only the start of the file."""
        return mark_of(self.path)

    @property
    def parts(self) -> list[Part]:
        """The files that could be read, starting with the one that leads to the others."""
        return list(self._result.parts.values())

    @property
    def entries(self) -> list[Entry]:
        """The entries of all its files, as written."""
        return [entry for part in self.parts for entry in part.entries]

    @property
    def is_index(self) -> bool:
        """Whether its first file names other sitemaps."""
        return bool(self.parts) and self.parts[0].kind == "index"

    def unread_at(self, folder_url: str) -> list[str]:
        """The sitemaps that it names and that could not be read to the end, by their full URLs."""
        return [urls.in_full(url, folder_url) for url in self._result.unread]

    @property
    def damage(self) -> str:
        """Why its first file could not be read to the end; empty if it could, or is not there."""
        return self._result.damage

    @property
    def bad_hreflang(self) -> list[str]:
        """The fault of each hreflang link that was dropped for its invalid language code."""
        return self._result.bad_hreflang

    @cached_property
    def _result(self) -> _ReadResult:
        """Read as much as can be read. Faults are not reported, since the run replaces the file."""
        if not self.path.is_file():
            return _ReadResult()
        if self.mark and read_start(self.path, len(_DOCTYPE)) == _DOCTYPE:
            from sitemap_ssg.sitemaps import html

            entries = html.read(read_start(self.path, limits.SITEMAP_BYTES))
            return _ReadResult({"": Part(self.path, "", "html", self.mark, entries)})
        return self._walked()

    def _walked(self) -> _ReadResult:
        from sitemap_ssg.sitemaps.walk import FailedSitemap, Walk

        result = _ReadResult()

        def current_part() -> Part:
            file = walk.file
            if file.name not in result.parts:
                result.parts[file.name] = Part(
                    Path(file.name), walk.url_of_file, file.kind, file.mark
                )
            return result.parts[file.name]

        def on_read(file: "SitemapFile", children: list[tuple[Entry, int]], depth: int) -> None:
            part = current_part()
            part.children = [child.url for child, _ in children]
            if file.mark:
                part.records = taken.find(b"".join(file.chunks()))

        def on_flaw(name: str, flaw: "Flaw") -> None:
            if flaw.code == "bad-hreflang":
                result.bad_hreflang.append(flaw.detail)

        extension = self.path.name.removesuffix(".gz").rpartition(".")[2]
        start = whole_set(Names(self.path, extension)) if self.mark else self.path
        walk = Walk(start, Settings(), Log(), follow=True, own_only=True)
        number, most = 0, None if self.mark else limits.OTHERS_URLS + 1
        try:
            with walk:
                for item in islice(walk.entries(on_read=on_read, on_flaw=on_flaw), most):
                    number += 1
                    if isinstance(item, FailedSitemap):
                        result.unread.append(item.url)
                    else:
                        current_part().entries.append(item)
        except SitemapError as error:
            result.damage = str(error)
        if number == most:  # The first part of a sitemap must not be taken for all of it.
            raise SitemapError(
                f"{self.path} lists over {limits.OTHERS_URLS:,} URLs, which is the limit for "
                "someone else's sitemap; move it away"
            )
        if not result.parts and hasattr(walk, "file"):
            current_part()
        return result


class ExistingSitemaps:
    """Gives every stage of a run the same `Existing` for a file, until that file changes."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, object], Existing] = {}

    def at(self, path: Path) -> Existing:
        """The sitemap at `path`. If there is no such file, it has no entries."""
        return self._known.setdefault((os.path.abspath(path), stamp_of(str(path))), Existing(path))

    def replaced_by(self, names: Names) -> Existing:
        """The sitemap that writing `names` replaces: that file, else its plain or gzipped twin."""
        twins = [names.folder / name for name in (names.main, names.main + ".gz")]
        main = names.path(names.main)
        on_disk = (path for path in (main, *twins, whole_set(names)) if path.is_file())
        return self.at(next(on_disk, main))
