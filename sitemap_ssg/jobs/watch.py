"""Keep a folder's sitemap current."""

import gc
import os
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Unpack

from watchdog import events
from watchdog.observers import Observer

from sitemap_ssg.base.log import Say, say_as_warning
from sitemap_ssg.base.urls import DOCUMENT_SUFFIXES, has_no_extension
from sitemap_ssg.disk.files import require_folder, starts_as_html, walk, work_tree
from sitemap_ssg.disk.loader import Loader, stamp_of
from sitemap_ssg.errors import SitemapError
from sitemap_ssg.extract.prose import SOURCE_SUFFIXES
from sitemap_ssg.jobs.generate import generate
from sitemap_ssg.jobs.scan import scan_with
from sitemap_ssg.publish.destination import check_ready
from sitemap_ssg.settings import Settings
from sitemap_ssg.settings.jobs import settings_for
from sitemap_ssg.settings.keywords import WatchKeywords

_SETTLE_SECONDS = 0.15
_REST_PER_SECOND_OF_POLLING = 20
_CONFIGS_AND_SITEMAPS = (
    ".yml .yaml .toml .json .jsonc .py .xml .gz robots.txt cname _redirects _headers".split()
)
_SUFFIXES_READ = tuple({*SOURCE_SUFFIXES, *DOCUMENT_SUFFIXES, *_CONFIGS_AND_SITEMAPS} - {".txt"})
# Events for opening and closing a file are left out, since our own reading causes them.
_CHANGES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileDeletedEvent,
    events.FileMovedEvent,
    events.DirCreatedEvent,
    events.DirDeletedEvent,
    events.DirMovedEvent,
]


def watch(
    path: str | os.PathLike[str],
    *,
    say: Say = say_as_warning,
    stop: threading.Event | None = None,
    settings: Settings | None = None,
    **options: Unpack[WatchKeywords],
) -> None:
    """Write the sitemap, and again after each burst of changes, until `stop` is set.

    If a run fails, `say` gets the error, and the watch goes on.
    """
    folder, settings = Path(path), settings_for("watch", options, settings)
    check_ready(settings)
    changed: SimpleQueue[str] = SimpleQueue()
    suffixes = (*_SUFFIXES_READ, *(f".{extension}" for extension in settings.page_extensions))
    roots = [folder, Path(settings.sources)] if settings.sources else [folder]
    folders = [_Watched(root, suffixes, changed) for root in roots]
    polled = _Polled(roots, suffixes, changed)
    loader, is_stale = Loader(remembers=True), True
    own_writes: dict[str, object] = {}
    try:
        while not (stop and stop.is_set()):
            for watched in folders:
                is_stale |= watched.renew()
            polled.poll()
            try:
                name = changed.get(timeout=_SETTLE_SECONDS)
                is_stale |= name not in own_writes or own_writes[name] != stamp_of(name)
            except Empty:
                if is_stale and folder.is_dir():
                    polled.renew()
                    own_writes, is_stale = _run(loader, folder, settings, say), False
    finally:
        for watched in folders:
            watched.close()


def _run(loader: Loader, folder: Path, settings: Settings, say: Say) -> dict[str, object]:
    """Write the sitemap. Returns the stamp of each path written, so its events can be ignored."""
    touched = [Path(settings.report)] if settings.report else []  # Even a failed run writes it.
    try:
        touched += generate(lambda: scan_with(loader, folder, settings), settings, say).touched
    except SitemapError as error:
        say("error", str(error))
    folders = {path.parent for path in touched}  # The run may have made them.
    names = map(os.path.realpath, (*touched, *folders))
    own_writes: dict[str, object] = {name: stamp_of(name) for name in names}
    loader.forget_the_rest()
    gc.collect()  # Automatic collection counts objects, and so misses a few very large ones.
    say("note", f"watching {folder} for changes; Ctrl-C ends it")
    return own_writes


def _is_read(location: str, suffixes: tuple[str, ...]) -> bool:
    """Whether a scan reads a file, or did. Others, such as a log in the folder, start no run."""
    if location.lower().endswith(suffixes):
        return True
    if not has_no_extension(os.path.basename(location)):
        return False
    was_deleted = not os.path.exists(location)  # Nothing says any more whether it was a page.
    return was_deleted or (os.path.isfile(location) and starts_as_html(location))


class _Polled:
    """Polls what the system sends no events for: files behind symlinks, and git's last commit."""

    def __init__(
        self, roots: list[Path], suffixes: tuple[str, ...], changed: SimpleQueue[str]
    ) -> None:
        self._roots, self._suffixes, self._changed = roots, suffixes, changed
        self._links: list[str] = []
        self._stamps: dict[str, object] = {}
        self._next_poll = 0.0

    def renew(self) -> None:
        """Find the symlinks again, and record the present state as the one to compare with."""
        self._links = [link for root in self._roots for link in _links_in(str(root))]
        self._stamps = dict(self._look())

    def poll(self) -> None:
        """Queue the paths that changed. The longer a poll takes, the later the next one comes."""
        if (start := time.monotonic()) < self._next_poll:
            return
        before, self._stamps = self._stamps, dict(self._look())
        for name, _ in before.items() ^ self._stamps.items():
            self._changed.put(name)
        rest = (time.monotonic() - start) * _REST_PER_SECOND_OF_POLLING
        self._next_poll = start + max(rest, _SETTLE_SECONDS)

    def _look(self) -> Iterator[tuple[str, object]]:
        roots = [Path(os.path.realpath(root)) for root in self._roots]
        files = [_log_of_commits(tree) for tree in map(work_tree, roots) if tree]
        for link in self._links:
            target = Path(os.path.realpath(link))
            yield link + os.sep, target
            if any(target.is_relative_to(root) or root.is_relative_to(target) for root in roots):
                continue
            if _is_read(link, self._suffixes):
                files.append(str(target))
            with suppress(SitemapError):  # The target is a file, or is missing just now.
                files += (
                    file.real_location or file.location
                    for file in walk(target, _is_node_modules)
                    if _is_read(file.location, self._suffixes)
                )
        yield from ((file, stamp_of(file)) for file in files)


def _log_of_commits(tree: Path) -> str:
    """The file that git adds a line to with each commit."""
    folder = tree / ".git"
    with suppress(OSError):  # In a linked work tree or submodule, .git is a file with a path.
        folder = tree / os.fsdecode(folder.read_bytes()).removeprefix("gitdir:").strip()
    return str(folder / "logs/HEAD")


def _is_node_modules(folder: str) -> bool:
    return folder.rstrip("/").endswith("node_modules")


def _links_in(root: str) -> Iterator[str]:
    """The symlinks below a folder, even those that lead nowhere yet."""
    pending = [root]
    for folder in pending:
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                if entry.name.startswith(".") or _is_node_modules(entry.name):
                    continue
                if entry.is_symlink():
                    yield entry.path
                elif entry.is_dir():
                    pending.append(entry.path)


class _Watched(events.FileSystemEventHandler):
    """One folder, watched again whenever a build deletes it and makes it anew."""

    def __init__(self, folder: Path, suffixes: tuple[str, ...], changed: SimpleQueue[str]) -> None:
        require_folder(folder)
        self._folder, self._suffixes, self._changed = folder.absolute(), suffixes, changed
        self._observer = Observer()
        self._root = ""
        self._identity: object = None

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        for name in map(os.fsdecode, filter(None, (event.src_path, event.dest_path))):
            if isinstance(event, events.FileModifiedEvent) and not os.path.lexists(name):
                continue  # A log that was deleted while open still reports each line we write.
            if name == self._root:
                self._identity = None  # The new folder may well get the old one's inode.
            is_read = event.is_directory or _is_read(name, self._suffixes) or os.path.islink(name)
            if is_read and f"{os.sep}.git{os.sep}" not in name.removeprefix(self._root):
                self._changed.put(name)

    def renew(self) -> bool:
        """Start to watch the folder if it is new or was made anew, and return whether it was."""
        try:
            status = self._folder.stat()
            identity = status.st_dev, status.st_ino
            if self._identity == identity:
                return False
            self.close()
            self._root, self._identity = os.path.realpath(self._folder), identity
            self._observer = Observer()
            self._observer.schedule(self, self._root, recursive=True, event_filter=_CHANGES)
            self._observer.start()
        except (FileNotFoundError, NotADirectoryError):
            self._identity = None
            return False
        except OSError as error:
            raise SitemapError(
                f"cannot watch {self._folder}: {error}; on Linux, raise fs.inotify.max_user_watches"
            ) from error
        return True

    def close(self) -> None:
        self._observer.stop()  # An observer that failed to start may still hold files open.
        if self._observer.is_alive():
            self._observer.join()
