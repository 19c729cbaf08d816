"""Check the elements of a urlset or an index against the grammar."""

from collections.abc import Iterator
from functools import cache

from sitemap_ssg.base import dates
from sitemap_ssg.base.log import quoted
from sitemap_ssg.errors import InvalidValueError, suggestion
from sitemap_ssg.sitemaps.common import SITEMAP
from sitemap_ssg.sitemaps.elements import Element, name_of, tag_of
from sitemap_ssg.sitemaps.grammar import ATTRIBUTES, CHILDREN, EXTENSIONS, PREFIXES, VALUES

Fault = tuple[str, str]
"""A finding's code and its detail."""

_ROOTS = {"urlset": "url", "sitemapindex": "sitemap"}
_NAMESPACES = {prefix: namespace for namespace, prefix in PREFIXES.items()}
_SCHEMA_HINTS = tuple(
    "{http://www.w3.org/2001/XMLSchema-instance}" + name
    for name in ("schemaLocation", "noNamespaceSchemaLocation")
)
_SPACE = " \t\r\n"
_OFF_SCHEMA = "off-schema"
_CODES = {"loc": _OFF_SCHEMA, "xhtml": "bad-hreflang", "url": "missing-loc"}


class Structure:
    """Finds the faults of one file, a part at a time."""

    def __init__(self, root: Element) -> None:
        self._root, self._tag = root, tag_of(root.tag)
        self._has_entries = False

    def root_faults(self) -> Iterator[Fault]:
        """The faults of the root itself, and of the text before its first child."""
        if self._tag.written not in _ROOTS:
            yield "unknown-element", f"the root is <{self._tag.written}>, not <urlset>"
            return
        if self._tag.namespace != SITEMAP:
            yield "namespace", f'the root must have xmlns="{SITEMAP}"'
        yield from _attribute_faults(self._root, self._tag.name)
        yield from _text_faults(self._root.text, self._tag.name)

    def place_faults(self, child: Element) -> Iterator[Fault]:
        """The faults in where a child of the root stands. Call this for each child, in order."""
        name, root = _name(child, self._tag.namespace), self._tag.name
        if name == _ROOTS[root]:
            self._has_entries = True
        elif name == "xhtml:script":  # It styles the file in a browser.
            yield from _faults(child, name, "")
            if self._has_entries:
                yield _OFF_SCHEMA, f"<{name}> must stand before the first entry"
        else:
            yield _misplaced_fault(child, name, root, (_ROOTS[root],))
        yield from _text_faults(child.tail, root)

    def entry_faults(self, entry: Element) -> Iterator[Fault]:
        """The faults inside a <url> or a <sitemap>."""
        tag = tag_of(entry.tag)
        return _faults(entry, tag.name, tag.namespace)


def _name(element: Element, home: str) -> str:
    """An element's name in the grammar. The file's `home` namespace passes, even if it is wrong."""
    tag = tag_of(element.tag)
    if tag.namespace == home:
        return tag.written
    return PREFIXES.get(tag.namespace, f"{{{tag.namespace}}}") + tag.written


@cache
def _names_in(names: str, prefix: str = "") -> dict[str, str]:
    """Each name in a line of the grammar, with its `?` or `*`."""
    return {prefix + word.rstrip("?*"): word[len(word.rstrip("?*")) :] for word in names.split()}


def _code(name: str) -> str:
    """The finding's code for a bad or missing value. All parts of an extension share one code."""
    family = name.partition(":")[0].replace("sitemap", "url")
    return _CODES.get(family, f"bad-{family}")


def _faults(element: Element, name: str, home: str) -> Iterator[Fault]:
    if name == "xhtml:link" and "media" in element.attrib:
        yield _OFF_SCHEMA, "a link to a version for other devices"
        return
    if name in ATTRIBUTES or element.keys():
        yield from _attribute_faults(element, name)
    if name in CHILDREN:
        yield from _child_faults(element, name, home)
    elif len(element):
        yield "unknown-element", f"<{name}> takes only text, not <{tag_of(element[0].tag).written}>"
    elif fault := _value_fault(name, element.text or ""):
        yield fault


def _child_faults(element: Element, name: str, home: str) -> Iterator[Fault]:
    own = _names_in(CHILDREN[name], name[: name.find(":") + 1])
    order, extensions = list(own), EXTENSIONS if name in _ROOTS.values() else ()
    counts: dict[str, int] = {}
    last, last_rank = "", 0
    if not own and element.text and element.text.isspace():
        yield _OFF_SCHEMA, f"<{name}> must be empty, with no space in it"
    yield from _text_faults(element.text, name)
    for child in element:
        inner = _name(child, home)
        if (tail := child.tail) and tail.strip(_SPACE):
            yield from _text_faults(tail, name)
        if inner not in own and inner not in extensions:
            yield _misplaced_fault(child, inner, name, (*own, *extensions))
            continue
        rank = order.index(inner) if inner in own else len(order)
        if rank < last_rank:
            yield "element-order", f"<{inner}> must stand before <{last}>"
        last, last_rank = inner, rank
        counts[inner] = counts.get(inner, 0) + 1
        if counts[inner] == 2 and (own.get(inner, "*") != "*" or inner == "news:news"):
            yield "repeated-element", f"<{name}> may have only one <{inner}>"
        yield from _faults(child, inner, home)
    for inner, times in own.items():
        if not times and inner not in counts:
            yield _code(name), f"<{name}> needs a <{inner}>"


def _misplaced_fault(child: Element, name: str, parent: str, allowed: tuple[str, ...]) -> Fault:
    """The fault of an element that its parent does not take."""
    meant = next((known for known in allowed if known.rpartition(":")[2] == name_of(child)), "")
    if meant == "xhtml:script" or (meant == "xhtml:link" and "hreflang" not in child.attrib):
        meant = ""  # Other extensions use these names too.
    if meant and meant != name.lower():
        namespace = _NAMESPACES.get(meant[: meant.find(":") + 1], SITEMAP)
        return "namespace", f"<{meant}> must be in {namespace}"
    is_foreign = name.startswith("{") and not name.startswith(("{}", f"{{{SITEMAP}}}"))
    if is_foreign and ":" not in parent:
        return _OFF_SCHEMA, f"an extension that cannot be checked: {quoted(name)}"
    shown = name.rpartition("}")[2]
    return "unknown-element", f"<{parent}> takes no <{shown}>{suggestion(shown.lower(), allowed)}"


def _attribute_faults(element: Element, name: str) -> Iterator[Fault]:
    allowed = _names_in(ATTRIBUTES.get(name, ""))
    for key, value in element.items():
        if key in allowed:
            if fault := _value_fault(f"{name}@{key}", value):
                yield fault
        elif key not in _SCHEMA_HINTS:
            code = _OFF_SCHEMA if key.startswith("{") else "unknown-attribute"
            yield code, f"<{name}> takes no attribute {quoted(key)}"
    for key, times in allowed.items():
        if not times and key not in element.attrib:
            yield "hreflang-href" if key == "href" else _code(name), f"<{name}> needs {key}"


def _text_faults(text: str | None, parent: str) -> Iterator[Fault]:
    if text and (stray := text.strip(_SPACE)):
        yield "stray-text", f"{quoted(stray)} in <{parent}>"


def _value_fault(name: str, text: str) -> Fault | None:
    if name not in VALUES:
        return None
    description, is_valid = VALUES[name]
    if is_valid(text):
        return None
    # Engines trim a value, and read the W3C's short dates, such as 2026-12.
    is_short_date = name.endswith(("lastmod", "_date")) and _is_w3c(text.strip())
    is_understood = is_short_date or is_valid(" ".join(text.split()))
    element, _, attribute = name.partition("@")
    shown = f"the {attribute} of <{element}>" if attribute else f"<{name}>"
    return _OFF_SCHEMA if is_understood else _code(name), f"{shown} must be {description}"


def _is_w3c(text: str) -> bool:
    try:
        return bool(dates.W3C.fullmatch(text) and dates.parse_w3c(text))
    except InvalidValueError:
        return False
