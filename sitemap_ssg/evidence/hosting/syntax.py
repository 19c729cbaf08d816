"""Each host's way of writing a path pattern, as a regular expression for `compile_pattern`.

Each function raises `InvalidValueError` for what it cannot translate.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from sitemap_ssg.errors import InvalidValueError
from sitemap_ssg.model.path_pattern import ANY_CASE, encoded

Syntax = Callable[[str], str]

_TEXT = r"(?:\\.|[^\\:(){}*+?])*+"
_NAME_AND_REGEX = (
    r"(?::(?P<name>\w+))?"
    r"(?:\((?P<regex>(?:\\.|[^\\()]|\((?:\\.|[^\\()]|\((?:\\.|[^\\()])*+\))*+\))++)\))?"
)
# A parameter such as `/:name(regex)*`, a group such as `{/:name.html}?`, or one letter.
_PARAMETER = re.compile(
    rf"(?:(?P<brace>\{{)(?P<before>{_TEXT})|(?P<lead>[/.]?)(?=:\w|\()){_NAME_AND_REGEX}"
    rf"(?(brace)(?P<after>{_TEXT})\}})(?P<count>[*+?]?)|\\?(?P<letter>.)",
    re.S,
)
_GLOB = re.compile(
    r"(?<=/)\*\*/|(?<=/)\*\*(?![^,}])|/:\w+[*+?]?|[@?+*!]\(|\{[^,{}]*\}|\[[^\]]+\]|\\?.", re.S
)
_GITIGNORE = re.compile(r"(?<=/)\*\*/|(?<=/)\*\*$|\[[^\]]+\]|\\?.", re.S)
# Paths are percent-encoded, so one character may be several escapes.
_ONE_CHARACTER = "(?:[^/%]|%[0-7].|%[C-F].(?:%[89AB].)+)"
_GLOB_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": _ONE_CHARACTER}


class _GlobList(NamedTuple):
    """A list of options in a glob, such as `{a,b}` or `+(a|b)`."""

    separator: str
    closer: str
    repeat: str


_GLOB_LISTS = {"{": _GlobList(",", "}", "")} | {
    f"{sign}(": _GlobList("|", ")", sign.strip("@")) for sign in "@?+*"
}


def is_as_sent(source: str) -> bool:
    """Whether a pattern is spelled as requests are, with `%C3%A9` for `é`. If not, it may miss."""
    if re.search("//|[^!-~]", source):
        return False
    return all(text == encoded(text) for text in re.findall("(?:%[0-9A-Fa-f]{2})+", source))


def splats(source: str) -> str:
    """`*` and `:name` anywhere; a final slash counts."""
    pieces = re.split(r"(\*|:[A-Za-z]\w*)", source)
    wildcards = ["(?P<splat>.*)" if p == "*" else f"(?P<{p[1:]}>[^/]+)" for p in pieces[1::2]]
    return "".join(re.escape(a) + b for a, b in zip(pieces[::2], [*wildcards, ""], strict=True))


def one_splat(source: str) -> str:
    """As `splats`, with at most one `*`, and no name twice."""
    names = re.findall(r":[A-Za-z]\w*", source.replace("*", ":splat/"))
    if len(names) > len(set(names)):
        raise InvalidValueError("only one * is allowed, and each name only once")
    return splats(source)


def segments(source: str) -> str:
    """`*` anywhere and `:name` as a whole segment; a final slash is ignored."""
    regex = ""
    for segment in filter(None, source.split("/")):
        if segment == "*":
            regex += "(?:/(?P<splat>.*))?"  # So `/news/*` covers `/news` too.
        elif segment.startswith(":"):
            regex += f"/(?P<{segment[1:]}>[^/]+)" if segment[1:].isidentifier() else "/[^/]+"
        else:
            regex += "/" + "(?P<splat>.*)".join(map(re.escape, segment.split("*")))
    if not regex:
        return "/"
    ends_in_a_splat = re.search(r"/(?!:)[^/]*\*$", source)
    return regex if ends_in_a_splat else regex + "/?"


def segments_in_any_case(source: str) -> str:
    """As `segments`, with no regard to capitals."""
    return ANY_CASE + segments(source)


def final_splat(source: str) -> str:
    """As `segments`, with `*` at the end only."""
    if "*" in source[:-1]:
        raise InvalidValueError("* is allowed only at the end")
    return segments(source)


def path_to_regexp(source: str) -> str:
    """As the npm package: `:name*`, `:name(regex)`, `(regex)` and `{text}?`; slashes count."""
    return _PARAMETER.sub(_parameter, source)


def _parameter(match: re.Match[str]) -> str:
    if match["letter"] and match[0] not in "{}*+?)":
        return re.escape(match["letter"])
    before, after = (
        re.escape(re.sub(r"\\(.)", r"\1", text or ""))
        for text in (match["before"] or match["lead"], match["after"])
    )
    count = match["count"]
    if not (match["name"] or match["regex"]):
        if match["brace"]:
            return f"(?:{before}{after}){count}"
        raise InvalidValueError(f"{match[0] or '('!r} is not supported there")
    body = f"(?:{match['regex'] or '[^/]+?'})"
    if count in ("*", "+"):
        body += f"(?:{after}{before}{body})*"
    group = before + (f"(?P<{match['name']}>{body})" if match["name"] else f"({body})") + after
    return f"(?:{group})?" if count in ("*", "?") else group


def glob(source: str) -> str:
    """A shell's extended glob, with `:name` and `:name*`. A leading `!` means all other paths.

    As on Firebase, a path may have a final slash that the glob lacks.
    """
    if source.startswith("!") and not source.startswith("!("):
        return f"(?!{glob(source[1:].lstrip('!'))}$).*"
    return _glob(source) + ("" if source.endswith(("/", "/**")) else "/?")


def file_glob(source: str) -> str:
    """A glob for files, from the uploaded folder. A folder's name matches none of its files."""
    if source.startswith(("/", "!")):
        raise InvalidValueError(f"the upload matches no file to a leading {source[0]!r}")
    return "(?!.*/$)" + _glob(source.removeprefix("./").replace("%", "%25"))


def gitignore(source: str) -> str:
    """A line of a `.gitignore`, in any case, for paths in which a folder ends in a slash."""
    name = source.removesuffix("/").replace("%", "%25")
    if name == "/**":  # Cloudflare's library, unlike git, matches this only at the top.
        name = "/*"
    rooted = "/" + name.removeprefix("/") if "/" in name else "/**/" + name
    regex = "".join(map(_glob_token, _GITIGNORE.findall(rooted)))
    # A wildcard matches what is inside a folder, and not the folder itself.
    ending = "(?<!/)/" if source.endswith("/") else "(?<!/)/?"
    return ANY_CASE + regex + ending


def _glob(source: str) -> str:
    regex = ""
    lists: list[_GlobList] = []
    # `!(a|b)` as a whole segment is any name but those.
    if excluding := re.fullmatch(r"/?((?:[\w.-]+/)*)!\(([^()]*)\)(/.*)?", source):
        folder, names, rest = excluding.groups("")
        others = f"(?!{_glob(f'@({names})')}(?:/|$))/[^/]+"
        return re.escape(f"/{folder}"[:-1]) + others + (_glob(rest) if rest else "")
    previous = ""
    for token in _GLOB.findall("/" + source.removeprefix("/")):
        if previous.endswith("/") and token in ("*", "*(", "?("):
            regex += "(?=[^/])"  # A segment is never empty, so `/*` does not match `/`.
        if token in _GLOB_LISTS:
            lists.append(_GLOB_LISTS[token])
            regex += "(?:"
        elif lists and token == lists[-1].separator:
            regex += "|"
        elif lists and token == lists[-1].closer:
            regex += ")" + lists.pop().repeat
        elif token in ("!(", "(") or token.startswith("{"):
            raise InvalidValueError(f"{token!r} is not supported there")
        elif token.startswith("/:"):
            regex += path_to_regexp(token)
        else:
            regex += _glob_token(token)
        previous = token
    return regex


def _glob_token(token: str) -> str:
    if re.match(r"\[[!^].", token):
        return f"(?![{token[2:]}){_ONE_CHARACTER}"
    if re.match(r"\[.", token):
        return token
    return _GLOB_WILDCARDS.get(token) or re.escape(token[-1])
