"""The one HTML extractor."""

import re
from functools import partial
from hashlib import blake2b
from typing import Any

import turbohtml
from msgspec import Struct, structs
from turbohtml import Document, Element
from xxhash import xxh3_128_hexdigest

from sitemap_ssg.extract import fingerprint_v1, jsonld, markers, shape
from sitemap_ssg.extract.head import Head
from sitemap_ssg.extract.images import content_image
from sitemap_ssg.extract.main_content import main_content, without_theme_parts
from sitemap_ssg.extract.videos import embedded_video, merge_videos
from sitemap_ssg.model.content import NODE_END, Content
from sitemap_ssg.model.entry import Video
from sitemap_ssg.model.markers import Markers
from sitemap_ssg.web.robots import says

_ANCHORS = turbohtml.XPath("//a/@href")
_NOFOLLOW_QUERIES = 'a[rel~="nofollow" i][href*="?"]'
_MAIN_TARGETS = turbohtml.XPath(".//a/@href | .//img/@src")
_START_OF_A_SCRIPT = 300  # This leaves room for a comment before the first statement.


class Wanted(Struct, frozen=True, kw_only=True):
    """The facts that cost time, and that this run needs. Asking for one never changes another."""

    images: bool = True
    videos: bool = False
    news: bool = False
    text: bool = False
    main_html: bool = False
    fingerprint: bool = False
    fingerprint_v1: bool = False
    nofollow_queries: bool = False
    link_attrs: tuple[str, ...] = ()
    theme_parts: tuple[str, ...] = ()
    """Selectors for what particular themes put beside the text."""
    script_words: tuple[str, ...] = ()
    """A page's scripts are kept if one of these is in <html>'s id, or near a script's start."""


def extract(data: bytes | str, wanted: Wanted, charset: str | None = None) -> Content:
    """Read one page. `charset` is the one that an HTTP header names."""
    if isinstance(data, bytes) and (kind := shape.not_a_page(data)):
        return Content(not_a_page=kind)
    data, document, date_markers = _without_date(data, charset)
    head = Head(document)
    warnings: list[str] = []
    objects = jsonld.parse(head.jsonld, warnings.append)
    language = (document.root.attr("lang") or "").strip() if document.root else ""
    root_id = (document.root.attr("id") or "") if document.root else ""
    links = _links(document, head, wanted.link_attrs)
    page_shape = shape.shape_of(document, data, head)
    has_images = wanted.images and document.find("img") is not None
    needs_nofollow = wanted.nofollow_queries and "?" in links
    needs_main = has_images or wanted.videos or wanted.text or wanted.fingerprint
    main = main_content(document) if needs_main else document
    published = head.meta.get("article:published_time", "")
    site_name, title = head.meta.get("og:site_name", ""), head.title
    login = _login(parse(data, charset), wanted) if head.asks_password else shape.Login()
    canonical, ignored_canonical = head.canonical()
    videos = _videos(main, head, objects, warnings) if wanted.videos else ()
    news = None
    if wanted.news and not says(head.news_directives, "noindex"):
        news = jsonld.news(objects, warnings.append, site_name, language, title, published)
    content = Content(
        title=title,
        description=head.meta.get("description") or head.meta.get("og:description", ""),
        language=language,
        generator=head.generator,
        script_ids=tuple(head.script_ids),
        root_id=root_id,
        scripts=_scripts(head, root_id, wanted.script_words),
        base_href=head.base,
        canonical=canonical,
        ignored_canonical=ignored_canonical,
        refresh=page_shape.refresh,
        is_refresh_delayed=page_shape.is_refresh_delayed,
        not_a_page=page_shape.not_a_page,
        has_text=page_shape.has_text,
        is_shell=page_shape.is_shell,
        is_fragment=shape.is_fragment(data),
        is_login=login.is_most,
        is_bare_login=login.is_all,
        digest=xxh3_128_hexdigest(data) if isinstance(data, bytes) else "",
        markers=date_markers,
        directives=tuple(head.directives),
        modified=head.meta.get("article:modified_time", ""),
        dated_nodes=jsonld.dated_nodes(objects),
        published=published,
        links=links,
        nofollow_queries=_nofollow_queries(document) if needs_nofollow else (),
        adjacent=tuple(head.adjacent),
        images=_images(main) if has_images else (),
        alternates=tuple(head.alternates),
        videos=videos,
        news=news,
        warnings=tuple(warnings),
    )
    if wanted.fingerprint or wanted.text:
        main = without_theme_parts(main, wanted.theme_parts)
    if wanted.fingerprint:
        content = _with_digest(content, main)
    if wanted.text:
        # A diagram's code is never shown as text, and is often generated.
        text = NODE_END.join(main.remove(".mermaid").strings)
        content = structs.replace(content, text=text, main_links="\n".join(_MAIN_TARGETS(main)))  # type: ignore[arg-type]
    if wanted.main_html:
        content = structs.replace(content, main_html=main_content(parse(data, charset)).html)
    if wanted.fingerprint_v1:
        old = fingerprint_v1.fingerprints(data, partial(parse, charset=charset))
        content = structs.replace(content, fingerprints_v1=old)
    return content


def jsonld_scripts(html: str | bytes) -> list[str]:
    """The text of each JSON-LD script in a page."""
    return Head(parse(html)).jsonld


def first_heading(html: str) -> str:
    """The text of the first `<h1>`."""
    heading = parse(html).select_one("h1")
    return " ".join(heading.text.split()) if heading else ""


def named_metadata(html: str) -> dict[str, str]:
    """The title and the named meta tags."""
    head = Head(parse(html))
    return head.meta | {"title": head.title}


def parse(data: bytes | str, charset: str | None = None) -> Document:
    """The document's tree, with its date markers emptied. `charset` is from an HTTP header."""
    return _without_date(data, charset)[1]


def _without_date(
    data: bytes | str, charset: str | None
) -> tuple[bytes | str, Document, Markers | None]:
    """The page with its date markers emptied, its tree, and the markers as they were found."""
    document = _tree(data, charset)
    found = markers.find(data) if markers.may_be_in(document) else None
    undated = markers.undated(data, found)
    return undated, document if undated == data else _tree(undated, charset), found


def _tree(data: bytes | str, charset: str | None) -> Document:
    try:
        return turbohtml.parse(data, encoding=charset, positions=False)
    except LookupError:  # Browsers ignore a charset that they do not know.
        return turbohtml.parse(data, positions=False)


def _links(document: Document, head: Head, attributes: tuple[str, ...]) -> str:
    found: Any
    if attributes:
        names = [name for name in attributes if re.fullmatch(r"[a-z][\w-]*", name)]
        found = [
            element.attr(name) or "" for name in names for element in document.select(f"[{name}]")
        ]
    else:
        found = [*_ANCHORS(document), *head.areas, *head.frames]  # type: ignore[misc]
    text = "\n".join(found)
    if text.count("\n") >= len(found):  # Browsers drop a line break inside a link.
        text = "\n".join(link.replace("\n", "") for link in found)
    return text


def _nofollow_queries(document: Document) -> tuple[str, ...]:
    return tuple(link.attr("href") or "" for link in document.select(_NOFOLLOW_QUERIES))


def _scripts(head: Head, root_id: str, words: tuple[str, ...]) -> tuple[str, ...]:
    """The address or text of each script, if the page has one of the `words`; else nothing.

    Only the start of each script is searched, since some pages hold megabytes of them.
    """
    scripts = [script.attr("src") or script.text for script in head.scripts]
    starts = " ".join([root_id, *(script[:_START_OF_A_SCRIPT] for script in scripts)])
    return tuple(scripts) if any(word in starts for word in words) else ()


def _images(main: Element | Document) -> tuple[str, ...]:
    return tuple(filter(None, map(content_image, main.iter_elements("img"))))


def _videos(
    main: Element | Document, head: Head, objects: list[jsonld.Object], warnings: list[str]
) -> tuple[Video, ...]:
    found = jsonld.videos(objects)
    for element in main.iter_elements(("video", "iframe")):
        title = element.attr("title") or element.attr("aria-label") or ""
        src = element.attr("data-src") or element.attr("src") or ""
        if element.tag == "iframe":
            found += embedded_video(src, title)
            continue
        if not src and (child := element.select_one("source[src]")):
            src = child.attr("src") or ""
        if src.startswith(("blob:", "data:")) or not src:
            warnings.append("dropped a <video> that has no address")
        else:
            found.append(Video(element.attr("poster") or "", title, content_loc=src))
    return merge_videos(found, head.meta, head.title)


def _with_digest(content: Content, main: Element | Document) -> Content:
    """The content, with the hash of the main text and the targets of its links and media."""
    text = "".join(main.text.split()).encode(errors="replace")
    targets = (tag.attr("src") or tag.attr("href") or "" for tag in main.select("[src], a[href]"))
    digest = blake2b(text, digest_size=8).hexdigest()
    return structs.replace(content, text_digest=digest, targets=tuple(targets))


def _login(document: Document, wanted: Wanted) -> shape.Login:
    return shape.login_in(without_theme_parts(main_content(document), wanted.theme_parts))
