"""Find the page that has a lost page's text now. A wrong answer is worse than none.

Pages may be nearly the same, so it is never enough that a page holds most of the text. It must
also hold what told the lost page from each similar page. `TextJudge.target` takes these steps:

1. Take the lost page's shortlist, without the pages of another language or version.
2. If the text was split, choose the piece that kept the heading. Give up if no page kept the
   heading and much of the text lies outside the largest piece.
3. Otherwise choose the page that is nearer than every other, if it holds enough of the text.
4. Give up if the chosen page is the same text about another topic.
5. Give up if the chosen page could as well have come from another lost page.
6. If the chosen page already stands for an old page, require signs that the two were merged.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Set
from functools import cached_property, lru_cache, partial

from msgspec import Struct

from sitemap_ssg.base.majority import is_most
from sitemap_ssg.extract.likeness import SHARED_BY_LIKE_TEXTS, all_shingles, is_alike
from sitemap_ssg.extract.shingles import SHINGLE_WORDS, Shingle
from sitemap_ssg.model.move import PageText
from sitemap_ssg.policy.moves import paths
from sitemap_ssg.policy.moves.shortlists import BRIEF_WORDS, Shortlist, is_brief, telling_shingles

HELD_UNDER_THE_SAME_HEADING = 0.25
"""The share of the text that a target must hold. With its heading kept, much may be rewritten."""
HELD_UNDER_ANOTHER_HEADING = 2 / 3
"""A page that holds less may only be of the same kind, or have taken a single section."""
SMALLEST_PIECE = 0.1
"""The share of the text that a second page must have taken to count as a piece of a split."""
SPLIT_OFF = 0.2
"""If this share lies outside the largest piece, only a piece with the heading can be the target."""
SHINGLES_OF_A_SENTENCE = 8
"""Fewer shingles may be shared by chance, and so count only under the same heading."""
HELD_BY_AN_UNSEEN_PAGE = 0.8
GROWTH_OF_AN_UNSEEN_PAGE = 1.5
"""A page whose earlier text is unknown counts as having taken in a lost page only if it holds
that share of the lost text and is this many times as long. Otherwise it may merely be similar.
"""
_CLEAR_LEAD = 2  # An edit or a theme does not make one page hold twice as much as its rival.
_PAGES_REMEMBERED = 64  # A page that many pages were merged into is cut into shingles only once.


class _Compared(Struct, eq=False, dict=True):
    """An old or a new page, with its text in the forms that are compared."""

    path: str
    text: PageText
    shingles: set[Shingle]

    @cached_property
    def word_counts(self) -> Counter[bytes]:
        return Counter(self.text.words.split())


class TextJudge:
    """Compares the lost pages with their shortlists. All pages are named by their paths."""

    def __init__(
        self,
        old: Mapping[str, PageText],
        new: Mapping[str, PageText],
        theme: Set[Shingle],
        shortlists: Mapping[str, Shortlist],
        predecessors: Mapping[str, Collection[str]],
    ) -> None:
        """`predecessors` is `Pairing.predecessors`. `theme` is the text that many pages share."""
        self._old, self._new, self._theme = old, new, theme
        self._shortlists, self._predecessors = shortlists, predecessors
        self._old_languages = {text.language for text in old.values()}
        self._new_languages = {text.language for text in new.values()}

    def target(self, path: str) -> str | None:
        """The page that surely has the text of the lost page at `path`, if there is one."""
        lost = _compared(path, self._old[path])
        best = self._successor(lost, HELD_UNDER_ANOTHER_HEADING)
        if best is None or _is_other_topic(lost, best):
            return None
        rivals = [
            _compared(other, self._old[other])
            for other in self._shortlists[path].lost
            if best.path in self._shortlists[other].new and paths.bare(other) != paths.bare(path)
        ]
        beats_rivals = all(
            self._holds_difference(best, lost, rival) or self._is_nearer(best, lost, rival)
            for rival in rivals
            if not self._is_other_edition(rival, best)
        )
        earlier = self._predecessors.get(best.path, ())
        is_sure = beats_rivals and all(self._took_in(best, lost, old) for old in earlier)
        return best.path if is_sure else None

    def allows_rename(self, path: str, to: str) -> bool:
        """Whether the texts agree with git that the page at `path` was renamed `to` another.

        git also reports a rename for a split, and where a page replaces a similar page.
        """
        lost, page = _compared(path, self._old[path]), _compared(to, self._new[to])
        if self._is_other_edition(lost, page) or _is_other_topic(lost, page):
            return False
        pages = self._shortlisted(lost)
        if _has_same_heading(lost, page):
            twins = (other for other in pages if other.path != to and _is_twin(lost, other))
            return all(self._holds_difference(page, lost, twin) for twin in twins)
        # A page that was rewritten since its rename can be judged by git alone.
        pieces, _ = self._split(lost, pages)
        if not (pieces or is_alike(lost.shingles, page.shingles)):
            return True
        best = self._successor(lost, SHARED_BY_LIKE_TEXTS)
        return best is not None and best.path == to

    def is_whole_move(self, path: str, to: str) -> bool:
        """Whether the target is a new page that holds the lost page's text and little else."""
        lost, page = _compared(path, self._old[path]), _compared(to, self._new[to])
        return to not in self._predecessors and is_alike(lost.shingles, page.shingles)

    def _successor(self, lost: _Compared, share: float) -> _Compared | None:
        """The new page that best continues the lost page, by steps 1 to 3 above."""
        pages = self._shortlisted(lost)
        pieces, split_off = self._split(lost, pages)
        if pieces:
            # The largest piece is only one topic. Visitors came for what the heading said.
            heirs = [page for page in pages if _has_same_heading(lost, page)]
            if len(heirs) == 1 and heirs[0] in pieces:
                return heirs[0]
            if not heirs and split_off >= SPLIT_OFF:
                return None
        best = [
            page
            for page in pages
            if all(self._is_nearer(lost, page, other) for other in pages if other is not page)
        ]
        return best[0] if len(best) == 1 and self._holds_enough(lost, best[0], share) else None

    def _shortlisted(self, lost: _Compared) -> list[_Compared]:
        pages = (_compared(path, self._new[path]) for path in self._shortlists[lost.path].new)
        return [page for page in pages if not self._is_other_edition(lost, page)]

    def _split(self, lost: _Compared, pages: list[_Compared]) -> tuple[list[_Compared], float]:
        """The pieces into which the text was split, if any, and its share outside the largest."""
        if len(pages) < 2:
            return [], 0
        telling = self._telling(lost)
        largest = max(pages, key=lambda page: len(telling & page.shingles))
        rest = telling - largest.shingles
        held = {page: rest & page.shingles for page in pages}
        fewest = max(SHINGLES_OF_A_SENTENCE, SMALLEST_PIECE * len(telling))
        pieces = [page for page in pages if len(held[page]) >= fewest]
        elsewhere = len(set[Shingle]().union(*held.values()))
        return ([largest, *pieces], elsewhere / len(telling)) if pieces else ([], 0)

    def _is_other_edition(self, lost: _Compared, page: _Compared) -> bool:
        """Whether the pages are in different languages or versions."""
        if paths.edition_of(lost.path).contradicts(paths.edition_of(page.path)):
            return True
        # A new theme may change `lang` on every page, so one build must have both languages.
        before, now = lost.text.language, page.text.language
        has_both = before in self._new_languages or now in self._old_languages
        return bool(before and now) and before != now and has_both

    def _holds_enough(self, lost: _Compared, page: _Compared, share: float) -> bool:
        """Whether `page` holds enough of the lost text: `share` of it, under another heading."""
        if (lost.text.words, lost.text.heading) == (page.text.words, page.text.heading):
            return True
        telling, is_own = telling_shingles(lost.shingles, self._theme)
        held = len(telling & page.shingles)
        is_significant = is_own and held >= SHINGLES_OF_A_SENTENCE
        if not _has_same_heading(lost, page):
            return is_significant and held >= share * len(telling)
        return (
            is_most(held, len(telling))
            or (is_significant and held >= HELD_UNDER_THE_SAME_HEADING * len(telling))
            or (is_brief(lost.text) and self._says_little_else(page, lost))
        )

    def _says_little_else(self, page: _Compared, lost: _Compared) -> bool:
        has_all = lost.word_counts.keys() <= page.word_counts.keys()
        return has_all and len(page.shingles - self._theme - lost.shingles) <= BRIEF_WORDS

    def _is_nearer(self, subject: _Compared, page: _Compared, rival: _Compared) -> bool:
        """Whether `page` is surely nearer to the `subject` than its `rival` is."""
        leads = partial(self._leads, subject)
        if leads(page, rival) or leads(rival, page):
            return leads(page, rival)
        if not _has_same_heading(subject, page):
            return False
        if not _has_same_heading(subject, rival):
            return True
        return self._tie_break(subject, page) > self._tie_break(subject, rival)

    def _leads(self, subject: _Compared, page: _Compared, rival: _Compared) -> bool:
        """Whether the text alone shows that `page` is nearer to `subject` than `rival` is."""
        # A listing that shows a post whole may also show a byline that the post's page lacks.
        if _is_twin(subject, rival) and not _has_same_heading(subject, page):
            return False
        telling = self._telling(subject)
        in_page, in_rival = telling & page.shingles, telling & rival.shingles
        if len(in_page - in_rival) <= _CLEAR_LEAD * len(in_rival - in_page):
            return False
        # If the subject was rewritten, neither page holds most of it, but one may hold far more.
        holds_far_more = len(in_page) > _CLEAR_LEAD * len(in_rival)
        return holds_far_more or self._holds_difference(page, subject, rival)

    def _holds_difference(self, page: _Compared, subject: _Compared, rival: _Compared) -> bool:
        """Whether `page` holds most of what the `subject` has and the `rival` lacks."""
        difference = self._telling(subject) - rival.shingles
        held = len(difference & page.shingles)
        # The least that can differ is one word, and a word is in `SHINGLE_WORDS` shingles.
        return is_most(held, len(difference), at_least=SHINGLE_WORDS)

    def _telling(self, page: _Compared) -> set[Shingle]:
        return telling_shingles(page.shingles, self._theme)[0]

    def _tie_break(self, subject: _Compared, page: _Compared) -> tuple[object, ...]:
        """A rank for copies that neither their text nor their heading tells apart."""
        return (
            paths.edition_of(subject.path) == paths.edition_of(page.path),
            subject.text.words == page.text.words,
            is_alike(subject.shingles, page.shingles),
            paths.shared_words(subject.path, page.path),
        )

    def _took_in(self, page: _Compared, lost: _Compared, predecessor: str) -> bool:
        """Whether `page`, which stands for `predecessor`, had the lost page merged into it."""
        if predecessor in self._old:
            before = _compared(predecessor, self._old[predecessor])
            is_respelled = paths.bare(predecessor) == paths.bare(lost.path)
            return is_respelled or self._holds_difference(page, lost, before)
        return (
            paths.edition_of(lost.path) == paths.edition_of(predecessor)
            and len(lost.shingles & page.shingles) >= HELD_BY_AN_UNSEEN_PAGE * len(lost.shingles)
            and len(page.shingles) >= GROWTH_OF_AN_UNSEEN_PAGE * len(lost.shingles)
        )


@lru_cache(maxsize=_PAGES_REMEMBERED)
def _compared(path: str, text: PageText) -> _Compared:
    return _Compared(path, text, all_shingles(text.words.split()))


def _has_same_heading(page: _Compared, other: _Compared) -> bool:
    return bool(page.text.heading) and page.text.heading == other.text.heading


def _is_twin(page: _Compared, other: _Compared) -> bool:
    return _has_same_heading(page, other) and is_alike(page.shingles, other.shingles)


def _is_other_topic(lost: _Compared, page: _Compared) -> bool:
    """Whether the pages are about different things, as guides for Linux and for FreeBSD are."""
    if _has_same_heading(lost, page):
        return False
    return _has_own_topic(lost, page) and _has_own_topic(page, lost)


def _has_own_topic(page: _Compared, other: _Compared) -> bool:
    """Whether `page` repeats a word of its heading that the `other` page never uses."""
    heading = page.text.heading.split()
    return any(page.word_counts[word] > 1 and word not in other.word_counts for word in heading)
