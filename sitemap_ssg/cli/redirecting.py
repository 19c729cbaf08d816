"""The command that writes redirects."""

import json
import sys
from typing import get_args

import click

import sitemap_ssg as api
from sitemap_ssg.base.log import count, tally
from sitemap_ssg.cli.options import PATH_OR_DASH, command
from sitemap_ssg.cli.terminal import progress_bar, voice
from sitemap_ssg.model.move import RedirectFormat
from sitemap_ssg.settings import Group, Settings


@command(
    "redirects", Group.ADDRESS, Group.SELECTION, "sources", "page_extensions", "hosting",
    "concurrency", "delay", "time_limit", Group.NETWORK,
    site_argument="new",
    examples="""
    sitemap redirects https://example.com site
    sitemap redirects old-site site -o static/_redirects
    sitemap redirects old-site site -f html -o site
    """,
)  # fmt: skip
@click.argument("old", type=PATH_OR_DASH)
@click.argument("new", type=click.Path(readable=False))
@click.option(
    "-f",
    "--format",
    "form",
    type=click.Choice(get_args(RedirectFormat), case_sensitive=False),
    metavar="|".join(get_args(RedirectFormat)),
    help="The format to write. [by the name after -o, or else by the site's host, or else csv]",
)
@click.option(
    "-o",
    "--output",
    "path",
    type=PATH_OR_DASH,
    metavar="PATH",
    help="Add the rules to this file, or the stubs of -f html to this folder.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the moves and unpaired URLs as JSON.")
def redirects(
    old: str,
    new: str,
    form: RedirectFormat | None,
    path: str | None,
    as_json: bool,
    settings: Settings,
) -> None:
    """Find where each lost page went, and print its redirect.

    OLD is a live site, an earlier build, a state file, a sitemap or a list. NEW is a built folder.
    Nothing is written without -o.
    """
    say, path = voice(settings), None if path == "-" else path
    if form == "html" and not path:
        raise click.UsageError("-f html writes files; name the folder for them with -o")
    with progress_bar("Reading", settings) as progress:
        result = api.redirects(old, new, say=say, progress=progress, settings=settings)
    added = result.write(path, form) if path else None
    if as_json:
        sys.stdout.write(json.dumps(result.to_dict(), indent=2) + "\n")
    elif not path:
        sys.stdout.write(result.render(form))
    sys.stdout.flush()
    if settings.verbose:
        for move in result.moves:
            say("detail", f"{move.url} -> {move.to} ({move.by})")
    for url in result.unpaired:
        say("warning", f"unpaired: {url}")
    evidence = f" ({tally(f'by {move.by}' for move in result.moves)})" if result.moves else ""
    lost = count(len(result.moves) + len(result.unpaired), "lost URL")
    paired = f"{len(result.moves):,} paired{evidence}"
    say("summary", f"{lost}: {paired}, {len(result.unpaired):,} unpaired")
    if added is not None:
        say("summary", f"Added {count(len(added), 'redirect')} to {path}")
