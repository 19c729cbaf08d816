"""The names of the files that make up one sitemap, and which of them is on disk."""

import gzip
import re
import zlib
from pathlib import Path

from sitemap_ssg import limits
from sitemap_ssg.sitemaps.mark import Mark, find_mark

USUAL_NAMES = (
    "sitemap.xml",
    "sitemap.xml.gz",
    "sitemap-index.xml",
    "sitemap_index.xml",
    "sitemap.txt",
)


FETCH_MANIFEST = ".sitemap-fetch"
"""Names the files that a fetch put in its folder, the index first. Only those may be deleted."""


class Names:
    """The names in the set of `main`, such as sitemap.xml, without any `.gz`."""

    def __init__(self, main: Path, format: str) -> None:
        self.folder, self.format = main.parent, format
        self.gz = ".gz" if main.name.endswith(".gz") else ""
        self.main = main.name.removesuffix(".gz")
        self._stem = Path(self.main).stem
        self.index = f"{self._stem}-index.xml"
        self.stylesheet = f"{self._stem}.css"
        kinds = rf"-(\d+|(extra|news)(-\d+)?)\.{format}|-index\.xml|\.css"
        self._member = re.compile(rf"{re.escape(self._stem)}({kinds})(\.gz)?")

    def part(self, number: int, role: str = "") -> str:
        """sitemap-1.xml, or with a role sitemap-news.xml and then sitemap-news-2.xml."""
        ending = f"{role}-{number}".removesuffix("-1") if role else number
        return f"{self._stem}-{ending}.{self.format}"

    def path(self, name: str) -> Path:
        """Where the file with that name goes."""
        return self.folder / (name if name == self.stylesheet else name + self.gz)

    def is_member(self, name: str) -> bool:
        """Whether this is a name that the set could use."""
        return name.removesuffix(".gz") == self.main or self._member.fullmatch(name) is not None


def read_start(path: Path, size: int = 4 * limits.MB) -> bytes:
    """The start of a file, inflated; nothing if it cannot be read."""
    try:
        if not path.is_file():
            return b""
        with path.open("rb") as file:
            is_gzip = file.peek(2).startswith(b"\x1f\x8b")
            return (gzip.GzipFile(fileobj=file) if is_gzip else file).read(size)
    except (OSError, EOFError, zlib.error):
        return b""


def mark_of(path: Path) -> Mark | None:
    """Our mark in a file, if it has one."""
    return find_mark(read_start(path))


def whole_set(names: Names) -> Path:
    """The file that leads to all of a set."""
    index, main = names.path(names.index), names.path(names.main)
    mark = mark_of(index)
    return index if mark and mark.part == names.format else main


def usual_file(folder: Path) -> Path | None:
    """The sitemap of a built site, or of a folder that `fetch` filled."""
    fetched = read_start(folder / FETCH_MANIFEST).decode(errors="replace").split()[:1]
    return next(
        (folder / name for name in (*fetched, *USUAL_NAMES) if (folder / name).is_file()), None
    )
