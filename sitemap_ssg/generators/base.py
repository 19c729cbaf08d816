"""What every generator's URL rules have in common. A config is read as data and never run."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from datetime import UTC, datetime, time, tzinfo
from pathlib import Path
from typing import Any

from msgspec import Struct

from sitemap_ssg.base import dates, urls
from sitemap_ssg.base.datafile import Code, as_mapping
from sitemap_ssg.disk.files import File, is_document, is_page, require_folder, walk
from sitemap_ssg.disk.loader import Loader
from sitemap_ssg.errors import InvalidValueError, SitemapError
from sitemap_ssg.extract.markdown import Dialect, Header, Rendering, read_header
from sitemap_ssg.model.page import Objection

MONTHS = (
    "January February March April May June July August September October November December".split()
)
WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
# An unknown plugin can be judged only by its name. These words suggest that it changes URLs.
_MAY_MOVE_PAGES = re.compile(
    r"i18n|l10n|polyglot|languages|multi.?lang|translat|subsite|(mono|multi)repo"
    r"|permalink|slug|rename|rewrite|route|(clean|pretty).?urls|exclude|file.filter"
)


class CannotFollowError(SitemapError):
    """Something decides URLs in a way that only the generator can work out."""

    def __init__(self, cause: str) -> None:
        super().__init__(
            f"{cause}, so the URLs cannot be told from the sources; "
            "build the site and scan its output"
        )
        self.cause = cause


class Source(Struct, frozen=True):
    """A source file that becomes a page, or is copied as one."""

    file: str
    path: str
    """The file's path below the content folder."""
    url: str
    """The page's URL below the base, percent-encoded."""
    metadata: dict[str, Any] = {}
    rendering: Rendering | None = None
    """None for a file that is copied."""
    objection: Objection | None = None


class Generator(ABC):
    """One generator's URL rules, as the config of one project sets them."""

    name: str
    base_url: object = None
    zone: tzinfo = UTC
    content: Path
    robots_file: Path
    published: tuple[Path, ...] = ()
    """Folders whose files are copied into the site."""

    def __init__(self, root: Path, config: Path | None) -> None:
        self.root = root
        self.config_name = config.name if config else ""
        self.config: dict[str, Any] = {}
        self.notes: list[tuple[str, str]] = []
        """What the last scan has to tell the user: messages with their subjects, for `Log.note`."""

    @classmethod
    def claims(cls, root: Path, config: Path) -> bool:
        """Whether a file with the name of this generator's config really is its config."""
        return True

    @abstractmethod
    def sources(self, loader: Loader) -> Iterator[Source]:
        """Each source with its URL. Raises `CannotFollowError` rather than guess a URL."""

    def all_sources(self, loader: Loader) -> list[Source]:
        """Every source, from a new scan that replaces the `notes` of the last one."""
        self.notes = []
        return list(self.sources(loader))

    def copied_to(self, path: str) -> str:
        """Where in the site a file of the content folder goes."""
        return path

    def setting(self, name: str, default: Any = None, table: dict[str, Any] | None = None) -> Any:
        """A setting that URLs depend on. It must have the form of the `default`, if any."""
        value = (self.config if table is None else table).get(name)
        if _holds_code(value):
            raise CannotFollowError(f"{name} in {self.config_name} is computed by code")
        has_fixed_form = isinstance(default, str | list | dict)
        if value and has_fixed_form and not isinstance(value, type(default)):
            raise self.unknown_form(name)
        if not value and isinstance(default, list | dict):
            return default if value is None else type(default)()
        return default if value is None else value

    def unknown_form(self, name: str) -> CannotFollowError:
        """The error for a setting whose value the rules do not expect."""
        return CannotFollowError(f"{name} in {self.config_name} has a form that is not known here")

    def regex(self, name: str, pattern: object, flags: int = 0) -> re.Pattern[str]:
        """A regular expression that the setting `name` holds."""
        try:
            return re.compile(str(pattern), flags)
        except (re.error, OverflowError, RecursionError) as error:
            raise self.unknown_form(name) from error

    def check_plugins(
        self, names: Iterable[str], known: Collection[str], movers: Collection[str] = ()
    ) -> None:
        """Note each plugin that is not `known`. Raise if it is in `movers` or is named like one."""
        unknown = sorted(name for name in set(names) if name not in known)
        for name in unknown:
            if name in movers or _MAY_MOVE_PAGES.search(name.lower()):
                raise CannotFollowError(f"the {name} plugin may move pages")
        self.note_unseen(unknown)

    def note_unseen(self, names: Iterable[str]) -> None:
        """Name the plugins and hooks that run in a build, and that we know nothing of."""
        message = "the scan cannot see whether this code adds or moves pages"
        if listed := ", ".join(names):  # As one subject, so that none is cut from the note.
            self.notes.append((message, listed))

    def set_zone(self, name: object) -> None:
        """Take the time zone that the config names, if it names one."""
        from zoneinfo import ZoneInfo

        try:
            self.zone = ZoneInfo(name) if isinstance(name, str) else self.zone
        except (KeyError, ValueError, OSError) as error:
            raise SitemapError(f"{self.config_name}: {name} is not a time zone") from error

    def moment(self, value: object, file: File) -> datetime:
        """The date of `file` as a time, for its URL or its status. Raises if it is unclear."""
        try:
            moment = dates.parse(value, self.zone)
        except InvalidValueError as error:
            raise CannotFollowError(f"the date of {file.path} is unclear ({error})") from error
        return (
            moment if isinstance(moment, datetime) else datetime.combine(moment, time(), self.zone)
        )

    def is_after_now(self, value: object) -> bool | None:
        """Whether `value` is a time in the future. None if it is not a date."""
        try:
            return self.moment(value, File("", "")) > datetime.now(UTC)
        except CannotFollowError:
            return None

    def files(self, folder: Path, skips: Callable[[str], bool] = lambda path: False) -> list[File]:
        """The files below `folder`. Raises if some cannot be listed."""
        require_folder(folder)
        files = walk(folder, skips)
        for file in files:
            if file.problem:
                raise SitemapError(f"cannot read {file.location}: {file.problem}")
        return files

    def copies(self, files: Iterable[File]) -> Iterator[Source]:
        """The HTML and documents among files that are copied as they are."""
        for file in files:
            if is_page(file.path) or is_document(file.path):
                yield Source(file.location, file.path, urls.of_file("", self.copied_to(file.path)))


def with_headers(
    files: Iterable[File], dialect: Dialect, loader: Loader
) -> list[tuple[File, Header]]:
    """Each file with its front matter."""
    listed = list(files)
    headers = loader.read(read_header, [(file.location, dialect) for file in listed])
    return list(zip(listed, headers, strict=True))


def folder_of(path: str) -> str:
    """The folder of a path, with its final slash: `a/` for `a/b.md`, and nothing for `b.md`."""
    return path[: path.rfind("/") + 1]


def first_cause(causes: Mapping[str, object]) -> str | None:
    """The first description whose value is true."""
    return next((cause for cause, applies in causes.items() if applies), None)


def merged(below: dict[str, Any], above: dict[str, Any]) -> dict[str, Any]:
    """`above` laid over `below`, at every depth."""
    deeper = {
        key: merged(as_mapping(below.get(key)), value)
        for key, value in above.items()
        if isinstance(value, dict)
    }
    return below | above | deeper


def _holds_code(value: object) -> bool:
    if isinstance(value, dict | list | tuple):
        return any(map(_holds_code, value.values() if isinstance(value, dict) else value))
    return isinstance(value, Code)
