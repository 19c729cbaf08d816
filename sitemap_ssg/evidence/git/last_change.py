"""For many files of one repository at once: the last commit that changed their text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from operator import attrgetter
from pathlib import Path

from msgspec import Struct

from sitemap_ssg import limits
from sitemap_ssg.errors import file_errors
from sitemap_ssg.evidence.git.lineage import Lineages, Version, folders_of
from sitemap_ssg.evidence.git.renames import follow_renames
from sitemap_ssg.evidence.git.repository import Repository
from sitemap_ssg.evidence.git.text_change import test_for
from sitemap_ssg.model.history import Change, History, Origin
from sitemap_ssg.model.page import Page

SHALLOW = History(
    obstacle="this is a shallow clone, so git cannot date every page; fetch the whole history "
    "(fetch-depth: 0 on GitHub, GIT_DEPTH: 0 on GitLab), or keep a state file"
)
_TOO_OLD = History(
    obstacle="its last change is past our limits; a lastmod in its source would date it"
)
_IGNORED_IN = ".git-blame-ignore-revs"


class Question(Struct, eq=False):
    """When did the text that `page` takes from one file last change?"""

    page: Page
    origin: Origin
    path: str
    """The file's path in its repository."""
    answer: Change | History = History()
    """The change, or a history that says why there is none."""


Search = tuple[Question, list[Version]]
"""A question, and the versions from which to look back."""


def answer(questions: Sequence[Question], repository: Repository, ignored: Iterable[str]) -> None:
    """Set the answer of each question. `ignored` are the names of commits, perhaps cut short."""
    paths = {question.path for question in questions}
    with ThreadPoolExecutor() as beside:
        edited = beside.submit(repository.modified, folders_of(paths))
        lineages = Lineages(repository)
        newest, modified = lineages.of(paths), edited.result()
    skipped = (*ignored, *_ignored_in_blame(repository.root))
    searches = []
    # Questions about one file come together, so that its versions are read once.
    for question in sorted(questions, key=lambda question: question.path):
        version = newest.get(question.path)
        if version is None:
            question.answer = History(obstacle=f"{question.path} is not committed; commit it")
        elif question.path in modified and _is_edited(question, version, repository):
            obstacle = f"{question.path} has changes that are not committed; commit them"
            question.answer = History(obstacle=obstacle, is_uncommitted=True)
        else:
            searches.append((question, [version]))
    # Renames are looked for only where a search ends at the commit that seems to add its file.
    examined: set[Version] = set()
    for _ in range(limits.RENAMES + 1):
        searches = [
            (question, _search(question, ends, repository, skipped))
            for question, ends in _reading_ahead(searches, repository)
        ]
        added = {one for _, ends in searches for one in ends if _may_be_renamed(one)} - examined
        for question, ends in searches:
            question.answer = (
                _settled(question, ends, repository) if added.isdisjoint(ends) else _TOO_OLD
            )
        searches = [(question, ends) for question, ends in searches if not added.isdisjoint(ends)]
        if not searches:
            return
        follow_renames(added, lineages, repository)
        examined |= added


def _reading_ahead(searches: list[Search], repository: Repository) -> Iterator[Search]:
    for place, search in enumerate(searches):
        coming = (one for _, starts in searches[place + 1 : place + 2] for one in starts)
        for version in filter(attrgetter("parents"), coming):
            repository.offer(version.blob, version.path)
            repository.expect(one.blob for one in (version, *version.parents))
        yield search


def _may_be_renamed(version: Version) -> bool:
    return not version.parents and not version.is_cut_off and bool(version.commit.parents)


def _search(
    question: Question, starts: list[Version], repository: Repository, skipped: tuple[str, ...]
) -> list[Version]:
    """On each line back from `starts`: the first version that changed the text, else the last."""
    changes = test_for(question.origin, question.page)
    pending, seen, ends = list(starts), set(starts), []
    while pending:
        version = pending.pop()
        same = [parent for parent in version.parents if parent.blob == version.blob]
        if version.is_cut_off or not version.parents:
            ends.append(version)
        elif (
            same
            or version.commit.name.startswith(skipped)
            or not changes(
                repository.blob(version.blob),
                [repository.blob(one.blob) for one in version.parents],
            )
        ):
            earlier = [one for one in same[:1] or version.parents if one not in seen]
            pending += earlier
            seen.update(earlier)
        else:
            ends.append(version)
    return ends


def _settled(question: Question, ends: list[Version], repository: Repository) -> Change | History:
    last = max(ends, key=lambda version: (version.commit.seconds, version.commit.name))
    if last.is_cut_off or not last.commit.seconds:
        return SHALLOW if repository.is_shallow else _TOO_OLD
    commit = last.commit
    return Change(commit.date, commit.name, question.path, question.origin.file, not last.parents)


def _is_edited(question: Question, version: Version, repository: Repository) -> bool:
    file = Path(repository.root, question.path)
    with file_errors("read", file):
        data = file.read_bytes()
    return test_for(question.origin, question.page)(data, [repository.blob(version.blob)])


def _ignored_in_blame(root: str) -> list[str]:
    file = Path(root, _IGNORED_IN)
    text = file.read_bytes().decode("utf-8-sig", errors="replace") if file.is_file() else ""
    return re.findall(r"(?:^|\r)[ \t]*([0-9a-f]{7,64})\b", text.lower(), re.M)
