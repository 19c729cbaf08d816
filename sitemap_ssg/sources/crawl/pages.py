"""From an HTTP answer to a page."""

import re
from contextlib import suppress
from datetime import date

from msgspec import structs

from sitemap_ssg.base import dates, urls
from sitemap_ssg.errors import InvalidValueError
from sitemap_ssg.extract.headers import with_headers
from sitemap_ssg.extract.html import Wanted, extract
from sitemap_ssg.model.entry import Entry, Reason
from sitemap_ssg.model.page import Content, Listing, Page
from sitemap_ssg.settings import Settings
from sitemap_ssg.web.response import Response

_HTML_TYPES = ("text/html", "application/xhtml+xml")


def is_document(response: Response, settings: Settings) -> bool:
    """Whether the answer is a PDF or the like, by its type."""
    if re.search(settings.doc_types, response.content_type):
        return True
    is_download = response.headers.get("Content-Disposition", "").lower().startswith("attachment")
    is_unlabelled = response.content_type == "application/octet-stream" and urls.file_name(
        response.url
    ).lower().endswith(urls.DOCUMENT_SUFFIXES)
    return (is_download or is_unlabelled) and settings.doc_types == Settings().doc_types


def is_html(response: Response, settings: Settings) -> bool:
    """Only these bodies are downloaded."""
    return response.content_type in (*_HTML_TYPES, "") and not is_document(response, settings)


def from_response(page: Page, response: Response, settings: Settings, wanted: Wanted) -> Page:
    """`page`, with what a successful answer says of it."""
    document = is_document(response, settings)
    if not document and not is_html(response, settings):
        return structs.replace(
            page, is_document=True, objection=(Reason.NOT_A_PAGE, f"it is {response.content_type}")
        )
    content = Content() if document else extract(response.read(), wanted, response.charset)
    # A server that makes pages on request stamps them with the time of the request.
    now = _header_date(response, "Date")
    content = structs.replace(content, written=dates.instant(now) if now else None)
    return structs.replace(
        page,
        content=with_headers(content, response.headers.items()),
        is_document=document,
        served=_served(response),
    )


def from_entry(page: Page, entry: Entry) -> Page:
    """`page`, as the previous sitemap knew it."""
    content = Content(title=entry.title, canonical=entry.url)
    return structs.replace(
        page, content=content, listings=(Listing(entry, "the previous sitemap"),)
    )


def _served(response: Response) -> date | None:
    modified = _header_date(response, "Last-Modified")
    # Reproducible builds set every file's time to the start of 1970 or 1980.
    return modified if modified and modified.year > 1980 else None


def _header_date(response: Response, name: str) -> date | None:
    with suppress(InvalidValueError):
        return dates.parse_rfc822(response.headers[name]) if name in response.headers else None
    return None
