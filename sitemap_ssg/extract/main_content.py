"""The part of a page that is its own, and not its theme's."""

from turbohtml import Document, Element

_MAIN = ("main", "[role=main]", "#content, #main, #main-content")


_CHROME = "nav, footer, [role=navigation], [role=banner], [role=contentinfo], [role=search]"


_BODY_CHROME = (
    "header:not(article *), aside:not(article *), #header, #footer, #sidebar, #nav, #menu, "
    ".header:not(article *), .footer, .sidebar, .navbar, .nav, .menu"
)


def main_content(document: Document) -> Element | Document:
    """The part that is the page's own. This cuts the theme's parts out of the document."""
    for selector in _MAIN:
        if main := document.select_one(selector):
            return main.remove(_CHROME)
    articles = document.select("article")
    if len(articles) == 1 and articles[0].select_one("h1"):
        return articles[0].remove(_CHROME)
    return (document.select_one("body") or document).remove(f"{_CHROME}, {_BODY_CHROME}")
