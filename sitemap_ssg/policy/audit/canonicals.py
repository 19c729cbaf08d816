"""Canonical links that name nothing that a search engine can index."""

from sitemap_ssg.base import urls
from sitemap_ssg.base.log import Log
from sitemap_ssg.policy.addresses import Candidate
from sitemap_ssg.policy.audit.targets import Fault, Targets
from sitemap_ssg.policy.canonical import SHARED

_IGNORED = (
    "A canonical link is ignored, as search engines ignore it. "
    "Give each page one, in <head>, with no hreflang."
)
_NOT_HTTP = "A canonical link is not http(s), so it is ignored. Give the page's web address."
_PRIVATE_HOST = (
    "A canonical link names a host that is not on the web. "
    "Give the generator the site's real address, and build again."
)
_OTHER_ORIGIN = (
    "A canonical link differs from the base URL only by www or its scheme. "
    "Correct the link, or the base URL."
)
_CIRCLE = "Canonical links name each other in a circle. Make one of the pages name itself."
_NAMES_A_PAGE_THAT = {
    Fault.MISSING: (
        "A canonical link names a page that the site does not have. "
        "Correct the link, or restore that page."
    ),
    Fault.REDIRECTS: (
        "A canonical link names an address that redirects. Name the page where the redirect ends."
    ),
    Fault.NOINDEX: (
        "A canonical link names a page that is noindex. "
        "Make the page name itself, or remove that directive."
    ),
}


def audit_canonicals(targets: Targets, log: Log) -> set[Candidate]:
    """Log the findings. Returns the pages whose canonical link is bad."""
    in_circles, faulty = _in_circles(targets), set()
    for candidate in targets.judged:
        content = candidate.page.content
        if content.ignored_canonical and not candidate.other_canonical:
            log.find(
                "bad-canonical", targets.place(candidate, *content.ignored_canonical), _IGNORED
            )
        if written := candidate.page.generator.placeholder_canonical:
            log.find("bad-canonical", targets.place(candidate, written), _PRIVATE_HOST)
        if not content.canonical or content.canonical == candidate.page.url:
            continue
        # Not `Addresses.target`, which would turn a link to a preview's host into one to the base.
        base = content.base_href and urls.resolve(candidate.page.url, content.base_href)
        url = urls.resolve(base or candidate.page.url, content.canonical)
        if candidate.broken_canonical == SHARED:
            log.find("shared-canonical", targets.place(candidate, url or ""))
        elif cause := _CIRCLE if candidate in in_circles else _cause(candidate, url, targets):
            log.find("bad-canonical", targets.place(candidate, url or content.canonical), cause)
            faulty.add(candidate)
    return faulty


def _cause(candidate: Candidate, url: str | None, targets: Targets) -> str | None:
    if url is None:
        return _NOT_HTTP
    addresses = targets.context.addresses
    if urls.origin(url) != urls.origin(addresses.base):
        if urls.below(_without_www(addresses.base), _without_www(url)) is not None:
            return _OTHER_ORIGIN
        if addresses.inside(url) is None and (urls.is_loopback(url) or urls.is_bare_name(url)):
            return _PRIVATE_HOST
    if targets.page_at(url) is candidate:
        return None
    fault = targets.fault_at(addresses.target(candidate.page, url) or url)
    return _NAMES_A_PAGE_THAT.get(fault) if fault else None


def _without_www(url: str) -> str:
    return url.replace("://www.", "://", 1)


def _in_circles(targets: Targets) -> set[Candidate]:
    """The pages from which a chain of canonical links leads back to the page itself."""
    names = {
        one: targets.context.addresses.locate(one.other_canonical)
        for one in targets.judged
        if one.other_canonical
    }
    found: set[Candidate] = set()
    for start in list(names):
        way: list[Candidate] = []
        page: Candidate | None = start
        while page is not None and page in names:  # Each link is followed only once.
            way.append(page)
            page = names.pop(page)
        if page is not None and page in way:
            found.update(way[way.index(page) :])
    return found
