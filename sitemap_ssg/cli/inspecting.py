"""The commands that read sitemaps."""

import json
import sys
from collections.abc import Iterable

import click

import sitemap_ssg as api
from sitemap_ssg.base.log import count, some
from sitemap_ssg.cli.options import command
from sitemap_ssg.cli.terminal import printable, progress_bar, voice
from sitemap_ssg.settings import Group, Settings

_LOCATION = click.Path(readable=False, allow_dash=True)


def _exit_if_lost(failed: Iterable["api.FailedSitemap"]) -> None:
    if reasons := [
        one.reason if one.url in one.reason else f"{one.url}: {one.reason}" for one in failed
    ]:
        raise api.SitemapError(
            f"the result lacks {count(len(reasons), 'sitemap')}: {some(reasons)}"
        )


@command(
    "fetch", "output", "format", "force", Group.READING, Group.NETWORK,
    examples="""
    sitemap fetch example.com
    sitemap fetch https://example.com/sitemap.xml -f txt -o urls.txt
    sitemap fetch example.com -r
    """,
)  # fmt: skip
@click.argument("url")
def fetch(url: str, settings: Settings) -> None:
    """Discover and download a site's sitemaps.

    Saves them under their own names; with -r, an index and all its children go into HOST-sitemap/.
    """
    say = voice(settings)
    fetched = api.fetch(url, say=say, settings=settings)
    files = [str(path) for path in (fetched.file, *fetched.children)]
    say("summary", f"Found   {some(fetched.urls)}")
    shown = some(files, len(files) if settings.verbose else 3)
    say("summary", f"Saved   {shown} ({count(fetched.pages, 'URL')})")
    if not fetched.pages and not fetched.folder:
        say("note", "if that is an index, -r saves the sitemaps that it names")
    _exit_if_lost(fetched.failed)


@command(
    "parse", Group.READING, Group.NETWORK,
    examples="""
    sitemap parse sitemap.xml | head
    sitemap parse -r https://example.com/sitemap.xml --json
    """,
)  # fmt: skip
@click.argument("location", metavar="FILE|URL", type=_LOCATION)
@click.option("--json", "as_json", is_flag=True, help="Print whole entries, as JSON Lines.")
def parse(location: str, as_json: bool, settings: Settings) -> None:
    """Print a sitemap's URLs, as written and in order.

    Reads XML, text, RSS and Atom, gzipped or not. -v adds each date, after a tab.
    """
    from sitemap_ssg import Entry
    from sitemap_ssg.base import dates

    failed, write = [], sys.stdout.write
    for item in api.read(
        location, recursive=settings.follows_indexes, say=voice(settings), settings=settings
    ):
        if not isinstance(item, Entry):
            failed.append(item)
        elif as_json:
            write(json.dumps(item.to_dict(), ensure_ascii=False) + "\n")
        else:
            url = item.url if item.url.isprintable() else printable(item.url)
            write(
                f"{url}\t{dates.to_text(item.lastmod)}\n"
                if settings.verbose and item.lastmod
                else url + "\n"
            )
    _exit_if_lost(failed)


@command(
    "check", Group.ADDRESS, Group.SELECTION, "sources", "concurrency", "delay", "time_limit",
    "render", "page_extensions", "hosting", "ignore_commits", "state", Group.NETWORK,
    examples="""
    sitemap check site/sitemap.xml
    sitemap check ./site --strict
    sitemap check https://example.com/sitemap.xml --live
    """,
)  # fmt: skip
@click.argument("targets", metavar="FILE|DIR|URL...", type=_LOCATION, nargs=-1, required=True)
@click.option("--live", is_flag=True, help="Also crawl the site of URL, and compare.")
@click.option("--ignore", metavar="CODE", multiple=True, help="Leave out findings with this code.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--json", "as_json", is_flag=True, help="Print the findings as JSON.")
@click.option("--github", is_flag=True, help="Print the findings as GitHub Actions annotations.")
def check(
    targets: tuple[str, ...],
    live: bool,
    ignore: tuple[str, ...],
    strict: bool,
    as_json: bool,
    github: bool,
    settings: Settings,
) -> None:
    """Find what is wrong with a sitemap.

    A file or URL is held to the protocol; a built folder, or a URL with --live, to its pages too.
    """
    from sitemap_ssg.cli import findings as show

    if as_json and github:
        raise click.UsageError("--json and --github each decide what is printed; choose one")
    codes = [code for text in ignore for code in text.lower().replace(",", " ").split()]
    with progress_bar("Checking", settings) as progress:
        found = [
            one
            for target in targets
            for one in api.check(
                target, live=live, ignore=codes, progress=progress, settings=settings
            )
        ]
    if as_json:
        lines = show.as_json(found)
    elif github:
        lines = show.as_annotations(found)
    else:
        lines = show.as_text(found, settings.verbose)
    for line in lines:
        click.echo(line)
    errors = sum(finding.severity == "error" for finding in found)
    voice(settings)("summary", f"{count(errors, 'error')}, {count(len(found) - errors, 'warning')}")
    if errors or (strict and found):
        sys.exit(1)


@command(
    "diff", Group.NETWORK,
    examples="""
    sitemap diff old.xml site/sitemap.xml
    sitemap diff https://example.com/sitemap.xml site/sitemap.xml --max-removed 20
    """,
)  # fmt: skip
@click.argument("old", type=_LOCATION)
@click.argument("new", type=_LOCATION)
@click.option("--json", "as_json", is_flag=True, help="Print added, removed and changed as JSON.")
@click.option(
    "--max-removed",
    metavar="PERCENT",
    type=lambda text: click.FloatRange(0, 100)(str(text).removesuffix("%")),
    help="Fail if more than this share of OLD is gone.",
)
def diff(old: str, new: str, as_json: bool, max_removed: float | None, settings: Settings) -> None:
    """Show added (+), removed (-) and changed (~) URLs.

    OLD and NEW are files or URLs; indexes are followed.
    """
    say = voice(settings)
    result = api.diff(old, new, say=say, settings=settings)
    groups = {"added": result.added, "removed": result.removed, "changed": result.changed}
    if as_json:
        click.echo(json.dumps(groups, indent=2))
    else:
        sys.stdout.writelines(
            f"{sign} {printable(url)}\n"
            for sign, listed in zip("+-~", groups.values(), strict=True)
            for url in listed
        )
    say("summary", ", ".join(f"{len(listed):,} {name}" for name, listed in groups.items()))
    if max_removed is not None and result.removed_percent > max_removed:
        raise api.SitemapError(
            f"{result.removed_percent:.1f}% of the URLs are gone, "
            f"and --max-removed allows {max_removed:g}%"
        )


@command(
    "notify", "indexnow_endpoint", "base_url", Group.NETWORK,
    examples="""
    sitemap notify site/sitemap.xml --since previous.xml --dry-run
    sitemap notify https://example.com/sitemap.xml --since previous.xml
    """,
)  # fmt: skip
@click.argument("new", type=_LOCATION)
@click.option(
    "--since", metavar="OLD", type=_LOCATION, help="Send only what differs from this sitemap."
)
@click.option("--dry-run", is_flag=True, help="Print the URLs, and send nothing.")
def notify(new: str, since: str | None, dry_run: bool, settings: Settings) -> None:
    """Tell search engines what changed, after a deploy.

    Uses IndexNow, with the key in SITEMAP_INDEXNOW_KEY. If the key file is in a sub-folder,
    give it as --base-url.
    """
    say = voice(settings)
    changed = api.diff(since, new, say=say, settings=settings).urls
    if dry_run:
        sys.stdout.writelines(printable(url) + "\n" for url in changed)
        say("summary", f"Would send {count(len(changed), 'URL')} to {settings.indexnow_endpoint}")
    else:
        say("summary", f"Sent {api.notify(changed, settings=settings)}")
