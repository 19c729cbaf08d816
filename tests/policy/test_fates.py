"""What became of a URL: each fate, beside the cases that only look like it."""

import json
import logging
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samples import BREWING, NOT_FOUND, PDF, STORING, fan, moved, prose, refresh, site
from sitemap_ssg import Fate, Host, HostPage, Settings, crawl, diff, limits, publish_build, scan_dir
from support import BASE, NOINDEX, canonical, html, index, links, pages, sitemap, urlset, write


def stub(target, seconds=0):
    return html("Moved", refresh(f"{seconds}; url={target}"))


def vercel(**config):
    return {"vercel.json": json.dumps(config)}


def fate_of(path, files, base=BASE, **options):
    """`{root}` in a file stands for the base URL's path."""
    root = base.removeprefix(BASE[:-1])
    files = {name: text.replace("{root}", root) for name, text in files.items()}
    write("site", pages("index.html", "new/index.html", "plain.html") | files)
    write(".", {"old.txt": f"{base}\n{base}{path}\n"})
    [found] = diff("old.txt", "site", base_url=base, **options).fates
    return found


TO_NEW = {"source": "{root}a/", "destination": "{root}new/"}
CASES = [
    ("new", {}, "served", "new/"),
    ("new/index.html", {}, "served", "new/"),
    ("new/?ref=feed", {}, "served", "new/"),
    ("plain", {}, "served", "plain.html"),
    ("logo.png", {"logo.png": "PNG"}, "served", None),
    ("terms.pdf", {"terms.pdf": "%PDF"}, "served", None),
    (".well-known/a.txt", {".well-known/a.txt": "A"}, "served", None),
    ("app/a", {"_redirects": "{root}app/* {root}plain.html 200"}, "served", None),
    ("route", {"_worker.js": ""}, "served", None),
    ("new.html", {}, "lost", "new/"),
    ("New/", {}, "lost", "new/"),
    ("logo.png", {}, "lost", None),
    ("plain", vercel(), "lost", "plain.html"),
    ("plain.html", vercel(cleanUrls=True), "served", "plain"),
    ("a/", {"_redirects": "/* /index.html 200"}, "lost", None),
    ("a/", {"_redirects": "{root}a {root}gone.html 200"}, "lost", None),
    ("a/", {"_redirects": "{root}a {root}404.html 404"}, "lost", None),
    ("a/", {"_redirects": "/* /gone 410"}, "lost", None),
    ("a/", {"_redirects": "{root}a {root}new/ 302 Country=fr"}, "lost", None),
    ("a/", {"_redirects": "{root}a /gone 410"}, "retired", None),
    ("a/", {"a/index.html": stub("../new/#part")}, "redirected", "new/"),
    ("a/", {"a/index.html": stub("../new/index.html", 5)}, "redirected", "new/"),
    ("a", {"a/index.html": stub("../new/")}, "redirected", "new/"),
    ("new.html", {"new.html": stub("new/")}, "redirected", "new/"),
    ("a/", {"_redirects": "{root}a/ {root}new/"}, "redirected", "new/"),
    ("a/?x=1", {"_redirects": "{root}a/ {root}new/ 301"}, "redirected", "new/"),
    ("a/", {"a/index.html": html(), "_redirects": "{root}a {root}new/ 301!"}, "redirected", "new/"),
    ("a/", {"_redirects": "{root}a {root}b.html", "b.html": stub("new/")}, "redirected", "new/"),
    ("a.html", {"a.html": stub("b.html"), "b.html": html(head=NOINDEX)}, "redirected", "b.html"),
    ("a.html", {"a.html": stub("a.zip"), "a.zip": "PK"}, "redirected", "a.zip"),
    ("a.html", {"a.html": stub("https://b.example/")}, "redirected", "https://b.example/"),
    ("a.html", {"a.html": stub("gone/")}, "broken-redirect", "gone/"),
    ("a.html", {"a.html": stub("b.html"), "b.html": ""}, "broken-redirect", "b.html"),
    ("a.html", {"a.html": stub("404.html"), "404.html": html()}, "broken-redirect", "404.html"),
    ("a.html", {"a.html": stub("b.html"), "b.html": stub("a.html")}, "broken-redirect", "a.html"),
    ("a.html", {"a.html": stub("a.html")}, "broken-redirect", "a.html"),
    ("a/", {"a.html": stub("{root}a/")}, "broken-redirect", "a/"),
    ("a.html", {"a.html": stub("mailto:a@example.com")}, "broken-redirect", None),
    ("a", {"_redirects": "{root}a {root}b\n{root}b {root}a"}, "broken-redirect", "a"),
    ("a", {"a/index.html": html()} | vercel(redirects=[TO_NEW]), "redirected", "new/"),
    ("new.html", {"new.html": html(head=canonical("new/"))}, "served", "new/"),
    ("a.html", {"a.html": html(head=NOINDEX)}, "hidden", None),
    ("a.html", {"a.html": html(head=canonical("new/"))}, "hidden", None),
    ("a.html", {"a.html": html(head=NOINDEX + refresh("60; url=a.html"))}, "hidden", None),
]


@pytest.mark.parametrize("base", [BASE, BASE + "docs/"])
@pytest.mark.parametrize(("path", "files", "fate", "to"), CASES, ids=lambda value: str(value)[:30])
def test_a_fate(base, path, files, fate, to):
    found = fate_of(path, files, base)
    assert (found.url, found.fate) == (base + path, Fate(fate))
    assert (found.to and found.to.removeprefix(base)) == to
    assert found.is_problem == (fate in ("lost", "broken-redirect"))


def test_a_target_beside_a_sub_path_is_said_to_be_unchecked():
    found = fate_of("a.html", {"a.html": stub("/new/")}, BASE + "docs/")
    assert (found.fate, found.to) == ("redirected", BASE + "new/")
    assert "not checked" in found.detail


def test_a_hidden_page_has_its_reason():
    assert fate_of("a.html", {"a.html": html(head=NOINDEX)}).detail.startswith("noindex: ")


@pytest.mark.parametrize(("more", "fate"), [(0, "redirected"), (1, "broken-redirect")])
def test_a_chain_has_a_limit(more, fate):
    last = limits.REDIRECTS + more
    chain = {f"{step}.html": stub(f"{step + 1}.html") for step in range(last)}
    assert fate_of("0.html", chain | pages(f"{last}.html")).fate == fate


@pytest.mark.parametrize(
    ("path", "is_problem"),
    [
        ("tags/tea/", False),
        ("blog/category/green%20tea/index.html", False),
        ("tag/tea.html", False),
        ("categories/tea/page/2/", False),
        ("page3/", False),
        ("index2.html", False),
        ("tags/", True),
        ("category/tea/my-post/", True),
        ("price-tags/red/", True),
        ("posts/2024/", True),
        ("homepage2/", True),
    ],
)
def test_only_tags_categories_and_pagination_come_and_go(path, is_problem):
    found = fate_of(path, {})
    assert (found.fate, found.is_problem) == ("lost", is_problem)


@pytest.mark.parametrize(
    ("glob", "path", "fate"),
    [
        ("a/", "a/", "retired"),
        ("a/", "a", "retired"),
        ("/a/", "a/b/", "retired"),
        ("/a/index.html", "a/", "retired"),
        ("/a/index.html", "a/b/", "lost"),
        ("café/", "caf%C3%A9/", "retired"),
        ("b/", "a/", "lost"),
        ("/broken.html", "broken.html", "retired"),
    ],
)
def test_allow_lost(glob, path, fate):
    files = {"broken.html": stub("gone/")}
    assert fate_of(path, files, BASE + "docs/", allow_lost=glob).fate == fate


def test_allow_lost_takes_no_whole_url(small_site):
    assert "path below" in sitemap("dir", "site", "--allow-lost", BASE + "a", status=2).stderr


def test_a_page_that_moved_alone_is_no_loss_but_two_with_one_target_are():
    write(
        "site",
        pages("index.html", "new.html") | {"a.html": stub("new.html"), "b.html": stub("new.html")},
    )
    for names, losses in [
        (["a.html"], 0),
        (["a.html", "b.html"], 2),
        (["a.html", "b.html", "c", "d"], 2),
    ]:
        write(".", {"old.txt": "\n".join(names)})
        assert len(diff("old.txt", "site", base_url=BASE).losses) == losses


@pytest.mark.parametrize(
    ("path", "files", "options", "is_loss"),
    [
        ("a.html", {"a.html": stub("index.html")}, {}, True),
        ("a.html", {"a.html": stub("new/", 5)}, {}, True),
        ("new.html", {"new.html": stub("new/", 5)}, {}, False),
        ("plain", vercel(), {}, False),
        ("a/b/c", {}, {"max_depth": 3}, True),
        ("a/b/c", {}, {"max_depth": 2}, False),
    ],
    ids=["home", "waits", "respelled", "spelling", "shallow", "too-deep"],
)
def test_whether_one_url_is_a_loss(path, files, options, is_loss):
    assert fate_of(path, files, **options).is_loss == is_loss


def test_a_password_in_a_redirect_is_not_shown():
    found = fate_of("a", {"_redirects": "/a https://bob:secret@b.example/"})
    assert "secret" not in repr(found)


def test_the_urls_of_a_child_that_is_handed_on_are_elsewhere():
    children = {"shop.xml": urlset(BASE + "shop/hat"), "own.xml": urlset(BASE + "0.html")}
    write(site(1), children | {"sitemap.xml": index(*(BASE + name for name in children))})
    write(".", {"old.txt": "0.html\nshop/hat\nshop/gone"})
    changes = scan_dir("site", extra_sitemaps=[BASE + "shop.xml"]).write().changes
    assert [(one.url, one.fate) for one in changes.fates] == [(BASE + "shop/hat", "elsewhere")]
    assert changes.urls == [BASE + "0.html"]
    fates = diff("old.txt", "site", extra_sitemaps=[BASE + "shop.xml"]).fates
    assert [one.fate for one in fates] == ["lost", "elsewhere"]


def test_the_summary_and_the_report_give_fates_and_moved_dates():
    sitemap("dir", write(site(5), pages("index.html")))
    Path("site/0.html").unlink()
    edited = html(head='<meta property="article:modified_time" content="2024-06-01">')
    files = {"1.html": stub("4.html"), "2.html": stub("gone"), "3.html": edited}
    write("site", files | {"index.html": html(head=NOINDEX)})
    said = sitemap("dir", "site", "--report", "r.json").stderr
    assert "Changed 0 URLs added, 4 removed; 0 dates gained, 0 dropped, 1 moved\n" in said
    assert "Removed 1 broken-redirect, 1 hidden, 1 lost, 1 redirected\n" in said
    report = json.loads(Path("r.json").read_text())
    assert report["changes"]["dates_moved"] == [BASE + "3.html"]
    assert report["changes"]["fates"][2] == {
        "url": BASE + "1.html",
        "fate": "redirected",
        "to": BASE + "4.html",
        "detail": "a stub",
    }
    warned = {
        one["subjects"][0]: one["text"] for one in report["messages"] if one["level"] == "warning"
    }
    assert (
        sorted(warned) == report["changes"]["problems"] == [BASE, BASE + "0.html", BASE + "2.html"]
    )
    assert "home page" in warned[BASE]


@pytest.mark.parametrize("format", ["xml", "txt", "html", "rss", "atom"])
def test_no_date_moves_by_what_a_format_can_hold(format):
    timed = html(head='<meta property="article:modified_time" content="2024-06-01T23:30:00-05:00">')
    write(site(), {"timed.html": timed, "undated.html": html()})
    scan_dir("site").write(format=format)
    assert scan_dir("site").write(format=format).changes.changed == []


def test_in_a_plugin_a_lost_page_is_a_note_and_stops_nothing(caplog):
    def build(*names):
        host = Host(
            name="Tea",
            folder=write("site", pages(*names)),
            base_url=BASE,
            base_from="url",
            project=Path(),
        )
        return publish_build(
            host, [HostPage(path=name) for name in names], Settings(), logging.getLogger("tea")
        )

    names = [f"{number}.html" for number in range(6)]
    build("index.html", *names)
    for name in names:
        Path("site", name).unlink()
    report = build("index.html")
    assert (report.log.warnings, len(report.changes.problems)) == ([], 6)
    assert "Published URLs are lost" in report.log.notes[0]


def crawled_fates(server, changes, linked=()):
    crawl(server.url, output="sitemap.xml").write()
    server.routes |= changes | {"/": html(links("new", *linked)), "/new": html()}
    fates = crawl(server.url, output="sitemap.xml", force=True).write().changes.fates
    return {
        one.url.removeprefix(server.url): (one.fate, one.to and one.to.removeprefix(server.url))
        for one in fates
    }


@pytest.mark.parametrize("is_linked", [False, True], ids=["unmet", "linked"])
def test_a_crawl_asks_the_server(serve, is_linked):
    answers = {
        "p0": (NOT_FOUND, "lost", None),
        "p1": ((410, {}, ""), "retired", None),
        "p2": (moved("/step"), "redirected", "new"),
        "p3": (moved("/gone", 302), "broken-redirect", "gone"),
        "p4": (moved("/p5"), "broken-redirect", "p4"),
        "p5": (moved("/p4"), "broken-redirect", "p5"),
        "p6": (moved("/p6"), "broken-redirect", None),
        "p7": (stub("/new"), "redirected", "new"),
        "p8": (html(head=NOINDEX), "hidden", None),
        "p9": ((200, {"Content-Type": "text/plain"}, "Error"), "hidden", None),
        "p10": (moved("/a.zip"), "redirected", "a.zip"),
    }
    changes = {f"/{path}": answer[0] for path, answer in answers.items()}
    changes |= {
        "/step": moved("/new", 308),
        "/a.zip": (200, {"Content-Type": "application/zip"}, ""),
    }
    fates = crawled_fates(serve(fan(len(answers))), changes, answers if is_linked else ())
    assert fates == {path: answer[1:] for path, answer in answers.items()}


def test_a_crawl_asks_for_every_unmet_url_once_and_follows_no_link_from_it(serve):
    server = serve(fan(60))
    still = {f"/p{number}": prose(f"Page {number}", links("secret")) for number in range(0, 60, 2)}
    gone = {f"/p{number}": NOT_FOUND for number in range(1, 60, 2)}
    fates = crawled_fates(server, still | gone)
    assert {f"/{path}" for path, (fate, _) in fates.items() if fate == "lost"} == gone.keys()
    assert {f"/{path}" for path, (fate, _) in fates.items() if fate == "hidden"} == still.keys()
    assert (server.paths.count("/p59"), server.paths.count("/secret")) == (2, 0)


def test_a_crawled_file_is_served_if_it_is_what_its_name_says(serve):
    image, text = (
        (200, {"Content-Type": "image/png"}, "PNG"),
        (200, {"Content-Type": "text/plain"}, "No"),
    )
    server = serve({"/": html(), "/a.png": image, "/b.png": text, "/c.pdf": PDF})
    write(
        ".", {"sitemap.xml": urlset(*(server.url + name for name in ("a.png", "b.png", "c.pdf")))}
    )
    fates = crawl(server.url, output="sitemap.xml").write().changes.fates
    assert [one.fate for one in fates] == ["served", "hidden", "served"]


def test_a_crawl_does_not_ask_for_what_robots_txt_forbids(serve):
    server = serve(fan(2))
    assert crawled_fates(server, {"/robots.txt": "User-agent: *\nDisallow: /p0"})["p0"] == (
        "hidden",
        None,
    )
    assert server.paths.count("/p0") == 1


NODES = range(6)


@settings(max_examples=40)
@given(
    st.lists(
        st.tuples(st.sampled_from(["page", "none", "stub", "rule"]), st.sampled_from(NODES)),
        min_size=6,
        max_size=6,
    )
)
def test_fuzz_any_web_of_redirects_ends_where_a_visitor_would(tmp_path_factory, nodes):
    files = {"index.html": html(), "_redirects": ""}
    for node, (kind, target) in enumerate(nodes):
        if kind == "rule":
            files["_redirects"] += f"/{node}.html /{target}.html 301\n"
        elif kind != "none":
            files[f"{node}.html"] = html() if kind == "page" else stub(f"{target}.html")
    folder = write(tmp_path_factory.mktemp("web"), files)
    write(".", {"old.txt": "\n".join(f"{node}.html" for node in NODES)})

    def walked(node):
        if nodes[node][0] == "none":
            return "lost", None
        for _ in NODES:
            node = nodes[node][1] if nodes[node][0] in ("stub", "rule") else node
        return (
            ("redirected", f"{BASE}{node}.html")
            if nodes[node][0] == "page"
            else ("broken-redirect", None)
        )

    fates = diff("old.txt", folder, base_url=BASE).fates
    found = {one.url: (one.fate, one.to if one.fate == "redirected" else None) for one in fates}
    assert found == {
        f"{BASE}{node}.html": walked(node) for node in NODES if nodes[node][0] != "page"
    }


@pytest.mark.parametrize(
    ("files", "hosting", "expected"),
    [
        ({}, "github", "lost"),
        ({"firebase.json": '{"hosting": {"public": ".", "cleanUrls": true}}'}, None, "lost"),
        ({}, "netlify", "served"),
        ({}, "cloudflare", "served"),
        ({"_redirects": "/x /new/"}, None, "served"),
    ],
)
def test_a_file_at_a_folders_address_depends_on_the_host(files, hosting, expected):
    found = fate_of("plain/", files, hosting=hosting)
    assert (found.fate, "if the host" in found.detail) == (expected, False)


def test_a_folder_that_became_a_file_is_lost_on_an_unknown_host():
    write("old", pages("index.html", "guide/index.html"))
    write("new", pages("index.html", "guide.html"))
    done = sitemap("diff", "old", "new", "--base-url", BASE, "--strict", status=1)
    assert f"{BASE}guide/  lost (its folder is gone" in done.stdout
    rules = sitemap("redirects", "old", "new", "--base-url", BASE, "-f", "nginx").stdout
    assert "/guide.html" in rules


@pytest.mark.parametrize("old", ["old", "old/sitemap.xml"])
def test_a_slash_that_only_the_sitemap_had_is_served_with_a_doubt(old):
    for name, style in (("old", "slash"), ("new", "as-built")):
        write(name, pages("index.html", "guide.html"))
        sitemap("dir", name, "--base-url", BASE, "--url-style", style)
    done = sitemap("diff", old, "new", "--strict", "--url-style", "as-built")
    assert "cannot tell whether your host serves a.html at a/" in done.stderr


@pytest.mark.parametrize("in_sitemap", [(BASE, BASE + "a.html"), ("None", "None")])
@pytest.mark.parametrize("gone", ["b.html", "copy.html"])
def test_a_page_that_an_earlier_builds_sitemap_lacks_is_published_too(in_sitemap, gone):
    files = pages("a.html", "b.html") | {"index.html": html(links("a.html", "b.html", "copy.html"))}
    files |= {"copy.html": files["a.html"], "sitemap.xml": urlset(*in_sitemap)}
    write("old", files)
    write("new", files)
    assert diff("old", "new", base_url=BASE).fates == []
    Path("new", gone).unlink()
    [found] = diff("old", "new", base_url=BASE).fates
    assert (found.url, found.fate, found.is_problem) == (BASE + gone, "lost", True)


def test_a_moved_page_that_an_earlier_builds_sitemap_lacks_is_paired():
    for folder, name in (("old", "tea.html"), ("new", "pots.html")):
        files = {"index.html": html(links(name)), name: html(f"{BREWING} {STORING}")}
        write(folder, files | {"sitemap.xml": urlset(BASE)})
    [found] = diff("old", "new", base_url=BASE).fates
    assert (found.url, found.to) == (BASE + "tea.html", BASE + "pots.html")


def test_a_new_build_with_no_pages_is_blamed_for_it():
    write(".", {"old/index.html": html(), "new/logo.png": "PNG"})
    assert "in new" in sitemap("diff", "old", "new", "--base-url", BASE, status=1).stderr


def test_the_gate_says_that_it_does_not_read_apaches_rules():
    write("old", pages("index.html", "a.html"))
    write("new", pages("index.html") | {".htaccess": "Redirect 301 /a.html /"})
    assert ".htaccess is not read" in sitemap("diff", "old", "new", "--base-url", BASE).stderr
    assert ".htaccess" not in sitemap("diff", "new", "new", "--base-url", BASE).stderr


@pytest.mark.parametrize(("name", "warns"), [("404.html", False), ("404-tips.html", True)])
def test_a_generators_stub_for_the_404_page_is_no_broken_redirect(name, warns):
    write("site", pages("index.html", "404.html") | {f"latest/{name}": stub("../404.html")})
    assert ("broken-redirect" in sitemap("dir", "site", "--base-url", BASE).stderr) == warns


def test_pages_that_were_left_out_on_purpose_and_twins_of_excused_pages_may_go():
    kept = pages("index.html", "a.html")
    tag = html("Tagged hot")
    write(
        "old",
        kept | pages("private.html") | {"tags/hot/index.html": tag, "tags/hot/1/index.html": tag},
    )
    sitemap("dir", "old", "--base-url", BASE, "--exclude", "private.html")
    write("new", kept)
    found = diff("old", "new", base_url=BASE)
    assert ([one.url for one in found.fates], found.problems) == ([BASE + "tags/hot/"], [])
