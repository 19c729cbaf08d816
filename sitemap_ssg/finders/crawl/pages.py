"""From an HTTP answer to a page."""

import re
from contextlib import suppress
from datetime import date
from functools import cached_property
from urllib.parse import quote

import webencodings
from msgspec import Struct, structs

from sitemap_ssg.base import dates, urls
from sitemap_ssg.errors import InvalidValueError
from sitemap_ssg.extract.headers import with_headers
from sitemap_ssg.extract.html import Wanted, extract, parse
from sitemap_ssg.extract.wording import wording
from sitemap_ssg.finders.crawl.extractor import Extractor
from sitemap_ssg.generators import SCRIPT_WORDS, with_scripts_read
from sitemap_ssg.model.content import Content
from sitemap_ssg.model.page import Objection, Page
from sitemap_ssg.model.reasons import Reason
from sitemap_ssg.settings import Settings
from sitemap_ssg.web.response import Response

_HTML_TYPES = ("text/html", "application/xhtml+xml")
_START_TAG = re.compile(rb"<html[\s>]", re.I)
_QUERY = re.compile(r"\?[^#\n]*")
# Reproducible builds set every file's time to the start of 1970 or 1980.
_LAST_PLACEHOLDER_YEAR = 1980


def is_document(response: Response, settings: Settings) -> bool:
    """Whether the answer is a PDF or the like, by its type."""
    if re.search(settings.doc_types, response.content_type):
        return True
    is_download = response.headers.get("Content-Disposition", "").lower().startswith("attachment")
    is_unlabelled = response.content_type == "application/octet-stream" and (
        urls.file_name(response.url).lower().endswith(urls.DOCUMENT_SUFFIXES)
    )
    return (is_download or is_unlabelled) and settings.doc_types == Settings().doc_types


def is_html(response: Response, settings: Settings) -> bool:
    """Whether the answer may be an HTML page, by its type. No other body is downloaded."""
    return response.content_type in (*_HTML_TYPES, "") and not is_document(response, settings)


class Answer(Struct, dict=True):
    """A response, with its body read."""

    response: Response
    data: bytes = b""
    content: Content = Content()
    is_document: bool = False
    objection: Objection | None = None

    def describe(self, page: Page) -> None:
        """Fill in `page` with what this successful answer says of it."""
        page.content, page.objection = self.content, self.objection
        page.is_document = self.is_document
        page.crawl = structs.replace(page.crawl, last_modified=_last_modified(self.response))

    @cached_property
    def wording(self) -> str:
        """All that the page shows."""
        return wording(parse(self.data, self.response.charset))

    @property
    def is_empty(self) -> bool:
        """Whether it is a success with nothing to show."""
        response = self.response
        if response.problem or response.redirect:
            return False
        has_no_body = response.status == 204 or response.headers.get("Content-Length") == "0"
        return has_no_body or bool(self.content.not_a_page)

    @property
    def has_end_tag(self) -> bool:
        """Whether it has the end tag of a document."""
        return b"</html" in self.data or b"</HTML" in self.data

    @property
    def lacks_end_tag(self) -> bool:
        """Whether it has the start tag of a document, and not the end tag."""
        return _START_TAG.search(self.data[:4096]) is not None and not self.has_end_tag

    @property
    def seems_cut_off(self) -> bool:
        """Whether it ends within a tag or its head, or only where the connection did."""
        headers = self.response.headers
        is_measured = "Content-Length" in headers or "Transfer-Encoding" in headers
        is_in_tag = self.data.rfind(b"<") > self.data.rfind(b">")
        return not is_measured or is_in_tag or not self.content.has_text


def read_answer(response: Response, settings: Settings, extractor: Extractor) -> Answer:
    """Take the facts from a response, and close it."""
    if response.problem or response.redirect:
        response.close()
        return Answer(response)
    data, document = response.read(), is_document(response, settings)
    if not document and not is_html(response, settings):
        objection = Reason.NOT_A_PAGE, f"it is {response.content_type}"
        return Answer(response, is_document=True, objection=objection)
    content = Content() if document else with_scripts_read(extractor(data, response.charset))
    # A page that is made on request may give the request's time as its date, so record that time.
    now = header_date(response, "Date")
    content = structs.replace(content, written=dates.instant(now) if now else None)
    content = _with_encoded_queries(content, data, response.charset)
    content = _without_links_to_headings(content, response.url)
    return Answer(response, data, with_headers(content, response.headers.items()), document)


def stub_target(response: Response, data: bytes) -> str | None:
    """The URL to which a page redirects its visitors, if that is plain without running it."""
    wanted = Wanted(images=False, script_words=SCRIPT_WORDS)
    content = with_scripts_read(extract(data, wanted, response.charset))
    base = link_base(content, response.url)
    return urls.resolve(base, content.refresh) if content.refresh else None


def link_base(content: Content, url: str) -> str:
    """The URL to which the links in the page at `url` are relative."""
    base = urls.resolve(url, content.base_href) if content.base_href else None
    return base or url


def without_anchor(url: str, content: Content) -> str:
    """The URL without the parameter that only names a heading in such a page."""
    if not content.anchor_parameter:
        return url
    path, _, query = url.partition("?")
    kept = "&".join(
        pair for pair in query.split("&") if pair.partition("=")[0] != content.anchor_parameter
    )
    return f"{path}?{kept}" if kept else path


def _without_links_to_headings(content: Content, url: str) -> Content:
    """Drop the links, such as docsify's `?id=usage`, that lead to a heading in the page itself.

    Links to other pages stay, since the parameter may mean something else there.
    """
    if not content.anchor_parameter:
        return content
    own = without_anchor(url, content)
    hrefs = content.links.split("\n")
    kept = (
        href
        for href in hrefs
        if "?" not in href
        or href.startswith("#")
        or without_anchor(urls.resolve(url, href) or "", content) != own
    )
    return structs.replace(content, links="\n".join(kept))


def _with_encoded_queries(content: Content, data: bytes, charset: str | None) -> Content:
    """Percent-encode the query of each link in the page's own encoding, as browsers do."""
    translations = (href for _, href in content.alternates)
    hrefs = "\n".join([content.links, content.canonical, *content.adjacent, *translations])
    if hrefs.isascii() or all(query.isascii() for query in _QUERY.findall(hrefs)):
        return content
    encoding = webencodings.lookup(parse(data, charset).encoding or "")
    if encoding is None or encoding.name.startswith("utf-"):
        return content

    def character(match: re.Match[str]) -> str:
        return quote(encoding.codec_info.encode(match[0], "xmlcharrefreplace")[0])

    def encoded(text: str) -> str:
        return _QUERY.sub(lambda query: re.sub(r"[^\0-\x7f]+", character, query[0]), text)

    return structs.replace(
        content,
        links=encoded(content.links),
        adjacent=tuple(map(encoded, content.adjacent)),
        canonical=encoded(content.canonical),
        alternates=tuple((code, encoded(href)) for code, href in content.alternates),
    )


def _last_modified(response: Response) -> date | None:
    modified = header_date(response, "Last-Modified")
    return modified if modified and modified.year > _LAST_PLACEHOLDER_YEAR else None


def header_date(response: Response, name: str) -> date | None:
    """The date in that header, if it has one."""
    with suppress(InvalidValueError):
        return dates.parse_rfc822(response.headers[name]) if name in response.headers else None
    return None
