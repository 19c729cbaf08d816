"""Which `<img>` elements are content, and where their pictures really are."""

import re
from functools import lru_cache

from turbohtml import Element

# Lazy loaders put a placeholder in `src`, so their attributes come first.
_ADDRESS_ATTRIBUTES = ("data-src", "data-lazy-src", "data-original", "data-srcset", "src", "srcset")
_DECORATIVE_CLASS = re.compile(
    r"(?<![a-z])(logo|icon|favicon|\w*emoji\w*|avatar|badge|smiley|toggler)s?(?![a-z])"
)
_DECORATIVE_WORD = re.compile(r"(logo|icon|favicon|emoji|twemoji|spacer|spinner)s?")
_DECORATIVE_PLACE = re.compile(r"(^|/)(icons?|emojis?|twemoji[^/]*)/|/badge\.svg$")
_HOST = r"(https?:)?//([^/?]*\.)?"
# Addresses that give nothing but badges, buttons and avatars, in whatever format.
_BADGE_SERVICE = re.compile(
    _HOST + r"(shields\.io|badgen\.net|badge\.fury\.io|travis-ci\.(org|com)|contrib\.rocks"
    r"|gravatar\.com|libravatar\.org|avatars\d*\.githubusercontent\.com)/"
    rf"|{_HOST}(github\.com/[^/]+\.png|twimg\.com/profile_images/|discordapp\.com/avatars/)"
    rf"|{_HOST}(codecov|coveralls)\.io/.*/badge\.png|{_HOST}[^?]*/user/avatar/\d+/"
)
# Other services name what they draw, in the host's first label, the path or the query.
_BADGE_WORD = re.compile(
    r"[/_-](badge|avatar)s?(/|\.svg|\?|$)|^(https?:)?//(badge|avatar)s?\d*\.|/button(\.svg)?(\?|$)"
    r"|/(build|projects)/status/|[?&](style=(svg|shield|flat)|branch=|badge=)"
)
_RASTER = r"\.(jpe?g|png|gif|webp|avif|bmp)"
_RASTER_FILE = re.compile(rf"{_RASTER}$")
_IMAGE_FILE = re.compile(rf"({_RASTER}|\.svg)$")
# HTML pages named like an image: a wiki's `File:a.png`, a Dropbox share, a repository's file view.
_FILE_VIEWER = re.compile(
    rf"(:|%3a)[^/]*$|^{_HOST}dropbox\.com/|//[^/]+/[^/]+/.+/(blob|blame|tree|src)/"
)
_ICON_PIXELS = 32
_PICTURE_PIXELS = 400  # From this size on, a class such as `icon` does not make an image an icon.
_JUDGED_CHARACTERS = 300  # Of an address. This bounds the time that the patterns can take.


def content_image(image: Element) -> str | None:
    """The image's address as written, or the address of the image file that it links to.

    None for a logo, icon, emoji, badge, avatar or inline image.
    """
    address = _content_address(image)
    if address and (link := image.closest("a")):
        target = (link.attr("href") or "").strip()
        if _is_image_file(target) and not _is_decorative_file(target):
            return target
    return address


def _is_image_file(address: str) -> bool:
    path = _path(address)
    return _IMAGE_FILE.search(path) is not None and not _FILE_VIEWER.search(path)


def _path(address: str) -> str:
    return address.partition("#")[0].partition("?")[0][-_JUDGED_CHARACTERS:].lower()


def _content_address(image: Element) -> str | None:
    attribute = image.attr
    address = _address(image)
    if address is None or _is_decorative_file(address):
        return None
    pixels = _longest_side(attribute("width"), attribute("height"))
    if _is_named_decorative(attribute("class"), attribute("id"), pixels):
        return None
    if (attribute("alt") or "").strip().lower() in ("logo", "icon", "site logo"):
        return None
    return None if pixels is not None and pixels <= _ICON_PIXELS else address


@lru_cache(maxsize=256)
def _is_named_decorative(classes: str | None, id: str | None, pixels: int | None) -> bool:
    names = f"{classes or ''} {id or ''}".lower()
    is_small = (pixels or 0) < _PICTURE_PIXELS
    return _DECORATIVE_CLASS.search(names) is not None and (is_small or "logo" in names)


@lru_cache(maxsize=256)
def _longest_side(width: str | None, height: str | None) -> int | None:
    """The larger of the width and the height. A size that is not in pixels is ignored."""
    sizes = (size.removesuffix("px") for size in (width, height) if size)
    return max((int(size) for size in sizes if size.isdecimal() and len(size) < 6), default=None)


def _address(image: Element) -> str | None:
    for name in _ADDRESS_ATTRIBUTES:
        value = image.attr(name)
        if value and (value := value.strip()) and not value.lower().startswith("data:"):
            return value.split()[0].rstrip(",") if name.endswith("srcset") else value
    return None


@lru_cache(maxsize=4096)
def _is_decorative_file(address: str) -> bool:
    path = _path(address)
    *words, suffix = re.findall(r"[a-z]+", path.rpartition("/")[2]) or [""]
    # A JPEG with a long name, such as `our-new-logo.jpg`, is taken for a photograph on that topic.
    is_photograph = suffix in ("jpg", "jpeg") and len(words) > 2
    if _DECORATIVE_PLACE.search(path) or _is_badge_or_avatar(address[:_JUDGED_CHARACTERS].lower()):
        return True
    return not is_photograph and any(map(_DECORATIVE_WORD.fullmatch, words))


def _is_badge_or_avatar(address: str) -> bool:
    if not address.startswith(("https://", "http://", "//")):
        return False
    # Badges are drawn on request, so a raster file with such a name is taken for a real picture.
    is_drawn = not _RASTER_FILE.search(_path(address))
    return bool(_BADGE_SERVICE.match(address) or (is_drawn and _BADGE_WORD.search(address)))
