"""Messages and progress, on standard error."""

import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import click

from sitemap_ssg.base.credentials import redact
from sitemap_ssg.base.log import Level, Progress, Say
from sitemap_ssg.settings import Settings

_COLOURS = {"note": "cyan", "warning": "yellow", "error": "red"}
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f]")
_SECONDS_BEFORE_PROGRESS = 0.3


def printable(text: str) -> str:
    """The text with no password and no control character, so a site cannot steer the terminal."""
    return _CONTROL.sub(lambda match: repr(match[0])[1:-1], redact(text))


def styled(level: str, text: str) -> str:
    """The text in bold and in its level's colour, unless NO_COLOR is set."""
    return text if os.environ.get("NO_COLOR") else click.style(text, fg=_COLOURS[level], bold=True)


def say(level: Level, text: str) -> None:
    """Print one line to standard error, with a label if it is a note, warning or error."""
    label = styled(level, f"{level}: ") if level in _COLOURS else ""
    click.echo(label + printable(text), err=True)


def voice(settings: Settings) -> Say:
    """A `say` that obeys `quiet`, under which only warnings and errors are printed."""

    def say_unless_quiet(level: Level, text: str) -> None:
        if level in ("warning", "error") or not settings.quiet:
            say(level, text)

    return say_unless_quiet


@contextmanager
def progress_bar(label: str, settings: Settings) -> Iterator[Progress | None]:
    """A bar that appears only on a terminal, and only once the work has proved slow."""
    if settings.quiet or not sys.stderr.isatty():
        yield None
        return
    start = time.monotonic()
    bar = None

    def update(done: int, total: int) -> None:
        nonlocal bar
        if bar is None and time.monotonic() - start > _SECONDS_BEFORE_PROGRESS:
            from rich import progress
            from rich.console import Console

            columns = (
                label,
                progress.BarColumn(),
                progress.MofNCompleteColumn(),
                progress.TimeElapsedColumn(),
            )
            bar = stack.enter_context(
                progress.Progress(*columns, console=Console(stderr=True), transient=True)
            )
            bar.add_task(label)
        if bar is not None:
            bar.update(bar.task_ids[0], completed=done, total=total)

    with ExitStack() as stack:
        yield update
