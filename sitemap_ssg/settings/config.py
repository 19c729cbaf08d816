"""The config file."""

import os
from pathlib import Path
from typing import Any

from sitemap_ssg.base import datafile
from sitemap_ssg.errors import SettingsError, SitemapError
from sitemap_ssg.settings.parse import parse_settings
from sitemap_ssg.settings.schema import Settings

_FOUND_NAMES = ("sitemap.yml", "sitemap.yaml", "pyproject.toml")


def load_config(path: str | os.PathLike[str] | None = None, *, besides: str = "") -> Settings:
    """The settings in `path`, else in the working folder's config file, else the defaults.

    The file `besides` is a command's input, such as a site tree, and is never taken as config.
    """
    if path is None:
        found = (Path(name) for name in _FOUND_NAMES if Path(name).is_file())
        path = next((file for file in found if file.resolve() != Path(besides).resolve()), None)
        if path is None:
            return Settings()
    file = Path(path)
    try:
        values = _our_table(file, datafile.load(file) or {})
    except SitemapError as error:
        raise SettingsError(str(error)) from error
    try:
        return parse_settings(values, relative_to=file.parent)
    except SettingsError as error:
        raise SettingsError(f"{file}: {error}") from error


def _our_table(file: Path, values: Any) -> Any:
    """The `tool.sitemap` table of pyproject.toml or of any file that has one, else all values."""
    tools = datafile.as_mapping(datafile.as_mapping(values).get("tool"))
    has_table = file.name == "pyproject.toml" or "sitemap" in tools
    return tools.get("sitemap", {}) if has_table else values
