"""Findings for people, for programs and for GitHub Actions."""

import json
from collections.abc import Iterator
from itertools import groupby

from sitemap_ssg import Finding
from sitemap_ssg.cli.terminal import printable, styled

_SHOWN_OF_A_KIND = 5


def as_text(findings: list[Finding], shows_all: bool) -> Iterator[str]:
    for (severity, code), group in groupby(
        findings, lambda finding: (finding.severity, finding.code)
    ):
        alike = list(group)
        yield f"{styled(severity, severity)} {code} ({len(alike):,}): {alike[0].advice}"
        for finding in alike if shows_all else alike[:_SHOWN_OF_A_KIND]:
            place = f"{finding.file}:{finding.line}" if finding.line else finding.file
            yield printable(
                "  " + "  ".join(dict.fromkeys(filter(None, (place, finding.url, finding.detail))))
            )
        if not shows_all and len(alike) > _SHOWN_OF_A_KIND:
            yield f"  and {len(alike) - _SHOWN_OF_A_KIND:,} more; -v shows all"


def as_json(findings: list[Finding]) -> Iterator[str]:
    yield json.dumps({"findings": [finding.to_dict() for finding in findings]}, indent=2)


def as_annotations(findings: list[Finding]) -> Iterator[str]:
    for finding in findings:
        fields = {"file": finding.file, "line": finding.line, "title": finding.code}
        properties = ",".join(
            f"{name}={_escaped(value, '%:,')}" for name, value in fields.items() if value
        )
        text = f"{finding.url}: {finding.message}" if finding.url else finding.message
        yield f"::{finding.severity} {properties}::{_escaped(text, '%')}"


def _escaped(value: object, characters: str) -> str:
    return printable(str(value)).translate(
        {ord(character): f"%{ord(character):02X}" for character in characters}
    )
