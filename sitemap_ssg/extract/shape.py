"""Whether a file is a page at all: not a template, a fragment, a stub or an empty document.

Dropping a real page is worse than listing a useless one, so each test here errs towards a page.
"""

import re
from itertools import islice

from msgspec import Struct
from turbohtml import Document, Element, Text

from sitemap_ssg.extract.head import Head
from sitemap_ssg.sitemaps.mark import find_mark

_VERIFICATION = re.compile(rb"\s*(\xef\xbb\xbf)?google-site-verification:")
# A template's tag, or front matter, where a page has its doctype.
_TEMPLATE_START = re.compile(rb"(\xef\xbb\xbf)?(\s|<!--.*?-->)*+(\{[%#{]|<%|---\r?\n\w+:)", re.S)
_TEMPLATE_TAG = re.compile(r"\{%[^{}]*%\}|\{\{[^{}]*\}\}")
_WHOLE_DOCUMENT = re.compile(rb"<(!doctype|html|head|body|title)[\s>]|\A.?.?.?\0", re.I | re.S)
# The parsed body does not show these: code that a server runs, a shadow tree, or data.
_UNSEEN = re.compile(rb"<(\?(?!xml)|template|script)", re.I)
_MEDIA = (
    "img, picture, svg, canvas, video, audio, iframe, frameset, embed, object, form, input, "
    "[style*=url]"
)
_REFRESH = re.compile(
    r"\s*(?=[\d.])(\d{0,9})[\d.]*(?:\s*[;,]|\s|$)\s*(?:url\s*=\s*)?(?:'([^']*)|\"([^\"]*)|(.*))",
    re.I | re.S,
)
_LEAVES = re.compile(r"""\blocation(?:\.(?:replace|assign)\(|(?:\.href)?\s*=)\s*(["'`])(.+?)\1""")
# A script with any of these may redirect only some visitors, or only after a click.
_MAY_STAY = re.compile(r"\b(if|switch|catch|for|while)\b|function\s+\w|&&|\s\?\s|click|submit|key")
_STUB_CHARACTERS = 500  # A page with more text is a full page, and not just a redirect.
_SCRIPT_STUB_CHARACTERS = 150  # With more text, a script does not make the page a redirect.
_LOGIN_CHARACTERS = 80  # A login page has less text than this beside its form.
_PROMPT_SECONDS = 30  # A full page that waits longer before it redirects is meant to be read.
_PARAGRAPHS_TRIED = 20


class Shape(Struct, frozen=True):
    """What kind of thing a document is."""

    not_a_page: str = ""
    refresh: str = ""
    has_text: bool = True
    is_shell: bool = False
    is_refresh_delayed: bool = False


class Login(Struct, frozen=True):
    """Whether a password form is most of a page's main content, and whether it is all of it."""

    is_most: bool = False
    is_all: bool = False


def not_a_page(data: bytes) -> str:
    """What a file is, if its bytes alone show that it is no page."""
    if len(data) < 1024 and not data.removeprefix(b"\xef\xbb\xbf").strip():
        return "the file is empty"
    if _VERIFICATION.match(data, 0, 100):
        return "a search engine's verification file"
    if _TEMPLATE_START.match(data, 0, 4096):
        return "a template that was not rendered"
    return "our own output" if find_mark(data) else ""


def is_fragment(data: bytes | str) -> bool:
    """Whether it has no doctype, `html`, `head`, `body` or `title`."""
    return isinstance(data, bytes) and not _WHOLE_DOCUMENT.search(data)


def shape_of(document: Document, data: bytes | str, head: Head) -> Shape:
    """Judge a parsed document. This takes the scripts and styles out of its body."""
    body, title = document.find("body"), head.title
    if body is None:  # A frameset.
        return Shape()
    code = [script.text for script in head.scripts]
    for element in head.scripts_and_styles:
        if element.closest("body"):
            element.extract()
    text = _start_of_text(body)
    if isinstance(data, bytes) and _is_template(body, title) and b"{%" in data:
        return Shape(not_a_page="a template that was not rendered")
    target, is_delayed = "", False
    if refresh := head.refresh:
        value = refresh.attr("content") or ""
        target = refresh_target(
            value,
            is_full_page=len(text) > _STUB_CHARACTERS,
            is_in_noscript=refresh.closest("noscript") is not None,
        )
        is_delayed = bool(target) and has_delay(value)
    if len(text) > _SCRIPT_STUB_CHARACTERS or body.select_one(_MEDIA) or isinstance(data, str):
        return Shape(refresh=target, has_text=bool(text), is_refresh_delayed=is_delayed)
    if script := next(filter(_script_target, code), ""):
        # With both a tag and a script, the quicker one takes the visitor away.
        is_delayed = "setTimeout" in script and (is_delayed or not target)
        target = target or _script_target(script)
    if text or target:
        return Shape(refresh=target, has_text=bool(text), is_refresh_delayed=is_delayed)
    if code:
        return Shape(has_text=False, is_shell=True)
    # With a title and no <body>, a file may be a page whose server adds the rest.
    is_blank = not _UNSEEN.search(data) and (not title or b"<body" in data.lower())
    return Shape(not_a_page="it has no text, media or script" if is_blank else "", has_text=False)


def refresh_target(value: str, *, is_full_page: bool, is_in_noscript: bool = False) -> str:
    """Where the value of a `Refresh` tag or header sends visitors, as browsers read it."""
    match = _REFRESH.match(value)
    if match is None:
        return ""
    # A full page is no redirect if it only sends on visitors who have no scripts, or who stay idle.
    if is_full_page and (is_in_noscript or int(match[1] or 0) > _PROMPT_SECONDS):
        return ""
    return (match[2] or match[3] or match[4] or "").strip()


def has_delay(refresh: str) -> bool:
    """Whether a `Refresh` waits. Search engines then take it for a temporary redirect."""
    match = _REFRESH.match(refresh)
    return match is not None and int(match[1] or 0) > 0


def login_in(main: Element | Document) -> Login:
    """How much of the main content is a password form. This removes elements from `main`."""
    if not main.select_one("input[type=password i]"):
        return Login()
    has_gauge = main.select_one("meter, progress, canvas, output") is not None
    form_parts = (
        "label, legend, h1, h2, [hidden], [style*='display:none'], [style*='display: none']"
    )
    # Some frameworks put the whole page in one form, so only a short form is part of the login.
    for form in main.select("form"):
        if len("".join(form.text.split())) < 2 * _LOGIN_CHARACTERS:
            form.decompose()
    is_most = len("".join(main.remove(form_parts).text.split())) < _LOGIN_CHARACTERS
    return Login(is_most, is_most and not (has_gauge or main.remove("a, button").text.strip()))


def _start_of_text(body: Element) -> str:
    """The body's text without <noscript>. Of a long page, only enough to show that it is long."""
    start = ""
    for paragraph in islice(body.iter_elements("p"), _PARAGRAPHS_TRIED):
        if not (paragraph.closest("noscript") or paragraph.select_one("p, noscript")):
            start += " ".join(paragraph.text.split())
        if len(start) > _STUB_CHARACTERS:
            return start
    text = body.text
    for fallback in body.select("noscript"):
        text = text.replace(fallback.text, "", 1)
    return " ".join(text.split(None, _STUB_CHARACTERS)[:_STUB_CHARACTERS])


def _is_template(body: Element, title: str) -> bool:
    """Whether the title, or a text directly in the body, has template tags and no other words.

    A page about templates has such tags too, but among its words.
    """
    loose = [node.data for node in body.children if isinstance(node, Text) and "{%" in node.data]
    return any(
        _TEMPLATE_TAG.search(text) and not re.search(r"\w", _TEMPLATE_TAG.sub("", text))
        for text in (title, *loose)
    )


def _script_target(code: str) -> str:
    """The URL to which a short script sends every visitor; empty if it does not."""
    match = _LEAVES.search(code) if len(code) < _STUB_CHARACTERS else None
    if match is None:
        return ""
    target = match[2]
    if target[0] in "#?" or _MAY_STAY.search(code.replace(target, "")):
        return ""
    return target.replace("\\/", "/")
