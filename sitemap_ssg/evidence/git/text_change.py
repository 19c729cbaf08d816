"""Whether one version of a file gives a page other text than the versions before it did."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from sitemap_ssg import generators
from sitemap_ssg.base import urls
from sitemap_ssg.disk.files import is_page
from sitemap_ssg.evidence.git.own_source import OwnSource, has_new_lines
from sitemap_ssg.extract import prose
from sitemap_ssg.extract.html import Wanted, extract
from sitemap_ssg.extract.shingles import shingles_of_lines
from sitemap_ssg.model.history import Origin
from sitemap_ssg.model.page import Page

Test = Callable[[bytes, Sequence[bytes]], bool]
"""Takes a version and those that its commit started from: one, or for a merge several."""

_OWN_CONTENT = Wanted(images=False, fingerprint=True, theme_parts=generators.THEME_PARTS)


def test_for(origin: Origin, page: Page) -> Test:
    """The test that fits what the page takes from this file."""
    if origin.shown:
        return _Passages(origin.shown).changes
    if page.is_document:
        return lambda new, olds: True
    if (origin.file == page.file and page.file_is_output) or is_page(origin.file):
        return _html_changes
    return OwnSource(origin.file, page).changes


class _Passages:
    """Part of a file, such as a docstring: only new words that the page shows count."""

    def __init__(self, shown: bytes) -> None:
        self._shown = shingles_of_lines(shown)

    def changes(self, new: bytes, olds: Sequence[bytes]) -> bool:
        brought = prose.runs_held(prose.decoded(new), self._shown)
        for old in olds:
            brought -= prose.runs_held(prose.decoded(old), self._shown)
        return bool(brought)


def _html_changes(new: bytes, olds: Sequence[bytes]) -> bool:
    if len(olds) > 1:
        return has_new_lines(new, olds)
    return _main_content(new) != _main_content(olds[0])


@lru_cache(maxsize=4)
def _main_content(data: bytes) -> tuple[str, list[str]]:
    content = extract(
        prose.split(prose.decoded(data), "").body if data.startswith(b"---") else data, _OWN_CONTENT
    )
    return content.text_digest, [
        urls.lasting_name(target) for target in content.targets if target[:1] != "#"
    ]
