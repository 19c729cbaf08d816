"""Collects a page's metadata tags, such as <title>, <meta>, <link> and <script>."""

import turbohtml
from turbohtml import Document, Element

from sitemap_ssg.base import urls

_TAGS = tuple("meta link title script style base template iframe frame area input".split())
ADJACENT = frozenset(("next", "prev", "previous"))
"""The values of `rel` that lead from one page of a series to another."""


class Head:
    """A page's metadata tags, whether they are in <head> or not, collected in one pass."""

    def __init__(self, document: Document) -> None:
        self.meta: dict[str, str] = {}
        self.directives: list[str] = []
        self.news_directives: list[str] = []
        self.alternates: list[tuple[str, str]] = []
        self.adjacent: list[str] = []
        self.jsonld: list[str] = []
        self.script_ids: list[str] = []
        self.frames: list[str] = []
        self.areas: list[str] = []
        self.scripts_and_styles: list[Element] = []
        self.asks_password = False
        self.scripts: list[Element] = []
        """The scripts that are not JSON-LD."""
        self._canonicals: list[Element] = []
        self.title = self.base = self.generator = ""
        self.refresh: Element | None = None
        elements = list(document.iter_elements(_TAGS))
        if any(element.tag == "template" for element in elements):
            elements = list(document.remove("template").iter_elements(_TAGS))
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
                self._other(element)

    def canonical(self) -> tuple[str, tuple[str, str] | None]:
        """The canonical URL; then a canonical URL that Google ignores, with the reason."""
        named, ignored = [], None
        for link in self._canonicals:
            href = (link.attr("href") or "").strip()
            if link.closest("body"):
                ignored = href, "it is in <body>"
            elif link.attr("hreflang"):
                ignored = href, "it has hreflang"
            elif href:
                named.append(href)
        # `/a` beside `https://example.com/a` is one address, written twice.
        base = next(filter(urls.is_web, named), "https://site.invalid/")
        if len(named) > 1 and len({urls.resolve(base, href) for href in named}) > 1:
            return "", (named[-1], f"it disagrees with one that names {named[0]}")
        return named[0] if named else "", ignored

    def _meta(self, element: Element) -> None:
        name = (element.attr("name") or element.attr("property") or "").strip().lower()
        value = (element.attr("content") or "").strip()
        if name in ("robots", "googlebot"):
            self.directives.append(value)
        elif name == "googlebot-news":
            self.news_directives.append(value)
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
            self._canonicals.append(element)
        if not ADJACENT.isdisjoint(relations) and (href := element.attr("href")):
            self.adjacent.append(href)
        if "alternate" in relations and (code := element.attr("hreflang")):
            is_feed = "html" not in (element.attr("type") or "html")
            if not is_feed and (href := element.attr("href")):
                self.alternates.append((code, href))

    def _other(self, element: Element) -> None:
        if element.tag == "style":
            self.scripts_and_styles.append(element)
        elif element.tag == "input":
            self.asks_password |= (element.attr("type") or "").lower() == "password"
        elif element.tag != "area":
            self.frames.append(element.attr("src") or "")
        elif href := element.attr("href"):
            self.areas.append(href)

    def _script(self, element: Element) -> None:
        self.scripts_and_styles.append(element)
        if (element.attr("type") or "").strip().lower().startswith("application/ld+json"):
            self.jsonld.append(element.text)
        else:
            self.scripts.append(element)
            if name := element.attr("id"):
                self.script_ids.append(name)
