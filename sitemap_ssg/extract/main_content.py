"""The part of a page that is its own, and not its theme's."""

from turbohtml import Document, Element

_LIKE_MAIN = (
    "[role=main]:not(nav)",
    # Themes give these names to menus too.
    ":is(#content, #main, #main-content):not(nav, nav *, [role=navigation], [role=navigation] *)",
)
_CHROME = (
    "nav, footer, [role]:is([role=navigation], [role=banner], [role=contentinfo], [role=search])"
)
_BODY_CHROME = (
    "header:not(article *), aside:not(article *), #header, #footer, #sidebar, #nav, #menu, "
    ".header:not(article *), .footer, .sidebar, .navbar, .nav, .menu"
)
# What any theme may put beside the text in the main element. It changes when the navigation does.
_THEME_PARTS = (
    "script, style, noscript, svg, button, aside:not(.footnote, .footnote-list), .headerlink, "
    ".breadcrumb, .breadcrumbs, .pagination, .toc, #toc, .sidebar:not(aside), .post-nav, "
    ".linenos, .lineno"
)


def main_content(document: Document) -> Element | Document:
    """The part that is the page's own. This cuts the theme's parts out of the document."""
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
