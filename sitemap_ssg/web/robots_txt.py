"""robots.txt, read as Google reads it: RFC 9309, and the slips that Google forgives."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from sitemap_ssg import limits

_KEY = re.compile(  # Only a key's beginning counts.
    rb"(?P<agent>user[- ]?agent)|(?P<allow>allow)|(?P<disallow>diss?all?ow|diasllow|disallaw)"
    rb"|(?P<sitemap>site-?map)|(?P<delay>crawl[- ]?delay)|(?P<host>host$)",
    re.I,
)
_COLON = re.compile(rb"(?<! http)(?<! https):")
_LINE_BYTES = 16_663  # Google ignores the rest of a line.
_KEY_LENGTH = 4
_FEW_RULES = 40
_PRODUCT = re.compile(r"\*(?!\S)|[a-z_-]*")
_BEFORE_PATH = re.compile(r"^(?:[^/?]*//[^/?]*)?/?")
_TO_ESCAPE = re.compile(rb"%[0-9a-fA-F]{2}|[\x80-\xff]")


class _PathRule(NamedTuple):
    """An `Allow` or `Disallow` line. Rules sort by precedence: the longest wins, then `Allow`."""

    length: int
    allows: bool
    pieces: list[str]
    """The text between the pattern's stars. A final `$` is a line break, which ends each path."""

    def matches(self, path: str) -> bool:
        """Whether the path starts with the first piece, and has the others in order."""
        if not path.startswith(self.pieces[0]):
            return False
        at = 0
        # The earliest match leaves the most room for the later pieces, so no backtracking is
        # needed.
        for piece in self.pieces:
            if (at := path.find(piece, at)) < 0:
                return False
            at += len(piece)
        return True


class _AgentRules:
    """One agent's rules.

    If there are many, each is indexed by a key: a few letters in a row from its pattern. A path is
    then tested only against the rules whose key it contains, and those with no key.
    """

    def __init__(self, lines: Iterable[tuple[str, bool]]) -> None:
        self._by_key: dict[str, list[_PathRule]] = {"": []}
        distinct = sorted(set(lines))
        is_indexed = len(distinct) > _FEW_RULES
        for pattern, allows in distinct:
            pieces = re.split(r"\*+", re.sub(r"\$$", "\n", pattern))
            keys = [key for piece in pieces for key in _keys(piece)] if is_indexed else []
            rarest = min(keys, key=lambda key: len(self._by_key.get(key, ())), default="")
            self._by_key.setdefault(rarest, []).append(_PathRule(len(pattern), allows, pieces))

    def allows(self, path: str) -> bool:
        path += "\n"  # Marks the end with something that no path holds.
        likely = self._by_key[""]
        if len(self._by_key) > 1:
            keys = self._by_key.keys() & _keys(path)
            likely = [*likely, *(rule for key in keys for rule in self._by_key[key])]
        matching = [rule for rule in likely if rule.pieces[-1] in path and rule.matches(path)]
        return not matching or max(matching).allows


def _keys(text: str) -> Iterator[str]:
    """Every substring of `text` that has the length of a key."""
    return (text[start : start + _KEY_LENGTH] for start in range(len(text) - _KEY_LENGTH + 1))


class Robots:
    """A robots.txt."""

    def __init__(self, data: bytes = b"") -> None:
        self.sitemaps: list[str] = []
        """The URLs of the `Sitemap:` lines, as written."""
        self.host: str | None = None
        """The preferred host, from the non-standard `Host:` line."""
        self._groups: list[list[tuple[str, bool]]] = [[]]
        self._groups_of: dict[str, set[int]] = {}
        self._delays: dict[str, float] = {}
        self._rules: dict[str, _AgentRules] = {}
        if len(data) >= limits.ROBOTS_BYTES:  # A rule that is cut short would cover more paths.
            data = data[: max(data.rfind(end, 0, limits.ROBOTS_BYTES) for end in b"\r\n") + 1]
        self._read(data)

    def allows(self, url: str, agent: str = "Googlebot") -> bool:
        """Whether the agent may fetch the URL. An empty robots.txt allows everything."""
        if not self._groups_of:
            return True
        if agent not in self._rules:
            numbers = self._groups_of.get(self._name_for(agent), ())
            self._rules[agent] = _AgentRules(
                line for number in numbers for line in self._groups[number]
            )
        path = _BEFORE_PATH.sub("/", url.partition("#")[0])
        return self._rules[agent].allows(_escaped(path.encode(errors="replace")))

    def crawl_delay(self, agent: str) -> float:
        """The seconds that the agent is asked to wait between requests; 0 if it is not asked."""
        delay = self._delays.get(self._name_for(agent), 0)
        return delay if delay > 0 else 0  # This also rules out `nan`.

    def _read(self, data: bytes) -> None:
        without_delay: list[str] = []
        for key, value in _lines(data):
            text = value.decode(errors="replace")
            if key == "agent":
                if self._groups[-1]:  # Only a rule ends a list of agents: `Crawl-delay` does not.
                    self._groups.append([])
                    without_delay.clear()
                without_delay.append(name := _product(text))
                self._groups_of.setdefault(name, set()).add(len(self._groups) - 1)
            elif key in ("allow", "disallow"):
                self._groups[-1] += _patterns(_escaped(value), key == "allow")
            elif key == "delay":
                with suppress(ValueError):
                    self._delays.update(dict.fromkeys(without_delay, float(text)))
                    without_delay.clear()
            elif key == "sitemap" and text:
                self.sitemaps.append(text)
            elif key == "host" and text:
                self.host = text

    def _name_for(self, agent: str) -> str:
        """The name whose groups an agent obeys: its own, its family's, or `*`."""
        own = _product(agent.rpartition("compatible;")[2].strip())
        names = (own, "googlebot") if own.startswith("googlebot-") else (own,)
        return next((name for name in names if name and name in self._groups_of), "*")


def _lines(data: bytes) -> Iterator[tuple[str | None, bytes]]:
    """The key and the value of each line that has a known key."""
    for line in data.lstrip(b"\xef\xbb\xbf").splitlines():
        line = line[:_LINE_BYTES].partition(b"#")[0]
        parts = _COLON.split(line, maxsplit=1)
        if len(parts) == 1:  # Two words need no colon between them.
            parts = line.split()
        if len(parts) == 2 and (key := _KEY.match(parts[0].strip())):
            yield key.lastgroup, parts[1].strip()


def _product(agent: str) -> str:
    """`googlebot` for `Googlebot/2.1`."""
    return str(_PRODUCT.findall(agent.lower())[0])


def _patterns(pattern: str, allows: bool) -> Iterator[tuple[str, bool]]:
    """The patterns that one line stands for, each with whether it allows."""
    yield pattern, allows or not pattern  # An empty `Disallow` bars nothing.
    folder, slash, name = pattern.rpartition("/")
    if allows and slash and name.startswith("index.htm"):  # Google then allows the folder's URL.
        yield folder + "/$", True


def _escaped(path: bytes) -> str:
    """The path in ASCII, with upper-case escapes. Google decodes none, so `%61` is not `a`."""
    return _TO_ESCAPE.sub(
        lambda match: match[0].upper() if len(match[0]) > 1 else b"%%%X" % ord(match[0]), path
    ).decode()
