"""Tells a passing outage from a change to the site, by what the previous sitemap listed."""

from collections.abc import Hashable

from msgspec import structs

from sitemap_ssg.base.log import Log, some
from sitemap_ssg.base.majority import is_most
from sitemap_ssg.errors import SitemapError
from sitemap_ssg.extract.wording import without_address, without_stamps
from sitemap_ssg.finders.crawl.fetcher import Fetcher
from sitemap_ssg.finders.crawl.pages import Answer
from sitemap_ssg.finders.crawl.scope import bare
from sitemap_ssg.finders.crawl.sitemaps import SitemapRow
from sitemap_ssg.model.content import Content
from sitemap_ssg.model.page import Mention, Page, SitemapFacts
from sitemap_ssg.model.reasons import Reason
from sitemap_ssg.settings import Settings
from sitemap_ssg.web.response import Response

# A crawl in which more than this share of the pages fail writes no sitemap.
_TOLERATED_SHARE = 0.05
# On a small site, one or two pages are over that share, and may just be broken by themselves.
_FEWEST_TO_FAIL = 3
# Early in a crawl few URLs are known, so a few failures would seem a large share.
_FEWEST_TO_STOP = 10
# An answer is taken for a maintenance page if this many pages suddenly give it.
_MANY_ALIKE = 5
# It is also taken for one if most of the previous pages give it, and at least this many.
_FEWEST_ALIKE = 3


class Outages:
    """Keeps count of the pages that fail, and of those that suddenly say the same."""

    def __init__(self, fetcher: Fetcher, start: str, settings: Settings, log: Log) -> None:
        self._fetcher, self._start, self._settings, self._log = fetcher, start, settings, log
        self.previous: dict[str, SitemapRow] = {}
        """The previous sitemap's entries, by `bare` path, since its URL style may differ."""
        self.failures: dict[str, str] = {}
        """What went wrong, by path, where the server could not say whether a page exists."""
        self.doubted: set[str] = set()
        """The paths of pages that answered, but perhaps not with their own content."""
        self._refused: dict[str, str] = {}
        """The failures that the site's owner may intend, such as a 403. `force` accepts them."""
        self._unanswered = 0
        self._start_has_end_tag = False
        self._first_with: dict[Hashable, str] = {}
        self._alike: dict[Hashable, dict[str, str]] = {}
        self._summaries: set[int] = set()
        self._first_echo: dict[int, str] = {}
        self._echoes: dict[int, set[str]] = {}

    def note_failure(self, path: str, page: Page, answer: Answer, *, is_start: bool) -> Page | None:
        """Count the answer if it is a failure, and then return the page as it was last listed.

        Returns None if the page did not fail, or if the previous sitemap did not list it.
        """
        response, row = answer.response, self.previous.get(bare(path))
        self._count_unanswered(response)
        if is_start:
            self._start_has_end_tag = answer.has_end_tag
        if response.failed_origin:
            self.doubted.add(path)
            held = "so a state file moves no date of the pages that use it"
            self._log.warn(f"{response.failed_origin} had an outage, {held}", page.label)
        if response.is_outage:
            problem = response.problem
        elif row and (problem := self._refusal(path, answer)):
            self._refused[path] = problem
        else:
            return None
        self.failures[path] = f"{page.label} ({problem})"
        return _as_it_was(page, row) if row else None

    def _refusal(self, path: str, answer: Answer) -> str:
        """What is wrong with the answer for a page of the previous sitemap; empty if nothing is."""
        if answer.response.status in (401, 403):
            return answer.response.problem
        if answer.is_empty or (self._settings.render and answer.content.is_shell):
            return "the answer is empty"
        # HTML may leave out its end tag, but a site's pages mostly agree on that.
        if self._start_has_end_tag and answer.lacks_end_tag:
            if answer.seems_cut_off:
                return "the answer is cut off"
            self.doubted.add(path)
        return ""

    def _count_unanswered(self, response: Response) -> None:
        """After many requests in a row got no answer, raise unless the start page still answers.

        A large site would take hours to reach the tolerated share of failures.
        """
        self._unanswered = 0 if response.status else self._unanswered + 1
        if self._unanswered == _FEWEST_TO_STOP:
            self._unanswered = 0
            if not self._fetcher.is_answering(self._start):
                raise SitemapError(f"the server has stopped answering: {response.problem}")

    def check_failures(self, total: int, *, is_final: bool = False) -> None:
        """Raise if too many of `total` pages have failed. Before the end, it takes at least ten."""
        sure = len(self.failures) - len(self._refused)
        failed = sure if self._settings.force else len(self.failures)
        if _is_outage(failed, total) and (is_final or failed >= _FEWEST_TO_STOP):
            may_force = not _is_outage(sure, total)
            raise SitemapError(
                f"{failed:,} of {total:,} pages failed, which is over {_TOLERATED_SHARE:.0%}, "
                f"so nothing was written: {some(self.failures.values())}"
                + ("; if they are meant to go, pass --force" if may_force else "")
            )

    def note_answer(
        self, path: str, answer: Answer, *, is_missing: bool, is_linked: bool = True
    ) -> None:
        """Note what a page of the previous sitemap says now. Raises at a maintenance page.

        `is_missing` tells that the server says the same for an address that does not exist.
        """
        response, content = answer.response, answer.content
        if bare(path) not in self.previous:
            return
        if response.redirect and not response.is_temporary_redirect:
            return
        if is_missing:  # A page that was deleted gives this answer too, but then loses its links.
            self._group("missing", path, is_sudden=is_linked, is_doubt=False)
        elif response.redirect:
            self._group(response.redirect, path, is_sudden=True, is_doubt=True)
        elif content.has_text:
            # Pages with the same bytes are never listed together, so these have just become alike.
            self._group(content.digest, path, is_sudden=True, is_doubt=True)
            # Pages with only the same words may always have been alike. Their words are costly to
            # read, so they are compared only if a summary of cheaper facts has been seen before.
            dates = content.modified, content.published
            summary = hash((content.title, content.links, content.canonical, dates))
            if summary in self._summaries or not is_linked:
                words = summary, hash(without_stamps(answer.wording))
                self._group(words, path, is_sudden=not is_linked, is_doubt=False)
            self._summaries.add(summary)
            self._note_echo(path, answer)

    def _note_echo(self, path: str, answer: Answer) -> None:
        """Group the echoes: pages whose words differ only where they repeat their own address."""
        url, content = answer.response.url, answer.content
        # Reading all the words is costly, and nearly every real page has a title of its own.
        summary = hash((without_address(content.title, url), content.links.count("\n")))
        first = self._first_echo.setdefault(summary, path)
        if first != path:
            words = hash(without_stamps(without_address(answer.wording, url)))
            self._echoes.setdefault(words, {first}).add(path)

    @property
    def echoes(self) -> set[str]:
        """The paths in the largest group of pages whose words differ only in their own address."""
        return max(self._echoes.values(), key=len, default=set())

    def _group(self, text: Hashable, path: str, *, is_sudden: bool, is_doubt: bool) -> None:
        """Add a page to those that give the answer `text`. Raises if that is a maintenance page.

        `is_sudden` says that the pages cannot have given this answer before. With `is_doubt`, the
        pages of a group keep their dates.
        """
        first = self._first_with.setdefault(text, path)
        if _without_query(first) == _without_query(path):
            return
        group = self._alike.setdefault(text, {_without_query(first): "/" + first})
        group[_without_query(path)] = "/" + path
        if is_doubt:
            self.doubted |= {first, path}
        are_most = is_most(len(group), len(self.previous), at_least=_FEWEST_ALIKE)
        are_many = is_sudden and len(group) >= _MANY_ALIKE
        if (are_most or are_many) and not self._settings.force:
            raise SitemapError(
                f"pages of the previous sitemap now give one and the same answer, like a "
                f"maintenance page, so nothing was written: {some(group.values())}; "
                "if that is meant, pass --force"
            )

    def finish(self, pages: dict[str, Page], total: int) -> None:
        """Once all `total` pages are in: raise if too many failed, or else warn of each failure."""
        self.check_failures(total, is_final=True)
        is_forced = _is_outage(len(self.failures), total)
        for path, failure in self.failures.items():
            if is_forced and path in self._refused:
                self._log.warn("skipped a page that failed", failure)
                pages[path].objection = Reason.HTTP_ERROR, self._refused[path]
            elif bare(path) in self.previous:
                self._log.warn("kept the previous entry of a page that failed", failure)
        # A page with no digest of its text keeps its date.
        for path in self.doubted & pages.keys():
            pages[path].content = structs.replace(pages[path].content, text_digest="")


def _is_outage(failed: int, total: int) -> bool:
    return failed >= _FEWEST_TO_FAIL and failed > _TOLERATED_SHARE * total


def _as_it_was(page: Page, row: SitemapRow) -> Page:
    """Fill in a page that failed from its entry in the previous sitemap."""
    entry, record = row.entry, row.record
    page.content = Content(title=entry.title, canonical=entry.url, digest=record.digest)
    page.sitemaps = SitemapFacts((Mention(entry, "the previous sitemap"),))
    page.crawl = structs.replace(page.crawl, taken_before=record.fields)
    return page


def _without_query(path: str) -> str:
    return bare(path.partition("?")[0])
