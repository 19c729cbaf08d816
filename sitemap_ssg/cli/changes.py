"""A diff for people, for programs and for GitHub Actions."""

import json
from collections.abc import Iterator

from sitemap_ssg import Diff, Fate, UrlFate
from sitemap_ssg.base.log import tally
from sitemap_ssg.cli.findings import annotation
from sitemap_ssg.cli.terminal import printable


def as_text(diff: Diff, shows_all: bool) -> Iterator[str]:
    """A line for each URL, after its sign. `shows_all` adds the URLs that have not changed."""
    yield from (f"+ {printable(url)}" for url in diff.added)
    if diff.fates is None:
        yield from (f"- {printable(url)}" for url in diff.removed)
    for gone in _fates_to_show(diff, shows_all):
        yield printable(f"- {gone.url}  {gone.message}")
    yield from (f"~ {printable(url)}" for url in diff.changed)
    yield from (f"= {printable(url)}" for url in diff.unchanged if shows_all)


def as_json(diff: Diff) -> Iterator[str]:
    """One document. It has `fates` only if there was a built folder to give them."""
    groups: dict[str, object] = {
        "added": diff.added,
        "removed": diff.removed,
        "changed": diff.changed,
    }
    if diff.fates is not None:
        groups["fates"] = [gone.to_dict() for gone in diff.fates]
    yield json.dumps(groups, indent=2)


def as_annotations(diff: Diff, level_of_problems: str) -> Iterator[str]:
    """Workflow commands, the problems first, since GitHub shows only the first few."""
    if diff.fates is None:
        yield from (annotation("notice", url, title="removed") for url in diff.removed)
    for gone in sorted(_fates_to_show(diff, shows_all=False), key=lambda gone: not gone.is_problem):
        level = level_of_problems if gone.is_problem else "notice"
        yield annotation(level, f"{gone.url}: {gone.message}", title=gone.fate)


def summary(diff: Diff) -> str:
    """How many URLs there are of each kind."""
    counts = (
        f"{len(diff.added):,} added, {len(diff.removed):,} removed, {len(diff.changed):,} changed"
    )
    if diff.fates is None:
        return counts
    fates = tally(gone.fate for gone in _fates_to_show(diff, shows_all=False))
    return f"{counts}, {len(diff.unchanged):,} listed as before" + (f"; {fates}" if fates else "")


def _fates_to_show(diff: Diff, shows_all: bool) -> list[UrlFate]:
    """The fates. Earlier redirects that still work are left out, unless `shows_all` is set."""
    removed, working = set(diff.removed), (Fate.REDIRECTED, Fate.SERVED)
    fates = diff.fates or ()
    return [gone for gone in fates if shows_all or gone.url in removed or gone.fate not in working]
