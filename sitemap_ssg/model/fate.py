"""What became of a URL that was published and is not listed now."""

from enum import StrEnum

from msgspec import Struct


class Fate(StrEnum):
    """What the site does with the URL now."""

    SERVED = "served"
    ELSEWHERE = "elsewhere"
    REDIRECTED = "redirected"
    BROKEN_REDIRECT = "broken-redirect"
    HIDDEN = "hidden"
    RETIRED = "retired"
    LOST = "lost"


class UrlFate(Struct, frozen=True, gc=False):
    """One URL, and what became of it."""

    url: str
    fate: Fate
    to: str | None = None
    """Where its redirects end, or the URL at which its page is listed now, even if it is lost."""
    detail: str = ""
    """The evidence, such as the host's rule or the reason for which its page is skipped."""
    is_problem: bool = False
    """The owner should mend it: it is lost, a broken redirect, or a hidden home page."""
    is_loss: bool = False
    """It counts toward the guard against loss."""

    def to_dict(self) -> dict[str, str | None]:
        """What `diff --json` and the report hold."""
        return {"url": self.url, "fate": str(self.fate), "to": self.to, "detail": self.detail}

    @property
    def message(self) -> str:
        """The fate in words, without the URL."""
        if self.fate is Fate.LOST and self.to:
            return f"{self.fate} ({self.detail}); its page is now {self.to}"
        preposition = "at" if self.fate is Fate.SERVED else "to"
        target = f" {preposition} {self.to}" if self.to else ""
        return f"{self.fate}{target} ({self.detail})"
