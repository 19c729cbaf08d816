"""A page's videos."""

from datetime import date

from samples import scan
from sitemap_ssg import Video
from support import BASE, html, json_ld, xml

VIDEO_PAGE = (
    '<title>Page</title><meta name="description" content="About">'
    '<meta property="og:image" content="/og.png">'
)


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
        '<video poster="p.png"><source src="a.mp4"></video>'
        '<iframe src="https://www.youtube-nocookie.com/embed/abc?rel=0"></iframe>'
        '<iframe title="Talk" src="//player.vimeo.com/video/12"></iframe>'
        '<iframe src="/map"></iframe>'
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
