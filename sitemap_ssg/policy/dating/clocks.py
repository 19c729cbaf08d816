"""Tell the dates that a clock gave from those of real edits.

Many generators and servers stamp every page with the time of the build or of the deploy. Such a
date gives itself away in one of two ways. It is the time at which its own file was written, or it
lies in a burst: a short time in which most of the site's dates lie.
"""

from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple

from sitemap_ssg.base import dates
from sitemap_ssg.base.majority import least_majority

_AROUND_WRITING = timedelta(minutes=10)
"""A generator reads the clock when it starts, and may write a page some minutes later."""
_ONE_BUILD = timedelta(hours=1)
"""Even a very large site is built within this time, and few are edited throughout in it."""
FEWEST_OF_A_BUILD = 3
"""Two pages are often edited together."""
_ONE_DEPLOY = timedelta(minutes=1)
"""About what it takes to upload a site's files."""
_FEWEST_OF_A_DEPLOY = 10
"""One commit may well edit most pages of a smaller site."""


class Burst(NamedTuple):
    """A short time in which most of a site's dates lie."""

    start: datetime
    end: datetime


def is_clock(moment: date, written: datetime | None, burst: Burst | None) -> bool:
    """Whether a date lies in the burst, or is when the file that holds it was `written`."""
    if burst and burst.start <= dates.instant(moment) <= burst.end:
        return True
    if written is None:
        return False
    if isinstance(moment, datetime) and not _is_midnight(moment):
        return abs(moment - written) <= _AROUND_WRITING
    day = moment.date() if isinstance(moment, datetime) else moment
    return day in (written.astimezone(UTC).date(), written.astimezone().date())


def burst_of_build(moments: Iterable[date]) -> Burst | None:
    """The burst of a build, which can only be among the newest of the dates."""
    listed = list(moments)
    future = set(filter(dates.is_future, set(listed)))
    past = [moment for moment in listed if moment not in future]
    if not past:
        return None
    earliest = max(map(dates.instant, past)) - _ONE_BUILD
    recent = [moment for moment in past if dates.instant(moment) >= earliest]
    # Generators spell an author's day as its midnight, and no build ends on that second.
    midnights = set(filter(_is_midnight, recent))
    stamped = (moment for moment in recent if dates.instant(moment) not in midnights)
    return _burst(stamped, least_majority(len(past), at_least=FEWEST_OF_A_BUILD), _ONE_BUILD)


def burst_of_deploy(moments: Iterable[date], pages: int) -> Burst | None:
    """The burst of a deploy of so many `pages`. A few may have been uploaded again since."""
    return _burst(moments, least_majority(pages, at_least=_FEWEST_OF_A_DEPLOY), _ONE_DEPLOY)


def _burst(moments: Iterable[date], needed: int, length: timedelta) -> Burst | None:
    """The first time of this `length` in which the `needed` number of dates lie."""
    times = sorted(map(dates.instant, moments))
    for first, last in zip(times, times[needed - 1 :], strict=False):
        if last - first <= length:
            return Burst(first, first + length)
    return None


def _is_midnight(moment: date) -> bool:
    return isinstance(moment, datetime) and not (moment.hour or moment.minute or moment.second)
