"""`redirects` as a command and a function, and what it asks of a live site."""

import json
import shutil
import sys
from itertools import pairwise
from pathlib import Path
from time import monotonic

import pytest

from moved import found, page, prose, site
from sitemap_ssg import Move, SettingsError, limits, redirects
from support import BASE, needs, run, sitemap, snapshot, urlset, write


@pytest.fixture
def moved():
    site("old", {"a/": page("A"), "gone/": page("Gone"), "kept/": page("Kept")})
    site("site", {"b/": page("A"), "kept/": page("Kept")})


def live(serve, pages, **more):
    """A preview on loopback, whose sitemap names the real host."""
    listed = urlset(BASE, *(BASE + path for path in pages))
    routes = {f"/{path}": text for path, text in pages.items()}
    return serve({"/sitemap.xml": listed} | routes | {f"/{k}.txt": v for k, v in more.items()})


def pages_asked(server):
    return [path for path in server.paths if not path.endswith((".xml", ".txt"))]


def test_what_is_printed(moved):
    before = snapshot(".")
    result = sitemap("redirects", "old", "site")
    assert result.stdout == f"from,to,by\n{BASE}a/,{BASE}b/,text\n"
    assert result.stderr.splitlines() == [
        f"warning: unpaired: {BASE}gone/",
        "2 lost URLs: 1 paired (1 by text), 1 unpaired",
    ]
    assert json.loads(sitemap("redirects", "old", "site", "--json").stdout) == {
        "moves": [{"from": BASE + "a/", "to": BASE + "b/", "by": "text"}],
        "unpaired": [BASE + "gone/"],
    }
    assert snapshot(".") == before


def test_the_library(moved):
    result = redirects("old", "site", allow_lost=["/gone/"])
    assert (result.moves, result.unpaired) == ([Move(BASE + "a/", BASE + "b/", "text")], [])
    assert result.render("netlify") == "/a/ /b/ 301\n"
    assert result.write("_redirects") == result.moves
    assert result.write("_redirects") == []
    with pytest.raises(SettingsError, match="'apache' is no format"):
        result.render("apache")


def test_diff_names_the_target_and_still_fails(moved):
    result = sitemap("diff", "old", "site", "--strict", status=1)
    assert f"a/  lost (it has no file or redirect); its page is now {BASE}b/\n" in result.stdout
    fates = json.loads(sitemap("diff", "old", "site", "--json").stdout)["fates"]
    assert [(one["fate"], one["to"]) for one in fates] == [("lost", BASE + "b/"), ("lost", None)]


def test_the_sitemaps_output_in_a_config_is_not_for_redirects(moved):
    write(".", {"sitemap.yml": "output: map.xml\nformat: xml"})
    assert sitemap("redirects", "old", "site").stdout.startswith("from,to")
    assert not Path("map.xml").exists()


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("old site/index.html", 2, "needs a built folder as NEW"),
        ("old site -f html", 2, "name the folder"),
        ("old site -o site", 2, "is a folder"),
        ("old site -o netlify.toml", 2, "no format of redirects"),
        ("old site -o vercel.json -f netlify", 2, "format vercel, and not netlify"),
        ("other.xml site", 1, "none of the old URLs"),
        ("other.xml site", 1, "compare a build for its old address"),
    ],
)
def test_wrong_arguments(moved, arguments, status, cause):
    write(".", {"other.xml": urlset("https://other.example/a/")})
    before = snapshot(".")
    assert cause in sitemap("redirects", *arguments.split(), status=status).stderr
    assert snapshot(".") == before


def test_only_the_lost_pages_are_fetched_within_robots_txt(serve):
    old = {"a/": page("A"), "b/": page("B"), "shut/": page("Shut"), "kept/": page("Kept")}
    times = []

    def timed(text):
        return lambda request: times.append(monotonic()) or text

    routes = {path: timed(text) for path, text in old.items()} | {"c.html": page("C")}
    server = live(serve, routes, robots="User-agent: *\nDisallow: /shut/\nCrawl-delay: 0.3")
    site("site", {f"x/{path}": old[path] for path in ("a/", "b/", "shut/")})
    site("site", {"kept/": page("Kept"), "c/": page("C")})
    assert found(server.url) == {
        "a/": ("x/a/", "text"),
        "b/": ("x/b/", "text"),
        "c.html": ("c/", "spelling"),
        "shut/": None,
    }
    assert pages_asked(server) == ["/a/", "/b/"]
    assert all(later - earlier > 0.1 for earlier, later in pairwise(times))


def test_a_page_that_stays_is_a_target_only_if_it_has_plainly_taken_the_text_in(serve):
    old = {f"{name}/": page(name) for name in ("merged", "half", "twin", "one", "two", "three")}
    half = " ".join(prose("half").split()[:85])
    site("site", {"one/": page("one", f"{prose('one')} {prose('merged')}")})
    site("site", {"two/": page("two", f"{prose('two')} {half}")})
    site("site", {"three/": page("three", f"{prose('twin')} {prose('three', 40)}")})
    expected = {"merged/": ("one/", "text"), "half/": None, "twin/": None}
    assert found(live(serve, old).url) == expected


def test_what_a_live_site_shows_in_place_of_a_page_is_not_its_text(serve):
    old = {
        "fallback/": page("Home"),
        "login/": (302, {"Location": "/b/"}, ""),
        "dead/": (404, {}, page("B")),
        "a/": (301, {"Location": "/a/index.html"}, ""),
    }
    server = live(serve, old)
    server.routes |= {"/b/": page("B"), "/a/index.html": page("A")}
    site("site", {"x/": page("A"), "y/": page("B")})
    assert found(server.url) == dict.fromkeys(old) | {"a/": ("x/", "text")}


def test_an_outage_fails_redirects_and_not_diff(serve, short_backoff):
    server = live(serve, {f"{name}/": (503, {}, "") for name in "abc"})
    site("site", {})
    assert "HTTP 503" in sitemap("redirects", server.url, "site", status=1).stderr
    assert "the lost pages were not read" in sitemap("diff", server.url, "site").stderr
    server.routes["/c/"] = page("C")
    assert found(server.url, site("site", {"x/": page("C")}))["c/"] == ("x/", "text")


def test_diff_fetches_a_few_lost_pages_and_not_many(serve, monkeypatch):
    server = live(serve, {"a/": page("A"), "b/": page("B")})
    assert f"now {BASE}x/" in sitemap("diff", server.url, site("site", {"x/": page("A")})).stdout
    server.seen.clear()
    monkeypatch.setattr(limits, "DIFF_REQUESTS", 1)
    assert "none was fetched" in sitemap("diff", server.url, "site").stderr
    assert pages_asked(server) == []


@needs("hugo")
def test_a_mkdocs_site_that_is_rebuilt_with_hugo(serve):
    names = [f"topic{number}" for number in range(5)]
    config = f"site_name: T\nsite_url: {BASE}\nuse_directory_urls: false"
    docs = {f"docs/{name}.md": f"# On {name}\n\n{prose(name)}" for name in ("index", *names)}
    run(
        sys.executable,
        "-m",
        "mkdocs",
        "build",
        "-q",
        cwd=write("old", docs | {"mkdocs.yml": config}),
    )
    layout = "<!DOCTYPE html><title>T</title><h1>{{ .Title }}</h1><main>{{ .Content }}</main>"
    project = {f"layouts/_default/{kind}.html": layout for kind in ("single", "list")}
    project["config.toml"] = f'baseURL = "{BASE}"\ndisableKinds = ["taxonomy", "term"]'
    for number, name in enumerate(names):
        project[f"content/learn/n{number}.md"] = f"---\ntitle: On {name}\n---\n{prose(name)}"
    run(shutil.which("hugo"), "--quiet", cwd=write("new", project))
    expected = {f"{name}.html": (f"learn/n{n}/", "text") for n, name in enumerate(names)}
    assert found("old/site", "new/public") == expected
    assert found(serve("old/site").url, "new/public") == expected


def test_a_redirect_of_the_live_site_is_not_followed_past_robots_txt(serve):
    site("site", {"b/": page("A")})
    server = live(
        serve, {"a": (301, {"Location": "/a/"}, "")}, robots="User-agent: *\nDisallow: /a/"
    )
    server.routes["/a/"] = page("A")
    assert redirects(server.url, "site").unpaired == [BASE + "a"]
    assert pages_asked(server) == ["/a"]


def test_no_rule_closes_a_circle_with_those_in_the_file():
    site("old", {"a/": page("A")})
    site("site", {"b/": page("A")})
    result = redirects("old", "site")
    write(".", {"_redirects": "/b/ /c/ 301!\n/c/ /d/ 301\n"})
    assert result.write("_redirects") == result.moves
    write(".", {"_redirects": "/b/ /c/ 301!\n/c/ /a/ 301\n"})
    with pytest.warns(UserWarning, match="circle"):
        assert result.write("_redirects") == []
