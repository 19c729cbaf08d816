"""The library's `Sitemap`."""

import pytest

from samples import A, B
from sitemap_ssg import Sitemap, SitemapError, Video


@pytest.mark.parametrize(
    ("url", "fields", "advice"),
    [
        ("/a", {}, "absolute"),
        (A, {"priority": 7}, "0.0 to 1.0"),
        (A, {"changefreq": "often"}, "weekly"),
        (A, {"lastmod": "2999-01-01"}, "future"),
        (A, {"images": ["p.png"]}, "absolute"),
        (A, {"videos": [Video(B, "T", "D")]}, "content_loc or player_loc"),
        (A, {"videos": [Video(B, "T", "D", A)]}, "own URL"),
        (A, {"videos": [Video(B, "T", "D", B, duration=99_999)]}, "28,800"),
        (A, {"alternates": {"english": A}}, "pt-BR"),
        (A, {"news": {"title": "T"}}, "lacks publication"),
    ],
)
def test_add_refuses_what_search_engines_would(url, fields, advice):
    with pytest.raises(SitemapError, match=advice):
        Sitemap().add(url, **fields)
