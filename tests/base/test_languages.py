"""Language, script and country codes."""

import pytest

from sitemap_ssg.base import languages


@pytest.mark.parametrize("tag", ["uk", "tl", "no", "en-GB", "zh-Hant", "sr-Latn-RS"])
def test_assigned_codes_get_their_standard_spelling(tag):
    assert languages.standard_tag(tag.upper().replace("-", "_")) == tag


@pytest.mark.parametrize(
    "tag", ["", *"xx jp iw eng en-UK en-EU en-XX sr-YU es-419 zh-Abcd en-Qaaa en-US-posix".split()]
)
def test_other_codes_have_none(tag):
    assert languages.standard_tag(tag) is None


def test_a_bare_language_may_have_three_letters():
    codes = ["de", "fil", "eng", "xx", "xyz", "und", "english", ""]
    assert list(filter(languages.is_language, codes)) == ["de", "fil", "eng"]


def test_language_folders():
    names = ["fr", "pt_BR", "en-uk", "es-419", "zh-hans", "js", "go", "it-blog", "api", "a/fr"]
    assert list(filter(languages.is_language_folder, names)) == names[:5]
