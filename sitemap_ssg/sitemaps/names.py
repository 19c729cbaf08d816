"""The names of the files that make up one sitemap, and which of them is on disk."""

import gzip
import re
import zlib
from contextlib import suppress
from functools import lru_cache
from hashlib import sha256
from io import BufferedIOBase
from pathlib import Path

from sitemap_ssg.base.datafile import read_at_most
from sitemap_ssg.settings import Settings
from sitemap_ssg.sitemaps.formats import format_of
from sitemap_ssg.sitemaps.manifest import Manifest
from sitemap_ssg.sitemaps.mark import MARK_BYTES, Mark, find_mark

USUAL_NAMES = (
    "sitemap.xml",
    "sitemap.xml.gz",
    "sitemap-index.xml",
    "sitemap_index.xml",
    "sitemap.txt",
)

# A section's name that is usable as it is. A final number or a role would clash with a part's name.
_PLAIN_SECTION = re.compile(r"(?!(extra|news|index)$)([a-z0-9]+-)*(?![0-9]+$)[a-z0-9]+")
_SECTION_LENGTH = 50


class Names:
    """The names, without `.gz`, of the files that make up the sitemap at `main`: its set."""

    def __init__(self, main: Path, format: str) -> None:
        self.folder, self.format = main.parent, format
        self.gz = ".gz" if main.name.endswith(".gz") else ""
        self.main = main.name.removesuffix(".gz")
        self.stem = Path(self.main).stem
        self.index = f"{self.stem}-index.xml"
        self.stylesheet = f"{self.stem}.css"

    def part(self, number: int, role: str = "") -> str:
        """A part's name: sitemap-1.xml, or with a role sitemap-news.xml, then sitemap-news-2.xml.

        A role is `news`, `extra`, or what `section_name` gave.
        """
        ending = f"{role}-{number}".removesuffix("-1") if role else number
        return f"{self.stem}-{ending}.{self.format}"

    def path(self, name: str) -> Path:
        """Where the file with that name goes."""
        return self.folder / (name if name == self.stylesheet else name + self.gz)

    def subfolder(self, site: Path | None) -> str:
        """The set's folder, such as `maps/`, if that is below the root of the built `site`."""
        output = self.folder.resolve()
        if site is None or site.resolve() not in output.parents:
            return ""
        return f"{output.relative_to(site.resolve()).as_posix()}/"

    def is_part(self, name: str, section: str = "") -> bool:
        """Whether a further file of the set, or a file of `section`, may have this name."""
        kinds = rf"-(\d+|(extra|news)(-\d+)?)\.{self.format}|-index\.xml|\.css"
        if section:
            kinds = rf"-{re.escape(section)}(-\d+)?\.{self.format}"
        return re.fullmatch(rf"{re.escape(self.stem)}({kinds})(\.gz)?", name) is not None


def names_a_folder(output: str | None) -> bool:
    """Whether `output` is a folder to write into, and not a file's name."""
    if output is None:
        return False
    # A generator may have built a folder named sitemap.xml. A file inside it would be of no use.
    is_folder = Path(output).is_dir() and Path(output).name not in USUAL_NAMES
    return is_folder or output.endswith(("/", "\\"))


def names_for(settings: Settings, folder: Path | None = None, stem: str = "sitemap") -> Names:
    """Where the sitemap goes: `output`, or by default into `folder`."""
    named = Path(settings.output) if settings.output and settings.output != "-" else None
    if named and names_a_folder(settings.output):
        folder, named = named, None
    by_name = format_of(named.name) if named else None
    format = settings.format or (by_name.name if by_name else "xml")
    path = named or (folder or Path()) / f"{stem}.{format}"
    if settings.compress and path.suffix != ".gz":
        path = path.with_name(path.name + ".gz")
    return Names(path, format)


@lru_cache(maxsize=1024)
def section_name(section: str) -> str:
    """A section or a language as part of a file's name, safe on any system and in a URL.

    An altered name gets a hash, so that it is unique without depending on the other sections.
    """
    if len(section) <= _SECTION_LENGTH and _PLAIN_SECTION.fullmatch(section):
        return section
    from text_unidecode import unidecode

    words = re.findall(r"[a-z0-9]+", unidecode(section).lower()[:_SECTION_LENGTH])
    return f"{'-'.join(words)}_{sha256(section.encode(errors='surrogatepass')).hexdigest()[:6]}"


def read_start(path: Path, size: int = MARK_BYTES) -> bytes:
    """The start of a file, inflated; nothing if it cannot be read."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return inflated_start(file, size)
    return b""


def inflated_start(file: BufferedIOBase, size: int = MARK_BYTES) -> bytes:
    """As `read_start`, for a file that is open."""
    is_gzip = file.read(2) == b"\x1f\x8b"
    file.seek(0)
    try:
        return read_at_most(gzip.GzipFile(fileobj=file) if is_gzip else file, size)
    except (OSError, EOFError, zlib.error):
        return b""


def mark_of(path: Path) -> Mark | None:
    """Our mark in a file, if it has one."""
    return find_mark(read_start(path))


def whole_set(names: Names) -> Path:
    """The file that leads to all of a set: our separate index if there is one, else the main."""
    index, main = names.path(names.index), names.path(names.main)
    mark = mark_of(index)
    return index if mark and mark.part == names.format else main


def usual_file(folder: Path) -> Path | None:
    """The sitemap of a built site, or of a folder that `fetch` filled."""
    fetched = list(Manifest.of(folder).ways)[:1]
    paths = (folder / name for name in (*fetched, *USUAL_NAMES))
    return next(filter(Path.is_file, paths), None)
