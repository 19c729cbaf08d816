"""Find a folder's files."""

import os
import re
import stat
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec import Struct

from sitemap_ssg import limits
from sitemap_ssg.base import urls
from sitemap_ssg.errors import SitemapError, file_errors

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdown", ".mkdn", ".mkd")
_START_OF_HTML = re.compile(
    rb"(?:\xef\xbb\xbf|\s|<!--.*?-->)*+<(?:!doctype html|html)", re.I | re.S
)
_START_BYTES = 4096  # Room for a licence in a comment.


class File(Struct, frozen=True, gc=False):
    """A file that a walk found."""

    path: str
    """Below the folder that was walked, with `/` between the parts."""
    location: str
    real_location: str = ""
    """Where it really is, if a symlink led to it."""
    problem: str = ""
    """Set for a folder that could not be listed; its path ends in `/`."""


def require_folder(folder: Path) -> None:
    """Raise, with the likely cause, unless this is a folder."""
    if not folder.is_dir():
        raise SitemapError(
            f"{folder} is not a folder"
            if folder.exists()
            else f"there is no folder {folder}; has the site been built?"
        )


def ancestors(path: str) -> list[str]:
    """The folders that hold `path`, from the root down: "", "a/" and "a/b/" for "a/b/c"."""
    folders = [""]
    for name in path.split("/")[:-1]:
        folders.append(f"{folders[-1]}{name}/")
    return folders


def in_folder(paths: list[str], folder: str) -> list[str]:
    """Those of the `paths`, which must be sorted, that lie below the folder."""
    start = bisect_left(paths, folder)
    return paths[start : bisect_right(paths, folder, start, key=lambda path: path[: len(folder)])]


def walk(root: Path, skips: Callable[[str], bool] = lambda path: False) -> list[File]:
    """Every regular file that is not hidden, sorted. `skips` says which folders to leave out."""
    real_root = os.path.realpath(root)
    files: list[File] = []
    followed: set[str] = set()
    # Each folder to list, with where it really is.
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
            place = real + os.sep + entry.name
            is_link = entry.is_symlink()
            target = os.path.realpath(place) if is_link else place
            if os.path.isdir(target) if is_link else entry.is_dir():
                if skips(path + "/"):
                    continue
                if not is_link or _is_worth_following(place, target, real_root, followed):
                    pending.append((File(path + "/", entry.path), target))
            elif os.path.isfile(target) if is_link else entry.is_file():
                files.append(File(path, entry.path, target if target != entry.path else ""))
    # index.html sorts before index.htm, and so is the one that a folder's URL stands for.
    return sorted(
        files, key=lambda file: file.path + "~" if file.path.endswith(".htm") else file.path
    )


def _visible(
    entries: list[os.DirEntry[str]], folder: str
) -> Iterator[tuple[os.DirEntry[str], str]]:
    """The entries that are not hidden, each with its path."""
    for entry in entries:
        name = entry.name
        if name.startswith("."):
            continue
        if not name.isascii():  # URLs are UTF-8, whatever the locale makes of a name's bytes.
            name = os.fsencode(name).decode(errors="surrogateescape")
        yield entry, folder + name


def _is_worth_following(link: str, target: str, root: str, followed: set[str]) -> bool:
    """Whether a link is new, and leads to no folder that holds the link or the site."""
    if link in followed or Path(link).is_relative_to(target) or Path(root).is_relative_to(target):
        return False
    followed.add(link)
    return True


def read_robots(path: Path | None) -> bytes:
    """As much of a robots.txt as counts; nothing if there is none."""
    if path is None or not path.is_file():
        return b""
    with file_errors("read", path), path.open("rb") as file:
        return file.read(limits.ROBOTS_BYTES)


def read_small(file: str, most: int) -> bytes:
    """A file's bytes; none if it has more than `most`, or cannot be read."""
    try:
        status = os.stat(file)
        # A tracked symlink may lead to a pipe or a device, which would have no end.
        if stat.S_ISREG(status.st_mode) and status.st_size <= most:
            with open(file, "rb", buffering=0) as stream:
                return stream.readall()
    except OSError:
        pass
    return b""


def is_page(path: str, more_extensions: tuple[str, ...] = ()) -> bool:
    """Whether a file is HTML, by its name."""
    name = path.lower()
    return name.endswith(urls.PAGE_SUFFIXES) or (
        "." in name and name.rpartition(".")[2] in more_extensions
    )


def pages_among(files: list[File], more_extensions: tuple[str, ...] = ()) -> list[File]:
    """The files that are HTML by their names or, where a name has no extension, by their start.

    `faq` beside `faq.html` is left out. It is a copy for a host that adds no extension itself.
    """
    named = {file.path for file in files if is_page(file.path, more_extensions)}
    return [
        file
        for file in files
        if file.path in named
        or (
            urls.has_no_extension(file.path)
            and f"{file.path}.html" not in named
            and starts_as_html(file.location)
        )
    ]


def starts_as_html(location: str) -> bool:
    """Whether a file begins as a page does. One that cannot be read does not."""
    try:
        with open(location, "rb") as stream:
            return _START_OF_HTML.match(stream.read(_START_BYTES)) is not None
    except OSError:
        return False


def is_document(path: str) -> bool:
    """Whether a file is a PDF or an office document, by its name."""
    return path.lower().endswith(urls.DOCUMENT_SUFFIXES)


def work_tree(path: Path) -> Path | None:
    """The nearest git work tree that holds `path`, which must be absolute."""
    return next((folder for folder in (path, *path.parents) if (folder / ".git").exists()), None)
