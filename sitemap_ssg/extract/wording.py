"""All that a page shows, to compare pages whose bytes differ with every request."""

import re

from turbohtml import Document, Text

from sitemap_ssg.base import urls

_STAMP = re.compile(
    r"\b\d\d?:\d\d:\d\d[\d.]*|T\d\d:\d\d:\d\d[\d.]*|\b[0-9a-f]{8}-[0-9a-f-]{27}\b|\b[0-9a-f]{12,}\b"
    r"|\b[12]\d{9}(?:\.\d+)?\b",  # A Unix time.
    re.I,
)


def wording(document: Document) -> str:
    """The page's title, text and media addresses. This removes the document's scripts in place."""
    document.remove("script, style, noscript, template")
    media = (element.attr("src") or "" for element in document.select("[src]"))
    text = " ".join(node.data for node in document.descendants if isinstance(node, Text))
    return " ".join([*text.split(), *media])


def without_stamps(text: str) -> str:
    """The text without the time and the id of the request, which error pages like to show."""
    return _STAMP.sub("", text)


def without_address(text: str, url: str) -> str:
    """The text without its page's path, which error pages like to repeat."""
    path = url.removeprefix(urls.origin(url)).strip("/")
    for form in (path, urls.decoded(path), urls.file_name(url)):
        if form and form in text:
            text = re.sub(rf"(?<!\w){re.escape(form)}(?!\w)/?", "", text)
    return text
