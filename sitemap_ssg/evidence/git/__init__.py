"""The last commit that changed the text which each page takes from each of its files.

`evidence/sources` has found the files. For each pair of a page and a file there is a `Question`,
and the questions about one repository are answered together:

1. List the commits of the branch along first parents, and each file's versions (`branch.py`).
2. Give no date to a page whose text has changes that are not committed (`last_change.py`).
3. Go back through the versions of all files in step, until `evidence/edits` says that an edit
   counts. A page's newest change also ends the search in its other files (`last_change.py`).
4. Where a search reaches the commit that added its file, look for an earlier name, and repeat
   step 3 under that name (`renames.py`).
5. Put the answers into each page's `History`. `policy/dating` then chooses the date.

`repository.py` runs git, and `partial_clone.py` fetches the old versions that a clone lacks.
"""

import os
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import structs

from sitemap_ssg.base import paths
from sitemap_ssg.disk.files import work_tree
from sitemap_ssg.inputs import Inputs
from sitemap_ssg.model.history import Change, History, Origin
from sitemap_ssg.model.page import Page
from sitemap_ssg.model.site import Site

if TYPE_CHECKING:
    from sitemap_ssg.evidence.git.last_change import Question

_NOT_IN_GIT = History(obstacle="its source is in no git repository; a state file would date it")


def add(site: Site, inputs: Inputs) -> None:
    """Give each page that has been traced to its files the last change of each."""
    if not (inputs.settings.lastmod and any(page.history.origins for page in site.pages)):
        return
    from sitemap_ssg.evidence.git.last_change import Question

    @cache
    def place_of(folder: str) -> tuple[str, Path | None]:
        """A folder's real path and its nearest work tree, which may be a submodule."""
        parent, name = os.path.split(folder)
        if name in ("", ".", "..") or os.path.islink(folder) or os.path.exists(f"{folder}/.git"):
            return os.path.realpath(folder), work_tree(Path(folder).resolve())
        real_parent, tree = place_of(parent)
        return os.path.join(real_parent, name), tree

    @cache
    def in_repository(file: str) -> tuple[Path | None, str]:
        """A file's work tree and its path in there, or else None and the file's real path."""
        folder, name = os.path.split(os.path.realpath(file) if os.path.islink(file) else file)
        folder, tree = place_of(folder)
        file = paths.file_in(folder, name)
        path = paths.path_in(str(tree), file) if tree else None
        return tree, path or file

    by_tree: dict[Path | None, list[Question]] = defaultdict(list)

    def ask(page: Page, origin: Origin, has_copies: bool) -> Question:
        tree, path = in_repository(origin.file)
        question = Question(page, origin, path, has_copies, answer=None if tree else _NOT_IN_GIT)
        by_tree[tree].append(question)
        return question

    asked = [
        [[ask(page, origin, len(group) > 1) for origin in group] for group in page.history.origins]
        for page in site.pages
    ]
    for tree, questions in by_tree.items():
        if tree:
            _answer(questions, tree, inputs)
    for page, groups in zip(site.pages, asked, strict=True):
        if groups:
            page.history = _history(page, groups, inputs)


def _answer(questions: list["Question"], tree: Path, inputs: Inputs) -> None:
    from sitemap_ssg.evidence.git.branch import Branch
    from sitemap_ssg.evidence.git.failure import report_failure
    from sitemap_ssg.evidence.git.last_change import Search
    from sitemap_ssg.evidence.git.repository import GitError, Repository

    try:
        with Repository(str(tree)) as repository:
            branch = Branch(repository, inputs.settings.ignore_commits)
            Search(branch, inputs.settings.explain_dates).answer(questions)
    except GitError as error:
        obstacle = History(obstacle=report_failure(error, tree, inputs))
        for question in questions:
            question.answer = obstacle
        return
    if branch.clone.has_failed:
        inputs.log.note(
            "the remote of this partial clone gave no old versions, so every change of a file "
            "dates its page; for exact dates, clone without --filter"
        )


def _history(page: Page, groups: list[list["Question"]], inputs: Inputs) -> History:
    """A page's history with its answers. If any file has an obstacle, the page has no changes."""
    history = page.history
    if inputs.settings.explain_dates:
        lines = (line for group in groups for question in group for line in question.trail())
        history = structs.replace(history, trail=(*history.trail, *lines))
    answers = [[question.answer for question in group] for group in groups]
    if obstacles := [
        answer for group in answers for answer in group if isinstance(answer, History)
    ]:
        worst = max(obstacles, key=lambda obstacle: obstacle.is_uncommitted)
        return structs.replace(worst, origins=history.origins, trail=history.trail)
    changes = (tuple(answer for answer in group if isinstance(answer, Change)) for group in answers)
    return structs.replace(history, changes=tuple(filter(None, changes)))
