"""The command group: `sitemap URL`, and one message for any failure."""

import atexit
import gc
import io
import os
import re
import sys
from typing import Any

import click

from sitemap_ssg import SettingsError, SitemapError, __version__
from sitemap_ssg.base import urls
from sitemap_ssg.base.credentials import redact
from sitemap_ssg.cli.terminal import say
from sitemap_ssg.disk.streams import is_closed_pipe

_EXAMPLES = """\b
Examples:
  sitemap dir ./site                  write site/sitemap.xml for a built site
  sitemap dir ./site -v               and say why each page is in or out
  sitemap https://example.com         crawl a live site
  sitemap check ./site                find what is wrong with any sitemap
  sitemap COMMAND --help              a command's options and examples
"""
_ORDER = "dir crawl build tree fetch parse convert check diff redirects notify".split()
# What an ImportError or a RuntimeError says when its true cause is a lack of memory.
_NO_ROOM = re.compile("failed to map segment|[Cc]annot allocate|can't (start new thread|allocate)")
_HOST = re.compile(r"([\w-]+\.)+[\w-]+(:\d+)?(/|$)|localhost\b")


def _starts_a_crawl(args: list[str]) -> bool:
    """Whether arguments that name no command start with a site, or with options for a URL."""
    first = args[0]
    if _HOST.match(first) and not os.path.exists(first):
        return True
    return urls.is_web(first) or (first.startswith("-") and any(map(urls.is_web, args)))


class _Main(click.Group):
    def main(self, *args: Any, **options: Any) -> Any:
        # On Windows, click would turn `--exclude "blog/*"` into the names of the files in blog/.
        options["windows_expand_args"] = False
        return super().main(*args, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_ORDER)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and args[0] not in self.commands and not ctx.resilient_parsing:
            if os.path.isdir(args[0]):
                ctx.fail(f"{args[0]} is a folder; to scan it, run: sitemap dir {args[0]}")
            if _starts_a_crawl(args):
                args = ["crawl", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):  # Data has the same bytes on every system.
            sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="\n")
        # Collect garbage seldom: a run makes many objects, and few of them form cycles.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)  # Or Python would go over them all once more as it ends.
        try:
            result = super().invoke(ctx)
            sys.stdout.flush()
        except click.UsageError as error:
            error.message = redact(error.message)  # type: ignore[misc,unused-ignore]
            raise
        except SitemapError as error:
            say("error", str(error))
            ctx.exit(2 if isinstance(error, SettingsError) else 1)
        except OSError as error:
            if is_closed_pipe(error):  # As in `sitemap parse FILE | head`.
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
                ctx.exit(0)
            say("error", f"{error.filename}: {error.strerror}" if error.filename else str(error))
            ctx.exit(1)
        except KeyboardInterrupt:
            say("error", "interrupted; the previous output is as it was")
            ctx.exit(130)
        except (MemoryError, ImportError, RuntimeError) as error:
            if not (isinstance(error, MemoryError) or _NO_ROOM.search(str(error))):
                raise
            error.__traceback__ = None  # This frees the run's memory, which printing needs.
            say("error", "out of memory; allow this process more (see ulimit -v)")
            ctx.exit(1)
        return result


@click.group(
    cls=_Main,
    epilog=_EXAMPLES,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(__version__, prog_name="sitemap-ssg", message="%(prog)s %(version)s")
def main() -> None:
    """Sitemaps for static sites: the right pages, true dates, and a reason for each."""
