"""Find a site's sitemaps and save them."""

import os
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Unpack
from urllib.parse import urlsplit

from msgspec import Struct

from sitemap_ssg.base import urls
from sitemap_ssg.base.log import Log, Say, say_as_warning, some
from sitemap_ssg.disk.streams import print_bytes
from sitemap_ssg.errors import SettingsError, SitemapError, file_errors
from sitemap_ssg.jobs.discovery import is_first_deploy, our_index_beside, read_discovered
from sitemap_ssg.jobs.lists import converted
from sitemap_ssg.jobs.write import write
from sitemap_ssg.model.entry import Entry
from sitemap_ssg.publish.file_set import packed
from sitemap_ssg.publish.transaction import Remove, Step, Write, commit
from sitemap_ssg.settings import Settings, parse_settings
from sitemap_ssg.settings.jobs import settings_for
from sitemap_ssg.settings.keywords import DiscoverKeywords, FetchKeywords
from sitemap_ssg.sitemaps import manifest
from sitemap_ssg.sitemaps.beside import output_filename
from sitemap_ssg.sitemaps.common import Frame
from sitemap_ssg.sitemaps.formats import FORMATS, format_of
from sitemap_ssg.sitemaps.mark import Mark, find_mark
from sitemap_ssg.sitemaps.names import names_a_folder, read_start
from sitemap_ssg.sitemaps.parser import SitemapFile
from sitemap_ssg.sitemaps.walk import FailedSitemap, Walk


class Fetched(Struct, kw_only=True):
    """What `fetch` saved."""

    file: Path
    """The first sitemap found, which may be an index."""
    folder: Path | None = None
    """The folder that a recursive fetch wrote."""
    children: list[Path] = []
    """Every other file."""
    urls: list[str] = []
    """The sitemaps that discovery found."""
    pages: int = 0
    failed: list[FailedSitemap] = []


def discover(
    url: str, *, settings: Settings | None = None, **options: Unpack[DiscoverKeywords]
) -> list[str]:
    """The URLs of a site's sitemaps: those in robots.txt, else the first of the usual names."""
    settings = settings_for("discover", options, settings)
    with Walk(urls.with_scheme(url), settings, Log(), follow=False) as walk:

        def read(location: str) -> None:
            for _ in walk.entries(location):
                pass

        return read_discovered(walk, read)[0]


def fetch(
    url: str,
    *,
    missing_ok: bool = False,
    say: Say = say_as_warning,
    settings: Settings | None = None,
    **options: Unpack[FetchKeywords],
) -> Fetched:
    """Save a site's sitemaps, inflated or converted to `format`. `recursive` follows indexes.

    With `missing_ok`, a site that answers 404 for its sitemap gives an empty one.
    """
    settings, log = settings_for("fetch", options, settings), Log()
    is_recursive = settings.follows_indexes
    if is_recursive and settings.output == "-":
        raise SettingsError("a recursive fetch saves a folder, so -o must name one")
    by_name = format_of(settings.output) if settings.output and not is_recursive else None
    if by_name and by_name.name != "xml" and not settings.format:
        settings = parse_settings({"format": by_name.name}, over=settings)
    follow = is_recursive or bool(settings.format)
    with (
        TemporaryDirectory() as scratch,
        Walk(urls.with_scheme(url), settings, log, follow=follow) as walk,
    ):
        download = _Download(walk, Path(scratch), settings, log)
        found, failed = download.read_site(missing_ok=missing_ok)
        if is_recursive:
            host = (urlsplit(walk.start).hostname or "").replace(":", "-")
            folder = Path(settings.output or f"{host}-sitemap")
            saved = _save_folder(download, folder, force=settings.force, is_whole=not failed)
        else:
            saved = _save_files(download.files, settings)
    log.tell(say)
    return Fetched(
        file=saved[0],
        folder=folder if is_recursive else None,
        children=saved[1:],
        urls=found,
        pages=download.pages,
        failed=failed,
    )


class _Download:
    """Collects files in a scratch folder, so that nothing is replaced before all has arrived."""

    def __init__(self, walk: Walk, scratch: Path, settings: Settings, log: Log) -> None:
        self._walk, self._scratch, self._settings = walk, scratch, settings
        self._is_recursive, self._log = settings.follows_indexes, log
        self._entries: list[Entry] = []
        self._taken: set[str] = set()
        self._saved: dict[str, str] = {}
        """Each file's name, by the URL that it came from."""
        self._ways: list[tuple[str, str]] = []
        """Each link to a sitemap as the manifest records it (a "way"), with the link's URL."""
        self.files: list[Path] = []
        self.failed: list[FailedSitemap] = []
        self.pages = 0
        self.format = settings.format

    def read_site(self, *, missing_ok: bool) -> tuple[list[str], list[FailedSitemap]]:
        """Download all. Returns the URLs that discovery found, and the sitemaps that failed."""
        if missing_ok and is_first_deploy(self._walk):
            self._log.note(f"{self._walk.start} has no sitemap yet, so an empty one is saved")
            empty = FORMATS[self.format or "xml"]
            path = self._scratch / f"sitemap.{empty.name}"
            path.write_bytes(empty.render([], Frame(Mark())))
            self.files.append(path)
            return [], []
        found, failed = read_discovered(self._walk, self._read)
        is_ours = self._is_recursive and find_mark(read_start(self.files[0]))
        if is_ours and (index := our_index_beside(found, self._walk)):
            self._read(index)
        return found, failed + self.failed

    def _read(self, url: str) -> None:
        if self._walk.has_read(url):  # robots.txt may name an index and its children too.
            return
        self._entries, failed = [], []
        for item in self._walk.entries(url, on_read=self._keep):
            if isinstance(item, FailedSitemap):
                failed.append(item)
                self._entries = []
            elif not self._walk.file.is_child:
                self.pages += 1
                if self.format:
                    self._entries.append(item)
        if self.format and not self._is_recursive:
            if failed:  # One converted file cannot show that part of it is missing.
                raise SitemapError(
                    f"{url} names {failed[0].url}, which cannot be read: {failed[0].reason}"
                )
            self._convert(url)
        self.failed += failed

    def _keep(self, file: SitemapFile, children: list[tuple[Entry, int]], depth: int) -> None:
        if self.format and not self._is_recursive:
            return
        url, first = self._walk.url_of_file or file.name, len(self.files)
        if self.format and self._entries and not children:
            self._convert(url)
        else:
            path = self._new_file(url, "txt" if file.kind == "text" else None)
            with file_errors("write", path), path.open("wb") as copy:
                copy.writelines(file.chunks())
            self.files.append(path)
            self._entries = []
        name = self._saved[file.name] = self.files[first].name
        if not depth:
            self._ways.append((manifest.START, file.name))
        self._ways += (
            (manifest.way(name, child.url), urls.resolve(file.name, child.url) or "")
            for child, _ in children
        )

    def ways(self) -> dict[str, list[str]]:
        """By file name, the links that lead to each saved file, for the manifest."""
        ways: dict[str, list[str]] = {file.name: [] for file in self.files}
        for way, url in self._ways:
            name = self._saved.get(self._walk.redirects.get(url, url), manifest.NONE)
            ways.setdefault(name, []).append(way)
        return ways

    def _convert(self, url: str) -> None:
        path = self._new_file(url, self.format)
        settings = Settings(
            output=str(path),
            format=self.format,
            base_url=urls.folder_of(url),
            pretty=self._settings.pretty,
        )
        report = write(converted(self._entries, url, settings, self._log), settings)
        self.files += reversed(report.files)  # An index is written last, and must come first here.
        self._entries = []

    def _new_file(self, url: str, format: str | None) -> Path:
        keep_context = self._is_recursive or bool(self.files)
        free = next(
            name
            for name in manifest.numbered(output_filename(url, format, keep_context=keep_context))
            if name.lower() not in self._taken and not (self._scratch / name).exists()
        )
        self._taken.add(free.lower())  # Some file systems ignore case.
        return self._scratch / free


def _copies(targets: dict[Path, Path], may_replace: bool, mend: str) -> Iterator[Step]:
    for target, file in reversed(targets.items()):  # Children are written before their index.
        if os.path.lexists(target) and not may_replace:
            raise SitemapError(f"{target} is there already; {mend}")
        yield Write(target, packed(target, file.read_bytes()))


def _save_files(files: list[Path], settings: Settings) -> list[Path]:
    named = Path(settings.output or ".")
    is_folder = names_a_folder(settings.output or ".")
    if not is_folder and len(files) > 1:
        raise SitemapError(
            f"that gives {len(files)} files ({some([file.name for file in files])}), "
            "so give -o FOLDER/"
        )
    if settings.output == "-":
        print_bytes(files[0].read_bytes())
        return [named]
    targets = {named / file.name if is_folder else named: file for file in files}
    may_replace = settings.force or not is_folder
    copies = _copies(targets, may_replace, "name another file with -o, or pass --force")
    commit(named if is_folder else named.parent, copies, [named])
    return list(targets)


def _save_folder(download: _Download, folder: Path, *, force: bool, is_whole: bool) -> list[Path]:
    targets = {folder / file.name: file for file in download.files}

    def plan() -> Iterator[Step]:
        yield from _copies(targets, force, "name another folder with -o, or pass --force")
        earlier = manifest.Manifest.of(folder).ways
        ours = {path for path in folder.iterdir() if path.name in earlier and path.is_file()}
        # After a failure, an earlier file may be the only copy of a sitemap that is still there.
        stale = ours - targets.keys() if is_whole and force else set()
        yield from map(Remove, stale)
        ways = download.ways()
        # A child that was not saved this time keeps leading to its earlier copy, if any.
        unsaved = set(ways.pop(manifest.NONE, ()))
        for path in sorted(ours - stale - targets.keys()):
            ways[path.name] = [way for way in earlier[path.name] if way in unsaved]
            unsaved.difference_update(ways[path.name])
        if unsaved:
            ways[manifest.NONE] = sorted(unsaved)
        yield Write(folder / manifest.NAME, manifest.Manifest(ways).to_bytes())

    commit(folder, plan())
    return list(targets)
