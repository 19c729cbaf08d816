"""The pages on their way through the policy."""

from typing import Any

from msgspec import Struct

from sitemap_ssg.base import urls
from sitemap_ssg.model.page import Objection, Page
from sitemap_ssg.model.page_index import PageIndex
from sitemap_ssg.model.reasons import Reason
from sitemap_ssg.model.site import Site


class Candidate(Struct, eq=False, gc=False):
    """A page on its way through the policy."""

    page: Page
    path: str
    """Its URL below the base, as it would be listed."""
    url: str
    is_spelled: bool = False
    """Its canonical link names the page itself, and so has settled how its path is spelled."""
    other_canonical: str = ""
    """The page that its canonical link names, if that is not itself."""
    broken_canonical: str = ""
    """Why its canonical link is ignored."""
    objection: Objection | None = None
    taken: set[str] = set()
    """The fields of its entry that were kept from a sitemap which another program wrote."""

    @property
    def reason(self) -> Reason | None:
        """Why it is skipped; None for as long as no rule has objected to it."""
        return self.objection[0] if self.objection else None

    @property
    def depth(self) -> int:
        """Clicks from the start in a crawl, and otherwise the segments of its path."""
        return (
            urls.depth_of(self.path) if self.page.crawl.clicks is None else self.page.crawl.clicks
        )

    def inherit(self, field: str) -> Any:
        """The field's value in the site's own sitemaps, if any. It is then recorded in `taken`."""
        for mention in self.page.sitemaps.mentions:
            if (value := getattr(mention.entry, field)) not in (None, (), ""):
                self.taken.add(field)
                return value
        return None


class Addresses(PageIndex):
    """A site's candidates, found by any spelling of their URLs."""

    def __init__(self, site: Site) -> None:
        self.candidates: list[Candidate] = []
        self.hosting = site.hosting
        super().__init__(site)

    def add(self, page: Page) -> None:
        """Make a candidate of the next page."""
        super().add(page)
        self.candidates.append(Candidate(page, self.inside(page.url) or "", page.url))

    def locate(self, url: str) -> Candidate | None:
        """The candidate whose address is `url`, in any spelling."""
        return self._at(self.position(url))

    def visit(self, url: str) -> Candidate | None:
        """The candidate that a visitor gets at `url`, even if that has a query."""
        return self._at(self.served(url))

    def follow(self, page: Page, href: str) -> Candidate | None:
        """The candidate that a visitor reaches by a link on `page`."""
        return self._at(self.linked(page, href))

    def _at(self, position: int | None) -> Candidate | None:
        return None if position is None else self.candidates[position]
