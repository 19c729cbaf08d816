"""The versions that each file has gone through, by one walk over the commits for all files.

As in `git blame`, a file is followed into whichever parent of a merge it came from, so an edit
that a merge discarded is not among its versions.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from datetime import UTC, datetime, timedelta, timezone

from msgspec import Struct

from sitemap_ssg import limits
from sitemap_ssg.evidence.git.repository import Repository

_ZONE = re.compile(r"([+-])(0\d|1[0-4])([0-5]\d)")
_MOST_FOLDERS = 50


class Commit(Struct, frozen=True, gc=False):
    """One commit."""

    name: str
    tree: str
    seconds: int
    zone: str
    parents: tuple[str, ...]

    @property
    def date(self) -> datetime:
        """When its author made it. Some imports have a zone that cannot be, such as +051800."""
        zone = UTC
        if found := _ZONE.fullmatch(self.zone):
            offset = timedelta(hours=int(found[2]), minutes=int(found[3]))
            zone = timezone(-offset if found[1] == "-" else offset)
        return datetime.fromtimestamp(min(self.seconds, 2**37), zone)


class Version(Struct, eq=False):
    """A file as one commit left it."""

    commit: Commit
    path: str
    blob: str
    parents: list["Version"] = []
    """The versions that the commit started from. There are none if it added the file."""
    is_cut_off: bool = False
    """What came before is not in the clone, or is past our limit."""


class Edit(Struct, frozen=True, gc=False):
    """What a commit did to a file."""

    status: str
    old_blob: str
    new_blob: str


Waiting = dict[str, list[list[Version]]]
"""By path: the lists to which the next version that the walk finds of that file belongs."""


class Lineages:
    """The history of one repository."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        format = "--format=%H %T %ad %P", "--date=raw"
        listed = repository.run(
            "rev-list", "--topo-order", f"-n{limits.HISTORY_COMMITS}", *format, "HEAD", "--"
        )
        rows = (line.split() for line in listed.splitlines() if not line.startswith("commit "))
        self._commits = {row[0]: _commit(row) for row in rows}
        repository.fetch_missing(commit.tree for commit in self._commits.values())

    def of(self, paths: Collection[str]) -> dict[str, Version]:
        """The newest version of each of these files that the last commit has."""
        found: dict[str, list[Version]] = {path: [] for path in paths}
        self.follow((next(iter(self._commits)), path, found[path]) for path in paths)
        return {path: versions[0] for path, versions in found.items() if versions}

    def follow(self, starts: Iterable[tuple[str, str, list[Version]]]) -> None:
        """Given a commit, a path and a list: add to the list the file's version in that commit."""
        pending: dict[str, Waiting] = defaultdict(dict)
        for name, path, versions in starts:
            pending[name].setdefault(path, []).append(versions)
        folders = folders_of({path for waiting in pending.values() for path in waiting})
        edits = self.edits(self._ancestors(pending), "--", *folders)
        blobs = []
        for commit in self._commits.values():
            waiting = pending.pop(commit.name, None)
            if waiting is None:
                continue
            is_whole = self._has_parents(commit)
            for path, edit in edits.get(commit.name, {}).items():
                if (lists := waiting.pop(path, None)) is None or edit.status == "D":
                    continue
                version = Version(commit, path, edit.new_blob, is_cut_off=not is_whole)
                blobs.append(edit.new_blob)
                for versions in lists:
                    versions.append(version)
                for parent in commit.parents[1:] if edit.status == "A" else commit.parents:
                    pending[parent].setdefault(path, []).append(version.parents)
            if commit.parents:
                pending[commit.parents[0]] = _joined(waiting, pending[commit.parents[0]])
        self._repository.fetch_missing(blobs)

    def edits(self, commits: Iterable[Commit], *options: str) -> dict[str, dict[str, Edit]]:
        """By commit and path: how each commit differs from its first parent."""
        pairs = (" ".join([commit.name, *commit.parents[:1]]) for commit in commits)
        flags = "--stdin", "-r", "-z", "--root", "--no-renames", "--no-abbrev"
        fields = iter(self._repository.run("diff-tree", *flags, *options, lines=pairs).split("\0"))
        found: dict[str, dict[str, Edit]] = {}
        for field in fields:
            if not field.startswith(":"):
                edits = found[field] = {}
            elif "160000" not in (row := field[1:].split())[:2]:  # A submodule is no file.
                edits[next(fields)] = Edit(row[4], row[2], row[3])
            else:
                next(fields)
        return found

    def _ancestors(self, starts: Iterable[str]) -> Iterator[Commit]:
        reached = set(starts)
        for commit in self._commits.values():
            if commit.name in reached:
                reached.update(commit.parents)
                yield commit

    def _has_parents(self, commit: Commit) -> bool:
        """Whether a commit's parents are known. A shallow clone hides that there were any."""
        if not commit.parents:
            return not self._repository.is_shallow
        return all(parent in self._commits for parent in commit.parents)


def folders_of(paths: Collection[str]) -> list[str]:
    """A few folders that hold these files, so that git need not look at the rest."""
    folders = {posixpath.dirname(path) or path for path in paths}
    if len(folders) > _MOST_FOLDERS:
        folders = {"/".join(folder.split("/")[:2]) for folder in folders}
    if len(folders) > _MOST_FOLDERS:
        folders = {folder.partition("/")[0] for folder in folders}
    return sorted(folders) if len(folders) <= _MOST_FOLDERS else ["."]


def _commit(row: list[str]) -> Commit:
    if len(row) < 4 or not row[2].isdigit():  # git prints nothing for a date that it cannot read.
        return Commit(row[0], row[1], 0, "", tuple(row[2:]))
    return Commit(row[0], row[1], int(row[2]), row[3], tuple(row[4:]))


def _joined(one: Waiting, other: Waiting) -> Waiting:
    """Most files pass a commit untouched, so the larger group is handed on and never copied."""
    smaller, larger = sorted((one, other), key=len)
    for path, lists in smaller.items():
        larger.setdefault(path, []).extend(lists)
    return larger
