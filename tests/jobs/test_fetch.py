"""`fetch`, and `parse` on URLs."""

import gzip
import shutil
from pathlib import Path

import pytest

from processes import posix_only
from samples import A, B
from sitemap_ssg import check, diff, discover, fetch
from sitemap_ssg.sitemaps.beside import output_filename
from support import BASE, html, index, sitemap, snapshot, urlset, write


def names(folder="."):
    return sorted(path.name for path in Path(folder).iterdir() if not path.name.startswith("."))


def test_discovery(serve):
    server = serve(
        {
            "/sitemap.xml": html(),
            "/sitemap_index.xml": index("/a.xml"),
            "/docs/sitemap.xml": urlset(A),
        }
    )
    assert discover(server.url) == [server.url + "sitemap_index.xml"]
    assert discover(server.url + "docs") == [server.url + "docs/sitemap.xml"]
    server.routes |= {
        "/robots.txt": "SITEMAP: /Maps/A.xml\nsitemap: /b/A.xml",
        "/Maps/A.xml": urlset(A),
        "/b/A.xml": urlset(B),
    }
    assert discover(server.url) == [server.url + "Maps/A.xml", server.url + "b/A.xml"]
    sitemap("fetch", server.url)
    assert names() == ["A-b.xml", "A.xml"]
    assert "found no sitemap" in sitemap("fetch", serve({}).url, status=1).stderr


def test_a_file_is_saved_inflated_and_replaced_only_when_asked(serve):
    server = serve({"/map.xml.gz": gzip.compress(urlset(B, A).encode())})
    url = server.url + "map.xml.gz"
    sitemap("fetch", url)
    assert Path("map.xml").read_text() == urlset(B, A)
    server.routes["/map.xml.gz"] = urlset(A)
    assert "--force" in sitemap("fetch", url, status=1).stderr
    sitemap("fetch", url, "-o", "map.xml")
    sitemap("fetch", url, "-f", "txt")
    assert (Path("map.xml").read_text(), Path("map.txt").read_text()) == (urlset(A), A + "\n")
    assert sitemap("fetch", url, "-o", "-").stdout == urlset(A)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (html(), "HTML page"),
        (urlset(A, B)[:-30], "cut off"),
        (
            lambda request: (
                request.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 999\r\n\r\n" + A.encode())
                and None
            ),
            "cannot read",
        ),
        ((302, {"Location": "file:///etc/hostname"}, ""), "HTTP 302"),
    ],
)
def test_what_is_no_whole_sitemap_is_not_saved(serve, monkeypatch, answer, cause):
    monkeypatch.setattr("sitemap_ssg.web.http._FIRST_BACKOFF", 0.01)
    url = serve({"/sitemap.xml": answer}).url + "sitemap.xml"
    for command in ("fetch", "parse"):
        assert cause in sitemap(command, url, status=1).stderr
    assert names() == []


def test_an_index_with_a_loop_and_a_loss(serve, tmp_path):
    write(".", {"local.xml": urlset(BASE + "local")})
    children = [
        "/sitemap.xml",
        "/gone.xml",
        "/sitemap.xml?page=1",
        "/sitemap.xml?page=2",
        (tmp_path / "local.xml").as_uri(),
    ]
    server = serve(
        {
            "/sitemap.xml": index(*children),
            "/sitemap.xml?page=1": urlset(A),
            "/sitemap.xml?page=2": urlset(B),
        }
    )
    result = sitemap("parse", "-r", server.url + "sitemap.xml", status=1)
    assert result.stdout.split() == [A, B]
    assert "gone.xml" in result.stderr
    assert sorted(server.paths) == sorted(children[:4])
    assert "2 sitemaps" in sitemap("fetch", "-r", server.url, status=1).stderr
    assert names("127.0.0.1-sitemap") == ["sitemap-page-1.xml", "sitemap-page-2.xml", "sitemap.xml"]


def test_a_second_fetch_deletes_only_what_the_first_wrote(serve):
    children = ["/blog/sitemap.xml", "/sitemap-blog.xml", "/..%2F..%2Fout.xml"]
    server = serve({"/sitemap.xml": index(*children), "*": urlset(A), "/robots.txt": ""})
    fetched = fetch(server.url, recursive=True, output="maps")
    assert (fetched.file, fetched.folder, len(fetched.children)) == (
        Path("maps/sitemap.xml"),
        Path("maps"),
        3,
    )
    assert names() == ["maps"]
    assert {"sitemap-blog.xml", "sitemap-blog-2.xml"} < set(names("maps"))

    before = snapshot(write("maps", {"mine.xml": "mine"}))
    sitemap("fetch", server.url, "-r", "-o", "maps", status=1)
    server.routes["/sitemap.xml"] = html()
    sitemap("fetch", server.url + "sitemap.xml", "-r", "-o", "maps", "--force", status=1)
    assert snapshot("maps") == before
    server.routes["/sitemap.xml"] = index("/blog/sitemap.xml")
    sitemap("fetch", server.url, "-r", "-o", "maps", "--force")
    assert names("maps") == ["mine.xml", "sitemap-blog.xml", "sitemap.xml"]
    assert sitemap("parse", "-r", "maps").stdout.split() == [A]


def test_converting_an_index(serve):
    server = serve(
        {"/sitemap.xml": index("/a.xml", "/b.xml"), "/a.xml": urlset(A), "/b.xml": urlset(B)}
    )
    sitemap("fetch", server.url, "-f", "txt")
    assert Path("sitemap.txt").read_text().split() == [A, B]
    sitemap("fetch", server.url, "-f", "txt", "-r", "-o", "maps")
    assert names("maps") == ["a.txt", "b.txt", "sitemap.xml"]


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("example.com", "sitemap.xml"),
        (BASE + "a/Posts.xml.gz", "Posts.xml"),
        (BASE + ".bashrc", "bashrc.xml"),
        (BASE + "setup.py", "setup.xml"),
        (BASE + "nul.txt", "sitemap-nul.txt"),
    ],
)
def test_names_are_safe(url, name):
    assert output_filename(url) == name


def test_robots_may_name_an_index_and_its_child(serve):
    robots = "Sitemap: /sitemap.xml\nSitemap: /a.xml"
    sitemap(
        "fetch",
        serve({"/robots.txt": robots, "/sitemap.xml": index("/a.xml"), "/a.xml": urlset(A)}).url,
        "-o",
        "all.txt",
    )
    assert Path("all.txt").read_text().split() == [A]


def assert_reads_back(folder, pages):
    assert sorted(sitemap("parse", "-r", folder).stdout.split()) == sorted(pages)
    assert diff(None, folder).added == sorted(pages)
    assert sorted(sitemap("convert", folder, "-o", "-").stdout.split()) == sorted(pages)
    assert {one.code for one in check(folder)} <= {"relative-url", "nested-index"}


@pytest.mark.parametrize("flags", [(), ("-f", "txt"), ("-f", "rss")])
def test_what_was_fetched_can_be_read_back(serve, flags):
    server, other = serve({}), serve({"/sitemap.xml": urlset(BASE + "other")})
    children = [
        *("/?map=1", "/?map=2", "/s.php?a=1+b", "/s.php?a=1-b", "/A.xml", "/a.xml", "/a.xml.gz"),
        *(f"/{'long' * 60}{number}.xml" for number in (1, 2)),
    ]
    pages = [f"{BASE}{number}" for number in range(len(children))]
    moved = (301, {"Location": "/deep/index.xml"}, "")
    server.routes |= dict(zip(children, map(urlset, pages), strict=True)) | {
        "/robots.txt": "Sitemap: /sitemap.xml?key=secret\nSitemap: /second.xml",
        "/sitemap.xml?key=secret": index(
            *children, other.url + "sitemap.xml", "/moved", "/moved-too", "/deep/index.xml"
        ),
        "/moved": moved,
        "/moved-too": moved,
        "/deep/index.xml": index("a.xml"),
        "/deep/a.xml": BASE + "deep",
        "/second.xml": urlset(BASE + "second"),
    }
    sitemap("fetch", "-r", server.url, "-o", "maps", *flags)
    assert_reads_back("maps", [*pages, BASE + "other", BASE + "deep", BASE + "second"])


def test_a_lost_child_is_not_mistaken_for_another(serve):
    server = serve({"/sitemap.xml": index("/x/a.xml", "/a.xml"), "/a.xml": urlset(A)})
    arguments = ("fetch", "-r", server.url, "-o", "maps", "--force")
    sitemap(*arguments, status=1)
    result = sitemap("parse", "-r", "maps", status=1)
    assert result.stdout.split() == [A]
    assert "/x/a.xml: the fetch did not save it" in result.stderr

    server.routes["/x/a.xml"] = urlset(B)
    del server.routes["/a.xml"]
    sitemap(*arguments, status=1)
    assert_reads_back("maps", [A, B])  # The earlier copy stands in.


def test_a_folder_whose_manifest_has_only_names(serve):
    shutil.copytree(Path(__file__).parent / "fetched_format_1", "maps")
    assert_reads_back("maps", [f"{BASE}{number}" for number in range(6)])
    sitemap("fetch", "-r", serve({"/sitemap.xml": urlset(A)}).url, "-o", "maps", "--force")
    assert names("maps") == ["sitemap.xml"]


@pytest.mark.parametrize(
    ("routes", "cause"),
    [
        ({"/sitemap.xml": (503, {}, "")}, "sitemap.xml: HTTP 503"),
        ({"/sitemap.xml": (410, {}, "")}, "sitemap.xml: HTTP 410"),
        ({"/sitemap_index.xml": (403, {}, "")}, "sitemap_index.xml: HTTP 403"),
        ({"/robots.txt": (500, {}, "")}, "robots.txt: HTTP 500"),
        ({"/robots.txt": "Sitemap: /map.xml", "/map.xml": (401, {}, "")}, "map.xml: HTTP 401"),
        ({"/sitemap.xml": index("/gone.xml")}, "gone.xml: HTTP 404"),
        ({"*": html("Sign in")}, "found no sitemap"),
        ({"*": lambda request: None}, "cannot read"),
    ],
)
def test_only_a_404_is_a_first_deploy(serve, short_backoff, routes, cause):
    assert cause in sitemap("fetch", serve(routes).url, "-r", "--missing-ok", status=1).stderr


@pytest.mark.parametrize("format", ["xml", "txt", "rss", "atom", "html"])
def test_missing_ok_saves_what_is_there_or_an_empty_file(serve, format):
    server = serve({"/map.xml": urlset(A)})
    assert fetch(server.url + "map.xml", missing_ok=True, format=format).pages == 1
    empty = fetch(server.url + "other.xml", missing_ok=True, format=format)
    assert (empty.file, empty.urls, empty.pages) == (Path(f"sitemap.{format}"), [], 0)


def test_missing_ok_tells_a_sitemap_with_an_odd_name_from_a_folder(serve):
    folder = {"/docs": (301, {"Location": "/docs/"}, ""), "/docs/": html()}
    server = serve(folder | {"/map.php": urlset(A)})
    assert fetch(server.url + "map.php", missing_ok=True).pages == 1
    assert fetch(server.url + "docs", missing_ok=True).urls == []


def test_force_replaces_a_file_in_a_folder(serve):
    write("maps", {"sitemap.xml": "mine"})
    sitemap("fetch", serve({"/sitemap.xml": urlset(A)}).url, "-o", "maps/", "--force")
    assert Path("maps/sitemap.xml").read_text() == urlset(A)


@pytest.mark.parametrize("output", ["one.xml", "-"])
def test_two_sitemaps_do_not_fit_in_one_file(serve, output):
    robots = "Sitemap: /a.xml\nSitemap: /b.xml"
    server = serve({"/robots.txt": robots, "/a.xml": urlset(A), "/b.xml": urlset(B)})
    assert "-o FOLDER/" in sitemap("fetch", server.url, "-o", output, status=1).stderr
    assert names() == []


def test_a_recursive_fetch_cannot_be_printed(serve):
    url = serve({"/sitemap.xml": urlset(A)}).url
    assert "folder" in sitemap("fetch", url, "-r", "-o", "-", status=2).stderr


def test_an_index_with_a_lost_child_is_not_converted(serve):
    server = serve({"/sitemap.xml": index("/a.xml", "/gone.xml"), "/a.xml": urlset(A)})
    write(".", {"all.txt": "earlier"})
    assert "gone.xml" in sitemap("fetch", server.url, "-o", "all.txt", status=1).stderr
    assert Path("all.txt").read_text() == "earlier"


def test_a_lost_sitemap_that_robots_names_is_a_failure(serve):
    server = serve({"/robots.txt": "Sitemap: /a.xml\nSitemap: /gone.xml", "/a.xml": urlset(A)})
    assert "gone.xml" in sitemap("fetch", server.url, "-r", status=1).stderr
    assert "gone.xml" in sitemap("diff", server.url, server.url + "a.xml", status=1).stderr


def test_a_site_in_a_folder_has_the_sitemaps_in_that_folder(serve):
    robots = "Sitemap: /blog/map.xml\nSitemap: /docs/map.xml"
    server = serve({"/robots.txt": robots, "/blog/map.xml": urlset(A), "/docs/map.xml": urlset(B)})
    assert discover(server.url + "docs/") == [server.url + "docs/map.xml"]
    assert discover(server.url + "shop/") == [
        f"{server.url}{one}/map.xml" for one in ("blog", "docs")
    ]
    assert fetch(server.url + "shop/", missing_ok=True).urls == []


def test_the_sitemap_of_a_host_may_lie_on_another(serve):
    elsewhere = serve({"/map.xml": urlset(A)}).url + "map.xml"
    server = serve({"/robots.txt": f"Sitemap: {elsewhere}"})
    assert fetch(server.url, missing_ok=True).urls == [elsewhere]


@pytest.mark.parametrize("name", ["?sitemap=1", "map.gz"])
def test_no_other_sitemap_stands_in_for_the_one_that_was_named(serve, name):
    server = serve({"/sitemap.xml": urlset(A)})
    assert "404" in sitemap("fetch", server.url + name, status=1).stderr
    assert names() == []


def test_our_index_beside_a_themes_sitemap_is_fetched_too(serve, short_backoff):
    server = serve({})
    theme = '<meta name="generator" content="mkdocs-material">'
    write("site", {"index.html": html('<a href="a.pdf">A</a>', theme), "a.pdf": "%PDF"})
    sitemap("dir", "site", "--base-url", server.url)
    server.routes |= {f"/{path.name}": path.read_bytes() for path in Path("site").glob("*.xml")}
    fetch(server.url, recursive=True, output="maps")
    assert diff(None, "maps").added == [server.url, server.url + "a.pdf"]
    server.routes["/sitemap-index.xml"] = 503, {}, ""
    assert "503" in sitemap("diff", server.url, "site", status=1).stderr


def test_a_format_beats_the_extension_of_the_output(serve):
    sitemap("fetch", serve({"/sitemap.xml": urlset(A)}).url, "-o", "feed.txt", "-f", "rss")
    assert "<rss" in Path("feed.txt").read_text()


def test_only_force_removes_what_an_earlier_fetch_saved(serve):
    server = serve({"/a.xml": urlset(A), "/b.xml": urlset(B)})
    for name in ("a.xml", "b.xml"):
        fetch(server.url + name, recursive=True, output="maps")
    assert names("maps") == ["a.xml", "b.xml"]


def test_names_that_differ_only_in_case_do_not_share_a_file(serve):
    routes = {"/sitemap.xml": index("/A.xml", "/a.xml"), "/A.xml": urlset(A), "/a.xml": urlset(B)}
    fetch(serve(routes).url, recursive=True, output="maps")
    assert len({name.lower() for name in names("maps")}) == 3


def test_a_recursive_fetch_keeps_a_text_sitemap_as_text(serve):
    server = serve({"/sitemap.xml": index("/list"), "/list": A})
    fetch(server.url, recursive=True, output="maps.txt")
    assert names("maps.txt") == ["list.txt", "sitemap.xml"]


@posix_only
def test_a_symlink_that_was_named_is_written_through(serve):
    Path("link.xml").symlink_to(write(".", {"real.xml": "old"}) / "real.xml")
    fetch(serve({"/sitemap.xml": urlset(A)}).url, output="link.xml")
    assert Path("real.xml").read_text() == urlset(A)
