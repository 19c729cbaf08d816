"""With no flag, a page's date is the day on which its text last changed."""

from real_generators.building import FORMATTED
from real_generators.reading import entries


def test_every_page_with_text_of_its_own_has_its_true_date(project, ours):
    days = {page: entry.day for page, entry in entries(ours).items()}
    expected = {page: day for page, day in project.pages.items() if day}
    assert {page: days.get(page, "not listed") for page in expected} == expected


def test_no_page_has_the_date_of_the_formatter_or_the_build(ours):
    days = {page: entry.day for page, entry in entries(ours).items() if entry.day}
    assert {page: day for page, day in days.items() if day >= FORMATTED} == {}
