"""URLs: one spelling for each, and how they relate to a site's files."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from urllib.parse import quote, unquote, urlsplit

from sitemap_ssg import limits
from sitemap_ssg.base.credentials import require_clear
from sitemap_ssg.base.log import quoted
from sitemap_ssg.errors import InvalidValueError, SettingsError

PAGE_SUFFIXES = (".html", ".htm")
DOCUMENT_SUFFIXES = tuple(".pdf .doc .docx .xls .xlsx .ppt .pptx .odt .ods .odp .rtf".split())
WEB_SCHEMES = ("https://", "http://")

_CONTROLS_AND_SPACE = "".join(map(chr, range(0x21)))
_ANY_BASE = "https://host.invalid/"  # For joining with a URL that is absolute already.
_PATH_SAFE = "/!$&'()*+,;=:@~"
# Most URLs need no work, and saying so with a pattern is ten times cheaper than parsing them.
is_plain = re.compile(
    r"https?://(?:[a-z0-9-]++\.)++[a-z]++(?:/(?!\.)[A-Za-z0-9_.~-]*+)++"
).fullmatch
_is_plain_path = re.compile(r"[\w/.~-]*", re.ASCII).fullmatch
_ENDS_IN_AN_EXTENSION = re.compile(r"\.[a-zA-Z]\w{1,4}$").search
# What bundlers and image pipelines put in a name: `a-3f9c2d1e`, `a-Bx3k9ZqA`, `a_hu5e1f_800x0`.
_ASSET_HASH = re.compile(r"(^|[-_])(hu_?[0-9a-f]{4}\w*|[0-9a-f]{7,}|(?=.*[A-Z\d])[\w-]{8})$")
_PARTS = re.compile(r"([a-z]+://)(?:[^/@]*@)?([\w.:\[\]-]*)(/[^#]*)")
# Percent-escapes, and the characters that browsers leave unescaped though RFC 3986 forbids it.
_TO_TIDY = re.compile(r"%[0-9a-fA-F]{2}|[%|\[\]^`{}\\]")
_UNRESERVED = re.compile(r"[\w.~-]", re.ASCII)
_TRACKING = re.compile(
    r"(utm_\w+|mtm_\w+|pk_campaign|pk_kwd|gclid|gbraid|wbraid|dclid|fbclid|msclkid|yclid|twclid"
    r"|ttclid|igshid|mc_cid|mc_eid|_ga|_gl|_hsenc|_hsmi|mkt_tok"
    r"|phpsessid|jsessionid|aspsessionid\w*|session_?id|sessid|cfid|cftoken)(=|$)"
    r"|sid=(?!\d{1,9}$)",  # A short number after `sid` identifies a story, not a session.
    re.I,
)
_BARE_NAME = re.compile(r"https?://([\w-]+)(:\d+)?(/|$)")
_LOOPBACK = re.compile(r"(.*\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|::1?")


def _tidy(match: re.Match[str]) -> str:
    """Escape a bare character, decode a needless escape, and put any other escape in capitals."""
    text = match[0]
    if len(text) == 1:
        return quote(text, safe="")
    character = chr(int(text[1:], 16))
    return character if _UNRESERVED.match(character) else text.upper()


def _join(base: str, href: str) -> str | None:
    from ada_url import join_url

    try:
        parts = _PARTS.match(join_url(base, href))
    except ValueError:
        return None
    if parts is None or not (parts[1] in WEB_SCHEMES or base.startswith(parts[1])):
        return None
    return parts[1] + parts[2] + _TO_TIDY.sub(_tidy, parts[3])


_join_cached = lru_cache(maxsize=1 << 16)(_join)


def normalise(url: str) -> str | None:
    """An absolute http(s) URL encoded exactly once, without credentials or fragment; else None."""
    if is_plain(url):
        return url
    return _join(_ANY_BASE, url) if is_web(url) else None


def resolve(base: str, href: str) -> str | None:
    """Where `href` leads from the page at `base`, normalised; None for `mailto:` and the like."""
    href = href.strip(_CONTROLS_AND_SPACE)
    if href.startswith(WEB_SCHEMES):
        return href if is_plain(href) else _join_cached(_ANY_BASE, href)
    if not href or href[0] in "?#":
        return _join(base, href)
    # Most pages link to the same few places, each with its own number of `../`. Applying the `../`
    # to the base first lets all such links share one cache entry.
    levels, href = _levels_up(href)
    return _join_cached(folder_above(base, levels), href)


def in_full(url: str, base: str) -> str:
    """A sitemap's URL or path as a normalised URL; unchanged if it cannot be made one."""
    return normalise(url) or (base and resolve(base, url)) or url


@lru_cache(maxsize=64)
def folder_above(url: str, levels: int) -> str:
    """The folder that is `levels` times `../` from the page at `url`, or at most the root."""
    parts = url.partition("?")[0].split("/")
    return "/".join(parts[: max(len(parts) - 1 - levels, 3)]) + "/"


@lru_cache(maxsize=1 << 16)
def _levels_up(href: str) -> tuple[int, str]:
    """How many folders up a link starts, and the rest of it."""
    if href[0] == "/":
        return limits.URL_LENGTH, href  # More levels than any URL has, so this reaches the root.
    rest = re.sub(r"^(\.\./)*", "", href)
    return (len(href) - len(rest)) // len("../"), href if rest == href else "./" + rest


def checked(url: object, base: str | None = None) -> str:
    """A URL that a person gave, normalised. Raises where search engines would refuse it."""
    text = str(url).strip()
    result = normalise(text)
    if result is None and base and text and not re.match(r"[a-zA-Z][\w+.-]*:", text):
        href = text if text.startswith("//") else "./" + _relative_to_base(base, text)
        result = resolve(base, href)
    if result is None or not isinstance(url, str):
        mend = ""
        if not base and "://" not in text:
            mend = "; write it in full, or give a base URL (--base-url)"
        raise InvalidValueError(f"{quoted(text)} is not an absolute http(s) URL{mend}")
    if len(result) >= limits.URL_LENGTH:
        raise InvalidValueError(
            f"{quoted(result)} is too long: a URL must be under {limits.URL_LENGTH:,} characters"
        )
    return result


def _relative_to_base(base: str, path: str) -> str:
    """A path relative to the base. On a site at `/docs/`, `/a`, `a` and `/docs/a` all give `a`."""
    return path.removeprefix(base[len(origin(base)) :]).lstrip("/")


def with_scheme(typed: str) -> str:
    """A site's address as a person typed it, credentials and all; https if they gave no scheme."""
    address = typed.strip() if "://" in typed else "https://" + typed.strip()
    require_clear(address)
    if normalise(address) is None:
        shown = quoted(typed.rpartition("@")[2])
        raise SettingsError(f"{shown} is not an http(s) address; write it like https://example.com")
    return address


def web_address(typed: str) -> str:
    """A typed address as a normalised URL: with a scheme, and without credentials."""
    return normalise(with_scheme(typed)) or ""


def as_base(url: str) -> str:
    """A site's address as a folder, with its final slash."""
    url = url.strip()
    require_clear(url)
    result = _join("file:///", url) if url.startswith("file:///") else normalise(url)
    is_malformed = re.search(r"://.*://|/sitemap[\w-]*\.(xml|txt)(\.gz)?$", url)
    if result is None or "?" in result or is_malformed:
        shown = quoted(url.rpartition("@")[2])
        lacks_scheme = re.fullmatch(r"[\w-]+(\.[\w-]+)+(/.*)?", url)
        example = f"https://{url}" if lacks_scheme else "https://example.com/docs/"
        raise SettingsError(f"{shown} is not a site's address; write it like {example}")
    return without_index(result).rstrip("/") + "/" if result != "file:///" else result


def quote_path(path: str) -> str:
    """A file's path as a URL spells it. The name is literal: `%` and `#` are escaped too."""
    return path if _is_plain_path(path) else quote(path, safe=_PATH_SAFE, errors="surrogateescape")


def of_file(base: str, path: str) -> str:
    """The URL of the file at `path` below `base`. An index file gets its folder's URL."""
    return base + quote_path(without_index(path))


def served_at(base: str, path: str, declared: str | None) -> str:
    """A file's URL as the generator `declared` it, if that leads to the file; else `of_file`."""
    if not declared or declared == path:
        return of_file(base, path)
    url = resolve(base, declared if is_web(declared) else "./" + declared.lstrip("/"))
    rest = below(base, url) if url else None
    if rest is not None and without_index(path) in spellings(decoded(rest)):
        return base + without_index(rest)
    return of_file(base, path)


def has_no_extension(path: str) -> bool:
    """Whether a path ends in a name with no dot, as `docs/faq` does."""
    name = path.rpartition("/")[2]
    return bool(name) and "." not in name


def without_index(path: str) -> str:
    """The path without a final `index.html` or `index.htm`; the folder's slash stays."""
    folder, slash, name = path.rpartition("/")
    return folder + slash if name in ("index.html", "index.htm") else path


def below(base: str, url: str) -> str | None:
    """The rest of `url` after `base`, whether it is http or https; None if it is elsewhere."""
    if url.startswith(base):
        return url[len(base) :]
    folder, rest = base.partition("://")[2], url.partition("://")[2]
    if rest.startswith(folder):
        return rest[len(folder) :]
    return "" if rest + "/" == folder else None


def decoded(path: str) -> str:
    """Undo percent-encoding. Bytes that are not UTF-8 survive, as they do in file names."""
    return unquote(path, errors="surrogateescape")


def spellings(path: str) -> Iterator[str]:
    """The paths of the files that a static host may serve for `path`, likeliest first.

    An index file is given as its folder, as in `without_index`.
    """
    address = without_index(path)
    yield address
    if address == path and path and not path.lower().endswith(PAGE_SUFFIXES):
        stem = path.removesuffix("/")
        yield from (stem + suffix for suffix in PAGE_SUFFIXES)
        yield stem + "/" if stem == path else stem


def styled(path: str, style: str) -> str:
    """A path below the base in the `clean`, `bare` or `slash` style."""
    path, mark, query = path.partition("?")
    is_other_file = _ENDS_IN_AN_EXTENSION(path) and not path.endswith(".html")
    path = without_index(path).removesuffix(".html")
    if style == "bare":
        path = path.removesuffix("/")
    elif style == "slash" and path and not path.endswith("/") and not is_other_file:
        path += "/"
    return path + mark + query


def depth_of(path: str) -> int:
    """The number of segments in a path below the base: 0 for the home page, 2 for `a/b/`."""
    path = without_index(path.partition("?")[0]).strip("/")
    return path.count("/") + 1 if path else 0


def origin(url: str) -> str:
    """The scheme, host and port, with no final slash."""
    end = url.find("/", url.find("://") + 3)
    return url if end < 0 else url[:end]


def is_same_site(url: str, other: str) -> bool:
    """Whether two normalised URLs have one host and port, whatever their schemes and `www.`."""
    return len({origin(one).partition("://")[2].removeprefix("www.") for one in (url, other)}) == 1


def folder_of(url: str) -> str:
    """The URL up to and including the last slash of its path."""
    path = url.partition("?")[0]
    return path[: path.rfind("/") + 1]


def file_name(url: str) -> str:
    """The last segment of the path, decoded, with or without a final slash."""
    return decoded(url.partition("#")[0].partition("?")[0].rstrip("/").rpartition("/")[2])


def common_folder(addresses: Collection[str]) -> str | None:
    """The deepest folder that holds every URL; None when they are on several hosts."""
    # A prefix that the first and last in sorted order share is shared by all between them.
    first, last = min(addresses, default=""), max(addresses, default="")
    folder = folder_of(first)
    while folder.count("/") >= 3 and not last.startswith(folder):
        folder = folder_of(folder[:-1])
    return folder if folder.count("/") >= 3 else None


def without_tracking(url: str) -> str:
    """The URL without campaign and session parameters, which never select a different page."""
    if "?" not in url and ";" not in url:
        return url
    path, _, query = url.partition("?")
    kept = "&".join(pair for pair in query.split("&") if pair and not _TRACKING.match(pair))
    return re.sub(r";jsessionid=[^/]*", "", path, flags=re.I) + ("?" + kept if kept else "")


def is_web(location: object) -> bool:
    """Whether the location is text that starts with http:// or https://, in any case."""
    return isinstance(location, str) and location[:8].lower().startswith(WEB_SCHEMES)


def is_loopback(url: str) -> bool:
    """Whether the URL's host means this machine, judged by its spelling alone."""
    return _LOOPBACK.fullmatch(urlsplit(url).hostname or "") is not None


def is_bare_name(url: str) -> bool:
    """Whether a normalised URL's host has no dot, as a container's name or a placeholder has."""
    found = _BARE_NAME.match(url)
    return found is not None and found[1] != "localhost"


def lasting_name(link: str) -> str:
    """A link's last segment, without what a rebuild may change: its extension or asset hash."""
    path = re.sub(r"^(\w+:)?//[^/]*|[?#].*", "", link)
    name = file_name(styled(path, "bare"))
    is_asset = _ENDS_IN_AN_EXTENSION(name)
    return _ASSET_HASH.sub("", name.partition(".")[0]) if is_asset else name
