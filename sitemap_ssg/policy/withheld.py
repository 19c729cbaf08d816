"""Which pages our mark must remember as withheld, once the generator's sitemap is gone."""

from sitemap_ssg.model.reasons import Reason
from sitemap_ssg.policy.addresses import Candidate
from sitemap_ssg.policy.rules import Context
from sitemap_ssg.sitemaps.mark import address_token, page_token

# A page that says noindex says so on every run; for these, only our mark remembers.
_UNSEEN_IN_THE_PAGE = (Reason.UNLINKED, Reason.EXCLUDED, Reason.LIMIT)


def withheld_tokens(context: Context) -> frozenset[str]:
    """A page stays withheld until a link or another's sitemap brings it in.

    It does not matter that it is absent, or broken, or listed by `orphans`, for one run.
    """
    before = context.site.withheld_before
    tokens = set(before)
    for candidate in context.addresses.candidates:
        page, objection = candidate.page, candidate.objection
        if objection and objection[0] is Reason.REDIRECT and _is_spelled_by_a_sitemap(candidate):
            tokens.add(address_token(candidate.path))
        if not page.withheld:
            if before and page.path:
                tokens.discard(page_token(page.path))
        elif objection is None and not context.settings.orphans:
            tokens.discard(page_token(page.path))
        elif objection is None or objection[0] in _UNSEEN_IN_THE_PAGE:
            tokens.add(page_token(page.path))
    return frozenset(tokens)


def _is_spelled_by_a_sitemap(candidate: Candidate) -> bool:
    """A host may redirect `/a` and serve `/a/`. Only that sitemap said which is the page's."""
    page = candidate.page
    return bool(page.path) and "url" in candidate.taken and not page.content.refresh
