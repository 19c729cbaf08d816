"""What a page's canonical link means for its address."""

from sitemap_ssg.base import urls
from sitemap_ssg.base.majority import is_most
from sitemap_ssg.errors import NothingToListError
from sitemap_ssg.model.reasons import Reason
from sitemap_ssg.policy.addresses import Addresses, Candidate

NOT_HTTP, MISSING, SHARED = "not http(s)", "missing", "shared"
"""The values of `Candidate.broken_canonical`."""
_MANY_PAGES = 10
"""If fewer different pages than this share a canonical link, that may well be on purpose."""
_NOT_THERE = (Reason.HTTP_ERROR, Reason.ERROR_PAGE)


def read_canonicals(addresses: Addresses) -> None:
    """Read every page's canonical link, and ignore the links that are a layout's bug."""
    for candidate in addresses.candidates:
        read_canonical(candidate, addresses)
    _ignore_shared_canonical(addresses)


def read_canonical(candidate: Candidate, addresses: Addresses) -> None:
    """Record on the candidate whether its canonical link names itself, another page or nothing."""
    page = candidate.page
    if page.objection or not page.content.canonical:
        return
    if page.content.canonical == page.url:
        candidate.is_spelled = True
        return
    url = addresses.target(page, page.content.canonical)
    if url is None:
        candidate.broken_canonical = NOT_HTTP
        return
    path, named = addresses.inside(url), addresses.locate(url)
    if path is not None and named is candidate:
        candidate.path, candidate.is_spelled = urls.without_tracking(path), True
    elif path is not None and (named is None or _is_dead_end(named, candidate, addresses)):
        candidate.broken_canonical = MISSING
    else:
        candidate.other_canonical = url


def _ignore_shared_canonical(addresses: Addresses) -> None:
    """Ignore the links by which most of a site's different pages name one other page.

    Such links come from a layout with a fixed address in it. Pages with the same text count as
    one, since copies may rightly name their original.
    """
    pages = list(filter(_has_own_text, addresses.candidates))
    texts = _count_texts(pages)
    naming: dict[Candidate | None, list[Candidate]] = {}
    for candidate in pages:
        if candidate.other_canonical:
            naming.setdefault(addresses.locate(candidate.other_canonical), []).append(candidate)
    for named, group in naming.items():
        if named and is_most(_count_texts(group), texts, at_least=_MANY_PAGES):
            for candidate in group:
                candidate.other_canonical, candidate.broken_canonical = "", SHARED


def _has_own_text(candidate: Candidate) -> bool:
    """Whether the page was read, and is not a document, a stub or part of an old version."""
    page = candidate.page
    is_other_kind = page.is_document or page.content.refresh or page.generator.old_version
    return bool(page.content.digest) and not is_other_kind


def _count_texts(candidates: list[Candidate]) -> int:
    return len({candidate.page.content.digest for candidate in candidates})


def _is_dead_end(named: Candidate, candidate: Candidate, addresses: Addresses) -> bool:
    """Whether the `named` page is not there, or only sends visitors back to the candidate."""
    page = named.page
    if page.path and addresses.hosting.ignored_by(page.path):
        return True
    if page.content.refresh:
        return addresses.follow(page, page.content.refresh) is candidate
    return page.plugin.is_stale or (page.objection is not None and page.objection[0] in _NOT_THERE)


def check_base(addresses: Addresses) -> None:
    """Raise if the canonical links show that the base URL is wrong.

    That takes more links to another site than listed pages, and no listed page whose link agrees
    with the base. A few pages may rightly name originals elsewhere.
    """
    elsewhere, listed = [], 0
    for candidate in addresses.candidates:
        reason = candidate.reason
        if reason is Reason.CANONICAL and addresses.inside(candidate.other_canonical) is None:
            elsewhere.append(candidate.other_canonical)
        elif reason is None and not candidate.page.is_document:
            if candidate.page.content.canonical and not candidate.broken_canonical:
                return
            listed += 1
    if len(elsewhere) > listed and (named := urls.common_folder(elsewhere)):
        raise NothingToListError(
            f"the base URL is {addresses.base}, but every canonical link names {named}; "
            "correct the base URL, build the site for this address, or pass --no-canonical-only"
        )
