"""`_redirects` and `_headers`, which several hosts read, each in its own way."""

import re
from collections.abc import Container, Iterator
from typing import Literal

from msgspec import Struct

from sitemap_ssg.base import urls
from sitemap_ssg.evidence.hosting.reading import Rules, SiteFolders
from sitemap_ssg.evidence.hosting.syntax import Syntax
from sitemap_ssg.model.hosting import HeaderRule, Route

_CONDITION = re.compile(r"(?!Sign=)[\w.\[\]-]+=")  # `Sign` only signs a proxied request.
_RULE = re.compile(r"(\S+)(?: ((?:/|https?://)\S*))?(?: ([2-5][0-9][0-9])(!?))?(?: Sign=\S+)?")
_HEADER = re.compile(r"!\s*([\w-]+)|([\w-]+)\s*:(.*)")


class Dialect(Struct, frozen=True):
    """How one host reads `_redirects`."""

    syntax: Syntax
    statuses: Container[int]
    beats_files: Literal["always", "if forced", "never"]
    default_status: int = 301
    takes_domains: bool = True
    most_plain: float = float("inf")
    most_with_wildcards: float = float("inf")
    """The host drops rules past these two counts, so their pages are still served."""


def has_forced_rule(site: SiteFolders) -> bool:
    """Whether a status in `_redirects` has a `!`."""
    file = site.published("_redirects")
    text = site.text(file) if file else None
    return bool(text and re.search(r"(?m)^[^#\n]*?[^\S\n][0-9]{3}!(?!\S)", text))


def as_route(target: str, status: int, where: str, beats_files: bool) -> Route:
    """The route for a rule that tells what it does by its status."""
    if status >= 400:
        return Route("error", "", where, beats_files, status=status)
    action: Literal["redirect", "rewrite"] = "redirect" if status >= 300 else "rewrite"
    return Route(action, target, where, beats_files, status=status)


def own_path(source: str, site: SiteFolders) -> str | None:
    """The path of a rule's source; None if the rule is only for a query or for another origin."""
    if "?" in source:
        return None
    if not urls.is_web(source):
        return source
    origin = urls.origin(source)
    # The scheme counts too: a rule that sends http to https leaves an https site alone.
    labels, ours = (each.lower().split(".") for each in (origin, urls.origin(site.base_url)))
    is_ours = len(labels) == len(ours) and all(
        label == own or re.fullmatch(r"(https://)?:\w+", label)  # As in `:project.pages.dev`.
        for label, own in zip(labels, ours, strict=True)
    )
    return source.removeprefix(origin) or "/" if is_ours else None


def read_redirects(rules: Rules, dialect: Dialect) -> None:
    """Add the rules of `_redirects` that this host would follow for any visitor."""
    room = {False: dialect.most_plain, True: dialect.most_with_wildcards}
    for where, line in _lines(rules, "redirects"):
        words = re.split(r"\s#", line, maxsplit=1)[0].split()
        if any(map(_CONDITION.match, words[1:])):
            continue
        found = _RULE.fullmatch(" ".join(words))
        if not found or not (found[2] or found[3] == "200"):
            rules.broken(where, "is not like '/old /new 301'")
            continue
        source, target, status, force = found.groups("")
        path = own_path(source, rules.site)
        if path is None or (path != source and not dialect.takes_domains):
            continue
        code = int(status or dialect.default_status)
        if code not in dialect.statuses or (force and dialect.beats_files != "if forced"):
            continue
        has_wildcard = "*" in path or ":" in path
        room[has_wildcard] -= 1
        if room[has_wildcard] < 0:
            rules.site.log.note("a rule is past the number that the web host reads", where)
            continue
        route = as_route(target, code, where, bool(force) or dialect.beats_files == "always")
        rules.route("/" + path.removeprefix("/"), dialect.syntax, route)


def read_headers(rules: Rules, syntax: Syntax, *, can_remove: bool) -> None:
    """Add the rules of `_headers`. With `can_remove`, the line `! Name` takes a header away."""
    blocks: list[tuple[str, str | None, list[tuple[str, str]], list[str]]] = []
    for where, line in _lines(rules, "headers"):
        header = _HEADER.fullmatch(line)
        if line.startswith("/") or urls.is_web(line):
            blocks.append((where, own_path(re.split(r"\s#", line)[0].strip(), rules.site), [], []))
        elif not header or not blocks:
            rules.broken(where, "is neither a path nor a header below one")
            if " " not in line or "/" in line.split()[0]:
                # It may be a mistyped path, whose headers must not go to the path above it.
                blocks.append((where, None, [], []))
        elif header[2]:
            blocks[-1][2].append((header[2].lower(), header[3].strip()))
        elif can_remove:
            blocks[-1][3].append(header[1].lower())
    for where, path, adds, removes in blocks:
        if path:
            rules.header(path, syntax, HeaderRule(tuple(adds), tuple(removes)), where)


def _lines(rules: Rules, kind: str) -> Iterator[tuple[str, str]]:
    """The lines of `_redirects` or `_headers` that are not blank or comments, with their places."""
    file = rules.site.published(f"_{kind}")
    text = rules.site.text(file) if file else ""
    if text is None and kind == "redirects":
        rules.route("/.*", str, Route("unknown"))  # Its rules would come before any others.
    for number, line in enumerate(map(str.strip, (text or "").split("\n")), 1):
        if line and not line.startswith("#"):
            where = f"_{kind}:{number}"
            if not rules.has_room(kind, where):
                return
            yield where, line
