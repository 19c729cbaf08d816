"""What a visitor meets at one address of a site: a page, a redirect, or nothing."""

import mimetypes
import os
from collections.abc import Container, Iterator

from msgspec import Struct, structs

from sitemap_ssg.base import urls
from sitemap_ssg.model.fate import Fate
from sitemap_ssg.model.hosting import Redirect
from sitemap_ssg.model.outcome import Outcome
from sitemap_ssg.model.page import Page
from sitemap_ssg.model.page_index import PageIndex
from sitemap_ssg.model.reasons import Reason, Skipped
from sitemap_ssg.model.site import Site

_PERMANENT = (301, 308)
_GONE = 410
_NO_CONTENT = (Reason.NOT_A_PAGE, Reason.ERROR_PAGE)


class Visit(Struct, frozen=True, gc=False):
    """The answer at one address. A redirect is given, and not followed."""

    fate: Fate
    detail: str
    to: str | None = None
    page: Page | None = None
    reason: Reason | None = None
    """Why the page is skipped, if it is hidden."""
    is_permanent: bool = False
    """The redirect is a 301, a 308 or an instant stub."""
    is_guess: bool = False
    """Only a request could show whether the address answers."""

    @property
    def is_dead_end(self) -> bool:
        """Whether a redirect that ends here has led to nothing."""
        if self.fate is Fate.HIDDEN:
            return self.reason in _NO_CONTENT and not (self.page and self.page.is_document)
        return self.fate in (Fate.LOST, Fate.RETIRED, Fate.BROKEN_REDIRECT) and not self.is_guess


class Visitor:
    """Answers for any address, from the site's pages, their verdicts and its host's rules."""

    def __init__(self, site: Site, outcome: Outcome, listed: Container[str]) -> None:
        """`listed` may differ from the outcome's entries, if another run wrote the sitemap."""
        self._site, self._entries, self._listed = site, outcome.entries, listed
        self._skipped = {(page.url, page.source): page for page in outcome.skipped}
        # A skipped URL with no file is known only from a sitemap, so no visitor meets a page there.
        pages = {
            key: page
            for key, page in outcome.pages.items()
            if not (page.has_no_file and key in self._skipped)
        }
        self._keys, self._pages = list(pages), list(pages.values())
        self.index = PageIndex(structs.replace(site, pages=self._pages))

    def visit(self, url: str) -> Visit:
        """What the site answers at `url`, which must be normalised."""
        if url in self._entries:
            return self._at_entry(url)
        path = self.index.inside(url)
        if path is None:
            return Visit(Fate.ELSEWHERE, f"it is outside {self._site.base_url}")
        path, position = path.partition("?")[0], self._position(url)
        has_file = position is not None or self._is_file(path)
        if rule := self._rule_for(url, path, position, has_file=has_file):
            return _by_rule(url, rule)
        if position is not None:
            return self._at_page(url, path, position)
        if has_file:
            return Visit(Fate.SERVED, "its file is there")
        return self._without_file(url, path)

    def file_served_as_folder(self, url: str) -> Page | None:
        """The page `a.html` if `url` is `a/`, and nothing shows that the host serves it there."""
        is_proved = self._site.hosting.candidates or url in self._entries
        position = None if is_proved or not url.endswith("/") else self._position(url)
        page = None if position is None else self._pages[position]
        return page if page and urls.without_index(page.path).endswith(".html") else None

    def _at_entry(self, url: str) -> Visit:
        """The answer at `url`, where the policy would list a page."""
        if url in self._listed:
            return Visit(Fate.SERVED, "the same page", url)
        position = self.index.position(url)
        for other in self._listed_spellings(url):
            if self.index.position(other) == position:
                return Visit(Fate.SERVED, "the same page", other)
        if position is not None and self._pages[position].is_document:
            return Visit(Fate.SERVED, "its file is there")
        return Visit(
            Fate.HIDDEN, "excluded: the site's sitemap does not list it", reason=Reason.EXCLUDED
        )

    def _listed_spellings(self, url: str) -> Iterator[str]:
        stem = urls.styled(self.index.inside(url) or "", "bare")
        paths = (*urls.spellings(stem), f"{stem}/index.html".lstrip("/"))
        return filter(self._listed.__contains__, (self._site.base_url + path for path in paths))

    def _position(self, url: str) -> int | None:
        """The index of the page that is served at `url`; None if it has no uploaded file."""
        position = self.index.served(url)
        return None if position is None or self._ignored_by(position) else position

    def _ignored_by(self, position: int | None) -> str | None:
        """The rule that keeps the page's file from being uploaded, so that no visitor meets it."""
        file = "" if position is None else self._pages[position].path
        return self._site.hosting.ignored_by(file) if file else None

    def _is_file(self, path: str) -> bool:
        file, folder = urls.decoded(path), self._site.folder
        if self._site.hosting.ignored_by(file):
            return False
        # A scan passes over hidden folders such as .well-known, which are published all the same.
        if folder and "/." in f"/{file}" and ".." not in file and not file.startswith("/"):
            return os.path.isfile(folder / file)
        return file in self._site.files

    def _rule_for(
        self, url: str, path: str, position: int | None, *, has_file: bool
    ) -> Redirect | None:
        """The host's rule that answers in place of the address.

        If only some of the possible hosts would apply it, a file is served. Where there is no file,
        the rule counts, since the owner wrote it for the host that really serves the site.
        """
        site = self._site
        if not site.hosting.candidates:
            return None
        rule = site.hosting.redirect(site.on_host(path), has_file=has_file)
        if rule is None or (has_file and not rule.is_sure):
            return None
        target = urls.resolve(url, rule.target) if rule.target else None
        only_respells = target and position is not None and self._position(target) == position
        return None if only_respells else rule

    def _at_page(self, url: str, path: str, position: int) -> Visit:
        site, page, key = self._site, self._pages[position], self._keys[position]
        if site.hosting.lacks_spelling(page.path, site.on_host(path)):
            return Visit(Fate.LOST, f"the host does not serve {page.path} there", page=page)
        skipped = self._skipped.get(key)
        if skipped is None:
            return self._at_entry(key[0])
        reason = skipped.reason
        return (
            self._onward(url, position, skipped)
            or self._failure(page, skipped)
            or self._still_served(url, page, skipped)
            or Visit(Fate.HIDDEN, f"{reason}: {skipped.detail}", page=page, reason=reason)
        )

    def _onward(self, url: str, position: int, skipped: Skipped) -> Visit | None:
        """The answer if a skipped page redirects, even if it was skipped for another reason."""
        page = self._pages[position]
        if not page.content.refresh:
            # `url` leads to another spelling of the page, and the host redirects that spelling.
            if skipped.reason is Reason.REDIRECT and skipped.url != url:
                return Visit(Fate.REDIRECTED, "another spelling", skipped.url, is_permanent=True)
            return None
        target = self.index.target(page, page.content.refresh)
        if target is None:
            return Visit(Fate.BROKEN_REDIRECT, f"the stub {page.label} names no web address")
        if skipped.reason is not Reason.REDIRECT and self._position(target) == position:
            return None  # The page only reloads itself.
        if (reply := self._site.replies.get(page.label)) and reply.status >= 300:
            detail, is_permanent = f"HTTP {reply.status}", reply.status in _PERMANENT
        elif page.content.is_refresh_delayed:
            detail, is_permanent = "a stub that waits", False
        else:
            detail, is_permanent = "a stub", True
        return Visit(Fate.REDIRECTED, detail, target, page, is_permanent=is_permanent)

    def _failure(self, page: Page, skipped: Skipped) -> Visit | None:
        """The answer if a crawl got an error or a soft 404 in place of the page."""
        is_soft_404 = skipped.reason is Reason.ERROR_PAGE and page.objection is not None
        if not (skipped.reason is Reason.HTTP_ERROR or is_soft_404):
            return None
        reply = self._site.replies.get(page.label)
        if reply and reply.status == _GONE:
            return Visit(Fate.RETIRED, skipped.detail)
        is_circle = reply and 300 <= reply.status < 400
        return Visit(Fate.BROKEN_REDIRECT if is_circle else Fate.LOST, skipped.detail)

    def _still_served(self, url: str, page: Page, skipped: Skipped) -> Visit | None:
        """The answer for a page that is skipped, though its address serves it as before."""
        if page.is_document and skipped.reason is Reason.UNLINKED:
            return Visit(Fate.SERVED, "it is a document that no listed page links to")
        reply = self._site.replies.get(page.label)
        if reply and skipped.reason is Reason.NOT_A_PAGE and _fits_name(reply.media_type, url):
            return Visit(Fate.SERVED, skipped.detail)
        is_copy = skipped.reason in (Reason.DUPLICATE, Reason.CANONICAL)
        twin = next(self._listed_spellings(skipped.url), None) if is_copy else None
        return Visit(Fate.SERVED, "the same page", twin) if twin else None

    def _without_file(self, url: str, path: str) -> Visit:
        site = self._site
        if site.is_crawl:
            if site.is_cut_short:
                return Visit(Fate.HIDDEN, "limit: the crawl stopped before it", reason=Reason.LIMIT)
            return Visit(Fate.LOST, "the crawl did not meet it", is_guess=True)
        if rewritten := site.hosting.rewrite(site.on_host(path)):
            target = urls.resolve(url, rewritten) or ""
            names_a_file = target.endswith(urls.PAGE_SUFFIXES) and self.index.inside(target)
            if names_a_file and self._position(target) is None:
                return Visit(Fate.LOST, f"the host rewrites it to {target}, which has no file")
            return Visit(Fate.SERVED, "the host rewrites it")
        if rule := self._ignored_by(self.index.position(url)):
            return Visit(Fate.LOST, f"the host does not upload it ({rule})")
        if site.server:
            detail = f"it has no file, but the server of {site.server} may answer"
            return Visit(Fate.SERVED, detail, is_guess=True)
        return Visit(
            Fate.LOST, "it has no source" if site.is_sources else "it has no file or redirect"
        )


def _by_rule(url: str, rule: Redirect) -> Visit:
    if not rule.target:
        fate = Fate.RETIRED if rule.status == _GONE else Fate.LOST
        return Visit(fate, f"the host answers {rule.status} by {rule.rule}")
    if (target := urls.resolve(url, rule.target)) is None:
        return Visit(Fate.BROKEN_REDIRECT, f"{rule.rule} names no web address")
    detail = f"{rule.status} by {rule.rule}"
    return Visit(Fate.REDIRECTED, detail, target, is_permanent=rule.status in _PERMANENT)


def _fits_name(media_type: str, url: str) -> bool:
    """Whether an answer is of the kind that its URL's extension names, as an image for a.png."""
    named = mimetypes.guess_type(urls.file_name(url), strict=False)[0] or "text/html"
    return named != "text/html" and named.partition("/")[0] == media_type.partition("/")[0]
