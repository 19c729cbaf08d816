"""Translations: only links that are mutual, in sets that include the page itself."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from sitemap_ssg import limits
from sitemap_ssg.base import urls
from sitemap_ssg.base.log import Log
from sitemap_ssg.errors import InvalidValueError
from sitemap_ssg.model.entry import Alternate, parse_hreflang
from sitemap_ssg.model.fate import Fate
from sitemap_ssg.model.outcome import Outcome
from sitemap_ssg.policy.addresses import Addresses, Candidate
from sitemap_ssg.policy.rules import Context
from sitemap_ssg.policy.visit import Visitor

Links = dict[str, str]
"""URLs by language code."""

DEFAULT = "x-default"


class _Destinations:
    """Where hreflang links lead."""

    def __init__(self, listed: list[Candidate], context: Context, outcome: Outcome) -> None:
        self._listed, self._context, self._outcome = listed, context, outcome

    @cached_property
    def _visitor(self) -> Visitor:
        """This is made only when needed, since on most sites every link leads to a listed page."""
        return Visitor(
            self._context.site, self._outcome, {candidate.url for candidate in self._listed}
        )

    def direct(self, url: str) -> str | None:
        """The listed address of the page at `url`. Another site's URL is taken as it is."""
        if self._context.addresses.inside(url) is None:
            return url
        candidate = self._context.addresses.locate(url)
        return candidate.url if candidate and candidate.objection is None else None

    def moved(self, url: str) -> str | None:
        """The listed address that `url` leads to, by permanent redirects or by another spelling."""
        for _ in range(limits.REDIRECTS):
            visit = self._visitor.visit(url)
            if not (visit.to and (visit.is_permanent or visit.fate is Fate.SERVED)):
                break
            if found := self.direct(url := visit.to):
                return found
        return None


def alternates(
    listed: list[Candidate], context: Context, outcome: Outcome, log: Log
) -> dict[str, tuple[Alternate, ...]]:
    """Each listed URL's alternates, where it has any. `outcome` holds the skipped pages."""
    addresses, destinations = context.addresses, _Destinations(listed, context, outcome)
    translated = [
        candidate
        for candidate in listed
        if candidate.page.plugin.translations or candidate.page.content.alternates
    ]
    declared = {
        candidate.url: _usable(_own_pairs(candidate, addresses), destinations)
        for candidate in translated
    }
    _warn_of_plugins_codes(translated, log)
    sets = _mutual(translated, declared, addresses)
    # A page with no usable links of its own takes those that the site's sitemap has for it.
    inherited = {
        candidate: [(other.hreflang, other.href) for other in links]
        for candidate in listed
        if not sets.get(candidate.url) and (links := candidate.inherit("alternates"))
    }
    if inherited:
        declared |= {
            candidate.url: _usable(pairs, destinations) for candidate, pairs in inherited.items()
        }
        sets = _mutual([*translated, *inherited], declared, addresses)
    for candidate, pairs in inherited.items():
        if len(pairs) > max(len(sets[candidate.url]), 1):
            log.note(
                "dropped hreflang links that are not returned, or lead to no listed page",
                candidate.url,
            )
    return {
        url: tuple(Alternate(*link) for link in sorted(links.items()))
        for url, links in sets.items()
        if links
    }


def _mutual(
    translated: list[Candidate], declared: dict[str, Links], addresses: Addresses
) -> dict[str, Links]:
    """Each page's links, without those that the other page does not return."""
    sets = {candidate.url: _confirmed(candidate, declared, addresses) for candidate in translated}
    # A page whose own set was dropped no longer returns anyone's link.
    while (returned := {url: _returned(url, sets) for url in sets}) != sets:
        sets = returned
    return sets


def _returned(own: str, sets: dict[str, Links]) -> Links:
    """The links of the page at `own` that are still returned; none if only itself is left."""
    links = {
        code: url
        for code, url in sets[own].items()
        if code == DEFAULT or url not in sets or own in sets[url].values()
    }
    return links if set(links.values()) - {own} else {}


def _own_pairs(candidate: Candidate, addresses: Addresses) -> list[tuple[str, str | None]]:
    page = candidate.page
    pairs = [(code, addresses.target(page, href)) for code, href in page.content.alternates]
    if page.plugin.translations is not None:
        known = [
            (code, urls.of_file(addresses.base, path))
            for code, path in page.plugin.translations.items()
        ]
        defaults = [(code, url) for code, url in pairs if code.lower() == DEFAULT]
        pairs = [*known, *defaults] if len(known) > 1 else [*known]
    return pairs


def _usable(pairs: Iterable[tuple[str, str | None]], destinations: _Destinations) -> Links:
    """The links that have a valid code, and lead to a listed page or to another site."""
    valid = [
        (parse_hreflang(code), url, destinations.direct(url))
        for code, url in pairs
        if url and is_valid_code(code)
    ]
    named = {direct for code, _, direct in valid if code != DEFAULT}
    links: Links = {}
    for code, url, direct in valid:
        end = direct or destinations.moved(url)
        # A missing translation may redirect to another language's page, which is no translation.
        is_fallback = not direct and code != DEFAULT and end in named
        if end and not is_fallback and len(end) < limits.URL_LENGTH:
            links.setdefault(code, end)
    return links


def is_valid_code(code: str) -> bool:
    """Whether search engines take it as the value of hreflang."""
    try:
        parse_hreflang(code)
    except InvalidValueError:
        return False
    return True


def _warn_of_plugins_codes(translated: list[Candidate], log: Log) -> None:
    """Warn of invalid codes from a plugin. The audit reports only those in a page's own HTML."""
    codes = (code for candidate in translated for code in candidate.page.plugin.translations or ())
    for code in dict.fromkeys(codes):
        if not is_valid_code(code):
            log.warn(
                "dropped hreflang codes that are not ISO codes like en, en-GB or zh-Hans", code
            )


def _confirmed(candidate: Candidate, declared: dict[str, Links], addresses: Addresses) -> Links:
    """A page's links that are returned or lead to another site, with a link to the page itself."""
    own, links = candidate.url, declared[candidate.url]
    mutual = {
        code: url
        for code, url in links.items()
        if url == own or own in declared.get(url, {}).values() or addresses.inside(url) is None
    }
    if set(mutual.values()) <= {own}:
        return {}
    if own not in mutual.values():
        code = _own_code(candidate, [declared.get(url, {}) for url in mutual.values()])
        if code is None or code in links:
            return {}
        # A language switcher links every page to the home pages. One of those links, which is not
        # returned, then has the page's language already.
        if any(taken[:2] == code[:2] for taken in links.keys() - mutual):
            return {}
        mutual[code] = own
    return mutual | ({DEFAULT: links[DEFAULT]} if DEFAULT in links else {})


def _own_code(candidate: Candidate, partners: list[Links]) -> str | None:
    """The code under which a translation links to the page, else the page's own language."""
    for links in partners:
        for code, url in links.items():
            if url == candidate.url and code != DEFAULT:
                return code
    with suppress(InvalidValueError):
        return parse_hreflang(candidate.page.content.language)
    return None
