"""The matcher for hosts' patterns agrees with `re`, and takes no long time where `re` would."""

import re
import time
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitemap_ssg import limits
from sitemap_ssg.errors import InvalidValueError
from sitemap_ssg.evidence.hosting import syntax
from sitemap_ssg.model.path_pattern import compile_pattern

ATOMS = st.sampled_from(["a", "ab", "/", ".", "[^/]", "[a-b]", r"\d", r"\."])
COUNTS = st.sampled_from(["", "", "*", "+", "?", "{2}", "{1,2}", "+?"])
REGEXES = st.recursive(
    st.builds("{}{}".format, ATOMS, COUNTS),
    lambda inner: (
        st.builds("{}{}".format, inner, inner)
        | st.builds("({}|{}){}".format, inner, inner, COUNTS)
        | st.builds("(?:{}){}".format, inner, COUNTS)
    ),
    max_leaves=4,
)


@given(st.sampled_from(["", "(?!ab)", "(?!.*/$)"]), REGEXES, st.lists(st.text("ab/1.", max_size=5)))
def test_fuzz_it_matches_what_re_matches(start, regex, paths):
    with suppress(InvalidValueError):  # Counts inside counts may pass the limit of steps.
        pattern = compile_pattern(start + regex)
        for path in paths:
            is_match = re.fullmatch(start + regex, path) is not None
            assert (pattern.match(path) is not None) == is_match
            assert not is_match or pattern.needle in path
            assert not pattern.paths or (path in pattern.paths) == is_match


@given(st.text("/a*:!?()[]{}|\\.,^$+@-1<>Pé", max_size=15))
def test_fuzz_any_text_is_a_pattern_or_is_refused(text):
    for written in (str, syntax.one_splat, syntax.segments, syntax.path_to_regexp, syntax.glob):
        with suppress(InvalidValueError):
            compile_pattern(written(text)).match("/a/a1")


@pytest.mark.parametrize(
    "regex",
    [
        "/(a+)+b",
        "/(a|a)*b",
        "/((a*)*)*b",
        "/" + ".*a" * 50 + "b",
        "/" + "(" * 50 + "a" + ")" * 50 + "*b",
    ],
)
def test_no_pattern_explodes(regex):
    start = time.process_time()
    assert compile_pattern(regex).match("/" + "a" * limits.URL_LENGTH) is None
    assert time.process_time() - start < 2


@pytest.mark.parametrize(
    "regex",
    [
        *(r"(a)\1", "(?i)a", "(?=a)a", "(a", "a)", "[é]", "a**", "(" * 1000),
        *("((a{99}){99}){99}", ".*(?!a)", "((?!a).)*", "((?!a)|b)*", "(?!(?!a))"),
        "(?!.{150})" * 50,
    ],
)
def test_what_is_refused(regex):
    with pytest.raises(InvalidValueError):
        compile_pattern(regex)
