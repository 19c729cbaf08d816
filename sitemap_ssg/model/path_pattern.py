"""Regular expressions for URL paths, as web hosts' rules become them.

A pattern that someone else wrote can take exponential time. So it is matched by the `regex`
package, which has a timeout where `re` has none. A pattern of plain text needs no matcher at all.
"""

import re
from itertools import zip_longest
from typing import TYPE_CHECKING

from msgspec import Struct

from sitemap_ssg import limits
from sitemap_ssg.base import urls
from sitemap_ssg.errors import InvalidValueError

if TYPE_CHECKING:
    import regex

ANY_CASE = "(?i)"
"""At the start of a pattern, this makes capital and small letters match each other."""

# Only these tokens are accepted, since they mean the same here as to the hosts.
_LETTER = r"(?:[^\\.^$|()\[\]{}*+?]|\\\W)"
_TOKEN = re.compile(
    rf"(?P<text>(?:{_LETTER}(?![*+?{{]))++|{_LETTER})"
    r"|(?P<group>\((?:\?P?<(?P<name>\w+)>|(?!\?)))"
    r"|(?P<open>\(\?(?:[:!=]|<!))"
    r"|(?P<close>\))"
    r"|(?P<repeat>(?:[*+?]|\{(?P<least>[0-9]{1,3})(?:,[0-9]{0,3})?\})\??(?![*+?{]))"
    r"|(?P<sign>[.^$|]|\\[dwDW]|\[(?:[ -Z^-~]|\\[dw]|\\[ -/:-@\[-`{-~])++\])"
    r"|(?P<unknown>\\?.)",
    re.S,
)
_PLAIN_TEXT = re.compile(rf"\^?({_LETTER}+?)(/\?)?\$?")


class PathPattern(Struct, frozen=True):
    """A compiled pattern. `compile_pattern` makes it."""

    paths: tuple[str, ...] = ()
    """If the pattern is plain text, these are all the paths that match."""
    needle: str = ""
    """Otherwise, text that every match holds once it is in lower case. It rules paths out fast."""
    compiled: "regex.Pattern[str] | None" = None
    names: tuple[str, ...] = ()
    """The name of each group, in order. It is empty for a group that has only a number."""
    ignores_case: bool = False

    def match(self, path: str, seconds: float = limits.HOST_MATCH_SECONDS) -> dict[str, str] | None:
        """The groups by name and number ("0" is the path), if all of an `encoded` path matches.

        Raises `TimeoutError` if that takes more than `seconds`.
        """
        if self.compiled is None:
            is_match = (path.lower() if self.ignores_case else path) in self.paths
            return {"0": path} if is_match else None
        # A negative timeout would mean none at all.
        found = self.compiled.fullmatch(path, timeout=max(seconds, 0), concurrent=False)
        if found is None:
            return None
        groups = {"0": path}
        for number, (name, value) in enumerate(zip(self.names, found.groups(""), strict=True), 1):
            groups[str(number)] = value
            groups.setdefault(name, value)  # Of two groups with one name, the first wins.
        return groups


def encoded(path: str) -> str:
    """The one spelling in which patterns and paths are compared."""
    return urls.quote_path(urls.decoded(path))


def compile_pattern(expression: str) -> PathPattern:
    """Compile a regex. Raises `InvalidValueError` if it is not supported or is past a limit."""
    ignores_case = expression.startswith(ANY_CASE)
    expression = expression.removeprefix(ANY_CASE)
    if plain := _PLAIN_TEXT.fullmatch(expression):
        path = _text_of(plain[1]).lower() if ignores_case else _text_of(plain[1])
        return PathPattern((path, path + "/") if plain[2] else (path,), ignores_case=ignores_case)
    import regex

    tokens = list(_TOKEN.finditer(expression))
    _check_size(tokens)
    try:
        compiled = regex.compile(
            "".join(map(_for_encoded_paths, tokens)), regex.IGNORECASE if ignores_case else 0
        )
    except regex.error as error:
        raise InvalidValueError(str(error).partition(" at position")[0]) from error
    names = tuple(token["name"] or "" for token in tokens if token["group"])
    return PathPattern((), _needle(tokens).lower(), compiled, names, ignores_case)


def _text_of(escaped: str) -> str:
    return encoded(re.sub(r"\\(.)", r"\1", escaped, flags=re.S))


def _for_encoded_paths(token: re.Match[str]) -> str:
    if token["unknown"]:
        raise InvalidValueError(f"{token[0]!r} is not supported there")
    if token["text"]:
        return f"(?:{re.escape(_text_of(token[0]))})"
    # A group loses its name here, since hosts allow names that `regex` does not, such as `1`.
    return "(" if token["group"] else token[0]


def _check_size(tokens: list[re.Match[str]]) -> None:
    """Refuse a pattern that would take too long to compile.

    Compiling has no timeout, and `regex` writes out `(ab){500}` as 500 copies of the group.
    """
    sizes, last = [0], 0  # The size of each group that is open, and of what a repeat would follow.
    for token in tokens:
        if token["group"] or token["open"]:
            sizes.append(0)
        elif token["repeat"]:
            sizes[-1] += last * int(token["least"] or token[0].startswith("+"))
        else:
            last = sizes.pop() if token["close"] and len(sizes) > 1 else 1
            sizes[-1] += last
        if len(sizes) > limits.NESTING:
            raise InvalidValueError(f"over the limit of {limits.NESTING} nested groups")
        if sizes[-1] > limits.HOST_PATTERN_LENGTH:
            raise InvalidValueError(
                f"over the limit of {limits.HOST_PATTERN_LENGTH:,} parts, with repeats written out"
            )


def _needle(tokens: list[re.Match[str]]) -> str:
    """The longest text that stands outside every group, and is neither repeated nor an option."""
    texts, depth = [""], 0
    for token, following in zip_longest(tokens, tokens[1:]):
        depth += bool(token["group"] or token["open"]) - bool(token["close"])
        if depth == 0 and token[0] == "|":
            return ""
        if depth == 0 and token["text"] and not (following and following["repeat"]):
            texts.append(_text_of(token[0]))
    return max(reversed(texts), key=len)
