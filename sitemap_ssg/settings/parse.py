"""Turn what people wrote, in a flag, a file or a call, into checked settings."""

import os
import re
from collections.abc import Mapping
from typing import Any, get_args

import msgspec
from msgspec import inspect, structs

from sitemap_ssg.base import urls
from sitemap_ssg.base.credentials import redact, require_clear
from sitemap_ssg.base.datafile import as_bool, as_key, as_list
from sitemap_ssg.base.log import quoted
from sitemap_ssg.errors import SettingsError, SitemapError, first_unknown, suggestion
from sitemap_ssg.settings.schema import OPTIONS, TYPES, Format, Rule, Settings

_URL = re.compile(r"\w{2,}://")
_FRACTION = re.compile(r"\s*(\d+\.?\d*)\s*/\s*(0*[1-9]\d*\.?\d*)\s*")  # `1/4`, but never `1/0`.
_GROUPED_DIGITS = re.compile(r"\d{1,3}([,_ ]\d{3})+")  # `50,000`
_EXTENSION = re.compile(rf"\.({'|'.join(get_args(Format))})(?=(\.gz)?$)", re.I)


def parse_settings(
    values: Mapping[str, Any],
    *,
    over: Settings | None = None,
    relative_to: str | os.PathLike[str] | None = None,
) -> Settings:
    """Check `values`, and let them replace those in `over`. `None` leaves a setting as it was."""
    if not isinstance(values, Mapping):
        raise SettingsError(f"settings must be a mapping of names to values, not {quoted(values)}")
    checked: dict[str, Any] = {}
    for key, value in values.items():
        name = as_key(key)
        if name == "changefreq" or (name == "priority" and "." in str(value)):
            raise SettingsError(
                f"{name} is set for some pages, like this: rules: [{{match: '*', {name}: {value}}}]"
            )
        if name not in OPTIONS:
            raise SettingsError(f"unknown setting {quoted(key)}{suggestion(name, OPTIONS)}")
        if value is None:
            continue
        try:
            checked[name] = _parse(name, value)
        except SitemapError as error:
            raise SettingsError(f"{name}: {error}") from error
        is_file = checked[name] not in ("-", False) and not urls.is_web(checked[name])
        if OPTIONS[name].is_path and relative_to is not None and is_file:
            path = os.path.join(relative_to, os.path.expanduser(checked[name]))
            checked[name] = path.removeprefix("." + os.sep)
    # A new `output` with an extension resets an earlier format. A new `format` changes the
    # extension of an earlier output.
    if _EXTENSION.search(checked.get("output", "")):
        checked.setdefault("format", None)
    elif over and over.output and "format" in checked:
        checked.setdefault("output", _EXTENSION.sub(f".{checked['format']}", over.output))
    settings = structs.replace(over or Settings(), **checked)
    if settings.style and settings.xsl:
        raise SettingsError("style and xsl each set the stylesheet; choose one")
    return settings


def kind_of(name: str) -> inspect.Type:
    """A setting's type, without the `None` that stands for not set."""
    kind = inspect.type_info(TYPES[name])
    return kind.types[0] if isinstance(kind, inspect.UnionType) else kind


def _parse(name: str, value: Any) -> Any:
    option, kind = OPTIONS[name], kind_of(name)
    if name == "sources" and (value is False or str(value).lower() in ("false", "no", "off")):
        return False
    value = _as_meant(name, kind, value)
    try:
        value = msgspec.convert(value, TYPES[name], strict=False)
    except msgspec.ValidationError as error:
        raise SettingsError(_explain(kind, value, error)) from error
    if option.is_path and (not value or "\0" in value):
        raise SettingsError(f"{quoted(value)} is not a path")
    for url in filter(urls.is_web, as_list(value)):
        require_clear(url)
    if option.is_path and _URL.match(value) and not (name == "state" and urls.is_web(value)):
        raise SettingsError(f"a path is needed, not an address ({value.partition(':')[0]}://)")
    if option.check is None:
        return value
    return tuple(map(option.check, value)) if isinstance(value, tuple) else option.check(value)


def _as_meant(name: str, kind: inspect.Type, value: Any) -> Any:
    """Accept the usual other spellings: `yes`, `XML`, a single glob with no list around it."""
    if isinstance(kind, inspect.BoolType):
        return as_bool(value)
    if isinstance(kind, inspect.LiteralType):
        return str(value).strip().lower()
    if name == "rules":
        return [_rule_as_meant(rule) for rule in as_list(value)]
    if name == "extra_urls":
        return [_extra_url_as_meant(item) for item in as_list(value)]
    if OPTIONS[name].metavar == "LIST":
        return re.findall(r"[^\s,.][^\s,]*", ",".join(map(str, as_list(value))).lower())
    if isinstance(kind, inspect.VarTupleType):
        return [str(item) if isinstance(item, int | float) else item for item in as_list(value)]
    if name == "delay" and (fraction := _FRACTION.fullmatch(str(value))):
        return float(fraction[1]) / float(fraction[2])
    if isinstance(kind, inspect.IntType) and _GROUPED_DIGITS.fullmatch(str(value)):
        return re.sub(r"\D", "", value)
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _rule_as_meant(rule: Any) -> Any:
    from sitemap_ssg.model.entry import Entry

    if not isinstance(rule, Mapping):
        return rule
    fields = {as_key(key): value for key, value in rule.items() if value is not None}
    if key := first_unknown(fields, Rule.__struct_fields__):
        raise SettingsError(f"unknown key {quoted(key)}{suggestion(key, Rule.__struct_fields__)}")
    return {key: Entry.PARSERS.get(key, lambda same: same)(value) for key, value in fields.items()}


def _extra_url_as_meant(item: Any) -> Any:
    from sitemap_ssg.base import dates
    from sitemap_ssg.model.entry import Entry

    if isinstance(item, str | int | float):
        return str(item)
    entry = Entry.of(item)
    if entry.lastmod and dates.is_future(entry.lastmod):
        raise SettingsError(f"the lastmod of {quoted(redact(entry.url))} is in the future")
    return entry.to_dict()


def _explain(kind: inspect.Type, value: Any, error: Exception) -> str:
    match kind:
        case inspect.LiteralType(values=choices):
            expected = "one of " + ", ".join(map(str, choices))
        case inspect.IntType(ge=least, le=most):
            expected = f"a whole number from {least} " + (f"to {most:,}" if most else "up")
        case inspect.FloatType():
            expected = "a number of seconds" + (" above 0" if kind.gt is not None else "")
        case inspect.StrType():
            return "must be one piece of text"  # Not shown, since it may hold a password.
        case _:
            return str(error)
    return f"{quoted(value)} is not {expected}"


def json_schema() -> dict[str, Any]:
    """The settings as a JSON schema, for editors."""
    definitions = msgspec.json.schema(Settings)["$defs"]
    properties = definitions["Settings"]["properties"]
    properties["rules"]["items"] = definitions["Rule"]
    for name, schema in properties.items():
        schema["description"] = OPTIONS[name].help
        if schema.get("type") == "array" and name != "rules":
            schema["type"] = ["array", "string"]
    properties["delay"]["type"] = ["number", "string"]
    del properties["user_agent"]["default"]  # It changes with every version.
    return {"type": "object", "properties": properties, "additionalProperties": False}
