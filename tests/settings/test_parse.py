"""The values of settings."""

from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from sitemap_ssg import SitemapError, parse_settings
from sitemap_ssg.settings import OPTIONS
from strategies import json_values, url_soup


@given(st.sampled_from(sorted(OPTIONS)), json_values | url_soup)
def test_fuzz_settings(name, value):
    with suppress(SitemapError):
        assert parse_settings({name: value}).timeout > 0
