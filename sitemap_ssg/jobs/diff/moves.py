"""Gather the evidence of where each lost page went. Each kind is read only if it is needed."""

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from msgspec import structs

from sitemap_ssg import limits
from sitemap_ssg.base import urls
from sitemap_ssg.disk.files import work_tree
from sitemap_ssg.errors import SitemapError
from sitemap_ssg.evidence.git.repository import GitError
from sitemap_ssg.evidence.gone_sources import find_gone_sources
from sitemap_ssg.evidence.sources.search import theme_shingles
from sitemap_ssg.evidence.state import fingerprint_of
from sitemap_ssg.extract import page_text
from sitemap_ssg.extract.files import read_html
from sitemap_ssg.extract.shingles import Shingle
from sitemap_ssg.generators import THEME_PARTS
from sitemap_ssg.jobs.diff.built import BuiltFolder
from sitemap_ssg.jobs.diff.change import SiteChange
from sitemap_ssg.model.fate import Fate
from sitemap_ssg.model.move import GoneSource, Move, PageText
from sitemap_ssg.model.page import Page
from sitemap_ssg.model.page_index import PageIndex
from sitemap_ssg.model.state import State
from sitemap_ssg.policy.moves import Pairing, paths

_ONLY_REDIRECTS = "`sitemap redirects` looks for where they went"


def find_moves(change: SiteChange, *, is_gate: bool = False) -> list[Move]:
    """The moves of the lost URLs that have a sure target, sorted.

    With `is_gate`, as in `diff`, requests to a live site are limited in number and time.
    """
    return _MoveSearch(change, is_gate).moves() if change.lost else []


class _MoveSearch:
    """Pairs lost pages with new pages. It names each page by its path below the base URL."""

    def __init__(self, change: SiteChange, is_gate: bool) -> None:
        self._change, self._build, self._is_gate = change, change.build, is_gate
        self._index = PageIndex(change.build.site)
        self._listed = {self._path(url): page for url, page in self._build.listed_pages().items()}
        self._path_by_position = {
            self._index.position(page.url): path for path, page in self._listed.items()
        }
        lost = (self._path(url) for url in change.lost)
        self._pairing = Pairing(lost, self._listed, self._still_answered())

    def moves(self) -> list[Move]:
        pairing, published = self._pairing, self._change.published
        pairing.by_spelling()
        if pairing.unpaired:
            sources, old = self._gone_sources(), self._old_texts()
            if sources or old:
                new = _texts(self._build, self._listed)
                pairing.by_rename_and_text(sources, old, new, _theme(old) | _theme(new))
        if pairing.unpaired and (state := published.state):
            recorded = {path: record.fingerprint for path, record in state.records.items()}
            pairing.by_fingerprint(recorded, self._fingerprints(state))
        led_to = {self._path(url): self._path(to) for url, to in published.led_to.items()}
        pairing.by_earlier_redirects(led_to)
        by_path = {move.url: move for move in pairing.moves}
        moves = ((url, by_path.get(self._path(url))) for url in self._change.lost)
        return [Move(url, self._index.base + move.to, move.by) for url, move in moves if move]

    def _path(self, url: str) -> str:
        """The URL's path below the base. A URL outside it stays whole, and so matches no page."""
        path = self._index.inside(url)
        return url if path is None else path

    def _as_listed(self, url: str) -> str:
        """The path under which we list the page at `url`, which may be spelled another way."""
        position = self._index.position(url)
        return self._path(url) if position is None else self._path_by_position.get(position, url)

    def _still_answered(self) -> dict[str, str]:
        """By the path of each old page that is not lost: the path at which it is listed now."""
        diff = self._change.diff
        kept = {url: url for url in (*diff.unchanged, *diff.changed)}
        for gone in diff.fates or ():
            if gone.to and gone.fate in (Fate.SERVED, Fate.REDIRECTED):
                kept[gone.url] = gone.to
        # Addresses that were redirects already are left out, since they had no text.
        pages = kept.keys() - self._change.published.unlisted
        return {self._path(url): self._as_listed(kept[url]) for url in sorted(pages)}

    def _gone_sources(self) -> dict[str, GoneSource]:
        change = self._change
        start = change.settings.sources or self._build.site.folder
        tree = work_tree(Path(start).resolve()) if start else None
        if tree is None or change.settings.sources is False:
            return {}
        published = map(self._path, change.published.dates)
        try:
            return find_gone_sources(tree, self._pairing.unpaired, published, self._listed)
        except GitError as error:
            change.log.note(f"git gave no renames ({error})")
            return {}

    def _old_texts(self) -> dict[str, PageText]:
        change = self._change
        if change.earlier:
            # A generator's sitemap may list an old page in another spelling than we would.
            index, pages = PageIndex(change.earlier.site), change.earlier.site.pages
            published = change.published
            of_pages = (*published.dates, *sorted(published.unlisted - published.led_to.keys()))
            places = ((url, index.position(url)) for url in of_pages)
            old = {self._path(url): pages[at] for url, at in places if at is not None}
            return _texts(change.earlier, {path: page for path, page in old.items() if page.path})
        if not urls.is_web(change.old) or change.published.state:
            return {}
        if not self._is_gate:
            return self._live_texts(change.settings.time_limit)
        if len(self._pairing.unpaired) > limits.DIFF_REQUESTS:
            too_many = f"over {limits.DIFF_REQUESTS} pages are lost, so none was fetched"
            change.log.note(f"{too_many}; {_ONLY_REDIRECTS}")
            return {}
        try:
            return self._live_texts(limits.DIFF_SECONDS)
        except SitemapError as error:  # No fate depends on the pages.
            change.log.note(f"the lost pages were not read ({error}); {_ONLY_REDIRECTS}")
            return {}

    def _live_texts(self, time_limit: float) -> dict[str, PageText]:
        from sitemap_ssg.jobs.diff.live import fetch_texts

        change, wanted = self._change, list(self._pairing.unpaired)
        # The new pages are compared as they are built, so the old ones are not rendered either.
        settings = structs.replace(change.settings, time_limit=time_limit, render=False)
        base = self._index.base
        return fetch_texts(str(change.old), base, wanted, settings, change.log, change.progress)

    def _fingerprints(self, state: State) -> dict[str, Collection[str]]:
        """By path, each listed page's fingerprints in every form that the state file may hold."""
        inputs = self._build.inputs
        wanted = structs.replace(
            inputs.wanted, text=False, fingerprint=True, fingerprint_v1=state.version == 1
        )
        pages = {path: page for path, page in self._listed.items() if not page.is_document}
        jobs = [(file, wanted) for file in _files(self._build, pages.values())]
        by_path: dict[str, Collection[str]] = {}
        for path, content in zip(pages, inputs.loader.read(read_html, jobs), strict=True):
            page = structs.replace(pages[path], content=content)
            by_path[path] = {fingerprint_of(page, self._index), *content.fingerprints_v1}
        return by_path


def _files(build: BuiltFolder, pages: Iterable[Page]) -> list[str]:
    return [f"{build.site.folder}/{page.path}" for page in pages]


def _texts(build: BuiltFolder, pages: Mapping[str, Page]) -> dict[str, PageText]:
    jobs = [(file, THEME_PARTS) for file in _files(build, pages.values())]
    return dict(zip(pages, build.inputs.loader.read(page_text.of_built_file, jobs), strict=True))


def _theme(texts: Mapping[str, PageText]) -> set[Shingle]:
    """The text that many pages share. The versions and translations of one page count once."""
    by_name = {paths.name_of(path): text.words for path, text in texts.items()}
    return theme_shingles(list(by_name.values()))
