"""The lines of `_redirects` and `_headers`. Several hosts read these files, each in its own way."""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from sitemap_ssg.base import urls
from sitemap_ssg.evidence.hosting.reading import RuleCollector, SiteFolders
from sitemap_ssg.model.host_rules import Route

NOT_A_RULE = "is not like '/old /new 301'"
_PAIR = re.compile(r"([\w.\[\]-]+)=")
_RULE = re.compile(r"(\S+)(?: ((?:/|https?://)\S*))?(?: ([2-5][0-9][0-9])(!?)(.*))?")
_HEADER = re.compile(r"!\s*([\w-]+)|([\w-]+)\s*:(.*)")


class WrittenRedirect(Struct, frozen=True):
    """A rule of `_redirects` or netlify.toml, as it is written."""

    source: str
    target: str
    status: int
    is_forced: bool
    conditions: frozenset[str]
    """The names of its conditions and query parameters, in lower case."""
    is_garbled: bool = False
    """Stray text follows the status. Netlify's parsers disagree on whether the rule counts."""

    def route(self, where: str) -> Route:
        """The rule as a route. Its status tells a rewrite from a redirect or an error."""
        if self.status >= 400:
            return Route("error", "", where, self.is_forced, status=self.status)
        action: Literal["redirect", "rewrite"] = "redirect" if self.status >= 300 else "rewrite"
        return Route(action, self.target, where, self.is_forced, status=self.status)


class HeaderBlock(Struct, frozen=True):
    """A path in `_headers`, with the lines below it."""

    where: str
    source: str
    adds: list[tuple[str, str]] = []
    removes: list[str] = []


def has_forced_rule(site: SiteFolders) -> bool:
    """Whether a status in `_redirects` has a `!`."""
    file = site.published("_redirects")
    text = site.text(file) if file else None
    return bool(text and re.search(r"(?m)^[^#\n]*?[^\S\n][0-9]{3}!(?!\S)", text))


def own_path(source: str, site: SiteFolders) -> str | None:
    """The path of a rule's source; None if the rule is only for a query or for another origin."""
    if "?" in source:
        return None
    if not urls.is_web(source):
        return "/" + source.removeprefix("/")
    origin = urls.origin(source)
    # The scheme counts too: a rule that sends http to https leaves an https site alone.
    labels, own_labels = origin.lower().split("."), urls.origin(site.base_url).lower().split(".")
    is_own_origin = len(labels) == len(own_labels) and all(
        label == own or re.fullmatch(r"(https://)?:\w+", label)  # As in `:project.pages.dev`.
        for label, own in zip(labels, own_labels, strict=True)
    )
    return (source.removeprefix(origin) or "/") if is_own_origin else None


def words_of(line: str) -> list[str]:
    """The words of a line of `_redirects`, without its comment."""
    return re.split(r"\s#", line, maxsplit=1)[0].split()


def redirects(rules: RuleCollector) -> Iterator[tuple[str, WrittenRedirect]]:
    """The rules of `_redirects` in Netlify's grammar, each with where it stands."""
    for where, line in lines(rules, "redirects"):
        source, *rest = words_of(line)
        names = {pair[1].lower() for word in rest if (pair := _PAIR.match(word))}
        plain_words = [word for word in rest if not _PAIR.match(word)]
        match = _RULE.fullmatch(" ".join([source, *plain_words]))
        conditions = frozenset(names - {"sign", "signed"})  # These only sign a proxied request.
        _, target, status, force, garbage = match.groups("") if match else [""] * 5
        is_readable = target or status == "200"
        if (garbage or not is_readable) and not conditions:
            rules.warn_of_broken(where, NOT_A_RULE)
        if not is_readable:
            continue
        code = int(status or 301)
        yield where, WrittenRedirect(source, target, code, bool(force), conditions, bool(garbage))


def header_blocks(rules: RuleCollector) -> list[HeaderBlock]:
    """The blocks of `_headers`. No line is ever quoted in a message, as it may hold a password."""
    blocks: list[HeaderBlock] = []
    for where, line in lines(rules, "headers"):
        header = _HEADER.fullmatch(line)
        if line.startswith("/") or urls.is_web(line):
            blocks.append(HeaderBlock(where, line))
        elif not header or not blocks:
            rules.warn_of_broken(where, "is neither a path nor a header below one")
            if " " not in line or "/" in line.split()[0]:
                # It may be a mistyped path, whose headers must not go to the path above it.
                blocks.append(HeaderBlock(where, ""))
        elif header[1]:
            blocks[-1].removes.append(header[1].lower())
        elif value := header[3].strip():
            blocks[-1].adds.append((header[2].lower(), value))
    return [block for block in blocks if block.source and (block.adds or block.removes)]


def lines(rules: RuleCollector, kind: str) -> Iterator[tuple[str, str]]:
    """The lines of `_redirects` or `_headers` that are not blank or comments, with their places."""
    file = rules.site.published(f"_{kind}")
    text = rules.site.text(file) if file else ""
    if text is None and kind == "redirects":
        # The rules that could not be read would come before any others.
        rules.add_route("/.*", str, Route("unknown", rule="_redirects"))
    for number, line in enumerate(map(str.strip, (text or "").split("\n")), 1):
        if line and not line.startswith("#"):
            where = f"_{kind}:{number}"
            if not rules.take_room(kind, where):
                return
            yield where, line
