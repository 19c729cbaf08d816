"""The settings of a Python config file, as far as they can be known without running it."""

import ast
from pathlib import Path
from typing import Any

from sitemap_ssg import limits
from sitemap_ssg.base.datafile import Code, read_text
from sitemap_ssg.errors import SitemapError

STAR_IMPORT = "*"
"""The key that holds the name of a module whose `import *` we could not follow."""


def read_settings(path: Path, imported_by: tuple[Path, ...] = ()) -> dict[str, Any]:
    """Each top-level name with its value, or with `Code` where that is not plain data."""
    try:
        module = ast.parse(read_text(path))
    except SyntaxError as error:
        raise SitemapError(f"{path}, line {error.lineno}: not valid Python: {error.msg}") from error
    except (ValueError, RecursionError, MemoryError) as error:
        raise SitemapError(f"{path}: not valid Python, or nested too deeply") from error
    names: dict[str, Any] = {}
    for statement in module.body:
        match statement:
            case ast.Assign(targets=targets, value=value) if all(
                isinstance(target, ast.Name) for target in targets
            ):
                names |= dict.fromkeys(map(ast.unparse, targets), _value(value, names))
            case ast.AnnAssign(target=ast.Name(id=name), value=value) if value:
                names[name] = _value(value, names)
            case ast.ImportFrom(module=imported, names=[ast.alias(name="*")]):
                other = path.with_name(f"{imported}.py")
                if other.is_file() and other not in imported_by:
                    names |= read_settings(other, (*imported_by, path))
                else:
                    names[STAR_IMPORT] = imported
            case _:
                names |= dict.fromkeys(_names_changed(statement), Code())
    return names


def _names_changed(statement: ast.stmt) -> list[str]:
    """The names that a statement assigns, imports or changes in place, at any depth."""
    changed = []
    for node in ast.walk(statement):
        match node:
            case (
                ast.Name(id=name, ctx=ast.Store())
                | ast.Subscript(value=ast.Name(id=name), ctx=ast.Store())
                | ast.Call(
                    func=ast.Attribute(
                        value=ast.Name(id=name), attr="append" | "extend" | "update" | "insert"
                    )
                )
            ):
                changed.append(name)
            case ast.alias(name=name, asname=alias):
                changed.append(alias or name)
    return changed


def _value(node: ast.expr | None, names: dict[str, Any], depth: int = 0) -> Any:
    """The value of an expression that is plain data or joined text, and otherwise `Code`."""

    def inner(child: ast.expr | None) -> Any:
        return _value(child, names, depth + 1) if depth < limits.NESTING else Code()

    match node:
        case ast.Constant(value=value):
            return value
        case ast.Name(id=name):
            return names.get(name, Code())
        case ast.List(elts=items) | ast.Tuple(elts=items):
            return [inner(item) for item in items]
        case ast.Dict(keys=keys, values=values) if all(
            isinstance(key, ast.Constant) for key in keys
        ):
            return {inner(key): inner(value) for key, value in zip(keys, values, strict=True)}
        case ast.FormattedValue(value=value, conversion=-1, format_spec=None):
            return inner(value)
        case ast.BinOp(left=left, op=ast.Add(), right=right):
            return _joined([inner(left), inner(right)])
        case ast.JoinedStr(values=parts):
            return _joined([inner(part) for part in parts])
    return Code()


def _joined(parts: list[Any]) -> str | Code:
    is_text = all(isinstance(part, str) for part in parts)
    return "".join(parts) if is_text and sum(map(len, parts)) < limits.URL_LENGTH else Code()
