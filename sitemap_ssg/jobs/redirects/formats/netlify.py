"""`_redirects`, in the form that Netlify, Cloudflare and GitLab all read alike."""

import re
from collections.abc import Iterator, Sequence

from sitemap_ssg.base import urls
from sitemap_ssg.base.datafile import DataError
from sitemap_ssg.base.log import Log
from sitemap_ssg.evidence.hosting import cloudflare, syntax
from sitemap_ssg.evidence.hosting.plain_files import words_of
from sitemap_ssg.jobs.redirects.formats.base import (
    FileFormat,
    Standing,
    ending_in_a_line_break,
    escaped_path,
    on_host,
    spellings_of,
)
from sitemap_ssg.model.move import Move

_CLOUDFLARE_LINE = 1_000
_GITLAB_RULES = 1_000
_GITLAB_BYTES = 64 * 1024
_TOO_MANY_FOR_GITLAB = f"GitLab reads only {_GITLAB_RULES:,} rules"
_TOO_LARGE_FOR_GITLAB = f"GitLab reads no _redirects of over {_GITLAB_BYTES // 1024} KB"
_TOO_MANY = f"Cloudflare reads only {cloudflare.MOST_STATIC_RULES:,} rules without a wildcard"
_TOO_LONG = f"Cloudflare reads no rule of over {_CLOUDFLARE_LINE:,} characters"
_RULE = re.compile(r"^[^\S\n]*([^\s#].*)", re.M)


class Netlify(FileFormat):
    """Each rule has its status written out, since Cloudflare's default is a 302."""

    # These count what the file holds, and the rules that are about to be added.
    _rules = 0
    """The rules toward the host's limit. For Cloudflare, only those before the first wildcard."""
    _bytes = 0

    def standing(self, text: str) -> list[Standing]:
        """The file's rules, except for rules with a condition and rules that Cloudflare skips."""
        lines = _RULE.findall(text)
        rules = list(map(words_of, lines))
        if rules and not any(_is_address(old) for old, *_ in rules):
            raise DataError("no line is like '/old /new 301'")
        self._rules, self._bytes = len(lines), _most_bytes(ending_in_a_line_break(text))
        if self.site.hosting.name == "cloudflare":
            self._rules = _count_static(lines)
            return [
                Standing(syntax.splats(old), route.target if route.action == "redirect" else "")
                for old, route in cloudflare.followed((("", line) for line in lines), Log())
            ]
        standing = []
        for old, *rest in rules:
            if rest and not any("=" in word for word in rest if not _is_address(word)):
                is_redirect = len(rest) == 1 or rest[1].startswith("3")
                path = on_host(old) if self.index.inside(old) is not None else old
                standing.append(Standing(syntax.segments(path), rest[0] if is_redirect else ""))
        return standing

    def obstacle(self, move: Move) -> str | None:
        """Why the host would skip this rule or others for it. A rule that fits counts as added."""
        host = self.site.hosting.name
        if host not in ("cloudflare", "gitlab"):
            return None
        lines = self._lines(move)
        rules, size = self._rules + len(lines), self._bytes + _most_bytes("\n".join(lines) + "\n")
        if host == "gitlab":
            obstacle = _obstacle_on_gitlab(rules, size)
        else:
            obstacle = _obstacle_on_cloudflare(move, lines, rules)
        if obstacle is None:
            self._rules, self._bytes = rules, size
        return obstacle

    def added(self, text: str, moves: Sequence[Move]) -> str:
        """The text with the new rules before any wildcard rule, since the first match wins."""
        lines = "".join(line + "\n" for move in moves for line in self._lines(move))
        first = next((rule for rule in _RULE.finditer(text) if _has_wildcard(rule[1])), None)
        if first is None:
            return ending_in_a_line_break(text) + lines
        above = text[: first.start()].splitlines(keepends=True)
        while above and above[-1].lstrip().startswith("#"):  # A comment stays with its rule.
            above.pop()
        place = sum(map(len, above))
        return text[:place] + lines + text[place:]

    def limits_passed(self, text: str) -> Iterator[str]:
        """The passed limits of the site's host, or of every possible host if that is unknown."""
        rules, host = _RULE.findall(text), self.site.hosting.name
        if host in ("cloudflare", ""):
            static = _count_static(rules)
            if static > cloudflare.MOST_STATIC_RULES:
                yield _TOO_MANY
            if len(rules) - static > cloudflare.MOST_DYNAMIC_RULES:
                most = cloudflare.MOST_DYNAMIC_RULES
                yield f"Cloudflare reads only {most} rules from the first wildcard on"
            if any(len(rule) > _CLOUDFLARE_LINE for rule in rules):
                yield _TOO_LONG
        if host in ("gitlab", ""):
            if len(rules) > _GITLAB_RULES:
                yield _TOO_MANY_FOR_GITLAB
            if len(text.encode(errors="replace")) > _GITLAB_BYTES:
                yield _TOO_LARGE_FOR_GITLAB

    def _lines(self, move: Move) -> list[str]:
        """The move's rules. The file cannot quote a `*` or a `:`, so they are percent-encoded."""
        # To Cloudflare, a placeholder may start within a segment too.
        wildcard = (
            r"\*|/:" if self.site.hosting.name in ("netlify", "gitlab") else r"\*|:[A-Za-z]|/:"
        )
        if re.search(wildcard, on_host(move.url)):
            self.log.warn(
                "_redirects can match a * or a : only where a link spells it %2A or %3A; "
                "-f html covers the rest",
                move.url,
            )
        sources = (re.sub(wildcard, _escaped, path) for path in spellings_of(move.url))
        return [f"{old} {escaped_path(move.to)} 301" for old in dict.fromkeys(sources)]


def _obstacle_on_gitlab(rules: int, size: int) -> str | None:
    """Why GitLab would not read all of a file with so many rules and bytes."""
    if rules > _GITLAB_RULES:
        return _TOO_MANY_FOR_GITLAB
    return _TOO_LARGE_FOR_GITLAB if size > _GITLAB_BYTES else None


def _obstacle_on_cloudflare(move: Move, lines: list[str], static_rules: int) -> str | None:
    """Why Cloudflare would skip a move's lines, which bring the file to so many static rules."""
    if cloudflare.looks_like_a_loop(on_host(move.url), on_host(move.to)):
        return "Cloudflare would take it for a loop"
    if any(len(line) > _CLOUDFLARE_LINE for line in lines):
        return _TOO_LONG
    return _TOO_MANY if static_rules > cloudflare.MOST_STATIC_RULES else None


def _most_bytes(text: str) -> int:
    """The size of the text in a file whose line breaks take two bytes, as on Windows."""
    return len(text.encode(errors="replace")) + text.count("\n")


def _escaped(found: re.Match[str]) -> str:
    return found[0].replace("*", "%2A").replace(":", "%3A")


def _is_address(word: str) -> bool:
    return word.startswith("/") or urls.is_web(word)


def _has_wildcard(rule: str) -> bool:
    return cloudflare.WILDCARD.search(rule.split()[0]) is not None


def _count_static(rules: list[str]) -> int:
    """How many of the rules stand before the first that has a wildcard."""
    return next((index for index, rule in enumerate(rules) if _has_wildcard(rule)), len(rules))
