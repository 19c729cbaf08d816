"""What a run has to tell its user."""

import warnings
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from itertools import islice
from typing import Literal

from msgspec import structs

from sitemap_ssg.base.credentials import redact
from sitemap_ssg.base.findings import Finding, Place, finding_of_pages

Progress = Callable[[int, int], None]
"""Called with the pages done and the pages known so far."""

Level = Literal["detail", "note", "warning", "error", "summary"]
Say = Callable[[Level, str], None]
"""Takes each line that a run has for its user."""


def say_as_warning(level: Level, text: str) -> None:
    """The `Say` for a library caller who gave none: warnings and errors go to `warnings.warn`."""
    if level in ("warning", "error"):
        warnings.warn(text, stacklevel=4)


class Log:
    """Warnings, which ask the user to fix something, and notes, which only inform.

    A message that is given for many subjects becomes one line, which names the first few and counts
    the rest. A finding is a warning with a code: `check` and the report read the same `findings`
    from which the lines are made.
    """

    def __init__(self, *, is_lenient: bool = False) -> None:
        """A lenient log turns warnings into notes, so that a plugin fails no strict build."""
        self._is_lenient = is_lenient
        self._warnings: dict[str, dict[str, None]] = {}
        self._notes: dict[str, dict[str, None]] = {}
        self._places: dict[tuple[str, str], dict[tuple[str, str], Place]] = {}

    def find(self, code: str, place: Place, cause: str = "") -> None:
        """Add a page to the finding with that code and cause, unless it is there already."""
        place = structs.replace(place, address=redact(place.address), detail=redact(place.detail))
        self._places.setdefault((code, cause), {}).setdefault((place.url, place.address), place)

    @property
    def findings(self) -> list[Finding]:
        """One finding for each code and cause, with its pages, sorted by code."""
        by_kind = sorted(self._places.items())
        return [finding_of_pages(*kind, places.values()) for kind, places in by_kind]

    def warn(self, message: str, subject: str = "", *, always: bool = False) -> None:
        """Record something to fix. `subject` is the page or file that it is about.

        Set `always` for a fault in input meant only for this tool. That warns even if lenient.
        """
        messages = self._notes if self._is_lenient and not always else self._warnings
        messages.setdefault(message, {})[subject] = None

    def note(self, message: str, subject: str = "") -> None:
        """Record something that needs no action. `subject` is the page or file it is about."""
        self._notes.setdefault(message, {})[subject] = None

    def withdraw_note(self, message: str) -> None:
        """Take back a note, since a finding now says the same."""
        self._notes.pop(message, None)

    @property
    def warnings(self) -> list[str]:
        """A line for each finding, then one for each other warning, in the order they came."""
        return ([] if self._is_lenient else self._finding_lines()) + _lines(self._warnings)

    @property
    def notes(self) -> list[str]:
        """One line for each distinct note, in the order in which they first came."""
        return (self._finding_lines() if self._is_lenient else []) + _lines(self._notes)

    def _finding_lines(self) -> list[str]:
        return [
            f"{fault.code}: {fault.advice.removesuffix('.')}: {some(list(map(str, fault.pages)))}"
            for fault in self.findings
        ]

    def in_full(self) -> list[dict[str, object]]:
        """Each message with its level and all of its subjects: findings, warnings, then notes."""
        findings: list[dict[str, object]] = [
            {
                "level": "note" if self._is_lenient else "warning",
                "text": finding.advice,
                "subjects": [page.url for page in finding.pages],
                "code": finding.code,
            }
            for finding in self.findings
        ]
        return findings + [
            {"level": level, "text": text, "subjects": list(filter(None, subjects))}
            for level, messages in (("warning", self._warnings), ("note", self._notes))
            for text, subjects in messages.items()
        ]

    def tell(self, say: Say) -> None:
        """Pass every line to `say`, the notes before the warnings."""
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
    """A number with its noun, as in `1 page` and `1,200 pages`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def quoted(value: object) -> str:
    """A user's value, short and harmless enough to show in a message."""
    text = redact(str(value)[:2000])  # Redact first: cutting could remove a password's `@`.
    return repr(text if len(text) <= 100 else text[:100] + "...")


def tally(names: Iterable[str]) -> str:
    """How often each name occurs, the commonest first: `3 noindex, 1 redirect`."""
    counts = sorted(Counter(names).items(), key=lambda pair: (-pair[1], pair[0]))
    return ", ".join(f"{number:,} {name}" for name, number in counts)
