"""Bad nights, each followed by a recovery in which nothing has moved."""

import gzip
from itertools import count
from pathlib import Path
from time import sleep

import pytest

from samples import NOT_FOUND, fan, moved, prose
from support import canonical, field, html, links, paths, sitemap, snapshot

pytestmark = pytest.mark.usefixtures("short_backoff")

POSTS = [f"/blog/{number}" for number in range(39)]
OTHERS = [f"/p{number}" for number in range(59)]
BLOG = prose("All our posts.", links(*POSTS))
BACK_SOON = prose("Back soon.")
_requests = count()


def dated(path, number):
    """Every other page declares a date. The rest can have one only from the state file."""
    meta = f'<meta property="article:modified_time" content="2023-01-{number % 28 + 1:02}">'
    return prose(f"About {path}.", head=meta if number % 2 else "")


def hundred():
    routes = {path: dated(path, number) for number, path in enumerate(POSTS + OTHERS)}
    return routes | {"/": prose("Welcome.", links("blog/", *OTHERS)), "/blog/": BLOG}


def stamped(request):
    """A maintenance page that is never the same twice."""
    number = next(_requests)
    return prose("Back soon.", f"<p>Request {number:016x}</p><script>nonce = {number}</script>")


def hangs_up_early(request):
    request.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n")
    request.wfile.write(BLOG[: BLOG.index("<a ")].encode())


@pytest.fixture(params=[[], ["--state", "state.txt"]], ids=["plain", "state"])
def night(request, serve):
    """Crawl a site when it is well, when it has the `trouble`, and when it is well again."""

    def crawl_thrice(routes, trouble, *flags, status=0, is_same=True, tonight=()):
        server = serve(dict(routes))
        command = server.url, *request.param, *flags
        sitemap(*command)
        before, listed = snapshot("."), paths("sitemap.xml")
        server.routes |= trouble
        server.seen.clear()
        server.said = sitemap(*command, *tonight, status=status).stderr
        server.asked = server.paths
        assert snapshot(".") == before if is_same else len(paths("sitemap.xml")) >= len(listed) - 2
        server.routes = routes
        sitemap(*command)
        assert snapshot(".") == before
        return server

    return crawl_thrice


@pytest.mark.slow
@pytest.mark.parametrize(
    "answer",
    [
        (401, {}, ""),
        (403, {}, "Forbidden"),
        (503, {}, ""),
        "",
        (200, {"Content-Type": "text/plain"}, ""),
        html(""),
        (200, {"Content-Encoding": "gzip"}, gzip.compress(BLOG.encode())[:150]),
        (200, {"Content-Length": 9999, "Connection": "close"}, BLOG[:200]),
        BLOG[: BLOG.index("<a ") + 5],
        hangs_up_early,
    ],
    ids="401 403 503 empty empty-text blank gzip short mid-tag hang-up".split(),
)
def test_a_section_page_fails(night, answer):
    server = night(hundred(), {"/blog/": answer})
    assert "kept the previous entry" in server.said
    assert len(paths("sitemap.xml")) == 100


def test_a_page_that_may_be_cut_off_loses_nothing(night):
    night(hundred(), {"/blog/": BLOG[: BLOG.index("<a ")]})


def test_a_page_with_no_end_tag_is_read(serve):
    server = serve(hundred())
    sitemap(server.url)
    server.routes |= {"/p1": "<html><p>Now with a link" + links("new"), "/new": html()}
    assert "warning" not in sitemap(server.url).stderr
    assert "new" in paths("sitemap.xml", server.url)


def test_a_403_that_was_never_listed_is_a_broken_link(found):
    site = found(fan(3) | {"/p0": (403, {}, ""), "/p1": ""})
    assert site.reasons == {"p0": "http-error", "p1": "not-a-page"}


def test_force_changes_nothing_in_a_run_that_would_succeed(night):
    night(hundred(), {"/blog/": (403, {}, "")}, "--force")


@pytest.mark.parametrize("size", [3, 18])
@pytest.mark.parametrize("answer", [BACK_SOON, stamped], ids=["same", "stamped"])
@pytest.mark.parametrize("spared", ["", "/", "*"], ids=["all", "but-home", "but-unknown"])
def test_a_maintenance_page_fails_the_run(night, size, answer, spared):
    routes = fan(size)
    trouble = {path: answer for path in (*routes, "*") if path != spared}
    assert "maintenance page" in night(routes, trouble, status=1).said


@pytest.mark.parametrize(
    "answer", [BACK_SOON, stamped, moved("/closed", 302)], ids=["same", "stamped", "redirect"]
)
def test_maintenance_of_one_section_fails_the_run(night, answer):
    trouble = dict.fromkeys(["/blog/", *POSTS], answer) | {"/closed": BACK_SOON}
    assert "maintenance page" in night(hundred(), trouble, status=1).said


def echo(request):
    head = f"<title>Error at {request.path}</title>" + canonical(request.path)
    number = next(_requests)
    stamps = f"12:00:{number % 60:02} ({1_700_000_000.5 + number})"
    return html(f"Sorry, {request.path} cannot be shown. Try again at {stamps}.", head)


def test_an_error_that_repeats_the_path_fails_the_run(night):
    routes = fan(8) | {f"/p{number}": dated(number, 2 * number + 1) for number in range(8)}
    trouble = {path: echo for path in routes if path != "/"}
    assert "maintenance page" in night(routes, trouble, status=1).said


@pytest.mark.parametrize(
    ("size", "echoing", "status"), [(2, 2, 0), (3, 3, 1), (7, 4, 0), (7, 5, 1)]
)
def test_it_takes_most_pages_and_three_to_spare_the_state(serve, size, echoing, status):
    server = serve(fan(size))
    command = server.url, "--state", "state.txt"
    sitemap(*command)
    before = snapshot(".")
    server.routes |= {f"/p{number}": echo for number in range(echoing)}
    sitemap(*command, status=status)
    assert (snapshot(".") == before) == bool(status)
    sitemap(*command, "--force")


def test_linked_pages_with_one_text_fail_the_run(night):
    night(hundred(), dict.fromkeys(OTHERS[:5], BACK_SOON), status=1)


def test_a_few_new_twins_are_named_and_hide_no_other_page(night):
    server = night(hundred(), dict.fromkeys(["/blog/", "/p0", "/p2"], BACK_SOON), is_same=False)
    assert "skipped a page that was listed" in server.said


def test_a_start_that_leads_to_a_status_page_fails_the_run(serve):
    server = serve({f"/docs{path}": page for path, page in fan(2).items()})
    sitemap(server.url + "docs/")
    server.routes |= {"/docs/": moved("/status/", 302), "/status/": BACK_SOON}
    assert "--force" in sitemap(server.url + "docs/", status=1).stderr
    assert len(paths("sitemap.xml")) == 3


@pytest.mark.parametrize(
    ("gone", "fate"),
    [(NOT_FOUND, "lost"), (prose("No such page."), "lost"), (moved("/", 302), "redirected")],
)
def test_deleted_pages_go(serve, gone, fate):
    server = serve(hundred() | {"*": gone})
    sitemap(server.url)
    for path in ["/blog/", *POSTS]:
        del server.routes[path]
    server.routes["/"] = prose("Welcome.", links(*OTHERS))
    assert f"Removed 40 {fate}\n" in sitemap(server.url).stderr
    assert len(paths("sitemap.xml")) == 60


def test_pages_that_were_merged_or_closed_for_good_go(serve):
    server = serve(hundred())
    sitemap(server.url)
    server.routes |= dict.fromkeys(OTHERS[:9], moved("/")) | dict.fromkeys(POSTS, (403, {}, ""))
    server.routes["/blog/"] = prose("For members only.")
    sitemap(server.url)
    assert len(paths("sitemap.xml")) == 100 - 9 - 39


def test_pages_that_always_read_alike_are_no_maintenance_page(night):
    empty = {f"/p{n}": prose("No posts yet.", f"<!-- {n} -->") for n in range(20)}
    night(hundred() | empty, {})


def test_pages_that_lose_their_last_link_go_with_a_warning(serve):
    server = serve(hundred())
    sitemap(server.url)
    server.routes["/blog/"] = prose("All our posts.", links(*POSTS[1:]))
    assert f"name them in extra_urls: {server.url}blog/0" in sitemap(server.url).stderr
    assert len(paths("sitemap.xml")) == 99


@pytest.mark.slow
def test_a_server_that_hangs_stops_the_run_early(night):
    trouble = dict.fromkeys(["/blog/", *POSTS, *OTHERS], lambda request: sleep(3))
    server = night(hundred(), trouble, status=1, tonight=["--timeout", "0.5"])
    assert "over 5%" in server.said
    assert len(set(server.asked)) < 30


def test_a_large_site_that_falls_silent_is_not_tried_to_5_percent(serve):
    def once(request):
        server.routes = {"*": lambda request: None}
        return links(*range(2000))

    server = serve({"/": once})
    assert "stopped answering" in sitemap(server.url, status=1).stderr
    assert len(set(server.paths)) < 50


def test_ten_failures_do_not_stop_a_site_that_is_known_to_be_large(serve):
    sections = [f"/s{number}/" for number in range(12)]
    routes = {path: html(path + links(*range(25))) for path in sections} | {"/": links(*sections)}
    server = serve(routes | {f"{path}{n}": html() for path in sections for n in range(25)})
    sitemap(server.url)
    before = Path("sitemap.xml").read_bytes()
    server.routes |= dict.fromkeys(sections, (403, {}, ""))
    sitemap(server.url)
    assert Path("sitemap.xml").read_bytes() == before


def test_the_published_copy_stands_in_where_the_folder_starts_empty(serve):
    server = serve(hundred())
    sitemap(server.url, "-o", "first.xml")
    server.routes |= {"/sitemap.xml": Path("first.xml").read_bytes(), "/blog/": (403, {}, "")}
    sitemap(server.url, "-o", "second.xml")
    assert field("second.xml", "lastmod") == field("first.xml", "lastmod")


@pytest.mark.parametrize(("failing", "status"), [(1, 0), (2, 0), (3, 1)])
def test_it_takes_three_failing_links_to_fail_a_run(serve, failing, status):
    server = serve(fan(15) | {f"/p{number}": (500, {}, "") for number in range(failing)})
    assert f"{server.url}p0 (HTTP 500" in sitemap(server.url, status=status).stderr
    if status == 0:
        sitemap(server.url)
        assert len(paths("sitemap.xml")) == 16 - failing


@pytest.mark.parametrize("status", [403, 500])
def test_two_failing_pages_of_a_small_site_keep_their_entries(night, status):
    server = night(fan(3), dict.fromkeys(["/p0", "/p1"], (status, {}, "")))
    assert "kept the previous entry" in server.said
