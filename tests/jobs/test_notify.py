"""IndexNow, against a mock on loopback."""

import json
from pathlib import Path
from time import sleep

import pytest

from mkdocs_project import MAP, build, project
from support import BASE, html, links, sitemap, snapshot, urlset, write

KEY = "0123-secret-key"


@pytest.fixture
def indexnow(serve, monkeypatch):
    monkeypatch.setenv("SITEMAP_INDEXNOW_KEY", KEY)
    server = serve({"/": ""})
    server.flags = "--indexnow-endpoint", server.url
    server.sent = lambda: [json.loads(body) for _, _, body in server.seen]
    return server


def test_only_changes_are_sent(indexnow):
    write(
        ".",
        {
            "old.xml": urlset(BASE + "same", BASE + "gone"),
            "new.xml": urlset(BASE + "same", BASE + "new"),
        },
    )
    assert sitemap("notify", "new.xml", "--dry-run", *indexnow.flags).stdout.split() == [
        BASE + "new",
        BASE + "same",
    ]
    sitemap("notify", "new.xml", "--since", "new.xml", *indexnow.flags)
    assert indexnow.sent() == []
    sitemap("notify", "new.xml", "--since", "old.xml", *indexnow.flags)
    assert indexnow.sent() == [
        {"host": "example.com", "key": KEY, "urlList": [BASE + "gone", BASE + "new"]}
    ]


def test_batches(indexnow):
    write(".", {"new.txt": "\n".join(f"{BASE}{n}" for n in range(10_001))})
    sitemap("notify", "new.txt", *indexnow.flags)
    assert [len(batch["urlList"]) for batch in indexnow.sent()] == [10_000, 1]


@pytest.mark.parametrize(
    ("answer", "status"),
    [(200, 0), (202, 0), (403, 1), (422, 1), (429, 1), (307, 1), ("no whole answer", 1)],
)
def test_the_services_real_answer(indexnow, answer, status):
    indexnow.routes["/"] = (
        (answer, {"Location": "/x"}, f"about {KEY}")
        if isinstance(answer, int)
        else lambda _: sleep(2)
    )
    write(".", {"new.xml": urlset(BASE)})
    result = sitemap("notify", "new.xml", "--timeout", "1", *indexnow.flags, status=status)
    assert str(answer) in result.stderr
    assert KEY not in result.output
    assert indexnow.paths == ["/"]


def test_ping_and_the_key_file(indexnow):
    flags = "dir", write("site", {"a.html": html()}), "--base-url", BASE + "docs", *indexnow.flags
    assert (
        KEY
        not in sitemap(*flags, "--indexnow-key-file", "--report", "r.json").output
        + Path("r.json").read_text()
    )
    assert Path(f"site/{KEY}.txt").read_text() == KEY
    assert indexnow.sent() == []
    write("site", {"b.html": html()})
    sitemap(*flags, "--ping")
    sitemap(*flags, "--ping")
    assert indexnow.sent() == [
        {
            "host": "example.com",
            "key": KEY,
            "keyLocation": f"{BASE}docs/{KEY}.txt",
            "urlList": [BASE + "docs/b.html"],
        }
    ]


def test_the_key_of_a_sitemap_in_a_subfolder_is_at_the_root(indexnow):
    flags = "dir", write("site", {"a.html": html()}), "--base-url", BASE + "docs", *indexnow.flags
    sitemap(*flags, "-o", "site/maps/sitemap.xml", "--ping", "--indexnow-key-file")
    assert list(Path("site").rglob(f"{KEY}.txt")) == [Path(f"site/{KEY}.txt")]
    [sent] = indexnow.sent()
    assert (sent["keyLocation"], sent["urlList"]) == (
        f"{BASE}docs/{KEY}.txt",
        [BASE + "docs/a.html"],
    )


def test_a_sitemap_in_a_subfolder_has_that_for_its_scope():
    def warns(*flags, name="sitemap.xml"):
        result = sitemap("dir", "site", "--base-url", BASE, "-o", f"site/maps/{name}", *flags)
        return f"a sitemap in {BASE}maps/ counts only" in result.stderr

    write("site", {"a.html": html(), "maps/b.html": html()})
    assert warns()
    assert not warns("--include", "maps/**")
    assert not warns("--update-robots")
    assert not warns()
    sitemap("check", "site", "--base-url", BASE, "--strict")
    assert not warns(name="sitemap.html")


def test_ping_with_no_key_does_no_work(indexnow, monkeypatch):
    monkeypatch.delenv("SITEMAP_INDEXNOW_KEY")
    message = sitemap("crawl", indexnow.url, "--ping", *indexnow.flags, status=2).stderr
    assert "gone" in message
    assert "SITEMAP_INDEXNOW_KEY" in message
    assert indexnow.seen == []


def test_a_url_outside_the_folder_of_the_key_is_left_out(indexnow):
    inside, others = BASE + "docs/a", "https://other.example/b"
    write(".", {"new.xml": urlset(inside, BASE + "docs-old/", others)})
    command = "notify", "new.xml", "--base-url", BASE + "docs", *indexnow.flags
    assert sitemap(*command, "--dry-run").stdout.split() == [inside, others]
    warning = f"warning: left out what is not below the key file in {BASE}docs/: {BASE}docs-old/"
    assert warning in sitemap(*command).stderr
    assert [one["urlList"] for one in indexnow.sent()] == [[inside], [others]]


def test_a_ping_leaves_it_out_too(indexnow):
    write(".", {"site/a.html": html(), "sitemap.yml": f"extra_urls: ['{BASE}shop/']"})
    result = sitemap("dir", "site", "--base-url", BASE + "docs", "--ping", *indexnow.flags)
    assert "warning: left out" in result.stderr
    assert [one["urlList"] for one in indexnow.sent()] == [[BASE + "docs/a.html"]]


def test_a_refused_host_does_not_stop_the_next(indexnow):
    indexnow.routes["/"] = lambda request: (403 if b"a.example" in request.body else 200, {}, "")
    write(".", {"new.xml": urlset("https://a.example/", "https://b.example/")})
    result = sitemap("notify", "new.xml", *indexnow.flags, status=1)
    assert "IndexNow took 1 of 2 URLs; a.example: HTTP 403" in result.stderr
    assert [one["host"] for one in indexnow.sent()] == ["a.example", "b.example"]


def test_a_plugin_with_no_key_builds_as_in_a_forks_pull_request(monkeypatch):
    project(plugins="[sitemap: {indexnow_key_file: true}]")
    monkeypatch.setenv("SITEMAP_INDEXNOW_KEY", "")
    assert "wrote no IndexNow key file" in build("--strict")
    assert Path(MAP).exists()
    assert list(Path("p/site").glob("*.txt")) == []
    monkeypatch.setenv("SITEMAP_INDEXNOW_KEY", "short")
    assert "must be 8 to 128" in build(status=1)


@pytest.mark.parametrize("folder", ["", "docs/"])
def test_a_first_deploy_announces_every_url(indexnow, serve, folder):
    neighbour = {"/robots.txt": "Sitemap: /sitemap.xml", "/sitemap.xml": urlset(BASE)}
    live, base = serve(neighbour if folder else {}), BASE + folder
    sitemap("dir", write("site", {"index.html": html(), "a.html": html()}), "--base-url", base)
    sitemap("fetch", live.url + folder, "-r", "-o", "previous", "--missing-ok")
    sitemap("diff", "previous", "site", "--strict")
    sitemap("notify", "site", "--since", "previous", *indexnow.flags)
    assert [one["urlList"] for one in indexnow.sent()] == [[base, base + "a.html"]]


def test_what_lies_beside_a_themes_flat_sitemap_is_not_sent_again(serve):
    theme = html(links("other.html"), '<meta name="generator" content="mkdocs-material-9">')
    live = serve(write("site", {"index.html": theme, "other.html": html()}))
    sitemap("dir", "site", "--base-url", live.url)
    assert Path("site/sitemap-extra.xml").exists()
    sitemap("fetch", live.url, "-r", "-o", "previous")
    assert sitemap("notify", "site", "--since", "previous", "--dry-run").stdout == ""


def test_a_ping_leaves_out_the_urls_of_another_sites_sitemap(indexnow):
    write(".", {"sitemap.xml": urlset("https://preview.example/draft", BASE + "a")})
    write(".", {"urls.txt": f"{BASE}a\n{BASE}b"})
    sitemap("build", "urls.txt", "--ping", *indexnow.flags)
    assert [sent["urlList"] for sent in indexnow.sent()] == [[BASE + "b"]]


def test_a_bad_key_stops_the_run_before_its_work(serve, monkeypatch):
    monkeypatch.setenv("SITEMAP_INDEXNOW_KEY", "short")
    server = serve({"/": html()})
    assert "SITEMAP_INDEXNOW_KEY" in sitemap(server.url, "--indexnow-key-file", status=2).stderr
    assert server.seen == []


def test_no_error_shows_the_name_of_the_key_file(indexnow, small_site):
    Path("site", f"{KEY}.txt").mkdir()
    result = sitemap("dir", "site", "--indexnow-key-file", "--report", "r.json", status=1)
    assert KEY not in result.output + Path("r.json").read_text()


def test_a_plugins_sitemap_takes_no_ping_and_no_state(indexnow, small_site):
    marked = urlset(BASE).replace("?>", "?><!-- Written by sitemap-ssg; plugin=mkdocs -->", 1)
    before = snapshot(write("site", {"sitemap.xml": marked}))
    for flags in (["--ping", *indexnow.flags], ["--state", "state.txt"]):
        assert "the plugin's options" in sitemap("dir", "site", *flags, status=2).stderr
    assert (snapshot("."), indexnow.sent()) == (before, [])
