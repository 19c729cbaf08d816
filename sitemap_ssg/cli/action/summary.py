"""The job's summary, in GitHub's Markdown. Text from a site is always set as code."""

import re
from collections.abc import Iterator

from sitemap_ssg import Diff, Redirects
from sitemap_ssg.cli import changes
from sitemap_ssg.cli.terminal import printable

# GitHub drops a step's whole summary if it is over 1 MiB. These keep the worst case below that.
MOST_ROWS = 200
_CELL_LENGTH = 300
_RULES_LENGTH = 60_000


def block(text: str) -> list[str]:
    """A block of code, which nothing in the text can end."""
    fence = _ticks_around(text, 3)
    return [fence, *map(printable, text.splitlines()), fence, ""]


def fates(diff: Diff) -> Iterator[str]:
    """The counts, and a row for each URL that is no longer listed, the problems first."""
    yield from (f"Against the live site: {changes.summary(diff)}.", "")
    rows = sorted(diff.fates or (), key=lambda gone: not gone.is_problem)
    if rows:
        yield from ("| URL | Fate | To | Why |", "| --- | --- | --- | --- |")
        for gone in rows[:MOST_ROWS]:
            fate = f"**{gone.fate}**" if gone.is_problem else gone.fate
            yield f"| {_cell(gone.url)} | {fate} | {_cell(gone.to or '')} | {_cell(gone.detail)} |"
        yield ""
    if len(rows) > MOST_ROWS:
        yield from (f"And {len(rows) - MOST_ROWS:,} more, which the step's log names.", "")


def suggested(found: Redirects) -> Iterator[str]:
    """The rules to review, in the format of the site's host."""
    if not found.moves:
        return
    yield from ("### Suggested redirects", "")
    if len(rules := found.render()) <= _RULES_LENGTH:
        yield from block(rules)
    else:
        yield from (f"There are {len(found.moves):,}, which are too many to show.", "")
    yield from ("`sitemap redirects` writes them, in this format or in another.", "")


def _cell(text: str) -> str:
    text = printable(text)
    if len(text) > _CELL_LENGTH:
        text = text[:_CELL_LENGTH] + "\N{HORIZONTAL ELLIPSIS}"
    ticks = _ticks_around(text, 1)
    return text and f"{ticks} {text} {ticks}".replace("|", r"\|")


def _ticks_around(text: str, fewest: int) -> str:
    """A run of backticks that is longer than any in the text, and at least `fewest` long."""
    return "`" * max([fewest, *(len(run) + 1 for run in re.findall("`+", text))])
