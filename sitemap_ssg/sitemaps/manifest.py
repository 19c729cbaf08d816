"""The file in which `fetch -r` notes what it saved, and where each file stood on the site.

A line has a file's name and then its ways. A way is a hash that stands for one link from an index.
A saved index keeps its URLs, so only the ways can say which file holds `?page=2`, or
another host's `sitemap.xml`.
"""

from collections.abc import Iterator
from hashlib import sha256
from itertools import count
from pathlib import Path

from msgspec import Struct

from sitemap_ssg.base.datafile import read_text

NAME = ".sitemap-fetch"
START = "/"
"""The way to a file that was asked for, or that discovery found."""
NONE = "-"
"""Stands for the file of the children that were not saved, and for an empty list of ways."""


class Manifest(Struct):
    """The files that a fetch saved. A later fetch may delete these, and no others."""

    ways: dict[str, list[str]] = {}
    """By file name, the first sitemap first. An older manifest has names and no ways."""

    @classmethod
    def of(cls, folder: Path) -> "Manifest":
        """The folder's manifest, which is empty if no fetch has filled the folder."""
        lines = read_text(folder / NAME).splitlines() if (folder / NAME).is_file() else []
        rows = filter(None, map(str.split, lines))
        return cls({name: ways for name, *ways in rows if Path(name).name == name})

    def to_bytes(self) -> bytes:
        """The file's contents."""
        rows = ([name, *(ways or [NONE])] for name, ways in self.ways.items())
        return "".join(" ".join(row) + "\n" for row in rows).encode()


def way(index: str, child: str) -> str:
    """The way for a link from the file `index` to `child`. It is hashed: URLs can hold secrets."""
    return sha256(f"{index} {child}".encode(errors="surrogateescape")).hexdigest()[:16]


def numbered(name: str) -> Iterator[str]:
    """The names that `fetch` gives in turn to files that would share one."""
    yield name
    stem, _, extension = name.rpartition(".")
    yield from (f"{stem}-{number}.{extension}" for number in count(2))
