"""The MkDocs plugin, in real builds."""

import gzip
import json
import shutil
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from urllib.request import urlopen

import jsonschema
import pytest

from mkdocs_project import MAP, MATERIAL, PAGES, build, codes, project
from samples import BREWING, STORING
from sitemap_ssg import scan_dir
from sitemap_ssg.disk import workers
from support import (
    BASE,
    NOINDEX,
    ROOT,
    commit,
    eventually,
    field,
    git,
    html,
    listed,
    locs,
    manuals_hook,
    noon,
    paths,
    reasons,
    run,
    sitemap,
    write,
)


@pytest.mark.quick
def test_each_page_has_its_own_date(tmp_path):
    project(
        {"docs/index.md": "---\nlastmod: 2025-02-03\n---\n# Home", "docs/a.md": "# A"},
        "nav: [index.md]",
    )
    commit("p", "2023-01-05")
    commit("p", "2024-06-01", {"docs/b é&.md": "# B"})
    write("p", {"docs/untracked.md": "# U"})
    assert "Listed  4 URLs" in build("--strict")
    assert field(MAP, "lastmod") == {
        "": "2025-02-03",
        "a/": noon("2023-01-05"),
        "b%20%C3%A9%26/": noon("2024-06-01"),
        "untracked/": None,
    }
    assert set(field(MAP, "priority").values()) == {None}
    assert gzip.decompress(Path(MAP + ".gz").read_bytes()) == Path(MAP).read_bytes()
    assert listed(scan_dir("p/site")) == paths(MAP)

    git(".", "clone", "--depth", "1", (tmp_path / "p").as_uri(), "shallow")
    assert "shallow clone" in build("--strict", folder="shallow")
    assert field("shallow/site/sitemap.xml", "lastmod") == {
        "": "2025-02-03",
        "a/": None,
        "b%20%C3%A9%26/": None,
    }


def test_state_in_a_shallow_clone(tmp_path):
    commit(project(plugins="[sitemap: {state: state.txt}]", config=MATERIAL), "2023-01-05")
    build()
    commit("p", "2023-02-01", {".gitignore": "site"})
    git(".", "clone", "--depth", "1", (tmp_path / "p").as_uri(), "ci")
    with open("ci/mkdocs.yml", "a") as config:
        config.write(
            "\nnav: [Start: index.md, More: [b.md, a.md]]\ncopyright: New footer"
            "\nrepo_url: https://git.example/r\nedit_uri: e/"
        )
    write("ci", {"docs/a.md": "# A\n\nEdited."})
    run(sys.executable, "-m", "mkdocs", "build", cwd="ci", SOURCE_DATE_EPOCH="1700000000")
    assert field("ci/site/sitemap.xml", "lastmod") == {
        "": noon("2023-01-05"),
        "a/": "2023-11-14T22:13:20Z",
        "b/": noon("2023-01-05"),
    }


def test_without_site_url():
    project(url="")
    assert "site_url" in build("--strict", status=1).partition("WARNING")[2]
    assert locs(MAP) == []


def test_a_dirty_build_equals_a_clean_one():
    project(
        PAGES
        | {
            "docs/a.md": "---\nsitemap: false\n---\n",
            "docs/b.md": "---\nsitemap: {priority: 0.3}\nchangefreq: daily\n---\n",
        }
    )
    build()
    write("p", {"docs/index.md": "---\nlastmod: 2024-01-01\n---\n# Edited"})
    build("--dirty")
    dirty = Path(MAP).read_bytes()
    build()
    assert dirty == Path(MAP).read_bytes()
    assert field(MAP, "priority") == {"": None, "b/": "0.3"}


@pytest.mark.quick
def test_settings_flat_urls_and_redirects():
    plugins = "[sitemap: {exclude: [secret.md], report: report.json, priority: true},"
    plugins += " redirects: {redirect_maps: {old.md: a.md, b.md: a.md}}]"
    files = PAGES | {"docs/secret.md": "", "docs/draft.md": "", "docs/static.html": html()}
    project(files, "use_directory_urls: false\ndraft_docs: draft.md", plugins, BASE + "docs")
    build("--strict")
    assert field(MAP, "priority") == {
        "docs/a.html": "0.8",
        "docs/index.html": "1.0",
        "docs/static.html": "0.8",
    }
    assert reasons("p/report.json") == {
        "docs/404.html": "error-page",
        "docs/b.html": "redirect",
        "docs/old.html": "redirect",
        "docs/secret.html": "excluded",
    }


def test_a_page_that_a_hook_keeps_from_being_written():
    hook = "def on_post_page(output, page, config):\n    return '' if page.title == 'B' else output"
    project(PAGES | {"hook.py": hook}, "hooks: [hook.py]\ntheme: readthedocs")
    build("--strict")
    assert paths(MAP) == ["", "a/"]


def test_a_copied_file_that_another_plugin_made_without_its_folder():
    hook = """
def on_files(files, config):
    file = files.get_file_from_path("form.html")
    assert file.abs_src_path  # It is worked out once, from the folder.
    del file.src_dir
"""
    project(PAGES | {"hook.py": hook, "docs/form.html": html()}, "hooks: [hook.py]")
    build("--strict")
    assert paths(MAP) == ["", "a/", "b/", "form.html"]


def test_base_url_overrules_site_url():
    project(plugins="[sitemap: {base_url: 'https://live.example/', output: map.txt}]")
    build("--strict")
    assert Path("p/site/map.txt").read_text().split() == [
        f"https://live.example/{path}" for path in ("", "a/", "b/")
    ]


@pytest.mark.quick
def test_a_mistyped_option_is_a_config_error():
    project(plugins="[sitemap: {exlude: a}]")
    message = build(status=1)
    assert "Plugin 'sitemap' option 'exlude'" in message
    assert "did you mean 'exclude'" in message


@pytest.mark.parametrize("options", ["{enabled: false}", "{}"])
def test_the_hosts_file_stays_when_off_or_when_nothing_is_listed(options):
    project({"docs/index.md": NOINDEX}, plugins=f"[sitemap: {options}]")
    build("--strict")
    assert "sitemap-ssg" not in Path(MAP).read_text()


def test_dir_leaves_the_plugins_sitemap():
    project(PAGES | {"docs/a.md": "---\nsitemap: false\n---\n"})
    build()
    before = Path(MAP).read_bytes()
    assert (
        "the MkDocs plugin does not list it"
        in sitemap("dir", "p/site", "-v", "--update-robots").stderr
    )
    assert BASE + "sitemap.xml" in Path("p/site/robots.txt").read_text()
    assert BASE + "a/" not in sitemap("dir", "p/site", "-o", "-").stdout
    assert Path(MAP).read_bytes() == before
    assert sitemap("check", "p/site", "--strict").stdout == ""
    sitemap("dir", "p/site", "--force")
    assert Path(MAP).read_bytes() != before


def test_serve():
    project(plugins="[sitemap: {state: state.txt, base_url: 'https://live.example/'}]")
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"

    def served():
        with suppress(OSError), urlopen(f"http://{address}/sitemap.xml") as answer:
            return answer.read().decode()
        return ""

    with subprocess.Popen(
        [sys.executable, "-m", "mkdocs", "serve", "--livereload", "-a", address], cwd="p"
    ) as server:
        try:
            eventually(lambda: f"http://{address}/b/" in served() and "sitemap-ssg" in served())
            Path("p/docs/b.md").rename("p/docs/c.md")
            eventually(lambda: "/c/" in served() and "sitemap-ssg" in served())
            assert "/b/" not in served()
        finally:
            server.terminate()
    assert not Path("p/state.txt").exists()


@pytest.mark.quick
def test_the_example():
    shutil.copytree(ROOT / "examples/mkdocs-site", "p", ignore=shutil.ignore_patterns("site"))
    build("--strict")
    assert paths(MAP) == ["", "guide/install/"]
    assert codes("p/site", 0) == set()


@pytest.mark.quick
def test_the_schema_for_editors():
    schema = json.loads((ROOT / "adapters/mkdocs_sitemap_ssg/schema.json").read_bytes())
    for plugin in (
        "sitemap",
        {"sitemap": {"enabled": True, "exclude": "a", "rules": [{"match": "*", "priority": 0.5}]}},
    ):
        jsonschema.validate(plugin, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"sitemap": {"exlude": []}}, schema)


def test_every_file_in_the_output_has_a_verdict():
    hook = f"""
import pathlib
def on_post_build(config):
    pathlib.Path(config.site_dir, "late.html").write_text({html()!r})
"""
    files = {"hook.py": hook, "docs/theme/banner.html": html(), "docs/themes.html": html()}
    config = "hooks: [hook.py]\ntheme: {name: readthedocs, custom_dir: docs/theme}"
    project(PAGES | files, config, "[search, sitemap: {report: report.json}]")
    build("--strict")
    assert paths(MAP) == ["", "a/", "b/", "late.html", "themes.html"]
    skipped = {
        "404.html": "error-page",
        "search.html": "utility",
        "theme/banner.html": "not-a-page",
    }
    assert reasons("p/report.json") == skipped
    Path("p/docs/b.md").unlink()
    build("--dirty")
    assert paths(MAP) == ["", "a/", "late.html", "themes.html"]
    assert reasons("p/report.json") == skipped | {"b/": "stale"}


def test_globs_match_source_names():
    notes = {f"docs/notes/{name}": f"# {name}" for name in ("x.md", "keep.md", "deep/y.md")}
    options = "exclude: [notes/*.md, old/*, '!keep.md'], rules: [{match: a.md, priority: 0.3}]"
    old = {"docs/old/keep.md": "# Kept", "docs/old/z.md": "# Z"}
    project(PAGES | notes | old, plugins=f"[sitemap: {{{options}}}]")
    assert "matches no page" not in build("--strict")
    assert paths(MAP) == ["", "a/", "b/", "notes/deep/y/", "notes/keep/", "old/keep/"]
    assert field(MAP, "priority")["a/"] == "0.3"


def test_the_sites_own_code_edits_the_sitemap():
    files = {
        "docs/changelog.md": "# Changes",
        "docs/guide/a.md": "---\nlastmod: 2024-01-02\n---\nA",
    }
    files["hooks.py"] = manuals_hook("mkdocs.md")
    project(files, "hooks: [hooks.py]", "[sitemap: {report: report.json}]")
    build("--strict")
    assert field(MAP, "lastmod") == {"app/": "2025-03-01", "guide/a/": "2024-01-02"}
    assert field(MAP, "priority") == {"app/": None, "guide/a/": "0.9"}
    assert reasons("p/report.json")["changelog/"] == "excluded"

    write("p", {"hooks.py": "def edit_sitemap(sitemap): sitemap.add('a', priority=7)"})
    output = build(status=1)
    assert "priority '7' is not a number" in output
    assert "Traceback" not in output


@pytest.mark.parametrize(
    ("options", "theme", "ours"),
    [
        ("format: txt, max_urls_per_file: 1", MATERIAL, "sitemap-index.xml"),
        ("output: maps/all.xml", "", "maps/all.xml"),
        ("compress: true", "", "sitemap.xml.gz"),
    ],
)
def test_the_built_in_sitemap_is_never_left_as_it_was(options, theme, ours):
    project(PAGES | {"docs/b.md": NOINDEX}, theme, f"[sitemap: {{{options}}}]")
    build("--strict")
    assert field(MAP, "lastmod") == {"": None, "a/": None}
    assert gzip.decompress(Path(MAP + ".gz").read_bytes()) == Path(MAP).read_bytes()
    assert Path("p/site", ours).exists()


def test_a_sitemap_template_of_the_sites_own_stays_beside_another_output():
    config = "theme: {name: mkdocs, custom_dir: overrides}"
    project(PAGES | {"overrides/sitemap.xml": "<mine/>"}, config, "[sitemap: {output: map.xml}]")
    build("--strict")
    assert Path(MAP).read_text() == "<mine/>"


def test_keys_that_may_be_anothers_never_fail_a_strict_build():
    keys = ("updated: TBD", "modified: true", "priority: 2", "date: 2999-01-01", "changefreq: x")
    files = {f"docs/{n}.md": f"---\n{key}\n---\n# Page {n}" for n, key in enumerate(keys)}
    project(files | {"docs/ld.md": '# LD\n\n<script type="application/ld+json">{"a":</script>'})
    build("--strict")
    assert len(paths(MAP)) == 6
    assert {*field(MAP, "lastmod").values(), *field(MAP, "priority").values()} == {None}


@pytest.mark.parametrize(
    ("key", "options", "cause"),
    [
        ("lastmod: TBD", "", "a.md"),
        ("sitemap: {priority: 2}", "", "a.md"),
        ("title: A", "llms_txt: true", "llms.txt"),
        ("title: A", "max_urls_per_file: 1", "instant navigation"),
    ],
)
def test_a_fault_in_what_is_ours_alone_warns(key, options, cause):
    files = {"docs/a.md": f"---\n{key}\n---\n# A", "docs/llms.txt": "Mine"}
    project(PAGES | files, MATERIAL, f"[sitemap: {{{options}}}]")
    assert cause in build("--strict", status=1).partition("WARNING -  sitemap")[2]


def test_a_refused_ping_fails_the_build(serve, monkeypatch):
    monkeypatch.setenv("SITEMAP_INDEXNOW_KEY", "0123456789")
    endpoint = serve({"/": (403, {}, "")}).url
    project(plugins=f"[sitemap: {{ping: true, indexnow_endpoint: '{endpoint}'}}]")
    assert "the sitemap was written, but IndexNow" in build(status=1)


def test_a_large_site_is_read_during_the_build_and_judged_as_the_build_leaves_it():
    hook = f"""
import pathlib, sys
sys.addaudithook(lambda event, args: event == "subprocess.Popen" and print("Started", args[0]))
def on_post_build(config):
    page = pathlib.Path(config.site_dir, "p1/index.html")
    page.write_text(page.read_text().replace("<head>", '<head>{NOINDEX}'))
    print("Built")
"""
    pages = {f"docs/p{number}.md": f"# Page {number}" for number in range(80)}
    project(pages | {"hook.py": hook}, "hooks: [hook.py]")
    output = build("--strict")
    assert paths(MAP) == sorted(f"p{number}/" for number in range(80) if number != 1)
    if workers.cores() > 1 and sys.platform != "win32":
        assert f"Started {sys.executable}" in output.partition("Built")[0]


def test_the_summary_names_the_option_that_says_why():
    project()
    assert "Dated   0 of 3 (the plugin's verbose option says why)" in build()
    project(plugins="[sitemap: {verbose: true}]")
    assert f"listed   {BASE}a/  no date: " in build()


def test_a_fixture_that_copies_a_page_does_not_date_it():
    source, signature = (
        f"{BREWING}\n\n{STORING}",
        "Written by all of us who meet for tea on Sundays",
    )
    hook = f"def on_page_markdown(text, **_):\n    return text + {signature[::-1]!r}[::-1]"
    project({"docs/index.md": source, "hook.py": hook}, "hooks: [hook.py]")
    commit("p", "2020-01-05")
    commit("p", "2024-06-01", {"tests/expected.md": f"{source}\n\n{signature}"})
    build()
    assert field(MAP, "lastmod") == {"": noon("2020-01-05")}


def test_materials_page_of_tags_moves_with_its_posts_beside_a_blog():
    post = "---\ndate: {}\ntags: [tea]\n---\n# {}\n\n{}"
    files = {
        "docs/index.md": "# Home",
        "docs/blog/index.md": "# Blog",
        "docs/tags.md": "# Tags\n\n<!-- material/tags -->",
        "docs/blog/posts/a.md": post.format("2020-01-10", "Making a good pot", BREWING),
    }
    commit(project(files, MATERIAL, "[blog, tags, sitemap]"), "2020-01-10")
    later = post.format("2024-06-01", "Keeping the leaves", STORING)
    commit("p", "2024-06-01", {"docs/blog/posts/b.md": later})
    build()
    assert field(MAP, "lastmod")["tags/"][:10] == "2024-06-01"
