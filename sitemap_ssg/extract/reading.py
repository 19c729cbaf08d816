"""How a source reads once it is rendered, so that two versions of it can be compared.

Whatever the renderer does not understand stays in the text as it is written. So equal readings
prove that an edit is invisible, but different readings do not prove that it is visible.
"""

import re
from html import escape
from typing import Any

from msgspec import Struct
from turbohtml import Element, Text

from sitemap_ssg.extract import prose
from sitemap_ssg.extract.html import parse
from sitemap_ssg.extract.main_content import main_content, without_theme_parts
from sitemap_ssg.extract.markdown import markdown_parser

# HTML's own tags. Any other tag is a component, whose attributes may be text on the page.
_ELEMENTS = """
    a abbr address area article aside audio b bdi bdo big blockquote body br button canvas caption
    center cite code col colgroup dd del details dfn div dl dt em embed fieldset figcaption figure
    font footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html i iframe img input ins kbd label
    legend li link main map mark menu meta nav noscript object ol option p param picture pre q rp rt
    ruby s samp script section select small source span strike strong style sub summary sup svg
    table tbody td textarea tfoot th thead time title tr track tt u ul var video wbr
""".split()
_KNOWN = "|".join((*_ELEMENTS, *map(str.upper, _ELEMENTS)))
# The `<` of a component, of a template's code, or of a comment that makes a generator write text,
# such as `<!-- md:version 2 -->` or `<!--@include: a.md-->`.
_NOT_UNDERSTOOD = re.compile(
    rf"<(?=/?(?!(?:{_KNOWN})[\s/>])[A-Za-z]|!-- ?(?:\w+:\w|[@#]\w)|\?|%|script setup)"
)
# Stands for that `<`. It is doubled to differ from a `<` that is text, as in a sample of code.
_AS_TEXT = "&lt;&lt;"
# Liquid and Hugo put a sample of code between two tags, as a fence does.
_CODE_TAG = r"\{[{%]-?<? *+(?:/ *|end)?(?:highlight|code)"
_TEMPLATE_TAG = re.compile(
    rf"(?P<code>{_CODE_TAG}(?:(?!{_CODE_TAG}).)*+\{{[{{%]-?<? *+(?:/|end)[^{{}}]*+\}}\}}?)"
    r"|\{[{%](?:(?!\{[{%]).)*?[}%]\}",
    re.S,
)
# Python-Markdown indents the text of a note, a tab, a definition or a footnote by four spaces.
_OPENS_INDENTED_TEXT = re.compile(r"^( *+)(?=(?:!!!|\?\?\?\+?|===[+!]*|:|\[\^[^]\n]*\]:) )", re.M)
# Markup that only lays out text: class lists, and a table's rule and outer bars. Code is matched to
# skip it. Tables stay unrendered, as this renderer drops surplus cells that others show.
_LAYOUT = re.compile(
    r"(?P<code><(?P<tag>pre|code)\b.*?(?:</(?P=tag)>|\Z))|\{:?(?: *+[.#][\w-]++)++ *\}"
    r"|^(?=[^\n]*\|)[-|: ]++$|(?:^|(?<=<p>))\||\|(?=$|</p>)",
    re.S | re.M,
)
_HAS_A_LAYOUT = re.compile(r"<(?:!doctype|html|body|main)[\s>]", re.I)
_LANGUAGE = re.compile(r"[\w+#,.-]*")
_BLOCK_END = re.compile(
    rf"{prose.FENCED_CODE}|{prose.COMMENT}|{_TEMPLATE_TAG.pattern}"
    r"|<(?P<raw>pre|script|style|textarea)\b(?:(?!<(?P=raw)).)*?</(?P=raw)>|(?P<end>\n\n(?=\S))",
    re.S | re.M,
)
_DEFINITION = re.compile(r"^[ \t>]*+(\[([^][\n^][^][\n]*+)\]:\s*+\S.*)", re.M)
_LABEL = re.compile(r"\[([^][]++)\](?!:)")
# Code is matched to skip it.
_MDX_COMMENT = re.compile(
    rf"(?P<code>{prose.FENCED_CODE}|`[^`]++`)|\{{/\*(?:(?!\*/|\{{/\*).)*+\*/\}}", re.S | re.M
)
_TARGETS = ("href", "src", "srcset", "data", "poster")
TARGET = "\0"  # Starts a node that is a link's target. Parsed HTML never has it in its text.


class Reading(Struct, frozen=True):
    """What a reader gets of a text."""

    nodes: list[str]
    """The text nodes without white space, mixed with the targets, which start with `TARGET`."""
    code: dict[str, str]
    """Each sample of code, by its text without white space."""

    @property
    def text(self) -> str:
        """All of the text, without white space."""
        return "".join(node for node in self.nodes if node[0] != TARGET)

    @property
    def targets(self) -> list[str]:
        """The addresses of its links, images and frames."""
        return [node[1:].removeprefix("./") for node in self.nodes if node[0] == TARGET]


def of_markdown(text: str) -> Reading:
    """The reading of some Markdown."""
    # An indented note or tab is made a list item, so that CommonMark does not take it for code.
    text = _OPENS_INDENTED_TEXT.sub(r"\1-   ", _TEMPLATE_TAG.sub(_as_one_word, text))
    parser, environment = markdown_parser(has_tables=False), dict[str, Any]()
    tokens = parser.parse(text.replace("[^", "\\[^"), environment)
    for fence in (token for token in tokens if token.type == "fence"):
        options = escape(_LANGUAGE.sub("", fence.info.strip(), count=1))
        fence.type, fence.content = "html_block", f"{options}<pre>{escape(fence.content)}</pre>"
    html = parser.renderer.render(tokens, parser.options, environment)
    return of_html(_NOT_UNDERSTOOD.sub(_AS_TEXT, _LAYOUT.sub(r"\g<code>", html)))


def without_mdx_comments(text: str) -> str:
    """Some MDX without its comments, such as `{/* Check this. */}`."""
    return _MDX_COMMENT.sub(r"\g<code>", text) if "{/*" in text else text


def main_html(text: str, theme_parts: tuple[str, ...], is_template: bool) -> str:
    """The main content of a page. In a template, what is not plain HTML is kept as text."""
    if is_template:
        text = _NOT_UNDERSTOOD.sub(_AS_TEXT, _TEMPLATE_TAG.sub(_as_one_word, text))
        if not _HAS_A_LAYOUT.search(text):
            return text  # A layout will put all of it into the page's main content.
    main = without_theme_parts(main_content(parse(text)), theme_parts)
    return main.inner_html if isinstance(main, Element) else main.html


def blocks(markdown: str) -> list[str]:
    """The text in pieces that render alone as they do together. Each has its links' definitions."""
    ends = [match.end() for match in _BLOCK_END.finditer(markdown) if match["end"]]
    pieces = [markdown[start:end] for start, end in zip([0, *ends], [*ends, None], strict=True)]
    # The order is reversed because the first definition of a label wins.
    defined = {_label(label): line for line, label in reversed(_DEFINITION.findall(markdown))}
    return [_with_definitions(piece, defined) for piece in pieces] if defined else pieces


def _with_definitions(piece: str, defined: dict[str, str]) -> str:
    labels = dict.fromkeys(map(_label, _LABEL.findall(piece)))
    return "\n\n".join([*(defined[label] for label in labels if label in defined), piece])


def _label(text: str) -> str:
    return " ".join(text.casefold().split())


def _as_one_word(tag: re.Match[str]) -> str:
    """A template tag as hexadecimal digits, so that rendering cannot drop or alter any of it."""
    return (tag["code"] or "".join(tag[0].split())).encode(errors="replace").hex()


def of_html(html: str) -> Reading:
    """The reading of a piece of HTML."""
    root = parse(f"<body>{html}")
    samples = (element.text for element in root.select("pre, code"))
    code = {"".join(text.split()): re.sub(r"[ \t]+\n", "\n", text).strip("\n") for text in samples}
    for link in root.select(", ".join(f"[{name}]" for name in _TARGETS)):
        for target in filter(None, map(link.attr, _TARGETS)):
            if target != link.text:  # Many renderers make a link of a bare address.
                link.insert_before(Text(TARGET + target))
    for image in root.select("img[title]"):  # Themes show an image's title as its caption.
        image.insert_before(Text(image.attr("title") or ""))
    root.remove("script, style")
    return Reading(list(filter(None, ("".join(node.split()) for node in root.strings))), code)
