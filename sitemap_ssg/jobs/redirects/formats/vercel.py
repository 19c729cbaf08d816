"""The `redirects` of vercel.json."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from sitemap_ssg.base import urls
from sitemap_ssg.base.datafile import DataError, as_mapping, from_json
from sitemap_ssg.errors import InvalidValueError
from sitemap_ssg.evidence.hosting import syntax
from sitemap_ssg.jobs.redirects.formats.base import (
    FileFormat,
    Standing,
    escaped_path,
    on_host,
    spellings_of,
)
from sitemap_ssg.model.move import Move

_MOST_RULES = 2_048
_TOO_MANY = f"Vercel takes only {_MOST_RULES:,} redirects"
_SYNTAX = re.compile(r"[:*+?(){}]")


class Vercel(FileFormat):
    """New rules are put into the text, so that the rest of the file keeps its layout."""

    _count = 0
    """How many redirects the file holds, with those that are about to be added."""

    def standing(self, text: str) -> Iterator[Standing]:
        """The file's redirects, except for redirects with a condition."""
        for rule in map(as_mapping, _config(text).get("redirects", [])):
            self._count += 1
            if not (rule.get("has") or rule.get("missing")):
                with suppress(InvalidValueError):
                    pattern = syntax.path_to_regexp(str(rule.get("source")))
                    yield Standing(pattern, str(rule.get("destination")))

    def obstacle(self, move: Move) -> str | None:
        """Why Vercel would refuse to deploy with this rule. A rule that fits counts as added."""
        count = self._count + len(list(self._rules(move)))
        if self.site.hosting.name == "vercel" and count > _MOST_RULES:
            return _TOO_MANY
        self._count = count
        return None

    def added(self, text: str, moves: Sequence[Move]) -> str:
        """The text with the new rules last. No earlier rule can match a URL that is lost."""
        text = text if text.strip() else "{\n}\n"
        first_indent = re.search(r'^[ \t]+(?=")', text, re.M)
        indent = first_indent[0] if first_indent else "  "
        rules = ",\n".join(
            indent * 2 + json.dumps(rule) for move in moves for rule in self._rules(move)
        )
        if "redirects" in _config(text):
            return _appended(text, _end_of(text, "redirects") - 1, rules, indent)
        member = f'{indent}"redirects": [\n{rules}\n{indent}]'
        return _appended(text, text.rindex("}"), member, "")

    def limits_passed(self, text: str) -> Iterator[str]:
        """The limit on redirects, past which Vercel refuses to deploy."""
        if len(_config(text).get("redirects", [])) > _MOST_RULES:
            yield _TOO_MANY

    def _rules(self, move: Move) -> Iterator[dict[str, object]]:
        """The move's rules, also for its path as `cleanUrls` or `trailingSlash` respell it."""
        path = on_host(move.url)
        sources = spellings_of(move.url)
        if self.site.hosting.name == "vercel":
            as_built = path if path.endswith(("/", ".html")) else path + "/"
            respelled = self.site.hosting.spelling(as_built, path)
            is_free = self.index.position(urls.origin(move.url) + respelled) is None
            if respelled != path and is_free:
                sources.append(respelled)
        for source in sources:
            escaped = _SYNTAX.sub(r"\\\g<0>", source)
            yield {"source": escaped, "destination": escaped_path(move.to), "permanent": True}


def _config(text: str) -> dict[str, Any]:
    config = from_json(text) if text.strip() else {}
    if not isinstance(config, dict) or not isinstance(config.get("redirects", []), list):
        raise DataError("it is not an object with a list of redirects")
    return config


def _end_of(text: str, key: str) -> int:
    """Where the value of a key of the outermost object ends. Of two such keys the last counts."""
    decoder, between = json.JSONDecoder(strict=False), re.compile(r"[\s:,]*")
    place, end = text.index("{") + 1, 0

    def skip(start: int) -> int:
        gap = between.match(text, start)
        return gap.end() if gap else start

    while text[skip(place)] != "}":
        name, place = decoder.raw_decode(text, skip(place))
        _, place = decoder.raw_decode(text, skip(place))
        end = place if name == key else end
    return end


def _appended(text: str, bracket: int, items: str, indent: str) -> str:
    """The text with more items in the list or object that is closed by the `bracket`."""
    before = text[:bracket].rstrip()
    comma = "" if before.endswith(("[", "{")) else ","
    return f"{before}{comma}\n{items}\n{indent}{text[bracket:]}"
