"""What a sitemap holds: entries with their extensions."""

import re
from collections.abc import Callable, Mapping
from datetime import UTC, date, datetime, timedelta
from functools import partial
from typing import Any, ClassVar, Self, get_args

from msgspec import Struct, structs

from sitemap_ssg import limits
from sitemap_ssg.base import dates, languages, urls
from sitemap_ssg.base.datafile import as_bool, as_key, as_list
from sitemap_ssg.base.log import quoted
from sitemap_ssg.errors import InvalidValueError, suggestion

CHANGEFREQS: tuple[str, ...] = get_args(limits.Changefreq)


def parse_priority(value: object) -> float:
    """A number from 0.0 to 1.0, which may be written as `0.5`, `0,5` or `50%`."""
    text = str(value).strip().replace(",", ".")
    try:
        number = float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        number = -1
    if not 0 <= number <= 1:
        raise InvalidValueError(f"priority {quoted(value)} is not a number from 0.0 to 1.0")
    return abs(round(number, 4))


def parse_changefreq(value: object) -> str:
    """One of the protocol's seven words, written in any case."""
    text = str(value).strip().lower()
    if text not in CHANGEFREQS:
        raise InvalidValueError(
            f"changefreq {quoted(value)} is not one of {', '.join(CHANGEFREQS)}"
        )
    return CHANGEFREQS[CHANGEFREQS.index(text)]  # So that all entries share one string in memory.


def parse_hreflang(value: object) -> str:
    """A language code in its standard spelling: `pt_br` gives `pt-BR`."""
    text = languages.spelled(value)
    code = text if text == "x-default" else languages.standard_tag(text)
    if code is None:
        raise InvalidValueError(
            f"hreflang {quoted(value)} is not an ISO code like en, pt-BR or zh-Hans, or x-default"
        )
    return code


def parse_news_language(value: object) -> str:
    """Google News takes a bare language, and a region for Chinese only."""
    language, *rest = languages.spelled(value).split("-")
    if language == "zh":
        return "zh-tw" if {"tw", "hk", "mo", "hant"} & set(rest) else "zh-cn"
    if not languages.is_language(language):
        raise InvalidValueError(f"news language {quoted(value)} is not a code like en or zh-cn")
    return language


def _number(
    name: str, kind: Callable[[str], float], lowest: float, highest: float
) -> Callable[[object], float]:
    def parse(value: object) -> float:
        try:
            number = kind(str(value))
        except ValueError:
            number = lowest - 1
        if not lowest <= number <= highest:
            raise InvalidValueError(
                f"{name} {quoted(value)} is not a number from {lowest:,} to {highest:,}"
            )
        return number

    return parse


def _restriction(name: str, values: str) -> Callable[[object], str]:
    def parse(value: object) -> str:
        text = " ".join(str(value).split())
        if not re.fullmatch(f"(allow|deny)( ({values}))*", text):
            raise InvalidValueError(
                f"{name} {quoted(value)} is not 'allow' or 'deny' and then {values}"
            )
        return text

    return parse


def _plain(value: Any) -> Any:
    if isinstance(value, Record):
        return value.to_dict()
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    return dates.to_text(value) if isinstance(value, date) else value


class Record(Struct, frozen=True, gc=False):
    """A value that survives a trip through YAML or JSON."""

    PARSERS: ClassVar[Mapping[str, Callable[[Any], Any]]] = {}
    """How each field that is not plain text is read."""

    def to_dict(self) -> dict[str, Any]:
        """The fields that are set, as plain text, numbers, lists and dicts."""
        fields = structs.asdict(self)
        return {
            name: _plain(value) for name, value in fields.items() if value not in (None, (), "")
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """The reverse of `to_dict`. Values may also be text, as a person would type them."""
        kind = cls.__name__.lower()
        if not isinstance(data, Mapping):
            raise InvalidValueError(f"{quoted(data)} is not a mapping of {kind} fields")
        fields = {as_key(name): value for name, value in data.items() if value not in (None, "")}
        required_count = len(cls.__struct_fields__) - len(cls.__struct_defaults__)
        required = cls.__struct_fields__[:required_count]  # Fields with defaults come last.
        for name in fields:
            if name not in cls.__struct_fields__:
                hint = suggestion(name, cls.__struct_fields__)
                raise InvalidValueError(f"{quoted(name)} is no {kind} field{hint}")
        if missing := [name for name in required if name not in fields]:
            raise InvalidValueError(f"{kind} lacks {' and '.join(missing)}")
        return cls(**{name: cls.PARSERS.get(name, str)(value) for name, value in fields.items()})

    @classmethod
    def of(cls, value: Any) -> Self:
        """From a record or a mapping, with every value checked."""
        return cls.from_dict(structs.asdict(value) if isinstance(value, cls) else value)


class Image(Record, frozen=True):
    """An image on a page. Search engines read only its address."""

    url: str

    @classmethod
    def of(cls, value: Any) -> Self:
        """From a record, a mapping or a bare URL."""
        return cls(value) if isinstance(value, str) else super().of(value)


class Alternate(Record, frozen=True):
    """A page's version in one language."""

    hreflang: str
    href: str

    PARSERS: ClassVar = {"hreflang": parse_hreflang}


class Video(Record, frozen=True):
    """A video on a page. Fields have the protocol's names, and stand in its order."""

    thumbnail_loc: str = ""
    title: str = ""
    description: str = ""
    content_loc: str = ""
    """The video file. This or `player_loc` is required."""
    player_loc: str = ""
    duration: int | None = None
    """In seconds."""
    expiration_date: date | None = None
    rating: float | None = None
    view_count: int | None = None
    publication_date: date | None = None
    tags: tuple[str, ...] = ()
    category: str = ""
    family_friendly: bool | None = None
    restriction: str = ""
    """Countries, as `allow IE GB` or `deny US`."""
    requires_subscription: bool | None = None
    uploader: str = ""
    platform: str = ""
    """As `allow web tv` or `deny mobile`."""
    live: bool | None = None

    PARSERS: ClassVar = {
        "duration": _number("duration", int, 1, limits.VIDEO_SECONDS),
        "expiration_date": dates.parse,
        "rating": _number("rating", float, 0, 5),
        "view_count": _number("view_count", int, 0, 10**15),
        "publication_date": dates.parse,
        "tags": lambda tags: tuple(map(str, as_list(tags))),
        "family_friendly": as_bool,
        "restriction": _restriction("restriction", "[A-Z]{2}"),
        "requires_subscription": as_bool,
        "platform": _restriction("platform", "web|mobile|tv"),
        "live": as_bool,
    }
    URL_FIELDS: ClassVar = ("thumbnail_loc", "content_loc", "player_loc")
    LENGTHS: ClassVar = {
        "title": limits.VIDEO_TITLE,
        "description": limits.VIDEO_DESCRIPTION,
        "category": limits.VIDEO_CATEGORY,
        "uploader": limits.VIDEO_CATEGORY - 1,
        "tags": limits.VIDEO_TAGS,
    }

    @property
    def url(self) -> str:
        """The address of the video file, or else of its player."""
        return self.content_loc or self.player_loc

    def fault(self, page_url: str) -> str | None:
        """Why a search engine would refuse this video on that page."""
        missing = [
            name for name in ("thumbnail_loc", "title", "description") if not getattr(self, name)
        ]
        if not self.url:
            missing.append("content_loc or player_loc")
        if missing:
            return "lacks " + " and ".join(missing)
        if page_url in (self.content_loc, self.player_loc):
            return "has the page's own URL as its location"
        for name, most in self.LENGTHS.items():
            if len(getattr(self, name)) > most:
                unit = "tags" if name == "tags" else f"characters in its {name}"
                return f"has more than {most:,} {unit}"
        return None

    def shortened(self) -> Self:
        """With overlong text cut to what the protocol allows."""
        return structs.replace(
            self, **{name: getattr(self, name)[:most] for name, most in self.LENGTHS.items()}
        )


class News(Record, frozen=True):
    """What Google News needs to know of an article."""

    publication: str
    """The name of the newspaper or site."""
    language: str
    title: str
    publication_date: date
    keywords: str = ""

    PARSERS: ClassVar = {"language": parse_news_language, "publication_date": dates.parse}

    @property
    def stale(self) -> bool:
        """Too old for a news sitemap."""
        age = datetime.now(UTC) - dates.instant(self.publication_date)
        return age > timedelta(hours=limits.NEWS_HOURS)


def _alternates(value: Any) -> tuple[Alternate, ...]:
    if isinstance(value, Mapping) and "href" not in value:
        value = [{"hreflang": code, "href": href} for code, href in value.items()]
    return tuple(map(Alternate.of, as_list(value)))


class Entry(Record, frozen=True):
    """One URL of a sitemap."""

    url: str
    lastmod: date | None = None
    """A date, or a datetime with a zone."""
    changefreq: str | None = None
    priority: float | None = None
    title: str = ""
    """For the HTML sitemap and the feeds; XML sitemaps have no place for it."""
    images: tuple[Image, ...] = ()
    videos: tuple[Video, ...] = ()
    news: News | None = None
    alternates: tuple[Alternate, ...] = ()

    PARSERS: ClassVar = {
        "lastmod": dates.parse,
        "changefreq": parse_changefreq,
        "priority": parse_priority,
        "images": lambda images: tuple(map(Image.of, as_list(images))),
        "videos": lambda videos: tuple(map(Video.of, as_list(videos))),
        "news": News.of,
        "alternates": _alternates,
    }

    def checked(self, base_url: str | None = None) -> "Entry":
        """A copy with every URL absolute and encoded. Raises if search engines would refuse it."""
        entry = relocated(self, partial(urls.checked, base=base_url))
        if len(entry.images) > limits.IMAGES_PER_PAGE:
            raise InvalidValueError(
                f"{entry.url} has more than {limits.IMAGES_PER_PAGE:,} images; give fewer"
            )
        videos = tuple(map(Video.shortened, entry.videos))
        for video in videos:
            if fault := video.fault(entry.url):
                raise InvalidValueError(f"a video on {entry.url} {fault}")
        return structs.replace(entry, videos=videos)


def relocated(entry: Entry, new: Callable[[str], str]) -> Entry:
    """The entry with every URL in it as `new` gives it."""
    if not (entry.images or entry.videos or entry.alternates):
        return structs.replace(entry, url=new(entry.url))
    return structs.replace(
        entry,
        url=new(entry.url),
        images=tuple(Image(new(image.url)) for image in entry.images),
        videos=tuple(relocated_video(video, new) for video in entry.videos),
        alternates=tuple(Alternate(one.hreflang, new(one.href)) for one in entry.alternates),
    )


def relocated_video(video: Video, new: Callable[[str], str]) -> Video:
    """The video with each of its URLs as `new` gives it."""
    changed = {name: new(url) for name in Video.URL_FIELDS if (url := getattr(video, name))}
    return structs.replace(video, **changed)
