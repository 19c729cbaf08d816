"""`--render`, in real Chromium. The product gives that browser no network of its own."""

import json
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from threading import Event

import pytest

from processes import after, interruptible
from samples import moved
from sitemap_ssg import SitemapError, check, crawl
from support import eventually, html, links, listed, needs, paths, sitemap, snapshot, urlset, write

pytestmark = [needs("chromium"), pytest.mark.slow, pytest.mark.usefixtures("short_backoff")]

SHELL = html(
    '<div id="app"></div><noscript><a href="/no-script">x</a></noscript>',
    "<title>App</title><link rel=stylesheet href=/app.css><script src=/app.js defer></script>",
)
APP = """
fetch("/api", {method: "POST", body: location.pathname}).then(async (answer) => {
  const page = await answer.json();
  await new Promise((done) => setTimeout(done, 1500));
  if (page.go) return location.assign(page.go);
  if (page.route) history.replaceState(null, "", page.route);
  document.head.insertAdjacentHTML("beforeend", page.head ?? "");
  const app = document.getElementById("app");
  (page.shadow ? app.attachShadow({mode: "open"}) : app).innerHTML = page.body ?? "";
});
"""


def script(code):
    return 200, {"Content-Type": "text/javascript"}, code


def app(pages):
    """A site that answers every path with one shell, which a script fills from an API."""

    def api(request):
        page = pages.get(request.body.decode(), {"body": "No such page"})
        return page if isinstance(page, tuple) else json.dumps(page)

    return {"*": SHELL, "/app.js": script(APP), "/api": api, "/robots.txt": ""}


def running(code):
    return html(f"Text<script>{code}</script>")


def test_what_a_script_adds_counts(found):
    media = '<img src="/i.png"><video src="/v.mp4" autoplay></video><iframe src="/f.png"></iframe>'
    font = "<style>@font-face{font-family:f;src:url(/f.woff)} *{font-family:f}</style>"
    pages = {
        "/": {"body": links("a", "print", "hidden", "gone", "old", "routed") + media + font},
        "/a": {"body": "Café" + links("b"), "shadow": True},
        "/b": {"body": "Behind a web component"},
        "/print": {"body": "To print", "head": '<link rel="canonical" href="/a">'},
        "/hidden": {"body": "Hidden", "head": '<meta name="robots" content="noindex">'},
        "/old": {"go": "/b"},
        "/routed": {"route": "/b", "body": "Behind a web component"},
    }
    site = found(app(pages), render=True)
    assert site.listed == ["", "a", "b"]
    assert site.reasons == {
        "print": "canonical",
        "hidden": "noindex",
        "gone": "error-page",
        "old": "redirect",
        "routed": "redirect",
    }
    assert site.result.entries[0].images[0].url == site.url + "i.png"
    assert not {"/i.png", "/v.mp4", "/f.png", "/f.woff", "/app.css"} & set(site.paths)
    assert site.paths.count("/app.js") == site.paths.count("/") == 1


def test_check_renders_too(serve):
    server = serve(app({"/": {"body": "Home"}}))
    server.routes["/sitemap.xml"] = urlset(server.url, server.url + "gone")
    findings = check(server.url + "sitemap.xml", live=True, render=True)
    assert [(one.code, one.url) for one in findings] == [("not-a-page", server.url + "gone")]


def test_an_outage_of_the_api_loses_nothing(serve):
    pages = {"/": {"body": links("a")}, "/a": {"body": "One"}}
    server = serve(app(pages))
    command = server.url, "--render", "--state", "state.txt"
    sitemap(*command)
    before, pages["/a"] = snapshot("."), (503, {}, "")
    assert "/api: HTTP 503" in sitemap(*command).stderr
    pages["/a"] = {"body": "One"}
    sitemap(*command)
    assert snapshot(".") == before
    assert paths("sitemap.xml", server.url) == ["", "a"]


def test_an_outage_of_an_api_on_another_origin_moves_no_date(serve):
    well = 200, {"Access-Control-Allow-Origin": "*"}, "The content"
    api = serve({"/text": well})
    code = (
        f'fetch("{api.url}text").then((answer) => answer.text()).then((text) => out.append(text))'
    )
    server = serve({"/": html(f"<main id=out>Welcome.</main><script>{code}</script>")})
    command = server.url, "--render", "--state", "state.txt"
    sitemap(*command)
    before, api.routes["/text"] = snapshot("."), (503, well[1], "Down")
    assert "had an outage" in sitemap(*command).stderr
    assert snapshot(".") == before


def test_secrets_and_robots_txt_hold_for_a_pages_own_requests(serve):
    other = serve({"/robots.txt": "User-agent: *\nDisallow: /barred", "*": script("")})
    other.routes["/open"] = 200, {"Access-Control-Allow-Origin": "*"}, "from-open"
    other.routes["/closed"] = "from-closed"
    code = f"""
    const link = (to) => document.body.insertAdjacentHTML("beforeend", `<a href="/${{to}}">x</a>`);
    const others = ["barred", "open", "closed"].map((name) => "{other.url}" + name);
    for (const url of ["/own", "/barred", ...others])
      fetch(url).then((answer) => answer.text()).then(link);
    new WebSocket("{other.url.replace("http", "ws")}socket");
    new Worker(URL.createObjectURL(new Blob(['fetch("{other.url}barred-worker")'])));
    window.open("{other.url}barred-popup");
    """
    home = html(f'Text<script src="/away.js"></script><script>{code}</script>')
    server = serve({"/": (200, {"Set-Cookie": "session=s3cret"}, home), "/own": "from-own"})
    server.routes |= {"/away.js": moved(other.url + "lib.js"), "/from-own": html()}
    server.routes |= {"/robots.txt": "User-agent: *\nDisallow: /barred", "/from-open": html()}
    result = crawl(server.url, render=True, header="X-Preview: s3cret")
    assert listed(result, server.url) == ["", "from-open", "from-own"]
    assert not {"/barred", "/from-closed"} & set(server.paths)
    own = next(headers for path, headers, _ in server.seen if path == "/own")
    assert (own["X-Preview"], own["Cookie"]) == ("s3cret", "session=s3cret")
    assert set(other.paths) == {"/robots.txt", "/lib.js", "/open", "/closed"}
    assert "s3cret" not in str(other.seen)


def test_a_public_page_cannot_call_this_machine(serve, monkeypatch):
    local = serve({})
    proxy = serve({"http://site.invalid/": running(f"fetch('{local.url}')")})
    monkeypatch.setenv("http_proxy", proxy.url)
    assert listed(crawl("http://site.invalid/", render=True), "") == ["http://site.invalid/"]
    assert local.url not in str(proxy.paths)
    assert local.seen == []


def test_no_page_leads_to_a_file(found):
    folder = write("private", {"a.html": links("/leaked"), "a.js": "document.write('leaked')"})
    page, code = ((folder / name).resolve().as_uri() for name in ("a.html", "a.js"))
    routes = {
        "/script": running(f"if (1) location = '{page}'"),
        "/fetch": running(f"fetch('{page}').then((a) => a.text()).then((t) => document.write(t))"),
        "/embed": html(f'Text<iframe src="{page}"></iframe><script src="{code}"></script>'),
        "/indirect": html('<title>Text</title>Text<script src="/to-file"></script>'),
        "/redirect": moved(page),
    }
    site = found(routes | {"/": links(*routes, page), "/to-file": moved(code)}, render=True)
    assert site.listed == ["", "embed", "fetch", "indirect", "script"]
    assert "/leaked" not in site.paths


def test_a_page_that_never_rests_and_a_host_that_hangs_are_borne(serve, monkeypatch):
    from sitemap_ssg.web import tab

    # The page gets ten minutes, and the other host still about a second. So neither the page's time
    # nor its number of requests runs out on a machine that is slow, or fast.
    assert tab._SHARE_FOR_OTHER_HOSTS <= 1 / 2
    monkeypatch.setattr(tab, "_SHARE_FOR_OTHER_HOSTS", tab._SHARE_FOR_OTHER_HOSTS / 200)
    monkeypatch.setattr("sitemap_ssg.limits.RENDER_REQUESTS", sys.maxsize)
    test_is_over = Event()
    other = serve({"*": lambda request: test_is_over.wait() and None})
    # Each poll waits for the last, so none pile up.
    code = f"(function poll() {{ fetch('/poll').then(poll) }})(); fetch('{other.url}count')"
    server = serve({"/": running(code), "/poll": "{}"})
    try:
        assert len(crawl(server.url, render=True, timeout=600).entries) == 1
    finally:
        test_is_over.set()
    assert server.paths.count("/poll") > 1
    eventually(lambda: other.paths)


def browsers():
    """The processes that this test started, known by a variable which they inherit."""
    found = []
    for file in Path("/proc").glob("[0-9]*/environ"):
        with suppress(OSError):
            if f"STARTED_IN={Path.cwd()}\0".encode() in file.read_bytes():
                found.append(file.parent.name)
    return found


@pytest.fixture
def traced(monkeypatch):
    if sys.platform != "linux":
        pytest.skip("reads /proc")
    monkeypatch.setenv("STARTED_IN", str(Path.cwd()))


@pytest.mark.usefixtures("traced")
def test_a_script_that_never_ends_fails_its_page_and_leaves_no_browser(serve):
    with pytest.raises(SitemapError, match="not rendered within 2 s"):
        crawl(serve({"/": running("for (;;);")}).url, render=True, timeout=2)
    eventually(lambda: not browsers())


@pytest.mark.usefixtures("traced")
@pytest.mark.parametrize("is_starting", [False, True])
def test_ctrl_c_leaves_no_browser(serve, is_starting):
    server = serve({"/": html(links(*range(99))), "/0": running("for (;;);")})
    with interruptible(server.url, "--render") as process:
        eventually(lambda: len(browsers()) > 2 if is_starting else "/0" in server.paths, 60)
        os.killpg(process.pid, signal.SIGINT)  # As a terminal does.
        said = process.communicate(timeout=60)[1]
    assert (process.returncode, b"Traceback" in said, list(Path().iterdir())) == (130, False, [])
    eventually(lambda: not browsers())


@pytest.mark.parametrize("setup", ["import sys; sys.modules['playwright'] = None", ""])
def test_one_message_says_what_to_install(serve, setup):
    nowhere = {"PATH": "", "PLAYWRIGHT_BROWSERS_PATH": str(Path.cwd())}
    said = after(setup, serve({}).url, "--render", status=2, **nowhere)
    assert len(said.splitlines()) == 1
    assert "sitemap-ssg[render]" in said
    assert "playwright install chromium" in said


@pytest.mark.quick
def test_a_page_that_asks_for_too_much_fails(serve, monkeypatch):
    monkeypatch.setattr("sitemap_ssg.limits.RENDER_REQUESTS", 5)
    server = serve({"/": running("for (let n = 0; n < 50; n++) fetch('/data' + n);")})
    with pytest.raises(SitemapError, match="over 5 requests"):
        crawl(server.url, render=True)
    assert sum(path.startswith("/data") for path in server.paths) <= 5


def test_a_stub_is_judged_as_it_is_without_a_browser(serve):
    def stub(head):
        return html("Moved", head)

    stubs = {
        "/instant": stub('<meta http-equiv="refresh" content="0; url=/new#top">'),
        "/delayed": stub('<meta http-equiv="refresh" content="9; url=/new">'),
        "/script": stub('<script>location.replace("/new")</script>'),
    }
    routes = {"/": html(links(*stubs, "new")), "/new": html()}
    server = serve(routes | {path: html() for path in stubs})
    sitemap(server.url, "-o", "old.xml")
    server.routes |= stubs
    for name, flags in ("plain", []), ("rendered", ["--render"]):
        write(".", {f"{name}.xml": Path("old.xml").read_bytes()})
        sitemap(server.url, "-o", f"{name}.xml", "--report", f"{name}.json", *flags)
    plain, rendered = (json.loads(Path(f"{n}.json").read_bytes()) for n in ("plain", "rendered"))
    assert "a stub that waits" in str(rendered)
    assert "HTTP 302" not in str(rendered)
    assert rendered["skipped"] == plain["skipped"]
