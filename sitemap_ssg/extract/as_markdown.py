"""A page's main content as Markdown. turbohtml converts it; this prepares the tree."""

import re
from collections.abc import Callable

from turbohtml import Document, Element, Markdown, Text

from sitemap_ssg.extract.html import parse
from sitemap_ssg.extract.main_content import main_content, without_theme_parts

# Elements that are of no use in Markdown. A `data:` image could add megabytes of text.
_NOT_TEXT = 'form, template, img[src^="data:" i], img:not([src]), img[src=""]'
_NO_TARGET = 'a:is([href=""], [href^="javascript:" i], [href^="data:" i], [href^="vbscript:" i])'
# Highlighters name the language on the code, or on one of the boxes around it.
_LANGUAGE = re.compile(r"(?:^|\s)(?:language|highlight)-(?!default\b|none\b)([\w+#-]+)")
_BOXES_AROUND_CODE = 3
# Table cells are written as text, since their raw HTML would carry the theme's classes.
_STYLE = Markdown(tables=Markdown.Tables(cell_blocks="text"))


def as_markdown(
    html: bytes | str, theme_parts: tuple[str, ...], in_full: Callable[[str], str]
) -> str:
    """The page's main content as Markdown. `in_full` turns each link into an absolute URL."""
    main = without_theme_parts(main_content(parse(html)), theme_parts)
    main.remove(_NOT_TEXT).strip_tags(_NO_TARGET)
    for link in main.select('a[href^="#"]'):  # Drop headings' permalinks, which show only a symbol.
        if not any(map(str.isalnum, link.remove(".sr-only").text)) and not link.find("img"):
            link.decompose()
    for link in main.select("a[title]"):  # API manuals put whole signatures into tooltips.
        del link.attrs["title"]
    _simplify_code_blocks(main)
    _label_tabs(main)
    main.rewrite_links(in_full)
    return main.to_markdown(_STYLE)


def _simplify_code_blocks(main: Element | Document) -> None:
    """Take code out of the table that numbers its lines, and give each block its language."""
    for table in main.select(
        "table:is(.highlighttable, .lntable, .rouge-table, figure.highlight :has(td.code))"
    ):
        if blocks := table.select("pre"):
            table.replace_with(blocks[-1])
    for line_break in main.select("pre br"):
        line_break.replace_with(Text("\n"))
    for block in main.select("pre"):
        boxes = [block.find("code"), block, *list(block.ancestors)[:_BOXES_AROUND_CODE]]
        classes = " ".join(box.attr("class") or "" for box in boxes if isinstance(box, Element))
        if match := _LANGUAGE.search(classes):
            block.strip_tags("code")
            block.attrs["class"] = f"language-{match[1]}"


def _label_tabs(main: Element | Document) -> None:
    """Put each tab's label before its content. Themes put all the labels of a set first."""
    for tabs in main.select(".tabbed-set, :has(> [role=tablist])"):
        labels = tabs.select(":scope > .tabbed-labels > label, :scope > [role=tablist] [role=tab]")
        panels = tabs.select(":scope > * > :is(.tabbed-block, [role=tabpanel])")
        if len(labels) != len(panels):
            continue
        for label, panel in zip(labels, panels, strict=True):
            panel.insert_before(line := Element("p"))
            line.set_text(f"{label.text.strip()}:")
            label.decompose()
