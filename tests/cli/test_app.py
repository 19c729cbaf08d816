"""The command line: messages, exit statuses and start-up."""

import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest

import sitemap_ssg
from processes import after
from sitemap_ssg.cli.terminal import progress_bar
from support import BASE, COMMAND, html, run, sitemap, write

pytestmark = pytest.mark.usefixtures("small_site")


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("dir nowhere", 1, "no folder nowhere"),
        ("dir site/a.html", 1, "not a folder"),
        ("dir site --base-url example.com", 2, "https://example.com"),
        ("dir site --base-url https://example.com/?x", 2, "--base-url"),
        ("dir site --exclude-regex (", 2, "regular expression"),
        ("dir site -d -1", 2, "--max-depth"),
        ("dir site --config none.yml", 2, "none.yml"),
        ("dir site -o site/a.html/x.xml", 1, "not a folder"),
        ("dir site --report r.txt", 2, ".json or .html"),
        ("dir site --report r.json --state r.json", 2, "different files"),
        ("dir site --report r.json --state site/../r.json", 2, "different files"),
        ("dir site --style --xsl a.xsl", 2, "choose one"),
        ("dir site --exclud a", 2, "--exclude"),
        ("user:secret@127.0.0.1:9", 2, "No such command"),
        ("check user:secret@127.0.0.1:9", 1, "cannot read"),
        ("site", 2, "sitemap dir site"),
        ("parse none.xml", 1, "none.xml"),
        ("check none.xml", 1, "none.xml"),
        ("check site", 1, "no sitemap"),
        ("crawl ftp://user:secret@127.0.0.1", 2, "http(s)"),
        ("parse a.xml https://user:secret@127.0.0.1/", 2, "extra argument"),
    ],
)
def test_one_message_and_the_right_status(arguments, status, cause):
    result = sitemap(*arguments.split(), status=status)
    assert cause in result.stderr
    assert "secret" not in result.output
    assert not Path("site/sitemap.xml").exists()


def test_data_and_messages_go_their_ways():
    result = sitemap("dir", "site")
    assert result.stdout == ""
    assert "Listed  2 URLs" in result.stderr
    assert sitemap("dir", "site", "-q").output == ""


def test_every_command_has_examples():
    assert sitemap_ssg.__version__ in sitemap("--version").stdout
    for name in sitemap_ssg.cli.main.commands:
        assert name in sitemap("--help").stdout
        assert "Examples:" in sitemap(name, "--help").stdout


def test_shell_completion():
    script = "from sitemap_ssg.cli import main; main(prog_name='sitemap')"
    completion = {
        "_SITEMAP_COMPLETE": "bash_complete",
        "COMP_WORDS": "sitemap dir --url-style c",
        "COMP_CWORD": "3",
    }
    assert run(sys.executable, "-c", script, **completion).split() == ["plain,clean"]


@pytest.mark.parametrize(
    ("arguments", "unused"),
    [
        ("--help", "turbohtml lxml yaml aiohttp rich ada_url"),
        ("dir site", "lxml yaml aiohttp rich markdown_it watchdog subprocess"),
    ],
)
def test_commands_import_only_what_they_use(arguments, unused):
    report = run(sys.executable, "-X", "importtime", *COMMAND[1:], *arguments.split())
    imported = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "click" in imported
    assert not imported & set(unused.split())


def test_an_ascii_locale():
    write("site", {"é.html": html(head="<title>é</title>")})
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    run(*COMMAND, "dir", "site", "-f", "rss", "-v", "--report", "r.json", **ascii_only)
    assert f'"url": "{BASE}%C3%A9.html", "title": "é"' in run(
        *COMMAND, "parse", "site/sitemap.rss", "--json", **ascii_only
    )


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("no_color", "is_coloured"), [("", True), ("1", False)])
def test_a_terminal_gets_progress_and_colour(serve, no_color, is_coloured):
    import os
    import pty

    url = serve({"/": '<a href="a">a</a><a href="b">b</a>', "/a": html()}).url
    ours, theirs = pty.openpty()
    variables = os.environ | {"NO_COLOR": no_color, "TERM": "xterm"}
    subprocess.run(
        [*COMMAND, url, "--delay", "0.2"], stderr=theirs, env=variables, check=True, timeout=60
    )
    shown = os.read(ours, 1 << 16)
    os.close(ours), os.close(theirs)
    assert b"Crawling" in shown
    assert (b"\x1b[33m\x1b[1mwarning" in shown) == is_coloured


@pytest.mark.parametrize(("is_quiet", "is_terminal"), list(product([False, True], repeat=2)))
def test_only_a_terminal_gets_progress_and_quiet_turns_it_off(monkeypatch, is_quiet, is_terminal):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    with progress_bar("Crawling", sitemap_ssg.parse_settings({"quiet": is_quiet})) as progress:
        assert (progress is not None) == (is_terminal and not is_quiet)


WITH_ROOM = """
import resource, sitemap_ssg.cli
{imports}
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + ({megabytes} << 20),) * 2)
"""
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="limits the address space")


@linux_only
@pytest.mark.parametrize("output", ["map.xml", "map.txt", "map.html"])
def test_a_small_job_reserves_little_memory(output, small_site):
    write(".", {"sitemap.yml": "state: state.txt"})
    command = "dir", "site", "-o", output, "-m", "1"
    sitemap(*command)
    imports = "import sitemap_ssg.jobs.scan, sitemap_ssg.sitemaps.walk, yaml"
    after(WITH_ROOM.format(imports=imports, megabytes=40), *command)


@linux_only
@pytest.mark.parametrize("imports", ["", "import sitemap_ssg.jobs.lists"])
def test_running_out_of_memory_is_one_message_and_loses_nothing(imports):
    write(".", {"sitemap.xml": "old", "urls": "".join(f"{BASE}{n}\n" for n in range(300_000))})
    output = after(WITH_ROOM.format(imports=imports, megabytes=20), "build", "urls", status=1)
    assert output.startswith("error: out of memory")
    assert Path("sitemap.xml").read_text() == "old"
