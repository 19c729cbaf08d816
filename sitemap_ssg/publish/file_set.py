"""Which of the files in a sitemap's folder are ours to replace or remove."""

import gzip
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from sitemap_ssg import limits
from sitemap_ssg.base import urls
from sitemap_ssg.errors import SitemapError, file_errors
from sitemap_ssg.publish.transaction import Remove, Step, Write, holds
from sitemap_ssg.sitemaps.mark import find_mark
from sitemap_ssg.sitemaps.names import Names, mark_of, read_start

_ALWAYS_REPLACED = ("sitemap.xml", "sitemap.txt")
_CLAIM = ".sitemap-ssg.ours"


class FileSet:
    """Plans one run's files, and the removal of what earlier runs left."""

    def __init__(
        self, names: Names, *, is_named: bool, force: bool, input_files: Collection[Path]
    ) -> None:
        """`is_named` says that the user named the main file, which may then replace any file."""
        self._names, self._force = names, force
        self._main_is_free = is_named or names.main in _ALWAYS_REPLACED
        self._is_named, self._input_files = is_named, {path.resolve() for path in input_files}
        self.written: list[Path] = []
        self.removed: list[Path] = []
        self._text_parts: set[str] = set()
        self._claims: set[Path] = set()
        if names.format == "txt":
            self._text_parts = _text_parts(names)
            claims = names.folder.glob(f".*{_CLAIM}")
            self._claims = {claim for claim in claims if claim.name.startswith(f".{names.stem}-")}

    def write(self, name: str, data: bytes) -> Iterator[Step]:
        """Write a file. If its plain or gzipped twin exists, bring that up to date as well."""
        path = self._names.path(name)
        is_main = name == self._names.main
        if self._is_input(path) and not (is_main and self._is_named):
            raise SitemapError(
                f"{path} is the input; name another output with -o, or name it to replace it"
            )
        stored = packed(path, data)
        if path.is_file() and not (
            self._force or self._is_replaceable(path) or holds(path, stored)
        ):
            raise SitemapError(
                f"{path} is in the way and is not ours; move it, use another -o, or pass --force"
            )
        twin = path.with_name(name if path.name != name else name + ".gz")
        if twin.is_file() and not self._is_input(twin) and self._is_twin(twin):
            self.written.append(twin)
            yield Write(twin, packed(twin, data))
        self.written.append(path)
        if path.name not in self._text_parts:
            yield from self._claim(path)
        yield Write(path, stored)

    def adopt(self, name: str, data: bytes) -> Iterator[Step]:
        """Replace another tool's index, which the caller has found safe to replace."""
        path = self._names.folder / name
        self.written.append(path)
        yield Write(path, packed(path, data))

    def remove_leftovers(self) -> Iterator[Step]:
        """Remove our files from earlier runs that this run has not written again."""
        with file_errors("read", self._names.folder):
            beside = self._names.folder.iterdir()
            same_stem = [path for path in beside if path.name.startswith(self._names.stem)]
        kept = set(self.written)
        unwritten = (path for path in same_stem if path not in kept and path.is_file())
        leftovers = [
            path for path in unwritten if self._is_replaceable(path) and not self._is_input(path)
        ]
        # An index is removed before its parts, so that it never names a file that is gone.
        for path in sorted(leftovers, key=lambda path: not path.name.startswith(self._names.index)):
            self.removed.append(path)
            yield from self._claim(path)
            yield Remove(path)
        yield from map(Remove, sorted(self._claims))

    def _claim(self, path: Path) -> Iterator[Step]:
        """Write a claim: an empty hidden file that marks a part of a text sitemap as ours.

        It covers the time in which no index names the part. Only a killed run leaves one behind.
        """
        name = path.name.removesuffix(".gz")
        if self._names.format == "txt" and name not in (self._names.main, self._names.index):
            self._claims.add(claim := _claim_of(path))
            yield Write(claim, b"", is_early=True)

    def _is_input(self, path: Path) -> bool:
        return path.is_file() and path.resolve() in self._input_files

    def _is_ours(self, path: Path) -> bool:
        mark = mark_of(path)
        if path.name.removesuffix(".gz") == self._names.main:
            return mark is not None
        if mark and mark.part == self._names.format and not mark.adopted:
            # sitemap-blog-2.xml may as well be a part of another set, sitemap-blog.xml.
            return self._names.is_part(path.name, mark.section)
        return path.name in self._text_parts or _claim_of(path) in self._claims

    def _is_replaceable(self, path: Path) -> bool:
        if self._main_is_free and path == self._names.path(self._names.main):
            # A file with front matter is a generator's template, so it is not replaced unasked.
            return self._is_named or not read_start(path, 4).startswith(b"---")
        return self._is_ours(path)

    def _is_twin(self, path: Path) -> bool:
        if path.name == self._names.main + ".gz" or path.name in _ALWAYS_REPLACED:
            return True
        return self._is_ours(path)


def _claim_of(path: Path) -> Path:
    return path.with_name(f".{path.name}{_CLAIM}")


def _text_parts(names: Names) -> set[str]:
    """The names of our text parts. Text cannot hold a mark, so only our index can tell them."""
    index = read_start(names.path(names.index), limits.BYTES_PER_FILE)
    if (mark := find_mark(index)) is None:
        return set()
    named = list(map(urls.file_name, re.findall(r"<loc>([^<]*)", index.decode(errors="replace"))))
    return set(named[: mark.own] or filter(names.is_part, named))


def packed(path: Path, data: bytes) -> bytes:
    """The bytes to store under that name: gzipped, and the same in every run, for a `.gz`."""
    return gzip.compress(data, compresslevel=6, mtime=0) if path.suffix == ".gz" else data
