"""A page's images."""

import pytest

from samples import entry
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
