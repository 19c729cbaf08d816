"""Rules for a `server` block of nginx."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import urlsplit

from msgspec import Struct

from sitemap_ssg.base import urls
from sitemap_ssg.base.datafile import DataError
from sitemap_ssg.jobs.redirects.formats.base import (
    FileFormat,
    Standing,
    ending_in_a_line_break,
    escaped_path,
    on_host,
)
from sitemap_ssg.model.move import Move

_TOKEN = re.compile(
    r"""#[^\n]*|(?P<end>[;{}])|(?P<quote>["'])(?P<quoted>(?:\\.|(?!(?P=quote))[^\\])*+)(?P=quote)"""
    r"|(?P<word>(?:\$\{\w+\}|\\.|[^\s;{])++)",
    re.S,
)
_KEEPS_THE_QUERY = "$is_args$args"


class _Directive(Struct):
    words: list[str]
    block: "list[_Directive]" = []
    end: int = 0
    """Where the brace that closes its block stands."""

    def named(self, name: str) -> "list[_Directive]":
        return [inner for inner in self.block if inner.words[:1] == [name]]


class Nginx(FileFormat):
    """Writes `location =` blocks, which nginx reads as plain text and prefers to all others."""

    def obstacle(self, move: Move) -> str | None:
        """Refuse a path that cannot be typed once it is decoded, which is how nginx compares it."""
        is_text = urls.decoded(move.url).isprintable()
        return None if is_text else "its path holds what cannot be typed in a config"

    def standing(self, text: str) -> Iterator[Standing]:
        """The server's `location =` blocks, which must not be repeated, and its rewrites."""
        server = self._server(text)
        for location in server.named("location"):
            if (path := "".join(location.words[1:])).startswith("="):
                returned = [rule.words[-1] for rule in location.named("return") if rule.words[2:]]
                target = returned[0].removesuffix(_KEEPS_THE_QUERY) if returned else ""
                yield Standing(re.escape(urls.quote_path(path[1:])), target)
        for words in (rule.words for rule in server.named("rewrite") if rule.words[2:]):
            start = "" if words[1].startswith("^") else ".*"
            pattern = words[1][:-1] if words[1].endswith("$") else words[1] + ".*"
            yield Standing(start + pattern, words[2].removesuffix("?"))

    def added(self, text: str, moves: Sequence[Move]) -> str:
        """The text with the rules at the end of the site's `server` block, or else of the file."""
        lines = [
            f'location = "{_quoted(urls.decoded(on_host(move.url)))}" '
            f'{{ return 301 "{escaped_path(move.to)}{_KEEPS_THE_QUERY}"; }}\n'
            for move in moves
        ]
        server = self._server(text)
        if not server.words:
            return ending_in_a_line_break(text) + "".join(lines)
        before = text[: server.end].rstrip(" \t")
        indent = text[len(before) : server.end]
        rules = "".join(f"{indent}    {line}" for line in lines)
        return ending_in_a_line_break(before) + rules + indent + text[server.end :]

    def _server(self, text: str) -> _Directive:
        """The block in which the rules belong. It has no words if that is the whole file."""
        file = _parsed(text)
        servers = file.named("server")
        for http in file.named("http"):
            servers += http.named("server")
        if not (servers or file.named("http") or file.named("events")):
            return file
        # A server with a `return` of its own only sends visitors on, as from http to https.
        servers = [server for server in servers if not server.named("return")]
        if len(servers) > 1:
            host = urlsplit(self.site.base_url).hostname
            servers = [
                server
                for server in servers
                if any(host in names.words for names in server.named("server_name"))
            ]
        if len(servers) != 1:
            raise DataError(
                "it has no one server block that is this site's; "
                "write the rules to a file of their own, and include that there"
            )
        return servers[0]


def _quoted(path: str) -> str:
    return path.replace("\\", "\\\\").replace('"', '\\"')


def _parsed(text: str) -> _Directive:
    """A directive with no words, whose block is the file."""
    unclosed, words = [_Directive([])], list[str]()
    for token in _TOKEN.finditer(text):
        if token["end"] == "}":
            if words or len(unclosed) == 1:
                raise DataError("a } is out of place", text.count("\n", 0, token.start()) + 1)
            unclosed.pop().end = token.start()
        elif token["end"]:
            unclosed[-1].block.append(directive := _Directive(words))
            if token["end"] == "{":
                unclosed.append(directive)
            words = []
        elif not token[0].startswith("#"):
            words.append(re.sub(r"""\\(["'\\])""", r"\1", token["word"] or token["quoted"]))
    if words or len(unclosed) > 1:
        raise DataError("it is no config of nginx, or lacks a ; or a }")
    return unclosed[0]
