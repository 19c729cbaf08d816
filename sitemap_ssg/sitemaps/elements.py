"""The names and text of XML elements, however a file has spelt them."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from lxml import etree
from msgspec import Struct

Element = etree._Element


class Tag(Struct, frozen=True):
    """An element's name."""

    namespace: str
    """The namespace's URI or, for a prefix that no xmlns declares, that prefix with its colon."""
    written: str
    name: str
    """The `written` name in lower case, since the reader accepts any case."""


def _tag(tag: Any) -> Tag:
    namespace, _, written = str(tag).removeprefix("{").rpartition("}")
    if ":" in written:
        prefix, _, written = written.rpartition(":")
        namespace = prefix + ":"
    return Tag(namespace, written, written.lower())


tag_of: Callable[[Any], Tag] = lru_cache(256)(_tag)
"""Splits an element's `tag` into a `Tag`."""


def name_of(element: Element) -> str:
    """The name in lower case and without its namespace, which real files often get wrong."""
    return tag_of(element.tag).name


def text_of(element: Element) -> str:
    """All the text in an element, without the space around it."""
    return ("".join(element.itertext()) if len(element) else element.text or "").strip()


def urls_of(element: Element) -> list[str]:
    """The URLs in an element. A new line starts another URL only if it begins with a scheme."""
    text = text_of(element)
    if text.isprintable():
        return [text]
    wrapped = re.split(r"[\r\n][ \t]*+(?=https?://)", text)
    return ["".join(part.strip() for part in url.splitlines()) for url in wrapped]


def url_of(element: Element) -> str:
    """The first URL in an element."""
    return urls_of(element)[0]
