"""What to tell the owner about the site as a whole, once every page is judged."""

from sitemap_ssg.base import urls
from sitemap_ssg.base.log import Log
from sitemap_ssg.policy.rules import Context
from sitemap_ssg.policy.whole_site import standing


def advise(context: Context, log: Log) -> None:
    """Log whatever seems to be a mistake in the settings or in the site."""
    for advice in (_robots_below_the_root, _idle_excludes, _empty_shell):
        advice(context, log)


def _robots_below_the_root(context: Context, log: Log) -> None:
    site, root = context.site, urls.origin(context.site.base_url) + "/"
    if (
        context.settings.respect_robots
        and site.robots_txt
        and site.folder
        and site.base_url != root
    ):
        log.note(f"search engines read robots.txt only at {root}, not below it")


def _idle_excludes(context: Context, log: Log) -> None:
    skipped = (one for one in context.addresses.candidates if one.objection)
    left_out = [(one.path, one.page.path or one.page.source_path) for one in skipped]
    for glob in context.selection.idle_excludes(left_out):
        log.note(
            "exclude matches no page; a glob matches a path below the base URL, such as guide/old/",
            glob,
        )


def _empty_shell(context: Context, log: Log) -> None:
    pages = [one.page for one in standing(context.addresses) if not one.page.is_document]
    if pages and all(page.content.is_shell for page in pages):
        log.warn(
            "the site is an empty shell that a script fills, so its pages cannot be seen in its "
            "HTML; serve it, and run: sitemap crawl URL --render"
        )
