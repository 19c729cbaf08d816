"""The text by which a page is recognised after it moves or its theme changes."""

import re

from turbohtml import Document
from xxhash import xxh3_128_hexdigest

from sitemap_ssg import limits
from sitemap_ssg.base import languages
from sitemap_ssg.disk.files import is_document, read_small
from sitemap_ssg.extract import prose
from sitemap_ssg.extract.html import parse
from sitemap_ssg.extract.main_content import main_content, without_theme_parts
from sitemap_ssg.extract.shingles import words
from sitemap_ssg.model.move import PageText

_H1_IN_CONTENT = ":is(main, article, [role=main]) h1"
_H1_OUTSIDE_MENUS = "h1:not(header *, nav *)"
_BEFORE_THE_SITES_NAME = re.compile(r"\s[-|\u00b7\u2013\u2014]\s")


def of_built_file(job: tuple[str, tuple[str, ...]]) -> PageText:
    """The words of a built file. A document, such as a PDF, gets its hash as its only word."""
    file, theme_parts = job
    data = read_small(file, limits.PAGE_BYTES)
    if data and is_document(file):
        return PageText(xxh3_128_hexdigest(data).encode())
    return of_html(data, theme_parts)


def of_html(data: bytes, theme_parts: tuple[str, ...], charset: str | None = None) -> PageText:
    """The words of a page's main content."""
    document = parse(data, charset)
    language = (document.root.attr("lang") or "") if document.root else ""
    heading = _heading(document)
    text = " ".join(without_theme_parts(main_content(document), theme_parts).strings)
    return PageText(_joined_words(text), heading, languages.spelled(language).partition("-")[0])


def of_source(text: str, name: str) -> PageText:
    """The words that a page would show of the source file called `name`."""
    source = prose.split(text, name)
    heading = prose.without_markup(source.heading) or source.title
    return PageText(_joined_words(prose.without_markup(source.body)), _joined_words(heading))


def _heading(document: Document) -> bytes:
    """The words of the page's h1, or else of its title without the site's name.

    Of several h1s, the first counts only if the title agrees: a listing has an h1 for each post.
    """
    elements = document.select(_H1_IN_CONTENT) or document.select(_H1_OUTSIDE_MENUS)
    headings = [_joined_words(h1.text) for h1 in elements]
    element = document.find("title")
    title = element.text if element else ""
    if len(headings) == 1 or (headings and (not title or headings[0] in _joined_words(title))):
        return headings[0]
    return _joined_words(_BEFORE_THE_SITES_NAME.split(title)[0])


def _joined_words(text: str) -> bytes:
    return b" ".join(words(text))
