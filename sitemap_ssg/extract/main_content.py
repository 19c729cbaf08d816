"""Find a page's main content, and cut away what the theme adds to it."""

from turbohtml import Document, Element

_LIKE_MAIN = (
    "[role=main]:not(nav)",
    # Themes give these names to menus and anchors too, and a heading "Content" gets one by itself.
    ":is(#content, #main, #main-content)"
    ":not(nav, nav *, [role=navigation], [role=navigation] *, a, h1, h2, h3, h4, h5, h6)",
)
_CHROME = (
    "nav, footer, [role]:is([role=navigation], [role=banner], [role=contentinfo], [role=search])"
)
_BODY_CHROME = (
    "header:not(article *), aside:not(article *), #header, #footer, #sidebar, #nav, #menu, "
    ".header:not(article *), .footer, .sidebar, .navbar, .nav, .menu"
)
# What themes put inside the main element. These parts change with the navigation, not the text.
_THEME_PARTS = (
    "script, style, noscript, svg, button, aside:not(.footnote, .footnote-list), .headerlink, "
    ".breadcrumb, .breadcrumbs, .pagination, .toc, #toc, .sidebar:not(aside), .post-nav, "
    ".linenos, .lineno"
)


def main_content(document: Document) -> Element | Document:
    """The element with the page's main content. This removes its menus and footers in place."""
    like_main = filter(None, map(document.select_one, _LIKE_MAIN))
    if main := document.find("main") or next(like_main, None):
        return main.remove(_CHROME)
    articles = document.select("article")
    if len(articles) == 1 and articles[0].select_one("h1"):
        return articles[0].remove(_CHROME)
    return (document.select_one("body") or document).remove(f"{_CHROME}, {_BODY_CHROME}")


def without_theme_parts(main: Element | Document, more: tuple[str, ...]) -> Element | Document:
    """The main content, cut down to what its author wrote. `more` selects further parts."""
    return main.remove(", ".join((_THEME_PARTS, *more)))
