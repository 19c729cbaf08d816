"""The tags that speak about a page."""

import turbohtml
from turbohtml import Document, Element

_HEAD_TAGS = ("meta", "link", "title", "script", "base", "template", "iframe", "frame")


class Head:
    """The tags that speak about the page, wherever in it they stand."""

    def __init__(self, document: Document) -> None:
        self.meta: dict[str, str] = {}
        self.directives: list[str] = []
        self.alternates: list[tuple[str, str]] = []
        self.scripts: list[str] = []
        self.script_ids: list[str] = []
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
        elif name := element.attr("id"):
            self.script_ids.append(name)
