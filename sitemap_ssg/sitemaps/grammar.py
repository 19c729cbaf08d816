"""What the protocol and its extensions allow in each element.

Elements have their usual prefix, as in `video:price`. An attribute is `video:price@currency`.
"""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from lxml import etree

from sitemap_ssg import limits
from sitemap_ssg.base import dates, urls
from sitemap_ssg.model.entry import CHANGEFREQS
from sitemap_ssg.sitemaps.common import IMAGE, NEWS, VIDEO, XHTML

PREFIXES = {IMAGE: "image:", VIDEO: "video:", NEWS: "news:", XHTML: "xhtml:"}
EXTENSIONS = ("image:image", "video:video", "news:news", "xhtml:link", "xhtml:script")
"""What may follow an entry's own children."""

# Each element's children, in order. `?` marks an optional child, and `*` one that may also repeat.
CHILDREN = {
    "url": "loc lastmod? changefreq? priority?",
    "sitemap": "loc lastmod?",
    "image:image": "loc caption? geo_location? title? license?",
    "video:video": """
        thumbnail_loc title description content_loc? player_loc? duration? expiration_date? rating?
        content_segment_loc* view_count? publication_date? tag* category? family_friendly?
        restriction? gallery_loc? price* requires_subscription? uploader? tvshow? platform? live?
        id*
    """,
    "video:tvshow": """
        show_title video_type episode_title? season_number? episode_number? premier_date?
    """,
    "news:news": "publication access? genres? publication_date title keywords? stock_tickers?",
    "news:publication": "name language",
    "xhtml:link": "",
    "xhtml:script": "",
}
ATTRIBUTES = {
    "xhtml:link": "rel hreflang href",
    "xhtml:script": "src defer?",
    "video:player_loc": "allow_embed? autoplay?",
    "video:content_segment_loc": "duration?",
    "video:restriction": "relationship",
    "video:gallery_loc": "title?",
    "video:price": "currency? type? resolution?",
    "video:uploader": "info?",
    "video:platform": "relationship",
    "video:id": "type",
}

Value = tuple[str, Callable[[str], object]]
"""What a value must be, in words and as a test."""


@cache
def _schema(xsd_type: str) -> etree.XMLSchema:
    element = f'<element name="value" type="{xsd_type}"/>'
    return etree.XMLSchema(
        etree.XML(f'<schema xmlns="http://www.w3.org/2001/XMLSchema">{element}</schema>')
    )


@lru_cache(4096)
def _is_of_type(xsd_type: str, text: str) -> bool:
    """Whether the text is of one of XML Schema's own types."""
    element = etree.Element("value")
    element.text = text
    return _schema(xsd_type).validate(element)


def _is_address(text: str) -> bool:
    return bool(urls.is_plain(text)) or _is_of_type("anyURI", text)


def _is_date(text: str) -> bool:
    return _is_of_type("dateTime" if "T" in text else "date", text.strip(" \t\r\n"))


def _number(xsd_type: str, lowest: int, highest: float = float("inf")) -> Value:
    kind = "whole number" if xsd_type == "integer" else "decimal number"
    words = f"a {kind} from {lowest}" + (f" to {highest:,}" if highest < float("inf") else "")
    return words, lambda text: _is_of_type(xsd_type, text) and lowest <= float(text) <= highest


def _one_of(*words: str) -> Value:
    description = "one of " + ", ".join(words) if len(words) > 1 else words[0]
    return description, words.__contains__


def _like(example: str, pattern: str) -> Value:
    return f"like {example}", re.compile(pattern).fullmatch


def _at_most(length: int) -> Value:
    return f"at most {length:,} characters", lambda text: len(text) <= length


_ADDRESS: Value = "a URL with every reserved character encoded", _is_address
_DATE_FORM = "like 2026-12-31 or 2026-12-31T09:00:00Z"
_DATE: Value = _DATE_FORM, _is_date
_W3C_DATE: Value = _DATE_FORM, lambda text: dates.W3C.fullmatch(text.strip()) and _is_date(text)
_YES_OR_NO = _like("yes or no", "yes|Yes|YES|no|No|NO")
_SECONDS = _number("integer", 0, limits.VIDEO_SECONDS)
_GENRE = "(Blog|OpEd|Opinion|PressRelease|Satire|UserGenerated)"
_TICKER = r"[^\W_]+:[^\W_]+"

# An element or attribute that is not named here may hold any text.
VALUES: dict[str, Value] = {
    "loc": (
        f"{_ADDRESS[0]}, of 12 characters or more",
        # A relative URL passes here, since another finding reports it.
        lambda text: _is_address(text) and (len(url := text.strip()) > 11 or not urls.is_web(url)),
    ),
    "lastmod": _W3C_DATE,
    "changefreq": _one_of(*CHANGEFREQS),
    "priority": _number("decimal", 0, 1),
    "xhtml:link@rel": _one_of("alternate"),
    "xhtml:link@hreflang": _like("pt-BR", r"x-default|(?ai:[a-z]{2}(-[a-z]{4})?(-[a-z]{2})?)"),
    "xhtml:link@href": (
        f"{_ADDRESS[0]}, that starts with http:// or https://",
        lambda text: re.fullmatch(r"(?a)\s*https?://\S+\s*", text) and _is_address(text),
    ),
    "xhtml:script@src": _ADDRESS,
    "image:loc": _ADDRESS,
    "image:license": _ADDRESS,
    "video:thumbnail_loc": _ADDRESS,
    "video:title": _at_most(limits.VIDEO_TITLE),
    "video:description": _at_most(limits.VIDEO_DESCRIPTION),
    "video:content_loc": _ADDRESS,
    "video:player_loc": _ADDRESS,
    "video:player_loc@allow_embed": _YES_OR_NO,
    "video:duration": _SECONDS,
    "video:expiration_date": _DATE,
    "video:rating": _number("decimal", 0, 5),
    "video:content_segment_loc": _ADDRESS,
    "video:content_segment_loc@duration": _SECONDS,
    "video:view_count": _number("integer", 0),
    "video:publication_date": _DATE,
    "video:category": _at_most(limits.VIDEO_CATEGORY),
    "video:family_friendly": _YES_OR_NO,
    "video:restriction": _like("IE GB", "|[A-Z][A-Z]( +[A-Z][A-Z])*"),
    "video:restriction@relationship": _one_of("allow", "deny"),
    "video:gallery_loc": _ADDRESS,
    "video:price@currency": _like("EUR", "[A-Z]{3}"),
    "video:price@type": _like("rent or purchase", "rent|RENT|purchase|PURCHASE"),
    "video:price@resolution": _like("hd or sd", "[hs]d|[HS]D"),
    "video:requires_subscription": _YES_OR_NO,
    "video:uploader@info": _ADDRESS,
    "video:video_type": _one_of("clip", "full", "interview", "news", "preview", "other"),
    "video:season_number": _number("integer", 1),
    "video:episode_number": _number("integer", 1),
    "video:premier_date": _DATE,
    "video:platform": _like("web mobile tv", "|(web|mobile|tv)( web| mobile| tv)*"),
    "video:platform@relationship": _one_of("allow", "deny"),
    "video:live": _YES_OR_NO,
    "video:id@type": _like("url or tms:series", "url|freebase|(tms|rovi):(series|program)"),
    "news:language": _like("en, or zh-cn or zh-tw", "[a-z]{2,3}|zh-(cn|tw)"),
    "news:access": _one_of("Registration", "Subscription"),
    "news:genres": _like("Blog, Opinion", f"{_GENRE}(, *{_GENRE})*"),
    "news:publication_date": _W3C_DATE,
    "news:stock_tickers": _like("NASDAQ:AMAT, five at most", f"|{_TICKER}(, *{_TICKER}){{0,4}}"),
}
