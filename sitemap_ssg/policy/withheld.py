"""Which pages the mark in our sitemap must remember as withheld.

A page is withheld if the generator's own sitemap left it out. Our sitemap replaces that one, so the
next run can learn this only from our mark, which holds a token for each such page.
"""

from sitemap_ssg.model.reasons import Reason
from sitemap_ssg.policy.addresses import Candidate
from sitemap_ssg.policy.rules import Context
from sitemap_ssg.sitemaps.mark import address_token, page_token

# A page that is skipped for another reason, such as noindex, shows that itself on every run.
_UNSEEN_IN_THE_PAGE = (Reason.UNLINKED, Reason.EXCLUDED, Reason.LIMIT)


def withheld_tokens(context: Context) -> frozenset[str]:
    """The tokens for the next mark.

    A page stays withheld until a link, or another program's sitemap, brings it in. It stays so even
    if for one run it is absent, or broken, or listed by the `orphans` setting.
    """
    before = context.site.withheld_before
    tokens = set(before)
    for candidate in context.addresses.candidates:
        page, reason = candidate.page, candidate.reason
        if reason is Reason.REDIRECT and _is_spelled_by_a_sitemap(candidate):
            tokens.add(address_token(candidate.path))
        if not page.sitemaps.withheld:
            if before and page.path:
                tokens.discard(page_token(page.path))
        elif reason is None and not context.settings.orphans:
            tokens.discard(page_token(page.path))
        elif reason is None or reason in _UNSEEN_IN_THE_PAGE:
            tokens.add(page_token(page.path))
    return frozenset(tokens)


def _is_spelled_by_a_sitemap(candidate: Candidate) -> bool:
    """Whether the spelling of the page's address came from the sitemap that we replace.

    A host may redirect `/a` and serve `/a/`. If the mark forgot that the page is `/a`, the next run
    would list it as `/a/`.
    """
    page = candidate.page
    return bool(page.path) and "url" in candidate.taken and not page.content.refresh
