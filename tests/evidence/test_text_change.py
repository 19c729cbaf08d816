"""Comparing two versions of a source only where they differ."""

from hypothesis import given
from hypothesis import strategies as st

from sitemap_ssg.evidence.git import text_change
from sitemap_ssg.model.history import Origin
from sitemap_ssg.model.page import Page

text = st.lists(st.sampled_from(["tea", "pot", "teapot", " ", "  ", "\n", "\n\n"])).map("".join)


@given(text, text, text, text)
def test_a_version_changes_the_text_if_and_only_if_its_letters_differ(start, new, old, end):
    changes = text_change.test_for(Origin("a.md"), Page("https://example.com/", "a.html"))
    after, before = start + new + end, start + old + end
    differs = "".join(after.split()) != "".join(before.split())
    assert changes(after.encode(), [before.encode()]) == differs
