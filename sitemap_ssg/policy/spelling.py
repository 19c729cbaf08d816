"""At which spelling of its address a page is listed: `/a.html`, `/a` or `/a/`."""

from functools import cached_property

from sitemap_ssg.base import urls
from sitemap_ssg.model.site import Site
from sitemap_ssg.policy.addresses import Addresses, Candidate
from sitemap_ssg.settings import Settings
from sitemap_ssg.sitemaps.mark import address_token


class Speller:
    """Chooses the spelling of a page's address.

    The first of the following that has an answer decides: the `url_style` setting, the web host,
    the canonical link, the site's own sitemap, the links of the home page, and the file's name.
    """

    def __init__(self, site: Site, settings: Settings, addresses: Addresses) -> None:
        self._site, self._style, self._addresses = site, settings.url_style, addresses

    def spell(self, candidate: Candidate) -> None:
        """Settle the candidate's path and URL, once its canonical link has been read."""
        page = candidate.page
        is_no_html_file = page.is_document or page.has_no_file or urls.has_no_extension(page.path)
        if is_no_html_file or self._site.is_crawl:
            candidate.inherit("url")  # Record that the URL may come from a sitemap alone.
        if self._style is None:
            if not candidate.is_spelled:
                candidate.path = self._as_the_site_has_it(candidate)
            candidate.path = self.as_the_host_serves_it(candidate)
        elif self._style != "as-built" and not is_no_html_file:
            # A folder keeps its slash, and a file gets none, whatever the canonical link says.
            is_folder = page.url.partition("?")[0].endswith("/")
            is_file = page.path.endswith(".html") and page.url.endswith(".html")
            path = self._site.path_of(page) if is_folder or is_file else candidate.path
            candidate.path = urls.styled(path, self._style)
        candidate.url = self._site.base_url + candidate.path

    def _as_the_site_has_it(self, candidate: Candidate) -> str:
        path = candidate.path
        if self._is_plain_file(candidate) and self._home_drops_html:
            path = path.removesuffix(".html")
        mentioned = (mention.entry.url for mention in candidate.page.sitemaps.mentions)
        listed = next(filter(None, mentioned), None) or self._redirected_address(candidate)
        if listed is None or listed == self._site.base_url + path:
            return path
        candidate.taken.add("url")
        return listed.removeprefix(self._site.base_url)

    def _redirected_address(self, candidate: Candidate) -> str | None:
        """The page's address in a sitemap that we replaced, if the host still redirects that."""
        site, file = self._site, urls.quote_path(candidate.page.path)
        if site.withheld_before and site.hosting.candidates:
            for path in (urls.styled(file, "bare"), urls.styled(file, "slash"), file):
                is_remembered = address_token(path) in site.withheld_before
                if is_remembered and site.hosting.redirect(site.on_host(path)):
                    return site.base_url + path
        return None

    def as_the_host_serves_it(self, candidate: Candidate) -> str:
        """The candidate's path, or the other spelling of it to which the host redirects."""
        site, page = self._site, candidate.page
        if not (site.hosting.candidates and page.path):
            return candidate.path
        as_built = site.on_host(urls.of_file("", page.path))
        served = site.hosting.spelling(as_built, site.on_host(candidate.path))
        # A rule may also send one spelling of a page on to another.
        redirect = site.hosting.redirect(served)
        if (
            redirect
            and redirect.is_sure
            and self._addresses.follow(page, redirect.target) is candidate
        ):
            served = redirect.target or served
        path = self._addresses.inside(urls.resolve(site.base_url, served) or "")
        return candidate.path if path is None else path

    def _is_plain_file(self, candidate: Candidate) -> bool:
        """Whether the page is like `a.html`, with no `a/` beside it, and of no known generator."""
        file = candidate.page.path
        return (
            self._site.is_unknown_build
            and candidate.page.url.endswith(".html")
            and file.removesuffix(".html") + "/index.html" not in self._site.files
        )

    @cached_property
    def _home_drops_html(self) -> bool:
        """Whether the home page links to plain files, and always without `.html`."""
        home = self._addresses.locate(self._site.base_url)
        if home is None:
            return False
        endings = set()
        for href in set(home.page.content.links.split("\n")):
            linked = self._addresses.follow(home.page, href)
            if linked and self._is_plain_file(linked):
                path = href.partition("#")[0].partition("?")[0].strip()
                endings.add("other" if path.endswith((".html", "/")) else "none")
        return endings == {"none"}
