"""GitHub Pages, which has no config: it only adds the slash to a folder's address."""

from sitemap_ssg.evidence.hosting.reading import SiteFolders
from sitemap_ssg.model.host_spellings import Spellings
from sitemap_ssg.model.hosting import WebHostRules


def sign(site: SiteFolders) -> str:
    """No file shows that GitHub Pages hosts a site. A `CNAME` often outlives a move."""
    return ""


def read(site: SiteFolders) -> list[WebHostRules]:
    """How GitHub Pages would serve the site."""
    return [WebHostRules(Spellings((".html", ""), ("/", "/index.html"), not_found=("/",)))]
