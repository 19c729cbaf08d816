"""Read the schema.org JSON-LD of a page.

Each function takes HTML, or the list that `objects` returned. Broken JSON-LD is a `UserWarning`.
"""

import warnings

from sitemap_ssg.extract import jsonld as _jsonld
from sitemap_ssg.extract.html import Wanted, extract, jsonld_scripts
from sitemap_ssg.extract.jsonld import Object, parse_duration
from sitemap_ssg.model.entry import News, Video

__all__ = ["news", "objects", "of_type", "parse_duration", "videos"]

Source = str | bytes | list[Object]


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=4)


def objects(html: Source) -> list[Object]:
    """Every top-level object, with lists and `@graph` opened."""
    return html if isinstance(html, list) else _jsonld.parse(jsonld_scripts(html), _warn)


def of_type(html: Source, *names: str) -> list[Object]:
    """The objects, at any depth, of one of these types, with or without a schema.org prefix."""
    return _jsonld.of_type(objects(html), *names)


def videos(html: Source) -> list[Video]:
    """A `Video` for each `VideoObject`, with its URLs as written."""
    return _jsonld.videos(objects(html))


def news(html: Source) -> News | None:
    """The page's `NewsArticle`, fresh or `stale`."""
    if isinstance(html, list):
        return _jsonld.news(html, _warn)
    content = extract(html, Wanted(images=False, news=True))
    for message in content.warnings:
        warnings.warn(message, stacklevel=2)
    return content.news
