"""The files that a page's address suggests as its source. Its text must confirm them."""

import os
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from sitemap_ssg.base import paths, urls
from sitemap_ssg.disk.files import ancestors, is_page
from sitemap_ssg.evidence.sources.space import Space
from sitemap_ssg.extract.prose import SOURCE_SUFFIXES, is_prose
from sitemap_ssg.generators.base import Source
from sitemap_ssg.model.page import Page

# A language's code before the extension: `.fr` in `tea.fr.md`, or `.pt-br` in `tea.pt-br.md`.
_LANGUAGE = re.compile(r"\.([a-z]{2,3}(?:[-_][a-z]{2,4})?)(?=\.\w+$)", re.I)
# The end of a stem that stands for its folder: `/index`, `/_index`, `/readme` or `/+page`.
_FOLDER_PAGE = re.compile(r"(^|/)(_?index|readme|\+?page)$")
# A number or a day that starts a name: `01-` in `01-tea`, or `2024-05-01-` in `2024-05-01-tea`.
_ORDER_OR_DAY = re.compile(r"(?<![^/])\d[\d-]*[-_](?=[^/\d])")
_MOST_NAMESAKES = 12  # Among more, the page's text finds its source with less work.


def by_rules(pages: Iterable[Page], sources: Iterable[Source]) -> dict[str, Source]:
    """The source that the generator's URL rules give each page, by the page's path.

    A page is left out if several sources have its address. Drafts and the like yield to others.
    """
    by_address = {urls.without_index(page.path): page.path for page in pages}
    claims: dict[str, list[Source]] = defaultdict(list)
    for source in sources:
        address = urls.decoded(source.url)
        # `a` may be served from a.html, but a page built as `a/` is another page than a.html.
        spellings = [address] if address.endswith("/") else urls.spellings(address)
        if path := next(filter(None, map(by_address.get, spellings)), None):
            claims[path].append(source)
    ruled = {}
    for path, rivals in claims.items():
        rivals = [source for source in rivals if not source.objection] or rivals
        if len(rivals) == 1:
            ruled[path] = rivals[0]
    return ruled


class Namesakes:
    """The possible sources, by the ends of their paths."""

    def __init__(self, space: Space, pages: Iterable[Page]) -> None:
        self._space = space
        self._by_ending: dict[str, list[str]] = defaultdict(list)
        self._by_stem: dict[str, list[str]] = defaultdict(list)
        sources = (path for path in space.paths if path.lower().endswith(SOURCE_SUFFIXES))
        stems = {path: _stem(path) for path in sources}
        folders = _content_folders({_stem(page.path) for page in pages}, stems)
        self._content = folders[0]
        self.has_rival_folders = any(not folder.startswith(folders[0]) for folder in folders)
        """Another folder fits the site as well as the one that `same_path` takes."""
        for path, stem in stems.items():
            names = [stem]
            if language := _LANGUAGE.search(path):  # `a/tea.fr.md` becomes the page `fr/a/tea/`.
                plain = _stem(_LANGUAGE.sub("", path))
                inner = (plain + "/").removeprefix(self._content)
                names += [plain, f"{self._content}{language[1].lower()}/{inner}".rstrip("/")]
            for name in {stem, names[-1]}:
                self._by_stem[name].append(path)
            for ending in {ending for name in names for ending in _endings(name)}:
                self._by_ending[ending].append(path)

    def same_path(self, page: Page) -> str | None:
        """The file with the page's path in the content folder, as Sphinx and Eleventy have it."""
        files = self._by_stem.get((self._content + _stem(page.path)).rstrip("/"), [])
        # A README is as likely to describe the project as to be its home page.
        files = [
            path for path in files if not posixpath.basename(path).lower().startswith("readme")
        ]
        return self._space.file(files[0]) if len(files) == 1 else None

    def namesakes(self, page: Page) -> list[str]:
        """The files of prose that are named like the page: its source, copies and translations."""
        files: list[str] = []
        # Compare more and more of the path's end, until few enough files are left.
        for ending in _endings(_stem(page.path)):
            files = self._by_ending.get(ending, files) if ending else self._homes()
            if len(files) <= _MOST_NAMESAKES:
                return [self._space.file(path) for path in files if is_prose(path)]
        return []

    def _homes(self) -> list[str]:
        return self._by_stem.get(self._content.rstrip("/"), [])


def is_namesake(file: str, path: str) -> bool:
    """Whether a file is named like the page at `path`. Any index will do for the home page."""
    if not (name := posixpath.basename(_stem(path))):
        return not _stem(os.path.basename(file))
    return posixpath.basename(_stem(paths.slashed(file))) == name


@lru_cache(maxsize=1 << 16)
def _stem(path: str) -> str:
    """What a page's path shares with its source's: `a/b`, of `a/b/index.html` and `a/01-B.md`."""
    stem = _FOLDER_PAGE.sub("", posixpath.splitext(paths.folded(path))[0])
    return _ORDER_OR_DAY.sub("", stem).replace(" ", "-")


def _endings(stem: str) -> Iterator[str]:
    """The last segment of a stem, then the last two, and so on: `c`, `b/c` and `a/b/c`."""
    return (stem.removeprefix(folder) for folder in reversed(ancestors(stem)))


def _content_folders(pages: set[str], stems: dict[str, str]) -> list[str]:
    """The folders, such as docs/source/, below which the most files have a page's path."""
    # HTML may be another build, and any folder may have a README.
    written = (
        stem for path, stem in stems.items() if not is_page(path) and "readme" not in path.lower()
    )
    votes = Counter(
        folder
        for stem in written
        for folder in ancestors(stem + "/" if stem else "")
        if (stem + "/").removeprefix(folder).rstrip("/") in pages
    )
    most = max(votes.values(), default=0)
    return sorted((folder for folder in votes if votes[folder] == most), key=len) or [""]
