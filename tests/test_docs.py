"""The manual builds, says what the code does, and its examples run."""

import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest
import yaml
from click.testing import CliRunner

from sitemap_ssg import Reason, limits, load_config, parse_settings
from sitemap_ssg.cli import main
from sitemap_ssg.cli.options import SettingFlag
from support import ROOT, commit, needs, paths, run, sitemap, write

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def text_of(name):
    return (ROOT / name).read_text(encoding="utf-8")


@pytest.mark.slow
def test_the_manual_builds_with_our_plugin():
    places = "-f", ROOT / "mkdocs.yml", "-d", Path("site").resolve()
    run(sys.executable, "-m", "mkdocs", "build", "--strict", *places)
    assert "plugin=MkDocs" in Path("site/sitemap.xml").read_text()
    assert len(paths("site/sitemap.xml")) == len(PAGES) - 1


def test_the_settings_page_fits_a_phone_and_a_search_finds_a_flag(browser, serve):
    run(sys.executable, "-m", "mkdocs", "build", "-f", ROOT / "mkdocs.yml", "-d", Path.cwd() / "m")
    browser.set_viewport_size({"width": 390, "height": 844})
    browser.goto(serve("m").url + "reference/settings/")
    too_wide = "all => all.filter(one => one.getBoundingClientRect().right > innerWidth).length"
    assert browser.locator("article *").evaluate_all(too_wide) == 0
    text = browser.inner_text("article")
    assert "Default: 7z, apk" in text
    assert "--verify-ssl turns it on, and --no-verify-ssl off" in text
    browser.click(".md-header__button[for=__search]")
    browser.locator("[name=query]").press_sequentially("--exclude")
    browser.wait_for_selector(
        ".md-search-result__link[href$='settings/#exclude']", state="attached"
    )


def test_generated_files_are_current():
    for name, make in runpy.run_path(str(ROOT / "scripts/write_reference.py"))["FILES"].items():
        assert text_of(name) == make(), "run scripts/write_reference.py"


@pytest.mark.parametrize(
    ("name", "in_the_help", "in_the_reference"),
    [
        ("sources", "[the whole git work tree that", "the whole git work tree that"),
        ("include", "[every page]", "every page"),
        ("max_depth", "[0: no limit]", "`0`, which means no limit"),
        ("time_limit", "[0: no limit]", "`0`, which means no limit"),
        ("concurrency", "[4]", "`4`"),
    ],
)
def test_a_default_reads_rightly(name, in_the_help, in_the_reference):
    assert in_the_help in SettingFlag(name).help
    section = text_of("docs/reference/settings.md").partition(f"### `{name}`")[2]
    assert section.partition("- Default: ")[2].startswith(in_the_reference)


def test_every_default_of_zero_is_explained():
    assert "- Default: `0`\n" not in text_of("docs/reference/settings.md")


def test_the_tables_of_limits_and_reasons_are_whole():
    rows = re.findall(r"^\| ([\w ]+) \| ([\d,]+)( MB)? \|", text_of("docs/limits.md"), re.M)
    stated = {
        name.upper().replace(" ", "_"): int(value.replace(",", "")) * (limits.MB if mb else 1)
        for name, value, mb in rows
    }
    assert stated == {
        name: value for name, value in vars(limits).items() if name.isupper() and name != "MB"
    }
    assert all(f"| `{reason}` |" in text_of("docs/pages.md") for reason in Reason)


def copy_examples():
    """Without what the demo or a build has left in them."""
    built = shutil.ignore_patterns("sitemap.xml", "site", "output", "_build")
    shutil.copytree(ROOT / "examples", "examples", ignore=built)


def test_the_readme_shows_what_the_demo_prints():
    """The demo runs in a clone, where git has a say in the dates."""
    copy_examples()
    shutil.copytree(ROOT / "docs", "docs")
    commit(".", "2026-12-01")
    printed = sitemap("dir", "examples/static-site").stderr.replace("\\", "/")
    assert ("text", printed) in blocks(ROOT / "README.md")


def test_the_pre_commit_hook():
    [hook] = yaml.safe_load(text_of(".pre-commit-hooks.yaml"))
    write(".", {"site/sitemap.xml": "<urlset>"})
    assert re.search(hook["files"], "site/sitemap.xml")
    assert "malformed" in sitemap(*hook["entry"].split()[1:], "site/sitemap.xml", status=1).stdout


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def commands(code):
    lines = re.findall(
        r"^(?: *- (?:run: )?)?sitemap ([^=|\n][^|\n]*)", code.replace("\\\n", ""), re.M
    )
    return [shlex.split(line.removesuffix("&&"), comments=True) for line in lines]


def transcript(page):
    """Each command of the page's `console` blocks, with the output that is shown for it."""
    code = "".join(code for language, code in blocks(page) if language == "console")
    return re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", code, re.M)


def output_of(command):
    """What a terminal would show. Our own command runs in this process, which is quicker."""
    program, *arguments = shlex.split(command)
    if program == "cd":
        os.chdir(*arguments)
        return ""
    if program == "sitemap":
        result = CliRunner().invoke(main, arguments, catch_exceptions=False, prog_name="sitemap")
        return result.output.replace("\\", "/")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.check_output(
        ["sh", "-c", command],
        env=os.environ | {"PATH": path},
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )


@needs("sh")
@pytest.mark.parametrize("page", list(filter(transcript, PAGES)), ids=lambda page: page.name)
def test_shown_outputs_are_real(page):
    """As for a reader, each page starts in a folder that holds only the examples."""
    copy_examples()
    for command, shown in transcript(page):
        assert output_of(command) == shown, command


def has_examples(page):
    return any(language != "console" for language, _ in blocks(page))


@pytest.mark.parametrize("page", list(filter(has_examples, PAGES)), ids=lambda page: page.name)
def test_examples(page, serve, monkeypatch):
    """`sh` and `python` blocks run, with example.com on loopback.

    Other blocks' commands and settings must parse.
    """
    shutil.copytree(ROOT / "examples", "examples")
    shutil.copytree("examples/mkdocs-site/docs", "docs")
    # A loopback address is never taken for a site's, so a proxy on loopback plays a host that
    # cannot exist.
    address, indexnow = "http://site.invalid", serve({"/": ""}).url
    monkeypatch.setenv("http_proxy", serve("live").url)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    for file in [*Path("examples").rglob("*.html"), *Path("examples/lists").iterdir()]:
        file.write_bytes(file.read_bytes().replace(b"https://example.com", address.encode()))
    sitemap("dir", "examples/static-site", "--base-url", address)
    for copy in ("site", "live"):
        shutil.copytree("examples/static-site", copy)
    monkeypatch.setenv("SITEMAP_INDEXNOW_KEY", "0123456789")

    for language, written in blocks(page):
        code, name = (
            written.replace("https://example.com", address),
            written.partition("\n")[0].removeprefix("# "),
        )
        if "import sitemap_ready" in code:
            continue  # The plugin's tests run it, in Pelican's environment.
        if language == "python":
            exec(code, names := {})
            parse_settings(names.get("SITEMAP_SSG", names.get("sitemap_ssg", {})))
        elif name == "mkdocs.yml":
            site_url = "" if "site_url" in code else f"site_url: {address}"
            write(".", {name: f"site_name: T\n{code}{site_url}"})
            assert "sitemap: Listed" in run(
                sys.executable, "-m", "mkdocs", "build", "--strict", "-d", "built"
            )
        elif name.endswith(".yml"):
            write(".", {name: code})
            load_config()
        for arguments in commands(code):
            if language == "sh" and arguments[0] == "notify":
                sitemap(*arguments, "--indexnow-endpoint", indexnow)
            elif language == "sh":
                sitemap(*arguments)
            elif "://" not in arguments[0]:
                main.commands[arguments[0]].make_context(
                    arguments[0], arguments[1:], click.Context(main)
                )


def test_the_architecture_names_only_files_and_names_that_exist():
    package = ROOT / "sitemap_ssg"
    code = " ".join(file.read_text(encoding="utf-8") for file in package.rglob("*.py"))
    text = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    names = set(re.findall(r"`([\w/.]+)`", re.sub(r"```.*?```", "", text, flags=re.S)))
    files = {name for name in names if name.endswith((".py", "/")) and name != "/"}
    assert len(files) > 40
    assert [
        name for name in files if not any(package.rglob(name)) and not (ROOT / name).exists()
    ] == []
    identifiers = {name.rpartition(".")[2] for name in names - files if re.match("_?[A-Z]", name)}
    assert [name for name in identifiers if not re.search(rf"\b{name}\b", code)] == []
