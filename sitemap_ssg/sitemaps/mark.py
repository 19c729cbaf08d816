"""The mark: a one-line comment by which a later run knows our files and how they were made."""

import re
from hashlib import sha256
from typing import Any

from msgspec import Struct, structs

from sitemap_ssg import limits

MARK_BYTES = 4 * limits.MB
"""How much of a file to read for its mark, which grows with each token in it."""

_TEXT = "Written by sitemap-ssg"
_PATTERN = re.compile(rb"(?:<!--|/\*) " + _TEXT.encode() + rb"((?:; [a-z]+=[\w,-]+)*) (?:-->|\*/)")
_STARTS_WITHIN = 4096


class Mark(Struct, frozen=True):
    """The fields of the comment. Those that are set are written by name, in this order."""

    plugin: str = ""
    """The generator whose plugin wrote the file."""
    part: str = ""
    """On every file but the main one: the format of the set that the file belongs to."""
    withheld: frozenset[str] = frozenset()
    """The `page_token` of each page that the generator's sitemap left out before we replaced it,
    and the `address_token` of each address in that sitemap which the host redirects."""
    decided: str = ""
    """The generator whose plugin left out the `withheld` pages, if a plugin did."""
    adopted: bool = False
    """The file was someone else's index. It now names our files, as engines know its address."""
    crawled: bool = False
    """A crawl wrote the file, so it lists no page that the next crawl could not find."""
    section: str = ""
    """On the file of one section or language: its name, as spelt in the file's name."""
    own: int = 0
    """On an index of sections: how many of the first children we wrote. Names cannot show that."""
    state: bool = False
    """A state file gave some of the dates, so a date may rightly be the time of a run."""
    published: str = ""
    """The token of the path at which the run put its state file into the site."""
    orphans: bool = False
    """The `orphans` setting was on, so a run without it means to drop the pages that it added."""
    added: frozenset[str] = frozenset()
    """The `address_token` of each URL with no file that a plugin's options or its hook added."""

    def __str__(self) -> str:
        fields = structs.asdict(self).items()
        return _TEXT + "".join(f"; {name}={_as_text(value)}" for name, value in fields if value)


def _as_text(value: object) -> str:
    if isinstance(value, frozenset):
        return ",".join(sorted(value))
    return "yes" if value is True else str(value)


def _from_text(text: str, default: object) -> Any:
    """A field's value, of the same type as its `default`."""
    if isinstance(default, frozenset):
        return frozenset(filter(None, text.split(",")))
    if isinstance(default, bool):
        return True
    if isinstance(default, int):
        return int(text) if re.fullmatch(r"\d{1,9}", text) else 0
    return text


def find_mark(data: bytes) -> Mark | None:
    """The mark at the start of a file, if it has one. Unknown fields are ignored."""
    start = data.find(_TEXT.encode(), 0, _STARTS_WITHIN)
    match = _PATTERN.search(data, max(start - len("<!-- "), 0)) if start >= 0 else None
    if match is None:
        return None
    texts = dict(field.split("=") for field in match[1].decode().split("; ")[1:])
    defaults = structs.asdict(Mark())
    known = texts.keys() & defaults.keys()
    return Mark(**{name: _from_text(texts[name], defaults[name]) for name in known})


def page_token(path: str) -> str:
    """A short hash of a page's path, so that a public file can refer to a hidden page."""
    return sha256(path.encode(errors="surrogateescape")).hexdigest()[:10]


def address_token(path: str) -> str:
    """A token for one spelling of an address. The slash keeps it apart from any page's token."""
    return page_token(f"/{path}")
