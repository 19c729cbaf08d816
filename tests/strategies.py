"""Hypothesis strategies that several test files use. HYPOTHESIS_PROFILE=fuzz tries many more."""

from hypothesis import strategies as st


def soup(*pieces):
    """Text made of pieces that mean something to a parser, and of anything else."""
    return st.lists(st.sampled_from(pieces) | st.text(max_size=3), max_size=14).map("".join)


any_text = st.text(st.characters(), min_size=1, max_size=30)
url_soup = soup(*r"/ ../ ./ // % %2e %c3%A9 ? # \ | [ a . : @ https:// a.b".split(), " ")
date_soup = soup(*"2024 - 03 31 T : 00 + Z / . Mar PM UTC 9999 0 W1 e9".split(), " ")
json_keys = st.sampled_from(
    """
    @type @graph @id name publisher mainEntity duration contentUrl thumbnailUrl inLanguage
    datePublished url
    """.split()
)
json_leaves = (
    st.none()
    | st.floats()
    | st.sampled_from(["VideoObject", "NewsArticle", "PT1S", "P1e999D", "2024-01-01"])
    | any_text
)
json_values = st.recursive(
    json_leaves,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(json_keys, inner, max_size=6),
)
