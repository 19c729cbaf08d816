"""The rules that need every page: duplicates, what is linked, and the limit on count."""

from collections.abc import Iterator

from sitemap_ssg import limits
from sitemap_ssg.base import urls
from sitemap_ssg.model.entry import Reason
from sitemap_ssg.policy.addresses import Addresses, Candidate
from sitemap_ssg.policy.rules import Context


def standing(addresses: Addresses) -> Iterator[Candidate]:
    """The candidates that no rule has objected to so far."""
    return (candidate for candidate in addresses.candidates if candidate.objection is None)


def drop_duplicates(context: Context) -> None:
    """Of several pages at one URL, or with one file behind them, the first stays."""
    first: dict[str, Candidate] = {}
    for candidate in sorted(
        standing(context.addresses), key=lambda candidate: bool(candidate.page.real_file)
    ):
        page = candidate.page
        url = (
            urls.decoded(candidate.url) if page.path else candidate.url
        )  # To a server, %2F may not be /.
        keys = (url, page.real_file or (page.file if page.file_is_output else ""))
        if rival := next((first[key] for key in keys if key in first), None):
            candidate.objection = Reason.DUPLICATE, f"the same page as {rival.page.source}"
        else:
            first |= {key: candidate for key in keys if key}


def drop_unlinked(context: Context) -> None:
    """Documents and withheld pages are listed only if a listed page links to them."""
    settings, addresses = context.settings, context.addresses
    waiting, linkers = set(), []
    for candidate in standing(addresses):
        page = candidate.page
        needs_link = (
            settings.docs == "linked"
            if page.is_document
            else page.withheld and not settings.orphans
        )
        if needs_link and candidate.path and not page.is_linked:
            waiting.add(candidate)
        else:
            linkers.append(candidate)
    if waiting:
        _follow_links(linkers, waiting, addresses)
    for candidate in waiting:
        left_out = "" if candidate.page.is_document else ", and the generator's sitemap left it out"
        candidate.objection = Reason.UNLINKED, f"no listed page links to it{left_out}"


def _follow_links(linkers: list[Candidate], waiting: set[Candidate], addresses: Addresses) -> None:
    leads_to = {
        candidate: end
        for candidate in addresses.candidates
        if (end := _after_redirects(candidate, addresses)) in waiting
    }
    # Resolving every link of a large site is slow, and a link's last segment rules out nearly all.
    names = {_last_segment(candidate.page.path or candidate.page.url) for candidate in leads_to}
    names |= {_last_segment(candidate.page.url) for candidate in leads_to} | {"", ".", ".."}
    irrelevant: set[str] = set()
    while linkers and waiting:
        page = linkers.pop().page
        for href in set(page.content.links.split("\n")) - irrelevant:
            if href.startswith("#") or _last_segment(href) not in names:
                irrelevant.add(href)
            elif (linked := addresses.follow(page, href)) and leads_to.get(linked) in waiting:
                waiting.remove(leads_to[linked])
                linkers.append(leads_to[linked])


def _after_redirects(candidate: Candidate, addresses: Addresses) -> Candidate:
    for _ in range(limits.REDIRECTS):
        page = candidate.page
        if not (page.content.refresh and (target := addresses.follow(page, page.content.refresh))):
            break
        candidate = target
    return candidate


def _last_segment(href: str) -> str:
    path = href.strip().replace("\\", "/").partition("#")[0].partition("?")[0]
    return urls.file_name(urls.without_index(path)).removesuffix(".html").removesuffix(".htm")


def drop_past_limit(context: Context) -> None:
    """With `max_urls`, the shallowest pages stay."""
    ranks = ((candidate.depth, candidate.url) for candidate in standing(context.addresses))
    if dropped := context.selection.past_limit(ranks):
        for candidate in standing(context.addresses):
            candidate.objection = dropped.get(candidate.url)


WHOLE_SITE_RULES = (drop_duplicates, drop_unlinked, drop_past_limit)
