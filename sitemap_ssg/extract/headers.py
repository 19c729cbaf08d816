"""What HTTP headers say of a page, whether a server sent them or a host's config will."""

import re
from collections.abc import Iterable

from msgspec import structs

from sitemap_ssg.extract.head import ADJACENT
from sitemap_ssg.extract.shape import has_delay, refresh_target
from sitemap_ssg.model.content import Content
from sitemap_ssg.web import robots

_LINK = re.compile(r"<([^<>]*)>([^<]*)")
_PARAMETER = re.compile(r";\s*(rel|hreflang)\s*=\s*(?:\"([^\"]*)|([^;,\s]*))", re.I)


def with_headers(content: Content, headers: Iterable[tuple[str, str]]) -> Content:
    """The page's facts, with those of its `Link`, `X-Robots-Tag` and `Refresh` headers."""
    for name, value in headers:
        match name.lower():
            case "link":
                content = _with_links(content, value)
            case "x-robots-tag":
                content = _with_directives(content, value)
            case "refresh" if target := refresh_target(value, is_full_page=content.has_text):
                content = structs.replace(
                    content, refresh=target, is_refresh_delayed=has_delay(value)
                )
    return content


def _with_directives(content: Content, header: str) -> Content:
    if robots.says([robots.header_directives(header, ("googlebot-news",))], "noindex"):
        content = structs.replace(content, news=None)
    if directive := robots.header_directives(header):
        content = structs.replace(content, directives=(*content.directives, directive))
    return content


def _with_links(content: Content, header: str) -> Content:
    canonical, alternates = content.canonical, list(content.alternates)
    for href, rest in _LINK.findall(header):
        parameters = {
            name.lower(): quoted or bare for name, quoted, bare in _PARAMETER.findall(rest)
        }
        relations = parameters.get("rel", "").lower().split()
        if "canonical" in relations:
            canonical = canonical or href
        if not ADJACENT.isdisjoint(relations):
            content = structs.replace(content, adjacent=(*content.adjacent, href))
        if "alternate" in relations and "hreflang" in parameters:
            alternates.append((parameters["hreflang"], href))
    return structs.replace(content, canonical=canonical, alternates=tuple(alternates))
