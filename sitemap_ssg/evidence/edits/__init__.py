"""Whether an edit to a file changed what a page shows.

The burden of proof depends on what the file is to the page. An edit to a file that the page shows
whole counts unless it is proved invisible. Any other counts only if the page is seen to show it.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Generic, TypeVar

from sitemap_ssg.evidence.edits import front_matter, part, whole
from sitemap_ssg.evidence.edits.edit import Edit, Use
from sitemap_ssg.model.history import Role

__all__ = ["Edit", "Judge", "Use"]

AnyUse = TypeVar("AnyUse", bound=Use)


class Judge(Generic[AnyUse]):
    """Takes the edits of one file, newest first, for all the pages that use it."""

    def __init__(self, uses: Iterable[AnyUse]) -> None:
        self.waiting = dict.fromkeys(uses)
        """The uses for which no edit has counted yet."""
        self._not_parts = [use for use in self.waiting if use.origin.role is not Role.PART]
        self._has_parts = len(self._not_parts) < len(self.waiting)
        self._newest: part.Wording | None = None
        self._main_contents = whole.MainContents()

    def drop(self, use: AnyUse) -> None:
        """Judge no more edits for this use."""
        del self.waiting[use]

    def changed_by(self, edit: Edit) -> dict[AnyUse, str]:
        """The uses for which the edit counts, each with the reason. They wait no longer."""
        if edit.is_unreadable:
            found = dict.fromkeys(self.waiting, "a version is too large, or not in this clone")
        else:
            found = {use: why for use, why in self._verdicts(edit) if why}
        for use in found:
            self.drop(use)
        return found

    def _verdicts(self, edit: Edit) -> Iterable[tuple[AnyUse, str]]:
        self._newest = self._newest or part.Wording(edit.new, edit.path)
        changes = part.Changes(edit, self._newest)
        for use in filter(self.waiting.__contains__, self._not_parts):
            if use.origin.role is Role.MEMBER:
                yield use, front_matter.moves_listing(edit, use) or changes.listed_by(use)
            else:
                yield use, whole.may_show(edit, use, self._main_contents)
        if self._has_parts:
            # A data file may serve thousands of pages, of which one edit is near a few.
            near = {use: None for one in changes.near for use in self._showing.get(one, ())}
            for use in filter(self.waiting.__contains__, near):
                yield use, changes.shown_by(use, use.origin.shown)

    @cached_property
    def _showing(self) -> dict[tuple[bytes, ...], list[AnyUse]]:
        found = defaultdict(list)
        for use in (use for use in self.waiting if use.origin.role is Role.PART):
            for shingle in use.origin.shown:
                found[shingle].append(use)
        return found
