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
    pixels = _longest_side(attribute)
    names = f"{attribute('class') or ''} {attribute('id') or ''}".lower()
    is_named_decorative = names != " " and _DECORATIVE_CLASS.search(names) is not None
    if is_named_decorative and ("logo" in names or (pixels or 0) < _PICTURE_PIXELS):
        return None
    if (attribute("alt") or "").strip().lower() in ("logo", "icon", "site logo"):
        return None
    return None if pixels is not None and pixels <= _ICON_PIXELS else source


def _longest_side(attribute: Attributes) -> int | None:
    """The larger of `width` and `height`, of those that are given in pixels."""
    sizes = (size.removesuffix("px") for size in (attribute("width"), attribute("height")) if size)
    return max((int(size) for size in sizes if size.isdecimal() and len(size) < 6), default=None)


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
    # A JPEG with a long name, such as `our-new-logo.jpg`, is taken for a photograph on that topic.
    is_photograph = suffix in ("jpg", "jpeg") and len(words) > 2
    if _DECORATIVE_PLACE.search(path):
        return True
    return not is_photograph and any(map(_DECORATIVE_WORD.fullmatch, words))
