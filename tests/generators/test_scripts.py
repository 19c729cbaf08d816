"""Pages of which only the scripts tell what they are: those of Next.js and docsify."""

import pytest

from samples import own_text, scan
from support import html, links, listed, reasons


def next_shell(row, body=""):
    """As Next.js 14 exports it. `row` is a row of the page's data."""
    data = f'{row}\\n0:{{"buildId":"b"}}'.replace('"', '\\"')
    script = f'<script>self.__next_f.push([1,"{data}"])</script>'
    return f'<!DOCTYPE html><html id="__next_error__"><body>{body}{script}</body></html>'


def next_redirect(target):
    return next_shell(f'2:E{{"digest":"NEXT_REDIRECT;replace;{target};307;"}}')


def test_nexts_error_shells_are_left_out():
    result = scan(
        {
            "index.html": html("A post about __next_error__ and NEXT_REDIRECT;replace;/a;307;"),
            "old.html": next_redirect(r"/?a=1\u0026b=2"),
            "gone.html": next_shell('2:E{"digest":"NEXT_NOT_FOUND"}'),
            "bare.html": '<html id="__next_error__"><body><script src="/a.js"></script></body>',
            "in-browser.html": next_shell('2:I[1,[],"Page"]'),
            "with-text.html": next_shell('2:E{"digest":"1"}', "Text"),
        }
    )
    assert listed(result) == ["", "in-browser.html", "with-text.html"]
    assert reasons(result) == {
        "old.html": "redirect",
        "gone.html": "not-a-page",
        "bare.html": "not-a-page",
    }
    assert any(one.detail.endswith("/?a=1&b=2") for one in result.skipped)


def test_a_crawl_follows_nexts_redirect_from_the_home_page(found):
    site = found({"/": next_redirect("/en"), "/en": html()})
    assert (site.listed, site.reasons) == (["en"], {"": "redirect"})


PROGRAM = '<script src="//cdn.invalid/npm/docsify@4"></script>'
HASH_MODE = "<script>\n// Settings\nwindow.$docsify = {name: 'Tea'}</script>"
HISTORY_MODE = "<script>window.$docsify = {routerMode: 'history'}</script>"


@pytest.mark.parametrize(
    ("body", "is_noted"),
    [
        ("Loading" + HASH_MODE + PROGRAM, True),
        (links("#/guide"), True),
        (links("/#!/guide"), True),
        ("Loading" + HISTORY_MODE + PROGRAM, False),
        (links("#/", "#top", "https://app.invalid/#/guide"), False),
        ("<pre>window.$docsify = {}</pre><script>data = 'window.$docsify = {}'</script>", False),
    ],
)
def test_hash_routes_get_a_note(found, body, is_noted):
    for result in scan({"index.html": html(body)}), found({"/": html(body)}).result:
        assert ("ignore what follows #" in str(result.notes)) == is_noted


@pytest.mark.parametrize("script", [HISTORY_MODE, PROGRAM])
def test_docsifys_headings_are_no_pages(found, script):
    def page(request):
        own = request.path.partition("?")[0]
        menu = links(f"{own}?id=one", "?id=two", "/docs/guide?id=start", "/item?id=7")
        return html(request.path + menu + script)

    routes = dict.fromkeys(("/docs/", "/docs/guide", "/docs/guide?id=start"), page)
    site = found(routes | {"/": links("docs/"), "/item?id=7": own_text})
    assert site.listed == ["", "docs/", "docs/guide", "item?id=7"]
    assert site.reasons == {"docs/guide?id=start": "duplicate"}
