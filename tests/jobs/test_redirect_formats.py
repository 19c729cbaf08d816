"""Each format in its real reader, and added to a file that is there."""

import csv
import io
import json
import sys
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from moved import AWKWARD, awkward_sites, page, prose, site
from processes import nginx
from support import BASE, needs, run, sitemap, snapshot, urlset, write


@pytest.fixture
def moved():
    site("old", {"a/": page("A")})
    site("site", {"b/": page("A")})


def added_to(name, before, *flags):
    """The file after a run. A second run must change nothing."""
    write(".", {name: before})
    sitemap("redirects", "old", "site", "-o", name, *flags)
    after = Path(name).read_bytes()
    assert "Added 0 " in sitemap("redirects", "old", "site", "-o", name, *flags).stderr
    assert Path(name).read_bytes() == after
    return after if isinstance(before, bytes) else after.decode()


@pytest.mark.parametrize(
    ("files", "start"),
    [
        ({}, "from,to,by"),
        ({"netlify.toml": ""}, "/a/ /b/ 301"),
        ({"site/_redirects": "/x /b/"}, "/a/ /b/ 301"),
        ({"vercel.json": "{}"}, "{"),
        ({"firebase.json": '{"hosting": {"public": "site"}}'}, "from,to,by"),
    ],
)
def test_the_default_format_is_the_hosts(moved, files, start):
    write(".", files)
    assert sitemap("redirects", "old", "site").stdout.splitlines()[0] == start


@pytest.mark.parametrize(
    ("flags", "host"),
    [
        *(("-o site/_redirects", host) for host in ("netlify", "cloudflare", "gitlab")),
        ("-o vercel.json", "vercel"),
        ("-o site -f html", "none"),
    ],
)
@pytest.mark.parametrize("base", [BASE, BASE + "docs/"])
def test_the_output_makes_the_gate_pass_and_each_name_stays_text(flags, host, base):
    awkward_sites()
    common = "old", "site", "--hosting", host, "--base-url", base
    sitemap("diff", *common, "--strict", status=1)
    sitemap("redirects", *common, *flags.split())
    fates = json.loads(sitemap("diff", *common, "--strict", "--json").stdout)["fates"]
    assert {unquote(one["url"]): unquote(one["to"]) for one in fates} == {
        f"{base}old/{name}/": f"{base}new/{name}/" for name in AWKWARD
    }
    write(".", {"other.xml": urlset(base + "old/abc/", base + "old/a/")})
    assert sitemap("diff", "other.xml", *common[1:]).stdout.count("  lost") == 2


def test_csv_keeps_each_url_whole():
    site("old", {"a,b/": page("A")})
    site("site", {"=c/": page("A")})
    rows = list(csv.reader(io.StringIO(sitemap("redirects", "old", "site").stdout)))
    assert rows == [["from", "to", "by"], [BASE + "a,b/", BASE + "=c/", "text"]]


@needs("nginx")
def test_nginx_serves_the_rules():
    awkward_sites()
    rules = added_to("rules.conf", "# Ours.")
    with nginx("site", rules) as url:
        connection = HTTPConnection(urlsplit(url).netloc)

        def get(path):
            connection.request("GET", path)
            answer = connection.getresponse()
            return answer.status, answer.getheader("Location"), answer.read().decode()

        for number, name in enumerate(AWKWARD):
            status, location, _ = get(f"/old/{quote(name)}/?q=1")
            assert (status, urlsplit(location).query) == (301, "q=1")
            assert f"<h1>P{number}</h1>" in get(urlsplit(location).path)[2]
        assert get("/old/abc/")[0] == 404
        connection.close()


def test_a_browser_follows_a_stub(browser, serve):
    awkward_sites()
    site("old", {"flat.html": page("Flat")})
    site("site", {"a:b/": page("Flat")})
    sitemap("redirects", "old", "site", "-f", "html", "-o", "site")
    url = serve("site").url
    expected = {f"old/{quote(name)}/": f"P{number}" for number, name in enumerate(AWKWARD)}
    for path, heading in (expected | {"flat.html": "Flat"}).items():
        browser.goto(f"{url}{path}#part", wait_until="commit")
        assert browser.inner_text("h1") == heading
        assert browser.url.endswith("/#part")


def test_a_stub_stays_true_when_the_site_changes_its_domain():
    site("old", {"a/": page("A")})
    site("site", {"x/a/": page("A")})
    sitemap("redirects", "old", "site", "-f", "html", "-o", "static")
    stub = Path("static/a/index.html").read_text()
    assert '<link rel="canonical" href="../x/a/">' in stub
    assert urlsplit(BASE).netloc not in stub


def test_stubs_replace_no_file_and_stay_in_their_folder():
    site("old", {f"{name}/": page(name) for name in ("a", "file/b", "link/c", "d")})
    site("site", {f"x/{name}/": page(name) for name in ("a", "file/b", "link/c", "d")})
    write(".", {"static/a/index.html": "Mine", "static/file": "Mine", "outside/keep": ""})
    Path("static/link").symlink_to("../outside")
    before = snapshot(".")
    result = sitemap("redirects", "old", "site", "-f", "html", "-o", "static")
    assert "a file or a link is in the way" in result.stderr
    after = snapshot(".")
    assert b"url=../x/d/" in after.pop("static/d/index.html")
    assert after == before


@pytest.mark.parametrize(
    ("path", "why"),
    [("a.php", "would not serve"), ("..%2Fa.html", "no file can have"), ("a.html", "shadow")],
)
def test_an_address_that_can_have_no_stub(serve, path, why):
    old = serve({"/sitemap.xml": urlset(BASE + path), "*": page("A")})
    site("site", {"a/": page("A")})
    before = snapshot(".")
    flags = "-f", "html", "-o", "site", "--url-style", "bare"
    assert why in sitemap("redirects", old.url, "site", *flags).stderr
    assert snapshot(".") == before


@pytest.mark.slow
@pytest.mark.parametrize("has_folders", [True, False])
def test_mkdocs_redirects_builds_the_rules(has_folders):
    def build(folder, place):
        config = f"site_name: T\nsite_url: {BASE}docs/\nuse_directory_urls: {has_folders}\n"
        names = [*AWKWARD, "folder/index", "other/README"]
        files = {f"docs/{place}/{name}.md": f"# T\n\n{prose(name)}" for name in names}
        write(folder, files | {"docs/index.md": "# Home", "mkdocs.yml": config})
        run(sys.executable, "-m", "mkdocs", "build", "-q", cwd=folder)

    build("before", "old")
    build("after", "new")
    sitemap("redirects", "before/site", "after/site", "-o", "after/mkdocs.yml")
    search, plugin = yaml.safe_load(Path("after/mkdocs.yml").read_bytes())["plugins"]
    assert search == "search"
    assert plugin["redirects"]["redirect_maps"]["old/a b.md"] == "new/a b.md"
    run(sys.executable, "-m", "mkdocs", "build", "--strict", cwd="after")
    result = sitemap("diff", "before/site", "after/site", "--strict")
    assert result.stderr.endswith(f"; {len(AWKWARD) + 2} redirected\n")


def test_mkdocs_is_told_of_an_address_that_no_source_could_have():
    site("old", {"a.html": page("A")})
    result = sitemap("redirects", "old", site("site", {"a/": page("A")}), "-f", "mkdocs")
    assert f"a.html: {BASE}a/\n" in result.stdout
    assert "mkdocs build --strict" in result.stderr


RULE = f"a.md: {BASE}b/"
FLOW = f'"a.md": "{BASE}b/"'
MAPS = f"      redirect_maps:\n        {RULE}\n"
NGINX = 'location = "/a/" { return 301 "/b/$is_args$args"; }\n'
VERCEL = '{"source": "/a/", "destination": "/b/", "permanent": true}'
# Ours goes between « and ». What stands before a | there is what it replaces.
FILES = [
    ("_redirects", "# Mine\n/x /y«\n/a/ /b/ 301\n»"),
    ("_redirects", "/a/ /fr/ 302 Language=fr\n«/a/ /b/ 301\n»# Last\n/* /404.html 404\n"),
    ("_redirects", "\ufeff/x /y\r\n«/a/ /b/ 301\r\n»"),
    ("_redirects", "/x /y\r«/a/ /b/ 301\r»/* /404.html 404\r"),
    ("vercel.json", '{\n\t"cleanUrls": false«,\n\t"redirects": [\n\t\t' + VERCEL + "\n\t]»\n}\n"),
    (
        "vercel.json",
        '{"x": {"redirects": ["]"]}, "redirects": [«\n    ' + VERCEL + '\n  »], "y": 1.10}',
    ),
    (
        "vercel.json",
        '{"redirects": [{"source": "/x", "destination": "/"}«,\n    ' + VERCEL + "\n  »]}",
    ),
    ("site.conf", "location / { root '/}'; } # {\n«" + NGINX + "»"),
    (
        "site.conf",
        "server {\n  server_name example.com;\n  return 301 https://$host;\n}\n"
        "server {\n  server_name example.com;\n«    " + NGINX + "»}\nserver { server_name b; }\n",
    ),
    ("moves.csv", f"from;to;by\n«{BASE}a/;{BASE}b/;text\n»"),
    (
        "mkdocs.yml",
        "plugins:\n  - search  # Mine\n«  - redirects:\n" + MAPS + "»\n# Next\nx: !ENV X\n",
    ),
    ("mkdocs.yml", "plugins:\n  - redirects«:\n" + MAPS[:-1] + "»\n  - search\n"),
    (
        "mkdocs.yml",
        "plugins:\n  - redirects:\n      redirect_maps:\n«        " + RULE + "\n»x: 1\n",
    ),
    ("mkdocs.yml", "plugins:\n  - redirects:\n      redirect_maps:« {}|\n        " + RULE + "»\n"),
    (
        "mkdocs.yml",
        "plugins:\n redirects:\n  redirect_maps:\n   x.md: y.md #é\n«   " + RULE + "\n»",
    ),
    ("mkdocs.yml", "plugins:\n«  - search\n  - redirects:\n" + MAPS + "»x: 1\n"),
    ("mkdocs.yml", "plugins: [search«, " + '{"redirects": {"redirect_maps": {' + FLOW + "}}}»]\n"),
    ("mkdocs.yml", "plugins:\n  - x:\n      y: |\n        z\n«  - redirects:\n" + MAPS + "»x: 1\n"),
]


@pytest.mark.parametrize(("name", "marked"), FILES)
def test_rules_are_added_and_all_else_stays(moved, name, marked):
    start, rest = marked.split("«")
    change, end = rest.split("»")
    replaced, _, ours = change.rpartition("|")
    assert added_to(name, start + replaced + end) == start + ours + end


@pytest.mark.parametrize("name", ["_redirects", "x/vercel.json", "mkdocs.yml", "moves.csv"])
def test_a_second_run_knows_each_awkward_name_again(name):
    awkward_sites()
    assert added_to(name, "").count("old/") >= len(AWKWARD)
    assert "another" not in sitemap("redirects", "old", "site", "-o", name).stderr


_TEXT = st.text('redicts{}[]",:\\ ') | st.just("redirects")
_JSON = st.recursive(
    _TEXT, lambda inner: st.lists(inner) | st.dictionaries(_TEXT, inner), max_leaves=8
)


@pytest.mark.slow
@settings(max_examples=30)
@given(st.dictionaries(_TEXT, st.lists(_JSON)), st.sampled_from([None, 0, 4, "\t"]))
def test_any_json_keeps_its_values(moved, config, indent):
    after = json.loads(added_to("x/vercel.json", json.dumps(config, indent=indent)))
    assert after == config | {"redirects": [*config.get("redirects", []), json.loads(VERCEL)]}


def test_on_cloudflare_a_rule_without_the_slash_is_for_another_path(moved):
    after = added_to("_redirects", "/a /b/ 301\n", "--hosting", "cloudflare")
    assert after == "/a /b/ 301\n/a/ /b/ 301\n"


def test_with_no_move_the_output_is_still_whole_and_no_file_is_made(moved):
    assert json.loads(sitemap("redirects", "site", "site", "-f", "vercel").stdout) == {
        "redirects": []
    }
    sitemap("redirects", "site", "site", "-o", "x/_redirects")
    assert not Path("x").exists()


def test_a_stray_byte_stays(moved):
    assert added_to("_redirects", b"# caf\xe9\n") == b"# caf\xe9\n/a/ /b/ 301\n"


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("vercel.json", '{"redirects": [}', "line 1: not valid JSON"),
        ("vercel.json", '{"redirects": {}}', "a list of redirects"),
        ("site.conf", "server { listen 80; } server { listen 81; }", "no one server block"),
        ("site.conf", "server {", "lacks a ; or a }"),
        ("mkdocs.yml", "INHERIT: base.yml", "paste the rules"),
        ("mkdocs.yml", "x: &x {}\nplugins: [{redirects: {redirect_maps: *x}}]", "paste the rules"),
        ("pages.csv", "Top pages,Clicks", "'from' and 'to'"),
        ("_redirects", "Dear reader", "no line is like"),
        ("_redirects", "/x /y".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_file_that_cannot_be_added_to_is_left(moved, name, text, cause):
    before = snapshot(write(".", {name: text}))
    assert cause in sitemap("redirects", "old", "site", "-o", name, status=1).stderr
    assert snapshot(".") == before


@pytest.mark.parametrize(
    ("name", "text", "why"),
    [
        ("_redirects", "/b/ /a/ 301", "a circle"),
        ("site/_redirects", "/b/ /c/\n/c/ /a/", "a circle"),
        ("_redirects", "/b/* /a/:splat", "a circle"),
        ("x/vercel.json", '{"redirects": [{"source": "/b/", "destination": "/a/"}]}', "a circle"),
        ("site.conf", "location = /b/ { return 301 /a/; }", "a circle"),
        ("site.conf", "rewrite ^/b/(.*)$ /a/$1 permanent;", "a circle"),
        ("mkdocs.yml", "plugins: [{redirects: {redirect_maps: {b.md: a.md}}}]", "a circle"),
        ("_redirects", "/a /elsewhere 301", "another for the same address"),
        ("site.conf", "location =/a/ { deny all; }", "another for the same address"),
    ],
)
def test_a_rule_that_would_clash_is_not_written(moved, name, text, why):
    before = snapshot(write(".", {name: text}))
    assert why in sitemap("redirects", "old", "site", "-o", name).stderr
    assert snapshot(".") == before


def test_one_rule_cannot_tell_queries_apart(serve):
    old = {f"p.php?id={name}": page(name) for name in "AB"} | {"q.php?id=C": page("C")}
    routes = {f"/{path}": text for path, text in old.items()}
    server = serve(routes | {"/sitemap.xml": urlset(*(BASE + path for path in old))})
    site("site", {f"{name}/": page(name) for name in "ABC"})
    result = sitemap("redirects", server.url, "site", "-f", "netlify")
    assert result.stdout == "/q.php /C/ 301\n"
    assert "only the query" in result.stderr
    assert sitemap("redirects", server.url, "site").stdout.count("?id=") == 3


def test_vercel_also_gets_the_spelling_that_its_rules_see():
    sitemap("dir", site("old", {"a.html": page("A"), "c.html": page("C")}))
    site("site", {"b/": page("A"), "c/": page("C")})
    rules = json.loads(added_to("vercel.json", '{"cleanUrls": true}'))["redirects"]
    assert [rule["source"] for rule in rules] == ["/a.html", "/a", "/c.html"]


@pytest.mark.parametrize(
    ("host", "most", "limit"),
    [
        ("cloudflare", 2000, "Cloudflare reads only 2,000"),
        ("gitlab", 1000, "GitLab reads only 1,000"),
        ("vercel", 2048, "Vercel takes only 2,048"),
    ],
)
def test_no_rule_takes_a_file_past_its_hosts_limit(moved, host, most, limit):
    file = "static/vercel.json" if host == "vercel" else "static/_redirects"

    def warnings(number):
        rules = [{"source": f"/x{one}", "destination": "/b/"} for one in range(number)]
        lines = "".join("{source} {destination}\n".format(**rule) for rule in rules)
        write("static", {"_redirects": lines, "vercel.json": json.dumps({"redirects": rules})})
        return sitemap("redirects", "old", "site", "--hosting", host, "-o", file).stderr

    assert "warning" not in warnings(most - 1)
    assert Path(file).read_text().count("/b/") == most
    assert limit in warnings(most)
    assert Path(file).read_text().count("/b/") == most


def test_no_rule_makes_a_file_too_large_for_gitlab(moved):
    write("site", {"_redirects": (text := "#" * 65_530 + "\n")})
    done = sitemap("redirects", "old", "site", "--hosting", "gitlab", "-o", "site/_redirects")
    assert "wrote no rule where GitLab reads no _redirects of over 64 KB" in done.stderr
    assert Path("site/_redirects").read_text() == text


@pytest.mark.parametrize(
    ("text", "limit"), [("#" * 65_536, "over 64 KB"), (f"/{'x' * 1000} /b/", "1,000 characters")]
)
def test_a_hosts_limit_on_size_is_named(moved, text, limit):
    write("site", {"_redirects": text})
    assert limit in sitemap("redirects", "old", "site", "-o", "site/_redirects").stderr
