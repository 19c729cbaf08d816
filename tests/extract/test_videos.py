"""A page's videos."""

from datetime import date

import pytest

from samples import BREWING, entry, prose, scan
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


YOUTUBE, VIMEO = "https://www.youtube.com/embed/abc", "https://player.vimeo.com/video/12"


@pytest.mark.parametrize(
    ("content", "embed", "expected"),
    [
        ("https://www.youtube.com/watch?v=abc", "", ("", YOUTUBE)),
        ("https://m.youtube.com/watch?app=desktop&v=abc", "", ("", YOUTUBE)),
        ("https://youtube.com/shorts/abc", "", ("", YOUTUBE)),
        ("https://youtu.be/abc", YOUTUBE + "?rel=0", ("", YOUTUBE + "?rel=0")),
        ("", "https://www.youtube.com/watch?v=abc", ("", YOUTUBE)),
        ("https://vimeo.com/channels/tea/12", "", ("", VIMEO)),
        ("https://vimeo.com/12/0a1b2c3d4e", "", ("", VIMEO + "?h=0a1b2c3d4e")),
        (BASE + "watch?v=abc", YOUTUBE, (BASE + "watch?v=abc", YOUTUBE)),
        (file := "https://player.vimeo.com/external/12.hd.mp4", VIMEO, (file, VIMEO)),
    ],
)
def test_a_watch_page_is_no_video_file(content, embed, expected):
    described = json_ld({"@type": "VideoObject", "contentUrl": content, "embedUrl": embed})
    (video,) = entry(prose(BREWING, head=VIDEO_PAGE + described), videos=True).videos
    assert (video.content_loc, video.player_loc) == expected
