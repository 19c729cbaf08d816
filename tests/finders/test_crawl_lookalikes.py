"""What answers with status 200 and is no page of its own: soft 404s, logins and twins."""

from itertools import count
from urllib.parse import quote, unquote

import pytest

from samples import BREWING, PICKING, STORING, moved, prose
from sitemap_ssg import check, crawl
from sitemap_ssg.finders.crawl.not_found import NO_SUCH_PAGE
from support import canonical, html, links, urlset

GONE = ["a/gone", "caf%C3%A9.html", "e"]
HOME = prose(BREWING, links("/real", *(f"/{path}" for path in GONE)))
_requests = count()


def echoing(request):
    number, path = next(_requests), unquote(request.path)
    more = links("../" * path.count("/") + "help", f"/fr{request.path}")
    stamps = f"<p>12:00:{number % 60:02}, id {number:016x}</p><script>nonce={number}</script>"
    return html(f"We have no “{path}” here.{more}{stamps}", f"<title>No {path}</title>")


@pytest.mark.parametrize(
    "answer", [HOME, prose("Not found."), echoing], ids="home text echo".split()
)
def test_a_soft_404_is_left_out_and_flagged(found, answer):
    site = found({"/": HOME, "/real": prose(STORING), "*": answer})
    assert site.listed == ["", "real"]
    assert site.reasons == dict.fromkeys(GONE, "error-page")
    assert "broken link" in site.result.warnings[0]
    assert site.paths.count("/" + NO_SUCH_PAGE) == 1
    site.routes["/sitemap.xml"] = urlset(*(site.url + path for path in ("", "real", *GONE)))
    findings = [(one.code, one.url) for one in check(site.url + "sitemap.xml", live=True)]
    assert findings == [("not-a-page", site.url + path) for path in GONE]


def test_pages_that_only_resemble_the_error_page_stay(found):
    routes = {
        "/about-errors": prose("Not found. That is what a server says when a page is gone."),
        "/picture": prose("Not found.", '<img src="lost.png">'),
    }
    site = found(routes | {"/": links(*routes), "*": prose("Not found.")})
    assert site.listed == ["", "about-errors", "picture"]


@pytest.mark.parametrize(("target", "listed"), [("not-found", [""]), ("shop", ["", "shop"])])
def test_unknown_addresses_that_redirect(found, target, listed):
    routes = {"/": links("gone"), f"/{target}": html(), "*": moved(f"/{target}", 302)}
    assert found(routes).listed == listed


def test_the_page_that_the_start_names_as_canonical_stays(found):
    home = prose(BREWING, head=canonical("/en/"))
    assert found({"*": home}).listed == ["en/"]


def test_the_probe_obeys_robots_txt(found):
    site = found({"/": html(), "/robots.txt": "User-agent: *\nAllow: /$\nDisallow: /"})
    assert site.paths == ["/robots.txt", "/"]


def test_an_apps_shell_is_no_soft_404(serve):
    server = serve({"*": html('<div id="app"></div><script src="/app.js"></script>')})
    server.routes["/sitemap.xml"] = urlset(server.url + "a", server.url + "b")
    result = crawl(server.url)
    assert len(result.entries) == 3
    assert "--render" in result.warnings[0]


@pytest.mark.parametrize(
    "form", ['<form><input type="password"></form>', "<button>Use your company account</button>"]
)
def test_no_login_url_is_listed(found, form):
    def login(request):
        return html(f'{form}<input type="hidden" value="{request.path}">')

    private = {f"/p{n}": moved(f"/login?next={quote(f'/p{n}', safe='')}", 302) for n in range(20)}
    logins = {headers["Location"]: login for _, headers, _ in private.values()}
    site = found(private | logins | {"/": links(*private)})
    assert site.listed == [""]
    assert set(site.reasons.values()) == {"redirect", "utility"}


def test_a_redirect_that_only_names_its_source_is_no_login(found):
    routes = {"/": links("tea"), "/tea": moved("/wiki?title=tea"), "/wiki?title=tea": html()}
    assert found(routes).listed == ["", "wiki?title=tea"]


def test_of_twins_one_is_listed(found):
    home, twin = prose(BREWING, links("/a", "/a/", "/index.php", "/b", "/b/")), prose(STORING)
    routes = {"/": home, "/index.php": home, "/a": twin, "/a/": twin}
    site = found(routes | {"/b": prose(PICKING), "/b/": prose(PICKING + " More.")})
    assert site.listed == ["", "a/", "b", "b/"]
    assert site.reasons == {"a": "duplicate", "index.php": "duplicate"}
    assert crawl(site.url, max_urls=3).entries[-1].url == site.url + "b"


def test_check_sees_logins_and_twins(serve):
    twin, form = prose(STORING), html('<form><input type="password"></form>')
    server = serve({"/": links("a", "a/"), "/a": twin, "/a/": twin, "/in": form})

    def findings(*listed):
        server.routes["/sitemap.xml"] = urlset(*(server.url + path for path in ("", *listed)))
        found = check(server.url + "sitemap.xml", live=True)
        return {one.url.removeprefix(server.url): one.code for one in found}

    assert findings("a") == findings("a/") == {}
    assert findings("a", "a/", "in") == {"a": "non-canonical", "in": "not-a-page"}


def test_a_generators_machinery_is_known_by_the_addresses_that_were_found(found):
    routes = {f"/{path}": html() for path in ("genindex.html", "_modules/tea.html", "api.html")}
    assert found(routes | {"/": links(*routes)}).listed == ["", "api.html"]
