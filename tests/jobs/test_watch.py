"""`dir --watch`."""

import os
import shutil
import signal
import sys
import threading
from contextlib import contextmanager
from pathlib import Path
from queue import SimpleQueue
from time import sleep

import pytest

from processes import interruptible, posix_only
from samples import BREWING, SERVING, prose
from sitemap_ssg import watch
from sitemap_ssg.extract import files
from sitemap_ssg.jobs import watch as watching_job
from support import BASE, NOINDEX, commit, eventually, field, git, html, noon, pages, paths, write


@contextmanager
def watching(folder, **settings):
    stop, said = threading.Event(), []
    options = {
        "say": lambda level, text: said.append((level, text)),
        "stop": stop,
        "base_url": BASE,
    }
    thread = threading.Thread(target=watch, args=(folder,), kwargs=options | settings)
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


@pytest.mark.slow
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


def runs(said):
    return sum(text.startswith("watching") for _, text in said)


def test_it_forgets_the_pages_that_are_gone(monkeypatch):
    loaders, scan = set(), watching_job.scan_with
    monkeypatch.setattr(
        watching_job, "scan_with", lambda loader, *rest: loaders.add(loader) or scan(loader, *rest)
    )
    with watching(write("site", pages("0.html")), force=True):
        for number in range(1, 5):
            reaches([f"{number - 1}.html"])
            Path(f"site/{number - 1}.html").rename(f"site/{number}.html")
    [loader] = loaders
    assert len(loader._memory) == 1


@pytest.mark.slow
@posix_only
def test_it_sees_changes_behind_symlinks():
    write(".", pages("site/a.html", "shared/b.html", "single/c.html"))
    with watching("site", force=True):
        reaches(["a.html"])
        Path("site/more").symlink_to("../shared")
        reaches(["a.html", "more/b.html"])
        write("shared", pages("deep/d.html"))
        reaches(["a.html", "more/b.html", "more/deep/d.html"])
        shutil.rmtree("shared")
        reaches(["a.html"])
        write("shared", pages("e.html"))
        reaches(["a.html", "more/e.html"])
        Path("site/more").unlink()
        reaches(["a.html"])
        Path("site/c.html").symlink_to("../single/c.html")
        reaches(["a.html", "c.html"])
        write("single", {"c.html": html(head=NOINDEX)})
        reaches(["a.html"])


def test_it_sees_a_hosts_rules_and_pages_of_other_extensions():
    with watching(write("site", pages("a.html", "b.html")), page_extensions="php", force=True):
        reaches(["a.html", "b.html"])
        write("site", {"_headers": "/b.html\n  X-Robots-Tag: noindex"})
        reaches(["a.html"])
        write("site", pages("c.php"))
        reaches(["a.html", "c.php"])


def test_a_commit_wakes_it_and_its_own_records_do_not():
    commit("p", "2021-03-04", {".gitignore": "site/", "a.md": BREWING})
    write("p", {"b.md": SERVING, "site/a.html": prose(BREWING), "site/b.html": prose(SERVING)})
    records = {"state": "p/kept/state.json", "report": "p/report.html", "llms_txt": True}
    with watching("p/site", sources="p", update_robots=True, **records) as said:
        eventually(lambda: runs(said))
        sleep(0.8)
        assert runs(said) == 1
        commit("p", "2022-05-06")
        eventually(lambda: field("p/site/sitemap.xml", "lastmod")["b.html"] == noon("2022-05-06"))


@pytest.mark.skipif(sys.platform != "linux", reason="inotify refuses a folder that is gone")
def test_a_folder_that_goes_while_the_watch_starts_leaves_no_thread(monkeypatch):
    watched = watching_job._Watched(write("site", pages("a.html")), (), SimpleQueue())
    before = threading.active_count()
    monkeypatch.setattr(os.path, "realpath", lambda path, **_: f"{path}-gone")
    assert not any(watched.renew() for _ in range(10))
    watched.close()
    assert threading.active_count() <= before


def test_a_commit_in_a_linked_work_tree_wakes_it():
    commit("main", "2021-03-04", {".gitignore": "site/", "a.md": BREWING})
    git("main", "worktree", "add", "../p")
    write("p", {"b.md": SERVING, "site/a.html": prose(BREWING), "site/b.html": prose(SERVING)})
    with watching("p/site") as said:
        eventually(lambda: runs(said))
        commit("p", "2022-05-06")
        eventually(lambda: field("p/site/sitemap.xml", "lastmod")["b.html"] == noon("2022-05-06"))


def test_it_sees_a_page_with_no_extension_and_no_log_with_none():
    page = html(body='<a href="/faq">FAQ</a>')
    with watching(write("site", {"index.html": page}), force=True) as said:
        reaches([""])
        write("site", {"faq": html()})
        reaches(["", "faq"])
        Path("site/faq").unlink()
        reaches([""])
        eventually(lambda: runs(said) == 3)
        write("site", {"log": "Listed"})
        sleep(0.6)
    assert runs(said) == 3


@posix_only
def test_a_write_to_a_deleted_log_starts_no_run():
    write("site", pages("a.html"))
    with open("site/log", "wb", buffering=0) as log, watching("site") as said:
        eventually(lambda: runs(said))
        Path("site/log").unlink()
        eventually(lambda: runs(said) == 2)
        log.write(b"Listed")
        sleep(0.6)
    assert runs(said) == 2
