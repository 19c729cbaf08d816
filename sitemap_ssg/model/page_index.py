"""Which of a site's pages a URL leads to."""

from sitemap_ssg.base import urls
from sitemap_ssg.model.page import Page
from sitemap_ssg.model.site import Site


class PageIndex:
    """A site's pages, found by any spelling of their URLs."""

    def __init__(self, site: Site) -> None:
        self.base = site.base_url
        self._bases = sorted({site.base_url, *site.aliases}, key=len, reverse=True)
        self._pages: list[Page] = []
        self._positions: dict[str, int] = {}
        self._other_positions: dict[str, int] = {}
        for page in site.pages:
            self.add(page)

    def add(self, page: Page) -> None:
        """Take in the next page. Of two at one address the first wins, unless it is a draft."""
        position = len(self._pages)
        self._pages.append(page)
        if (path := self.inside(page.url)) is None:
            return
        address = urls.without_index(page.path or urls.decoded(path))
        rival = self._pages[self._positions.setdefault(address, position)]
        if rival.objection and not page.objection:
            self._positions[address] = position
        if path != address:  # It is served at an address that is not its file's name.
            self._other_positions.setdefault(urls.decoded(path), position)

    def inside(self, url: str) -> str | None:
        """The part of `url` below the site's base; None if it is elsewhere."""
        for base in self._bases:
            if (path := urls.below(base, url)) is not None:
                return path
        return None

    def position(self, url: str) -> int | None:
        """Where in the site's list of pages the page at `url` stands."""
        if (path := self.inside(url)) is not None:
            path = urls.decoded(urls.without_tracking(path))
            for address in urls.spellings(path):
                if address in self._positions:
                    return self._positions[address]
            return self._other_positions.get(path)
        return None

    def served(self, url: str) -> int | None:
        """As `position`; failing that, without the query, since a static host ignores it."""
        position = self.position(url)
        if position is None and "?" in url:
            return self.position(url.partition("?")[0])
        return position

    def linked(self, page: Page, href: str) -> int | None:
        """Where the page stands that a visitor reaches by a link on `page`."""
        url = self.target(page, href)
        return self.served(url) if url else None

    def target(self, page: Page, href: str) -> str | None:
        """The public URL that a link on `page` leads to."""
        base = page.content.base_href and urls.resolve(page.url, page.content.base_href)
        url = urls.resolve(base or page.url, href)
        if url and len(self._bases) > 1 and (path := self.inside(url)) is not None:
            return self.base + path
        return url
