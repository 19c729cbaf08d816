"""The commands that write a sitemap."""

import signal
from collections.abc import Callable
from contextlib import suppress

import click
from msgspec import structs

import sitemap_ssg as api
from sitemap_ssg.cli.options import PATH_OR_DASH, command
from sitemap_ssg.cli.terminal import progress_bar, voice
from sitemap_ssg.settings import OPTIONS, Group, Settings

_WRITING = (Group.OUTPUT, Group.PUBLISHING, Group.MAIL, Group.ADDRESS)
_PAGES = (Group.SELECTION, Group.CONTENT)
_ENTRIES = ("include", "exclude", "exclude_regex", "max_depth", "max_urls", "lastmod", "priority")


def _generate(produce: Callable[[], "api.Sitemap"], settings: Settings) -> None:
    from sitemap_ssg.jobs.generate import generate

    generate(produce, settings, voice(settings))


@command(
    "dir", *_WRITING, *_PAGES, Group.FOLDER,
    examples="""
    sitemap dir ./site
    sitemap dir public --base-url https://example.com/docs/
    sitemap dir site --sources docs --update-robots
    sitemap dir site --exclude 'internal/' --report report.html
    """,
)  # fmt: skip
@click.argument("path", type=PATH_OR_DASH)
@click.option("--watch", is_flag=True, help="Keep running, and write again after each change.")
def dir_(path: str, watch: bool, settings: Settings) -> None:
    """Scan a built site, or its sources.

    Writes PATH/sitemap.xml, or ./sitemap.xml for a source tree.
    """
    if watch:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            api.watch(path, say=voice(settings), settings=settings)
        return

    def scan() -> "api.Sitemap":
        with progress_bar("Reading", settings) as progress:
            return api.scan_dir(path, progress=progress, settings=settings)

    _generate(scan, settings)


@command(
    "crawl", *_WRITING, *_PAGES, Group.CRAWL, Group.NETWORK,
    examples="""
    sitemap https://example.com
    sitemap crawl https://example.com/docs/ -d 3 -o docs.xml
    sitemap crawl http://localhost:8000 --base-url https://example.com
    """,
)  # fmt: skip
@click.argument("url")
def crawl(url: str, settings: Settings) -> None:
    """Crawl a live site; also just: sitemap URL.

    Stays in the folder of URL, and writes ./sitemap.xml.
    """
    # A crawl compares its pages with the sitemap that it will replace, so it needs the output now.
    settings = structs.replace(settings, output=settings.output or ".")

    def visit() -> "api.Sitemap":
        with progress_bar("Crawling", settings) as progress:
            return api.crawl(url, progress=progress, settings=settings)

    _generate(visit, settings)


@command(
    "build", *_WRITING, *_ENTRIES,
    examples="""
    sitemap build urls.txt
    sitemap build pages.csv --base-url https://example.com/
    """,
)  # fmt: skip
@click.argument("file", type=PATH_OR_DASH)
def build(file: str, settings: Settings) -> None:
    """Make a sitemap from a list of URLs.

    FILE has one URL a line, or is CSV or TSV with lastmod, changefreq and priority columns;
    - is standard input.
    """
    _generate(lambda: api.read_list(file, settings=settings), settings)


@command(
    "tree", *_WRITING, *_ENTRIES, "images", "hreflang", "videos", "news",
    examples="""
    sitemap tree site.yml -v
    sitemap tree site.json --base-url https://example.com/ -f html
    """,
)  # fmt: skip
@click.argument("file", type=PATH_OR_DASH)
def tree(file: str, settings: Settings) -> None:
    """Make a sitemap from a JSON or YAML site tree.

    FILE has base_url and pages, each with a stub and perhaps children. -v draws the tree.
    """

    def read() -> "api.Sitemap":
        site = api.read_tree(file)
        if settings.verbose:
            for line in str(site).splitlines():
                voice(settings)("detail", line)
        return site.to_sitemap(settings=settings)

    _generate(read, settings)


@command(
    "convert", Group.OUTPUT, "base_url", Group.NETWORK,
    # A site's config names the site's own sitemap as the output, which a conversion must not touch.
    not_from_found_config=OPTIONS.keys() - {"base_url", "verbose", "quiet"},
    examples="""
    sitemap convert sitemap.xml
    sitemap convert feed.rss -o sitemap.xml
    sitemap convert sitemap.xml.gz -f html
    """,
)  # fmt: skip
@click.argument("file", type=PATH_OR_DASH)
def convert(file: str, settings: Settings) -> None:
    """Change a sitemap's format; to text by default.

    The output is named after FILE, in the working folder. An index is followed to its pages.
    """
    _generate(lambda: api.convert(file, settings=settings), settings)
