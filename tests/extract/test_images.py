"""A page's images."""

import pytest

from samples import BREWING, entry, prose
from support import BASE, html, write


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('<img src="/p.png?w=1&amp;h=2">', ["p.png?w=1&h=2"]),
        (
            '<img src="data:image/gif;base64,R0" data-src="/real.png">'
            '<img src="data:image/png;base64,x">',
            ["real.png"],
        ),
        ('<img srcset="s.png 1x, l.png 2x"><img src="s.png"><img src="./s.png">', ["a/s.png"]),
        ('<base href="/b/"><img src="é.png">', ["b/%C3%A9.png"]),
        (
            '<img src="out.png"><main><nav><img src="n.png"></nav>'
            '<header><img src="hero.png"></header></main>',
            ["a/hero.png"],
        ),
        (
            '<header><img src="h.png"></header>'
            '<img src="in.png"><footer><img src="f.png"></footer>',
            ["a/in.png"],
        ),
        (
            '<img src="site-logo.svg"><img class="twemoji" src="1.svg">'
            "<img width=16 src=2.png><img src=silicon.png>",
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


def images(body):
    return [image.url.removeprefix(BASE) for image in entry(prose(BREWING, body)).images]


BADGES = """
    https://badgen.net/npm/v/tea
    https://badge.fury.io/py/tea.png
    https://img.shields.io/pypi/v/tea
    https://static.pepy.tech/personalized-badge/tea.pot?period=month
    https://zenodo.org/badge/DOI/10.5281/zenodo.1.svg
    https://colab.research.google.com/assets/colab-badge.svg
    https://codecov.io/gh/o/tea/branch/main/graph/badge.png
    https://readthedocs.org/projects/tea/badge/?version=latest
    https://github.com/o/tea/actions/workflows/ci.yml/badge.svg?event=push
    https://avatars.githubusercontent.com/u/1?v=4
    https://github.com/someone.png?size=80
    //www.gravatar.com/avatar/0a1b.jpg
    https://badges.chat.example/o/tea.svg
    https://ci.example/o/tea.svg?style=shield
    https://ci.example/api/projects/status/abc
    https://host.example/deploy/button.svg
""".split()
PICTURES = """
    badge.jpg
    /badges/scout.svg
    https://example.com/badges/badge.jpg
    https://zenodo.org/records/1/files/figure.png
    https://badge.readthedocs.io/en/latest/_images/plot.png
    https://raw.githubusercontent.com/o/badge-maker/main/flow.svg
    https://github.com/o/tea/raw/main/shot.png
    https://github.com/user-attachments/assets/0a1b
    https://films.example/avatar/poster.webp
    https://windshields.io/glass.png
    https://cdn.example/badger.svg
""".split()


def test_badges_and_avatars_go_and_pictures_stay():
    body = "".join(f'<img src="{source}">' for source in BADGES + PICTURES)
    assert images(body) == ["a/badge.jpg", "badges/scout.svg", "badges/badge.jpg", *PICTURES[3:]]


@pytest.mark.parametrize(
    ("href", "expected"),
    [
        ("/full.JPG?v=2", "full.JPG?v=2"),
        ("/src/full.png", "src/full.png"),
        ("https://cdn.example/full.webp", "https://cdn.example/full.webp"),
        ("/gallery/", "a/small.jpg"),
        ("/view?file=full.png", "a/small.jpg"),
        ("#full.png", "a/small.jpg"),
        ("/logo.png", "a/small.jpg"),
        ("https://commons.wikimedia.org/wiki/File:Tea.png", "a/small.jpg"),
        ("https://de.wikipedia.org/wiki/Datei%3ATee.png", "a/small.jpg"),
        ("https://github.com/o/tea/blob/main/full.png", "a/small.jpg"),
        ("https://gitlab.com/o/tea/-/blob/main/full.png", "a/small.jpg"),
        ("https://www.dropbox.com/s/abc/full.png?dl=0", "a/small.jpg"),
    ],
)
def test_a_thumbnail_gives_its_original_but_not_a_page(href, expected):
    assert images(f'<a href="{href}"><picture><img src="small.jpg"></picture></a>') == [expected]
