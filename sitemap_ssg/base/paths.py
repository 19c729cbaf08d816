"""The two spellings of a file's name, and the only conversions between them.

A *path* is relative and has `/` between its parts, as git and URLs have it. A *file* is spelled as
the system spells it, which on Windows means a drive and `\\`. Joining or comparing the two by hand
works on Linux and fails in silence on Windows.
"""

import os
import os.path as system
import re
import unicodedata
from collections.abc import Callable
from functools import cache

_REFUSED_BY_WINDOWS = re.compile(r'[<>:"|?*]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)', re.I)


def is_windows() -> bool:
    """Whether this is Windows. Tests can make it so by putting `ntpath` in place of `system`."""
    return system.sep == "\\"


def slashed(file: str) -> str:
    """With `/` in place of the system's separator."""
    return file.replace(system.sep, "/")


def file_in(folder: str, path: str) -> str:
    """The file that has this path below the folder."""
    return _as_prefix(folder) + path.replace("/", system.sep)


def path_in(folder: str, file: str) -> str | None:
    """The path of a file below the folder, or None if it lies elsewhere. Both are absolute."""
    prefix = _as_prefix(folder)
    if file.startswith(prefix) or system.normcase(file[: len(prefix)]) == system.normcase(prefix):
        return slashed(file[len(prefix) :])
    return None


def _as_prefix(folder: str) -> str:
    return folder if folder.endswith(system.sep) else folder + system.sep


def absolute(file: str) -> str:
    """The file's full name. On Windows that also undoes short names and mapped drives."""
    return system.realpath(file) if is_windows() else system.abspath(file)


def short(file: str | os.PathLike[str]) -> str:
    """For a report: with `/`, and without the current folder if the file lies below that."""
    name = os.fspath(file)
    return path_in(os.getcwd(), name) or slashed(name)


def shown(file: str) -> str:
    """For a message: relative to the current folder, unless it is on another drive."""
    try:
        return system.relpath(file)
    except ValueError:
        return file


def is_refused_name(name: str) -> bool:
    """Whether this system would take the name for a drive, a device or another file's name."""
    return is_windows() and _REFUSED_BY_WINDOWS.search(name) is not None


def folded(path: str) -> str:
    """The same for all spellings that a Mac takes for one name: any case, and NFC or NFD."""
    return unicodedata.normalize("NFC", path).lower()


def disk_spelling(root: str) -> Callable[[str], str]:
    """A function that spells a path below `root` as the disk does. It lists each folder once.

    git keeps the name under which a file was added, while the disk of a Mac or of Windows may have
    it in another case, or in NFD. A name that is on the disk as it is written stays as it is, and
    so does the name of a file that is missing.
    """

    @cache
    def listing(folder: str) -> tuple[str, frozenset[str]]:
        prefix = spelled(folder) + "/" if folder else ""
        try:
            return prefix, frozenset(os.listdir(file_in(root, prefix)))
        except OSError:
            return prefix, frozenset()

    @cache
    def by_folded_name(folder: str) -> dict[str, str]:
        return {folded(name): name for name in sorted(listing(folder)[1])}

    def spelled(path: str) -> str:
        folder, _, name = path.rpartition("/")
        prefix, names = listing(folder)
        return prefix + (name if name in names else by_folded_name(folder).get(folded(name), name))

    return spelled
