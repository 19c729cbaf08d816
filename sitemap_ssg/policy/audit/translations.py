"""The hreflang links in pages that search engines will not use."""

from collections import Counter, defaultdict
from functools import cache

from sitemap_ssg.base import languages, urls
from sitemap_ssg.base.log import Log
from sitemap_ssg.base.majority import is_most
from sitemap_ssg.policy.addresses import Candidate
from sitemap_ssg.policy.audit.targets import Fault, Targets
from sitemap_ssg.policy.hreflang import DEFAULT, is_valid_code
from sitemap_ssg.policy.whole_site import after_redirects

_Links = frozenset[tuple[str, str]]
"""Pairs of a code and a URL."""

_BAD_CODE = (
    "An hreflang link has a code that search engines do not take. "
    "Use an ISO code like en, en-GB or zh-Hans."
)
_NOT_RETURNED = (
    "An hreflang link is not returned, so search engines ignore it. "
    "Link back from the page that it names."
)
_NAMES_A_COPY = (
    "An hreflang link names a page whose canonical link names another. "
    "Link to that other page, or make the translation name itself."
)
_NAMES_A_PAGE_THAT = {
    Fault.MISSING: (
        "An hreflang link names a page that the site does not have. Correct or remove the link."
    ),
    Fault.REDIRECTS: (
        "An hreflang link names an address that redirects. Name the page where the redirect ends."
    ),
    Fault.NOINDEX: (
        "An hreflang link names a page that is noindex. Remove the link, or that directive."
    ),
    Fault.BLOCKED: (
        "An hreflang link names a page that robots.txt blocks. Remove the link, or that rule."
    ),
}
# One or two pages may have lost their translations. If more do, and most of the site, then that
# language is built separately.
_FEWEST_LINKS_TO_ANOTHER_BUILD = 3


def audit_translations(targets: Targets, with_bad_canonical: set[Candidate], log: Log) -> None:
    """Log the findings, except for links to pages `with_bad_canonical`, which have theirs."""
    linking = {
        one: _links_of(one, targets)
        for one in targets.judged
        if one.page.content.alternates and not one.other_canonical
    }
    if not linking:
        return
    switchers, is_valid = _switchers(linking, targets), cache(is_valid_code)
    elsewhere = _built_elsewhere([one for one in linking.values() if one not in switchers], targets)
    named_by = cache(lambda page: _pages_named_by(page, targets))
    for page, links in linking.items():
        for code, url in sorted(links):
            named, cause = targets.page_at(url), None
            if not is_valid(code):
                cause = _BAD_CODE
            elif links in switchers or named is page or _top_folder(url, targets) in elsewhere:
                continue
            elif fault := targets.fault_at(url):
                may_redirect = code.lower() == DEFAULT and fault is Fault.REDIRECTS
                cause = None if may_redirect else _NAMES_A_PAGE_THAT[fault]
            elif named is None or code.lower() == DEFAULT:
                continue
            elif named.other_canonical:
                cause = None if named in with_bad_canonical else _NAMES_A_COPY
            elif _is_read(named := after_redirects(named, targets.context.addresses)):
                cause = None if named is page or page in named_by(named) else _NOT_RETURNED
            if cause:
                log.find("broken-hreflang", targets.place(page, url, f'hreflang="{code}"'), cause)


def _links_of(candidate: Candidate, targets: Targets) -> _Links:
    page, addresses = candidate.page, targets.context.addresses
    pairs = page.content.alternates
    return frozenset((code, url) for code, href in pairs if (url := addresses.target(page, href)))


def _is_read(candidate: Candidate) -> bool:
    """Whether the page is listed and was read. One that an outage kept from a crawl was not."""
    page = candidate.page
    return not candidate.objection and bool(page.content.digest) and page.crawl.taken_before is None


def _pages_named_by(candidate: Candidate, targets: Targets) -> set[Candidate]:
    """The translations that the page names, or that a sitemap or a plugin names for it."""
    page, addresses = candidate.page, targets.context.addresses
    named = [url for _, url in _links_of(candidate, targets)]
    named += (link.href for mention in page.sitemaps.mentions for link in mention.entry.alternates)
    named += (
        urls.of_file(addresses.base, path) for path in (page.plugin.translations or {}).values()
    )
    return {after_redirects(one, addresses) for one in map(targets.page_at, named) if one}


def _switchers(linking: dict[Candidate, _Links], targets: Targets) -> set[_Links]:
    """The sets of links that are a theme's menu of languages, and say nothing of translations.

    Such a set stands on several pages, and leads to each language's home page. Material writes
    one into every page, with whatever addresses its config gives, and has no setting against it.
    """
    carriers: dict[_Links, list[Candidate]] = defaultdict(list)
    for page, links in linking.items():
        carriers[links].append(page)
    found = set()
    for links, pages in carriers.items():
        named = {targets.page_at(url) for _, url in links}
        is_repeated = len(pages) > 1 and not named.issuperset(pages)
        is_material = any(one.page.generator.theme_reads_sitemap for one in pages)
        if is_repeated or is_material:
            leads_home = all(_is_a_home(url, targets) for _, url in links)
            if leads_home or (is_repeated and is_material):
                found.add(links)
    return found


def _is_a_home(url: str, targets: Targets) -> bool:
    """Whether the URL is the root of the site or of a language. Another site's URL counts too."""
    path = urls.styled(targets.context.addresses.inside(url) or "", "bare")
    return not path or languages.is_language_folder(urls.file_name(path))


def _top_folder(url: str, targets: Targets) -> str:
    return (targets.context.addresses.inside(url) or "").partition("/")[0]


def _built_elsewhere(sets: list[_Links], targets: Targets) -> set[str]:
    """The language folders into which most pages link, and in which this build has no file."""
    site = targets.context.site
    if site.is_crawl:  # The server has answered for every build.
        return set()
    tops = ({_top_folder(url, targets) for _, url in links} for links in sets)
    counts = Counter(top for of_one_page in tops for top in of_one_page)
    present = {path.partition("/")[0] for path in site.files}
    size = sum(not one.page.is_document for one in targets.judged)
    return {
        top
        for top, pages in counts.items()
        if is_most(pages, size, at_least=_FEWEST_LINKS_TO_ANOTHER_BUILD)
        and top not in present
        and languages.is_language_folder(top)
    }
