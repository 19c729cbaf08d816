"""Dates as people type them."""

from contextlib import suppress

import pytest
from hypothesis import given

from sitemap_ssg import SitemapError
from sitemap_ssg.base import dates
from strategies import date_soup


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("2024-03-01", "2024-03-01"),
        ("2024/3/1", "2024-03-01"),
        ("20240301", "2024-03-01"),
        ("2024-03-01+01:00", "2024-03-01"),
        ("1.3.2024", "2024-03-01"),
        ("13/03/2024", "2024-03-13"),
        ("3/13/24", "2024-03-13"),
        ("12/13/2024", "2024-12-13"),
        ("13/12/2024", "2024-12-13"),
        ("03-13-24", "2024-03-13"),
        ("13.03.24", "2024-03-13"),
        ("24-03-24", "2024-03-24"),
        ("March 1st, 2024", "2024-03-01"),
        ("01-Mar-2024", "2024-03-01"),
        ("2024-03-01 09:00", "2024-03-01T09:00:00Z"),
        ("2024-03-01T09:00:00.123456789-05:00", "2024-03-01T09:00:00-05:00"),
        ("2024-03-01 09:00:00 +0900", "2024-03-01T09:00:00+09:00"),
        ("2024-03-01 09:00:00 +0100 CET", "2024-03-01T09:00:00+01:00"),
        ("2024-03-01 09:00 UTC+2", "2024-03-01T09:00:00+02:00"),
        ("Fri, 01 Mar 2024 5:00 PM EST", "2024-03-01T17:00:00-05:00"),
    ],
)
def test_spellings(typed, expected):
    assert dates.to_text(dates.parse(typed)) == expected


AMBIGUOUS = [
    "01/02/2024",
    "12/11/2024",
    "11/12/2024",
    "24-03-01",
    "24/03/01",
    "24-03-01 09:00",
    "99-03-01",
    "45292",
    "2024-03-01 09:00 XYZ",
]
IMPOSSIBLE = ["2024-13-45", "2024-13-01"]
INCOMPLETE = ["March 2024", "09:00", ""]


@pytest.mark.parametrize("typed", [*AMBIGUOUS, *IMPOSSIBLE, *INCOMPLETE])
def test_what_is_not_surely_one_date(typed):
    with pytest.raises(SitemapError, match="write it like"):
        dates.parse(typed)


@given(date_soup)
def test_fuzz_dates(text):
    with suppress(SitemapError):
        moment = dates.parse_w3c(text)
        assert dates.W3C.fullmatch(dates.to_text(moment))
        assert dates.parse(dates.to_text(moment)) == moment
