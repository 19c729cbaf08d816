"""Write dates as readers of a language do. Babel is slow to load, so it is imported late."""

import re
from contextlib import suppress
from datetime import date
from functools import lru_cache
from typing import TYPE_CHECKING

from sitemap_ssg.base import dates, languages
from sitemap_ssg.base.log import quoted
from sitemap_ssg.errors import SettingsError

if TYPE_CHECKING:
    from babel import Locale

_LENGTHS = ("full", "long", "medium", "short")
_SAMPLE_DATE = date(2026, 12, 31)


def spelled(moment: date, style: str, language: str) -> str:
    """The date in a CLDR length or pattern. A time keeps its zone, to show the sitemap's day."""
    from babel.dates import format_datetime

    if style in _LENGTHS:
        return _spelled_day(dates.day_of(moment), style, language)
    return format_datetime(dates.instant(moment), style, locale=_locale(language))


def checked_style(style: str) -> str:
    """Return the style. Raises unless it is a CLDR length, or a pattern that gives a true date."""
    if style in _LENGTHS:
        return style
    from babel.dates import PATTERN_CHARS

    unquoted = re.sub(r"'[^']*'", "", style)
    fields = set(re.findall("%-?[A-Za-z]|[A-Za-z]", unquoted))
    # YYYY-MM-DD works in other tools, but in CLDR it has the week's year and the day of the year.
    if ("Y" in fields and "w" not in fields) or {"D", "M"} <= fields:
        raise SettingsError(f"in {quoted(style)}, write the year as y and the day as d")
    if fields and fields <= PATTERN_CHARS.keys() and "'" not in unquoted:
        with suppress(ValueError, LookupError, NotImplementedError):
            spelled(_SAMPLE_DATE, style, "en")
            return style
    raise SettingsError(
        f"{quoted(style)} is not one of {', '.join(_LENGTHS)}, nor a CLDR pattern such as d MMMM y"
    )


@lru_cache(maxsize=4096)
def _spelled_day(day: date, length: str, language: str) -> str:
    from babel.dates import format_date

    return format_date(day, length, locale=_locale(language))


@lru_cache(maxsize=256)
def _locale(language: str) -> "Locale":
    """The nearest locale that Babel knows, such as `de` for `de-formal`; or else English."""
    from babel import Locale, UnknownLocaleError

    parts = languages.spelled(language).split("-")[:3]  # A language, a script and a region.
    for length in range(len(parts), 0, -1):
        with suppress(ValueError, UnknownLocaleError):
            return Locale.parse("_".join(parts[:length]))
    return Locale("en")
