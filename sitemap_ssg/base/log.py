"""What a run has to tell its user."""

import warnings
from collections.abc import Callable, Collection
from itertools import islice
from typing import Literal

Progress = Callable[[int, int], None]
"""Called with the pages done and the pages known so far."""

Level = Literal["detail", "note", "warning", "error", "summary"]
Say = Callable[[Level, str], None]
"""Takes each line that a run has for its user."""


def say_as_warning(level: Level, text: str) -> None:
    """For a caller of the library who asked for no messages."""
    if level in ("warning", "error"):
        warnings.warn(text, stacklevel=4)


class Log:
    """Warnings, which ask for a mend, and notes, which only inform. Like messages are counted."""

    def __init__(self) -> None:
        self._warnings: dict[str, dict[str, None]] = {}
        self._notes: dict[str, dict[str, None]] = {}

    def warn(self, message: str, subject: str = "") -> None:
        self._warnings.setdefault(message, {})[subject] = None

    def note(self, message: str, subject: str = "") -> None:
        self._notes.setdefault(message, {})[subject] = None

    @property
    def warnings(self) -> list[str]:
        return _lines(self._warnings)

    @property
    def notes(self) -> list[str]:
        return _lines(self._notes)

    def tell(self, say: Say) -> None:
        for note in self.notes:
            say("note", note)
        for warning in self.warnings:
            say("warning", warning)


def _lines(messages: dict[str, dict[str, None]]) -> list[str]:
    return [f"{text}: {some(about)}" if any(about) else text for text, about in messages.items()]


def some(items: Collection[str], shown: int = 3) -> str:
    """The first few items, and a count of the rest."""
    rest = f" and {len(items) - shown:,} more" if len(items) > shown else ""
    return ", ".join(islice(items, shown)) + rest


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def quoted(value: object) -> str:
    """A user's value, short and harmless enough to show in a message."""
    text = str(value)
    return repr(text if len(text) <= 100 else text[:100] + "...")
