"""Every kind of finding, under its stable code."""

from typing import Literal

from msgspec import Struct

Severity = Literal["error", "warning"]

_ERRORS = {
    "malformed": "The file cannot be read as it is. Write it with an XML library.",
    "encoding": "The file is not UTF-8. Save it as UTF-8.",
    "namespace": "An element has the wrong namespace, or none. Correct or add its xmlns.",
    "empty": "The file lists nothing. Check the generator's site URL, or remove the file.",
    "too-many-urls": "The file is over 50,000 URLs. Split it, with an index.",
    "too-large": "The file is over 50 MB uncompressed. Split it, with an index.",
    "missing-loc": "An entry has no <loc>. Give it one.",
    "not-a-url": "A text sitemap holds a line that is no URL. Remove it.",
    "unknown-element": "An element is misspelt, or out of place. Correct or remove it.",
    "unknown-attribute": "An attribute is misspelt, or out of place. Correct or remove it.",
    "stray-text": "Text stands where only elements may. Put it in its element, or remove it.",
    "element-order": (
        "Elements are out of order. Write loc, lastmod, changefreq, priority, then extensions."
    ),
    "repeated-element": "An entry has an element twice. Keep one.",
    "relative-url": "A URL is not absolute http(s). Set the site's URL in the generator.",
    "unencoded-url": "A URL holds characters that must be percent-encoded. Encode it once.",
    "url-too-long": "A URL has 2,048 characters or more. Shorten it, or leave it out.",
    "out-of-scope": (
        "A URL is outside the sitemap's scheme, host or folder. "
        "Correct the base URL, or move the sitemap."
    ),
    "duplicate": "A page is listed twice. Keep one entry.",
    "bad-lastmod": "A date is not in the W3C form. Write 2026-12-31, or a time with a zone.",
    "future-lastmod": "A date is in the future. Give the date of the last change, or none.",
    "bad-changefreq": "A changefreq is not one of the seven words. Correct or drop it.",
    "bad-priority": "A priority is not from 0.0 to 1.0. Correct or drop it.",
    "bad-image": (
        "An image has no usable address, or a page has over 1,000. Give absolute URLs, and fewer."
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
    "hreflang-self": "A page's hreflang links leave out the page itself. Add it.",
    "hreflang-return": (
        "An hreflang link is not returned, so engines ignore it. "
        "List every version on each version."
    ),
    "broken-child": "A sitemap that is named cannot be read. Publish it, or remove its line.",
    "nested-index": "An index names an index, which Google refuses. Name its children instead.",
    "self-listing": "An index lists itself, which Google refuses. Remove that entry.",
    "missing": "A listed page does not exist. Remove its entry.",
    "unavailable": (
        "A listed page keeps failing or gives no answer. Look at the server, and check again."
    ),
    "noindex": "A listed page says noindex. Remove its entry, or the directive.",
    "blocked": "A listed page is disallowed by robots.txt. Remove its entry, or the rule.",
    "redirect": "A listed URL redirects. List where it leads.",
    "non-canonical": "A listed page names another URL as canonical. List that one.",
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
        "Most pages name one other page as canonical. Mend the layout, so that each names itself."
    ),
    "off-schema": (
        "Search engines may read this, but the official schemas refuse it. "
        "Change it, or pass --ignore off-schema."
    ),
    "hreflang-untranslated": (
        "A page is offered as a translation, but has the same text. Drop that link."
    ),
    "unlisted": "An indexable page is not listed. List it, or exclude it in the config.",
}
CODES: dict[str, str] = _ERRORS | _WARNINGS
"""What each code means, and the mend."""


class Finding(Struct, frozen=True):
    """One thing that is wrong."""

    code: str
    severity: Severity
    url: str | None
    file: str
    line: int | None
    detail: str = ""
    """What `advice` cannot say of this one case, such as the value at fault."""

    @property
    def advice(self) -> str:
        """What the code means, and the mend."""
        return CODES[self.code]

    @property
    def message(self) -> str:
        """The advice, followed by the detail if there is one."""
        return f"{self.advice} ({self.detail})" if self.detail else self.advice

    def to_dict(self) -> dict[str, object]:
        """The finding as it appears in JSON output."""
        names = ("code", "severity", "url", "file", "line", "message")
        return {name: getattr(self, name) for name in names}


def finding(
    code: str, file: str, line: int | None = None, url: str | None = None, detail: str = ""
) -> Finding:
    """A finding with the severity of its code. An empty URL, or line 0, becomes None."""
    severity: Severity = "warning" if code in _WARNINGS else "error"
    return Finding(code, severity, url or None, file, line or None, detail)
