"""The finer rules of web hosts, on which `dir`, a plugin, `check`, `diff` and `redirects` agree."""

import json
import re
from pathlib import Path

import pytest

import mkdocs_project
import moved
from samples import scan
from support import (
    BASE,
    ROOT,
    canonical,
    html,
    links,
    listed,
    pages,
    paths,
    reasons,
    sitemap,
    snapshot,
    urlset,
    write,
)

SITE = ("index.html", "blog/index.html", "blog/a/index.html", "staff/index.html")
NOINDEX = [{"key": "X-Robots-Tag", "value": "noindex"}]
WORKER = {"wrangler.toml": "[assets]\ndirectory = 'site'"}
PASSWORD = "/staff/*\n  Basic-Auth: ann:hunter2"


def firebase(**config):
    return {"firebase.json": json.dumps({"hosting": {"public": "site", **config}})}


def vercel(**config):
    return {"vercel.json": json.dumps(config)}


def skipped(configs, *names, **options):
    write(".", configs)
    return reasons(scan(pages(*names or SITE), **options))


def findings(*flags):
    said = sitemap("check", "site", "--json", *flags, status=1).stdout
    return [(one["code"], one["url"]) for one in json.loads(said)["findings"]]


def fates(*old):
    write(".", {"old.xml": urlset(*(BASE + path for path in old))})
    said = json.loads(sitemap("diff", "old.xml", "site", "--json", "--base-url", BASE).stdout)
    return {one["url"].removeprefix(BASE): one["fate"] for one in said["fates"]}


# The configs, and then the page's reason, its fate and its finding.
PRIVATE = {
    "Basic-Auth, with no host known": ({"site/_headers": PASSWORD}, "utility hidden not-a-page"),
    "Basic-Auth in netlify.toml": (
        {"netlify.toml": "[[headers]]\nfor = '/STAFF/*'\nvalues.basic-auth = 'ann:hunter2'"},
        "utility hidden not-a-page",
    ),
    "a role": (
        {"site/_redirects": "/staff/* 200! Role=admin\n/* /404.html 404"},
        "utility hidden not-a-page",
    ),
    "Firebase's ignore": (firebase(ignore=["**/.*", "staff/**"]), "excluded lost missing"),
    ".assetsignore": (WORKER | {"site/.assetsignore": "staff"}, "excluded lost missing"),
    ".assetsignore alone": ({"site/.assetsignore": "# A\r\n/Staff/\r\n"}, "excluded lost missing"),
}


@pytest.mark.parametrize("name", PRIVATE)
def test_a_page_that_the_public_cannot_see_is_in_nothing_that_we_write(name):
    configs, verdicts = PRIVATE[name]
    reason, fate, finding = verdicts.split()
    secret = html("The salaries", head='<meta name="date" content="2024-01-02">')
    home = html(links("staff/", "blog/"), head='<meta name="date" content="2024-01-01">')
    write("site", pages(*SITE) | {"index.html": home, "CNAME": "example.com"})
    write("site", {"staff/index.html": secret, "staff/pay.pdf": "%PDF"})
    write(".", configs)
    flags = "--llms-txt", "--llms-full", "--docs", "all"
    before = snapshot("site")
    said = sitemap("dir", "site", *flags, "-v", "--report", "report.json").stderr
    for format in ("html", "rss", "atom"):
        sitemap("dir", "site", "-f", format, "-o", f"site/map.{format}")
    written = {name: data for name, data in snapshot("site").items() if name not in before}
    assert len(written) >= 6
    assert [name for name, data in written.items() if b"salaries" in data] == []
    # The full text of the home page has its own link to the page.
    assert [Path(name).name for name, data in written.items() if b"staff" in data] == [
        "llms-full.txt"
    ]
    assert reasons("report.json") == {"staff/": reason, "staff/pay.pdf": reason}
    assert "hunter2" not in said + Path("report.json").read_text()

    assert fates("", "staff/") == {"staff/": fate}
    write(
        "site", {"sitemap.xml": urlset(*(BASE + one for one in ("", "blog/", "blog/a/", "staff/")))}
    )
    assert (finding, BASE + "staff/") in findings()


def test_a_password_on_the_file_closes_its_other_spellings():
    files = {
        "pay.html": html(head=canonical(BASE + "pay")),
        "_headers": "/pay.html\n Basic-Auth: a:b",
    }
    assert reasons(scan(pages(*SITE) | files)) == {"pay": "utility"}


@pytest.mark.parametrize(("path", "expected"), [("/pay", {"pay.html": "utility"}), ("/pay/*", {})])
def test_a_password_on_a_clean_address_closes_the_file(path, expected):
    assert skipped({"site/_headers": f"{path}\n Basic-Auth: a:b"}, *SITE, "pay.html") == expected


def test_a_plugin_leaves_out_a_page_with_a_password():
    files = {"docs/staff/pay.md": "# Pay", "docs/_headers": PASSWORD}
    mkdocs_project.project(mkdocs_project.PAGES | files)
    assert "hunter2" not in mkdocs_project.build("--strict")
    assert paths(mkdocs_project.MAP) == ["", "a/", "b/"]


@pytest.mark.parametrize(
    "text",
    [
        "Basic-Auth: ann:hunter2",
        "/staff/*\n  Basic-Auth ann:hunter2",
        f"/{'x' * 1000} Basic-Auth: ann:hunter2\n  X-Robots-Tag: noindex",
        "/*/* Basic-Auth: ann:hunter2\n  X-Robots-Tag: noindex",
    ],
    ids=["no path", "no colon", "a long path", "two wildcards"],
)
def test_a_mistyped_password_is_not_repeated(text):
    host = "cloudflare" if text.startswith("/*") else "netlify"
    result = scan(pages(*SITE) | {"_headers": text}, hosting=host)
    [message] = result.warnings + result.notes
    assert "hunter2" not in message


@pytest.mark.parametrize(
    "configs",
    [
        WORKER | {"site/_headers": PASSWORD},  # Cloudflare sends it as any other header.
        {"site/_redirects": "/staff/ /staff/ 200\n/staff/* 200! Role=admin"},
        firebase(ignore=["staff", "/staff/**"]),  # Neither matches a file in the folder.
        {"wrangler.toml": "pages_build_output_dir = 'site'", "site/.assetsignore": "staff"},
        WORKER | {"site/.assetsignore": "staff/*\n!index.html"},
    ],
)
def test_a_page_stays_where_the_host_serves_it_all_the_same(configs):
    assert skipped(configs) == {}


def test_ignore_starts_from_the_folder_that_is_uploaded():
    write(".", firebase(ignore=["docs/a.html", "b.html"]))
    write("site/docs", pages("index.html", "a.html", "b.html"))
    sitemap("dir", "site/docs", "--base-url", BASE + "docs/")
    assert paths("site/docs/sitemap.xml") == ["docs/", "docs/b.html"]


def test_nothing_can_lead_to_a_page_that_is_never_uploaded():
    write(
        ".", firebase(ignore=["staff/**"], redirects=[{"source": "/o", "destination": "/staff/"}])
    )
    copy = {"copy.html": html(head=canonical(BASE + "staff/"))}
    assert "copy.html" in listed(scan(pages(*SITE) | copy))
    assert fates("", "o") == {"o": "broken-redirect"}


def plain_rules(count):
    return "".join(f"/p{number} /blog/ 301\n" for number in range(count))


@pytest.mark.parametrize(
    ("rules", "is_applied"),
    [
        ("/* /index.html 301", False),
        ("/staff/ /blog/index 301", False),
        ("/staff/ https://example.org/index.html 301", True),
        ("/w/* /blog/\n" + plain_rules(98) + "/staff/ /blog/", True),
        ("/w/* /blog/\n" + plain_rules(99) + "/staff/ /blog/", False),
        ("/w/* /blog/\n" + plain_rules(98) + "/x /y 404\n/staff/ /blog/", False),
        (plain_rules(1999) + "/staff/ /blog/", True),
        (plain_rules(2000) + "/staff/ /blog/", False),
        ("/staff/ https://example.org/ 200\n/staff/ /blog/", False),
        ("/staff/ http://example.org/", False),
        ("/staff/ /blog/ # " + "x" * 1983, True),
        ("/staff/ /blog/ # " + "x" * 1984, False),
    ],
    ids=lambda value: str(value)[-24:].replace("xxxx", ""),
)
def test_a_rule_that_cloudflare_skips_drops_no_page(rules, is_applied, monkeypatch):
    monkeypatch.setenv("WORKERS_CI", "1")
    result = scan(pages(*SITE) | {"_redirects": rules})
    assert reasons(result) == ({"staff/": "redirect"} if is_applied else {})
    assert any("Cloudflare skips a rule" in note for note in result.notes) != is_applied


def test_a_url_is_lost_if_cloudflare_skips_its_rule():
    write("site", pages(*SITE) | {"_redirects": "/w/* /blog/\n" + plain_rules(120)})
    write(".", WORKER)
    assert fates("", "p98", "p99") == {"p98": "redirected", "p99": "lost"}


@pytest.mark.parametrize(
    ("headers", "is_applied"),
    [
        ("/staff/*\n X-Robots-Tag: noindex\n/staff/*\n Age: 1", False),
        ("/staff/*\n Age: 1\n/staff/*\n X-Robots-Tag: noindex\n/staff/*", True),
        ("".join(f"/{n}\n Age: 1\n" for n in range(99)) + "/staff/\n X-Robots-Tag: noindex", True),
        (
            "".join(f"/{n}\n Age: 1\n" for n in range(101)) + "/staff/\n X-Robots-Tag: noindex",
            False,
        ),
    ],
    ids=["replaced", "replacing", "the 100th", "past 100"],
)
def test_cloudflares_headers(headers, is_applied):
    found = skipped(WORKER | {"site/_headers": headers})
    assert found == ({"staff/": "noindex"} if is_applied else {})


@pytest.mark.parametrize(
    ("there", "old", "new", "obstacle"),
    [
        ("/w/* /b/\n" + plain_rules(120) + "/a/ /b/ 301\n", "a/", "b/", None),
        ("/a/ /b/ 301!\n", "a/", "b/", None),
        (plain_rules(1999), "a/", "b/", None),
        (plain_rules(2000), "a/", "b/", "reads only 2,000 rules"),
        ("", "x/" * 500, "b/", "over 1,000 characters"),
    ],
    ids=["past the 100", "forced", "the last that fits", "too many", "too long"],
)
def test_redirects_writes_only_rules_that_cloudflare_follows(there, old, new, obstacle):
    moved.site("old", {old: moved.page("A")})
    write(moved.site("site", {new: moved.page("A")}), {"_redirects": there})
    write(".", WORKER)
    said = sitemap("redirects", "old", "site", "-o", "site/_redirects").stderr
    assert fates("", old) == {old: "lost" if obstacle else "redirected"}
    if obstacle:
        assert obstacle in said
        assert Path("site/_redirects").read_text() == there


@pytest.mark.parametrize(
    ("config", "dropped"),
    [
        ({"redirects": [{"source": "/blog", "destination": "/staff/"}]}, ["blog/"]),
        ({"redirects": [{"source": "/blog/:p", "destination": "/n/:p"}]}, ["blog/a/"]),
        ({"redirects": [{"source": "/blog/:p*", "destination": "/n/:p*"}]}, ["blog/", "blog/a/"]),
        ({"redirects": [{"source": "/blog/:p*", "destination": "/n/:p"}]}, ["blog/a/"]),
        ({"redirects": [{"source": "/blog", "destination": "/blog/"}]}, []),
        ({"headers": [{"source": "/blog/*", "headers": NOINDEX}]}, ["blog/a/"]),
        ({"headers": [{"source": "/*", "headers": NOINDEX}]}, ["blog/", "staff/"]),
    ],
)
def test_firebases_globs(config, dropped):
    assert sorted(skipped(firebase(**config))) == dropped


@pytest.mark.parametrize(
    ("source", "dropped"),
    [("/blog{/}?", ["blog/"]), ("/blog{/:name}?/", ["blog/", "blog/a/"]), ("/{blog/}+", ["blog/"])],
)
def test_vercels_groups(source, dropped):
    configs = vercel(redirects=[{"source": source, "destination": "/staff/"}])
    assert sorted(skipped(configs)) == dropped


@pytest.mark.parametrize(
    ("configs", "file", "address"),
    [
        (vercel(rewrites=[{"source": "/:p*", "destination": "/:p*.html"}]), "about.html", "about"),
        (
            vercel(rewrites=[{"source": "/(.*)", "destination": "/p/$1.html"}]),
            "p/about.html",
            "about",
        ),
        (
            firebase(rewrites=[{"source": "/about", "destination": "/about.html"}]),
            "about.html",
            "about",
        ),
        (
            vercel(rewrites=[{"source": "/(.*)", "destination": "/index.html"}]),
            "about.html",
            "about.html",
        ),
    ],
)
def test_a_rewrite_serves_the_spelling_of_the_canonical_link(configs, file, address):
    write(".", configs)
    write("site", {"index.html": html(links("about")), file: html(head=canonical(BASE + "about"))})
    sitemap("dir", "site", "--base-url", BASE)
    assert paths("site/sitemap.xml") == ["", address]
    assert "redirect" not in sitemap("check", "site", "--json").stdout


@pytest.mark.parametrize(("value", "dropped"), [("all", []), ("noindex", ["staff/"])])
def test_a_header_with_a_condition_may_lift_a_noindex(value, dropped):
    later = {"source": "/(.*)", "headers": [{"key": "X-Robots-Tag", "value": value}]}
    later["has"] = [{"type": "host", "value": "example.com"}]
    assert (
        list(skipped(vercel(headers=[{"source": "/staff/", "headers": NOINDEX}, later]))) == dropped
    )


@pytest.mark.parametrize(
    ("first", "dropped"),
    [
        ("origin = '/blog/a', destination = '/staff/', force = true", ["blog/", "blog/a/"]),
        ("origin = '/blog/a', destination = '/blog/a/', status = 200", ["blog/"]),
        ("from = '/blog/a/*', status = 200", ["blog/"]),
        ("from = '/', to = '/blog/', force = true, params = {p = ':p'}", ["blog/", "blog/a/"]),
        ("from = '/', to = '/blog/', force = true, parameters = {p = ':p'}", ["blog/", "blog/a/"]),
    ],
)
def test_netlify_tomls_other_names(first, dropped):
    toml = (
        f"redirects = [{{{first}}}, {{origin = '/blog/*', destination = '/staff/', force = true}}]"
    )
    write(".", {"netlify.toml": toml})
    result = scan(pages(*SITE))
    assert (sorted(reasons(result)), result.warnings) == (dropped, [])


@pytest.mark.parametrize(
    ("base", "flags"),
    [
        ("https://me.github.io/p/", ()),
        ("https://me.gitlab.io/p/", ()),
        ("https://me.netlify.app/", ()),
        ("https://me.pages.dev/", ()),
        (BASE, ("--hosting", "github")),
    ],
)
def test_the_hosts_domain_tells_that_a_folder_needs_its_slash(base, flags):
    theirs = urlset(base, base + "about", base + "b")
    write("site", pages("index.html", "about/index.html", "b.html") | {"sitemap.xml": theirs})
    flags = "--base-url", base, *flags
    assert ("redirect", base + "about") in findings("--strict", *flags)
    sitemap("dir", "site", *flags)
    assert paths("site/sitemap.xml", base) == ["", "about/", "b"]


def test_github_pages_reads_no_other_hosts_rules():
    base = "https://me.github.io/"
    moved.site("old", {"a/": moved.page("A")})
    write(moved.site("site", {"b/": moved.page("A")}), {"_redirects": "/b/ /c/ 301!"})
    assert listed(scan({}, base_url=base), base) == ["", "b/"]
    assert sitemap("redirects", "old", "site", "--base-url", base).stdout.startswith("from,to,by")


def test_the_manual_shows_real_output():
    manual = (ROOT / "docs/hosting.md").read_text(encoding="utf-8")
    *files, shown = re.findall(r"^```text\n(.*?)^```", manual, re.M | re.S)
    write(".", dict(text.removeprefix("# ").split("\n", 1) for text in files))
    write("site", pages(*SITE, "drafts/index.html", "guide/index.html", "old/index.html"))
    said = sitemap("dir", "site", "--base-url", BASE, "-v")
    assert set(shown.splitlines()) <= set(said.output.splitlines())
