"""Every kind of finding, under its stable code."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct, structs

Severity = Literal["error", "warning"]

_ERRORS = {
    "malformed": "The file cannot be read as it is. Write it with an XML library.",
    "encoding": "The file is not UTF-8. Save it as UTF-8.",
    "namespace": "An element has the wrong namespace, or none. Correct or add its xmlns.",
    "empty": "The file lists nothing. Check the generator's site URL, or remove the file.",
    "too-many-urls": "The file is over 50,000 URLs. Split it, with an index.",
    "too-large": "The file is over 50 MB uncompressed. Split it, with an index.",
    "missing-loc": "An entry has no <loc>. Give it one.",
    "not-a-url": "A text sitemap holds a line that is not a URL. Remove it.",
    "unknown-element": "An element is misspelt, or out of place. Correct or remove it.",
    "unknown-attribute": "An attribute is misspelt, or out of place. Correct or remove it.",
    "stray-text": "Text stands outside any field. Put it in its element, or remove it.",
    "element-order": (
        "Elements are out of order. Write loc, lastmod, changefreq, priority, then extensions."
    ),
    "repeated-element": "An entry has an element twice. Keep one.",
    "relative-url": "A URL is not absolute http(s). Set the site's URL in the generator.",
    "unencoded-url": "A URL holds characters that must be percent-encoded. Encode it once.",
    "url-too-long": "A URL has 2,048 characters or more. Shorten it, or remove its entry.",
    "out-of-scope": (
        "A URL is outside the sitemap's scheme, host or folder. "
        "Correct the base URL, or move the sitemap."
    ),
    "duplicate": "A page is listed twice. Keep one entry.",
    "bad-lastmod": "A date is not in the W3C form. Write 2026-12-31, or a time with a zone.",
    "future-lastmod": "A date is in the future. Give the date of the last change, or none.",
    "bad-changefreq": (
        "A changefreq is not always, hourly, daily, weekly, monthly, yearly or never. "
        "Correct or drop it."
    ),
    "bad-priority": "A priority is not from 0.0 to 1.0. Correct or drop it.",
    "bad-image": (
        "An image has no usable address, or a page has over 1,000 images. "
        "Give absolute URLs, and at most 1,000 for a page."
    ),
    "bad-video": (
        "A video is incomplete or over a limit. Give a thumbnail, title, description and location."
    ),
    "bad-news": (
        "A news entry is incomplete or misspelt. Give the publication, language, date and title."
    ),
    "stale-news": "A news entry is over two days old. Rebuild the news sitemap more often.",
    "too-many-news": "The file has over 1,000 news entries. Split it.",
    "bad-hreflang": (
        "An hreflang link has a wrong code or address. "
        "Use codes like pt-BR, once each, and absolute URLs."
    ),
    "hreflang-href": "An hreflang link has no href. Give it one.",
    "hreflang-self": "A page's hreflang links lack the page itself. Add it.",
    "hreflang-return": (
        "An hreflang link gets no link back, so search engines ignore it. "
        "Make each translation link to all the others."
    ),
    "broken-child": "A sitemap that is named cannot be read. Publish it, or remove its line.",
    "nested-index": (
        "An index names another index, which Google refuses. Name that one's sitemaps instead."
    ),
    "self-listing": "An index lists itself, which Google refuses. Remove that entry.",
    "missing": "A listed page does not exist. Remove its entry.",
    "unavailable": (
        "A listed page keeps failing or gives no answer. Look at the server, and check again."
    ),
    "noindex": "A listed page says noindex. Remove its entry, or the directive.",
    "blocked": "A listed page is disallowed by robots.txt. Remove its entry, or the rule.",
    "redirect": "A listed URL redirects. List where it leads.",
    "non-canonical": (
        "A listed page names another URL as canonical. List that one, or correct the link."
    ),
    "not-a-page": "A listed URL is an empty file, an error page or a draft. Remove its entry.",
}
_WARNINGS = {
    "build-time": (
        "Many dates seem to be the time of a build, or of one sweeping commit. "
        "Give true dates, or none. "
        "If they are true, check the built folder, where their sources can confirm them."
    ),
    "wrong-lastmod": (
        "The git history contradicts a date. Give the date of the text's last change, or none."
    ),
    "shared-canonical": (
        "Most pages name one other page as canonical. Make each page's link name itself."
    ),
    "off-schema": (
        "Search engines may read this, but the official schemas refuse it. "
        "Change it, or pass --ignore off-schema."
    ),
    "hreflang-untranslated": (
        "A page is offered as a translation, but has the same text. Drop that link."
    ),
    "unlisted": "An indexable page is not listed. List it, or exclude it in the config.",
    "bad-canonical": (
        "A canonical link names nothing that search engines can index. "
        "Make it name the page itself, or its original, at the site's real address."
    ),
    "broken-hreflang": (
        "A page's hreflang link has a bad code, gets no link back, or names a page that is missing "
        "or not indexable. Correct or remove the link."
    ),
    "broken-redirect": (
        "A redirect leads to nothing, or in a circle. Point it at a page that exists."
    ),
    "no-history": (
        "Pages are undated only because the clone is shallow, or git is not installed. "
        "Give the build git and the whole history, or keep a state file."
    ),
    "hidden-home": (
        "The home page is noindex or blocked, while other pages are not. "
        "Remove the directive, or the rule."
    ),
    "broken-llms-link": (
        "llms.txt links to a page that the site does not have. Correct or remove the link."
    ),
    "lost": (
        "Published URLs are lost. Redirect them, or name them in allow_lost if you meant that."
    ),
}
CODES: dict[str, str] = _ERRORS | _WARNINGS
"""What each code means, in one sentence, and then the mend."""


class Place(Struct, frozen=True, gc=False):
    """One of the pages that a finding is about."""

    file: str
    url: str
    address: str = ""
    """The address at fault, which the page names or leads to."""
    detail: str = ""
    line: int | None = None

    @property
    def fault(self) -> str:
        """The address and the detail, as one text."""
        return ": ".join(filter(None, (self.address, self.detail)))

    def __str__(self) -> str:
        file = f"{self.file}:{self.line}" if self.line else self.file
        return f"{file} ({self.fault})" if self.fault else file


class Finding(Struct, frozen=True):
    """One thing that is wrong. If it has `pages`, its place and detail are those of the first."""

    code: str
    severity: Severity
    url: str | None
    file: str
    line: int | None
    detail: str = ""
    """What `advice` cannot say of this one case, such as the value at fault."""
    cause: str = ""
    """For a code with several causes: what is wrong here, in one sentence, and then the mend."""
    pages: tuple[Place, ...] = ()
    """Every page with this cause. Empty for a fault in one entry or file of a sitemap."""

    @property
    def advice(self) -> str:
        """What is wrong, and the mend."""
        return self.cause or CODES[self.code]

    @property
    def places(self) -> tuple[Place, ...]:
        """Its `pages`, or else its own one place."""
        return self.pages or (Place(self.file, self.url or "", "", self.detail, self.line),)

    @property
    def message(self) -> str:
        """The advice, followed by the detail if there is one."""
        return f"{self.advice} ({self.detail})" if self.detail else self.advice

    def to_dict(self) -> dict[str, object]:
        """The finding as it appears in JSON output."""
        names = ("code", "severity", "url", "file", "line", "message")
        pages = {"pages": list(map(structs.asdict, self.pages))} if self.pages else {}
        return {name: getattr(self, name) for name in names} | pages


def finding(
    code: str, file: str, line: int | None = None, url: str | None = None, detail: str = ""
) -> Finding:
    """A finding with the severity of its code. An empty URL, or line 0, becomes None."""
    severity: Severity = "warning" if code in _WARNINGS else "error"
    return Finding(code, severity, url or None, file, line or None, detail)


def finding_of_pages(code: str, cause: str, pages: Iterable[Place]) -> Finding:
    """The one finding for all the pages that have a cause. It is always a warning."""
    first, *_ = ordered = tuple(sorted(pages, key=lambda one: (one.line or 0, one.url, one.file)))
    return Finding(
        code, "warning", first.url or None, first.file, first.line, first.fault, cause, ordered
    )
