"""For many files of one repository at once: the last commit that changed what pages show."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from msgspec import Struct, field

from sitemap_ssg import limits
from sitemap_ssg.disk.files import read_small
from sitemap_ssg.evidence.edits import Edit, Judge, Use
from sitemap_ssg.evidence.git.branch import Branch, Version, folders_of
from sitemap_ssg.evidence.git.renames import find_renames
from sitemap_ssg.model.history import SHALLOW, Change, History, Role
from sitemap_ssg.model.page import Page

_TOO_OLD = "its last change is past our limits; a lastmod in its source would date it"


class Question(Use, eq=False):
    """When did the text that a page takes from one file last change?"""

    path: str = ""
    """The file's path in its repository."""
    has_copies: bool = False
    """Another file may be the true one, so this answer alone settles nothing."""
    answer: Change | History | None = None
    """The change, or a history that says why there is none.

    It stays None if a newer change of another file dates the page.
    """
    taken: tuple[Version, str] | None = None
    """The version that made the change, with the reason why it counts."""
    refused: list[tuple[Version, str]] = field(default_factory=list)
    """The newer versions, each with the reason why it does not count."""

    @property
    def is_member(self) -> bool:
        """Whether the file is the source of a page that this one lists."""
        return self.origin.role is Role.MEMBER

    def trail(self) -> Iterator[str]:
        """The file and each of its commits that was considered, for people to read."""
        yield f"{self.path}: {self.origin.role.value}, as {self.origin.why}"
        for version, reason in self.refused:
            yield f"  refused {version.commit}: {reason}"
        if isinstance(self.answer, History):
            yield f"  {self.answer.obstacle}"
        elif self.taken:
            yield f"  took {self.taken[0].commit}: {self.taken[1]}"
        else:
            yield "  the rest is older than another change"


class _FileSearch(Struct, eq=False):
    """The search through one file's versions, newest first."""

    versions: list[Version]
    judge: Judge[Question]
    passed: int = 0
    """How many of the versions have been judged."""

    @property
    def current(self) -> Version:
        """The newest version that has not been judged."""
        return self.versions[self.passed]


class Search:
    """Answers questions about the files of one branch."""

    def __init__(self, branch: Branch, keeps_refused: bool) -> None:
        self._branch, self._keeps_refused = branch, keeps_refused
        self._newest: dict[Page, int] = {}
        """By page: the place of the newest change that is known to date it."""
        self._examined: set[Version] = set()
        """The versions that add a file, and have been tested for being a rename."""
        self._earlier: dict[Version, Version] = {}
        """For each of those that is a rename, what its commit did to the file's earlier name."""
        self._oldest_member = self._oldest_other = 0
        """The places at which the first member's source, and the first other file, were added."""

    def answer(self, questions: Sequence[Question]) -> None:
        """Set the answer of each question."""
        files = self._committed(questions)
        self._find_joins(files)
        # Renames are looked for only where a search ends at the commit that seems to add its file.
        for _ in range(limits.RENAMES + 1):
            files = self._renamed(self._walk(files))
        for question in questions:
            if question.taken:
                question.answer = self._change(question, question.taken[0])
        for file in files:
            self._give_up(file.judge.waiting, History(obstacle=_TOO_OLD))

    def _committed(self, questions: Sequence[Question]) -> list[_FileSearch]:
        """A search for each committed file. Questions about uncommitted text are answered here."""
        by_path: dict[str, list[Question]] = defaultdict(list)
        for question in questions:
            by_path[question.path].append(question)
        with ThreadPoolExecutor() as beside:
            status = beside.submit(self._branch.repository.modified, folders_of(by_path))
            histories = self._branch.versions([(0, path) for path in by_path])
            modified = status.result()
        unknown = [path for path, versions in zip(by_path, histories, strict=True) if not versions]
        # git may track such a file in another letter case or Unicode form. If so, start again.
        if unknown and (respelled := self._branch.repository.respelled(unknown)):
            for question in questions:
                question.path = respelled.get(question.path, question.path)
            return self._committed(questions)
        files = []
        for (path, asked), versions in zip(by_path.items(), histories, strict=True):
            file = _FileSearch(versions, Judge(asked))
            if not versions:
                is_new = not self._branch.line[-1].parents
                obstacle = f"{path} is not committed; commit it" if is_new else _TOO_OLD
                self._give_up(asked, History(obstacle=obstacle))
                continue
            if path in modified:
                obstacle = f"{path} has changes that are not committed; commit them"
                self._give_up(self._edited(file), History(obstacle=obstacle, is_uncommitted=True))
            self._note_addition(file)
            files.append(file)
        return files

    def _note_addition(self, file: _FileSearch) -> None:
        """Keep track of the oldest commits that add files, since those may import an older site."""
        place = file.versions[-1].commit.place
        for question in file.judge.waiting:
            if question.is_member:
                self._oldest_member = max(self._oldest_member, place)
            else:
                self._oldest_other = max(self._oldest_other, place)

    def _find_joins(self, files: list[_FileSearch]) -> None:
        """Note when each listing's newest member was added, so that no older edit is read."""
        members = [
            (question, file.versions[-1])
            for file in files
            for question in file.judge.waiting
            if question.is_member
        ]
        earlier = self._earlier_names({first for _, first in members})
        for question, first in members:
            if not first.old_blob and first not in earlier:
                self._note_change(question, first)

    def _earlier_names(self, first_versions: set[Version]) -> dict[Version, Version]:
        """All the renames that are known once these versions have been examined too."""
        additions = {
            version
            for version in first_versions - self._examined
            if not version.old_blob and version.commit is not self._branch.line[-1]
        }
        if additions:
            self._earlier |= find_renames(additions, self._branch)
            self._examined |= additions
        return self._earlier

    def _edited(self, file: _FileSearch) -> list[Question]:
        """The questions whose text differs between the work tree and the last commit."""
        last, repository = file.versions[0], self._branch.repository
        new = read_small(next(iter(file.judge.waiting)).origin.file, limits.SOURCE_BYTES)
        [old] = [None] if last.blob in self._branch.clone.missing else repository.blobs([last.blob])
        return list(file.judge.changed_by(Edit.of(new or None, old, last.path, last.path)))

    def _walk(self, files: list[_FileSearch]) -> list[_FileSearch]:
        """Go back through all files in step. Return the searches that reach their file's addition.

        Going in step lets git read ahead, and lets a page's newest change end its other searches.
        """
        at_addition = []
        while files := [file for file in files if self._goes_on(file)]:
            at_addition += [file for file in files if not file.current.old_blob]
            files = [file for file in files if file.current.old_blob]
            versions = [file.current for file in files]
            for edit, file, version in zip(self._edits(versions), files, versions, strict=True):
                if edit is not None:
                    for question, verdict in file.judge.changed_by(edit).items():
                        self._settle(question, version, verdict)
                if self._keeps_refused:
                    for question in file.judge.waiting:
                        question.refused.append((version, self._refusal(version, question)))
                file.passed += 1
        return at_addition

    def _refusal(self, version: Version, question: Question) -> str:
        if version.blob == version.old_blob:
            return f"it only moves the file, or changes its mode (it was {version.old_path})"
        if self._branch.is_ignored(version):
            return "it is an ignored commit"
        is_whole = question.origin.role in (Role.OWN, Role.INCLUDED)
        return "both versions read the same" if is_whole else "the page shows none of its changes"

    def _goes_on(self, file: _FileSearch) -> bool:
        """Drop the questions whose pages are dated by a newer change. Tell whether any is left."""
        if file.passed == len(file.versions):
            self._give_up(file.judge.waiting, History(obstacle=_TOO_OLD))
            return False
        place = file.current.commit.place
        for question in list(file.judge.waiting):
            if self._newest.get(question.page, place) < place:
                file.judge.drop(question)
        return bool(file.judge.waiting)

    def _edits(self, versions: list[Version]) -> Iterator[Edit | None]:
        """The edit that made each version, or None if it is ignored or changed no byte."""
        missing = self._branch.clone.missing
        to_judge = {
            version
            for version in versions
            if version.blob != version.old_blob and not self._branch.is_ignored(version)
        }
        to_read = {
            version: (version.blob, version.old_blob)
            for version in to_judge
            if version.blob not in missing and version.old_blob not in missing
        }
        names = [name for version in versions for name in to_read.get(version, ())]
        blobs = self._branch.repository.blobs(names)
        for version in versions:
            new, old = (next(blobs), next(blobs)) if version in to_read else (None, None)
            yield Edit.of(new, old, version.path, version.old_path) if version in to_judge else None

    def _renamed(self, files: list[_FileSearch]) -> list[_FileSearch]:
        """Settle the files that were truly added. Return the others, with their older versions."""
        first = {file: file.current for file in files if self._goes_on(file)}
        earlier = self._earlier_names(set(first.values()))
        renamed = {file: earlier[version] for file, version in first.items() if version in earlier}
        for file in first.keys() - renamed.keys():
            for question in list(file.judge.waiting):
                self._settle(question, first[file], "it adds the file")
        starts = [(old.commit.place + 1, old.path) for old in renamed.values()]
        histories = self._branch.versions(starts) if starts else []
        for (file, old), versions in zip(renamed.items(), histories, strict=True):
            new = first[file]
            move = Version(new.commit, new.path, new.blob, old.path, old.old_blob)
            file.versions, file.passed = [move, *versions], 0
            self._note_addition(file)
        return list(renamed)

    def _settle(self, question: Question, version: Version, verdict: str) -> None:
        question.taken = version, verdict
        # An earlier date of publication may replace that of the commit which adds an own source.
        # So the search in the page's other files must go on past that commit.
        if version.old_blob or question.origin.role is not Role.OWN:
            self._note_change(question, version)

    def _note_change(self, question: Question, version: Version) -> None:
        """Record that a page is no older than a version, unless a copy may be the true file."""
        if not question.has_copies:
            page, place = question.page, version.commit.place
            self._newest[page] = min(place, self._newest.get(page, place))

    def _change(self, question: Question, version: Version) -> Change | History:
        """The answer for a version that counts: its change, or why its date cannot be trusted."""
        commit = version.commit
        if self._branch.is_cut_off(commit) or not commit.arrived:
            return History(obstacle=SHALLOW if self._branch.repository.is_shallow else _TOO_OLD)
        oldest = self._oldest_member if question.is_member else self._oldest_other
        return Change(
            *commit.times,
            commit=commit.name,
            name=question.path,
            origin=question.origin,
            only_adds=not version.old_blob,
            is_import=commit.place == oldest,
        )

    def _give_up(self, questions: Iterable[Question], reason: History) -> None:
        for question in questions:
            question.answer = reason
