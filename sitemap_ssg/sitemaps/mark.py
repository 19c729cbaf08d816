"""The one-line comment by which a later run knows our files, and what it remembers."""

import re
from hashlib import sha256
from typing import Any

from msgspec import Struct, structs

from sitemap_ssg import limits

MARK_BYTES = 4 * limits.MB
"""How much of a file to read for its mark, which grows with each withheld page."""

_TEXT = "Written by sitemap-ssg"
_PATTERN = re.compile(rb"(?:<!--|/\*) " + _TEXT.encode() + rb"((?:; [a-z]+=[\w,-]+)*) (?:-->|\*/)")
_STARTS_WITHIN = 4096


class Mark(Struct, frozen=True):
    """The fields of the comment."""

    plugin: str = ""
    """The generator whose plugin wrote the file."""
    part: str = ""
    """On every file but the named one: the format of the set that it belongs to."""
    withheld: frozenset[str] = frozenset()
    """Tokens of the pages that the generator's sitemap left out, which ours has since replaced."""
    decided: str = ""
    """The generator whose plugin left those pages out, if it was a plugin's sitemap."""
    adopted: bool = False
    """It is someone else's index, which now names our files since engines know its address."""
    crawled: bool = False
    """A crawl wrote it, so it knows of no page that the next crawl could not find."""
    section: str = ""
    """On the file of a section or a language: that, as the file's name has it."""
    own: int = 0
    """On an index of sections: how many of its first children are ours, which no name shows."""
    state: bool = False
    """A state file had a say in its dates, so one of them may well be the time of a run."""
    published: str = ""
    """The token of the path at which the run put its state file into the site."""
    orphans: bool = False
    """The `orphans` setting was on, so a run without it means to drop the pages that it added."""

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
    """Stands for a hidden page in a public file without naming it."""
    return sha256(path.encode(errors="surrogateescape")).hexdigest()[:10]


def address_token(path: str) -> str:
    """Stands for one spelling of a page's address. No file's path starts with a slash."""
    return page_token(f"/{path}")
