"""Dates that only tell when a site was built or deployed."""

from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta

from sitemap_ssg.base import dates

_AROUND_WRITING = timedelta(minutes=10)
_ONE_BUILD = timedelta(hours=1)
_FEWEST_OF_A_BUILD = 3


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
    past = [moment for moment in moments if not dates.is_future(moment)]
    times, midnights = list(map(dates.instant, past)), set(filter(_is_midnight, past))
    if not times:
        return None
    start = max(times) - _ONE_BUILD
    # Generators spell an author's day as its midnight, and no build ends on that second.
    newest = [time for time in times if time >= start and time not in midnights]
    return start if are_most(len(newest), len(times)) else None


def are_most(some: int, of_all: int) -> bool:
    """Whether so many of one source's dates are too many for pages that were edited together."""
    return some >= _FEWEST_OF_A_BUILD and some * 2 > of_all


def _is_midnight(moment: date) -> bool:
    return isinstance(moment, datetime) and not (moment.hour or moment.minute or moment.second)
