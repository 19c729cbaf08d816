"""Cloudflare Pages, and a Worker's static assets, read as Cloudflare's own parser reads them."""

import os
import re
import string
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from msgspec.structs import replace

from sitemap_ssg.base.datafile import as_list, is_true
from sitemap_ssg.base.log import Log
from sitemap_ssg.evidence.hosting import plain_files, syntax
from sitemap_ssg.evidence.hosting.reading import RuleCollector, SiteFolders
from sitemap_ssg.model.host_rules import SAME_PATH, HeaderRule, IgnoreRule, Route
from sitemap_ssg.model.host_spellings import Spellings
from sitemap_ssg.model.hosting import WebHostRules

# These are Cloudflare's own limits. It skips a rule that is past them, and serves the page.
MOST_STATIC_RULES = 2_000
MOST_DYNAMIC_RULES = 100
_MOST_HEADER_RULES = 100
_LONGEST_LINE = 2_000

WILDCARD = re.compile(r"\*|:[A-Za-z]")
_STATUSES = ("200", "301", "302", "303", "307", "308")
_DEFAULT = Spellings(file=("",), folder=("/",))
_HTML_HANDLING = {
    "force-trailing-slash": Spellings(file=("/",), folder=("/",)),
    "drop-trailing-slash": Spellings(file=("",), folder=("",)),
    "none": Spellings(file=(".html",), not_found=("", "/")),
}
# Finds the few settings needed in TOML, JSON and JSON with comments alike.
_SETTING = re.compile(
    r"""\b(pages_build_output_dir|directory|main|html_handling)"?\s*[=:]\s*["']([^"'\n]*)"""
)


def sign(site: SiteFolders) -> str:
    """What shows that Cloudflare hosts the site, if anything does."""
    published = filter(site.published, ("_routes.json", "_worker.js", ".assetsignore"))
    return _wrangler(site)[0] or next(published, "")


def read(site: SiteFolders) -> list[WebHostRules]:
    """How Cloudflare would serve the site."""
    rules = RuleCollector(site)
    settings = _wrangler(site)[1]
    html_handling = settings.get("html_handling", "")
    lines = plain_files.lines(rules, "redirects")
    for source, route in followed(lines, site.log, handles_html=html_handling != "none"):
        rules.add_route(source, syntax.one_splat, route)
    _read_headers(rules)
    # Pages uploads every file. Only the upload of a Worker's assets reads `.assetsignore`.
    if not ("pages_build_output_dir" in settings or is_true(os.environ.get("CF_PAGES"))):
        _read_assetsignore(rules)
    file = site.published("_routes.json")
    functions = (site.data(file) if file else None) or {}
    for key, target in (("exclude", ""), ("include", SAME_PATH)):
        route = Route("rewrite", target, f"_routes.json:{key}")
        for source in as_list(functions.get(key)):
            if rules.take_room("redirects", route.rule):
                rules.add_route(source, syntax.segments, route)
    return [rules.finished(_HTML_HANDLING.get(html_handling, _DEFAULT))]


def followed(
    lines: Iterable[tuple[str, str]], log: Log, *, handles_html: bool = True
) -> Iterator[tuple[str, Route]]:
    """The source and route of each rule of `_redirects` that Cloudflare does not skip.

    Each of `lines` is a place, such as `_redirects:3`, and its text.
    The log is told of each rule that is skipped.
    """
    static, dynamic, seen = 0, 0, set()
    for where, line in lines:
        written, *rest = plain_files.words_of(line)
        if not rest:
            log.warn(f"a web host's rule {plain_files.NOT_A_RULE}, and is ignored", where)
            continue
        if len(rest) > 2 or len(line) > _LONGEST_LINE or written.startswith("https://"):
            log.note(
                "Cloudflare skips a rule that is too long, or has a condition or a host", where
            )
            continue
        source = "/" + _normalised(written).removeprefix("/")
        target, status = rest[0], rest[1] if rest[1:] else "302"
        # From the first wildcard on, every rule counts as dynamic, even an invalid rule.
        if dynamic or WILDCARD.search(source):
            dynamic += 1
        else:
            static += 1
        if dynamic > MOST_DYNAMIC_RULES:
            problem = f"is past the {MOST_DYNAMIC_RULES} that it reads from the first wildcard on"
        elif static > MOST_STATIC_RULES and not dynamic:
            problem = f"is past the {MOST_STATIC_RULES:,} that it reads without a wildcard"
        elif not target.startswith(("/", "https://")) or status not in _STATUSES:
            problem = "has a target or a status that it does not take"
        elif looks_like_a_loop(source, target, handles_html=handles_html):
            problem = "it takes for a loop"
        elif source in seen:
            problem = "repeats a path"
        else:
            seen.add(source)
            problem = "proxies another site" if status == "200" and target[0] != "/" else ""
        if problem:
            log.note(f"Cloudflare skips a rule that {problem}", where)
        elif status == "200":
            yield source, Route("rewrite", target, where, beats_files=True)
        else:
            route = Route("redirect", target, where, beats_files=True, status=int(status))
            yield source, replace(route, is_doubtful=not syntax.is_as_sent(source))


def looks_like_a_loop(source: str, target: str, *, handles_html: bool = True) -> bool:
    """Whether Cloudflare discards the rule, because it would strip `/index.html` off the target."""
    is_to_an_index = target.startswith("/") and target.endswith(("/index", "/index.html"))
    return is_to_an_index and source.endswith(("/*", "/") if handles_html else "/*")


def _normalised(source: str) -> str:
    """Cloudflare reads a source as a URL: it drops any query, and encodes letters such as `é`."""
    return quote(re.split("[?#]", source)[0], safe=string.punctuation, errors="replace")


def _read_headers(rules: RuleCollector) -> None:
    blocks = plain_files.header_blocks(rules)
    for block in blocks[_MOST_HEADER_RULES:]:
        rules.site.log.note(
            f"Cloudflare skips the headers that are past its {_MOST_HEADER_RULES} paths",
            block.where,
        )
    # A path's last block replaces its earlier ones, and takes the place of the first.
    last_blocks = {_normalised(block.source): block for block in blocks[:_MOST_HEADER_RULES]}
    for source, block in last_blocks.items():
        path = plain_files.own_path(source, rules.site)
        if path and not source.startswith("http://"):
            rule = HeaderRule(tuple(block.adds), tuple(block.removes), block.where)
            is_doubtful = not syntax.is_as_sent(path)
            rules.add_header(path, syntax.one_splat, rule, is_doubtful=is_doubtful)


def _read_assetsignore(rules: RuleCollector) -> None:
    file = rules.site.published(".assetsignore")
    if file is None:
        return
    for number, line in enumerate((rules.site.text(file) or "").split("\n"), 1):
        if line.strip() and not line.startswith("#"):
            rule = IgnoreRule(f".assetsignore:{number}", is_ignored=not line.startswith("!"))
            rules.add_ignore(line.rstrip().removeprefix("!"), syntax.gitignore, rule, file.parent)


def _wrangler(site: SiteFolders) -> tuple[str, dict[str, str]]:
    """The name and settings of the nearest Wrangler config that is for this site."""
    for file in site.configs("wrangler.jsonc", "wrangler.json", "wrangler.toml"):
        text = re.sub(r"(?m)^[ \t]*(#|//).*", "", site.text(file) or "")
        settings = dict(_SETTING.findall(text))
        folder = settings.get("pages_build_output_dir", settings.get("directory"))
        is_only_a_worker = folder is None and "main" in settings
        if not is_only_a_worker and site.published_by(file, folder):
            return file.name, settings
    return "", {}
