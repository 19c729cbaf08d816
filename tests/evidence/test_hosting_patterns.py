"""Hosts' patterns match what `re` matches, and one that is too slow fails the run loudly."""

import json
import re
import sys
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitemap_ssg import limits
from sitemap_ssg.errors import InvalidValueError
from sitemap_ssg.evidence.hosting import syntax
from sitemap_ssg.model.path_pattern import compile_pattern
from support import BASE, pages, run, sitemap, snapshot, write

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
    with suppress(InvalidValueError):  # Counts inside counts may pass the limit of length.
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
        *(r"(a)\1", "a(?i)a", "(?<=a)a", "(a", "a)", "[é]", "a**", "a*+", "[[:alpha:]]", "a{e<2}"),
        *("(" * 1000, "((a{99}){99}){99}", "(" * 20 + "a" + ")+" * 20, "(?!.{150})" * 50),
    ],
)
def test_what_is_refused(regex):
    with pytest.raises(InvalidValueError):
        compile_pattern(regex)


def test_groups_have_numbers_and_any_names():
    groups = compile_pattern("/(?P<a>é+)(?:-)(?<a>.)(?P<7>x)?").match("/%C3%A9%C3%A9-b")
    assert [groups[name] for name in ("a", "1", "2", "7")] == ["%C3%A9%C3%A9"] * 2 + ["b", ""]


def redirecting(*sources):
    rules = [{"source": source, "destination": "/"} for source in sources]
    write(".", {"vercel.json": json.dumps({"redirects": rules})})


EXPLOSIVE = "/((?:a|a)*b/)"


@pytest.mark.parametrize(
    ("letters", "count"), [(60, 1), (12, 200)], ids=["one slow path", "many that are a little slow"]
)
def test_a_slow_rule_fails_the_run_and_the_sitemap_stays(letters, count, monkeypatch):
    monkeypatch.setattr(limits, "HOST_MATCH_SECONDS", 0.02)
    monkeypatch.setattr(limits, "HOST_MILLISECONDS_PER_PATH", 0.01)
    write("site", pages("index.html", *(f"{'a' * letters}{n}b/index.html" for n in range(count))))
    sitemap("dir", "site", "--base-url", BASE)
    before = snapshot("site")
    redirecting("/old", EXPLOSIVE)
    said = sitemap("dir", "site", "--base-url", BASE, status=1).stderr
    assert "rule vercel.json:redirects[1] passed the limit on the time" in said
    assert snapshot("site") == before


@pytest.mark.parametrize(("source", "is_imported"), [("/old", False), ("/old/:name", True)])
def test_regex_is_imported_only_for_a_wildcard(source, is_imported):
    write("site", pages("index.html", "old.html"))
    redirecting(source)
    code = f"import sys, sitemap_ssg as s; s.scan_dir('site', base_url='{BASE}')"
    assert run(sys.executable, "-c", code + "; print('regex' in sys.modules)").strip() == str(
        is_imported
    )
