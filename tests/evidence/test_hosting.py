"""Web hosts' files: for each rule, a path that it covers and one that only looks alike."""

import json
import os
import time
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitemap_ssg import limits
from sitemap_ssg.base.log import Log
from sitemap_ssg.evidence.hosting.detect import production_url, read_hosting
from sitemap_ssg.model.hosting import Hosting, Redirect

NOINDEX = [("x-robots-tag", "noindex")]
HOSTS = ["netlify", "cloudflare", "vercel", "firebase", "gitlab"]


@pytest.fixture(autouse=True)
def _no_build_variables(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("NETLIFY", "VERCEL", "CF_PAGES", "CI_", "READTHEDOCS", "URL")):
            monkeypatch.delenv(name)


def read(files, named=None, base="https://example.com/", built="out"):
    Path(built).mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        text = json.dumps(content) if isinstance(content, dict) else content
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    log = Log()
    return read_hosting(Path(built), list(Path(built).parents), base, named, log), log


def config(host, **settings):
    if host == "vercel":
        return {"vercel.json": settings}
    return {"firebase.json": {"hosting": {"public": "out", **settings}}}


def robots(source, value="noindex", **more):
    return {"source": source, "headers": [{"key": "X-Robots-Tag", "value": value}], **more}


def test_no_host():
    hosting, log = read({})
    assert (hosting, log.notes, log.warnings) == (Hosting(), [], [])
    assert hosting.spelling("/b.html", "/b/") == "/b/"
    assert (hosting.redirect("/"), hosting.rewrite("/"), hosting.headers("/")) == (None, None, [])


@pytest.mark.parametrize(
    ("host", "clean", "slash", "served"),
    [
        ("netlify", None, None, "/b.html /b /b /a/ /a/ /a/index.html"),
        ("cloudflare", None, None, "/b /b /b /a/ /a/ /a/"),
        ("gitlab", None, None, "/b.html /b /b/ /a/ /a/ /a/index.html"),
        ("vercel", None, None, "/b.html /b.html /b.html /a /a/ /a/index.html"),
        ("vercel", True, None, "/b /b /b/ /a /a/ /a"),
        ("vercel", True, False, "/b /b /b /a /a /a"),
        ("vercel", True, True, "/b/ /b/ /b/ /a/ /a/ /a/"),
        ("vercel", None, False, "/b.html /b.html /b.html /a /a /a/index.html"),
        ("firebase", None, None, "/b.html /b.html /b.html /a/ /a/ /a/index.html"),
        ("firebase", True, None, "/b /b /b /a /a/ /a"),
        ("firebase", True, False, "/b /b /b /a /a /a"),
        ("firebase", True, True, "/b/ /b/ /b/ /a/ /a/ /a/"),
    ],
)
def test_spellings(host, clean, slash, served):
    hosting, _ = read(config(host, cleanUrls=clean, trailingSlash=slash), host)
    asked = [("/b.html", path) for path in ("/b.html", "/b", "/b/")]
    asked += [("/a/", path) for path in ("/a", "/a/", "/a/index.html")]
    assert [hosting.spelling(*pair) for pair in asked] == served.split()
    assert hosting.spelling("/", "/") == "/"
    assert hosting.spelling("/", "/index.html") in ("/", "/index.html")
    assert hosting.spelling("/b.html", "/services/b") == "/services/b"


SLASHED = config("vercel", cleanUrls=True, trailingSlash=True)
DROPPED = "[assets]\ndirectory = 'out'\nhtml_handling = 'drop-trailing-slash'"


@pytest.mark.parametrize(
    ("files", "file", "path", "served"),
    [
        (SLASHED, "/v1.2/", "/v1.2/", "/v1.2"),
        (SLASHED, "/v1.2.html", "/v1.2.html", "/v1.2"),
        (SLASHED, "/v1.2/a/", "/v1.2/a", "/v1.2/a/"),
        (SLASHED, "/v1.2-rc/", "/v1.2-rc/", "/v1.2-rc/"),
        ({"vercel.json": {}, "next.config.js": ""}, "/b.html", "/b", "/b"),
        ({"vercel.json": "{"}, "/b.html", "/b", "/b"),
        ({"netlify.toml": "build.processing.html.pretty_urls = false"}, "/a/", "/a", "/a"),
        ({"wrangler.toml": DROPPED}, "/a/", "/a/", "/a"),
        ({".gitlab-ci.yml": "pages:", "out/b.html": "", "out/b/x": ""}, "/b.html", "/b", "/b.html"),
        ({"out/_redirects": ""}, "/a/", "/a", "/a"),
    ],
)
def test_special_spellings(files, file, path, served):
    assert read(files)[0].spelling(file, path) == served


@pytest.mark.parametrize(
    ("host", "text", "path", "target", "alike"),
    [
        ("netlify", "/old/ /new/ 301!", "/old", "/new/", "/older/"),
        ("netlify", "/old /new 302!", "/old/", "/new", "/Old"),
        ("netlify", "/a/* /b/:splat 301!", "/a/x/y/", "/b/x/y/", "/ab/x"),
        ("netlify", "/a/* /b/:splat 301!", "/a", "/b/", "/x/a/"),
        ("netlify", "/:y/:m/p /p/:y-:m 301!", "/24/01/p/", "/p/24-01", "/24/p"),
        ("netlify", "/a.b /c 301!", "/a.b", "/c", "/axb"),
        ("netlify", "/caf%C3%A9 /c 301!\n/thé /c 301!", "/caf%C3%A9/", "/c", "/th%C3%A9"),
        ("cloudflare", "/café /c\n/th%c3%a9 /c", "/caf%C3%A9", "/c", "/th%C3%A9"),
        ("netlify", "/a /404.html 410!\n/b /404.html 404", "/a", "", "/b"),
        ("netlify", "/a /x 301!\n/b /x 301", "/a", "/x", "/b"),
        ("netlify", "/a/k /k 200\n/a/* /x 301!", "/a/b", "/x", "/a/k"),
        ("netlify", "/a/k 200\n/a/* /x 301!", "/a/b", "/x", "/a/k"),
        ("netlify", "/a/* /1 301!\n/a/b /2 301!", "/a/b", "/1", "/b"),
        ("netlify", "/* /de 302! Language=de\n/a /x 301!", "/a", "/x", "/b"),
        ("netlify", "/b id=:id /x 301!\n/a /x?y=1#z 301! # why", "/a", "/x?y=1#z", "/b"),
        ("netlify", "https://example.com/a /x 301!\nhttps://b.org/* /x 301!", "/a", "/x", "/b"),
        ("netlify", "http://example.com/* https://example.com/ 301!\n/a /x 301!", "/a", "/x", "/"),
        ("netlify", "/a /a/ 301!", "/a/", "/a/", "/b"),
        ("cloudflare", "/old/ /new/", "/old/", "/new/", "/old"),
        ("cloudflare", "/a/*.html /b/:splat 308", "/a/x/y.html", "/b/x/y", "/a/x"),
        ("cloudflare", "/a /x\n/b /x 301!", "/a", "/x", "/b"),
        ("cloudflare", "/:p/:p /x\n/a?q=1 /x", "/a", "/x", "/b/b"),
        ("cloudflare", "/a /x\n/b /x 404", "/a", "/x", "/b"),
        ("cloudflare", "/a /x\nhttps://example.com/b /x", "/a", "/x", "/b"),
        ("cloudflare", "".join(f"/{n}/* /x\n" for n in range(101)), "/99/", "/x", "/100/"),
    ],
    ids=lambda value: value[:30],
)
def test_redirects_file(host, text, path, target, alike):
    hosting, log = read({"out/_redirects": text}, host)
    assert (hosting.redirect(path).target, hosting.redirect(path).is_sure) == (target, True)
    assert hosting.redirect(alike) is None
    assert log.warnings == []


def test_gitlab_redirects_only_where_no_file_is():
    text = "/p/old/*/file /p/new/:splat/file\n/p/a /x 301!"
    hosting, _ = read({"out/_redirects": text}, "gitlab", "https://me.gitlab.io/p/")
    assert hosting.redirect("/p/old/a/b/file") is None
    assert hosting.redirect("/p/old/a/b/file", has_file=False).target == "/p/new/a/b/file"
    assert hosting.redirect("/p/a", has_file=False) is None


def test_an_unknown_host_is_sure_only_of_what_all_do():
    files = {"out/_redirects": "\n/old/ /new/\n/api/* /f/:splat 200\n/* /404.html 404"}
    hosting, log = read(files | {"out/_headers": "/in/*\n  X-Robots-Tag: noindex"})
    assert hosting.redirect("/old/") == Redirect("/new/", "_redirects:2", False, 302)
    assert hosting.redirect("/old/", has_file=False) == Redirect("/new/", "_redirects:2", True, 301)
    assert hosting.redirect("/other", has_file=False) is None
    assert (hosting.rewrite("/api/a"), hosting.headers("/in/a")) == ("/f/a", NOINDEX)
    assert (hosting.name, log.notes, log.warnings) == ("", [], [])


def test_netlify_toml_comes_after_the_plain_files():
    toml = """redirects = [
        {from = "/a", to = "/second", force = true},
        {from = "/b", to = "/x", force = true},
        {from = "/c", to = "/x"},
        {from = "/d", to = "/x", force = true, conditions = {Country = ["NZ"]}},
        {from = "/e", to = "/x", force = true, query = {id = ":id"}},
    ]
    headers = [{for = "/in/*", values = {X-Robots-Tag = "noindex", Age = "1"}}]"""
    hosting, _ = read({"netlify.toml": toml, "out/_redirects": "/a /first 301!"})
    assert hosting.redirect("/a").target == "/first"
    assert hosting.redirect("/b") == Redirect("/x", "netlify.toml:redirects[1]", True, 301)
    assert [hosting.redirect(path) for path in ("/c", "/d", "/e")] == [None, None, None]
    assert (hosting.headers("/in/"), hosting.headers("/inn/")) == (NOINDEX, [])


@pytest.mark.parametrize(
    ("host", "source", "destination", "path", "target", "alike"),
    [
        ("vercel", "/old", "/new", "/old", "/new", "/old/"),
        ("vercel", "/old/:path*", "/new/:path*", "/old/a/b", "/new/a/b", "/older/a"),
        ("vercel", "/old/:path*", "/new", "/old", "/new", "/old/a/"),
        ("vercel", "/old/:path+", "/new", "/old/a", "/new", "/old"),
        ("vercel", "/a/:b?", "https://b.org:8080/", "/a", "https://b.org:8080/", "/a/b/c"),
        ("vercel", "/a/(.*)", "/b/$1", "/a/x/", "/b/x/", "/a"),
        ("vercel", r"/p/:id(\d{1,})", "/q/:id?a=1", "/p/12", "/q/12?a=1", "/p/1a"),
        ("vercel", "/:l(en|fr)/:p.html", "/:p", "/fr/a.html", "/a", "/de/a.html"),
        ("vercel", "/:path((?!uk/).*)", "/uk/:path*", "/a/b", "/uk/a/b", "/uk/a"),
        ("vercel", r"/a\(b\)", "/c", "/a(b)", "/c", "/ab"),
        ("firebase", "old", "/new", "/old", "/new", "/old/a"),
        ("firebase", "/a{,/**}", "/b", "/a", "/b", "/ab"),
        ("firebase", "/a{,/**}", "/b", "/a/x/y/", "/b", "/b/a/x"),
        ("firebase", "/a/*", "/b", "/a/x", "/b", "/a/x/y"),
        ("firebase", "**/*.@(php|asp)", "/b", "/x/y.asp", "/b", "/x/y.aspx"),
        ("firebase", "/v[0-9]/?", "/b", "/v1/a", "/b", "/vx/a"),
        ("firebase", "/blog/:post*", "/b/:post", "/blog/a/b", "/b/a/b", "/blogs/a"),
        ("firebase", "!/keep/**", "/b", "/a", "/b", "/keep/a"),
        ("firebase", "/d/!(v2|v3)/**", "/b", "/d/v22/a", "/b", "/d/v2/a"),
        ("regex", r"^/u/(\d+)/(?P<tab>\w+)$", "/:tab/:1", "/u/7/me", "/me/7", "/u/x/me"),
        ("regex", "/a/.+", "/b", "/a/x", "/b", "/x/a/x"),
    ],
)
def test_json_redirects(host, source, destination, path, target, alike):
    rule = {"regex" if host == "regex" else "source": source, "destination": destination}
    hosting, log = read(config(host, redirects=[rule]))
    assert (log.notes, log.warnings) == ([], [])
    assert (hosting.redirect(path).target, hosting.redirect(path).is_sure) == (target, True)
    assert hosting.redirect(alike) is None


@pytest.mark.parametrize("key", ["has", "missing"])
def test_a_condition_is_not_applied(key):
    rule = robots("/(.*)", destination="/x") | {key: [{"type": "cookie", "key": "a"}]}
    hosting, _ = read(config("vercel", redirects=[rule], headers=[rule]))
    assert (hosting.redirect("/a"), hosting.headers("/a")) == (None, [])


@pytest.mark.parametrize(
    ("host", "catch_all"),
    [
        *(("vercel", each) for each in ("/(.*)", "/:path*", "/((?!api/|.*\\..*).*)")),
        *(("firebase", each) for each in ("**", "/**", "!/api/**", "/!(api)/**")),
    ],
)
def test_rewrites(host, catch_all):
    rewrites = [
        {"source": "/services/:name", "destination": "/:name.html"},
        {"source": "/run", "function": "f"},
        {"source": catch_all, "destination": "/index.html"},
    ]
    hosting, log = read(config(host, rewrites=rewrites))
    paths = ("/services/audit", "/run", "/a/b")
    assert [hosting.rewrite(path) for path in paths] == ["/audit.html", "/run", None]
    assert (hosting.redirect("/services/audit"), log.notes) == (None, [])


def test_a_catch_all_of_the_base_folder_and_functions():
    files = {"out/_redirects": "/docs/* /docs/ 200"}
    assert read(files, "netlify", "https://example.com/docs/")[0].rewrite("/docs/a") is None
    hosting, _ = read({"out/_routes.json": {"include": ["/app/*"], "exclude": ["/app/s/*"]}})
    assert (hosting.rewrite("/app/a"), hosting.rewrite("/app/s/a")) == ("/app/a", None)


@pytest.mark.parametrize(
    ("host", "text", "path", "alike"),
    [
        ("netlify", "/in/*\n  X-Robots-Tag: noindex\n  Age: 1", "/in/a/b", "/inner/"),
        ("netlify", "/*.pdf\n\tx-robots-tag:noindex", "/a/b.pdf", "/a/pdf"),
        ("netlify", "/a\n  X-Robots-Tag: noindex\n/b\n  Age: 1", "/a/", "/b"),
        ("netlify", "/a\n X-Robots-Tag: noindex\n/b\n Age: 1\nc/*\n Link: <x>", "/a", "/b"),
        ("cloudflare", "/*\n  X-Robots-Tag: noindex\n/p/*\n  ! X-Robots-Tag", "/a", "/p/a"),
        (None, "/*\n  X-Robots-Tag: noindex\n/p/*\n  ! X-Robots-Tag", "/a", "/p/a"),
        ("cloudflare", "https://example.com/a\n X-Robots-Tag: noindex", "/a", "/b"),
    ],
)
def test_headers_file(host, text, path, alike):
    hosting, _ = read({"out/_headers": text}, host)
    assert (hosting.headers(path), hosting.headers(alike)) == (NOINDEX, [])


@pytest.mark.parametrize(
    ("base", "sent"),
    [("example.com", []), ("www.example.com", []), ("me.pages.dev", NOINDEX)],
)
def test_the_noindex_of_the_hosts_own_domain(base, sent):
    files = {"out/_headers": "https://:project.pages.dev/*\n  X-Robots-Tag: noindex"}
    assert read(files, "cloudflare", f"https://{base}/")[0].headers("/a") == sent


def test_a_later_json_header_replaces_an_earlier_one_even_if_not_understood():
    rules = [robots("/(.*)"), robots("/p/(.*)", "all"), robots(r"/q/(\bx)", "all")]
    hosting, log = read(config("vercel", headers=rules))
    sent = [hosting.headers(path) for path in ("/a", "/p/a", "/q/a")]
    assert sent == [NOINDEX, [("x-robots-tag", "all")], []]
    assert "vercel.json:headers[2]" in log.notes[0]


def test_a_null_header_is_not_the_directive_none():
    assert read(config("vercel", headers=[robots("/a", None)]))[0].headers("/a") == []


def test_a_rewrite_that_is_not_understood_casts_doubt_where_it_might_reach():
    text = "/a/*/x /y 200\n/b/*/x /y 301!\n/* /z 301!"
    hosting, log = read({"out/_redirects": text})
    assert [hosting.redirect(path).is_sure for path in ("/a/b", "/b/b", "/c")] == [0, 1, 1]
    assert "_redirects:1 '/a/*/x'" in log.notes[0]


SITES = {"hosting": [{"public": "other", "cleanUrls": True}, {"public": "./out/"}]}


@pytest.mark.parametrize(
    ("files", "name"),
    [
        ({"netlify.toml": "[build]\npublish = '/out/'"}, "netlify"),
        ({"netlify.toml": "[build]\npublish = 'other'"}, ""),
        ({"netlify.toml": "[build]\nbase = 'other'"}, ""),
        ({"out/_redirects": "/a /b 301!"}, "netlify"),
        ({"out/_redirects": "# /a /b 301!\n/a /301!"}, ""),
        ({"out/vercel.json": {}}, "vercel"),
        ({"vercel.json": {"outputDirectory": "other"}}, ""),
        ({"firebase.json": SITES}, "firebase"),
        ({"firebase.json": '{// why\n"hosting": {"public": "out" /* */}}'}, "firebase"),
        ({"firebase.json": {"hosting": {"public": "."}}}, ""),
        ({"firebase.json": {"firestore": {}}}, ""),
        ({"wrangler.toml": "pages_build_output_dir = './out'"}, "cloudflare"),
        ({"wrangler.jsonc": '{"assets": {"directory": "other"},}'}, ""),
        ({"wrangler.toml": "main = 'api.js'"}, ""),
        ({"out/_worker.js/index.js": ""}, "cloudflare"),
        ({".gitlab-ci.yml": "deploy:\n  pages: true"}, "gitlab"),
        ({".gitlab-ci.yml": "test-pages:\n  script: make pages"}, ""),
    ],
)
def test_detection(files, name, monkeypatch):
    monkeypatch.setenv("GITLAB_CI", "true")
    hosting, log = read(files)
    assert (hosting.name, log.warnings) == (name, [])
    assert hosting.spelling("/b.html", "/b.html") == ("/b" if name == "cloudflare" else "/b.html")


def test_the_setting_beats_variables_which_beat_files(monkeypatch):
    files = {"vercel.json": {}}
    assert read(files)[0].told_by == "vercel.json"
    monkeypatch.setenv("CF_PAGES", "1")
    assert read(files)[0].told_by == "CF_PAGES"
    assert read(files, "gitlab")[0].told_by == "the hosting setting"
    assert read(files, "none")[0] == Hosting()


def test_several_hosts():
    redirects = [{"source": path, "destination": "/x"} for path in ("/a", "/b")]
    files = config("vercel", redirects=redirects, cleanUrls=True, headers=[robots("/a")])
    hosting, log = read(files | {"out/_redirects": "/a /x 301!"})
    assert (hosting.redirect("/a").is_sure, hosting.redirect("/b").is_sure) == (True, False)
    assert (hosting.spelling("/b.html", "/b.html"), hosting.headers("/a")) == ("/b.html", [])
    assert "several web hosts" in log.notes[0]


def test_a_site_in_a_folder_of_what_is_published():
    files = {"netlify.toml": "build.publish = 'out'", "out/_redirects": "/docs/a /x 301!"}
    hosting, _ = read(files, base="https://example.com/docs/", built="out/docs")
    assert (hosting.told_by, hosting.redirect("/docs/a").target) == ("netlify.toml", "/x")


@pytest.mark.parametrize(
    ("files", "named"),
    [
        ({"vercel.json": '{\n"a": }'}, "vercel.json, line 2"),
        ({"firebase.json": "[]"}, "firebase.json, line 1"),
        ({"netlify.toml": "\n[build\n"}, "netlify.toml, line 2"),
        ({"netlify.toml": "[[redirects]]\nfrom = '/a'"}, "netlify.toml:redirects[0]"),
        (config("vercel", redirects=["/a"]), "vercel.json:redirects[0]"),
        ({"out/_redirects": "\n/a"}, "_redirects:2"),
        ({"out/_headers": "X-Robots-Tag: noindex"}, "_headers:1"),
        ({"out/_redirects": b"/a /b 301!\n" * limits.MB}, "over the limit of 4 MB"),
    ],
)
def test_a_broken_file_is_one_warning(files, named):
    hosting, log = read(files)
    [warning] = log.warnings
    assert named in warning
    assert (hosting.redirect("/a"), hosting.headers("/a")) == (None, [])


@pytest.mark.parametrize(
    "data",
    [
        b"\xef\xbb\xbf/a\t/b\t301!\r\n",
        b"# caf\xe9\r  /a  /b  301!  # why\r",
        b"/a /b oops\n/a /b 301!",
        "/a\xa0/b 301!".encode("utf-16"),
    ],
)
def test_untidy_files(data):
    assert read({"out/_redirects": data})[0].redirect("/a").target == "/b"


@pytest.mark.parametrize(
    ("end", "limit"), [("", limits.HOST_RULES), ("/*", limits.HOST_WILDCARD_RULES)]
)
def test_too_many_rules(end, limit):
    files = {
        "out/_redirects": "".join(f"/{n}{end} /x 301!\n" for n in range(limit + 5)),
        "out/_headers": "".join(f"/{n}{end}\n X-Robots-Tag: noindex\n" for n in range(limit + 5)),
    }
    hosting, log = read(files)
    assert hosting.redirect(f"/{limit - 1}").is_sure
    assert (hosting.redirect(f"/{limit}"), hosting.headers("/1")) == (None, [])
    assert [f"over the limit of {limit:,}" in line for line in log.warnings] == [True, True]


def test_many_pages_against_many_rules():
    lines = [f"/old/page-{n}/ /new/{n}/ 301!" for n in range(2_000)]
    lines += [f"/:lang/section-{n}/* /s/:splat 301!" for n in range(100)]
    start = time.process_time()
    hosting, _ = read({"out/_redirects": "\n".join(lines)})
    found = [hosting.redirect(f"/en/section-{n % 1000}/page-{n}/") for n in range(10_000)]
    assert sum(map(bool, found)) == 1_000
    assert time.process_time() - start < 2  # Several times what it takes, for slow machines.


GITLAB = "CI_PAGES_URL=https://me.gitlab.io/p CI_DEFAULT_BRANCH=main CI_COMMIT_BRANCH="
RTD = "READTHEDOCS=True READTHEDOCS_CANONICAL_URL=https://a.org/en/latest/"


@pytest.mark.parametrize(
    ("variables", "url"),
    [
        ("NETLIFY=true URL=https://a.org DEPLOY_URL=https://b.org", "https://a.org/"),
        ("URL=https://a.org", None),
        ("NETLIFY=true URL=http://localhost:8888", None),
        ("VERCEL=1 VERCEL_PROJECT_PRODUCTION_URL=a.org", "https://a.org/"),
        ("VERCEL=1 VERCEL_URL=a.org", None),
        ("CF_PAGES=1 CF_PAGES_URL=https://a.org", None),
        (RTD, "https://a.org/en/latest/"),
        (RTD + " READTHEDOCS_VERSION_TYPE=external", None),
        (GITLAB + "main CI_JOB_NAME=pages", "https://me.gitlab.io/p/"),
        (GITLAB + "topic CI_JOB_NAME=pages", None),
        (GITLAB + "main CI_JOB_NAME=build", None),
    ],
)
def test_production_url(variables, url, monkeypatch):
    for pair in variables.split():
        monkeypatch.setenv(*pair.split("="))
    found = production_url()
    assert (found and found[0]) == url
    assert not found or found[1] in os.environ


PIECES = [*"/*:!#?(){}[]|\\.,%= \n\0é", "**", "/a", ":a", "301", "200", "https://", "Link: "]
TEXT = st.lists(st.sampled_from(PIECES), max_size=20).map("".join)
KEYS = "source regex destination headers key value public redirects rewrites include".split()
VALUE = st.recursive(
    TEXT | st.none() | st.booleans() | st.just("\ud800"),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=3)
    ),
    max_leaves=8,
)


@given(TEXT, VALUE, VALUE, st.sampled_from([None, *HOSTS]))
def test_fuzz_hosts_files(text, value, other, host):
    rule = {"source": text, "destination": text, "headers": [{"key": "Link", "value": value}]}
    rules = [rule, value, rule | {"regex": other}]
    settings = {"redirects": rules, "rewrites": other, "headers": rules}
    literal = json.dumps(text)
    files = {
        "out/_redirects": f"{text}\n/{text} /b 301!\n/{text} /b",
        "out/_headers": f"/{text}\n Link: a\n{text}",
        "out/_routes.json": {"include": value},
        "netlify.toml": f"build.base = {literal}\nredirects = [{{from = {literal}, to = '/'}}]",
        "vercel.json": settings | {"outputDirectory": value},
        "firebase.json": {"hosting": [settings, value, {"public": other}]},
    }
    hosting, _ = read(files, host)
    for path in ("/", "/a", "/a/%C3%A9/"):
        hosting.redirect(path), hosting.rewrite(path), hosting.headers(path)


@pytest.mark.parametrize(
    ("host", "rule", "status"),
    [
        ("netlify", "/a /b", 301),
        ("netlify", "/a /b 302", 302),
        ("netlify", "/a /b 410", 410),
        ("cloudflare", "/a /b", 302),
        ("cloudflare", "/a /b 308", 308),
        ("vercel", {}, 308),
        ("vercel", {"permanent": False}, 307),
        ("vercel", {"statusCode": 302}, 302),
        ("firebase", {"type": 301}, 301),
        ("firebase", {"type": 302}, 302),
    ],
)
def test_the_status_of_a_rule(host, rule, status):
    if isinstance(rule, str):
        files = {"out/_redirects": rule}
    else:
        files = config(host, redirects=[{"source": "/a", "destination": "/b", **rule}])
    assert read(files, host)[0].redirect("/a", has_file=False).status == status
