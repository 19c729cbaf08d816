"""Pair each lost URL with the page that it became: by spelling, then by a rename, then by text.

Pages are named by their paths below the site's base. Nothing is read or requested.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Set

from msgspec import structs

from sitemap_ssg.base.majority import is_most
from sitemap_ssg.disk import workers
from sitemap_ssg.extract.shingles import Shingle
from sitemap_ssg.model.move import GoneSource, Move, PageText
from sitemap_ssg.policy.moves import paths
from sitemap_ssg.policy.moves.shortlists import MOST_COPIES, make_shortlists
from sitemap_ssg.policy.moves.texts import TextJudge

_FEWEST_UNDER_THE_SITES_NAME = 3  # Two pages may have one heading by chance.


class Pairing:
    """The pairs so far. Call the `by_` methods from the strongest evidence to the weakest.

    Each method looks only at the paths that are still `unpaired`, so the first sure target stands.
    """

    def __init__(
        self, lost: Iterable[str], listed: Collection[str], still_answered: Mapping[str, str]
    ) -> None:
        """`still_answered` has each old path that is not lost, with the page that it leads to."""
        self.unpaired = dict.fromkeys(lost)
        self.moves: list[Move] = []
        self.predecessors: dict[str, list[str]] = {}
        """For each listed page, the old paths that it stands for: its own, if it is not new."""
        self._listed = listed
        for path, to in still_answered.items():
            self.predecessors.setdefault(to, []).append(path)

    def by_spelling(self) -> None:
        """Pair the paths that differ only in their ending, and then in case or separators."""
        self._pair_by_key(paths.bare, self._listed)
        # `Color` and `color` may be two pages of an API, so there must be only one on either side.
        fresh = [path for path in self._listed if path not in self.predecessors]
        namesakes = Counter(map(paths.folded, set(map(paths.bare, self.unpaired))))
        self._pair_by_key(
            paths.folded, [path for path in fresh if namesakes[paths.folded(path)] == 1]
        )

    def by_rename_and_text(
        self,
        sources: Mapping[str, GoneSource],
        old: Mapping[str, PageText],
        new: Mapping[str, PageText],
        theme: Set[Shingle],
    ) -> None:
        """Pair by git's renames and then by text. A gone source stands in for an unknown text."""
        old, new = _without_sites_name(old), _without_sites_name(new)
        texts = {path: source.text for path, source in sources.items()} | dict(old)
        lost = {path: texts[path] for path in self.unpaired if path in texts}
        judge = TextJudge(texts, new, theme, make_shortlists(lost, new, theme), self.predecessors)
        for path, source in sources.items():
            if len(source.renamed_to) == 1 and judge.allows_rename(path, source.renamed_to[0]):
                self._pair(Move(path, source.renamed_to[0], "rename"))
        left = [path for path in lost if path in self.unpaired]
        targets = zip(left, workers.spread(judge.target, left), strict=True)
        # A move that is not committed yet, or took two commits, is a rename all the same.
        # All are labelled before any is paired, since pairing changes what `is_whole_move` says.
        moves = [
            Move(path, to, "text" if path in old or not judge.is_whole_move(path, to) else "rename")
            for path, to in targets
            if to is not None
        ]
        for move in moves:
            self._pair(move)

    def by_fingerprint(self, old: Mapping[str, str], new: Mapping[str, Collection[str]]) -> None:
        """Pair by the fingerprints of a state file, which match only if a text is unchanged."""
        pages: dict[str, list[str]] = defaultdict(list)
        for path, fingerprints in new.items():
            for fingerprint in fingerprints:
                pages[fingerprint].append(path)
        twins: dict[str, list[str]] = defaultdict(list)
        for path, fingerprint in old.items():
            if path not in new:
                twins[fingerprint].append(path)
        for path in [path for path in self.unpaired if old.get(path) in pages]:
            to = _only_copy(path, pages[old[path]])
            if to is None or _only_copy(to, twins[old[path]]) != path:
                continue
            # The state file may have been saved since the move, and so know the target already.
            if to not in old or paths.edition_of(path) == paths.edition_of(to):
                self._pair(Move(path, to, "text"))

    def by_earlier_redirects(self, led_to: Mapping[str, str]) -> None:
        """Pair each lost path that was itself a redirect with the page that its target became."""
        now_at = {path: path for path in self._listed} | {
            path: to for to, before in self.predecessors.items() for path in before
        }
        for path in list(self.unpaired):
            to = now_at.get(led_to[path]) if path in led_to else None
            if to is not None and to in self._listed:
                self._pair(Move(path, to, "text"))

    def _pair_by_key(self, key: Callable[[str], str], targets: Iterable[str]) -> None:
        by_key: dict[str, list[str]] = defaultdict(list)
        for path in targets:
            by_key[key(path)].append(path)
        for path in list(self.unpaired):
            if len(matches := by_key.get(key(path), [])) == 1:
                self._pair(Move(path, matches[0], "spelling"))

    def _pair(self, move: Move) -> None:
        del self.unpaired[move.url]
        self.moves.append(move)
        self.predecessors.setdefault(move.to, []).append(move.url)


def _without_sites_name(texts: Mapping[str, PageText]) -> Mapping[str, PageText]:
    """The texts without a heading that most pages share, since that is only the site's name."""
    by_name = {paths.name_of(path): text.heading for path, text in texts.items()}
    for heading, number in Counter(by_name.values()).most_common(1):
        if is_most(number, len(by_name), at_least=_FEWEST_UNDER_THE_SITES_NAME):
            return {
                path: structs.replace(text, heading=b"") if text.heading == heading else text
                for path, text in texts.items()
            }
    return texts


def _only_copy(path: str, copies: list[str]) -> str | None:
    """The copy whose path is nearest to `path`, among pages with one text. None for a tie."""
    if len(copies) > MOST_COPIES:
        return None
    edition = paths.edition_of(path)
    ranks = {
        copy: (paths.edition_of(copy) == edition, paths.shared_words(path, copy))
        for copy in copies
        if not edition.contradicts(paths.edition_of(copy))
    }
    best = max(ranks.values(), default=None)
    nearest = [copy for copy, rank in ranks.items() if rank == best]
    return nearest[0] if len(nearest) == 1 else None
