"""Where a built site is published, from what its own files say."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from sitemap_ssg.base import urls
from sitemap_ssg.base.datafile import read_text
from sitemap_ssg.errors import NoBaseUrlError, SettingsError
from sitemap_ssg.model.page import Content
from sitemap_ssg.web.robots import Robots

Found = tuple[str | None, str]
"""A base URL, if there is one, and where it was looked for."""

SETTING = "the base_url setting"
_PAGES_TO_ASK = 1000


def first_base(candidates: Iterable[Found], folder: Path) -> tuple[str, str]:
    for base, origin in candidates:
        if base:
            return base, origin
    raise NoBaseUrlError(
        f"nothing in {folder} says where the site is published; give its address with --base-url https://example.com/"
    )


def inferred(text: object) -> str | None:
    """An address that a file gives, unless it is a preview's or none at all."""
    with suppress(SettingsError):
        base = urls.as_base(text) if isinstance(text, str) and urls.is_web(text.strip()) else None
        return base if base and not urls.is_loopback(base) else None
    return None


def from_robots(robots_txt: bytes) -> Found:
    robots = Robots(robots_txt)
    # Of several lines, the one nearest the root is the likeliest to be the site's own.
    folders = sorted(map(urls.folder_of, robots.sitemaps), key=lambda folder: folder.count("/"))
    host = robots.host and (robots.host if "://" in robots.host else f"https://{robots.host}")
    return next(filter(None, map(inferred, (*folders, host))), None), "robots.txt"


def from_cname(folder: Path) -> Found:
    words = read_text(folder / "CNAME").split() if (folder / "CNAME").is_file() else []
    return inferred(
        words[0] if "://" in words[0] else f"https://{words[0]}"
    ) if words else None, "CNAME"


def from_canonicals(contents: Mapping[str, Content]) -> tuple[str | None, bool]:
    """What the canonical links agree on, and whether they speak for the site rather than a few pages."""
    sample = [*contents][:: len(contents) // _PAGES_TO_ASK + 1] + ["index.html"] * (
        "index.html" in contents
    )
    pages = {
        path: contents[path]
        for path in sample
        if not (contents[path].refresh or contents[path].not_a_page)
    }
    links = {
        path: url
        for path, content in pages.items()
        if content.canonical and (url := urls.normalise(content.canonical))
    }
    votes = Counter(
        base for path, url in links.items() for base in _bases(url, {urls.without_index(path)})
    )
    base = _winner(votes)
    covered = [path for path, url in links.items() if base and urls.below(base, url) is not None]
    if base is None or len(covered) * 2 <= len(links):
        return None, False
    # Posts that name their originals elsewhere agree too, but the home page is never one of them.
    is_sure = "index.html" in covered or (
        "index.html" not in pages and len(covered) * 2 > len(pages)
    )
    return inferred(base) if is_sure or len(covered) * 2 >= len(pages) else None, is_sure


def from_listed(listed: Iterable[str], addresses: Collection[str]) -> str | None:
    """The base under which most of a sitemap's URLs are files of this site."""
    absolute = [url for url in map(urls.normalise, listed) if url]
    base = _winner(Counter(base for url in absolute for base in _bases(url, addresses)))
    return (
        base if base and sum(url.startswith(base) for url in absolute) * 2 > len(absolute) else None
    )


def _winner(votes: Counter[str]) -> str | None:
    return max(votes, key=lambda base: (votes[base], -len(base), base), default=None)


def _bases(url: str, addresses: Collection[str]) -> Iterator[str]:
    """The folders of `url` below which the rest of it is one of the `addresses`."""
    url = url.partition("?")[0]
    cut = len(urls.origin(url))
    while cut >= 0:
        if any(spelling in addresses for spelling in urls.spellings(urls.decoded(url[cut + 1 :]))):
            yield url[: cut + 1]
        cut = url.find("/", cut + 1)
    if "" in addresses and not url.endswith(
        ("/", *urls.PAGE_SUFFIXES)
    ):  # A home page without its slash.
        yield url + "/"
