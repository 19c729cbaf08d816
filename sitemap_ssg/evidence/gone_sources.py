"""The files that lost pages were built from, and what git says became of them."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from sitemap_ssg import limits
from sitemap_ssg.base import paths, urls
from sitemap_ssg.base.log import Log
from sitemap_ssg.evidence.git.branch import Branch, Commit, Version
from sitemap_ssg.evidence.git.renames import find_renames
from sitemap_ssg.evidence.git.repository import Repository
from sitemap_ssg.evidence.sources.propose import Namesakes
from sitemap_ssg.evidence.sources.space import Space, is_whole_html
from sitemap_ssg.extract import page_text, prose
from sitemap_ssg.generators import THEME_PARTS
from sitemap_ssg.model.move import GoneSource
from sitemap_ssg.model.page import Page

# What a source's path may change while its page keeps the address: `.rst`, or `/README.md`.
_ENDING = re.compile(r"((^|/)(_?index|readme))?\.\w+$", re.I)


def find_gone_sources(
    tree: Path, lost: Collection[str], published: Iterable[str], listed: Mapping[str, Page]
) -> dict[str, GoneSource]:
    """The former source of each lost page, by the page's path, where git knows it.

    `published` are the paths of all the old pages, and `listed` has the new pages by their paths.
    Raises `GitError`.
    """
    built_from: dict[str, list[str]] = defaultdict(list)
    on_disk = paths.disk_spelling(str(tree))
    for path, page in listed.items():
        if source := paths.path_in(str(tree), paths.absolute(page.source.file)):
            built_from[on_disk(source)].append(path)
    with Repository(str(tree)) as repository:
        past = _Past(Branch(repository, ()))
        if not past.last_blobs:
            return {}
        guesses = _Guesses(past, published)
        proposed = {path: guesses.files_of(path) for path in lost if "?" not in path}
        now_called = past.later_names({file for files in proposed.values() for file in files})
        sources = {}
        for path, files in proposed.items():
            targets = {
                file: tuple(
                    to for name in now_called[file] for to in built_from.get(on_disk(name), ())
                )
                for file in files
            }
            if (file := guesses.surest(path, targets)) is not None:
                sources[path] = file, targets[file]
        data = past.last_bytes({file for file, _ in sources.values()})
    return {
        path: _gone_source(data[file], file, targets)
        for path, (file, targets) in sources.items()
        if data.get(file, b"").strip()
    }


def _gone_source(data: bytes, file: str, renamed_to: tuple[str, ...]) -> GoneSource:
    text = prose.decoded(data)
    # Whole pages share a theme, so git may take any two for a rename. Only the text is kept.
    if is_whole_html(file, text):
        return GoneSource(page_text.of_html(data, THEME_PARTS))
    return GoneSource(page_text.of_source(text, file), renamed_to)


class _Past:
    """Every source that the branch has had."""

    def __init__(self, branch: Branch) -> None:
        self._branch = branch
        self._added: dict[Commit, list[Version]] = defaultdict(list)
        self._deletions: dict[str, list[Version]] = defaultdict(list)
        """The deletions of each path, the newest first."""
        for version in branch.changes(branch.line, "--diff-filter=AD"):
            if not _is_source(version.path):
                continue
            if version.blob:
                self._added[version.commit].append(version)
            else:
                self._deletions[version.path].append(version)
        rows = branch.repository.run("ls-tree", "-r", "-z", "HEAD").split("\0")
        fields = (row.split("\t", 1) for row in rows if " blob " in row)
        self._committed = {path: about.split()[2] for about, path in fields if _is_source(path)}
        root = self.root = branch.repository.root
        self.present = {
            path for path in self._committed if os.path.lexists(paths.file_in(root, path))
        }
        deleted = {path: versions[0].old_blob for path, versions in self._deletions.items()}
        uncommitted = {
            path: blob for path, blob in self._committed.items() if path not in self.present
        }
        self.last_blobs = uncommitted | {
            path: blob for path, blob in deleted.items() if path not in self._committed
        }
        """The last blob of each path that is gone, starting with the path that went last."""

    def later_names(self, files: Collection[str]) -> dict[str, set[str]]:
        """What each of the gone files is called now, after any number of renames."""
        names: dict[str, set[str]] = {file: set() for file in files}
        # Each file that is being followed, with the deletion of its latest known name.
        pending = [
            (file, self._deletions[file][0]) for file in files if file not in self._committed
        ]
        for _ in range(limits.RENAMES):
            renames = self._renames_in({gone.commit for _, gone in pending})
            followed, pending = pending, []
            for file, gone in followed:
                for name in renames[gone.commit, gone.path]:
                    deletions = self._deletions[name]
                    if later := [old for old in deletions if old.commit.place < gone.commit.place]:
                        pending.append((file, later[-1]))
                    else:
                        names[file].add(name)
        return names

    def _renames_in(self, commits: set[Commit]) -> dict[tuple[Commit, str], list[str]]:
        """The new paths that these commits gave to sources, by the commit and the old path."""
        renames = defaultdict(list)
        if added := {version for commit in commits for version in self._added[commit]}:
            for new, old in find_renames(added, self._branch):
                renames[old.commit, old.path].append(new.path)
        return renames

    def last_bytes(self, files: Collection[str]) -> dict[str, bytes]:
        """The last content of each gone file, except where a partial clone cannot fetch it."""
        clone = self._branch.clone
        clone.fetch(self.last_blobs[file] for file in files)
        known = [file for file in files if self.last_blobs[file] not in clone.missing]
        blobs = self._branch.repository.blobs([self.last_blobs[file] for file in known])
        return {file: data or b"" for file, data in zip(known, blobs, strict=True)}


class _Guesses:
    """Proposes gone files as a lost page's source, by the rules that propose any page's source."""

    def __init__(self, past: _Past, published: Iterable[str]) -> None:
        self._gone = past.last_blobs
        # a.rst may have become a.md, and then a/README.md. Only the last had the page's address.
        latest: dict[str, str] = {}
        for file in (*sorted(past.present), *past.last_blobs):
            latest.setdefault((_ENDING.sub("", file) or "index") + ".md", file)
        space = Space(Path(past.root), latest, Log())
        self._files = {space.file(name): file for name, file in latest.items()}
        self._names = Namesakes(space, map(_as_page, published))

    def files_of(self, path: str) -> list[str]:
        """The file at the page's own path, or else those of its name."""
        page = _as_page(path)
        same = self._names.same_path(page)
        names = [same] if same else self._names.namesakes(page)
        return [self._files[name] for name in names if self._files[name] in self._gone]

    def surest(self, path: str, targets: Mapping[str, tuple[str, ...]]) -> str | None:
        """Which of `files_of(path)` was the source. `targets` has the pages that each became."""
        if self._names.same_path(_as_page(path)):
            return next(iter(targets), None)
        # A post's URL is not its file's path. A new name then changes the last segment alone.
        files = [file for file, pages in targets.items() if _folder(path) in map(_folder, pages)]
        return files[0] if len(files) == 1 else None


def _is_source(path: str) -> bool:
    return path.lower().endswith(prose.SOURCE_SUFFIXES)


def _as_page(path: str) -> Page:
    stem = urls.decoded(urls.styled(path, "bare"))
    return Page("", "", path=f"{stem}.html" if stem else "index.html")


def _folder(path: str) -> str:
    return urls.styled(path, "bare").rpartition("/")[0]
