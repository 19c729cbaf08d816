"""Netlify: `_redirects` and `_headers`, then netlify.toml."""

from typing import Any

from sitemap_ssg.base.datafile import as_list, as_mapping, is_false, is_true
from sitemap_ssg.evidence.hosting import plain_files, syntax
from sitemap_ssg.evidence.hosting.reading import Rules, SiteFolders
from sitemap_ssg.model.hosting import HeaderRule, Spellings, WebHostRules

_FILE = "netlify.toml"
_DIALECT = plain_files.Dialect(syntax.final_splat, range(200, 600), "if forced")
_PRETTY_URLS = Spellings(file=("", ".html"), folder=("/", "/index.html"))


def sign(site: SiteFolders) -> str:
    """What shows that Netlify hosts the site, if anything does."""
    if _config(site) is not None:
        return _FILE
    return "a ! in _redirects" if plain_files.has_forced_rule(site) else ""


def read(site: SiteFolders) -> list[WebHostRules]:
    """How Netlify would serve the site."""
    rules, config = Rules(site), _config(site) or {}
    plain_files.read_redirects(rules, _DIALECT)
    plain_files.read_headers(rules, syntax.segments, can_remove=False)
    for where, entry in rules.entries(_FILE, config, "redirects"):
        source, target, status = entry.get("from"), entry.get("to"), str(entry.get("status", 301))
        if entry.get("conditions") or entry.get("query"):
            continue
        if not (isinstance(source, str) and isinstance(target, str)):
            rules.broken(where, "needs 'from' and 'to'")
        elif len(status) != 3 or not status.isdecimal():
            rules.broken(where, "has a status that is not like 301")
        elif path := plain_files.own_path(source, site):
            route = plain_files.as_route(target, int(status), where, is_true(entry.get("force")))
            rules.route(path, _DIALECT.syntax, route)
    for where, entry in rules.entries(_FILE, config, "headers"):
        source, values = entry.get("for"), entry.get("values")
        if not (isinstance(source, str) and isinstance(values, dict)):
            rules.broken(where, "needs 'for' and 'values'")
        elif path := plain_files.own_path(source, site):
            adds = tuple(
                (name.lower(), " ".join(str(value).split()))
                for name in values
                for value in as_list(values[name])
            )
            rules.header(path, syntax.segments, HeaderRule(adds), where)
    html = as_mapping(as_mapping(_build(config).get("processing")).get("html"))
    return [rules.finished(Spellings() if is_false(html.get("pretty_urls")) else _PRETTY_URLS)]


def _config(site: SiteFolders) -> dict[str, Any] | None:
    """The nearest config that is for this site; an empty one if it is broken."""
    for file in site.configs(_FILE):
        config = site.data(file) or {}
        build = _build(config)
        base = str(build.get("base", "")).strip("/") or "."
        if "publish" in build:
            # `publish` starts from `base`, but older configs start it from the project.
            folders = (f"{base}/{build['publish']}", build["publish"])
            if any(site.is_published_by(file, folder) for folder in folders):
                return config
        elif site.built.is_relative_to(file.parent / base):
            return config
    return None


def _build(config: dict[str, Any]) -> dict[str, Any]:
    production = as_mapping(as_mapping(config.get("context")).get("production"))
    return as_mapping(config.get("build")) | production
