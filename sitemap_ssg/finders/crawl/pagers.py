"""With `query: strip`, the links whose query leads to a later page of a listing.

Those pages are read for their links, and not listed. Filters and orders are not requested.
"""

import re
from collections.abc import Iterator

from sitemap_ssg.base import urls
from sitemap_ssg.model.content import Content

_NAMES_A_POSITION = re.compile(
    r".*(pag(e|ina)|offset|cursor|start).*|p|pg|skip|from|after|before", re.I
).fullmatch
_IS_ONE_NUMBER = re.compile(r"[^&=]+=\d+").fullmatch


class Pagers:
    """Finds the pagers of one crawl."""

    def __init__(self) -> None:
        self._shown: set[int] = set()
        """For each page that has pagers, a hash of its listing and of what it links to."""

    def on(self, content: Content, url: str, base: str) -> Iterator[str]:
        """The pagers that the page at `url` links to. Its links are relative to `base`."""
        hrefs = (*content.adjacent, *content.links.split("\n"))
        targets = {href: urls.resolve(base, href) for href in hrefs if "?" in href}
        pagers = [
            target
            for href, target in targets.items()
            if target and (href in content.adjacent or is_pager(target, url))
        ]
        # Past its end, a listing or a calendar may go on for ever with the same links. So pagers
        # are followed only from a page that shows a new set of links.
        shown = hash((url.partition("?")[0], frozenset(href.partition("?")[0] for href in hrefs)))
        if pagers and shown not in self._shown:
            self._shown.add(shown)
            yield from pagers


def is_pager(target: str, own_url: str) -> bool:
    """Whether the query of a link on the page at `own_url` leads to a later page of a listing."""
    path, _, query = urls.without_tracking(target).partition("?")
    own_path, _, own_query = own_url.partition("?")
    if any(map(_NAMES_A_POSITION, _names(query))):
        # A pager may not add a filter to the page's query, or every mix of filters would be read.
        return not own_query or _filters(query) <= _filters(own_query)
    # A lone number on the page's own path is a pager in any language, as in `?seite=2`.
    is_own = urls.styled(path, "bare") == urls.styled(own_path, "bare")
    return is_own and _IS_ONE_NUMBER(query) is not None


def _names(query: str) -> list[str]:
    return [urls.decoded(pair.partition("=")[0]) for pair in query.split("&")]


def _filters(query: str) -> set[str]:
    return {name for name in _names(query) if not _NAMES_A_POSITION(name)}
