"""A cookie lasts through one page's redirects and scripts, and reaches no other page."""

from itertools import count

import pytest

from samples import moved, prose
from sitemap_ssg import crawl
from support import html, links, listed, needs, sitemap, snapshot

NAMES = "a", "b", "c"


def cookie_of(request):
    return request.headers.get("Cookie", "")


def titles(result):
    return {entry.title for entry in result.entries}


def test_a_line_of_recently_viewed_pages_moves_no_date(serve):
    def page(request):
        body = prose(f"About {request.path}.", f"<p>Recently viewed: {cookie_of(request)}</p>")
        return 200, {"Set-Cookie": f"viewed={request.path}; Path=/"}, body

    def home(names):
        return html(f"<nav>{links(*names)}</nav><main>Welcome.</main>")

    server = serve({"/": home(NAMES)} | {f"/{name}": page for name in NAMES})
    command = server.url, "--state", "state.txt", "--concurrency", "1"
    sitemap(*command)
    before = snapshot(".")
    assert server.paths.count("/a") == 1
    server.routes["/"] = home(NAMES[::-1])
    sitemap(*command)
    assert snapshot(".") == before


@pytest.mark.parametrize("status", [301, 302])
def test_a_session_that_chose_a_language_translates_no_page(found, status):
    def page(request):
        return prose("Bonjour." if "session" in cookie_of(request) else "Hello.", request.path)

    choose = status, {"Set-Cookie": "session=8f3a61c2; Path=/", "Location": "/c"}, ""
    routes = {"/": prose("Hello.", links("lang/fr", "a", "b")), "/lang/fr": choose}
    site = found(routes | {f"/{name}": page for name in NAMES}, concurrency=1)
    assert site.listed == ["", *NAMES]
    assert titles(site.result) == {"Hello"}


def gated(way):
    """Each page needs a cookie, and sends a visitor who has none on that `way` to get it."""
    ticket = {"Set-Cookie": "ticket=1; Path=/"}

    def page(request):
        path, _, query = request.path.partition("?")
        if path == "/gate":
            return 302, ticket | {"Location": query.removeprefix("next=")}, ""
        if path.strip("/") not in ("", *NAMES):
            return 404, {}, ""
        if "ticket" in cookie_of(request):
            return html(path + links(*NAMES))
        return 302, ({} if "gate" in way else ticket) | {"Location": way.format(path)}, ""

    return {"*": page}


@pytest.mark.parametrize("way", ["{}", "{}?cookies=1", "/gate?next={}"])
def test_pages_that_redirect_until_they_have_a_cookie_are_listed(found, way):
    site = found(gated(way))
    assert (site.listed, site.result.warnings) == (["", *NAMES], [])


def test_a_cookie_may_come_by_way_of_another_site(serve):
    def page(request):
        path, _, query = request.path.partition("?")
        if query or path.strip("/") not in ("", *NAMES):
            return (302, {"Set-Cookie": "id=1", "Location": path}, "") if query else (404, {}, "")
        return (
            html(path + links(*NAMES)) if cookie_of(request) else moved(other.url + path[1:], 307)
        )

    server = serve({"*": page})
    other = serve(
        {"/robots.txt": "", "*": lambda one: moved(f"{server.url}{one.path[1:]}?ok", 307)}
    )
    assert listed(crawl(server.url), server.url) == ["", *NAMES]
    assert not any("Cookie" in headers for _, headers, _ in other.seen)


def test_a_redirect_is_followed_only_where_the_crawl_may_go(serve):
    other = serve({})
    routes = {
        "/a": moved("/barred", 302),
        "/b": moved("/skipped", 302),
        "/c": moved(other.url, 302),
    }
    routes |= {"/": links(*NAMES), "/robots.txt": "User-agent: *\nDisallow: /barred"}
    server = serve(routes)
    crawl(server.url, exclude="skipped")
    assert not {"/barred", "/skipped"} & set(server.paths)
    assert other.seen == []


def test_redirects_to_one_page_ask_for_it_at_most_twice(found):
    site = found({"/": links(*NAMES), "/d": html()} | {f"/{n}": moved("/d", 302) for n in NAMES})
    assert (site.listed, site.paths.count("/d")) == (["", "d"], 2)


@pytest.mark.parametrize(("length", "requests"), [(5, 1), (6, 2)])
def test_a_page_is_asked_again_only_if_its_links_may_hold_a_session(found, length, requests):
    value = "x" * length
    site = found({"/": (200, {"Set-Cookie": f"id={value}"}, html(links(f"/a.png?id={value}")))})
    assert site.paths.count("/") == requests


def test_a_session_that_is_new_for_each_page_reaches_no_url(found):
    sessions = count(100_000)

    def page(request):
        if cookie_of(request):
            return html(request.path + links(*NAMES))
        session = f"zenid={next(sessions)}"
        return 200, {"Set-Cookie": session}, html(links(*(f"{n}?{session}" for n in NAMES)))

    assert found({f"/{name}": page for name in ("", *NAMES)}).listed == ["", *NAMES]


def test_a_login_by_header_outlasts_a_page_that_signs_out(found):
    def page(request):
        if "login=s3cret" not in cookie_of(request):
            return 403, {}, ""
        return 200, {"Set-Cookie": "login=; Max-Age=0"}, html(request.path + links(*NAMES))

    routes = {f"/{name}": page for name in ("", *NAMES)}
    assert found(routes, header="Cookie: login=s3cret").listed == ["", *NAMES]


REPORTS = """<script>
const before = [document.cookie, localStorage.seen, sessionStorage.seen, window.name];
localStorage.seen = sessionStorage.seen = window.name = "stored";
document.cookie = `script=${location.pathname}; path=/`;
fetch("/api", {method: "POST", body: location.pathname + " " + before.filter(Boolean)});
</script>"""


def test_a_302_that_only_adds_a_slash_costs_no_second_request(serve):
    routes = {f"/{name}": moved(f"/{name}/", 302) for name in NAMES}
    routes |= {f"/{name}/": prose(f"About {name}.") for name in NAMES}
    server = serve({"/": prose("Home.", links(*NAMES))} | routes)
    assert listed(crawl(server.url), server.url) == ["", "a/", "b/", "c/"]
    assert [server.paths.count(f"/{name}/") for name in NAMES] == [1, 1, 1]


def test_a_test_for_cookies_may_redirect_for_good(serve):
    def page(request):
        gate = 301, {"Location": "/check?for=a", "Set-Cookie": "ok=1; Path=/"}, ""
        return prose("About a.") if cookie_of(request) else gate

    def check(request):
        return moved("/a") if cookie_of(request) else (403, {}, "")

    server = serve({"/": prose("Home.", links("a")), "/a": page, "/check?for=a": check})
    assert listed(crawl(server.url), server.url) == ["", "a"]


def reporting(request):
    cookie = f"server={request.path}; Path=/" + ("; HttpOnly" if request.path == "/a" else "")
    return 200, {"Set-Cookie": cookie}, html(request.path + links("a") + REPORTS)


def reports(server):
    """What each page's script could read, and the cookies that its request sent."""
    return {
        body.decode().strip(): sorted(headers["Cookie"].split("; "))
        for path, headers, body in server.seen
        if path == "/api"
    }


@needs("chromium")
def test_a_rendered_page_has_its_own_cookies_and_no_others(found):
    site = found({"/": reporting, "/a": reporting, "/api": ""}, render=True)
    assert reports(site) == {
        "/ server=/": ["script=/", "server=/"],
        "/a": ["script=/a", "server=/a"],
    }


@needs("chromium")
def test_scripts_read_no_cookie_after_a_login(found):
    site = found({"/": reporting, "/api": ""}, render=True, header="Cookie: login=s3cret")
    assert reports(site) == {"/": ["login=s3cret", "script=/", "server=/"]}


@needs("chromium")
def test_a_script_that_sets_a_cookie_and_reloads_gets_the_page(found):
    def page(request):
        check = html("<script>document.cookie = 'js=1'; location.reload()</script>")
        return prose("Hello.", request.path + links("a")) if cookie_of(request) else check

    site = found({"/": page, "/a": page}, render=True)
    assert (site.listed, titles(site.result)) == (["", "a"], {"Hello"})
