"""The library's reference, from its source: only there do attributes have their docstrings."""

import ast
import inspect
import re
from collections.abc import Iterator
from importlib import import_module
from itertools import pairwise
from types import ModuleType

import sitemap_ssg
from sitemap_ssg import jsonld
from sitemap_ssg.settings.jobs import TAKEN_BY, names_in

_WIDTH = 60
_Definition = tuple[ast.stmt, str]
"""A statement, and its docstring."""


def blocks() -> Iterator[str]:
    """The Markdown of every public name, under the heading of its kind."""
    kinds: dict[str, list[str]] = {"Functions": [], "Classes": [], "Errors": [], "Other names": []}
    for name in sitemap_ssg.__all__:
        kinds[_kind(getattr(sitemap_ssg, name))].append(name)
    for kind, names in kinds.items():
        yield f"## {kind}"
        for name in names:
            yield from _described(name, getattr(sitemap_ssg, name), _home(name), name)
    yield from ("## The jsonld module", inspect.getdoc(jsonld) or "")
    for name in jsonld.__all__:
        yield from _described(name, getattr(jsonld, name), jsonld, f"jsonld.{name}")


def _kind(value: object) -> str:
    if inspect.isclass(value):
        return "Errors" if issubclass(value, Exception) else "Classes"
    return "Functions" if inspect.isfunction(value) else "Other names"


def _home(name: str) -> ModuleType:
    return import_module(f"sitemap_ssg.{sitemap_ssg._MODULE_OF[name]}")


def _described(name: str, value: object, home: ModuleType, title: str) -> Iterator[str]:
    is_defined = inspect.isclass(value) or inspect.isfunction(value)
    node, doc = _definitions(_parsed(value if is_defined else home))[name]
    yield f"### `{title}`"
    if isinstance(node, ast.FunctionDef):
        yield from _function(node, doc)
    elif inspect.isclass(value):
        yield from _class(value, doc)
    else:
        yield from (_code(ast.unparse(node)), doc) if doc else ["The package's version."]


def _class(cls: type, doc: str) -> Iterator[str]:
    yield doc
    if cls is sitemap_ssg.Settings:
        yield "It has one attribute for each [setting](settings.md)."
        return
    if issubclass(cls, Exception) and cls is not sitemap_ssg.SitemapError:
        yield "A kind of " + " and ".join(f"`{base.__name__}`" for base in cls.__bases__) + "."
    members: dict[str, _Definition] = {}
    for base in reversed(cls.__mro__):
        if base.__module__.startswith("sitemap_ssg"):
            members |= _definitions(_parsed(base)[0].body)
    constructor = members.get("__init__")
    if constructor:
        members = _definitions(constructor[0].body) | members
    if constructor and cls is not sitemap_ssg.Report:  # Only `write` makes a report.
        yield from _function(*constructor, name=cls.__name__)
    public = {name: one for name, one in members.items() if not name.startswith("_")}
    methods = {name: one for name, one in public.items() if _is_method(one[0])}
    fields = [_field(name, *one) for name, one in public.items() if name not in methods]
    if any(fields):
        yield "\n".join(filter(None, fields))
    for name, (node, text) in methods.items():
        yield f"#### `{cls.__name__}.{name}`"
        yield from _function(node, text)


def _is_method(node: ast.stmt) -> bool:
    decorators = map(ast.unparse, getattr(node, "decorator_list", ()))
    return isinstance(node, ast.FunctionDef) and not any("property" in one for one in decorators)


def _field(name: str, node: ast.stmt, doc: str) -> str:
    kind = getattr(node, "annotation", None) or getattr(node, "returns", None)
    text = f"{name}: {ast.unparse(kind)}" if kind else name
    if "ClassVar" in text:
        return ""
    if getattr(node, "value", None) and not re.search(r"^\(?self\.|= field\(", ast.unparse(node)):
        text += f" = {ast.unparse(node.value)}"
    return f"- `{text}`" + (f": {' '.join(doc.split())}" if doc else "")


def _function(node: ast.FunctionDef, doc: str, name: str = "") -> Iterator[str]:
    node.args.posonlyargs = [one for one in node.args.posonlyargs if one.arg != "self"]
    node.args.args = [one for one in node.args.args if one.arg not in ("self", "cls")]
    if node.args.kwarg:
        node.args.kwarg.annotation = None  # The settings are named below.
    arguments = re.sub(r"(?<=[\w\]])=", " = ", ast.unparse(node.args))
    result = "" if name or not node.returns else f" -> {ast.unparse(node.returns)}"
    if len(node.name + arguments + result) > _WIDTH:
        lines = re.split(r", (?=\*|\w+:)", arguments)
        arguments = "\n" + "".join(f"    {line},\n" for line in lines)
    yield from (_code(f"{name or node.name}({arguments}){result}"), doc)
    if node.args.kwarg and node.name in TAKEN_BY:
        links = (f"[`{one}`](settings.md#{one})" for one in names_in(TAKEN_BY[node.name]))
        yield f"Its `{node.args.kwarg.arg}` are these settings: {', '.join(links)}."


def _code(text: str) -> str:
    return f"```py\n{text}\n```"


def _parsed(value: object) -> list[ast.stmt]:
    return ast.parse(inspect.getsource(value)).body


def _definitions(body: list[ast.stmt]) -> dict[str, _Definition]:
    """By name: the functions, classes and variables that these statements define."""
    found = {}
    for node, following in pairwise([*body, None]):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            found[node.name] = node, ast.get_docstring(node) or ""
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            target = ast.unparse(node.targets[0] if isinstance(node, ast.Assign) else node.target)
            is_doc = isinstance(following, ast.Expr) and isinstance(following.value, ast.Constant)
            doc = inspect.cleandoc(following.value.value) if is_doc else ""
            # One statement may set several attributes, as in `self.a, self.b = a, b`.
            for name in target.strip("()").split(", "):
                found[name.removeprefix("self.")] = node, doc
    return found
