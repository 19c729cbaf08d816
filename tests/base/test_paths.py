"""Git's paths and the system's files. Windows is played by `ntpath`, so these run anywhere."""

import ntpath
import os
from pathlib import PureWindowsPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitemap_ssg.base import paths

NAMES = st.lists(st.text("aB é-", min_size=1).map(lambda name: f"{name}x"), min_size=1, max_size=4)
ROOTS = ["C:\\", "C:\\Users\\Zoë", "\\\\server\\share\\", "\\\\server\\share\\site"]


@pytest.mark.usefixtures("windows_paths")
class TestOnWindows:
    @given(st.sampled_from(ROOTS), NAMES)
    def test_a_file_is_spelled_as_the_system_does_and_gives_its_path_back(self, root, names):
        file = paths.file_in(root, "/".join(names))
        assert file == str(PureWindowsPath(root, *names))
        assert paths.path_in(root, file) == "/".join(names)

    @pytest.mark.parametrize(
        ("file", "path"),
        [
            ("c:\\site\\Docs\\a.md", "Docs/a.md"),
            ("C:/Site/docs\\a.md", "docs/a.md"),
            ("D:\\Site\\a.md", None),
            ("C:\\Site-old\\a.md", None),
            ("C:\\Site", None),
        ],
    )
    def test_a_folder_is_known_in_any_case_and_with_either_separator(self, file, path):
        assert paths.path_in("C:\\Site", file) == path

    def test_a_file_on_another_drive_is_shown_whole(self, monkeypatch):
        monkeypatch.setattr(os, "getcwd", lambda: "C:\\site")
        shown = paths.shown("C:\\site\\docs\\a.md"), paths.shown("D:\\docs\\a.md")
        monkeypatch.undo()
        assert shown == ("docs\\a.md", "D:\\docs\\a.md")

    def test_a_report_spells_files_as_it_does_on_linux(self, monkeypatch):
        monkeypatch.setattr(os, "getcwd", lambda: "C:\\site")
        short = list(map(paths.short, ["c:\\site\\docs\\a.md", "docs\\a.md", "D:\\a.md"]))
        monkeypatch.undo()
        assert short == ["docs/a.md", "docs/a.md", "D:/a.md"]

    def test_a_short_name_is_made_whole(self, monkeypatch):
        monkeypatch.setattr(ntpath, "realpath", {"C:\\RUNNER~1\\a.md": "C:\\runner\\a.md"}.get)
        assert paths.absolute("C:\\RUNNER~1\\a.md") == "C:\\runner\\a.md"


def test_on_linux_case_and_backslashes_are_part_of_a_name():
    assert paths.path_in("/site", "/Site/a.md") is None
    assert paths.path_in("/", paths.file_in("/", "a\\b/c.md")) == "a\\b/c.md"
