"""`dir --watch`."""

import shutil
import signal
import threading
from contextlib import contextmanager
from pathlib import Path
from time import sleep

import pytest

from processes import interruptible
from sitemap_ssg import watch
from sitemap_ssg.extract import files
from support import BASE, NOINDEX, eventually, html, paths, write


@contextmanager
def watching(folder):
    stop, said = threading.Event(), []
    options = {
        "say": lambda level, text: said.append((level, text)),
        "stop": stop,
        "base_url": BASE,
    }
    thread = threading.Thread(target=watch, args=(folder,), kwargs=options)
    thread.start()
    try:
        yield said
    finally:
        stop.set()
        thread.join()


def reaches(expected, path="site/sitemap.xml"):
    eventually(lambda: Path(path).exists() and paths(path) == expected)


def test_it_rereads_only_what_changed_and_ignores_its_own_writes(monkeypatch):
    read, extract = [], files.extract
    monkeypatch.setattr(
        files, "extract", lambda data, wanted: read.append(data) or extract(data, wanted)
    )
    with watching(write("site", {"a.html": html(), "b.html": html()})) as said:
        reaches(["a.html", "b.html"])
        write("site", {"b.html": html(head=NOINDEX)})
        reaches(["a.html"])
        write("site", {"watch.log": "Listed"})
        sleep(0.8)
    assert len(read) == 3
    assert sum(text.startswith("Listed") for _, text in said) == 2


def test_it_survives_a_rebuild_and_a_failure():
    with watching(write("site", {"a.html": html()})) as said:
        reaches(["a.html"])
        for name in ("b/index.html", "c/index.html"):
            shutil.rmtree("site")
            write("site", {name: html()})
            reaches([name.removesuffix("index.html")])
        write("site", {"c/index.html": html(head=NOINDEX)})
        eventually(lambda: any(level == "error" for level, _ in said))
        write("site", {"c/d.html": html()})
        reaches(["c/d.html"])
        write("site", {"sitemap.xml": "<urlset/>"})
        reaches(["c/d.html"])


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_sources_and_a_clean_end(ending):
    write("docs", {"a.md": "# A"})
    with interruptible("dir", "docs", "--watch", "--base-url", BASE) as process:
        reaches(["a/"], "sitemap.xml")
        write("docs", {"b.md": "# B"})
        reaches(["a/", "b/"], "sitemap.xml")
        process.send_signal(ending)
        assert b"Traceback" not in process.communicate(timeout=30)[1]
    assert process.returncode == 0
