"""Vercel and Firebase, whose configs share a shape: redirects, then files, then rewrites."""

import re
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from sitemap_ssg import limits
from sitemap_ssg.base.datafile import as_list, as_mapping, is_false, is_true
from sitemap_ssg.evidence.hosting import syntax
from sitemap_ssg.evidence.hosting.reading import RuleCollector, SiteFolders
from sitemap_ssg.model.host_rules import SAME_PATH, HeaderRule, IgnoreRule, Route
from sitemap_ssg.model.host_spellings import Spellings
from sitemap_ssg.model.hosting import WebHostRules

_Config = dict[str, Any]

# The keys are `cleanUrls` and `trailingSlash`, which is None where it is not set.
_VERCEL = {
    (False, None): Spellings((".html",), not_found=("", "/")),
    (False, False): Spellings((".html",), ("", "/index.html"), not_found=("",)),
    (False, True): Spellings((".html",), ("/", "/index.html"), not_found=("/",)),
    (True, None): Spellings(file=("", "/"), folder=("", "/")),
    (True, False): Spellings(file=("",), folder=("",)),
    (True, True): Spellings(file=("/",), folder=("/",)),
}
_FIREBASE = _VERCEL | {
    (False, None): Spellings((".html",), ("/", "/index.html"), not_found=("", "/")),
    (False, False): Spellings((".html",), ("", "/index.html"), not_found=("", "/")),
    (False, True): Spellings((".html",), ("/", "/index.html"), not_found=("", "/")),
    (True, None): Spellings(file=("",), folder=("", "/"), not_found=("/",)),
}
_REQUIRED_PLACEHOLDER = re.compile(r"/:(\w++)(?![*?])")
# With these, a program decides how Vercel spells addresses, and vercel.json does not say.
_VERCEL_PROGRAMS = ("vercel.ts", "next.config.js", "next.config.mjs", "next.config.ts")


def vercel_sign(site: SiteFolders) -> str:
    """What shows that Vercel hosts the site, if anything does."""
    return "vercel.json" if _vercel_configs(site) else ""


def read_vercel(site: SiteFolders) -> list[WebHostRules]:
    """How Vercel would serve the site."""
    configs = _vercel_configs(site)
    config = configs[0] if configs else {}
    is_for_another_folder = not configs and any(site.configs("vercel.json"))
    if config is None or is_for_another_folder:
        return [WebHostRules()]
    clean, slash = _style(config)
    spellings = replace(_VERCEL[clean, slash], dot_means_file=slash is True)
    if config.get("routes"):
        site.log.note("the 'routes' of vercel.json are not applied")
    is_programmed = ".vercel" in site.built.parts or any(site.configs(*_VERCEL_PROGRAMS))
    if (config.get("routes") or is_programmed) and not clean:
        spellings = Spellings()
    rules = RuleCollector(site)
    _read_rules(rules, "vercel.json", config)
    return [rules.finished(spellings)]


def firebase_sign(site: SiteFolders) -> str:
    """What shows that Firebase hosts the site, if anything does."""
    return "firebase.json" if _firebase_configs(site) else ""


def read_firebase(site: SiteFolders) -> list[WebHostRules]:
    """How each Firebase site that publishes the built folder would serve it."""
    first, sites = RuleCollector(site), []
    for config, root in _firebase_configs(site):
        rules = first.for_next_site()
        _read_rules(rules, "firebase.json", config or {})
        for index, source in enumerate(as_list((config or {}).get("ignore"))):
            rule = IgnoreRule(f"firebase.json:ignore[{index}]")
            rules.add_ignore(source, syntax.file_glob, rule, root)
        sites.append(rules.finished(Spellings() if config is None else _FIREBASE[_style(config)]))
    return sites or [WebHostRules()]


def _vercel_configs(site: SiteFolders) -> list[_Config | None]:
    """A list of the nearest config for this site, or an empty list. A broken config is None."""
    for file in site.configs("vercel.json"):
        config = site.data(file)
        if config is None or site.published_by(file, config.get("outputDirectory")):
            return [config]
    return []


def _firebase_configs(site: SiteFolders) -> list[tuple[_Config | None, Path]]:
    """The config of each Firebase site that publishes the built folder, and the folder it uploads.

    They come from the nearest firebase.json that has any. None stands for a broken config.
    """
    for file in site.configs("firebase.json"):
        config = site.data(file)
        if config is None:
            return [(None, site.built)]
        sites = as_list(config.get("hosting"))
        if len(sites) > limits.HOST_SITES:
            site.log.warn(f"{file}: over the limit of {limits.HOST_SITES} sites; it is ignored")
            return [(None, site.built)]
        publishing: list[tuple[_Config | None, Path]] = [
            (entry, root)
            for entry in sites
            if isinstance(entry, dict) and (root := site.published_by(file, entry.get("public")))
        ]
        if publishing:
            return publishing
    return []


def _style(config: _Config) -> tuple[bool, bool | None]:
    """The config's `cleanUrls` and `trailingSlash`. The second is None where it is not set."""
    slash = config.get("trailingSlash")
    is_set = is_true(slash) or is_false(slash)
    return is_true(config.get("cleanUrls")), is_true(slash) if is_set else None


def _read_rules(rules: RuleCollector, file: str, config: _Config) -> None:
    is_firebase = file == "firebase.json"
    host_syntax = syntax.glob if is_firebase else syntax.path_to_regexp
    for key in ("redirects", "rewrites", "headers"):
        for where, entry in rules.entries(file, config, key):
            source = entry.get("regex", entry.get("source", entry.get("glob")))
            to_regex = str if "regex" in entry else host_syntax
            target = entry.get("destination")
            has_condition = bool(entry.get("has") or entry.get("missing"))
            is_doubtful = has_condition or not syntax.is_as_sent(str(source))
            if is_firebase:
                is_doubtful = _is_doubtful_on_firebase(key, entry, str(source))
            if key == "headers":
                rule = _header_rule(entry, where)
                if "regex" in entry:  # Firebase's open-source server finds it anywhere in the path.
                    rules.add_header(source, ".*(?:{}).*".format, rule, is_doubtful=True)
                rules.add_header(source, to_regex, rule, is_doubtful=is_doubtful)
            elif has_condition:
                continue
            elif key == "rewrites" and entry.keys() & {"function", "run", "dynamicLinks"}:
                rules.add_route(source, to_regex, Route("rewrite", SAME_PATH, where))
            elif not isinstance(target, str) or not target:
                rules.warn_of_broken(where, "has no destination")
            elif key == "redirects":
                needs = tuple(_REQUIRED_PLACEHOLDER.findall(target)) if is_firebase else ()
                route = Route("redirect", target, where, beats_files=True, status=_status(entry))
                route = replace(route, needs=needs, is_doubtful=is_doubtful)
                rules.add_route(source, to_regex, route)
            else:
                rules.add_route(source, to_regex, Route("rewrite", target, where))


def _is_doubtful_on_firebase(key: str, entry: _Config, source: str) -> bool:
    """Whether Firebase's open-source server may not apply the rule where we would."""
    # That server decodes the path for its redirects, and not for its headers.
    may_differ = "%" in source if key == "redirects" else not syntax.is_as_sent(source)
    if may_differ:
        return True
    if "regex" in entry or not re.search(r"/:\w", "/" + source):
        return False
    # It reads `:name` only where the destination uses one, and then it reads no glob's brackets.
    is_used = re.search(r"(^|/):", str(entry.get("destination")))
    return not is_used or bool(re.search(r"[{\[(!]|\*\*/", source))


def _header_rule(entry: _Config, where: str) -> HeaderRule:
    """The rule for an entry of `headers`. Its values replace earlier values of the same name."""
    values = {
        str(header.get("key")).strip().lower(): header["value"].strip()
        for header in map(as_mapping, as_list(entry.get("headers")))
        if isinstance(header.get("value"), str)  # As text, null would be the directive `none`.
    }
    return HeaderRule(tuple(values.items()), tuple(values), where)


def _status(redirect: _Config) -> int:
    """The status from Vercel's `statusCode` or `permanent`, or Firebase's `type`; or else 308."""
    named = str(redirect.get("statusCode", redirect.get("type")))
    if named in ("301", "302", "303", "307", "308"):
        return int(named)
    return 307 if is_false(redirect.get("permanent")) else 308
