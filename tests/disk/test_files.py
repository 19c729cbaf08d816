"""Walking a folder, and files that cannot be read."""

import os
from pathlib import Path

import pytest

from processes import capped, posix_only
from samples import scan
from sitemap_ssg import SitemapError, limits, scan_dir
from support import BASE, html, listed, reasons, write


def test_symlinks():
    site = write(
        "site",
        {"git.html": html(), "real/a.html": html(), ".hidden/a.html": html(), ".b.html": html()},
    )
    write("outside", {"x.html": html()})
    targets = {
        "index.html": "git.html",
        "alias": "real",
        "real/loop": "..",
        "up": "..",
        "gone.html": "nowhere",
    }
    for link, target in (targets | {"self": "self", "out": "../outside"}).items():
        (site / link).symlink_to(target)
    result = scan({})
    assert listed(result) == ["", "out/x.html", "real/a.html"]
    assert reasons(result) == {"git.html": "duplicate", "alias/a.html": "duplicate"}


def test_an_unreadable_page_stops_the_run_unless_it_is_excluded(monkeypatch):
    def refusing(file, *arguments, **options):  # Permissions would not stop root.
        if file.endswith("locked.html"):
            raise PermissionError(13, os.strerror(13))
        return open(file, *arguments, **options)

    monkeypatch.setattr("sitemap_ssg.extract.files.open", refusing, raising=False)
    with pytest.raises(SitemapError, match=r"locked.html \(Permission denied\)"):
        scan({"a.html": html(), "locked.html": html()})
    assert listed(scan({}, exclude="locked.html")) == ["a.html"]


@posix_only
def test_a_file_that_vanishes():
    write("site", {"a.html": html(), "b.html": html()})
    with pytest.raises(SitemapError, match=r"b.html \(it vanished"):
        scan_dir(
            "site", BASE, progress=lambda done, total: Path("site/b.html").unlink(missing_ok=True)
        )


@posix_only
def test_pages_past_a_limit():
    write(
        "site",
        {
            "a.html": '<title>A</title><script type="application/ld+json">'
            + "[" * 100_000
            + "</script>"
            + "<div>" * 50_000
        },
    )
    assert "100 levels" in capped("dir", "site", "--base-url", BASE, status=0)
    os.truncate("site/a.html", 2000 * limits.MB)
    assert "64 MB" in capped("dir", "site")
