"""schema.org data in JSON-LD."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import date, timedelta
from functools import cache
from html import unescape
from typing import Any

from sitemap_ssg import limits
from sitemap_ssg.base import dates
from sitemap_ssg.errors import InvalidValueError
from sitemap_ssg.model.content import DatedNode
from sitemap_ssg.model.entry import News, Video

Object = dict[str, Any]
Warn = Callable[[str], None]

NEWS_TYPES = tuple(
    f"{kind}NewsArticle"
    for kind in ("", "Reportage", "Opinion", "Review", "Analysis", "Background")
)
# Types that describe something on or around the page, so their dates are not the page's.
_NOT_THE_PAGE = {
    "WebSite",
    "Organization",
    "Person",
    "Comment",
    "Review",
    "ImageObject",
    "VideoObject",
    "AudioObject",
}
# Types that may describe a whole site. Their dates count only if they give a page's URL.
_WHOLE_SITES = {"Blog", "Periodical", "Product", "SoftwareApplication", "SoftwareSourceCode"}
_ARTICLES = ("Article", "Posting", "Recipe", "HowTo")
_PREFIXES = ("", "schema:", "https://schema.org/", "http://schema.org/")
_WRAPPING = re.compile(r"^\s*(?:<!--|(?://|/\*)?\s*<!\[CDATA\[(?:\s*\*/)?)")
_decoder = json.JSONDecoder(strict=False)


def parse(scripts: Iterable[str], warn: Warn) -> list[Object]:
    """The top-level objects of each script, with lists and `@graph` opened."""
    objects: list[Object] = []
    for script in scripts:
        text = _WRAPPING.sub("", script.strip()).strip()
        try:
            value, _ = _decoder.raw_decode(text or "[]")
            if text.count("{") + text.count("[") > limits.NESTING:
                _check_depth(value)
        except RecursionError:
            warn(f"ignored JSON-LD that is nested more than {limits.NESTING} levels deep")
        except ValueError:
            warn("ignored JSON-LD that is not valid JSON")
        else:
            objects += _top_level(value)
    return objects


def _check_depth(value: Any, depth: int = 1) -> None:
    if isinstance(value, dict | list):
        if depth > limits.NESTING:
            raise RecursionError
        for child in value.values() if isinstance(value, dict) else value:
            _check_depth(child, depth + 1)


def _top_level(value: Any) -> Iterator[Object]:
    if isinstance(value, list):
        for item in value:
            yield from _top_level(item)
    elif isinstance(value, dict):
        if "@graph" not in value or "@type" in value:
            yield value
        yield from _top_level(value.get("@graph"))


def _at_any_depth(value: Any) -> Iterator[Object]:
    if isinstance(value, dict):
        yield value
        # Skip `@graph`: `parse` has already put its members among the top-level objects.
        value = [child for key, child in value.items() if key != "@graph"]
    if isinstance(value, list):
        for child in value:
            yield from _at_any_depth(child)


def _without_prefix(name: object) -> str:
    """A type's name without its prefix: `Article` for `schema:Article` or the full URL."""
    return str(name).rpartition("/")[2].rpartition(":")[2]


def _types(item: Object) -> set[str]:
    types = item.get("@type")
    return set(map(_without_prefix, types)) if isinstance(types, list) else {_without_prefix(types)}


def of_type(objects: Iterable[Object], *names: str) -> list[Object]:
    """The objects, at any depth, that have one of these types."""
    wanted = set(map(_without_prefix, names))
    return [item for item in _at_any_depth(list(objects)) if wanted & _types(item)]


def _value(item: Object, *names: str) -> Any:
    for key in _with_prefixes(names):
        if key in item and (value := item[key]):
            return value[0] if isinstance(value, list) else value
    return None


@cache
def _with_prefixes(names: tuple[str, ...]) -> list[str]:
    return [prefix + name for name in names for prefix in _PREFIXES]


def _text(item: Object, *names: str, inner: str = "name") -> str:
    """The text of the first of these properties that is set. Of an object, `inner` is read."""
    value = _value(item, *names)
    if isinstance(value, dict):
        value = _value(value, "@value", inner, "contentUrl")
    if not isinstance(value, str):
        return ""
    return " ".join((value if inner == "url" else unescape(value)).split())


def _page_objects(objects: list[Object]) -> Iterator[tuple[Object, set[str]]]:
    """Each object that describes the page itself, and not what the page lists, with its types."""
    main = [item for top in objects if isinstance(item := top.get("mainEntity"), dict)]
    for item in objects + main:
        if _NOT_THE_PAGE.isdisjoint(types := _types(item)):
            yield item, types


def dated_nodes(objects: list[Object]) -> tuple[DatedNode, ...]:
    """The objects that may describe the page and that have a date; articles first."""
    articles: list[DatedNode] = []
    others: list[DatedNode] = []
    for item, types in _page_objects(objects):
        modified, published = _text(item, "dateModified"), _text(item, "datePublished")
        url = _text(item, "url", "mainEntityOfPage", inner="url") or _page_id(item)
        if (modified or published) and (url or types.isdisjoint(_WHOLE_SITES)):
            is_article = any(name.endswith(_ARTICLES) for name in types)
            nodes = articles if is_article else others
            nodes.append(DatedNode(url, modified, published, is_article))
    return (*articles, *others)


def _page_id(item: Object) -> str:
    page = item.get("mainEntityOfPage")
    name = str((page if isinstance(page, dict) else item).get("@id") or "")
    # An id such as `#blog` or `/#/schema/1` names only the object, and is not a page's URL.
    return "" if "#/" in name or not name.startswith(("http", "/")) else name.partition("#")[0]


def parse_duration(text: object) -> int | None:
    """The seconds in an ISO 8601 duration such as `PT1M30S`; None if it is not one."""
    import isodate

    with suppress(ValueError, ArithmeticError):
        duration = isodate.parse_duration(str(text).strip().upper()[:60])
        if isinstance(duration, timedelta) and duration >= timedelta():
            return round(duration.total_seconds())
    return None


def _date(text: str) -> date | None:
    with suppress(InvalidValueError):
        return dates.parse(text)
    return None


def videos(objects: list[Object]) -> list[Video]:
    """A record for each `VideoObject` at any depth, even one that lacks required fields."""
    return [_video(item) for item in of_type(objects, "VideoObject")]


def _video(item: Object) -> Video:
    seconds = parse_duration(_text(item, "duration"))
    return Video(
        thumbnail_loc=_text(item, "thumbnailUrl", "thumbnail", "image", inner="url"),
        title=_text(item, "name", "headline"),
        description=_text(item, "description"),
        content_loc=_text(item, "contentUrl", inner="url"),
        player_loc=_text(item, "embedUrl", inner="url"),
        duration=seconds if seconds and seconds <= limits.VIDEO_SECONDS else None,
        expiration_date=_date(_text(item, "expires")),
        publication_date=_date(_text(item, "uploadDate", "datePublished")),
    )


def news(
    objects: list[Object],
    warn: Warn,
    publication: str = "",
    language: str = "",
    title: str = "",
    published: str = "",
) -> News | None:
    """The page's news article, if it has a valid one.

    The arguments after `warn` come from the page itself, and fill in what the article omits.
    """
    articles = (item for item, types in _page_objects(objects) if types.intersection(NEWS_TYPES))
    article = next(articles, None)
    if article is None:
        return None
    publisher = _value(article, "publisher")
    reference = publisher.get("@id") if isinstance(publisher, dict) else None
    names = (_text(item, "name") for item in objects if reference and item.get("@id") == reference)
    fields = {
        "publication": _text(article, "publisher") or next(names, "") or publication,
        "language": _text(article, "inLanguage", inner="alternateName") or language or "en",
        "title": _text(article, "headline", "name") or title,
        "publication_date": _text(article, "datePublished") or published,
    }
    try:
        return News.from_dict(fields)
    except InvalidValueError as error:
        warn(f"dropped a news article ({error})")
        return None
