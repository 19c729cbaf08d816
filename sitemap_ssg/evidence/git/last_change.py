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
    """The change, or a history that says why there is none. None if a newer one dates the page."""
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


class Search:
    """Answers questions about the files of one branch."""

    def __init__(self, branch: Branch, keeps_refused: bool) -> None:
        self._branch, self._keeps_refused = branch, keeps_refused
        self._newest: dict[Page, int] = {}
        """By page: the place of the newest change that is known to date it."""
        self._examined: set[Version] = set()
        self._earlier: dict[Version, Version] = {}
        """Of the examined versions that were renames: what became of the earlier name."""
        self._oldest: dict[bool, int] = defaultdict(int)
        """The place at which the first file was added, of the members' sources and of others."""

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
        """The files to search, without the questions that the work tree answers."""
        by_path: dict[str, list[Question]] = defaultdict(list)
        for question in questions:
            by_path[question.path].append(question)
        with ThreadPoolExecutor() as beside:
            status = beside.submit(self._branch.repository.modified, folders_of(by_path))
            found = self._branch.versions([(0, path) for path in by_path])
            modified = status.result()
        unknown = [path for path, versions in zip(by_path, found, strict=True) if not versions]
        if unknown and (respelled := self._branch.repository.respelled(unknown)):
            for question in questions:
                question.path = respelled.get(question.path, question.path)
            return self._committed(questions)
        files = []
        for (path, asked), versions in zip(by_path.items(), found, strict=True):
            file = _FileSearch(versions, Judge(asked))
            if not versions:
                is_new = not self._branch.line[-1].parents
                obstacle = f"{path} is not committed; commit it" if is_new else _TOO_OLD
                self._give_up(asked, History(obstacle=obstacle))
                continue
            if path in modified:
                obstacle = f"{path} has changes that are not committed; commit them"
                self._give_up(self._edited(file), History(obstacle=obstacle, is_uncommitted=True))
            files.append(self._noted(file))
        return files

    def _noted(self, file: _FileSearch) -> _FileSearch:
        place = file.versions[-1].commit.place
        for is_member in {question.is_member for question in file.judge.waiting}:
            self._oldest[is_member] = max(self._oldest[is_member], place)
        return file

    def _find_joins(self, files: list[_FileSearch]) -> None:
        """A listing is no older than its newest member, so earlier edits need no reading."""
        members = [(file, one) for file in files for one in file.judge.waiting if one.is_member]
        earlier = self._earlier_names({file.versions[-1] for file, _ in members})
        for file, question in members:
            if not (first := file.versions[-1]).old_blob and first not in earlier:
                self._dates_page(question, first)

    def _earlier_names(self, first_versions: set[Version]) -> dict[Version, Version]:
        unknown = {one for one in first_versions - self._examined if not one.old_blob}
        if unknown := {one for one in unknown if one.commit is not self._branch.line[-1]}:
            self._earlier |= find_renames(unknown, self._branch)
            self._examined |= unknown
        return self._earlier

    def _edited(self, file: _FileSearch) -> list[Question]:
        """The questions whose text differs between the work tree and the last commit."""
        last, repository = file.versions[0], self._branch.repository
        new = read_small(next(iter(file.judge.waiting)).origin.file, limits.SOURCE_BYTES)
        [old] = [None] if last.blob in self._branch.clone.missing else repository.blobs([last.blob])
        return list(file.judge.changed_by(Edit.of(new or None, old, last.path, last.path)))

    def _walk(self, files: list[_FileSearch]) -> list[_FileSearch]:
        """Go back through all files in step. Gives those that were followed to their first version.

        Going in step lets git read ahead, and lets a page's newest change end its other searches.
        """
        at_first = []
        while files := [file for file in files if self._goes_on(file)]:
            at_first += [file for file in files if not file.versions[file.passed].old_blob]
            files = [file for file in files if file.versions[file.passed].old_blob]
            versions = [file.versions[file.passed] for file in files]
            for edit, file, version in zip(self._edits(versions), files, versions, strict=True):
                if edit is not None:
                    for question, verdict in file.judge.changed_by(edit).items():
                        self._settle(question, version, verdict)
                for question in file.judge.waiting if self._keeps_refused else ():
                    question.refused.append((version, self._refusal(version, question)))
                file.passed += 1
        return at_first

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
        place = file.versions[file.passed].commit.place
        for question in list(file.judge.waiting):
            if self._newest.get(question.page, place) < place:
                file.judge.drop(question)
        return bool(file.judge.waiting)

    def _edits(self, versions: list[Version]) -> Iterator[Edit | None]:
        """What each version did to its file; None where that cannot count."""
        missing = self._branch.clone.missing
        counts = [one.blob != one.old_blob and not self._branch.is_ignored(one) for one in versions]
        pairs = [(one.blob, one.old_blob) for one in versions]
        is_read = [ok and missing.isdisjoint(pair) for ok, pair in zip(counts, pairs, strict=True)]
        names = [name for ok, pair in zip(is_read, pairs, strict=True) if ok for name in pair]
        blobs = self._branch.repository.blobs(names)
        for version, may_count, can_read in zip(versions, counts, is_read, strict=True):
            new, old = (next(blobs), next(blobs)) if can_read else (None, None)
            yield Edit.of(new, old, version.path, version.old_path) if may_count else None

    def _renamed(self, files: list[_FileSearch]) -> list[_FileSearch]:
        """Settle the files that were truly added, and give the others their earlier versions."""
        first = {file: file.versions[file.passed] for file in files if self._goes_on(file)}
        earlier = self._earlier_names(set(first.values()))
        renamed = {file: earlier[version] for file, version in first.items() if version in earlier}
        for file in first.keys() - renamed.keys():
            for question in list(file.judge.waiting):
                self._settle(question, first[file], "it adds the file")
        starts = [(old.commit.place + 1, old.path) for old in renamed.values()]
        found = self._branch.versions(starts) if starts else []
        for (file, old), versions in zip(renamed.items(), found, strict=True):
            new = first[file]
            move = Version(new.commit, new.path, new.blob, old.path, old.old_blob)
            file.versions, file.passed = [move, *versions], 0
        return list(map(self._noted, renamed))

    def _settle(self, question: Question, version: Version, verdict: str) -> None:
        question.taken = version, verdict
        # The commit that adds an own source may yield to an earlier date of publication.
        if version.old_blob or question.origin.role is not Role.OWN:
            self._dates_page(question, version)

    def _dates_page(self, question: Question, version: Version) -> None:
        if not question.has_copies:
            page, place = question.page, version.commit.place
            self._newest[page] = min(place, self._newest.get(page, place))

    def _change(self, question: Question, version: Version) -> Change | History:
        commit = version.commit
        if self._branch.is_cut_off(commit) or not commit.arrived:
            return History(obstacle=SHALLOW if self._branch.repository.is_shallow else _TOO_OLD)
        return Change(
            *commit.times,
            commit=commit.name,
            name=question.path,
            origin=question.origin,
            only_adds=not version.old_blob,
            is_import=commit.place == self._oldest[question.is_member],
        )

    def _give_up(self, questions: Iterable[Question], reason: History) -> None:
        for question in questions:
            question.answer = reason
