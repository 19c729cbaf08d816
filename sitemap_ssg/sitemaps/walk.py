"""Read sitemaps from files and URLs, following indexes."""

import os
import re
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import cached_property
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import IO, TYPE_CHECKING, Self

from msgspec import Struct

from sitemap_ssg import limits
from sitemap_ssg.base import urls
from sitemap_ssg.base.credentials import redact
from sitemap_ssg.base.log import Log
from sitemap_ssg.disk.streams import Location, open_seekable
from sitemap_ssg.errors import SitemapError
from sitemap_ssg.model.entry import Entry
from sitemap_ssg.settings import Settings
from sitemap_ssg.sitemaps.beside import Beside
from sitemap_ssg.sitemaps.names import Names, usual_file, whole_set
from sitemap_ssg.sitemaps.parser import SitemapFile
from sitemap_ssg.sitemaps.records import Flaw

if TYPE_CHECKING:
    from sitemap_ssg.web.http import Client
    from sitemap_ssg.web.response import Response

LOCAL_ROOT = "https://index.invalid/"
"""Stands for the folder of a local index whose children are relative."""

OnRead = Callable[[SitemapFile, list[tuple[Entry, int]], int], None]
"""Takes a file once it is read to its end, its children with their lines, and its depth."""
OnFlaw = Callable[[str, Flaw], None]
"""Takes a file's name and a flaw in that file."""


class FailedSitemap(Struct, frozen=True):
    """A sitemap that an index names and that could not be read, or not to its end."""

    url: str
    reason: str
    index: str = ""
    line: int = 0
    """Where the index names it."""

    def as_error(self) -> SitemapError:
        """For a caller to whom part of a sitemap would be worse than none."""
        return SitemapError(f"{self.index} names {self.url}, which cannot be read: {self.reason}")


class Child(Struct, frozen=True):
    """A sitemap that an index names, with the index's name and line."""

    url: str
    index: str
    line: int
    depth: int


class Walk:
    """Reads a sitemap and, with `follow`, every sitemap that it leads to, each once."""

    def __init__(
        self,
        start: Location,
        settings: Settings,
        log: Log,
        *,
        follow: bool,
        strict: bool = False,
        own_only: bool = False,
        waits_for_401: bool = False,
        get: Callable[[str, int], "Response"] | None = None,
        opened: tuple[IO[bytes], str] | None = None,
    ) -> None:
        """`strict` reports every flaw. `own_only` skips the `extra_sitemaps` in our own index.

        `get` takes a URL and a size limit, and is used in place of the walk's own HTTP client.
        `opened` is the first file and its name, for a caller that has already read from a pipe.
        """
        self._get, self._opened = get, opened
        self._own_only, self._waits_for_401 = own_only, waits_for_401
        self._typed, self._settings, self._log = os.fspath(start), settings, log
        self.is_remote = urls.is_web(start)
        self.start = urls.web_address(self._typed) if self.is_remote else file_meant(self._typed)
        self._follow, self._strict = follow, strict
        self._stack = ExitStack()
        self._seen: dict[str, str] = {}
        """By each file's path or final URL: the URL that led to it. A local start has none."""
        self.redirects: dict[str, str] = {}
        """Where each URL that redirects has led."""
        self.passed_over: list[Child] = []
        """The children that `own_only` skipped: the `extra_sitemaps` in our own index."""
        self._finished: set[str] = set()
        self._has_reached_a_leaf = False
        """Whether any file was read that has pages, or no children to follow."""
        self.file: SitemapFile
        """The file that the last entry came from."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._stack.close()

    @cached_property
    def client(self) -> "Client":
        """The HTTP client, which is started when it is first needed."""
        from sitemap_ssg.web.http import Client

        client = Client(self._settings, self._typed, waits_for_401=self._waits_for_401)
        return self._stack.enter_context(client)

    @cached_property
    def _beside(self) -> Beside:
        return Beside(Path(self.start).parent)

    @property
    def url_of_file(self) -> str:
        """The URL by which an index named the current file."""
        return self._seen.get(self.file.name, "")

    def has_read(self, url: str) -> bool:
        """Whether the walk has come to this sitemap already."""
        return url in self._seen

    def _warn(self, name: str, flaw: Flaw) -> None:
        self._log.warn(flaw.message, f"{name}:{flaw.line}")

    def entries(
        self, start: str | None = None, on_read: OnRead | None = None, on_flaw: OnFlaw | None = None
    ) -> Iterator[Entry | FailedSitemap]:
        """The entries, or without `follow` an index's children. Raises if the first file fails."""
        callbacks = on_read, on_flaw or self._warn
        return chain(self._tree(start or self.start, *callbacks), self._other_trees(*callbacks))

    def _other_trees(
        self, on_read: OnRead | None, on_flaw: OnFlaw
    ) -> Iterator[Entry | FailedSitemap]:
        """If the start is a folder that `fetch` filled: the entries of its other sitemaps."""
        if not self.is_remote and os.path.isdir(self._typed):
            reaches_all = self._follow and not self._settings.recursive_depth
            for other in self._beside.starts(or_unplaced=reaches_all):
                try:
                    yield from self._tree(other, on_read, on_flaw)
                except SitemapError as error:
                    yield FailedSitemap(other, str(error), self._typed)

    def _tree(
        self, start: str, on_read: OnRead | None, on_flaw: OnFlaw
    ) -> Iterator[Entry | FailedSitemap]:
        """The entries of `start` and then, breadth first, of the sitemaps that it leads to."""
        if (key := start if self.is_remote else os.path.normpath(start)) in self._seen:
            return
        pending: deque[Child] = deque()
        yield from self._read(start, 0, pending, on_read, on_flaw)
        self._seen[key] = start if self.is_remote else ""
        folders = self._site_folders(start, pending)
        first = pending[0] if pending else None
        has_failed = False
        while pending:
            child = pending.popleft()
            shown = redact(child.url)
            try:
                location, is_new = self._locate(child, folders)
                if is_new:
                    yield from self._read(location, child.depth, pending, on_read, on_flaw)
                reached = self.redirects.get(location, location)
                if reached in (child.index, os.path.normpath(child.index)):
                    flaw = Flaw("self-listing", "an index lists itself", child.line, shown)
                    on_flaw(child.index, flaw)
            except SitemapError as error:
                has_failed = True
                yield FailedSitemap(shown, str(error), child.index, child.line)
            if len(self._seen) + len(pending) > limits.INDEX_CHILDREN + 1:
                raise self._too_many()
        if first and not (self._has_reached_a_leaf or has_failed):
            reason = "it leads only to indexes, and they to each other"
            yield FailedSitemap(redact(first.url), reason, first.index, first.line)

    def _site_folders(self, start: str, children: deque[Child]) -> set[str]:
        """The URLs of folders that are on the same site as the index at `start`."""
        others = (child.url for child in children if urls.file_name(child.url) != Path(start).name)
        folders = set(map(urls.folder_of, others))
        if self._settings.base_url:
            folders.add(self._settings.base_url)
        if len(children) == 1:  # With no other child to judge by, the site is this child's host.
            folders.add(urls.origin(children[0].url) + "/")
        return folders

    def _too_many(self) -> SitemapError:
        return SitemapError(
            f"{self.start} leads to more than {limits.INDEX_CHILDREN:,} sitemaps, "
            "which is the limit"
        )

    def _read(
        self,
        location: str,
        depth: int,
        pending: deque[Child],
        on_read: OnRead | None,
        on_flaw: OnFlaw,
    ) -> Iterator[Entry]:
        """The entries of one file. The children to follow are added to `pending`."""
        children: list[tuple[Entry, int]] = []
        has_given = False
        with self._open(location) as (stream, name):
            if depth and name in self._finished:  # Two URLs redirect to one file.
                return
            file = self.file = SitemapFile(
                stream, name, lambda _, flaw: on_flaw(name, flaw), strict=self._strict
            )
            for entry in file:
                if not self._follow or not file.is_child:
                    has_given = True
                    yield entry
                elif len(children) < limits.INDEX_CHILDREN:
                    children.append((entry, file.line))
                else:
                    raise self._too_many()
            if on_read:
                on_read(file, children, depth)
        self._finished.add(name)
        self._has_reached_a_leaf |= has_given or not children
        if not (has_given or children or (depth and may_be_empty(name))):
            self._log.warn("a sitemap lists no URL", name)
        if children and file.mark and self._own_only:
            children = self._own_parts(children, file.mark.own, name)
        if children and 0 < self._settings.recursive_depth <= depth:
            self._log.warn("did not follow an index that is below --recursive-depth", name)
            self._has_reached_a_leaf = True
        else:
            pending += (Child(entry.url, name, line, depth + 1) for entry, line in children)

    def _own_parts(
        self, children: list[tuple[Entry, int]], own: int, index: str
    ) -> list[tuple[Entry, int]]:
        """The children of our index that we wrote. `own` is their number, if the mark has it."""
        ours = []
        for position, (entry, line) in enumerate(children):
            is_ours = position < own if own else _is_our_part(entry.url, children[0][0].url)
            if is_ours:
                ours.append((entry, line))
            else:
                self.passed_over.append(Child(entry.url, index, line, 0))
        return ours

    def _open(self, location: str) -> AbstractContextManager[tuple[IO[bytes], str]]:
        if self.is_remote:
            return self._download(location)
        if self._opened and location == self.start:
            return nullcontext(self._opened)
        return open_seekable(location)

    @contextmanager
    def _download(self, url: str) -> Iterator[tuple[IO[bytes], str]]:
        response = (self._get or self.client.get)(url, limits.SITEMAP_BYTES)
        with response.body or BytesIO() as body:
            if response.problem:
                raise SitemapError(f"cannot read {url}: {response.problem}")
            if response.url != url:
                self._seen.setdefault(response.url, url)
                self.redirects[url] = response.url
            yield body, response.url

    def _locate(self, child: Child, folders: set[str]) -> tuple[str, bool]:
        """The URL or path to read a child from, and whether the walk has yet to read it."""
        if child.depth > limits.INDEX_DEPTH:
            raise SitemapError(
                f"indexes are nested more than {limits.INDEX_DEPTH} deep, which is the limit"
            )
        url = urls.resolve(child.index if self.is_remote else LOCAL_ROOT, child.url)
        if url is None:
            raise SitemapError("it is not an http(s) URL")
        known = url if self.is_remote else self._beside.noted(child.index, child.url)
        location = known or self._beside.guessed(child.index, url, self._seen)
        if location not in self._seen:
            self._seen[location] = url
            return location, True
        # A child may have the first file's name. It is that file only if it is on the same site.
        is_index_itself = not self._seen[location] and any(
            folder.startswith(urls.folder_of(url)) for folder in folders
        )
        if known or self._seen[location] == url or is_index_itself:
            return location, False
        raise SitemapError(f"its file is not beside {child.index}")


def _is_our_part(url: str, first: str) -> bool:
    """Whether `url` has the folder and stem of our index's `first` child, which is always ours."""
    stem = re.sub(r"(-(\d+|extra|news))?\.\w+(\.gz)?$", "", first)
    return re.fullmatch(r"(-(extra|news))?(-\d+)?\.\w+(\.gz)?", url.removeprefix(stem)) is not None


def file_meant(name: str) -> str:
    """The file to read for a name: the name itself, or the sitemap in it if it is a folder."""
    if not os.path.isdir(name):
        return name
    if path := usual_file(Path(name)):
        return str(whole_set(Names(path, "xml")))
    raise SitemapError(f"there is no sitemap in {name}; write one with: sitemap dir {name}")


def may_be_empty(name: str) -> bool:
    """Whether a sitemap is named as news, which is rightly empty when no article is recent."""
    return "news" in urls.file_name(name)


def read_whole(location: Location, settings: Settings, log: Log) -> Iterator[Entry]:
    """Every entry. Raises if any child cannot be read, so that no caller gets only a part."""
    with Walk(location, settings, log, follow=True, own_only=True) as walk:
        for item in walk.entries():
            if isinstance(item, FailedSitemap):
                raise item.as_error()
            yield item
