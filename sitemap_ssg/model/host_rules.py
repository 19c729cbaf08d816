"""A web host's rules for requests, headers and uploads, and the list that finds a path's rules."""

import time
from collections.abc import Callable, Iterator, Sequence
from typing import ClassVar, Generic, Literal, TypeVar

from msgspec import Struct

from sitemap_ssg import limits
from sitemap_ssg.base.log import Log
from sitemap_ssg.errors import SitemapError
from sitemap_ssg.model.path_pattern import PathPattern, encoded

_Rule = TypeVar("_Rule", "Route", "HeaderRule", "IgnoreRule")

SAME_PATH = "$0"
"""The target of a route that hands the request, as it is, to a function."""


class Route(Struct, frozen=True):
    """A rule that answers a request."""

    action: Literal["redirect", "rewrite", "error", "password", "role", "unknown"]
    """`password` and `role` let only some visitors in.

    `unknown` stands in for a rule that could not be understood.
    """
    target: str = ""
    rule: str = ""
    """Where the rule stands, such as `_redirects:3`."""
    beats_files: bool = False
    """The rule applies even where a file exists at the path."""
    is_catch_all: bool = False
    status: int = 200
    only_path: str = ""
    """The one path that the rule covers, if its pattern has no wildcard."""
    is_doubtful: bool = False
    """The host may read the rule otherwise than we do, so it never drops a page."""
    needs: tuple[str, ...] = ()
    """The rule is also doubtful for a path that leaves any of these placeholders empty."""

    @property
    def size(self) -> int:
        """The length of the text that is filled in when the rule applies."""
        return len(self.target)


class HeaderRule(Struct, frozen=True):
    """A rule that takes away the headers that earlier rules gave, then adds its own."""

    adds: tuple[tuple[str, str], ...] = ()
    removes: tuple[str, ...] = ()
    rule: str = ""

    @property
    def size(self) -> int:
        """The length of the text that is filled in or compared when the rule applies."""
        return sum(len(name + value) for name, value in self.adds) + len(self.removes)


class IgnoreRule(Struct, frozen=True):
    """A rule that keeps files from being uploaded, or that lets ignored files through again."""

    rule: str
    is_ignored: bool = True
    size: ClassVar = 0


class RuleList(Generic[_Rule]):
    """Rules in their order, indexed so that a path is tried against only a few rules."""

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
        lower = path.lower()
        likely = [i for needle, group in self._by_needle.items() if needle in lower for i in group]
        likely += self._by_path.get(lower, [])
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
        """The placeholders' values for each of the rules at `indexes` that covers the path.

        Rules that are too slow fail the run, so that no result ever depends on timing.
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
