"""Which `<img>` elements are content, and where their pictures really are."""

import re
from collections.abc import Callable
from functools import lru_cache

Attributes = Callable[[str], str | None]

# Lazy loaders put a placeholder in `src`, so their attributes come first.
_SOURCES = ("data-src", "data-lazy-src", "data-original", "data-srcset", "src", "srcset")
_DECORATIVE_CLASS = re.compile(
    r"(?<![a-z])(logo|icon|favicon|\w*emoji\w*|avatar|badge|smiley|toggler)s?(?![a-z])"
)
_DECORATIVE_WORD = re.compile(r"(logo|icon|favicon|emoji|twemoji|spacer|spinner)s?")
_DECORATIVE_PLACE = re.compile(
    r"(^|/)(icons?|emojis?|twemoji[^/]*)/|//img\.shields\.io/|/badge\.svg$|gravatar\.com/"
)
_ICON_PIXELS = 32
_PICTURE_PIXELS = 400


def content_image(attribute: Attributes) -> str | None:
    """The image's address as written, or None for a logo, icon, emoji or inline image."""
    source = _source(attribute)
    if source is None or _is_decorative_file(source):
        return None
    written = (
        size.removesuffix("px") for size in (attribute("width"), attribute("height")) if size
    )
    pixels = max(
        (int(size) for size in written if size.isdecimal() and len(size) < 6), default=None
    )
    names = f"{attribute('class') or ''} {attribute('id') or ''}".lower()
    if (
        names != " "
        and _DECORATIVE_CLASS.search(names)
        and ("logo" in names or (pixels or 0) < _PICTURE_PIXELS)
    ):
        return None
    if (attribute("alt") or "").strip().lower() in ("logo", "icon", "site logo"):
        return None
    return None if pixels is not None and pixels <= _ICON_PIXELS else source


def _source(attribute: Attributes) -> str | None:
    for name in _SOURCES:
        value = attribute(name)
        if value and (value := value.strip()) and not value.lower().startswith("data:"):
            return value.split()[0].rstrip(",") if name.endswith("srcset") else value
    return None


@lru_cache(maxsize=4096)
def _is_decorative_file(source: str) -> bool:
    path = source.partition("?")[0][-300:].lower()
    *words, suffix = re.findall(r"[a-z]+", path.rpartition("/")[2]) or [""]
    # A photograph with a long name is about a logo or an icon, and is not one.
    is_photograph = suffix in ("jpg", "jpeg") and len(words) > 2
    return bool(_DECORATIVE_PLACE.search(path)) or (
        not is_photograph and any(map(_DECORATIVE_WORD.fullmatch, words))
    )
