"""Whether an edit to a file changed what a page shows.

An `Edit` is a file before and after one commit, and a `Use` is what one page takes from that
file. A `Judge` decides in these steps whether an edit counts for a use:

1. If either version cannot be read, the edit counts.
2. If the page shows the file whole, the edit counts unless both versions read the same. That is
   so for the page's own source and for an include. See `front_matter.py`, and then `whole.py`.
3. If the page is a listing and the file is a member's source, the edit counts if it puts the
   member on the listing, or changes what the listing shows. See `front_matter.py`, and then
   `part.py`.
4. If the page shows a part of the file, the edit counts only if the page shows the change. See
   `part.py`.

Each rule returns the reason why the edit counts, or "" if it does not. `-vv` prints the reason.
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
        self._showing_most = {use: None for use in self.waiting if use.shows_most_of_data}
        self._newest: part.Wording | None = None
        self._main_contents = whole.MainContents()

    def drop(self, use: AnyUse) -> None:
        """Judge no more edits for this use."""
        del self.waiting[use]

    def changed_by(self, edit: Edit) -> dict[AnyUse, str]:
        """The uses for which the edit counts, each with the reason. These leave `waiting`."""
        if edit.is_unreadable:
            reasons = dict.fromkeys(self.waiting, "a version is too large, or not in this clone")
        else:
            reasons = {use: why for use, why in self._verdicts(edit) if why}
        for use in reasons:
            self.drop(use)
        return reasons

    def _verdicts(self, edit: Edit) -> Iterable[tuple[AnyUse, str]]:
        self._newest = self._newest or part.Wording(edit.new, edit.path)
        changes = part.Changes(edit, self._newest)
        for use in filter(self.waiting.__contains__, self._not_parts):
            if use.origin.role is Role.MEMBER:
                yield use, front_matter.moves_listing(edit, use) or changes.listed_by(use)
            else:
                yield use, whole.may_show(edit, use, self._main_contents)
        if self._has_parts:
            # A data file may serve thousands of pages, so ask only those that show text nearby.
            near = {use: None for shingle in changes.near for use in self._showing.get(shingle, ())}
            for use in filter(self.waiting.__contains__, near | self._showing_most):
                yield use, changes.shown_by(use, use.origin.shown)

    @cached_property
    def _showing(self) -> dict[tuple[bytes, ...], list[AnyUse]]:
        """For each shingle, the uses of the file as a part that show it."""
        uses = defaultdict(list)
        for use in (use for use in self.waiting if use.origin.role is Role.PART):
            for shingle in use.origin.shown:
                uses[shingle].append(use)
        return uses
