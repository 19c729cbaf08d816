"""The rules for one page. The first that objects gives the reason. Each is a row of `RULES`."""

import re
from collections.abc import Callable, Iterable

from msgspec import Struct, structs

from sitemap_ssg import limits
from sitemap_ssg.base import languages, urls
from sitemap_ssg.base.credentials import redact
from sitemap_ssg.model import front_matter
from sitemap_ssg.model.hosting import Redirect
from sitemap_ssg.model.page import CrawlFacts, Objection, Page
from sitemap_ssg.model.reasons import Reason
from sitemap_ssg.model.site import Site
from sitemap_ssg.policy.addresses import Addresses, Candidate
from sitemap_ssg.policy.selection import Selection
from sitemap_ssg.settings import Settings
from sitemap_ssg.web import robots
from sitemap_ssg.web.robots_txt import Robots

_VERIFICATION_FILE = re.compile(
    r"(google[0-9a-f]{8,}|yandex_[0-9a-f]{8,}|baidu_verify_[\w-]+|naver[0-9a-f]{16,}|pinterest-[0-9a-f]{5})\.html"
)
_ERROR_PAGE = re.compile(r"(?:(.+)/)?(200|40[0134x]|410|429|50[0234x]|[45]xx)(?:\.html?|/)?", re.I)
_NAMED_LIKE_AN_ERROR = "named like the page that a host shows for an error"
_ONLY_A_LOGIN = "only a password form"


class Context(Struct, frozen=True):
    """What the rules may consult besides the page."""

    site: Site
    settings: Settings
    addresses: Addresses
    selection: Selection
    robots: Robots
    agent: str = "Googlebot"
    """Whose rules in robots.txt count."""

    @classmethod
    def of(cls, site: Site, settings: Settings) -> "Context":
        """The context for judging the pages of `site`."""
        rules = Robots(site.robots_txt if settings.respect_robots else b"")
        selection = Selection(settings, ranks_by_depth=site.ranks_by_depth)
        return cls(site, settings, Addresses(site), selection, rules)


SkipRule = Callable[[Candidate, Context], str | None]
"""Gives the detail of its objection, if it has one."""


def _not_a_page(candidate: Candidate, context: Context) -> str | None:
    if _VERIFICATION_FILE.fullmatch(candidate.page.url.rpartition("/")[2]):
        return "a search engine's verification file"
    return candidate.page.content.not_a_page


def guess_against(candidate: Candidate, context: Context) -> Objection | None:
    """Why a page looks like an error page or a login, where that is only a guess.

    The page stays if the site's own sitemap lists it and a listed page links to it.
    """
    if (code := _error_code(candidate, context)).isdecimal() and code != "404":
        return Reason.ERROR_PAGE, _NAMED_LIKE_AN_ERROR
    content = candidate.page.content
    if content.is_login and not content.is_bare_login and candidate.path:
        return Reason.UTILITY, _ONLY_A_LOGIN
    return None


def _is_vouched_for(page: Page, site: Site) -> bool:
    """Whether the site's own sitemap lists the page. In a plugin, whether it has a source file."""
    if site.is_crawl:
        return bool(page.sitemaps.mentions) and not page.crawl.is_orphan
    if site.plugin:
        return bool(page.source.path)
    return any(mention.entry.url for mention in page.sitemaps.mentions)


def _may_stay_if_linked(candidate: Candidate, context: Context, reason: Reason) -> bool:
    """Whether a page that only looks like an error page or a login may stay for now.

    `drop_unlinked` drops it later if no listed page links to it.
    """
    guess = guess_against(candidate, context)
    return bool(guess and guess[0] is reason and _is_vouched_for(candidate.page, context.site))


def _error_code(candidate: Candidate, context: Context) -> str:
    """The code, such as 404 or 50x, that names a page at the root of a site or of a language."""
    match = _ERROR_PAGE.fullmatch(urls.without_index(candidate.page.path or candidate.path))
    if match is None:
        return ""
    folder, code = match.groups()
    is_at_a_root = (
        not folder
        or languages.is_language_folder(folder)
        or f"{folder}/sitemap.xml" in context.site.files
    )
    return code if is_at_a_root else ""


def _error_page(candidate: Candidate, context: Context) -> str | None:
    if not _error_code(candidate, context):
        return None
    may_stay = _may_stay_if_linked(candidate, context, Reason.ERROR_PAGE)
    return None if may_stay else _NAMED_LIKE_AN_ERROR


def _old_version(candidate: Candidate, context: Context) -> str | None:
    if candidate.page.generator.old_version and context.settings.versions == "current":
        return f"the current version is {candidate.page.generator.old_version}"
    return None


def _utility(candidate: Candidate, context: Context) -> str | None:
    if candidate.page.generator.machinery_of:
        return f"part of {candidate.page.generator.machinery_of}'s machinery"
    # The home page stays, whatever it is.
    if candidate.page.content.is_login and candidate.path:
        return None if _may_stay_if_linked(candidate, context, Reason.UTILITY) else _ONLY_A_LOGIN
    return None


def _stale(candidate: Candidate, context: Context) -> str | None:
    # Generators copy a document only when it has changed, so `drop_unlinked` judges an old one.
    if candidate.page.plugin.is_stale and not candidate.page.is_document:
        return f"this {context.site.plugin} build did not write it"
    return None


def _opt_out(candidate: Candidate, context: Context) -> str | None:
    return front_matter.opt_out(candidate.page.source.metadata)


def _redirect(candidate: Candidate, context: Context) -> str | None:
    page, refresh = candidate.page, candidate.page.content.refresh
    if not refresh:
        return None
    # A page that reloads itself after a delay, or goes to its own fragment or query, is no
    # redirect. One that reloads at once is a loop, and is skipped.
    may_settle = page.content.is_refresh_delayed or "#" in refresh or "?" in refresh
    if may_settle and context.addresses.follow(page, refresh) is candidate:
        return None
    return f"sends visitors on to {context.addresses.target(page, refresh) or redact(refresh)}"


def _redirected_by_host(candidate: Candidate, context: Context) -> str | None:
    redirect = host_redirect(candidate, context)
    if redirect is None or not redirect.is_sure:
        return None
    action = f"redirects it to {redact(redirect.target)}" if redirect.target else "hides it"
    return f"the host {action} ({redirect.rule})"


def host_redirect(candidate: Candidate, context: Context) -> Redirect | None:
    """What the web host answers in place of the page, unless that leads to the page itself."""
    site, page = context.site, candidate.page
    if not site.hosting.candidates:
        return None
    redirect = site.hosting.redirect(site.on_host(candidate.path), has_file=not page.has_no_file)
    if redirect is None or not redirect.target:
        return redirect
    return None if context.addresses.follow(page, redirect.target) is candidate else redirect


def _not_uploaded(candidate: Candidate, context: Context) -> str | None:
    rule = candidate.page.path and context.site.hosting.ignored_by(candidate.page.path)
    return f"the host does not upload it ({rule})" if rule else None


def _closed_by_host(candidate: Candidate, context: Context) -> str | None:
    rule = context.site.closed_by(candidate.path, candidate.page)
    return f"the host asks visitors to sign in ({rule})" if rule else None


def _excluded(candidate: Candidate, context: Context) -> str | None:
    if candidate.page.is_document and context.settings.docs == "none":
        return "docs is none"
    return context.selection.exclusion(
        candidate.path, candidate.page.path, candidate.page.source.path
    )


def _noindex(candidate: Candidate, context: Context) -> str | None:
    directives = candidate.page.content.directives
    if directives and (robots.says(directives, "noindex") or robots.has_expired(directives)):
        return "search engines are told " + ", ".join(directives)
    return None


def _robots(candidate: Candidate, context: Context) -> str | None:
    is_allowed = context.robots.allows(candidate.url, context.agent)
    return None if is_allowed else "robots.txt disallows it"


def _missing(candidate: Candidate, context: Context) -> str | None:
    site, page = context.site, candidate.page
    is_unexplained = page.has_no_file and not page.sitemaps.was_added
    if is_unexplained and not site.serves_without_file(candidate.path):
        return f"{page.label} lists it, but it has no file, and no server or rewrite answers for it"
    return None


def _canonical(candidate: Candidate, context: Context) -> str | None:
    if candidate.other_canonical and context.settings.canonical_only:
        return f"its canonical link names {candidate.other_canonical}"
    return None


def _left_out_by_plugin(candidate: Candidate, context: Context) -> str | None:
    if candidate.page.sitemaps.withheld and context.site.decided_by:
        return f"the {context.site.decided_by} plugin does not list it"
    return None


def _invalid(candidate: Candidate, context: Context) -> str | None:
    length = len(candidate.url)
    return f"the URL has {length:,} characters" if length >= limits.URL_LENGTH else None


def _too_deep(candidate: Candidate, context: Context) -> str | None:
    most = context.settings.max_depth
    return f"deeper than max_depth {most}" if most and candidate.depth > most else None


# The rules for what a page is come before those for what its tags say. A redirect is often noindex
# and non-canonical too, and should be reported as a redirect.
RULES: tuple[tuple[Reason, SkipRule], ...] = (
    (Reason.OLD_VERSION, _old_version),
    (Reason.EXCLUDED, _not_uploaded),
    (Reason.NOT_A_PAGE, _not_a_page),
    (Reason.ERROR_PAGE, _error_page),
    (Reason.UTILITY, _utility),
    (Reason.STALE, _stale),
    (Reason.OPT_OUT, _opt_out),
    (Reason.REDIRECT, _redirect),
    (Reason.REDIRECT, _redirected_by_host),
    (Reason.EXCLUDED, _excluded),
    (Reason.UTILITY, _closed_by_host),
    (Reason.NOINDEX, _noindex),
    (Reason.ROBOTS, _robots),
    (Reason.MISSING, _missing),
    (Reason.CANONICAL, _canonical),
    (Reason.EXCLUDED, _left_out_by_plugin),
    (Reason.INVALID, _invalid),
    (Reason.LIMIT, _too_deep),
)


# These can judge a URL that nobody has fetched, or that has no page behind it.
_ADDRESS_RULES = [
    (reason, rule)
    for reason, rule in RULES
    if rule in (_redirected_by_host, _excluded, _robots, _invalid, _too_deep)
]


def first_objection(
    candidate: Candidate, context: Context, rules: Iterable[tuple[Reason, SkipRule]] = RULES
) -> Objection | None:
    """Why the candidate is left out, if it is."""
    if candidate.page.objection:
        return candidate.page.objection
    for reason, rule in rules:
        if detail := rule(candidate, context):
            return reason, detail
    return None


class Screen:
    """Judges a URL without its page: for a list of URLs, or before a crawl fetches the page."""

    def __init__(self, site: Site, settings: Settings, agent: str = "Googlebot") -> None:
        context = Context.of(structs.replace(site, pages=[]), settings)
        self._context = structs.replace(context, agent=agent)

    def __call__(self, url: str, path: str, clicks: int | None = None) -> Objection | None:
        """Why `url`, which is `path` below the base, is left out, if that can be told already."""
        page = Page(url, url, has_no_file=True, crawl=CrawlFacts(clicks))
        candidate = Candidate(page, path, url)
        return first_objection(candidate, self._context, _ADDRESS_RULES)
