"""Reading pages in several processes."""

import os
import sys
from pathlib import Path

import pytest

from processes import posix_only
from sitemap_ssg.disk import workers
from support import BASE, html, run, write


def output_of(script):
    """Run in a process of its own, which unlike pytest's is sure to have one thread."""
    start = """
import atexit, os, sys, threading, sitemap_ssg
from sitemap_ssg.disk import workers
workers.cores, workers.SECONDS_TO_START, workers.SECONDS_TO_FORK = lambda: 3, 1e-9, 1e-9
sys.addaudithook(lambda event, _: event in ("subprocess.Popen", "os.fork") and print(event))
atexit.register(print, "end")
"""
    return run(sys.executable, write(".", {"script.py": start + script}) / "script.py").split()


linux_only = pytest.mark.skipif(sys.platform != "linux", reason="workers fork only on Linux")
A_THREAD = "threading.Thread(target=threading.Event().wait, daemon=True).start()"


@pytest.mark.parametrize(
    ("before", "started"),
    [pytest.param("", "os.fork", marks=linux_only), (A_THREAD, "subprocess.Popen")],
)
def test_workers_give_the_same_result_and_run_nothing_of_the_caller_again(before, started):
    write("site", {f"{number}.html": html(f'<img src="{number}.png">') for number in range(100)})
    script = f"""
{before}
print("script")
sitemap_ssg.scan_dir("site", "{BASE}").write("shared.xml")
workers.cores = lambda: 1
sitemap_ssg.scan_dir("site", "{BASE}").write("alone.xml")
"""
    assert output_of(script) == ["script", started, started, "end"]
    assert Path("alone.xml").read_bytes() == Path("shared.xml").read_bytes()


@linux_only
@pytest.mark.parametrize(
    "mishap", ["os._exit(9)", "1 / 0", "sys.exit()", "(lambda: 'unpicklable')"]
)
def test_the_share_of_a_fork_that_fails_is_done_here_and_no_fork_is_left(mishap):
    script = f"""
own = os.getpid()
print(sum(workers.spread(lambda one: one if os.getpid() == own else {mishap}, range(100))))
print(open(f"/proc/self/task/{{own}}/children").read())
"""
    assert output_of(script) == ["os.fork", "os.fork", "4950", "end"]


@linux_only
def test_forks_share_the_work_of_a_program_that_ignores_its_children():
    script = """
import signal
signal.signal(signal.SIGCHLD, signal.SIG_IGN)
print(len(set(workers.spread(lambda _: os.getpid(), range(100)))))
"""
    assert output_of(script) == ["os.fork", "os.fork", "3", "end"]


@pytest.fixture
def eager(monkeypatch):
    monkeypatch.setattr(workers, "cores", lambda: 2)
    monkeypatch.setattr(workers, "can_fork", lambda: False)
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
