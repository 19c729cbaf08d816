"""Findings for people, for programs and for GitHub Actions."""

import json
from collections.abc import Iterable, Iterator
from itertools import groupby

from sitemap_ssg import Finding, Place
from sitemap_ssg.base.log import count, some
from sitemap_ssg.cli.terminal import printable, styled

_SHOWN_OF_A_KIND = 5


def codes_in(texts: Iterable[str]) -> list[str]:
    """The codes of findings that a user typed, with commas or spaces between them."""
    return [code for text in texts for code in text.lower().replace(",", " ").split()]


def error_count(findings: list[Finding]) -> int:
    """How many of the findings are errors. The rest are warnings."""
    return sum(finding.severity == "error" for finding in findings)


def summary(findings: list[Finding]) -> str:
    """The counts, as in `1 error, 2 warnings`."""
    errors = error_count(findings)
    return f"{count(errors, 'error')}, {count(len(findings) - errors, 'warning')}"


def as_text(findings: list[Finding], shows_all: bool) -> Iterator[str]:
    """Lines for a person: the advice once for each run of like findings, then their places."""
    kinds = groupby(findings, lambda finding: (finding.severity, finding.code, finding.advice))
    for (severity, code, advice), alike in kinds:
        places = [place for finding in alike for place in finding.places]
        yield f"{styled(severity, severity)} {code} ({len(places):,}): {advice}"
        yield from map(_line, places if shows_all else places[:_SHOWN_OF_A_KIND])
        if not shows_all and len(places) > _SHOWN_OF_A_KIND:
            yield f"  and {len(places) - _SHOWN_OF_A_KIND:,} more; -v shows all"


def _line(place: Place) -> str:
    file = f"{place.file}:{place.line}" if place.line else place.file
    address = f"-> {place.address}" if place.address else place.url
    return printable("  " + "  ".join(dict.fromkeys(filter(None, (file, address, place.detail)))))


def as_json(findings: list[Finding]) -> Iterator[str]:
    """One document, with the list under the key `findings`."""
    yield json.dumps({"findings": [finding.to_dict() for finding in findings]}, indent=2)


def as_annotations(findings: list[Finding]) -> Iterator[str]:
    """Workflow commands, which GitHub Actions shows at the file and line that they name."""
    for finding in findings:
        text = f"{finding.url}: {finding.message}" if finding.url else finding.message
        if others := [str(page) for page in finding.pages[1:]]:
            text += f" Also: {some(others, _SHOWN_OF_A_KIND)}"
        yield annotation(
            finding.severity, text, file=finding.file, line=finding.line, title=finding.code
        )


def annotation(level: str, text: str, **fields: object) -> str:
    """One workflow command, escaped so that no text can add a field or another command."""
    properties = ",".join(
        f"{name}={_escaped(value, '%:,')}" for name, value in fields.items() if value
    )
    return f"::{level} {properties}::{_escaped(text, '%')}"


def _escaped(value: object, characters: str) -> str:
    escapes = {ord(character): f"%{ord(character):02X}" for character in characters}
    return printable(str(value)).translate(escapes)
