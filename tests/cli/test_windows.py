"""The command on Windows, as far as another system can show it."""

import errno
import io
import os
import sys
from pathlib import Path
from types import SimpleNamespace

import click
import pytest

import moved
from sitemap_ssg.cli import main
from sitemap_ssg.disk import streams
from sitemap_ssg.errors import SitemapError
from support import BASE, pages, sitemap, write


def test_a_pattern_is_not_replaced_by_the_files_that_it_matches(monkeypatch, capsys):
    write("site", pages("index.html", "blog/a.html"))
    write("blog", {"a.md": "", "b.md": ""})
    arguments = "dir", "site", "--base-url", BASE, "--exclude", "blog/*", "-o", "-", "-f", "txt"
    monkeypatch.setattr(sys, "argv", ["sitemap", *arguments])
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    main(standalone_mode=False)
    assert capsys.readouterr().out.split() == [BASE]


def test_printed_lines_end_as_they_do_on_linux(monkeypatch):
    write(".", {"urls.txt": f"{BASE}a\n{BASE}b\n"})
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), newline="\r\n"))
    main(["parse", "urls.txt"], standalone_mode=False)
    assert sys.stdout.buffer.getvalue() == Path("urls.txt").read_bytes()


class ClosedPipe(io.FileIO):
    """Fails as a pipe does on Windows, until the command points it at the null device."""

    def write(self, data):
        if os.path.samestat(os.fstat(self.fileno()), os.stat(os.devnull)):
            return len(data)
        raise OSError(errno.EINVAL, "Invalid argument")


@pytest.mark.parametrize("command", [["parse", "urls.txt"], ["build", "urls.txt", "-o", "-"]])
def test_a_reader_that_has_seen_enough_is_no_failure(windows_paths, monkeypatch, command):
    write(".", {"urls.txt": f"{BASE}a\n"})
    with ClosedPipe("pipe", "w") as pipe:
        monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(pipe))
        assert main(command, standalone_mode=False) == 0


def test_elsewhere_the_same_error_is_a_failure(monkeypatch):
    with ClosedPipe("pipe", "w") as pipe:
        monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(pipe))
        with pytest.raises(SitemapError, match="cannot write standard output"):
            streams.print_bytes(b"a")


@pytest.mark.parametrize("name", ["D:tea.html", "Help:Tea.html", "nul.html", "a./", "a*/"])
def test_no_stub_gets_a_name_that_means_another_file(monkeypatch, name):
    moved.site("old", {name: moved.page("Tea")})
    moved.site("site", {"new/": moved.page("Tea")})
    monkeypatch.setattr("sitemap_ssg.base.paths.is_windows", lambda: True)
    result = sitemap("redirects", "old", "site", "-f", "html", "-o", "stubs")
    assert "no file can have its path" in result.stderr
    assert not list(Path().glob("stubs/*"))
