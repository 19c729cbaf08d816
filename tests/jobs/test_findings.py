"""What the pages tell search engines: one list, for `check`, a run's warnings and the report."""

import json
import logging
import os
import shutil
from pathlib import Path

import pytest

from samples import BREWING, PICKING, STORING, moved, prose, refresh, scan
from sitemap_ssg import Host, HostPage, Settings, check, crawl, limits, publish_build
from support import (
    BASE,
    COMMAND,
    NOINDEX,
    canonical,
    commit,
    git,
    html,
    links,
    pages,
    run,
    sitemap,
    urlset,
    write,
)


def alternates(**hrefs):
    return "".join(
        f'<link rel="alternate" hreflang="{code.replace("_", "-")}" href="{href}">'
        for code, href in hrefs.items()
    )


def stub(target):
    return html("Moved", refresh(f"0; url={target}"))


def found(files, **options):
    """The findings of a run, once `check` and the report are seen to have the very same."""
    result = scan(pages("index.html") | files, **options)
    report = result.write(report="report.json")
    assert check("site", base_url=options.get("base_url", BASE)) == report.findings
    in_report = json.loads(Path("report.json").read_text())["findings"]
    codes = [one.code for one in report.findings]
    assert [one["code"] for one in in_report] == codes
    assert [line.partition(":")[0] for line in result.warnings] == codes
    return report.findings


def places(finding):
    return [(Path(one.file).relative_to("site").as_posix(), one.address) for one in finding.pages]


TARGETS = {
    "hidden.html": html(head=NOINDEX),
    "moved.html": stub("/"),
    "empty.html": "",
    "copy.html": html(head=canonical("/")),
    "blocked.html": html(),
    "plain.html": html(),
    "robots.txt": "User-agent: *\nDisallow: /blocked",
    "_redirects": "/ruled / 301\n/app/* /index.html 200",
}


@pytest.mark.parametrize(
    ("named", "words"),
    [
        (BASE + "gone/", "does not have"),
        (BASE + "empty.html", "does not have"),
        (BASE + "moved.html", "redirects"),
        (BASE + "ruled", "redirects"),
        (BASE + "hidden.html", "noindex"),
        ("http://localhost:4000/a.html", "not on the web"),
        ("http://127.0.0.1/a.html", "not on the web"),
        ("http://sveltekit-prerender/a.html", "not on the web"),
        ("https://www.example.com/a.html", "only by www or its scheme"),
        ("http://example.com/a.html", "only by www or its scheme"),
        ("file:///doc/a.html", "not http(s)"),
    ],
)
def test_a_bad_canonical(named, words):
    [finding] = found(TARGETS | {"a.html": html(head=canonical(named)), "b.html": html()})
    assert (finding.code, finding.severity) == ("bad-canonical", "warning")
    assert places(finding) == [("a.html", named)]
    assert words in finding.message
    sitemap("check", "site", "--base-url", BASE)
    assert named in sitemap("check", "site", "--base-url", BASE, "--strict", status=1).stdout
    sitemap("check", "site", "--base-url", BASE, "--strict", "--ignore", "bad-canonical")


@pytest.mark.parametrize(
    "named",
    [
        "a",
        "/a.html?ref=1",
        "/plain.html",
        "/app/a",
        "https://other.example/a",
        "http://[2001:db8::1]/",
    ],
)
def test_a_sound_canonical(named):
    assert found(TARGETS | {"a.html": html(head=canonical(named))}) == []


def test_a_canonical_to_a_stub_at_another_spelling():
    [finding] = found({"a/index.html": html(head=canonical("/a.html")), "a.html": stub("/a/")})
    assert "redirects" in finding.advice


def test_a_canonical_that_search_engines_ignore():
    [finding] = found({"a.html": html("Text" + canonical("/b"))})
    assert (finding.code, finding.detail) == ("bad-canonical", "/b: it is in <body>")


@pytest.mark.parametrize("size", [2, 30])
def test_canonicals_in_a_circle(size):
    files = {f"{n}.html": html(head=canonical(f"/{(n + 1) % size}.html")) for n in range(size)}
    [finding] = found(files | {"tail.html": html(head=canonical("/0.html"))})
    assert "circle" in finding.advice
    assert {name for name, _ in places(finding)} == files.keys()
    said = sitemap("dir", "site", "--base-url", BASE, "-v").stderr
    assert f"names {BASE}1.html  (a problem: bad-canonical)" in said


def test_a_reason_is_not_usually_fine_where_it_is_a_fault():
    found({"a.html": html(head=canonical("http://localhost/"))})
    assert json.loads(Path("report.json").read_text())["reasons"]["canonical"]["is_problem"]


def test_one_cause_is_one_finding_with_its_pages():
    [finding] = found({f"{n}.html": html(head=canonical(f"/blog/{n}")) for n in range(200)})
    assert len(finding.pages) == 200
    flags = "check", "site", "--base-url", BASE
    assert len(sitemap(*flags).stdout.splitlines()) == 7
    assert len(sitemap(*flags, "-v").stdout.splitlines()) == 201
    assert len(sitemap(*flags, "--github").stdout.splitlines()) == 1
    [as_json] = json.loads(sitemap(*flags, "--json").stdout)["findings"]
    assert (len(as_json["pages"]), as_json["pages"][0]["address"]) == (200, BASE + "blog/0")


def test_a_site_that_was_built_for_localhost_is_a_finding_and_a_wrong_base_an_error():
    for host, said in (("http://localhost:1313", "bad-canonical"), ("https://b.example", "base")):
        files = {f"{n}.html": html(head=canonical(f"{host}/{n}.html")) for n in range(3)}
        write("site", files | {"sitemap.xml": urlset(*(BASE + name for name in files))})
        assert said in sitemap("check", "site", "--base-url", BASE, "--strict", status=1).output


def test_pages_that_engines_do_not_read_are_not_judged():
    faults = canonical("/gone") + alternates(french="/gone")
    files = {
        "hidden.html": html(head=faults + NOINDEX),
        "404.html": html(head=faults),
        "versions.json": json.dumps(
            [{"version": "2", "aliases": ["latest"]}, {"version": "1", "aliases": []}]
        ),
        "2/index.html": html(),
        "1/index.html": html(head=faults),
        "1/old.html": stub("/gone"),
    }
    assert found(files) == []


@pytest.mark.parametrize(
    ("code", "named", "words"),
    [
        ("fr", "fr/gone.html", "does not have"),
        ("x_default", "gone.html", "does not have"),
        ("fr", "plain.html", "not returned"),
        ("french", "plain.html", "ISO code"),
        ("fr", "hidden.html", "noindex"),
        ("fr", "blocked.html", "blocks"),
        ("fr", "moved.html", "redirects"),
        ("fr", "copy.html", "canonical link names another"),
    ],
)
def test_a_broken_hreflang(code, named, words):
    head = alternates(en="/a.html", **{code: named})
    [finding] = found(TARGETS | {"a.html": html(head=head)})
    assert (finding.code, places(finding)) == ("broken-hreflang", [("a.html", BASE + named)])
    assert words in finding.advice


@pytest.mark.parametrize("default", ["/moved.html", "/ruled", "/plain.html"])
def test_sound_hreflang_links(default):
    head = alternates(en="/a", fr="/fr/a.html", de="https://de.example/a", x_default=default)
    assert found(TARGETS | {"a.html": html(head=head), "fr/a.html": html(head=head)}) == []


def test_a_link_to_a_page_with_a_bad_canonical_is_that_one_cause():
    head = alternates(en="/a.html", fr="/b.html")
    files = {"a.html": html(head=head), "b.html": html(head=head + canonical("http://localhost/"))}
    assert [one.code for one in found(files)] == ["bad-canonical"]


@pytest.mark.parametrize("has_french", [False, True])
def test_a_menu_of_languages_is_not_judged(has_french):
    head = alternates(en="/", fr="/fr/")
    names = ["index.html", "a.html", *(["fr/index.html", "fr/a.html"] if has_french else [])]
    assert found({name: html(head=head) for name in names}) == []


def test_a_layout_that_names_one_article_everywhere_is_no_menu():
    files = {name: html(head=alternates(fr="/fr/a.html")) for name in ("a.html", "b.html")}
    [finding] = found(files | pages("fr/a.html"))
    assert len(finding.pages) == 2


@pytest.mark.parametrize(
    ("linking", "others", "is_judged"),
    [(3, [], False), (2, [], True), (3, ["fr/index.html"], True), (3, ["a.html", "b.html"], True)],
)
def test_a_language_that_is_built_elsewhere(linking, others, is_judged):
    files = {f"{n}.html": html(head=alternates(fr=f"/fr/{n}.html")) for n in range(linking)}
    assert bool(found(files | pages(*others))) == is_judged


def test_links_into_the_folder_of_an_extra_sitemap_are_not_judged():
    files = {"a.html": html(head=canonical("/shop/a")), "b.html": stub("/shop/b")}
    assert found(files, extra_sitemaps=["shop/sitemap.xml"]) == []


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"a.html": stub("/gone")}, [("a.html", BASE + "gone")]),
        (
            {"a.html": stub("b.html"), "b.html": stub("a.html")},
            [("a.html", BASE + "a.html"), ("b.html", BASE + "b.html")],
        ),
    ],
)
def test_a_stub_that_leads_nowhere(files, expected):
    [finding] = found(files)
    assert (finding.code, places(finding)) == ("broken-redirect", expected)
    assert check("site", base_url=BASE, exclude="?.html") == []


@pytest.mark.parametrize("target", ["/", "https://other.example/", "mailto:a@example.com", "a.pdf"])
def test_a_stub_that_leads_somewhere(target):
    assert found({"a.html": stub(target), "a.pdf": "%PDF"}) == []


def test_a_listed_url_that_redirects_to_nothing():
    files = {"_redirects": "/old /gone 301", "sitemap.xml": urlset(BASE, BASE + "old")}
    write("site", pages("index.html") | files)
    findings = check("site", base_url=BASE)
    assert [one.code for one in findings] == ["redirect", "broken-redirect"]
    assert "_redirects:1" in findings[1].detail
    assert scan({}).write().findings == findings[1:]


@pytest.mark.parametrize(
    ("end", "is_broken"), [((404, {}, ""), True), (moved("/old"), True), ((401, {}, ""), False)]
)
def test_a_live_url_that_redirects(serve, end, is_broken):
    server = serve({"/": html(links("old")), "/old": moved("/new"), "/new": end})
    server.routes["/sitemap.xml"] = urlset(server.url, server.url + "old")
    codes = [one.code for one in check(server.url + "sitemap.xml", live=True)]
    assert codes == ["redirect", "broken-redirect"][: 1 + is_broken]


def test_a_live_check_and_a_crawl_find_the_same(serve):
    pair = alternates(en="/tea", fr="/cha/")
    files = {
        "index.html": html(links("a.html", "b.html", "c.html", "tea/"), NOINDEX),
        "a.html": html(head=canonical("/gone")),
        "b.html": html(head=alternates(en="/b.html", fr="/a.html")),
        "c.html": stub("/gone"),
        # The server adds a slash to /tea, which is no fault.
        "tea/index.html": html(head=pair),
        "cha/index.html": html(head=pair),
    }
    base = serve(write("site", files)).url
    findings = crawl(base).write("site/sitemap.xml").findings
    codes = ["bad-canonical", "broken-hreflang", "broken-redirect", "hidden-home"]
    assert [one.code for one in findings] == codes
    assert check(base + "sitemap.xml", live=True) == findings
    assert [one.code for one in check("site", base_url=base)] == codes


@pytest.mark.parametrize(
    ("files", "home"),
    [
        ({"index.html": html(head=NOINDEX)}, "index.html"),
        ({"robots.txt": "User-agent: *\nDisallow: /$"}, "index.html"),
        ({"_headers": "/\n  X-Robots-Tag: noindex"}, "index.html"),
        ({"index.html": stub("en/"), "en/index.html": html(head=NOINDEX)}, "en/index.html"),
    ],
)
def test_a_hidden_home_page(files, home):
    [finding] = found(files | pages("a.html"))
    assert (finding.code, places(finding)) == ("hidden-home", [(home, "")])


def test_a_home_page_that_turns_noindex_is_one_finding():
    assert found(pages("a.html")) == []
    assert [one.code for one in found({"index.html": html(head=NOINDEX)})] == ["hidden-home"]


def test_a_root_that_only_leads_on_and_a_site_that_is_all_hidden():
    root = html("Moved", NOINDEX + refresh("0; url=en/"))
    assert found({"index.html": root} | pages("en/index.html")) == []
    write("all", {"index.html": html(head=NOINDEX), "sitemap.xml": urlset(BASE)})
    assert [one.code for one in check("all", base_url=BASE)] == ["noindex"]


LLMS = f"""# Tea

- [Home]({BASE}), [a page](/a), [its copy](a.md), [another site](https://other.example/gone)
- [Hidden](hidden.html), [moved](moved.html), [the map](sitemap.xml), `[code](/sample)`
- [Gone]({BASE}gone_(old).html): notes
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_broken_link_in_llms_txt(encoding):
    files = {"llms.txt": LLMS.replace("\n", "\r\n").encode(encoding), "a.md": "A"}
    [finding] = found(TARGETS | pages("a.html") | files)
    assert (finding.code, finding.line) == ("broken-llms-link", 5)
    assert places(finding) == [("llms.txt", BASE + "gone_(old).html")]


def test_llms_txt_is_read_up_to_its_limit(monkeypatch):
    monkeypatch.setattr(limits, "LLMS_BYTES", 20)
    [finding] = found({"llms.txt": "- [A](/gone)\n/index [B](/b)\n- [C](/c)"})
    assert places(finding) == [("llms.txt", BASE + "gone")]


def test_our_own_llms_txt_is_judged_unless_the_run_replaces_it():
    scan(pages("index.html", "a.html"), llms_txt=True).write()
    Path("site/a.html").unlink()
    assert scan({}, llms_txt=True).warnings == []
    assert "broken-llms-link" in [one.code for one in check("site", base_url=BASE)]


def test_a_live_llms_txt(serve):
    text = 200, {"Content-Type": "text/plain"}, "- [A](/a.md)\n- [B](/b.md)"
    server = serve({"/": html(), "/llms.txt": text, "/a.md": text})
    server.routes["/sitemap.xml"] = urlset(server.url)
    [finding] = check(server.url + "sitemap.xml", live=True)
    assert (finding.code, finding.detail) == ("broken-llms-link", server.url + "b.md")


@pytest.fixture
def clone():
    """A shallow clone with a build in it, as the working folder."""
    texts = {"index": BREWING, "a": STORING, "b": PICKING}
    commit("origin", "2020-01-01", {f"docs/{name}.md": text for name, text in texts.items()})
    commit("origin", "2024-01-01", {"notes.txt": "Later"})
    git(".", "clone", "--depth=1", Path("origin").resolve().as_uri(), "clone")
    os.chdir("clone")
    return {f"{name}.html": prose(text) for name, text in texts.items()}


def test_a_shallow_clone(clone):
    [finding] = found(clone)
    assert (finding.code, len(finding.pages)) == ("no-history", 3)
    assert sitemap("dir", "site", "--base-url", BASE).stderr.count("fetch-depth") == 1
    assert check("site", base_url=BASE, settings=Settings(lastmod=False)) == []
    git(".", "fetch", "--unshallow")
    assert found({"index.html": clone["index.html"]}) == []


def test_a_shallow_clone_is_no_finding_with_a_state_file_or_a_dated_sitemap(clone):
    assert found(clone, state="state.txt") == []
    dated = (
        f"<loc>{BASE}{name}</loc><lastmod>201{n}-01-01</lastmod>" for n, name in enumerate(clone)
    )
    write("site", {"sitemap.xml": urlset(*dated)})
    assert check("site", base_url=BASE) == []
    said = sitemap("dir", "site", "--base-url", BASE, "-q").stderr
    assert "shallow clone" in said
    assert "may have changed since the date that they got: a.html, b.html, index.html" in said


def test_a_repository_without_git(clone):
    write("site", clone)
    flags = "site", "--base-url", BASE
    assert run(*COMMAND, "dir", *flags, PATH="").count("not installed") == 1
    assert "no-history (3)" in run(*COMMAND, "check", *flags, "--strict", status=1, PATH="")
    shutil.copytree("site", "../outside")
    run(*COMMAND, "check", "../outside", "--base-url", BASE, "--strict", PATH="")


def test_in_a_plugin_findings_are_notes_and_check_has_them_too(caplog):
    caplog.set_level(logging.DEBUG)
    files = {"index.html": html(head=NOINDEX), "a.html": html(head=canonical("/gone"))}
    folder = write("site", files).resolve()
    host = Host(name="Tea", folder=folder, base_url=BASE, base_from="url", project=Path())
    written = [HostPage(path=name) for name in files]
    report = publish_build(host, written, Settings(), logging.getLogger("tea"))
    assert [one.code for one in report.findings] == ["bad-canonical", "hidden-home"]
    assert "bad-canonical" in caplog.text
    assert max(record.levelno for record in caplog.records) == logging.INFO
    assert check("site", base_url=BASE) == report.findings == scan({}).write().findings


@pytest.mark.parametrize("name", ["report.json", "report.html"])
def test_no_password_is_in_a_report(name):
    secret = "https://ann:s3cret@other.example/"
    files = pages("index.html", "a.html", "b.html")
    files["sitemap.xml"] = urlset(BASE, BASE + "a.html", BASE + "old")
    files["_redirects"] = f"/a.html {secret} 301!\n/old https://ann:s3cret@example.com/gone 301"
    files["c.html"] = html(head=canonical(secret.replace("https", "ftp")))
    files["d.html"] = stub(secret.replace("https", "ftp"))
    write("site", files)
    for command, status in (("check", 1), ("dir", 0)):
        said = sitemap(command, "site", "--base-url", BASE, "--report", name, "-v", status=status)
        text = Path(name).read_text()
        assert "https://other.example/" in text
        assert "s3cret" not in text + said.output
