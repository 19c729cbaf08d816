"""A state file that lives on the published site."""

import shutil
from pathlib import Path

import pytest

from processes import posix_only
from samples import BREWING, PICKING, SERVING, STORING, prose
from support import NOINDEX, commit, field, git, noon, sitemap, snapshot, write

STATE = ".well-known/dates.txt"
NOW = 1_750_000_000, "2025-06-15T15:06:40Z"


def build(project, base, *flags, status=0):
    """Build each source into a page, and scan the result."""
    sources = Path(project).glob("*.md")
    site = write(f"{project}/site", {f"{one.stem}.html": prose(one.read_text()) for one in sources})
    return sitemap("dir", site, "--base-url", base, "--state", base + STATE, *flags, status=status)


def test_a_clone_of_one_commit_has_true_dates(serve, tmp_path, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(NOW[0]))
    commit("p", "2021-03-04", {".gitignore": "site/", "a.md": BREWING, "b.md": STORING})
    write("p/site", {"secret.html": prose(SERVING, head=NOINDEX)})
    Path("live").mkdir()
    base = serve("live").url
    assert "this run starts it" in build("p", base).stderr
    assert "secret" not in Path("p/site", STATE).read_text()
    shutil.copytree("p/site", "live", dirs_exist_ok=True)

    commit("p", "2024-06-01", {"b.md": PICKING})
    git(".", "clone", "--depth", "1", (tmp_path / "p").as_uri(), "ci")
    build("ci", base)
    assert field("ci/site/sitemap.xml", "lastmod", base) == {
        "a.html": noon("2021-03-04"),
        "b.html": NOW[1],
    }
    assert NOW[1] in Path("ci/site", STATE).read_text()


@pytest.mark.usefixtures("short_backoff")
@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ((503, {}, "Back soon"), "503"),
        ((403, {}, "No"), "403"),
        (prose(BREWING), "answers with a page"),
        ("sitemap-ssg state 2\n/a.html - 2020-01-01\n", "cut off"),
    ],
)
def test_any_failure_but_404_fails_the_run(serve, answer, said):
    routes = {}
    base = serve(routes).url
    write("p", {"a.md": BREWING})
    build("p", base)
    before = snapshot("p")
    routes["/" + STATE] = answer
    error = build("p", base, status=1).stderr
    assert said in error
    assert "--force" in error
    assert snapshot("p") == before
    assert "started a new one" in build("p", base, "--force").stderr


@pytest.fixture
def deploy(serve):
    """Builds a site of two pages below /docs/, and serves it without its state file."""

    def without_state(*flags):
        write("p", {"a.md": BREWING, "b.md": STORING})
        build("p", base, *flags)
        shutil.copytree("p/site", "live/docs", ignore=shutil.ignore_patterns(".well-known"))
        shutil.rmtree("p/site")
        return base

    Path("live").mkdir()
    base = serve("live").url + "docs/"
    return without_state


@pytest.mark.parametrize(
    "flags",
    [
        [],
        ["-z"],
        ["-m", "1"],
        ["-o", "p/site/maps/all.xml"],
        ["-f", "txt", "-m", "1"],
        ["-f", "rss"],
    ],
    ids=" ".join,
)
def test_a_404_fails_the_run_if_the_live_sitemap_knows_of_the_file(deploy, flags):
    base = deploy(*flags)
    assert "says that it was published" in build("p", base, *flags, status=1).stderr
    assert sorted(path.name for path in Path("p/site").iterdir()) == ["a.html", "b.html"]
    assert "started a new one" in build("p", base, *flags, "--force").stderr


def test_a_new_name_for_the_sitemap_does_not_hide_the_live_one(deploy):
    assert "was published" in build("p", deploy(), "-o", "p/site/map.xml", status=1).stderr


@pytest.mark.parametrize("earlier", ["local.txt", "{base}elsewhere.txt"])
def test_a_404_is_a_first_run_if_the_state_was_kept_in_another_place(serve, earlier):
    base = serve(write("live", {"a.html": prose(BREWING)})).url
    sitemap("dir", "live", "--base-url", base, "--state", earlier.format(base=base))
    write("p", {"a.md": BREWING})
    assert "this run starts it" in build("p", base).stderr


@pytest.mark.usefixtures("short_backoff")
def test_a_404_is_no_first_run_while_the_live_sitemap_is_down(serve):
    base = serve({"/sitemap.xml": (503, {}, "Back soon")}).url
    write("p", {"a.md": BREWING})
    assert "cannot say whether this is a first run" in build("p", base, status=1).stderr


@pytest.mark.parametrize(
    "path", ["other/s.txt", "docs/", "docs/s?x", "docs/%2e%2e%2fs", "docs/a.html"]
)
def test_it_must_be_a_file_of_its_own_below_the_base(serve, path):
    server = serve({})
    write("site", {"a.html": prose(BREWING)})
    flags = "--base-url", server.url + "docs/", "--state", server.url + path, "--force"
    assert "state: " in sitemap("dir", "site", *flags, status=2).stderr
    assert server.seen == []


def test_a_file_of_format_1_keeps_its_dates_when_it_is_published(serve):
    old = "sitemap-ssg state 1\n/a.html 0123456789abcdef 2020-01-01\nend\n"
    base = serve({"/" + STATE: old}).url
    write("p", {"a.md": BREWING})
    build("p", base)
    assert field("p/site/sitemap.xml", "lastmod", base) == {"a.html": "2020-01-01"}


def test_a_crawl_writes_it_beside_the_sitemap(serve):
    base = serve({"/": prose(BREWING)}).url
    sitemap("crawl", base, "--state", base + STATE, "-o", "www/")
    assert Path("www", STATE).read_text().startswith("sitemap-ssg state 2\n/ ")


@posix_only
def test_a_link_in_the_site_does_not_lead_the_state_elsewhere(serve):
    write(".", {"p/a.md": BREWING, "p/site/.keep": "", "elsewhere/dates.txt": "precious"})
    Path("p/site/.well-known").symlink_to("../../elsewhere")
    assert "out of the site" in build("p", serve({}).url, status=1).stderr
    assert Path("elsewhere/dates.txt").read_text() == "precious"
