"""A whole crawl: outages, the guard against loss, and the library's `crawl`."""

import asyncio
import shutil
import signal
from pathlib import Path
from time import sleep

import pytest

from processes import interruptible, nginx
from samples import PDF, fan, moved
from sitemap_ssg import SitemapError, crawl, scan_dir
from support import (
    BASE,
    NOINDEX,
    ROOT,
    eventually,
    html,
    links,
    listed,
    needs,
    paths,
    sitemap,
    write,
)

pytestmark = pytest.mark.usefixtures("short_backoff")


@pytest.mark.parametrize(
    ("routes", "flags", "cause"),
    [
        ({"/": html(head=NOINDEX)}, [], "1 noindex"),
        ({"/": (500, {}, "")}, [], "start page"),
        ({"/": moved("/")}, [], "redirects"),
        ({"/": html(), "/robots.txt": (503, {}, "")}, [], "robots.txt"),
        ({"/": html(), "/robots.txt": "User-agent: *\nDisallow: /"}, [], "--no-respect-robots"),
        (fan(10) | {f"/p{n}": (500, {}, "") for n in range(3)}, [], "over 5%"),
        (fan(10) | {"/p0": lambda request: sleep(2)}, ["--time-limit", "0.5"], "time limit"),
        (
            fan(3) | {f"/p{n}": lambda _: sleep(2) for n in range(3)},
            ["--timeout", "0.3"],
            "--timeout",
        ),
    ],
)
def test_a_failed_crawl_keeps_the_old_sitemap(serve, routes, flags, cause):
    write(".", {"sitemap.xml": "old"})
    assert cause in sitemap("crawl", serve(routes).url, *flags, status=1).stderr
    assert Path("sitemap.xml").read_text() == "old"


def test_an_outage_does_not_shrink_the_sitemap(serve):
    dated = '<meta property="article:modified_time" content="2024-01-02">'
    server = serve(
        fan(40)
        | {
            "/p0": html(links("behind", "behind.pdf") + '<img src="i.png">', dated),
            "/behind": html(),
            "/behind.pdf": PDF,
        }
    )
    sitemap(server.url, "--state", "state.txt")
    before = Path("sitemap.xml").read_bytes()
    server.routes["/p0"] = 503, {}, ""
    server.seen.clear()
    assert "kept the previous entry" in sitemap(server.url, "--state", "state.txt").stderr
    assert Path("sitemap.xml").read_bytes() == before
    assert server.paths.count("/p0") == 4
    del server.routes["/p0"]
    sitemap(server.url)
    assert len(paths("sitemap.xml")) == 40


def test_losing_half_the_site_needs_force(serve):
    server = serve(fan(25))
    sitemap(server.url)
    server.routes |= {f"/p{n}": (403, {}, "") for n in range(20)}
    assert "--force" in sitemap(server.url, status=1).stderr
    assert len(paths("sitemap.xml")) == 26
    sitemap(server.url, "--force")
    assert len(paths("sitemap.xml")) == 6


def test_ctrl_c_publishes_nothing(serve):
    server = serve(fan(500))
    with interruptible(server.url, "--delay", "0.05") as process:
        eventually(lambda: len(server.seen) > 3)
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.communicate(timeout=30)[1]
    assert (process.returncode, list(Path().iterdir())) == (130, [])


def test_the_library_inside_an_event_loop(serve):
    server, seen = serve(fan(3) | {"/p0": links("a.pdf"), "/a.pdf": PDF}), []

    async def notebook():
        return crawl(server.url, on_entry=lambda entry: seen.append((entry.url, len(server.seen))))

    asyncio.run(notebook())
    assert sorted(url for url, _ in seen) == [
        server.url + path for path in ("", "a.pdf", "p0", "p1", "p2")
    ]
    assert seen[0][1] < len(server.seen)
    with pytest.raises(SitemapError, match="404"):
        crawl(server.url + "gone/")


@needs("nginx")
def test_dir_and_crawl_agree_behind_nginx():
    shutil.copytree(
        ROOT / "examples/static-site", "site", ignore=shutil.ignore_patterns("sitemap.xml")
    )
    hrefs = "old/ 404.html f/a.pdf sub/index.html sub guide/print.html tmp/x.html".split()
    more = links(*hrefs, "q&amp;a é.html")
    write(
        "site",
        {
            "q&a é.html": html(),
            "f/a.pdf": "%PDF",
            "sub/index.html": html(),
            "tmp/x.html": html(),
            "search.html": html(more, NOINDEX),
        },
    )
    write(
        "site",
        {
            "guide/install/index.html": links("/f/a.pdf"),
            "robots.txt": "User-agent: *\nDisallow: /tmp/",
        },
    )
    with nginx("site") as url:
        crawled = crawl(url, base_url=BASE)
    assert (
        listed(crawled)
        == listed(scan_dir("site"))
        == ["", "f/a.pdf", "guide/", "guide/install/", "q&a%20%C3%A9.html", "sub/"]
    )


@pytest.mark.parametrize("style", ["clean", "bare"])
def test_an_outage_under_another_url_style(serve, style):
    names = [f"p{n}.html" for n in range(30)]
    server = serve(
        {f"/{name}": html() for name in names}
        | {
            "/": links(*names),
            "/p1.html": links("deep.html", "d/"),
            "/deep.html": html(),
            "/d/": html(),
        }
    )
    sitemap(server.url, "--url-style", style)
    before = paths("sitemap.xml")
    server.routes["/p1.html"] = 503, {}, ""
    assert "broken link" not in sitemap(server.url, "--url-style", style).stderr
    assert paths("sitemap.xml") == before


@pytest.mark.parametrize("flags", [["-z"], ["-d", "1"]])
def test_no_flag_turns_off_the_guard_against_loss(serve, flags):
    server = serve(fan(25) | {"/p24": links("deeper")})
    sitemap(server.url)
    server.routes |= {f"/p{n}": (403, {}, "") for n in range(20)}
    assert "--force" in sitemap(server.url, *flags, status=1).stderr
