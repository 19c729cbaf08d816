"""Reading a build's pages while it is under way."""

import copy
import gc
import logging
import os
import signal
import subprocess
from pathlib import Path

import pytest

from processes import posix_only
from sitemap_ssg import Host, ReadAhead, Settings, publish_build
from sitemap_ssg.disk import workers
from sitemap_ssg.extract import files
from sitemap_ssg.jobs.read_ahead import FEWEST_PAGES
from support import BASE, NOINDEX, eventually, html, write

pytestmark = posix_only

HOST = Host(
    name="Teapot", folder=Path("site"), base_url=BASE, base_from="url", project=Path(), started=0
)


@pytest.fixture
def started(monkeypatch):
    """The processes that the test starts."""
    found, start = [], subprocess.Popen

    def recorded(*arguments, **keywords):
        found.append(start(*arguments, **keywords))
        return found[-1]

    monkeypatch.setattr(subprocess, "Popen", recorded)
    monkeypatch.setattr(workers, "cores", lambda: 2)
    return found


def building(pages=FEWEST_PAGES + 5):
    ahead = ReadAhead(Path(), Settings())
    for number in range(pages):
        write("site", {f"{number}.html": html(f'<p>Tea {number}</p><img src="{number}.jpg">')})
        ahead.add(f"site/{number}.html")
    return ahead


def published(ahead, settings=None):
    publish_build(HOST, [], settings or Settings(), logging.getLogger(), read_ahead=ahead)
    return Path("site/sitemap.xml").read_bytes()


def test_pages_that_were_read_ahead_are_not_read_again(started, monkeypatch):
    ahead = building()
    usual = published(None)
    monkeypatch.setattr(files, "extract", None)
    assert published(ahead) == usual
    assert [worker.returncode is None for worker in started] == [False]


def test_a_page_that_changes_after_it_was_read_counts_as_it_ends(started):
    ahead = building()
    os.mkfifo("gate")
    ahead.add("gate")
    Path("gate").write_text("")  # This returns once the worker has come that far.
    write("site", {"3.html": html("<p>Tea</p>", NOINDEX)})
    Path("site/4.html").unlink()
    result = published(ahead)
    assert result == published(None)
    assert b"/3.html" not in result


def test_other_settings_than_were_announced_count(started):
    assert b".jpg" not in published(building(), Settings(images=False))


@pytest.mark.parametrize("goes_on", [False, True])
def test_a_worker_that_dies_costs_nothing(started, goes_on):
    ahead = building()
    started[0].send_signal(signal.SIGKILL)
    started[0].wait()
    if goes_on:
        ahead.add("site/0.html")
    assert published(ahead) == published(None)


def test_a_build_that_fails_leaves_no_process(started):
    building()
    gc.collect()
    eventually(lambda: started[0].returncode is not None)


def test_a_config_that_holds_it_can_be_copied(started):
    assert published(copy.deepcopy(building())) == published(None)


def test_a_small_site_starts_no_process(started):
    assert b"/0.html" in published(building(pages=5))
    assert started == []
