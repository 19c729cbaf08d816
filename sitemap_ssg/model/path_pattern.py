"""A subset of regular expressions for URL paths, matched in bounded time.

`re` can take exponential time on a pattern that someone else wrote. Here a pattern becomes a short
list of steps, and no step is tried twice at one place in the path.
"""

import math
import re
import string

from msgspec import Struct

from sitemap_ssg import limits
from sitemap_ssg.base import urls
from sitemap_ssg.errors import InvalidValueError


class _Chars(Struct, frozen=True):
    """One of these characters or, if it `repeats`, any number of them."""

    allowed: frozenset[str]
    repeats: bool = False


class _Fork(Struct, frozen=True):
    """Go on at each of these distances from this step, the preferred one first."""

    jumps: tuple[int, ...]


class _Mark(Struct, frozen=True):
    """The start or the end of a group, which has a number and may have a name."""

    names: tuple[str, ...]


class _Unless(Struct, frozen=True):
    """Go on only if these steps do not match here."""

    steps: "list[_Step]"


_Step = str | _Chars | _Fork | _Mark | _Unless
# The last mark passed, its place, and those before it: a chain, so that adding one copies nothing.
_Marks = tuple[()] | tuple[_Mark, int, "_Marks"]

_ANY = frozenset(map(chr, range(128)))  # Paths are percent-encoded, so this is all of them.
_END = _Unless([_Chars(_ANY)])
_REST = _Chars(_ANY, repeats=True)  # A final `.*`, which takes the rest of the path at once.
_CLASSES = {
    ".": _ANY,
    r"\d": frozenset(string.digits),
    r"\w": frozenset(string.ascii_letters + string.digits + "_"),
}
_COUNTS = {"*": "0,", "+": "1,", "?": "0,1"}
_LETTER = r"(?:[^\\.^$|()\[\]{}*+?]|\\\W)"
_TOKEN = re.compile(
    rf"(?P<text>(?:{_LETTER}(?![*+?{{]))++|{_LETTER})"
    r"|(?P<open>\((?:\?[:!]|\?P?<\w+>)?)"
    r"|(?P<set>\[(?:[^\\\[\]]|\\.)++\])"
    # A lazy repeat matches the same paths as a greedy one, so its `?` is passed over.
    r"|(?P<repeat>[*+?]|\{[0-9]{1,3}(?:,[0-9]{0,3})?\})\??"
    r"|(?P<other>\\?.)",
    re.S,
)


class OutOfStepsError(Exception):
    """A `Budget` is used up."""


class Budget:
    """The steps that matching may still take. One pattern is bounded, but rules are many."""

    def __init__(self, steps: float = math.inf) -> None:
        self.left = steps

    def spend(self, steps: int) -> None:
        """Raises `OutOfStepsError` if there are not that many left."""
        self.left -= steps
        if self.left < 0:
            raise OutOfStepsError


class PathPattern(Struct, frozen=True):
    """A compiled pattern. Make one with `compile_pattern`."""

    steps: list[_Step]
    needle: str
    """Text that every matching path holds, which rules most paths out at little cost."""
    paths: tuple[str, ...]
    """All the paths that match, if the pattern is plain text; else none."""

    def match(self, path: str, budget: Budget | None = None) -> dict[str, str] | None:
        """The groups by name and number ("0" is the path), if all of an `encoded` path matches."""
        marks = _run(self.steps, path, 0, budget or Budget())
        if marks is None:
            return None
        groups = {name: "" for step in self.steps if type(step) is _Mark for name in step.names}
        ends: dict[_Mark, int] = {}
        while marks:  # From the end backwards, so that of two groups with one name the first wins.
            mark, at, marks = marks
            if mark in ends:
                groups |= dict.fromkeys(mark.names, path[at : ends.pop(mark)])
            else:
                ends[mark] = at
        return groups | {"0": path}


def encoded(path: str) -> str:
    """The one spelling in which patterns and paths are compared."""
    return urls.quote_path(urls.decoded(path))


def compile_pattern(regex: str) -> PathPattern:
    """Raises `InvalidValueError` for what is outside the subset or past a limit."""
    parser = _Parser(regex.removeprefix("^"))
    steps = parser.choice(depth=0)
    if parser.tokens:
        raise InvalidValueError("a bracket is not opened")
    needle, skippable_until = "", 0
    for index, step in enumerate(steps):
        if isinstance(step, _Fork):
            skippable_until = max(skippable_until, index + max(step.jumps))
        elif isinstance(step, str) and index >= skippable_until:
            needle = max(step, needle, key=len)
    last = max((i for i, step in enumerate(steps) if not isinstance(step, _Mark)), default=None)
    if last is not None and steps[last] == _Chars(_ANY, repeats=True):
        steps[last] = _REST
    paths: tuple[str, ...] = ()
    if steps == [needle]:
        paths = (needle,)
    elif steps == [needle, _Fork((1, 2)), "/"]:
        paths = (needle, needle + "/")
    return PathPattern([*steps, _END], needle, paths)


def _run(steps: list[_Step], path: str, start: int, budget: Budget) -> _Marks | None:
    """The marks on the most preferred way through the steps, or None if there is no way."""
    tried: set[tuple[int, int]] = set()
    ways: list[tuple[int, int, _Marks]] = [(0, start, ())]
    while ways:
        index, at, marks = ways.pop()
        budget.spend(1)
        if index == len(steps):
            return marks
        while (index, at) not in tried:
            tried.add((index, at))
            step = steps[index]
            if step is _REST:
                ways.append((index + 1, len(path), marks))
            elif isinstance(step, _Chars):
                fits = path[at : at + 1] in step.allowed
                if step.repeats or fits:
                    ways.append((index + 1, at if step.repeats else at + 1, marks))
                if step.repeats and fits:
                    at += 1  # The same step again, one character on.
                    continue
            elif isinstance(step, _Fork):
                ways += [(index + jump, at, marks) for jump in reversed(step.jumps)]
            elif isinstance(step, _Mark):
                ways.append((index + 1, at, (step, at, marks)))
            elif isinstance(step, _Unless) and _run(step.steps, path, at, budget) is None:
                ways.append((index + 1, at, marks))
            elif isinstance(step, str) and path.startswith(step, at):
                ways.append((index + 1, at + len(step), marks))
            break
    return None


class _Parser:
    def __init__(self, regex: str) -> None:
        found = [(str(each.lastgroup), each) for each in _TOKEN.finditer(regex)]
        self.tokens = [(kind, each[kind]) for kind, each in reversed(found)]
        self.groups = 0
        self.may_look_ahead = True

    def choice(self, depth: int) -> list[_Step]:
        """The steps of `a|b|c`, up to a closing bracket or the end."""
        steps: list[_Step] = []
        ends: list[int] = []
        while self.tokens and self.tokens[-1][1] != ")":
            if self.tokens[-1][1] == "|":
                self.tokens.pop()
                ends.append(len(steps))
                steps.append("")  # Becomes the jump past the other options.
            else:
                steps += self._repeated(self._atom(depth))
            _check_size(_size(steps))
        for end in ends:
            steps[end] = _Fork((len(steps) - end,))
        return [_Fork((1, *(end + 2 for end in ends))), *steps] if ends else steps

    def _atom(self, depth: int) -> list[_Step]:
        kind, token = self.tokens.pop()
        if kind == "text":
            return [encoded(re.sub(r"\\(.)", r"\1", token))]
        if kind == "set":
            return [_Chars(_members(token[1:-1]))]
        if token in _CLASSES:
            return [_Chars(_CLASSES[token])]
        if token == "$":
            return [_END]
        if kind != "open" or depth >= limits.NESTING:
            raise InvalidValueError(f"{token!r} is not supported there")
        return self._look_ahead(depth) if token == "(?!" else self._group(token, depth)

    def _group(self, opening: str, depth: int) -> list[_Step]:
        marks: list[_Step] = []
        if opening == "(" or opening.endswith(">"):
            self.groups += 1
            marks = [_Mark((str(self.groups), *re.findall(r"<(\w+)>", opening)))]
        steps = self.choice(depth + 1)
        if not self.tokens:
            raise InvalidValueError("a bracket is not closed")
        self.tokens.pop()
        return [*marks, *steps, *marks]

    def _look_ahead(self, depth: int) -> list[_Step]:
        # After a repeat, or inside another, it would be run anew at every place in the path.
        if not self.may_look_ahead:
            raise InvalidValueError("'(?!' is not supported there")
        self.may_look_ahead = False
        steps = self._group("(?!", depth)
        self.may_look_ahead = True
        return [_Unless(steps)]

    def _repeated(self, atom: list[_Step]) -> list[_Step]:
        if not self.tokens or self.tokens[-1][0] != "repeat":
            return atom
        token = self.tokens.pop()[1]
        least, comma, most = _COUNTS.get(token, token.strip("{}")).partition(",")
        _check_size(len(atom) * max(int(least), int(most or 0)))
        steps = atom * int(least)
        if most or not comma:
            return steps + [_Fork((1, len(atom) + 1)), *atom] * (int(most or least) - int(least))
        if any(isinstance(step, _Unless) for step in atom):
            raise InvalidValueError("'(?!' is not supported there")
        self.may_look_ahead = False
        if len(atom) == 1 and isinstance(atom[0], _Chars):
            return [*steps, _Chars(atom[0].allowed, repeats=True)]
        return [*steps, _Fork((1, len(atom) + 2)), *atom, _Fork((-len(atom) - 1,))]


def _check_size(steps: int) -> None:
    if steps > limits.HOST_PATTERN_STEPS:
        raise InvalidValueError(f"over the limit of {limits.HOST_PATTERN_STEPS} steps")


def _size(steps: list[_Step]) -> int:
    return sum(1 + _size(step.steps) if isinstance(step, _Unless) else 1 for step in steps)


def _members(text: str) -> frozenset[str]:
    """The characters that `[text]` stands for."""
    members: set[str] = set()
    for first, last in re.findall(r"(\\?.)(?:-(\\?.))?", text.removeprefix("^"), re.S):
        if first in (r"\d", r"\w") and not last:
            members |= _CLASSES[first]
        elif (first + last).isascii() and not re.search(r"\\\w", first + last):
            members.update(map(chr, range(ord(first[-1]), ord((last or first)[-1]) + 1)))
        else:
            raise InvalidValueError(f"{first!r} is not supported in a set")
    return _ANY - members if text.startswith("^") else frozenset(members)
