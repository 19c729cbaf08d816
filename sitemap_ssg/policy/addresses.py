"""Which of a site's pages a URL leads to."""

from msgspec import Struct

from sitemap_ssg.base import urls
from sitemap_ssg.model.page import Objection, Page
from sitemap_ssg.model.site import Site


class Candidate(Struct, eq=False, gc=False):
    """A page on its way through the policy."""

    page: Page
    path: str
    """Its URL below the base, as it would be listed."""
    url: str
    other_canonical: str = ""
    """The page that its canonical link names, if that is not itself."""
    broken_canonical: str = ""
    """Why its canonical link is ignored."""
    objection: Objection | None = None

    @property
    def depth(self) -> int:
        return urls.depth_of(self.path) if self.page.clicks is None else self.page.clicks


class Addresses:
    """A site's pages, found by any spelling of their URLs."""

    def __init__(self, site: Site) -> None:
        self.base = site.base_url
        self._bases = sorted({site.base_url, *site.aliases}, key=len, reverse=True)
        self._by_address: dict[str, Candidate] = {}
        self.candidates = [self.add(page) for page in site.pages]

    def add(self, page: Page) -> Candidate:
        path = self.inside(page.url)
        candidate = Candidate(page, path or "", page.url)
        if path is not None:
            address = urls.without_index(page.path or urls.decoded(path))
            rival = self._by_address.setdefault(address, candidate)
            if rival.page.objection and not page.objection:
                self._by_address[address] = candidate
        return candidate

    def inside(self, url: str) -> str | None:
        """The part of `url` below the site's base; None if it is elsewhere."""
        for base in self._bases:
            if (path := urls.below(base, url)) is not None:
                return path
        return None

    def locate(self, url: str) -> Candidate | None:
        path = self.inside(url)
        if path is not None:
            for address in urls.spellings(urls.decoded(urls.without_tracking(path))):
                if candidate := self._by_address.get(address):
                    return candidate
        return None

    def target(self, page: Page, href: str) -> str | None:
        """The public URL that a link on `page` leads to."""
        base = page.content.base_href and urls.resolve(page.url, page.content.base_href)
        url = urls.resolve(base or page.url, href)
        if url and len(self._bases) > 1 and (path := self.inside(url)) is not None:
            return self.base + path
        return url

    def follow(self, page: Page, href: str) -> Candidate | None:
        """The page that a visitor reaches by that link. A static host ignores the query."""
        url = self.target(page, href)
        return (self.locate(url) or self.locate(url.partition("?")[0])) if url else None
