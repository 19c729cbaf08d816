"""What an entry says of its page: images, translations, videos, news, priority and declared dates."""

from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import pytest

from sitemap_ssg import Video, jsonld, scan_dir
from support import BASE, NOINDEX, field, hreflang, html, json_ld, locs, sitemap, write, xml


def scan(files, **options):
    return scan_dir(write("site", files), BASE, **options)


def entry(content, **options):
    return scan({"a/index.html": content}, **options).entries[0]


def alternates(**hrefs):
    return "".join(
        f'<link rel="alternate" hreflang="{code}" href="{href}">' for code, href in hrefs.items()
    )


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('<img src="/p.png?w=1&amp;h=2">', ["p.png?w=1&h=2"]),
        (
            '<img src="data:image/gif;base64,R0" data-src="/real.png"><img src="data:image/png;base64,x">',
            ["real.png"],
        ),
        ('<img srcset="s.png 1x, l.png 2x"><img src="s.png"><img src="./s.png">', ["a/s.png"]),
        ('<base href="/b/"><img src="é.png">', ["b/%C3%A9.png"]),
        (
            '<img src="out.png"><main><nav><img src="n.png"></nav><header><img src="hero.png"></header></main>',
            ["a/hero.png"],
        ),
        (
            '<header><img src="h.png"></header><img src="in.png"><footer><img src="f.png"></footer>',
            ["a/in.png"],
        ),
        (
            '<img src="site-logo.svg"><img class="twemoji" src="1.svg"><img width=16 src=2.png><img src=silicon.png>',
            ["a/silicon.png"],
        ),
        (
            '<img src="/private/p.png"><img src="https://cdn.example/private/p.png">',
            ["https://cdn.example/private/p.png"],
        ),
        (
            '<img src="logo-design-process.jpg"><img class="icon-left" width=800 src=b.png>',
            ["a/logo-design-process.jpg", "a/b.png"],
        ),
        ('<img src="blank.gif" data-srcset="real.jpg 1x, big.jpg 2x">', ["a/real.jpg"]),
        ('<meta name="robots" content="noimageindex"><img src="p.png">', []),
    ],
)
def test_images(body, expected):
    write("site", {"robots.txt": "User-agent: Googlebot-Image\nDisallow: /private/"})
    assert [image.url.removeprefix(BASE) for image in entry(html(body)).images] == expected


def test_at_most_a_thousand_images():
    page = html("".join(f'<img src="{number}.png">' for number in range(1200)))
    assert len(entry(page).images) == 1000
    assert entry(page, images=False).images == ()


@pytest.mark.parametrize(
    "data",
    [
        "<title>Café €</title>".encode(),
        '<meta charset="windows-1252"><title>Café €</title>'.encode("cp1252"),
        "<title>Café €</title>".encode("utf-16"),
    ],
)
def test_text_is_what_a_browser_shows(data):
    assert entry(data).title == "Café €"


def test_hreflang_keeps_mutual_links_only():
    both = alternates(
        en="/en.html", pt_br="/pt.html", de="https://de.example/", **{"x-default": "/en.html"}
    )
    files = {
        "en.html": html(
            head=both
            + alternates(fr="/fr.html", it="/it.html", es="/gone.html", **{"es-419": "/pt.html"})
        ),
        "pt.html": html(head=alternates(en="/en.html"), lang="pt"),
        "fr.html": html(),
        "it.html": html(head=alternates(en="/en.html") + NOINDEX),
    }
    scan(files).write()
    assert hreflang("site/sitemap.xml") == {
        "en.html": {
            "de": "https://de.example/",
            "en": "en.html",
            "pt-BR": "pt.html",
            "x-default": "en.html",
        },
        "pt.html": {"en": "en.html", "pt-BR": "pt.html"},
    }


def test_a_link_to_a_page_whose_set_is_dropped_goes_too():
    files = {
        "b.html": html(head=alternates(fr="/fr/b.html")),
        "fr/b.html": html(head=alternates(en="/b.html", fr="/fr/")),
    }
    assert not any(one.alternates for one in scan(files | {"fr/index.html": html()}))


def test_a_language_switcher_is_no_translation():
    switcher = html(head=alternates(en="/", de="https://de.example/"))
    scan({"index.html": switcher, "a.html": switcher}).write()
    assert hreflang("site/sitemap.xml") == {"": {"de": "https://de.example/", "en": ""}}


def test_priority_and_rules():
    files = dict.fromkeys(["index.html", "a.html", "b/c/index.html", "1/2/3/4/5/6.html"], html())
    scan(files).write()
    assert field("site/sitemap.xml", "priority") == {
        "": "1.0",
        "a.html": "0.8",
        "b/c/": "0.6",
        "1/2/3/4/5/6.html": "0.1",
    }
    rules = [
        {"match": "*", "priority": 0.5, "changefreq": "Weekly"},
        {"match": "b/", "priority": "0,25"},
    ]
    scan(files, rules=rules, extra_urls=["/shop"]).write()
    assert field("site/sitemap.xml", "priority")["b/c/"] == "0.25"
    assert field("site/sitemap.xml", "changefreq")["shop"] == "weekly"
    assert {one.priority for one in scan(files, priority=False).entries} == {None}


@pytest.mark.parametrize(
    ("head", "expected", "warns"),
    [
        ("", None, False),
        (
            '<meta property="article:modified_time" content="2024-03-01T09:00+09:00">',
            "2024-03-01T09:00:00+09:00",
            False,
        ),
        ('<meta property="article:published_time" content="2020-01-02">', "2020-01-02", False),
        (
            json_ld(
                {
                    "@graph": [
                        {"@type": "WebSite", "dateModified": "2025-01-01"},
                        {"dateModified": "2024-03-01"},
                    ]
                }
            ),
            "2024-03-01",
            False,
        ),
        (
            json_ld({"dateModified": "2999-01-01", "datePublished": "2020-01-02"}),
            "2020-01-02",
            True,
        ),
        (json_ld({"dateModified": "0001-01-01T00:00:00Z"}), None, True),
        (json_ld({"dateModified": "soon"}), None, True),
        ('<script type="application/ld+json">{broken</script>', None, True),
    ],
)
def test_dates_that_html_declares(head, expected, warns):
    result = scan({"a.html": html(head=head)})
    result.write()
    assert field("site/sitemap.xml", "lastmod") == {"a.html": expected}
    assert bool(result.warnings) == warns


VIDEO_PAGE = '<title>Page</title><meta name="description" content="About"><meta property="og:image" content="/og.png">'


def test_videos_from_every_kind_of_mention():
    described = {
        "@type": "schema:VideoObject",
        "name": "x" * 150,
        "thumbnailUrl": [{"url": "/t.png"}],
        "embedUrl": "https://www.youtube.com/embed/abc",
        "duration": "PT1M30S",
        "uploadDate": "2024-01-02",
    }
    body = (
        '<video poster="p.png"><source src="a.mp4"></video><iframe src="https://www.youtube-nocookie.com/embed/abc?rel=0">'
        '</iframe><iframe title="Talk" src="//player.vimeo.com/video/12"></iframe><iframe src="/map"></iframe>'
    )
    head = (
        VIDEO_PAGE
        + json_ld({"@type": "Article", "video": described})
        + '<meta property="og:video" content="/og.mp4">'
    )
    result = scan({"index.html": html(body, head)}, videos=True)
    assert result.entries[0].videos == (
        Video(
            BASE + "t.png",
            "x" * 100,
            "About",
            player_loc=described["embedUrl"],
            duration=90,
            publication_date=date(2024, 1, 2),
        ),
        Video(BASE + "p.png", "Page", "About", BASE + "a.mp4"),
        Video(BASE + "og.png", "Talk", "About", player_loc="https://player.vimeo.com/video/12"),
        Video(BASE + "og.png", "Page", "About", BASE + "og.mp4"),
    )
    assert len(xml(result.write().files[0]).findall(".//{*}video")) == 4
    assert scan({}).entries[0].videos == ()


def test_an_incomplete_video_is_dropped_with_a_warning():
    result = scan({"a.html": html('<video src="a.mp4"></video>', "<title>T</title>")}, videos=True)
    assert result.entries[0].videos == ()
    assert "thumbnail_loc" in result.warnings[0]


def article(kind="NewsArticle", hours=1):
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
    return html(head=json_ld({"@graph": graph}), lang="en-US")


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
    assert (
        jsonld.news(article()).stale,
        jsonld.news(article(hours=50)).stale,
        jsonld.news(page),
    ) == (
        False,
        True,
        None,
    )
    assert [jsonld.parse_duration(text) for text in ("P1DT1S", "PT0.5M", "P1M", "90", "")] == [
        86401,
        30,
        None,
        None,
        None,
    ]
    with pytest.warns(UserWarning, match="not valid JSON"):
        assert jsonld.objects('<script type="application/ld+json">{,}</script>') == []
