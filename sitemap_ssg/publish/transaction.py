"""Files are staged beside their destinations, then renamed into place in the order given."""

import os
import stat
import sys
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from msgspec import Struct

from sitemap_ssg.errors import SitemapError, file_errors
from sitemap_ssg.sitemaps.names import USUAL_NAMES, usual_file

_STAGING_SUFFIX = ".sitemap-ssg.tmp"


class Write(Struct, frozen=True):
    """A step of a plan: the file is to hold `data`."""

    path: Path
    data: bytes
    is_early: bool = False
    """It is put in place before all others, wherever it stands in the plan."""
    is_synced: bool = True
    """It must have reached the disk before it replaces the old file."""
    modified_ns: int | None = None
    """The time of modification to give it, unless that is still to come."""


class Remove(Struct, frozen=True):
    """A step of a plan: the file is to go, once every new one is in place."""

    path: Path


Step = Write | Remove


class _Transaction:
    def __init__(self, named: Collection[Path]) -> None:
        self._named = named
        self._staged: dict[Path, tuple[Path, Path]] = {}
        """By the name in the plan: the new file, and the file that it is to replace."""
        self._early: set[Path] = set()
        self._removals: list[Path] = []

    def write(self, step: Write) -> None:
        """Stage the data, unless the file holds it already."""
        path, data = step.path, step.data
        if step.is_early:
            self._early.add(path)
        if holds(path, data):
            return
        with file_errors("write", path):
            if path.exists() and not path.is_file():
                raise SitemapError(f"cannot write {path}: {_why_no_file(path)}")
            target = _behind(path) if path in self._named else path
            staging = target.with_name(f".{target.name}{_STAGING_SUFFIX}")
            self._staged[path] = staging, target
            target.parent.mkdir(parents=True, exist_ok=True)
            staging.unlink(missing_ok=True)
            with staging.open("xb") as file:
                _take_access_of(target, file.fileno())
                file.write(data)
                file.flush()
                if step.is_synced:
                    os.fsync(file.fileno())  # Some file systems report a full disk only now.
            if step.modified_ns is not None and step.modified_ns < (now := time.time_ns()):
                os.utime(staging, ns=(now, step.modified_ns))

    def remove(self, path: Path) -> None:
        """Delete a file once every new one is in place."""
        self._removals.append(path)

    @property
    def paths(self) -> list[Path]:
        """All that it changes."""
        return [*self._staged, *self._removals]

    def commit(self) -> None:
        for path in sorted(self._staged, key=lambda path: path not in self._early):
            staging, target = self._staged[path]
            with file_errors("write", path):
                staging.replace(target)  # This never writes through a symlink.
        for path in self._removals:
            with file_errors("remove", path):
                path.unlink(missing_ok=True)

    def discard(self) -> None:
        for staging, _ in self._staged.values():
            with suppress(OSError):
                staging.unlink(missing_ok=True)


def _why_no_file(path: Path) -> str:
    if not path.is_dir():
        return "it is not a regular file (-o - is standard output)"
    other = usual_file(path.parent) if path.name in USUAL_NAMES else None
    mend = f"replace the site's sitemap with -o {other}" if other else "write another file"
    return f"it is a folder; delete it after each build, or {mend}"


def _behind(path: Path) -> Path:
    """The file that a symlink leads to. No user may steer root to a file that is not theirs."""
    if not path.is_symlink():
        return path
    with suppress(FileNotFoundError):
        path.stat()  # Raises for a loop.
    target = _behind(path.parent / path.readlink())
    if sys.platform != "win32" and os.geteuid() == 0:
        owner = next(one for one in (target, *target.parents) if one.exists()).stat().st_uid
        if path.lstat().st_uid not in (0, owner):
            raise SitemapError(
                f"{path} is another user's link to {target}, which is not theirs; "
                "name that file itself to write it as root"
            )
    return target


def _take_access_of(old: Path, descriptor: int) -> None:
    """Give a new file the old one's group, owner and mode, as far as we are allowed to."""
    if sys.platform != "win32" and old.is_file() and not old.is_symlink():
        status = old.stat()
        for owner in ((-1, status.st_gid), (status.st_uid, -1)):
            with suppress(OSError):
                os.fchown(descriptor, *owner)
        os.fchmod(descriptor, stat.S_IMODE(status.st_mode))


def holds(path: Path, data: bytes) -> bool:
    """Whether the file is there and has exactly these bytes."""
    try:
        return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data
    except OSError:
        return False


def commit(folder: Path, plan: Iterable[Step], named: Collection[Path] = ()) -> list[Path]:
    """Carry out a plan whole, or raise and change nothing. Gives the files that changed.

    Runs on one `folder` take turns. The steps are drawn only once it is ours, so that the plan sees
    the folder as it is, and one at a time, so that a large sitemap is never all in memory.

    A symlink that the user has `named` is written through. Any other is replaced, since it may
    have come with the site and lead anywhere.
    """
    with file_errors("write to", folder):
        if folder.exists() and not folder.is_dir():
            raise SitemapError(f"cannot write to {folder}: it is a file, not a folder")
        folder.mkdir(parents=True, exist_ok=True)
    changes = _Transaction(named)
    with _locked(folder):
        with file_errors("write to", folder):
            for leftover in folder.glob(f".*{_STAGING_SUFFIX}"):  # Of a run that was killed.
                leftover.unlink()
        try:
            for step in plan:
                if isinstance(step, Write):
                    changes.write(step)
                else:
                    changes.remove(step.path)
            changes.commit()
        finally:
            changes.discard()
    return changes.paths


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """A lock that leaves no file in the site, and that the system frees if we are killed."""
    if sys.platform == "win32":
        import tempfile
        import zlib

        from filelock import FileLock

        name = zlib.crc32(os.fsencode(os.path.normcase(folder.resolve())))
        with FileLock(Path(tempfile.gettempdir(), f"sitemap-ssg-{name}.lock")):
            yield
    else:
        import fcntl

        with file_errors("write to", folder):
            descriptor = os.open(folder, os.O_RDONLY)
        try:
            with suppress(OSError):  # Some network file systems have no locks.
                fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield
        finally:
            os.close(descriptor)
