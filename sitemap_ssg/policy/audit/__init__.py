"""The findings about what a site tells search engines, once every page is listed or skipped.

Every job that reads pages comes through here, so `check` and a run find the same. An audit changes
no verdict. It reports only what is proved, and what the site's owner can mend.
"""

import re

from sitemap_ssg.base import urls
from sitemap_ssg.base.findings import Place
from sitemap_ssg.base.log import Log
from sitemap_ssg.model.fate import Fate
from sitemap_ssg.model.history import NO_GIT, SHALLOW
from sitemap_ssg.model.outcome import Outcome
from sitemap_ssg.model.published import Published
from sitemap_ssg.model.reasons import Reason
from sitemap_ssg.policy.audit.canonicals import audit_canonicals
from sitemap_ssg.policy.audit.targets import Fault, Targets
from sitemap_ssg.policy.audit.translations import audit_translations
from sitemap_ssg.policy.fates import fates_of
from sitemap_ssg.policy.rules import Context
from sitemap_ssg.policy.whole_site import after_redirects
from sitemap_ssg.sitemaps import llms

_NO_FILE = (
    "The site's sitemap lists URLs that have no file, so they are skipped. "
    "Restore or redirect them; if a server answers for them, name them in extra_urls."
)
_HOME_IS = {
    Reason.NOINDEX: (
        "The home page is noindex, while other pages are not. "
        "Remove the robots meta tag, or the X-Robots-Tag header, that says so."
    ),
    Reason.ROBOTS: (
        "The home page is blocked by robots.txt, while other pages are not. "
        "Remove or narrow the Disallow line."
    ),
}
_UNDATED_BY = {
    SHALLOW: (
        "This is a shallow clone. Fetch the whole history (fetch-depth: 0 on GitHub, "
        "GIT_DEPTH: 0 on GitLab), or keep a state file. These pages have no date."
    ),
    NO_GIT: "git is not installed. Install it, or keep a state file. These pages have no date.",
}
# mike and Docusaurus write a stub for every page, as `latest/404.html` or `404/`.
_STUB_OF_THE_404_PAGE = re.compile(r"(^|/)404(\.html)*/?$")
# A link to a file whose name starts like this is not judged, since the run may yet write that file.
_OUTPUTS = ("sitemap", "llms")


def audit(context: Context, outcome: Outcome, log: Log) -> None:
    """Log every finding about the site's pages."""
    targets = Targets(context, outcome)
    with_bad_canonical = audit_canonicals(targets, log)
    audit_translations(targets, with_bad_canonical, log)
    for rule in (_missing_pages, _broken_redirects, _hidden_home, _no_history, _llms_links):
        rule(targets, log)


def _missing_pages(targets: Targets, log: Log) -> None:
    for missing in targets.skipped_for(Reason.MISSING):
        sitemap = targets.file(missing.page.label)
        log.find("missing", Place(sitemap, missing.url, missing.url), _NO_FILE)


def _broken_redirects(targets: Targets, log: Log) -> None:
    context = targets.context
    # A crawl has an HTTP error for an address that redirects to itself.
    redirects = {
        one.url: one
        for one in targets.skipped_for(Reason.REDIRECT, Reason.HTTP_ERROR)
        if not context.selection.exclusion(one.path, one.page.path, one.page.source.path)
        and not _STUB_OF_THE_404_PAGE.search(one.path)
    }
    outcome, asked = targets.outcome, Published(unlisted=set(redirects))
    for end in fates_of(asked, outcome.entries, context.site, outcome, context.settings):
        if end.fate is not Fate.BROKEN_REDIRECT:
            continue
        redirect = redirects[end.url]
        if end.to is None:
            # A server that redirects an address to itself is at fault. A stub that has no web
            # address for its target may be meant to open an app or a mail program.
            is_proved = redirect.page.label in context.site.replies
        else:
            is_proved = targets.fault_at(end.to) is not None
        if is_proved:
            log.find("broken-redirect", targets.place(redirect, end.to or "", end.detail))


def _hidden_home(targets: Targets, log: Log) -> None:
    addresses = targets.context.addresses
    home = addresses.locate(addresses.base)
    # The root may lead on to a language or a version, whose first page is then the home page.
    home = home and after_redirects(home, addresses)
    is_any_listed = any(not one.objection and not one.page.is_document for one in targets.judged)
    if home and home.objection and home.reason in _HOME_IS and is_any_listed:
        reason, detail = home.objection
        log.find("hidden-home", targets.place(home, detail=detail), _HOME_IS[reason])


def _no_history(targets: Targets, log: Log) -> None:
    # With a state file, the owner has done what the finding would ask.
    if targets.context.site.state or not targets.context.settings.lastmod:
        return
    for candidate in targets.judged:
        obstacle = candidate.page.history.obstacle
        entry = targets.outcome.entries.get(candidate.url)
        cause = _UNDATED_BY.get(obstacle)
        if cause and entry and not entry.lastmod and not candidate.objection:
            log.find("no-history", targets.place(candidate), cause)
            log.withdraw_note(obstacle)


def _llms_links(targets: Targets, log: Log) -> None:
    site = targets.context.site
    own_url = site.base_url + llms.NAME
    for line, href in site.llms_links:
        url = urls.resolve(own_url, href)
        is_page = url and not urls.file_name(url).startswith(_OUTPUTS)
        if url and is_page and targets.fault_at(url) is Fault.MISSING:
            log.find("broken-llms-link", Place(targets.file(llms.NAME), own_url, url, line=line))
