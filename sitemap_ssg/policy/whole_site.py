"""The rules that need every page: duplicates, unlinked pages, and the limit on count."""

from collections.abc import Iterable, Iterator

from sitemap_ssg import limits
from sitemap_ssg.base import urls
from sitemap_ssg.model.page import Objection, Page
from sitemap_ssg.model.reasons import Reason
from sitemap_ssg.policy.addresses import Addresses, Candidate
from sitemap_ssg.policy.rules import Context, guess_against

_FEW_NAMES = 5


def standing(addresses: Addresses) -> Iterator[Candidate]:
    """The candidates that no rule has objected to so far."""
    return (candidate for candidate in addresses.candidates if candidate.objection is None)


def drop_duplicates(context: Context) -> None:
    """Of several files at one URL, the first stays."""
    first: dict[str, Candidate] = {}
    for candidate in standing(context.addresses):
        # Only a file's URL is decoded, since a server may tell %2F from /.
        url = urls.decoded(candidate.url) if candidate.page.path else candidate.url
        if (rival := first.setdefault(url, candidate)) is not candidate:
            candidate.objection = Reason.DUPLICATE, f"the same page as {rival.page.label}"


def drop_twins(context: Context) -> None:
    """Of twins, the likeliest address stays. Twins are pages with the same bytes or one file."""
    groups: dict[str, list[Candidate]] = {}
    for candidate in standing(context.addresses):
        page = candidate.page
        # Pages with no text may be one shell that a script fills in many ways.
        file = page.real_file or (page.source.file if page.source.is_output else "")
        identity = page.content.digest if page.content.has_text else file
        if identity and (page.path or context.site.is_crawl):
            groups.setdefault(identity, []).append(candidate)
    twins = [group for group in groups.values() if len(group) > 1]
    members = {candidate for group in twins for candidate in group}
    unlinked = _unlinked(members, standing(context.addresses), context.addresses)

    def rank(candidate: Candidate) -> tuple[object, ...]:
        page = candidate.page
        is_known = bool(page.sitemaps.mentions) or candidate not in unlinked
        return (
            not page.generator.is_alias,
            not _is_folder(page),
            not is_known,
            bool(page.real_file),
            len(candidate.url),
        )

    for kept, *others in (sorted(group, key=rank) for group in twins):
        for other in others:
            other.objection = Reason.DUPLICATE, f"the same page as {kept.page.label}"


def _is_folder(page: Page) -> bool:
    if page.path:
        return urls.without_index(page.path) != page.path
    return page.label.endswith("/") and "?" not in page.label


def drop_unlinked(context: Context) -> None:
    """Drop each doubtful page, such as a fragment or a PDF, to which no listed page links."""
    addresses = context.addresses
    # If the site's sitemap lists a non-canonical copy, its original is not dropped as unlinked.
    copies = (
        candidate
        for candidate in addresses.candidates
        if candidate.other_canonical and candidate.page.sitemaps.mentions
    )
    originals = {
        after_redirects(candidate, addresses) for candidate in copies if _leads_on_to(candidate)
    }
    doubts: dict[Candidate, Objection] = {}
    for candidate in standing(addresses):
        page = candidate.page
        if not candidate.path or page.crawl.is_linked:
            continue
        doubt = guess_against(candidate, context) or _objection_if_unlinked(page, context)
        if doubt and not (doubt[0] is Reason.UNLINKED and candidate in originals):
            doubts[candidate] = doubt
    trusted = (candidate for candidate in standing(addresses) if candidate not in doubts)
    for candidate in _unlinked(set(doubts), trusted, addresses):
        candidate.objection = doubts.pop(candidate)
    for candidate in doubts:
        if guess_against(candidate, context):
            # Record that the site's sitemap listed the page, so that it stays once ours replaces
            # that.
            candidate.inherit("url")


def _objection_if_unlinked(page: Page, context: Context) -> Objection | None:
    """Why a page is skipped if nothing links to it; None if it is listed anyway."""
    unlinked, settings = "no listed page links to it", context.settings
    is_listed = any(mention.entry.url for mention in page.sitemaps.mentions)
    if page.plugin.is_stale:
        return Reason.STALE, f"this build did not write it, and {unlinked}"
    if page.is_document:
        return (Reason.UNLINKED, unlinked) if settings.docs == "linked" and not is_listed else None
    if page.content.is_fragment and page.path and not _is_folder(page):
        return Reason.NOT_A_PAGE, f"it is a fragment of HTML, and {unlinked}"
    # Some hosts serve such a file as a download. A link shows that the site uses it as a page.
    if context.site.is_unknown_build and urls.has_no_extension(page.path) and not is_listed:
        return Reason.NOT_A_PAGE, f"its name has no extension, and {unlinked}"
    if page.path.endswith(("/404.html", "/404/index.html")):
        return Reason.ERROR_PAGE, f"it is named like an error page, and {unlinked}"
    if page.sitemaps.withheld and not settings.orphans:
        return Reason.UNLINKED, f"{unlinked}, and the generator's sitemap lacks it"
    return None


def _unlinked(
    sought: set[Candidate], trusted: Iterable[Candidate], addresses: Addresses
) -> set[Candidate]:
    """The `sought` candidates to which no other page links.

    The links on the `trusted` pages count, and so do those on each sought page that is linked.
    """
    if not sought:
        return set()
    waiting, linkers = set(sought), list(trusted)
    stubs = (candidate for candidate in addresses.candidates if _leads_on_to(candidate))
    leads_to = {
        candidate: end
        for candidate in (*waiting, *stubs)
        if (end := after_redirects(candidate, addresses)) in waiting
    }
    # Resolving every link of a large site is slow, and a link's last segment rules out nearly all.
    names = {_last_segment(candidate.page.path or candidate.page.url) for candidate in leads_to}
    names |= {_last_segment(candidate.page.url) for candidate in leads_to}
    # The search ends once all are found, so start with the pages whose links hold a sought name.
    if len(names) <= _FEW_NAMES:
        linkers.sort(
            key=lambda candidate: any(map(candidate.page.content.links.__contains__, names))
        )
    names |= {"", ".", ".."}
    irrelevant: set[str] = set()
    while linkers and waiting:
        linker = linkers.pop()
        page = linker.page
        for href in set(page.content.links.split("\n")) - irrelevant:
            if href[:1] in ("", "#") or _last_segment(href) not in names:
                irrelevant.add(href)
            elif (
                (linked := addresses.follow(page, href))
                and linked is not linker
                and leads_to.get(linked) in waiting
            ):
                waiting.remove(leads_to[linked])
                linkers.append(leads_to[linked])
    return waiting


def _leads_on_to(candidate: Candidate) -> str:
    """The href to which a page redirects, or its canonical link if it is skipped for that."""
    is_copy = candidate.reason is Reason.CANONICAL
    return candidate.other_canonical if is_copy else candidate.page.content.refresh


def after_redirects(candidate: Candidate, addresses: Addresses) -> Candidate:
    """The page at the end of a candidate's redirects and canonical links; else the candidate."""
    for _ in range(limits.REDIRECTS):
        href = _leads_on_to(candidate)
        if not (href and (target := addresses.follow(candidate.page, href))):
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


# Unlinked pages go first. Otherwise a page could be dropped for a twin that is then dropped too.
WHOLE_SITE_RULES = (drop_unlinked, drop_duplicates, drop_twins, drop_past_limit)
