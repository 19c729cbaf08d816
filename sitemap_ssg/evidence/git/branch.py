"""The branch that is checked out, as the line of its first parents.

On that line a merge is one commit, which makes all the changes that it brings.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import UTC, datetime, timedelta, timezone
from functools import cached_property
from itertools import takewhile
from operator import attrgetter
from pathlib import Path

from msgspec import Struct

from sitemap_ssg import limits
from sitemap_ssg.evidence.git.partial_clone import PartialClone
from sitemap_ssg.evidence.git.repository import Repository

# A commit as `_commits` has git print it, with its name, tree, author's time and zone, committer's
# time and parents: `a1b2 c3d4|1700000000 +0100|1700000060|e5f6 a7b8`.
_ROW = re.compile(r"^(\w+) (\w+)\|(\d*) ?(\S*)\|(\d*)\|(.*)", re.M)
# A zone that can exist, such as `+0530`.
_ZONE = re.compile(r"([+-])(0\d|1[0-4])([0-5]\d)")
_LAST_SECOND = 2**37  # In the year 6325. A much later time would not fit into a `datetime`.
_SUBMODULE = "160000"  # The file mode by which git marks a submodule.
_IGNORED_IN = ".git-blame-ignore-revs"
# git tries each folder on each file, and a command line has a limit. No result depends on this.
_MOST_FOLDERS = 50


class Commit(Struct, eq=False, dict=True):
    """One commit. Its times are in seconds, and 0 where git cannot read them."""

    name: str
    tree: str
    authored: int
    zone: str
    committed: int
    parents: list[str]
    place: int = 0
    """Its index in `Branch.line`. The newest commit has 0, so a smaller place is newer."""
    arrived: int = 0
    """When it reached the branch, as nearly as git can tell."""
    merged: list["Commit"] = []
    """The commits that it brought from other branches."""

    @cached_property
    def times(self) -> tuple[datetime, datetime, datetime]:
        """When it arrived, when the first of its changes was written, and when it landed."""
        zone = UTC  # Some imports have a zone that cannot be, such as +051800.
        if match := _ZONE.fullmatch(self.zone):
            sign, hours, minutes = match.groups()
            offset = timedelta(hours=int(hours), minutes=int(minutes))
            zone = timezone(-offset if sign == "-" else offset)
        first = min(commit.authored for commit in (self, *self.merged))
        arrived, written, landed = (
            datetime.fromtimestamp(min(seconds, _LAST_SECOND), zone)
            for seconds in (self.arrived, first, max(self.arrived, self.committed))
        )
        return arrived, written, landed

    def __str__(self) -> str:
        return f"{self.name[:10]} {self.times[0].date()}"


class Version(Struct, eq=False):
    """What one commit made of a file. A blob is git's name for a file's bytes."""

    commit: Commit
    path: str
    blob: str
    """Empty if the commit deleted the file."""
    old_path: str
    old_blob: str
    """Empty if the commit added the file."""


class Branch:
    """The history of one repository. `ignored` are the names of commits, perhaps cut short."""

    def __init__(self, repository: Repository, ignored: Iterable[str]) -> None:
        self.repository, self.clone = repository, PartialClone(repository)
        self._ignored = (*ignored, *_ignored_in_blame(repository.root))
        self._only_ignored: dict[Commit, set[str]] = {}
        self.line = _first_parents(_commits(repository))
        """The commit that is checked out, then its first parent, and so on."""
        self.clone.fetch(commit.tree for commit in self.line)

    def is_cut_off(self, commit: Commit) -> bool:
        """Whether what came before a commit is not in the clone, or is past our limit."""
        return commit is self.line[-1] and (bool(commit.parents) or self.repository.is_shallow)

    def versions(self, starts: Collection[tuple[int, str]]) -> list[list[Version]]:
        """For each place and path, the file's versions from that place back to its addition."""
        commits = self.line[min(place for place, _ in starts) :]
        by_path: dict[str, list[Version]] = defaultdict(list)
        for version in self.changes(commits, "--", *folders_of({path for _, path in starts})):
            by_path[version.path].append(version)
        histories = [_since_added(by_path[path], place) for place, path in starts]
        self.clone.fetch(version.blob for versions in histories for version in versions)
        return histories

    def changes(self, commits: Iterable[Commit], *options: str) -> list[Version]:
        """The files in which each commit differs from its first parent. `options` go to git."""
        by_name = {commit.name: commit for commit in commits}
        pairs = (" ".join([commit.name, *commit.parents[:1]]) for commit in by_name.values())
        flags = "--stdin", "-r", "-z", "--root", "--no-renames", "--no-abbrev"
        fields = iter(self.repository.run("diff-tree", *flags, *options, lines=pairs).split("\0"))
        versions = []
        # git prints a commit's name, then two fields for each file: `:modes blobs status`, path.
        for field in filter(None, fields):
            if not field.startswith(":"):
                commit = by_name[field]
                continue
            old_mode, mode, old_blob, blob, status = field[1:].split()
            path = next(fields)
            if _SUBMODULE not in (old_mode, mode):
                blob = "" if status == "D" else blob
                old_blob = "" if status == "A" else old_blob
                versions.append(Version(commit, path, blob, path, old_blob))
        return versions

    def is_ignored(self, version: Version) -> bool:
        """Whether a version's commit is ignored, or merges only ignored changes of its file."""
        commit = version.commit
        if commit not in self._only_ignored:
            self._only_ignored[commit] = self._paths_of_ignored(commit.merged)
        return commit.name.startswith(self._ignored) or version.path in self._only_ignored[commit]

    def _paths_of_ignored(self, commits: list[Commit]) -> set[str]:
        """The files that, among these commits, only the ignored commits change."""
        if not any(commit.name.startswith(self._ignored) for commit in commits):
            return set()
        self.clone.fetch(commit.tree for commit in commits)
        by_ignored, by_others = set[str](), set[str]()
        for version in self.changes(commit for commit in commits if len(commit.parents) < 2):
            is_ignored = version.commit.name.startswith(self._ignored)
            (by_ignored if is_ignored else by_others).add(version.path)
        return by_ignored - by_others


def folders_of(paths: Collection[str]) -> list[str]:
    """A few folders that hold these files, so that git need not look at the rest."""
    folders = {posixpath.dirname(path) or path for path in paths}
    for depth in (2, 1):
        if len(folders) > _MOST_FOLDERS:
            folders = {"/".join(folder.split("/")[:depth]) for folder in folders}
    return sorted(folders) if len(folders) <= _MOST_FOLDERS else ["."]


def _commits(repository: Repository) -> dict[str, Commit]:
    """The commits of the history by name, starting with the commit that is checked out."""
    flags = "--format=%H %T|%ad|%ct|%P", "--date=raw", "--encoding=UTF-8"
    output = repository.run("rev-list", f"-n{limits.HISTORY_COMMITS}", *flags, "HEAD", "--")
    return {
        name: Commit(name, tree, int(authored or 0), zone, int(committed or 0), parents.split())
        for name, tree, authored, zone, committed, parents in _ROW.findall(output)
    }


def _first_parents(commits: dict[str, Commit]) -> list[Commit]:
    """The line, newest first, with each commit's place, arrival and merged commits set."""
    line = [commits.pop(next(iter(commits)))]
    while line[-1].parents and line[-1].parents[0] in commits:
        line.append(commits.pop(line[-1].parents[0]))
    latest = 0
    for place, commit in reversed(list(enumerate(line))):
        # A rebased commit is newer than those before it, whenever it was written. Its committer's
        # time alone will not do, since rewriting a history sets that anew for every commit.
        commit.place, latest = place, max(latest, commit.authored)
        commit.arrived = max(commit.authored, min(latest, commit.committed))
        pending = commit.parents[1:]
        while pending:
            if merged := commits.pop(pending.pop(), None):
                commit.merged.append(merged)
                pending += merged.parents
    return line


def _since_added(versions: list[Version], place: int) -> list[Version]:
    """A path's versions from a place backwards, without those of an earlier, deleted file."""
    older = (version for version in versions if version.commit.place >= place)
    return list(takewhile(attrgetter("blob"), older))


def _ignored_in_blame(root: str) -> list[str]:
    file = Path(root, _IGNORED_IN)
    text = file.read_bytes().decode("utf-8-sig", errors="replace") if file.is_file() else ""
    # A commit's name at the start of a line: `a1b2c3d` in `a1b2c3d # Reformat`.
    return re.findall(r"(?:^|\r)[ \t]*([0-9a-f]{7,64})\b", text.lower(), re.M)
