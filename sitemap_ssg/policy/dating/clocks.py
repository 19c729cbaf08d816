"""Dates that only tell when a site was built or deployed."""

from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta

from sitemap_ssg.base import dates

_AROUND_WRITING = timedelta(minutes=10)
"""A generator reads the clock when it starts, and may write a page some minutes later."""
_ONE_BUILD = timedelta(hours=1)
"""Even a very large site is built within this time, and few are edited throughout in it."""
_FEWEST_OF_A_BUILD = 3
"""Two pages are often edited together."""


def is_clock(moment: date, written: datetime | None, build: datetime | None) -> bool:
    """Whether a date is a clock's, given when its file was written and the `start_of_build`."""
    return _is_time_of_writing(moment, written) or bool(build and dates.instant(moment) >= build)


def _is_time_of_writing(moment: date, written: datetime | None) -> bool:
    """Whether a date is when the file that holds it was written or, having no time, that day."""
    if written is None:
        return False
    if isinstance(moment, datetime) and not _is_midnight(moment):
        return abs(moment - written) <= _AROUND_WRITING
    day = moment.date() if isinstance(moment, datetime) else moment
    return day in (written.astimezone(UTC).date(), written.astimezone().date())


def start_of_build(moments: Iterable[date]) -> datetime | None:
    """If most of one source's dates lie in its newest hour: when that hour of a build began."""
    listed = list(moments)
    future = set(filter(dates.is_future, set(listed)))
    past = [moment for moment in listed if moment not in future]
    if not past:
        return None
    start = max(map(dates.instant, past)) - _ONE_BUILD
    recent = [moment for moment in past if dates.instant(moment) >= start]
    # Generators spell an author's day as its midnight, and no build ends on that second.
    midnights = set(filter(_is_midnight, recent))
    newest = [moment for moment in recent if dates.instant(moment) not in midnights]
    return start if are_most(len(newest), len(past)) else None


def are_most(some: int, of_all: int) -> bool:
    """Whether so many of one source's dates are too many for pages that were edited together."""
    return some >= _FEWEST_OF_A_BUILD and some * 2 > of_all


def _is_midnight(moment: date) -> bool:
    return isinstance(moment, datetime) and not (moment.hour or moment.minute or moment.second)
