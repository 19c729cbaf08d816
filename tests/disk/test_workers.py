"""Reading pages in several processes."""

import os
import sys
from pathlib import Path

import pytest

from processes import posix_only
from sitemap_ssg.disk import workers
from support import BASE, html, run, write


@posix_only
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


@pytest.fixture
def eager(monkeypatch):
    monkeypatch.setattr(workers, "cores", lambda: 2)
    monkeypatch.setattr(workers, "SECONDS_TO_START", 1e-9)


def processes_used():
    return len(set(workers.spread(eval, ["__import__('os').getpid()"] * 3000)))


@posix_only
def test_the_share_of_a_worker_that_dies_is_done_here(eager):
    job = f"__import__('os').getpid() == {os.getpid()} or __import__('os')._exit(9)"
    assert workers.spread(eval, [job] * 100) == [True] * 100


@pytest.mark.parametrize("place", [98, 99])
def test_an_error_is_raised_whoever_meets_it(eager, place):
    with pytest.raises(ZeroDivisionError):
        workers.spread(eval, [f"1 / {number - place}" for number in range(100)])


@pytest.mark.parametrize(
    ("name", "value"),
    [("frozen", True), ("executable", ""), ("executable", None), ("executable", "gone/python")],
)
def test_with_no_python_to_start_one_process_does_all(eager, monkeypatch, name, value):
    monkeypatch.setattr(sys, name, value, raising=False)
    assert processes_used() == 1


@posix_only
def test_a_program_that_embeds_python_is_not_started_again(eager, monkeypatch):
    server = write(".", {"server": "#!/bin/sh\ntouch started"}).resolve() / "server"
    server.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(server))
    assert processes_used() == 1
    assert not Path("started").exists()


@pytest.mark.parametrize("noise", ["print('Hi')", "print('Hi', end='', flush=True)"])
def test_workers_may_print(eager, monkeypatch, noise):
    folder = write("custom", {"sitecustomize.py": noise}).resolve()
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
    assert processes_used() == 2
