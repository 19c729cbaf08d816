"""Which of the moves can be written as rules without harm."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress

from msgspec import structs

from sitemap_ssg import limits
from sitemap_ssg.base import urls
from sitemap_ssg.base.log import quoted
from sitemap_ssg.errors import InvalidValueError
from sitemap_ssg.jobs.redirects.formats.base import Format, Standing, on_host
from sitemap_ssg.model.host_rules import Route, RuleList
from sitemap_ssg.model.hosting import WebHostRules
from sitemap_ssg.model.move import Move
from sitemap_ssg.model.path_pattern import compile_pattern, encoded


def safe_moves(
    moves: Sequence[Move], unpaired: Iterable[str], format: Format, standing: Iterable[Standing]
) -> list[Move]:
    """The moves that need a rule and can have one. Each move that cannot gets a warning."""
    if not format.takes_queries:
        moves = _without_queries(moves, unpaired, format)
    rules = _RedirectRules(moves, format, standing)
    safe = []
    for move in moves:
        if rules.has(move):
            continue
        if obstacle := rules.obstacle(move) or format.obstacle(move):
            format.log.warn(f"wrote no rule where {obstacle}", move.url)
        else:
            safe.append(move)
    return safe


def _without_queries(moves: Sequence[Move], unpaired: Iterable[str], format: Format) -> list[Move]:
    """One move for each path whose lost URLs share a target, since a rule ignores the query."""
    targets: dict[str, set[str | None]] = defaultdict(set)
    for move in moves:
        targets[move.url.partition("?")[0]].add(move.to)
    for url in unpaired:
        targets[url.partition("?")[0]].add(None)
    by_path: dict[str, Move] = {}
    for move in moves:
        if len(targets[path := move.url.partition("?")[0]]) == 1:
            by_path.setdefault(path, structs.replace(move, url=path))
        else:
            format.log.warn("wrote no rule where only the query tells pages apart", move.url)
    return list(by_path.values())


class _RedirectRules:
    """The redirects of the site's host, of the file that is being extended, and of the moves."""

    def __init__(self, moves: Sequence[Move], format: Format, standing: Iterable[Standing]) -> None:
        self._site, self._listed = format.site, format.build.outcome.entries
        self._new = {encoded(on_host(move.url)): move.to for move in moves}
        self._exact: dict[str, str] = {}
        routes = []
        for rule in standing:
            with suppress(InvalidValueError):  # As in a scan, a rule with a bad pattern is ignored.
                pattern = compile_pattern(rule.pattern)
                name = f"that leads to {quoted(rule.target)}"
                routes.append((pattern, Route("redirect", rule.target, name, beats_files=True)))
                for path in pattern.paths:
                    self._exact.setdefault(path, rule.target)
        self._in_file = WebHostRules(routes=RuleList(routes, format.log))

    def has(self, move: Move) -> bool:
        """Whether the file holds this very rule."""
        target = self._exact.get(encoded(on_host(move.url)))
        url = urls.resolve(move.url, target) if target else None
        return url is not None and _comparable(url) == _comparable(move.to)

    def obstacle(self, move: Move) -> str | None:
        """Why the move's rule would clash with another rule or a page, if it would."""
        if encoded(on_host(move.url)) in self._exact:
            return "the file has another for the same address"
        if move.url in self._listed:
            return "it would shadow a live page"
        url: str | None = move.to
        for _ in range(limits.REDIRECTS):
            if url is None or urls.below(urls.origin(move.url) + "/", url) is None:
                break
            if _comparable(url).rstrip("/") == _comparable(move.url).rstrip("/") and url != move.to:
                return "it would make a circle with a rule that is there"
            url = self._next(url)
        return None

    def _next(self, url: str) -> str | None:
        """The URL to which an existing or new rule redirects `url`, if any does."""
        path = on_host(url).partition("?")[0]
        rule = self._in_file.redirect(path, True) or self._site.hosting.redirect(path)
        target = rule.target if rule and rule.target else self._new.get(encoded(path))
        return urls.resolve(url, target) if target else None


def _comparable(url: str) -> str:
    return urls.without_index(urls.decoded(url))
