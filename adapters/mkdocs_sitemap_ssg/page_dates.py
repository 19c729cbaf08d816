"""Puts a marker where a theme shows a page's date. The core fills it once the date is known."""

import re

from markupsafe import Markup
from mkdocs.structure.pages import Page

# The value is the class of Material's box with the clock, which an undated page must not show.
_IN_THEME = Markup("<time data-lastmod=md-source-file__fact></time>")
_IN_TEXT = "<time data-lastmod></time>"
_TAG = "git_revision_date_localized"
# Code and the inside of tags are matched only to be passed over.
_TAG_IN_TEXT = re.compile(
    rf"<(code|pre|script)\b.*?</\1>|<[^<>]*>|(?P<tag>\{{\{{\s*{_TAG}\s*\}}\}})", re.S
)


def mark(page: Page) -> None:
    """Fill the fields that mkdocs-git-revision-date-localized would."""
    page.meta[_TAG] = _IN_THEME
    page.meta.setdefault("revision_date", _IN_THEME)  # Older themes read only this.


def mark_text(html: str) -> str:
    """A page's content, with a marker for each of that plugin's tags."""
    if _TAG not in html:
        return html
    return _TAG_IN_TEXT.sub(lambda match: _IN_TEXT if match["tag"] else match[0], html)
