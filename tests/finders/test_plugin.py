"""A build that a generator's plugin describes."""

import ntpath

from samples import scan
from support import BASE, html


def test_windows_separators_become_slashes(monkeypatch):
    from sitemap_ssg.finders import plugin as hosted

    with monkeypatch.context() as windows:
        windows.setattr("sitemap_ssg.base.paths.system", ntpath)
        assert hosted._posix("guide\\.\\install\\index.html") == "guide/install/index.html"
    assert (
        scan({"a/b/c.html": html('<main><img src="..\\p.png"></main>')}).entries[0].images[0].url
        == BASE + "a/p.png"
    )
