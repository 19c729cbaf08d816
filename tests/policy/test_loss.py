"""The guard against losing most of a sitemap."""

import json
import shutil
from pathlib import Path

import pytest

from samples import NOT_FOUND, fan, moved, prose, refresh
from support import (
    BASE,
    NOINDEX,
    canonical,
    html,
    links,
    pages,
    paths,
    sitemap,
    snapshot,
    urlset,
    write,
)

NAMES = [f"{number}.html" for number in range(30)]


def test_a_half_built_site_does_not_replace_its_sitemap():
    listed = urlset(BASE, *(BASE + name for name in NAMES))
    before = snapshot(write("site", pages("index.html") | {"sitemap.xml": listed}))
    assert "30 of the previous sitemap's 31" in sitemap("dir", "site", status=1).stderr
    assert snapshot("site") == before
    sitemap("dir", "site", "--force", "--report", "report.json")
    assert paths("site/sitemap.xml") == [""]
    assert len(json.loads(Path("report.json").read_text())["changes"]["removed"]) == 30


@pytest.mark.parametrize("format", ["xml", "txt", "html", "rss", "atom"])
@pytest.mark.parametrize(("total", "lost", "status"), [(9, 5, 1), (10, 5, 0), (5, 4, 0)])
def test_over_half_and_at_least_five_in_every_format(format, total, lost, status):
    write("site", pages(*NAMES[:total]) | {"CNAME": "example.com"})
    sitemap("dir", "site", "-f", format)
    for name in NAMES[:lost]:
        Path("site", name).unlink()
    sitemap("dir", "site", "-f", format, status=status)


@pytest.fixture(params=["/", "/docs/"])
def base(request):
    return "https://example.com" + request.param


def rebuild(base, files, *flags, first=None, first_flags=(), status=0):
    """Publish a site. Then change all but its home page to `files`, and ask the gate and `dir`."""
    write("site", first or pages("index.html", *(f"old/{name}" for name in NAMES)))
    sitemap("dir", "site", "--base-url", base, *first_flags)
    shutil.copytree("site", "live")
    shutil.rmtree("site/old", ignore_errors=True)
    before = snapshot(write("site", files))
    flags = "--base-url", base, *flags
    sitemap("diff", "live/sitemap.xml", "site", "--strict", *flags, status=status)
    said = sitemap("dir", "site", *flags, status=status).stderr
    if status:
        assert "pass --force" in said
        assert snapshot("site") == before
    for old in ("live", "live/sitemap.xml"):
        sitemap("diff", old, "site", "--strict", *flags, status=status)
    return said


def old(page):
    return {f"old/{name}": page(name) for name in NAMES}


NEW = pages(*(f"new/{name}" for name in NAMES))
BAD_BUILDS = {
    "empty": lambda path: old(lambda name: ""),
    "noindex": lambda path: old(lambda name: html(head=NOINDEX)),
    "blocked": lambda path: old(html) | {"robots.txt": f"User-agent: *\nDisallow: {path}old/"},
    "twins": lambda path: old(lambda name: prose("Back soon.")),
    "canonical": lambda path: NEW | old(lambda name: html(head=canonical(f"../new/{name}"))),
    "to home": lambda path: {"_redirects": f"{path}old/* {path} 301"},
    "to one page": lambda path: (
        NEW | {"_redirects": f"{path}old/* {path}new/0.html?from=:splat 301"}
    ),
    "temporary": lambda path: NEW | {"_redirects": f"{path}old/* {path}new/:splat 302"},
    "waiting stubs": lambda path: NEW | old(lambda name: html(head=refresh(f"5;../new/{name}"))),
    "to nothing": lambda path: {"_redirects": f"{path}old/* {path}new/:splat 301"},
    "catch-all": lambda path: {"_redirects": f"{path}* {path}index.html 200"},
    "server": lambda path: {"_worker.js": ""},
}


@pytest.mark.parametrize("kind", BAD_BUILDS)
def test_a_page_counts_whatever_its_reason(base, kind):
    rebuild(base, BAD_BUILDS[kind](base.removeprefix(BASE[:-1])), status=1)


ORDINARY_BUILDS = {
    "rule": lambda path: NEW | {"_redirects": f"{path}old/* {path}new/:splat"},
    "stubs": lambda path: NEW | old(lambda name: html(head=refresh(f"0;../new/{name}"))),
    "another site": lambda path: {"_redirects": f"{path}old/* https://b.example/:splat 308"},
    "410": lambda path: {"_redirects": f"{path}old/* {path} 410"},
    "rewrite": lambda path: {"_redirects": f"{path}old/* {path}index.html 200"},
}


@pytest.mark.parametrize("kind", ORDINARY_BUILDS)
def test_a_section_that_moved_or_was_retired_needs_no_force(base, kind):
    said = rebuild(base, ORDINARY_BUILDS[kind](base.removeprefix(BASE[:-1])))
    assert "30 removed" in said
    assert "warning" not in said


@pytest.mark.parametrize(
    ("flags", "fate"),
    [
        (["--exclude", "old/"], "hidden"),
        (["--exclude-regex", r"\d"], "hidden"),
        (["--include", "/index.html"], "hidden"),
        (["--max-depth", "1"], "hidden"),
        (["--max-urls", "1"], "hidden"),
        (["--url-style", "clean"], "served"),
        (["--url-style", "slash"], "served"),
    ],
    ids=str,
)
def test_a_new_setting_needs_no_force(base, flags, fate):
    said = rebuild(base, old(html), *flags)
    assert f"Removed 30 {fate}\n" in said
    assert "warning" not in said


def test_a_setting_excuses_a_page_that_has_another_reason_first(base):
    assert "30 hidden" in rebuild(base, old(lambda name: ""), "--exclude", "old/")


@pytest.mark.parametrize(("files", "fate"), [({}, "retired"), (old(lambda name: ""), "hidden")])
def test_allow_lost_needs_no_force(base, files, fate):
    assert f"Removed 30 {fate}\n" in rebuild(base, files, "--allow-lost", "/old/")


def test_front_matter_needs_no_force(base):
    texts = {name: f"The page {name} tells of leaf number {name} and its flush." for name in NAMES}
    built = old(lambda name: prose(texts[name]))
    sources = {name.replace("html", "md"): text for name, text in texts.items()}
    write("docs/old", {name: f"---\nsitemap: false\n---\n{text}" for name, text in sources.items()})
    first = built | pages("index.html")
    assert "30 opt-out" in rebuild(base, built, "--sources", "docs", first=first)


def test_a_new_version_under_mike_needs_no_force(base):
    def deployed(*versions):
        listed = [{"version": one, "aliases": []} for one in versions]
        root = {
            "versions.json": json.dumps(listed),
            "index.html": html(head=refresh(f"0;{versions[0]}/")),
        }
        return root | {
            f"{one}/{name}": html() for one in versions for name in ("index.html", *NAMES)
        }

    assert "Removed 31 hidden" in rebuild(base, deployed("2.0", "1.0"), first=deployed("1.0"))


def test_a_deleted_tag_is_only_a_note(base):
    first = pages("index.html", "old/tags/tea/index.html")
    said = rebuild(base, {}, first=first)
    assert f"note: pages of tags, categories or pagination are gone: {base}old/tags/tea/" in said
    assert "warning" not in said


@pytest.mark.parametrize(
    "flags", [["--exclude-regex", r"\d"], ["--base-url", "https://b.example/"]]
)
def test_deleted_pages_that_are_no_longer_ours_to_list_need_no_force(flags):
    sitemap("dir", write("site", pages("index.html", *NAMES) | {"CNAME": "example.com"}))
    for name in NAMES:
        Path("site", name).unlink()
    sitemap("dir", "site", *flags)
    assert len(paths("site/sitemap.xml")) == 1


def test_a_generators_sitemap_may_list_pages_that_we_leave_out():
    hidden = {name: html(head=NOINDEX) for name in NAMES}
    theirs = urlset(BASE, *(BASE + name for name in NAMES))
    write("site", pages("index.html") | hidden | {"sitemap.xml": theirs})
    assert "Removed 30 hidden" in sitemap("dir", "site").stderr


def test_a_crawl_that_finds_no_links_does_not_replace_anothers_sitemap(serve):
    server = serve(fan(6) | {"/": html("No links tonight")})
    write(".", {"sitemap.xml": urlset(*(server.url + path[1:] for path in server.routes))})
    assert "(6 hidden)" in sitemap(server.url, status=1).stderr


@pytest.mark.parametrize("output", ["sitemap.xml", "sitemap.html"])
def test_a_crawl_that_finds_no_links_is_stopped(serve, output):
    server = serve(fan(6))
    sitemap(server.url, "-o", output)
    server.routes["/"] = html("No links tonight")
    assert "(6 hidden)" in sitemap(server.url, "-o", output, status=1).stderr


@pytest.mark.parametrize(
    "answer",
    [
        lambda request: (200, {"Content-Type": "text/plain"}, "Database error"),
        lambda request: moved(f"/login?next={request.path}", 302),
        lambda request: moved(f"/login?next={request.path}", 301),
        lambda request: (200, {"X-Robots-Tag": "noindex"}, html()),
        lambda request: moved("/"),
        lambda request: NOT_FOUND,
    ],
    ids=["text", "login", "login-301", "noindex", "home", "404"],
)
@pytest.mark.parametrize("folder", ["", "/docs"])
def test_a_bad_night_replaces_nothing_and_sends_no_ping(serve, monkeypatch, answer, folder):
    monkeypatch.setenv("SITEMAP_INDEXNOW_KEY", "0123456789")
    routes = {folder + path: page for path, page in fan(40).items()}
    routes |= {"/": routes[folder + "/"], "/login": html()}
    server, indexnow = serve(dict(routes)), serve({"/": ""})
    start = server.url[:-1] + folder + "/"
    command = start, "--state", "state.txt", "--ping", "--indexnow-endpoint", indexnow.url
    sitemap(*command)
    before = snapshot(".")
    server.routes |= {f"{folder}/p{number}": answer for number in range(40)}
    assert "40 of the previous sitemap's 41" in sitemap(*command, status=1).stderr
    server.routes = routes
    sitemap(*command)
    assert snapshot(".") == before
    assert len(indexnow.seen) == 1


def test_a_crawl_into_an_empty_folder_is_held_to_the_copy_that_the_site_serves(serve):
    server = serve(fan(6))
    sitemap(server.url, "-o", "first.xml")
    server.routes |= {f"/p{number}": html(head=NOINDEX) for number in range(6)}
    server.routes["/sitemap.xml"] = Path("first.xml").read_bytes()
    assert "(6 hidden)" in sitemap(server.url, "-o", "second.xml", status=1).stderr


@pytest.mark.parametrize(
    "flags", [["--exclude", "p*"], ["-u", "1"], ["--max-requests", "2"], ["--url-style", "slash"]]
)
def test_a_new_setting_of_a_crawl_needs_no_force(serve, flags):
    server = serve(fan(8))
    sitemap(server.url)
    assert "warning" not in sitemap(server.url, *flags).stderr


def test_a_crawled_section_that_moved_needs_no_force(serve):
    server = serve(fan(8))
    sitemap(server.url)
    new = [f"/new/{number}" for number in range(8)]
    server.routes |= pages(*new) | {f"/p{number}": moved(path) for number, path in enumerate(new)}
    server.routes["/"] = html(links(*new))
    assert "Removed 8 redirected" in sitemap(server.url).stderr


def test_a_generators_urls_that_the_settings_exclude_need_no_force():
    theirs = urlset(BASE, *(f"{BASE}old/{name}" for name in NAMES))
    write("site", pages("index.html") | {"sitemap.xml": theirs})
    sitemap("dir", "site", "--exclude", "old/")
    assert paths("site/sitemap.xml") == [""]


def test_a_generators_urls_that_robots_txt_blocks_need_no_force():
    theirs = urlset(BASE, *(f"{BASE}old/{name}" for name in NAMES))
    robots = "User-agent: *\nDisallow: /old/"
    sitemap(
        "dir", write("site", pages("index.html") | {"sitemap.xml": theirs, "robots.txt": robots})
    )
    assert paths("site/sitemap.xml") == [""]


def test_a_run_with_orphans_does_not_excuse_a_bad_build():
    rebuild(BASE, old(lambda name: html(head=NOINDEX)), first_flags=["--orphans"], status=1)


def test_redirects_to_one_page_count_though_other_urls_only_changed_their_spelling():
    kept = pages("index.html", *(f"{number}.html" for number in range(8)))
    sitemap(
        "dir",
        write("site", kept | pages(*(f"old/{name}" for name in NAMES[:6]))),
        "--base-url",
        BASE,
    )
    shutil.rmtree("site/old")
    write("site", {"_redirects": "/old/* /0.html 301"})
    sitemap("dir", "site", "--url-style", "bare", "--report", "report.json")
    assert len(json.loads(Path("report.json").read_text())["changes"]["losses"]) == 6


@pytest.mark.parametrize("flag", ["--force", "--no-lastmod"])
def test_a_crawl_of_pages_that_only_echo_their_address_can_be_let_through(serve, flag):
    server = serve(fan(6))
    sitemap(server.url, "--state", "state.txt")
    server.routes |= {f"/p{number}": html(f"We are mending /p{number}") for number in range(6)}
    assert "maintenance" in sitemap(server.url, "--state", "state.txt", status=1).stderr
    sitemap(server.url, "--state", "state.txt", flag)
    assert len(paths("sitemap.xml")) == 7


def test_pages_that_a_crawl_finds_hidden_do_not_count_against_anothers_sitemap(serve):
    server = serve(fan(6) | {f"/p{number}": html(head=NOINDEX) for number in range(6)})
    write(".", {"sitemap.xml": urlset(*(server.url + path[1:] for path in server.routes))})
    assert "Removed 6 hidden" in sitemap(server.url).stderr


def test_a_deleted_page_is_no_loss_to_a_generators_sitemap_if_a_server_may_answer():
    write("live", {"sitemap.xml": urlset(BASE, *(BASE + name for name in NAMES))})
    write("site", pages("index.html") | {"_worker.js": ""})
    sitemap("diff", "live/sitemap.xml", "site", "--strict", "--base-url", BASE)


def test_a_glob_for_the_file_excuses_a_url_of_another_spelling():
    flags = "--url-style", "bare"
    said = rebuild(BASE, old(lambda name: ""), *flags, "--exclude", "old/*.html", first_flags=flags)
    assert "Removed 30 hidden" in said


def test_the_report_of_a_stopped_run_names_each_loss_once():
    sitemap("dir", write("site", pages("index.html", *NAMES[:6])), "--base-url", BASE)
    Path("site/0.html").unlink()
    write("site", {name: html(head=NOINDEX) for name in NAMES[1:6]})
    sitemap("dir", "site", "--base-url", BASE, "--report", "report.json", status=1)
    findings = json.loads(Path("report.json").read_text())["findings"]
    named = [page["url"] for finding in findings for page in finding["pages"]]
    assert sorted(named) == [BASE + name for name in NAMES[:6]]
