"""Soft 404s: pages that say "not found", or show the home page, with status 200."""

import re
from collections.abc import Callable
from functools import cached_property

from sitemap_ssg import limits
from sitemap_ssg.base import urls
from sitemap_ssg.extract.wording import without_stamps
from sitemap_ssg.finders.crawl.fetcher import Fetcher
from sitemap_ssg.finders.crawl.pages import Answer
from sitemap_ssg.finders.crawl.scope import Scope
from sitemap_ssg.model.reasons import Reason
from sitemap_ssg.web.cookies import Cookies
from sitemap_ssg.web.response import Response

NO_SUCH_PAGE = "sitemap-ssg-no-such-page-7c1e"
SOFT_404 = Reason.ERROR_PAGE, "the server says the same for an address that does not exist"
_SAYS_ERROR = re.compile(r"\b404\b|not.?found|\berror\b", re.I)


class NotFound:
    """Requests an address that cannot exist, once, and recognises the answers that are like it."""

    def __init__(self, fetcher: Fetcher, scope: Scope, read: Callable[[Response], Answer]) -> None:
        self._fetcher, self._scope, self._read = fetcher, scope, read
        self._is_the_whole_app = False
        self._start_canonical: str | None = None
        """The start page's canonical URL. It is no soft 404, though it may show the home page."""

    @cached_property
    def _probe(self) -> Answer:
        return self._ask(self._scope.root + NO_SUCH_PAGE)

    def _ask(self, url: str, cookies: Cookies | None = None) -> Answer:
        may_ask = self._scope.path_of(url) is not None and self._fetcher.allows(url)
        return self._read(
            self._fetcher.page(url, cookies) if may_ask else Response(url, problem="barred")
        )

    @cached_property
    def _error_page(self) -> Answer | None:
        """The page on which the request for the impossible address ends, if it is an error page."""
        answer = self._probe
        for _ in range(limits.REDIRECTS):
            if target := answer.response.redirect:
                answer = self._ask(target, answer.response.cookies)
        path = answer.response.url.removeprefix(self._scope.root).partition("?")[0]
        # A server may also send lost visitors on to a real page.
        is_error = NO_SUCH_PAGE in path or _SAYS_ERROR.search(f"{path} {answer.content.title}")
        return answer if is_error and answer.content.digest else None

    def matches(self, answer: Answer, *, is_start: bool = False) -> bool:
        """Whether the server would say the same if the page did not exist."""
        url, content = answer.response.url, answer.content
        if target := answer.response.redirect:
            return target == self._probe.response.redirect
        error_page = self._error_page
        if error_page is None or not content.digest:
            return False
        if is_start:
            self._start_canonical = content.canonical and urls.resolve(url, content.canonical)
            self._is_the_whole_app = content.digest == error_page.content.digest
        elif self._start_canonical and self._scope.path_of(
            self._start_canonical
        ) == self._scope.path_of(url):
            return False
        if not (content.has_text and error_page.content.has_text):
            # Without its script, an app's one shell does not tell which of its pages exist.
            return content.digest == error_page.content.digest and not self._is_the_whole_app
        return (
            self._reads_alike(content.title, error_page.content.title, url)
            and _fixed_links(error_page) <= _fixed_links(answer)
            and self._reads_alike(answer.wording, error_page.wording, url)
        )

    def _reads_alike(self, text: str, error_page: str, url: str) -> bool:
        """Whether `text` is the error page's text, which may repeat the requested address."""
        path = url.removeprefix(self._scope.root)
        plain = path.partition("?")[0]
        forms = {path, plain, urls.decoded(path), urls.decoded(plain), urls.file_name(url)}
        expected = {error_page.replace(NO_SUCH_PAGE, form) for form in forms}
        return without_stamps(text) in map(without_stamps, expected)


def _fixed_links(answer: Answer) -> set[str]:
    """A page's links, without what depends on the address that was asked for."""
    hrefs = answer.content.links.split("\n")
    return {without_stamps(href.lstrip("./")) for href in hrefs if NO_SUCH_PAGE not in href}
