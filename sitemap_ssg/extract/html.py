"""The one HTML extractor. Only this module knows the parser."""

import re
from hashlib import blake2b
from typing import TYPE_CHECKING, Any

import turbohtml
from msgspec import Struct
from turbohtml import Document, Element

from sitemap_ssg.base import urls
from sitemap_ssg.extract import jsonld
from sitemap_ssg.extract.images import content_image
from sitemap_ssg.extract.videos import embedded_video, merge_videos
from sitemap_ssg.model.entry import Video
from sitemap_ssg.model.site import Content
from sitemap_ssg.sitemaps.mark import find_mark

if TYPE_CHECKING:
    from sitemap_ssg.settings import Settings

_HEAD_TAGS = ("meta", "link", "title", "script", "base", "template", "iframe", "frame")
_REFRESH = re.compile(
    r"\s*(\d{0,9})[\d.]*\s*(?:[;,]\s*)?(?:url\s*=\s*)?(?:'([^']*)|\"([^\"]*)|(.*))", re.I | re.S
)
_STUB_CHARACTERS = 500
_PROMPT_SECONDS = 30
_MENU_STARTS_WITHIN = 16 * 1024
# Only lists of links: with any other tag or a comment in it, the parser must say what it means.
_PLAIN_MENU = re.compile(rb"<nav[\s>][^<]*+(?:</?+(?:span|li|a|ul|ol)[\s>][^<]*+)*+</nav>")
_VERIFICATION = re.compile(rb"\s*(\xef\xbb\xbf)?google-site-verification:")
_ANCHORS = turbohtml.XPath("//a/@href")
_AREAS = turbohtml.XPath("//area/@href")

_MAIN = ("main", "[role=main]", "#content, #main, #main-content")
_CHROME = "nav, footer, [role=navigation], [role=banner], [role=contentinfo], [role=search]"
_BODY_CHROME = (
    "header:not(article *), aside:not(article *), #header, #footer, #sidebar, #nav, #menu, "
    ".header:not(article *), .footer, .sidebar, .navbar, .nav, .menu"
)
# What themes put beside the text inside the main element. It changes with the theme and the navigation.
_THEME_PARTS = (
    "script, style, noscript, svg, button, aside:not(.footnote, .footnote-list), .headerlink, "
    ".md-sidebar, .md-content__button, .md-source-file, .md-top, .git-revision-date-localized-plugin, "
    ".breadcrumb, .breadcrumbs, .pagination, .toc, #toc, .sidebar:not(aside), .prev-next-area, .post-nav"
)


class Wanted(Struct, frozen=True):
    """The facts that cost time, and that this run needs."""

    images: bool = True
    videos: bool = False
    news: bool = False
    fingerprint: bool = False
    link_attrs: tuple[str, ...] = ()
    links: bool = True

    @classmethod
    def by(cls, settings: "Settings", *, links: bool = True) -> "Wanted":
        return cls(
            settings.images,
            settings.videos,
            settings.news,
            bool(settings.state),
            settings.link_attrs,
            links,
        )


class _Head:
    """The tags that speak about the page, wherever in it they stand."""

    def __init__(self, document: Document) -> None:
        self.meta: dict[str, str] = {}
        self.directives: list[str] = []
        self.alternates: list[tuple[str, str]] = []
        self.scripts: list[str] = []
        self.frames: list[str] = []
        self.title = self.canonical = self.base = self.generator = ""
        self.refresh: Element | None = None
        elements = list(document.iter_elements(_HEAD_TAGS))
        if any(element.tag == "template" for element in elements):
            elements = list(document.remove("template").iter_elements(_HEAD_TAGS))
        for element in elements:
            tag = element.tag
            if tag == "meta":
                self._meta(element)
            elif tag == "link":
                self._link(element)
            elif tag == "script":
                self._script(element)
            elif tag == "title":
                if not self.title and element.namespace is turbohtml.Namespace.HTML:
                    self.title = " ".join(element.text.split())
            elif tag == "base":
                self.base = self.base or element.attr("href") or ""
            else:
                self.frames.append(element.attr("src") or "")

    def _meta(self, element: Element) -> None:
        name = (element.attr("name") or element.attr("property") or "").strip().lower()
        value = (element.attr("content") or "").strip()
        if name in ("robots", "googlebot"):
            self.directives.append(value)
        elif name == "generator":
            self.generator += value.lower() + " "
        elif name and value:
            self.meta.setdefault(name, value)
        elif (
            self.refresh is None and (element.attr("http-equiv") or "").strip().lower() == "refresh"
        ):
            self.refresh = element

    def _link(self, element: Element) -> None:
        if (relation := element.attr("rel") or "") == "stylesheet":
            return
        relations = relation.lower().split()
        if "canonical" in relations:
            self.canonical = self.canonical or (element.attr("href") or "").strip()
        if "alternate" in relations and (code := element.attr("hreflang")):
            is_feed = "html" not in (element.attr("type") or "html")
            if not is_feed and (href := element.attr("href")):
                self.alternates.append((code, href))

    def _script(self, element: Element) -> None:
        if (element.attr("type") or "").strip().lower().startswith("application/ld+json"):
            self.scripts.append(element.text)
        elif (
            element.attr("id") == "__config"
        ):  # Material's script, even where a site drops the meta tag.
            self.generator += "mkdocs-material "


def extract(data: bytes | str, wanted: Wanted, charset: str | None = None) -> Content:
    """Read one page. `charset` is the one that an HTTP header names."""
    if isinstance(data, bytes) and (kind := _not_a_page(data)):
        return Content(not_a_page=kind)
    document = _parse(
        data if wanted.links or isinstance(data, str) else _without_menus(data), charset
    )
    head = _Head(document)
    warnings: list[str] = []
    objects = jsonld.parse(head.scripts, warnings.append)
    language = (document.root.attr("lang") or "").strip() if document.root else ""
    links = _links(document, head, wanted.link_attrs) if wanted.links else ""
    refresh = _refresh_target(document, head.refresh) if head.refresh else ""
    has_images = wanted.images and document.find("img") is not None
    main = (
        _main_content(document) if has_images or wanted.videos or wanted.fingerprint else document
    )
    modified, published = jsonld.page_dates(objects)
    modified = head.meta.get("article:modified_time") or modified
    published = head.meta.get("article:published_time") or published
    site_name, title = head.meta.get("og:site_name", ""), head.title
    return Content(
        title=title,
        language=language,
        generator=head.generator,
        base_href=head.base,
        canonical=head.canonical,
        refresh=refresh,
        directives=tuple(head.directives),
        modified=modified,
        published=published,
        links=links,
        images=_images(main) if has_images else (),
        alternates=tuple(head.alternates),
        videos=_videos(main, head, objects, warnings) if wanted.videos else (),
        news=jsonld.news(objects, warnings.append, site_name, language, title, published)
        if wanted.news
        else None,
        fingerprint=_fingerprint(main) if wanted.fingerprint else "",
        warnings=tuple(warnings),
    )


def jsonld_scripts(html: str | bytes) -> list[str]:
    return _Head(_parse(html)).scripts


def first_heading(html: str) -> str:
    heading = _parse(html).select_one("h1")
    return " ".join(heading.text.split()) if heading else ""


def named_metadata(html: str) -> dict[str, str]:
    """The title and the named meta tags, which is how a Pelican source in HTML gives its metadata."""
    head = _Head(_parse(html))
    return head.meta | {"title": head.title}


def _parse(data: bytes | str, charset: str | None = None) -> Document:
    try:
        return turbohtml.parse(data, encoding=charset, positions=False)
    except LookupError:  # Browsers ignore a charset that they do not know.
        return turbohtml.parse(data, positions=False)


def _without_menus(data: bytes) -> bytes:
    """A page without its menu, which holds only links and is often most of its bytes."""
    start = data.find(b"<nav", 0, _MENU_STARTS_WITHIN)
    if start < 0:
        return data
    # Material's is the whole site's, in nested <nav> elements.
    sidebar = data.find(b'<div class="md-sidebar md-sidebar--primary"', 0, _MENU_STARTS_WITHIN)
    if sidebar > 0 and (end := data.find(b'<div class="md-content" ', sidebar)) > 0:
        return data[:sidebar] + data[end:]
    menu = _PLAIN_MENU.match(data, start)
    return (
        data[:start] + b"<nav></nav>" + data[menu.end() :]
        if menu and b"-->" not in menu[0]
        else data
    )


def _not_a_page(data: bytes) -> str:
    if len(data) < 1024 and not data.removeprefix(b"\xef\xbb\xbf").strip():
        return "the file is empty"
    if _VERIFICATION.match(data, 0, 100):
        return "a search engine's verification file"
    return "our own output" if find_mark(data) else ""


def _links(document: Document, head: _Head, attributes: tuple[str, ...]) -> str:
    found: Any
    if attributes:
        names = [name for name in attributes if re.fullmatch(r"[a-z][\w-]*", name)]
        found = [
            element.attr(name) or "" for name in names for element in document.select(f"[{name}]")
        ]
    else:
        found = [*_ANCHORS(document), *_AREAS(document), *head.frames]  # type: ignore[misc]
    text = "\n".join(found)
    if text.count("\n") >= len(found):  # Browsers drop a line break inside a link.
        text = "\n".join(link.replace("\n", "") for link in found)
    return text


def _refresh_target(document: Document, meta: Element) -> str:
    found = _REFRESH.match(meta.attr("content") or "")
    if found is None:
        return ""
    # A full page may also send on the few without scripts, or those who stay idle for minutes.
    if meta.closest("noscript") or int(found[1] or 0) > _PROMPT_SECONDS:
        body = document.select_one("body")
        if body and len(" ".join(body.remove("script, style").text.split())) > _STUB_CHARACTERS:
            return ""
    return (found[2] or found[3] or found[4] or "").strip()


def _main_content(document: Document) -> Element | Document:
    """The part that is the page's own. This cuts the theme's parts out of the document."""
    for selector in _MAIN:
        if main := document.select_one(selector):
            return main.remove(_CHROME)
    articles = document.select("article")
    if len(articles) == 1 and articles[0].select_one("h1"):
        return articles[0].remove(_CHROME)
    return (document.select_one("body") or document).remove(f"{_CHROME}, {_BODY_CHROME}")


def _images(main: Element | Document) -> tuple[str, ...]:
    sources = (content_image(image.attr) for image in main.iter_elements("img"))
    return tuple(filter(None, sources))


def _videos(
    main: Element | Document, head: _Head, objects: list[jsonld.Object], warnings: list[str]
) -> tuple[Video, ...]:
    found = jsonld.videos(objects)
    for element in main.iter_elements(("video", "iframe")):
        title = element.attr("title") or element.attr("aria-label") or ""
        source = element.attr("data-src") or element.attr("src") or ""
        if element.tag == "iframe":
            found += embedded_video(source, title)
            continue
        if not source and (child := element.select_one("source[src]")):
            source = child.attr("src") or ""
        if source.startswith(("blob:", "data:")) or not source:
            warnings.append("left out a <video> that has no address")
        else:
            found.append(Video(element.attr("poster") or "", title, content_loc=source))
    return merge_videos(found, head.meta, head.title)


def _fingerprint(main: Element | Document) -> str:
    main.remove(_THEME_PARTS)
    targets = (
        element.attr("src") or element.attr("href") or ""
        for element in main.select("[src], a[href]")
    )
    # Without what changes with the site's host and URL style.
    names = (
        urls.styled(re.sub(r"^(\w+:)?//[^/]*|#.*", "", target), "bare").strip("./")
        for target in targets
    )
    text = "".join(main.text.split()) + "".join(names)
    return blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()
