"""Each host's way of writing a path pattern, as a regular expression for `compile_pattern`.

Each function raises `InvalidValueError` for what it cannot translate.
"""

import re
from collections.abc import Callable

from sitemap_ssg.errors import InvalidValueError

Syntax = Callable[[str], str]

_PARAMETER = re.compile(
    r"(?P<lead>[/.]?)(?=:\w|\()(?::(?P<name>\w+))?"
    r"(?:\((?P<regex>(?:\\.|[^\\()]|\((?:\\.|[^\\()]|\((?:\\.|[^\\()])*+\))*+\))++)\))?"
    r"(?P<count>[*+?]?)|\\?(?P<letter>.)",
    re.S,
)
_GLOB = re.compile(r"(?<=/)\*\*/|(?<=/)\*\*(?![^,}])|(?<=/):\w+\*?|[@?+*!]\(|\[[^\]]+\]|\\?.", re.S)
_GLOB_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
# What opens a list of options: its separator, its closing bracket, and the regex to close it with.
_GLOB_LISTS = {"{": ",})", "@(": "|))", "?(": "|))?", "+(": "|))+", "*(": "|))*"}


def splats(source: str) -> str:
    """`*` and `:name` anywhere; a final slash counts."""
    pieces = re.split(r"(\*|:[A-Za-z]\w*)", source)
    wildcards = ["(?P<splat>.*)" if p == "*" else f"(?P<{p[1:]}>[^/]+)" for p in pieces[1::2]]
    return "".join(re.escape(a) + b for a, b in zip(pieces[::2], [*wildcards, ""], strict=True))


def one_splat(source: str) -> str:
    """As `splats`, with at most one `*`."""
    if source.count("*") > 1:
        raise InvalidValueError("only one * is allowed")
    return splats(source)


def segments(source: str) -> str:
    """`*` anywhere and `:name` as a whole segment; a final slash is ignored."""
    regex = ""
    for segment in filter(None, source.split("/")):
        if segment == "*":
            regex += "(?:/(?P<splat>.*))?"  # So `/news/*` covers `/news` too.
        elif re.fullmatch(r":\w+", segment):
            regex += f"/(?P<{segment[1:]}>[^/]+)"
        else:
            regex += "/" + "(?P<splat>.*)".join(map(re.escape, segment.split("*")))
    if not regex:
        return "/"
    return regex if source.endswith("*") else regex + "/?"


def final_splat(source: str) -> str:
    """As `segments`, with `*` at the end only."""
    if "*" in source[:-1]:
        raise InvalidValueError("* is allowed only at the end")
    return segments(source)


def path_to_regexp(source: str) -> str:
    """The npm package of that name: `:name`, `:name*`, `:name(regex)`, `(regex)`; slashes count."""
    return _PARAMETER.sub(_parameter, source)


def _parameter(found: re.Match[str]) -> str:
    if found["letter"] and found[0] not in "{}*+?)":
        return re.escape(found["letter"])
    if not (found["name"] or found["regex"]):
        raise InvalidValueError(f"{found[0] or '('!r} is not supported there")
    lead, count = re.escape(found["lead"]), found["count"]
    body = f"(?:{found['regex'] or '[^/]+'})"
    if count in ("*", "+"):
        body += f"(?:{lead}{body})*"
    group = f"{lead}(?P<{found['name']}>{body})" if found["name"] else f"{lead}({body})"
    return f"(?:{group})?" if count in ("*", "?") else group


def glob(source: str) -> str:
    """A shell's extended glob, with `:name` and `:name*`. A leading `!` means all other paths."""
    if source.startswith("!") and not source.startswith("!("):
        return f"(?!{_glob(source[1:])}$).*"
    return _glob(source)


def _glob(source: str) -> str:
    regex = ""
    lists: list[str] = []
    # `!(a|b)` as a whole segment is any name but those.
    if excluding := re.fullmatch(r"/?((?:[\w.-]+/)*)!\(([^()]*)\)(/.*)?", source):
        folder, names, rest = excluding.groups("")
        others = f"(?!{_glob(f'@({names})')}(?:/|$))/[^/]+"
        return re.escape(f"/{folder}"[:-1]) + others + (_glob(rest) if rest else "")
    for token in _GLOB.findall("/" + source.removeprefix("/")):
        if token in _GLOB_LISTS:
            lists.append(_GLOB_LISTS[token])
            regex += "(?:"
        elif lists and token in lists[-1][:2]:
            regex += "|" if token == lists[-1][0] else lists.pop()[2:]
        elif token in ("!(", "("):
            raise InvalidValueError(f"{token!r} is not supported there")
        elif re.match(r":\w", token):
            regex += f"(?P<{token.strip(':*')}>{'.*' if token.endswith('*') else '[^/]+'})"
        elif re.match(r"\[.", token):
            regex += re.sub(r"^\[[!^]", "[^/", token)
        else:
            regex += _GLOB_WILDCARDS.get(token) or re.escape(token[-1])
    return regex
