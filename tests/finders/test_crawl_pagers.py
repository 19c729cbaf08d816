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


@pytest.mark.parametrize(
    ("query", "pager"),
    [
        ("page={}", by_anchor),
        ("seite={}", by_anchor),
        ("sort=new&offset={}0", by_anchor),
        ("tx%5BcurrentPage%5D={}&cHash=x{}", by_anchor),
        ("after=c{}", by_anchor),
        ("token=t{}", by_tag()),
    ],
)
def test_stripped_pagers_are_followed_and_not_listed(found, query, pager):
    later = [f"/blog/?{query.format(number, number)}" for number in (2, 3)]
    site = found(blog(["/blog/", *later], pager), query="strip")
    assert (site.listed, site.result.warnings) == (["", "blog/", *POSTS], [])
    assert site.reasons == {address[1:]: "excluded" for address in later}


def test_a_pager_may_redirect_and_may_link_to_a_document(found):
    routes = {"/": links("blog?page=2"), "/blog?page=2": moved("/blog/?page=2"), "/a.pdf": PDF}
    routes |= {"/blog": moved("/blog/"), "/blog/": html(), "/blog/?page=2": links("/a.pdf")}
    assert found(routes, query="strip").listed == ["", "a.pdf", "blog/"]


def test_stripped_filters_and_endless_pagers_cost_few_requests(found):
    def listing(request):
        page = int(request.path.partition("page=")[2] or 1)
        filters = (f"?page={page}&size=xl", "?sort=up", "?a=1&b=2") if page > 1 else ("item?id=7",)
        return html(links(f"?page={page + 1}", *filters))

    routes = {f"/?page={number}": listing for number in range(2, 50)}
    site = found(routes | {"/": listing, "*": own_text}, query="strip")
    assert [path for path in site.paths if "?" in path] == ["/?page=2", "/?page=3"]


def test_skipped_queries_are_never_requested(found):
    site = found(blog(["/blog/", "/blog/?page=2", "/blog/?page=3"], by_tag()), query="skip")
    assert "?" not in str(site.paths)


def test_an_endless_chain_of_redirects_is_cut(found):
    routes = {f"/{step}": moved(f"/{step + 1}") for step in range(20)}
    site = found(routes | {"/": links("/0")})
    assert any("(more than 10 redirects in a row)" in one for one in site.result.warnings)
