"""The page that a lost URL became, and the texts by which that is told."""

from typing import Literal

from msgspec import Struct

RedirectFormat = Literal["netlify", "vercel", "nginx", "mkdocs", "html", "csv"]


class Move(Struct, frozen=True, gc=False):
    """A lost URL, and the listed page that it became."""

    url: str
    to: str
    by: Literal["spelling", "rename", "text"]
    """The evidence."""

    def to_dict(self) -> dict[str, str]:
        """What `redirects --json` holds."""
        return {"from": self.url, "to": self.to, "by": self.by}


class PageText(Struct, frozen=True, gc=False):
    """What a page says, as words in lower case with one space between them."""

    words: bytes = b""
    heading: bytes = b""
    language: str = ""
    """Without a script or a country. Empty if it is not known."""


class GoneSource(Struct, frozen=True):
    """What git knows of the file that a lost page was built from."""

    text: PageText
    """As it last was."""
    renamed_to: tuple[str, ...] = ()
    """The listed pages that are built from it now. There are several if it was copied."""
