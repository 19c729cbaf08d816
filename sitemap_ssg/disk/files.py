"""Find a folder's files and read them, on all cores if they are many."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

from msgspec import Struct

from sitemap_ssg import limits
from sitemap_ssg.base.log import Progress
from sitemap_ssg.disk import workers
from sitemap_ssg.errors import SitemapError, file_errors
from sitemap_ssg.extract.html import Wanted, extract
from sitemap_ssg.model.site import Content

Result = TypeVar("Result")
Job = TypeVar("Job", bound=tuple[Any, ...])
"""A file's name, and whatever else is needed to read it."""

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdown", ".mkdn", ".mkd")


class File(Struct, frozen=True, gc=False):
    path: str
    """Below the folder that was walked, with `/` between the parts."""
    location: str
    real_location: str = ""
    """Where it really is, if a symlink led to it."""
    problem: str = ""
    """Set for a folder that could not be listed; its path ends in `/`."""


def require_folder(folder: Path) -> None:
    if not folder.is_dir():
        raise SitemapError(
            f"{folder} is not a folder"
            if folder.exists()
            else f"there is no folder {folder}; has the site been built?"
        )


def ancestors(path: str) -> list[str]:
    """The folders that hold `path`, from the root down."""
    return ["", *(path[: end + 1] for end, character in enumerate(path) if character == "/")]


def walk(root: Path, skips: Callable[[str], bool] = lambda path: False) -> list[File]:
    """Every regular file that is not hidden, sorted, outside the folders whose path `skips` takes."""
    real_root = os.path.realpath(root)
    files: list[File] = []
    followed: set[str] = set()
    pending = [(File("", real_root), real_root)]
    for folder, real in pending:  # It grows as folders are found.
        try:
            entries = sorted(os.scandir(folder.location), key=lambda entry: entry.name)
        except OSError as error:
            if not folder.path:
                raise SitemapError(f"cannot read {root}: {error.strerror}") from error
            files.append(File(folder.path, folder.location, problem=error.strerror or str(error)))
            continue
        for entry, path in _visible(entries, folder.path):
            link = real + os.sep + entry.name
            target = os.path.realpath(link) if entry.is_symlink() else link
            is_folder = os.path.isdir(target) if target is not link else entry.is_dir()
            if not is_folder:
                if os.path.isfile(target) if target is not link else entry.is_file():
                    files.append(File(path, entry.path, target if target != entry.path else ""))
            elif not skips(path + "/") and (
                target is link or _is_worth_following(link, target, real_root, followed)
            ):
                pending.append((File(path + "/", entry.path), target))
    # index.html sorts before index.htm, and so is the one that a folder's URL stands for.
    return sorted(files, key=lambda file: file.path + "~" * file.path.endswith(".htm"))


def _visible(
    entries: list[os.DirEntry[str]], folder: str
) -> Iterator[tuple[os.DirEntry[str], str]]:
    for entry in entries:
        name = entry.name
        if not name.startswith("."):  # URLs are UTF-8, whatever the locale makes of a name's bytes.
            yield (
                entry,
                folder
                + (name if name.isascii() else os.fsencode(name).decode(errors="surrogateescape")),
            )


def _is_worth_following(link: str, target: str, root: str, followed: set[str]) -> bool:
    """Each link is followed once, and never to a folder that holds it or the site."""
    if link in followed or Path(link).is_relative_to(target) or Path(root).is_relative_to(target):
        return False
    followed.add(link)
    return True


def read_robots(path: Path | None) -> bytes:
    if path is None or not path.is_file():
        return b""
    with file_errors("read", path), path.open("rb") as file:
        return file.read(limits.ROBOTS_BYTES)


def read_html(job: tuple[str, Wanted]) -> Content:
    location, wanted = job
    try:
        with open(location, "rb", buffering=0) as file:
            if os.fstat(file.fileno()).st_size > limits.PAGE_BYTES:
                return Content(
                    unreadable=f"over the limit of {limits.megabytes(limits.PAGE_BYTES)} for a page"
                )
            data = file.readall()
    except FileNotFoundError:
        return Content(unreadable="it vanished during the scan; is a build still running?")
    except OSError as error:
        return Content(unreadable=error.strerror or str(error))
    return extract(data, wanted)


class Reader:
    """Runs reading jobs. One that `remembers` reads again only the files that have changed."""

    def __init__(self, progress: Progress | None = None, *, remembers: bool = False) -> None:
        self._progress = progress
        self.remembers = remembers
        self._memory: dict[tuple[object, str], tuple[object, Any]] = {}

    def read(self, function: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result]:
        if not self.remembers:
            return workers.spread(function, jobs, self._progress)
        memory = self._memory
        stamps = [
            (stamp_of(job[0]), job) for job in jobs
        ]  # Before reading, so that a change meanwhile shows.
        stale = [
            stamp for stamp in stamps if memory.get((function, stamp[1][0]), (None,))[0] != stamp
        ]
        fresh = workers.spread(function, [job for _, job in stale], self._progress)
        for stamp, result in zip(stale, fresh, strict=True):
            memory[function, stamp[1][0]] = stamp, result
        return [memory[function, job[0]][1] for job in jobs]


def stamp_of(location: str) -> tuple[int, ...]:
    """Differs once the file has changed."""
    try:
        status = os.stat(location)
    except OSError:
        return ()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
