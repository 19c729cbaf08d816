"""The one-line comment by which a later run knows our files, and what it remembers."""

import re
from hashlib import sha256

from msgspec import Struct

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
        fields = {
            "plugin": self.plugin,
            "part": self.part,
            "withheld": ",".join(sorted(self.withheld)),
            "decided": self.decided,
            "adopted": "yes" if self.adopted else "",
            "crawled": "yes" if self.crawled else "",
            "section": self.section,
            "own": self.own,
            "state": "yes" if self.state else "",
            "published": self.published,
            "orphans": "yes" if self.orphans else "",
        }
        return _TEXT + "".join(f"; {name}={value}" for name, value in fields.items() if value)


def find_mark(data: bytes) -> Mark | None:
    """The mark at the start of a file, if it has one."""
    start = data.find(_TEXT.encode(), 0, _STARTS_WITHIN)
    found = _PATTERN.search(data, max(start - len("<!-- "), 0)) if start >= 0 else None
    if found is None:
        return None
    fields = dict(field.split("=") for field in found[1].decode().split("; ")[1:])
    withheld = frozenset(filter(None, fields.get("withheld", "").split(",")))
    return Mark(
        fields.get("plugin", ""),
        fields.get("part", ""),
        withheld,
        fields.get("decided", ""),
        "adopted" in fields,
        "crawled" in fields,
        fields.get("section", ""),
        int(own) if re.fullmatch(r"\d{1,9}", own := fields.get("own", "")) else 0,
        "state" in fields,
        fields.get("published", ""),
        "orphans" in fields,
    )


def page_token(path: str) -> str:
    """Stands for a hidden page in a public file without naming it."""
    return sha256(path.encode(errors="surrogateescape")).hexdigest()[:10]


def address_token(path: str) -> str:
    """Stands for one spelling of a page's address. No file's path starts with a slash."""
    return page_token(f"/{path}")
