"""Entries as plain data."""

import json
from datetime import date

import pytest
import yaml

from samples import A, B
from sitemap_ssg import Alternate, Entry, Image, News, Video


@pytest.mark.parametrize(
    ("dump", "load"), [(json.dumps, json.loads), (yaml.safe_dump, yaml.safe_load)]
)
def test_records_survive_json_and_yaml(dump, load):
    details = {"live": False, "rating": 4.5, "restriction": "allow GB", "view_count": 0}
    video = Video(B, "no", "1.10", B, tags=("a",), **details)
    day = date(2024, 1, 2)
    news, alternate = News("N", "no", "T", day), Alternate("no", A)
    entry = Entry(A, day, "daily", 0.0, "T", (Image(B),), (video,), news, (alternate,))
    assert Entry.from_dict(load(dump(entry.to_dict()))) == entry
