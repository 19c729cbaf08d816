"""GitHub's runner: the step's inputs, its annotations, its outputs and the job's summary."""

import os
from collections.abc import Iterable
from pathlib import Path

import click

from sitemap_ssg.cli.findings import annotation


def given(name: str) -> str:
    """The input of that name, which action.yml has put into the environment."""
    return os.environ.get("INPUT_" + name.upper().replace("-", "_"), "").strip()


def is_pull_request() -> bool:
    """Whether a pull request started this run, in which case any deploy is only a preview."""
    return os.environ.get("GITHUB_EVENT_NAME") in ("pull_request", "pull_request_target")


def changes_file() -> Path:
    """Where one stage leaves the changed URLs for the next. action.yml takes it between jobs."""
    return Path(os.environ["RUNNER_TEMP"], "sitemap-ssg", "changes", "changes.json")


def annotate(level: str, text: str) -> None:
    """Show a message on the run's page."""
    click.echo(annotation(level, text, title="sitemap"))


def append(variable: str, lines: Iterable[str]) -> None:
    """Add to one of the runner's files, such as that of GITHUB_STEP_SUMMARY."""
    with open(os.environ[variable], "a", encoding="utf-8", errors="replace") as file:
        file.writelines(line + "\n" for line in lines)
