"""The settings: declared once in `schema`, checked in `parse`, found on disk by `config`."""

from sitemap_ssg.settings.config import load_config
from sitemap_ssg.settings.parse import json_schema, parse_settings
from sitemap_ssg.settings.schema import OPTIONS, Group, Option, Rule, Settings

__all__ = [
    "OPTIONS",
    "Group",
    "Option",
    "Rule",
    "Settings",
    "json_schema",
    "load_config",
    "parse_settings",
]
