"""The one meaning of "most"."""

import pytest

from sitemap_ssg.base.majority import is_most, least_majority


@pytest.mark.parametrize(
    ("some", "of_all", "at_least", "expected"),
    [(5, 10, 0, False), (6, 10, 0, True), (0, 0, 0, False), (2, 3, 3, False), (3, 3, 3, True)],
)
def test_most_is_over_half(some, of_all, at_least, expected):
    assert is_most(some, of_all, at_least=at_least) == expected


@pytest.mark.parametrize("at_least", [0, 3, 10])
def test_the_least_majority_is_the_first_number_that_is_most(at_least):
    for of_all in range(25):
        first = next(some for some in range(30) if is_most(some, of_all, at_least=at_least))
        assert least_majority(of_all, at_least=at_least) == first
