"""What a web host does with a request: its spellings, redirects, rewrites and headers.

Every `path` is a percent-encoded URL path from the host's root, with its leading slash.
"""

import re
import time
from collections.abc import Callable, Iterator, Sequence
from typing import ClassVar, Generic, Literal, TypeVar

from msgspec import Struct, structs

from sitemap_ssg import limits
from sitemap_ssg.base import urls
from sitemap_ssg.base.log import Log
from sitemap_ssg.errors import SitemapError
from sitemap_ssg.model.path_pattern import PathPattern, encoded

_Rule = TypeVar("_Rule", "Route", "HeaderRule", "IgnoreRule")
_PLACEHOLDER = re.compile(r"[:$](\w+)(?:[*+]|\?(?=/|$))?")
_PASSED_OVER = ("password", "role", "unknown")
"""After a rule with one of these actions, a later rule may still redirect or rewrite."""

SAME_PATH = "$0"
"""The target of a route that hands the request, as it is, to a function."""


class Redirect(Struct, frozen=True):
    """What a host answers instead of serving a path."""

    target: str
    """Where it leads; empty if the answer is an error, such as 404."""
    rule: str
    """Where the rule stands, such as `_redirects:3`."""
    is_sure: bool
    status: int


class Route(Struct, frozen=True):
    """A rule that answers a request."""

    action: Literal["redirect", "rewrite", "error", "password", "role", "unknown"]
    """`password` and `role` let only some visitors in.

    `unknown` stands in for a rule that could not be understood.
    """
    target: str = ""
    rule: str = ""
    beats_files: bool = False
    is_catch_all: bool = False
    status: int = 200
    only_path: str = ""
    """The path that it covers, if it has no wildcard."""
    is_doubtful: bool = False
    """The host may not apply it where we would, so it is never the reason to drop a page."""
    needs: tuple[str, ...] = ()
    """It is doubtful too wherever one of these placeholders has no value."""

    @property
    def size(self) -> int:
        """The length of the text that applying it fills in."""
        return len(self.target)


class HeaderRule(Struct, frozen=True):
    """A rule that takes away the headers that earlier rules gave, then adds its own."""

    adds: tuple[tuple[str, str], ...] = ()
    removes: tuple[str, ...] = ()
    rule: str = ""

    @property
    def size(self) -> int:
        """The length of the text that applying it fills in or compares."""
        return sum(len(name + value) for name, value in self.adds) + len(self.removes)


class IgnoreRule(Struct, frozen=True):
    """A rule that keeps files from being uploaded, or that brings some of those back."""

    rule: str
    is_ignored: bool = True
    size: ClassVar = 0


class RuleList(Generic[_Rule]):
    """Rules in their order, indexed so that a path is tried against few of them."""

    def __init__(
        self, rules: Sequence[tuple[PathPattern, _Rule]] = (), log: Log | None = None
    ) -> None:
        self._rules: Sequence[tuple[PathPattern, _Rule]] = rules
        self._sizes = [rule.size for _, rule in rules]
        self._log = log or Log()
        self._spare_seconds: float = limits.HOST_MATCH_SECONDS
        self._by_path: dict[str, list[int]] = {}
        self._by_needle: dict[str, list[int]] = {}
        for index, (pattern, _) in enumerate(rules):
            for path in pattern.paths:
                self._by_path.setdefault(path.lower(), []).append(index)
            if not pattern.paths:
                self._by_needle.setdefault(pattern.needle, []).append(index)

    def __iter__(self) -> Iterator[_Rule]:
        return (rule for _, rule in self._rules)

    def __len__(self) -> int:
        return len(self._rules)

    def changed(self, change: Callable[[_Rule], _Rule]) -> "RuleList[_Rule]":
        """The same patterns, with what `change` makes of each rule."""
        return RuleList([(pattern, change(rule)) for pattern, rule in self._rules], self._log)

    def matching(self, path: str) -> list[tuple[_Rule, dict[str, str]]]:
        """Each rule that covers the path, with the values of its placeholders."""
        if not self._rules:
            return []
        path = encoded(path)
        small = path.lower()
        likely = [i for needle, found in self._by_needle.items() if needle in small for i in found]
        likely += self._by_path.get(small, [])
        if not likely:
            return []
        matches = self._matches_in_time(path, sorted(likely))
        if sum(self._sizes[index] for index in matches) > limits.HOST_ANSWER_LENGTH:
            self._log.warn(
                "the web host's rules are not applied where their targets or headers are over the "
                f"limit of {limits.HOST_ANSWER_LENGTH:,} characters",
                path,
            )
            return []
        return [(self._rules[index][1], groups) for index, groups in matches.items()]

    def _matches_in_time(self, path: str, indexes: list[int]) -> dict[int, dict[str, str]]:
        """Fail the run if the rules are too slow, so that no result ever depends on timing.

        Each path earns some time, and what it does not need is saved up for a slower one.
        """
        earned = self._spare_seconds + limits.HOST_MILLISECONDS_PER_PATH / 1000
        left = min(earned, limits.HOST_MATCH_SECONDS)
        deadline, matches = time.thread_time() + left, {}
        for index in indexes:
            pattern, rule = self._rules[index]
            try:
                groups = pattern.match(path, left)
            except TimeoutError:
                raise _too_slow(rule.rule, path) from None
            if (left := deadline - time.thread_time()) < 0:
                raise _too_slow(rule.rule, path)
            if groups is not None:
                matches[index] = groups
        self._spare_seconds = left
        return matches


def _too_slow(rule: str, path: str) -> SitemapError:
    return SitemapError(
        f"the web host's rule {rule} passed the limit on the time for matching, at {path}; "
        "simplify its pattern, or pass --hosting none"
    )


class Spellings(Struct, frozen=True):
    """The endings after a page's stem that answer 200, the host's favourite first."""

    file: tuple[str, ...] = (".html", "", "/")
    """For `b.html`, after `/b`."""
    folder: tuple[str, ...] = ("/", "", "/index.html")
    """For `a/index.html`, after `/a`."""
    dot_means_file: bool = False
    """No slash is added to `/v1.2`, and it is taken off `/v1.2/`."""
    shadowed: frozenset[str] = frozenset()
    """Stems of files that a folder of the same name hides, unless `.html` is written."""
    rewritable: tuple[str, ...] = ()
    """Endings for `b.html` that are neither served nor redirected, so a rewrite can serve them."""

    def served(self, file_path: str, path: str) -> str:
        """`path`, or the spelling to use if that one does not answer 200."""
        if file_path.endswith("/"):
            stem, endings, possible = file_path[:-1], self.folder, _EVERY.folder
        elif file_path.endswith(".html"):
            stem, possible = file_path.removesuffix(".html"), _EVERY.file
            endings = (".html",) if stem in self.shadowed else self.file
        else:
            return path
        if path == "/" or path not in [stem + ending for ending in possible]:
            return path
        name = stem.rpartition("/")[2]
        if self.dot_means_file and "/" in endings and "." in name:
            loses_slash = re.search(r".\.\w+$", name)
            endings = ("", *endings[1:]) if loses_slash else (*endings, "")
        return path if path[len(stem) :] in endings else stem + endings[0] or "/"


_EVERY = Spellings()


class WebHostRules(Struct, frozen=True):
    """How one host would serve the site."""

    spellings: Spellings = _EVERY
    routes: RuleList[Route] = RuleList()
    header_rules: RuleList[HeaderRule] = RuleList()
    ignore_rules: RuleList[IgnoreRule] = RuleList()
    uploaded_as: str = "/"
    """The path that the built folder has for the `ignore_rules`."""

    def spelling(self, file_path: str, path: str) -> str:
        """As `Hosting.spelling`, for this host."""
        served, stem = self.spellings.served(file_path, path), file_path.removesuffix(".html")
        if served != path and path in [stem + ending for ending in self.spellings.rewritable]:
            target = self.rewrite(path, takes_catch_all=True) or ""
            if urls.decoded(target.partition("?")[0]) == urls.decoded(file_path):
                return path
        return served

    def redirect(self, path: str, has_file: bool) -> Redirect | None:
        """As `Hosting.redirect`, for this host."""
        is_sure = True
        for route, groups in self.routes.matching(path):
            if route.action in _PASSED_OVER:
                is_sure &= route.action != "unknown"
                continue
            is_not_found_page = route.action == "error" and route.is_catch_all
            gives_way = not route.beats_files and (has_file or is_not_found_page)
            if route.action == "rewrite" or gives_way:
                return None
            if has_file and (route.is_doubtful or not all(map(groups.get, route.needs))):
                continue
            return Redirect(_filled(route.target, groups), route.rule, is_sure, route.status)
        return None

    def rewrite(self, path: str, *, takes_catch_all: bool = False) -> str | None:
        """As `Hosting.rewrite`, for this host."""
        for route, groups in self.routes.matching(path):
            if route.action == "rewrite":
                target = _filled(route.target, groups)
                # One that sends every path to the same file says nothing about any of them.
                counts = not route.is_catch_all or (takes_catch_all and target != route.target)
                return target if counts and target else None
            if route.action not in _PASSED_OVER:
                break
        return None

    def closed_by(self, path: str, file_path: str) -> str | None:
        """As `Hosting.closed_by`, for this host."""
        for each, actions in ((path, ("password", "role")), (file_path, ("password",))):
            for route, _ in self.routes.matching(each):
                if route.action not in actions:
                    break
                if route.beats_files and not route.is_doubtful:
                    return route.rule
        # Owners name a page as its links do, so `/pay` is meant to close `pay.html` too.
        for route, _ in self.routes.matching(file_path.removesuffix(".html")):
            if route.action == "password" and route.only_path:
                return route.rule
        return None

    def ignored_by(self, file: str) -> str | None:
        """As `Hosting.ignored_by`, for this host."""
        if not self.ignore_rules:
            return None
        path = urls.quote_path(self.uploaded_as + file)
        folders = [path[: slash.end()] for slash in re.finditer("(?<=.)/", path)]
        # As in a .gitignore, the last rule decides, and nothing comes back from an ignored folder.
        for each in [*folders, path]:
            for rule, _ in self.ignore_rules.matching(each)[-1:]:
                if rule.is_ignored:
                    return rule.rule
        return None

    def headers(self, path: str) -> list[tuple[str, str]]:
        """As `Hosting.headers`, for this host."""
        sent: list[tuple[str, str]] = []
        for rule, groups in self.header_rules.matching(path):
            if rule.removes:
                sent = [header for header in sent if header[0] not in rule.removes]
            sent += [(name, _filled(value, groups)) for name, value in rule.adds]
        return sent


class Hosting(Struct, frozen=True):
    """The site's web host. Where several are possible, only what they agree on is sure."""

    name: str = ""
    """Empty if the host is not known."""
    told_by: str = ""
    """The file, variable or setting that gave the name."""
    candidates: tuple[WebHostRules, ...] = ()

    def spelling(self, file_path: str, path: str) -> str:
        """`path`, unless the host redirects or lacks that spelling of the page at `file_path`."""
        if not self.name:
            return path
        answers = {host.spelling(file_path, path) for host in self.candidates}
        return answers.pop() if len(answers) == 1 else path

    def hiding_no_file(self, configs: tuple[str, ...]) -> "Hosting":
        """The same host, with the rules of the config files so named giving way to files."""

        def milder(route: Route) -> Route:
            is_theirs = route.rule.startswith(configs)
            return structs.replace(route, beats_files=False) if is_theirs else route

        hosts = (structs.replace(one, routes=one.routes.changed(milder)) for one in self.candidates)
        return structs.replace(self, candidates=tuple(hosts))

    def redirected_paths(self) -> set[str]:
        """The paths that a redirect names one by one, with no wildcard."""
        routes = (route for host in self.candidates for route in host.routes)
        return {one.only_path for one in routes if one.action == "redirect" and one.only_path}

    def needs_extension(self, file: str, path: str) -> bool:
        """Whether the host answers 404 for `path`, since that leaves out the `.html` of `file`."""
        if (
            not self.name
            or path.endswith(".html")
            or not urls.without_index(file).endswith(".html")
        ):
            return False
        return all(
            host.spellings.file == (".html",) and not host.routes.matching(path)
            for host in self.candidates
        )

    def redirect(self, path: str, *, has_file: bool = True) -> Redirect | None:
        """What the host does instead of serving the path; None if it serves it or has no rule."""
        answers = [host.redirect(path, has_file) for host in self.candidates]
        first = next(filter(None, answers), None)
        if first is None:
            return None
        is_sure = all(each and each.is_sure and each.target == first.target for each in answers)
        return Redirect(first.target, first.rule, is_sure, first.status)

    def headers(self, path: str) -> list[tuple[str, str]]:
        """The `x-robots-tag`, `link` and `refresh` headers that the path is sent with."""
        first, *others = [host.headers(path) for host in self.candidates] or [[]]
        for other in map(set, others):
            first = [header for header in first if header in other]
        return first

    def rewrite(self, path: str, *, takes_catch_all: bool = False) -> str | None:
        """What answers for a path that has no file: a path or a URL.

        A rule for every path counts only with `takes_catch_all`, and only if its target varies.
        A possible host that would skip the rule has no say: the rule was written for the real one.
        """
        answers = {host.rewrite(path, takes_catch_all=takes_catch_all) for host in self.candidates}
        answers.discard(None)
        return answers.pop() if len(answers) == 1 else None

    def closed_by(self, path: str, file_path: str) -> str | None:
        """The rule by which only visitors who have signed in see the page at `path`.

        A private page must not be published on a guess. So one possible host is enough, and a
        password counts even if it covers only the `file_path`.
        """
        rules = (host.closed_by(path, file_path) for host in self.candidates)
        return next(filter(None, rules), None)

    def ignored_by(self, file: str) -> str | None:
        """The rule that keeps a file of the built folder from being uploaded."""
        rules = [host.ignored_by(file) for host in self.candidates]
        return rules[0] if rules and all(rules) else None


def _filled(text: str, groups: dict[str, str]) -> str:
    return _PLACEHOLDER.sub(lambda found: groups.get(found[1], found[0]), text)
