"""Netlify: `_redirects` and `_headers`, then netlify.toml."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from sitemap_ssg.base.datafile import as_list, as_mapping, is_false, is_true
from sitemap_ssg.evidence.hosting import plain_files, syntax
from sitemap_ssg.evidence.hosting.plain_files import HeaderBlock, WrittenRedirect
from sitemap_ssg.evidence.hosting.reading import RuleCollector, SiteFolders
from sitemap_ssg.model.host_rules import HeaderRule, Route
from sitemap_ssg.model.host_spellings import Spellings
from sitemap_ssg.model.hosting import WebHostRules

_FILE = "netlify.toml"
_PRETTY_URLS = Spellings(file=("", ".html"), folder=("/", "/index.html"))


def sign(site: SiteFolders) -> str:
    """What shows that Netlify hosts the site, if anything does."""
    if _config(site) is not None:
        return _FILE
    return "a ! in _redirects" if plain_files.has_forced_rule(site) else ""


def read(site: SiteFolders) -> list[WebHostRules]:
    """How Netlify would serve the site."""
    rules, config = RuleCollector(site), _config(site) or {}
    # The headers go first, since a password is asked for before any redirect is followed.
    for block in [*plain_files.header_blocks(rules), *_toml_headers(rules, config)]:
        _add_headers(rules, block)
    written = [*plain_files.redirects(rules), *_toml_redirects(rules, config)]
    last_places = {rule: where for where, rule in written}
    for where, rule in written:
        # Of a rule that is written twice, Netlify's parser keeps only the later one.
        _add_redirect(rules, where, rule, is_repeated=last_places[rule] != where)
    html = as_mapping(as_mapping(_build(config).get("processing")).get("html"))
    return [rules.finished(Spellings() if is_false(html.get("pretty_urls")) else _PRETTY_URLS)]


def _add_headers(rules: RuleCollector, block: HeaderBlock) -> None:
    path = plain_files.own_path(block.source, rules.site)
    if path is None:
        return
    if any(name == "basic-auth" for name, _ in block.adds):
        rules.add_route(
            path, syntax.segments_in_any_case, Route("password", rule=block.where, beats_files=True)
        )
    # Netlify's parser takes only a path here, though people write whole URLs too.
    is_doubtful = path != block.source or not syntax.is_as_sent(path)
    rule = HeaderRule(tuple(block.adds), (), block.where)
    rules.add_header(path, syntax.segments_in_any_case, rule, is_doubtful=is_doubtful)


def _add_redirect(
    rules: RuleCollector, where: str, rule: WrittenRedirect, *, is_repeated: bool
) -> None:
    path = plain_files.own_path(rule.source, rules.site)
    if path is None:
        return
    route = rule.route(where)
    is_doubtful = is_repeated or rule.is_garbled or not syntax.is_as_sent(path)
    if rule.conditions:
        # A forced rewrite for a role lets only its members in. Other conditions are not applied.
        is_valid = rule.target or path.endswith("/*")
        if not (rule.conditions == {"role"} and rule.status == 200 and rule.is_forced and is_valid):
            return
        route = Route("role", rule=where, beats_files=True)
    rules.add_route(path, syntax.final_splat, replace(route, is_doubtful=is_doubtful))


def _toml_redirects(
    rules: RuleCollector, config: dict[str, Any]
) -> Iterator[tuple[str, WrittenRedirect]]:
    """The redirects of netlify.toml. Netlify still reads older keys, such as `origin`."""
    for where, entry in rules.entries(_FILE, config, "redirects"):
        source = entry.get("from", entry.get("origin"))
        status = str(entry.get("status", 301)).removesuffix("!")  # Here a `!` forces nothing.
        target = entry.get("to", entry.get("destination", "" if status[:1] == "2" else None))
        query = entry.get("query", entry.get("params", entry.get("parameters")))
        conditions = {name.lower() for name in as_mapping(entry.get("conditions"))}
        conditions |= {"query"} if query else set()
        if not (isinstance(source, str) and isinstance(target, str)):
            rules.warn_of_broken(where, "needs 'from' and 'to'")
        elif len(status) != 3 or not status.isdecimal():
            rules.warn_of_broken(where, "has a status that is not like 301")
        else:
            is_forced = is_true(entry.get("force"))
            yield (
                where,
                WrittenRedirect(source, target, int(status), is_forced, frozenset(conditions)),
            )


def _toml_headers(rules: RuleCollector, config: dict[str, Any]) -> Iterator[HeaderBlock]:
    for where, entry in rules.entries(_FILE, config, "headers"):
        source, values = entry.get("for"), entry.get("values")
        if isinstance(source, str) and isinstance(values, dict):
            adds = [
                (name.strip().lower(), " ".join(str(value).split()))
                for name in values
                for value in as_list(values[name])
            ]
            yield HeaderBlock(where, source.strip(), adds)
        else:
            rules.warn_of_broken(where, "needs 'for' and 'values'")


def _config(site: SiteFolders) -> dict[str, Any] | None:
    """The nearest config that is for this site; a broken config is empty."""
    for file in site.configs(_FILE):
        config = site.data(file) or {}
        build = _build(config)
        base = str(build.get("base", "")).strip("/") or "."
        if "publish" in build:
            # `publish` starts from `base`, but older configs start it from the project.
            folders = (f"{base}/{build['publish']}", build["publish"])
            if any(site.published_by(file, folder) for folder in folders):
                return config
        elif site.built.is_relative_to(file.parent / base):
            return config
    return None


def _build(config: dict[str, Any]) -> dict[str, Any]:
    production = as_mapping(as_mapping(config.get("context")).get("production"))
    return as_mapping(config.get("build")) | production
