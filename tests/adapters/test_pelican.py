"""The Pelican plugin, in real builds, in Pelican's own environment."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from samples import BREWING, STORING
from sitemap_ssg import scan_dir
from support import (
    BASE,
    PELICAN_PYTHON,
    ROOT,
    canonical,
    commit,
    eventually,
    field,
    hreflang,
    html,
    listed,
    manuals_hook,
    needs_pelican,
    noon,
    paths,
    reasons,
    run,
    sitemap,
    write,
)

pytestmark = needs_pelican

MAP = "p/output/sitemap.xml"
LISTINGS = ["", "archives.html", "authors.html", "categories.html", "tags.html"]
FEEDS = """
    FEED_ALL_ATOM CATEGORY_FEED_ATOM TRANSLATION_FEED_ATOM AUTHOR_FEED_ATOM AUTHOR_FEED_RSS
""".split()


def post(title, day="2024-01-01", text="Text", **metadata):
    return (
        "".join(
            f"{key}: {value}\n"
            for key, value in ({"Title": title, "Date": day} | metadata).items()
            if value
        )
        + f"\n{text}"
    )


def project(files, **settings):
    defaults = {
        "SITEURL": BASE[:-1],
        "PATH": "content",
        "TIMEZONE": "UTC",
        "AUTHOR": "Me",
        "PLUGINS": ["sitemap_ssg"],
    }
    defaults |= dict.fromkeys(FEEDS)
    config = "".join(f"{name} = {value!r}\n" for name, value in (defaults | settings).items())
    return write(
        "p", {"pelicanconf.py": config} | {f"content/{name}": text for name, text in files.items()}
    )


def build(*flags, status=0):
    command = PELICAN_PYTHON, "-m", "pelican", "-s", "p/pelicanconf.py", "-o", "p/output"
    output = run(*command, *flags, status=status, COLUMNS="400")
    return " ".join(output.split())


@pytest.mark.quick
def test_urls():
    files = {
        "a.md": post("Hello", text="[Paper]({static}/files/a.pdf)"),
        "pages/cv.md": post("Résumé", Save_as="cv.html"),
        "draft.md": post("Draft", day=None, Status="draft"),
        "hidden.md": post("Hidden", Status="hidden"),
        "private.md": post("Private", Private="true"),
        "files/a.pdf": "%PDF",
        "extra/copied.html": html(),
        "extra/unlinked.pdf": "%PDF",
        "templates/form.html": html(),
    }
    write("p", {"output/stale.html": html(), "overrides/shop.html": html()})
    project(
        files,
        ARTICLE_URL="{slug}",
        AUTHOR_SAVE_AS="",
        CATEGORY_URL="category/{slug}",
        DIRECT_TEMPLATES=["index", "shop"],
        THEME_TEMPLATES_OVERRIDES=[str(Path("p/overrides").resolve())],
        TEMPLATE_PAGES={"templates/form.html": "form/index.html"},
        STATIC_PATHS=["extra"],
        READERS={"html": None},
        RELATIVE_URLS=True,
    )
    build("--fatal", "warnings")
    others = "category/misc cv.html extra/copied.html files/a.pdf form/ hello shop.html".split()
    assert paths(MAP) == ["", *others]
    assert field(MAP, "lastmod")["shop.html"] is None
    assert sitemap("check", "p/output", "--strict").stdout == ""


def test_a_home_page_that_is_hidden_from_the_menu_is_listed():
    files = {
        "pages/home.md": post("Home", Status="hidden", Save_as="index.html"),
        "pages/secret.md": post("Secret", Status="hidden"),
    }
    project(files, DIRECT_TEMPLATES=[])
    assert listed(scan_dir("p")) == [""]
    build()
    assert paths(MAP) == [""]


@pytest.mark.quick
def test_dates():
    commit(project({"pages/about.md": post("About", day=None)}), "2023-01-05")
    files = {
        "a.md": post("A", "2024-01-01", Tags="t"),
        "b.md": post("B", "2024-03-01", Tags="t"),
        "c.md": post("C", "2023-01-01", Modified="2024-03-01 09:30"),
        "d.md": post("D", day=None),
        "e.md": post("E", "2020-01-01", Lastmod="2021-02-03"),
        "f.md": post("F", "2019-01-01", Updated="2020-01-01 09:00"),
        "g.md": post("G", "2018-01-01 00:00+02:00"),
    }
    project(
        files,
        TIMEZONE="Asia/Tokyo",
        DEFAULT_DATE="fs",
        DEFAULT_PAGINATION=4,
        YEAR_ARCHIVE_SAVE_AS="{date:%Y}/index.html",
    )
    build("--fatal", "warnings")
    expected = {
        "a.html": "2024-01-01",
        "c.html": "2024-03-01T09:30:00+09:00",
        "d.html": None,
        "f.html": "2020-01-01T09:00:00+09:00",
        "g.html": "2018-01-01T00:00:00+02:00",
        "tag/t.html": "2024-03-01",
        "tags.html": "2024-03-01",
        "": "2024-03-01T09:30:00+09:00",
        "index2.html": "2024-03-01",
        "2020/": "2021-02-03",
        "pages/about.html": noon("2023-01-05"),
    }
    assert {
        page: day for page, day in field(MAP, "lastmod").items() if page in expected
    } == expected


def test_a_bad_priority_names_the_file():
    project(
        {"a.md": post("A", Priority="7.0"), "b.md": post("B", Priority="0.9", ChangeFreq="daily")}
    )
    assert "a.md" in build("-v", "--fatal", "warnings").partition("priority '7.0'")[2]
    assert {page: value for page, value in field(MAP, "priority").items() if value} == {
        "b.html": "0.9"
    }
    assert listed(scan_dir("p/output", BASE)) == paths(MAP)


def test_a_page_that_overrides_a_listing():
    project(
        {
            "a.md": post("A"),
            "pages/home.md": post("Home", "2020-02-02", Save_as="index.html", URL="/"),
        }
    )
    build()
    assert field(MAP, "lastmod")[""] == "2020-02-02"


TRANSLATED = {
    "a.md": post("A", Slug="a", Lang="en"),
    "a-fr.md": post("Ah", text="Texte", Slug="a", Lang="fr"),
    "b.md": post("B", Lang="en"),
}


def test_translations():
    project(TRANSLATED | {"a-de.md": post("Ach", Slug="a", Lang="de", Status="draft")})
    build("--fatal", "warnings")
    versions = {"en": "a.html", "fr": "a-fr.html"}
    assert hreflang(MAP) == {"a.html": versions, "a-fr.html": versions}


def test_a_file_for_each_language_and_llms_txt():
    project(TRANSLATED, SITEMAP_SSG={"split_by": "language", "llms_txt": True})
    build("--fatal", "warnings")
    assert paths(MAP) == ["sitemap-en.xml", "sitemap-fr.xml"]
    written = Path("p/output/llms.txt").read_text()
    assert [f"]({BASE}{name})" in written for name in ("a.html", "a-fr.html")] == [True, False]


def test_i18n_subsites():
    project(
        TRANSLATED, PLUGINS=["i18n_subsites", "sitemap_ssg"], I18N_SUBSITES={"fr": {}, "de": {}}
    )
    assert build("-v").count("sitemap: Listed") == 1
    versions, homes = {"en": "a.html", "fr": "fr/a.html"}, {"en": "", "fr": "fr/", "de": "de/"}
    assert hreflang(MAP) == {"a.html": versions, "fr/a.html": versions} | dict.fromkeys(
        homes.values(), homes
    )
    assert not [path for path in paths(MAP) if "drafts" in path or ".." in path]
    assert not Path("p/output/fr/sitemap.xml").exists()


def test_a_development_build():
    project({"a.md": post("A")}, SITEURL="")
    assert "SITEURL" in build("-v", "--fatal", "warnings")
    assert not Path(MAP).exists()


@pytest.mark.quick
def test_pelican_sitemaps_settings_keep_their_meaning():
    old = {
        "exclude": ["^tag/", "^/author", "categor"],
        "priorities": {"articles": 0.7},
        "changefreqs": {"pages": "yearly"},
    }
    project(
        {"a.md": post("A", Tags="t"), "pages/p.md": post("P")},
        SITEMAP=old,
        SITEMAP_SSG={"report": "report.json"},
    )
    build("--fatal", "warnings")
    assert field(MAP, "priority") == {"a.html": "0.7"} | dict.fromkeys(
        ["", "archives.html", "tags.html", "pages/p.html"], "0.5"
    )
    assert [field(MAP, "changefreq")[page] for page in ("", "a.html", "pages/p.html")] == [
        "daily",
        "monthly",
        "yearly",
    ]
    assert Path("p/report.json").exists()
    project({}, SITEMAP={"format": "txt"})
    build()
    assert BASE + "a.html" in Path("p/output/sitemap.txt").read_text().split()


def test_with_both_plugins_on_it_says_which_to_remove():
    project({"a.md": post("A")}, PLUGINS=None)
    assert "pip uninstall pelican-sitemap" in build()


def test_a_mistyped_setting_fails_the_build():
    project({"a.md": post("A")}, SITEMAP_SSG={"exlude": []})
    output = build(status=1)
    assert "did you mean 'exclude'" in output
    assert "Traceback" not in output


def test_autoreload():
    project({"a.md": post("A")})
    with subprocess.Popen([PELICAN_PYTHON, "-m", "pelican", "--autoreload"], cwd="p") as pelican:
        try:
            eventually(Path(MAP).exists)

            def rebuilt():  # The watcher may not be listening yet, so keep changing the file.
                write("p", {"content/a.md": post("Renamed")})
                return "renamed.html" in paths(MAP)

            eventually(rebuilt)
            assert "a.html" not in paths(MAP)
        finally:
            pelican.terminate()


def test_check_finds_the_faults_of_pelican_sitemap():
    files = TRANSLATED | {
        "t.md": post("T", Tags=", ".join(f"t{n}" for n in range(10))),
        "pages/home.md": post("H", Save_as="index.html", URL="index.html"),
    }
    write("p", {"content/empty.html": ""})
    settings = {"TEMPLATE_PAGES": {"empty.html": "empty.html"}, "READERS": {"html": None}}
    project(files, PLUGINS=["sitemap"], **settings)
    build()
    findings = json.loads(sitemap("check", "p/output", "--json", status=1).stdout)["findings"]
    codes = {finding["code"] for finding in findings}
    assert codes >= {"build-time", "duplicate", "hreflang-href", "not-a-page"}
    project(files, **settings)
    build()
    assert sitemap("check", "p/output", "--strict").stdout == ""


def test_the_example():
    shutil.copytree(ROOT / "examples/pelican-site", "p", ignore=shutil.ignore_patterns("output"))
    build("--fatal", "warnings")
    written = ["first-brew.html", "first-brew-fr.html", "pages/about.html"]
    assert set(paths(MAP)) >= {*LISTINGS, *written}
    assert sitemap("check", "p/output", "--strict").stdout == ""


def test_every_file_in_the_output_has_a_verdict():
    late = f"""
import pathlib
from pelican import signals
def write(pelican):
    pathlib.Path(pelican.output_path, "late.html").write_text({html()!r})
def register():
    signals.finalized.connect(write)
"""
    files = {"a.md": post("A", text="[Paper](/kept.pdf)"), "notes/n.md": post("N")}
    project(
        files | {"extra/moved.html": html(head=canonical(BASE + "old.html"))},
        PLUGINS=["sitemap_ssg", "late"],
        PLUGIN_PATHS=["."],
        THEME=str(Path("p/theme").resolve()),
        STATIC_PATHS=["extra"],
        READERS={"html": None},
        SITEMAP_SSG={"report": "report.json", "exclude": "notes/*.md"},
    )
    old = {"output/old.html": html(), "output/old.pdf": "%PDF", "output/kept.pdf": "%PDF"}
    write("p", old | {"late.py": late, "theme/static/demo.html": html()})
    build("--fatal", "warnings")
    assert {"a.html", "late.html", "kept.pdf", "extra/moved.html"} <= set(paths(MAP))
    assert reasons("p/report.json") == {
        "n.html": "excluded",
        "old.html": "stale",
        "old.pdf": "stale",
        "theme/demo.html": "utility",
    }


def test_the_sites_own_code_edits_the_sitemap():
    project({"a.md": post("A"), "pages/p.md": post("P")})
    with open("p/pelicanconf.py", "a") as config:
        config.write(manuals_hook("pelican.md"))
    build("--fatal", "warnings")
    assert field(MAP, "lastmod")["app/"] == "2025-03-01"
    assert field(MAP, "priority")["pages/p.html"] == "0.9"
    assert "authors.html" not in paths(MAP)


def test_keys_that_may_be_anothers_never_fail_a_strict_build():
    broken = '<script type="application/ld+json">{"a":</script>'
    project({"a.md": post("A", text=broken + "\n\nText", Updated="TBD", Priority="2")})
    build("--fatal", "warnings")
    assert (field(MAP, "lastmod")["a.html"], field(MAP, "priority")["a.html"]) == (
        "2024-01-01",
        None,
    )
    project({"a.md": post("A", Lastmod="TBD")})
    assert "unreadable" in build("--fatal", "warnings", status=1)


def test_a_new_post_dates_every_page_that_it_shifts():
    posts = {f"{year}.md": post(f"Of {year}", f"{year}-05-05") for year in (2020, 2021, 2024)}
    project(posts, DEFAULT_PAGINATION=1)
    build("--fatal", "warnings")
    days = field(MAP, "lastmod")
    assert [days[page] for page in ("", "index2.html", "index3.html")] == ["2024-05-05"] * 3
    assert days["of-2021.html"] == "2021-05-05"


def test_a_large_blog_that_is_built_from_outside_its_repository_follows_includes():
    posts = {f"p{n}.md": post(f"Post {n}", text=f"Number {n} of many") for n in range(60)}
    own = "Tea\n===\n\n:date: 2020-01-01\n\n.. include:: ../tea.txt\n"
    project(posts | {"tea.rst": own})
    commit("p", "2024-02-01", {"tea.txt": BREWING})
    commit("p", "2024-03-01", {"tea.txt": f"{BREWING} {STORING}"})
    build("--fatal", "warnings")
    assert field(MAP, "lastmod")["tea.html"] == noon("2024-03-01")
    assert len([path for path in paths(MAP) if path.startswith("post-")]) == 60


OTHERS_PLUGIN = """
import pathlib, time
from pelican import signals

def early(generator):
    pathlib.Path(generator.output_path).mkdir(exist_ok=True)
    time.sleep(0.05)  # A file's time may lag behind the clock.
    pathlib.Path(generator.output_path, "early.html").write_text("<!doctype html><p>Early")
    time.sleep(0.05)

def more(generator, writer):
    cases = {"a": {"page": {"title": "A"}}, "b": {"page": 1}, "c": {"category": "photos"}}
    for name, values in cases.items():
        template = generator.env.from_string(f"<!doctype html><p>Page {name}")
        writer.write_file(f"{name}.html", template, generator.context, **values)
    template = generator.env.from_string("<!doctype html><p>Own context")
    writer.write_file("own.html", template, {"localsiteurl": "", "SITEURL": ""})

def register():
    signals.article_generator_finalized.connect(early)
    signals.article_writer_finalized.connect(more)
"""


def test_pages_that_another_plugin_writes_early_or_with_a_context_of_its_own():
    folder = project(
        {"hello.md": post("Hello")}, PLUGINS=["sitemap_ssg", "other"], PLUGIN_PATHS=["."]
    )
    write(folder, {"other.py": OTHERS_PLUGIN})
    build("--fatal", "warnings")
    assert {"a.html", "b.html", "c.html", "own.html", "early.html"} < set(paths(MAP))
