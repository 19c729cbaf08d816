"""`_redirects`, in the form that Netlify, Cloudflare and GitLab all read alike."""

import re
from collections.abc import Iterator, Sequence

from sitemap_ssg.base import urls
from sitemap_ssg.base.datafile import DataError
from sitemap_ssg.evidence.hosting import syntax
from sitemap_ssg.jobs.redirects.formats.base import (
    FileFormat,
    Standing,
    ending_in_a_line_break,
    inert,
    on_host,
    spellings_of,
)
from sitemap_ssg.model.move import Move

_CLOUDFLARE_RULES = 2_000
_CLOUDFLARE_LINE = 1_000
_GITLAB_RULES = 1_000
_GITLAB_BYTES = 64 * 1024
_RULE = re.compile(r"^[^\S\n]*([^\s#].*)", re.M)


class Netlify(FileFormat):
    """The status is written out, since Cloudflare's default is a 302."""

    def standing(self, text: str) -> Iterator[Standing]:
        """Those with a condition are left out."""
        rules = [re.split(r"\s#", line)[0].split() for line in _RULE.findall(text)]
        if rules and not any(_is_address(source) for source, *_ in rules):
            raise DataError("no line is like '/old /new 301'")
        # Only to Cloudflare does a final slash make another path.
        as_regex = syntax.splats if self.site.hosting.name == "cloudflare" else syntax.segments
        for source, *rest in rules:
            if rest and not any("=" in word for word in rest if not _is_address(word)):
                is_redirect = len(rest) == 1 or rest[1].startswith("3")
                path = on_host(source) if self.index.inside(source) is not None else source
                yield Standing(as_regex(path), rest[0] if is_redirect else "")

    def added(self, text: str, moves: Sequence[Move]) -> str:
        """The first rule that matches wins, so ours go before any with a wildcard."""
        lines = "".join(
            f"{source} {inert(move.to)} 301\n" for move in moves for source in self._sources(move)
        )
        first = next((rule for rule in _RULE.finditer(text) if _has_wildcard(rule[1])), None)
        if first is None:
            return ending_in_a_line_break(text) + lines
        above = text[: first.start()].splitlines(keepends=True)
        while above and above[-1].lstrip().startswith("#"):  # A comment stays with its rule.
            above.pop()
        place = sum(map(len, above))
        return text[:place] + lines + text[place:]

    def limits_passed(self, text: str) -> Iterator[str]:
        """Of the site's host; or, if that is not known, of each that reads the file."""
        rules, host = _RULE.findall(text), self.site.hosting.name
        if host in ("cloudflare", ""):
            if sum(not _has_wildcard(rule) for rule in rules) > _CLOUDFLARE_RULES:
                yield f"Cloudflare reads only {_CLOUDFLARE_RULES:,} rules without a wildcard"
            if any(len(rule) > _CLOUDFLARE_LINE for rule in rules):
                yield f"Cloudflare reads no rule of over {_CLOUDFLARE_LINE:,} characters"
        if host in ("gitlab", ""):
            if len(rules) > _GITLAB_RULES:
                yield f"GitLab reads only {_GITLAB_RULES:,} rules"
            if len(text.encode(errors="replace")) > _GITLAB_BYTES:
                yield f"GitLab reads no _redirects of over {_GITLAB_BYTES // 1024} KB"

    def _sources(self, move: Move) -> list[str]:
        """The file has no way to quote, so a `*` or a placeholder's `:` can only be escaped."""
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
        return list(dict.fromkeys(sources))


def _escaped(found: re.Match[str]) -> str:
    return found[0].replace("*", "%2A").replace(":", "%3A")


def _is_address(word: str) -> bool:
    return word.startswith("/") or urls.is_web(word)


def _has_wildcard(rule: str) -> bool:
    return re.search(r"\*|:[A-Za-z]", rule.split()[0]) is not None
