"""What a site asks of search engines: robots.txt, and the directives of meta tags and headers."""

import re
from collections.abc import Iterable
from contextlib import suppress

from sitemap_ssg import limits
from sitemap_ssg.base import dates
from sitemap_ssg.errors import InvalidValueError

_OUR_AGENTS = ("googlebot", "robots")
_WITH_VALUE = ("unavailable_after", "max-snippet", "max-image-preview", "max-video-preview")
_AGENT = re.compile(r"(?:^|,)\s*([a-z][\w-]*)\s*:")
_EXPIRY = re.compile(
    r"unavailable_after\s*:\s*(.{1,80}?)\s*(?:,\s*(?:no|index|follow|max-|all)|$)", re.I
)


class Robots:
    """A robots.txt."""

    def __init__(self, data: bytes = b"") -> None:
        self._rules = None
        if data.strip():
            from protego import Protego

            self._rules = Protego.parse(
                data[: limits.ROBOTS_BYTES].decode("utf-8-sig", errors="replace")
            )

    def allows(self, url: str, agent: str = "Googlebot") -> bool:
        return self._rules is None or self._rules.can_fetch(url, agent)

    def crawl_delay(self, agent: str) -> float:
        delay = self._rules.crawl_delay(agent) if self._rules else None
        return delay if delay and delay > 0 else 0

    @property
    def sitemaps(self) -> list[str]:
        return list(self._rules.sitemaps) if self._rules else []

    @property
    def host(self) -> str | None:
        return self._rules.preferred_host if self._rules else None


def header_directives(value: str) -> str:
    """An `X-Robots-Tag` value without what it says to other engines' agents."""
    kept, start, applies = [], 0, True
    for found in _AGENT.finditer(value := value.lower()):
        if found[1] not in _WITH_VALUE:
            kept += [value[start : found.start()]] * applies
            start, applies = found.end(), found[1] in _OUR_AGENTS
    return ",".join(kept + [value[start:]] * applies).strip(", ")


def says(directives: Iterable[str], word: str) -> bool:
    """Whether any directive says `noindex`, `nofollow` or `noimageindex`; `none` says the first two."""
    for value in directives:
        words = re.split(
            r"[\s,;]+", re.sub(r"\s*:\s*", ":", value.lower())
        )  # Not `max-image-preview: none`.
        if word in words or ("none" in words and word != "noimageindex"):
            return True
    return False


def has_expired(directives: Iterable[str]) -> bool:
    for value in directives:
        if found := _EXPIRY.search(value):
            with suppress(InvalidValueError):  # Search engines ignore a date that they cannot read.
                if not dates.is_future(dates.instant(dates.parse(found[1].upper()))):
                    return True
    return False
