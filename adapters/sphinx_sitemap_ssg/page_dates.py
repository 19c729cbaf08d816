"""Puts a marker where a theme shows a page's date. The core fills it once the date is known."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from babel import Locale, UnknownLocaleError
from markupsafe import Markup
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.locale import _
from sphinx.util.i18n import date_format_mappings, date_format_re

# The value is the class of the label around it, which an undated page must not show.
_MARKER = Markup("<time data-lastmod=last-updated></time>")
_LABEL = '<span class="last-updated">{}</span>'
_LETTERS = re.compile(r"[A-Za-z](?:[A-Za-z']*[A-Za-z])?")


def mark(app: Sphinx, name: str, template: str, context: dict[str, Any], doctree: object) -> None:
    """Give a page the marker for its `last_updated`."""
    context["last_updated"] = _MARKER
    environment = getattr(getattr(app.builder, "templates", None), "environment", None)
    if gettext := environment and environment.globals.get("gettext"):
        context["gettext"] = partial(_labelled, gettext)


def _labelled(gettext: Callable[[str], str], message: str) -> str:
    """Translate, and wrap "Last updated on ..." in the element that many themes do not give it."""
    text = gettext(message)
    return _LABEL.format(text) if "%(last_updated)s" in message else text


def unmark_head(file: Path) -> None:
    """Remove markers from `<head>`, where some themes put the date in a `<meta>` attribute."""
    with suppress(FileNotFoundError):
        head, end_of_head, body = file.read_bytes().partition(b"</head>")
        if end_of_head and _MARKER.encode() in head and not file.is_symlink():
            file.write_bytes(head.replace(_MARKER.encode(), b"") + end_of_head + body)


def date_format(config: Config) -> str | None:
    """`html_last_updated_fmt` as the CLDR pattern that Sphinx means by it, if it is set."""
    if config.html_last_updated_fmt is None:
        return None
    try:
        locale = Locale.parse((config.language or "en").replace("-", "_"))
    except (ValueError, UnknownLocaleError):
        locale = Locale("en")
    day, time = locale.date_formats["medium"].pattern, locale.time_formats["medium"].pattern
    both = str(locale.datetime_formats["medium"]).format(time, day)
    fields = date_format_mappings | {"%x": day, "%X": time, "%c": both}
    tokens = date_format_re.split(str(config.html_last_updated_fmt or _("%b %d, %Y")))
    return "".join(fields.get(token) or _as_literal(token) for token in tokens)


def _as_literal(text: str) -> str:
    """The text, quoted so that a CLDR pattern does not take its letters for fields."""
    return _LETTERS.sub(r"'\g<0>'", text.replace("'", "''"))
