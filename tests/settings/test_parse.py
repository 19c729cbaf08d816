"""The values of settings."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitemap_ssg import SitemapError, parse_settings
from sitemap_ssg.settings import OPTIONS
from strategies import json_values, url_soup


@given(st.sampled_from(sorted(OPTIONS)), json_values | url_soup)
def test_fuzz_settings(name, value):
    with suppress(SitemapError):
        assert parse_settings({name: value}).timeout > 0


@pytest.mark.parametrize(
    ("typed", "number"), [("5,000", 5000), ("1,000,000", 1_000_000), ("2 500 000", 2_500_000)]
)
def test_a_number_may_have_its_digits_in_groups(typed, number):
    assert parse_settings({"max_urls": typed}).max_urls == number
