"""Tell where a site is published from some of its URLs and the paths of its files."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from sitemap_ssg import limits
from sitemap_ssg.base import urls
from sitemap_ssg.base.majority import is_most


def base_of(listed: Iterable[str], addresses: Collection[str]) -> str | None:
    """The base under which most of a sitemap's URLs are files of this site."""
    absolute = [url for url in map(urls.normalise, listed) if url]
    base = winner(Counter(base for url in absolute for base in possible_bases(url, addresses)))
    below = sum(url.startswith(base) for url in absolute) if base else 0
    return base if is_most(below, len(absolute)) else None


def winner(votes: Counter[str]) -> str | None:
    """The base URL with the most votes. In a tie, the shortest wins."""
    return max(votes, key=lambda base: (votes[base], -len(base), base), default=None)


def possible_bases(url: str, addresses: Collection[str]) -> Iterator[str]:
    """Each base URL that would make `url` one of the site's `addresses`, which are paths."""
    url = url.partition("?")[0]
    cut = len(urls.origin(url))
    while cut >= 0 and len(url) < limits.URL_LENGTH:
        if any(spelling in addresses for spelling in urls.spellings(urls.decoded(url[cut + 1 :]))):
            yield url[: cut + 1]
        cut = url.find("/", cut + 1)
    # The URL may also be the home page, written without its final slash.
    if "" in addresses and not url.endswith(("/", *urls.PAGE_SUFFIXES)):
        yield url + "/"
