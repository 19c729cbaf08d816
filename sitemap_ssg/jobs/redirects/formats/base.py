"""What every format of redirects has in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from urllib.parse import quote

from msgspec import Struct

from sitemap_ssg.base import urls
from sitemap_ssg.base.log import Log
from sitemap_ssg.jobs.diff.built import BuiltFolder
from sitemap_ssg.model.move import Move
from sitemap_ssg.model.page_index import PageIndex
from sitemap_ssg.model.path_pattern import encoded


class Standing(Struct, frozen=True):
    """A rule that a file holds already."""

    pattern: str
    """A regex for the paths that it answers for, from the host's root."""
    target: str
    """Empty if the rule is not a redirect."""


class Format:
    """One way to write redirects, for one site."""

    takes_queries = False
    """Whether a rule can tell `/a?x=1` from `/a?x=2`."""

    def __init__(self, build: BuiltFolder, log: Log) -> None:
        self.build, self.site, self.log = build, build.site, log
        self.index = PageIndex(build.site)

    def obstacle(self, move: Move) -> str | None:
        """Why this format cannot hold the move's rule, if it cannot."""
        return None

    def below_base(self, url: str) -> str:
        """The URL's path below the site's base."""
        return self.index.inside(url) or ""


class FileFormat(Format, ABC):
    """A format whose rules stand in one file. Its methods raise `DataError` for a wrong file."""

    @abstractmethod
    def standing(self, text: str) -> Iterable[Standing]:
        """The rules in a file's text that hold for every visitor."""

    @abstractmethod
    def added(self, text: str, moves: Sequence[Move]) -> str:
        """The file's `text`, which may be empty, with a rule added for each move."""

    def limits_passed(self, text: str) -> Iterable[str]:
        """Each limit of a host that a file with this text is past."""
        return ()


def on_host(url: str) -> str:
    """The URL's path from the host's root."""
    return url[len(urls.origin(url)) :] or "/"


def escaped_path(url: str) -> str:
    """As `on_host`, with every character escaped that some host reads as syntax."""
    return quote(on_host(url), safe="/%@,=&")


def spellings_of(url: str) -> list[str]:
    """The URL's path, with and without escapes for characters such as `$` and `:`.

    Links use either spelling, and some hosts compare a path just as it is sent.
    """
    path = on_host(url)
    if "%2F" in path:  # That is not the same as a slash.
        return [path]
    return list(dict.fromkeys((path, encoded(path), escaped_path(url))))


def ending_in_a_line_break(text: str) -> str:
    """The text, ready for a line to be added."""
    return text + "\n" if text and not text.endswith("\n") else text
