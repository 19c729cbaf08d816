"""What to tell the owner about the site as a whole, once every page is judged."""

import re

from sitemap_ssg.base import urls
from sitemap_ssg.base.log import Log
from sitemap_ssg.model.reasons import Reason
from sitemap_ssg.policy.rules import Context, host_redirect
from sitemap_ssg.policy.whole_site import standing

# A site hides a few pages on purpose. If more than one page in this many is missing from its
# sitemap, that sitemap is more likely incomplete.
_PAGES_PER_UNLINKED = 10
# A link such as `#/guide` or `/#!/guide`. A bare `#/` is only a button.
_HASH_ROUTE = re.compile(r"^[./]*(index\.html)?#!?/\w", re.M)


def advise(context: Context, log: Log) -> None:
    """Log whatever seems to be a mistake in the settings or in the site."""
    for advice in (
        _robots_below_the_root,
        _idle_excludes,
        _empty_shell,
        _hash_routes,
        _unsure_redirects,
        _style_against_the_theme,
        _overlong_urls,
        _many_unlinked,
    ):
        advice(context, log)


def _robots_below_the_root(context: Context, log: Log) -> None:
    site, root = context.site, urls.origin(context.site.base_url) + "/"
    is_obeyed = context.settings.respect_robots and site.robots_txt
    if is_obeyed and site.folder and site.base_url != root:
        log.note(f"search engines read robots.txt only at {root}, not below it")


def _idle_excludes(context: Context, log: Log) -> None:
    skipped = (one for one in context.addresses.candidates if one.objection)
    left_out = [(one.path, one.page.path, one.page.source.path) for one in skipped]
    for glob in context.selection.idle_excludes(left_out):
        log.note(
            "exclude matches no page; a glob matches a path below the base URL, such as guide/old/",
            glob,
        )


def _empty_shell(context: Context, log: Log) -> None:
    pages = [one.page for one in standing(context.addresses) if not one.page.is_document]
    if pages and all(page.content.is_shell for page in pages) and not context.settings.render:
        log.warn(
            "the site is an empty shell that a script fills, so its pages cannot be seen in its "
            "HTML; serve it, and run: sitemap crawl URL --render"
        )


def _hash_routes(context: Context, log: Log) -> None:
    for page in (one.page for one in standing(context.addresses)):
        links = page.content.links
        may_link = "#/" in links or "#!/" in links  # This is much quicker than the pattern.
        if page.content.has_hash_routes or (may_link and _HASH_ROUTE.search(links)):
            log.note(
                "search engines ignore what follows # in an address, so routes such as #/guide "
                "cannot be listed; switch the router to real paths, often called history mode",
                page.label,
            )


def _unsure_redirects(context: Context, log: Log) -> None:
    for candidate in standing(context.addresses):
        if redirect := host_redirect(candidate, context):
            log.note(
                "listed pages that only some hosts would redirect; name yours with --hosting",
                f"{candidate.page.label} ({redirect.rule})",
            )


def _style_against_the_theme(context: Context, log: Log) -> None:
    for candidate in standing(context.addresses):
        page = candidate.page
        if not page.generator.theme_reads_sitemap or candidate.url == page.url:
            continue
        canonical = page.content.canonical
        if not canonical or context.addresses.target(page, canonical) != candidate.url:
            log.warn(
                "the theme looks its links up in sitemap.xml, and will not find them in this URL "
                "style, so its instant navigation and version switch stop working",
                page.label,
                always=bool(context.settings.url_style),
            )


def _overlong_urls(context: Context, log: Log) -> None:
    for candidate in context.addresses.candidates:
        if candidate.reason is Reason.INVALID:
            log.warn("skipped pages whose URL is too long; shorten it", candidate.page.label)


def _many_unlinked(context: Context, log: Log) -> None:
    pages = [one for one in context.addresses.candidates if not one.page.is_document]
    unlinked = [
        one.page.label
        for one in pages
        if one.page.sitemaps.withheld and one.reason is Reason.UNLINKED
    ]
    if len(unlinked) * _PAGES_PER_UNLINKED <= len(pages):
        return
    for label in unlinked:
        log.warn(
            "skipped over a tenth of the pages, since the site's sitemap lacks them and no link "
            "was found to them; if a script links to them, pass --orphans",
            label,
        )
