"""Finds the spelling of its URL at which the server gives a page."""

from sitemap_ssg import limits
from sitemap_ssg.base import urls
from sitemap_ssg.finders.crawl.fetcher import Fetcher
from sitemap_ssg.finders.crawl.frontier import Frontier, Link
from sitemap_ssg.finders.crawl.scope import Scope
from sitemap_ssg.model.page import Page
from sitemap_ssg.web.response import Response


class Locator:
    """Tries a link's other spellings, and follows the redirects that lead back to the same page."""

    def __init__(
        self, fetcher: Fetcher, scope: Scope, frontier: Frontier, pages: dict[str, Page]
    ) -> None:
        """`pages` are the pages visited so far, by path. The crawler keeps adding to them."""
        self._fetcher, self._scope, self._frontier, self._pages = fetcher, scope, frontier, pages
        self.detour_requests = 0
        self.moved: dict[str, str] = {}
        """By path: the URL at which the server gives the page, if that is spelled differently."""
        self._redirect_ends: set[str] = set()
        """The URLs at which a temporary redirect has ended."""

    def final_response(self, link: Link, response: Response) -> Response:
        """The answer at the spelling that the server wants, such as one with index.html.

        A redirect to another page is returned as it is.
        """
        if response.status in (403, 404):
            for path in _other_spellings(link):
                if not (other := self._fetcher.page(self._scope.folder + path)).problem:
                    self.moved[link.path], response = other.url, other
                    break
        for _ in range(limits.REDIRECTS):
            target = response.redirect
            if not target:
                return response
            if not self._is_at(target, link):
                return self._after_detour(link, response) or response
            self.moved[link.path] = target
            response = self._fetcher.page(target, response.cookies)
        return Response(response.url, response.status, problem="it redirects to itself")

    def _is_at(self, url: str, link: Link) -> bool:
        """Whether `url` is a spelling of the link's own page, on the server that is crawled."""
        is_served_here = urls.below(self._scope.folder, url) is not None
        path = self._scope.path_of(url, is_pager=self._scope.is_pager(link.path))
        return is_served_here and path == link.path

    def _after_detour(self, link: Link, response: Response) -> Response | None:
        """The page, if its redirect only fetches a cookie and then leads back to it.

        A redirect that ends elsewhere gives None. Its target is a page of its own, and is read
        without the cookies, which may have chosen a language.
        """
        first = response.redirect or ""
        tests_a_cookie = "?" in first and response.cookies.for_url(first)  # As in `?cookie=1`.
        # Some hosts, such as GitLab Pages, add a folder's slash by a 302. That never leads back.
        if not (response.is_temporary_redirect or tests_a_cookie) or first == response.url + "/":
            return None
        asked: list[tuple[str, dict[str, str]]] = []
        while (target := response.redirect) and len(asked) < limits.REDIRECTS:
            request = target, response.cookies.for_url(target)
            if request in asked or not (self._is_at(target, link) or self._may_lead_back(target)):
                return None
            asked.append(request)
            self.detour_requests += 1
            response = self._fetcher.page(target, response.cookies)
        if not response.redirect and self._is_at(response.url, link):
            return response
        response.close()
        self._redirect_ends.add(response.url)
        return None

    def _may_lead_back(self, url: str) -> bool:
        """Whether a redirect's target may be requested, and is not known to be a page itself."""
        path = self._scope.path_of(url)
        if url in self._redirect_ends:
            return False
        if path is None:  # Another site is asked only if the start page redirected through it.
            others = self._fetcher.start_origins - {urls.origin(self._scope.folder)}
            return urls.origin(url) in others and self._fetcher.allows(url)
        if path in self._pages and not self._pages[path].objection:
            return False
        is_wanted = not (self._scope.is_never_a_page(path) or self._frontier.exclusion(path))
        return is_wanted and urls.below(self._scope.folder, url) is not None


def _other_spellings(link: Link) -> list[str]:
    """The paths to try after a link's own path has answered 403 or 404."""
    if "?" in link.path:
        return []
    paths = []
    if urls.without_index(link.written) != link.written:
        paths.append(link.path + urls.file_name(link.written))
    if link.is_in_sitemap and link.found_on:  # A sitemap's URL style may not be the server's.
        paths += list(urls.spellings(link.path))[1:]
    return paths
