"""Findings for people, for programs and for GitHub Actions."""

import json
from collections.abc import Iterator
from itertools import groupby

from sitemap_ssg import Finding
from sitemap_ssg.cli.terminal import printable, styled

_SHOWN_OF_A_KIND = 5


def as_text(findings: list[Finding], shows_all: bool) -> Iterator[str]:
    """Lines for a person: the advice once for each run of like findings, then their places."""
    for (severity, code), group in groupby(findings, lambda one: (one.severity, one.code)):
        alike = list(group)
        yield f"{styled(severity, severity)} {code} ({len(alike):,}): {alike[0].advice}"
        for finding in alike if shows_all else alike[:_SHOWN_OF_A_KIND]:
            place = f"{finding.file}:{finding.line}" if finding.line else finding.file
            distinct = dict.fromkeys(filter(None, (place, finding.url, finding.detail)))
            yield printable("  " + "  ".join(distinct))
        if not shows_all and len(alike) > _SHOWN_OF_A_KIND:
            yield f"  and {len(alike) - _SHOWN_OF_A_KIND:,} more; -v shows all"


def as_json(findings: list[Finding]) -> Iterator[str]:
    """One document, with the list under the key `findings`."""
    yield json.dumps({"findings": [finding.to_dict() for finding in findings]}, indent=2)


def as_annotations(findings: list[Finding]) -> Iterator[str]:
    """Workflow commands, which GitHub Actions shows at the file and line that they name."""
    for finding in findings:
        text = f"{finding.url}: {finding.message}" if finding.url else finding.message
        yield annotation(
            finding.severity, text, file=finding.file, line=finding.line, title=finding.code
        )


def annotation(level: str, text: str, **fields: object) -> str:
    """One workflow command, in which the text and the fields stay text."""
    properties = ",".join(
        f"{name}={_escaped(value, '%:,')}" for name, value in fields.items() if value
    )
    return f"::{level} {properties}::{_escaped(text, '%')}"


def _escaped(value: object, characters: str) -> str:
    escapes = {ord(character): f"%{ord(character):02X}" for character in characters}
    return printable(str(value)).translate(escapes)
