"""The last commit that changed the text which each page takes from each of its files."""

import os
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import structs

from sitemap_ssg.disk.files import work_tree
from sitemap_ssg.evidence.inputs import Inputs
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
    from sitemap_ssg.evidence.git.last_change import SHALLOW, Question, answer
    from sitemap_ssg.evidence.git.repository import GitError, Repository

    @cache
    def place_of(folder: str) -> tuple[str, Path | None]:
        """Its real path, and the nearest work tree, so that a submodule answers for its files."""
        parent, name = os.path.split(folder)
        if name in ("", ".", "..") or os.path.islink(folder) or os.path.exists(f"{folder}/.git"):
            return os.path.realpath(folder), work_tree(Path(folder).resolve())
        real_parent, tree = place_of(parent)
        return os.path.join(real_parent, name), tree

    by_tree: dict[Path | None, list[Question]] = defaultdict(list)

    def ask(page: Page, origin: Origin) -> Question:
        folder, name = os.path.split(
            os.path.realpath(origin.file) if os.path.islink(origin.file) else origin.file
        )
        folder, tree = place_of(folder)
        path = os.path.join(folder, name)[len(os.path.join(tree or "", "")) :].replace(os.sep, "/")
        by_tree[tree].append(question := Question(page, origin, path, _NOT_IN_GIT))
        return question

    asked = [
        [[ask(page, origin) for origin in group] for group in page.history.origins]
        for page in site.pages
    ]
    for tree, questions in by_tree.items():
        if tree is None:
            continue
        try:
            with Repository(str(tree)) as repository:
                answer(questions, repository, inputs.settings.ignore_commits)
            if any(question.answer == SHALLOW for question in questions):
                inputs.log.note(SHALLOW.obstacle)
        except GitError as error:
            obstacle = History(obstacle=inputs.git_failed(error, tree))
            for question in questions:
                question.answer = obstacle
    site.pages = [
        _answered(page, groups) if groups else page
        for page, groups in zip(site.pages, asked, strict=True)
    ]


def _answered(page: Page, groups: list[list["Question"]]) -> Page:
    answers = list(map(_without_quotations, groups))
    lacking = [one for group in answers for one in group if isinstance(one, History)]
    if lacking:
        worst = max(lacking, key=lambda history: history.is_uncommitted)
        return structs.replace(
            page,
            history=structs.replace(worst, origins=page.history.origins, rest=page.history.rest),
        )
    changes = tuple(tuple(one for one in group if isinstance(one, Change)) for group in answers)
    return structs.replace(page, history=structs.replace(page.history, changes=changes))


def _without_quotations(copies: list["Question"]) -> list[Change | History]:
    """The answers for copies of a text. A phrase is from the file that had it first."""
    answers = [question.answer for question in copies]
    changes = [one for one in answers if isinstance(one, Change)]
    if copies[0].origin.is_phrase and len(changes) == len(answers):
        return [min(changes, key=lambda change: change.date)]
    return answers
