"""`diff` against a built folder: what OLD may be, and when the gate fails."""

import gzip
import json
import shutil
import sys
from pathlib import Path

import pytest

from samples import fan, refresh
from sitemap_ssg import Fate, UrlFate, diff
from support import BASE, NOINDEX, html, index, links, pages, run, sitemap, snapshot, urlset, write

DOCS = BASE + "docs/"
MATERIAL = '<meta name="generator" content="mkdocs-material">'


def stub(target):
    return html("Moved", refresh(f"0; url={target}"))


def fates(old, *flags, new="site", status=0):
    found = json.loads(sitemap("diff", old, new, "--json", *flags, status=status).stdout)["fates"]
    return {one["url"].removeprefix(DOCS): one["fate"] for one in found}


@pytest.fixture
def reorganised():
    """`old` is a build with a state file. In `site`, one page has moved and one is deleted."""
    write("old", pages("index.html", "kept/index.html", "moved/index.html", "gone/index.html"))
    sitemap("dir", "old", "--base-url", DOCS, "--state", "state.txt")
    write("site", pages("index.html", "kept/index.html", "new/index.html"))
    sitemap("dir", write("site", {"moved/index.html": stub("../new/")}), "--base-url", DOCS)


def test_a_real_mkdocs_site_that_is_reorganised():
    def build(folder, sources, moves):
        redirects = json.dumps({"redirects": {"redirect_maps": moves}})
        config = f"site_name: T\nsite_url: {DOCS}\nplugins: [{redirects}]"
        files = {f"docs/{name}": f"# {name}" for name in ("index.md", *sources)}
        project = write(folder, files | {"mkdocs.yml": config})
        run(sys.executable, "-m", "mkdocs", "build", "-q", cwd=project)
        return project / "site"

    old = build("before", ["setup/index.md", "setup/files.md"], {})
    new = build("after", ["files.md"], {"setup/files.md": "files.md"})
    command = "diff", old, new, "--strict", "--github"
    assert sitemap(*command, status=1).stdout.splitlines() == [
        f"::error title=lost::{DOCS}setup/: lost (it has no file or redirect)",
        f"::notice title=redirected::{DOCS}setup/files/: redirected to {DOCS}files/ (a stub)",
    ]
    write(".", {"sitemap.yml": "allow_lost: [/setup/index.html]"})
    assert "::error" not in sitemap(*command).stdout


def test_what_is_printed(reorganised):
    before = snapshot(".")
    result = sitemap("diff", "old", "site")
    assert result.stdout.splitlines() == [
        f"+ {DOCS}new/",
        f"- {DOCS}gone/  lost (it has no file or redirect)",
        f"- {DOCS}moved/  redirected to {DOCS}new/ (a stub)",
    ]
    assert (
        result.stderr == "1 added, 2 removed, 0 changed, 2 listed as before; 1 lost, 1 redirected\n"
    )
    assert f"= {DOCS}kept/\n" in sitemap("diff", "old", "site", "-v").stdout
    assert sitemap("diff", "old", "site", "--github").stdout.startswith("::warning title=lost::")
    assert json.loads(sitemap("diff", "old", "site", "--json").stdout)["fates"][0] == {
        "url": DOCS + "gone/",
        "fate": "lost",
        "to": None,
        "detail": "it has no file or redirect",
    }
    assert snapshot(".") == before


def test_the_library_gives_typed_fates(reorganised):
    result = diff("old/sitemap.xml", "site")
    assert result.fates[1] == UrlFate(DOCS + "moved/", Fate.REDIRECTED, DOCS + "new/", "a stub")
    assert [one.fate for one in result.problems] == [Fate.LOST]
    assert diff("old", "site/sitemap.xml").fates is None


CONSOLE = (
    "\ufeffTop pages,Clicks,Impressions,CTR,Position\r\n"
    f"{DOCS}kept/,9,80,11.25%,3.1\r\n{DOCS}moved/#install,2,30,6.67%,8\r\n{DOCS}gone/,1,9,11%,5\r\n"
)
OLD_FILES = {
    "Pages.csv": CONSOLE,
    "excel.txt": CONSOLE.replace(",", "\t").removeprefix("\ufeff").encode("utf-16"),
    "paths.txt": "/docs/kept/\nmoved/\n/gone/\n",
    "sitemap.xml.gz": gzip.compress(urlset(DOCS + "moved/", DOCS + "gone/").encode()),
    "no-extension": urlset("/docs/moved/", "/docs/gone/")
    .replace("UTF-8", "UTF-16")
    .encode("utf-16"),
    "format-1.txt": "sitemap-ssg state 1\n/moved/ - 2020-01-01\n/gone/ - -\nend\n",
}
EXPECTED = {"gone/": "lost", "moved/": "redirected"}


@pytest.mark.parametrize("name", ["old", "old/sitemap.xml", "state.txt", *OLD_FILES])
def test_what_old_may_be(reorganised, name):
    write(".", OLD_FILES)
    assert fates(name, "--strict", status=1) == EXPECTED


@pytest.mark.parametrize("name", ["old/sitemap.xml", "state.txt", "Pages.csv"])
def test_old_may_come_through_a_pipe(reorganised, name):
    data = (write(".", OLD_FILES) / name).read_bytes()
    assert "1 lost, 1 redirected" in sitemap("diff", "-", "site", stdin=data).stderr


@pytest.mark.parametrize("path", ["docs/", "docs", "docs/sitemap.xml", "docs/state.txt"])
def test_old_may_be_live_and_the_config_still_counts(reorganised, serve, path):
    shutil.copy("state.txt", shutil.copytree("old", "live/docs"))
    url = serve("live").url + path
    assert fates(url, "--strict", status=1) == EXPECTED
    write(".", {"sitemap.yml": "allow_lost: gone/"})
    assert fates(url, "--strict")["gone/"] == "retired"


def test_the_secrets_of_a_config_that_is_only_found_stay_here(reorganised, serve):
    server = serve({"/sitemap.xml": Path("old/sitemap.xml").read_bytes()})
    write(".", {"sitemap.yml": "header: ['X-Token: secret']"})
    sitemap("diff", server.url + "sitemap.xml", "site")
    assert "X-Token" not in server.seen[0][1]


def test_an_export_without_dates_changes_none(reorganised):
    dated = html(head='<meta property="article:modified_time" content="2024-06-01">')
    sitemap("dir", write("site", {"kept/index.html": dated}))
    result = diff(write(".", OLD_FILES) / "Pages.csv", "site")
    assert (result.changed, result.unchanged) == ([], [DOCS + "kept/"])


def test_a_build_without_a_sitemap_changes_no_date(reorganised):
    write(".", {"old.xml": urlset(f"<loc>{DOCS}</loc><lastmod>2020-01-01</lastmod>")})
    Path("site/sitemap.xml").unlink()
    assert diff("old.xml", "site", base_url=DOCS).changed == []


def test_an_export_with_no_rows_is_an_error(reorganised):
    write(".", {"Pages.csv": CONSOLE.partition("\n")[0]})
    assert "Pages.csv names no URL" in sitemap("diff", "Pages.csv", "site", status=1).stderr


def test_what_a_crawler_found_dead_was_not_published(reorganised):
    rows = f"Address,Status Code\n{DOCS},200\n{DOCS}dead/,404\n{DOCS}older/,301\n"
    assert fates(write(".", {"crawl.csv": rows}) / "crawl.csv") == {"older/": "lost"}


@pytest.mark.parametrize(
    ("files", "fate"),
    [({}, "lost"), ({"moved/index.html": stub("../nothing/")}, "broken-redirect")],
)
def test_a_later_change_to_a_stub_fails_where_old_remembers_it(reorganised, files, fate):
    write(".", OLD_FILES | {"sitemap.yml": "allow_lost: gone/"})
    shutil.copytree("site", "live")
    assert sitemap("diff", "live", "site", "--strict").stdout == ""
    shutil.rmtree("site/moved")
    sitemap("dir", write("site", files))
    for old in ("live", "state.txt", "Pages.csv"):
        assert fates(old, "--strict", status=1)["moved/"] == fate
    assert fates("live/sitemap.xml", "--strict") == {}


def test_the_plain_redirects_of_an_earlier_build_were_published(reorganised):
    rules = "/docs/a/ /docs/kept/\n/docs/b/* /docs/kept/\n/docs/never /docs/worked\n/c /docs/"
    shutil.copytree(write("site", {"_redirects": rules}), "live")
    assert fates("live", "--strict") == {"a/": "redirected", "moved/": "redirected"}
    Path("site/_redirects").unlink()
    assert fates("live") == {"a/": "lost", "moved/": "redirected"}


def test_a_sitemap_that_is_older_than_the_pages_hides_no_loss(reorganised):
    shutil.copytree("site", "live")
    shutil.rmtree("site/kept")
    assert fates("live/sitemap.xml", "--strict", status=1) == {"kept/": "lost"}


def test_builds_need_no_sitemap(reorganised):
    for folder in ("old", "site"):
        Path(folder, "sitemap.xml").unlink()
    assert fates("old", "--base-url", DOCS) == EXPECTED
    assert "--base-url" in sitemap("diff", "old", "site", status=2).stderr


def test_a_folder_with_a_sitemap_and_few_of_its_pages_is_taken_at_its_word(reorganised):
    write("saved", {"sitemap.xml": Path("old/sitemap.xml").read_bytes(), "index.html": html()})
    assert fates("saved", "--base-url", DOCS) == EXPECTED


def test_what_both_sitemaps_of_a_generator_list_wrongly_is_no_change():
    files = {f"{number}.html": html(head=NOINDEX) for number in range(6)} | pages("index.html")
    theirs = urlset(*(BASE + name for name in (*files, "missing.html")))
    write("site", files | {"sitemap.xml": theirs})
    assert sitemap("diff", "site", "site", "--strict").stdout == ""


@pytest.mark.parametrize(
    ("flags", "fate", "to"),
    [(["--url-style", "bare"], "served", DOCS + "kept"), (["--exclude", "kept/"], "hidden", None)],
)
def test_a_flag_that_only_dir_was_given(reorganised, flags, fate, to):
    shutil.copytree("site", "live")
    sitemap("dir", "site", *flags)
    result = diff("live/sitemap.xml", "site")
    assert (result.fates[0].fate, result.fates[0].to, result.losses) == (fate, to, [])


@pytest.mark.parametrize("old", ["old", "sitemaps", "live"])
def test_a_site_stands_for_all_its_sitemaps(serve, old):
    write("old", {"index.html": html(links("a.pdf"), MATERIAL), "a.pdf": "%PDF"})
    base = serve("old").url
    sitemap("dir", "old", "--base-url", base)
    shutil.copytree("old", "sitemaps", ignore=shutil.ignore_patterns("*.html", "*.pdf"))
    sitemap("dir", write("site", pages("index.html")), "--base-url", base)
    assert fates(base if old == "live" else old) == {base + "a.pdf": "lost"}


def test_a_generators_sitemap_for_each_language_counts():
    own = {"sitemap.xml": urlset(DOCS), "fr/sitemap.xml": urlset(DOCS + "fr/a/")}
    write("old", pages("index.html", "fr/a/index.html") | own)
    write("site", pages("index.html") | {"sitemap.xml": urlset(DOCS)})
    assert fates("old") == {"fr/a/": "lost"}


@pytest.mark.parametrize("folder", ["old", "site"])
@pytest.mark.parametrize("text", [urlset(DOCS, DOCS + "a")[:-12], index(DOCS + "none.xml")])
def test_part_of_a_sitemap_is_an_error(reorganised, folder, text):
    write(folder, {"sitemap.xml": text})
    result = sitemap("diff", "old", "site", "--base-url", DOCS, status=1)
    assert (result.stdout, str(Path(folder, "sitemap.xml")) in result.stderr) == ("", True)


def test_a_hidden_home_page_fails(reorganised):
    shutil.copytree("site", "live")
    write("site", {"index.html": html(head=NOINDEX)})
    assert fates("live/sitemap.xml", "--strict", status=1) == {"": "hidden"}


def test_max_removed_counts_what_the_guard_counts(reorganised):
    sitemap("diff", "old", "site", "--max-removed", "25")
    assert "25.0%" in sitemap("diff", "old", "site", "--max-removed", "24", status=1).stderr


@pytest.mark.parametrize("old", ["old", "old/sitemap.xml"])
@pytest.mark.parametrize("flags", [["--strict"], ["--max-removed", "100"]])
def test_a_wrong_base_url_fails(reorganised, old, flags):
    wrong = "--base-url", "https://wrong.example/"
    assert set(fates(old, *wrong).values()) == {"elsewhere"}
    assert "base URL" in sitemap("diff", old, "site", *wrong, *flags, status=1).stderr


def test_strict_needs_a_built_folder(reorganised):
    said = sitemap("diff", "old", "site/sitemap.xml", "--strict", status=2).stderr
    assert "needs a built folder" in said


def test_a_state_file_needs_an_address(reorganised):
    assert "--base-url" in sitemap("diff", "state.txt", "site/sitemap.xml", status=2).stderr


def test_a_sites_text_stays_text_in_an_annotation(reorganised):
    directive = '<meta name="robots" content="noindex,&#10;::error::100%0A">'
    write("site", {"kept/index.html": html(head=directive)})
    lines = sitemap("diff", "old", "site", "--github").stdout.splitlines()
    assert len(lines) == 3
    assert lines[1].endswith(r"noindex,\n::error::100%250A)")


def test_todays_host_config_hides_no_page_of_an_earlier_build():
    write("old", pages("index.html", "a/index.html"))
    write("site", pages("index.html"))
    rule = {"source": "/docs/a/", "destination": "/docs/typo/"}
    config = {"vercel.json": json.dumps({"redirects": [rule]})}
    write(".", config)
    assert fates("old", "--base-url", DOCS) == {"a/": "broken-redirect"}
    write("old", config)
    assert fates("old", "--base-url", DOCS) == {}


def test_the_folder_of_a_crawls_sitemap_is_not_taken_for_the_site(serve):
    server = serve(fan(2))
    write("crawled", pages("notes.html"))
    sitemap(server.url, "-o", "crawled/sitemap.xml")
    result = diff(None, "crawled")
    assert (len(result.added), result.fates) == (3, None)


def test_with_nothing_published_every_url_of_a_build_is_added(reorganised):
    assert diff(None, "site").added == [DOCS, DOCS + "kept/", DOCS + "new/"]


def test_a_sitemap_under_the_configured_name_is_the_builds(reorganised):
    write("site", {"map.xml": urlset(DOCS, DOCS + "kept/")})
    Path("site/sitemap.xml").unlink()
    write(".", {"sitemap.yml": f"output: site/map.xml\nbase_url: {DOCS}"})
    assert json.loads(sitemap("diff", "old", "site", "--json").stdout)["added"] == []


@pytest.mark.parametrize("name", ["old.xml", "old"])
def test_an_empty_old_file_passes_no_gate(reorganised, name):
    sitemap("diff", write("saved", {name: ""}) / name, "site", "--strict", status=1)


def test_an_export_can_be_compared_with_a_sitemap(reorganised):
    result = diff(write(".", OLD_FILES) / "Pages.csv", "site/sitemap.xml")
    assert result.removed == [DOCS + "gone/", DOCS + "moved/"]


def test_an_export_of_redirects_alone_is_checked(reorganised):
    write(".", {"crawl.csv": f"Address,Status Code\n{DOCS}older/,301\n"})
    assert fates("crawl.csv", "--strict", status=1) == {"older/": "lost"}


def test_the_urls_of_an_extra_sitemap_in_an_old_index_are_elsewhere(reorganised):
    children = {"own.xml": urlset(DOCS, DOCS + "gone/"), "shop.xml": urlset(DOCS + "shop/tea")}
    write("saved", children | {"sitemap.xml": index(*(DOCS + name for name in children))})
    write(".", {"sitemap.yml": f"extra_sitemaps: [{DOCS}shop.xml]"})
    assert fates("saved/sitemap.xml") == {"gone/": "lost", "shop/tea": "elsewhere"}


def test_many_losses_fail_only_a_gate_that_was_asked_for():
    numbered = [f"{number}.html" for number in range(6)]
    sitemap("dir", write("old", pages("index.html", *numbered)), "--base-url", DOCS)
    sitemap("dir", write("site", pages("index.html")), "--base-url", DOCS)
    assert len(fates("old")) == len(fates("old", "--max-removed", "90")) == 6


def test_a_hidden_page_below_the_home_page_passes(reorganised):
    shutil.copytree("site", "live")
    write("site", {"kept/index.html": html(head=NOINDEX)})
    assert fates("live/sitemap.xml", "--strict") == {"kept/": "hidden"}


def test_the_urls_of_other_sites_do_not_dilute_the_losses(reorganised):
    others = [f"https://other.example/{number}" for number in range(8)]
    write(".", {"old.xml": urlset(DOCS, DOCS + "gone/", *others)})
    assert "50.0%" in sitemap("diff", "old.xml", "site", "--max-removed", "40", status=1).stderr


def test_a_lost_redirect_fails_the_gate_and_is_no_loss_to_the_guard(reorganised):
    shutil.copytree("site", "live")
    shutil.rmtree("site/moved")
    result = diff("live", "site")
    assert ([one.url for one in result.problems], result.losses) == ([DOCS + "moved/"], [])


def test_a_project_is_not_taken_for_its_build(reorganised):
    write("site", {"mkdocs.yml": "site_name: T"})
    assert diff("old", "site").fates is None
    write(".", {"sitemap.yml": "kind: build"})
    assert fates("old") == EXPECTED


def test_a_languages_sitemap_did_not_publish_a_page_that_the_build_lacked():
    own = {"sitemap.xml": urlset(DOCS), "fr/sitemap.xml": urlset(DOCS + "fr/", DOCS + "fr/a/")}
    write(
        "old", pages("index.html", "fr/index.html") | own | {"fr/a/index.html": html(head=NOINDEX)}
    )
    write("site", pages("index.html", "fr/index.html") | own)
    assert fates("old", "--strict") == {}
