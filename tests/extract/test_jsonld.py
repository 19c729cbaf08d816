"""JSON-LD, and the news articles that it describes."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from samples import entry
from sitemap_ssg import jsonld
from support import BASE, html, json_ld, locs, sitemap, write, xml


def article(kind="NewsArticle", hours=1, head=""):
    published = (datetime.now(UTC) - timedelta(hours=hours)).isoformat()
    graph = [
        {
            "@type": [kind],
            "headline": "A &amp; B",
            "datePublished": published,
            "publisher": {"@id": "#org"},
        },
        {"@type": "Organization", "@id": "#org", "name": "The Times"},
    ]
    return html(head=json_ld({"@graph": graph}) + head, lang="en-US")


def test_news_has_its_own_file_which_is_emptied_when_stale():
    write(
        "site",
        {
            "a.html": article(),
            "b.html": article("OpinionNewsArticle"),
            "c.html": article("BlogPosting"),
            "d.html": article(hours=49),
        },
    )
    assert "sitemap-news.xml" in sitemap("dir", "site", "--base-url", BASE, "--news").stderr
    assert locs("site/sitemap-news.xml") == [BASE + "a.html", BASE + "b.html"]
    news = xml("site/sitemap-news.xml")[0]
    assert [news.findtext(f".//{{*}}{name}") for name in ("name", "language", "title")] == [
        "The Times",
        "en",
        "A & B",
    ]
    assert "news:" not in Path("site/sitemap.xml").read_text()
    write("site", {"a.html": article(hours=60), "b.html": html()})
    sitemap("dir", "site", "--news")
    assert locs("site/sitemap-news.xml") == []
    sitemap("dir", "site")
    assert not Path("site/sitemap-news.xml").exists()


def test_news_is_in_the_order_of_its_urls_and_not_of_its_files():
    write("site", {"a/index.html": article(), "a/b.html": article()})
    sitemap("dir", "site", "--base-url", BASE, "--news")
    assert locs("site/sitemap-news.xml") == [BASE + "a/", BASE + "a/b.html"]


@pytest.mark.parametrize("kind", ["Application/LD+JSON", " application/ld+json; charset=utf-8"])
def test_the_scripts_type_may_be_spelled_in_any_way(kind):
    script = json_ld({"@type": "Article", "dateModified": "2024-03-01"})
    page = html(head=script.replace("application/ld+json", kind))
    assert str(entry(page).lastmod) == "2024-03-01"


def test_the_jsonld_module():
    page = json_ld(
        [
            {
                "@type": "https://schema.org/VideoObject",
                "name": "V",
                "contentUrl": "v.mp4",
                "duration": "PT2H",
            }
        ]
    )
    assert [item["name"] for item in jsonld.of_type(jsonld.objects(page), "VideoObject")] == ["V"]
    assert [(video.url, video.duration) for video in jsonld.videos(page)] == [("v.mp4", 7200)]
    assert jsonld.news(article()).stale is False
    assert jsonld.news(article(hours=50)).stale is True
    assert jsonld.news(page) is None
    durations = {"P1DT1S": 86401, "PT0.5M": 30, "P1M": None, "90": None, "": None}
    assert {text: jsonld.parse_duration(text) for text in durations} == durations
    with pytest.warns(UserWarning, match="not valid JSON"):
        assert jsonld.objects('<script type="application/ld+json">{,}</script>') == []


@pytest.mark.parametrize(
    ("content", "is_news"),
    [("noindex", False), ("nosnippet, NONE", False), ("max-image-preview: none", True)],
)
def test_a_page_that_is_hidden_from_the_news_stays_in_the_sitemap(content, is_news):
    head = "".join(f'<meta name="Googlebot-News" content="{one}">' for one in ("index", content))
    assert (entry(article(head=head), news=True).news is not None) is is_news
