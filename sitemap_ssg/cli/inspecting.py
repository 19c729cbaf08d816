"""The commands that read sitemaps."""

import json
import sys
from collections.abc import Iterable

import click

import sitemap_ssg as api
from sitemap_ssg.base.log import count, some
from sitemap_ssg.cli.options import PATH_OR_DASH, command
from sitemap_ssg.cli.terminal import printable, progress_bar, voice
from sitemap_ssg.settings import Group, Settings


def _raise_if_any_failed(failed: Iterable["api.FailedSitemap"]) -> None:
    reasons = [
        sitemap.reason if sitemap.url in sitemap.reason else f"{sitemap.url}: {sitemap.reason}"
        for sitemap in failed
    ]
    if reasons:
        lacking = count(len(reasons), "sitemap")
        raise api.SitemapError(f"the result lacks {lacking}: {some(reasons)}")


def _refuse_both(as_json: bool, github: bool) -> None:
    if as_json and github:
        raise click.UsageError("--json and --github each decide what is printed; choose one")


@command(
    "fetch", "output", "format", "force", Group.READING, Group.NETWORK,
    examples="""
    sitemap fetch example.com
    sitemap fetch https://example.com/sitemap.xml -f txt -o urls.txt
    sitemap fetch example.com -r
    """,
)  # fmt: skip
@click.argument("url")
@click.option(
    "--missing-ok", is_flag=True, help="Save an empty sitemap if the site answers 404 for its own."
)
def fetch(url: str, missing_ok: bool, settings: Settings) -> None:
    """Discover and download a site's sitemaps.

    Saves them under their own names; with -r, an index and all its children go into HOST-sitemap/.
    """
    say = voice(settings)
    fetched = api.fetch(url, missing_ok=missing_ok, say=say, settings=settings)
    files = [str(path) for path in (fetched.file, *fetched.children)]
    say("summary", f"Found   {some(fetched.urls) or 'no sitemap'}")
    shown = ", ".join(files) if settings.verbose else some(files)
    say("summary", f"Saved   {shown} ({count(fetched.pages, 'URL')})")
    if fetched.urls and not fetched.pages and not fetched.folder:
        say("note", "if that is an index, -r saves the sitemaps that it names")
    _raise_if_any_failed(fetched.failed)


@command(
    "parse", Group.READING, Group.NETWORK,
    examples="""
    sitemap parse sitemap.xml | head
    sitemap parse -r https://example.com/sitemap.xml --json
    """,
)  # fmt: skip
@click.argument("location", metavar="FILE|URL", type=PATH_OR_DASH)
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
            if settings.verbose and item.lastmod:
                write(f"{url}\t{dates.to_text(item.lastmod)}\n")
            else:
                write(url + "\n")
    _raise_if_any_failed(failed)


@command(
    "check", Group.ADDRESS, Group.SELECTION, "sources", "concurrency", "delay", "time_limit",
    "render", "page_extensions", "hosting", "ignore_commits", "state", Group.NETWORK,
    examples="""
    sitemap check site/sitemap.xml
    sitemap check ./site --strict
    sitemap check https://example.com/sitemap.xml --live
    """,
)  # fmt: skip
@click.argument("targets", metavar="FILE|DIR|URL...", type=PATH_OR_DASH, nargs=-1, required=True)
@click.option("--live", is_flag=True, help="Also crawl the site of URL, and compare.")
@click.option("--ignore", metavar="CODE", multiple=True, help="Ignore the findings with this code.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--json", "as_json", is_flag=True, help="Print the findings as JSON.")
@click.option("--github", is_flag=True, help="Print the findings as GitHub Actions annotations.")
@click.option(
    "--report",
    "report_file",
    metavar="FILE",
    type=click.Path(readable=False),
    help="Also write the findings and the pages, as .json or .html.",
)
def check(
    targets: tuple[str, ...],
    live: bool,
    ignore: tuple[str, ...],
    strict: bool,
    as_json: bool,
    github: bool,
    report_file: str | None,
    settings: Settings,
) -> None:
    """Find what is wrong with a sitemap.

    A file or URL is checked against the sitemap protocol. For a built folder, or a URL with
    --live, the pages are checked too.
    """
    from sitemap_ssg.cli import findings as show

    _refuse_both(as_json, github)
    if report_file and len(targets) > 1:
        raise click.UsageError("--report describes one site; check each target on its own")
    found: list[api.Finding] = []
    with progress_bar("Checking", settings) as progress:
        for target in targets:
            found += api.check(
                target,
                live=live,
                ignore=show.codes_in(ignore),
                report=report_file,
                progress=progress,
                settings=settings,
            )
    if as_json:
        lines = show.as_json(found)
    elif github:
        lines = show.as_annotations(found)
    else:
        lines = show.as_text(found, settings.verbose)
    for line in lines:
        click.echo(line)
    voice(settings)("summary", show.summary(found))
    if show.error_count(found) or (strict and found):
        sys.exit(1)


@command(
    "diff", Group.ADDRESS, Group.SELECTION, "sources", "page_extensions", "hosting", Group.NETWORK,
    site_argument="new",
    examples="""
    sitemap diff https://example.com site --strict
    sitemap diff search-console.csv site
    sitemap diff old.xml site/sitemap.xml --max-removed 20
    """,
)  # fmt: skip
@click.argument("old", type=PATH_OR_DASH)
@click.argument("new", type=PATH_OR_DASH)
@click.option("--strict", is_flag=True, help="Fail if a published address breaks.")
@click.option(
    "--max-removed",
    metavar="PERCENT",
    type=lambda text: click.FloatRange(0, 100)(str(text).removesuffix("%")),
    help="Fail if more than this share of OLD is gone.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the changes and the fates as JSON.")
@click.option("--github", is_flag=True, help="Print the fates as GitHub Actions annotations.")
def diff(
    old: str,
    new: str,
    strict: bool,
    max_removed: float | None,
    as_json: bool,
    github: bool,
    settings: Settings,
) -> None:
    """Show added (+), removed (-) and changed (~) URLs.

    OLD is a sitemap, a live site, an earlier build, a state file or a list. NEW is a sitemap, or a
    built folder, which also tells what became of each URL that went.
    """
    from sitemap_ssg.cli import changes as show
    from sitemap_ssg.policy.loss import gate

    _refuse_both(as_json, github)
    say = voice(settings)
    with progress_bar("Reading", settings) as progress:
        result = api.diff(old, new, say=say, progress=progress, settings=settings)
    if strict and result.fates is None:
        raise click.UsageError(
            f"--strict needs a built folder as NEW, and {printable(new)} is none"
        )
    if as_json:
        lines = show.as_json(result)
    elif github:
        lines = show.as_annotations(result, "error" if strict else "warning")
    else:
        lines = show.as_text(result, settings.verbose)
    sys.stdout.writelines(line + "\n" for line in lines)
    sys.stdout.flush()
    say("summary", show.summary(result))
    gate(result, is_strict=strict, max_removed=max_removed)


@command(
    "notify", "indexnow_endpoint", "base_url", Group.NETWORK,
    examples="""
    sitemap notify site/sitemap.xml --since previous.xml --dry-run
    sitemap notify https://example.com/sitemap.xml --since previous.xml
    """,
)  # fmt: skip
@click.argument("new", type=PATH_OR_DASH)
@click.option(
    "--since", metavar="OLD", type=PATH_OR_DASH, help="Send only what differs from this sitemap."
)
@click.option("--dry-run", is_flag=True, help="Print the URLs, and send nothing.")
def notify(new: str, since: str | None, dry_run: bool, settings: Settings) -> None:
    """Tell search engines what changed, after a deploy.

    Uses IndexNow, with the key in SITEMAP_INDEXNOW_KEY. If the key file is in a sub-folder,
    give it as --base-url.
    """
    from sitemap_ssg.jobs.diff import diff_of_sitemaps
    from sitemap_ssg.jobs.notify import covered_by_key

    say = voice(settings)
    differing = diff_of_sitemaps(since, new, settings, say).urls
    changed = covered_by_key(differing, settings.base_url, say)
    if dry_run:
        sys.stdout.writelines(printable(url) + "\n" for url in changed)
        say("summary", f"Would send {count(len(changed), 'URL')} to {settings.indexnow_endpoint}")
    else:
        say("summary", f"Sent {api.notify(changed, settings=settings)}")
