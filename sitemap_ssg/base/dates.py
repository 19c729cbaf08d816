"""Parse and write dates. A plain date is never turned into a time, and a time always has a zone."""

import os
import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import lru_cache

from sitemap_ssg.base.log import quoted
from sitemap_ssg.errors import InvalidValueError, SettingsError

W3C = re.compile(r"\d{4}(-\d\d(-\d\d(T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d))?)?)?", re.ASCII)

_EARLIEST_ZONE = timedelta(hours=14)
_CLOCK_SKEW = timedelta(minutes=5)
_LONGEST_TYPED_DATE = 80
# fmt: off
_ZONE_HOURS = {
    "UTC": 0, "GMT": 0, "UT": 0, "Z": 0,
    "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9,
    "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
}
# fmt: on
_NUMERIC = re.compile(r"(?<![\d:])(\d{1,2})([-/.]) ?(\d{1,2})\2 ?(\d{4}|\d\d)(?![\d:])")


def parse(value: object, zone: tzinfo = UTC) -> date:
    """Read a date or a time. A time that names no zone is taken to be in `zone`.

    Raises rather than guess whether the day, the month or the year comes first.
    """
    moment = value if isinstance(value, date) else _parse_text(str(value).strip())
    # Templates print a missing date as the year 1, and Pelican gives undated drafts 9999.
    if not 1000 <= moment.year < 9999:
        raise InvalidValueError(f"{quoted(value)} is not a real date")
    if not isinstance(moment, datetime):
        return moment
    if moment.tzinfo is None:
        moment = moment.replace(tzinfo=zone)
    if moment.tzinfo is UTC and not moment.microsecond:
        return moment
    offset = moment.utcoffset() or timedelta()
    if offset.seconds % 60 or abs(offset) > _EARLIEST_ZONE:
        return moment.astimezone(UTC).replace(microsecond=0)
    return moment.replace(microsecond=0, tzinfo=timezone(offset))


@lru_cache(maxsize=4096)
def _parse_text(text: str) -> date:
    try:
        return date.fromisoformat(text) if len(text) <= len("2026-12-31") else _parse_iso_time(text)
    except ValueError:
        return _parse_typed(text)


def _parse_iso_time(text: str) -> datetime:
    # Without this check, Python would read the zone of `2026-12-31+01:00` as a time of day.
    if text[10] not in "Tt " or text[4] != "-":
        raise ValueError(text)
    return datetime.fromisoformat(text)


def _parse_typed(text: str) -> date:
    from dateutil import parser

    unreadable = InvalidValueError(f"{quoted(text)} is not a date; write it like 2026-12-31")
    if len(text) > _LONGEST_TYPED_DATE or text.isdigit():
        raise unreadable
    if match := re.fullmatch(r"(\d{4}-\d\d-\d\d)(Z|[+-]\d\d:\d\d)", text):
        return _parse_text(match[1])
    # Keep only the offset. dateutil would read `UTC+2` as POSIX does, as two hours behind UTC,
    # and Go prints the zone's name after its offset, as in `+0100 CET`.
    plain = re.sub(r"(?:UTC|GMT)(?=[+-])|(?<=[+-]\d{4}) \(?[A-Z][A-Za-z ]+\)?$", "", text)
    plain = _NUMERIC.sub(_in_iso_order, plain)
    try:
        # dateutil fills missing fields from a default. Parse with two different defaults, and the
        # fields that agree are those that the text really gives.
        first, second = (
            parser.parse(plain, default=datetime.fromisoformat(default), tzinfos=_zone)
            for default in ("2000-01-01T00:00", "2004-03-03T01:00")
        )
        first.utcoffset()  # Raises if the offset is out of range.
    except (ValueError, ArithmeticError) as error:
        raise unreadable from error
    year_first = re.match(r"\d{4}\D+(\d+)", plain)
    has_bad_month = year_first and int(year_first[1]) > 12 and not re.search("[a-z]", plain)
    if first.date() != second.date() or has_bad_month:
        raise unreadable
    return first if first.hour == second.hour else first.date()


def _in_iso_order(match: re.Match[str]) -> str:
    """Rewrite a date such as `31.12.26` as `2026-12-31`. Raises if its order is ambiguous."""
    day, month, year = int(match[1]), int(match[3]), match[4]
    if match[2] != "." and _could_start_with_year(match):
        raise InvalidValueError(
            f"{quoted(match[0])} is ambiguous, as the year could be first or last; "
            "write it like 2026-12-31"
        )
    if match[2] != "." and day != month and day <= 12:  # Dots always put the day first.
        if month <= 12:
            raise InvalidValueError(
                f"{quoted(match[0])} could be day first or month first; write it like 2026-12-31"
            )
        day, month = month, day
    return f"{year if len(year) == 4 else '20' + year}-{month:02}-{day:02}"


def _could_start_with_year(match: re.Match[str]) -> bool:
    """Whether a date such as `24-03-01` is another day if it is read as year, month, day."""
    first, middle, last = match[1], int(match[3]), match[4]
    return len(first) == len(last) == 2 and first != last and middle <= 12 and 1 <= int(last) <= 31


def _zone(name: str | None, offset: int | None) -> tzinfo | None:
    """The zone for the name and the offset in seconds that dateutil found in a text."""
    if offset is not None:
        return timezone(timedelta(seconds=offset))
    if name and name not in _ZONE_HOURS:
        raise ValueError(name)
    return timezone(timedelta(hours=_ZONE_HOURS[name])) if name else None


def parse_w3c(text: str) -> date:
    """As `parse`, and also the protocol's `2026` and `2026-12`, which stand for their first day."""
    is_short = len(text) in (4, 7) and W3C.fullmatch(text)
    return parse((text + "-01-01")[:10] if is_short else text)


@lru_cache(maxsize=256)
def parse_rfc822(text: str) -> date:
    """Read a date as feeds and HTTP headers write it, with two-digit years and old zone names."""
    from email.utils import parsedate_to_datetime

    with suppress(ValueError, OverflowError):
        return parse(parsedate_to_datetime(text))
    return parse(text)


def to_text(moment: date) -> str:
    """The W3C form that sitemaps use, with `Z` for UTC."""
    text = moment.isoformat()
    return text[:-6] + "Z" if text.endswith("+00:00") else text


def instant(moment: date) -> datetime:
    """The moment as a time, so that dates and times compare. A date gives its midnight in UTC."""
    return moment if isinstance(moment, datetime) else datetime.combine(moment, time(), UTC)


def day_of(moment: date) -> date:
    """The date of a time in its own zone. A date stays as it is."""
    return moment.date() if isinstance(moment, datetime) else moment


def is_future(moment: date) -> bool:
    """Whether the moment is yet to come, allowing for clock skew or for the earliest time zone."""
    margin = _CLOCK_SKEW if isinstance(moment, datetime) else _EARLIEST_ZONE
    return instant(moment) > datetime.now(UTC) + margin


def source_date_epoch() -> datetime | None:
    """The time that a reproducible build asks its tools to call now."""
    text = os.environ.get("SOURCE_DATE_EPOCH", "").strip()
    try:
        return datetime.fromtimestamp(int(text), UTC) if text else None
    except (ValueError, OverflowError, OSError) as error:
        raise SettingsError(
            f"SOURCE_DATE_EPOCH must be seconds since 1970, not {quoted(text)}"
        ) from error
