"""Cloudflare Pages, and a Worker's static assets: `_redirects`, `_headers` and `_routes.json`."""

import re

from sitemap_ssg.base.datafile import as_list
from sitemap_ssg.evidence.hosting import plain_files, syntax
from sitemap_ssg.evidence.hosting.reading import Rules, SiteFolders
from sitemap_ssg.model.hosting import SAME_PATH, Route, Spellings, WebHostRules

_DIALECT = plain_files.Dialect(
    syntax.one_splat,
    (200, 301, 302, 303, 307, 308),
    "always",
    default_status=302,
    takes_domains=False,
    most_plain=2_000,
    most_with_wildcards=100,
)
_DEFAULT = Spellings(file=("",), folder=("/",))
_HTML_HANDLING = {
    "force-trailing-slash": Spellings(file=("/",), folder=("/",)),
    "drop-trailing-slash": Spellings(file=("",), folder=("",)),
    "none": Spellings(file=(".html",)),
}
# Finds the few settings needed in TOML, JSON and JSON with comments alike.
_SETTING = re.compile(
    r"""\b(pages_build_output_dir|directory|main|html_handling)"?\s*[=:]\s*["']([^"'\n]*)"""
)


def sign(site: SiteFolders) -> str:
    """What shows that Cloudflare hosts the site, if anything does."""
    published = filter(site.published, ("_routes.json", "_worker.js"))
    return _wrangler(site)[0] or next(published, "")


def read(site: SiteFolders) -> list[WebHostRules]:
    """How Cloudflare would serve the site."""
    rules = Rules(site)
    plain_files.read_redirects(rules, _DIALECT)
    plain_files.read_headers(rules, syntax.one_splat, can_remove=True)
    file = site.published("_routes.json")
    functions = (site.data(file) if file else None) or {}
    for key, target in (("exclude", ""), ("include", SAME_PATH)):
        route = Route("rewrite", target, f"_routes.json:{key}")
        for source in as_list(functions.get(key)):
            if rules.has_room("redirects", route.rule):
                rules.route(source, syntax.segments, route)
    html_handling = _wrangler(site)[1].get("html_handling", "")
    return [rules.finished(_HTML_HANDLING.get(html_handling, _DEFAULT))]


def _wrangler(site: SiteFolders) -> tuple[str, dict[str, str]]:
    """The name and settings of the nearest Wrangler config that is for this site."""
    for file in site.configs("wrangler.jsonc", "wrangler.json", "wrangler.toml"):
        text = re.sub(r"(?m)^[ \t]*(#|//).*", "", site.text(file) or "")
        settings = dict(_SETTING.findall(text))
        folder = settings.get("pages_build_output_dir", settings.get("directory"))
        is_only_a_worker = folder is None and "main" in settings
        if not is_only_a_worker and site.is_published_by(file, folder):
            return file.name, settings
    return "", {}
