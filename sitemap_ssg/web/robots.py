"""The directives for search engines in robots meta tags and `X-Robots-Tag` headers."""

import re
from collections.abc import Iterable
from contextlib import suppress

from sitemap_ssg.base import dates
from sitemap_ssg.errors import InvalidValueError

_OUR_AGENTS = ("googlebot", "robots")
_WITH_VALUE = ("unavailable_after", "max-snippet", "max-image-preview", "max-video-preview")
_AGENT = re.compile(r"(?:^|,)\s*([a-z][\w-]*)\s*:")
_EXPIRY = re.compile(
    r"unavailable_after\s*:\s*(.{1,80}?)\s*(?:,\s*(?:no|index|follow|max-|all)|$)", re.I
)


def header_directives(value: str, agents: tuple[str, ...] = _OUR_AGENTS) -> str:
    """An `X-Robots-Tag` value without what it says to other agents."""
    kept, start, applies = [], 0, True
    for match in _AGENT.finditer(value := value.lower()):
        if match[1] not in _WITH_VALUE:
            if applies:
                kept.append(value[start : match.start()])
            start, applies = match.end(), match[1] in agents
    if applies:
        kept.append(value[start:])
    return ",".join(kept).strip(", ")


def says(directives: Iterable[str], word: str) -> bool:
    """Whether any directive says `word`, which is `noindex`, `nofollow` or `noimageindex`.

    The directive `none` says the first two.
    """
    for value in directives:
        # Join each name to its value, so that `max-image-preview: none` is not read as `none`.
        joined = re.sub(r"\s*:\s*", ":", value.lower())
        words = re.split(r"[\s,;]+", joined)
        if word in words or ("none" in words and word != "noimageindex"):
            return True
    return False


def has_expired(directives: Iterable[str]) -> bool:
    """Whether an `unavailable_after` directive names a time that has passed."""
    for value in directives:
        if match := _EXPIRY.search(value):
            with suppress(InvalidValueError):  # Search engines ignore a date that they cannot read.
                if not dates.is_future(dates.instant(dates.parse(match[1].upper()))):
                    return True
    return False
