"""The edges of the rules by which a date is a clock's."""

from datetime import UTC, datetime, timedelta

import pytest

from sitemap_ssg.policy.dating import clocks

MOMENT = datetime(2024, 5, 6, 10, tzinfo=UTC)


def before(*seconds):
    return [MOMENT - timedelta(seconds=one) for one in seconds]


@pytest.mark.parametrize(("seconds", "expected"), [(600, True), (601, False)])
def test_ten_minutes_from_the_writing_of_its_file(seconds, expected):
    assert clocks.is_clock(*before(seconds), MOMENT, None) == expected


@pytest.mark.parametrize(
    ("seconds", "expected"), [((0, 1, 3600), True), ((0, 1, 3601), False), ((0, 1), False)]
)
def test_three_dates_in_one_hour(seconds, expected):
    assert bool(clocks.burst_of_build(before(*seconds))) == expected


@pytest.mark.parametrize(
    ("pages", "last", "expected"), [(10, 60, True), (10, 61, False), (9, 0, False)]
)
def test_ten_pages_in_one_minute(pages, last, expected):
    assert bool(clocks.burst_of_deploy(before(*[0] * (pages - 1), last), pages)) == expected
