"""What every host's reader needs: the site's files, and a place to gather rules within limits."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import webencodings
from msgspec import Struct
from msgspec.structs import replace

from sitemap_ssg import limits
from sitemap_ssg.base import datafile, urls
from sitemap_ssg.base.log import Log, quoted
from sitemap_ssg.errors import InvalidValueError
from sitemap_ssg.evidence.hosting.syntax import Syntax
from sitemap_ssg.model.host_rules import HeaderRule, IgnoreRule, Route, RuleList
from sitemap_ssg.model.host_spellings import Spellings
from sitemap_ssg.model.hosting import WebHostRules
from sitemap_ssg.model.path_pattern import PathPattern, compile_pattern

_HEADERS = ("x-robots-tag", "link", "refresh")
_JSON_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*+"?)|//[^\n]*|/\*.*?(?:\*/|\Z)', re.S)
# No rule names this path, so a pattern that covers it covers anything.
_NOWHERE = "/".join(["zq7"] * 9)


class SiteFolders(Struct, frozen=True):
    """The built site, and the folders in which its host's config may be."""

    built: Path
    projects: Sequence[Path]
    base_url: str
    log: Log

    @property
    def folder(self) -> str:
        """The base URL's path, with both slashes."""
        return self.base_url.removeprefix(urls.origin(self.base_url)).rstrip("/") + "/"

    @property
    def roots(self) -> list[Path]:
        """What the host may publish: `public/docs`, served at `/docs/`, is part of `public`."""
        parts = Path(urls.decoded(self.folder).strip("/")).parts
        is_nested = parts and self.built.parts[-len(parts) :] == parts
        return [self.built.parents[len(parts) - 1], self.built] if is_nested else [self.built]

    def published(self, name: str) -> Path | None:
        """The file of this name at the top of what is published."""
        return next((root / name for root in self.roots if os.path.exists(root / name)), None)

    def configs(self, *names: str) -> Iterator[Path]:
        """The files of these names in the built folder and the projects, nearest first."""
        folders = dict.fromkeys([self.built, *self.projects])
        return filter(os.path.isfile, (folder / name for folder in folders for name in names))

    def published_by(self, config: Path, folder: object) -> Path | None:
        """Which of the `roots` a config publishes, given its `folder` setting; None if neither."""
        if not isinstance(folder, str) or not folder.isprintable():
            return self.built
        # Hosts take a leading slash to mean the project's folder.
        named = (config.parent / folder, config.parent / folder.replace("\\", "/").lstrip("/"))
        real = (Path(os.path.realpath(path)) for path in named)
        return next((path for path in real if path in self.roots), None)

    def text(self, file: Path) -> str | None:
        """A file's text, in which a stray byte spoils only its line; None after a warning."""
        try:
            if file.stat().st_size <= limits.HOST_FILE_BYTES:
                data = file.read_bytes() if file.is_file() else b""
                return re.sub(r"\r\n?", "\n", webencodings.decode(data, "utf-8")[0])
            problem = f"over the limit of {limits.megabytes(limits.HOST_FILE_BYTES)}"
        except OSError as error:
            problem = error.strerror or str(error)
        self.log.warn(f"{file}: {problem}; the file is ignored")
        return None

    def data(self, file: Path) -> dict[str, Any] | None:
        """A TOML or JSON file's settings; None after a warning."""
        text = self.text(file)
        if text is None:
            return None
        try:
            if file.suffix == ".toml":
                return datafile.from_toml(text)
            bare = _JSON_COMMENT.sub(lambda match: match[1] or "\n" * match[0].count("\n"), text)
            if isinstance(data := datafile.from_json(bare), dict):
                return data
            raise datafile.DataError("not a JSON object", 1)
        except datafile.DataError as error:
            self.log.warn(f"{error.naming(file)}; the file is ignored")
            return None


class RuleCollector:
    """Gathers one host's rules in their order, and counts them against the limits."""

    def __init__(self, site: SiteFolders) -> None:
        self.site = site
        self._routes: list[tuple[PathPattern, Route]] = []
        self._headers: list[tuple[PathPattern, HeaderRule]] = []
        self._ignores: list[tuple[PathPattern, IgnoreRule]] = []
        self._uploaded_as = "/"
        self._rooms = {
            kind: {"rules": limits.HOST_RULES, "wildcard rules": limits.HOST_WILDCARD_RULES}
            for kind in ("redirects", "headers", "ignores")
        }

    def for_next_site(self) -> "RuleCollector":
        """An empty collector that shares this one's counts, as the limits are for a whole file."""
        rules = RuleCollector(self.site)
        rules._rooms = self._rooms
        return rules

    def entries(
        self, file: str, config: Mapping[str, Any], key: str
    ) -> Iterator[tuple[str, dict[str, Any]]]:
        """Each table in a config's list, with where it stands, such as `vercel.json:headers[0]`."""
        for index, entry in enumerate(datafile.as_list(config.get(key))):
            where = f"{file}:{key}[{index}]"
            if not self.take_room("headers" if key == "headers" else "redirects", where):
                return
            if isinstance(entry, dict):
                yield where, entry
            else:
                self.warn_of_broken(where, "is not a table of settings")

    def warn_of_broken(self, where: str, problem: str) -> None:
        """Warn of a rule that no host could follow."""
        self.site.log.warn(f"a web host's rule {problem}, and is ignored", where)

    def add_route(self, source: object, syntax: Syntax, route: Route) -> None:
        """Add a rule that answers a request."""
        pattern, is_understood = self._pattern("redirects", source, syntax, route.rule)
        if pattern and is_understood:
            if pattern.paths:
                # A host that ignores a final slash has two paths. Keep the path that was written.
                route = replace(
                    route, only_path=pattern.paths[-1 if str(source).endswith("/") else 0]
                )
            else:
                probes = (self.site.folder + _NOWHERE + end for end in ("/", "x"))
                is_catch_all = any(map(RuleList([(pattern, route)]).matching, probes))
                route = replace(route, is_catch_all=is_catch_all)
            self._routes.append((pattern, route))
        elif pattern and (route.action == "rewrite" or not route.beats_files):
            # A rule that we cannot read may serve the page, so later redirects are not sure.
            # A redirect that beats files is left out, since it can never serve the page.
            self._routes.append((pattern, Route("unknown", rule=route.rule)))

    def add_header(
        self, source: object, syntax: Syntax, rule: HeaderRule, *, is_doubtful: bool = False
    ) -> None:
        """Add a rule for headers, unless it has none that bear on a sitemap."""
        adds = tuple((name, value) for name, value in rule.adds if name in _HEADERS)
        removes = tuple(name for name in rule.removes if name in _HEADERS)
        if not (adds or removes):
            return
        pattern, is_understood = self._pattern("headers", source, syntax, rule.rule)
        if is_doubtful or not is_understood:
            # An unsure rule must not drop a page. So it adds no header, but it still removes a
            # header wherever it may apply, unless it would only replace that with a noindex.
            repeated = [name for name, value in adds if "noindex" in value.lower()]
            adds, removes = (), tuple(name for name in removes if name not in repeated)
        if pattern:
            self._headers.append((pattern, HeaderRule(adds, removes, rule.rule)))

    def add_ignore(self, source: object, syntax: Syntax, rule: IgnoreRule, root: Path) -> None:
        """Add a rule for the files that are not uploaded. Its paths start from `root`."""
        if not self.take_room("ignores", rule.rule):
            return
        self._uploaded_as = "/".join(["", *self.site.built.relative_to(root).parts, ""])
        pattern, is_understood = self._pattern("ignores", source, syntax, rule.rule)
        if pattern and (is_understood or not rule.is_ignored):
            self._ignores.append((pattern, rule))

    def take_room(self, kind: str, where: str, what: str = "rules") -> bool:
        """Count one rule, and return whether it is within the limits. Warns once if it is not."""
        room = self._rooms[kind]
        if min(room.values()) < 0:
            return False
        room[what] -= 1
        if room[what] < 0:
            limit = limits.HOST_RULES if what == "rules" else limits.HOST_WILDCARD_RULES
            lost = "the rest" if kind == "redirects" else f"all its {kind}"
            self.site.log.warn(f"{where}: over the limit of {limit:,} {what}; {lost} are ignored")
        return room[what] >= 0

    def finished(self, spellings: Spellings) -> WebHostRules:
        """The gathered rules, as the host's answers to requests."""
        # A rule that was not read might have lifted an earlier noindex, or brought a file back.
        headers = self._headers if min(self._rooms["headers"].values()) >= 0 else []
        ignores = self._ignores if min(self._rooms["ignores"].values()) >= 0 else []
        log = self.site.log
        return WebHostRules(
            spellings,
            RuleList(self._routes, log),
            RuleList(headers, log),
            RuleList(ignores, log),
            self._uploaded_as,
        )

    def _pattern(
        self, kind: str, source: object, syntax: Syntax, where: str
    ) -> tuple[PathPattern | None, bool]:
        """The compiled `source`, and whether it was understood.

        If it was not, the pattern covers every path that the source might. The pattern is None if
        the source is no path, or is past a limit.
        """
        if not isinstance(source, str) or not source or re.search("[\ud800-\udfff]", source):
            self.warn_of_broken(where, "has no path")
            return None, False
        try:
            if len(source) > limits.HOST_PATTERN_LENGTH:
                raise InvalidValueError(
                    f"over the limit of {limits.HOST_PATTERN_LENGTH:,} characters"
                )
            pattern, is_understood = compile_pattern(syntax(source)), True
        except InvalidValueError as error:
            # Only the first word is shown, since a password may follow it on the line.
            shown = quoted(re.split(r"\s|%20|%09", source)[0])
            self.site.log.note(
                "a web host's rule is not applied, as its pattern is not understood",
                f"{where} {shown} ({error})",
            )
            start = re.match(r"(/[\w-]+(?=/[^?*{]|/\*))*", source[: limits.HOST_PATTERN_LENGTH])
            reach = start[0] if start and "|" not in source else ""
            pattern, is_understood = compile_pattern(reach + ".*"), False
        is_kept = pattern.paths or self.take_room(kind, where, "wildcard rules")
        return (pattern if is_kept else None), is_understood
