"""Vercel and Firebase, whose configs share a shape: redirects, then files, then rewrites."""

from typing import Any

from msgspec.structs import replace

from sitemap_ssg import limits
from sitemap_ssg.base.datafile import as_list, as_mapping, is_false, is_true
from sitemap_ssg.evidence.hosting import syntax
from sitemap_ssg.evidence.hosting.reading import Rules, SiteFolders
from sitemap_ssg.model.hosting import SAME_PATH, HeaderRule, Route, Spellings, WebHostRules

_Config = dict[str, Any]

# By `cleanUrls` and `trailingSlash`, of which the second may be left out.
_VERCEL = {
    (False, None): Spellings(file=(".html",)),
    (False, False): Spellings(file=(".html",), folder=("", "/index.html")),
    (False, True): Spellings(file=(".html",), folder=("/", "/index.html")),
    (True, None): Spellings(file=("", "/"), folder=("", "/")),
    (True, False): Spellings(file=("",), folder=("",)),
    (True, True): Spellings(file=("/",), folder=("/",)),
}
_FIREBASE = _VERCEL | {
    (False, None): Spellings(file=(".html",), folder=("/", "/index.html")),
    (True, None): Spellings(file=("",), folder=("", "/")),
}
# With these, a program decides how Vercel spells addresses, and vercel.json does not say.
_VERCEL_PROGRAMS = ("vercel.ts", "next.config.js", "next.config.mjs", "next.config.ts")


def vercel_sign(site: SiteFolders) -> str:
    """What shows that Vercel hosts the site, if anything does."""
    return "vercel.json" if _vercel_configs(site) else ""


def read_vercel(site: SiteFolders) -> list[WebHostRules]:
    """How Vercel would serve the site."""
    [config] = _vercel_configs(site) or [None if any(site.configs("vercel.json")) else {}]
    if config is None:
        return [WebHostRules()]
    clean, slash = _style(config)
    spellings = replace(_VERCEL[clean, slash], dot_means_file=slash is True)
    if config.get("routes"):
        site.log.note("the 'routes' of vercel.json are not applied")
    is_programmed = ".vercel" in site.built.parts or any(site.configs(*_VERCEL_PROGRAMS))
    if (config.get("routes") or is_programmed) and not clean:
        spellings = Spellings()
    return [_rules(Rules(site), "vercel.json", config, syntax.path_to_regexp).finished(spellings)]


def firebase_sign(site: SiteFolders) -> str:
    """What shows that Firebase hosts the site, if anything does."""
    return "firebase.json" if _firebase_configs(site) else ""


def read_firebase(site: SiteFolders) -> list[WebHostRules]:
    """How each Firebase site that publishes the built folder would serve it."""
    first = Rules(site)
    return [
        WebHostRules()
        if config is None
        else _rules(first.for_next_site(), "firebase.json", config, syntax.glob).finished(
            _FIREBASE[_style(config)]
        )
        for config in _firebase_configs(site) or [None]
    ]


def _vercel_configs(site: SiteFolders) -> list[_Config | None]:
    """The nearest config that is for this site, if any. None stands for a broken one."""
    for file in site.configs("vercel.json"):
        config = site.data(file)
        if config is None or site.is_published_by(file, config.get("outputDirectory")):
            return [config]
    return []


def _firebase_configs(site: SiteFolders) -> list[_Config | None]:
    """The sites that publish this folder, from the nearest file with any. None: it is broken."""
    for file in site.configs("firebase.json"):
        config = site.data(file)
        if config is None:
            return [None]
        sites = as_list(config.get("hosting"))
        if len(sites) > limits.HOST_SITES:
            site.log.warn(f"{file}: over the limit of {limits.HOST_SITES} sites; it is ignored")
            return [None]
        ours: list[_Config | None] = [
            each
            for each in sites
            if isinstance(each, dict) and site.is_published_by(file, each.get("public"))
        ]
        if ours:
            return ours
    return []


def _style(config: _Config) -> tuple[bool, bool | None]:
    slash = config.get("trailingSlash")
    return is_true(config.get("cleanUrls")), False if is_false(slash) else is_true(slash) or None


def _rules(rules: Rules, file: str, config: _Config, usual: syntax.Syntax) -> Rules:
    for key in ("redirects", "rewrites", "headers"):
        for where, entry in rules.entries(file, config, key):
            if entry.get("has") or entry.get("missing"):
                continue
            source = entry.get("regex", entry.get("source", entry.get("glob")))
            written = str if "regex" in entry else usual
            target = entry.get("destination")
            if key == "headers":
                adds = tuple(
                    (str(header.get("key")).strip().lower(), header["value"].strip())
                    for header in map(as_mapping, as_list(entry.get("headers")))
                    if isinstance(header.get("value"), str)  # As text, null would be `none`.
                )
                # A later rule's value replaces an earlier one's.
                rules.header(source, written, HeaderRule(adds, tuple(dict(adds))), where)
            elif key == "rewrites" and entry.keys() & {"function", "run", "dynamicLinks"}:
                rules.route(source, written, Route("rewrite", SAME_PATH, where))
            elif not isinstance(target, str) or not target:
                rules.broken(where, "has no destination")
            elif key == "redirects":
                route = Route("redirect", target, where, beats_files=True, status=_status(entry))
                rules.route(source, written, route)
            else:
                rules.route(source, written, Route("rewrite", target, where))
    return rules


def _status(redirect: _Config) -> int:
    """From Vercel's `statusCode` or `permanent`, or Firebase's `type`. Unsaid, it is permanent."""
    named = str(redirect.get("statusCode", redirect.get("type")))
    if named in ("301", "302", "303", "307", "308"):
        return int(named)
    return 307 if is_false(redirect.get("permanent")) else 308
