"""The later pages of a listing lead to posts that nothing else links to."""

import pytest

from samples import PDF, moved, own_text
from support import html, links

POSTS = [f"post-{number}" for number in range(6)]


def blog(addresses, pager):
    """A listing at three `addresses`, with two posts on each. `pager` links to the next."""
    routes = {"/": links(addresses[0])} | {f"/{post}": html() for post in POSTS}
    for number, address in enumerate(addresses):
        posts = links(*(f"/{post}" for post in POSTS[2 * number : 2 * number + 2]))
        routes[address] = pager(posts, addresses[number + 1]) if number < 2 else html(posts)
    return routes


def by_tag(relation="next"):
    return lambda posts, to: html(posts, f'<link rel="{relation}" href="{to}">')


def by_header(posts, to):
    return 200, {"Link": f'<{to}>; rel="next"'}, html(posts)


def by_anchor(posts, to):
    return html(posts + links(to))


@pytest.mark.parametrize("pager", [by_tag(), by_tag("prefetch NEXT"), by_tag("prev"), by_header])
def test_a_link_to_the_next_page_is_followed(found, pager):
    site = found(blog(["/blog/", "/blog/2/", "/blog/3/"], pager))
    assert site.listed == ["", "blog/", "blog/2/", "blog/3/", *POSTS]


def test_nofollow_holds_for_the_next_page_too(found):
    head = '<meta name="robots" content="nofollow"><link rel="next" href="/2">'
    assert found({"/": html(head=head), "/2": html()}).listed == [""]
