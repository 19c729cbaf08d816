"""The fingerprints that format 1 of the state file holds.

They are needed once, to tell which pages changed since such a file was saved. Nothing here may
follow later changes to the extractor, so it shares no selector with it.
"""

import re
from collections.abc import Callable
from hashlib import blake2b

from turbohtml import Document, Element

_CHROME = "nav, footer, [role=navigation], [role=banner], [role=contentinfo], [role=search]"
_BODY_CHROME = (
    "header:not(article *), aside:not(article *), #header, #footer, #sidebar, #nav, #menu, "
    ".header:not(article *), .footer, .sidebar, .navbar, .nav, .menu"
)
_THEME_PARTS = (
    "script, style, noscript, svg, button, aside:not(.footnote, .footnote-list), .headerlink, "
    ".md-sidebar, .md-content__button, .md-source-file, .md-top, "
    ".git-revision-date-localized-plugin, .breadcrumb, .breadcrumbs, .pagination, .toc, #toc, "
    ".sidebar:not(aside), .prev-next-area, .post-nav"
)
_MENUS = (
    rb'<div class="md-sidebar md-sidebar--primary".*?(?=<div class="md-content" )',
    rb"(?<=<nav)[\s>].*?(?=</nav>)",
)


def fingerprints(data: bytes | str, parse: Callable[[bytes | str], Document]) -> tuple[str, ...]:
    """Every fingerprint that the page may have had. Some runs cut out its menu before parsing."""
    readings = [data]
    if isinstance(data, bytes):
        sidebar, nav = (re.compile(menu, re.S) for menu in _MENUS)
        readings += [sidebar.sub(b"", data, 1), nav.sub(b">", data, 1)]
    return tuple(_fingerprint(parse(reading)) for reading in dict.fromkeys(readings))


def _fingerprint(document: Document) -> str:
    main = _main_content(document.remove("template")).remove(_THEME_PARTS)
    text = "".join(main.text.split())
    for element in main.select("[src], a[href]"):
        target = element.attr("src") or element.attr("href") or ""
        path, mark, query = re.sub(r"^(\w+:)?//[^/]*|#.*", "", target).partition("?")
        path = re.sub(r"(^|(?<=/))index\.html?\Z", "", path).removesuffix(".html")
        text += (path.removesuffix("/") + mark + query).strip("./")
    return blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()


def _main_content(document: Document) -> Element | Document:
    for selector in ("main", "[role=main]", "#content, #main, #main-content"):
        if main := document.select_one(selector):
            return main.remove(_CHROME)
    articles = document.select("article")
    if len(articles) == 1 and articles[0].select_one("h1"):
        return articles[0].remove(_CHROME)
    return (document.select_one("body") or document).remove(f"{_CHROME}, {_BODY_CHROME}")
