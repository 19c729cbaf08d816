"""The dating on Windows, as far as another system can show it."""

import ntpath
import os
from pathlib import PureWindowsPath
from types import SimpleNamespace

import pytest

from dated import FIRST, day, filler, history
from sitemap_ssg.base.log import Log
from sitemap_ssg.evidence.sources import known, space
from sitemap_ssg.model.page import Page, SourceFacts
from sitemap_ssg.model.site import Site
from support import BASE, needs


def windows_space(monkeypatch, files):
    """A work tree in C:\\p, with these texts by git's paths."""
    on_disk = {str(PureWindowsPath("C:\\p", path)): text for path, text in files.items()}
    monkeypatch.setattr(known, "os", SimpleNamespace(path=ntpath))
    monkeypatch.setattr(known, "read_text", on_disk.get)
    monkeypatch.setattr(space, "work_tree", lambda root: root)
    return space.Space(PureWindowsPath("C:\\p"), files, Log())


def site_of(file):
    page = Page(BASE + "tea/", "", path="tea/index.html", source=SourceFacts(file))
    return Site(base_url=BASE, pages=[page])


def origins(site):
    return [origin.file for copies in site.pages[0].history.origins for origin in copies]


@pytest.mark.parametrize(
    ("name", "file"),
    [("brew.md", "C:\\p\\docs\\brew.md"), ("parts/a/brew.md", "C:\\p\\parts\\a\\brew.md")],
)
def test_an_include_is_told_from_its_namesakes(windows_paths, monkeypatch, name, file):
    files = {"docs/tea.md": f'--8<-- "{name}"', "docs/brew.md": "", "parts/a/brew.md": ""}
    site = site_of("C:\\p\\docs\\tea.md")
    known.follow_includes(site, windows_space(monkeypatch, files))
    assert origins(site) == ["C:\\p\\docs\\tea.md", file]


@pytest.mark.parametrize("typed", ["c:\\P\\docs\\tea.md", "C:/p/docs/tea.md"])
def test_a_plugins_source_is_the_file_that_git_lists(windows_paths, monkeypatch, typed):
    site = site_of(typed)
    known.trace_built(site, windows_space(monkeypatch, {"docs/tea.md": ""}), explains=False)
    assert site.pages[0].source.file == "C:\\p\\docs\\tea.md"


@needs("git")
def test_a_name_in_git_that_is_not_utf_8_stops_nothing(monkeypatch):
    history({"docs/tea.md": filler("tea", 30), os.fsdecode(b"caf\xe9.txt"): ""})
    monkeypatch.setattr(os, "fsdecode", lambda name: name.decode("utf-8", "surrogatepass"))
    assert day(filler("tea", 30)) == FIRST
