"""Reading pages in several processes."""

import os
import sys
from pathlib import Path

import pytest

from processes import posix_only
from sitemap_ssg import SitemapError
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


@posix_only
def test_a_worker_that_dies(monkeypatch):
    monkeypatch.setattr(workers, "cores", lambda: 2)
    monkeypatch.setattr(workers, "SECONDS_TO_START", 1e-9)
    with pytest.raises(SitemapError, match="worker process died"):
        workers.spread(
            eval, [f"__import__('os').getpid() == {os.getpid()} or __import__('os')._exit(9)"] * 100
        )
