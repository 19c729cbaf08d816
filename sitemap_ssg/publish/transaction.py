"""Files are staged beside their destinations, then renamed into place in the order given."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from msgspec import Struct

from sitemap_ssg.errors import SitemapError, file_errors

_STAGING_SUFFIX = ".sitemap-ssg.tmp"


class Write(Struct, frozen=True):
    """A step of a plan: the file is to hold `data`."""

    path: Path
    data: bytes


class Remove(Struct, frozen=True):
    """A step of a plan: the file is to go, once every new one is in place."""

    path: Path


Step = Write | Remove


class _Transaction:
    def __init__(self) -> None:
        self._staged: dict[Path, Path] = {}
        self._removals: list[Path] = []

    def write(self, path: Path, data: bytes) -> None:
        """Stage `data`, unless the file holds it already."""
        if holds(path, data):
            return
        with file_errors("write", path):
            if path.exists() and not path.is_file():
                raise SitemapError(
                    f"cannot write {path}: it is not a regular file (-o - is standard output)"
                )
            path.parent.mkdir(parents=True, exist_ok=True)
            staging = self._staged[path] = path.with_name(f".{path.name}{_STAGING_SUFFIX}")
            staging.unlink(missing_ok=True)
            with staging.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())  # Some file systems report a full disk only now.
            if path.is_file() and not path.is_symlink():
                staging.chmod(stat.S_IMODE(path.stat().st_mode))

    def remove(self, path: Path) -> None:
        """Delete a file once every new one is in place."""
        self._removals.append(path)

    @property
    def paths(self) -> list[Path]:
        """All that it changes."""
        return [*self._staged, *self._removals]

    def commit(self) -> None:
        for path, staging in self._staged.items():
            with file_errors("write", path):
                staging.replace(path)  # This replaces a symlink, and never writes through it.
        for path in self._removals:
            with file_errors("remove", path):
                path.unlink(missing_ok=True)

    def discard(self) -> None:
        for staging in self._staged.values():
            with suppress(OSError):
                staging.unlink(missing_ok=True)


def holds(path: Path, data: bytes) -> bool:
    """Whether the file is there and has exactly these bytes."""
    try:
        return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data
    except OSError:
        return False


def commit(folder: Path, plan: Iterable[Step]) -> list[Path]:
    """Carry out a plan whole, or raise and change nothing. Gives the files that changed.

    Runs on one `folder` take turns. The steps are drawn only once it is ours, so that the plan sees
    the folder as it is, and one at a time, so that a large sitemap is never all in memory.
    """
    with file_errors("write to", folder):
        if folder.exists() and not folder.is_dir():
            raise SitemapError(f"cannot write to {folder}: it is a file, not a folder")
        folder.mkdir(parents=True, exist_ok=True)
    changes = _Transaction()
    with _locked(folder):
        with file_errors("write to", folder):
            for leftover in folder.glob(f".*{_STAGING_SUFFIX}"):  # Of a run that was killed.
                leftover.unlink()
        try:
            for step in plan:
                if isinstance(step, Write):
                    changes.write(step.path, step.data)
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
