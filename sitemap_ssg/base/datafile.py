"""Read YAML, TOML and JSON that people write, within limits and without running any code.

YAML and JSON scalars stay the text that was typed, so `no` and `1.10` survive. The code that knows
what a key means converts its value.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, partial
from io import BufferedIOBase
from pathlib import Path
from typing import Any

import webencodings

from sitemap_ssg import limits
from sitemap_ssg.base.log import quoted
from sitemap_ssg.errors import BadFileError, InvalidValueError, SitemapError, file_errors

Tags = tuple[tuple[str, Callable[[Any], Any]], ...]
"""YAML tags, each with the function that turns the value after it into what it stands for."""

_TRUTH = {"true": True, "yes": True, "on": True, "y": True, "1": True}
_TRUTH |= {"false": False, "no": False, "off": False, "n": False, "0": False}
_TOO_DEEP = f"nested more than {limits.NESTING} levels deep, which is the limit"
_LONG_TOML_KEY = (
    r"(?m)(?:^|[\[{,])(?:[ \t]*+"
    r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.)"""
    f"{{{limits.NESTING}}}"
)


class DataError(BadFileError):
    """Text is not the YAML, TOML or JSON that it should be. `naming` adds the file's name."""

    def naming(self, file: object, first_line: int = 1) -> str:
        """The message with the file's name and line. The parsed text began on `first_line`."""
        place = f"{file}, line {self.line + first_line - 1}" if self.line else file
        return f"{place}: {self}"


class Code:
    """Stands for a value that only running the config would give."""


def as_bool(value: object) -> bool:
    """`yes`, `Off`, `1` and the like as a bool. Raises for anything else."""
    try:
        return _TRUTH[str(value).strip().lower()]
    except KeyError:
        raise InvalidValueError(f"{quoted(value)} is not true or false") from None


def is_true(value: object) -> bool:
    """Whether a value is some spelling of true."""
    return _TRUTH.get(str(value).strip().lower()) is True


def is_false(value: object) -> bool:
    """Whether a value is some spelling of false, and not merely missing."""
    return _TRUTH.get(str(value).strip().lower()) is False


def as_key(name: object) -> str:
    """A name as a key in snake case: `Base-URL` and `base url` both give `base_url`."""
    return "_".join(str(name).lower().replace("-", " ").split())


def as_mapping(value: object) -> dict[str, Any]:
    """The value if it is a mapping, and otherwise an empty one."""
    return value if isinstance(value, dict) else {}


def lower_keys(mapping: Mapping[Any, Any]) -> dict[str, Any]:
    """The mapping with its keys as lower-case text."""
    return {str(key).lower(): value for key, value in mapping.items()}


def as_list(value: Any) -> list[Any]:
    """The value as a list. A single item gives a list of one, and None an empty list."""
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping):
        return list(value)
    return [] if value is None else [value]


def not_unicode(name: object) -> BadFileError:
    """The error for a file that is not text in an encoding that we read."""
    return BadFileError(
        f"{name} is not UTF-8 text; save it as UTF-8 (in a spreadsheet: 'CSV UTF-8')"
    )


def read_at_most(file: BufferedIOBase, size: int) -> bytes:
    """Read up to `size` bytes. `file.read(size)` would reserve all that memory at once."""
    chunks = []
    while chunk := file.read(min(size, limits.MB)):
        chunks.append(chunk)
        size -= len(chunk)
    return b"".join(chunks)


def read_bytes(path: Path, limit: int = limits.DATA_FILE_BYTES) -> bytes:
    """A file's bytes. Raises if there are more than the `limit`."""
    with file_errors("read", path), path.open("rb") as file:
        return within_limit(read_at_most(file, limit + 1), path, limit)


def within_limit(data: bytes, name: object, limit: int = limits.DATA_FILE_BYTES) -> bytes:
    """The data of the file called `name`. Raises if it has more bytes than the `limit`."""
    if len(data) > limit:
        raise SitemapError(f"{name} is over the limit of {limits.megabytes(limit)}")
    return data


def read_text(path: Path, limit: int = limits.DATA_FILE_BYTES) -> str:
    """A whole text file, in UTF-8 or with a byte order mark."""
    try:
        return webencodings.decode(read_bytes(path, limit), "utf-8", errors="strict")[0]
    except UnicodeError as error:
        raise not_unicode(path) from error


def text_lines(chunks: Iterable[bytes], name: object) -> Iterator[str]:
    """The lines of a file of any size, without their endings."""
    rest = ""
    try:
        for chunk in webencodings.iter_decode(chunks, "utf-8", errors="strict")[0]:
            text = rest + chunk
            # A final \r stays in the rest, as its \n may come with the next chunk.
            *lines, rest = re.split(r"\r\n|\n|\r(?!\Z)", text) if "\r" in text else text.split("\n")
            if "\0" in chunk:
                raise not_unicode(name)
            if len(rest) > limits.ENTRY_BYTES:
                raise BadFileError(
                    f"{name} has a line over the limit of {limits.megabytes(limits.ENTRY_BYTES)}"
                )
            yield from lines
    except UnicodeError as error:
        raise not_unicode(name) from error
    yield rest.removesuffix("\r")


def load(
    path: Path, *, foreign: bool = False, tags: Tags = (), limit: int = limits.DATA_FILE_BYTES
) -> Any:
    """Parse a file as TOML or JSON if its extension says so, and otherwise as YAML.

    A `foreign` file is another program's. It may repeat keys, and a YAML tag that is not among
    `tags` gives a `Code` in place of an error.
    """
    text = read_text(path, limit)
    try:
        match path.suffix.lower():
            case ".toml":
                return from_toml(text)
            case ".json":
                return from_json(text)
        return from_yaml(text, foreign=foreign, tags=tags)
    except DataError as error:
        raise SitemapError(error.naming(path) + _invisible_cause(text, error.line)) from error


def _invisible_cause(text: str, line: int | None) -> str:
    """A hint at a cause that the parser's message hides, on its line or the line before."""
    suspects = "\n".join(text.splitlines()[max(line - 2, 0) : line]) if line else ""
    if re.search(r"[-:,\[] *\*[*./]", suspects):
        return "; put quotes around a glob that starts with *"
    if "\xa0" in suspects:
        return "; a no-break space is there, so type a plain one"
    if re.search(r"^ *\t", suspects, re.M) and not text.startswith(("{", "[")):
        return "; indent with spaces, not tabs"
    return ""


def from_toml(text: str) -> dict[str, Any]:
    """The value of a TOML text."""
    import tomllib

    if re.search(_LONG_TOML_KEY, text):  # tomllib would take quadratic time and memory.
        raise DataError(_TOO_DEEP)
    try:
        return tomllib.loads(text)
    except ValueError as error:
        place = re.search(r" \(at line (\d+).*", str(error))
        problem = str(error).removesuffix(place[0] if place else "")
        line = int(place[1]) if place else max(text.count("\n"), 1)
        raise DataError(f"not valid TOML: {problem}", line) from error
    except RecursionError as error:
        raise DataError(_TOO_DEEP) from error


def from_json(text: str) -> Any:
    """The value of a JSON text, with its numbers as they were typed."""
    import json

    try:
        return json.loads(text, parse_float=str, parse_int=str, strict=False)
    except json.JSONDecodeError as error:
        raise DataError(f"not valid JSON: {error.msg}", error.lineno) from error
    except RecursionError as error:
        raise DataError(_TOO_DEEP) from error


def from_yaml(text: str, *, foreign: bool = False, tags: Tags = ()) -> Any:
    """The value of a YAML text. The keywords are those of `load`."""
    import yaml

    loader = _yaml_loader(foreign, tags)
    try:
        _check_yaml_size(text, loader)
        return yaml.load(text, loader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        problem = ", ".join(filter(None, (error.context, error.problem)))
        # The parser looks ahead, and so may reach its own limit before we see ours.
        problem = _TOO_DEEP if "nesting depth" in problem else f"not valid YAML: {problem}"
        raise DataError(problem, mark.line + 1 if mark else None) from error
    # A tag with the wrong value, such as `!!int x`, raises one of the three built-in errors.
    except (yaml.YAMLError, ValueError, LookupError, AttributeError) as error:
        raise DataError(f"not valid YAML: {str(error).splitlines()[0]}") from error


def _check_yaml_size(text: str, loader: Any) -> None:
    """Refuse, before anything is built, deep nesting and aliases that multiply."""
    import yaml

    anchored: dict[str | None, int] = {}
    unclosed: list[tuple[str | None, int]] = []
    values = aliased = 0
    for event in yaml.parse(text, loader):
        values += 1
        line = event.start_mark.line + 1 if event.start_mark else None
        if isinstance(event, yaml.CollectionStartEvent):
            unclosed.append((event.anchor, values))
            # An alias inside its own anchor would expand forever, so it counts as over the limit.
            anchored[event.anchor] = limits.YAML_ALIAS_VALUES + 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = unclosed.pop()
            anchored[anchor] = values - start
        elif isinstance(event, yaml.AliasEvent):
            values += anchored.get(event.anchor, 1)
            aliased += anchored.get(event.anchor, 1)
        if len(unclosed) > limits.NESTING:
            raise DataError(_TOO_DEEP, line)
        if aliased > limits.YAML_ALIAS_VALUES:
            most = f"{limits.YAML_ALIAS_VALUES:,} values"
            raise DataError(f"aliases stand for more than {most}, which is the limit", line)


@cache
def _yaml_loader(foreign: bool, tags: Tags) -> Any:
    """A safe loader class that leaves every untagged scalar as text, except null and `<<`."""
    import yaml

    safe = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    loader: Any = type("TextLoader", (safe,), {})
    loader.yaml_implicit_resolvers = {
        first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith((":null", ":merge"))]
        for first, resolvers in safe.yaml_implicit_resolvers.items()
    }
    for tag, meaning in tags:
        loader.add_constructor(tag, partial(_tagged, meaning))
    if foreign:
        loader.add_multi_constructor("", lambda *_: Code())
    else:
        loader.add_constructor("tag:yaml.org,2002:map", _strict_mapping)
    return loader


def _strict_mapping(loader: Any, node: Any) -> Any:
    seen = set()
    for key, value in node.value:
        name = str(key.value)
        if name in seen and name != "<<":
            raise DataError(f"the key {quoted(name)} is given twice", key.start_mark.line + 1)
        seen.add(name)
        if name == "stub" and value.tag.endswith(":null") and value.value:
            # In a site tree, `stub: null` is a page named null.
            value.tag = "tag:yaml.org,2002:str"
    return loader.construct_mapping(node, deep=True)


def _tagged(meaning: Callable[[Any], Any], loader: Any, node: Any) -> Any:
    construct = loader.construct_scalar if node.id == "scalar" else loader.construct_sequence
    return meaning(construct(node))
