"""Gives articles and pages the sitemap's date as `modified`, and has Pelican write them again.

A placeholder could not stand in for that date, since themes compare it and format it, and feeds
hold it. The dates are worked out from the first writing of the pages, which does not show them.
"""

import locale
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, time
from typing import Any

from pelican.utils import SafeDatetime


class Writing:
    """All that it takes to write the main site or a subsite once more."""

    def __init__(self, generators: list[Any]) -> None:
        self.generators = generators
        self.settings = generators[0].settings
        self.locale = locale.setlocale(locale.LC_ALL)
        self.writer_class: Any = None

    def contents(self) -> Iterator[Any]:
        """The site's articles and pages. Pelican keeps None for a file that it could not read."""
        return filter(None, self.generators[0].context["generated_content"].values())

    def repeat(self) -> None:
        """Write every page and feed as the first time, without reading the content again."""
        writer = self.writer_class(self.generators[0].output_path, settings=self.settings)
        # With RELATIVE_URLS, the last page has left its own prefix here, which feeds must not get.
        self.generators[0].context["localsiteurl"] = self.settings["SITEURL"]
        with _using(self.locale):
            for generator in self.generators:
                if hasattr(generator, "generate_output"):
                    generator.generate_output(writer)


def set_modified(content: Any, lastmod: date, site_locale: str) -> bool:
    """Set the date and its text, as Pelican does for `Modified:`. Returns whether it changed."""
    if not isinstance(lastmod, datetime):
        lastmod = datetime.combine(lastmod, time(), content.timezone)
    if getattr(content, "modified", None) == lastmod:
        return False
    content.modified = SafeDatetime.combine(lastmod.date(), lastmod.timetz())
    settings = content.settings
    style = settings["DATE_FORMATS"].get(content.lang, settings["DEFAULT_DATE_FORMAT"])
    # An entry of DATE_FORMATS is a format, or a pair of a locale and a format.
    with _using(style[0] if isinstance(style, tuple) else site_locale):
        content.locale_modified = content.modified.strftime(content.date_format)
    return True


def drop_modified(content: Any) -> bool:
    """Remove the `modified` date and its text. Returns whether there was such a date."""
    vars(content).pop("locale_modified", None)
    return vars(content).pop("modified", None) is not None


@contextmanager
def _using(name: str) -> Iterator[None]:
    """Switch to the locale of this name for the length of a `with` block."""
    before = locale.setlocale(locale.LC_ALL)
    locale.setlocale(locale.LC_ALL, name)
    try:
        yield
    finally:
        locale.setlocale(locale.LC_ALL, before)
