"""Puts a marker where a theme shows a page's date. The core fills it once the date is known."""

import re
from collections.abc import Callable
from typing import Any

from babel import Locale, UnknownLocaleError
from markupsafe import Markup
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.config import Config
from sphinx.jinja2glue import BuiltinTemplateLoader
from sphinx.locale import _
from sphinx.util.i18n import date_format_mappings, date_format_re

# The value is the class of the label around it, which an undated page must not show.
_MARKER = Markup("<time data-lastmod=last-updated></time>")
_LABEL = '<span class="last-updated">{}</span>'
_LETTERS = re.compile(r"[A-Za-z](?:[A-Za-z']*[A-Za-z])?")


def mark_pages(builder: StandaloneHTMLBuilder) -> None:
    """Have every page rendered with the marker for its `last_updated`."""
    templates = builder.templates
    render: Callable[[str, dict[str, Any]], str] = templates.render

    def render_with_marker(template: str, context: dict[str, Any]) -> str:
        if "pagename" not in context:  # A stylesheet or a script.
            return render(template, context)
        marked = {"last_updated": _MARKER}
        if isinstance(templates, BuiltinTemplateLoader):
            marked |= _labelling(templates.environment.globals.get("gettext"))
        # Some themes repeat the date in a <meta>, where no element can stand.
        head, end_of_head, body = render(template, context | marked).partition("</head>")
        return (head.replace(_MARKER, "") if end_of_head else head) + end_of_head + body

    templates.render = render_with_marker


def _labelling(gettext: Any) -> dict[str, Any]:
    """Many themes have no element around the sentence "Last updated on ...", so give it one."""

    def labelled(message: str) -> str:
        text: str = gettext(message)
        return _LABEL.format(text) if "%(last_updated)s" in message else text

    return {"gettext": labelled} if gettext else {}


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
    return _LETTERS.sub(r"'\g<0>'", text.replace("'", "''"))
