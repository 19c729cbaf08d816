"""The reasons for skipping a page, and what each means to the site's owner.

The report, `-v` and the manual all take their words from here.
"""

from enum import StrEnum
from typing import ClassVar

from msgspec import Struct

from sitemap_ssg.model.entry import Record


class Reason(StrEnum):
    """Why a candidate is not listed."""

    NOINDEX = "noindex"
    ROBOTS = "robots"
    CANONICAL = "canonical"
    REDIRECT = "redirect"
    ERROR_PAGE = "error-page"
    NOT_A_PAGE = "not-a-page"
    UTILITY = "utility"
    OLD_VERSION = "old-version"
    MISSING = "missing"
    STALE = "stale"
    DRAFT = "draft"
    OPT_OUT = "opt-out"
    EXCLUDED = "excluded"
    DUPLICATE = "duplicate"
    UNLINKED = "unlinked"
    HTTP_ERROR = "http-error"
    OFF_SITE = "off-site"
    LIMIT = "limit"
    INVALID = "invalid"


class Skipped(Record, frozen=True):
    """A candidate that is not listed, and why."""

    url: str
    source: str
    """The file, line or URL that it came from."""
    reason: Reason
    detail: str = ""

    PARSERS: ClassVar = {"reason": Reason}


class Explanation(Struct, frozen=True):
    """Plain text, but for `code` between backticks."""

    meaning: str
    mend: str
    is_problem: bool = False
    """It points to a fault, where the others usually do what the owner meant."""

    @property
    def verdict(self) -> str:
        """`is_problem`, in words."""
        return "A problem" if self.is_problem else "Usually fine"


EXPLANATIONS = {
    Reason.DRAFT: Explanation(
        "The generator treats it as a draft, or as hidden.",
        "To list it, publish it in its front matter or the generator's config.",
    ),
    Reason.OLD_VERSION: Explanation(
        "It belongs to a version of the site that is not the current one.",
        "To list every version, pass `--versions all`.",
    ),
    Reason.NOT_A_PAGE: Explanation(
        "It has nothing for a visitor: it is empty, a template, a fragment of HTML, a "
        "verification file or a file that sitemap-ssg wrote.",
        "If it should be a page, check that the build gave it its layout and text.",
    ),
    Reason.ERROR_PAGE: Explanation(
        "It is named like a page that hosts show for an error, such as `404.html`.",
        "If it is an ordinary page, rename it, or name it in `extra_urls`.",
    ),
    Reason.UTILITY: Explanation(
        "It is a generator's machinery, such as a search page, or it asks for a password.",
        "To list it anyway, name it in `extra_urls`.",
    ),
    Reason.STALE: Explanation(
        "It is in the output folder, but this build did not write it.",
        "If it is left over, delete it. If it is meant to be there, name it in `extra_urls`.",
    ),
    Reason.OPT_OUT: Explanation(
        "Its front matter asks that it be skipped, as with `sitemap: false`.",
        "To list it, remove that line.",
    ),
    Reason.REDIRECT: Explanation(
        "The page or its host sends visitors on to another address.",
        "Search engines want the address that it leads to. To list this one, remove the redirect.",
    ),
    Reason.EXCLUDED: Explanation(
        "Your settings exclude it, or the plugin that wrote the sitemap left it out.",
        "To list it, change the pattern or setting that is named.",
    ),
    Reason.NOINDEX: Explanation(
        "A robots meta tag or an `X-Robots-Tag` header tells search engines not to index it.",
        "To list it, remove the `noindex`, `none` or `unavailable_after`.",
    ),
    Reason.ROBOTS: Explanation(
        "robots.txt forbids search engines to fetch it.",
        "To list it, remove or narrow the `Disallow` line.",
    ),
    Reason.MISSING: Explanation(
        "The site's sitemap lists it, but it has no file, and no server answers for it.",
        "Restore the page or redirect it. If a server does answer, name it in `extra_urls`.",
        is_problem=True,
    ),
    Reason.CANONICAL: Explanation(
        "Its canonical link tells search engines to index another page in its place.",
        "If it is not a copy of that page, make its canonical link name itself.",
    ),
    Reason.DUPLICATE: Explanation(
        "Another file has the same address or the same bytes, and is listed in its place.",
        "To choose which is listed, give the copy a canonical link, or exclude it.",
    ),
    Reason.UNLINKED: Explanation(
        "No listed page links to it. Documents need such a link, and so do pages that the "
        "generator's sitemap leaves out. In a crawl, so do the pages of the previous sitemap.",
        "To list it, link to it. Or pass `--docs all` for documents, and `--orphans` for pages.",
    ),
    Reason.HTTP_ERROR: Explanation(
        "The server answered with an error, or not at all.",
        "Restore the page, or correct the links that lead to it.",
        is_problem=True,
    ),
    Reason.OFF_SITE: Explanation(
        "It redirects out of the site, or is published elsewhere.",
        "List it in that site's sitemap. If it is part of this site, correct `--base-url`.",
    ),
    Reason.LIMIT: Explanation(
        "It is beyond `max_depth`, `max_urls` or a limit of the crawl.",
        "To list it, raise the limit that is named.",
    ),
    Reason.INVALID: Explanation(
        "Its URL has 2,048 characters or more, which search engines refuse.",
        "Give it a shorter address.",
        is_problem=True,
    ),
}
