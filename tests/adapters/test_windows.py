"""The plugins on Windows, as far as another system can show it."""

from support import PELICAN_PYTHON, needs_pelican, run

_PELICAN = r"""
import ntpath
from types import SimpleNamespace
from pelican.plugins.sitemap_ssg import pages

pages.os = SimpleNamespace(path=ntpath, sep="\\")
build = pages.Build({"OUTPUT_PATH": "C:\\p\\output"}, 0, None)
print(build._relative("C:/p/output/posts/tea/index.html"))
"""


@needs_pelican
def test_pelican_keeps_its_pages_by_the_paths_that_their_dates_come_back_with():
    assert run(PELICAN_PYTHON, "-c", _PELICAN).strip() == "posts/tea/index.html"
