"""Kills, full disks, races, dying workers and input past the limits."""

import gzip
import os
import subprocess
import sys
from pathlib import Path

import pytest

from sitemap_ssg import SitemapError, limits, scan_dir
from sitemap_ssg.disk import workers
from support import BASE, COMMAND, html, index, locs, paths, run, sitemap, snapshot, urlset, write

pytestmark = pytest.mark.skipif(os.name == "nt", reason="uses POSIX signals and resource limits")


def url_list(name, count):
    return write(".", {name: "\n".join(f"{BASE}{name}/{number}" for number in range(count))}) / name


def build(name):
    return "build", name, "-m", "2", "-o", "out/sitemap.xml", "--base-url", BASE


def after(setup, *arguments, **options):
    """Run the command in a process of its own, after some Python."""
    return run(
        sys.executable,
        "-c",
        f"{setup}\nfrom sitemap_ssg.cli import main; main()",
        *arguments,
        **options,
    )


def whole_set():
    return [url for part in paths("out/sitemap.xml") for url in locs(Path("out", part))]


KILLER = """
import os, signal, sys
steps = [0]
def count(event, arguments):
    if event in ("open", "os.rename", "os.remove") and "out" + os.sep in str(arguments[0]):
        steps[0] += 1
        if steps[0] == {step}:
            os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(count)
"""


@pytest.mark.parametrize(("before", "now"), [(8, 3), (3, 6)])
def test_killed_at_every_step(before, now):
    old, new = url_list("old", before), url_list("new", now)
    for step in range(1, 100):
        sitemap(*build(old))
        assert not list(Path("out").glob(".*"))
        code = KILLER.format(step=step) + "from sitemap_ssg.cli import main; main()"
        status = subprocess.run(
            [sys.executable, "-c", code, *map(str, build(new))], capture_output=True
        ).returncode
        assert whole_set()
        assert all(locs(path) for path in Path("out").glob("sitemap*"))
        if status == 0:
            break
    assert step > 10
    assert len(whole_set()) == now


def test_a_full_disk_leaves_the_previous_set():
    sitemap(*build(url_list("old", 5)))
    before = snapshot("out")
    write(".", {"new": "\n".join([BASE + "a", BASE + "b", BASE + "c" * 1500])})
    setup = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))"
    assert "cannot write out/sitemap-2.xml" in after(setup, *build("new"), status=1)
    assert snapshot("out") == before


def test_two_runs_at_once_do_not_mix():
    lists = [url_list(name, 300) for name in "abc"]
    processes = [subprocess.Popen([*COMMAND, *build(name), "-q"]) for name in lists]
    assert [process.wait(120) for process in processes] == [0, 0, 0]
    assert len(whole_set()) == 300
    assert len({url.split("/")[3] for url in whole_set()}) == 1


def test_workers_give_the_same_result_with_no_main_guard():
    write("site", {f"{number}.html": html(f'<img src="{number}.png">') for number in range(100)})
    script = f"""
import sys, sitemap_ssg
from sitemap_ssg.disk import workers
sys.addaudithook(lambda event, _: event == "subprocess.Popen" and print("worker"))
print("script")
sitemap_ssg.scan_dir("site", "{BASE}").write("alone.xml")
workers.cores, workers.SECONDS_TO_START = lambda: 3, 1e-9
sitemap_ssg.scan_dir("site", "{BASE}").write("shared.xml")
"""
    assert run(sys.executable, write(".", {"script.py": script}) / "script.py").split() == [
        "script",
        "worker",
        "worker",
    ]
    assert Path("alone.xml").read_bytes() == Path("shared.xml").read_bytes()


def test_a_worker_that_dies(monkeypatch):
    monkeypatch.setattr(workers, "cores", lambda: 2)
    monkeypatch.setattr(workers, "SECONDS_TO_START", 1e-9)
    with pytest.raises(SitemapError, match="worker process died"):
        workers.spread(
            eval, [f"__import__('os').getpid() == {os.getpid()} or __import__('os')._exit(9)"] * 100
        )


def test_a_file_that_vanishes():
    write("site", {"a.html": html(), "b.html": html()})
    with pytest.raises(SitemapError, match=r"b.html \(it vanished"):
        scan_dir(
            "site", BASE, progress=lambda done, total: Path("site/b.html").unlink(missing_ok=True)
        )


def capped(*arguments, status=1):
    caps = "import resource as r; r.setrlimit(r.RLIMIT_DATA, (400 << 20,) * 2); r.setrlimit(r.RLIMIT_CPU, (10, 10))"
    output = after(caps, *arguments, status=status)
    assert "Traceback" not in output
    return output


def aliases():
    return "a0: &a0 [x, x]\n" + "".join(
        f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12)
    )


TREE = ["tree", "--base-url", BASE]


@pytest.mark.parametrize(
    ("command", "name", "make", "limit"),
    [
        (["parse"], "bomb.gz", lambda: gzip.compress(b" " * limits.MB) * 2000, "256 MB"),
        (["parse"], "entry.xml", lambda: "<urlset><url>" + "<a/>" * 5_000_000, "8 MB"),
        (["parse"], "text.xml", lambda: "<urlset><url><loc>" + "a" * 20 * limits.MB, "8 MB"),
        (["parse"], "deep.xml", lambda: "<urlset>" + "<url>" * 100_000, "depth"),
        (
            ["parse", "-r"],
            "wide.xml",
            lambda: index(*(f"{BASE}{n}.xml" for n in range(50_001))),
            "50,000",
        ),
        (["build"], "line.txt", lambda: "a" * 20 * limits.MB, "8 MB"),
        (["build"], "commas.txt", lambda: BASE + ", " * 500_000 + ".", "2,048"),
        (TREE, "deep.yml", lambda: "[" * 100_000, "100 levels"),
        (TREE, "deep.json", lambda: "[" * 100_000, "100 levels"),
        (
            TREE,
            "tree.json",
            lambda: '{"pages": ' + '[{"stub": "a", "children": ' * 150 + "[]" + "}]" * 150 + "}",
            "100 levels",
        ),
        (TREE, "aliases.yml", aliases, "1,000,000"),
        (TREE, "loop.yml", lambda: "pages: &a [{stub: a, children: *a}]", "1,000,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_input_past_a_limit_is_refused_quickly(command, name, make, limit):
    assert limit in capped(*command, write(".", {name: make()}) / name)


def test_indexes_nested_past_the_limit():
    write(
        ".", {f"{n}.xml": index(f"{BASE}{n + 1}.xml") for n in range(20)} | {"20.xml": urlset(BASE)}
    )
    assert "10 deep" in capped("parse", "-r", "0.xml")


def test_pages_past_a_limit():
    write(
        "site",
        {
            "a.html": '<script type="application/ld+json">'
            + "[" * 100_000
            + "</script>"
            + "<div>" * 50_000
        },
    )
    assert "100 levels" in capped("dir", "site", "--base-url", BASE, status=0)
    os.truncate("site/a.html", 2000 * limits.MB)
    assert "64 MB" in capped("dir", "site")


def test_reading_takes_flat_memory():
    write(".", {"big.xml": urlset(*(f"{BASE}{number}" for number in range(400_000)))})
    setup = "import resource as r, os; r.setrlimit(r.RLIMIT_DATA, (60 << 20,) * 2); os.dup2(os.open('urls', 65), 1)"
    after(setup, "parse", "big.xml")
    assert Path("urls").read_bytes().count(b"\n") == 400_000
