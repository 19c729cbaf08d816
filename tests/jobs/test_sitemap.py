"""The library's `Sitemap`."""

import pytest

from samples import A, B, scan
from sitemap_ssg import SettingsError, Sitemap, SitemapError, Video
from support import BASE, html, listed, reasons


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


def test_remove_and_add_keep_each_page_listed_or_skipped_once():
    codes = "de", "en", "fr"
    head = "".join(f'<link rel=alternate hreflang={one} href="/{one}.html">' for one in codes)
    files = {f"{one}.html": html(head=head, lang=one) for one in codes}
    sitemap = scan(files | {"404.html": html()})
    assert sitemap.remove("nowhere.html") is None
    assert sitemap.remove("/de.html").url == BASE + "de.html"
    assert [link.hreflang for link in sitemap.entries[0].alternates] == ["en", "fr"]
    sitemap.remove(BASE + "fr.html")
    assert sitemap.entries[0].alternates == ()
    sitemap.add("404.html")
    assert listed(sitemap) == ["404.html", "en.html"]
    assert reasons(sitemap) == {"de.html": "excluded", "fr.html": "excluded"}


def test_extra_urls_with_fields():
    extra = [
        "app/",
        {"url": "shop/", "lastmod": "2024-01-02", "images": "s.png", "priority": 0},
        {"url": "a.html", "changefreq": "daily"},
    ]
    files = {"a.html": html(head="<title>Own</title>")}
    page, app, shop = scan(files, extra_urls=extra)
    assert (page.title, page.changefreq, app.url) == ("Own", "daily", BASE + "app/")
    assert shop.to_dict() == {
        "url": BASE + "shop/",
        "lastmod": "2024-01-02",
        "priority": 0,
        "images": [{"url": BASE + "s.png"}],
    }
    assert scan(files, extra_urls=extra, lastmod=False).entries[-1].lastmod is None


@pytest.mark.parametrize(
    ("item", "cause"),
    [
        ({"url": "a", "lastmodd": "2024-01-01"}, "did you mean 'lastmod'"),
        ({"lastmod": "2024-01-01"}, "lacks url"),
        ({"url": "a", "lastmod": "2999-01-01"}, "in the future"),
        ("mailto:me@example.com", "not an absolute"),
    ],
)
def test_a_bad_extra_url(item, cause):
    with pytest.raises(SettingsError, match=f"extra_urls: .*{cause}"):
        scan({"a.html": html()}, extra_urls=[item])
